//! The engine traits for Build Your House. `actions`, `apply` and `rate` are the hot loop of every
//! simulation, so they work on bit masks of slots and avoid branches on the cards.

use super::cards::{Card, ROOF, STEAL_SHIFT};
use super::options::{EmptyPile, Pull, PullFrom};
use super::position::{Player, Position};
use super::{Action, House, Verb, determinize, stranded, view, words};
use crate::diag::Result;
use crate::rules::{
    Choice, Diagram, Event, GameType, LogLine, Outcome, Place, Playable, Rating, Rng, Searchable,
    View, Viewable, Viewer,
};

/// Spare capacity, so that a hand rarely has to be reallocated.
const HAND_HEADROOM: usize = 16;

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
    // Every card is written, and kept or not by arithmetic: which cards repeat is too irregular for
    // a branch.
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
            let mut hand = Vec::with_capacity(self.deck.cards.len().min(hand_size + HAND_HEADROOM));
            hand.extend(pile.drain(pile.len() - hand_size..));
            hand.sort_unstable();
            Player {
                hand,
                ..Player::default()
            }
        };
        let players = (0..players).map(deal).collect();
        let reshuffles = self.options.empty_pile == EmptyPile::Reshuffle && !pile.is_empty();
        let empty_pile = || Vec::with_capacity(self.deck.cards.len());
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
            discards: empty_pile(),
            boxed: empty_pile(),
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
            let mut slots = position.players[other].mat.exposed() & (roles >> STEAL_SHIFT);
            while slots != 0 {
                let number = Card::number(slots.trailing_zeros() as usize);
                actions.push(Action::new(Verb::Steal, number, other));
                slots &= slots - 1;
            }
        }
        if position.drawable() > 0 {
            offer(actions, &player.hand, Verb::Swap, 0, |_| true);
        } else {
            for other in position.opponents() {
                if position.players[other].hand.is_empty() {
                    continue;
                }
                match self.options.pull {
                    Pull::Take => actions.push(Action::new(Verb::Pull, Card::default(), other)),
                    Pull::Trade => offer(actions, &player.hand, Verb::Trade, other, |_| true),
                }
                if self.options.pull_from == PullFrom::Previous {
                    break;
                }
            }
        }
        if actions.is_empty() {
            actions.push(Action::new(Verb::Pass, Card::default(), 0));
        }
        Ok(())
    }

    #[inline]
    fn apply(&self, position: &mut Position, action: &Action, chance: &mut Rng) -> Result<()> {
        let Action {
            verb, card, other, ..
        } = *action;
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
        determinize::redeal(sample, seat, self.options.mixed_houses, rng);
        Ok(sample)
    }

    /// Best is to build, then to steal a part that the mat lacks, then to give up a spare card.
    #[inline]
    fn rate(&self, position: &Position, action: &Action) -> Result<f64> {
        let player = &position.players[position.mover];
        let rating = match action.verb {
            Verb::Build => 3,
            Verb::Steal => {
                let stolen = action.card.role_bit() >> STEAL_SHIFT;
                2 * u8::from(stolen & player.mat.filled == 0)
            }
            Verb::Swap | Verb::Trade => u8::from(!self.needs(player, action)),
            Verb::Pull => 1,
            Verb::Pass => 0,
        };
        Ok(rating.into())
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
        self.apply(position, action, chance)?;
        view::events(self, &before, action, position, events);
        Ok(())
    }

    fn narrate(&self, events: &[Event], viewer: Viewer) -> Option<Vec<LogLine>> {
        let line = words::narrate(&self.deck, events, viewer);
        Some(line.into_iter().collect())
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

    fn why_not(&self, position: &Position, name: &str) -> Option<LogLine> {
        words::why_not(self, position, name)
    }

    fn show(&self, position: &Position, viewer: Viewer) -> Result<Option<Diagram>> {
        Ok(Some(words::show(&self.deck, position, viewer)))
    }
}
