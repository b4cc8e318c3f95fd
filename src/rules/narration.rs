//! Tells the events of any game to one viewer.

use super::{Choice, Event, Item, Line, Phrase, Place, Seats, Term, Viewer};
use crate::game::PieceId;

/// More pieces that move together are only counted.
const MOST_NAMED: usize = 8;

/// Pieces that go the same way, each with whether the viewer knows it.
struct Journey {
    from: usize,
    to: usize,
    pieces: Vec<(PieceId, bool)>,
}

pub fn narrate(events: &[Event], viewer: Viewer, players: usize, places: &[Place]) -> Vec<Line> {
    let hears = |known: &Seats| viewer.is_among(*known, players);
    let zone = |zone: &usize| Term::Zone(places[*zone].clone());
    let mut lines = Vec::new();
    // The choice has told where this piece goes.
    let mut chosen = None;
    let runs = events.chunk_by(|a, b| {
        matches!(
            (a, b),
            (Event::Moved { .. }, Event::Moved { .. }) | (Event::Threw(_), Event::Threw(_))
        )
    });
    let mut rest = events;
    for run in runs {
        rest = &rest[run.len()..];
        match &run[0] {
            Event::Chose { seat, choice, .. } if places.is_empty() => {
                lines.push(
                    Phrase::Chooses
                        .with([Term::Player(*seat), Term::Text(choice.verb.to_string())]),
                );
            }
            Event::Chose {
                seat,
                choice,
                known,
            } => {
                // A card that is played face up is named, though it was hidden when it was chosen.
                let next = rest.first().and_then(|event| match event {
                    Event::Moved { piece, known, .. } | Event::Shown { piece, known, .. } => {
                        Some((*piece, known))
                    }
                    _ => None,
                });
                let next = next.filter(|(piece, _)| Some(*piece) == choice.option.piece());
                chosen = next.map(|(piece, _)| piece);
                let is_known = hears(known) || next.is_some_and(|(_, known)| hears(known));
                lines.push(told(*seat, choice, is_known, places));
            }
            Event::Revealed { seat, choice } => lines.push(told(*seat, choice, true, places)),
            Event::Moved { .. } => {
                let journeys = journeys(&run[usize::from(chosen.take().is_some())..], hears);
                lines.extend(journeys.iter().map(|journey| journey.line(places)));
            }
            Event::Shown { piece, known, .. } if chosen.take().is_none() => {
                let piece = if hears(known) {
                    Term::Piece(*piece)
                } else {
                    Term::Unnamed(1, *piece)
                };
                lines.push(Phrase::IsShown.with([piece]));
            }
            Event::Shuffled { zone: which } => lines.push(Phrase::IsShuffled.with([zone(which)])),
            Event::Refilled { zone: which, from } => {
                lines.push(Phrase::IsRefilled.with([zone(which), zone(from)]))
            }
            Event::DealtShort {
                zone: which,
                wanted,
                dealt,
                ..
            } => {
                lines.push(Phrase::RunsOut.with([
                    zone(which),
                    Term::Number(*dealt as f64),
                    Term::Number(*wanted as f64),
                ]));
            }
            Event::Threw(_) => {
                let throws = run.iter().filter_map(|event| {
                    if let Event::Threw(throw) = event {
                        Some(*throw)
                    } else {
                        None
                    }
                });
                lines.push(Phrase::Thrown.with([Term::And(throws.map(Term::of_throw).collect())]));
            }
            Event::Scored { seat, score } if !matches!(rest.first(), Some(Event::Scored { seat: next, .. }) if next == seat) =>
            {
                let points = Term::Count(*score as usize, Phrase::Points);
                let points = if *score >= 0.0 && score.fract() == 0.0 {
                    points
                } else {
                    Term::Number(*score)
                };
                lines.push(Phrase::Has.with([Term::Player(*seat), points]));
            }
            Event::Said(text) => lines.push(Phrase::Bare.with([Term::Text(text.clone())])),
            _ => {}
        }
    }
    lines
}

fn told(seat: usize, choice: &Choice, is_known: bool, places: &[Place]) -> Line {
    let player = Term::Player(seat);
    let verb = Term::Verb(choice.verb.to_string());
    match (&choice.option, choice.option.piece()) {
        (Item::Nothing, _) => Phrase::Does.with([player, verb]),
        (option, _) if is_known => {
            Phrase::DoesWith.with([player, verb, Term::of_item(option, places)])
        }
        (_, Some(piece)) => Phrase::DoesWith.with([player, verb, Term::Unnamed(1, piece)]),
        _ => Phrase::ChoosesInSecret.with([player]),
    }
}

/// A deal round the table is one journey for each hand, and a piece that goes on from square to square makes one.
fn journeys(moves: &[Event], hears: impl Fn(&Seats) -> bool) -> Vec<Journey> {
    let mut all = Vec::<Journey>::new();
    for event in moves {
        let Event::Moved {
            piece,
            from,
            to,
            known,
        } = event
        else {
            continue;
        };
        let moved = (*piece, hears(known));
        // Joining the moves of a hidden piece would tell that it is the same one.
        if let Some(last) = all
            .last_mut()
            .filter(|last| moved.1 && last.to == *from && last.pieces == [moved])
        {
            last.to = *to;
        } else if let Some(same) = all
            .iter_mut()
            .find(|journey| (journey.from, journey.to) == (*from, *to))
        {
            same.pieces.push(moved);
        } else {
            all.push(Journey {
                from: *from,
                to: *to,
                pieces: vec![moved],
            });
        }
    }
    all.retain(|journey| journey.from != journey.to);
    all
}

impl Journey {
    fn line(&self, places: &[Place]) -> Line {
        let is_named = |known: bool| known && self.pieces.len() <= MOST_NAMED;
        let named = self.pieces.iter().filter(|(_, known)| is_named(*known));
        let mut terms: Vec<Term> = named.map(|(piece, _)| Term::Piece(*piece)).collect();
        let unnamed = self.pieces.len() - terms.len();
        terms.extend((unnamed > 0).then_some(Term::Unnamed(unnamed, self.pieces[0].0)));
        let phrase = if self.pieces.len() == 1 {
            Phrase::Goes
        } else {
            Phrase::Go
        };
        phrase.with([
            Term::And(terms),
            Term::Zone(places[self.from].clone()),
            Term::Zone(places[self.to].clone()),
        ])
    }
}
