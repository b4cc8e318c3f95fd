//! All that one `balance` measures: each number of players, for each combination of settings.

use super::breaking::{self, Attempt, Depth};
use super::cards::{Card, CardExperiment, rank};
use super::findings::{
    Diagnosis, Suspect, dominant_strategy, of_cards, runaway_leader, side_advantage,
};
use super::lead::Lead;
use super::restriction;
use super::strategies::Matrix;
use super::strength::{Skill, Strength};
use super::tune::Tuning;
use crate::diag::{Code, Result};
use crate::game::{Game, Setting};
use crate::playtest::experiment::{Budget, Contest, Experiment, Run, presets};
use crate::playtest::{
    Agent, Bot, Roster, Series, Setup, StudyOptions, Watch, Z_95, combinations, league,
};
use crate::rules::Ruleset;

/// The half-width that intervals of effects are played down to, and the games that the lead and the
/// targets get at least.
const PRECISION: f64 = 0.03;
const MIN_GAMES: u64 = 4_000;

pub struct Assessment {
    pub seed: u64,
    /// One for each combination of `--vary`, or else one. Each has at least one run.
    pub trials: Vec<Trial>,
    /// With `--tune`, whose answer is the only trial.
    pub tuning: Option<Tuning>,
    pub was_stopped: bool,
}

/// One combination of settings.
pub struct Trial {
    pub game: Game,
    pub settings: Vec<Setting>,
    /// Whether the engine follows the pieces.
    pub knows_pieces: bool,
    /// One for each number of players.
    pub runs: Vec<Measurement>,
    /// The search for plans, at the first number of players that has rivals.
    pub attempt: Option<Attempt>,
    pub diagnoses: Vec<Diagnosis>,
}

/// A run, with what only `balance` measures.
pub struct Measurement {
    /// The games that the bots played alone.
    pub run: Run,
    /// Those, and the games with random choices.
    pub games: u64,
    /// The largest effect first, and last those that were not measured.
    pub cards: Vec<Card>,
    pub has_rivals: bool,
    pub lead: Option<Lead>,
    pub matrix: Option<Matrix>,
    pub skill: Option<Skill>,
    pub strength: Strength,
}

impl Trial {
    pub fn meets_targets(&self) -> bool {
        self.diagnoses.is_empty()
            && self
                .runs
                .iter()
                .all(|measured| measured.run.concerns.is_empty())
    }
}

pub fn assess(game: &Game, options: &StudyOptions, watch: Watch) -> Result<Assessment> {
    // A combination that cannot be played is found before time is spent on the rest.
    let mut setups = Vec::new();
    for settings in combinations(&options.vary)? {
        setups.push((options.set_up(game, &settings)?, settings));
    }
    let mut trials = Vec::new();
    for (setup, settings) in setups {
        if watch.is_stopped() {
            break;
        }
        let measured = measure(setup, settings, options, options.seed, watch)?;
        trials.extend(measured.map(|(trial, _)| trial));
    }
    Ok(Assessment {
        seed: options.seed,
        trials,
        tuning: None,
        was_stopped: watch.is_stopped(),
    })
}

/// Measures the `setup` that `settings` gave. It also gives the agents for each number of players,
/// or `None` if it was stopped before any game ended.
pub fn measure(
    setup: Setup,
    settings: Vec<Setting>,
    options: &StudyOptions,
    seed: u64,
    watch: Watch,
) -> Result<Option<(Trial, Vec<Vec<Agent>>)>> {
    let mut roster = Roster::new(
        &setup.game,
        &setup.ruleset,
        setup.lineups.iter().map(Vec::len),
        seed,
        watch,
    )
    .with_training(options.training_per_cent() * presets::BALANCE_TRAINING_PER_CENT / 100);
    let mut attempt = None;
    let mut runs = Vec::new();
    let mut seated = Vec::new();
    for bots in &setup.lineups {
        let table = measure_table(&setup, bots, options, &mut roster, &mut attempt)?;
        let Some((measured, agents)) = table else {
            break;
        };
        runs.push(measured);
        seated.push(agents);
    }
    if runs.is_empty() {
        return Ok(None);
    }

    let Setup { game, ruleset, .. } = setup;
    let mut suspects = Vec::new();
    for (measured, agents) in runs.iter().zip(&seated) {
        let series = Series::new(&game, &ruleset, agents, seed);
        let at_fault = Suspect::all(series, &measured.run, &measured.cards);
        let is_weak = measured.strength.weakness.is_some();
        suspects.extend(at_fault.filter(|suspect| !is_weak || suspect.effect.change.value > 0.0));
    }
    let mut diagnoses = of_cards(suspects, presets::MEND, watch.unrecorded())?;
    diagnoses.extend(runs.iter().find_map(|run| dominant_strategy(&game, run)));
    if let Some(attempt) = &mut attempt {
        let is_dominance = |found: &Diagnosis| found.finding.code == Code::DominantStrategy;
        if attempt.diagnoses.iter().any(is_dominance) {
            diagnoses.retain(|found| !is_dominance(found));
        }
        diagnoses.append(&mut attempt.diagnoses);
    }
    let mut strong = runs.iter().filter(|run| run.strength.weakness.is_none());
    diagnoses.extend(strong.find_map(|run| runaway_leader(&game, run)));
    diagnoses.extend(runs.iter().find_map(|run| side_advantage(&game, run)));
    let trial = Trial {
        knows_pieces: ruleset.game_type().knows_pieces,
        game,
        settings,
        runs,
        attempt,
        diagnoses,
    };
    Ok(Some((trial, seated)))
}

