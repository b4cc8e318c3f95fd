//! A position as text, with hints of colour that the terminal may use or ignore.
//!
//! An engine may draw its own `Diagram`. Any other is listed zone by zone, from its `View`.

use super::{Item, MessageId, PieceView, Place, Term, View, Wording};

/// The style of a span.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Tint {
    Plain,
    Faint,
    Strong,
    /// One of a few colours that tell kinds of card apart.
    Suit(usize),
    /// This and the next two lie on a board's green.
    Board,
    RedChip,
    WhiteChip,
}

/// Styled spans of text, which hold their own line breaks.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Diagram {
    spans: Vec<(Tint, String)>,
    /// The spans that are words, each with its index and the width that it is padded to.
    terms: Vec<(usize, Term, usize)>,
}

impl Diagram {
    pub fn push(&mut self, tint: Tint, text: impl Into<String>) {
        self.spans.push((tint, text.into()));
    }

    /// Adds a term padded to `width`. It is in English until the diagram is `translated`.
    pub fn push_term(&mut self, tint: Tint, term: Term, width: usize) {
        self.push(tint, format!("{:<width$}", Wording::default().term(&term)));
        self.terms.push((self.spans.len() - 1, term, width));
    }

    pub fn translated(mut self, wording: &Wording) -> Diagram {
        for (index, term, width) in &self.terms {
            self.spans[*index].1 = format!("{:<width$}", wording.term(term));
        }
        self
    }

    pub fn spans(&self) -> impl Iterator<Item = (Tint, &str)> {
        self.spans.iter().map(|(tint, text)| (*tint, text.as_str()))
    }

    /// Lists any table: the common zones and notes, then each player's. Empty zones of a numbered
    /// list are left out.
    pub fn of(view: &View, places: &[Place], wording: &Wording) -> Diagram {
        let mut diagram = Diagram::default();
        let keeps_score = view.scores.iter().any(|score| *score != 0.0);
        for owner in std::iter::once(None).chain((0..view.scores.len()).map(Some)) {
            let mut rows = zone_rows(view, places, owner, wording);
            rows.extend(note_rows(view, places, owner, wording));
            if let Some(seat) = owner {
                if keeps_score {
                    let score = Term::Number(view.scores[seat]);
                    rows.push((wording.word("score"), wording.term(&score)));
                }
                if !rows.is_empty() {
                    diagram.push(Tint::Strong, wording.term(&Term::Player(seat)) + "\n");
                }
            }
            let indent = if owner.is_some() { "  " } else { "" };
            for (name, value) in rows {
                diagram.push(Tint::Faint, format!("{indent}{name}: "));
                diagram.push(Tint::Plain, value + "\n");
            }
        }
        diagram
    }
}

/// The name and contents of each of `owner`'s zones.
fn zone_rows(
    view: &View,
    places: &[Place],
    owner: Option<usize>,
    wording: &Wording,
) -> Vec<(String, String)> {
    let mut rows = Vec::new();
    for (place, pieces) in places.iter().zip(view.zones()) {
        let is_always_listed = place.number.is_none() && place.name != Place::BOX;
        if place.owner == owner && (is_always_listed || !pieces.is_empty()) {
            rows.push((wording.zone(place), wording.term(&contents(pieces))));
        }
    }
    rows
}

/// The name and value of each note on `owner`, or on its zones and pieces.
fn note_rows(
    view: &View,
    places: &[Place],
    owner: Option<usize>,
    wording: &Wording,
) -> Vec<(String, String)> {
    let describe = |item| wording.term(&Term::of_item(item, places));
    let mut rows = Vec::new();
    for note in &view.notes {
        let name = match note.on {
            Item::Nothing if owner.is_none() => wording.word(&note.name),
            Item::Seat(seat) if owner == Some(seat) => wording.word(&note.name),
            Item::Zone(zone) | Item::Piece { zone, .. } if places[zone].owner == owner => {
                format!("{}, {}", describe(&note.on), wording.word(&note.name))
            }
            _ => continue,
        };
        rows.push((name, describe(&note.value)));
    }
    rows
}

/// A zone's pieces from the bottom up, with each run of equal ones given as a count.
fn contents(pieces: &[PieceView]) -> Term {
    if pieces.is_empty() {
        return MessageId::Empty.into();
    }
    let row = |piece: &PieceView| piece.known().map(|id| (id.component, id.row));
    let describe = |run: &[PieceView]| match run[0] {
        PieceView::Unknown { back } => Term::Unnamed(run.len(), back),
        piece if run.len() == 1 => Term::of_piece(piece),
        piece => {
            let count = Term::Text(format!("× {}", run.len()));
            MessageId::Pair.with([Term::of_piece(piece), count]).into()
        }
    };
    let runs = pieces.chunk_by(|a, b| row(a) == row(b));
    Term::List(runs.map(describe).collect())
}
