//! One viewer's view of a step, as JSON.
//!
//! A piece is sent as an index into a list of "looks". A look is a face with its name, or a back
//! with none. A piece has no id, so a page cannot follow it once it is face down. A zone's `id` is
//! the index of its `Place`.

mod boards;
mod choices;
mod looks;
mod notes;
mod phases;
mod zones;

use std::collections::HashMap;
use std::sync::Arc;

use serde_json::{Value, json};

use super::art::Picture;
use super::edition::Edition;
use super::game::TableGame;
use super::step::StepView;
use crate::rules::{Choice, Item, Note, Place, Wording};

pub struct ViewSerializer<'a> {
    game: &'a TableGame,
    view: &'a StepView,
    /// The art follows each save, though the rules do not.
    newest: &'a Edition,
    wording: &'a Wording,
    places: &'a [Place],
    /// In the order in which they come up, which is the order of the table.
    pub looks: Vec<Value>,
    /// The pictures that the JSON so far names.
    pub pictures: Vec<Arc<Picture>>,
    /// The index of each look, by its JSON.
    look_indexes: HashMap<String, usize>,
    /// The notes on pieces, by zone and index.
    piece_notes: HashMap<(usize, usize), Vec<&'a Note>>,
}

impl<'a> ViewSerializer<'a> {
    pub fn new(game: &'a TableGame, view: &'a StepView, newest: &'a Edition) -> Self {
        let mut piece_notes: HashMap<_, Vec<_>> = HashMap::new();
        for note in &view.notes {
            if let Item::Piece { zone, index, .. } = note.on {
                piece_notes.entry((zone, index)).or_default().push(note);
            }
        }
        ViewSerializer {
            piece_notes,
            game,
            view,
            newest,
            wording: &game.dealt.wording,
            places: &game.step.places,
            looks: Vec::new(),
            pictures: Vec::new(),
            look_indexes: HashMap::new(),
        }
    }

    /// The whole table. `choices` bring out the box and the empty cells that they name.
    pub fn position(&mut self, choices: &[Choice]) -> Value {
        let view = self.view;
        let mut boards = Vec::new();
        let zones = self.zones(choices, &mut boards);
        let boards: Vec<Value> = boards
            .into_iter()
            .map(|(board, owner)| json!({"look": self.face(Some(board)), "owner": owner}))
            .collect();
        let seats = || 0..self.game.seats.len();
        let seat_notes: Vec<_> = seats().map(|seat| self.notes(&Item::Seat(seat))).collect();
        let standings: Vec<_> = seats().map(|seat| self.standing(seat)).collect();
        json!({
            "zones": zones,
            "boards": boards,
            "sheets": self.sheets(),
            "notes": self.notes(&Item::Nothing),
            "seatNotes": seat_notes,
            "standings": standings,
            "scores": view.scores,
            "throws": view.throws.iter().map(|throw| self.throw(*throw)).collect::<Vec<_>>(),
            "text": view.text,
        })
    }
}
