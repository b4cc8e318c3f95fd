//! Keeps every choice of some games, to suggest plans and to tell who follows one.

use std::collections::BTreeMap;

use crate::diag::Result;
use crate::playtest::experiment::{Budget, Contest, Experiment};
use crate::playtest::{Agent, Ending, Listener, Move, Object, Plan, Series, Watch};
use crate::rules::{Choice, End};

/// What keeping one option costs, as `Tally::work` counts.
const OPTION_WORK: u64 = 8;

#[derive(Clone)]
pub struct Decision {
    pub seat: usize,
    /// At least two, and no two alike.
    offered: Vec<Move>,
    pub chosen: Move,
}

#[derive(Clone)]
pub struct GameLog {
    number: u64,
    pub end: End,
    pub turns: u32,
    has_scores: bool,
    pub decisions: Vec<Decision>,
}

/// How a move fared, where there was another to make.
#[derive(Clone, Copy, Default)]
pub struct MoveRecord {
    pub offered: u64,
    pub chosen: u64,
    /// The sum of the chooser's reward above an even one, each time that it was chosen.
    gain: f64,
}

impl MoveRecord {
    /// How far choosing it goes with winning, in about its standard errors.
    pub fn promise(&self) -> f64 {
        self.gain / (self.chosen.max(1) as f64).sqrt()
    }

    pub fn pick_rate(&self) -> f64 {
        self.chosen as f64 / (self.offered + 2) as f64
    }
}

/// How the players of a survey stand to a plan, at the choices where it makes a difference.
pub struct Adherence {
    /// The number of such choices that a seat has in a game.
    pub occasions: f64,
    /// The share of them in which they did as it says.
    pub rate: f64,
    /// The mean number of other moves on offer.
    pub alternatives: f64,
}

pub struct Survey {
    pub players: usize,
    pub keeps_score: bool,
    /// In the order of their numbers.
    pub logs: Vec<GameLog>,
    /// With an entry too for each verb that has options, whichever is taken.
    pub moves: BTreeMap<Move, MoveRecord>,
    work: u64,
}

impl Survey {
    /// With `agent` in every seat.
    pub fn of(contest: Contest, agent: &Agent, budget: Budget) -> Result<Survey> {
        let players = contest.series.agents.len();
        let agents = vec![agent.clone(); players];
        let mut logging = Logging {
            series: Series {
                agents: &agents,
                ..contest.series
            },
            logs: Vec::new(),
            work: 0,
        };
        logging.play(budget, contest.watch)?;
        let mut logs = logging.logs;
        logs.sort_by_key(|log| log.number);
        Ok(Survey {
            players,
            keeps_score: logs.iter().any(|log| log.has_scores),
            moves: records(&logs, players),
            logs,
            work: logging.work,
        })
    }

    pub fn games(&self) -> u64 {
        self.logs.len() as u64
    }

    pub fn work_per_game(&self) -> u64 {
        (self.work / self.games().max(1)).max(1)
    }

    /// A count, for each seat of each game.
    pub fn per_seat(&self, count: u64) -> f64 {
        count as f64 / (self.logs.len() * self.players).max(1) as f64
    }

    pub fn adherence(&self, plan: &Plan) -> Adherence {
        let is_wanted = |offer: &Move| plan.moves().any(|own| own.covers(offer));
        let mut occasions = 0;
        let mut followed = 0;
        let mut alternatives = 0;
        for decision in self.logs.iter().flat_map(|log| &log.decisions) {
            let others = decision.offered.iter().filter(|offer| !is_wanted(offer));
            let others = others.count();
            if (1..decision.offered.len()).contains(&others) {
                occasions += 1;
                followed += u64::from(is_wanted(&decision.chosen));
                alternatives += others;
            }
        }
        Adherence {
            occasions: self.per_seat(occasions),
            rate: followed as f64 / occasions.max(1) as f64,
            alternatives: alternatives as f64 / occasions.max(1) as f64,
        }
    }

    /// The moves that `is_wanted` lets through, the highest by `measure` first.
    pub fn ranked(
        &self,
        measure: fn(&MoveRecord) -> f64,
        is_wanted: impl Fn(&Move, &MoveRecord) -> bool,
    ) -> Vec<Move> {
        let mut moves: Vec<_> = self.moves.iter().collect();
        moves.retain(|(own, record)| is_wanted(own, record));
        moves.sort_by(|a, b| measure(b.1).total_cmp(&measure(a.1)));
        moves.into_iter().map(|(own, _)| own.clone()).collect()
    }
}

fn records(logs: &[GameLog], players: usize) -> BTreeMap<Move, MoveRecord> {
    let mut records = BTreeMap::<Move, MoveRecord>::new();
    for log in logs {
        for decision in &log.decisions {
            let offered = &decision.offered;
            let mut moves = offered.clone();
            moves.retain(|offer| offer.object != Object::Any);
            if offered[0].verb != offered[offered.len() - 1].verb {
                let verbs = offered.chunk_by(|a, b| a.verb == b.verb);
                let with_options = verbs.filter(|same| same[0].object != Object::Nothing);
                moves.extend(with_options.map(|same| same[0].with_any_option()));
            }
            for offer in moves {
                let is_chosen = offer.covers(&decision.chosen);
                let record = records.entry(offer).or_default();
                record.offered += 1;
                if is_chosen {
                    record.chosen += 1;
                    record.gain += log.end.reward(decision.seat, players) - 1.0 / players as f64;
                }
            }
        }
    }
    records
}

struct Logging<'a> {
    series: Series<'a>,
    logs: Vec<GameLog>,
    work: u64,
}

impl Experiment for Logging<'_> {
    fn games(&self) -> u64 {
        self.logs.len() as u64
    }

    fn work(&self) -> u64 {
        self.work
    }

    fn play_round(&mut self, games: u64, watch: Watch) -> Result<()> {
        let mut loggers = vec![Logger::default(); rayon::current_num_threads()];
        let numbers = self.games()..self.games() + games;
        let tally = self
            .series
            .play_with_listeners(numbers, watch, &mut loggers)?;
        self.work += tally.work + OPTION_WORK * tally.choices;
        self.logs
            .extend(loggers.into_iter().flat_map(|logger| logger.logs));
        Ok(())
    }
}

#[derive(Clone, Default)]
struct Logger {
    decisions: Vec<Decision>,
    logs: Vec<GameLog>,
}

impl Listener for Logger {
    fn wants_events(&self) -> bool {
        false
    }

    fn review(
        &mut self,
        seat: usize,
        actions: usize,
        picked: usize,
        choice: &dyn Fn(usize) -> Choice,
    ) -> usize {
        let mut offered: Vec<Move> = (0..actions).map(|at| Move::of(&choice(at))).collect();
        let chosen = offered[picked].clone();
        offered.sort_unstable();
        offered.dedup();
        if offered.len() > 1 {
            self.decisions.push(Decision {
                seat,
                offered,
                chosen,
            });
        }
        picked
    }

    fn end(&mut self, ending: Ending) {
        self.logs.push(GameLog {
            number: ending.game,
            end: ending.end,
            turns: ending.turns,
            has_scores: ending.scores.iter().any(|score| *score != 0.0),
            decisions: std::mem::take(&mut self.decisions),
        });
    }
}
