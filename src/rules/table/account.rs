//! `player:earn`: the account of what each score is made of.
//!
//! Points are public, but the piece that earned them may not be. An entry names its piece to those
//! who saw it then or know it now, and to everyone once the game is over.

use super::calls::fail_argument;
use super::choices::self_seat;
use super::layout::TableLayout;
use super::log::LogEntry;
use super::play::{Phase, Playthrough};
use super::run::TableEngine;
use super::view::Perspective;
use super::world::{Handle, World};
use crate::rules::sandbox::{NativeReturn, Stack, Value};
use crate::rules::{Earning, Reason, Seats};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum EarnedFor {
    Nothing,
    /// An index of the `Interner`.
    Words(u32),
    Zone(u32),
    Piece(u32),
}

#[derive(Clone)]
pub struct AccountEntry {
    seat: usize,
    points: f64,
    pub reason: EarnedFor,
    /// For a piece, its kind and the seats that saw it.
    sighting: (u32, Seats),
}

/// `player:earn(points, why)`.
pub fn earn(stack: &mut Stack) -> NativeReturn {
    const EXAMPLE: &str = "player:earn(3, \"longest road\")";
    let world = World::current(stack);
    let seat = self_seat(stack, world, EXAMPLE);
    let mut play = world.play_mut(stack, "change a score");
    let points = match stack.get(2) {
        // A nil beside a reason is a blank cell, and not a wish to clear the account.
        Value::Nil if stack.get(3) == Value::Nil => None,
        Value::Number(points) if (points + play.board.scores[seat]).is_finite() => Some(points),
        _ => fail_argument(stack, 2, "`earn` needs a number of points", EXAMPLE),
    };
    let reason = match (stack.get(3), world.handle_at(stack, 3)) {
        (Value::Nil, _) => Some(EarnedFor::Nothing),
        (_, Some(Handle::Piece(piece))) => Some(EarnedFor::Piece(piece)),
        (_, Some(Handle::Zone(zone))) => Some(EarnedFor::Zone(zone)),
        _ => world.words.number(stack, 3).map(EarnedFor::Words),
    };
    let Some(reason) = reason else {
        let wanted = "after the points, `earn` takes a piece, a zone or a few words";
        fail_argument(stack, 3, wanted, EXAMPLE)
    };
    play.unpaid_steps += play.board.accounts.len() as u64 / 4;
    match points {
        Some(points) => play.earn(seat, points, reason, &world.layout),
        None => play.clear_account(seat, &world.layout),
    }
    world.charge(stack, &mut play);
    NativeReturn::Values(0)
}

impl Playthrough {
    fn earn(&mut self, seat: usize, points: f64, reason: EarnedFor, layout: &TableLayout) {
        let mut sighting = (0, Seats::NONE);
        if let EarnedFor::Piece(piece) = reason {
            let seats = (0..self.board.players()).filter(|seat| self.sees(*seat, piece, layout));
            sighting = (layout.pieces[piece].kind, seats.collect());
        }
        let is_same = |entry: &&mut AccountEntry| {
            entry.seat == seat && entry.reason == reason && entry.sighting == sighting
        };
        match self.board.accounts.iter_mut().find(is_same) {
            Some(entry) => entry.points += points,
            None => self.board.accounts.push(AccountEntry {
                seat,
                points,
                reason,
                sighting,
            }),
        }
        if !self.board.recounted.has(seat) {
            let earned = LogEntry::Earned {
                seat,
                points,
                reason,
            };
            self.record(earned, layout);
        }
        self.set_score(seat, self.board.scores[seat] + points, layout);
    }

    fn clear_account(&mut self, seat: usize, layout: &TableLayout) {
        let accounts = &mut self.board.accounts;
        let own = accounts.iter().filter(|entry| entry.seat == seat);
        let total: f64 = own.map(|entry| entry.points).sum();
        accounts.retain(|entry| entry.seat != seat);
        self.board.recounted = self.board.recounted.with(seat);
        self.set_score(seat, self.board.scores[seat] - total, layout);
    }
}

impl TableEngine<'_> {
    /// The whole truth of a reason.
    pub(super) fn reason_of(&self, reason: EarnedFor) -> Reason {
        let layout = self.layout();
        match reason {
            EarnedFor::Nothing => Reason::Unstated,
            EarnedFor::Words(word) => Reason::Words(self.world.words.text(word).clone()),
            EarnedFor::Zone(zone) => Reason::Zone(zone as usize),
            EarnedFor::Piece(piece) => Reason::Piece(layout.kinds[layout.pieces[piece].kind].id),
        }
    }

    /// The accounts as a viewer knows them, seat by seat, with one line for each reason.
    pub(super) fn accounts(&self, perspective: &Perspective, play: &Playthrough) -> Vec<Earning> {
        let mut lines = Vec::<Earning>::new();
        for entry in &play.board.accounts {
            let reason = self.known_reason(entry, perspective, play);
            let is_same = |line: &&mut Earning| line.seat == entry.seat && line.reason == reason;
            match lines.iter_mut().find(is_same) {
                Some(line) => {
                    line.points += entry.points;
                    line.count += usize::from(reason != Reason::Hidden);
                }
                None => lines.push(Earning {
                    seat: entry.seat,
                    points: entry.points,
                    reason,
                    count: 1,
                }),
            }
        }
        lines.sort_by_key(|line| (line.seat, line.reason == Reason::Hidden));
        lines
    }

    fn known_reason(
        &self,
        entry: &AccountEntry,
        perspective: &Perspective,
        play: &Playthrough,
    ) -> Reason {
        let EarnedFor::Piece(piece) = entry.reason else {
            return self.reason_of(entry.reason);
        };
        let (kind, seen_by) = entry.sighting;
        let was_seen = match perspective {
            Perspective::Knowledge(seat, _) => seen_by.has(*seat),
            Perspective::Table => seen_by.len() == play.board.players(),
            Perspective::Referee => true,
        };
        let is_known = || self.piece_view(perspective, play, piece).known().is_some();
        if was_seen {
            Reason::Piece(self.layout().kinds[kind].id)
        } else if matches!(play.phase, Phase::Over(_)) || is_known() {
            self.reason_of(entry.reason)
        } else {
            Reason::Hidden
        }
    }
}
