//! `--tune`: searches for the setting that best meets `[playtest]`.
//!
//! Settings race: each plays a few games, the better third plays on with more, and so on. The first race is among
//! settings from all over, and each later one among the values of one number, with the others as in the best so far.

use std::str::FromStr;

use super::SECOND;
use super::assessment::{Assessment, Run, Trial, measure, measure_cards, summarise};
use super::experiment::{Experiment, Length};
use crate::diag::{Finding, Findings, Location, Result, suggest};
use crate::game::{Game, Setting, path_keys};
use crate::playtest::{Agent, Axis, Estimate, Plan, Series, Setup, Tally, Watch, variant_block};
use crate::rules::{Rng, Stream};

const MOST_VALUES: u64 = 100_000;
/// The settings in a first race, and the values of one number in a later one.
const FIELD: usize = 81;
const VALUES_A_RACE: usize = 12;
/// The work of a whole search, of which one race gets a part.
const BUDGET: u64 = 45 * SECOND;
const RACES: u64 = 18;
/// In a race's first round. Each later one has three times as many.
const MOST_FIRST_GAMES: u64 = 400;
const MOST_GAMES: u64 = 12_000;
/// What lying at the edge of a target costs, beside missing it by a point. The middle is safer from noise.
const EDGE: f64 = 0.02;

/// One key, and the values that it may take.
#[derive(Clone, Debug)]
pub struct Dial(Vec<Setting>);

impl FromStr for Dial {
    type Err = String;

    fn from_str(text: &str) -> std::result::Result<Dial, String> {
        let usage =
            || "write it as path=1..40 or path=a,b, such as rules.hand_size=3..7".to_owned();
        let values = text.parse::<Axis>().map_err(|_| usage())?.into_values();
        let mut all = Vec::new();
        for setting in values {
            let range = setting
                .value
                .split_once("..")
                .filter(|_| !setting.value.contains(['"', '\'', '/']));
            let Some((first, last)) = range else {
                all.push(setting);
                continue;
            };
            match [first, last.trim_start_matches('=')].map(|end| end.trim().parse::<i64>()) {
                [Ok(first), Ok(last)]
                    if first <= last && last.abs_diff(first) < MOST_VALUES - all.len() as u64 =>
                {
                    all.extend((first..=last).map(|value| Setting::new(&setting.path, value)));
                }
                _ => {
                    return Err(format!(
                        "a range has up to {MOST_VALUES} whole numbers, the lower first, as in 1..40"
                    ));
                }
            }
        }
        Ok(Dial(all))
    }
}

pub struct Search {
    pub settings_tried: usize,
    pub games: u64,
    /// Whether every setting was tried.
    pub is_whole: bool,
    pub variant_block: String,
}

/// For each dial, the index of its value.
type Point = Vec<usize>;

struct Searcher<'a> {
    game: &'a Game,
    plan: &'a Plan,
    dials: &'a [Dial],
    /// For each number of players. They are trained once, and not for each setting.
    agents: Vec<Vec<Agent>>,
    watch: Watch<'a>,
    rng: Rng,
    tried: Vec<Point>,
    games: u64,
    work: u64,
    first_fault: Option<Findings>,
}

/// How far a setting is from the targets, and that with how near it is to their edges.
#[derive(Clone, Copy)]
struct Loss {
    miss: f64,
    all: f64,
}

