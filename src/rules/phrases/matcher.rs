//! Turns a sentence into calls of the script's phrases.
//!
//! Each phrase is tried by backtracking over its elements. An `{effect}` matches a shorter span of
//! the same sentence, and each span's result is memoized, as in a packrat parser. An alias is
//! rewritten into sentences, which are matched in turn without that alias, so no rewriting loops.
//! What a word list matches at a token is memoized too.

use std::ops::Range;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::pattern::{Element, Slot};
use super::phrasebook::{AliasOrigin, EntryId, Meaning, Phrasebook, Segment};
use super::word_lists::ValuePart;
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
    /// What a word list gives.
    Listed(Vec<ValuePart>),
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
struct Input<'b, 't> {
    text: &'t str,
    tokens: Vec<Token<'t>>,
    effects: FxHashMap<Range<usize>, Result<Rc<[Call]>>>,
    /// By a slot's name and a token.
    fillings: FxHashMap<(&'b str, usize), Rc<[Filling]>>,
}

/// One way for a slot to match the words from some token on.
#[derive(Clone)]
struct Filling {
    argument: Argument,
    /// The token after it.
    end: usize,
    /// The fixed words of a word list's wording.
    listed_words: u32,
}

/// An entry that matches a span, as far as it has been read.
#[derive(Clone)]
struct Candidate {
    entry: EntryId,
    fixed_words: u32,
    listed_words: u32,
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

    /// How many tokens from the start of `words` a slot can match, in each of its ways.
    pub(super) fn lengths(&mut self, slot: &'b Slot, words: &str) -> Vec<usize> {
        self.step_limit = MAX_STEPS_PER_GAME.min(self.steps + MAX_STEPS_PER_SENTENCE);
        let fillings = self.fillings(&mut Input::new(words), slot, 0);
        fillings.map_or(Vec::new(), |all| all.iter().map(|one| one.end).collect())
    }

    fn sentence(&mut self, text: &str) -> Result<Rc<[Call]>> {
        let mut input = Input::new(text);
        let whole = 0..input.tokens.len();
        self.span(&mut input, whole)
    }

    fn span(&mut self, input: &mut Input<'b, '_>, span: Range<usize>) -> Result<Rc<[Call]>> {
        self.nested(|matcher| matcher.best_match(input, span))
    }

    fn nested<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.depth >= MAX_DEPTH {
            let limit = format!("nests effects or wordings over {MAX_DEPTH} deep");
            return Err(Mismatch::Limit(limit));
        }
        self.depth += 1;
        let result = work(self);
        self.depth -= 1;
        result
    }

