//! Zones, with their pieces and how these lie.

use std::collections::HashSet;

use serde_json::{Value, json};

use super::ViewSerializer;
use super::boards::OwnedBoard;
use crate::game::Choice as _;
use crate::rules::{Choice, Item, PieceView, Place, PlaceForm, Seen, Term};
use crate::web::table::motion::Motion;
use crate::web::table::step::parts;

/// The usual names of zones whose pieces are done with, and so get little room.
const DISCARDS: [&str; 5] = ["discard", "discards", "trash", "grave", "graveyard"];

impl ViewSerializer<'_> {
    /// All zones, but for the empty cells of an open grid at which nothing happens. The boards that
    /// they lie on are added to `boards`.
    pub(super) fn zones(&mut self, choices: &[Choice], boards: &mut Vec<OwnedBoard>) -> Vec<Value> {
        let view = self.view;
        let motions = view.phases.iter().flat_map(|phase| &phase.motions);
        let mut in_use: HashSet<usize> = motions.flat_map(Motion::zones).collect();
        let mut chosen_from = HashSet::new();
        let selection = view.selection.iter().filter(|_| !choices.is_empty());
        let ticked = selection.flat_map(|selection| &selection.ticked);
        for part in choices.iter().chain(ticked).flat_map(parts) {
            match *part {
                Item::Zone(zone) => in_use.insert(zone),
                Item::Piece { zone, .. } => chosen_from.insert(zone),
                _ => false,
            };
        }
        let mut zones = Vec::new();
        for (zone, (place, pieces)) in self.places.iter().zip(&view.zones).enumerate() {
            let is_open_cell = matches!(place.form, PlaceForm::OpenCell(_) | PlaceForm::FarCell);
            if !is_open_cell || !pieces.is_empty() || in_use.contains(&zone) {
                zones.push(self.zone(zone, chosen_from.contains(&zone), boards));
            }
        }
        zones
    }

    fn zone(&mut self, zone: usize, is_chosen_from: bool, boards: &mut Vec<OwnedBoard>) -> Value {
        let place = &self.places[zone];
        let is_away = place.name == Place::BOX && !is_chosen_from;
        let is_spread = self.game.spread.contains(&zone)
            || is_chosen_from && self.game.step.spread.contains(&zone);
        let kind = match place.seen {
            _ if is_away => "away",
            _ if place.form == PlaceForm::Pile && !is_spread => "pile",
            Seen::Owner | Seen::Others => "hand",
            Seen::All if place.owner.is_some() && place.name == "hand" => "hand",
            Seen::All => "row",
            Seen::Nobody | Seen::Top if is_spread => "spread",
            Seen::Nobody | Seen::Top => "pile",
        };
        let mut declared = self.game.dealt.game.zones.iter();
        let is_stock = declared.any(|zone| zone.name == place.name && !zone.starts.is_empty());

        let all = &self.game.dealt.game.zones;
        let mut refills = all.iter().filter_map(|zone| Some(&all[zone.refill?].name));
        let is_discard =
            DISCARDS.contains(&&*place.name) || refills.any(|name| *name == place.name);

        let count = if is_away {
            0
        } else {
            self.view.zones[zone].len()
        };
        let pieces: Vec<usize> = (0..count)
            .filter_map(|index| self.look_in_place(zone, index))
            .collect();
        let is_peeked = |index: &usize| {
            let peeks = &self.game.peeks;
            matches!(self.view.zones[zone][*index], PieceView::Remembered(id) if peeks.shows(self.view.viewer, id))
        };
        json!({
            "id": zone,
            "name": self.wording.word(&place.name),
            "label": self.zone_name(zone),
            "title": place.title.clone().map(|title| self.wording.term(&Term::Name(title))),
            "owner": place.owner,
            "number": place.number,
            "grid": place.grid,
            "cell": self.open_cell(zone),
            "isOneOfPiles": place.form == PlaceForm::Pile,
            "spot": self.spot(place, boards),
            "kind": kind,
            "isStock": is_stock,
            "isDiscard": is_discard,
            "pieces": pieces,
            "poses": (0..count).filter_map(|index| self.pose(zone, index)).collect::<Vec<_>>(),
            "peeked": (0..count).filter(is_peeked).collect::<Vec<_>>(),
            "notes": self.notes(&Item::Zone(zone)),
            "tags": (0..count).flat_map(|index| self.tags(zone, index)).collect::<Vec<_>>(),
            "figures": (0..count).flat_map(|index| self.figures(zone, index)).collect::<Vec<_>>(),
        })
    }

    /// `None` for a piece that lies plainly.
    fn pose(&self, zone: usize, index: usize) -> Option<Value> {
        let pose = self.view.pose(zone, index);
        let turn = pose.map_or(0.0, |pose| pose.turn.into()) + self.turn_by_notes(zone, index);
        let spot = pose.and_then(|pose| pose.spot).map(|spot| spot.name());
        (turn != 0.0 || spot.is_some()).then(|| json!({"index": index, "turn": turn, "spot": spot}))
    }

    /// The column and row of a cell of an open grid.
    fn open_cell(&self, zone: usize) -> Option<[i32; 2]> {
        match self.places[zone].form {
            PlaceForm::OpenCell(cell) => Some(cell),
            PlaceForm::FarCell => {
                let mut far_cells = self.view.far_cells.iter();
                far_cells
                    .find(|(far, _)| *far == zone)
                    .map(|(_, cell)| *cell)
            }
            _ => None,
        }
    }

    /// A grid's cell is named as on a chessboard.
    pub(super) fn zone_name(&self, zone: usize) -> String {
        let place = &self.places[zone];
        if let Some([column, row]) = self.open_cell(zone) {
            return format!("{} {column}, {row}", self.wording.word(&place.name));
        }
        if place.owner.is_some() {
            return self.wording.term(&Term::Zone(place.clone()));
        }
        let (Some([columns @ 1..=26, _]), Some(number)) = (place.grid, place.number) else {
            return self.wording.zone(place);
        };
        let column = char::from(b'a' + ((number - 1) % columns) as u8);
        let row = (number - 1) / columns + 1;
        format!("{} {column}{row}", self.wording.word(&place.name))
    }
}
