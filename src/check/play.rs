//! Plays a game with a fixed seed, and judges it by `[playtest]`.

use crate::diag::{Finding, Location, Result};
use crate::game::{Game, Setting};
use crate::playtest::{Agent, Bot, Concern, Flaw, Lineup, ONE_LOOK, Series, Watch, judge, player_counts, thousands};
use crate::rules::Ruleset;

const SEED: u64 = 1;
/// The turns of a built-in engine that one examination may take. Counting turns, not time, keeps the verdict the same
/// on every machine.
const BUDGET: u64 = 3_000_000;
const FEWEST_GAMES: u64 = 20;
const MOST_GAMES: u64 = 5_000;
/// A game that lasts longer has not finished at any real table either.
const MOST_TURNS: u32 = 20_000;

#[derive(Default)]
pub struct Played {
    /// Every figure that missed its target, if only by noise.
    pub misses: Vec<Miss>,
    /// Whether even the fewest games took more than twice the budget.
    pub is_costly: bool,
    counts: Vec<usize>,
    games: u64,
    bots: Vec<Bot>,
}

pub struct Miss {
    pub players: usize,
    pub concern: Concern,
    /// With its length in turns.
    witness: Option<(u32, serde_json::Value)>,
}

/// Plays those of `counts` that the rules can set up.
pub fn examine(game: &Game, ruleset: &Ruleset, counts: &[usize]) -> Result<Played> {
    if game.rules.turn_limit > MOST_TURNS {
        let limited =
            game.changed(|selection| selection.settings.push(Setting::new("rules.turn_limit", MOST_TURNS)))?;
        return examine(&limited, ruleset, counts);
    }
    let lineup = Lineup::of(game, ruleset)?;
    let lineup = Lineup(
        lineup
            .0
            .into_iter()
            .map(|bot| if bot.effort() > Bot::SEARCHER.effort() { Bot::SEARCHER } else { bot })
            .collect(),
    );
    if let Some(seats) = lineup.players().filter(|seats| !game.players.contains(seats)) {
        let message = format!("{seats} bots are named, and the game is not for {seats} players");
        return Err(Finding::invalid(message)
            .at(&game.locate("playtest.bots"))
            .hint("name one bot for all seats")
            .into());
    }
    let budget = BUDGET / game.players.clone().count() as u64;
    let mut played = Played { bots: lineup.0.clone(), ..Played::default() };
    for &players in counts {
        let (Ok(()), Ok(bots)) = (ruleset.require_players(game, players), lineup.seated(players)) else { continue };
        let agents = Agent::prepare(game, ruleset, &bots, players, SEED, Watch::default())?;
        let series = Series { game, ruleset, agents: &agents, seed: SEED, examines: true };
        let mut tally = series.play(0..FEWEST_GAMES, Watch::default())?;
        let effort = bots.iter().map(|bot| bot.effort()).max().unwrap_or(1);
        let affordable = budget * FEWEST_GAMES / (tally.steps.max(1) * effort * ruleset.turn_cost());
        tally.merge(series.play(FEWEST_GAMES..affordable.clamp(FEWEST_GAMES, MOST_GAMES), Watch::default())?);
        for concern in judge(&tally, &bots, &series.seat_names()?, &game.playtest, ONE_LOOK) {
            let moment = match concern.flaw {
                Flaw::Deadlock => tally.first_deadlock,
                Flaw::Stranded => tally.first_stranded,
                _ => None,
            };
            let witness = moment.map(|moment| series.witness(moment).map(|record| (moment.step, record.to_json())));
            played.misses.push(Miss { players, concern, witness: witness.transpose()? });
        }
        played.is_costly |= affordable < FEWEST_GAMES / 2;
        played.counts.push(players);
        played.games += tally.games;
    }
    Ok(played)
}

impl Played {
    pub fn scope(&self) -> String {
        if self.counts.is_empty() {
            return "Play: not checked, since no game can be set up.".into();
        }
        let bots: Vec<_> = self.bots.iter().map(Bot::to_string).collect();
        format!(
            "Play: {} games of {}, by {} bots.",
            thousands(self.games),
            player_counts(&self.counts),
            bots.join(", ")
        )
    }

    /// Whether some game was played with this many.
    pub fn covers(&self, players: usize) -> bool {
        self.counts.contains(&players)
    }

    /// The misses that noise cannot explain.
    pub fn sure(&self, flaw: Flaw) -> impl Iterator<Item = &Miss> {
        self.misses.iter().filter(move |miss| miss.concern.is_sure && miss.concern.flaw == flaw)
    }

    pub fn worst(&self, flaw: Flaw) -> Option<&Miss> {
        self.sure(flaw).max_by(|a, b| a.concern.distance.total_cmp(&b.concern.distance))
    }

    pub fn flaws(&self) -> Vec<Flaw> {
        Flaw::distinct(self.misses.iter().map(|miss| &miss.concern))
    }

    /// One finding for all the numbers of players that have the flaw.
    pub fn finding(&self, game: &Game, flaw: Flaw) -> Option<Finding> {
        let (what, target, hint) = match flaw {
            Flaw::Deadlock => (
                "the game can reach a position where nobody can ever win, and the players are not told",
                "",
                "let players get back the cards that they lose",
            ),
            Flaw::Stranded => (
                "a player can be left with too few cards ever to win, yet must keep taking turns",
                "",
                "let players get back the cards that they lose",
            ),
            Flaw::Unfinished => (
                "too many games reach the turn limit with no winner",
                "finish_rate",
                "give the game a way to end, or lower `finish_rate` under [playtest]",
            ),
            Flaw::TooLong => {
                ("the game takes longer than you want", "rounds", "shorten it, or widen `rounds` under [playtest]")
            }
            Flaw::TooShort => {
                ("the game is over sooner than you want", "rounds", "lengthen it, or widen `rounds` under [playtest]")
            }
            Flaw::SeatGap => (
                "the seat decides too much of who wins",
                "seat_gap",
                "give the weaker seat a head start, or raise `seat_gap` under [playtest]",
            ),
        };
        let worst = self.worst(flaw)?;
        let others: Vec<usize> =
            self.sure(flaw).map(|miss| miss.players).filter(|players| *players != worst.players).collect();
        let also = if others.is_empty() {
            String::new()
        } else {
            format!("; it also happens with {}", player_counts(&others))
        };
        let message = format!("{what}: with {}, {}{also}", player_counts(&[worst.players]), worst.concern.clause);
        let shortest = self.sure(flaw).filter_map(|miss| miss.witness.as_ref()).min_by_key(|(turns, _)| *turns);
        let finding = Finding::new(flaw.code(), message).at(&place(game, target)).hint(hint);
        Some(Finding { witness: shortest.map(|(_, record)| record.clone()), ..finding })
    }
}

/// The target's line if the file sets one, else the rules.
fn place(game: &Game, target: &str) -> Location {
    let [key, table] = [format!("playtest.{target}"), "playtest".into()].map(|path| game.locate(&path));
    if key.to_string() == table.to_string() { game.locate("rules") } else { key }
}
