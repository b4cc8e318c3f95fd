//! A position as text, with hints of colour that the terminal may use or ignore.

use super::{Item, Phrase, PieceView, Place, Term, View, Wording};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Tint {
    Plain,
    Faint,
    Strong,
    /// One of a few colours that tell kinds of card apart.
    Suit(usize),
    /// The next three lie on a board's green.
    Board,
    RedChip,
    WhiteChip,
}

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

    /// Adds words, which are English until the diagram is translated.
    pub fn say(&mut self, tint: Tint, term: Term, width: usize) {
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

    /// Any table as a list: the common zones and notes, then each player's. Of a list of zones, only those in use.
    pub fn of(view: &View, places: &[Place], wording: &Wording) -> Diagram {
        let mut diagram = Diagram::default();
        let keeps_score = view.scores.iter().any(|score| *score != 0.0);
        for owner in std::iter::once(None).chain((0..view.scores.len()).map(Some)) {
            let mut rows = Vec::new();
            for (place, pieces) in places
                .iter()
                .zip(view.zones())
                .filter(|(place, _)| place.owner == owner)
            {
                if !pieces.is_empty() || place.number.is_none() && place.name != Place::BOX {
                    rows.push((wording.zone(place), wording.term(&contents(pieces))));
                }
            }
            for note in &view.notes {
                let name = match note.on {
                    Item::Nothing if owner.is_none() => wording.word(&note.name),
                    Item::Seat(seat) if owner == Some(seat) => wording.word(&note.name),
                    Item::Zone(zone) | Item::Piece { zone, .. } if places[zone].owner == owner => {
                        format!(
                            "{}, {}",
                            wording.term(&Term::of_item(&note.on, places)),
                            wording.word(&note.name)
                        )
                    }
                    _ => continue,
                };
                rows.push((name, wording.term(&Term::of_item(&note.value, places))));
            }
            if let Some(seat) = owner {
                rows.extend(keeps_score.then(|| {
                    (
                        wording.word("score"),
                        wording.term(&Term::Number(view.scores[seat])),
                    )
                }));
                if !rows.is_empty() {
                    diagram.push(Tint::Strong, wording.term(&Term::Player(seat)) + "\n");
                }
            }
            for (name, value) in rows {
                diagram.push(
                    Tint::Faint,
                    format!("{}{name}: ", if owner.is_some() { "  " } else { "" }),
                );
                diagram.push(Tint::Plain, value + "\n");
            }
        }
        diagram
    }
}

/// From the bottom up, with like pieces that lie together counted.
fn contents(pieces: &[PieceView]) -> Term {
    let row = |piece: &PieceView| piece.known().map(|id| (id.component, id.row));
    let runs = pieces
        .chunk_by(|a, b| row(a) == row(b))
        .map(|run| match run[0] {
            PieceView::Unknown { back } => Term::Unnamed(run.len(), back),
            piece if run.len() == 1 => Term::of_piece(piece),
            piece => Phrase::Pair
                .with([
                    Term::of_piece(piece),
                    Term::Text(format!("× {}", run.len())),
                ])
                .into(),
        });
    if pieces.is_empty() {
        Phrase::Empty.into()
    } else {
        Term::List(runs.collect())
    }
}
