//! What a step looks like as it happens. The page plays these in order, so that a child sees the last card of a trick
//! before the trick is taken.

use crate::game::PieceId;
use crate::rules::{Choice, Event, Item, Place, Seen, Throw, Viewer};

/// In milliseconds, at the usual pace.
const GLIDE: u32 = 450;
const THROW: u32 = 900;
const LOOK: u32 = 900;
const LONGEST: u32 = 6000;
/// A step with more is shown at one stroke.
const MOST_PHASES: usize = 40;
const MOST_MOTIONS: usize = 400;

/// A piece is given only if the viewer sees its face, and an index only if the viewer saw it chosen there.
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
    Shuffle {
        zone: usize,
        from: Option<usize>,
    },
}

/// Motions that happen together. How many phases there are, and how long, is the same for every viewer.
#[derive(Clone)]
pub struct Phase {
    pub motions: Vec<Motion>,
    pub milliseconds: u32,
}

pub fn phases(events: &[Event], viewer: Viewer, players: usize, places: &[Place]) -> Vec<Phase> {
    let mut phases: Vec<Phase> = Vec::new();
    for motion in motions(events, viewer, players, places) {
        match phases.last_mut() {
            Some(phase) if joins(&motion, &phase.motions) => phase.motions.push(motion),
            _ => {
                let milliseconds = if matches!(motion, Motion::Throw(_)) {
                    THROW
                } else {
                    GLIDE
                };
                phases.push(Phase {
                    motions: vec![motion],
                    milliseconds,
                });
            }
        }
    }
    if phases.len() > MOST_PHASES
        || phases
            .iter()
            .map(|phase| phase.motions.len())
            .sum::<usize>()
            > MOST_MOTIONS
    {
        return Vec::new();
    }
    for index in 0..phases.len() {
        let is_swept_away = phases
            .get(index + 1)
            .is_some_and(|next| match &next.motions[..] {
                [Motion::Move { from, .. }, _, ..] => {
                    places[*from].seen == Seen::All && fills(&phases[index].motions, *from)
                }
                _ => false,
            });
        if is_swept_away || matches!(phases[index].motions[0], Motion::Show { .. }) {
            phases[index].milliseconds += LOOK;
        }
    }
    let total = duration(&phases).max(LONGEST);
    for phase in phases.iter_mut() {
        phase.milliseconds = phase.milliseconds * LONGEST / total;
    }
    phases
}

pub fn duration(phases: &[Phase]) -> u32 {
    phases.iter().map(|phase| phase.milliseconds).sum()
}

fn fills(motions: &[Motion], zone: usize) -> bool {
    motions
        .iter()
        .any(|motion| matches!(motion, Motion::Move { to, .. } if *to == zone))
}

fn joins(motion: &Motion, phase: &[Motion]) -> bool {
    match (motion, &phase[0]) {
        (Motion::Move { from, .. }, Motion::Move { .. }) => {
            phase.len() < MOST_MOTIONS && !fills(phase, *from)
        }
        (motion, first) => std::mem::discriminant(motion) == std::mem::discriminant(first),
    }
}

fn motions(events: &[Event], viewer: Viewer, players: usize, places: &[Place]) -> Vec<Motion> {
    let is_open = |zone: usize| match (places[zone].seen, places[zone].owner, viewer) {
        (Seen::All | Seen::Top, ..) | (.., Viewer::Referee) => true,
        (Seen::Owner, Some(owner), Viewer::Seat(seat)) => owner == seat,
        (Seen::Others, Some(owner), Viewer::Seat(seat)) => owner != seat,
        _ => false,
    };
    // Which card of a hand was played is the player's secret, but all see a face-down card being pointed at.
    let chosen = events.iter().find_map(|event| match event {
        Event::Chose {
            seat,
            choice:
                Choice {
                    option: Item::Piece { piece, zone, index },
                    ..
                },
            ..
        } => {
            let is_pointed_at = places[*zone].seen == Seen::Nobody && places[*zone].owner.is_none();
            let is_seen =
                viewer.sees_cards_of(*seat) || is_pointed_at || places[*zone].seen == Seen::All;
            is_seen.then_some((piece.known()?, *zone, *index))
        }
        _ => None,
    });
    let index_of = |piece: PieceId, zone: usize| {
        chosen
            .filter(|at| (at.0, at.1) == (piece, zone))
            .map(|at| at.2)
    };
    let motion = |event: &Event| match *event {
        Event::Moved {
            piece,
            from,
            to,
            known,
        } if from != to => {
            let is_known = viewer.is_among(known, players);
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
            let shown = viewer.is_among(known, players).then_some(piece);
            Some(Motion::Show {
                zone,
                index: index_of(piece, zone),
                piece: shown,
            })
        }
        Event::Threw(throw) => Some(Motion::Throw(throw)),
        Event::Shuffled { zone } => Some(Motion::Shuffle { zone, from: None }),
        Event::Refilled { zone, from } => Some(Motion::Shuffle {
            zone,
            from: Some(from),
        }),
        _ => None,
    };
    events.iter().filter_map(motion).collect()
}
