//! One way that a seat's mixes could have come out: a permutation for each of them.
//!
//! A shuffle may have any permutation. A hidden choice may only exchange the chosen piece with one
//! other candidate. The identity is the true game.

use super::knowledge::Mix;
use super::layout::IdVec;
use crate::rules::Rng;

/// For each mix, the index of the piece whose place each of its pieces takes.
#[derive(Default)]
pub struct Deal(Vec<Vec<usize>>);

impl Deal {
    /// The way that they did come out.
    pub fn set_identity(&mut self, mixes: &[Mix]) {
        self.0.resize_with(mixes.len(), Vec::new);
        for (order, mix) in self.0.iter_mut().zip(mixes) {
            order.clear();
            order.extend(0..mix.pieces.len());
        }
    }

    pub fn is_identity(&self) -> bool {
        self.0.iter().all(|order| order.is_sorted())
    }

    /// A uniformly random deal.
    pub fn set_random(&mut self, mixes: &[Mix], rng: &mut Rng) {
        self.set_identity(mixes);
        for (order, mix) in self.0.iter_mut().zip(mixes) {
            match mix.chosen {
                Some(chosen) => choose_again(order, mix, chosen, rng),
                None => rng.shuffle(order),
            }
        }
    }

    /// A deal that differs from `other` by one random exchange.
    pub fn set_neighbour(&mut self, other: &Deal, mixes: &[Mix], rng: &mut Rng) {
        self.0.clone_from(&other.0);
        let mut index = rng.below(other.size());
        for (order, mix) in self.0.iter_mut().zip(mixes) {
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
    }

    pub fn copy_from(&mut self, other: &Deal) {
        self.0.clone_from(&other.0);
    }

    /// How many pieces its mixes hold together.
    pub fn size(&self) -> usize {
        self.0.iter().map(Vec::len).sum()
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
            self.0[index]
                .iter()
                .map(|other| substitutes[mix.pieces[*other]]),
        );
        for (piece, other) in mix.pieces.iter().zip(scratch.iter()) {
            substitutes[*piece] = *other;
        }
    }

    /// In the mix of a choice, the index of the piece that goes instead.
    pub fn instead_of(&self, index: usize, mix: &Mix, chosen: u32) -> usize {
        self.0[index][mix.pieces.binary_search(&chosen).unwrap_or_default()]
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
