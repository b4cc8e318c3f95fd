//! The known wording nearest to a sentence that matches none, for a hint. It is never played.
//!
//! Each phrase is aligned with the sentence by the Wagner-Fischer edit distance over tokens, where
//! a misspelt word costs less than another word. The cheapest alignment is spelt out, with the
//! sentence's own numbers, so the hint is a sentence that can be typed as it stands.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::inflection::is_cyrillic;
use super::matcher::Matcher;
use super::pattern::{Element, Form, Slot};
use super::phrasebook::{Entry, Meaning, Phrasebook};
use crate::game::words::{Token, TokenKind, leading_numbers, tokenize};

/// Only so much of a sentence is compared, and only so many pairs of tokens for one hint.
const MAX_TOKENS: usize = 24;
const MAX_COMPARISONS: usize = 500_000;
/// The cost of a token inside an `{effect}`, which is looked at afterwards.
const EFFECT_TOKEN_COST: f64 = 0.55;
/// So many of the cheapest alignments have their effects looked at.
const FINALISTS: usize = 8;
/// A phrase that is spelt out reads better than one that is put together from word lists.
const LISTED_WORD_COST: f64 = 1.2;
const EMPTY_SLOT_COST: f64 = 0.02;
const PUNCTUATION_COST: f64 = 0.3;
/// Words less alike than this are different words, and not a slip.
const MIN_SIMILARITY: f64 = 0.55;
/// A different word costs more than dropping one, so an optional word never stands in for it.
const OTHER_WORD_COST: f64 = 1.05;
/// A name that the sentence does not hold is a worse guess than a phrase's own word.
const OTHER_VALUE_FACTOR: f64 = 1.5;

#[derive(Clone, Debug, PartialEq)]
pub struct Suggestion {
    /// A sentence that matches, without a full stop.
    pub sentence: String,
    pub likeness: Likeness,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Likeness {
    /// Only a word or two differ, so it may well be what was meant.
    Close,
    /// It is a part of the sentence, word for word.
    Part,
    Far,
}

/// `None` if the phrasebook has nothing that could be said.
pub fn nearest(book: &Phrasebook, words: &str) -> Option<Suggestion> {
    let mut tokens = tokenize(words);
    tokens.truncate(MAX_TOKENS);
    let mut aligner = Aligner {
        book,
        text: words,
        is_cyrillic: tokens.iter().any(|token| is_cyrillic(&token.folded)),
        comparisons: 0,
        listed: FxHashMap::default(),
    };
    let (mut sentence, cost) = aligner.nearest(&tokens, true)?;
    let length = tokens.len() as f64;
    let mut likeness = Likeness::Far;
    if cost <= (length / 2.0 + 0.1).min(1.1 + length / 8.0) {
        likeness = Likeness::Close;
    } else if let Some(part) = longest_known_part(book, words, &tokens) {
        sentence = part.into();
        likeness = Likeness::Part;
    }
    let mut letters = sentence.chars();
    Some(Suggestion {
        sentence: letters.next()?.to_uppercase().chain(letters).collect(),
        likeness,
    })
}

/// The longest run of two or more tokens that can be played, as in "Spikes, go back to start".
fn longest_known_part<'t>(book: &Phrasebook, words: &'t str, tokens: &[Token]) -> Option<&'t str> {
    let mut matcher = Matcher::new(book).with_step_limit(MAX_COMPARISONS as u64);
    let runs = (2..tokens.len()).rev();
    runs.flat_map(|length| tokens.windows(length))
        .map(|run| &words[run[0].range.start..run[run.len() - 1].range.end])
        .find(|part| matcher.read(part).is_ok_and(|calls| !calls.is_empty()))
}

struct Aligner<'a> {
    book: &'a Phrasebook,
    text: &'a str,
    is_cyrillic: bool,
    comparisons: usize,
    /// The moves of each word list over a range of the text.
    listed: FxHashMap<(&'a str, Range<usize>), Vec<Move<'a>>>,
}

/// A way for an element to stand at a token: what it says, the tokens it takes, and its cost.
type Move<'a> = (Part<'a>, usize, f64);

/// The cheapest way found for some elements to stand for the tokens up to one.
#[derive(Clone, Default)]
struct Alignment<'a> {
    cost: f64,
    parts: Vec<Part<'a>>,
}

