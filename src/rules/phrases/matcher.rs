//! Turns a sentence into calls of the script's phrases.
//!
//! Each phrase is tried by backtracking over its elements. An `{effect}` matches a shorter span of
//! the same sentence, and each span's result is memoized, as in a packrat parser. An alias is
//! rewritten into sentences, which are matched in turn without that alias, so no rewriting loops.

use std::ops::Range;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::pattern::{Element, Slot};
use super::phrasebook::{AliasOrigin, EntryId, Meaning, Phrasebook, Segment};
use crate::game::words::{Token, leading_numbers, sentences, tokenize};

/// A step is one try of a word or a slot.
const MAX_STEPS_PER_SENTENCE: u64 = 200_000;
const MAX_STEPS_PER_GAME: u64 = 50_000_000;
/// Effects within effects, and aliases within aliases.
const MAX_DEPTH: usize = 16;

/// One of the script's phrases, with its slots filled.
#[derive(Clone, Debug, PartialEq)]
pub struct Call {
    pub phrase: EntryId,
    pub arguments: Vec<Argument>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Argument {
    Number(i64),
    /// A column's name as the slot has it, and its value as it is printed.
    Value {
        column: String,
        value: String,
    },
    /// An alias may stand for any number of calls.
    Effect(Rc<[Call]>),
}

/// Why a sentence cannot be played.
#[derive(Clone, Debug, PartialEq)]
pub enum Mismatch {
    /// No phrase matches it.
    Unknown,
    /// An alias matches it, but no phrase matches this sentence of what the alias stands for.
    UnknownMeaning { alias: EntryId, sentence: String },
    /// These match it, with as many fixed words.
    Tie(EntryId, EntryId),
    /// The limit that matching it passes.
    Limit(String),
}

type Result<T> = std::result::Result<T, Mismatch>;

pub struct Matcher<'b> {
    book: &'b Phrasebook,
    /// Decks repeat their sentences.
    cache: FxHashMap<String, Result<Rc<[Call]>>>,
    steps: u64,
    step_limit: u64,
    total_limit: u64,
    depth: usize,
    /// The aliases that are being rewritten.
    open_aliases: Vec<EntryId>,
}

/// One sentence while it is matched.
struct Input<'t> {
    text: &'t str,
    tokens: Vec<Token<'t>>,
    effects: FxHashMap<Range<usize>, Result<Rc<[Call]>>>,
}

/// An entry that matches a span, as far as it has been read.
#[derive(Clone)]
struct Candidate {
    entry: EntryId,
    fixed_words: u32,
    /// Each slot's value and tokens.
    slots: Vec<(Argument, Range<usize>)>,
}

impl<'b> Matcher<'b> {
    pub fn new(book: &'b Phrasebook) -> Matcher<'b> {
        Matcher {
            book,
            cache: FxHashMap::default(),
            steps: 0,
            step_limit: 0,
            total_limit: MAX_STEPS_PER_GAME,
            depth: 0,
            open_aliases: Vec::new(),
        }
    }

    /// Lowers the steps that all its sentences may take together.
    pub(super) fn with_step_limit(self, total_limit: u64) -> Matcher<'b> {
        Matcher {
            total_limit,
            ..self
        }
    }

    /// The calls that a sentence makes, in order. `words` is the sentence without what ends it.
    pub fn read(&mut self, words: &str) -> Result<Rc<[Call]>> {
        if let Some(known) = self.cache.get(words) {
            return known.clone();
        }
        self.step_limit = self.total_limit.min(self.steps + MAX_STEPS_PER_SENTENCE);
        let calls = self.sentence(words);
        self.cache.insert(words.into(), calls.clone());
        calls
    }

    fn sentence(&mut self, text: &str) -> Result<Rc<[Call]>> {
        let mut input = Input {
            text,
            tokens: tokenize(text),
            effects: FxHashMap::default(),
        };
        let whole = 0..input.tokens.len();
        self.span(&mut input, whole)
    }

