//! All that one `balance` measures: each number of players, for each combination of settings.

use std::collections::BTreeMap;

use super::SECOND;
use super::effect::Effect;
use super::experiment::{Experiment, Length};
use super::findings::{Suspect, of_cards, of_strategies_and_lead};
use super::lead::Lead;
use super::mend::Mender;
use super::strategies::{Contest, Matrix};
use super::tune::Search;
use crate::diag::{Finding, Result};
use crate::game::{ComponentKind, Game, Setting};
use crate::playtest::{
    Agent, Bot, Concern, Estimate, ONE_LOOK, Plan, RowId, Series, Setup, Watch, combinations,
    judge, player_counts,
};

/// The half-width that intervals of effects are played down to, and the games that the lead and the targets get at least.
const PRECISION: f64 = 0.03;
const FEWEST_GAMES: u64 = 4_000;
/// The work for the cards, the strategies, the skill and the hints, at all numbers of players together.
const FOR_CARDS: u64 = 8 * SECOND;
const FOR_STRATEGIES: u64 = 2 * SECOND;
const FOR_SKILL: u64 = SECOND / 2;
const FOR_HINTS: u64 = 8 * SECOND;

pub struct Assessment {
    pub seed: u64,
    /// One for each combination of `--vary`, or else one. Each has at least one run.
    pub trials: Vec<Trial>,
    /// With `--tune`, whose answer is the only trial.
    pub search: Option<Search>,
    pub was_stopped: bool,
}

pub struct Trial {
    pub game: Game,
    pub settings: Vec<Setting>,
    /// Whether the engine follows the pieces.
    pub knows_pieces: bool,
    pub runs: Vec<Run>,
    pub findings: Vec<Finding>,
}

