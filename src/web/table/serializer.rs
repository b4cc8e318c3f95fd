//! One viewer's view of a step, as JSON.
//!
//! A piece is sent as an index into a list of "looks". A look is a face with its name, or a back
//! with none. A piece has no id, so a page cannot follow it once it is face down.

use std::collections::HashMap;
use std::sync::Arc;

use serde_json::{Value, json};

use super::art::{Picture, RowArt};
use super::edition::Edition;
use super::game::TableGame;
use super::motion::Motion;
use super::step::StepView;
use crate::game::{Choice as _, ComponentKind, PieceId};
use crate::rules::{Choice, Item, Note, PieceView, Place, Seen, Term, Throw, Wording};

/// A piece's sort key is its component times this, plus its row.
const ROWS_PER_COMPONENT: usize = 1_000_000;
/// A die with more sides shows numbers.
const MAX_SIDES_WITH_PIPS: u32 = 6;

/// A board on the table, and the seat that owns the zones on it.
type OwnedBoard = (PieceId, Option<usize>);

pub struct ViewSerializer<'a> {
    game: &'a TableGame,
    view: &'a StepView,
    /// The art follows each save, though the rules do not.
    newest: &'a Edition,
    wording: &'a Wording,
    places: &'a [Place],
    /// In the order in which they come up, which is the order of the table.
    pub looks: Vec<Value>,
    /// The pictures that the JSON so far names.
    pub pictures: Vec<Arc<Picture>>,
    /// The index of each look, by its JSON.
    look_indexes: HashMap<String, usize>,
}

impl<'a> ViewSerializer<'a> {
    pub fn new(game: &'a TableGame, view: &'a StepView, newest: &'a Edition) -> Self {
        ViewSerializer {
            game,
            view,
            newest,
            wording: &game.dealt.wording,
            places: &game.step.places,
            looks: Vec::new(),
            pictures: Vec::new(),
            look_indexes: HashMap::new(),
        }
    }

