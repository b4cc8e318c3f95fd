//! Answers to questions: taking them from a player or from a replay, and logging them.

use super::action::Action;
use super::layout::TableLayout;
use super::log::{Chosen, LogEntry};
use super::offer::{Offer, Pick, Tick};
use super::play::{Phase, Playthrough};
use super::replay::ReplayedPick;
use crate::rules::ChoiceStep;

impl Playthrough {
    /// Puts the question. Returns whether it is answered already, as it is when a game is played
    /// again.
    #[inline]
    pub fn ask(&mut self, layout: &TableLayout) -> bool {
        self.questions += 1;
        let is_answered = self.expected().is_some()
            && (0..self.question.offers().len())
                .all(|index| self.answer_from_replay(index, layout));
        if !is_answered {
            self.phase = Phase::Choice;
        }
        is_answered
    }

    /// Answers one offer as the earlier game did. Returns whether that was possible.
    fn answer_from_replay(&mut self, index: usize, layout: &TableLayout) -> bool {
        let offer = &self.question.offers()[index];
        let is_secret = self.question.is_secret();
        let replayed = self.replay.as_mut();
        let Some(ReplayedPick {
            pick,
            swapped,
            swapped_parts,
        }) = replayed.and_then(|replay| replay.pick(offer, is_secret, layout))
        else {
            return false;
        };
        if let Some((piece, other)) = pick.piece.zip(swapped) {
            self.swap(piece, other);
        }
        self.question.offers_mut()[index].picked = pick;
        self.record_parts(index, &swapped_parts, layout);
        self.record_pick(index, swapped, layout);
        true
    }

    /// Takes the pick of the seat that is asked. Returns whether that answers the question.
    #[inline]
    pub fn answer(&mut self, pick: Pick, layout: &TableLayout) -> bool {
        let is_answered = self.question.answer(pick);
        if is_answered {
            for index in 0..self.question.offers().len() {
                self.record_parts(index, &[], layout);
                self.record_pick(index, None, layout);
            }
            self.phase = Phase::Running;
        }
        is_answered
    }

    /// Logs each piece of a tuple. In a replay, each may first change places with one of `swapped`.
    #[inline]
    fn record_parts(&mut self, index: usize, swapped: &[Option<u32>], layout: &TableLayout) {
        let offer = &self.question.offers()[index];
        for part in 0..offer.parts(offer.picked).len() {
            let offer = &self.question.offers()[index];
            let (piece, option) = offer.parts(offer.picked)[part];
            let swapped = swapped.get(part).copied().flatten();
            if let Some(other) = swapped {
                self.swap(piece, other);
            }
            let offer = &self.question.offers()[index];
            let lookalikes = offer.lookalikes_of_part(part, &self.board, layout);
            let chosen = Chosen {
                action: Action {
                    option,
                    ..offer.actions[offer.picked.action]
                },
                offered: offer.actions.len() as u32,
                is_secret: self.question.is_secret(),
                piece: Some((piece, self.board.locations[piece])),
                among: self.log.add_numbers(lookalikes),
                swapped,
            };
            self.record(LogEntry::ChosePart(chosen), layout);
        }
    }

    #[inline]
    fn record_pick(&mut self, index: usize, swapped: Option<u32>, layout: &TableLayout) {
        let offer: &Offer = &self.question.offers()[index];
        let Pick { action, piece, .. } = offer.picked;
        let chosen = Chosen {
            action: offer.actions[action],
            offered: offer.actions.len() as u32,
            is_secret: self.question.is_secret(),
            piece: piece.map(|piece| (piece, self.board.locations[piece])),
            among: self.log.add_numbers(offer.lookalikes(&self.board, layout)),
            swapped,
        };
        if chosen.action.step == ChoiceStep::Tick {
            let tick = Tick {
                action: chosen.action,
                pieces: offer.pieces(offer.picked).collect(),
            };
            self.question.ticked.push(tick);
        }
        self.record(LogEntry::Chose(chosen), layout);
    }
}
