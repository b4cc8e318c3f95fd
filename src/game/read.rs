//! Reads the tree's values as the types that keys need, and says what was expected when one is wrong.

use std::ops::RangeInclusive;

use super::tree::{Located, Value};
use crate::diag::{Finding, Findings, Result, suggest};
use crate::units::{self, Size};

const LENGTH_HINT: &str = "write a number with mm, cm, in or pt, such as \"3mm\"";

/// A set of words that a key may take.
pub trait Choice: Copy + PartialEq + 'static {
    const ALL: &[(&str, Self)];

    fn name(self) -> &'static str {
        Self::ALL
            .iter()
            .find(|(_, choice)| *choice == self)
            .expect("every choice has a name")
            .0
    }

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
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
        pub enum $name { $(#[serde(rename = $word)] $variant),* }

        impl $crate::game::Choice for $name {
            const ALL: &[(&str, Self)] = &[$(($word, Self::$variant)),*];
        }
    };
}
pub(crate) use choice;

impl Located {
    pub fn wrong(&self, expected: &str, hint: impl Into<String>) -> Findings {
        let found = match &self.value {
            Value::Text(text) => format!("`{}`", text.chars().take(60).collect::<String>()),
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

    pub fn text(&self) -> Result<String> {
        match &self.value {
            Value::Text(text) => Ok(text.clone()),
            Value::Int(int) => Ok(int.to_string()),
            _ => Err(self.wrong("text", "write it in \"quotes\"")),
        }
    }

    pub fn flag(&self) -> Result<bool> {
        match self.value {
            Value::Bool(flag) => Ok(flag),
            _ => Err(self.wrong("true or false", "write `true` or `false`, without quotes")),
        }
    }

    pub fn whole(&self, range: RangeInclusive<u32>) -> Result<u32> {
        let whole = if let Value::Int(int) = self.value {
            u32::try_from(int).ok()
        } else {
            None
        };
        whole.filter(|whole| range.contains(whole)).ok_or_else(|| {
            let expected = format!("a whole number from {} to {}", range.start(), range.end());
            self.wrong(&expected, "write one in that range, without quotes")
        })
    }

    pub fn number(&self, range: RangeInclusive<f64>) -> Result<f64> {
        self.as_number()
            .filter(|number| range.contains(number))
            .ok_or_else(|| {
                let expected = format!("a number from {} to {}", range.start(), range.end());
                self.wrong(&expected, "write one in that range, without quotes")
            })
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
        length.ok_or_else(|| self.wrong("a length", LENGTH_HINT))
    }

    pub fn length(&self) -> Result<f64> {
        match self.offset()? {
            length if length < 0.0 => Err(self.wrong("a length of 0 or more", LENGTH_HINT)),
            length => Ok(length),
        }
    }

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
            Some(_) => Err(self.wrong(
                "a size of at least 1 mm each way",
                "write one such as \"63x88mm\"",
            )),
            None => {
                let named = suggest(
                    &self.text().unwrap_or_default(),
                    names.iter().map(|(name, _)| name),
                );
                Err(self.wrong(
                    "a size",
                    format!("write width by height in mm, cm, in or pt, such as \"63x88mm\", or a name: {named}"),
                ))
            }
        }
    }

    pub fn choice<T: Choice>(&self) -> Result<T> {
        let words: Vec<&str> = T::ALL.iter().map(|(word, _)| *word).collect();
        Ok(T::ALL[self.one_of(&words)?].1)
    }

    /// Which of these words it is.
    pub fn one_of(&self, words: &[&str]) -> Result<usize> {
        let word = self.text()?.trim().to_lowercase();
        let word = match word.as_str() {
            "color" => "colour",
            "gray" => "grey",
            word => word,
        };
        let found = words.iter().position(|known| *known == word);
        found.ok_or_else(|| self.wrong("one of this key's values", suggest(word, words)))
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
            return Err(self.wrong(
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

    pub fn table(&self) -> Result<&Located> {
        match self.value {
            Value::Table(_) => Ok(self),
            _ => Err(self.wrong(
                "a table",
                "write a [heading] with keys under it, or { key = value }",
            )),
        }
    }
}
