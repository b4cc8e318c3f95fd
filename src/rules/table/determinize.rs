//! Copies and determinizations of a game.
//!
//! A coroutine cannot be copied. So a copy starts from a checkpoint at the start of the turn, and
//! replays the turn's log.
//!
//! A *determinization* is a position drawn from one seat's information set, as information-set MCTS
//! needs (Cowling, Powley and Whitehouse, "Information Set Monte Carlo Tree Search", 2012). It is a
//! replay under another `Deal`, and is consistent if the seat would have seen just the same. Deals
//! are drawn by rejection sampling. Where too few are consistent, a Metropolis random walk takes
//! over: it starts from a consistent deal, proposes one exchange at a time, and accepts those that
//! stay consistent.

use std::mem::discriminant;

use super::deal::Deal;
use super::events::EventEmitter;
use super::knowledge::Knowledge;
use super::offer::Offer;
use super::play::{Checkpoint, Phase, Playthrough};
use super::replay::{Observer, Replay};
use super::run::{Resume, State, TableEngine};
use super::view::Perspective;
use crate::diag::{Code, Finding, Findings, Result};
use crate::rules::{Note, Rng, Stream};

/// Rejection sampling starts with this many tries, and earns as many again with each success.
const TRIES_PER_SAMPLE: u32 = 30;
const MAX_SAVED_TRIES: u32 = 10 * TRIES_PER_SAMPLE;
/// The steps of the random walk for each piece in doubt, within the two limits below.
const WALK_STEPS_PER_PIECE: usize = 5;
/// A walk that starts from the true deal needs a long burn-in, so as not to favour it.
const MAX_BURN_IN_STEPS: usize = 1000;
const MAX_STEPS_BETWEEN_SAMPLES: usize = 10;

/// What one seat's determinizations of one step have in common.
pub struct Sampler {
    seat: usize,
    /// The true game's notes, as that seat sees them.
    notes: Vec<Note>,
    /// How many more tries rejection sampling has.
    tries_left: u32,
    /// The latest consistent deal, which is where the random walk stands.
    latest: Option<Deal>,
    /// A buffer for the deal that is being tried.
    scratch: Deal,
}

/// The next deal to try.
#[derive(Clone, Copy)]
enum Proposal {
    Random,
    /// The deal of the true game.
    Identity,
    /// One exchange away from the latest consistent deal.
    Neighbour,
    /// The latest consistent deal itself.
    Latest,
}

