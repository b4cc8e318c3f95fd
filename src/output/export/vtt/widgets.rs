//! Writes a table's layout as VirtualTabletop's widgets: boards, seats, holders and their buttons.

use serde_json::{Map, Value, json};

use super::appearance::Appearances;
use super::layout::{
    BUTTON_HEIGHT, Cluster, Holder, HolderKind, LABEL_HEIGHT, PADDING, SEAT_SIZE, TableLayout,
    TablePiece,
};
use crate::game::part::ScoreSheet;
use crate::game::{Component, ComponentKind, Game, PieceId, Seen};
use crate::output::export::merged;
use crate::output::words::Words;
use crate::units::Size;

/// The format that these widgets follow. Later servers bring it up to date as they load it.
const VERSION: u32 = 13;
/// Every piece has its back first, as VirtualTabletop's own cards do.
pub const FACE_DOWN: u32 = 0;
pub const FACE_UP: u32 = 1;

/// Gathers the widgets, by id.
pub struct WidgetWriter<'a> {
    game: &'a Game,
    pub appearances: &'a Appearances,
    layout: &'a TableLayout,
    /// The address of each side's picture.
    addresses: &'a [String],
    words: &'static Words,
    pub widgets: Map<String, Value>,
}

/// The contents of `0.json`.
pub fn state(
    game: &Game,
    appearances: &Appearances,
    layout: &TableLayout,
    addresses: &[String],
) -> Value {
    let mut writer = WidgetWriter {
        game,
        appearances,
        layout,
        addresses,
        words: Words::of(&game.lang),
        widgets: Map::new(),
    };
    for (cluster, corner) in &layout.clusters {
        match cluster {
            Cluster::Board(item, spaces) => writer.board(item, spaces, *corner),
            Cluster::Seat(seat, _) => writer.seat(*seat, *corner),
            Cluster::Dice(items) => writer.dice(items, *corner),
            Cluster::Holders(..) => {}
        }
        for (holder, [left, top]) in cluster.holders(layout.scale) {
            writer.holder(holder, [corner[0] + left, corner[1] + top]);
        }
    }
    if let Some(hand) = &layout.hand {
        writer.holder(hand, layout.hand_corner(hand));
    }
    let min = game.players.start();
    let max = game.players.end();
    let players = if min == max {
        max.to_string()
    } else {
        format!("{min}-{max}")
    };
    let cover = appearances
        .all
        .iter()
        .find_map(|appearance| appearance.sides.last());
    let info = json!({
        "name": game.title,
        "players": players,
        "language": game.lang,
        "attribution": appearances.credits().lines().join("\n"),
        "image": cover.map(|side| &addresses[*side]),
    });
    writer
        .widgets
        .insert("_meta".into(), json!({"version": VERSION, "info": info}));
    writer.widgets.into()
}

/// A widget's position and size, in whole pixels.
pub fn area([x, y]: [f64; 2], [width, height]: [f64; 2]) -> Value {
    let [x, y, width, height] = [x, y, width, height].map(|length| length.round() as i64);
    json!({"x": x, "y": y, "width": width, "height": height})
}

fn button(text: &str, routine: Vec<Value>) -> Value {
    json!({
        "type": "button",
        "text": text,
        "borderRadius": 6,
        "css": "font-size: 13px",
        "clickRoutine": routine,
    })
}

fn seat_id(seat: usize) -> String {
    format!("seat{}", seat + 1)
}

pub fn piece_id(id: PieceId) -> String {
    format!("piece-{}-{}-{}", id.component, id.row, id.copy)
}

impl<'a> WidgetWriter<'a> {
    pub fn add(&mut self, id: &str, widget: Value) {
        self.widgets
            .insert(id.into(), merged(json!({"id": id}), widget));
    }

