//! A phrase's syntax, after Cucumber's expressions: `Draw(s) {n} card(s)`, `Miss a turn/go`.
//!
//! Spaces outside brackets part a phrase into chunks. Each chunk is spelt out into all the forms
//! that its `(optional)` letters and `either/or` words allow, so matching only compares tokens.

use std::iter::Peekable;
use std::str::Chars;

use crate::game::words::{TokenKind, tokenize};

const MAX_BYTES: usize = 1000;
const MAX_SLOTS: usize = 16;
const MAX_FORMS: usize = 256;
const MAX_NESTING: usize = 8;

#[derive(Debug, PartialEq)]
pub enum PatternError {
    /// What is wrong, in words that follow the phrase.
    Invalid(&'static str),
    /// The limit that it passes.
    Limit(String),
}

type Result<T> = std::result::Result<T, PatternError>;

#[derive(Debug)]
pub struct Pattern {
    /// As it is declared.
    pub source: String,
    pub(super) elements: Vec<Element>,
}

#[derive(Debug)]
pub(super) enum Element {
    /// One of these, in the order written, with optional letters first present and then absent.
    Words(Vec<Form>),
    Slot(Slot),
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Slot {
    Number,
    Effect,
    Column(String),
}

#[derive(Debug)]
pub(super) struct Form {
    pub spelling: String,
    pub tokens: Vec<String>,
    /// Its tokens that are not punctuation.
    pub fixed_words: u32,
    /// No space stands before it in the phrase.
    pub is_joined: bool,
}

impl Slot {
    pub(super) fn named(name: &str) -> Slot {
        match name.trim().to_lowercase().as_str() {
            "n" => Slot::Number,
            "effect" => Slot::Effect,
            column => Slot::Column(column.into()),
        }
    }
}

impl Pattern {
    pub fn parse(source: &str) -> Result<Pattern> {
        if source.len() > MAX_BYTES {
            return Err(PatternError::Limit(format!(
                "is over {MAX_BYTES} bytes long"
            )));
        }
        // People end a phrase as they end the sentence.
        let text = source.trim().trim_end_matches(['.', '!', ';']);
        let mut parser = Parser {
            chars: text.chars().peekable(),
            is_after_slot: false,
        };
        let pattern = Pattern {
            source: source.into(),
            elements: parser.elements()?,
        };
        if pattern.elements.is_empty() {
            return Err(PatternError::Invalid("has no words"));
        }
        if pattern.slots().count() > MAX_SLOTS {
            return Err(PatternError::Limit(format!("has over {MAX_SLOTS} slots")));
        }
        if pattern.holds_sentence_end() {
            return Err(PatternError::Invalid(
                "is more than one sentence, and sentences are matched one at a time",
            ));
        }
        Ok(pattern)
    }

    pub(super) fn slots(&self) -> impl Iterator<Item = &Slot> {
        self.elements.iter().filter_map(|element| match element {
            Element::Slot(slot) => Some(slot),
            Element::Words(_) => None,
        })
    }

    pub fn has_effect(&self) -> bool {
        self.slots().any(|slot| *slot == Slot::Effect)
    }

    /// The tokens that a matching sentence may start with, or `None` if a slot may come first.
    pub(super) fn first_tokens(&self) -> Option<Vec<&str>> {
        let mut firsts = Vec::new();
        for element in &self.elements {
            let Element::Words(forms) = element else {
                return None;
            };
            firsts.extend(
                forms
                    .iter()
                    .filter_map(|form| form.tokens.first())
                    .map(String::as_str),
            );
            if forms.iter().all(|form| !form.tokens.is_empty()) {
                break;
            }
        }
        firsts.sort_unstable();
        firsts.dedup();
        Some(firsts)
    }

    /// False if no matching sentence ends with this token, which rules out most phrases cheaply.
    pub(super) fn may_end_with(&self, last: &str) -> bool {
        let Some(Element::Words(forms)) = self.elements.last() else {
            return true;
        };
        let may_be_last = |form: &Form| form.tokens.last().is_none_or(|token| token == last);
        forms.iter().any(may_be_last)
    }

