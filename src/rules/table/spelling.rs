//! Tells a misspelt name from a note that is not set yet.
//!
//! Both read as a key that a handle lacks. If the script could ever set a note of that name, the
//! read gives nil. If not, it is an error that suggests the nearest name. The script's `Outline`
//! says exactly which names it sets in so many words. What a computed key will be cannot be known,
//! so there the check errs on the side of nil.

use std::collections::{BTreeSet, HashSet};
use std::ops::Range;

use super::handles::PIECE_NAMES;
use super::layout::TableLayout;
use super::world::Handle;
use crate::diag::suggest;
use crate::rules::sandbox::{Program, Stack, StackIndex, Value, WriteKind, truncate};

pub const FIXED_ZONE: &str = "only `deal`, `shuffle` and `piece:to` change a zone; \
                              `table.clone(zone)` is a list of your own";

/// What a suggestion costs, so that a script cannot ask for them without end inside `pcall`.
const SUGGESTION_STEPS: u64 = 1000;
/// Only words of these lengths are taken for typos. Short ones often differ by one letter.
const TYPO_LENGTHS: Range<usize> = 4..60;

pub const GAME_NAMES: &[&str] = &["players", "rules", "roll", "finish", "say", "pick_together"];
pub const PLAYER_NAMES: &[&str] = &[
    "seat",
    "left",
    "right",
    "score",
    "out",
    "choose",
    "pick",
    "pick_some",
    "earn",
    "knows",
];
pub const ZONE_NAMES: &[&str] = &[
    "top",
    "deal",
    "shuffle",
    "where",
    "sum",
    "count",
    "neighbours",
    "number",
    "column",
    "row",
    "fields",
];
/// Those of `ZONE_NAMES` that only some zones have.
const SPACE_NAMES: &[&str] = &["number", "column", "row", "fields"];

pub struct SpellChecker {
    /// The names of the fields that the script sets on anything.
    pub set: BTreeSet<String>,
    /// Those of them that it may set on a player, a zone or a piece, and never calls as methods.
    possible_notes: HashSet<String>,
    /// Whether something that may be a handle is given a key that is worked out, as in
    /// `game[suit] = true`.
    has_computed_keys: bool,
    /// The names that follow a dot or a colon, and that no string of the script or of the pieces
    /// spells.
    only_dotted: HashSet<String>,
}

impl SpellChecker {
    pub fn new(program: &Program, layout: &TableLayout) -> SpellChecker {
        let outline = &program.outline;
        let mut set = BTreeSet::new();
        let mut possible_notes = HashSet::new();
        for write in &outline.field_writes {
            let may_be_note = match &write.kind {
                WriteKind::Plain => true,
                // `player.socre += 1` reads before it writes.
                WriteKind::Compound => false,
                // The script's own table need not be called `rules`.
                WriteKind::Function { root } => root != "rules" && write.name != "turn",
            };
            if may_be_note {
                set.insert(write.name.clone());
                let before = &program.source.text[..write.at];
                if !before.ends_with("rules.") && !before.ends_with("game.") {
                    possible_notes.insert(write.name.clone());
                }
            }
        }

        // A name that is given a table constructor is taken for a table of the script's own.
        let has_computed_keys = !outline.indexed_objects.is_subset(&outline.table_names);
        let mut only_dotted = &outline.member_names - &outline.strings;
        if has_computed_keys {
            possible_notes.extend(outline.strings.iter().cloned());
            for (_, field) in layout.kinds.iter().flat_map(|kind| kind.fields.iter()) {
                only_dotted.remove(&field.to_string());
            }
        }
        SpellChecker {
            set,
            possible_notes: &possible_notes - &outline.method_names,
            has_computed_keys,
            only_dotted,
        }
    }

    pub fn may_be_note(&self, name: &str) -> bool {
        self.possible_notes.contains(name)
    }

    /// Raises an error unless the key, which the handle lacks, could be a note of some game.
    #[cold]
    pub fn require_possible(
        &self,
        stack: &mut Stack,
        layout: &TableLayout,
        handle: Handle,
        key: StackIndex,
    ) {
        let Some(name) = stack.get(key).text() else {
            return;
        };
        let is_unset = self.has_computed_keys && !self.only_dotted.contains(&*name);
        if is_unset || matches!(handle, Handle::Zone(_)) && SPACE_NAMES.contains(&&*name) {
            return;
        }
        let (message, hint) = self.describe_unknown(layout, handle, &truncate(&name));
        stack.charge(SUGGESTION_STEPS);
        stack.fail_with_hint(message, hint)
    }

