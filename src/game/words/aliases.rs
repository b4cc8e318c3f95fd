//! `[phrases]`: a game's own wordings, each standing for sentences that its script knows.

use crate::diag::{Findings, Location};
use crate::game::tree::Located;

/// Where the kits lie in the bundle.
pub const KITS_FOLDER: &str = "templates/kits/";

/// One line of `[phrases]`.
#[derive(Clone, Debug)]
pub struct Alias {
    pub pattern: String,
    /// Sentences, which may hold the pattern's slots. With none, the words do nothing.
    pub meaning: String,
    pub at: Location,
}

impl Alias {
    /// Whether a kit wrote it, and not the user.
    pub fn is_from_kit(&self) -> bool {
        self.at.file().starts_with(KITS_FOLDER)
    }
}

pub fn read_aliases(table: Option<&Located>, findings: &mut Findings) -> Vec<Alias> {
    let mut aliases = Vec::new();
    for (pattern, entry) in table.into_iter().flat_map(Located::entries) {
        let hint = "put both sides in quotes, as in \"Stuck in the mud\" = \"Miss a turn\"";
        match entry.text() {
            Ok(meaning) => aliases.push(Alias {
                pattern: pattern.into(),
                meaning,
                at: entry.at.clone(),
            }),
            Err(_) => findings.extend(entry.expected("a sentence", hint)),
        }
    }
    aliases
}