pub struct Run {
    pub bots: Vec<Bot>,
    pub games: u64,
    /// The largest effect first, and last those that were not measured.
    pub cards: Vec<Card>,
    pub has_rivals: bool,
    pub lead: Option<Lead>,
    pub matrix: Option<Matrix>,
    pub skill: Option<Skill>,
    /// The other targets of `[playtest]` that it misses.
    pub concerns: Vec<Concern>,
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

impl Run {
    /// "3 players"
    pub fn table(&self) -> String {
        player_counts(&[self.bots.len()])
    }
}

impl Trial {
    pub fn meets_targets(&self) -> bool {
        self.findings.is_empty() && self.runs.iter().all(|run| run.concerns.is_empty())
    }
}

pub fn assess(game: &Game, plan: &Plan, watch: Watch) -> Result<Assessment> {
    let all = combinations(&plan.vary)?;
    let mut trials = Vec::new();
    // One that cannot be played is found before time is spent on the rest.
    all.iter()
        .try_for_each(|settings| plan.set_up(game, settings).map(drop))?;
    for settings in all.into_iter().take_while(|_| !watch.is_stopped()) {
        trials.extend(measure(game, plan, settings, plan.seed, watch)?.map(|(trial, _)| trial));
    }
    Ok(Assessment {
        seed: plan.seed,
        trials,
        search: None,
        was_stopped: watch.is_stopped(),
    })
}

/// Also gives the agents of each table. `None` if it was stopped before any game ended.
pub fn measure(
    game: &Game,
    plan: &Plan,
    settings: Vec<Setting>,
    seed: u64,
    watch: Watch,
) -> Result<Option<(Trial, Vec<Vec<Agent>>)>> {
    let Setup {
        game,
        ruleset,
        tables,
    } = plan.set_up(game, &settings)?;
    let knows_pieces = ruleset.game_type().knows_pieces;
    let mut contenders: Vec<Bot> = ruleset
        .strategies()?
        .into_iter()
        .map(Bot::Strategy)
        .collect();
    contenders.push(if knows_pieces {
        Bot::Learnt(None)
    } else {
        Bot::Greedy
    });
    // A `learnt:N` at the table is the one to compare with.
    if let Some(learnt) = tables
        .iter()
        .flatten()
        .find(|bot| knows_pieces && matches!(bot, Bot::Learnt(_)))
    {
        contenders.splice(contenders.len() - 1.., [learnt.clone()]);
    }
    let skilled = plan
        .skill
        .clone()
        .unwrap_or_else(|| contenders[contenders.len() - 1].clone());
    let length = |work: u64| {
        plan.games
            .map_or(Length::Work(work / tables.len() as u64), Length::Games)
    };

    let mut runs = Vec::new();
    let mut seated = Vec::new();
    for bots in &tables {
        let wanted = [&bots[..], &contenders[..], std::slice::from_ref(&skilled)].concat();
        let all = Agent::prepare(&game, &ruleset, &wanted, bots.len(), seed, watch)?;
        let (agents, others) = all.split_at(bots.len());
        let series = Series {
            game: &game,
            ruleset: &ruleset,
            agents,
            seed,
            examines: false,
        };
        let Some(mut run) = measure_cards(series, length(FOR_CARDS), watch)? else {
            break;
        };
        let watch = Watch {
            records: None,
            ..watch
        };
        let contest = Contest {
            series,
            has_rivals: run.has_rivals,
            length: length(FOR_STRATEGIES),
            watch,
        };
        if knows_pieces {
            run.matrix = contest.matrix(&others[..contenders.len()])?;
        }
        run.skill = measure_skill(
            Contest {
                length: length(FOR_SKILL),
                ..contest
            },
            &others[contenders.len()],
        )?;
        runs.push(run);
        seated.push(agents.to_vec());
    }

    let suspects = runs.iter().zip(&seated).flat_map(|(run, agents)| {
        let series = Series {
            game: &game,
            ruleset: &ruleset,
            agents,
            seed,
            examines: false,
        };
        run.cards.iter().filter_map(move |card| {
            Some(Suspect {
                series,
                row: card.row,
                effect: card.effect.clone()?,
            })
        })
    });
    let mut findings = of_cards(suspects.collect(), &mut Mender::new(FOR_HINTS, watch));
    findings.extend(of_strategies_and_lead(&game, &runs));
    Ok((!runs.is_empty()).then_some((
        Trial {
            game,
            settings,
            knows_pieces,
            runs,
            findings,
        },
        seated,
    )))
}

/// A run with all that one experiment shows. `None` if it was stopped before any game ended.
pub fn measure_cards(series: Series, length: Length, watch: Watch) -> Result<Option<Run>> {
    let mut experiment = Experiment::new(series)?;
    let is_precise = |experiment: &Experiment| {
        experiment.plain.games >= FEWEST_GAMES
            && experiment
                .effects(1)
                .values()
                .all(|effect| effect.reach() <= PRECISION)
    };
    experiment.play(length, watch, is_precise)?;
    if experiment.plain.games == 0 {
        Ok(None)
    } else {
        summarise(series, &experiment).map(Some)
    }
}

pub fn summarise(series: Series, experiment: &Experiment) -> Result<Run> {
    let game = series.game;
    let has_rivals = experiment.seen.has_rivals;
    let mut effects: BTreeMap<RowId, Effect> = experiment.effects(1);
    let card = |row: RowId| {
        let [offered, chosen] = experiment.uses(row);
        let effect = effects.remove(&row);
        let is_listed = effect.is_some() || game.components[row.0].kind == ComponentKind::Deck;
        is_listed.then_some(Card {
            row,
            offered,
            chosen,
            effect,
        })
    };
    let mut cards: Vec<Card> = game.all_rows().into_iter().filter_map(card).collect();
    let size = |card: &Card| {
        card.effect
            .as_ref()
            .map_or(f64::NEG_INFINITY, |effect| effect.change.value)
    };
    cards.sort_by(|a, b| size(b).total_cmp(&size(a)));
    let lead = Some(experiment.seen.lead.clone())
        .filter(|lead| has_rivals && lead.halfway_leader_wins().is_some());
    let bots = series.bots();
    let concerns = judge(
        &experiment.plain,
        &bots,
        &series.seat_names()?,
        &game.playtest,
        ONE_LOOK,
    );
    Ok(Run {
        bots,
        games: experiment.games(),
        cards,
        has_rivals,
        lead,
        matrix: None,
        skill: None,
        concerns,
    })
}

fn measure_skill(contest: Contest, agent: &Agent) -> Result<Option<Skill>> {
    let bot = agent.bot.clone();
    let random = &Agent::RANDOM;
    if contest.has_rivals {
        return Ok(contest
            .share([agent, random], 1, ONE_LOOK)?
            .map(|wins| Skill {
                bot,
                wins,
                random_wins: None,
            }));
    }
    let alone = |agent| contest.share([agent, agent], 2, ONE_LOOK);
    Ok(alone(agent)?
        .zip(alone(random)?)
        .map(|(wins, random)| Skill {
            bot,
            wins,
            random_wins: Some(random),
        }))
}
