//! Which phrases a game's sentences say. `rules` finds that out, for templates and for bots.

use std::sync::Arc;

use indexmap::IndexMap;

use crate::game::Field;

/// For each phrase, as the script declares it, where the pieces say it.
pub type PhraseUses = IndexMap<String, Vec<PhraseUse>>;

#[derive(Clone, Debug)]
pub struct PhraseUse {
    pub component: usize,
    /// Its place among the component's `listed_rows`.
    pub row: usize,
    /// As it is printed.
    pub sentence: Arc<str>,
    /// The numbers and values in its slots, without the effects.
    pub slots: Vec<Field>,
}
