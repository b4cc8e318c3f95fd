//! Tells a misspelt name from a note that is not set yet, by what the script's text could ever set.

use std::collections::{BTreeSet, HashSet};

use super::handles::PIECE_NAMES;
use super::layout::Layout;
use super::world::Handle;
use crate::diag::{Code, Finding, suggest};
use crate::rules::sandbox::{Index, Stack, Token, Value, shortened, tokens};

pub const FIXED_ZONE: &str = "only `deal`, `shuffle` and `piece:to` change a zone; `table.clone(zone)` is a list of your own";

pub const GAME_NAMES: &[&str] = &["players", "rules", "roll", "finish", "say", "pick_together"];
pub const PLAYER_NAMES: &[&str] = &[
    "seat", "left", "right", "score", "out", "choose", "pick", "knows",
];
pub const ZONE_NAMES: &[&str] = &[
    "top", "deal", "shuffle", "where", "sum", "number", "column", "row", "fields",
];
/// Those of `ZONE_NAMES` that only some zones have.
const SPACE_NAMES: &[&str] = &["number", "column", "row", "fields"];

#[derive(Default)]
pub struct Spelling {
    /// Each `name` of `x.name = …`.
    pub set: BTreeSet<String>,
    /// Whether something that may be a handle is given a key that is worked out, as in `game[suit] = true`.
    has_computed_keys: bool,
    /// The names that follow a dot or a colon, and that no string of the script or of the pieces spells.
    only_dotted: HashSet<String>,
}

impl Spelling {
    pub fn new(text: &str, layout: &Layout) -> Spelling {
        let tokens: Vec<Token> = tokens(text).collect();
        let at = |index: usize| tokens.get(index).map_or("", |token| token.text);
        let own_tables: HashSet<&str> = (2..tokens.len())
            .filter(|i| at(*i) == "{" && at(i - 1) == "=")
            .map(|i| at(i - 2))
            .collect();
        let mut spelling = Spelling::default();
        let mut strings = HashSet::new();
        let mut brackets = Vec::new();
        for (index, token) in tokens.iter().enumerate().skip(1) {
            strings.extend(unquoted(token.text));
            match token.text {
                "[" => brackets.push(index),
                "]" => {
                    let open = brackets
                        .pop()
                        .filter(|open| !matches!(at(open - 1), "{" | "," | ";"));
                    match open
                        .filter(|_| is_assigned(&tokens[index + 1..]))
                        .map(|open| (open, unquoted(at(open + 1))))
                    {
                        Some((open, Some(name))) if open + 2 == index => {
                            _ = spelling.set.insert(name.into())
                        }
                        Some((open, _)) => {
                            spelling.has_computed_keys |= !own_tables.contains(at(open - 1))
                        }
                        None => {}
                    }
                }
                name if matches!(at(index - 1), "." | ":") && is_word(name) => {
                    let is_function =
                        index >= 3 && at(index - 3) == "function" && at(index - 2) != "rules";
                    if is_function || at(index - 1) == "." && is_assigned(&tokens[index + 1..]) {
                        spelling.set.insert(name.into());
                    }
                    spelling.only_dotted.insert(name.into());
                }
                _ => {}
            }
        }
        spelling
            .only_dotted
            .retain(|name| !strings.contains(name.as_str()));
        for kind in layout.kinds.iter().filter(|_| spelling.has_computed_keys) {
            kind.fields
                .iter()
                .for_each(|(_, field)| _ = spelling.only_dotted.remove(&field.to_string()));
        }
        spelling
    }

    /// Raises an error unless the key, which the handle lacks, could be a note of some game.
    #[cold]
    pub fn require_possible(&self, stack: &mut Stack, layout: &Layout, handle: Handle, key: Index) {
        let Some(name) = stack.get(key).text() else {
            return;
        };
        let is_unset = self.has_computed_keys && !self.only_dotted.contains(&*name);
        if is_unset || matches!(handle, Handle::Zone(_)) && SPACE_NAMES.contains(&&*name) {
            return;
        }
        let (message, hint) = self.misspelt(layout, handle, &shortened(&name));
        stack.charge(1000);
        stack.refuse(message, hint)
    }

    fn misspelt(&self, layout: &Layout, handle: Handle, name: &str) -> (String, String) {
        let zones = |is_own: bool| {
            let places = layout
                .groups
                .iter()
                .map(|group| &layout.zones[group.zones.start].place);
            places
                .filter(move |place| place.owner == is_own.then_some(0))
                .map(|place| place.name.as_str())
        };
        let (owner, fixed): (_, Vec<&str>) = match handle {
            Handle::Game => (
                "game",
                zones(false).chain(GAME_NAMES.iter().copied()).collect(),
            ),
            Handle::Player(_) => (
                "player",
                zones(true).chain(PLAYER_NAMES.iter().copied()).collect(),
            ),
            Handle::Zone(_) => ("zone", ZONE_NAMES.into()),
            Handle::List(_) => ("list", vec!["at", "where"]),
            Handle::Piece(_) => (
                "piece",
                layout
                    .columns
                    .iter()
                    .map(String::as_str)
                    .chain(PIECE_NAMES)
                    .collect(),
            ),
        };
        let known: indexmap::IndexSet<&str> = fixed
            .iter()
            .copied()
            .chain(self.set.iter().map(String::as_str))
            .collect();
        let hint = suggest(name, &known);
        let is_own = owner == "player";
        match handle {
            Handle::Game | Handle::Player(_) => {
                let has = |is_own: bool| {
                    zones(is_own)
                        .chain(
                            if is_own { PLAYER_NAMES } else { GAME_NAMES }
                                .iter()
                                .copied(),
                        )
                        .any(|other| other == name)
                };
                if has(!is_own) {
                    let (whose, other) = if is_own {
                        ("the game's", "game")
                    } else {
                        ("each player's", "player")
                    };
                    (
                        format!("`{owner}.{name}` is not there: `{name}` is {whose}"),
                        format!("did you mean `{other}.{name}`?"),
                    )
                } else if zones(is_own).any(|zone| hint == format!("did you mean `{zone}`?")) {
                    (format!("`{owner}.{name}` is not a zone"), hint)
                } else {
                    (
                        format!("`{owner}.{name}` is not a zone, nor a note that the script sets"),
                        hint,
                    )
                }
            }
            Handle::List(group) => {
                let list = &layout.zones[layout.groups[group].zones.start].place.name;
                (
                    format!("`{list}` is a list of zones, and has no `{name}`"),
                    format!("name one of them, as in `{list}[1]`"),
                )
            }
            Handle::Zone(_) if layout.columns.iter().any(|column| column == name) => (
                format!("a zone has no `{name}`"),
                format!("its pieces have, as in `zone:top().{name}`"),
            ),
            Handle::Zone(_) => (format!("a zone has no `{name}`"), hint),
            Handle::Piece(_) => (
                format!("no piece has a field `{name}`, and the script sets no such note"),
                hint,
            ),
        }
    }

