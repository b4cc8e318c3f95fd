//! `--tune`: searches for the setting that best meets `[playtest]`.
//!
//! A small space is one race. A larger one is searched by coordinate descent with random restarts:
//! the first race is among settings from all over, and each later one among the values of one
//! parameter, with the others as in the best so far.

use std::collections::BTreeSet;
use std::str::FromStr;

use indexmap::IndexSet;

use super::assessment::{
    Assessment, Measurement, Trial, assess, measure, measure_cards, summarise,
};
use super::cards::CardExperiment;
use crate::diag::{Finding, Findings, Location, Result, suggest};
use crate::game::{Game, Setting, path_keys};
use crate::playtest::experiment::{Budget, Experiment, Race, Verdict, presets};
use crate::playtest::{
    Agent, Axis, ChangedKeys, Roster, Series, Setup, StudyOptions, UnreadKey, Watch, league,
    variant_block,
};
use crate::rules::{Rng, Stream};

const MAX_VALUES: u64 = 100_000;
/// The settings in a first race, and the values of one number in a later one.
const MAX_FIELD: usize = 81;
const VALUES_PER_RACE: usize = 12;
/// The shares of a search's work for a race among all settings, among a sample, and in a descent.
const WHOLE_RACE_PARTS: usize = 3;
const SAMPLE_RACE_PARTS: usize = 6;
const DESCENT_RACE_PARTS: usize = 18;
/// Neighbours differ little, so their heats have so many times the usual games.
const DESCENT_GAMES_FACTOR: u64 = 3;
/// Each pass of a descent tries values so many times closer together.
const REFINEMENT: usize = 5;
/// What lying at the edge of a target costs, beside missing it by a point. The middle is safer from
/// noise.
const EDGE_PENALTY: f64 = 0.02;

/// One key, and the values that it may take.
#[derive(Clone, Debug)]
pub struct Parameter(Vec<Setting>);

impl FromStr for Parameter {
    type Err = String;

    fn from_str(text: &str) -> std::result::Result<Parameter, String> {
        let usage =
            || "write it as path=1..40 or path=a,b, such as rules.hand_size=3..7".to_owned();
        let values = text.parse::<Axis>().map_err(|_| usage())?.into_values();
        let mut all = Vec::new();
        for setting in values {
            let is_text = setting.value.contains(['"', '\'', '/']);
            let range = if is_text {
                None
            } else {
                setting.value.split_once("..")
            };
            let Some((first, last)) = range else {
                all.push(setting);
                continue;
            };
            match [first, last.trim_start_matches('=')].map(|end| end.trim().parse::<i64>()) {
                [Ok(first), Ok(last)]
                    if first <= last && last.abs_diff(first) < MAX_VALUES - all.len() as u64 =>
                {
                    all.extend((first..=last).map(|value| Setting::new(&setting.path, value)));
                }
                _ => {
                    return Err(format!(
                        "a range has up to {MAX_VALUES} whole numbers, the lower first, as in 1..40"
                    ));
                }
            }
        }
        Ok(Parameter(all))
    }
}

/// What a search did, and its answer.
pub struct Tuning {
    pub settings_tried: usize,
    pub games: u64,
    /// Whether every setting was tried.
    pub is_whole: bool,
    pub variant_block: String,
}

/// For each parameter, the index of its value.
type Point = Vec<usize>;

struct Tuner<'a> {
    game: &'a Game,
    options: &'a StudyOptions,
    parameters: &'a [Parameter],
    /// For each number of players. They are trained once, and not for each setting.
    agents: Vec<Vec<Agent>>,
    watch: Watch<'a>,
    rng: Rng,
    tried: IndexSet<Point>,
    games: u64,
    /// What is left for the search under way.
    budget: Budget,
    /// Reported if no setting makes a game.
    first_fault: Option<Findings>,
    /// The keys of `[rules]` that any of its games has read.
    read_options: BTreeSet<String>,
}

#[derive(Clone, Copy, Default)]
struct Loss {
    /// How far a setting is from the targets.
    miss: f64,
    /// That, with a little for lying near their edges.
    total: f64,
}

