//! Training. Each round is cut into the same lessons however many threads play them, and they are added up in order.

use std::ops::Range;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, OnceLock, RwLock};

use super::network::{Gradient, Moments, Network, Optimiser};
use super::self_play::{Course, Lesson, SelfPlay};
use super::{Policy, encoder};
use crate::diag::{Finding, Result};
use crate::game::Game;
use crate::playtest::runner::Watch;
use crate::rules::Ruleset;

const LESSONS: u64 = 4;
const DECISIONS_A_LESSON: u64 = 128;
/// Few or short games are spread over this many rounds, since each round is one step of learning.
const FEWEST_ROUNDS: u64 = 1000;
/// Games at random come first, to find the scales of the game's numbers.
const FIRST_GAMES: u64 = 64;
const FIRST_DECISIONS: u64 = 2000;
/// Unless told otherwise it trains for this much work, shared among the numbers of players, or this many games.
const WORK: u64 = 220_000_000;
const MOST_SHARES: u64 = 4;
const MOST_GAMES: u64 = 60_000;
/// The least curiosity, and the least entropy as a share of that of even odds: each at the start and at the end.
/// Curiosity rises while entropy is below that, since a bot that is sure too soon learns no more.
const CURIOSITY: [f32; 2] = [0.05, 0.01];
const ENTROPY: [f32; 2] = [0.85, 0.4];
/// In a game of more decisions for each seat, slips add up, so each decision is given less entropy.
const SHORT_GAME: f32 = 6.0;
const MOST_CURIOSITY: f32 = 1.0;
/// What a margin of one standard deviation adds to a reward, if margins go wholly with winning.
const SHAPING: f32 = 0.2;
/// Scripts may nest calls deeply.
const STACK_SIZE: usize = 64 << 20;

#[derive(Clone, Copy)]
pub enum Training {
    Games(u64),
    /// This many hundredths of the usual work.
    PerCent(u64),
}

struct Task {
    course: Course,
    games: Range<u64>,
}

type Tutor = (Sender<Task>, Receiver<Result<Lesson>>);

/// A stopped run gives the bot as it is by then.
pub fn train(
    game: &Game,
    ruleset: &Ruleset,
    players: usize,
    seed: u64,
    training: Training,
    watch: Watch,
) -> Result<Policy> {
    // Other deals than those that it will be measured on.
    let encoder = encoder(game, ruleset, players)?;
    let seed = seed ^ 0x6c65_6172_6e74;
    let shared = OnceLock::<RwLock<Network>>::new();
    let tutor = |tasks: Receiver<Task>, lessons: Sender<Result<Lesson>>| {
        let teach = || -> Result<()> {
            let engine = &ruleset.engine()?;
            let mut self_play = SelfPlay::new(game, engine, &encoder, ruleset, seed);
            for Task { course, games } in &tasks {
                let network = shared
                    .get()
                    .map(|network| network.read().expect("no holder panics"));
                let decisions = if network.is_some() {
                    DECISIONS_A_LESSON
                } else {
                    FIRST_DECISIONS
                };
                let lesson = self_play.lesson(network.as_deref(), course, games, decisions);
                drop(network);
                // Nobody listens once another lesson has failed.
                let _ = lessons.send(lesson);
            }
            Ok(())
        };
        teach().unwrap_or_else(|faults| _ = lessons.send(Err(faults)));
    };
    let limits = match training {
        Training::Games(games) => [games, u64::MAX],
        Training::PerCent(share) => {
            let counts = game.players.clone().count() as u64;
            [
                MOST_GAMES * share / 100,
                WORK / counts.min(MOST_SHARES) * share / 100,
            ]
        }
    };
    // Threads of its own, which keep their engines from round to round and wait for each other.
    let work = std::thread::scope(|scope| {
        let spawn = |_| {
            let (task_sender, tasks) = channel();
            let (lesson_sender, lessons) = channel();
            let thread = std::thread::Builder::new()
                .stack_size(STACK_SIZE)
                .spawn_scoped(scope, || tutor(tasks, lesson_sender));
            thread.map(|_| (task_sender, lessons)).map_err(|error| {
                Finding::limit(format!("cannot start: {error}"))
                    .hint("try --threads 1")
                    .into()
            })
        };
        let tutors: Vec<Tutor> = (0..rayon::current_num_threads().min(LESSONS as usize))
            .map(spawn)
            .collect::<Result<_>>()?;
        run_course(&tutors, &shared, seed, limits, watch)
    })?;
    let network = shared
        .into_inner()
        .expect("the course has made it")
        .into_inner()
        .expect("no holder panics");
    Ok(Policy {
        encoder,
        network: Arc::new(network),
        work,
    })
}

/// Plays up to `games` games, and moves `next_game` past their numbers.
fn round(tutors: &[Tutor], course: Course, next_game: &mut u64, games: u64) -> Result<Vec<Lesson>> {
    let tutors = || (0..LESSONS).zip(tutors.iter().cycle());
    for (lesson, (tasks, _)) in tutors() {
        let share = ((games + LESSONS - 1 - lesson) / LESSONS).min(DECISIONS_A_LESSON);
        // A tutor that has left has sent the reason.
        let _ = tasks.send(Task {
            course,
            games: *next_game..*next_game + share,
        });
        *next_game += share;
    }
    tutors()
        .map(|(_, (_, lessons))| lessons.recv().expect("a tutor answers each task"))
        .collect()
}

