//! One way that a seat's mixes could have come out.

use super::knowledge::Mix;
use super::layout::Each;
use crate::rules::Rng;

/// For each mix, the index of the piece whose place each of its pieces takes.
#[derive(Default)]
pub struct Deal(Vec<Vec<usize>>);

impl Deal {
    /// The way that they did come out.
    pub fn set_true(&mut self, mixes: &[Mix]) {
        self.0.resize_with(mixes.len(), Vec::new);
        for (order, mix) in self.0.iter_mut().zip(mixes) {
            order.clear();
            order.extend(0..mix.pieces.len());
        }
    }

    pub fn is_true(&self) -> bool {
        self.0.iter().all(|order| order.is_sorted())
    }

    /// Any way, each as likely.
    pub fn set_fresh(&mut self, mixes: &[Mix], rng: &mut Rng) {
        self.set_true(mixes);
        for (order, mix) in self.0.iter_mut().zip(mixes) {
            match mix.chosen {
                Some(chosen) => choose_again(order, mix, chosen, rng),
                None => rng.shuffle(order),
            }
        }
    }

    /// A way that differs from `other` by one exchange.
    pub fn set_near(&mut self, other: &Deal, mixes: &[Mix], rng: &mut Rng) {
        self.0.clone_from(&other.0);
        let mut index = rng.below(other.size());
        for (order, mix) in self.0.iter_mut().zip(mixes) {
            match (index.checked_sub(order.len()), mix.chosen) {
                (Some(rest), _) => index = rest,
                (None, Some(chosen)) => return choose_again(order, mix, chosen, rng),
                (None, None) => return order.swap(index, rng.below(mix.pieces.len())),
            }
        }
    }

    pub fn copy_from(&mut self, other: &Deal) {
        self.0.clone_from(&other.0);
    }

    pub fn size(&self) -> usize {
        self.0.iter().map(Vec::len).sum()
    }

    /// Does one of the mixes to `stand_ins`, which has for each true piece the one that lies in its place.
    pub fn apply(
        &self,
        index: usize,
        mix: &Mix,
        stand_ins: &mut Each<u32>,
        scratch: &mut Vec<u32>,
    ) {
        scratch.clear();
        scratch.extend(
            self.0[index]
                .iter()
                .map(|other| stand_ins[mix.pieces[*other]]),
        );
        for (piece, other) in mix.pieces.iter().zip(scratch.iter()) {
            stand_ins[*piece] = *other;
        }
    }

    /// In the mix of a choice, the index of the piece that goes instead.
    pub fn instead_of(&self, index: usize, mix: &Mix, chosen: u32) -> usize {
        self.0[index][mix.pieces.binary_search(&chosen).unwrap_or_default()]
    }
}

fn choose_again(order: &mut [usize], mix: &Mix, chosen: u32, rng: &mut Rng) {
    for (index, other) in order.iter_mut().enumerate() {
        *other = index;
    }
    order.swap(
        mix.pieces.binary_search(&chosen).unwrap_or_default(),
        rng.below(mix.pieces.len()),
    );
}