/// Also gives the keys that no game reads. If there are any, it measures the game as it stands.
pub fn tune(
    game: &Game,
    options: &StudyOptions,
    parameters: &[Parameter],
    watch: Watch,
) -> Result<(Assessment, Vec<UnreadKey>)> {
    require_keys(game, parameters)?;
    let keys = ChangedKeys {
        game,
        options,
        axes: parameters
            .iter()
            .map(|parameter| &parameter.0[..])
            .collect(),
        flag: "--tune",
    };
    let untuned = |unread| Ok((assess(game, options, watch)?, unread));
    let unmentioned = keys.unread(None);
    if !unmentioned.is_empty() {
        return untuned(unmentioned);
    }
    let base = options.set_up(game, &[])?;
    let counts = base.lineups.iter().map(Vec::len);
    let mut roster = Roster::new(&base.game, &base.ruleset, counts, options.seed, watch)
        .with_training(presets::BALANCE_TRAINING_PER_CENT);
    let budget = presets::LEAGUE.share(base.lineups.len());
    let prepare = |bots: &Vec<_>| {
        let seated = league::fill_seats(&mut roster, bots, base.are_named, budget);
        seated.map(|(agents, _)| agents)
    };
    let mut tuner = Tuner {
        game,
        options,
        parameters,
        agents: base.lineups.iter().map(prepare).collect::<Result<_>>()?,
        watch: watch.unrecorded(),
        rng: Rng::new(options.seed, 0, Stream::Audit),
        tried: IndexSet::new(),
        games: 0,
        budget: presets::TUNE,
        first_fault: None,
        read_options: BTreeSet::new(),
    };
    let mut seed = options.seed;
    let mut answer = None;
    // Only the measure after the first search is recorded.
    for (budget, watch) in [
        (presets::TUNE, watch),
        (presets::TUNE.share(2), watch.unrecorded()),
    ] {
        let Some(best) = tuner.search(budget)? else {
            break;
        };
        if answer.is_none() && !watch.is_stopped() {
            let unread = keys.unread(Some(&tuner.read_options));
            if !unread.is_empty() {
                return untuned(unread);
            }
        }
        // The best of many owes something to luck, so it is measured again on fresh deals.
        seed = seed.wrapping_add(1);
        let settings = tuner.settings(&best);
        let setup = options.set_up(game, &settings)?;
        let measured = if watch.is_stopped() {
            tuner
                .measure_briefly(setup, settings, seed)?
                .map(|trial| (trial, Vec::new()))
        } else {
            measure(setup, settings, options, seed, watch)?
        };
        let Some((trial, agents)) = measured else {
            break;
        };
        // Bots that learnt another setting may have misjudged this one, so those that have just
        // learnt it search again.
        let may_improve = !trial.meets_targets() && agents.iter().flatten().any(Agent::has_members);
        answer = Some((trial, seed));
        if !may_improve || watch.is_stopped() {
            break;
        }
        tuner.agents = agents;
    }
    let mut assessment = Assessment {
        seed,
        trials: Vec::new(),
        tuning: None,
        was_stopped: watch.is_stopped(),
    };
    if let Some((trial, seed)) = answer {
        assessment.seed = seed;
        assessment.tuning = Some(Tuning {
            settings_tried: tuner.tried.len(),
            games: tuner.games,
            is_whole: tuner.size() == tuner.tried.len(),
            variant_block: variant_block(game, &trial.settings),
        });
        assessment.trials.push(trial);
    }
    Ok((assessment, Vec::new()))
}

/// A script's options may have any name, so a mistyped one would be tuned in vain.
fn require_keys(game: &Game, parameters: &[Parameter]) -> Result<()> {
    for (index, Parameter(values)) in parameters.iter().enumerate() {
        let path = &values[0].path;
        let declared = &game.rules.values;
        let refusal = match &path_keys(path).collect::<Vec<_>>()[..] {
            _ if parameters[..index]
                .iter()
                .any(|earlier| earlier.0[0].path == *path) =>
            {
                Finding::invalid(format!("`{path}` is tuned twice"))
                    .hint("give all its values at once")
            }
            ["rules", name] if declared.get(name).is_none() => {
                Finding::invalid(format!("[rules] has no `{name}` to tune"))
                    .hint(suggest(name, declared.iter().map(|(name, _)| name)))
            }
            _ => continue,
        };
        return Err(refusal.at(&Location::file_named("--tune")).into());
    }
    Ok(())
}

