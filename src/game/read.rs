//! Reads the tree's values as the types that keys need, and says what was expected when one is
//! wrong.

use std::ops::RangeInclusive;

use super::tree::{Located, Value};
use crate::diag::{Finding, Findings, Result, suggest};
use crate::units::{self, Size};

const LENGTH_HINT: &str = "write a number with mm, cm, in or pt, such as \"3mm\"";
const RANGE_HINT: &str = "write one in that range, without quotes";
/// How much of a wrong text a message quotes.
const MAX_QUOTED_CHARS: usize = 60;

/// A set of words that a key may take.
pub trait Choice: Copy + PartialEq + 'static {
    /// Each value, after the word that spells it.
    const ALL: &[(&str, Self)];

    fn name(self) -> &'static str {
        Self::ALL
            .iter()
            .find(|(_, choice)| *choice == self)
            .expect("every choice has a name")
            .0
    }

    /// The value that `word` spells exactly.
    fn named(word: &str) -> Option<Self> {
        Self::ALL
            .iter()
            .find(|(name, _)| *name == word)
            .map(|(_, choice)| *choice)
    }
}

/// Declares an enum whose variants are spelled as words in the game file.
macro_rules! choice {
    ($(#[$doc:meta])* $name:ident { $($variant:ident = $word:literal),* $(,)? }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[derive(serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
        pub enum $name { $(#[serde(rename = $word)] $variant),* }

        impl $crate::game::Choice for $name {
            const ALL: &[(&str, Self)] = &[$(($word, Self::$variant)),*];
        }
    };
}
pub(crate) use choice;

impl Located {
    /// The error "this value is not `expected`", at this value.
    pub fn expected(&self, expected: &str, hint: impl Into<String>) -> Findings {
        let found = match &self.value {
            Value::Text(text) => format!(
                "`{}`",
                text.chars().take(MAX_QUOTED_CHARS).collect::<String>()
            ),
            Value::Int(int) => format!("`{int}`"),
            Value::Float(float) => format!("`{}`", float.to_string().to_lowercase()),
            Value::Bool(flag) => format!("`{flag}`"),
            Value::List(_) => "this list".into(),
            Value::Table(_) => "this table".into(),
        };
        Finding::invalid(format!("{found} is not {expected}"))
            .at(&self.at)
            .hint(hint)
            .into()
    }

    /// A string, or an integer as its digits.
    pub fn text(&self) -> Result<String> {
        match &self.value {
            Value::Text(text) => Ok(text.clone()),
            Value::Int(int) => Ok(int.to_string()),
            _ => Err(self.expected("text", "write it in \"quotes\"")),
        }
    }

    pub fn flag(&self) -> Result<bool> {
        match self.value {
            Value::Bool(flag) => Ok(flag),
            _ => Err(self.expected("true or false", "write `true` or `false`, without quotes")),
        }
    }

    pub fn integer(&self, range: RangeInclusive<u32>) -> Result<u32> {
        if let Value::Int(int) = self.value
            && let Ok(int) = u32::try_from(int)
            && range.contains(&int)
        {
            return Ok(int);
        }
        let expected = format!("a whole number from {} to {}", range.start(), range.end());
        Err(self.expected(&expected, RANGE_HINT))
    }

    /// A number of things, from 1 to a stated `limit`.
    pub fn count_within(&self, limit: u32, things: &str) -> Result<u32> {
        match self.value {
            Value::Int(int) if int > limit.into() => {
                let finding = Finding::limit(format!("{int} {things} are more than {limit}"));
                Err(finding.at(&self.at).hint("write a lower number").into())
            }
            _ => self.integer(1..=limit),
        }
    }

    pub fn number(&self, range: RangeInclusive<f64>) -> Result<f64> {
        if let Some(number) = self.as_number()
            && range.contains(&number)
        {
            return Ok(number);
        }
        let expected = format!("a number from {} to {}", range.start(), range.end());
        Err(self.expected(&expected, RANGE_HINT))
    }

    fn as_number(&self) -> Option<f64> {
        match self.value {
            Value::Int(int) => Some(int as f64),
            Value::Float(float) => Some(float),
            _ => None,
        }
    }

    /// A length that may be negative.
    pub fn offset(&self) -> Result<f64> {
        let length = match &self.value {
            Value::Text(text) => units::parse_length(text),
            _ => self.as_number().and_then(units::checked_length),
        };
        length.ok_or_else(|| self.expected("a length", LENGTH_HINT))
    }

    /// A length of 0 or more.
    pub fn length(&self) -> Result<f64> {
        let length = self.offset()?;
        if length < 0.0 {
            return Err(self.expected("a length of 0 or more", LENGTH_HINT));
        }
        Ok(length)
    }

    /// One of `names`, a text such as `63x88mm`, a list of two lengths, or one for both sides.
    pub fn size(&self, names: &[(&str, Size)]) -> Result<Size> {
        let size = match &self.value {
            Value::Text(text) => units::parse_size(text, names),
            Value::List(sides) if sides.len() == 2 => {
                Some(Size::new(sides[0].offset()?, sides[1].offset()?))
            }
            _ => self.offset().ok().map(|side| Size::new(side, side)),
        };
        match size {
            Some(size) if size.width.min(size.height) >= 1.0 => Ok(size),
            Some(_) => Err(self.expected(
                "a size of at least 1 mm each way",
                "write one such as \"63x88mm\"",
            )),
            None => {
                let named = suggest(
                    &self.text().unwrap_or_default(),
                    names.iter().map(|(name, _)| name),
                );
                let hint = format!(
                    "write width by height in mm, cm, in or pt, such as \"63x88mm\", \
     or a name: {named}"
                );
                Err(self.expected("a size", hint))
            }
        }
    }

    /// One of `T`'s words.
    pub fn choice<T: Choice>(&self) -> Result<T> {
        let words: Vec<&str> = T::ALL.iter().map(|(word, _)| *word).collect();
        Ok(T::ALL[self.one_of(&words)?].1)
    }

    /// The index of this text in `words`, ignoring case and accepting American spellings.
    pub fn one_of(&self, words: &[&str]) -> Result<usize> {
        let word = self.text()?.trim().to_lowercase();
        let word = match word.as_str() {
            "color" => "colour",
            "gray" => "grey",
            word => word,
        };
        let found = words.iter().position(|known| *known == word);
        found.ok_or_else(|| self.expected("one of this key's values", suggest(word, words)))
    }

    /// A list's items, or any other value as a list of one.
    pub fn items(&self) -> &[Located] {
        match &self.value {
            Value::List(items) => items,
            _ => std::slice::from_ref(self),
        }
    }

    /// A list of exactly `N` values, shaped like `example`.
    pub fn array<T: Copy + Default, const N: usize>(
        &self,
        example: &str,
        read: impl Fn(&Located) -> Result<T>,
    ) -> Result<[T; N]> {
        if self.items().len() != N {
            return Err(self.expected(
                &format!("a list of {N} values"),
                format!("write it as {example}"),
            ));
        }
        let mut values = [T::default(); N];
        for (value, item) in values.iter_mut().zip(self.items()) {
            *value = read(item)?;
        }
        Ok(values)
    }

    /// This value, if it is a table.
    pub fn table(&self) -> Result<&Located> {
        match self.value {
            Value::Table(_) => Ok(self),
            _ => Err(self.expected(
                "a table",
                "write a [heading] with keys under it, or { key = value }",
            )),
        }
    }
}
