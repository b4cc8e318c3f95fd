//! One thread's games of training, and what they teach: an actor and critic, with generalised advantages.

use super::features::{Features, HALF};
use super::network::{Gradient, Moments, Network, Row, draw, softmax, worth};
use super::position::{Encoder, time_of};
use crate::diag::{Findings, Result};
use crate::game::Game;
use crate::playtest::record::Record;
use crate::rules::{Engine, Match, Rng, Ruleset, Stream, View, Viewer};

/// How much of a choice's credit comes from what follows the seat's next choice.
const LAMBDA: f32 = 0.9;
/// How much the critic's errors count beside the actor's.
const CRITIC: f32 = 0.5;
/// Of the games between rivals, one in this many has a seat that plays at random, to show what self-play never would.
const STRANGERS: u64 = 4;
/// A game is left off here, which bounds its memory.
const MOST_FEATURES: usize = 2_000_000;
const MOST_STEPS: u32 = 20_000;
/// Learning from a feature takes this many times as long as playing by it.
const FEATURE_PASSES: u64 = 3;

/// What the games so far have shown, and how far training has come.
#[derive(Clone, Copy)]
pub struct Course {
    /// The worth of keeping the odds even, in usual advantages.
    pub curiosity: f32,
    pub usual_advantage: f32,
    /// Whether seats have ever fared differently.
    pub has_rivals: bool,
    /// What one point of margin adds to a reward, and the usual margin. Scores teach sooner than wins alone.
    pub per_point: f32,
    pub usual_margin: f32,
}

#[derive(Default)]
pub struct Lesson {
    pub games: u64,
    pub work: u64,
    pub decisions: u64,
    pub gradient: Vec<(u32, Row)>,
    pub moments: Moments,
    pub squared_advantages: f32,
    /// Of the odds of all decisions, and what it would be if they were even.
    pub entropy: [f32; 2],
    pub has_rivals: bool,
    /// For each seat of each game, its reward and its margin.
    pub results: Vec<[f32; 2]>,
    /// From games at random: the largest weight of each row, and the features of all positions.
    pub scales: Vec<f32>,
    pub position_features: usize,
}

struct Decision {
    seat: usize,
    /// Its position's group of features. Its choices' follow.
    group: usize,
    odds: std::ops::Range<usize>,
    chosen: usize,
    hidden: Row,
    worth: f32,
}

pub struct SelfPlay<'a, E: Engine> {
    game: &'a Game,
    engine: &'a E,
    encoder: &'a Encoder,
    ruleset: &'a Ruleset,
    seed: u64,
    view: View,
    features: Features,
    odds: Vec<f32>,
    decisions: Vec<Decision>,
    history: Vec<(usize, E::Action)>,
    gradient: Gradient,
}

impl<'a, E: Engine> SelfPlay<'a, E> {
    pub fn new(
        game: &'a Game,
        engine: &'a E,
        encoder: &'a Encoder,
        ruleset: &'a Ruleset,
        seed: u64,
    ) -> Self {
        let (view, features, odds, decisions, history) = Default::default();
        SelfPlay {
            game,
            engine,
            encoder,
            ruleset,
            seed,
            view,
            features,
            odds,
            decisions,
            history,
            gradient: Gradient::new(),
        }
    }

    /// Plays `games` until they have held so many decisions. With no network, it plays at random and measures features.
    pub fn lesson(
        &mut self,
        network: Option<&Network>,
        course: Course,
        games: std::ops::Range<u64>,
        decisions: u64,
    ) -> Result<Lesson> {
        let mut lesson = Lesson {
            scales: vec![0.0; if network.is_none() { 2 * HALF } else { 0 }],
            ..Lesson::default()
        };
        for number in games {
            let rewards = self
                .play(network, course, number, &mut lesson)
                .map_err(|faults| self.with_witness(faults, number))?;
            match network {
                Some(network) => self.learn(network, course, rewards, &mut lesson),
                None => self.measure(&mut lesson),
            }
            lesson.games += 1;
            lesson.decisions += self.decisions.len() as u64;
            // Games that ask little still take time.
            if lesson.decisions >= decisions || lesson.work >= 2000 * decisions {
                break;
            }
        }
        Ok(Lesson {
            gradient: self.gradient.take(),
            ..lesson
        })
    }

