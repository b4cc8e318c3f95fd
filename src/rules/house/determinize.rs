//! Determinization: deals again all that one seat cannot see. The result depends only on what that
//! seat can.
//!
//! Opponents' mats keep their filled slots and must hold legal houses, so they are sampled first,
//! by rejection. Hands, discards and pile are then dealt from what is left.

use super::cards::{Card, FOUNDATION, ROOF};
use super::position::{Mat, Position};
use crate::rules::Rng;

/// After this many dead ends, hidden houses may mix kinds: a poorer guess, but never a look at the
/// real ones.
const MAX_ATTEMPTS: usize = 200;

pub fn redeal(position: &mut Position, seat: usize, mixed_houses: bool, rng: &mut Rng) {
    let others = (0..position.players.len()).filter(|other| *other != seat);
    let pile_size = position.pile.len();
    let mut unseen = std::mem::take(&mut position.pile);
    unseen.extend(&position.discards);
    for other in others.clone() {
        let player = &position.players[other];
        unseen.extend(&player.hand);
        unseen.extend(player.mat.parts());
    }
    // Sorting forgets where each card really was.
    unseen.sort_unstable();

    let mut left = 0;
    for attempt in 0.. {
        rng.shuffle(&mut unseen);
        left = unseen.len();
        let mixed = mixed_houses || attempt >= MAX_ATTEMPTS;
        let fill = |other: usize| {
            rebuild(
                &mut position.players[other].mat,
                &mut unseen,
                &mut left,
                mixed,
            )
        };
        if others.clone().all(fill) {
            break;
        }
    }
    unseen.truncate(left);
    // The mats took the first cards that fitted, which left the rest in no fair order.
    rng.shuffle(&mut unseen);
    let mut refill = |cards: &mut Vec<Card>| {
        let rest = unseen.len() - cards.len();
        cards.copy_from_slice(&unseen[rest..]);
        unseen.truncate(rest);
    };
    for other in others {
        refill(&mut position.players[other].hand);
        position.players[other].hand.sort_unstable();
    }
    refill(&mut position.discards);
    debug_assert_eq!(unseen.len(), pile_size);
    position.pile = unseen;
}

/// Fills the same slots of a mat from the first `left` cards, and moves those that it takes past
/// them. Returns false if no kind has all the parts.
fn rebuild(mat: &mut Mat, cards: &mut [Card], left: &mut usize, mixed: bool) -> bool {
    let shape = *mat;
    let slots = || (FOUNDATION..=ROOF).filter(|slot| shape.has(*slot));
    let has_walls = |foundation: &&Card| {
        slots().all(|slot| cards[..*left].contains(&Card::part(foundation.kind(), slot)))
    };
    let mut kind = None;
    if !mixed && shape.filled != 0 {
        let mut foundations = cards[..*left]
            .iter()
            .filter(|card| card.slot() == Some(FOUNDATION));
        let Some(foundation) = foundations.find(has_walls) else {
            return false;
        };
        kind = Some(foundation.kind());
    }
    for slot in slots() {
        let fits =
            |card: &Card| card.slot() == Some(slot) && kind.is_none_or(|kind| card.kind() == kind);
        let found = cards[..*left]
            .iter()
            .position(fits)
            .expect("the real parts are among the unseen cards");
        mat.lay(cards[found]);
        *left -= 1;
        cards.swap(found, *left);
    }
    true
}
