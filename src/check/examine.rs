//! Plays a game from a fixed seed until each target of `[playtest]` is settled, or the budget is spent.

use serde_json::Value;

use crate::diag::{Finding, Result};
use crate::game::{Game, Setting};
use crate::playtest::{
    Agent, Bot, Census, Concern, Flaw, Lineup, Moment, Series, Tally, Watch, judge, unsettled,
};
use crate::rules::Ruleset;

pub const SEED: u64 = 1;
/// Budgets are in `Tally::work`, not in time, so that every machine gives the same findings. This is about ten seconds.
pub const BUDGET: u64 = 300_000_000;
/// The share of its usual training that `learnt` gets.
const TRAINING_PER_CENT: u64 = 50;
/// The work of the first look, at all numbers of players together, and its games for each.
const FIRST_LOOK: u64 = 3_000_000;
const FEWEST_GAMES: u64 = 20;
const MOST_GAMES_AT_FIRST: u64 = 5_000;
const SECOND_LOOK_GAMES: u64 = 200;
const MOST_GAMES: u64 = 160_000;
/// Each look has a tenth of the 5% chance to mislead, so the intervals hold wherever play stops.
const MOST_LOOKS: usize = 10;
const REACH: f64 = 2.81;
/// Random players go where good ones never do, so a table script gets some games of theirs too.
const RANDOM_WORK: u64 = 12_000_000;
const MOST_RANDOM_GAMES: u64 = 2_000;
/// A game that lasts longer has not finished at any real table either.
const MOST_TURNS: u32 = 20_000;

#[derive(Default)]
pub struct Played {
    /// Every figure that missed its target, if only by noise.
    pub misses: Vec<Miss>,
    pub tables: Vec<Table>,
    pub bots: Vec<Bot>,
    pub work: u64,
}

/// The games of one number of players.
pub struct Table {
    pub agents: Vec<Agent>,
    pub games: u64,
    /// The targets that the games neither surely meet nor surely miss.
    pub unsettled: Vec<(Flaw, String)>,
    /// For a table script: what became of the pieces among random players, and then among the agents.
    pub censuses: Vec<(Vec<Agent>, Census)>,
}

pub struct Miss {
    pub players: usize,
    pub concern: Concern,
    /// With its length in steps.
    pub witness: Option<(u32, Value)>,
}

/// How to examine a game.
#[derive(Clone, Copy)]
pub struct Examination<'a> {
    pub budget: u64,
    /// For a repair: the games before it, whose bots need no new training, and the flaws that it should remove.
    pub before: Option<(&'a Played, &'a [Flaw])>,
}

/// The game as `check` plays it, if that differs.
pub fn bounded(game: &Game) -> Result<Option<Game>> {
    let limited = || {
        game.changed(|selection| {
            selection
                .settings
                .push(Setting::new("rules.turn_limit", MOST_TURNS))
        })
    };
    (game.rules.turn_limit > MOST_TURNS)
        .then(limited)
        .transpose()
}

impl Examination<'_> {
    /// Plays those of `counts` that the rules can set up.
    pub fn play(&self, game: &Game, ruleset: &Ruleset, counts: &[usize]) -> Result<Played> {
        let limited = bounded(game)?;
        let game = limited.as_ref().unwrap_or(game);
        let affordable = |bot: Bot| {
            if bot.effort() > Bot::SEARCHER.effort() {
                Bot::SEARCHER
            } else {
                bot
            }
        };
        let lineup = Lineup(
            Lineup::of(game, ruleset)?
                .0
                .into_iter()
                .map(affordable)
                .collect(),
        );
        if let Some(seats) = lineup
            .players()
            .filter(|seats| !game.players.contains(seats))
        {
            let finding = Finding::invalid(format!(
                "{seats} bots are named, and the game is not for {seats} players"
            ));
            return Err(finding
                .at(&game.locate("playtest.bots"))
                .hint("name one bot for all seats")
                .into());
        }
        let seated = |players: &usize| {
            ruleset
                .require_players(game, *players)
                .and_then(|()| lineup.seated(*players))
                .ok()
        };
        let tables: Vec<Vec<Bot>> = counts.iter().filter_map(seated).collect();
        let mut played = Played {
            bots: lineup.0.clone(),
            ..Played::default()
        };
        for (index, bots) in tables.iter().enumerate() {
            // What one number of players leaves of the budget goes to the rest.
            let budget = self.budget.saturating_sub(played.work) / (tables.len() - index) as u64;
            self.play_table(game, ruleset, bots, played.work + budget, &mut played)?;
        }
        Ok(played)
    }

    fn play_table(
        &self,
        game: &Game,
        ruleset: &Ruleset,
        bots: &[Bot],
        until: u64,
        played: &mut Played,
    ) -> Result<()> {
        let players = bots.len();
        let shares = game.players.clone().count() as u64;
        let mut censuses = Vec::new();
        let mut random_deadlock = None;
        if ruleset.game_type().logs_every_piece && bots.iter().any(|bot| *bot != Bot::Random) {
            let agents = vec![Agent::RANDOM; players];
            let mut run = Run::start(game, ruleset, &agents)?;
            run.play_to(run.affordable(RANDOM_WORK / shares).min(MOST_RANDOM_GAMES))?;
            random_deadlock = run
                .misses()?
                .into_iter()
                .find(|miss| miss.concern.flaw == Flaw::Deadlock);
            for miss in random_deadlock.iter_mut() {
                miss.concern.clause += " between random players";
            }
            played.work += run.tally.work;
            censuses.extend(run.census());
        }

        let agents = self.agents(game, ruleset, bots)?;
        played.work += Agent::training_work(&agents);
        let mut run = Run::start(game, ruleset, &agents)?;
        run.play_to(run.affordable(FIRST_LOOK / shares).min(MOST_GAMES_AT_FIRST))?;
        // A script of the released kind has been audited enough, and plays several times as fast without.
        run.series.examines = !ruleset.game_type().audit_repeats_step;
        for _ in 1..MOST_LOOKS {
            let games = run.tally.games;
            let misses = run.concerns()?;
            let stays = |flaw: &Flaw| {
                misses
                    .iter()
                    .any(|concern| concern.is_sure && concern.flaw == *flaw)
            };
            let is_in_vain = self
                .before
                .is_some_and(|(_, flaws)| !flaws.is_empty() && flaws.iter().all(stays));
            let more = run.affordable(until.saturating_sub(played.work + run.tally.work));
            let next = (2 * games)
                .max(SECOND_LOOK_GAMES)
                .min(games + more)
                .min(MOST_GAMES);
            if is_in_vain || run.unsettled().is_empty() || next < games + games / 8 {
                break;
            }
            run.play_to(next)?;
        }
        let misses = run.misses()?;
        let has_deadlock = misses
            .iter()
            .any(|miss| miss.concern.flaw == Flaw::Deadlock);
        played.misses.extend(
            misses
                .into_iter()
                .chain(random_deadlock.filter(|_| !has_deadlock)),
        );
        played.work += run.tally.work;
        let games = run.tally.games;
        let unsettled = run.unsettled();
        censuses.extend(run.census());
        played.tables.push(Table {
            agents,
            games,
            unsettled,
            censuses,
        });
        Ok(())
    }

    fn agents(&self, game: &Game, ruleset: &Ruleset, bots: &[Bot]) -> Result<Vec<Agent>> {
        let has_these = |table: &&Table| table.agents.iter().map(|agent| &agent.bot).eq(bots);
        match self
            .before
            .and_then(|(before, _)| before.tables.iter().find(has_these))
        {
            Some(table) => Agent::adapted(&table.agents, game, ruleset),
            None => {
                let per_cent = (TRAINING_PER_CENT * self.budget / BUDGET).max(1);
                Agent::prepare_within(
                    game,
                    ruleset,
                    bots,
                    bots.len(),
                    SEED,
                    per_cent,
                    Watch::default(),
                )
            }
        }
    }
}