pub fn tune(game: &Game, plan: &Plan, dials: &[Dial], watch: Watch) -> Result<Assessment> {
    require_keys(game, dials)?;
    let Setup {
        game: base,
        ruleset,
        tables,
    } = plan.set_up(game, &[])?;
    let prepare =
        |bots: &Vec<_>| Agent::prepare(&base, &ruleset, bots, bots.len(), plan.seed, watch);
    let mut searcher = Searcher {
        game,
        plan,
        dials,
        agents: tables.iter().map(prepare).collect::<Result<_>>()?,
        watch: Watch {
            records: None,
            ..watch
        },
        rng: Rng::new(plan.seed, 0, Stream::Audit),
        tried: Vec::new(),
        games: 0,
        work: 0,
        first_fault: None,
    };
    let mut seed = plan.seed;
    let mut answer = None;
    for is_last in [false, true] {
        let Some(best) = searcher.search(if is_last { BUDGET / 2 } else { BUDGET })? else {
            break;
        };
        // The best of many owes something to luck, so it is measured again. If stopped, that is kept short.
        seed = seed.wrapping_add(1);
        let settings = searcher.settings(&best);
        let measured = match watch.is_stopped() {
            true => searcher
                .measure_briefly(settings, seed)?
                .map(|trial| (trial, Vec::new())),
            false => measure(
                game,
                plan,
                settings,
                seed,
                if is_last { searcher.watch } else { watch },
            )?,
        };
        let Some((trial, agents)) = measured else {
            break;
        };
        // Bots that learnt another setting may have misjudged this one, so those that have now learnt it search again.
        let may_improve =
            !trial.meets_targets() && agents.iter().any(|agents| Agent::training_work(agents) > 0);
        answer = Some((trial, seed));
        if !may_improve || watch.is_stopped() {
            break;
        }
        searcher.agents = agents;
    }
    let search = answer.as_ref().map(|(trial, _)| Search {
        settings_tried: searcher.tried.len(),
        games: searcher.games,
        is_whole: searcher.size() == searcher.tried.len(),
        variant_block: variant_block(game, &trial.settings),
    });
    let seed = answer.as_ref().map_or(seed, |(_, seed)| *seed);
    let trials = answer.into_iter().map(|(trial, _)| trial).collect();
    Ok(Assessment {
        seed,
        trials,
        search,
        was_stopped: watch.is_stopped(),
    })
}

/// A script's options may have any name, so a mistyped one would be tuned in vain.
fn require_keys(game: &Game, dials: &[Dial]) -> Result<()> {
    for (index, Dial(values)) in dials.iter().enumerate() {
        let path = &values[0].path;
        let options = &game.rules.values;
        let refusal = match &path_keys(path).collect::<Vec<_>>()[..] {
            _ if dials[..index]
                .iter()
                .any(|earlier| earlier.0[0].path == *path) =>
            {
                Finding::invalid(format!("`{path}` is tuned twice"))
                    .hint("give all its values at once")
            }
            ["rules", name] if options.get(name).is_none() => {
                Finding::invalid(format!("[rules] has no `{name}` to tune"))
                    .hint(suggest(name, options.iter().map(|(name, _)| name)))
            }
            _ => continue,
        };
        return Err(refusal.at(&Location::file_named("--tune")).into());
    }
    Ok(())
}

