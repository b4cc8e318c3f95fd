//! Sentences of the form "who does what to whom", and a script's own wordings of them.

use std::sync::Arc;

use super::nouns::{Form, Noun, Preposition};
use super::{Language, LogLine, Term, Wording};
use crate::rules::MessageId;
use crate::rules::glossary::VERBS;

/// "Player 1 gives the Ace to Player 2"
#[derive(Clone, Debug, PartialEq)]
pub struct Clause {
    pub subject: Noun,
    /// In English, as a script writes it.
    pub verb: String,
    pub object: Option<Noun>,
    pub complements: Vec<(Preposition, Noun)>,
    /// They follow in brackets.
    pub remarks: Vec<Term>,
    /// It stands in place of all that, if it has the language and its slots can be filled.
    pub script: Option<Scripted>,
}

/// One entry of `rules.lines`.
#[derive(Debug, PartialEq)]
pub struct ScriptedLine {
    /// Each with the code of its language, or with none if it is the only one.
    pub texts: Vec<(Option<String>, String)>,
}

/// A script's line, with what fills its slots.
#[derive(Clone, Debug, PartialEq)]
pub struct Scripted {
    pub line: Arc<ScriptedLine>,
    pub player: usize,
    pub parts: Vec<Noun>,
    pub details: Vec<(String, Noun)>,
}

impl Clause {
    pub fn new(seat: usize, verb: &str) -> Clause {
        Clause {
            subject: Noun::Player(seat),
            verb: verb.into(),
            object: None,
            complements: Vec::new(),
            remarks: Vec::new(),
            script: None,
        }
    }

    pub fn object(mut self, object: Noun) -> Clause {
        self.object = Some(object);
        self
    }

    pub fn with(mut self, preposition: Preposition, noun: Noun) -> Clause {
        self.complements.push((preposition, noun));
        self
    }
}

impl From<Clause> for LogLine {
    fn from(clause: Clause) -> LogLine {
        MessageId::Capitalised.with([Term::Clause(Box::new(clause))])
    }
}

impl ScriptedLine {
    /// Whether the script wants no line at all.
    pub fn is_silent(&self) -> bool {
        self.texts.iter().all(|(_, text)| text.is_empty())
    }
}

impl Wording {
    /// With its full stop.
    pub(super) fn clause(&self, clause: &Clause) -> String {
        let scripted = clause.script.as_ref();
        let text = scripted
            .and_then(|script| self.scripted(script))
            .filter(|text| !text.is_empty())
            .unwrap_or_else(|| self.plain_clause(clause));
        if text.ends_with(['.', '!', '?', '…']) {
            text
        } else {
            text + "."
        }
    }

    fn plain_clause(&self, clause: &Clause) -> String {
        let subject = self.noun(&clause.subject, Form::Bare);
        let mut text = match (self.conjugated(clause), &clause.object) {
            (Some(verb), Some(Noun::Nothing)) => {
                self.fill(&MessageId::DoesNothing.with([subject, verb].map(Term::Text)))
            }
            (Some(verb), Some(object)) => {
                format!("{subject} {verb} {}", self.noun(object, Form::Object))
            }
            (Some(verb), None) => format!("{subject} {verb}"),
            // A label names a button, and no grammar can be built on it.
            (None, Some(object)) => {
                let object = self.noun(object, Form::Bare);
                format!("{subject}: {} — {object}", self.word(&clause.verb))
            }
            (None, None) => format!("{subject}: {}", self.word(&clause.verb)),
        };
        for (preposition, noun) in &clause.complements {
            text = format!("{text} {}", self.complement(*preposition, noun));
        }
        if !clause.remarks.is_empty() {
            let remarks = self.term(&Term::List(clause.remarks.clone()));
            text = format!("{text} ({remarks})");
        }
        text
    }

    /// The verb in the third person, if this language has it.
    fn conjugated(&self, clause: &Clause) -> Option<String> {
        let mut verb = clause.verb.replace('_', " ");
        // Other languages have one word for moving or passing a piece, and another with none.
        if clause.object.is_none() && !self.is_english() {
            match verb.as_str() {
                "move" => verb = "go".into(),
                "pass" => verb = "pass turn".into(),
                _ => {}
            }
        }
        match VERBS.iter().find(|forms| forms[0] == verb) {
            Some(forms) => Some(forms[1 + self.language as usize].into()),
            None => self.is_english().then(|| third_person(&verb)),
        }
    }

    fn scripted(&self, script: &Scripted) -> Option<String> {
        let is_cyrillic = |letter| ('\u{400}'..'\u{500}').contains(&letter);
        let fits = |(code, text): &&(Option<String>, String)| match code {
            Some(code) => *code == self.code,
            None => self.language == Language::English || text.contains(is_cyrillic),
        };
        let mut texts = script.line.texts.iter();
        let in_english = |(code, _): &&(Option<String>, String)| {
            self.is_english() && code.as_deref() == Some("en")
        };
        let (_, template) = texts
            .clone()
            .find(fits)
            .or_else(|| texts.find(in_english))?;

        let mut pieces = template.split('{');
        let mut text = pieces.next()?.to_owned();
        for piece in pieces {
            let (slot, rest) = piece.split_once('}')?;
            let player = Noun::Player(script.player);
            let noun = match slot.parse::<usize>() {
                Ok(number) => script.parts.get(number.checked_sub(1)?)?,
                Err(_) if slot == "player" => &player,
                Err(_) => &script.details.iter().find(|(name, _)| name == slot)?.1,
            };
            let word_before = text.trim_end().rsplit(' ').next().unwrap_or_default();
            let has_article = word_before.ends_with("'s")
                || ["the", "a", "an", "their"].contains(&word_before.to_lowercase().as_str());
            let form = if has_article || !self.is_english() {
                Form::Bare
            } else {
                Form::Object
            };
            text += &self.noun(noun, form);
            text += rest;
        }
        Some(text)
    }
}

/// "pass" as "passes", and "end turn" as "ends turn". What is plainly no verb is chosen.
fn third_person(verb: &str) -> String {
    let (word, rest) = verb.split_at(verb.find(' ').unwrap_or(verb.len()));
    let is_plain_word = word.bytes().all(|byte| byte.is_ascii_lowercase());
    let is_plural = word.ends_with('s') && !word.ends_with("ss") && !word.ends_with("us");
    let is_other_word = matches!(
        word,
        "yes" | "no" | "none" | "nothing" | "left" | "right" | "high" | "low" | "higher" | "again"
    );
    if !is_plain_word || is_plural || is_other_word {
        format!("chooses {verb}")
    } else {
        format!("{}{rest}", with_s(word, "sxzo"))
    }
}

/// Adds the -s of a plural or a third person, which is -es after one of `hissing`, ch or sh.
pub(super) fn with_s(word: &str, hissing: &str) -> String {
    match word.as_bytes() {
        [.., last] if hissing.as_bytes().contains(last) => format!("{word}es"),
        [.., b'c' | b's', b'h'] => format!("{word}es"),
        [.., before, b'y'] if !b"aeiou".contains(before) => {
            format!("{}ies", &word[..word.len() - 1])
        }
        _ => format!("{word}s"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn verbs_follow_a_name() {
        assert_eq!(
            ["pass", "play", "carry", "swap with", "tickets"].map(third_person),
            [
                "passes",
                "plays",
                "carries",
                "swaps with",
                "chooses tickets"
            ]
        );
    }
}
