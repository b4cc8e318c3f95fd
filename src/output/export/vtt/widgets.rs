//! Writes a plan as VirtualTabletop's widgets.

use serde_json::{Map, Value, json};

use super::looks::Looks;
use super::plan::{BUTTON, Block, Holder, Item, Kind, LABEL, Plan, RIM, SEAT};
use crate::game::{Component, ComponentKind, Game, PieceId, Seen};
use crate::output::words::Words;
use crate::units::Size;

/// The format that these widgets follow. Later servers bring it up to date as they load it.
const VERSION: u32 = 13;
/// Every piece has its back first, as VirtualTabletop's own cards do.
pub const FACE_DOWN: u32 = 0;
pub const FACE_UP: u32 = 1;

pub struct Table<'a> {
    game: &'a Game,
    pub looks: &'a Looks,
    plan: &'a Plan,
    /// Of each side's picture.
    addresses: &'a [String],
    words: &'static Words,
    pub widgets: Map<String, Value>,
}

/// The contents of `0.json`.
pub fn state(game: &Game, looks: &Looks, plan: &Plan, addresses: &[String]) -> Value {
    let mut table = Table {
        game,
        looks,
        plan,
        addresses,
        words: Words::of(&game.lang),
        widgets: Map::new(),
    };
    for (block, corner) in &plan.blocks {
        match block {
            Block::Board(item, spaces) => table.board(item, spaces, *corner),
            Block::Seat(seat, _) => table.seat(*seat, *corner),
            Block::Thrown(items) => table.dice(items, *corner),
            Block::Holders(..) => {}
        }
        for (holder, [left, top]) in block.holders(plan.scale) {
            table.holder(holder, [corner[0] + left, corner[1] + top]);
        }
    }
    for hand in plan.hand.iter() {
        table.holder(hand, plan.hand_corner(hand));
    }
    let fewest = game.players.start();
    let most = game.players.end();
    let players = if fewest == most {
        most.to_string()
    } else {
        format!("{fewest}-{most}")
    };
    let info = json!({"name": game.title, "players": players, "language": game.lang, "image": looks.looks.iter().find_map(|look| look.sides.last()).map(|side| &addresses[*side])});
    table
        .widgets
        .insert("_meta".into(), json!({"version": VERSION, "info": info}));
    table.widgets.into()
}

pub fn merged(mut widget: Value, more: Value) -> Value {
    if let (Value::Object(widget), Value::Object(more)) = (&mut widget, more) {
        widget.extend(more);
    }
    widget
}

pub fn area([x, y]: [f64; 2], [width, height]: [f64; 2]) -> Value {
    let [x, y, width, height] = [x, y, width, height].map(|length| length.round() as i64);
    json!({"x": x, "y": y, "width": width, "height": height})
}

fn seat_id(seat: usize) -> String {
    format!("seat{}", seat + 1)
}

pub fn piece_id(
    PieceId {
        component,
        row,
        copy,
    }: PieceId,
) -> String {
    format!("piece-{component}-{row}-{copy}")
}

impl<'a> Table<'a> {
    pub fn add(&mut self, id: &str, widget: Value) {
        self.widgets
            .insert(id.into(), merged(json!({"id": id}), widget));
    }