impl Tuner<'_> {
    /// The number of settings that there are.
    fn size(&self) -> usize {
        self.parameters
            .iter()
            .fold(1, |size, parameter| size.saturating_mul(parameter.0.len()))
    }

    fn settings(&self, point: &Point) -> Vec<Setting> {
        self.parameters
            .iter()
            .zip(point)
            .map(|(parameter, index)| parameter.0[*index].clone())
            .collect()
    }

    /// The point with this number, where the first parameter changes fastest.
    fn nth_point(&self, mut number: usize) -> Point {
        let mut point = Vec::new();
        for Parameter(values) in self.parameters {
            point.push(number % values.len());
            number /= values.len();
        }
        point
    }

    fn random_point(&mut self) -> Point {
        self.parameters
            .iter()
            .map(|parameter| self.rng.below(parameter.0.len()))
            .collect()
    }

    fn must_stop(&self) -> bool {
        self.budget.is_spent() || self.watch.is_stopped()
    }

    /// `None` if it was stopped before any game ended.
    fn search(&mut self, budget: Budget) -> Result<Option<Point>> {
        self.budget = budget;
        let best = if self.size() <= MAX_FIELD {
            let field = (0..self.size())
                .map(|number| self.nth_point(number))
                .collect();
            self.race(field, budget.share(WHOLE_RACE_PARTS))?
        } else {
            self.descend_from_random_starts(budget)?
        };
        match (best, self.first_fault.take()) {
            (None, Some(fault)) => Err(fault),
            (best, _) => Ok(best.map(|(point, _)| point)),
        }
    }

    fn descend_from_random_starts(&mut self, budget: Budget) -> Result<Option<(Point, Loss)>> {
        let descent = Budget {
            max_games: DESCENT_GAMES_FACTOR * budget.max_games,
            ..budget.share(DESCENT_RACE_PARTS)
        };
        let mut best: Option<(Point, Loss)> = None;
        while !self.must_stop() && best.as_ref().is_none_or(|(_, loss)| loss.miss > 0.0) {
            let field = (0..MAX_FIELD).map(|_| self.random_point()).collect();
            let Some(start) = self.race(field, budget.share(SAMPLE_RACE_PARTS))? else {
                break;
            };
            let found = self.descend(start, descent)?;
            if best
                .as_ref()
                .is_none_or(|(_, loss)| found.1.total < loss.total)
            {
                best = Some(found);
            }
        }
        Ok(best)
    }

    /// Changes one parameter at a time, and then two at once, until a whole pass changes nothing or
    /// the targets are met. Each race gets `budget`.
    fn descend(&mut self, mut best: (Point, Loss), budget: Budget) -> Result<(Point, Loss)> {
        for pass in 0.. {
            let before = best.0.clone();
            for parameter in 0..=self.parameters.len() {
                if self.must_stop() {
                    return Ok(best);
                }
                let field = if parameter < self.parameters.len() {
                    self.along(&best.0, parameter, pass)
                } else {
                    self.around(&best.0)
                };
                best = self.race(field, budget)?.unwrap_or(best);
            }
            let is_coarse = self
                .parameters
                .iter()
                .any(|parameter| spacing(parameter, pass) > 1);
            if best.1.miss == 0.0 || best.0 == before && !is_coarse {
                break;
            }
        }
        Ok(best)
    }

    /// The point itself, and others that differ in one parameter: farther apart in an earlier pass.
    fn along(&self, point: &Point, parameter: usize, pass: u32) -> Vec<Point> {
        let spacing = spacing(&self.parameters[parameter], pass);
        let own = point[parameter];
        let mut values: Vec<usize> = (own % spacing..self.parameters[parameter].0.len())
            .step_by(spacing)
            .collect();
        values.sort_by_key(|value| value.abs_diff(own));
        let with = |value| [&point[..parameter], &[value][..], &point[parameter + 1..]].concat();
        values.into_iter().take(VALUES_PER_RACE).map(with).collect()
    }

    /// The point itself, and others a step away in two parameters, since two numbers may have to
    /// move together.
    fn around(&mut self, point: &Point) -> Vec<Point> {
        let mut field = vec![point.clone(); 2 * VALUES_PER_RACE];
        for other in &mut field[1..] {
            for _ in 0..2 {
                let parameter = self.rng.below(other.len());
                other[parameter] = (other[parameter] + 2 * self.rng.below(2))
                    .saturating_sub(1)
                    .min(self.parameters[parameter].0.len() - 1);
            }
        }
        field
    }

    /// The winner, if any setting makes a game.
    fn race(&mut self, field: Vec<Point>, budget: Budget) -> Result<Option<(Point, Loss)>> {
        let field: IndexSet<Point> = field.into_iter().collect();
        let standings = Race::halving(budget, field.len()).run(
            field.into_iter().collect(),
            self.watch,
            |point, budget| Ok(self.run_heat(point, budget)),
            |a, b| a.total.total_cmp(&b.total),
        )?;
        Ok(standings.into_iter().next())
    }

    fn run_heat(&mut self, point: &Point, budget: Budget) -> (Verdict<Point, Loss>, u64) {
        self.tried.insert(point.clone());
        let mut work = 0;
        let verdict = match self.loss(point, budget, &mut work) {
            Ok(_) if self.watch.is_stopped() => Verdict::Eliminated,
            Ok(loss) => Verdict::Scored(loss),
            Err(fault) => {
                self.first_fault.get_or_insert(fault);
                Verdict::Eliminated
            }
        };
        self.budget.spend(work + presets::RELOAD_WORK);
        (verdict, work)
    }

    /// A setting's loss over all numbers of players. What that takes is added to `work`.
    fn loss(&mut self, point: &Point, budget: Budget, work: &mut u64) -> Result<Loss> {
        let Setup {
            game,
            ruleset,
            lineups,
            ..
        } = self.options.set_up(self.game, &self.settings(point))?;
        let max_games = budget
            .max_games
            .min(presets::TUNE_MAX_GAMES)
            .min(self.options.games.unwrap_or(u64::MAX));
        let budget = Budget {
            max_games,
            ..budget.share(lineups.len())
        };
        let seed = self.options.seed;
        let mut sum = Loss::default();
        for bots in &lineups {
            let agents = match self.agents.iter().find(|agents| agents.len() == bots.len()) {
                Some(agents) => Agent::adapted(agents, &game, &ruleset)?,
                None => Agent::prepare(&game, &ruleset, bots, bots.len(), seed, self.watch)?,
            };
            let series = Series::new(&game, &ruleset, &agents, seed);
            let mut experiment = CardExperiment::new(series)?;
            experiment.play(budget, self.watch)?;
            self.games += experiment.games();
            *work += experiment.work();
            let measured = summarise(series, &experiment)?;
            let loss = loss_of(&game, &measured);
            self.read_options.extend(measured.run.coverage.read_options);
            sum.miss += loss.miss;
            sum.total += loss.total;
        }
        Ok(sum)
    }

    /// After Ctrl-C: a few games, by the bots that there are.
    fn measure_briefly(
        &self,
        setup: Setup,
        settings: Vec<Setting>,
        seed: u64,
    ) -> Result<Option<Trial>> {
        let Setup { game, ruleset, .. } = setup;
        let budget = presets::TUNE_STOPPED.share(self.agents.len());
        let mut runs = Vec::new();
        for agents in self
            .agents
            .iter()
            .filter(|agents| game.players.contains(&agents.len()))
        {
            let agents = Agent::adapted(agents, &game, &ruleset)?;
            let series = Series::new(&game, &ruleset, &agents, seed);
            runs.extend(measure_cards(series, budget, None, Watch::default())?);
        }
        let knows_pieces = ruleset.game_type().knows_pieces;
        Ok((!runs.is_empty()).then_some(Trial {
            game,
            settings,
            knows_pieces,
            runs,
            attempt: None,
            diagnoses: Vec::new(),
        }))
    }
}

