//! Build Your House.

mod cards;
mod redeal;
mod stranded;
mod table;
#[cfg(test)]
mod tests;
mod words;

use cards::ROOF;
pub use cards::{Card, Deck, SLOTS};
use table::{Player, Table};

use super::{Diagram, Engine, Outcome, Rating, Rng, Viewer};
use crate::diag::{Code, Finding, Result, counted};
use crate::game::{EmptyPile, Game, HouseOptions, NumberCardGoesTo, Pull, PullFrom, StolenPart};

pub struct House {
    pub options: HouseOptions,
    pub deck: Deck,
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
        Action { verb, card, other: other as u8, has_twin: false }
    }
}

impl House {
    pub fn new(game: &Game, options: HouseOptions) -> House {
        House { options, deck: Deck::read(game) }
    }

    pub fn require_cards(&self, game: &Game, players: usize) -> Result<()> {
        let (cards, hand) = (self.deck.cards.len(), self.options.hand_size as usize);
        let needed = hand.saturating_mul(players);
        if needed <= cards {
            return Ok(());
        }
        let message = format!(
            "dealing {} each to {} takes {needed}, and the decks hold {cards}, so the game cannot start",
            counted(hand, "card"),
            counted(players, "player"),
        );
        let mut mends = vec![format!("print {}", counted(needed - cards, "more card"))];
        mends.extend((cards >= players).then(|| format!("lower `hand_size` to {}", cards / players)));
        mends.extend((cards / hand > 1).then(|| format!("play with at most {}", cards / hand)));
        let hint = match cards {
            0 => "give a deck rows with `kind` and `slot`, or choose a variant that has the cards".into(),
            _ => mends.join(", or "),
        };
        Err(Finding::new(Code::TooFewCards, message).at(&game.locate("rules.hand_size")).hint(hint).into())
    }

    fn can_build(&self, player: &Player, card: Card) -> bool {
        (player.mat.open() & card.role_bit() != 0) & player.mat.suits(card, self.options.mixed_houses)
    }

    fn needs(&self, player: &Player, &Action { card, has_twin, .. }: &Action) -> bool {
        let place_is_empty = !player.mat.filled & 0b1111 & card.role_bit() != 0;
        place_is_empty & player.mat.suits(card, self.options.mixed_houses) & !has_twin
    }

    fn steal(&self, table: &mut Table, number: Card, victim: usize, chance: &mut Rng) {
        let part = table.players[victim].mat.take(number.steals().expect("only number cards steal"));
        let thief = &mut table.players[table.mover];
        if self.options.stolen_part == StolenPart::Mat && self.can_build(thief, part) {
            thief.mat.lay(part);
        } else {
            thief.receive(part);
        }
        if self.options.draw_when_robbed {
            table.draw(victim, chance);
        }
        match self.options.number_card_goes_to {
            NumberCardGoesTo::Box => {
                table.boxed.push(number);
                table.numbers -= 1;
            }
            NumberCardGoesTo::Discard => table.discards.push(number),
            NumberCardGoesTo::Victim => table.players[victim].receive(number),
        }
    }
}

/// Adds an action for each card that `is_fit`. Two copies of a card give one action.
#[inline(always)]
fn offer(actions: &mut Vec<Action>, hand: &[Card], verb: Verb, other: usize, is_fit: impl Fn(Card) -> bool) {
    let start = actions.len();
    actions.resize(start + hand.len(), Action::new(verb, Card::default(), other));
    let (offered, mut count, mut has_twin) = (&mut actions[start..], 0, false);
    // Every card is written, and kept or not by arithmetic: which cards repeat is too irregular for a branch.
    for (index, card) in hand.iter().enumerate() {
        (offered[count].card, offered[count].has_twin) = (*card, has_twin);
        has_twin = hand.get(index + 1) == Some(card);
        count += usize::from(!has_twin & is_fit(*card));
    }
    actions.truncate(start + count);
}

impl Engine for House {
    type State = Table;
    type Action = Action;

    const STRANDS: bool = true;

    fn setup(&self, players: usize, chance: &mut Rng) -> Result<Table> {
        let mut pile = self.deck.cards.clone();
        chance.shuffle(&mut pile);
        let hand_size = self.options.hand_size as usize;
        let deal = |_| {
            let mut hand = Vec::with_capacity(self.deck.cards.len().min(hand_size + 16));
            hand.extend(pile.drain(pile.len() - hand_size..));
            hand.sort_unstable();
            Player { hand, ..Player::default() }
        };
        let players = (0..players).map(deal).collect();
        let reshuffles = self.options.empty_pile == EmptyPile::Reshuffle && !pile.is_empty();
        let room = || Vec::with_capacity(self.deck.cards.len());
        let numbers = self.deck.cards.iter().filter(|card| card.steals().is_some()).count();
        Ok(Table { players, pile, numbers, discards: room(), boxed: room(), reshuffles, mover: 0, winner: None })
    }

