//! Turns the log into the events that narration and statistics listen to.

use super::account::EarnedFor;
use super::action::ActionOption;
use super::layout::TableLayout;
use super::log::{Chosen, DieKind, LogEntry};
use super::play::Playthrough;
use super::run::TableEngine;
use crate::rules::{Event, PieceView, Seats};

/// A sentence that was played. It is no part of the log, since a determinization may deal a hidden
/// piece that says something else.
pub struct Announcement {
    /// The length of the log when it was played.
    pub before_entry: usize,
    pub sentence: u32,
    pub piece: Option<u32>,
}

/// Follows a log, and emits its events if anyone wants them.
pub struct EventEmitter<'a> {
    pub events: Option<&'a mut Vec<Event>>,
    /// How many of the log's entries are dealt with.
    pub emitted: usize,
}

impl EventEmitter<'_> {
    pub fn disabled() -> EventEmitter<'static> {
        EventEmitter {
            events: None,
            emitted: 0,
        }
    }

    /// For a turn that has just begun. The log does not say who was out then.
    #[inline]
    pub fn note_turn_while_out(&mut self, engine: &TableEngine, play: &mut Playthrough) {
        if self.events.is_some()
            && let Some(seat) = play.board.player
            && play.board.out.has(seat)
        {
            self.catch_up(engine, play);
            if let Some(events) = &mut self.events {
                events.push(Event::TurnWhileOut(seat));
            }
        }
    }

    #[inline]
    pub fn catch_up(&mut self, engine: &TableEngine, play: &mut Playthrough) {
        let Some(events) = &mut self.events else {
            return;
        };
        let end = play.log.entries.len();
        let mut announcements = std::mem::take(&mut play.announcements)
            .into_iter()
            .peekable();
        for index in self.emitted..=end {
            while let Some(announcement) = announcements.next_if(|next| next.before_entry <= index)
            {
                events.push(engine.announce(play, &announcement, index));
            }
            if index < end {
                events.extend(engine.event_at(play, index));
            }
        }
        self.emitted = end;
    }
}

impl Playthrough {
    /// The seats that know a piece after the log's first `end` entries.
    fn knowers(&mut self, piece: u32, end: usize, layout: &TableLayout) -> Seats {
        (0..self.board.players())
            .filter(|seat| self.knowledge_at(*seat, end, layout).knows(piece))
            .collect()
    }

    /// `knowers`, for an event's `known`.
    #[inline]
    fn audience(&mut self, piece: u32, end: usize, layout: &TableLayout) -> Seats {
        if self.is_secrecy_waived {
            Seats::ALL
        } else {
            self.knowers(piece, end, layout)
        }
    }
}