    fn span(&mut self, input: &mut Input, span: Range<usize>) -> Result<Rc<[Call]>> {
        if self.depth >= MAX_DEPTH {
            let limit = format!("nests effects or wordings over {MAX_DEPTH} deep");
            return Err(Mismatch::Limit(limit));
        }
        self.depth += 1;
        let calls = self.best_match(input, span);
        self.depth -= 1;
        calls
    }

    fn best_match(&mut self, input: &mut Input, span: Range<usize>) -> Result<Rc<[Call]>> {
        let book = self.book;
        let first = input.tokens.get(span.start).ok_or(Mismatch::Unknown)?;
        let last = &input.tokens[span.end - 1].folded;
        let mut entries: Vec<EntryId> = book.candidates(&first.folded).collect();
        self.spend(entries.len())?;
        entries.retain(|entry| book.pattern(*entry).may_end_with(last));
        let mut best: Vec<Candidate> = Vec::new();
        for entry in entries {
            if self.open_aliases.contains(&entry) {
                continue;
            }
            let mut candidate = Candidate {
                entry,
                fixed_words: 0,
                slots: Vec::new(),
            };
            let elements = &book.pattern(entry).elements;
            if !self.elements(input, elements, &span, span.start, &mut candidate)? {
                continue;
            }
            let rank = self.rank(&candidate);
            best.retain(|other| self.rank(other) >= rank);
            if best.first().is_none_or(|other| self.rank(other) == rank) {
                best.push(candidate);
            }
        }

        let mut best = best.into_iter();
        let winner = best.next().ok_or(Mismatch::Unknown)?;
        let entry = winner.entry;
        let calls = self.calls(input, winner)?;
        // Two aliases may overlap, as long as they mean the same.
        for rival in best {
            let other = rival.entry;
            if self.calls(input, rival)? == calls {
                continue;
            }
            // A kit's user cannot mend its wordings, but can reword the sentence.
            return Err(match book.entries[entry].meaning.origin() {
                Some(AliasOrigin::Kit) => Mismatch::Unknown,
                _ => Mismatch::Tie(entry, other),
            });
        }
        Ok(calls)
    }

    fn rank(&self, candidate: &Candidate) -> (u32, Option<AliasOrigin>) {
        let meaning = &self.book.entries[candidate.entry].meaning;
        (candidate.fixed_words, meaning.origin())
    }

