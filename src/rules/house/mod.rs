//! Build Your House, as a native engine.
//!
//! Each player builds a house face down on a mat: a foundation, two walls, and the roof, which
//! wins. A turn is one action: build, swap a card with the pile, or steal a part with a number
//! card. Once nothing can be drawn, players pull cards from each other's hands.

mod cards;
mod check;
mod determinize;
mod engine;
pub mod options;
mod position;
mod stranded;
#[cfg(test)]
mod tests;
mod view;
mod words;

use cards::{ALL_SLOTS, Card, Deck};
pub use check::{check, lacks_all_pieces};
use options::{HouseOptions, NumberCardGoesTo, StolenPart};
use position::{Player, Position};

use super::Rng;
use crate::game::{Game, PieceId};

pub struct House {
    pub options: HouseOptions,
    deck: Deck,
    /// The printed mats, one for each seat as far as they go.
    mats: Vec<PieceId>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Verb {
    Build,
    Swap,
    Steal,
    Pull,
    Trade,
    Pass,
}

impl Verb {
    #[inline]
    fn word(self) -> &'static str {
        ["build", "swap", "steal", "pull", "trade", "pass"][self as usize]
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Action {
    verb: Verb,
    /// The card that leaves the hand, if one does.
    card: Card,
    /// The opponent, if there is one.
    other: u8,
    /// Whether the hand holds another copy of the card. It is cached here, since finding it is most
    /// of the cost of a rating, and takes no part in equality.
    has_twin: bool,
}

impl PartialEq for Action {
    fn eq(&self, other: &Action) -> bool {
        (self.verb, self.card, self.other) == (other.verb, other.card, other.other)
    }
}

impl Action {
    fn new(verb: Verb, card: Card, other: usize) -> Action {
        Action {
            verb,
            card,
            other: other as u8,
            has_twin: false,
        }
    }
}

impl House {
    pub fn new(game: &Game, options: HouseOptions) -> House {
        let mats = check::mats(game).and_then(|mats| {
            game.components
                .iter()
                .position(|other| std::ptr::eq(other, mats))
        });
        let mats = mats
            .into_iter()
            .flat_map(|mats| view::copies(game, mats))
            .collect();
        House {
            options,
            deck: Deck::read(game),
            mats,
        }
    }

    /// `&` in place of `&&`, here and in `needs`, avoids branches that cannot be predicted.
    fn can_build(&self, player: &Player, card: Card) -> bool {
        (player.mat.open() & card.role_bit() != 0)
            & player.mat.suits(card, self.options.mixed_houses)
    }

    /// Whether the action would give up the player's only card for an empty slot.
    fn needs(&self, player: &Player, &Action { card, has_twin, .. }: &Action) -> bool {
        let place_is_empty = !player.mat.filled & ALL_SLOTS & card.role_bit() != 0;
        place_is_empty & player.mat.suits(card, self.options.mixed_houses) & !has_twin
    }

    fn steal(&self, position: &mut Position, number: Card, victim: usize, chance: &mut Rng) {
        let slot = number.steals().expect("only number cards steal");
        let part = position.players[victim].mat.take(slot);
        let thief = &mut position.players[position.mover];
        if self.options.stolen_part == StolenPart::Mat && self.can_build(thief, part) {
            thief.mat.lay(part);
        } else {
            thief.receive(part);
        }
        if self.options.draw_when_robbed {
            position.draw(victim, chance);
        }
        match self.options.number_card_goes_to {
            NumberCardGoesTo::Box => {
                position.boxed.push(number);
                position.numbers -= 1;
            }
            NumberCardGoesTo::Discard => position.discards.push(number),
            NumberCardGoesTo::Victim => position.players[victim].receive(number),
        }
    }
}
