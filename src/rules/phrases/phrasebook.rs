//! All that a game's sentences may say: the script's phrases, and the game file's aliases for them.

use rustc_hash::FxHashMap;

use super::columns::ColumnValues;
use super::pattern::{Pattern, PatternError, Slot};
use super::word_lists::Wording;

/// The place of a phrase or an alias in its phrasebook, in the order of adding.
pub type EntryId = usize;

/// Who wrote a line of `[phrases]`. Where all else is equal, the later of these wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum AliasOrigin {
    Kit,
    Game,
}

#[derive(Debug, Default)]
pub struct Phrasebook {
    pub(super) entries: Vec<Entry>,
    pub(super) columns: FxHashMap<String, ColumnValues>,
    /// A slot of one of these names is no column.
    pub(super) word_lists: FxHashMap<String, Vec<Wording>>,
    /// The entries that may start with each token, and those that may start with a slot.
    by_first_token: FxHashMap<String, Vec<EntryId>>,
    slot_first: Vec<EntryId>,
}

#[derive(Debug)]
pub(super) struct Entry {
    pub pattern: Pattern,
    pub meaning: Meaning,
}

#[derive(Debug)]
pub(super) enum Meaning {
    /// One of the script's. Only an action may fill an `{effect}`: a keyword or a trigger would do
    /// nothing there.
    Phrase { is_action: bool },
    Alias {
        origin: AliasOrigin,
        replacement: Vec<Segment>,
    },
}

/// A part of what an alias stands for.
#[derive(Debug)]
pub(super) enum Segment {
    Text(String),
    /// The words that filled the alias's slot of this index.
    Slot(usize),
}

impl Phrasebook {
    /// `is_action` says that the phrase has a function, and is no keyword or trigger.
    pub fn add_phrase(&mut self, pattern: Pattern, is_action: bool) -> EntryId {
        self.add(pattern, Meaning::Phrase { is_action })
    }

    /// A line of `[phrases]`. In `replacement`, the second `{n}` is the pattern's second, and so on,
    /// and the last serves again once they run out.
    pub fn add_alias(
        &mut self,
        pattern: Pattern,
        replacement: &str,
        origin: AliasOrigin,
    ) -> Result<EntryId, PatternError> {
        let replacement = segments(&pattern, replacement)?;
        let meaning = Meaning::Alias {
            origin,
            replacement,
        };
        Ok(self.add(pattern, meaning))
    }

    /// One wording of the slot `list`. Of two that match the same words, the earlier wins.
    pub fn add_wording(
        &mut self,
        list: &str,
        pattern: Pattern,
        value: &str,
    ) -> Result<(), PatternError> {
        if pattern.has_effect() {
            return Err(PatternError::Invalid(
                "is in a word list, and so cannot have an {effect}",
            ));
        }
        let value = segments(&pattern, value)?;
        let wordings = self.word_lists.entry(list.into()).or_default();
        wordings.push(Wording { pattern, value });
        Ok(())
    }

    /// Once all is added, asks for the values of each column that a slot names, in lower case.
    pub fn read_columns(&mut self, mut values_of: impl FnMut(&str) -> Vec<String>) {
        let listed = self
            .word_lists
            .values()
            .flatten()
            .map(|wording| &wording.pattern);
        let patterns = self
            .entries
            .iter()
            .map(|entry| &entry.pattern)
            .chain(listed);
        for slot in patterns.flat_map(Pattern::slots) {
            if let Slot::Column(name) = slot
                && !self.word_lists.contains_key(name)
                && !self.columns.contains_key(name)
            {
                self.columns
                    .insert(name.clone(), ColumnValues::new(values_of(name)));
            }
        }
    }

    pub fn pattern(&self, entry: EntryId) -> &Pattern {
        &self.entries[entry].pattern
    }

    /// The entries that may match a sentence with this first token.
    pub(super) fn candidates(&self, first: &str) -> impl Iterator<Item = EntryId> + use<'_> {
        let indexed = self.by_first_token.get(first).into_iter().flatten();
        indexed.chain(&self.slot_first).copied()
    }

    fn add(&mut self, pattern: Pattern, meaning: Meaning) -> EntryId {
        let id = self.entries.len();
        match pattern.first_tokens() {
            Some(tokens) => {
                for token in tokens {
                    self.by_first_token
                        .entry(token.into())
                        .or_default()
                        .push(id);
                }
            }
            None => self.slot_first.push(id),
        }
        self.entries.push(Entry { pattern, meaning });
        id
    }
}

impl Meaning {
    pub fn origin(&self) -> Option<AliasOrigin> {
        match self {
            Meaning::Phrase { .. } => None,
            Meaning::Alias { origin, .. } => Some(*origin),
        }
    }
}

fn segments(pattern: &Pattern, replacement: &str) -> Result<Vec<Segment>, PatternError> {
    let slots: Vec<&Slot> = pattern.slots().collect();
    let mut is_used = vec![false; slots.len()];
    let mut segments = Vec::new();
    let mut rest = replacement;
    while let Some((before, inside)) = rest.split_once('{')
        && let Some((name, after)) = inside.split_once('}')
    {
        let slot = Slot::named(name);
        let alike = || (0..slots.len()).filter(|index| *slots[*index] == slot);
        let unused = alike().find(|index| !is_used[*index]);
        let Some(index) = unused.or_else(|| alike().next_back()) else {
            return Err(PatternError::Invalid("lacks a slot that its meaning uses"));
        };
        is_used[index] = true;
        segments.push(Segment::Text(before.into()));
        segments.push(Segment::Slot(index));
        rest = after;
    }
    segments.push(Segment::Text(rest.into()));
    Ok(segments)
}
