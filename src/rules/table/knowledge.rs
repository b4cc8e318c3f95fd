//! What one seat knows: its information set, kept up by reading the log.
//!
//! A seat can follow every piece from place to place, except through a *mix*: a shuffle, or a
//! choice among pieces that it cannot see. So all its uncertainty is a list of mixes, in order.
//! Seeing a piece takes it out of them all, and a determinization permutes each mix again with the
//! pieces that are left in it.

use rustc_hash::FxHashSet;

use super::board::Board;
use super::layout::{IdVec, TableLayout};
use super::log::{Chosen, Log, LogEntry};
use crate::game::PieceId;
use crate::rules::Seats;

/// Past this many mixes at the start of a turn, the oldest are joined, which forgets a little.
const MAX_OLD_MIXES: usize = 64;
/// The same happens within a turn only past this many, since the turn can then not be dealt afresh
/// from its start.
const MAX_MIXES: usize = 512;

/// A set of pieces that a seat has lost track of among each other.
#[derive(Clone, Debug)]
pub struct Mix {
    /// In rising order, which says nothing of where they lie.
    pub pieces: Vec<u32>,
    /// In a choice, the piece that went. Only it can have changed places, with one other.
    pub chosen: Option<u32>,
    /// Its index in the log, if it happened in this turn.
    pub entry: Option<usize>,
    /// Pieces that join it when the turn ends.
    deferred: Vec<u32>,
}

impl Mix {
    fn has(&self, piece: u32) -> bool {
        self.pieces.binary_search(&piece).is_ok()
    }

    fn add(&mut self, pieces: Vec<u32>) {
        self.pieces.extend(pieces);
        self.pieces.sort_unstable();
        self.pieces.dedup();
    }

    fn overlaps(&self, other: &Mix) -> bool {
        self.pieces.iter().any(|piece| other.has(*piece))
    }

    /// Whether this is a shuffle of all the other's pieces, so that the other adds no uncertainty.
    fn covers(&self, other: &Mix) -> bool {
        self.chosen.is_none() && other.pieces.iter().all(|piece| self.has(*piece))
    }
}

/// A die that was thrown where the seat could not see it, and that it has not seen since.
#[derive(Clone, Debug)]
pub struct HiddenRoll {
    pub piece: u32,
    /// Its index in the log, if it happened in this turn.
    pub entry: Option<usize>,
}

#[derive(Clone)]
pub struct Knowledge {
    seat: usize,
    /// How many of the log's entries it has observed.
    pub observed: usize,
    pub mixes: Vec<Mix>,
    pub hidden_rolls: Vec<HiddenRoll>,
    /// Whether `compact` has nothing to do.
    is_compact: bool,
    /// Whether the seat has ever seen each piece, or a die since it was thrown.
    was_seen: IdVec<bool>,
    /// How many mixes each piece is in.
    mix_counts: IdVec<u16>,
    /// The pieces that are shown to it in this turn.
    shown: FxHashSet<u32>,
    /// For each entry of this turn, whether it is about a piece that the seat then knew.
    pub watched: Vec<bool>,
}

impl Knowledge {
    /// At the start, before any shuffle.
    pub fn new(layout: &TableLayout, board: &Board, seat: usize) -> Knowledge {
        Knowledge {
            seat,
            observed: 0,
            mixes: Vec::new(),
            hidden_rolls: Vec::new(),
            is_compact: true,
            was_seen: IdVec(
                board
                    .locations
                    .iter()
                    .map(|location| layout.zones[location.zone].visible_to.has(seat))
                    .collect(),
            ),
            mix_counts: IdVec(vec![0; board.locations.len()]),
            shown: FxHashSet::default(),
            watched: Vec::new(),
        }
    }

    /// The same between two turns, were `dealt[piece]` in the place of each piece, unless `dealt`
    /// is empty.
    pub fn dealt(&self, dealt: &IdVec<u32>) -> Knowledge {
        let mut copy = self.clone();
        for (piece, other) in (0..).zip(dealt.iter()) {
            copy.was_seen[*other] = self.was_seen[piece];
            copy.mix_counts[*other] = self.mix_counts[piece];
        }
        if dealt.is_empty() {
            return copy;
        }
        for roll in &mut copy.hidden_rolls {
            roll.piece = dealt[roll.piece];
        }
        for mix in &mut copy.mixes {
            for piece in mix
                .pieces
                .iter_mut()
                .chain(&mut mix.chosen)
                .chain(&mut mix.deferred)
            {
                *piece = dealt[*piece];
            }
            mix.pieces.sort_unstable();
        }
        copy
    }

    /// Whether the seat can say where this piece lies.
    #[inline]
    pub fn knows(&self, piece: u32) -> bool {
        self.was_seen[piece] && self.mix_counts[piece] == 0
    }