    /// Returns each seat's reward.
    fn play(
        &mut self,
        network: Option<&Network>,
        course: Course,
        number: u64,
        lesson: &mut Lesson,
    ) -> Result<Vec<f32>> {
        let players = self.encoder.players;
        let work_before = self.engine.work();
        let mut rng = Rng::new(self.seed, number, Stream::Bots);
        let stranger =
            (course.has_rivals && rng.below(STRANGERS as usize) == 0).then(|| rng.below(players));
        self.features.clear();
        self.odds.clear();
        self.decisions.clear();
        self.history.clear();
        let mut current = Match::start(
            self.engine,
            players,
            self.seed,
            number,
            self.game.rules.turn_limit,
        )?;
        while current.end.is_none()
            && current.steps < MOST_STEPS
            && self.features.all.len() < MOST_FEATURES
        {
            let index = match current.actions.len() {
                count if count == 1 || stranger == Some(current.mover) => rng.below(count),
                _ => self.decide(network, &current, &mut rng)?,
            };
            if !current.is_pause() {
                self.history
                    .push((current.mover, current.actions[index].clone()));
            }
            current.act(index)?;
        }
        let scores = self
            .engine
            .scores(&current.state)?
            .filter(|scores| scores.len() >= players);
        let scores = scores.unwrap_or_else(|| vec![0.0; players]);
        let steps = current.steps.into();
        let script_work = self.engine.work().saturating_sub(work_before);
        lesson.work += FEATURE_PASSES * self.features.work()
            + self.ruleset.game_type().work(steps, script_work);

        let reward = |seat| {
            current
                .end
                .map_or(0.0, |end| end.reward(seat, players) as f32)
        };
        lesson.has_rivals |= (0..players).any(|seat| reward(seat) != reward(0));
        let mean = scores.iter().sum::<f64>() / players as f64;
        let shaped = |seat: usize| {
            let margin = if course.has_rivals || lesson.has_rivals {
                scores[seat] - mean
            } else {
                mean
            };
            let margin = if margin.is_finite() {
                margin.clamp(-1e9, 1e9) as f32
            } else {
                0.0
            };
            lesson.results.push([reward(seat), margin]);
            reward(seat) - 0.5
                + ((margin - course.usual_margin) * course.per_point).clamp(-1.0, 1.0)
        };
        Ok((0..players).map(shaped).collect())
    }

    fn decide(
        &mut self,
        network: Option<&Network>,
        current: &Match<E>,
        rng: &mut Rng,
    ) -> Result<usize> {
        let group = self.features.groups();
        let first_odds = self.odds.len();
        let features = &mut self.features;
        current.view(Viewer::Seat(current.mover), &mut self.view)?;
        let scales = network.map_or(&[][..], |network| &network.scales);
        self.encoder
            .encode(&self.view, time_of(current), scales, features);
        let hidden = network.map_or_else(Row::default, |network| {
            network.hidden(features.group(group))
        });
        let rate = |choice: &[_]| network.map_or(0.0, |network| network.rate(choice, &hidden));
        self.odds
            .extend((group + 1..features.groups()).map(|choice| rate(features.group(choice))));
        softmax(&mut self.odds[first_odds..]);
        let chosen = draw(&self.odds[first_odds..], rng);
        let odds = first_odds..self.odds.len();
        self.decisions.push(Decision {
            seat: current.mover,
            group,
            odds,
            chosen,
            hidden,
            worth: rate(&worth()),
        });
        Ok(chosen)
    }

    fn measure(&self, lesson: &mut Lesson) {
        for (row, weight) in &self.features.all {
            lesson.scales[*row as usize] = lesson.scales[*row as usize].max(weight.abs());
        }
        lesson.position_features += self
            .decisions
            .iter()
            .map(|made| self.features.group(made.group).len())
            .sum::<usize>();
    }

    /// Goes back through the game, with what each seat came to expect after its next choice.
    fn learn(
        &mut self,
        network: &Network,
        course: Course,
        mut returns: Vec<f32>,
        lesson: &mut Lesson,
    ) {
        let critic = worth();
        for made in self.decisions.iter().rev() {
            let advantage = returns[made.seat] - made.worth;
            returns[made.seat] = made.worth + LAMBDA * advantage;
            lesson.moments.add(&made.hidden);
            lesson.squared_advantages += advantage * advantage;
            let advantage = (advantage / course.usual_advantage).clamp(-8.0, 8.0);
            let odds = &self.odds[made.odds.clone()];
            let entropy = -odds.iter().map(|odds| odds * logarithm(*odds)).sum::<f32>();
            lesson.entropy = [
                lesson.entropy[0] + entropy,
                lesson.entropy[1] - logarithm(1.0 / odds.len() as f32),
            ];
            let wishes = odds.iter().enumerate().map(|(choice, odds)| {
                let wish = advantage * (f32::from(choice == made.chosen) - odds);
                (
                    self.features.group(made.group + 1 + choice),
                    wish - course.curiosity * odds * (logarithm(*odds) + entropy),
                )
            });
            let wishes = wishes.chain([(&critic[..], CRITIC * advantage)]);
            network.wish(
                self.features.group(made.group),
                &made.hidden,
                wishes,
                &mut self.gradient,
            );
        }
    }

    fn with_witness(&self, faults: Findings, number: u64) -> Findings {
        let (seats, actions) = self
            .history
            .iter()
            .map(|(seat, action)| (*seat, self.engine.name(action)))
            .unzip();
        let heading = Record::heading(
            self.game,
            vec!["learnt".into(); self.encoder.players],
            self.seed,
        );
        let witness = Record {
            number,
            seats,
            actions,
            fails: true,
            ..heading
        }
        .to_json();
        faults
            .into_iter()
            .map(|finding| finding.witness(witness.clone()))
            .collect()
    }
}

/// Within 0.06 of the natural logarithm, read off the bits.
fn logarithm(odds: f32) -> f32 {
    (odds.to_bits() as i32 - 1f32.to_bits() as i32) as f32
        * (std::f32::consts::LN_2 / (1 << 23) as f32)
}