/// How many values apart those of one race lie.
fn spacing(parameter: &Parameter, pass: u32) -> usize {
    (parameter.0.len().div_ceil(VALUES_PER_RACE) / REFINEMENT.saturating_pow(pass)).max(1)
}

fn loss_of(game: &Game, measured: &Measurement) -> Loss {
    let run = &measured.run;
    let targets = &run.targets;
    let tally = &run.tally;
    let effects = || {
        measured
            .cards
            .iter()
            .filter(|card| !card.is_excused(game))
            .filter_map(|card| card.effect.as_ref())
    };
    // Each effect is shrunk by its error, or the noise of many cards would drown the rest.
    let card_miss: f64 = effects()
        .map(|effect| {
            (effect.change.value.abs() - effect.rough_error() - targets.card_gap).max(0.0)
        })
        .sum();
    let leader_wins = measured
        .lead
        .as_ref()
        .and_then(|lead| lead.halfway_leader_wins())
        .map(|wins| wins.value);
    let lead_miss = leader_wins.map_or(0.0, |wins| (wins - targets.runaway).max(0.0));
    let miss = run.total_miss() + card_miss + lead_miss;

    let around_zero = |most: f64| Some([-most, most]);
    let largest_effect = effects()
        .map(|effect| effect.change.value.abs())
        .reduce(f64::max);
    let figures = [
        (Some(tally.share(tally.won()).value), targets.win_rate),
        (
            tally.median_rounds().map(|rounds| rounds.value),
            targets.rounds,
        ),
        (tally.durations.quantile(50), targets.minutes),
        (Some(tally.seat_gap().value), around_zero(targets.seat_gap)),
        (
            tally.side_gap().map(|gap| gap.value),
            around_zero(targets.side_gap),
        ),
        (largest_effect, around_zero(targets.card_gap)),
        (
            leader_wins.map(|wins| wins.max(0.5) - 0.5),
            around_zero(targets.runaway - 0.5),
        ),
    ];
    let mut off_centre = 0.0;
    for (figure, range) in figures {
        if let (Some(figure), Some([least, most])) = (figure, range)
            && least < most
        {
            // From 0 in the middle of the range to 1 at its edges.
            off_centre += ((2.0 * figure - least - most) / (most - least))
                .powi(2)
                .min(1.0);
        }
    }
    Loss {
        miss,
        total: miss + EDGE_PENALTY * off_centre,
    }
}