impl TableEngine<'_> {
    pub(super) fn copy_exactly(&self, state: &State) -> Result<State> {
        self.advance_checkpoint(state)?;
        let end = state.play.borrow().log.entries.len();
        let mut copy = self.replay_exactly(state, end)?;
        let source = state.play.borrow();
        let play = &mut **copy.play.get_mut();
        play.strategy_rng = source.strategy_rng.clone();
        if !resume_question(play, &source, None) {
            return Err(self.not_repeatable());
        }
        Ok(copy)
    }

    /// The very same game, from the state's checkpoint up to an entry of its log.
    fn replay_exactly(&self, state: &State, end: usize) -> Result<State> {
        let (copy, _) = self.with_replay(state, end, None, |replay| self.run_replay(state, replay));
        copy?.ok_or_else(|| self.not_repeatable())
    }

    #[cold]
    fn not_repeatable(&self) -> Findings {
        let message = "the script does not play the same turn in the same way twice";
        Finding::new(Code::ScriptError, message)
            .at(&self.table.program.locate(None))
            .hint("keep all that it must remember in notes")
            .into()
    }

    /// Makes the start of this turn the state's checkpoint, unless it is already.
    fn advance_checkpoint(&self, state: &State) -> Result<()> {
        let entry = state.play.borrow().checkpoint.entry;
        let turn_start = state.play.borrow().turn_start.entry;
        // A setup may leave nothing in the log, and is over all the same.
        let is_past_setup =
            state.checkpoint.borrow().is_none() && state.play.borrow().board.player.is_some();
        if entry < turn_start || is_past_setup {
            let (snapshot, position) =
                self.take_snapshot(&self.replay_exactly(state, turn_start)?)?;
            state.checkpoint.replace(Some(position));
            state.play.borrow_mut().checkpoint = Checkpoint {
                snapshot,
                entry: turn_start,
                ..Checkpoint::default()
            };
        }
        Ok(())
    }

    /// Lends the state's log to a replay, which `work` may run many times. Gives the observer back.
    ///
    /// The replay is in an `Option` because each run moves it into the copy for a while.
    fn with_replay<T>(
        &self,
        state: &State,
        end: usize,
        observer: Option<Observer>,
        work: impl FnOnce(&mut Option<Box<Replay>>) -> T,
    ) -> (T, Option<Observer>) {
        let start = state.play.borrow().checkpoint.entry;
        let log = std::mem::take(&mut state.play.borrow_mut().log);
        let mut replay = Some(Box::new(Replay::new(log, start, end, observer)));
        let result = work(&mut replay);
        let replay = replay.expect("`run_replay` gives it back");
        state.play.borrow_mut().log = replay.recorded;
        (result, replay.observer)
    }

    /// Plays from the state's checkpoint as the replay leads. `None` if the game diverges from it.
    fn run_replay(&self, state: &State, lent: &mut Option<Box<Replay>>) -> Result<Option<State>> {
        let replay = lent.as_mut().expect("the last run gave it back");
        let source = state.play.borrow();
        let is_redeal = replay.observer.is_some();
        replay.rewind(self.layout());

        // The source may itself be a determinization. Then the two substitutions are composed.
        let earlier = &source.checkpoint.dealt;
        let mut copy = self.restore(
            &source.checkpoint.snapshot,
            &state.checkpoint.borrow(),
            |Checkpoint {
                 dealt, rerolled, ..
             }| {
                let substitute = |(piece, side): &(u32, u32)| (replay.substitutes[*piece], *side);
                let earlier_rolls = source.checkpoint.rerolled.iter().map(substitute);
                let is_same_die = |(piece, side): &(u32, u32)| {
                    *side < self.layout().sides_of(*piece).unwrap_or(0)
                };
                rerolled.extend(earlier_rolls.filter(is_same_die));
                rerolled.extend(replay.rerolled(self.layout()));
                if earlier.is_empty() && is_redeal {
                    dealt.extend_from_slice(&replay.substitutes);
                } else {
                    dealt.extend(earlier.iter().map(|piece| replay.substitutes[*piece]));
                }
            },
        )?;
        copy.play.get_mut().replay = lent.take();
        let result = self.advance(&mut copy, Resume::NewTurn, &mut EventEmitter::disabled());
        *lent = copy.play.get_mut().replay.take();

        if let Err(findings) = result {
            // The seat has seen that the true game did not fail, so this deal is inconsistent.
            let is_script_error = findings
                .iter()
                .all(|finding| finding.code == Code::ScriptError);
            return if is_redeal && is_script_error {
                Ok(None)
            } else {
                Err(findings)
            };
        }
        let is_done = lent.as_ref().is_some_and(|replay| replay.is_done());
        Ok(is_done.then_some(copy))
    }

    /// A game that `seat` could not tell from this one.
    pub(super) fn sample_determinization(
        &self,
        state: &State,
        seat: usize,
        rng: &mut Rng,
    ) -> Result<State> {
        self.advance_checkpoint(state)?;
        let end = state.play.borrow().log.entries.len();
        state.play.borrow_mut().knowledge(seat, self.layout());
        let knowledge = state.play.borrow_mut().knowledge[seat]
            .take()
            .expect("it was just worked out");
        let mut sampler = match state.sampler.take() {
            Some(sampler) if sampler.seat == seat => sampler,
            _ => Sampler {
                seat,
                notes: self.notes_known_to(state, seat, &knowledge),
                tries_left: TRIES_PER_SAMPLE,
                latest: None,
                scratch: Deal::default(),
            },
        };

        let observer = Observer {
            seat,
            knowledge,
            deal: std::mem::take(&mut sampler.scratch),
        };
        let (copy, observer) = self.with_replay(state, end, Some(observer), |replay| {
            self.find_deal(state, replay, &mut sampler, rng)
        });
        if let Some(observer) = observer {
            state.play.borrow_mut().knowledge[seat] = Some(observer.knowledge);
            sampler.scratch = observer.deal;
        }
        state.sampler.replace(Some(sampler));

        let mut copy = copy?;
        copy.play.get_mut().strategy_rng = Rng::new(rng.next_u64(), 0, Stream::Bots);
        Ok(copy)
    }

    fn notes_known_to(&self, state: &State, seat: usize, knowledge: &Knowledge) -> Vec<Note> {
        let mut notes = Vec::new();
        let perspective = Perspective::Knowledge(seat, knowledge);
        self.read_notes(state, &perspective, &state.play.borrow(), &mut notes);
        notes
    }

    /// Finds a consistent deal, and returns its game.
    fn find_deal(
        &self,
        state: &State,
        replay: &mut Option<Box<Replay>>,
        sampler: &mut Sampler,
        rng: &mut Rng,
    ) -> Result<State> {
        let mut propose =
            |proposal, sampler: &mut Sampler| self.try_deal(state, replay, sampler, proposal, rng);

        // Rejection sampling.
        while sampler.tries_left > 0 {
            sampler.tries_left -= 1;
            if let Some(copy) = propose(Proposal::Random, sampler)? {
                sampler.tries_left = (sampler.tries_left + TRIES_PER_SAMPLE).min(MAX_SAVED_TRIES);
                return Ok(copy);
            }
        }

        // The Metropolis random walk.
        let mut found = None;
        let mut max_steps = MAX_STEPS_BETWEEN_SAMPLES;
        if sampler.latest.is_none() {
            found = propose(Proposal::Identity, sampler)?;
            max_steps = MAX_BURN_IN_STEPS;
        }
        let pieces = sampler.latest.as_ref().map_or(0, Deal::size);
        for _ in 0..(WALK_STEPS_PER_PIECE * pieces).min(max_steps) {
            found = propose(Proposal::Neighbour, sampler)?.or(found);
        }
        // If every step was rejected, the walk stays where it was.
        if found.is_none() && sampler.latest.is_some() {
            found = propose(Proposal::Latest, sampler)?;
        }
        found.ok_or_else(|| self.not_repeatable())
    }

    /// Replays the turn under a deal. If that is consistent, keeps it and returns its game.
    fn try_deal(
        &self,
        state: &State,
        replay: &mut Option<Box<Replay>>,
        sampler: &mut Sampler,
        proposal: Proposal,
        rng: &mut Rng,
    ) -> Result<Option<State>> {
        let Observer {
            knowledge, deal, ..
        } = observer_of(replay);
        match (proposal, &sampler.latest) {
            (Proposal::Random, _) => deal.set_random(knowledge, rng),
            (Proposal::Neighbour, Some(latest)) => deal.set_neighbour(latest, knowledge, rng),
            (Proposal::Latest, Some(latest)) => deal.copy_from(latest),
            (Proposal::Identity, _) | (_, None) => deal.set_identity(knowledge),
        }
        let Some(mut copy) = self.run_replay(state, replay)? else {
            return Ok(None);
        };
        let observer = observer_of(replay);
        if !self.is_consistent(state, &mut copy, observer, &sampler.notes, rng) {
            return Ok(None);
        }
        sampler
            .latest
            .get_or_insert_default()
            .copy_from(&observer.deal);
        Ok(Some(copy))
    }

    /// Whether the observer sees in the copy what it sees in the true game. Picks that it has not
    /// seen are drawn afresh.
    fn is_consistent(
        &self,
        state: &State,
        copy: &mut State,
        observer: &Observer,
        notes: &[Note],
        rng: &mut Rng,
    ) -> bool {
        let source = state.play.borrow();
        let layout = self.layout();
        let knowledge = &observer.knowledge;
        if !resume_question(copy.play.get_mut(), &source, Some((observer.seat, rng))) {
            return false;
        }

        // What another player could choose among depends on the deal, and so does what the observer
        // loses track of.
        let remembered = copy.play.get_mut().knowledge(observer.seat, layout);
        let differs = |piece| remembered.knows(piece) != knowledge.knows(piece);
        if layout.pieces.numbers().any(differs) && !observer.deal.is_identity() {
            return false;
        }

        // Each known piece must lie in its place, and in every other place one with the same back.
        let play = copy.play.borrow();
        let is_in_place = |piece: u32| {
            let location = source.board.locations[piece];
            let Some(&other) = play.board.zones[location.zone].get(location.index as usize) else {
                return false;
            };
            let is_alike = other == piece
                || !knowledge.knows(piece)
                    && layout.pieces[other].back == layout.pieces[piece].back;
            is_alike
                && play.board.markings(other).placement == source.board.markings(piece).placement
        };
        let perspective = Perspective::Knowledge(observer.seat, knowledge);
        layout.pieces.numbers().all(is_in_place)
            && self.accounts(&perspective, &play) == self.accounts(&perspective, &source)
            && self.notes_known_to(copy, observer.seat, knowledge) == notes
    }
}