    /// Raises an error if the key at 2, which the table at 1 lacks, is one slip of the finger from a key that it has.
    pub fn require_no_slip(&self, stack: &mut Stack) {
        let Value::Text(name) = stack.get(2) else {
            return;
        };
        let is_slip = |key: &[u8]| {
            let is_plain =
                |word: &[u8]| (4..60).contains(&word.len()) && !word.iter().any(u8::is_ascii_digit);
            let is_close = is_plain(name) && is_plain(key) && key.len().abs_diff(name.len()) <= 1;
            is_close && strsim::generic_damerau_levenshtein(name, key) <= 1
        };
        let keys = stack.entries(1, 0).filter_map(|(_, key, _)| {
            if let Value::Text(key) = key {
                Some(key)
            } else {
                None
            }
        });
        if let Some(near) = keys.filter(|key| is_slip(key)).min() {
            let [name, near] = [name, near].map(String::from_utf8_lossy);
            let message = format!("there is no field or option `{name}`");
            let hint = format!("did you mean `{near}`?");
            stack.refuse(message, hint)
        }
    }
}

fn is_word(text: &str) -> bool {
    text.starts_with(|c: char| c.is_alphabetic() || c == '_')
}

fn unquoted(text: &str) -> Option<&str> {
    ['"', '\'']
        .iter()
        .find_map(|quote| text.strip_prefix(*quote)?.strip_suffix(*quote))
}

/// Whether these tokens go on as `= …` or as `, a.b, c[d] = …`.
fn is_assigned(rest: &[Token]) -> bool {
    let mut depth = 0;
    let mut follows_operand = true;
    for (index, token) in rest.iter().enumerate().take(200) {
        match token.text {
            "=" if depth == 0 => return rest.get(index + 1).is_none_or(|next| next.text != "="),
            "," => follows_operand = false,
            _ if index == 0 => return false,
            "[" | "(" => depth += 1,
            "]" | ")" if depth > 0 => (depth, follows_operand) = (depth - 1, true),
            _ if depth > 0 => {}
            "." | ":" => follows_operand = false,
            word if is_word(word) && !follows_operand => follows_operand = true,
            _ => return false,
        }
    }
    false
}

/// The message and hint for setting a field.
pub fn printed_field(name: &str) -> (String, String) {
    let hint = format!("keep what changes in a note of another name, such as `piece.extra_{name}`");
    (
        format!("`{name}` is printed on the piece, and cannot be changed"),
        hint,
    )
}

/// Puts Luau's own commonest errors in the designer's words.
pub fn reworded(mut finding: Finding, layout: &Layout, is_strategy: bool) -> Finding {
    if finding.code != Code::ScriptError || finding.hint.is_some() {
        return finding;
    }
    let line = finding
        .at
        .as_ref()
        .and_then(|at| at.excerpt())
        .map_or("", |(line, _)| line);
    let tokens: Vec<Token> = tokens(line).collect();
    let is_changed = |rest: &[Token]| {
        is_assigned(rest)
            || matches!(rest, [sign, is, ..] if "+-*/%".contains(sign.text) && is.text == "=")
    };
    let changed = (1..tokens.len())
        .find(|index| tokens[index - 1].text == "." && is_changed(&tokens[index + 1..]));
    let changed = changed.map(|index| tokens[index].text);
    let (message, hint) = match (&finding.message, changed) {
        (message, _) if message.contains("index nil") => (
            message.clone(),
            "`top`, `deal` and `pick` give nil when there is nothing, and so does a note that is not set yet".into(),
        ),
        (message, _) if message.contains("missing method") => {
            (message.clone(), "`where` returns a plain list, which has none of a zone's calls: loop over it".into())
        }
        (message, _) if !message.contains("readonly") => return finding,
        _ if is_strategy => (
            "a strategy cannot change a note, a table or a global".into(),
            "a strategy changes nothing: let it work with locals of its own".into(),
        ),
        (_, Some(name)) if layout.zones.iter().any(|zone| zone.place.name == name) => {
            (format!("`{name}` is a zone, and cannot be set"), FIXED_ZONE.into())
        }
        (_, Some(name)) if layout.columns.iter().any(|column| column == name) => printed_field(name),
        (_, Some(name)) => (
            format!("`{name}` cannot be changed"),
            "keep what changes in a note of another name, such as `game.round`".into(),
        ),
        _ => ("this changes a zone, or another table that is read-only".into(), FIXED_ZONE.into()),
    };
    finding.message = message;
    finding.hint(hint)
}