#[derive(Clone)]
enum Part<'a> {
    Form(&'a Form),
    Value(&'a str),
    /// These tokens of the sentence.
    Effect(Range<usize>),
}

impl<'a> Aligner<'a> {
    fn nearest(&mut self, tokens: &[Token], is_whole: bool) -> Option<(String, f64)> {
        let book = self.book;
        let mut alignments = Vec::new();
        for entry in &book.entries {
            if self.comparisons < MAX_COMPARISONS && (is_whole || may_be_inner(entry)) {
                alignments.extend(self.align(&entry.pattern.elements, tokens));
            }
        }
        alignments.sort_by(|a, b| a.cost.total_cmp(&b.cost));
        let mut matcher = Matcher::new(book);
        let mut best: Option<(String, f64)> = None;
        for alignment in alignments.iter().take(FINALISTS) {
            // An alias that stands for nothing is no answer to a rule that was not understood.
            if let Some((sentence, cost)) = self.spell(alignment, tokens)
                && best.as_ref().is_none_or(|(_, least)| cost < *least)
                && matcher.read(&sentence).is_ok_and(|calls| !calls.is_empty())
            {
                best = Some((sentence, cost));
            }
        }
        best
    }

    fn align(&mut self, elements: &'a [Element], tokens: &[Token]) -> Option<Alignment<'a>> {
        let mut row = vec![None; tokens.len() + 1];
        row[0] = Some(Alignment::default());
        skip_tokens(&mut row, tokens);
        for element in elements {
            let mut next = vec![None; row.len()];
            for (at, before) in row.iter().enumerate() {
                let Some(before) = before else { continue };
                for (part, length, cost) in self.moves(element, tokens, at) {
                    keep_cheaper(&mut next[at + length], before, cost, Some(part));
                }
            }
            row = next;
            skip_tokens(&mut row, tokens);
        }
        row.pop().flatten()
    }

    fn moves(&mut self, element: &'a Element, tokens: &[Token], at: usize) -> Vec<Move<'a>> {
        let rest = &tokens[at..];
        let mut moves = Vec::new();
        match element {
            Element::Words(forms) => {
                for form in forms {
                    for (length, cost) in self.compare(&form.tokens, rest) {
                        moves.push((Part::Form(form), length, cost));
                    }
                }
            }
            Element::Slot(Slot::Number) => {
                for (_, length) in leading_numbers(rest) {
                    moves.push((Part::Value(self.words(&rest[..length])), length, 0.0));
                }
                // A number in another place is still the number that was meant.
                let elsewhere = (at..tokens.len()).chain(0..at).find_map(|start| {
                    let (_, length) = leading_numbers(&tokens[start..]).next()?;
                    Some(self.words(&tokens[start..start + length]))
                });
                let cost = if elsewhere.is_some() { 0.6 } else { 1.0 };
                moves.push((Part::Value(elsewhere.unwrap_or("2")), 0, cost));
            }
            Element::Slot(slot @ Slot::Column(name)) if self.book.word_lists.contains_key(name) => {
                moves = self.listed_moves(slot, name, rest);
            }
            Element::Slot(Slot::Column(name)) => {
                let values = self
                    .book
                    .columns
                    .get(name)
                    .map_or(&[][..], |column| &column.values);
                for value in values {
                    if self.comparisons >= MAX_COMPARISONS {
                        break;
                    }
                    let words = tokenize(value)
                        .into_iter()
                        .map(|token| token.folded.into_owned());
                    for (length, cost) in self.compare(&words.collect::<Vec<_>>(), rest) {
                        moves.push((Part::Value(value), length, cost * OTHER_VALUE_FACTOR));
                    }
                }
            }
            Element::Slot(Slot::Effect) => {
                for length in 1..=rest.len().min(tokens.len() - 1) {
                    let cost = EFFECT_TOKEN_COST * length as f64;
                    moves.push((Part::Effect(at..at + length), length, cost));
                }
            }
        }
        moves
    }

    /// The cheapest way for a word list to take each number of `tokens`: as they stand, or as one of
    /// its wordings of a single word.
    fn listed_moves(&mut self, slot: &'a Slot, name: &'a str, tokens: &[Token]) -> Vec<Move<'a>> {
        let book = self.book;
        let range = match tokens {
            [] => 0..0,
            [first, ..] => first.range.start..tokens[tokens.len() - 1].range.end,
        };
        let key = (name, range.clone());
        if let Some(known) = self.listed.get(&key) {
            return known.clone();
        }
        let mut moves = Vec::new();
        for length in Matcher::new(book).lengths(slot, &self.text[range]) {
            let words = if length == 0 {
                ""
            } else {
                self.words(&tokens[..length])
            };
            let cost = if length == 0 { EMPTY_SLOT_COST } else { 0.0 };
            moves.push((Part::Value(words), length, cost));
        }
        for wording in &book.word_lists[name] {
            if let [word @ Element::Words(_)] = &wording.pattern.elements[..] {
                for (part, length, cost) in self.moves(word, tokens, 0) {
                    // A list mixes languages, and a hint should keep to the sentence's.
                    let is_foreign = |form: &Form| {
                        let mut words = form.tokens.iter();
                        words.any(|word| is_cyrillic(word)) != self.is_cyrillic
                    };
                    if !matches!(part, Part::Form(form) if is_foreign(form)) {
                        moves.push((part, length, cost * LISTED_WORD_COST));
                    }
                }
            }
        }
        moves.sort_by(|a, b| a.1.cmp(&b.1).then(a.2.total_cmp(&b.2)));
        moves.dedup_by_key(|(_, length, _)| *length);
        self.listed.insert(key, moves.clone());
        moves
    }

    /// The cost of having `words` in place of none of `tokens`, and in place of as many.
    fn compare(&mut self, words: &[String], tokens: &[Token]) -> Vec<(usize, f64)> {
        self.comparisons += words.len() + 1;
        let weight = |word: &String| if word == "," { PUNCTUATION_COST } else { 1.0 };
        let mut costs = vec![(0, words.iter().map(weight).sum())];
        if (1..=tokens.len()).contains(&words.len()) {
            let slips = words
                .iter()
                .zip(tokens)
                .map(|(word, token)| slip(word, &token.folded));
            costs.push((words.len(), slips.sum()));
        }
        // People leave commas out.
        if let [others @ .., last] = words
            && last == ","
        {
            let without = self.compare(others, tokens).into_iter();
            costs.extend(without.map(|(length, cost)| (length, cost + PUNCTUATION_COST)));
        }
        costs
    }

    /// The alignment as a sentence, and its cost once its effects are aligned too.
    fn spell(&mut self, alignment: &Alignment, tokens: &[Token]) -> Option<(String, f64)> {
        let mut cost = alignment.cost;
        let mut sentence = String::new();
        for part in &alignment.parts {
            let effect;
            let (words, is_joined) = match part {
                Part::Form(form) => (form.spelling.as_str(), form.is_joined),
                Part::Value(value) => (*value, sentence.ends_with(['+', '-', '/'])),
                Part::Effect(span) => {
                    let (inner, inner_cost) = self.nearest(&tokens[span.clone()], false)?;
                    cost += inner_cost - EFFECT_TOKEN_COST * span.len() as f64;
                    let mut letters = inner.chars();
                    effect = letters
                        .next()?
                        .to_lowercase()
                        .chain(letters)
                        .collect::<String>();
                    (effect.as_str(), false)
                }
            };
            if !is_joined && !sentence.is_empty() && !words.is_empty() {
                sentence.push(' ');
            }
            sentence.push_str(words);
        }
        Some((sentence, cost))
    }

    fn words(&self, tokens: &[Token]) -> &'a str {
        &self.text[tokens[0].range.start..tokens[tokens.len() - 1].range.end]
    }
}

/// Effects are looked into one level deep.
fn may_be_inner(entry: &Entry) -> bool {
    !entry.pattern.has_effect() && !matches!(entry.meaning, Meaning::Phrase { is_action: false })
}

fn slip(word: &str, typed: &str) -> f64 {
    // The distance takes time by the product of the lengths.
    if typed.len() > 3 * word.len() {
        return OTHER_WORD_COST;
    }
    let similarity = strsim::normalized_damerau_levenshtein(word, typed);
    if similarity < MIN_SIMILARITY {
        OTHER_WORD_COST
    } else {
        1.0 - similarity
    }
}

/// Lets each alignment go on over tokens that the phrase does not have.
fn skip_tokens(row: &mut [Option<Alignment>], tokens: &[Token]) {
    for (at, token) in tokens.iter().enumerate() {
        let cost = if token.kind == TokenKind::Punctuation {
            PUNCTUATION_COST
        } else {
            1.0
        };
        if let [Some(before), after, ..] = &mut row[at..] {
            keep_cheaper(after, before, cost, None);
        }
    }
}

fn keep_cheaper<'a>(
    best: &mut Option<Alignment<'a>>,
    before: &Alignment<'a>,
    step_cost: f64,
    part: Option<Part<'a>>,
) {
    let cost = before.cost + step_cost;
    if best.as_ref().is_none_or(|best| cost < best.cost) {
        let parts = before.parts.iter().cloned().chain(part).collect();
        *best = Some(Alignment { cost, parts });
    }
}