    /// Whether it knows which pieces a zone holds, if not their order.
    pub fn knows_contents(&self, board: &Board, zone: u32) -> bool {
        let is_in = |piece: &u32| board.locations[*piece].zone == zone;
        let stays = |mix: &Mix| mix.pieces.iter().all(is_in) || !mix.pieces.iter().any(is_in);
        board.zones[zone].iter().all(|piece| self.was_seen[*piece]) && self.mixes.iter().all(stays)
    }

    /// As `Viewable::holdings`. A mix that stays within one player's zones hides nothing of what
    /// that player has.
    pub fn holdings(&self, board: &Board, layout: &TableLayout, held: &mut Vec<(usize, PieceId)>) {
        let owner = |piece: &u32| layout.zones[board.locations[*piece].zone].place.owner;
        let mut in_doubt = Seats::NONE;
        for mix in &self.mixes {
            let owners = || mix.pieces.iter().chain(&mix.deferred).map(owner);
            let first = owners().next();
            if owners().any(|other| Some(other) != first) {
                in_doubt = owners().flatten().fold(in_doubt, Seats::with);
            }
        }
        for piece in layout.pieces.numbers() {
            if let Some(seat) = owner(&piece)
                && self.was_seen[piece]
                && (self.mix_counts[piece] == 0 || !in_doubt.has(seat))
            {
                held.push((seat, layout.pieces[piece].id));
            }
        }
    }

    /// Observes the log up to an index.
    #[inline]
    pub fn catch_up(&mut self, layout: &TableLayout, log: &Log, end: usize) {
        while self.observed < end {
            let piece = self.observe(layout, log);
            self.watched
                .push(piece.is_some_and(|piece| self.knows(piece)));
            self.observed += 1;
        }
    }

    /// Takes in the next entry, and returns the piece that it is about.
    fn observe(&mut self, layout: &TableLayout, log: &Log) -> Option<u32> {
        match log.entries[self.observed] {
            LogEntry::Turn(_) => {
                self.shown.clear();
                self.watched.clear();
                for roll in &mut self.hidden_rolls {
                    roll.entry = None;
                }
                self.compact();
            }
            LogEntry::Moved {
                piece,
                to,
                is_on_top,
                ..
            } => {
                if layout.zones[to].visible_to.has(self.seat)
                    || is_on_top && layout.zones[to].shows_top
                {
                    self.see(piece, layout);
                }
                return Some(piece);
            }
            LogEntry::Rolled {
                piece,
                zone,
                is_on_top,
                ..
            } => {
                let zone = &layout.zones[zone];
                let is_in_sight = zone.visible_to.has(self.seat)
                    || is_on_top && zone.shows_top
                    || self.shown.contains(&piece);
                if !is_in_sight {
                    self.was_seen[piece] = false;
                    self.hidden_rolls.retain(|roll| roll.piece != piece);
                    let entry = Some(self.observed);
                    self.hidden_rolls.push(HiddenRoll { piece, entry });
                }
                return Some(piece);
            }
            LogEntry::Exposed { piece } => {
                self.see(piece, layout);
                return Some(piece);
            }
            LogEntry::Shown { piece, seat, .. } => {
                if seat.is_none_or(|seat| seat == self.seat) {
                    self.shown.insert(piece);
                    self.see(piece, layout);
                }
                return Some(piece);
            }
            LogEntry::Shuffled {
                zone,
                order,
                groups,
                ..
            } => {
                self.observe_shuffle(zone, log.numbers(order), log.numbers(groups), layout);
            }
            LogEntry::Chose(Chosen {
                action,
                piece: Some((piece, location)),
                among,
                ..
            })
            | LogEntry::ChosePart(Chosen {
                action,
                piece: Some((piece, location)),
                among,
                ..
            }) => {
                let is_hidden = |piece: &u32| !self.shown.contains(piece);
                if action.seat() != self.seat
                    && !layout.zones[location.zone].visible_to.has(self.seat)
                    && is_hidden(&piece)
                {
                    let candidates = log.numbers(among).iter().copied().filter(is_hidden);
                    self.add_mix(candidates.collect(), Some(piece));
                }
                return Some(piece);
            }
            _ => {}
        }
        None
    }

    /// `groups` is as in `LogEntry::Shuffled`. Each group of look-alikes is a mix of its own.
    fn observe_shuffle(&mut self, zone: u32, order: &[u32], groups: &[u32], layout: &TableLayout) {
        if !self.shown.is_empty() {
            for piece in order {
                self.shown.remove(piece);
            }
        }
        if layout.zones[zone].visible_to.has(self.seat) {
            for piece in order {
                self.see(*piece, layout);
            }
        } else if groups.is_empty() {
            self.add_mix(order.to_vec(), None);
        } else {
            let mut grouped: Vec<(u32, u32)> =
                groups.iter().copied().zip(order.iter().copied()).collect();
            grouped.sort_unstable();
            for group in grouped.chunk_by(|a, b| a.0 == b.0) {
                self.add_mix(group.iter().map(|(_, piece)| *piece).collect(), None);
            }
        }
    }

