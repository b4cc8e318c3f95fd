//! The cards of Build Your House, read from the game's decks.

use std::collections::HashMap;

use indexmap::IndexSet;

use crate::game::{Component, ComponentKind, Field, Fields, Game, PieceId};

/// The places on a mat. The first three are also what the number cards 1 to 3 take.
pub const SLOTS: [&str; 4] = ["foundation", "left", "right", "roof"];
pub const FOUNDATION: usize = 0;
pub const ROOF: usize = 3;

/// A kind above three bits of role: a slot, a slot to steal plus 4, or 7 for a card that does nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Card(u32);

impl Card {
    /// More than a game has cards, so that parts come first in a sorted hand.
    const NO_KIND: u32 = 1 << 20;

    pub fn part(kind: usize, slot: usize) -> Card {
        Card((kind as u32) << 3 | slot as u32)
    }

    pub fn number(slot: usize) -> Card {
        Card(Card::NO_KIND << 3 | 4 | slot as u32)
    }

    fn blank(index: usize) -> Card {
        Card((Card::NO_KIND + index as u32) << 3 | 7)
    }

    pub fn kind(self) -> usize {
        (self.0 >> 3) as usize
    }

    fn role(self) -> usize {
        (self.0 & 7) as usize
    }

    /// A part's slot is one of the low four bits, and the slot that a number card takes is one of the next three.
    pub(super) fn role_bit(self) -> u8 {
        1 << self.role()
    }

    /// Where a part goes.
    pub fn slot(self) -> Option<usize> {
        Some(self.role()).filter(|role| *role <= ROOF)
    }

    /// The slot that a number card takes.
    pub fn steals(self) -> Option<usize> {
        self.role().checked_sub(4).filter(|slot| *slot < ROOF)
    }
}

/// One row of a deck that is dealt.
pub struct DealtRow {
    pub card: Card,
    /// Indexes into the game's components, and that one's rows.
    pub component: usize,
    pub row: usize,
}

#[derive(Default)]
pub struct Deck {
    /// Every copy, in the file's order.
    pub cards: Vec<Card>,
    pub rows: Vec<DealtRow>,
    pub kinds: IndexSet<String>,
    blanks: IndexSet<String>,
    /// The printed copies of each card.
    copies: HashMap<Card, Vec<PieceId>>,
}

impl Deck {
    /// A deck is dealt, whole, if it has a part or a number card, or shares a pile with one that has.
    pub fn read(game: &Game) -> Deck {
        let decks = || {
            game.components
                .iter()
                .enumerate()
                .filter(|(_, deck)| deck.kind == ComponentKind::Deck)
        };
        let has_role =
            |fields: &Fields| part_of(fields).is_some() || filled(fields, "number").is_some();
        let plays = |deck: &Component| deck.rows.iter().any(|row| has_role(&row.fields));
        let piles: Vec<_> = decks()
            .filter(|(_, deck)| plays(deck))
            .filter_map(|(_, deck)| deck.pile.as_ref())
            .collect();
        let is_dealt = |deck: &Component| {
            plays(deck) || deck.pile.as_ref().is_some_and(|pile| piles.contains(&pile))
        };
        let mut all = Deck::default();
        for (component, deck) in decks().filter(|(_, deck)| is_dealt(deck)) {
            for (index, row) in deck.rows.iter().enumerate() {
                let number =
                    (0..ROOF).find(|slot| number_of(&row.fields) == Some(*slot as f64 + 1.0));
                let card = match (part_of(&row.fields), number) {
                    (Some((kind, slot)), _) => Card::part(all.kinds.insert_full(kind).0, slot),
                    (None, Some(slot)) => Card::number(slot),
                    (None, None) => Card::blank(
                        all.blanks
                            .insert_full(deck.row_name(index).to_lowercase())
                            .0,
                    ),
                };
                all.cards
                    .extend(std::iter::repeat_n(card, row.count as usize));
                all.rows.push(DealtRow {
                    card,
                    component,
                    row: index,
                });
            }
            let first_row = all.rows.len() - deck.rows.len();
            for piece in super::view::copies(game, component) {
                all.copies
                    .entry(all.rows[first_row + piece.row].card)
                    .or_default()
                    .push(piece);
            }
        }
        all
    }

    pub fn piece(&self, card: Card, copy: usize) -> PieceId {
        let copies = &self.copies[&card];
        copies[copy % copies.len()]
    }

    /// All cards have the back of the first.
    pub fn back(&self) -> PieceId {
        self.piece(self.rows[0].card, 0)
    }

    pub fn card(&self, piece: PieceId) -> Card {
        let is_its =
            |dealt: &&DealtRow| (dealt.component, dealt.row) == (piece.component, piece.row);
        self.rows
            .iter()
            .find(is_its)
            .map(|dealt| dealt.card)
            .unwrap_or_default()
    }

    pub fn name(&self, card: Card) -> String {
        match (card.slot(), card.steals()) {
            (Some(slot), _) => format!("{} {}", self.kinds[card.kind()], SLOTS[slot]),
            (None, Some(slot)) => format!("number {}", slot + 1),
            (None, None) => format!("\"{}\"", self.blanks[card.kind() - Card::NO_KIND as usize]),
        }
    }
}

fn filled<'a>(fields: &'a Fields, name: &str) -> Option<&'a Field> {
    fields.get(name).filter(|field| !field.is_blank())
}

fn number_of(fields: &Fields) -> Option<f64> {
    crate::game::parse_number(&filled(fields, "number")?.to_string())
}

fn part_of(fields: &Fields) -> Option<(String, usize)> {
    let kind = filled(fields, "kind")?;
    let slot = filled(fields, "slot")?;
    let kind = kind
        .to_string()
        .to_lowercase()
        .split_whitespace()
        .collect::<Vec<_>>()
        .join(" ");
    Some((kind, SLOTS.iter().position(|name| slot.matches(name))?))
}