impl Searcher<'_> {
    fn size(&self) -> usize {
        self.dials
            .iter()
            .fold(1, |size, dial| size.saturating_mul(dial.0.len()))
    }

    fn settings(&self, point: &Point) -> Vec<Setting> {
        self.dials
            .iter()
            .zip(point)
            .map(|(dial, index)| dial.0[*index].clone())
            .collect()
    }

    /// `None` if it was stopped before any game ended.
    fn search(&mut self, budget: u64) -> Result<Option<Point>> {
        let until = self.work + budget;
        if self.size() <= FIELD {
            let point = |number: usize| {
                let digit = |rest: &mut usize, dial: &Dial| {
                    Some(std::mem::replace(rest, *rest / dial.0.len()) % dial.0.len())
                };
                self.dials.iter().scan(number, digit).collect()
            };
            let best = self.race((0..self.size()).map(point).collect(), budget / 3, 1);
            return self.settled(best);
        }
        let mut best: Option<(Point, Loss)> = None;
        while self.work < until
            && !self.watch.is_stopped()
            && best.as_ref().is_none_or(|(_, loss)| loss.miss > 0.0)
        {
            let field = (0..FIELD)
                .map(|_| {
                    self.dials
                        .iter()
                        .map(|dial| self.rng.below(dial.0.len()))
                        .collect()
                })
                .collect();
            let Some(start) = self.race(field, 3 * budget / RACES, 1) else {
                break;
            };
            let found = self.descend(start, budget / RACES, until);
            best = best
                .into_iter()
                .chain([found])
                .min_by(|a, b| a.1.all.total_cmp(&b.1.all));
        }
        self.settled(best)
    }

    fn settled(&mut self, best: Option<(Point, Loss)>) -> Result<Option<Point>> {
        match (best, self.first_fault.take()) {
            (None, Some(fault)) => Err(fault),
            (best, _) => Ok(best.map(|(point, _)| point)),
        }
    }

    /// Turns one dial at a time, and then two at once, until a whole pass changes nothing or the targets are met.
    fn descend(&mut self, mut best: (Point, Loss), work: u64, until: u64) -> (Point, Loss) {
        for pass in 0.. {
            let before = best.0.clone();
            for dial in 0..=self.dials.len() {
                if self.work >= until || self.watch.is_stopped() {
                    return best;
                }
                let field = if dial < self.dials.len() {
                    self.along(&best.0, dial, pass)
                } else {
                    self.around(&best.0)
                };
                best = self.race(field, work, 3).unwrap_or(best);
            }
            let is_coarse = self.dials.iter().any(|dial| spacing(dial, pass) > 1);
            if best.1.miss == 0.0 || best.0 == before && !is_coarse {
                break;
            }
        }
        best
    }

    /// The point itself, and others that differ in one dial: farther apart in an earlier pass.
    fn along(&self, point: &Point, dial: usize, pass: u32) -> Vec<Point> {
        let spacing = spacing(&self.dials[dial], pass);
        let own = point[dial];
        let mut values: Vec<usize> = (own % spacing..self.dials[dial].0.len())
            .step_by(spacing)
            .collect();
        values.sort_by_key(|value| value.abs_diff(own));
        let with = |value| [&point[..dial], &[value][..], &point[dial + 1..]].concat();
        values.into_iter().take(VALUES_A_RACE).map(with).collect()
    }

    /// The point itself, and others a step away in two dials, since two numbers may have to move together.
    fn around(&mut self, point: &Point) -> Vec<Point> {
        let mut field = vec![point.clone(); 2 * VALUES_A_RACE];
        for other in &mut field[1..] {
            for _ in 0..2 {
                let dial = self.rng.below(other.len());
                other[dial] = (other[dial] + 2 * self.rng.below(2))
                    .saturating_sub(1)
                    .min(self.dials[dial].0.len() - 1);
            }
        }
        field
    }

    /// The winner, if any setting makes a game. The first round has up to `scale` times the usual games.
    fn race(&mut self, field: Vec<Point>, work: u64, scale: u64) -> Option<(Point, Loss)> {
        let mut field: Vec<Point> = field
            .into_iter()
            .collect::<indexmap::IndexSet<_>>()
            .into_iter()
            .collect();
        let rounds = u64::from(field.len().max(3).ilog(3)) + 1;
        let mut games = MOST_FIRST_GAMES * scale;
        let mut best = None;
        for _ in 0..rounds {
            let share = work / rounds / field.len() as u64;
            let loss = |point: Point| {
                Some((
                    point.clone(),
                    self.loss(&point, share, games.min(MOST_GAMES))?,
                ))
            };
            let mut ranked: Vec<(Point, Loss)> = field.into_iter().filter_map(loss).collect();
            ranked.sort_by(|a, b| a.1.all.total_cmp(&b.1.all));
            best = ranked.first().cloned().or(best);
            if ranked.len() < 2 || self.watch.is_stopped() {
                break;
            }
            ranked.truncate(ranked.len().div_ceil(3).max(2));
            field = ranked.into_iter().map(|(point, _)| point).collect();
            games = games * 3;
        }
        best
    }

    /// `None` if the setting makes no game, or the search was stopped.
    fn loss(&mut self, point: &Point, work: u64, games: u64) -> Option<Loss> {
        if self.watch.is_stopped() {
            return None;
        } else if !self.tried.contains(point) {
            self.tried.push(point.clone());
        }
        // Reading the game again costs something too.
        self.work += SECOND / 200;
        let loss = self
            .play(point, work, games)
            .map_err(|fault| _ = self.first_fault.get_or_insert(fault));
        loss.ok().filter(|_| !self.watch.is_stopped())
    }

    fn play(&mut self, point: &Point, work: u64, games: u64) -> Result<Loss> {
        let Setup {
            game,
            ruleset,
            tables,
        } = self.plan.set_up(self.game, &self.settings(point))?;
        let mut sum = Loss {
            miss: 0.0,
            all: 0.0,
        };
        let games = self.plan.games.map_or(games, |most| most.min(games));
        for bots in &tables {
            let agents = match self.agents.iter().find(|agents| agents.len() == bots.len()) {
                Some(agents) => Agent::adapted(agents, &game, &ruleset)?,
                None => Agent::prepare(
                    &game,
                    &ruleset,
                    bots,
                    bots.len(),
                    self.plan.seed,
                    self.watch,
                )?,
            };
            let series = Series {
                game: &game,
                ruleset: &ruleset,
                agents: &agents,
                seed: self.plan.seed,
                examines: false,
            };
            let mut experiment = Experiment::new(series)?;
            experiment.play(
                Length::Work(work / tables.len() as u64),
                self.watch,
                |played| played.games() >= games,
            )?;
            (self.games, self.work) =
                (self.games + experiment.games(), self.work + experiment.work);
            let Loss { miss, all } =
                loss_of(&game, &summarise(series, &experiment)?, &experiment.plain);
            sum = Loss {
                miss: sum.miss + miss,
                all: sum.all + all,
            };
        }
        Ok(sum)
    }

    /// After Ctrl-C: a few games, by the bots that there are.
    fn measure_briefly(&self, settings: Vec<Setting>, seed: u64) -> Result<Option<Trial>> {
        let Setup { game, ruleset, .. } = self.plan.set_up(self.game, &settings)?;
        let length = Length::Work(SECOND / 2 / self.agents.len() as u64);
        let mut runs = Vec::new();
        for agents in self
            .agents
            .iter()
            .filter(|agents| game.players.contains(&agents.len()))
        {
            let agents = Agent::adapted(agents, &game, &ruleset)?;
            let series = Series {
                game: &game,
                ruleset: &ruleset,
                agents: &agents,
                seed,
                examines: false,
            };
            runs.extend(measure_cards(series, length, Watch::default())?);
        }
        let knows_pieces = ruleset.game_type().knows_pieces;
        Ok((!runs.is_empty()).then_some(Trial {
            game,
            settings,
            knows_pieces,
            runs,
            findings: Vec::new(),
        }))
    }
}

