//! Cuts a list to what its recipe can use, says what is left out, and says what a list that is too
//! short or too long needs.

use std::collections::HashMap;

use super::Recipe;
use super::arrangements::{DIFFERENCE_SETS, orderings, subsets};
use super::items::{Item, List, cells};
use super::keys::Plan;
use crate::diag::{Code, Finding, Findings, Location, Result, counted};
use crate::game::Component;
use crate::game::design::Role;
use crate::game::kit::list_location;
use crate::game::rows::MAX_ROW_FINDINGS;

impl Recipe {
    /// What a message calls it.
    fn noun(self) -> &'static str {
        match self {
            Recipe::Memory => "a memory game",
            Recipe::Trumps => "a game of trumps",
            Recipe::Bingo | Recipe::Calls => "bingo",
            Recipe::Dominoes => "a set of dominoes",
            Recipe::Loop => "a loop",
            Recipe::Spot => "the spotting game",
            Recipe::Flash => "a deck of flash cards",
        }
    }

    /// The fewest and most items. Bingo needs more, by its cards.
    fn lengths(self) -> [usize; 2] {
        match self {
            Recipe::Memory => [2, 100],
            Recipe::Trumps => [2, 200],
            Recipe::Bingo | Recipe::Calls => [1, 500],
            Recipe::Dominoes => [3, 200],
            Recipe::Loop => [3, 500],
            Recipe::Spot => [DIFFERENCE_SETS[0].0, usize::MAX],
            Recipe::Flash => [1, usize::MAX],
        }
    }

    /// Whether each row is a card by itself, with its copies and its small print.
    pub(super) fn keeps_rows(self) -> bool {
        matches!(self, Recipe::Trumps | Recipe::Flash)
    }
}

pub fn fit_list(
    list: &mut List,
    deck: &Component,
    plan: &Plan,
    warnings: &mut Findings,
) -> Result<()> {
    let recipe = plan.recipe;
    let at = list_location(deck);
    leave_out_rows(list, deck, recipe, warnings);
    // The caller's deck has all that the players' cards have, and those set the limits.
    if recipe == Recipe::Calls && plan.from.is_some() {
        return Ok(());
    }
    require_length(list.items.len(), plan).map_err(|findings| findings.or_at(&at))?;
    if recipe == Recipe::Spot {
        cut_to_plane(list, &at, warnings);
    }
    if recipe == Recipe::Bingo && list.items.len() > plan.cards * plan.squares() {
        let spare = list.items.len() - plan.cards * plan.squares();
        let message = format!("{} will be on no bingo card", counted(spare, "item"));
        let hint = "make more `cards`, or a larger `grid`, or shorten the list";
        warnings.push(Finding::new(Code::LeftOut, message).at(&at).hint(hint));
    }
    if !recipe.keeps_rows() {
        warnings.extend(unused_counts(deck, recipe));
    }
    hide_unshown_columns(list, deck, recipe, warnings);
    Ok(())
}

/// Takes out the rows that show nothing, and those that players could not tell from an earlier one.
fn leave_out_rows(list: &mut List, deck: &Component, recipe: Recipe, warnings: &mut Findings) {
    let mut first_with: HashMap<(&str, String), String> = HashMap::new();
    let mut left_out = Vec::new();
    let mut why_not = |item: &Item| {
        let name = &item.name;
        if item.own.is_empty() {
            return Some("this row has no word and no picture".to_owned());
        }
        if recipe.keeps_rows() {
            return None;
        }
        let picture = item.own.picture.as_ref().map(ToString::to_string);
        let answer = (!item.answer.is_empty()).then(|| item.answer.key());
        let keys = [
            ("name", Some(name.clone())),
            // These show a picture without its word.
            (
                "picture",
                picture.filter(|_| shows_bare_pictures(recipe, item)),
            ),
            ("answer", answer.filter(|_| recipe != Recipe::Spot)),
        ];
        let keys = keys
            .into_iter()
            .filter_map(|(part, key)| Some((part, key?)));
        match keys.clone().find_map(|key| first_with.get_key_value(&key)) {
            Some((("name", _), _)) => Some(format!("`{name}` is in the list already")),
            Some(((part, _), first)) => Some(format!("`{name}` has the same {part} as `{first}`")),
            None => {
                first_with.extend(keys.map(|key| (key, name.clone())));
                None
            }
        }
    };
    list.items.retain(|item| {
        let reason = why_not(item);
        let is_kept = reason.is_none();
        left_out.extend(reason.map(|reason| (reason, item.row)));
        is_kept
    });
    let total = left_out.len();
    for (index, (reason, row)) in left_out.into_iter().take(MAX_ROW_FINDINGS).enumerate() {
        let mut message = format!("{reason}, so it is left out");
        if index + 1 == MAX_ROW_FINDINGS && total > MAX_ROW_FINDINGS {
            message += &format!(", as are {} more", total - MAX_ROW_FINDINGS);
        }
        let hint = format!(
            "in {}, each item must have its own match: change the row, or delete it",
            recipe.noun()
        );
        let finding = Finding::new(Code::LeftOut, message).hint(hint);
        warnings.push(finding.at(&deck.rows[row].at));
    }
}