    fn holds_sentence_end(&self) -> bool {
        let ends = |form: &Form| form.spelling.ends_with(['.', '!', ';']);
        self.elements
            .iter()
            .any(|element| matches!(element, Element::Words(forms) if forms.iter().all(ends)))
    }
}

/// A recursive-descent parser, which spells out the forms of what it reads.
struct Parser<'a> {
    chars: Peekable<Chars<'a>>,
    /// Beside a slot, `/` is itself.
    is_after_slot: bool,
}

impl Parser<'_> {
    fn elements(&mut self) -> Result<Vec<Element>> {
        let mut elements = Vec::new();
        let mut is_joined = false;
        while let Some(&next) = self.chars.peek() {
            if next.is_whitespace() {
                self.chars.next();
                self.is_after_slot = false;
                is_joined = false;
                continue;
            }
            if next == '{' {
                elements.push(Element::Slot(self.slot()?));
                self.is_after_slot = true;
            } else if next == ')' {
                return Err(PatternError::Invalid(
                    "closes a bracket that it never opened",
                ));
            } else {
                let spellings = self.chunk(0)?;
                let forms = spellings
                    .into_iter()
                    .map(|spelling| Form::new(spelling, is_joined));
                elements.push(Element::Words(forms.collect()));
            }
            is_joined = true;
        }
        Ok(elements)
    }

    fn slot(&mut self) -> Result<Slot> {
        self.chars.next();
        let mut name = String::new();
        loop {
            match self.chars.next() {
                Some('}') if !name.trim().is_empty() => return Ok(Slot::named(&name)),
                Some('{' | '}') | None => {
                    return Err(PatternError::Invalid(
                        "has a slot that is not written as {name}",
                    ));
                }
                Some(c) => name.push(c),
            }
        }
    }

    /// Reads up to a space, a slot or a closing bracket.
    fn chunk(&mut self, depth: usize) -> Result<Vec<String>> {
        let mut alternatives: Vec<Vec<String>> = Vec::new();
        let mut current = vec![String::new()];
        while let Some(c) = self
            .chars
            .next_if(|c| !c.is_whitespace() && !matches!(c, '{' | ')'))
        {
            let tails = match c {
                '/' => {
                    alternatives.push(std::mem::replace(&mut current, vec![String::new()]));
                    continue;
                }
                '(' => self.optional(depth + 1)?,
                '\\' => vec![self.chars.next().unwrap_or('\\').to_string()],
                _ => vec![c.to_string()],
            };
            current = product(&current, &tails)?;
        }
        alternatives.push(current);

        let is_beside_slot = self.is_after_slot || self.chars.peek() == Some(&'{');
        let is_bare = |forms: &Vec<String>| forms.iter().all(String::is_empty);
        if depth == 0 && is_beside_slot || alternatives.iter().any(is_bare) {
            let mut forms = alternatives.remove(0);
            for alternative in &alternatives {
                forms = product(&product(&forms, &["/".into()])?, alternative)?;
            }
            return Ok(forms);
        }
        product(&alternatives.concat(), &[String::new()])
    }

    /// Reads what follows an opening bracket.
    fn optional(&mut self, depth: usize) -> Result<Vec<String>> {
        if depth > MAX_NESTING {
            return Err(PatternError::Limit(format!(
                "nests brackets over {MAX_NESTING} deep"
            )));
        }
        let mut forms = vec![String::new()];
        loop {
            forms = product(&forms, &self.chunk(depth)?)?;
            match self.chars.next() {
                Some(')') => break,
                Some('{') => return Err(PatternError::Invalid("has a slot inside brackets")),
                Some(_) => forms = product(&forms, &[" ".into()])?,
                None => return Err(PatternError::Invalid("never closes a bracket")),
            }
        }
        forms.push(String::new());
        Ok(forms)
    }
}

/// Each of `heads` followed by each of `tails`.
fn product(heads: &[String], tails: &[String]) -> Result<Vec<String>> {
    if heads.len() * tails.len() > MAX_FORMS {
        let limit = format!("has a word that can be spelt in over {MAX_FORMS} ways");
        return Err(PatternError::Limit(limit));
    }
    let mut forms = Vec::new();
    for head in heads {
        forms.extend(tails.iter().map(|tail| [head.as_str(), tail].concat()));
    }
    Ok(forms)
}

impl Form {
    fn new(spelling: String, is_joined: bool) -> Form {
        let tokens = tokenize(&spelling);
        let fixed = tokens
            .iter()
            .filter(|token| token.kind != TokenKind::Punctuation);
        Form {
            fixed_words: fixed.count() as u32,
            tokens: tokens
                .iter()
                .map(|token| token.folded.to_string())
                .collect(),
            is_joined: is_joined || spelling.starts_with(','),
            spelling: spelling.trim().to_string(),
        }
    }
}