    pub fn component(&self, item: &Item) -> &'a Component {
        &self.game.components[item.id.component]
    }

    pub fn pixels(&self, size: Size) -> [f64; 2] {
        [size.width, size.height].map(|side| (side * self.plan.scale).round())
    }

    /// The addresses of a die's faces, or of another piece's back and front.
    pub fn sides(&self, item: &Item) -> Vec<&'a str> {
        self.looks.looks[item.look]
            .sides
            .iter()
            .map(|side| self.addresses[*side].as_str())
            .collect()
    }

    fn seat(&mut self, seat: usize, corner: [f64; 2]) {
        let hand = self
            .plan
            .hand
            .as_ref()
            .map(|hand| json!({"hand": hand.id}))
            .unwrap_or_default();
        let widget = json!({"type": "seat", "index": seat + 1, "displayEmpty": self.words.sit});
        self.add(
            &seat_id(seat),
            merged(merged(widget, area(corner, SEAT)), hand),
        );
    }

    fn board(&mut self, item: &Item, spaces: &[(Holder, [f64; 4])], corner: [f64; 2]) {
        let id = piece_id(item.id);
        let size = self.pixels(item.size);
        let board = json!({"image": self.sides(item)[1], "movable": false, "layer": -4});
        self.add(&id, merged(board, area(corner, size)));
        for (holder, place) in spaces {
            let [left, top, width, height] = place.map(|length| length * self.plan.scale);
            let piece = self.pixels(holder.piece);
            let look = json!({
                "css": "background: transparent; border: none",
                "dropOffsetX": ((width - piece[0]) / 2.0).round(),
                "dropOffsetY": ((height - piece[1]) / 2.0).round(),
                "stackOffsetX": (piece[0] / 4.0).round(),
            });
            let place = area([corner[0] + left, corner[1] + top], [width, height]);
            self.add(
                &holder.id,
                merged(merged(self.rules_of(holder), place), look),
            );
        }
    }

    /// What a holder takes, and who sees what lies in it.
    fn rules_of(&self, holder: &Holder) -> Value {
        let face = if self.is_face_up(holder) {
            FACE_UP
        } else {
            FACE_DOWN
        };
        let mut widget = json!({"type": "holder", "dropTarget": {"gamePiece": true}, "onEnter": {"activeFace": face}});
        // A token may be meant to lie either way up.
        if holder.seen == Seen::All && holder.kind != Kind::Hand && self.has_two_sided_tokens() {
            widget["onEnter"] = json!({});
        }
        let seats = (0..self.plan.seats)
            .filter(|seat| (Some(*seat) == holder.owner) == (holder.seen == Seen::Owner));
        if matches!(holder.seen, Seen::Owner | Seen::Others) {
            let key = if face == FACE_UP {
                "onlyVisibleForSeat"
            } else {
                "showInactiveFaceToSeat"
            };
            widget[key] = seats.map(seat_id).collect();
        }
        widget
    }

    fn has_two_sided_tokens(&self) -> bool {
        self.game
            .components
            .iter()
            .any(|component| component.kind == ComponentKind::Token && component.back.is_some())
    }

    /// Only a card can show its face to some seats and its back to others. Other pieces are hidden with their holder.
    pub fn is_face_up(&self, holder: &Holder) -> bool {
        match holder.seen {
            Seen::Nobody => false,
            Seen::Top | Seen::All => true,
            Seen::Owner | Seen::Others => holder
                .items
                .iter()
                .any(|item| self.component(item).kind != ComponentKind::Deck),
        }
    }

    /// `corner` is that of its room.
    fn holder(&mut self, holder: &Holder, [left, mut top]: [f64; 2]) {
        let size = holder.size(self.plan.scale);
        let room = holder.room(self.plan.scale);
        let piece = self.pixels(holder.piece);
        if !holder.label.is_empty() {
            let label = json!({"type": "label", "text": holder.label, "movable": false, "css": "text-align: left"});
            self.add(
                &format!("label-{}", holder.id),
                merged(label, area([left, top], [room[0], LABEL])),
            );
            top += LABEL;
        }
        let step = ((size[0] - 2.0 * RIM - piece[0]) / (holder.items.len().max(5) - 1) as f64)
            .floor()
            .max(1.0);
        let manner = match holder.kind {
            Kind::Pile => json!({}),
            Kind::Row => json!({"stackOffsetX": step}),
            Kind::Hand => {
                json!({"childrenPerOwner": true, "stackOffsetX": (piece[0] * 0.6).round(), "onLeave": {"activeFace": FACE_DOWN}})
            }
            Kind::Tray(_) => json!({"alignChildren": false}),
        };
        self.add(
            &holder.id,
            merged(
                merged(self.rules_of(holder), area([left, top], size)),
                manner,
            ),
        );
        if holder.has_button() {
            let button = merged(
                self.button(holder),
                area([left, top + size[1] + RIM], [room[0], BUTTON]),
            );
            self.add(&format!("button-{}", holder.id), button);
        }
        self.fill(holder, piece, step);
    }

    fn button(&self, holder: &Holder) -> Value {
        let id = &holder.id;
        let face = if self.is_face_up(holder) {
            FACE_UP
        } else {
            FACE_DOWN
        };
        let shuffle = json!({"func": "SHUFFLE", "holder": id});
        let from = holder.refill.iter().map(|from| {
            if self.is_hand(from) {
                "hand"
            } else {
                from.as_str()
            }
        });
        let gather = from.map(
            |from| json!({"func": "MOVE", "from": from, "to": id, "count": 99_999, "face": face}),
        );
        // With no zones nothing says how a new game starts, so the button calls the cards back.
        let has_cards = holder
            .items
            .iter()
            .any(|item| self.component(item).kind == ComponentKind::Deck);
        let recalls = self.game.zones.is_empty() && has_cards;
        let recall = [
            json!({"func": "RECALL", "holder": id}),
            json!({"func": "FLIP", "holder": id, "face": face}),
        ];
        let steps: Vec<Value> = gather
            .chain(recall.into_iter().filter(|_| recalls))
            .chain([shuffle.clone()])
            .collect();
        let text = match (&holder.refill, recalls) {
            (Some(_), _) => self.words.refill,
            (None, true) => self.words.collect,
            (None, false) => self.words.shuffle,
        };
        let at_start = if holder.shuffled {
            json!({"gameStartRoutine": [shuffle]})
        } else {
            Value::Null
        };
        merged(
            json!({"type": "button", "text": text, "borderRadius": 6, "css": "font-size: 13px", "clickRoutine": steps}),
            at_start,
        )
    }

    /// Whether this is the id that a zone would have, had it not become the hand.
    fn is_hand(&self, id: &str) -> bool {
        let mut holders = self
            .plan
            .blocks
            .iter()
            .flat_map(|(block, _)| block.holders(self.plan.scale));
        !holders.any(|(holder, _)| holder.id == id)
    }
}