    fn add_mix(&mut self, mut pieces: Vec<u32>, chosen: Option<u32>) {
        pieces.sort_unstable();
        pieces.dedup();
        if pieces.len() > 1 {
            if self.mixes.len() >= MAX_MIXES {
                self.compact();
            }
            for piece in pieces.iter() {
                self.mix_counts[*piece] += 1;
            }
            self.mixes.push(Mix {
                pieces,
                chosen,
                entry: Some(self.observed),
                deferred: Vec::new(),
            });
            self.is_compact = false;
        }
    }

    #[inline]
    fn see(&mut self, piece: u32, layout: &TableLayout) {
        self.was_seen[piece] = true;
        self.hidden_rolls.retain(|roll| roll.piece != piece);
        if self.mix_counts[piece] > 0 || !self.is_compact {
            self.take_out(piece, layout);
        }
    }

    /// Takes a piece that has been seen out of every mix, and drops those that are then resolved.
    fn take_out(&mut self, piece: u32, layout: &TableLayout) {
        let copy = self.interchangeable_copy(piece, layout);
        let mix_counts = &mut self.mix_counts;
        self.mixes.retain_mut(|mix| {
            mix.deferred.retain(|other| *other != piece);
            if let Ok(index) = mix.pieces.binary_search(&piece) {
                mix.pieces.remove(index);
                mix_counts[piece] -= 1;
                if let Some(copy) = copy
                    && mix.chosen.is_none()
                    && !mix.has(copy)
                {
                    mix.deferred.push(copy);
                }
            }
            let is_resolved =
                mix.pieces.len() + mix.deferred.len() <= 1 || mix.chosen == Some(piece);
            if is_resolved {
                for other in &mix.pieces {
                    mix_counts[*other] -= 1;
                }
            }
            !is_resolved
        });
        self.is_compact &= copy.is_none();
    }

    /// A seat sees a row, and not which copy of it. If it knew of a copy that the piece was last
    /// mixed with, this may be that one, and the other then stands for the piece in its earlier
    /// mixes.
    fn interchangeable_copy(&self, piece: u32, layout: &TableLayout) -> Option<u32> {
        let kind = layout.pieces[piece].kind;
        if self.mix_counts[piece] < 2 || layout.kinds[kind].count < 2 {
            return None;
        }
        let latest = self.mixes.iter().rfind(|mix| mix.has(piece))?;
        latest.pieces.iter().copied().find(|other| {
            let could_be = latest
                .chosen
                .is_none_or(|chosen| chosen == piece || chosen == *other);
            let is_taken = || self.mixes.iter().any(|mix| mix.deferred.contains(other));
            layout.pieces[*other].kind == kind
                && self.mix_counts[*other] == 1
                && could_be
                && !is_taken()
        })
    }

    /// Detaches the mixes so far from their log entries, and keeps the list short.
    fn compact(&mut self) {
        if self.is_compact {
            return;
        }
        self.is_compact = true;
        for mix in &mut self.mixes {
            mix.entry = None;
            let deferred = std::mem::take(&mut mix.deferred);
            mix.add(deferred);
        }
        self.drop_covered_mixes();
        self.merge_oldest_mixes();
        self.mix_counts.fill(0);
        for piece in self.mixes.iter().flat_map(|mix| &mix.pieces) {
            self.mix_counts[*piece] += 1;
        }
    }

    /// Drops each mix that is covered by the nearest one before or after it that it overlaps.
    fn drop_covered_mixes(&mut self) {
        for index in (0..self.mixes.len()).rev() {
            let mix = &self.mixes[index];
            let earlier = self.mixes[..index]
                .iter()
                .rfind(|other| mix.overlaps(other));
            let later = self.mixes[index + 1..]
                .iter()
                .find(|other| mix.overlaps(other));
            if earlier
                .into_iter()
                .chain(later)
                .any(|other| other.covers(mix))
            {
                self.mixes.remove(index);
            }
        }
    }

    /// While there are too many, merges the oldest mix into the next that it overlaps.
    fn merge_oldest_mixes(&mut self) {
        let mixes = &mut self.mixes;
        let mut index = 0;
        while mixes.len() > MAX_OLD_MIXES + index {
            match (index + 1..mixes.len()).find(|later| mixes[index].overlaps(&mixes[*later])) {
                Some(later) => {
                    let old = mixes.remove(index);
                    let merged = &mut mixes[later - 1];
                    merged.add(old.pieces);
                    merged.chosen = None;
                }
                None => index += 1,
            }
        }
    }
}
