//! Listens to one thread's games, and makes some of their choices at random.
//!
//! It logs the surprise of each draw and random choice, and at the end of a game pairs those with
//! the seats' rewards, for `effect`. In games that the bots play alone it also follows the lead,
//! and which cards are offered and chosen.

use std::collections::{BTreeMap, HashMap};

use super::draws::{Draw, DrawTracker, row_of};
use super::effect::{Sums, Way};
use super::lead::{Lead, leaders};
use crate::game::{PieceId, PlayerSides};
use crate::playtest::{Listener, Moment, RowId};
use crate::rules::{Choice, End, Event, Item, Place, Rng, Seats, Stream, View};

/// To choose a card with one of these is to be rid of it, which says nothing good of it.
const DISCARD_VERBS: [&str; 18] = [
    "banish",
    "burn",
    "bury",
    "destroy",
    "discard",
    "drop",
    "dump",
    "exile",
    "give",
    "mulligan",
    "pass",
    "remove",
    "return",
    "sacrifice",
    "scrap",
    "swap",
    "trade",
    "trash",
];

/// What an observer does in the games to come.
#[derive(Clone, Default)]
pub struct Treatment {
    pub seed: u64,
    /// Of the choices that offer a card, one in so many is made at random. With `None`, the bots
    /// make them all.
    pub stride: Option<usize>,
    pub counts_draws: bool,
    /// Each seat's usual reward. Taking it off a game's reward lessens the noise.
    pub usual: Vec<f64>,
    pub sides: PlayerSides,
    /// What each side adds to that, so that a card is compared only with its side's other cards.
    pub side_bonuses: Vec<f64>,
}

/// What the games came to.
#[derive(Clone, Default)]
pub struct Observations {
    pub sums: BTreeMap<(RowId, Way), Sums>,
    /// The rest are of the games that bots played alone. The games in which a row was offered, and
    /// chosen.
    pub uses: BTreeMap<RowId, [u64; 2]>,
    pub card_choices: u64,
    /// By component: how often a player's card that was not chosen was next offered to that player,
    /// and to another.
    pub next_offers: BTreeMap<usize, [u64; 2]>,
    pub lead: Lead,
    pub has_rivals: bool,
}

#[derive(Clone)]
pub struct Observer {
    pub treatment: Treatment,
    /// What the listening has cost, as `Tally::work` counts.
    pub work: u64,
    places: Vec<Place>,
    draws: DrawTracker,
    sums: HashMap<(RowId, usize), Sums>,
    seen: Observations,
    log: SurpriseLog,
    /// The rest are of the game that is being heard.
    uses: Vec<Use>,
    /// Each seat's usual reward with the side that it has.
    usual: Vec<f64>,
    card_choices: usize,
    course: Vec<Seats>,
    next_overruled: usize,
    rng: Rng,
}

/// A piece that was offered, or chosen.
#[derive(Clone, Copy)]
struct Use {
    piece: PieceId,
    /// Of the zone that it lay in.
    owner: Option<usize>,
    is_chosen: bool,
}

/// A game's surprises, each with its row, the number of its way, and its seat.
#[derive(Clone, Default)]
struct SurpriseLog {
    ways: Vec<Way>,
    surprises: Vec<((RowId, usize), usize, f64)>,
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
        self.surprises
            .extend(surprises.map(|(row, surprise)| ((row, number), seat, surprise)));
    }

    fn add_draw(&mut self, draw: Draw) {
        self.add(draw.way.clone(), draw.seat, draw.surprises());
    }
}

/// The card that an action takes or plays. A die is worth what it shows, and is no card.
fn card_of(choice: &Choice) -> Option<RowId> {
    if choice.face.is_some() {
        return None;
    }
    let verb = choice.verb.split([' ', '_']).next().unwrap_or_default();
    if DISCARD_VERBS
        .iter()
        .any(|discard| verb.eq_ignore_ascii_case(discard))
    {
        return None;
    }
    choice.option.piece().map(row_of)
}

fn add_counts<K: Ord>(all: &mut BTreeMap<K, [u64; 2]>, more: BTreeMap<K, [u64; 2]>) {
    for (key, more) in more {
        for (count, more) in all.entry(key).or_default().iter_mut().zip(more) {
            *count += more;
        }
    }
}

impl Observer {
    pub fn new(draws: DrawTracker, places: Vec<Place>) -> Observer {
        Observer {
            treatment: Treatment::default(),
            work: 0,
            places,
            draws,
            sums: HashMap::new(),
            seen: Observations::default(),
            log: SurpriseLog::default(),
            uses: Vec::new(),
            usual: Vec::new(),
            card_choices: 0,
            course: Vec::new(),
            next_overruled: 0,
            rng: Rng::new(0, 0, Stream::Audit),
        }
    }

    /// Moves what it has seen into `all`.
    pub fn drain_into(&mut self, all: &mut Observations) {
        for ((row, way), sums) in self.sums.drain() {
            all.sums
                .entry((row, self.log.ways[way].clone()))
                .or_default()
                .merge(&sums);
        }
        let seen = std::mem::take(&mut self.seen);
        add_counts(&mut all.uses, seen.uses);
        add_counts(&mut all.next_offers, seen.next_offers);
        all.card_choices += seen.card_choices;
        all.lead.merge(&seen.lead);
        all.has_rivals |= seen.has_rivals;
    }

