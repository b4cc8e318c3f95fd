//! Follows every piece of a table game: which are used, which lie hidden together, and how many are
//! needed at once.

use std::collections::HashMap;

use super::tally::{Moment, keep_sooner};
use super::worker::Listener;
use crate::game::kit::Kit;
use crate::game::{ComponentKind, Game, PieceId};
use crate::rules::{Event, Item, Place, PlaceForm, Reason, Seen, View};

/// A component, and a row of it.
pub type RowId = (usize, usize);

/// What became of one row.
#[derive(Clone, Debug, Default)]
pub struct Usage {
    pub has_left_box: bool,
    pub is_offered: bool,
    /// Whether it was a later part of some option, or its words were played, or it earned points.
    pub has_other_use: bool,
    /// The games in which a player held it, and the first of them.
    pub games_held: u64,
    pub first_held: Option<u64>,
    /// The most copies that were out of the box and of their supply at once.
    pub most_needed: u32,
}

/// A listener that mirrors the zones from a game's events.
#[derive(Clone)]
pub struct Census {
    /// By component and row.
    pub usage: Vec<Vec<Usage>>,
    /// Rows that lay together in a hidden zone, with when and where they first did. Each piece that
    /// came is paired with one that was there, which is enough to find any zone of mixed backs.
    pub hidden_pairs: HashMap<[RowId; 2], (Moment, usize)>,
    places: Vec<Place>,
    is_hidden: Vec<bool>,
    /// By component, whether it is a die or a spinner, which has no back.
    is_thrown: Vec<bool>,
    box_zone: usize,
    /// The rest is of the game that is being heard.
    contents: Vec<Vec<PieceId>>,
    rows: Vec<Vec<RowState>>,
}

#[derive(Clone, Default)]
struct RowState {
    /// The common zone that it starts in and is taken from as needed, and how many start there.
    supply: Option<(usize, u32)>,
    out: u32,
    is_held: bool,
}

/// One row of tokens.
pub struct TokenNeed {
    pub component: String,
    pub name: String,
    pub needed: u32,
    pub printed: u32,
}

impl Census {
    /// One for each thread.
    pub fn for_threads(game: &Game, places: Vec<Place>, players: usize) -> Vec<Census> {
        let hides = |place: &Place| match place.seen {
            Seen::Nobody | Seen::Others => true,
            Seen::Owner => players > 1,
            Seen::Top | Seen::All => false,
        };
        let census = Census {
            usage: game
                .components
                .iter()
                .map(|component| vec![Usage::default(); component.rows.len()])
                .collect(),
            hidden_pairs: HashMap::new(),
            is_hidden: places.iter().map(hides).collect(),
            is_thrown: game
                .components
                .iter()
                .map(|own| matches!(own.kind, ComponentKind::Die | ComponentKind::Spinner))
                .collect(),
            box_zone: places
                .iter()
                .position(|place| place.name == Place::BOX)
                .unwrap_or(usize::MAX),
            contents: vec![Vec::new(); places.len()],
            rows: game
                .components
                .iter()
                .map(|component| vec![RowState::default(); component.rows.len()])
                .collect(),
            places,
        };
        vec![census; rayon::current_num_threads()]
    }

    /// Adds up the threads' censuses, if there are any.
    pub fn merged(threads: Vec<Census>) -> Option<Census> {
        let mut threads = threads.into_iter();
        let mut all = threads.next()?;
        for other in threads {
            for (usage, more) in all
                .usage
                .iter_mut()
                .flatten()
                .zip(other.usage.iter().flatten())
            {
                usage.has_left_box |= more.has_left_box;
                usage.is_offered |= more.is_offered;
                usage.has_other_use |= more.has_other_use;
                usage.games_held += more.games_held;
                keep_sooner(&mut usage.first_held, more.first_held);
                usage.most_needed = usage.most_needed.max(more.most_needed);
            }
            for (pair, first) in other.hidden_pairs {
                all.note_pair(pair, first);
            }
        }
        Some(all)
    }

    pub fn zone_name(&self, zone: usize) -> &str {
        &self.places[zone].name
    }

    pub fn tokens(&self, game: &Game) -> Vec<TokenNeed> {
        let is_token =
            |(component, _): &RowId| game.components[*component].kind == ComponentKind::Token;
        // A kit may print counters for what its script keeps as notes.
        let is_played = |(index, row): &RowId| {
            let component = &game.components[*index];
            let of_kit = |kit: &Kit| kit.position(component.kind, &component.name).is_some();
            self.usage[*index][*row].most_needed > 0 || !game.kit.as_deref().is_some_and(of_kit)
        };
        let need = |(index, row): RowId| {
            let component = &game.components[index];
            let needed = self.usage[index][row].most_needed;
            let printed = component.rows[row].count;
            TokenNeed {
                component: component.name.clone(),
                name: component.row_name(row),
                needed,
                printed,
            }
        };
        game.all_rows()
            .into_iter()
            .filter(is_token)
            .filter(is_played)
            .map(need)
            .collect()
    }

