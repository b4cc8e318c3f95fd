//! The animation that leads to a step.

use serde_json::{Value, json};

use super::ViewSerializer;
use crate::game::PieceId;
use crate::rules::PieceView;
use crate::web::table::motion::Motion;

impl ViewSerializer<'_> {
    pub fn phases(&mut self) -> Vec<Value> {
        let mut phases = Vec::new();
        for phase in &self.view.phases {
            let motions = phase.motions.iter();
            let motions: Vec<Value> = motions.map(|motion| self.motion(motion)).collect();
            phases.push(json!({"milliseconds": phase.milliseconds, "motions": motions}));
        }
        phases
    }

    fn motion(&mut self, motion: &Motion) -> Value {
        match *motion {
            Motion::Move {
                from,
                to,
                index,
                piece,
                lands_face_up,
            } => json!({
                "kind": "move",
                "from": from,
                "to": to,
                "index": index,
                "face": self.face(piece),
                "landsAs": piece.and_then(|piece| self.landed_look(piece, to, lands_face_up)),
                "landsAt": piece.and_then(|piece| self.index_of(piece, to)),
            }),
            Motion::Show { zone, index, piece } => {
                json!({"kind": "show", "zone": zone, "index": index, "face": self.face(piece)})
            }
            Motion::Throw(throw) => json!({"kind": "throw", "throw": self.throw(throw)}),
            Motion::Roll { zone, outcome } => json!({
                "kind": "roll",
                "zone": zone,
                "index": outcome.and_then(|(die, _)| self.index_of(die, zone)),
                "face": outcome.and_then(|(die, face)| self.die_look(die, face)),
            }),
            Motion::Shuffle { zone, from } => {
                json!({"kind": "shuffle", "zone": zone, "from": from})
            }
        }
    }

    /// The look of `piece` once it has moved to `zone`.
    fn landed_look(&mut self, piece: PieceId, zone: usize, is_face_up: bool) -> Option<usize> {
        if let Some(index) = self.index_of(piece, zone).filter(|_| is_face_up) {
            return self.look_in_place(zone, index);
        }
        let landed = if self.view.zones[zone].contains(&PieceView::Turned(piece)) {
            PieceView::Turned(piece)
        } else if is_face_up {
            PieceView::Seen(piece)
        } else {
            PieceView::Remembered(piece)
        };
        self.look(landed)
    }

    /// Where the viewer sees `piece` in `zone` at the end of the step.
    fn index_of(&self, piece: PieceId, zone: usize) -> Option<usize> {
        let mut pieces = self.view.zones[zone].iter();
        pieces.position(|there| *there == PieceView::Seen(piece))
    }
}