/// A series that grows.
struct Run<'a> {
    series: Series<'a>,
    tally: Tally,
    /// Empty but for a table script.
    listeners: Vec<Census>,
    /// The games and the work of the latest stretch.
    pace: [u64; 2],
}

impl<'a> Run<'a> {
    fn start(game: &'a Game, ruleset: &'a Ruleset, agents: &'a [Agent]) -> Result<Run<'a>> {
        let series = Series {
            game,
            ruleset,
            agents,
            seed: SEED,
            examines: true,
        };
        let listeners = if ruleset.game_type().logs_every_piece {
            series.censuses()?
        } else {
            Vec::new()
        };
        let mut run = Run {
            series,
            tally: Tally::new(agents.len()),
            listeners,
            pace: [0, 0],
        };
        // One game tells whether even the fewest would take far too long.
        run.play_to(1)?;
        run.play_to(
            run.affordable(BUDGET / game.players.clone().count() as u64)
                .min(FEWEST_GAMES),
        )?;
        run.pace = [run.tally.games, run.tally.work];
        Ok(run)
    }

    fn affordable(&self, work: u64) -> u64 {
        work * self.pace[0] / self.pace[1].max(self.pace[0])
    }

    fn play_to(&mut self, games: u64) -> Result<()> {
        let games = self.tally.games..games;
        let more = match &mut self.listeners[..] {
            _ if games.is_empty() => return Ok(()),
            [] => self.series.play(games, Watch::default())?,
            listeners => self
                .series
                .play_with_listeners(games, Watch::default(), listeners)?,
        };
        self.pace = [more.games, more.work];
        self.tally.merge(more);
        Ok(())
    }

    fn concerns(&self) -> Result<Vec<Concern>> {
        let Series { game, .. } = self.series;
        Ok(judge(
            &self.tally,
            &self.series.bots(),
            &self.series.seat_names()?,
            &game.playtest,
            REACH,
        ))
    }

    fn unsettled(&self) -> Vec<(Flaw, String)> {
        unsettled(
            &self.tally,
            &self.series.bots(),
            &self.series.game.playtest,
            REACH,
        )
    }

    fn misses(&self) -> Result<Vec<Miss>> {
        let miss = |concern: Concern| -> Result<Miss> {
            let moment = match concern.flaw {
                Flaw::Deadlock => self.tally.first_deadlock,
                Flaw::Stranded => self.tally.first_stranded,
                _ => None,
            };
            let witness = |moment: Moment| {
                self.series
                    .witness(moment)
                    .map(|record| (moment.step, record.to_json()))
            };
            Ok(Miss {
                players: self.tally.players(),
                concern,
                witness: moment.map(witness).transpose()?,
            })
        };
        self.concerns()?.into_iter().map(miss).collect()
    }

    fn census(self) -> Option<(Vec<Agent>, Census)> {
        (!self.listeners.is_empty())
            .then(|| (self.series.agents.to_vec(), Census::merged(self.listeners)))
    }
}

/// One of the games that `check` played, as far as a moment.
pub fn witness(game: &Game, ruleset: &Ruleset, agents: &[Agent], moment: Moment) -> Option<Value> {
    let limited = bounded(game).ok()?;
    let series = Series {
        game: limited.as_ref().unwrap_or(game),
        ruleset,
        agents,
        seed: SEED,
        examines: false,
    };
    series.witness(moment).ok().map(|record| record.to_json())
}
