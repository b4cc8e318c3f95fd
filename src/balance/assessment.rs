//! All that one `balance` measures: each number of players, for each combination of settings.

use super::cards::CardExperiment;
use super::effect::Effect;
use super::findings::{
    Diagnosis, Suspect, dominant_strategy, of_cards, runaway_leader, side_advantage,
};
use super::lead::Lead;
use super::strategies::{Contest, Matrix};
use super::tune::Tuning;
use crate::diag::Result;
use crate::game::{ComponentKind, Game, Setting};
use crate::playtest::experiment::{Budget, Experiment, Run, presets};
use crate::playtest::{
    Agent, Bot, Estimate, RowId, Series, Setup, StudyOptions, Watch, Z_95, combinations,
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
}

pub struct Card {
    pub row: RowId,
    /// The share of games in which it was offered, and of those in which it was chosen.
    pub offered: f64,
    pub chosen: f64,
    pub effect: Option<Effect>,
}

pub struct Skill {
    pub bot: Bot,
    /// Against `random` or, without rivals, on its own.
    pub wins: Estimate,
    /// Without rivals, how often `random` wins on its own.
    pub random_wins: Option<Estimate>,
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
    let Setup {
        game,
        ruleset,
        lineups,
    } = setup;
    let knows_pieces = ruleset.game_type().knows_pieces;
    let benchmark = benchmark_bot(&ruleset, &lineups);
    let skilled = options.skill.clone().unwrap_or_else(|| benchmark.clone());
    let mut contenders: Vec<Bot> = ruleset
        .strategies()?
        .into_iter()
        .map(Bot::Strategy)
        .collect();
    contenders.push(benchmark);
    let budget = |preset: Budget| preset.share(lineups.len()).or_exactly(options.games);
    // `--games` is for the cards, and gives a pair of bots no more than its usual most.
    let duel_budget = |preset: Budget| Budget {
        max_games: budget(preset).max_games.min(preset.max_games),
        ..budget(preset)
    };

    let mut runs = Vec::new();
    let mut seated = Vec::new();
    for bots in &lineups {
        let wanted = [&bots[..], &contenders[..], std::slice::from_ref(&skilled)].concat();
        let all = Agent::prepare(&game, &ruleset, &wanted, bots.len(), seed, watch)?;
        let (agents, others) = all.split_at(bots.len());
        let series = Series::new(&game, &ruleset, agents, seed);
        let Some(mut measured) = measure_cards(series, budget(presets::CARDS), watch)? else {
            break;
        };
        let contest = Contest {
            series,
            has_rivals: measured.has_rivals,
            watch: watch.unrecorded(),
        };
        if knows_pieces {
            measured.matrix = contest.matrix(
                &others[..contenders.len()],
                duel_budget(presets::STRATEGIES),
            )?;
        }
        measured.skill = measure_skill(
            contest,
            &others[contenders.len()],
            duel_budget(presets::SKILL),
        )?;
        runs.push(measured);
        seated.push(agents.to_vec());
    }
    if runs.is_empty() {
        return Ok(None);
    }

    let mut suspects = Vec::new();
    for (measured, agents) in runs.iter().zip(&seated) {
        let series = Series::new(&game, &ruleset, agents, seed);
        for card in &measured.cards {
            if let Some(effect) = card.effect.clone() {
                suspects.push(Suspect {
                    series,
                    row: card.row,
                    effect,
                });
            }
        }
    }
    let mut diagnoses = of_cards(suspects, presets::MEND, watch.unrecorded())?;
    diagnoses.extend(runs.iter().find_map(|run| dominant_strategy(&game, run)));
    diagnoses.extend(runs.iter().find_map(|run| runaway_leader(&game, run)));
    diagnoses.extend(runs.iter().find_map(|run| side_advantage(&game, run)));
    let trial = Trial {
        game,
        settings,
        knows_pieces,
        runs,
        diagnoses,
    };
    Ok(Some((trial, seated)))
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

/// Plays until the effects are precise. `None` if it was stopped before any game ended.
pub fn measure_cards(series: Series, budget: Budget, watch: Watch) -> Result<Option<Measurement>> {
    let mut experiment = CardExperiment::new(series)?;
    experiment.play_until(budget, watch, |experiment| {
        experiment.plain.games >= MIN_GAMES
            && experiment
                .effects(1)
                .values()
                .all(|effect| effect.half_width() <= PRECISION)
    })?;
    if experiment.plain.games == 0 {
        return Ok(None);
    }
    summarise(series, &experiment).map(Some)
}

/// All that an experiment shows, which is nothing of strategies or skill.
pub fn summarise(series: Series, experiment: &CardExperiment) -> Result<Measurement> {
    let game = series.game;
    let mut effects = experiment.effects(1);
    let mut cards = Vec::new();
    for row in game.all_rows() {
        let [offered, chosen] = experiment.uses(row);
        let effect = effects.remove(&row);
        if effect.is_some() || game.components[row.0].kind == ComponentKind::Deck {
            cards.push(Card {
                row,
                offered,
                chosen,
                effect,
            });
        }
    }
    let size = |card: &Card| {
        card.effect
            .as_ref()
            .map_or(f64::NEG_INFINITY, |effect| effect.change.value)
    };
    cards.sort_by(|a, b| size(b).total_cmp(&size(a)));
    let seen = &experiment.seen;
    let has_lead = seen.has_rivals && seen.lead.halfway_leader_wins().is_some();
    Ok(Measurement {
        run: Run::new(series, &experiment.plain, Z_95)?,
        games: experiment.games(),
        cards,
        has_rivals: seen.has_rivals,
        lead: has_lead.then(|| seen.lead.clone()),
        matrix: None,
        skill: None,
    })
}

/// `None` if it was stopped.
fn measure_skill(contest: Contest, agent: &Agent, budget: Budget) -> Result<Option<Skill>> {
    let bot = agent.bot.clone();
    let random = &Agent::RANDOM;
    if contest.has_rivals {
        let wins = contest.share([agent, random], budget, Z_95)?;
        return Ok(wins.map(|wins| Skill {
            bot,
            wins,
            random_wins: None,
        }));
    }
    let wins = contest.share([agent, agent], budget.share(2), Z_95)?;
    let random_wins = contest.share([random, random], budget.share(2), Z_95)?;
    Ok(wins.zip(random_wins).map(|(wins, random)| Skill {
        bot,
        wins,
        random_wins: Some(random),
    }))
}
