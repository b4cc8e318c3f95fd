//! Where zones lie on boards, and what is written on score sheets.

use serde_json::{Value, json};

use super::ViewSerializer;
use crate::game::PieceId;
use crate::rules::Place;

/// A board on the table, and the seat that owns the zones on it.
pub type OwnedBoard = (PieceId, Option<usize>);

impl ViewSerializer<'_> {
    /// Where a zone lies on its board, if it has one.
    pub(super) fn spot(&self, place: &Place, boards: &mut Vec<OwnedBoard>) -> Option<Value> {
        let on = place.on?;
        let area = on.area.or_else(|| self.art(on.board)?.space(place))?;
        let board = (on.board, place.owner);
        if !boards.contains(&board) {
            boards.push(board);
        }
        let index = boards.iter().position(|known| *known == board);
        Some(json!({"board": index, "area": area, "turns": on.turns}))
    }

    pub(super) fn sheets(&mut self) -> Vec<Value> {
        Vec::new()
    }

    pub(super) fn is_on_a_sheet(&self, _note: &str) -> bool {
        false
    }
}
