//! Turns the events of any game into the lines of a log, for one viewer.
//!
//! Consecutive moves of pieces are grouped, as are consecutive throws. A piece that the viewer does
//! not know is only counted, so the log gives away no more than the table would.

use super::{Choice, Event, Item, LogLine, MessageId, Place, Seats, Term, Viewer};
use crate::game::PieceId;

/// More pieces that move together are only counted.
const MAX_NAMED_PIECES: usize = 8;

/// Pieces that go the same way, each with whether the viewer knows it.
struct Transfer {
    from: usize,
    to: usize,
    pieces: Vec<(PieceId, bool)>,
}

pub fn narrate(events: &[Event], viewer: Viewer, players: usize, places: &[Place]) -> Vec<LogLine> {
    let hears = |known: &Seats| viewer.may_know(*known, players);
    let zone = |zone: &usize| Term::Zone(places[*zone].clone());
    let mut lines = Vec::new();
    // Whether the last choice named the piece of the next event, which then needs no line.
    let mut is_piece_told = false;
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
                let verb = Term::Text(choice.verb.to_string());
                lines.push(MessageId::Chooses.with([Term::Player(*seat), verb]));
            }
            Event::Chose {
                seat,
                choice,
                known,
            } => {
                // A card that is played face up is named, though it was hidden when it was chosen.
                let witnesses = rest.first().and_then(|next| witnesses_of(choice, next));
                is_piece_told = witnesses.is_some();
                let is_known = hears(known) || witnesses.is_some_and(hears);
                lines.push(choice_line(*seat, choice, is_known, places));
            }
            Event::Revealed { seat, choice } => {
                lines.push(choice_line(*seat, choice, true, places))
            }
            Event::Moved { .. } => {
                let skipped = usize::from(std::mem::take(&mut is_piece_told));
                let transfers = transfers(&run[skipped..], hears);
                lines.extend(transfers.iter().map(|transfer| transfer.line(places)));
            }
            Event::Shown { .. } if is_piece_told => is_piece_told = false,
            Event::Shown { piece, known, .. } => {
                let piece = if hears(known) {
                    Term::Piece(*piece)
                } else {
                    Term::Unnamed(1, *piece)
                };
                lines.push(MessageId::IsShown.with([piece]));
            }
            Event::Shuffled { zone: which } => {
                lines.push(MessageId::IsShuffled.with([zone(which)]))
            }
            Event::Refilled { zone: which, from } => {
                lines.push(MessageId::IsRefilled.with([zone(which), zone(from)]))
            }
            Event::DealtShort {
                zone: which,
                wanted,
                dealt,
                ..
            } => {
                lines.push(MessageId::RunsOut.with([
                    zone(which),
                    Term::Number(*dealt as f64),
                    Term::Number(*wanted as f64),
                ]));
            }
            Event::Threw(_) => {
                let throws = run.iter().filter_map(|event| match event {
                    Event::Threw(throw) => Some(Term::of_throw(*throw)),
                    _ => None,
                });
                lines.push(MessageId::Thrown.with([Term::And(throws.collect())]));
            }
            Event::Scored { seat, score } => {
                let is_superseded =
                    matches!(rest.first(), Some(Event::Scored { seat: next, .. }) if next == seat);
                if !is_superseded {
                    lines.push(MessageId::Has.with([Term::Player(*seat), points(*score)]));
                }
            }
            Event::Played { piece, text, known } => {
                if hears(known) || piece.is_some_and(|piece| is_revealed(piece, rest, hears)) {
                    lines.push(MessageId::Bare.with([Term::Text(text.clone())]));
                }
            }
            Event::Said(text) => lines.push(MessageId::Bare.with([Term::Text(text.clone())])),
            _ => {}
        }
    }
    lines
}

/// If `event` moves or shows the piece that was chosen, the seats that know it then.
fn witnesses_of<'a>(choice: &Choice, event: &'a Event) -> Option<&'a Seats> {
    let (Event::Moved { piece, known, .. } | Event::Shown { piece, known, .. }) = event else {
        return None;
    };
    (choice.option.piece() == Some(*piece)).then_some(known)
}

/// Whether the viewer comes to see a piece in `later` events, as one that is played from a hand and
/// then discarded.
fn is_revealed(played: PieceId, later: &[Event], hears: impl Fn(&Seats) -> bool) -> bool {
    for event in later {
        match event {
            Event::Moved { piece, known, .. } | Event::Shown { piece, known, .. }
                if *piece == played =>
            {
                return hears(known);
            }
            Event::Turn(_) => break,
            _ => {}
        }
    }
    false
}

/// "3 points", or the bare number if it is negative or has a fraction.
fn points(score: f64) -> Term {
    if score >= 0.0 && score.fract() == 0.0 {
        Term::Count(score as usize, MessageId::Points)
    } else {
        Term::Number(score)
    }
}

/// The line for a choice. Unless it `is_known`, the option goes unnamed.
fn choice_line(seat: usize, choice: &Choice, is_known: bool, places: &[Place]) -> LogLine {
    let player = Term::Player(seat);
    let verb = Term::Verb(choice.verb.to_string());
    match (&choice.option, choice.option.piece()) {
        (Item::Nothing, _) => MessageId::Does.with([player, verb]),
        (option, _) if is_known => {
            MessageId::DoesWith.with([player, verb, Term::of_item(option, places)])
        }
        (_, Some(piece)) => MessageId::DoesWith.with([player, verb, Term::Unnamed(1, piece)]),
        _ => MessageId::ChoosesInSecret.with([player]),
    }
}

/// Groups moves: a deal round the table gives one transfer for each hand, and a piece that goes on
/// from square to square gives just one.
fn transfers(moves: &[Event], hears: impl Fn(&Seats) -> bool) -> Vec<Transfer> {
    let mut all = Vec::<Transfer>::new();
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
        let is_known = hears(known);
        let moved = (*piece, is_known);
        // Joining the moves of a hidden piece would tell that it is the same one.
        if is_known
            && let Some(last) = all.last_mut()
            && last.to == *from
            && last.pieces == [moved]
        {
            last.to = *to;
        } else if let Some(same) = all
            .iter_mut()
            .find(|transfer| (transfer.from, transfer.to) == (*from, *to))
        {
            same.pieces.push(moved);
        } else {
            all.push(Transfer {
                from: *from,
                to: *to,
                pieces: vec![moved],
            });
        }
    }
    all.retain(|transfer| transfer.from != transfer.to);
    all
}

impl Transfer {
    fn line(&self, places: &[Place]) -> LogLine {
        let is_named = |known: bool| known && self.pieces.len() <= MAX_NAMED_PIECES;
        let named = self.pieces.iter().filter(|(_, known)| is_named(*known));
        let mut terms: Vec<Term> = named.map(|(piece, _)| Term::Piece(*piece)).collect();
        let unnamed = self.pieces.len() - terms.len();
        if unnamed > 0 {
            terms.push(Term::Unnamed(unnamed, self.pieces[0].0));
        }
        let message = if self.pieces.len() == 1 {
            MessageId::Goes
        } else {
            MessageId::Go
        };
        message.with([
            Term::And(terms),
            Term::Zone(places[self.from].clone()),
            Term::Zone(places[self.to].clone()),
        ])
    }
}
