//! What the games that `check` played come to, as findings.

use indexmap::IndexSet;

use super::examine::{Miss, Played};
use crate::diag::{Finding, Location};
use crate::game::Game;
use crate::playtest::{Flaw, thousands};
use crate::rules::player_counts;

impl Played {
    /// What was played, and then each target that it left open.
    pub fn scope(&self) -> Vec<String> {
        if self.seatings.is_empty() {
            return vec!["Play: not checked, since no game can be set up.".into()];
        }
        let counts: Vec<usize> = self
            .seatings
            .iter()
            .map(|seating| seating.agents.len())
            .collect();
        let games = thousands(self.seatings.iter().map(|seating| seating.games).sum());
        let agents = self.seatings.iter().flat_map(|seating| &seating.agents);
        let bots: IndexSet<String> = agents.map(|agent| agent.bot.to_string()).collect();
        let played = format!(
            "Play: {games} games of {}, by {} bots.",
            player_counts(&counts),
            Vec::from_iter(bots).join(", ")
        );
        let open = self.seatings.iter().flat_map(|seating| {
            let games = thousands(seating.games);
            let players = player_counts(&[seating.agents.len()]);
            seating.unsettled.iter().map(move |(flaw, figure)| {
                format!(
                    "Not settled: {games} games of {players} could not settle `{}`: {figure}.",
                    flaw.target()
                )
            })
        });
        std::iter::once(played).chain(open).collect()
    }

    pub fn is_settled(&self) -> bool {
        self.seatings
            .iter()
            .all(|seating| seating.unsettled.is_empty())
    }

    /// Whether some game was played with this many.
    pub fn covers(&self, players: usize) -> bool {
        self.seatings
            .iter()
            .any(|seating| seating.agents.len() == players)
    }

    /// The misses that noise cannot explain.
    pub fn sure(&self, flaw: Flaw) -> impl Iterator<Item = &Miss> {
        self.misses
            .iter()
            .filter(move |miss| miss.concern.is_sure && miss.concern.flaw == flaw)
    }

    pub fn worst(&self, flaw: Flaw) -> Option<&Miss> {
        self.sure(flaw)
            .max_by(|a, b| a.concern.distance.total_cmp(&b.concern.distance))
    }

    pub fn flaws(&self) -> Vec<Flaw> {
        Flaw::distinct(self.misses.iter().map(|miss| &miss.concern))
    }

    /// One finding for all the numbers of players that have the flaw.
    pub fn finding(&self, game: &Game, flaw: Flaw) -> Option<Finding> {
        let has_census = self
            .seatings
            .iter()
            .any(|seating| !seating.censuses.is_empty());
        let (what, hint) = wording(flaw, has_census);
        let hint = match kit_hint(flaw) {
            Some(hint) if game.has_script_of_kit() => hint,
            _ => hint,
        };
        let worst = self.worst(flaw)?;
        let others: Vec<usize> = self
            .sure(flaw)
            .map(|miss| miss.players)
            .filter(|players| *players != worst.players)
            .collect();
        let also = if others.is_empty() {
            String::new()
        } else {
            format!("; it also happens with {}", player_counts(&others))
        };
        let message = format!(
            "{what}: with {}, {}{also}",
            player_counts(&[worst.players]),
            worst.concern.clause
        );
        let shortest = self
            .sure(flaw)
            .filter_map(|miss| miss.witness.as_ref())
            .min_by_key(|(turns, _)| *turns);
        let finding = Finding::new(flaw.code(), message)
            .at(&place(game, flaw.target()))
            .hint(hint);
        Some(Finding {
            witness: shortest.map(|(_, record)| record.clone()),
            ..finding
        })
    }
}

/// What is wrong, and the hint.
fn wording(flaw: Flaw, is_table_script: bool) -> (&'static str, &'static str) {
    match flaw {
        Flaw::Deadlock if is_table_script => (
            "the game can reach a position that nothing can change, and so never ends",
            "end the game when nobody can move, or `refill` the pile that runs out",
        ),
        Flaw::TooEasy => (
            "the game is won more often than you want",
            "make it harder, or widen `win_rate` under [playtest]",
        ),
        Flaw::TooHard => (
            "the game is won less often than you want",
            "make it easier, or widen `win_rate` under [playtest]",
        ),
        Flaw::Deadlock => (
            "the game can reach a position where nobody can ever win, and the players are not told",
            "let players get back the cards that they lose",
        ),
        Flaw::Stranded => (
            "a player can be left with too few cards ever to win, yet must keep taking turns",
            "let players get back the cards that they lose",
        ),
        Flaw::Unfinished => (
            "too many games reach the turn limit with no winner",
            "give the game a way to end, or lower `finish_rate` under [playtest]",
        ),
        Flaw::TooLong => (
            "the game takes longer than you want",
            "shorten it, or widen `rounds` under [playtest]",
        ),
        Flaw::TooShort => (
            "the game is over sooner than you want",
            "lengthen it, or widen `rounds` under [playtest]",
        ),
        Flaw::TooManyMinutes => (
            "the game takes longer than you want",
            "shorten it, or widen `minutes` under [playtest]. If your players are quicker, lower \
             `seconds_per_turn` or `seconds_per_choice` there",
        ),
        Flaw::TooFewMinutes => (
            "the game is over sooner than you want",
            "lengthen it, or widen `minutes` under [playtest]. If your players are slower, raise \
             `seconds_per_turn` or `seconds_per_choice` there",
        ),
        Flaw::SideGap => (
            "the side decides too much of who wins",
            "strengthen the weaker side's cards, or raise `side_gap` under [playtest]",
        ),
        Flaw::SeatGap => (
            "the seat decides too much of who wins",
            "give the weaker seat a head start, or raise `seat_gap` under [playtest]",
        ),
    }
}

/// The hint for someone who has only cells and options to change, where that differs.
fn kit_hint(flaw: Flaw) -> Option<&'static str> {
    match flaw {
        Flaw::Deadlock => Some(
            "look for cells that hold every player for good, or for too few cards to draw; or \
             change an option under [rules]",
        ),
        Flaw::Unfinished => Some(
            "look for cells that keep setting players back, change an option under [rules], or \
             lower `finish_rate` under [playtest]",
        ),
        Flaw::SeatGap => Some(
            "make the game longer, so that going first counts for less; let the youngest start; \
             or raise `seat_gap` under [playtest]",
        ),
        _ => None,
    }
}

/// The target's line if the file sets one, else the rules.
fn place(game: &Game, target: &str) -> Location {
    let key = game.locate(&format!("playtest.{target}"));
    // A key that is not set is located at its table.
    if key.to_string() != game.locate("playtest").to_string() {
        key
    } else if target == Flaw::SideGap.target() {
        game.locate("playtest.sides")
    } else {
        game.locate("rules")
    }
}