/// Returns the work that it took.
fn run_course(
    tutors: &[Tutor],
    shared: &OnceLock<RwLock<Network>>,
    seed: u64,
    [most_games, most_work]: [u64; 2],
    watch: Watch,
) -> Result<u64> {
    let mut course = Course {
        curiosity: 0.0,
        usual_advantage: 0.3,
        has_rivals: false,
        per_point: 0.0,
        usual_margin: 0.0,
    };
    let mut next_game = 0;
    let first = round(tutors, course, &mut next_game, FIRST_GAMES)?;
    let largest = |row: usize| {
        first
            .iter()
            .map(|lesson| lesson.scales[row])
            .fold(0.0, f32::max)
    };
    let decisions: u64 = first.iter().map(|lesson| lesson.decisions).sum();
    let usual_features = first
        .iter()
        .map(|lesson| lesson.position_features)
        .sum::<usize>() as f32
        / decisions.max(1) as f32;
    let network = Network::new(
        seed,
        (0..first[0].scales.len()).map(largest).collect(),
        usual_features,
    );
    let network = shared.get_or_init(|| RwLock::new(network));
    course.has_rivals = first.iter().any(|lesson| lesson.has_rivals);

    let mut optimiser = Optimiser::new();
    let mut gradient = Gradient::new();
    let mut results = Results::default();
    let mut games = 0;
    let mut work = first.iter().map(|lesson| lesson.work).sum::<u64>();
    let games_a_round = (most_games / FEWEST_ROUNDS).max(LESSONS);
    // A game that asked nobody anything has nothing to teach.
    while decisions > 0 && games < most_games && work < most_work && !watch.is_stopped() {
        let done = (games as f32 / most_games as f32).max(work as f32 / most_work as f32);
        watch.training.inspect(|progress| progress(done));
        let by_now = |[first, last]: [f32; 2]| first + done * (last - first);
        course.curiosity = course.curiosity.clamp(by_now(CURIOSITY), MOST_CURIOSITY);
        let mut moments = Moments::default();
        for lesson in round(
            tutors,
            course,
            &mut next_game,
            (most_games - games).min(games_a_round),
        )? {
            games = games + lesson.games;
            work = work + lesson.work;
            moments.merge(&lesson.moments);
            gradient.add(&lesson.gradient);
            course.has_rivals |= lesson.has_rivals;
            if lesson.decisions > 0 {
                let usual = (lesson.squared_advantages / lesson.decisions as f32).sqrt();
                course.usual_advantage += 0.02 * (usual.max(0.02) - course.usual_advantage);
                let length = lesson.decisions as f32 / lesson.results.len() as f32;
                let wanted = by_now(ENTROPY) * (SHORT_GAME / length).min(1.0).sqrt();
                course.curiosity *= 1.0 + 0.1 * (wanted - lesson.entropy[0] / lesson.entropy[1]);
            }
            for result in lesson.results {
                results.add(result);
            }
        }
        (course.usual_margin, course.per_point) = results.shaping();
        let mut network = network.write().expect("no holder panics");
        let pace = (2.0 - 2.0 * done).min(1.0);
        optimiser.climb(&mut network, &gradient.take(), pace);
        network.centre(&moments);
    }
    watch.training.inspect(|progress| progress(1.0));
    Ok(work)
}

/// Running means of the latest rewards and margins, of their squares and of their product.
#[derive(Default)]
struct Results {
    count: u32,
    means: [f64; 5],
}

impl Results {
    const LATEST: u32 = 2000;

    fn add(&mut self, result: [f32; 2]) {
        let [reward, margin] = result.map(f64::from);
        self.count = (self.count + 1).min(Results::LATEST);
        for (mean, value) in self.means.iter_mut().zip([
            reward,
            margin,
            reward * reward,
            margin * margin,
            reward * margin,
        ]) {
            *mean += (value - *mean) / f64::from(self.count);
        }
    }

    /// The usual margin, and what a point is worth. A score counts as far as it goes with winning, so a low one may be
    /// the aim. While all games end alike, more is taken to be better.
    fn shaping(&self) -> (f32, f32) {
        let [reward, margin, reward_squared, margin_squared, product] = self.means;
        let [of_rewards, of_margins] = [
            reward_squared - reward * reward,
            margin_squared - margin * margin,
        ]
        .map(|variance| variance.max(0.0).sqrt());
        if of_margins <= 1e-6 * margin.abs() {
            return (margin as f32, 0.0);
        }
        let correlation = if of_rewards < 1e-4 {
            1.0
        } else {
            (product - reward * margin) / (of_rewards * of_margins)
        };
        (
            margin as f32,
            SHAPING * ((2.0 * correlation).clamp(-1.0, 1.0) / of_margins) as f32,
        )
    }
}