    /// The message and the hint for a name that a handle does not have.
    fn describe_unknown(
        &self,
        layout: &TableLayout,
        handle: Handle,
        name: &str,
    ) -> (String, String) {
        let is_column = layout.columns.iter().any(|column| column == name);
        match handle {
            Handle::Game => self.describe_unknown_of(Owner::Game, layout, name),
            Handle::Player(_) => self.describe_unknown_of(Owner::Player, layout, name),
            Handle::List(group) if layout.groups[group].is_piles() => (
                format!("a zone with piles has no `{name}`"),
                suggest(
                    name,
                    [
                        "tops", "pile", "piles", "top", "deal", "where", "count", "sum",
                    ],
                ),
            ),
            Handle::Zone(_) if ["tops", "pile", "piles"].contains(&name) && !is_column => (
                format!("only a zone with piles has `{name}`"),
                "give it `piles = \"name\"` in the game file".into(),
            ),
            Handle::List(group) => {
                let list = &layout.group_place(group).name;
                (
                    format!("`{list}` is a list of zones, and has no `{name}`"),
                    format!("name one of them, as in `{list}[1]`"),
                )
            }
            Handle::Zone(_) => {
                let hint = if is_column {
                    format!("its pieces have, as in `zone:top().{name}`")
                } else {
                    self.suggest(name, ZONE_NAMES.iter().copied())
                };
                (format!("a zone has no `{name}`"), hint)
            }
            Handle::Piece(_) => {
                let columns = layout.columns.iter().map(String::as_str);
                (
                    format!("no piece has a field `{name}`, and the script sets no such note"),
                    self.suggest(name, columns.chain(PIECE_NAMES)),
                )
            }
        }
    }

    fn describe_unknown_of(
        &self,
        owner: Owner,
        layout: &TableLayout,
        name: &str,
    ) -> (String, String) {
        let path = format!("{}.{name}", owner.name());
        let (other, whose) = match owner {
            Owner::Game => (Owner::Player, "each player's"),
            Owner::Player => (Owner::Game, "the game's"),
        };
        if other.keys(layout).any(|key| key == name) {
            return (
                format!("`{path}` is not there: `{name}` is {whose}"),
                format!("did you mean `{}.{name}`?", other.name()),
            );
        }
        let hint = self.suggest(name, owner.keys(layout));
        let means_zone = owner
            .zones(layout)
            .any(|zone| hint == format!("did you mean `{zone}`?"));
        if means_zone {
            (format!("`{path}` is not a zone"), hint)
        } else {
            (
                format!("`{path}` is not a zone, nor a note that the script sets"),
                hint,
            )
        }
    }

    /// A hint with the nearest among a handle's own keys and the script's notes.
    fn suggest<'a>(&'a self, name: &str, keys: impl Iterator<Item = &'a str>) -> String {
        let known: indexmap::IndexSet<&str> =
            keys.chain(self.set.iter().map(String::as_str)).collect();
        suggest(name, &known)
    }
}

/// The handles that have zones.
#[derive(Clone, Copy, PartialEq)]
enum Owner {
    Game,
    Player,
}

impl Owner {
    fn name(self) -> &'static str {
        match self {
            Owner::Game => "game",
            Owner::Player => "player",
        }
    }

    fn zones(self, layout: &TableLayout) -> impl Iterator<Item = &str> {
        // All players have the same zones as the first.
        let seat = (self == Owner::Player).then_some(0);
        let places = layout
            .groups
            .numbers()
            .map(|group| layout.group_place(group));
        places
            .filter(move |place| place.owner == seat)
            .map(|place| place.name.as_str())
    }

    fn keys(self, layout: &TableLayout) -> impl Iterator<Item = &str> {
        let built_in = match self {
            Owner::Game => GAME_NAMES,
            Owner::Player => PLAYER_NAMES,
        };
        self.zones(layout).chain(built_in.iter().copied())
    }
}

/// Raises an error if the key at 2, which the table at 1 lacks, is one edit from a key that it has.
pub fn require_no_typo(stack: &mut Stack) {
    let Value::String(name) = stack.get(2) else {
        return;
    };
    let near = stack.entries(1, 0).filter_map(|(_, key, _)| match key {
        Value::String(key) if is_typo(name, key) => Some(key),
        _ => None,
    });
    if let Some(near) = near.min() {
        let message = format!(
            "there is no field or option `{}`",
            String::from_utf8_lossy(name)
        );
        let hint = format!("did you mean `{}`?", String::from_utf8_lossy(near));
        stack.fail_with_hint(message, hint)
    }
}

/// Words with digits are left alone, since `cost1` and `cost2` are both meant.
fn is_typo(name: &[u8], key: &[u8]) -> bool {
    let is_plain =
        |word: &[u8]| TYPO_LENGTHS.contains(&word.len()) && !word.iter().any(u8::is_ascii_digit);
    is_plain(name)
        && is_plain(key)
        && key.len().abs_diff(name.len()) <= 1
        && strsim::generic_damerau_levenshtein(name, key) <= 1
}

/// The message and hint for setting a field.
pub fn printed_field(name: &str) -> (String, String) {
    let hint = format!("keep what changes in a note of another name, such as `piece.extra_{name}`");
    (
        format!("`{name}` is printed on the piece, and cannot be changed"),
        hint,
    )
}
