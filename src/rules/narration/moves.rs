//! The lines about pieces that move with no choice to explain it: deals, draws, discards and so on.

use super::Narrator;
use super::roles::Role;
use crate::game::{ComponentKind, PieceId};
use crate::rules::wording::{Clause, Noun, Preposition, Thing};
use crate::rules::{Event, LogLine, MessageId, Reason, Seen, Term};

/// How many of the latest transfers a new move may join.
const MERGED_TRANSFERS: usize = 256;
/// A deal to more zones of one list than this is told in one line.
const MAX_SPACES_NAMED: usize = 3;
/// More cards that are discarded together are only counted.
const MAX_DISCARDS_NAMED: usize = 3;

/// Pieces that go the same way.
struct Transfer {
    from: usize,
    to: usize,
    things: Vec<Thing>,
}

impl Narrator<'_> {
    pub(super) fn tell_moves(&mut self, start: usize) {
        let is_move = |event: &Event| matches!(event, Event::Moved { .. });
        let mut run = self.take_run(start, is_move);
        let mut from = start;
        while let Some(next) = self.repetition(from) {
            run.extend(self.take_run(next, is_move));
            from = next;
        }
        let mut transfers = self.transfers(&run);
        transfers.retain(|transfer| !self.is_passing_through(transfer, start));
        let places = self.scene.places;
        let is_one_deal = |a: &Transfer, b: &Transfer| {
            let [to, next] = [a.to, b.to].map(|zone| &places[zone]);
            a.from == b.from && to.name == next.name && to.owner == next.owner
        };
        for deal in transfers.chunk_by(is_one_deal) {
            if deal.len() > MAX_SPACES_NAMED {
                let all = deal.iter().flat_map(|transfer| &transfer.things);
                let pieces = Noun::Pieces(all.map(|thing| thing.unnamed()).collect());
                self.lines
                    .push(MessageId::IsLaidOut.with([Term::Noun(pieces)]));
            } else {
                for transfer in deal {
                    self.lines.push(self.transfer_line(transfer));
                }
            }
        }
    }

    /// A script often moves a card, plays or scores it, and does the same with the next. Given one
    /// such move or run of moves, this finds the index of the next.
    fn repetition(&self, start: usize) -> Option<usize> {
        let is_move = |event: &&Event| matches!(event, Event::Moved { .. });
        let end = start + self.events[start..].iter().take_while(is_move).count();
        let Event::Moved {
            piece, to, known, ..
        } = self.events[end - 1]
        else {
            return None;
        };
        let is_about_it = |event: &&Event| match event {
            Event::Played { piece: other, .. } => *other == Some(piece),
            Event::Earned {
                reason: Reason::Piece(other),
                ..
            } => (other.component, other.row) == (piece.component, piece.row),
            other => matches!(other, Event::Scored { .. }),
        };
        let next = end + self.events[end..].iter().take_while(is_about_it).count();
        let goes_on =
            matches!(self.events.get(next), Some(Event::Moved { to: other, .. }) if *other == to);
        (goes_on && self.hears(known)).then_some(next)
    }

    /// Groups moves: a deal round the table gives one transfer for each hand, and a piece that goes
    /// on from square to square gives just one.
    fn transfers(&self, moves: &[&Event]) -> Vec<Transfer> {
        let mut all = Vec::<Transfer>::new();
        for event in moves {
            let Event::Moved {
                piece,
                from,
                to,
                known,
            } = **event
            else {
                continue;
            };
            if self.is_tidying_of_die(piece, from, to) {
                continue;
            }
            let thing = self.thing(piece, known);
            // Joining the moves of a hidden piece would tell that it is the same one.
            if let Some(last) = all.last_mut()
                && last.to == from
                && last.things == [Thing::Piece(piece)]
                && last.things == [thing]
                && self.role(from) == Role::Space
            {
                last.to = to;
                continue;
            }
            // At the end of a turn, a hand and the cards in play are discarded as one.
            let is_same_source = |other: usize| {
                let owner = self.place(from).owner;
                other == from
                    || self.role(from) == Role::Supply && self.role(other) == Role::Supply
                    || self.role(to) == Role::Discards
                        && owner.is_some()
                        && owner == self.place(other).owner
            };
            let mut latest = all.iter_mut().rev().take(MERGED_TRANSFERS);
            match latest.find(|other| other.to == to && is_same_source(other.from)) {
                Some(same) => same.things.push(thing),
                None => all.push(Transfer {
                    from,
                    to,
                    things: vec![thing],
                }),
            }
        }
        all.retain(|transfer| transfer.from != transfer.to);
        all
    }

    /// Dice go to and fro between a cup and the table. That is news only on a board, or where a
    /// player wins or loses one.
    fn is_tidying_of_die(&self, piece: PieceId, from: usize, to: usize) -> bool {
        self.is_kind(piece, ComponentKind::Die)
            && self.place(from).owner == self.place(to).owner
            && !matches!(self.role(to), Role::Space | Role::Box)
    }

    /// Whether a player only lays cards down in order to pass them on later in this step. Only
    /// zones and numbers decide that, since all can see those.
    fn is_passing_through(&self, transfer: &Transfer, start: usize) -> bool {
        let roles = [transfer.from, transfer.to].map(|zone| self.role(zone));
        if roles != [Role::Hand; 2]
            || self.place(transfer.from).owner != self.place(transfer.to).owner
        {
            return false;
        }
        let leaves =
            |event: &&Event| matches!(event, Event::Moved { from, .. } if *from == transfer.to);
        let mut leaving = self.events[start..].iter().filter(leaves);
        leaving.nth(transfer.things.len() - 1).is_some()
    }

    fn transfer_line(&self, transfer: &Transfer) -> LogLine {
        let owners = [transfer.from, transfer.to].map(|zone| self.place(zone).owner);
        let is_discard = self.role(transfer.to) == Role::Discards;
        let mut things = transfer.things.clone();
        if self.role(transfer.from) == Role::Trick
            || is_discard && things.len() > MAX_DISCARDS_NAMED
        {
            things = things.into_iter().map(Thing::unnamed).collect();
        }
        let pieces = Noun::Pieces(things);
        match owners {
            [Some(giver), Some(taker)] if giver != taker => {
                let clause = if self.chooser == Some(taker) && !self.scene.backstory.is_secret {
                    Clause::new(taker, "take").with(Preposition::From, Noun::Player(giver))
                } else {
                    Clause::new(giver, "give").with(Preposition::To, Noun::Player(taker))
                };
                clause.object(pieces).into()
            }
            [Some(seat), _] => self.own_pieces_line(seat, pieces, transfer),
            [None, Some(seat)] => self.gain_line(seat, pieces, transfer),
            [None, None] => self.common_line(pieces, transfer),
        }
    }

    /// Where the pieces come to lie, in a sentence about the player at `subject`.
    fn destination(&self, transfer: &Transfer, subject: Option<usize>) -> Noun {
        let first = match transfer.things[0] {
            Thing::Piece(piece) => Some(piece),
            _ => None,
        };
        self.site_for(transfer.to, subject, first)
    }

    /// A player's pieces go to another zone of theirs, or to a common one.
    fn own_pieces_line(&self, seat: usize, pieces: Noun, transfer: &Transfer) -> LogLine {
        let does = |verb| Clause::new(seat, verb).object(pieces.clone());
        let to = self.place(transfer.to);
        let destination = self.destination(transfer, Some(seat));
        let clause = match (self.role(transfer.from), self.role(transfer.to)) {
            (Role::Spread | Role::Space, Role::Graveyard | Role::Box) => does("lose"),
            (_, Role::Discards | Role::Graveyard) => does("discard"),
            (_, Role::Trash) => does("trash"),
            (_, Role::Aside) => does("set aside"),
            (Role::Stock, Role::Hand | Role::Spread) if to.owner.is_some() => does("draw"),
            (Role::Stock, Role::Spread | Role::Trick) => does("turn up"),
            (Role::Hand, Role::Hand) => does("keep"),
            (_, Role::Hand) => does("pick up"),
            (Role::Hand, Role::Spread | Role::Trick) if to.seen != Seen::Nobody => does("lay down"),
            (Role::Space, Role::Space) => does("move").with(Preposition::To, destination),
            (_, Role::Box | Role::Stock | Role::Supply) if to.owner.is_none() => {
                does("return").with(Preposition::To, destination)
            }
            _ => does("put").with(Preposition::On, destination),
        };
        clause.into()
    }

    /// Common pieces become a player's.
    fn gain_line(&self, seat: usize, pieces: Noun, transfer: &Transfer) -> LogLine {
        let does = |verb| Clause::new(seat, verb).object(pieces.clone());
        let source = self.site(transfer.from, None);
        let clause = match (self.role(transfer.from), self.role(transfer.to)) {
            (Role::Stock, _) if self.turn.is_none() => {
                return MessageId::IsDealt.with([Term::Player(seat), Term::Noun(pieces)]);
            }
            (Role::Box | Role::Supply, _) | (Role::Stock, Role::Discards | Role::Stock) => {
                does("get")
            }
            (Role::Stock, _) => does("draw"),
            (Role::Trick, _) => Clause::new(seat, "take").object(source),
            _ => does("take").with(Preposition::From, source),
        };
        clause.into()
    }

    fn common_line(&self, pieces: Noun, transfer: &Transfer) -> LogLine {
        let pieces = Term::Noun(pieces);
        let to = self.place(transfer.to);
        let towards = |preposition| Term::Complement(preposition, self.destination(transfer, None));
        let is_face_up = matches!(to.seen, Seen::All | Seen::Top);
        match (self.role(transfer.from), self.role(transfer.to)) {
            (Role::Space, Role::Space) => MessageId::Moves.with([pieces, towards(Preposition::To)]),
            (_, Role::Space) => MessageId::IsPut.with([pieces, towards(Preposition::On)]),
            (_, Role::Box) => MessageId::Leaves.with([pieces]),
            (_, Role::Aside) => MessageId::IsSetAside.with([pieces]),
            (Role::Stock, Role::Discards | Role::Spread) if is_face_up => {
                MessageId::IsTurnedUp.with([pieces])
            }
            (_, Role::Discards | Role::Graveyard) => MessageId::IsDiscarded.with([pieces]),
            _ => MessageId::Goes.with([pieces, towards(Preposition::To)]),
        }
    }
}