fn shows_bare_pictures(recipe: Recipe, item: &Item) -> bool {
    match recipe {
        Recipe::Spot => true,
        Recipe::Dominoes | Recipe::Loop => item.answer.is_empty(),
        _ => false,
    }
}

fn require_length(length: usize, plan: &Plan) -> Result<()> {
    let noun = plan.recipe.noun();
    let [fewest, most] = plan.recipe.lengths();
    let has = counted(length, "item");
    if length > most {
        let message = format!("this list has {has}, and {noun} takes at most {most}");
        let hint = "split it into several lists, or keep some rows with `where`";
        return Err(Finding::limit(message).hint(hint).into());
    }
    if plan.recipe == Recipe::Bingo {
        return require_bingo_length(length, plan);
    }
    if length < fewest {
        let message = format!("this list has {has}, and {noun} needs at least {fewest}");
        let hint = format!("add {} more", fewest - length);
        return Err(Finding::invalid(message).hint(hint).into());
    }
    Ok(())
}

fn require_bingo_length(length: usize, plan: &Plan) -> Result<()> {
    // Cards with the same items are all full at the same call.
    let different = if plan.needs_full_card {
        subsets
    } else {
        orderings
    };
    let is_enough = |items, squares| different(items, squares, plan.cards) == plan.cards;
    if is_enough(length, plan.squares()) {
        return Ok(());
    }
    let mut needed = length;
    while !is_enough(needed, plan.squares()) {
        needed += 1;
    }
    let [columns, rows] = plan.grid;
    let message = format!(
        "this list has {}, and bingo needs at least {needed} for {} of {columns} × {rows}",
        counted(length, "item"),
        counted(plan.cards, "different card"),
    );
    let mut hint = format!("add {} more", needed - length);
    let smaller = [[5, 5], [4, 4], [4, 3], [3, 3], [3, 2], [2, 2]];
    let fits = |[across, down]: &[usize; 2]| {
        across * down < plan.squares() && is_enough(length, across * down)
    };
    if let Some([across, down]) = smaller.into_iter().find(fits) {
        hint += &format!(", or make the cards smaller with --set rules.grid={across}x{down}");
    }
    Err(Finding::invalid(message).hint(hint).into())
}

/// Keeps as many of the first items as the largest plane has.
fn cut_to_plane(list: &mut List, at: &Location, warnings: &mut Findings) {
    const MAX_NAMED: usize = 10;
    let length = list.items.len();
    let sizes = DIFFERENCE_SETS.map(|(size, _)| size);
    let size = sizes.into_iter().rfind(|size| *size <= length).unwrap_or(0);
    let spare = list.items.split_off(size);
    if spare.is_empty() {
        return;
    }
    let names = spare.iter().take(MAX_NAMED).map(|item| item.name.as_str());
    let mut names = names.collect::<Vec<_>>().join(", ");
    if spare.len() > MAX_NAMED {
        names += " and more";
    }
    let message = format!(
        "the spotting game takes 7, 13, 21, 31 or 57 items, so it uses the first {size} of these \
         {length}, and leaves out {names}"
    );
    let hint = match sizes.into_iter().find(|next| *next > length) {
        Some(next) => format!("add {} more for a deck of {next} cards", next - length),
        None => "put those that you want most first, or make a second deck".into(),
    };
    warnings.push(Finding::new(Code::LeftOut, message).at(at).hint(hint));
}

fn unused_counts(deck: &Component, recipe: Recipe) -> Option<Finding> {
    // A memory game has two of each anyway.
    let usual = if recipe == Recipe::Memory { 2 } else { 1 };
    let row = deck.rows.iter().find(|row| row.count > usual)?;
    let message = format!(
        "{} uses each item once, so a count of {} changes nothing",
        recipe.noun(),
        row.count
    );
    let hint = "take the counts out. For more copies of the whole game, use --sets";
    Some(Finding::new(Code::LeftOut, message).at(&row.at).hint(hint))
}

/// Warns of the columns that these cards have no place for.
fn hide_unshown_columns(list: &mut List, deck: &Component, recipe: Recipe, found: &mut Findings) {
    // The caller's cards have the small print of a bingo.
    let has_small_print = recipe.keeps_rows() || matches!(recipe, Recipe::Bingo | Recipe::Calls);
    for (column, role) in &mut list.columns {
        let is_shown = match role {
            Role::Title | Role::Art | Role::Colour | Role::Hidden => true,
            Role::Answer => recipe != Recipe::Spot,
            _ => has_small_print,
        };
        if is_shown {
            continue;
        }
        *role = Role::Hidden;
        if cells(deck, column).next().is_none() {
            continue;
        }
        let noun = recipe.noun();
        let message = format!("the column `{column}` has no place in {noun}, so it is not printed");
        let set = |role: Role| deck.flag_for_role(column, role);
        let hint = match recipe {
            Recipe::Spot => format!("if that is right, add {}", set(Role::Hidden)),
            _ => format!(
                "if it has the answers, add {}; if not, {}",
                set(Role::Answer),
                set(Role::Hidden)
            ),
        };
        let finding = Finding::new(Code::LeftOut, message).hint(hint);
        found.push(finding.at(&list_location(deck)));
    }
}