    pub fn component(&self, item: &TablePiece) -> &'a Component {
        &self.game.components[item.id.component]
    }

    pub fn pixels(&self, size: Size) -> [f64; 2] {
        [size.width, size.height].map(|side| (side * self.layout.scale).round())
    }

    /// The addresses of a die's faces, or of another piece's back and front.
    pub fn sides(&self, item: &TablePiece) -> Vec<&'a str> {
        self.appearances.all[item.appearance]
            .sides
            .iter()
            .map(|side| self.addresses[*side].as_str())
            .collect()
    }

    fn seat(&mut self, seat: usize, corner: [f64; 2]) {
        let widget = json!({"type": "seat", "index": seat + 1, "displayEmpty": self.words.sit});
        let mut widget = merged(widget, area(corner, SEAT_SIZE));
        if let Some(hand) = &self.layout.hand {
            widget["hand"] = json!(hand.id);
        }
        self.add(&seat_id(seat), widget);
    }

    /// Adds a board, with an invisible holder on each of its spaces.
    fn board(&mut self, item: &TablePiece, spaces: &[(Holder, [f64; 4])], corner: [f64; 2]) {
        let id = piece_id(item.id);
        let size = self.pixels(item.size);
        let board = json!({"image": self.sides(item)[1], "movable": false, "layer": -4});
        self.add(&id, merged(board, area(corner, size)));
        if let Some(sheet) = self
            .component(item)
            .board()
            .and_then(|own| own.sheet.as_ref())
        {
            self.sheet_boxes(&id, sheet, size);
        }
        for (holder, place) in spaces {
            let [left, top, width, height] = place.map(|length| length * self.layout.scale);
            let piece = self.pixels(holder.piece);
            let mut style = json!({
                "css": "background: transparent; border: none",
                "dropOffsetX": ((width - piece[0]) / 2.0).round(),
                "dropOffsetY": ((height - piece[1]) / 2.0).round(),
                "stackOffsetX": (piece[0] / 4.0).round(),
            });
            if holder.kind == HolderKind::Area {
                style["alignChildren"] = false.into();
            }
            let place = area([corner[0] + left, corner[1] + top], [width, height]);
            self.add(
                &holder.id,
                merged(merged(self.holder_widget(holder), place), style),
            );
        }
    }

    /// Adds a field to type in for each box of the score sheet `parent`, which has this `size`.
    fn sheet_boxes(&mut self, parent: &str, sheet: &ScoreSheet, size: [f64; 2]) {
        for line in 0..sheet.lines.len() {
            for column in 0..sheet.columns {
                let [left, top, width, height] = sheet.cell(line, column);
                let corner = [left * size[0], top * size[1]];
                let extent = [width * size[0], height * size[1]];
                let field = json!({
                    "type": "label",
                    "parent": parent,
                    "editable": true,
                    "movable": false,
                    "css": format!("font-size: {:.0}px", 0.7 * extent[1]),
                });
                let id = format!("box-{parent}-{}-{}", line + 1, column + 1);
                self.add(&id, merged(field, area(corner, extent)));
            }
        }
    }

    /// What a holder takes, and who sees what lies in it.
    fn holder_widget(&self, holder: &Holder) -> Value {
        let face = self.active_face(holder);
        let mut widget = json!({
            "type": "holder",
            "dropTarget": {"gamePiece": true},
            "onEnter": {"activeFace": face},
        });
        // A token may be meant to lie either way up, and a die must keep the face that it shows.
        let is_open = holder.seen == Seen::All && holder.kind != HolderKind::Hand;
        if is_open && self.has_two_sided_tokens() || matches!(holder.kind, HolderKind::Dice(_)) {
            widget["onEnter"] = json!({});
        } else if face == FACE_UP && self.has_dice_in_zones() {
            // Any zone may get a die, which `onEnter` would turn to its second face.
            widget["onEnter"] = json!({});
            widget["enterRoutine"] = json!([
                {"func": "SELECT", "source": "child", "property": "type", "relation": "!=", "value": "dice"},
                {"func": "SET", "property": "activeFace", "value": FACE_UP},
            ]);
        }
        // The seats that may see it: its owner alone, or all the others.
        let seats = (0..self.layout.seats)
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

    fn has_dice_in_zones(&self) -> bool {
        let mut starts = self.game.zones.iter().flat_map(|zone| &zone.starts);
        starts.any(|start| self.game.components[start.piece.component].kind == ComponentKind::Die)
    }

    fn has_two_sided_tokens(&self) -> bool {
        self.game
            .components
            .iter()
            .any(|component| component.kind == ComponentKind::Token && component.back.is_some())
    }

    /// The face that pieces show in a holder. Only a card can show its face to some seats and its
    /// back to others, so other pieces lie face up, and are hidden with their holder.
    pub fn active_face(&self, holder: &Holder) -> u32 {
        let is_face_up = match holder.seen {
            Seen::Nobody => false,
            Seen::Top | Seen::All => true,
            Seen::Owner | Seen::Others => {
                matches!(holder.kind, HolderKind::Dice(_))
                    || !holder.items.iter().all(|item| self.is_card(item))
            }
        };
        if is_face_up { FACE_UP } else { FACE_DOWN }
    }

    pub fn is_card(&self, item: &TablePiece) -> bool {
        self.component(item).kind == ComponentKind::Deck
    }

    /// Adds a holder with its label, its button and its pieces. The corner is that of its room.
    fn holder(&mut self, holder: &Holder, [left, mut top]: [f64; 2]) {
        let size = holder.size(self.layout.scale);
        let room = holder.room(self.layout.scale);
        let piece = self.pixels(holder.piece);
        if !holder.label.is_empty() {
            let label = json!({
                "type": "label",
                "text": holder.label,
                "movable": false,
                "css": "text-align: left",
            });
            self.add(
                &format!("label-{}", holder.id),
                merged(label, area([left, top], [room[0], LABEL_HEIGHT])),
            );
            top += LABEL_HEIGHT;
        }
        // In a row, pieces overlap so that all of them, or at least five, fit.
        let step = ((size[0] - 2.0 * PADDING - piece[0]) / (holder.items.len().max(5) - 1) as f64)
            .floor()
            .max(1.0);
        let behaviour = match holder.kind {
            HolderKind::Pile => json!({}),
            HolderKind::Row => json!({"stackOffsetX": step}),
            HolderKind::Hand => json!({
                "childrenPerOwner": true,
                "stackOffsetX": (piece[0] * 0.6).round(),
                "onLeave": {"activeFace": FACE_DOWN},
            }),
            HolderKind::Tray(_) | HolderKind::Dice(_) => json!({"alignChildren": false}),
            HolderKind::Area => json!({"alignChildren": false, "preventPiles": true}),
        };
        self.add(
            &holder.id,
            merged(
                merged(self.holder_widget(holder), area([left, top], size)),
                behaviour,
            ),
        );
        let buttons = [
            holder
                .has_button()
                .then(|| ("button", self.shuffle_button(holder))),
            holder.deals.then(|| ("deal", self.deal_button(holder))),
        ];
        top += size[1] + PADDING;
        for (name, button) in buttons.into_iter().flatten() {
            let button = merged(button, area([left, top], [room[0], BUTTON_HEIGHT]));
            self.add(&format!("{name}-{}", holder.id), button);
            top += BUTTON_HEIGHT + PADDING;
        }
        self.fill(holder, piece, step);
    }

    /// The button under a holder, which shuffles it, after refilling it or recalling its cards.
    fn shuffle_button(&self, holder: &Holder) -> Value {
        const ALL_PIECES: u32 = 99_999;
        let id = &holder.id;
        let face = self.active_face(holder);
        // With no zones nothing says how a new game starts, so the button calls the cards back.
        let recalls =
            self.game.zones.is_empty() && holder.items.iter().any(|item| self.is_card(item));
        let shuffle = json!({"func": "SHUFFLE", "holder": id});
        let mut routine = Vec::new();
        if let Some(from) = &holder.refill {
            let from = if self.is_hand(from) { "hand" } else { from };
            routine.push(json!({
                "func": "MOVE",
                "from": from,
                "to": id,
                "count": ALL_PIECES,
                "face": face,
            }));
            // A move keeps the order, so the old top is on top.
            if holder.leaves_top {
                routine.push(
                    json!({"func": "MOVE", "from": id, "to": from, "count": 1, "face": FACE_UP}),
                );
            }
        }
        if recalls {
            routine.push(json!({"func": "RECALL", "holder": id}));
            routine.push(json!({"func": "FLIP", "holder": id, "face": face}));
        }
        routine.push(shuffle.clone());
        let text = if holder.refill.is_some() {
            self.words.refill
        } else if recalls {
            self.words.collect
        } else {
            self.words.shuffle
        };
        let mut button = button(text, routine);
        if holder.shuffled {
            button["gameStartRoutine"] = json!([shuffle]);
        }
        button
    }

    /// A card that is moved to a seat goes to its player's hand. An empty seat gets none.
    fn deal_button(&self, holder: &Holder) -> Value {
        let seats: Vec<String> = (0..self.layout.seats).map(seat_id).collect();
        let deal = json!({"func": "MOVE", "from": holder.id, "to": seats, "count": 1});
        button(self.words.deal, vec![deal])
    }

    /// Whether this is the id that a zone would have, had it not become the hand.
    fn is_hand(&self, id: &str) -> bool {
        let mut holders = self
            .layout
            .clusters
            .iter()
            .flat_map(|(cluster, _)| cluster.holders(self.layout.scale));
        !holders.any(|(holder, _)| holder.id == id)
    }
}
