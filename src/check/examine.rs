//! Plays a game from a fixed seed until each target of `[playtest]` is settled, or the budget is
//! spent. Each number of players is one sequential experiment, with every position audited.

use serde_json::Value;

use crate::diag::{Finding, Result};
use crate::game::Game;
use crate::playtest::experiment::presets::{self, CHECK_Z};
use crate::playtest::experiment::{Budget, Experiment, Run, Sample};
use crate::playtest::{
    Agent, Bot, Census, Concern, Flaw, Lineup, Moment, Roster, Series, Watch, league, unsettled,
};
use crate::rules::Ruleset;

pub const SEED: u64 = 1;

/// What an examination found.
#[derive(Default)]
pub struct Played {
    /// Every figure that missed its target, if only by noise.
    pub misses: Vec<Miss>,
    pub seatings: Vec<Seating>,
    pub work: u64,
}

/// The games of one number of players.
pub struct Seating {
    pub agents: Vec<Agent>,
    pub games: u64,
    /// The targets that the games neither surely meet nor surely miss.
    pub unsettled: Vec<(Flaw, String)>,
    /// For a table script: what became of the pieces among random players, and then among the
    /// agents.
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
    pub budget: Budget,
    /// For a repair: the games before it, whose bots need no new training.
    pub before: Option<&'a Played>,
    /// For a repair: the flaws that it should remove. Play stops once all are sure to remain.
    pub flaws: &'a [Flaw],
}

impl Examination<'_> {
    /// That of the game as it stands.
    pub const FIRST: Examination<'static> = Examination {
        budget: presets::CHECK,
        before: None,
        flaws: &[],
    };

    /// Plays those of `counts` that the rules can set up.
    pub fn play(&self, game: &Game, ruleset: &Ruleset, counts: &[usize]) -> Result<Played> {
        let limited = game.with_turn_limit()?;
        let game = limited.as_ref().unwrap_or(game);
        let lineup = affordable_lineup(game, ruleset)?;
        let lineups: Vec<Vec<Bot>> = counts
            .iter()
            .filter(|players| ruleset.require_players(game, **players).is_ok())
            .filter_map(|players| lineup.seated(*players).ok())
            .collect();
        let mut played = Played::default();
        // Random games come before any training, so that a fault gets the plainest witness.
        let mut at_random = Vec::new();
        for bots in &lineups {
            at_random.push(play_at_random(game, ruleset, bots, &mut played)?);
        }
        let per_cent = presets::CHECK_TRAINING_PER_CENT * self.budget.work / presets::CHECK.work;
        let counts = lineups.iter().map(Vec::len);
        let mut roster = Roster::new(game, ruleset, counts, SEED, Watch::default())
            .with_training(per_cent.max(1));
        let mut seated = Vec::new();
        for bots in &lineups {
            seated.push(self.agents(&mut roster, bots, lineups.len(), &mut played)?);
        }
        played.work += roster.work;
        for (index, (agents, at_random)) in seated.into_iter().zip(at_random).enumerate() {
            // What one number of players leaves of the budget goes to the rest.
            let mut left = self.budget;
            left.spend(played.work);
            let budget = left.share(lineups.len() - index);
            self.play_seating(&roster, agents, at_random, budget, &mut played)?;
        }
        Ok(played)
    }

    fn play_seating(
        &self,
        &Roster { game, ruleset, .. }: &Roster,
        agents: Vec<Agent>,
        at_random: RandomGames,
        budget: Budget,
        played: &mut Played,
    ) -> Result<()> {
        let game_type = ruleset.game_type();
        let bots: &[Bot] = &Series::new(game, ruleset, &agents, SEED).bots();
        let mut censuses = Vec::from_iter(at_random.census);
        let mut sample = audited(
            Series::new(game, ruleset, &agents, SEED),
            presets::CHECK_AUDIT,
        )?;
        // A state machine has been audited enough, and plays several times as fast without.
        sample.series.audits_positions = !game_type.audit_repeats_step;
        let open_targets =
            |sample: &Sample| unsettled(&sample.tally, bots, &game.playtest, CHECK_Z);
        sample.play_until(budget, Watch::default(), |sample| {
            self.is_in_vain(sample) || open_targets(sample).is_empty()
        })?;

        let mut misses = misses(&sample)?;
        if let Some(mut miss) = at_random.deadlock
            && !misses.iter().any(is_deadlock)
        {
            miss.concern.clause += " between random players";
            misses.push(miss);
        }
        played.misses.extend(misses);
        played.work += sample.work();
        let games = sample.games();
        let unsettled = open_targets(&sample);
        censuses.extend(sample.into_census().map(|census| (agents.clone(), census)));
        played.seatings.push(Seating {
            agents,
            games,
            unsettled,
            censuses,
        });
        Ok(())
    }

    /// Whether this is a repair, and all the flaws that it should remove are sure to remain.
    fn is_in_vain(&self, sample: &Sample) -> bool {
        let Ok(run) = Run::new(sample.series, &sample.tally, CHECK_Z) else {
            return false;
        };
        let sure = Flaw::distinct(run.concerns.iter());
        !self.flaws.is_empty() && self.flaws.iter().all(|flaw| sure.contains(flaw))
    }

    /// The agents for one of so many `tables`.
    fn agents(
        &self,
        roster: &mut Roster,
        bots: &[Bot],
        tables: usize,
        played: &mut Played,
    ) -> Result<Vec<Agent>> {
        let are_named = roster.game.playtest.has_bots;
        let mut earlier = self.before.iter().flat_map(|before| &before.seatings);
        let is_same = |seating: &&Seating| {
            let seated = seating.agents.iter().map(|agent| &agent.bot);
            seating.agents.len() == bots.len() && (!are_named || seated.eq(bots))
        };
        if let Some(seating) = earlier.find(is_same) {
            return Agent::adapted(&seating.agents, roster.game, roster.ruleset);
        }
        let budget = presets::CHECK_LEAGUE.share(tables);
        let (agents, bouts) = league::fill_seats(roster, bots, are_named, budget)?;
        played.work += bouts.iter().map(|bout| bout.work).sum::<u64>();
        Ok(agents)
    }
}