fn observer_of(replay: &mut Option<Box<Replay>>) -> &mut Observer {
    let observer = replay.as_mut().and_then(|replay| replay.observer.as_mut());
    observer.expect("a determinization has an observer")
}

/// Whether a copy has stopped where its source has. If seats are picking together, it gets the
/// picks so far, which are not in the log yet. For an `observer`, those of other seats are random.
fn resume_question(
    copy: &mut Playthrough,
    source: &Playthrough,
    mut observer: Option<(usize, &mut Rng)>,
) -> bool {
    if copy.phase != source.phase
        || copy.board.next != source.board.next
        || copy.board.out != source.board.out
    {
        return false;
    }
    if source.phase != Phase::Choice {
        return true;
    }
    let mover = source.question.current().seat;
    let Some(at) = copy
        .question
        .offers()
        .iter()
        .position(|offer| offer.seat == mover)
    else {
        return false;
    };
    copy.question.at = at;
    // The bounds of a selection may follow from what the observer cannot see.
    if discriminant(&copy.question.kind) != discriminant(&source.question.kind) {
        return false;
    }
    for offer in &mut copy.question.offers_mut()[..=at] {
        if let Some((seat, rng)) = &mut observer
            && *seat != offer.seat
        {
            offer.picked = offer.pick_at(rng.below(offer.actions.len()));
            continue;
        }
        let is_same = |other: &&Offer| other.seat == offer.seat && other.actions == offer.actions;
        let Some(original) = source.question.offers().iter().find(is_same) else {
            return false;
        };
        if offer.seat != mover {
            offer.picked = original.picked;
        }
    }
    true
}
