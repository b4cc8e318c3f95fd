//! The cards of Build Your House, read from the game's decks.
//!
//! A row with a `kind` and a `slot` is a part of a house, and one with a `number` from 1 to 3
//! steals. Any other card is a blank. Each is packed into one integer, and copies are not told
//! apart.

use std::collections::HashMap;

use indexmap::IndexSet;

use crate::game::{Component, ComponentKind, Field, Fields, Game, PieceId};

/// The places on a mat. The first three are also what the number cards 1 to 3 take.
pub const SLOTS: [&str; 4] = ["foundation", "left", "right", "roof"];
pub const FOUNDATION: usize = 0;
pub const ROOF: usize = 3;

/// A bit for each slot.
pub const ALL_SLOTS: u8 = 0b1111;
/// What a number card's role adds to the slot that it steals.
pub const STEAL_SHIFT: usize = 4;
const BLANK_ROLE: u32 = 7;
const ROLE_BITS: u32 = 3;

/// A kind in the high bits, and a role in the low `ROLE_BITS`: the slot of a part, a slot to steal
/// plus `STEAL_SHIFT`, or `BLANK_ROLE`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Card(u32);

impl Card {
    /// More than a game has cards, so that parts come first in a sorted hand.
    const NO_KIND: u32 = 1 << 20;

    pub fn part(kind: usize, slot: usize) -> Card {
        Card((kind as u32) << ROLE_BITS | slot as u32)
    }

    pub fn number(slot: usize) -> Card {
        Card(Card::NO_KIND << ROLE_BITS | STEAL_SHIFT as u32 | slot as u32)
    }

    fn blank(index: usize) -> Card {
        Card((Card::NO_KIND + index as u32) << ROLE_BITS | BLANK_ROLE)
    }

    pub fn kind(self) -> usize {
        (self.0 >> ROLE_BITS) as usize
    }

    fn role(self) -> usize {
        (self.0 & ((1 << ROLE_BITS) - 1)) as usize
    }

    /// A part's slot is one of the low four bits, and the slot that a number card takes is one of
    /// the next three.
    pub(super) fn role_bit(self) -> u8 {
        1 << self.role()
    }

    /// Where a part goes.
    pub fn slot(self) -> Option<usize> {
        Some(self.role()).filter(|role| *role <= ROOF)
    }

    /// The slot that a number card takes.
    pub fn steals(self) -> Option<usize> {
        self.role()
            .checked_sub(STEAL_SHIFT)
            .filter(|slot| *slot < ROOF)
    }
}

/// One row of a deck that is dealt.
pub struct DealtRow {
    pub card: Card,
    /// Indexes into the game's components, and that one's rows.
    pub component: usize,
    pub row: usize,
}

/// All the cards that are dealt, from however many of the game's decks.
#[derive(Default)]
pub struct Deck {
    /// Every copy, in the file's order.
    pub cards: Vec<Card>,
    pub rows: Vec<DealtRow>,
    pub kinds: IndexSet<String>,
    /// The names of the cards that do nothing.
    blanks: IndexSet<String>,
    /// The printed copies of each card.
    copies: HashMap<Card, Vec<PieceId>>,
}

impl Deck {
    /// A deck is dealt, whole, if it has a part or a number card, or shares a pile with one that
    /// has.
    pub fn read(game: &Game) -> Deck {
        let has_role =
            |fields: &Fields| part_of(fields).is_some() || filled(fields, "number").is_some();
        let plays = |deck: &Component| deck.rows.iter().any(|row| has_role(&row.fields));
        let piles: Vec<_> = decks(game)
            .filter(|(_, deck)| plays(deck))
            .filter_map(|(_, deck)| deck.pile.as_ref())
            .collect();
        let is_dealt = |deck: &Component| {
            plays(deck) || deck.pile.as_ref().is_some_and(|pile| piles.contains(&pile))
        };
        let mut all = Deck::default();
        for (index, deck) in decks(game).filter(|(_, deck)| is_dealt(deck)) {
            all.add(game, index, deck);
        }
        all
    }

    fn add(&mut self, game: &Game, component: usize, deck: &Component) {
        let first_row = self.rows.len();
        for (row, printed) in deck.rows.iter().enumerate() {
            let card = self.intern(deck, row);
            self.cards
                .extend(std::iter::repeat_n(card, printed.count as usize));
            self.rows.push(DealtRow {
                card,
                component,
                row,
            });
        }
        for piece in super::view::copies(game, component) {
            let card = self.rows[first_row + piece.row].card;
            self.copies.entry(card).or_default().push(piece);
        }
    }

    /// The card for a row. A kind or a blank that is new gets the next index.
    fn intern(&mut self, deck: &Component, row: usize) -> Card {
        let fields = &deck.rows[row].fields;
        if let Some((kind, slot)) = part_of(fields) {
            return Card::part(self.kinds.insert_full(kind).0, slot);
        }
        if let Some(slot) = (0..ROOF).find(|slot| number_of(fields) == Some(*slot as f64 + 1.0)) {
            return Card::number(slot);
        }
        let name = deck.row_name(row).to_lowercase();
        Card::blank(self.blanks.insert_full(name).0)
    }

    /// One of the printed copies of a card.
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

/// The game's decks, each with its index among the components.
pub fn decks(game: &Game) -> impl Iterator<Item = (usize, &Component)> {
    let components = game.components.iter().enumerate();
    components.filter(|(_, component)| component.kind == ComponentKind::Deck)
}

pub fn filled<'a>(fields: &'a Fields, name: &str) -> Option<&'a Field> {
    fields.get(name).filter(|field| !field.is_blank())
}

fn number_of(fields: &Fields) -> Option<f64> {
    crate::game::parse_number(&filled(fields, "number")?.to_string())
}

/// A part's kind, with its case and spacing normalised, and its slot.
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
