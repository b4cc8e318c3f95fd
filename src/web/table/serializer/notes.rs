//! Notes, as their `[note.NAME]` styles have them shown, and the players' accounts.

use serde_json::{Value, json};

use super::ViewSerializer;
use crate::game::{NoteStyle, PieceId, same_name};
use crate::rules::{Earning, Item, Note, PieceView, Reason, Term};
use crate::web::table::reprint::Figures;

/// The note in which a view gives a seat's side.
const SIDE: &str = "side";

impl<'a> ViewSerializer<'a> {
    /// Styles change no game, so they follow each save.
    fn style(&self, note: &Note) -> Option<&'a NoteStyle> {
        let mut styles = self.newest.game.note_styles.iter();
        styles.find(|style| same_name(&style.name, &note.name))
    }

    fn is_side(&self, note: &Note) -> bool {
        &*note.name == SIDE && !self.game.dealt.game.sides.names.is_empty()
    }

    /// The notes on the game, a seat or a zone, but for those that are shown in another way.
    pub(super) fn notes(&self, on: &Item) -> Vec<String> {
        let has_own_place = |note: &Note| {
            let is_main = self.style(note).is_some_and(|style| style.is_main);
            matches!(on, Item::Seat(_))
                && (is_main || self.is_side(note) || self.is_on_a_sheet(&note.name))
        };
        let notes = self.view.notes.iter();
        notes
            .filter(|note| note.on == *on && !has_own_place(note))
            .filter_map(|note| self.note(note))
            .collect()
    }

    fn note(&self, note: &Note) -> Option<String> {
        if !is_set(note) || self.style(note).is_some_and(|style| style.is_hidden) {
            return None;
        }
        let name = self.wording.word(&note.name);
        match &note.value {
            // A pawn stands beside the player's name already.
            Item::Piece {
                piece: PieceView::Seen(id),
                ..
            } if matches!(note.on, Item::Seat(seat) if self.is_pawn_of(seat, *id)) => None,
            Item::Flag(true) => Some(name),
            value => Some(format!("{name}: {}", self.value_words(value))),
        }
    }

    /// A table with keys reads as "ones 3, twos 6".
    pub(super) fn value_words(&self, value: &Item) -> String {
        let words = |item: &Item| self.wording.term(&Term::of_item(item, self.places));
        let Item::List(entries) = value else {
            return words(value);
        };
        let entry_words = |entry: &Item| match entry {
            Item::List(pair) if pair.len() == 2 => match &pair[1] {
                Item::Flag(true) => words(&pair[0]),
                value => format!("{} {}", words(&pair[0]), words(value)),
            },
            other => words(other),
        };
        entries
            .iter()
            .map(entry_words)
            .collect::<Vec<_>>()
            .join(", ")
    }

    fn notes_on_piece(&self, zone: usize, index: usize) -> impl Iterator<Item = &'a Note> {
        let notes = self.piece_notes.get(&(zone, index)).into_iter().flatten();
        notes.copied().filter(|note| is_set(note))
    }

    /// The column that a note on a piece stands in for, if the viewer sees such a figure there.
    fn covered_column(&self, note: &Note) -> Option<&'a str> {
        let column = self.style(note)?.over.as_deref()?;
        let Item::Piece {
            piece: PieceView::Seen(id),
            ..
        } = note.on
        else {
            return None;
        };
        let printed = self.game.dealt.game.row(id).fields.get(column)?;
        (!printed.is_blank()).then_some(column)
    }

    /// The notes on a piece that are shown as words, each with the piece's index.
    pub(super) fn tags(&self, zone: usize, index: usize) -> Vec<Value> {
        let is_turning = |note: &Note| {
            note.value == Item::Flag(true)
                && self.style(note).is_some_and(|style| style.turn.is_some())
        };
        self.notes_on_piece(zone, index)
            .filter(|note| self.covered_column(note).is_none() && !is_turning(note))
            .filter_map(|note| Some(json!([index, self.note(note)?])))
            .collect()
    }

    /// In degrees, clockwise.
    pub(super) fn turn_by_notes(&self, zone: usize, index: usize) -> f64 {
        let notes = self.notes_on_piece(zone, index);
        notes.filter_map(|note| self.style(note)?.turn).sum()
    }

    /// The figures of `piece`, which lies at this place, that its notes make other than printed.
    pub(super) fn changed_figures(&self, piece: PieceId, zone: usize, index: usize) -> Figures {
        let fields = &self.game.dealt.game.row(piece).fields;
        let changed = |note: &Note| {
            let column = self.covered_column(note)?;
            let text = self.value_words(&note.value);
            (fields.get(column)?.to_string() != text).then(|| (column.to_owned(), text))
        };
        self.notes_on_piece(zone, index)
            .filter_map(changed)
            .collect()
    }

    /// What the notes that are not tags say of a piece, for a screen reader and a small screen.
    pub(super) fn figures(&self, zone: usize, index: usize) -> Vec<Value> {
        let figure = |note: &Note| {
            let Some(column) = self.covered_column(note) else {
                self.style(note)?
                    .turn
                    .filter(|_| note.value == Item::Flag(true))?;
                return Some(
                    json!({"index": index, "name": self.note(note)?, "value": null, "change": 0}),
                );
            };
            let printed = self
                .game
                .dealt
                .game
                .row(note.on.piece()?)
                .fields
                .get(column)?;
            let change = match (&note.value, printed.number()) {
                (Item::Number(now), Some(printed)) => now - printed,
                _ => 0.0,
            };
            Some(json!({
                "index": index,
                "name": self.wording.word(column),
                "value": self.value_words(&note.value),
                "change": change,
            }))
        };
        self.notes_on_piece(zone, index)
            .filter_map(figure)
            .collect()
    }

    /// What stands beside a player's name, and the account of the score.
    pub(super) fn standing(&self, seat: usize) -> Value {
        let mut side = None;
        let mut mains = Vec::new();
        for note in &self.view.notes {
            if note.on != Item::Seat(seat) || !is_set(note) {
                continue;
            }
            let value = self.value_words(&note.value);
            if self.is_side(note) {
                side = Some(value);
            } else if self.style(note).is_some_and(|style| style.is_main) {
                mains.push(json!({"name": self.wording.word(&note.name), "value": value}));
            }
        }
        let earnings = self
            .view
            .accounts
            .iter()
            .filter(|earning| earning.seat == seat);
        let account: Vec<Value> = earnings.map(|earning| self.earning(earning)).collect();
        json!({"side": side, "mains": mains, "account": account})
    }

    fn earning(&self, earning: &Earning) -> Value {
        let why = match &earning.reason {
            Reason::Unstated | Reason::Hidden => None,
            Reason::Words(words) => Some(self.wording.term(&Term::Name(words.to_string()))),
            Reason::Zone(zone) => Some(self.zone_name(*zone)),
            Reason::Piece(piece) => Some(self.wording.piece(*piece)),
        };
        json!({
            "points": earning.points,
            "why": why,
            "isHidden": earning.reason == Reason::Hidden,
            "count": earning.count,
        })
    }
}

fn is_set(note: &Note) -> bool {
    match &note.value {
        Item::Nothing | Item::Flag(false) => false,
        Item::List(items) => !items.is_empty(),
        _ => true,
    }
}
