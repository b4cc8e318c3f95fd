//! A piece's printed text, read as rules: its sentences, their words, and their numbers.
//!
//! This knows nothing of what a sentence means. `rules::phrases` matches sentences to phrases.

mod aliases;
mod memo;
mod numbers;
mod quotes;
mod rule_text;
mod sentences;
mod tokens;
mod translations;
mod uses;
mod without;

pub use aliases::Alias;
pub(super) use aliases::read_aliases;
pub use memo::{MatchKey, MatchMemo};
pub use numbers::{leading_numbers, numbers_in};
pub(super) use quotes::fill_quotes;
pub use sentences::sentences;
pub use tokens::{Token, TokenKind, holds_words, tokenize};
pub use translations::mismatched_numbers;
pub use uses::{PhraseUse, PhraseUses};
pub(super) use without::take_out_sentences;
