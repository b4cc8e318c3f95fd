//! Listens to one thread's games, and makes some of their choices at random.
//!
//! It logs the surprise of each draw and random choice, and at the end of a game pairs those with
//! the seats' rewards, for `effect`. In games that the bots play alone it also follows the lead,
//! what the verbs do, and which cards are offered and chosen.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Arc;

use super::alternatives::{self, Prices};
use super::draws::{Draw, DrawTracker, row_of};
use super::effect::{MemberSums, Subject, Way};
use super::lead::{Lead, leaders};
use super::roles::{Evidence, FateTracker, Roles, picked_card};
use super::uses::{CardUse, GameUses, Offer};
use crate::game::PlayerSides;
use crate::playtest::{Ending, Listener, Moment, RowId, member_of};
use crate::rules::{Choice, Event, Place, Rng, Seats, Stream, View};

/// What an observer does in the games to come.
#[derive(Clone, Default)]
pub struct Treatment {
    pub seed: u64,
    /// Of the choices that offer a card to measure, one in so many is made at random. With `None`,
    /// the bots make them all.
    pub stride: Option<usize>,
    pub counts_draws: bool,
    /// Each seat's usual reward. Taking it off a game's reward lessens the noise.
    pub usual: Vec<f64>,
    pub sides: PlayerSides,
    /// What each side adds to that, so that a card is compared only with its side's other cards.
    pub side_bonuses: Vec<f64>,
    pub roles: Arc<Roles>,
    pub dealt: Arc<BTreeSet<RowId>>,
}

/// What never changes in one experiment.
pub struct Setting {
    pub places: Vec<Place>,
    pub prices: Prices,
    /// For each row that has twins, the first of them.
    pub twins: BTreeMap<RowId, RowId>,
    /// Whether the members of `learnt` take turns to play.
    pub has_members: bool,
}

/// What the games came to.
#[derive(Clone, Default)]
pub struct Observations {
    pub sums: BTreeMap<(Subject, Way), MemberSums>,
    /// The rest are of the games that bots played alone.
    pub uses: BTreeMap<RowId, CardUse>,
    /// The choices that could have been made at random.
    pub card_choices: u64,
    pub evidence: Evidence,
    pub lead: Lead,
    pub has_rivals: bool,
}

#[derive(Clone)]
pub struct Observer {
    pub treatment: Treatment,
    /// What the listening has cost, as `Tally::work` counts.
    pub work: u64,
    setting: Arc<Setting>,
    draws: DrawTracker,
    fates: FateTracker,
    sums: HashMap<(Subject, usize), MemberSums>,
    seen: Observations,
    log: SurpriseLog,
    /// The rest are of the game that is being heard.
    uses: GameUses,
    /// Each seat's usual reward with the side that it has.
    usual: Vec<f64>,
    card_choices: usize,
    course: Vec<Seats>,
    next_overruled: usize,
    rng: Rng,
}

/// A game's surprises, each with its subject, the number of its way, and its seat.
#[derive(Clone, Default)]
struct SurpriseLog {
    ways: Vec<Way>,
    surprises: Vec<((Subject, usize), usize, f64)>,
}

impl SurpriseLog {
    fn add(&mut self, way: Way, seat: usize, surprises: impl Iterator<Item = (RowId, f64)>) {
        let number = self
            .ways
            .iter()
            .position(|known| *known == way)
            .unwrap_or(self.ways.len());
        if number == self.ways.len() {
            self.ways.push(way);
        }
        let surprises = surprises.filter(|(_, surprise)| surprise.abs() > 1e-9);
        let entry = |(row, surprise)| ((Subject::Row(row), number), seat, surprise);
        self.surprises.extend(surprises.map(entry));
    }

    fn add_draw(&mut self, draw: Draw) {
        self.add(draw.way.clone(), draw.seat, draw.surprises());
    }

    /// Logs each surprise of a twin again, for all its twins together.
    fn add_twins(&mut self, twins: &BTreeMap<RowId, RowId>) {
        for index in 0..self.surprises.len() {
            if let ((Subject::Row(row), way), seat, surprise) = self.surprises[index]
                && let Some(first) = twins.get(&row)
            {
                self.surprises
                    .push(((Subject::Twins(*first), way), seat, surprise));
            }
        }
    }
}

impl Observer {
    pub fn new(draws: DrawTracker, setting: Arc<Setting>) -> Observer {
        Observer {
            treatment: Treatment::default(),
            work: 0,
            setting,
            draws,
            fates: FateTracker::default(),
            sums: HashMap::new(),
            seen: Observations::default(),
            log: SurpriseLog::default(),
            uses: GameUses::default(),
            usual: Vec::new(),
            card_choices: 0,
            course: Vec::new(),
            next_overruled: 0,
            rng: Rng::new(0, 0, Stream::Audit),
        }
    }

    /// Moves what it has seen into `all`.
    pub fn drain_into(&mut self, all: &mut Observations) {
        for ((subject, way), sums) in self.sums.drain() {
            let key = (subject, self.log.ways[way].clone());
            for (sum, more) in all.sums.entry(key).or_default().iter_mut().zip(&sums) {
                sum.merge(more);
            }
        }
        let seen = std::mem::take(&mut self.seen);
        for (row, uses) in seen.uses {
            all.uses.entry(row).or_default().merge(uses);
        }
        all.evidence.merge(std::mem::take(&mut self.fates.evidence));
        all.card_choices += seen.card_choices;
        all.lead.merge(&seen.lead);
        all.has_rivals |= seen.has_rivals;
    }

