//! `[kit.words]`: slots of the kit's own, such as `{target}`.
//!
//! Each lists its wordings once, so that a kit need not spell out every effect with every target in
//! every language. `rules::phrases` matches them.

use serde_json::json;

use crate::diag::{Findings, Location, Result};
use crate::game::key::{Key, KeyType, Named, OneOrMany, Text, key_type};
use crate::game::tree::Located;

key_type!(
    /// Wordings, or a table of them by the value that they give.
    WordListKey: Vec<ListedWording> = read_list,
    json!({"type": ["string", "array", "object"]})
);

#[derive(Debug)]
pub struct WordList {
    pub name: String,
    pub wordings: Vec<ListedWording>,
}

#[derive(Debug)]
pub struct ListedWording {
    pub pattern: String,
    /// What the slot gives. It may hold the pattern's slots.
    pub value: String,
    pub at: Location,
}

pub(super) fn read_all(lists: &Key<Named<WordListKey>>, findings: &mut Findings) -> Vec<WordList> {
    let mut all = Vec::new();
    for (name, list) in lists.named() {
        all.push(WordList {
            name: name.to_lowercase(),
            wordings: list.read(findings).unwrap_or_default(),
        });
    }
    all
}

fn read_list(list: &Located) -> Result<Vec<ListedWording>> {
    let groups: Vec<(&str, &Located)> = if list.is_table() {
        list.entries().collect()
    } else {
        vec![("", list)]
    };
    let mut wordings = Vec::new();
    for (value, entry) in groups {
        for pattern in OneOrMany::<Text>::read(entry)? {
            wordings.push(ListedWording {
                pattern,
                value: value.into(),
                at: entry.at.clone(),
            });
        }
    }
    Ok(wordings)
}
