//! One way that a seat's mixes could have come out: a permutation for each of them.
//!
//! A shuffle may have any permutation. A hidden choice may only exchange the chosen piece with one
//! other candidate. A die that was thrown out of sight may show any side. The identity is the true
//! game.

use super::knowledge::{Knowledge, Mix};
use super::layout::IdVec;
use crate::rules::Rng;

#[derive(Default)]
pub struct Deal {
    /// For each mix, the index of the piece whose place each of its pieces takes.
    orders: Vec<Vec<usize>>,
    /// For each hidden roll, the random bits that decide its side, or `None` for the true side.
    pub rolls: Vec<Option<u32>>,
}

impl Deal {
    /// The way that they did come out.
    pub fn set_identity(&mut self, knowledge: &Knowledge) {
        let mixes = &knowledge.mixes;
        self.rolls.clear();
        self.rolls.resize(knowledge.hidden_rolls.len(), None);
        self.orders.resize_with(mixes.len(), Vec::new);
        for (order, mix) in self.orders.iter_mut().zip(mixes) {
            order.clear();
            order.extend(0..mix.pieces.len());
        }
    }

    pub fn is_identity(&self) -> bool {
        self.orders.iter().all(|order| order.is_sorted()) && self.rolls.iter().all(Option::is_none)
    }

    /// A uniformly random deal.
    pub fn set_random(&mut self, knowledge: &Knowledge, rng: &mut Rng) {
        self.set_identity(knowledge);
        self.rolls.fill_with(|| Some(rng.next_u64() as u32));
        for (order, mix) in self.orders.iter_mut().zip(&knowledge.mixes) {
            match mix.chosen {
                Some(chosen) => choose_again(order, mix, chosen, rng),
                None => rng.shuffle(order),
            }
        }
    }

    /// A deal that differs from `other` by one random exchange or throw.
    pub fn set_neighbour(&mut self, other: &Deal, knowledge: &Knowledge, rng: &mut Rng) {
        self.copy_from(other);
        let mut index = rng.below(other.size());
        for (order, mix) in self.orders.iter_mut().zip(&knowledge.mixes) {
            if index >= order.len() {
                index -= order.len();
                continue;
            }
            match mix.chosen {
                Some(chosen) => choose_again(order, mix, chosen, rng),
                None => order.swap(index, rng.below(mix.pieces.len())),
            }
            return;
        }
        self.rolls[index] = Some(rng.next_u64() as u32);
    }

    pub fn copy_from(&mut self, other: &Deal) {
        self.orders.clone_from(&other.orders);
        self.rolls.clone_from(&other.rolls);
    }

    /// How many pieces and dice are in doubt.
    pub fn size(&self) -> usize {
        self.orders.iter().map(Vec::len).sum::<usize>() + self.rolls.len()
    }

    /// Applies one mix's permutation to `substitutes`, which has for each true piece the one that
    /// lies in its place.
    pub fn apply(
        &self,
        index: usize,
        mix: &Mix,
        substitutes: &mut IdVec<u32>,
        scratch: &mut Vec<u32>,
    ) {
        scratch.clear();
        scratch.extend(
            self.orders[index]
                .iter()
                .map(|other| substitutes[mix.pieces[*other]]),
        );
        for (piece, other) in mix.pieces.iter().zip(scratch.iter()) {
            substitutes[*piece] = *other;
        }
    }

    /// In the mix of a choice, the index of the piece that goes instead.
    pub fn instead_of(&self, index: usize, mix: &Mix, chosen: u32) -> usize {
        self.orders[index][mix.pieces.binary_search(&chosen).unwrap_or_default()]
    }
}

/// Exchanges the chosen piece with a random candidate, and leaves the rest in place.
fn choose_again(order: &mut [usize], mix: &Mix, chosen: u32, rng: &mut Rng) {
    for (index, other) in order.iter_mut().enumerate() {
        *other = index;
    }
    order.swap(
        mix.pieces.binary_search(&chosen).unwrap_or_default(),
        rng.below(mix.pieces.len()),
    );
}
