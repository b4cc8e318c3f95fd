//! Splits a deck that never lies in one pile: a supply with `piles`, or the decks of several sides.

use std::collections::HashMap;

use indexmap::IndexMap;

use crate::game::{Game, Seen};
use crate::output::export::faces::FacePair;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Stack<'a> {
    pub name: &'a str,
    pub is_face_up: bool,
}

/// The stack of each row that starts in one, by its component and row.
pub struct Stacks<'a> {
    game: &'a Game,
    of_row: HashMap<(usize, usize), Stack<'a>>,
}

impl<'a> Stacks<'a> {
    pub fn of(game: &'a Game) -> Stacks<'a> {
        let mut of_row = HashMap::new();
        for zone in &game.zones {
            for start in &zone.starts {
                let row = (start.piece.component, start.piece.row);
                let pile = zone.piles.as_ref().and_then(|piles| {
                    let index = *piles.of_row.get(&row)?;
                    Some(&piles.values[index])
                });
                let side = start.side.map(|side| &game.sides.names[side]);
                if let Some(name) = side.or(pile) {
                    let is_face_up = pile.is_some() && matches!(zone.seen, Seen::Top | Seen::All);
                    of_row.insert(row, Stack { name, is_face_up });
                }
            }
        }
        Stacks { game, of_row }
    }

    /// The cards that start in no stack stay together, face down, under the deck's own name.
    pub fn split(
        &self,
        deck: &'a str,
        pairs: &[&FacePair<'a>],
    ) -> IndexMap<Stack<'a>, Vec<FacePair<'a>>> {
        let rest = Stack {
            name: deck,
            is_face_up: false,
        };
        let mut stacks = IndexMap::<Stack, Vec<FacePair>>::new();
        for pair in pairs {
            // Two sides may have cards that look the same.
            let mut counts = IndexMap::<Stack, u32>::new();
            for &(component, row) in &pair.rows {
                let stack = self.of_row.get(&(component, row)).unwrap_or(&rest);
                *counts.entry(*stack).or_default() +=
                    self.game.components[component].rows[row].count;
            }
            for (stack, count) in counts {
                let share = FacePair {
                    count,
                    ..(*pair).clone()
                };
                stacks.entry(stack).or_default().push(share);
            }
        }
        stacks
    }
}
