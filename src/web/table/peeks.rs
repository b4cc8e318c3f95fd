//! Face-down pieces that have been shown to a viewer, and lie face up for it until it taps on.

use super::step::Step;
use crate::game::PieceId;
use crate::rules::{Event, PieceView, Viewer};

#[derive(Clone)]
pub struct Peek {
    viewer: Viewer,
    piece: PieceId,
    zone: usize,
    /// Whether every seat was shown it.
    is_public: bool,
    /// Whether the table waits for the viewer's tap. It does not in the middle of a turn that the
    /// viewer plays or watches, as when the first card of a pair is turned up.
    is_due: bool,
}

impl Peek {
    /// What `events` show to `viewer`.
    pub fn all_in(events: &[Event], viewer: Viewer, players: usize) -> Vec<Peek> {
        let mut peeks = Vec::<Peek>::new();
        for event in events {
            match *event {
                Event::Shown { piece, zone, known } if viewer.may_know(known, players) => {
                    peeks.push(Peek {
                        viewer,
                        piece,
                        zone,
                        is_public: Viewer::Table.may_know(known, players),
                        is_due: false,
                    });
                }
                Event::Turn(_) => {
                    for peek in &mut peeks {
                        peek.is_due = true;
                    }
                }
                _ => {}
            }
        }
        peeks
    }
}

#[derive(Default)]
pub struct Peeks(Vec<Peek>);

impl Peeks {
    /// Takes what `step` shows, and drops the pieces that have left their places.
    pub fn follow(&mut self, step: &Step) {
        // A viewer who never taps must not end up with the whole table face up.
        if step
            .view(Viewer::Table)
            .peeks
            .iter()
            .any(|new| new.is_public)
        {
            self.0.retain(|old| !(old.is_public && old.is_due));
        }
        for peek in &mut self.0 {
            peek.is_due |= step.has_new_turn;
        }
        for view in &step.views {
            self.0.extend(view.peeks.iter().cloned());
        }
        self.0.retain_mut(|peek| {
            let is_moving = step.mover.map(Viewer::Seat) == Some(peek.viewer);
            peek.is_due |= !peek.is_public && (!is_moving || step.is_automatic);
            step.view(peek.viewer).zones[peek.zone].contains(&PieceView::Remembered(peek.piece))
        });
    }

    pub fn shows(&self, viewer: Viewer, piece: PieceId) -> bool {
        let mut peeks = self.0.iter();
        peeks.any(|peek| peek.viewer == viewer && peek.piece == piece)
    }

    pub fn awaits(&self, viewer: Viewer) -> bool {
        let mut peeks = self.0.iter();
        peeks.any(|peek| peek.viewer == viewer && peek.is_due)
    }

    /// `viewer` has tapped on. What all were shown is also done with for `neighbours`, the seats
    /// that share its screen.
    pub fn dismiss(&mut self, viewer: Viewer, neighbours: &[usize]) {
        let shares_screen = |peek: &Peek| match peek.viewer {
            Viewer::Seat(seat) => neighbours.contains(&seat),
            _ => neighbours.len() > 1,
        };
        self.0.retain(|peek| {
            !(peek.is_due && (peek.viewer == viewer || peek.is_public && shares_screen(peek)))
        });
    }

    /// `seat` makes a choice, and so has read what it was shown.
    pub fn dismiss_for_choice(&mut self, seat: usize) {
        self.0
            .retain(|peek| peek.viewer != Viewer::Seat(seat) || peek.is_public && !peek.is_due);
    }
}