/// Measures one number of players, with the strongest bots if none are named, and gives those too.
/// It fills in `attempt`, unless an earlier table has.
fn measure_table(
    setup: &Setup,
    bots: &[Bot],
    options: &StudyOptions,
    roster: &mut Roster,
    attempt: &mut Option<Attempt>,
) -> Result<Option<(Measurement, Vec<Agent>)>> {
    let Setup { game, ruleset, .. } = setup;
    let players = bots.len();
    let watch = roster.watch;
    let budget = |preset: Budget| preset.share(setup.lineups.len()).or_exactly(options.games);
    // `--games` is for the cards, and gives a pair of bots no more than its usual most.
    let duel_budget = |preset: Budget| Budget {
        max_games: budget(preset).max_games.min(preset.max_games),
        ..budget(preset)
    };
    let benchmark = benchmark_bot(ruleset, &setup.lineups);
    let mut contenders = roster.strategies(players)?;
    contenders.push(roster.agent(&benchmark, players)?);
    let skilled = roster.agent(options.skill.as_ref().unwrap_or(&benchmark), players)?;
    let named = roster.seat(bots)?;
    let contest = league::contest(Series::new(game, ruleset, &named, roster.seed), watch)?;

    let league_budget = presets::LEAGUE.share(setup.lineups.len());
    let mut strength = Strength::measure(contest, &contenders, league_budget)?;
    if attempt.is_none() {
        *attempt = breaking::attempt(contest, &strength.champion, roster, Depth::Thorough)?;
        if let Some(attempt) = attempt {
            strength.add_plan(attempt);
        }
    }
    let agents = strength.seat(&named, setup.are_named, game);
    let series = Series::new(game, ruleset, &agents, roster.seed);
    let contest = Contest { series, ..contest };
    let overtime = budget(presets::CARDS_IN_DOUBT);
    let cards = measure_cards(series, budget(presets::CARDS), Some(overtime), watch)?;
    let Some(mut measured) = cards else {
        return Ok(None);
    };
    let restricted = presets::RESTRICTED.share(setup.lineups.len());
    measured.games += restriction::measure(contest, &mut measured.cards, restricted)?;
    rank(&mut measured.cards);
    measured.has_rivals |= contest.has_rivals;
    let contest = Contest {
        has_rivals: measured.has_rivals,
        ..contest
    };
    if ruleset.game_type().knows_pieces {
        measured.matrix = Matrix::play(contest, &contenders, duel_budget(presets::STRATEGIES))?;
    }
    measured.skill = Skill::measure(contest, &skilled, duel_budget(presets::SKILL))?;
    measured.strength = strength;
    Ok(Some((measured, agents)))
}

/// The bot that strategies are compared with: a `learnt:N` that is seated, or else the best there
/// is.
fn benchmark_bot(ruleset: &Ruleset, lineups: &[Vec<Bot>]) -> Bot {
    if !ruleset.game_type().knows_pieces {
        return Bot::Greedy;
    }
    let seated = lineups
        .iter()
        .flatten()
        .find(|bot| matches!(bot, Bot::Learnt(_)));
    seated.cloned().unwrap_or(Bot::Learnt(None))
}

/// Plays until the effects are precise, and on into `overtime` while a card is nearly at fault.
/// `None` if it was stopped before any game ended.
pub fn measure_cards(
    series: Series,
    budget: Budget,
    overtime: Option<Budget>,
    watch: Watch,
) -> Result<Option<Measurement>> {
    let mut experiment = CardExperiment::new(series)?;
    experiment.play_until(budget, watch, |experiment| {
        let cards = experiment.cards(1);
        let mut effects = cards.iter().flat_map(|card| &card.effect);
        experiment.plain.games >= MIN_GAMES && effects.all(|one| one.half_width() <= PRECISION)
    })?;
    if let Some(overtime) = overtime {
        experiment.play_until(overtime, watch, |experiment| {
            let cards = experiment.cards(1);
            !cards
                .iter()
                .any(|card| card.is_nearly_at_fault(series.game))
        })?;
    }
    if experiment.plain.games == 0 {
        return Ok(None);
    }
    summarise(series, &experiment).map(Some)
}

/// All that an experiment shows, which is nothing of strategies or skill.
pub fn summarise(series: Series, experiment: &CardExperiment) -> Result<Measurement> {
    let seen = &experiment.seen;
    let has_lead = seen.has_rivals && seen.lead.halfway_leader_wins().is_some();
    Ok(Measurement {
        run: Run::new(series, &experiment.plain, Z_95)?,
        games: experiment.games(),
        cards: experiment.cards(1),
        has_rivals: seen.has_rivals,
        lead: has_lead.then(|| seen.lead.clone()),
        matrix: None,
        skill: None,
        strength: Strength::unmeasured(&series.agents[0]),
    })
}
