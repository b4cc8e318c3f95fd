//! Build Your House.

mod cards;
mod check;
pub mod options;
mod position;
mod redeal;
mod stranded;
#[cfg(test)]
mod tests;
mod view;
mod words;

use cards::ROOF;
use cards::{Card, Deck};
pub use check::{check, lacks_all_pieces};
use options::{EmptyPile, HouseOptions, NumberCardGoesTo, Pull, PullFrom, StolenPart};
use position::{Player, Position};

use super::{
    Choice, Diagram, Event, GameType, Line, Outcome, Place, Playable, Rating, Rng, Searchable,
    View, Viewable, Viewer,
};
use crate::diag::Result;
use crate::game::{Game, PieceId};

pub struct House {
    pub options: HouseOptions,
    deck: Deck,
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
    /// Whether the hand held another copy of the card. Finding that out again was most of the cost of a rating.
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

    fn can_build(&self, player: &Player, card: Card) -> bool {
        (player.mat.open() & card.role_bit() != 0)
            & player.mat.suits(card, self.options.mixed_houses)
    }

    fn needs(&self, player: &Player, &Action { card, has_twin, .. }: &Action) -> bool {
        let place_is_empty = !player.mat.filled & 0b1111 & card.role_bit() != 0;
        place_is_empty & player.mat.suits(card, self.options.mixed_houses) & !has_twin
    }

    fn steal(&self, position: &mut Position, number: Card, victim: usize, chance: &mut Rng) {
        let part = position.players[victim]
            .mat
            .take(number.steals().expect("only number cards steal"));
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

/// Adds an action for each card that `is_fit`. Two copies of a card give one action.
#[inline(always)]
fn offer(
    actions: &mut Vec<Action>,
    hand: &[Card],
    verb: Verb,
    other: usize,
    is_fit: impl Fn(Card) -> bool,
) {
    let start = actions.len();
    actions.resize(
        start + hand.len(),
        Action::new(verb, Card::default(), other),
    );
    let offered = &mut actions[start..];
    let mut count = 0;
    let mut has_twin = false;
    // Every card is written, and kept or not by arithmetic: which cards repeat is too irregular for a branch.
    for (index, card) in hand.iter().enumerate() {
        offered[count].card = *card;
        offered[count].has_twin = has_twin;
        has_twin = hand.get(index + 1) == Some(card);
        count += usize::from(!has_twin & is_fit(*card));
    }
    actions.truncate(start + count);
}

impl Playable for House {
    type State = Position;
    type Action = Action;

    #[inline]
    fn game_type(&self) -> GameType {
        GameType {
            has_hidden_information: true,
            knows_pieces: true,
            detects_stranding: true,
            rating: Rating::Blind,
            rating_guides_rollouts: true,
            ..GameType::default()
        }
    }

    fn setup(&self, players: usize, chance: &mut Rng) -> Result<Position> {
        let mut pile = self.deck.cards.clone();
        chance.shuffle(&mut pile);
        let hand_size = self.options.hand_size as usize;
        let deal = |_| {
            let mut hand = Vec::with_capacity(self.deck.cards.len().min(hand_size + 16));
            hand.extend(pile.drain(pile.len() - hand_size..));
            hand.sort_unstable();
            Player {
                hand,
                ..Player::default()
            }
        };
        let players = (0..players).map(deal).collect();
        let reshuffles = self.options.empty_pile == EmptyPile::Reshuffle && !pile.is_empty();
        let room = || Vec::with_capacity(self.deck.cards.len());
        let numbers = self
            .deck
            .cards
            .iter()
            .filter(|card| card.steals().is_some())
            .count();
        Ok(Position {
            players,
            pile,
            numbers,
            discards: room(),
            boxed: room(),
            reshuffles,
            mover: 0,
            winner: None,
        })
    }

    #[inline]
    fn result(&self, position: &Position) -> Result<Option<Outcome>> {
        Ok(position.winner.map(Outcome::Win))
    }

    #[inline]
    fn turn(&self, position: &Position) -> Result<usize> {
        Ok(position.mover)
    }

    #[inline]
    fn actions(&self, position: &Position, actions: &mut Vec<Action>) -> Result<()> {
        let player = &position.players[position.mover];
        let roles = player
            .hand
            .iter()
            .fold(0, |roles, card| roles | card.role_bit());
        if roles & player.mat.open() != 0 {
            offer(actions, &player.hand, Verb::Build, 0, |card| {
                self.can_build(player, card)
            });
        }
        for other in position.opponents() {
            let mut slots = position.players[other].mat.exposed() & roles >> 4;
            while slots != 0 {
                actions.push(Action::new(
                    Verb::Steal,
                    Card::number(slots.trailing_zeros() as usize),
                    other,
                ));
                slots &= slots - 1;
            }
        }
        if position.drawable() > 0 {
            offer(actions, &player.hand, Verb::Swap, 0, |_| true);
        } else {
            let reach = if self.options.pull_from == PullFrom::Previous {
                1
            } else {
                usize::MAX
            };
            for other in position
                .opponents()
                .filter(|other| !position.players[*other].hand.is_empty())
                .take(reach)
            {
                match self.options.pull {
                    Pull::Take => actions.push(Action::new(Verb::Pull, Card::default(), other)),
                    Pull::Trade => offer(actions, &player.hand, Verb::Trade, other, |_| true),
                }
            }
        }
        if actions.is_empty() {
            actions.push(Action::new(Verb::Pass, Card::default(), 0));
        }
        Ok(())
    }

    #[inline]
    fn apply(
        &self,
        position: &mut Position,
        &Action {
            verb, card, other, ..
        }: &Action,
        chance: &mut Rng,
    ) -> Result<()> {
        let mover = position.mover;
        let other = usize::from(other);
        if !matches!(verb, Verb::Pull | Verb::Pass) {
            position.players[mover].give_up(card);
        }
        match verb {
            Verb::Build => {
                position.players[mover].mat.lay(card);
                if card.slot() == Some(ROOF) {
                    position.winner = Some(mover);
                } else if self.options.draw_after_build {
                    position.draw(mover, chance);
                }
            }
            Verb::Swap => {
                position.draw(mover, chance);
                position.discards.push(card);
            }
            Verb::Steal => self.steal(position, card, other, chance),
            Verb::Pull | Verb::Trade => {
                let giver = &mut position.players[other];
                let pulled = giver.hand[chance.below(giver.hand.len())];
                giver.give_up(pulled);
                if verb == Verb::Trade {
                    giver.receive(card);
                }
                position.players[mover].receive(pulled);
            }
            Verb::Pass => {}
        }
        position.mover = if mover + 1 == position.players.len() {
            0
        } else {
            mover + 1
        };
        Ok(())
    }

    fn name(&self, action: &Action) -> String {
        words::name(&self.deck, action)
    }

    #[inline]
    fn kind<'a>(&'a self, action: &'a Action) -> &'a str {
        action.verb.word()
    }
}

impl Searchable for House {
    fn copy(&self, position: &Position) -> Result<Position> {
        Ok(position.clone())
    }

    #[inline]
    fn determinize<'s>(
        &self,
        position: &Position,
        seat: usize,
        slot: &'s mut Option<Position>,
        rng: &mut Rng,
    ) -> Result<&'s mut Position> {
        let sample = match slot {
            Some(sample) => {
                sample.copy_from(position);
                sample
            }
            None => slot.insert(position.clone()),
        };
        redeal::redeal(sample, seat, self.options.mixed_houses, rng);
        Ok(sample)
    }

