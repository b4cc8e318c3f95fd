//! What one seat knows.
//!
//! A seat can follow every piece from place to place, except through a *mix*: a shuffle, or a choice among pieces that
//! it cannot see. So all its doubt is a list of mixes, in order. Seeing a piece takes it out of them all, and a redeal
//! does each mix again with the pieces that are left in it.

use super::board::Board;
use super::layout::{Each, Layout};
use super::log::{Chosen, Entry, Log};
use crate::rules::sandbox::QuickMap;

/// Past this many mixes at the start of a turn, the oldest are joined, which forgets a little.
const MOST_OLD_MIXES: usize = 64;
/// The same happens within a turn only past this many, since the turn can then not be dealt afresh from its start.
const MOST_MIXES: usize = 512;

#[derive(Clone, Debug)]
pub struct Mix {
    /// In rising order, which says nothing of where they lie.
    pub pieces: Vec<u32>,
    /// In a choice, the piece that went. Only it can have changed places, with one other.
    pub chosen: Option<u32>,
    /// Its index in the log, if it happened in this turn.
    pub entry: Option<usize>,
    /// Pieces that join it when the turn ends.
    heirs: Vec<u32>,
}

impl Mix {
    fn has(&self, piece: u32) -> bool {
        self.pieces.binary_search(&piece).is_ok()
    }

    fn overlaps(&self, other: &Mix) -> bool {
        self.pieces.iter().any(|piece| other.has(*piece))
    }

    fn covers(&self, other: &Mix) -> bool {
        self.chosen.is_none() && other.pieces.iter().all(|piece| self.has(*piece))
    }
}

#[derive(Clone)]
pub struct Knowledge {
    seat: usize,
    /// How many of the log's entries it has heard.
    pub heard: usize,
    pub mixes: Vec<Mix>,
    is_tidy: bool,
    was_seen: Each<bool>,
    /// How many mixes each piece is in.
    doubts: Each<u16>,
    shown: QuickMap<u32, ()>,
    /// For each entry of this turn, whether it is about a piece that the seat then knew.
    pub watched: Vec<bool>,
}

impl Knowledge {
    /// At the start, before any shuffle.
    pub fn new(layout: &Layout, board: &Board, seat: usize) -> Knowledge {
        Knowledge {
            seat,
            heard: 0,
            mixes: Vec::new(),
            is_tidy: true,
            was_seen: Each(
                board
                    .spots
                    .iter()
                    .map(|spot| layout.zones[spot.zone].seers.has(seat))
                    .collect(),
            ),
            doubts: Each(vec![0; board.spots.len()]),
            shown: QuickMap::default(),
            watched: Vec::new(),
        }
    }

    /// The same between two turns, were `dealt[piece]` in the place of each piece, unless `dealt` is empty.
    pub fn dealt(&self, dealt: &Each<u32>) -> Knowledge {
        let mut copy = self.clone();
        for (piece, other) in (0..).zip(dealt.iter()) {
            copy.was_seen[*other] = self.was_seen[piece];
            copy.doubts[*other] = self.doubts[piece];
        }
        for mix in copy.mixes.iter_mut().filter(|_| !dealt.is_empty()) {
            for piece in mix
                .pieces
                .iter_mut()
                .chain(&mut mix.chosen)
                .chain(&mut mix.heirs)
            {
                *piece = dealt[*piece];
            }
            mix.pieces.sort_unstable();
        }
        copy
    }

    #[inline]
    pub fn knows(&self, piece: u32) -> bool {
        self.was_seen[piece] && self.doubts[piece] == 0
    }

    /// Whether it knows which pieces a zone holds, if not their order.
    pub fn knows_contents(&self, board: &Board, zone: u32) -> bool {
        let is_in = |piece: &u32| board.spots[*piece].zone == zone;
        let stays = |mix: &Mix| mix.pieces.iter().all(is_in) || !mix.pieces.iter().any(is_in);
        board.zones[zone].iter().all(|piece| self.was_seen[*piece]) && self.mixes.iter().all(stays)
    }

    /// Hears the log up to an index.
    #[inline]
    pub fn catch_up(&mut self, layout: &Layout, log: &Log, end: usize) {
        while self.heard < end {
            let piece = self.hear(layout, log);
            self.watched
                .push(piece.is_some_and(|piece| self.knows(piece)));
            self.heard += 1;
        }
    }

