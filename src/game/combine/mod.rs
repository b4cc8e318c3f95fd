//! `combine`: makes a deck's cards from a list of words, pictures or photos.
//!
//! The deck's rows are read as usual, and are then the list. `items` finds each row's word, picture
//! and answer, and `cards` decides what each card shows, by the `arrangements`. The cards become
//! the deck's rows, and the list is kept beside them, since `row.NAME` and `scan` still change that.

mod arrangements;
mod cards;
mod fit;
mod items;
mod keys;
mod numbers;
#[cfg(test)]
mod tests;

use std::ops::RangeInclusive;
use std::sync::Arc;

pub use cards::{CombinedCard, Sight};
pub use items::Item;
pub(super) use keys::CombineKey;
pub use numbers::Figure;
pub(super) use numbers::unbeatable_cards;

use super::design::{Role, Styling};
use super::read::{Choice, choice};
use super::rows::PIECE_LIMIT;
use super::tree::Located;
use super::{Component, ComponentKind, OptionReads, Shape};
use crate::diag::{Finding, Findings, Result, suggest};
use items::List;
use keys::Plan;

choice!(
    /// The kind of cards that a list becomes.
    Recipe {
        Memory = "memory",
        Trumps = "trumps",
        Bingo = "bingo",
        Calls = "calls",
        Dominoes = "dominoes",
        Loop = "loop",
        Spot = "spot",
        Flash = "flash",
    }
);

/// How a deck's rows came from its list.
#[derive(Debug)]
pub struct Combination {
    pub recipe: Recipe,
    /// The deck as it was written. One that borrows another's list has no rows here.
    pub list: Component,
    /// What each of the list's columns is on these cards.
    pub columns: Vec<(String, Role)>,
    pub items: Vec<Item>,
    /// One for each of the deck's rows.
    pub cards: Vec<CombinedCard>,
    /// The columns and rows of a bingo card.
    pub grid: [usize; 2],
}

impl Combination {
    /// Whether any card has something of its own on its back.
    pub fn has_backs(&self) -> bool {
        self.cards.iter().any(|card| card.back.is_some())
    }

    /// How many can play with these cards, if the cards set a limit.
    fn max_players(&self, pieces: usize) -> Option<usize> {
        match self.recipe {
            Recipe::Bingo | Recipe::Trumps => Some(pieces),
            // One tile starts the line.
            Recipe::Dominoes => Some(pieces - 1),
            _ => None,
        }
    }
}

impl Component {
    /// The component with the rows that the user wrote, which `row.NAME` changes.
    pub fn as_written(&self) -> &Component {
        self.combination.as_ref().map_or(self, |made| &made.list)
    }
}

/// What combining needs of the game that is being read.
pub(super) struct CombineContext<'a> {
    pub root: &'a Located,
    pub reads: &'a OptionReads,
    pub warnings: &'a mut Findings,
    /// A kit's range, which narrows to what the cards allow. `None` if the user chose it.
    pub players: Option<&'a mut RangeInclusive<usize>>,
}

/// Puts its cards in the place of each list that has `combine`.
pub(super) fn apply(
    components: &mut [Component],
    context: &mut CombineContext,
    findings: &mut Findings,
) {
    let key_of = |component: &Component| {
        let path = [component.kind.name(), &component.name, "combine"];
        context.root.at_path(&path)
    };
    let keys: Vec<Option<&Located>> = components.iter().map(key_of).collect();
    if keys.iter().all(Option::is_none) {
        return;
    }
    let written = components.to_vec();
    let mut pieces: usize = written.iter().map(Component::pieces).sum();
    for (component, key) in components.iter_mut().zip(keys) {
        let Some(key) = key else { continue };
        pieces -= component.pieces();
        findings.keep(combine(component, key, &written, context));
        pieces += component.pieces();
        if pieces > PIECE_LIMIT {
            let message = format!("the game has more than {PIECE_LIMIT} pieces, counting copies");
            let hint = "make fewer cards, or split the game into several files";
            findings.push(Finding::limit(message).at(&key.at).hint(hint));
            return;
        }
    }
}

fn combine(
    deck: &mut Component,
    key: &Located,
    written: &[Component],
    context: &mut CombineContext,
) -> Result<()> {
    if deck.kind != ComponentKind::Deck || deck.is_standee {
        let hint = format!("write its heading as [deck.{}]", deck.name);
        let finding = Finding::invalid("only a deck of cards can be combined from a list");
        return Err(finding.at(&key.at).hint(hint).into());
    }
    let plan = Plan::read(key, context)?;
    let source = match &plan.from {
        Some((name, at)) => {
            let names = written.iter().map(|other| &other.name);
            let unknown = || Finding::invalid(format!("the game has no deck `{name}` with a list"));
            let found = written.iter().find(|other| other.name == *name);
            found.ok_or_else(|| unknown().at(at).hint(suggest(name, names)))?
        }
        None => &*deck,
    };
    let mut warnings = Findings::default();
    let mut list = List::read(source, &plan)?;
    fit::fit_list(&mut list, source, &plan, &mut warnings)?;
    if plan.recipe == Recipe::Trumps {
        numbers::add_figures(&mut list, source, &plan, &mut warnings)?;
    }
    // A borrowed list has been spoken of already.
    if plan.from.is_none() {
        context.warnings.extend(warnings);
    }
    let cards = cards::make(&list, &plan);
    let rows = cards::rows(&cards, &list, source, &plan);

    let mut as_written = deck.clone();
    as_written.styling = Arc::new(Styling {
        columns: list.columns.clone(),
        name_column: list.name_column.clone(),
        ..Styling::default()
    });
    if plan.from.is_some() {
        as_written.rows = Arc::default();
    }
    let mut field_names: Vec<String> = source.field_names.to_vec();
    for (name, _) in rows.iter().take(1).flat_map(|row| row.fields.iter()) {
        if !field_names.iter().any(|known| known == name) {
            field_names.push(name.into());
        }
    }
    let data_folder = source.data_folder.clone();
    let combination = Combination {
        recipe: plan.recipe,
        list: as_written,
        columns: list.columns,
        items: list.items,
        cards,
        grid: plan.grid,
    };
    let table = context.root.at_path(&[deck.kind.name(), &deck.name]);
    let is_written = |key: &str| table.is_some_and(|table| table.get(key).is_some());
    if !is_written("size") {
        deck.size = cards::default_size(&combination);
    }
    if !is_written("shape") && plan.recipe == Recipe::Spot {
        deck.shape = Shape::Circle;
    }
    deck.rows = rows.into();
    deck.field_names = field_names.into();
    deck.data_folder = data_folder;
    if let Some(players) = &mut context.players
        && let Some(most) = combination.max_players(deck.pieces())
    {
        **players = most.min(*players.start())..=most.min(*players.end());
    }
    deck.combination = Some(Arc::new(combination));
    Ok(())
}