    #[inline]
    fn rate(&self, position: &Position, action: &Action) -> Result<f64> {
        let player = &position.players[position.mover];
        let group = match action.verb {
            Verb::Build => 3,
            Verb::Steal => 2 * u8::from(action.card.role_bit() >> 4 & player.mat.filled == 0),
            Verb::Swap | Verb::Trade => u8::from(!self.needs(player, action)),
            Verb::Pull => 1,
            Verb::Pass => 0,
        };
        Ok(group.into())
    }

    fn cannot_win(&self, position: &Position, seat: usize) -> bool {
        stranded::is_stranded(&self.options, position, seat)
    }
}

impl Viewable for House {
    fn apply_with_events(
        &self,
        position: &mut Position,
        action: &Action,
        chance: &mut Rng,
        events: &mut Vec<Event>,
    ) -> Result<()> {
        let before = position.clone();
        self.apply(position, action, chance)
            .map(|()| view::events(self, &before, action, position, events))
    }

    fn narrate(&self, events: &[Event], viewer: Viewer) -> Option<Vec<Line>> {
        Some(
            words::narrate(&self.deck, events, viewer)
                .into_iter()
                .collect(),
        )
    }

    fn places(&self, players: usize) -> Vec<Place> {
        view::places(self, players)
    }

    fn view(&self, position: &Position, viewer: Viewer, view: &mut View) -> Result<()> {
        view::view(self, position, viewer, view);
        Ok(())
    }

    fn choice(&self, position: &Position, action: &Action, _viewer: Viewer) -> Choice {
        view::choice(self, position, action)
    }

    fn why_not(&self, position: &Position, name: &str) -> Option<Line> {
        words::why_not(self, position, name)
    }

    fn show(&self, position: &Position, viewer: Viewer) -> Result<Option<Diagram>> {
        Ok(Some(words::show(&self.deck, position, viewer)))
    }
}