impl TableEngine<'_> {
    /// The event of a sentence that was played before the entry of this index.
    fn announce(&self, play: &mut Playthrough, announcement: &Announcement, index: usize) -> Event {
        let layout = self.layout();
        let playbook = self.table.playbook.as_ref().expect("only phrases announce");
        let sentence = &playbook.sentences[announcement.sentence];
        let name = &layout.kinds[sentence.kind].name;
        let known = match announcement.piece {
            Some(piece) => play.audience(piece, index, layout),
            None => Seats::ALL,
        };
        // A row with nothing else to go by is named after its text.
        let is_named = name.contains(char::is_alphabetic) && !name.contains(&sentence.words);
        let text = if is_named {
            format!("{name}: {}", sentence.printed)
        } else {
            sentence.printed.to_string()
        };
        Event::Played {
            piece: announcement.piece.map(|piece| layout.pieces[piece].id),
            text: text.replace(char::is_control, " "),
            known,
        }
    }

    /// The event of the choice at an index of the log.
    fn choice_event(&self, play: &mut Playthrough, index: usize, chosen: Chosen) -> Option<Event> {
        let layout = self.layout();
        let seat = chosen.action.seat();
        let parts = play.log.entries[..index]
            .iter()
            .rev()
            .map_while(|entry| match entry {
                LogEntry::ChosePart(part) => part.piece,
                _ => None,
            });
        let mut pieces: Vec<_> = parts.chain(chosen.piece).collect();
        pieces.reverse();
        // A secret pick was emitted when it was made. A piece among them stays secret.
        if chosen.is_secret {
            let choice = self.choice_of(chosen.action, []);
            return pieces
                .is_empty()
                .then_some(Event::Revealed { seat, choice });
        }
        let players = play.board.players();
        let leads_with_piece = match chosen.action.option {
            ActionOption::Tuple { parts, .. } => self.world.words.tuple(parts)[0].option.is_piece(),
            option => option.is_piece(),
        };
        let known = if leads_with_piece {
            play.audience(pieces[0].0, index + 1, layout)
        } else {
            Seats::ALL
        };
        let views = pieces.iter().enumerate().map(|(place, (piece, location))| {
            let info = layout.pieces[*piece];
            let is_named = place == 0 && leads_with_piece
                || play.knowers(*piece, index + 1, layout).len() == players;
            let view = if is_named {
                PieceView::Seen(info.id)
            } else {
                PieceView::Unknown {
                    back: layout.pieces[info.back].id,
                }
            };
            (view, *location)
        });
        Some(Event::Chose {
            seat,
            choice: self.choice_of(chosen.action, views),
            known,
        })
    }

    /// The event of one entry of the log, if it has one.
    fn event_at(&self, play: &mut Playthrough, index: usize) -> Option<Event> {
        let layout = self.layout();
        let entry = play.log.entries[index];
        let id = |piece: u32| layout.pieces[piece].id;
        // The seats that know a piece just after this entry.
        let mut known_to = |piece: u32| play.audience(piece, index + 1, layout);
        Some(match entry {
            LogEntry::Turn(seat) => Event::Turn(seat),
            LogEntry::Moved {
                piece, from, to, ..
            } => Event::Moved {
                piece: id(piece),
                from: from as usize,
                to: to as usize,
                known: known_to(piece),
            },
            LogEntry::Shown { piece, zone, .. } => Event::Shown {
                piece: id(piece),
                zone: zone as usize,
                known: known_to(piece),
            },
            LogEntry::Refilled { zone, from } => Event::Refilled {
                zone: zone as usize,
                from: from as usize,
            },
            LogEntry::Shuffled { is_quiet: true, .. } => return None,
            LogEntry::Shuffled { zone, .. } => Event::Shuffled {
                zone: zone as usize,
            },
            LogEntry::Chose(chosen) => return self.choice_event(play, index, chosen),
            LogEntry::Rolled {
                piece, zone, side, ..
            } => {
                let die = DieKind::Printed(layout.pieces[piece].die?);
                Event::Rolled {
                    piece: id(piece),
                    zone: zone as usize,
                    face: layout.kinds[die.kind(side, layout)?].id,
                    known: known_to(piece),
                }
            }
            LogEntry::Earned {
                seat,
                points,
                reason,
            } => Event::Earned {
                seat,
                points,
                reason: self.reason_of(reason),
                known: match reason {
                    EarnedFor::Piece(piece) => known_to(piece),
                    _ => Seats::ALL,
                },
            },
            LogEntry::Threw { die, side } => Event::Threw(die.throw(side, layout)),
            LogEntry::Scored { seat, score } => Event::Scored { seat, score },
            LogEntry::Said(span) => Event::Said(play.log.text(span).into()),
            LogEntry::DealtShort {
                zone,
                wanted,
                dealt,
                line,
            } => Event::DealtShort {
                zone: zone as usize,
                wanted: wanted as usize,
                dealt: dealt as usize,
                at: line.map(|line| Box::new(self.table.program.locate(Some(line as usize)))),
            },
            LogEntry::Exposed { .. }
            | LogEntry::ChosePart(_)
            | LogEntry::Passed(_)
            | LogEntry::Drew(_) => return None,
        })
    }
}