    /// Picks a verb, and then any of its cards. Where it has only one, every other action is the
    /// alternative.
    fn choose_at_random(&mut self, seat: usize, choices: &[Choice]) -> usize {
        let cards: Vec<usize> = (0..choices.len())
            .filter(|index| card_of(&choices[*index]).is_some())
            .collect();
        let first = &choices[cards[self.rng.below(cards.len())]];
        let card = |index: &usize| {
            let choice = &choices[*index];
            if choice.verb == first.verb {
                card_of(choice)
            } else {
                None
            }
        };
        let mut among: Vec<usize> = cards
            .into_iter()
            .filter(|index| card(index).is_some())
            .collect();
        if among.iter().all(|index| card(index) == card_of(first)) {
            among = (0..choices.len()).collect();
        }
        let chosen = among[self.rng.below(among.len())];
        let mut rows: Vec<RowId> = among.iter().filter_map(card).collect();
        rows.sort_unstable();
        let surprise = |same: &[RowId]| {
            let is_chosen = card(&chosen) == Some(same[0]);
            let odds = same.len() as f64 / among.len() as f64;
            (same[0], f64::from(is_chosen) - odds)
        };
        let is_own = self.owner(first) == Some(seat);
        let way = if is_own {
            Way::Played(first.verb.clone())
        } else {
            Way::Taken(first.verb.clone())
        };
        self.log
            .add(way, seat, rows.chunk_by(|a, b| a == b).map(surprise));
        chosen
    }

    fn owner(&self, choice: &Choice) -> Option<usize> {
        if let Item::Piece { zone, .. } = choice.option {
            self.places[zone].owner
        } else {
            None
        }
    }

    fn note_uses(&mut self, events: &[Event]) {
        let before = self.uses.len();
        let mut actions = 0;
        for event in events {
            if let Event::Offered { choice } | Event::Chose { choice, .. } = event {
                let is_chosen = matches!(event, Event::Chose { .. });
                actions += usize::from(!is_chosen);
                let piece = card_of(choice).and(choice.option.piece());
                let owner = self.owner(choice);
                self.uses.extend(piece.map(|piece| Use {
                    piece,
                    owner,
                    is_chosen,
                }));
            }
        }
        self.card_choices += usize::from(actions > 1 && self.uses.len() > before);
    }

    fn count_plain_game(&mut self, end: End) {
        let players = self.treatment.usual.len();
        self.uses.sort_by_key(|one| one.piece);
        for uses in self
            .uses
            .chunk_by(|a, b| row_of(a.piece) == row_of(b.piece))
        {
            let [offered, chosen] = self.seen.uses.entry(row_of(uses[0].piece)).or_default();
            *offered += 1;
            *chosen += u64::from(uses.iter().any(|one| one.is_chosen));
            let next_offers = self
                .seen
                .next_offers
                .entry(uses[0].piece.component)
                .or_default();
            for (left, next) in uses
                .iter()
                .zip(&uses[1..])
                .filter(|(a, b)| !a.is_chosen && !b.is_chosen)
            {
                if left.piece == next.piece && left.owner.and(next.owner).is_some() {
                    next_offers[usize::from(left.owner != next.owner)] += 1;
                }
            }
        }
        self.seen.card_choices += self.card_choices as u64;
        self.seen.lead.add_game(&self.course, end, players);
        self.seen.has_rivals |=
            (1..players).any(|seat| end.reward(seat, players) != end.reward(0, players));
    }
}

impl Listener for Observer {
    fn start(&mut self, game: u64, events: &[Event], table: &View) {
        self.log.surprises.clear();
        self.uses.clear();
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
    }

    fn hear(&mut self, _now: Moment, events: &[Event]) {
        if self.treatment.counts_draws {
            self.draws.hear(events, &mut |draw| self.log.add_draw(draw));
        }
        if self.treatment.stride.is_none() {
            self.note_uses(events);
        }
    }

    fn overrule(
        &mut self,
        seat: usize,
        actions: usize,
        choice: &dyn Fn(usize) -> Choice,
    ) -> Option<usize> {
        let stride = self.treatment.stride?;
        if actions < 2 || !(0..actions).any(|index| card_of(&choice(index)).is_some()) {
            return None;
        }
        self.card_choices += 1;
        if self.card_choices <= self.next_overruled {
            return None;
        }
        self.next_overruled += stride;
        let choices: Vec<Choice> = (0..actions).map(choice).collect();
        Some(self.choose_at_random(seat, &choices))
    }

    fn wants_scores(&self) -> bool {
        self.treatment.stride.is_none()
    }

    fn turn_ends(&mut self, scores: &[f64]) {
        self.course.push(leaders(scores));
    }

    fn end(&mut self, end: End) {
        self.draws.end_setup(&mut |draw| self.log.add_draw(draw));
        let surprises = &mut self.log.surprises;
        let usual = &self.usual;
        self.work += surprises.len() as u64 + self.uses.len() as u64;
        surprises.sort_by_key(|(key, ..)| *key);
        for moments in surprises.chunk_by(|a, b| a.0 == b.0) {
            let with_reward = |&(_, seat, surprise): &(_, usize, f64)| {
                (surprise, end.reward(seat, usual.len()) - usual[seat])
            };
            self.sums
                .entry(moments[0].0)
                .or_default()
                .add_game(moments.iter().map(with_reward));
        }
        if self.treatment.stride.is_none() {
            self.count_plain_game(end);
        }
    }
}