/// How many values apart those of one race lie.
fn spacing(dial: &Dial, pass: u32) -> usize {
    (dial.0.len().div_ceil(VALUES_A_RACE) / 5usize.saturating_pow(pass)).max(1)
}

fn loss_of(game: &Game, run: &Run, tally: &Tally) -> Loss {
    let targets = &game.playtest;
    let effects = || run.cards.iter().filter_map(|card| card.effect.as_ref());
    // Less about one standard error, or the noise of many cards would drown the rest.
    let sizes =
        || effects().map(|effect| (effect.change.value.abs() - effect.reach() / 3.0).max(0.0));
    let halfway = run
        .lead
        .as_ref()
        .and_then(|lead| lead.halfway_leader_wins());
    let miss = run
        .concerns
        .iter()
        .map(|concern| concern.distance)
        .sum::<f64>()
        + sizes()
            .map(|size| (size - targets.card_gap).max(0.0))
            .sum::<f64>()
        + halfway.map_or(0.0, |wins| (wins.value - targets.runaway).max(0.0));

    let around = |most: f64| Some([-most, most]);
    let value = |estimate: Estimate| estimate.value;
    let figures = [
        (Some(tally.share(tally.won()).value), targets.win_rate),
        (tally.median_rounds().map(value), targets.rounds),
        (Some(tally.seat_gap().value), around(targets.seat_gap)),
        (
            effects()
                .map(|effect| effect.change.value.abs())
                .reduce(f64::max),
            around(targets.card_gap),
        ),
        (
            halfway.map(|wins| wins.value.max(0.5) - 0.5),
            around(targets.runaway - 0.5),
        ),
    ];
    let off_centre = |(figure, range): (Option<f64>, Option<[f64; 2]>)| {
        let [least, most] = range.filter(|[least, most]| least < most)?;
        Some(
            ((2.0 * figure? - least - most) / (most - least))
                .powi(2)
                .min(1.0),
        )
    };
    Loss {
        miss,
        all: miss + EDGE * figures.into_iter().filter_map(off_centre).sum::<f64>(),
    }
}