    /// As the row is drawn now, or as it was if it has since been deleted.
    fn art(&self, piece: PieceId) -> Option<&'a RowArt> {
        let dealt = &self.game.dealt;
        let id = dealt.identities.of(piece.component, piece.row)?;
        let newest = self.newest.art.rows.get(&id);
        newest.or_else(|| dealt.art.rows.get(&id))
    }

    /// An index into `looks`. A piece that is only remembered lies face down: remembering is the
    /// player's job.
    fn look(&mut self, piece: PieceView) -> Option<usize> {
        let art = self.art(match piece {
            PieceView::Seen(id) | PieceView::Turned(id) | PieceView::Remembered(id) => id,
            PieceView::Unknown { back } => back,
        })?;
        let is_front = matches!(piece, PieceView::Seen(_));
        let is_named = matches!(piece, PieceView::Seen(_) | PieceView::Turned(_));
        let picture = if is_front { &art.front } else { &art.back };
        let look = json!({
            "image": picture.as_ref().map(|picture| &picture.name),
            "name": is_named.then_some(&art.name),
            "isBack": !is_front,
            "width": art.size.width,
            "height": art.size.height,
            "shape": art.shape.name(),
            "order": is_named.then_some(art.component * ROWS_PER_COMPONENT + art.row),
            "isCard": art.is_card,
        });
        let index = self
            .look_indexes
            .entry(look.to_string())
            .or_insert_with(|| {
                self.pictures.extend(picture.clone());
                self.looks.push(look);
                self.looks.len() - 1
            });
        Some(*index)
    }

    /// The look of a piece's face, if the viewer is shown which piece it is.
    fn face(&mut self, piece: Option<PieceId>) -> Option<usize> {
        self.look(PieceView::Seen(piece?))
    }

    /// Whether `piece` is a token whose `seat` field, which counts from 1, names this seat.
    fn is_pawn_of(&self, seat: usize, piece: PieceId) -> bool {
        let game = &self.game.dealt.game;
        if game.components[piece.component].kind != ComponentKind::Token {
            return false;
        }
        let field = game.row(piece).fields.get("seat");
        field.and_then(|field| field.number()) == Some(seat as f64 + 1.0)
    }

    /// What stands for a seat, if that is in sight: its own token, or its side of a two-sided one.
    pub fn pawn(&mut self, seat: usize) -> Option<usize> {
        let pieces = self.view.zones.iter().flatten().copied();
        let is_own =
            |piece: &PieceView| matches!(*piece, PieceView::Seen(id) if self.is_pawn_of(seat, id));
        if let Some(own) = pieces.clone().find(is_own) {
            return self.look(own);
        }
        for piece in pieces {
            if let PieceView::Turned(id) = piece {
                return self.look(if seat == 0 {
                    PieceView::Seen(id)
                } else {
                    piece
                });
            }
        }
        None
    }

    /// The whole table. `choices` bring out the box, if they are made from it.
    pub fn position(&mut self, choices: &[Choice]) -> Value {
        let view = self.view;
        let mut boards = Vec::new();
        let mut zones = Vec::new();
        for zone in 0..self.places.len().min(view.zones.len()) {
            zones.push(self.zone(zone, choices, &mut boards));
        }
        let boards: Vec<Value> = boards
            .into_iter()
            .map(|(board, owner)| json!({"look": self.face(Some(board)), "owner": owner}))
            .collect();
        let seats = 0..self.game.seats.len();
        json!({
            "zones": zones,
            "boards": boards,
            "notes": self.notes(&Item::Nothing),
            "seatNotes": seats.map(|seat| self.notes(&Item::Seat(seat))).collect::<Vec<_>>(),
            "scores": view.scores,
            "throws": view.throws.iter().map(|throw| self.throw(*throw)).collect::<Vec<_>>(),
            "text": view.text,
        })
    }

    /// One zone. If it lies on a board that is not yet in `boards`, that is added.
    fn zone(&mut self, zone: usize, choices: &[Choice], boards: &mut Vec<OwnedBoard>) -> Value {
        let place = &self.places[zone];
        let is_chosen_from = choices
            .iter()
            .any(|choice| index_in_zone(&choice.option, zone).is_some());
        let is_away = place.name == Place::BOX && !is_chosen_from;
        let is_spread = self.game.spread.contains(&zone)
            || is_chosen_from && self.game.step.spread.contains(&zone);
        let kind = match place.seen {
            _ if is_away => "away",
            Seen::Owner | Seen::Others => "hand",
            Seen::All if place.owner.is_some() && place.name == "hand" => "hand",
            Seen::All => "row",
            Seen::Nobody | Seen::Top if is_spread => "spread",
            Seen::Nobody | Seen::Top => "pile",
        };
        let mut declared = self.game.dealt.game.zones.iter();
        let is_stock = declared.any(|zone| zone.name == place.name && !zone.starts.is_empty());

        let mut pieces = Vec::new();
        if !is_away {
            let all = self.view.zones[zone].iter();
            pieces.extend(all.filter_map(|piece| self.look(*piece)));
        }
        let tag = |note: &Note| Some(json!([index_in_zone(&note.on, zone)?, self.note(note)?]));
        json!({
            "name": self.wording.word(&place.name),
            "label": self.zone_name(place),
            "owner": place.owner,
            "number": place.number,
            "grid": place.grid,
            "spot": self.spot(place, boards),
            "kind": kind,
            "isStock": is_stock,
            "pieces": pieces,
            "notes": self.notes(&Item::Zone(zone)),
            "tags": self.view.notes.iter().filter_map(tag).collect::<Vec<_>>(),
        })
    }

    /// Where a zone lies on its board, if it has one.
    fn spot(&self, place: &Place, boards: &mut Vec<OwnedBoard>) -> Option<Value> {
        let on = place.on?;
        let area = on.area.or_else(|| self.art(on.board)?.space(place))?;
        let board = (on.board, place.owner);
        if !boards.contains(&board) {
            boards.push(board);
        }
        let index = boards.iter().position(|known| *known == board);
        Some(json!({"board": index, "area": area, "turns": on.turns}))
    }

    /// A grid's cell is named as on a chessboard.
    fn zone_name(&self, place: &Place) -> String {
        if place.owner.is_some() {
            return self.wording.term(&Term::Zone(place.clone()));
        }
        let (Some([columns @ 1..=26, _]), Some(number)) = (place.grid, place.number) else {
            return self.wording.zone(place);
        };
        let column = char::from(b'a' + ((number - 1) % columns) as u8);
        let row = (number - 1) / columns + 1;
        format!("{} {column}{row}", self.wording.word(&place.name))
    }

    fn notes(&self, on: &Item) -> Vec<String> {
        let notes = self.view.notes.iter().filter(|note| note.on == *on);
        notes.filter_map(|note| self.note(note)).collect()
    }

    fn note(&self, note: &Note) -> Option<String> {
        let name = self.wording.word(&note.name);
        match &note.value {
            // A pawn stands beside the player's name already.
            Item::Piece {
                piece: PieceView::Seen(id),
                ..
            } if matches!(note.on, Item::Seat(seat) if self.is_pawn_of(seat, *id)) => None,
            Item::Nothing | Item::Flag(false) => None,
            Item::Flag(true) => Some(name),
            value => {
                let value = self.wording.term(&Term::of_item(value, self.places));
                Some(format!("{name}: {value}"))
            }
        }
    }

    fn throw(&mut self, throw: Throw) -> Value {
        match throw {
            Throw::Plain { sides, value } => {
                json!({"label": value.to_string(), "hasPips": sides <= MAX_SIDES_WITH_PIPS})
            }
            Throw::Printed(face) => {
                let component = &self.game.dealt.game.components[face.component];
                let label = self.wording.word(&component.listed_name(face.row));
                let die = self.art(PieceId { row: 0, ..face });
                let picture = die.and_then(|die| die.faces.get(face.row)?.as_ref());
                self.pictures.extend(picture.cloned());
                let image = picture.map(|picture| &picture.name);
                json!({"label": label, "hasPips": false, "image": image})
            }
        }
    }

    /// The animation that leads to this step.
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
            }),
            Motion::Show { zone, index, piece } => {
                json!({"kind": "show", "zone": zone, "index": index, "face": self.face(piece)})
            }
            Motion::Throw(throw) => json!({"kind": "throw", "throw": self.throw(throw)}),
            Motion::Shuffle { zone, from } => {
                json!({"kind": "shuffle", "zone": zone, "from": from})
            }
        }
    }

    /// The look of `piece` once it has moved to `zone`.
    fn landed_look(&mut self, piece: PieceId, zone: usize, is_face_up: bool) -> Option<usize> {
        let landed = if self.view.zones[zone].contains(&PieceView::Turned(piece)) {
            PieceView::Turned(piece)
        } else if is_face_up {
            PieceView::Seen(piece)
        } else {
            PieceView::Remembered(piece)
        };
        self.look(landed)
    }

    /// Each with its words, and with where on the table it is made.
    pub fn choices(&self, choices: &[Choice]) -> Vec<Value> {
        let choice_json = |choice: &Choice| {
            // Rules with no zones have whole names for verbs, which have no labels.
            let verb = if self.places.is_empty() {
                choice.verb.to_string()
            } else {
                self.wording.word(&choice.verb)
            };
            let target_zone = match choice.target {
                Item::Zone(zone) => Some(zone),
                _ => None,
            };
            json!({
                "verb": verb,
                "option": self.item_words(&choice.option),
                "target": self.item_words(&choice.target),
                "at": self.anchor(choice, choices),
                "then": target_zone,
            })
        };
        choices.iter().map(choice_json).collect()
    }

    fn item_words(&self, item: &Item) -> Option<String> {
        match *item {
            Item::Nothing => None,
            Item::Zone(zone) => Some(self.zone_name(&self.places[zone])),
            // A face-down piece is named by where it lies.
            Item::Piece {
                piece: PieceView::Unknown { .. } | PieceView::Remembered(_),
                zone,
                index,
            } => {
                let mut words = self.zone_name(&self.places[zone]);
                if self.view.zones[zone].len() > 1 {
                    words += &format!(" {}", index + 1);
                }
                Some(words)
            }
            _ => Some(self.wording.term(&Term::of_item(item, self.places))),
        }
    }

    /// What on the table is tapped to make `choice`, which is one of `all`.
    fn anchor(&self, choice: &Choice, all: &[Choice]) -> Option<Value> {
        match choice.option {
            Item::Seat(seat) => Some(json!({"seat": seat})),
            Item::Zone(zone) => Some(json!({"zone": zone})),
            Item::Piece { piece, zone, index } => {
                let mut indexes = vec![index];
                if let PieceView::Seen(id) = piece {
                    indexes.extend(self.spare_copies(id, zone, &choice.verb, all));
                }
                Some(json!({"zone": zone, "indexes": indexes}))
            }
            // A child who is told to draw reaches for the pile.
            Item::Nothing if &*choice.verb == "draw" => {
                Some(json!({"zone": self.only_draw_pile()?, "isAlsoButton": true}))
            }
            _ => None,
        }
    }

    /// Like copies are one action, and any of them may be tapped for it. These are the indexes of
    /// the copies of `piece` in `zone` that have no note, and no choice with `verb` of their own.
    fn spare_copies(&self, piece: PieceId, zone: usize, verb: &str, all: &[Choice]) -> Vec<usize> {
        let mut copies = Vec::new();
        for (index, other) in self.view.zones[zone].iter().enumerate() {
            let PieceView::Seen(other) = other else {
                continue;
            };
            if other.component != piece.component || other.row != piece.row {
                continue;
            }
            let is_other = |item: &Item| index_in_zone(item, zone) == Some(index);
            let has_note = self.view.notes.iter().any(|note| is_other(&note.on));
            let has_choice = all
                .iter()
                .any(|choice| *choice.verb == *verb && is_other(&choice.option));
            if !has_note && !has_choice {
                copies.push(index);
            }
        }
        copies
    }

    /// The shared face-down pile, if there is exactly one.
    fn only_draw_pile(&self) -> Option<usize> {
        let is_pile = |&zone: &usize| {
            let place = &self.places[zone];
            place.seen == Seen::Nobody && place.owner.is_none() && place.number.is_none()
        };
        let piles: Vec<usize> = (0..self.view.zones.len()).filter(is_pile).collect();
        match piles[..] {
            [pile] => Some(pile),
            _ => None,
        }
    }
}

/// Where `item` lies in the `wanted` zone, if it is a piece there.
fn index_in_zone(item: &Item, wanted: usize) -> Option<usize> {
    match *item {
        Item::Piece { zone, index, .. } if zone == wanted => Some(index),
        _ => None,
    }
}