    /// Whether `elements` match the span from the token `at` to its end. If so, `candidate` has
    /// gained their words and slots, and otherwise it is as it was.
    fn elements(
        &mut self,
        input: &mut Input,
        elements: &[Element],
        span: &Range<usize>,
        at: usize,
        candidate: &mut Candidate,
    ) -> Result<bool> {
        let Some((element, rest)) = elements.split_first() else {
            return Ok(at == span.end);
        };
        let slot = match element {
            Element::Slot(slot) => slot,
            Element::Words(forms) => {
                self.spend(forms.len())?;
                for form in forms {
                    if starts_with(&input.tokens[at..span.end], &form.tokens)
                        && self.elements(input, rest, span, at + form.tokens.len(), candidate)?
                    {
                        candidate.fixed_words += form.fixed_words;
                        return Ok(true);
                    }
                }
                return Ok(false);
            }
        };
        if *slot == Slot::Effect {
            return self.effect_then(input, rest, span, at, candidate);
        }
        for (argument, length) in self.fillings(slot, &input.tokens[at..span.end])? {
            if self.elements(input, rest, span, at + length, candidate)? {
                candidate.slots.insert(0, (argument, at..at + length));
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The numbers or values that `tokens` may start with, each with its length.
    fn fillings(&mut self, slot: &Slot, tokens: &[Token]) -> Result<Vec<(Argument, usize)>> {
        self.spend(1)?;
        let Slot::Column(column) = slot else {
            let numbers = leading_numbers(tokens);
            return Ok(numbers
                .map(|(value, length)| (Argument::Number(value), length))
                .collect());
        };
        let mut fillings = Vec::new();
        if let Some(values) = self.book.columns.get(column)
            && let Some(first) = tokens.first()
        {
            for (spelling, value) in values.starting_with(first) {
                self.spend(1)?;
                if starts_with(tokens, spelling) {
                    let argument = Argument::Value {
                        column: column.clone(),
                        value: value.into(),
                    };
                    fillings.push((argument, spelling.len()));
                }
            }
        }
        Ok(fillings)
    }

    /// `elements`, for an `{effect}` followed by `rest`. The shortest effect that fits is taken.
    fn effect_then(
        &mut self,
        input: &mut Input,
        rest: &[Element],
        span: &Range<usize>,
        at: usize,
        candidate: &mut Candidate,
    ) -> Result<bool> {
        let first_end = if rest.is_empty() { span.end } else { 0 };
        for end in first_end.max(at + 1)..=span.end {
            self.spend(1)?;
            // The rest is tried first, since its fixed words rule out most ends at once.
            let mut tried = candidate.clone();
            if (at..end) == *span || !self.elements(input, rest, span, end, &mut tried)? {
                continue;
            }
            if let Some(calls) = self.effect(input, at..end)? {
                tried.slots.insert(0, (Argument::Effect(calls), at..end));
                *candidate = tried;
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn effect(&mut self, input: &mut Input, span: Range<usize>) -> Result<Option<Rc<[Call]>>> {
        if !input.effects.contains_key(&span) {
            let calls = self.span(input, span.clone());
            input.effects.insert(span.clone(), calls);
        }
        let is_action = |call: &Call| {
            let meaning = &self.book.entries[call.phrase].meaning;
            matches!(meaning, Meaning::Phrase { is_action: true })
        };
        match &input.effects[&span] {
            Ok(calls) => Ok(calls.iter().all(is_action).then(|| calls.clone())),
            Err(Mismatch::Unknown) => Ok(None),
            Err(other) => Err(other.clone()),
        }
    }

    fn calls(&mut self, input: &Input, candidate: Candidate) -> Result<Rc<[Call]>> {
        let Candidate { entry, slots, .. } = candidate;
        let Meaning::Alias { replacement, .. } = &self.book.entries[entry].meaning else {
            let call = Call {
                phrase: entry,
                arguments: slots.into_iter().map(|(argument, _)| argument).collect(),
            };
            return Ok([call].into());
        };
        let mut text = String::new();
        for segment in replacement {
            let words = match segment {
                Segment::Text(words) => words.as_str(),
                Segment::Slot(index) => input.words(&slots[*index].1),
            };
            self.spend(words.len())?;
            text.push_str(words);
        }
        self.open_aliases.push(entry);
        let calls = self.meaning_of(entry, &text);
        self.open_aliases.pop();
        calls
    }

    fn meaning_of(&mut self, alias: EntryId, text: &str) -> Result<Rc<[Call]>> {
        let mut calls = Vec::new();
        for sentence in sentences(text) {
            match self.sentence(sentence.words()) {
                Ok(more) => calls.extend_from_slice(&more),
                Err(Mismatch::Unknown) => {
                    let sentence = sentence.words().into();
                    return Err(Mismatch::UnknownMeaning { alias, sentence });
                }
                Err(other) => return Err(other),
            }
        }
        Ok(calls.into())
    }

    fn spend(&mut self, steps: usize) -> Result<()> {
        self.steps += steps as u64;
        if self.steps <= self.step_limit {
            return Ok(());
        }
        Err(Mismatch::Limit(if self.steps > MAX_STEPS_PER_GAME {
            format!("takes the game's sentences past {MAX_STEPS_PER_GAME} steps of matching")
        } else {
            format!("takes over {MAX_STEPS_PER_SENTENCE} steps to match")
        }))
    }
}

impl Input<'_> {
    fn words(&self, tokens: &Range<usize>) -> &str {
        let start = self.tokens[tokens.start].range.start;
        &self.text[start..self.tokens[tokens.end - 1].range.end]
    }
}

fn starts_with(tokens: &[Token], words: &[String]) -> bool {
    tokens.len() >= words.len()
        && tokens
            .iter()
            .zip(words)
            .all(|(token, word)| token.folded == *word)
}
