//! The state of Build Your House: where every card lies.

use super::cards::{Card, FOUNDATION, ROOF};
use crate::rules::Rng;

/// One player's house so far.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Mat {
    parts: [Card; 4],
    /// A bit for each slot.
    pub filled: u8,
}

impl Mat {
    pub fn has(&self, slot: usize) -> bool {
        self.filled >> slot & 1 == 1
    }

    pub fn part(&self, slot: usize) -> Option<Card> {
        self.has(slot).then(|| self.parts[slot])
    }

    pub fn parts(&self) -> impl Iterator<Item = Card> {
        (FOUNDATION..=ROOF).filter_map(|slot| self.part(slot))
    }

    pub fn len(&self) -> usize {
        self.filled.count_ones() as usize
    }

    /// A bit for each slot that may be built next.
    pub fn open(&self) -> u8 {
        // Indexed by the foundation's and the walls' bits. A wall never stands without a
        // foundation.
        const NEXT: [u8; 8] = [0b0001, 0b0110, 0, 0b0100, 0, 0b0010, 0, 0b1000];
        NEXT[usize::from(self.filled & 7)]
    }

    /// A bit for each slot that may be stolen: a foundation may not while a wall stands on it.
    pub fn exposed(&self) -> u8 {
        const BARE_FOUNDATION: u8 = 0b0001;
        const WALLS: u8 = 0b0110;
        if self.filled == BARE_FOUNDATION {
            BARE_FOUNDATION
        } else {
            self.filled & WALLS
        }
    }

    /// Whether a part is of a kind that could go here.
    pub fn suits(&self, card: Card, mixed_houses: bool) -> bool {
        mixed_houses | (self.filled == 0) | (self.parts[FOUNDATION].kind() == card.kind())
    }

    pub fn lay(&mut self, card: Card) {
        self.parts[card.slot().expect("only parts are built")] = card;
        self.filled |= card.role_bit();
    }

    pub fn take(&mut self, slot: usize) -> Card {
        self.filled &= !(1 << slot);
        std::mem::take(&mut self.parts[slot])
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Player {
    /// Sorted, so that it tells nothing of when its cards came.
    pub hand: Vec<Card>,
    pub mat: Mat,
}

impl Player {
    /// How many cards the player has, in hand and on the mat.
    pub fn cards(&self) -> usize {
        self.hand.len() + self.mat.len()
    }

    /// Inserts a card into the sorted hand.
    pub fn receive(&mut self, card: Card) {
        // A pass of minimums and maximums has no branch to mispredict, and hands are short.
        let mut carried = card;
        for held in &mut self.hand {
            let larger = carried.max(*held);
            *held = carried.min(*held);
            carried = larger;
        }
        self.hand.push(carried);
    }

    /// Removes one copy of a card that is in the hand, by shifting the rest down without a branch.
    pub fn give_up(&mut self, card: Card) {
        for index in 1..self.hand.len() {
            let held = self.hand[index - 1];
            let next = self.hand[index];
            self.hand[index - 1] = if held < card { held } else { next };
        }
        self.hand.pop();
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Position {
    pub players: Vec<Player>,
    /// Its top is its end.
    pub pile: Vec<Card>,
    pub discards: Vec<Card>,
    /// Number cards that have left the game.
    pub boxed: Vec<Card>,
    /// How many number cards are still in the game.
    pub numbers: usize,
    /// Whether the discards become a new pile.
    pub reshuffles: bool,
    pub mover: usize,
    pub winner: Option<usize>,
}

impl Position {
    /// How many cards could be drawn one after another.
    pub fn drawable(&self) -> usize {
        let discards = if self.reshuffles {
            self.discards.len()
        } else {
            0
        };
        self.pile.len() + discards
    }

    /// Gives `seat` a card, if one can be drawn.
    pub fn draw(&mut self, seat: usize, chance: &mut Rng) {
        if self.pile.is_empty() && self.reshuffles {
            std::mem::swap(&mut self.pile, &mut self.discards);
            chance.shuffle(&mut self.pile);
        }
        if let Some(card) = self.pile.pop() {
            self.players[seat].receive(card);
        }
    }

    /// The other seats, the nearest earlier one first.
    pub fn opponents(&self) -> impl Iterator<Item = usize> + use<> {
        let mover = self.mover;
        let seats = self.players.len();
        (1..seats).map(move |back| {
            if back <= mover {
                mover - back
            } else {
                mover + seats - back
            }
        })
    }

    /// `clone_from`, without allocating.
    pub fn copy_from(&mut self, other: &Position) {
        self.players
            .resize_with(other.players.len(), Player::default);
        for (player, source) in self.players.iter_mut().zip(&other.players) {
            player.hand.clone_from(&source.hand);
            player.mat = source.mat;
        }
        self.pile.clone_from(&other.pile);
        self.discards.clone_from(&other.discards);
        self.boxed.clone_from(&other.boxed);
        self.numbers = other.numbers;
        self.reshuffles = other.reshuffles;
        self.mover = other.mover;
        self.winner = other.winner;
    }
}
