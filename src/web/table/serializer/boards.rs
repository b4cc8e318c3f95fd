//! Where zones lie on boards, and what is written on score sheets.

use serde_json::{Value, json};

use super::ViewSerializer;
use crate::game::part::ScoreSheet;
use crate::game::{PieceId, same_name};
use crate::rules::{Item, Place, Term};
use crate::web::table::art::BoardSpace;

/// The line of a sheet that shows the score, unless the note has such a key.
const TOTAL: &str = "total";

/// A board on the table, and the seat that owns the zones on it.
pub type OwnedBoard = (PieceId, Option<usize>);

impl<'a> ViewSerializer<'a> {
    /// Where a zone lies on its board, if it has one.
    pub(super) fn spot(&self, place: &Place, boards: &mut Vec<OwnedBoard>) -> Option<Value> {
        let on = place.on?;
        let BoardSpace { area, route } = match on.area {
            Some(area) => BoardSpace { area, route: None },
            None => self.art(on.board)?.space(place)?,
        };
        let board = (on.board, place.owner);
        if !boards.contains(&board) {
            boards.push(board);
        }
        let index = boards.iter().position(|known| *known == board);
        Some(json!({"board": index, "area": area, "turns": on.turns, "path": route}))
    }

    /// The score sheets that the table fills in, each with the name of its note.
    fn filled_sheets(&self) -> Vec<(PieceId, &'a ScoreSheet, &'a str)> {
        let mut sheets = Vec::new();
        for (component, own) in self.game.dealt.game.components.iter().enumerate() {
            if let Some(sheet) = own.board().and_then(|board| board.sheet.as_ref())
                && let Some(note) = &sheet.note
            {
                let piece = PieceId {
                    component,
                    row: 0,
                    copy: 0,
                };
                sheets.push((piece, sheet, note.as_str()));
            }
        }
        sheets
    }

    pub(super) fn is_on_a_sheet(&self, note: &str) -> bool {
        self.filled_sheets()
            .iter()
            .any(|(.., own)| same_name(own, note))
    }

    /// Each seat has a column. If there are too few, the sheet is laid out more than once.
    pub(super) fn sheets(&mut self) -> Vec<Value> {
        let seats: Vec<usize> = (0..self.game.seats.len()).collect();
        let mut sheets = Vec::new();
        for (piece, sheet, note) in self.filled_sheets() {
            for group in seats.chunks(sheet.columns.max(1)) {
                let mut entries = Vec::new();
                for (column, &seat) in group.iter().enumerate() {
                    entries.extend(self.sheet_column(sheet, note, column, seat));
                }
                sheets.push(json!({"look": self.face(Some(piece)), "entries": entries}));
            }
        }
        sheets
    }

    fn sheet_column(
        &self,
        sheet: &ScoreSheet,
        note: &str,
        column: usize,
        seat: usize,
    ) -> Vec<Value> {
        let mut notes = self.view.notes.iter();
        let table = notes.find(|own| own.on == Item::Seat(seat) && same_name(&own.name, note));
        let heading = sheet.shares(sheet.bounds(None, Some(column)));
        let name = &self.game.step.seat_names[seat];
        let mut entries = vec![json!({"area": heading, "text": name, "seat": seat, "line": ""})];
        for (line, key) in sheet.lines.iter().enumerate() {
            let written = table.and_then(|table| value_on_line(&table.value, line, key));
            let score = self.view.scores.get(seat).filter(|_| same_name(key, TOTAL));
            let text = match (written, score) {
                (Some(Item::Flag(true)), _) => "✓".into(),
                (Some(Item::Flag(false)), _) | (None, None) => continue,
                (Some(value), _) => self.value_words(value),
                (None, Some(score)) => self.wording.term(&Term::Number(*score)),
            };
            entries.push(json!({
                "area": sheet.cell(line, column),
                "text": text,
                "seat": seat,
                "line": self.wording.word(key),
            }));
        }
        entries
    }
}

/// What a note's table holds for a line of a sheet: under the line's key or its number, or at its
/// place in a plain list.
fn value_on_line<'i>(table: &'i Item, line: usize, key: &str) -> Option<&'i Item> {
    let Item::List(entries) = table else {
        return None;
    };
    for (index, entry) in entries.iter().enumerate() {
        match entry {
            Item::List(pair) => match &pair[..] {
                [Item::Text(name), value] if same_name(name, key) => return Some(value),
                [Item::Number(number), value] if *number == line as f64 + 1.0 => {
                    return Some(value);
                }
                _ => {}
            },
            value if index == line => return Some(value),
            _ => {}
        }
    }
    None
}