    fn note_pair(&mut self, pair: [RowId; 2], now: (Moment, usize)) {
        self.hidden_pairs
            .entry(pair)
            .and_modify(|first| *first = now.min(*first))
            .or_insert(now);
    }

    fn is_in_use(&self, piece: PieceId, zone: usize) -> bool {
        zone != self.box_zone
            && self.rows[piece.component][piece.row]
                .supply
                .is_none_or(|(supply, _)| supply != zone)
    }

    fn arrive(&mut self, piece: PieceId, zone: usize, now: Moment) {
        let own = (piece.component, piece.row);
        let is_in_use = self.is_in_use(piece, zone);
        let other = self.contents[zone]
            .iter()
            .find(|other| !self.is_thrown[other.component])
            .map(|other| (other.component, other.row));
        if let Some(other) = other
            && self.is_hidden[zone]
            && other != own
            && !self.is_thrown[piece.component]
        {
            self.note_pair([own.min(other), own.max(other)], (now, zone));
        }
        self.contents[zone].push(piece);
        let usage = &mut self.usage[piece.component][piece.row];
        let state = &mut self.rows[piece.component][piece.row];
        usage.has_left_box |= zone != self.box_zone;
        state.out += u32::from(is_in_use);
        usage.most_needed = usage.most_needed.max(state.out);
        if self.places[zone].owner.is_some() && !state.is_held {
            state.is_held = true;
            usage.games_held += 1;
            keep_sooner(&mut usage.first_held, Some(now.game));
        }
    }

    fn move_piece(&mut self, piece: PieceId, from: usize, to: usize, now: Moment) {
        let Some(index) = self.contents[from]
            .iter()
            .rposition(|other| *other == piece)
        else {
            return;
        };
        self.contents[from].remove(index);
        let was_in_use = self.is_in_use(piece, from);
        let usage = &mut self.usage[piece.component][piece.row];
        let state = &mut self.rows[piece.component][piece.row];
        state.out -= u32::from(was_in_use);
        // A heap that is used up, such as a clock of matches, is no supply: all of it counts.
        if let Some((supply, count)) = state.supply
            && supply == from
            && to == self.box_zone
        {
            usage.most_needed = usage.most_needed.max(count);
        }
        self.arrive(piece, to, now);
    }
}

impl Listener for Census {
    fn start(&mut self, game: u64, events: &[Event], table: &View) {
        for pieces in &mut self.contents {
            pieces.clear();
        }
        for state in self.rows.iter_mut().flatten() {
            *state = RowState::default();
        }
        let now = Moment { step: 0, game };
        for (zone, mut pieces) in table.before(events).into_iter().enumerate() {
            pieces.sort_unstable();
            let rows = || pieces.chunk_by(|a, b| (a.component, a.row) == (b.component, b.row));
            // The odds of drawing from a bag depend on all that it holds.
            let Place {
                owner,
                number,
                seen,
                form,
                ..
            } = self.places[zone];
            if owner.is_none()
                && (form == PlaceForm::Pile || form == PlaceForm::Plain && number.is_none())
                && zone != self.box_zone
                && (seen == Seen::All || rows().count() == 1)
            {
                for run in rows() {
                    self.rows[run[0].component][run[0].row].supply = Some((zone, run.len() as u32))
                }
            }
            for piece in pieces.iter() {
                self.arrive(*piece, zone, now);
            }
        }
        self.hear(now, events);
    }

    fn hear(&mut self, now: Moment, events: &[Event]) {
        for event in events {
            match *event {
                Event::Offered { ref choice } => {
                    if let Some(piece) = choice.option.piece() {
                        self.usage[piece.component][piece.row].is_offered = true;
                    }
                    let details = choice.details.iter().map(|(_, detail)| detail);
                    let parts = choice.targets().iter().chain(details);
                    for piece in parts.filter_map(Item::piece) {
                        self.usage[piece.component][piece.row].has_other_use = true;
                    }
                }
                Event::Played {
                    piece: Some(piece), ..
                }
                | Event::Earned {
                    reason: Reason::Piece(piece),
                    ..
                } => self.usage[piece.component][piece.row].has_other_use = true,
                Event::Moved {
                    piece, from, to, ..
                } => self.move_piece(piece, from, to, now),
                Event::Refilled { zone, from } => {
                    let stays = usize::from(self.places[from].keeps_top());
                    for piece in self.contents[from].clone().into_iter().rev().skip(stays) {
                        self.move_piece(piece, from, zone, now);
                    }
                }
                _ => {}
            }
        }
    }
}