    fn copy(&self, table: &Table) -> Result<Table> {
        Ok(table.clone())
    }

    fn copy_over(&self, table: &Table, target: &mut Table) -> Result<()> {
        target.copy_from(table);
        Ok(())
    }

    #[inline]
    fn result(&self, table: &Table) -> Result<Option<Outcome>> {
        Ok(table.winner.map(Outcome::Win))
    }

    #[inline]
    fn turn(&self, table: &Table) -> Result<usize> {
        Ok(table.mover)
    }

    #[inline]
    fn actions(&self, table: &Table, actions: &mut Vec<Action>) -> Result<()> {
        let player = &table.players[table.mover];
        let roles = player.hand.iter().fold(0, |roles, card| roles | card.role_bit());
        if roles & player.mat.open() != 0 {
            offer(actions, &player.hand, Verb::Build, 0, |card| self.can_build(player, card));
        }
        for other in table.opponents() {
            let mut slots = table.players[other].mat.exposed() & roles >> 4;
            while slots != 0 {
                actions.push(Action::new(Verb::Steal, Card::number(slots.trailing_zeros() as usize), other));
                slots &= slots - 1;
            }
        }
        if table.stock() > 0 {
            offer(actions, &player.hand, Verb::Swap, 0, |_| true);
        } else {
            let reach = if self.options.pull_from == PullFrom::Previous { 1 } else { usize::MAX };
            for other in table.opponents().filter(|other| !table.players[*other].hand.is_empty()).take(reach) {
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
    fn apply(&self, table: &mut Table, &Action { verb, card, other, .. }: &Action, chance: &mut Rng) -> Result<()> {
        let (mover, other) = (table.mover, usize::from(other));
        if !matches!(verb, Verb::Pull | Verb::Pass) {
            table.players[mover].give_up(card);
        }
        match verb {
            Verb::Build => {
                table.players[mover].mat.lay(card);
                if card.slot() == Some(ROOF) {
                    table.winner = Some(mover);
                } else if self.options.draw_after_build {
                    table.draw(mover, chance);
                }
            }
            Verb::Swap => {
                table.draw(mover, chance);
                table.discards.push(card);
            }
            Verb::Steal => self.steal(table, card, other, chance),
            Verb::Pull | Verb::Trade => {
                let giver = &mut table.players[other];
                let pulled = giver.hand[chance.below(giver.hand.len())];
                giver.give_up(pulled);
                if verb == Verb::Trade {
                    giver.receive(card);
                }
                table.players[mover].receive(pulled);
            }
            Verb::Pass => {}
        }
        table.mover = if mover + 1 == table.players.len() { 0 } else { mover + 1 };
        Ok(())
    }

    fn hides(&self) -> bool {
        true
    }

    fn redeal(&self, table: &mut Table, seat: usize, rng: &mut Rng) -> Result<()> {
        redeal::redeal(table, seat, self.options.mixed_houses, rng);
        Ok(())
    }

    fn rating(&self) -> Rating {
        Rating::Blind
    }

    #[inline]
    fn rate(&self, table: &Table, action: &Action) -> Result<f64> {
        let player = &table.players[table.mover];
        let group = match action.verb {
            Verb::Build => 3,
            Verb::Steal => 2 * u8::from(action.card.role_bit() >> 4 & player.mat.filled == 0),
            Verb::Swap | Verb::Trade => u8::from(!self.needs(player, action)),
            Verb::Pull => 1,
            Verb::Pass => 0,
        };
        Ok(group.into())
    }

    fn rating_guides_search(&self) -> bool {
        true
    }

    fn stranded(&self, table: &Table, seat: usize) -> bool {
        stranded::is_stranded(&self.options, table, seat)
    }

    fn name(&self, action: &Action) -> String {
        words::name(&self.deck, action)
    }

    #[inline]
    fn kind<'a>(&self, action: &'a Action) -> &'a str {
        ["build", "swap", "steal", "pull", "trade", "pass"][action.verb as usize]
    }

    fn narrate(&self, before: &Table, action: &Action, after: &Table, viewer: Viewer) -> String {
        words::narrate(self, before, action, after, viewer)
    }

    fn why_not(&self, table: &Table, name: &str) -> Option<String> {
        words::why_not(self, table, name)
    }

    fn show(&self, table: &Table, viewer: Viewer) -> Result<Option<Diagram>> {
        Ok(Some(words::show(&self.deck, table, viewer)))
    }
}
