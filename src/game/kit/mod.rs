//! Kits: kinds of game whose pieces are left to the user.
//!
//! A kit is a folder with an ordinary game file, built in or beside the game. `description` reads
//! its `[kit]` table, and `layers` lays the user's file over the rest. While the game is read,
//! `headings` finds the kit's columns in the user's list, `options` checks `[rules]`, and `fit`
//! reports what the kit cannot play. `numbers` has what is special to its columns of numbers, and
//! `word_lists` the slots of its own.

mod description;
mod fit;
mod headings;
mod layers;
mod numbers;
mod optional;
mod options;
mod word_lists;

pub use description::KitColumn;
pub(super) use description::KitKeys;
pub(super) use fit::{check_fit, list_location};
pub(super) use headings::{Renames, keep_signed_rank};
pub(super) use layers::make_room;
pub(super) use numbers::disagreeing_columns;
pub(super) use optional::leave_out_optional;
pub use options::KitOption;
pub use word_lists::WordList;

use super::field::same_name;
use super::tree::Located;
use super::{Choice, ComponentKind, quote_key};
use crate::diag::{Code, Finding, Findings, Location, Result, suggest};
use crate::files::{FileKind, FilePath, Files, KIT_PREFIX, kits_folder};

pub const FILE: &str = "game.toml";

#[derive(Debug)]
pub struct Kit {
    /// The name of its folder.
    pub name: String,
    /// As `kit` or `--kit` names it.
    pub reference: String,
    pub folder: FilePath,
    pub about: String,
    /// The component whose rows are a list given alone.
    pub main: KitComponent,
    /// In the order of the kit's file.
    pub components: Vec<KitComponent>,
    /// Of the main component.
    pub columns: Vec<KitColumn>,
    pub options: Vec<KitOption>,
    /// An example of each sentence that it can play, and what that does.
    pub phrases: Vec<(String, String)>,
    pub word_lists: Vec<WordList>,
    /// Phrases as the script declares them, with the column that each of their slots repeats.
    repeats: Vec<(String, Vec<String>)>,
    /// The main component's spreadsheet and the script, as paths from `folder`.
    pub sample: Option<String>,
    pub script: Option<String>,
    /// What locations call its game file.
    file: String,
    /// Its game file without `[kit]` and the title, and with paths that start at the user's game.
    root: Located,
}

#[derive(Clone, Debug, PartialEq)]
pub struct KitComponent {
    pub kind: ComponentKind,
    pub name: String,
    pub is_optional: bool,
}

impl KitComponent {
    /// Such as `board.track`.
    pub fn path(&self) -> String {
        format!("{}.{}", self.kind.name(), quote_key(&self.name))
    }

    pub fn is(&self, kind: ComponentKind, name: &str) -> bool {
        self.kind == kind && self.name == name
    }
}

/// The names of the built-in kits, in alphabetical order.
pub fn built_in_names() -> Vec<String> {
    let mut names = kits_folder().entries();
    names.retain(|name| kits_folder().join(name).join(FILE).exists());
    names
}

/// `--kit race or --kit shedding`, for the built-in kits that play the words on the pieces.
pub fn flags_for_phrases() -> String {
    let open = |name: &String| Kit::open(name, &kits_folder(), &Files::default()).ok();
    let kits = built_in_names();
    let with_phrases = kits
        .iter()
        .filter_map(open)
        .filter(|kit| !kit.phrases.is_empty());
    let flags: Vec<String> = with_phrases
        .map(|kit| format!("--kit {}", kit.name))
        .collect();
    flags.join(" or ")
}

impl Kit {
    /// A built-in kit, or else a folder that `reference` leads to from `beside`.
    pub fn open(reference: &str, beside: &FilePath, files: &Files) -> Result<Kit> {
        let built_in = built_in_names();
        if let Some(name) = built_in.iter().find(|name| same_name(name, reference)) {
            let prefix = format!("{KIT_PREFIX}{name}/");
            return Kit::read(name, kits_folder().join(name), &prefix, files);
        }
        let prefix = format!("{}/", reference.trim().trim_end_matches(['/', '\\']));
        let found = files.find(&format!("{prefix}{FILE}"), &[beside], FileKind::Game);
        let Ok(file) = found else {
            let (code, hint) = if reference.contains(['/', '\\']) {
                let hint = format!("a kit of your own is a folder with a {FILE}, beside the game");
                (Code::MissingFile, hint)
            } else {
                (Code::InvalidFile, suggest(reference, built_in))
            };
            let message = format!("there is no kit `{reference}`");
            return Err(Finding::new(code, message).hint(hint).into());
        };
        Kit::read(reference, file.parent(), &prefix, files)
    }

    pub fn is_built_in(&self) -> bool {
        self.folder.parent() == kits_folder()
    }

    /// Whether the kit's game file, and not the user, wrote what is at `at`.
    pub(super) fn wrote(&self, at: &Location) -> bool {
        at.file() == self.file
    }

    /// A component's place among the kit's, if it is one of them.
    pub fn position(&self, kind: ComponentKind, name: &str) -> Option<usize> {
        self.components.iter().position(|own| own.is(kind, name))
    }

    /// Moves the findings that point into a built-in kit to `user_file`. Such a kit is sound by
    /// itself, so their cause is there, and so is the only place to mend them.
    pub(super) fn redirect(&self, findings: Findings, user_file: &Location) -> Findings {
        if !self.is_built_in() {
            return findings;
        }
        let folder = format!("{}/", self.folder);
        let redirected = |finding: Finding| match &finding.at {
            Some(at) if at.file().starts_with(&folder) => finding.at(user_file),
            _ => finding,
        };
        findings.into_iter().map(redirected).collect()
    }
}
