//! Reads `combine`: a recipe's name, or a table with its settings.
//!
//! The comments on the keys are the descriptions in the game file's schema.

use schemars::{JsonSchema, SchemaGenerator};
use serde::Deserialize;
use serde_json::json;

use super::{CombineContext, Recipe};
use crate::diag::{Finding, Findings, Location, Result};
use crate::game::file::check;
use crate::game::key::{Key, KeyType, Name, TableOf, key_type, names};
use crate::game::tree::{Located, Value};

pub const MAX_BINGO_CARDS: u32 = 1000;
const MAX_GRID_SIDE: u32 = 7;

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[schemars(inline)]
struct CombineKeys {
    /// The kind of cards to make.
    #[serde(rename = "as")]
    recipe: Key<Recipe>,
    /// Another deck, whose list is used in place of this one's rows.
    from: Key<Name>,
    /// For bingo: how many cards. This and the next three may name an option, as "rules.cards".
    cards: Key<Setting>,
    /// For bingo: the [columns, rows] of a card.
    grid: Key<Setting>,
    /// For bingo: what wins, "line" or "full".
    win: Key<Setting>,
    /// For trumps: the columns in which the lowest number wins.
    lowest_wins: Key<Setting>,
}

key_type!(
    /// A value, or the name of an option that holds it.
    Setting: Located = |entry: &Located| Ok(entry.clone()),
    json!({"type": ["string", "integer", "array"]})
);

/// It is read once the game's rows are known.
pub struct CombineKey;

impl KeyType for CombineKey {
    type Value = Located;

    fn read(entry: &Located) -> Result<Located> {
        Ok(entry.clone())
    }

    fn schema(generator: &mut SchemaGenerator) -> serde_json::Value {
        json!({"anyOf": [Recipe::schema(generator), TableOf::<CombineKeys>::schema(generator)]})
    }
}

/// `combine`, with the defaults filled in.
pub struct Plan {
    pub recipe: Recipe,
    pub from: Option<(String, Location)>,
    pub cards: usize,
    pub grid: [usize; 2],
    pub needs_full_card: bool,
    pub lowest_wins: Vec<(String, Location)>,
}

impl Plan {
    pub fn new(recipe: Recipe) -> Plan {
        Plan {
            recipe,
            from: None,
            cards: 30,
            grid: [4, 4],
            needs_full_card: false,
            lowest_wins: Vec::new(),
        }
    }

    pub(super) fn read(entry: &Located, context: &CombineContext) -> Result<Plan> {
        if !entry.is_table() {
            return entry.choice().map(Plan::new);
        }
        let mut findings = Findings::default();
        check(entry, "`combine`", names::<CombineKeys>(), &mut findings);
        findings.into_result(())?;
        let keys: CombineKeys = entry.keys();
        let Some(recipe) = keys.recipe.try_read()? else {
            let finding = Finding::invalid("`combine` does not say what to make").at(&entry.at);
            return Err(finding.hint("add a key such as `as = \"bingo\"`").into());
        };
        let mut plan = Plan::new(recipe);
        plan.from = keys.from.try_read()?.zip(keys.from.at().cloned());
        if let Some(cards) = value_of(&keys.cards, context)? {
            plan.cards = cards.integer(1..=MAX_BINGO_CARDS)? as usize;
        }
        if let Some(grid) = value_of(&keys.grid, context)? {
            plan.grid = read_grid(grid)?;
        }
        if let Some(win) = value_of(&keys.win, context)? {
            plan.needs_full_card = win.one_of(&["line", "full"])? == 1;
        }
        for column in value_of(&keys.lowest_wins, context)?.map_or(&[][..], Located::items) {
            plan.lowest_wins.push((column.text()?, column.at.clone()));
        }
        Ok(plan)
    }

    /// The squares of a bingo card.
    pub fn squares(&self) -> usize {
        self.grid[0] * self.grid[1]
    }
}

/// A key's value, or that of the option which it names.
fn value_of<'a>(
    key: &'a Key<Setting>,
    context: &CombineContext<'a>,
) -> Result<Option<&'a Located>> {
    let Some(entry) = key.entry() else {
        return Ok(None);
    };
    let Value::Text(text) = &entry.value else {
        return Ok(Some(entry));
    };
    let Some(option) = text.trim().strip_prefix("rules.") else {
        return Ok(Some(entry));
    };
    context.reads.mark(option);
    match context.root.at_path(&["rules", option]) {
        Some(value) => Ok(Some(value)),
        None => Err(entry.expected("an option", format!("add `{option}` under [rules]"))),
    }
}

/// `[columns, rows]`, `"4x4"`, or one number for both.
fn read_grid(entry: &Located) -> Result<[usize; 2]> {
    let side = |side: &Located| side.integer(2..=MAX_GRID_SIDE).map(|side| side as usize);
    match entry.items() {
        [only] => match only.text()?.split_once(['x', 'X', '×', 'х']) {
            Some((columns, rows)) => {
                let part = |text: &str| side(&Located::parse_loose(text.trim(), &only.at));
                Ok([part(columns)?, part(rows)?])
            }
            None => Ok([side(only)?; 2]),
        },
        _ => entry.array("[columns, rows], such as [4, 4]", side),
    }
}
