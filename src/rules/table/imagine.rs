//! Copies of a game. A coroutine cannot be copied, so each starts from a snapshot and plays the turn again.

use super::deal::Deal;
use super::play::{Origin, Play, Step};
use super::replay::{Onlooker, Replay};
use super::run::{Runner, State};
use super::view::{Listener, Sight};
use crate::diag::{Code, Finding, Result};
use crate::rules::{Note, Rng};

/// How many fresh deals are tried for each that fits, before deals are found by small changes instead.
const TRIES_A_DEAL: u32 = 30;
/// How many small changes lead away from the true deal, for each piece in doubt and at most, and from one deal to the next.
const FIRST_CHANGES: (usize, usize) = (5, 1000);
const LATER_CHANGES: usize = 10;

/// What one seat's redeals of one step have in common.
pub struct Search {
    seat: usize,
    /// The true game's notes, as that seat sees them.
    notes: Vec<Note>,
    /// How many more fresh deals may fail.
    tries_left: u32,
    /// The latest deal that fitted.
    latest: Option<Deal>,
    spare: Deal,
}

impl Runner<'_> {
    pub(super) fn copy_exactly(&self, state: &State) -> Result<State> {
        self.move_origin(state)?;
        let end = state.play.borrow().log.entries.len();
        let mut copy = self.play_again(state, end)?;
        let source = state.play.borrow();
        let play = &mut **copy.play.get_mut();
        play.spare = source.spare.clone();
        let is_same = take_up_question(play, &source, None);
        if is_same {
            Ok(copy)
        } else {
            Err(self.differs())
        }
    }

    /// The very same game, from the state's origin up to an entry of its log.
    fn play_again(&self, state: &State, end: usize) -> Result<State> {
        let (copy, replay) =
            self.with_replay(state, end, None, |replay| self.attempt(state, replay));
        copy?
            .filter(|_| replay.is_done())
            .ok_or_else(|| self.differs())
    }

    #[cold]
    fn differs(&self) -> crate::diag::Findings {
        let finding = Finding::new(
            Code::ScriptError,
            "the script does not play the same turn in the same way twice",
        );
        finding
            .at(&self.table.program.locate(None))
            .hint("keep all that it must remember in notes")
            .into()
    }

    /// Makes the start of this turn the state's origin, unless it is already.
    fn move_origin(&self, state: &State) -> Result<()> {
        let entry = state.play.borrow().origin.entry;
        let turn_start = state.play.borrow().turn_start.0;
        // A setup may leave nothing in the log, and is over all the same.
        let is_past_setup =
            state.origin.borrow().is_none() && state.play.borrow().board.player.is_some();
        if entry < turn_start || is_past_setup {
            let (snapshot, position) = self.take_snapshot(&self.play_again(state, turn_start)?)?;
            state.origin.replace(Some(position));
            state.play.borrow_mut().origin = Origin {
                snapshot,
                entry: turn_start,
                ..Origin::default()
            };
        }
        Ok(())
    }

    /// Lends the state's log to a replay, which `work` may run many times.
    fn with_replay<T>(
        &self,
        state: &State,
        end: usize,
        onlooker: Option<Onlooker>,
        work: impl FnOnce(&mut Option<Box<Replay>>) -> T,
    ) -> (T, Box<Replay>) {
        let start = state.play.borrow().origin.entry;
        let tape = std::mem::take(&mut state.play.borrow_mut().log);
        let mut replay = Some(Box::new(Replay::new(tape, start, end, onlooker)));
        let result = work(&mut replay);
        let mut replay = replay.expect("`attempt` gives it back");
        state.play.borrow_mut().log = std::mem::take(&mut replay.tape);
        (result, replay)
    }

    /// Plays from the state's origin as the replay leads. `None` if the game strays from it.
    fn attempt(&self, state: &State, lent: &mut Option<Box<Replay>>) -> Result<Option<State>> {
        let Some(replay) = lent else { return Ok(None) };
        let source = state.play.borrow();
        let is_redeal = replay.onlooker.is_some();
        replay.rewind(self.layout());
        let Origin {
            snapshot,
            dealt: before,
            ..
        } = &source.origin;
        let mut copy = self.restore(snapshot, &state.origin.borrow(), |dealt| {
            match before.is_empty() {
                true if is_redeal => dealt.extend_from_slice(&replay.stand_ins),
                _ => dealt.extend(before.iter().map(|piece| replay.stand_ins[*piece])),
            }
        })?;
        copy.play.get_mut().replay = lent.take();
        let run = self.advance(&mut copy, true, &mut Listener::deaf());
        *lent = copy.play.get_mut().replay.take();
        match run {
            // The seat has seen that the true game did not fail.
            Err(findings)
                if is_redeal
                    && findings
                        .iter()
                        .all(|finding| finding.code == Code::ScriptError) =>
            {
                Ok(None)
            }
            run => run.map(|()| {
                lent.as_ref()
                    .is_some_and(|replay| replay.is_done())
                    .then_some(copy)
            }),
        }
    }

    /// A game that `seat` could not tell from this one.
    pub(super) fn redealt(&self, state: &State, seat: usize, rng: &mut Rng) -> Result<State> {
        self.move_origin(state)?;
        let layout = self.layout();
        let end = state.play.borrow().log.entries.len();
        state.play.borrow_mut().knowledge(seat, layout);
        let knowledge = state.play.borrow_mut().knowledge[seat]
            .take()
            .expect("it was just worked out");
        let mut search = state
            .search
            .take()
            .filter(|search| search.seat == seat)
            .unwrap_or_else(|| {
                let mut notes = Vec::new();
                self.read_notes(
                    state,
                    &Sight::Knowledge(seat, &knowledge),
                    &state.play.borrow(),
                    &mut notes,
                );
                Search {
                    seat,
                    notes,
                    tries_left: TRIES_A_DEAL,
                    latest: None,
                    spare: Deal::default(),
                }
            });
        let onlooker = Onlooker {
            seat,
            knowledge,
            deal: std::mem::take(&mut search.spare),
        };
        let (copy, replay) = self.with_replay(state, end, Some(onlooker), |replay| {
            self.find_deal(state, replay, &mut search, rng)
        });
        if let Some(Onlooker {
            knowledge, deal, ..
        }) = replay.onlooker
        {
            state.play.borrow_mut().knowledge[seat] = Some(knowledge);
            search.spare = deal;
        }
        state.search.replace(Some(search));
        let mut copy = copy?;
        copy.play.get_mut().spare = Rng::new(rng.bits(), 0, crate::rules::Stream::Bots);
        Ok(copy)
    }

    /// Deals afresh until a deal fits. Where few do, it walks from one that fits to another, by Metropolis's method.
    fn find_deal(
        &self,
        state: &State,
        replay: &mut Option<Box<Replay>>,
        search: &mut Search,
        rng: &mut Rng,
    ) -> Result<State> {
        let Search {
            notes,
            tries_left,
            latest,
            ..
        } = search;
        // Returns the game if the deal that `set` makes fits, and then keeps that deal.
        let mut try_deal =
            |latest: &mut Option<Deal>, set: &dyn Fn(&mut Onlooker, Option<&Deal>, &mut Rng)| {
                for onlooker in onlooker(replay) {
                    set(onlooker, latest.as_ref(), rng);
                }
                let (Some(mut copy), Some(onlooker)) =
                    (self.attempt(state, replay)?, onlooker(replay))
                else {
                    return Ok(None);
                };
                let fits = self.looks_the_same(state, &mut copy, onlooker, notes, rng);
                if fits {
                    latest.get_or_insert_default().copy_from(&onlooker.deal);
                }
                Result::Ok(fits.then_some(copy))
            };
        while *tries_left > 0 {
            *tries_left -= 1;
            if let Some(copy) = try_deal(latest, &|own, _, rng| {
                own.deal.set_fresh(&own.knowledge.mixes, rng)
            })? {
                *tries_left = (*tries_left + TRIES_A_DEAL).min(10 * TRIES_A_DEAL);
                return Ok(copy);
            }
        }
        let is_first = latest.is_none();
        let mut found = None;
        if is_first {
            found = try_deal(latest, &|own, _, _| own.deal.set_true(&own.knowledge.mixes))?;
        }
        let size = latest.as_ref().map_or(0, Deal::size);
        let near = |own: &mut Onlooker, latest: Option<&Deal>, rng: &mut Rng| {
            for latest in latest {
                own.deal.set_near(latest, &own.knowledge.mixes, rng);
            }
        };
        for _ in 0..(FIRST_CHANGES.0 * size).min(if is_first {
            FIRST_CHANGES.1
        } else {
            LATER_CHANGES
        }) {
            found = try_deal(latest, &near)?.or(found);
        }
        if found.is_none() && latest.is_some() {
            found = try_deal(latest, &|own, latest, _| {
                for latest in latest {
                    own.deal.copy_from(latest);
                }
            })?;
        }
        found.ok_or_else(|| self.differs())
    }

    /// Whether the onlooker sees in the copy what it sees in the true game. Picks that it has not seen are drawn afresh.
    fn looks_the_same(
        &self,
        state: &State,
        copy: &mut State,
        onlooker: &Onlooker,
        notes: &[Note],
        rng: &mut Rng,
    ) -> bool {
        let source = state.play.borrow();
        let layout = self.layout();
        let knowledge = &onlooker.knowledge;
        if !take_up_question(copy.play.get_mut(), &source, Some((onlooker.seat, rng))) {
            return false;
        }
        // What another player could choose among depends on the deal, and so does what the onlooker loses track of.
        let remembered = copy.play.get_mut().knowledge(onlooker.seat, layout);
        let differs = |piece| remembered.knows(piece) != knowledge.knows(piece);
        if layout.pieces.numbers().any(differs) && !onlooker.deal.is_true() {
            return false;
        }
        let play = copy.play.borrow();
        let is_in_place = |piece: u32| {
            let spot = source.board.spots[piece];
            play.board.zones[spot.zone]
                .get(spot.index as usize)
                .is_some_and(|other| {
                    *other == piece
                        || !knowledge.knows(piece)
                            && layout.pieces[*other].back == layout.pieces[piece].back
                })
        };
        layout.pieces.numbers().all(is_in_place) && {
            let mut own = Vec::new();
            self.read_notes(
                copy,
                &Sight::Knowledge(onlooker.seat, knowledge),
                &play,
                &mut own,
            );
            own == notes
        }
    }
}

fn onlooker(replay: &mut Option<Box<Replay>>) -> Option<&mut Onlooker> {
    replay.as_mut()?.onlooker.as_mut()
}

/// Whether a copy has stopped where its source has. If they are picking together, it gets the picks so far.
fn take_up_question(copy: &mut Play, source: &Play, mut redeal: Option<(usize, &mut Rng)>) -> bool {
    if copy.step != source.step
        || (copy.board.next, copy.board.out) != (source.board.next, source.board.out)
    {
        return false;
    }
    if source.step != Step::Choice {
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
    let is_same_form = copy.question.form == source.question.form;
    is_same_form
        && copy
            .question
            .offers_mut()
            .iter_mut()
            .take(at + 1)
            .all(|offer| match &mut redeal {
                Some((seat, rng)) if *seat != offer.seat => {
                    offer.picked = offer.pick_at(rng.below(offer.actions.len()));
                    true
                }
                _ => source.question.offers().iter().any(|own| {
                    let is_same = own.seat == offer.seat && own.actions == offer.actions;
                    if is_same && own.seat != mover {
                        offer.picked = own.picked;
                    }
                    is_same
                }),
            })
}