    fn random_rules(&self) -> alternatives::Rules<'_> {
        alternatives::Rules {
            roles: &self.treatment.roles,
            prices: &self.setting.prices,
            dealt: &self.treatment.dealt,
            places: &self.setting.places,
        }
    }

    /// Counts the choice that `events` start with, if they do.
    fn note_choice(&mut self, events: &[Event]) {
        let chose = events.iter().find_map(|event| match event {
            Event::Chose { seat, choice, .. } => Some((*seat, choice)),
            _ => None,
        });
        let places = &self.setting.places;
        self.fates
            .hear(events, chose.map_or(0, |(seat, _)| seat), places);
        let Some((seat, chosen)) = chose else { return };
        let offered = events.iter().filter_map(|event| match event {
            Event::Offered { choice } => Some(choice),
            _ => None,
        });
        let offer = |choice: &Choice, is_chosen| {
            let (piece, usage) = picked_card(choice, seat, places)?;
            let row = row_of(piece);
            Some(Offer {
                row,
                role: self.treatment.roles.of(&usage, row)?,
                verb: usage.verb,
                is_chosen,
            })
        };
        let passed_over = offered.clone().filter_map(|choice| offer(choice, false));
        let mut offers: Vec<Offer> = passed_over.chain(offer(chosen, true)).collect();
        self.work += 4 * offers.len() as u64;
        self.uses
            .add_choice(seat, &mut offers, &self.setting.prices);

        let rules = self.random_rules();
        let has_subject = offered
            .clone()
            .any(|one| rules.subject(one, seat).is_some());
        self.seen.card_choices += u64::from(has_subject && offered.count() > 1);
    }
}

impl Listener for Observer {
    fn start(&mut self, game: u64, events: &[Event], table: &View) {
        self.log.surprises.clear();
        self.course.clear();
        self.usual.clone_from(&self.treatment.usual);
        let seating = self.treatment.sides.seating(self.usual.len(), game);
        for (usual, side) in self.usual.iter_mut().zip(seating) {
            *usual += self.treatment.side_bonuses.get(side).unwrap_or(&0.0);
        }
        self.card_choices = 0;
        self.rng = Rng::new(self.treatment.seed, game, Stream::Audit);
        self.next_overruled = self.rng.below(self.treatment.stride.unwrap_or(1));
        if self.treatment.counts_draws {
            self.draws
                .start(events, table, &mut |draw| self.log.add_draw(draw));
        }
        if self.treatment.stride.is_none() {
            self.note_choice(events);
        }
    }

    fn hear(&mut self, _now: Moment, events: &[Event]) {
        if self.treatment.counts_draws {
            self.draws.hear(events, &mut |draw| self.log.add_draw(draw));
        }
        if self.treatment.stride.is_none() {
            self.note_choice(events);
        }
    }

    fn review(
        &mut self,
        seat: usize,
        actions: usize,
        picked: usize,
        choice: &dyn Fn(usize) -> Choice,
    ) -> usize {
        let Some(stride) = self.treatment.stride else {
            return picked;
        };
        let rules = self.random_rules();
        if !(0..actions).any(|index| rules.subject(&choice(index), seat).is_some()) {
            return picked;
        }
        self.card_choices += 1;
        if self.card_choices <= self.next_overruled {
            return picked;
        }
        self.next_overruled += stride;
        let choices: Vec<Choice> = (0..actions).map(choice).collect();
        let mut rng = Rng::new(self.rng.next_u64(), 0, Stream::Audit);
        let Some(made) = self.random_rules().choose(&choices, seat, picked, &mut rng) else {
            return picked;
        };
        self.log.add(made.way, seat, made.surprises.into_iter());
        made.index
    }

    fn wants_scores(&self) -> bool {
        self.treatment.stride.is_none()
    }

    fn turn_ends(&mut self, scores: &[f64]) {
        self.course.push(leaders(scores));
    }

    fn end(&mut self, Ending { game, end, .. }: Ending) {
        self.draws.end_setup(&mut |draw| self.log.add_draw(draw));
        self.log.add_twins(&self.setting.twins);
        let surprises = &mut self.log.surprises;
        let usual = &self.usual;
        let players = usual.len();
        let member = if self.setting.has_members {
            member_of(game)
        } else {
            0
        };
        self.work += surprises.len() as u64;
        surprises.sort_by_key(|(key, ..)| *key);
        for moments in surprises.chunk_by(|a, b| a.0 == b.0) {
            let with_reward = |&(_, seat, surprise): &(_, usize, f64)| {
                (surprise, end.reward(seat, players) - usual[seat])
            };
            self.sums.entry(moments[0].0).or_default()[member]
                .add_game(moments.iter().map(with_reward));
        }
        if self.treatment.stride.is_none() {
            self.uses.end_game(&mut self.seen.uses);
            self.fates.end_game();
            self.seen.lead.add_game(&self.course, end, players);
            self.seen.has_rivals |=
                (1..players).any(|seat| end.reward(seat, players) != end.reward(0, players));
        }
    }
}
