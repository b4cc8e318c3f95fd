//! Matches printed sentences to the phrases that a script declares, as Cucumber binds steps.
//!
//! A phrase is a `Pattern`: fixed words, optional and alternative ones, and slots. A `Phrasebook`
//! holds a script's phrases and the game file's aliases, and turns a sentence into `Call`s. That
//! happens once, when the game is read. A sentence matches exactly or not at all: the nearest
//! phrase is only ever a hint.

mod columns;
mod inflection;
mod matcher;
mod nearest;
mod pattern;
mod phrasebook;
#[cfg(test)]
mod tests;
mod word_lists;

pub use matcher::{Argument, Call, Matcher, Mismatch};
pub use nearest::{Likeness, Suggestion, nearest};
pub use pattern::{Pattern, PatternError};
pub use phrasebook::{AliasOrigin, Phrasebook};
pub use word_lists::ValuePart;