/// What random players showed at one table.
#[derive(Default)]
struct RandomGames {
    census: Option<(Vec<Agent>, Census)>,
    deadlock: Option<Miss>,
}

/// Only for a table script, and only if `bots` are not random themselves.
fn play_at_random(
    game: &Game,
    ruleset: &Ruleset,
    bots: &[Bot],
    played: &mut Played,
) -> Result<RandomGames> {
    if !ruleset.game_type().logs_every_piece || bots.iter().all(|bot| *bot == Bot::Random) {
        return Ok(RandomGames::default());
    }
    let agents = vec![Agent::RANDOM; bots.len()];
    let series = Series::new(game, ruleset, &agents, SEED);
    let sample = audited(series, presets::CHECK_RANDOM)?;
    played.work += sample.work();
    Ok(RandomGames {
        deadlock: misses(&sample)?.into_iter().find(is_deadlock),
        census: sample.into_census().map(|census| (agents.clone(), census)),
    })
}

/// The game's own bots, but with no search deeper than the default.
fn affordable_lineup(game: &Game, ruleset: &Ruleset) -> Result<Lineup> {
    let mut lineup = Lineup::of(game, ruleset)?;
    for bot in &mut lineup.0 {
        if bot.effort() > Bot::DEFAULT_MCTS.effort() {
            *bot = Bot::DEFAULT_MCTS;
        }
    }
    if let Some(seats) = lineup.players()
        && !game.players.contains(&seats)
    {
        let message = format!("{seats} bots are named, and the game is not for {seats} players");
        let finding = Finding::invalid(message).at(&game.locate("playtest.bots"));
        return Err(finding.hint("name one bot for all seats").into());
    }
    Ok(lineup)
}

/// Plays the pilot games and then `budget`, which all numbers of players share, under audit.
fn audited(series: Series, budget: Budget) -> Result<Sample> {
    let counts = series.game.player_counts().len();
    let mut sample = Sample::new(
        Series {
            audits_positions: true,
            ..series
        },
        true,
    )?;
    sample.play(presets::CHECK_PILOT.share(counts), Watch::default())?;
    sample.play(budget.share(counts), Watch::default())?;
    Ok(sample)
}

fn is_deadlock(miss: &Miss) -> bool {
    miss.concern.flaw == Flaw::Deadlock
}

/// The sample's concerns, with a witness for those that are facts about a position.
fn misses(sample: &Sample) -> Result<Vec<Miss>> {
    let tally = &sample.tally;
    let mut misses = Vec::new();
    for concern in Run::new(sample.series, tally, CHECK_Z)?.concerns {
        let moment = match concern.flaw {
            Flaw::Deadlock => tally.first_deadlock,
            Flaw::Stranded => tally.first_stranded,
            _ => None,
        };
        let witness = match moment {
            Some(moment) => Some((moment.step, sample.series.witness(moment)?.to_json())),
            None => None,
        };
        misses.push(Miss {
            players: tally.players(),
            concern,
            witness,
        });
    }
    Ok(misses)
}

/// One of the games that `check` played, as far as a moment.
pub fn witness(game: &Game, ruleset: &Ruleset, agents: &[Agent], moment: Moment) -> Option<Value> {
    let limited = game.with_turn_limit().ok()?;
    let series = Series::new(limited.as_ref().unwrap_or(game), ruleset, agents, SEED);
    series.witness(moment).ok().map(|record| record.to_json())
}
