//! One viewer's sight as JSON. A piece is sent as a look: a face with its name, or a back with none. It has no id, so
//! a page cannot follow it once it is face down.

use std::collections::HashMap;
use std::sync::Arc;

use serde_json::{Value, json};

use super::art::{Look, Picture};
use super::edition::Edition;
use super::motion::Motion;
use super::play::Play;
use super::step::Sight;
use crate::game::{Choice as _, ComponentKind, PieceId};
use crate::rules::{Choice, Item, Note, PieceView, Place, Seen, Term, Throw, Wording};

pub struct Painter<'a> {
    play: &'a Play,
    newest: &'a Edition,
    wording: &'a Wording,
    /// In the order in which they come up, which is the order of the table.
    pub looks: Vec<Value>,
    pub pictures: Vec<Arc<Picture>>,
    indexes: HashMap<String, usize>,
}

impl<'a> Painter<'a> {
    pub fn new(play: &'a Play, newest: &'a Edition) -> Painter<'a> {
        let wording = &play.dealt.wording;
        Painter {
            play,
            newest,
            wording,
            looks: Vec::new(),
            pictures: Vec::new(),
            indexes: HashMap::new(),
        }
    }

    /// As the row is drawn now, or as it was if it has since been deleted.
    fn row(&self, piece: PieceId) -> Option<&'a Look> {
        let id = self.play.dealt.identities.of(piece.component, piece.row)?;
        self.newest
            .art
            .looks
            .get(&id)
            .or_else(|| self.play.dealt.art.looks.get(&id))
    }

    /// An index into `looks`. A piece that is only remembered lies face down: remembering is the player's job.
    fn look(&mut self, piece: PieceView) -> Option<usize> {
        let (row, is_front, is_named) = match piece {
            PieceView::Seen(id) => (self.row(id)?, true, true),
            PieceView::Turned(id) => (self.row(id)?, false, true),
            PieceView::Remembered(back) | PieceView::Unknown { back } => {
                (self.row(back)?, false, false)
            }
        };
        let picture = if is_front { &row.front } else { &row.back };
        let look = json!({
            "image": picture.as_ref().map(|picture| &picture.name),
            "name": is_named.then_some(&row.name),
            "isBack": !is_front,
            "width": row.size.width,
            "height": row.size.height,
            "shape": row.shape.name(),
            "order": is_named.then_some(row.order[0] * 1_000_000 + row.order[1]),
            "isCard": row.is_card,
        });
        Some(*self.indexes.entry(look.to_string()).or_insert_with(|| {
            self.pictures.extend(picture.clone());
            self.looks.push(look);
            self.looks.len() - 1
        }))
    }

    fn is_pawn_of(&self, seat: usize, piece: PieceId) -> bool {
        let game = &self.play.dealt.game;
        game.components[piece.component].kind == ComponentKind::Token
            && game
                .row(piece)
                .fields
                .get("seat")
                .and_then(|own| own.number())
                == Some(seat as f64 + 1.0)
    }

    /// What stands for a seat, if that is in sight: its own token, or its side of a two-sided one.
    pub fn pawn(&mut self, seat: usize, sight: &Sight) -> Option<usize> {
        let all = || sight.zones.iter().flatten();
        let own = all()
            .find(|piece| matches!(piece, PieceView::Seen(id) if self.is_pawn_of(seat, *id)))
            .copied();
        let two_sided = all()
            .find(|piece| matches!(piece, PieceView::Turned(_)))
            .and_then(|piece| piece.known());
        self.look(own.or(two_sided.map(if seat == 0 {
            PieceView::Seen
        } else {
            PieceView::Turned
        }))?)
    }

    /// `choices` bring out the box, if they are made from it.
    pub fn position(&mut self, sight: &Sight, choices: &[Choice]) -> Value {
        let step = &self.play.step;
        let mut boards: Vec<(PieceId, Option<usize>)> = Vec::new();
        let mut zones = Vec::new();
        for (index, (place, pieces)) in step.places.iter().zip(&sight.zones).enumerate() {
            let is_chosen_from = |choice: &Choice| matches!(choice.option, Item::Piece { zone, .. } if zone == index);
            let is_away = place.name == Place::BOX && !choices.iter().any(is_chosen_from);
            let spot = place.on.and_then(|on| {
                let area = on.area.or_else(|| self.row(on.board)?.space(place))?;
                let board = boards
                    .iter()
                    .position(|board| *board == (on.board, place.owner))
                    .unwrap_or_else(|| {
                        boards.push((on.board, place.owner));
                        boards.len() - 1
                    });
                Some(json!({"board": board, "area": area, "turns": on.turns}))
            });
            let is_spread = self.play.spread.contains(&index)
                || choices.iter().any(is_chosen_from) && step.spread.contains(&index);
            let tag = |note: &Note| match note.on {
                Item::Piece {
                    zone, index: at, ..
                } if zone == index => Some(json!([at, self.note(note)?])),
                _ => None,
            };
            let tags: Vec<Value> = sight.notes.iter().filter_map(tag).collect();
            let looks: Vec<usize> = pieces
                .iter()
                .filter(|_| !is_away)
                .filter_map(|piece| self.look(*piece))
                .collect();
            zones.push(json!({
                "name": self.wording.word(&place.name),
                "label": self.zone_name(place),
                "owner": place.owner,
                "number": place.number,
                "grid": place.grid,
                "spot": spot,
                "kind": match place.seen {
                    _ if is_away => "away",
                    Seen::Owner | Seen::Others => "hand",
                    Seen::All if place.owner.is_some() && place.name == "hand" => "hand",
                    Seen::All => "row",
                    Seen::Nobody | Seen::Top if is_spread => "spread",
                    Seen::Nobody | Seen::Top => "pile",
                },
                "isStock": self.play.dealt.game.zones.iter().any(|zone| zone.name == place.name && !zone.starts.is_empty()),
                "pieces": looks,
                "notes": self.notes(sight, &Item::Zone(index)),
                "tags": tags,
            }));
        }
        let board = |(board, owner): &(PieceId, Option<usize>)| json!({"look": self.look(PieceView::Seen(*board)), "owner": owner});
        let boards: Vec<Value> = boards.iter().map(board).collect();
        let seats = 0..self.play.seats.len();
        json!({
            "zones": zones,
            "boards": boards,
            "notes": self.notes(sight, &Item::Nothing),
            "seatNotes": seats.map(|seat| self.notes(sight, &Item::Seat(seat))).collect::<Vec<_>>(),
            "scores": sight.scores,
            "throws": sight.throws.iter().map(|throw| self.throw(*throw)).collect::<Vec<_>>(),
            "text": sight.text,
        })
    }

    /// A grid's cell is named as on a chessboard.
    fn zone_name(&self, place: &Place) -> String {
        match (place.grid, place.number) {
            (Some([columns @ 1..=26, _]), Some(number)) if place.owner.is_none() => {
                let column = char::from(b'a' + ((number - 1) % columns) as u8);
                format!(
                    "{} {column}{}",
                    self.wording.word(&place.name),
                    (number - 1) / columns + 1
                )
            }
            _ if place.owner.is_none() => self.wording.zone(place),
            _ => self.wording.term(&Term::Zone(place.clone())),
        }
    }

    fn notes(&self, sight: &Sight, on: &Item) -> Vec<String> {
        sight
            .notes
            .iter()
            .filter(|note| note.on == *on)
            .filter_map(|note| self.note(note))
            .collect()
    }

    fn note(&self, note: &Note) -> Option<String> {
        let name = self.wording.word(&note.name);
        match &note.value {
            // It stands beside the player's name.
            Item::Piece {
                piece: PieceView::Seen(id),
                ..
            } if matches!(note.on, Item::Seat(seat) if self.is_pawn_of(seat, *id)) => None,
            Item::Nothing | Item::Flag(false) => None,
            Item::Flag(true) => Some(name),
            value => Some(format!(
                "{name}: {}",
                self.wording
                    .term(&Term::of_item(value, &self.play.step.places))
            )),
        }
    }

    fn throw(&mut self, throw: Throw) -> Value {
        match throw {
            Throw::Plain { sides, value } => {
                json!({"label": value.to_string(), "hasPips": sides <= 6})
            }
            Throw::Printed(face) => {
                let thrown = &self.play.dealt.game.components[face.component];
                let label = self.wording.word(&thrown.listed_name(face.row));
                let picture = self
                    .row(PieceId { row: 0, ..face })
                    .and_then(|die| die.faces.get(face.row)?.clone());
                self.pictures.extend(picture.clone());
                json!({"label": label, "hasPips": false, "image": picture.map(|picture| picture.name.clone())})
            }
        }
    }

    pub fn phases(&mut self, sight: &Sight) -> Vec<Value> {
        let mut phases = Vec::new();
        for phase in &sight.phases {
            let motions: Vec<Value> = phase
                .motions
                .iter()
                .map(|motion| self.motion(motion, sight))
                .collect();
            phases.push(json!({"milliseconds": phase.milliseconds, "motions": motions}));
        }
        phases
    }

    fn motion(&mut self, motion: &Motion, sight: &Sight) -> Value {
        match *motion {
            Motion::Move {
                from,
                to,
                index,
                piece,
                lands_face_up,
            } => {
                let face = piece.and_then(|piece| self.look(PieceView::Seen(piece)));
                let turned = piece
                    .map(PieceView::Turned)
                    .filter(|turned| sight.zones[to].contains(turned));
                let lands_as = piece.map(if lands_face_up {
                    PieceView::Seen
                } else {
                    PieceView::Remembered
                });
                let lands_as = turned.or(lands_as).and_then(|piece| self.look(piece));
                json!({"kind": "move", "from": from, "to": to, "index": index, "face": face, "landsAs": lands_as})
            }
            Motion::Show { zone, index, piece } => {
                let face = piece.and_then(|piece| self.look(PieceView::Seen(piece)));
                json!({"kind": "show", "zone": zone, "index": index, "face": face})
            }
            Motion::Throw(throw) => json!({"kind": "throw", "throw": self.throw(throw)}),
            Motion::Shuffle { zone, from } => {
                json!({"kind": "shuffle", "zone": zone, "from": from})
            }
        }
    }

    /// Each with its words, and with where on the table it is made.
    pub fn choices(&self, sight: &Sight, choices: &[Choice]) -> Vec<Value> {
        let places = &self.play.step.places;
        let words = |item: &Item| match item {
            Item::Nothing => None,
            Item::Zone(zone) => Some(self.zone_name(&places[*zone])),
            Item::Piece {
                piece: PieceView::Unknown { .. } | PieceView::Remembered(_),
                zone,
                index,
            } => {
                let place = self.zone_name(&places[*zone]);
                Some(if sight.zones[*zone].len() > 1 {
                    format!("{place} {}", index + 1)
                } else {
                    place
                })
            }
            other => Some(self.wording.term(&Term::of_item(other, places))),
        };
        let describe = |choice: &Choice| {
            let verb = if places.is_empty() {
                choice.verb.to_string()
            } else {
                self.wording.word(&choice.verb)
            };
            json!({
                "verb": verb,
                "option": words(&choice.option),
                "target": words(&choice.target),
                "at": self.anchor(sight, choice, choices),
                "then": if let Item::Zone(zone) = choice.target { Some(zone) } else { None },
            })
        };
        choices.iter().map(describe).collect()
    }

    fn anchor(&self, sight: &Sight, choice: &Choice, all: &[Choice]) -> Value {
        match choice.option {
            Item::Seat(seat) => json!({"seat": seat}),
            Item::Zone(zone) => json!({"zone": zone}),
            // Like copies are one action, and any of them may be tapped for it.
            Item::Piece { piece, zone, index } => {
                let row = |piece: &PieceView| {
                    if let PieceView::Seen(id) = piece {
                        Some((id.component, id.row))
                    } else {
                        None
                    }
                };
                let is_taken = |other: usize| {
                    let is_it = |item: &Item| matches!(*item, Item::Piece { zone: z, index, .. } if (z, index) == (zone, other));
                    let has_notes = sight.notes.iter().any(|note| is_it(&note.on));
                    has_notes
                        || all
                            .iter()
                            .any(|rival| rival.verb == choice.verb && is_it(&rival.option))
                };
                let is_copy = |other: &usize| {
                    row(&piece).is_some()
                        && row(&sight.zones[zone][*other]) == row(&piece)
                        && !is_taken(*other)
                };
                let copies = (0..sight.zones[zone].len()).filter(is_copy);
                json!({"zone": zone, "indexes": std::iter::once(index).chain(copies).collect::<Vec<_>>()})
            }
            // A child who is told to draw reaches for the pile.
            Item::Nothing if &*choice.verb == "draw" => {
                let is_pile = |place: &Place| {
                    place.seen == Seen::Nobody && place.owner.is_none() && place.number.is_none()
                };
                let piles: Vec<usize> = (0..sight.zones.len())
                    .filter(|zone| is_pile(&self.play.step.places[*zone]))
                    .collect();
                if let [pile] = piles[..] {
                    json!({"zone": pile, "isAlsoButton": true})
                } else {
                    Value::Null
                }
            }
            _ => Value::Null,
        }
    }
}
