//! Turns a step's events into an animation for one viewer.
//!
//! Motions that can happen together are grouped into phases. The page plays the phases in order,
//! so that a child sees the last card of a trick before the trick is taken.

use crate::game::PieceId;
use crate::rules::{Event, Item, Place, Seen, Throw, Viewer};

/// Durations at the usual pace.
const MOVE_MILLISECONDS: u32 = 450;
const THROW_MILLISECONDS: u32 = 900;
/// Added to a phase whose pieces must be read before they go.
const PAUSE_MILLISECONDS: u32 = 900;
/// A longer animation is sped up to this.
const MAX_MILLISECONDS: u32 = 6000;
/// A step with more is not animated.
const MAX_PHASES: usize = 40;
const MAX_MOTIONS: usize = 400;

/// A piece is given only if the viewer sees its face, and an index only if the viewer saw it
/// chosen there.
#[derive(Clone)]
pub enum Motion {
    Move {
        from: usize,
        to: usize,
        index: Option<usize>,
        piece: Option<PieceId>,
        lands_face_up: bool,
    },
    Show {
        zone: usize,
        index: Option<usize>,
        piece: Option<PieceId>,
    },
    Throw(Throw),
    /// A die that is a piece is thrown where it lies. The viewer is given it with the face that
    /// comes up, or neither.
    Roll {
        zone: usize,
        outcome: Option<(PieceId, PieceId)>,
    },
    Shuffle {
        zone: usize,
        from: Option<usize>,
    },
}

impl Motion {
    /// The zones in which something happens.
    pub fn zones(&self) -> impl Iterator<Item = usize> {
        let zones = match *self {
            Motion::Move { from, to, .. } => [Some(from), Some(to)],
            Motion::Show { zone, .. } | Motion::Roll { zone, .. } => [Some(zone), None],
            Motion::Shuffle { zone, from } => [Some(zone), from],
            Motion::Throw(_) => [None; 2],
        };
        zones.into_iter().flatten()
    }
}

/// Motions that happen together. How many phases there are, and how long, is the same for every
/// viewer.
#[derive(Clone)]
pub struct Phase {
    pub motions: Vec<Motion>,
    pub milliseconds: u32,
}

pub fn phases(events: &[Event], viewer: Viewer, players: usize, places: &[Place]) -> Vec<Phase> {
    let motions = motions(events, viewer, players, places);
    if motions.len() > MAX_MOTIONS {
        return Vec::new();
    }
    let mut phases = group(motions);
    if phases.len() > MAX_PHASES {
        return Vec::new();
    }
    for index in 0..phases.len() {
        if needs_pause(&phases[index], phases.get(index + 1), places) {
            phases[index].milliseconds += PAUSE_MILLISECONDS;
        }
    }
    let total = duration(&phases).max(MAX_MILLISECONDS);
    for phase in &mut phases {
        phase.milliseconds = phase.milliseconds * MAX_MILLISECONDS / total;
    }
    phases
}

fn group(motions: Vec<Motion>) -> Vec<Phase> {
    let mut phases: Vec<Phase> = Vec::new();
    for motion in motions {
        if let Some(phase) = phases.last_mut()
            && can_join(&motion, &phase.motions)
        {
            phase.motions.push(motion);
            continue;
        }
        let milliseconds = match motion {
            Motion::Throw(_) | Motion::Roll { .. } => THROW_MILLISECONDS,
            _ => MOVE_MILLISECONDS,
        };
        phases.push(Phase {
            motions: vec![motion],
            milliseconds,
        });
    }
    phases
}

/// Whether `phase` shows a piece, or lays one face up where the `next` sweeps several away.
fn needs_pause(phase: &Phase, next: Option<&Phase>, places: &[Place]) -> bool {
    if let Motion::Show { .. } = phase.motions[0] {
        return true;
    }
    match next.map(|next| &next.motions[..]) {
        Some([Motion::Move { from, .. }, _, ..]) => {
            places[*from].seen == Seen::All && fills(&phase.motions, *from)
        }
        _ => false,
    }
}

/// In milliseconds.
pub fn duration(phases: &[Phase]) -> u32 {
    phases.iter().map(|phase| phase.milliseconds).sum()
}

fn fills(motions: &[Motion], zone: usize) -> bool {
    motions
        .iter()
        .any(|motion| matches!(motion, Motion::Move { to, .. } if *to == zone))
}

/// Motions of one kind happen together, unless one takes from a zone that another fills.
fn can_join(motion: &Motion, phase: &[Motion]) -> bool {
    match (motion, &phase[0]) {
        (Motion::Move { from, .. }, Motion::Move { .. }) => !fills(phase, *from),
        (motion, first) => std::mem::discriminant(motion) == std::mem::discriminant(first),
    }
}

fn sees_faces_in(place: &Place, viewer: Viewer) -> bool {
    match (place.seen, place.owner, viewer) {
        (Seen::All | Seen::Top, ..) | (.., Viewer::Referee) => true,
        (Seen::Owner, Some(owner), Viewer::Seat(seat)) => owner == seat,
        (Seen::Others, Some(owner), Viewer::Seat(seat)) => owner != seat,
        _ => false,
    }
}

/// The piece that `event` chooses, with its zone and index, if `viewer` sees where it lay. Which
/// card of a hand was played is the player's secret, but all see a face-down card being pointed at.
fn chosen_piece(
    event: &Event,
    viewer: Viewer,
    places: &[Place],
) -> Option<(PieceId, usize, usize)> {
    let Event::Chose { seat, choice, .. } = event else {
        return None;
    };
    let Item::Piece { piece, zone, index } = choice.option else {
        return None;
    };
    let place = &places[zone];
    let is_pointed_at = place.seen == Seen::Nobody && place.owner.is_none();
    let is_seen = viewer.sees_cards_of(*seat) || is_pointed_at || place.seen == Seen::All;
    is_seen.then_some((piece.known()?, zone, index))
}

fn motions(events: &[Event], viewer: Viewer, players: usize, places: &[Place]) -> Vec<Motion> {
    let is_open = |zone: usize| sees_faces_in(&places[zone], viewer);
    let chosen = events
        .iter()
        .find_map(|event| chosen_piece(event, viewer, places));
    let index_of = |piece: PieceId, zone: usize| {
        let (chosen_piece, chosen_zone, index) = chosen?;
        (chosen_piece == piece && chosen_zone == zone).then_some(index)
    };
    let motion = |event: &Event| match *event {
        Event::Moved {
            piece,
            from,
            to,
            known,
        } if from != to => {
            let is_known = viewer.may_know(known, players);
            let lands_face_up = is_known && is_open(to);
            let shown = (lands_face_up || is_known && is_open(from)).then_some(piece);
            Some(Motion::Move {
                from,
                to,
                index: index_of(piece, from),
                piece: shown,
                lands_face_up,
            })
        }
        Event::Shown { piece, zone, known } => {
            let shown = viewer.may_know(known, players).then_some(piece);
            Some(Motion::Show {
                zone,
                index: index_of(piece, zone),
                piece: shown,
            })
        }
        Event::Threw(throw) => Some(Motion::Throw(throw)),
        Event::Rolled {
            piece,
            zone,
            face,
            known,
        } => Some(Motion::Roll {
            zone,
            outcome: viewer.may_know(known, players).then_some((piece, face)),
        }),
        Event::Shuffled { zone } => Some(Motion::Shuffle { zone, from: None }),
        Event::Refilled { zone, from } => Some(Motion::Shuffle {
            zone,
            from: Some(from),
        }),
        _ => None,
    };
    events.iter().filter_map(motion).collect()
}