    fn best_match(&mut self, input: &mut Input<'b, '_>, span: Range<usize>) -> Result<Rc<[Call]>> {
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
                listed_words: 0,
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

    /// The words of a word list are fixed words too, though a tie goes to those that are spelt out.
    fn rank(&self, candidate: &Candidate) -> (u32, Option<AliasOrigin>, u32) {
        let meaning = &self.book.entries[candidate.entry].meaning;
        let all_words = candidate.fixed_words + candidate.listed_words;
        (all_words, meaning.origin(), candidate.fixed_words)
    }

    /// Whether `elements` match the span from the token `at` to its end. If so, `candidate` has
    /// gained their words and slots, and otherwise it is as it was.
    fn elements(
        &mut self,
        input: &mut Input<'b, '_>,
        elements: &'b [Element],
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
        for filling in self.fillings(input, slot, at)?.iter() {
            let end = filling.end;
            if end <= span.end && self.elements(input, rest, span, end, candidate)? {
                candidate
                    .slots
                    .insert(0, (filling.argument.clone(), at..end));
                candidate.listed_words += filling.listed_words;
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The numbers or values that may stand at the token `at`, the longest first.
    fn fillings(
        &mut self,
        input: &mut Input<'b, '_>,
        slot: &'b Slot,
        at: usize,
    ) -> Result<Rc<[Filling]>> {
        self.spend(1)?;
        let Slot::Column(name) = slot else {
            let numbers = leading_numbers(&input.tokens[at..]);
            let filling = |(value, length)| Filling::new(Argument::Number(value), at + length);
            return Ok(numbers.map(filling).collect());
        };
        if let Some(known) = input.fillings.get(&(name.as_str(), at)) {
            return Ok(known.clone());
        }
        let mut found = if self.book.word_lists.contains_key(name) {
            self.nested(|matcher| matcher.listed_fillings(input, name, at))?
        } else {
            self.column_fillings(name, &input.tokens, at)?
        };
        found.sort_by_key(|filling| std::cmp::Reverse(filling.end));
        found.dedup_by_key(|filling| filling.end);
        let found: Rc<[Filling]> = found.into();
        input.fillings.insert((name, at), found.clone());
        Ok(found)
    }

    fn column_fillings(
        &mut self,
        column: &str,
        tokens: &[Token],
        at: usize,
    ) -> Result<Vec<Filling>> {
        let tokens = &tokens[at..];
        let (Some(values), Some(first)) = (self.book.columns.get(column), tokens.first()) else {
            return Ok(Vec::new());
        };
        let mut found = Vec::new();
        for (spelling, value) in values.starting_with(first) {
            self.spend(1)?;
            if starts_with(tokens, spelling) {
                found.push((value, spelling.len()));
            }
        }
        let (inflected, tried) = values.inflected_in(tokens);
        self.spend(tried)?;
        found.extend(inflected);
        let filling = |(value, length): (&str, usize)| {
            let argument = Argument::Value {
                column: column.into(),
                value: value.into(),
            };
            Filling::new(argument, at + length)
        };
        Ok(found.into_iter().map(filling).collect())
    }

    fn listed_fillings(
        &mut self,
        input: &mut Input<'b, '_>,
        list: &str,
        at: usize,
    ) -> Result<Vec<Filling>> {
        let book = self.book;
        let mut found = Vec::new();
        for wording in &book.word_lists[list] {
            // Each way that the elements so far match: its end, its fixed words and its slots.
            let mut ways = vec![(at, 0, Vec::new())];
            for element in &wording.pattern.elements {
                let mut longer = Vec::new();
                for (end, words, slots) in &ways {
                    match element {
                        Element::Words(forms) => {
                            self.spend(forms.len())?;
                            for form in forms {
                                if starts_with(&input.tokens[*end..], &form.tokens) {
                                    let end = end + form.tokens.len();
                                    longer.push((end, words + form.fixed_words, slots.clone()));
                                }
                            }
                        }
                        Element::Slot(slot) => {
                            for inner in self.fillings(input, slot, *end)?.iter() {
                                let slots =
                                    [&slots[..], std::slice::from_ref(&inner.argument)].concat();
                                longer.push((inner.end, words + inner.listed_words, slots));
                            }
                        }
                    }
                }
                ways = longer;
            }
            for (end, listed_words, slots) in ways {
                found.push(Filling {
                    argument: listed_value(&wording.value, &slots),
                    end,
                    listed_words,
                });
            }
        }
        Ok(found)
    }

    /// `elements`, for an `{effect}` followed by `rest`. The shortest effect that fits is taken.
    fn effect_then(
        &mut self,
        input: &mut Input<'b, '_>,
        rest: &'b [Element],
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

    fn effect(
        &mut self,
        input: &mut Input<'b, '_>,
        span: Range<usize>,
    ) -> Result<Option<Rc<[Call]>>> {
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
        if let Some(calls) = joined_effects(replacement, &slots) {
            self.spend(calls.len())?;
            return Ok(calls);
        }
        let mut text = String::new();
        for segment in replacement {
            let before = text.len();
            match segment {
                Segment::Text(words) => text.push_str(words),
                Segment::Slot(index) => match &slots[*index] {
                    (Argument::Listed(parts), _) => text.extend(parts.iter().map(ValuePart::text)),
                    (_, tokens) => text.push_str(input.words(tokens)),
                },
            }
            self.spend(text.len() - before)?;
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

impl Filling {
    fn new(argument: Argument, end: usize) -> Filling {
        Filling {
            argument,
            end,
            listed_words: 0,
        }
    }
}

fn listed_value(value: &[Segment], slots: &[Argument]) -> Argument {
    let mut parts = Vec::new();
    for segment in value {
        match segment {
            Segment::Text(words) => parts.push(ValuePart::Words(words.clone())),
            Segment::Slot(index) => match slots[*index].clone() {
                Argument::Number(number) => parts.push(ValuePart::Words(number.to_string())),
                Argument::Value { column, value } => parts.push(ValuePart::Cell { column, value }),
                Argument::Listed(inner) => parts.extend(inner),
                Argument::Effect(_) => unreachable!("`add_wording` refuses effects"),
            },
        }
    }
    Argument::Listed(parts)
}

/// The calls of an alias that only strings its effects together, as "{effect}. {effect}" does.
/// They need no second matching, so such an alias may serve for a list of any length.
fn joined_effects(
    replacement: &[Segment],
    slots: &[(Argument, Range<usize>)],
) -> Option<Rc<[Call]>> {
    let mut calls = Vec::new();
    for (place, segment) in replacement.iter().enumerate() {
        let is_outer = place == 0 || place + 1 == replacement.len();
        match segment {
            Segment::Text(words) if words.trim() == "." || is_outer && words.is_empty() => {}
            Segment::Text(_) => return None,
            Segment::Slot(index) => match &slots[*index].0 {
                Argument::Effect(more) => calls.extend_from_slice(more),
                _ => return None,
            },
        }
    }
    Some(calls.into())
}

impl<'t> Input<'_, 't> {
    fn new(text: &'t str) -> Self {
        Input {
            text,
            tokens: tokenize(text),
            effects: FxHashMap::default(),
            fillings: FxHashMap::default(),
        }
    }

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