    /// Returns the piece that the next entry is about.
    fn hear(&mut self, layout: &Layout, log: &Log) -> Option<u32> {
        match log.entries[self.heard] {
            Entry::Turn(_) => {
                self.shown.clear();
                self.watched.clear();
                self.tidy();
            }
            Entry::Moved {
                piece,
                to,
                is_on_top,
                ..
            } => {
                if layout.zones[to].seers.has(self.seat) || is_on_top && layout.zones[to].shows_top
                {
                    self.see(piece, layout);
                }
                return Some(piece);
            }
            Entry::Exposed { piece } => {
                self.see(piece, layout);
                return Some(piece);
            }
            Entry::Shown { piece, seat, .. } => {
                if seat.is_none_or(|seat| seat == self.seat) {
                    self.shown.insert(piece, ());
                    self.see(piece, layout);
                }
                return Some(piece);
            }
            Entry::Shuffled {
                zone,
                order,
                groups,
                ..
            } => {
                let order = log.numbers(order);
                let groups = log.numbers(groups);
                if !self.shown.is_empty() {
                    order.iter().for_each(|piece| _ = self.shown.remove(piece));
                }
                if layout.zones[zone].seers.has(self.seat) {
                    for piece in order.iter() {
                        self.see(*piece, layout);
                    }
                } else if groups.is_empty() {
                    self.mix(order.to_vec(), None);
                } else {
                    let mut grouped: Vec<(u32, u32)> =
                        groups.iter().copied().zip(order.iter().copied()).collect();
                    grouped.sort_unstable();
                    for group in grouped.chunk_by(|a, b| a.0 == b.0) {
                        self.mix(group.iter().map(|(_, piece)| *piece).collect(), None);
                    }
                }
            }
            Entry::Chose(Chosen {
                action,
                piece: Some((piece, spot)),
                among,
                ..
            }) => {
                let is_hidden = |piece: &u32| !self.shown.contains_key(piece);
                if action.seat() != self.seat
                    && !layout.zones[spot.zone].seers.has(self.seat)
                    && is_hidden(&piece)
                {
                    self.mix(
                        log.numbers(among)
                            .iter()
                            .copied()
                            .filter(is_hidden)
                            .collect(),
                        Some(piece),
                    );
                }
                return Some(piece);
            }
            _ => {}
        }
        None
    }

    fn mix(&mut self, mut pieces: Vec<u32>, chosen: Option<u32>) {
        pieces.sort_unstable();
        pieces.dedup();
        if pieces.len() > 1 {
            if self.mixes.len() >= MOST_MIXES {
                self.tidy();
            }
            for piece in pieces.iter() {
                self.doubts[*piece] += 1;
            }
            self.mixes.push(Mix {
                pieces,
                chosen,
                entry: Some(self.heard),
                heirs: Vec::new(),
            });
            self.is_tidy = false;
        }
    }

    #[inline]
    fn see(&mut self, piece: u32, layout: &Layout) {
        self.was_seen[piece] = true;
        if self.doubts[piece] > 0 || !self.is_tidy {
            self.take_out(piece, layout);
        }
    }

    fn take_out(&mut self, piece: u32, layout: &Layout) {
        let heir = self.heir_of(piece, layout);
        let doubts = &mut self.doubts;
        self.mixes.retain_mut(|mix| {
            mix.heirs.retain(|other| *other != piece);
            if let Ok(index) = mix.pieces.binary_search(&piece) {
                mix.pieces.remove(index);
                doubts[piece] -= 1;
                mix.heirs
                    .extend(heir.filter(|heir| mix.chosen.is_none() && !mix.has(*heir)));
            }
            let is_left = mix.pieces.len() + mix.heirs.len() > 1 && mix.chosen != Some(piece);
            for other in mix.pieces.iter().filter(|_| !is_left) {
                doubts[*other] -= 1;
            }
            is_left
        });
        self.is_tidy &= heir.is_none();
    }

    /// A seat sees a row, and not which copy of it. If it knew of a copy that the piece was last mixed with, this may be
    /// that one, and the other then stands for the piece in its earlier mixes.
    fn heir_of(&self, piece: u32, layout: &Layout) -> Option<u32> {
        let kind = layout.pieces[piece].kind;
        if self.doubts[piece] < 2 || layout.kinds[kind].count < 2 {
            return None;
        }
        let latest = self.mixes.iter().rfind(|mix| mix.has(piece))?;
        latest.pieces.iter().copied().find(|other| {
            let could_be = latest
                .chosen
                .is_none_or(|chosen| chosen == piece || chosen == *other);
            let is_taken = || self.mixes.iter().any(|mix| mix.heirs.contains(other));
            layout.pieces[*other].kind == kind
                && self.doubts[*other] == 1
                && could_be
                && !is_taken()
        })
    }

    /// Leaves the mixes so far to the past, and drops those that add no doubt.
    fn tidy(&mut self) {
        if std::mem::replace(&mut self.is_tidy, true) {
            return;
        }
        let mixes = &mut self.mixes;
        for mix in mixes.iter_mut() {
            mix.entry = None;
            mix.pieces.append(&mut mix.heirs);
            mix.pieces.sort_unstable();
            mix.pieces.dedup();
        }
        for index in (0..mixes.len()).rev() {
            let mix = &mixes[index];
            let earlier = &mixes[..index];
            let later = &mixes[index + 1..];
            let neighbours = [
                earlier.iter().rfind(|other| mix.overlaps(other)),
                later.iter().find(|other| mix.overlaps(other)),
            ];
            if neighbours
                .into_iter()
                .flatten()
                .any(|other| other.covers(mix))
            {
                mixes.remove(index);
            }
        }
        let mut index = 0;
        while mixes.len() > MOST_OLD_MIXES + index {
            match (index + 1..mixes.len()).find(|later| mixes[index].overlaps(&mixes[*later])) {
                Some(later) => {
                    let old = mixes.remove(index);
                    let joined = &mut mixes[later - 1];
                    joined.pieces.extend(old.pieces);
                    joined.pieces.sort_unstable();
                    joined.pieces.dedup();
                    joined.chosen = None;
                }
                None => index += 1,
            }
        }
        self.doubts.fill(0);
        for piece in mixes.iter().flat_map(|mix| &mix.pieces) {
            self.doubts[*piece] += 1;
        }
    }
}
