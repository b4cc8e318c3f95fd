//! The widgets of the pieces. Cards are VirtualTabletop's cards, and tokens are plain widgets with faces.

use indexmap::IndexMap;
use serde_json::{Value, json};
use xxhash_rust::xxh3::xxh3_64;

use super::plan::{DICE_ABREAST, Holder, Item, Kind, RIM, THROWN};
use super::widgets::{FACE_DOWN, FACE_UP, Table, area, merged, piece_id};
use crate::game::ComponentKind;

impl Table<'_> {
    /// Lays a holder's first pieces in it.
    pub(super) fn fill(&mut self, holder: &Holder, piece: [f64; 2], step: f64) {
        let mut items = holder.items.clone();
        if holder.shuffled {
            items.sort_by_cached_key(|item| xxh3_64(piece_id(item.id).as_bytes()));
        }
        let is_like_first = |item: &Item| {
            self.component(item).kind == ComponentKind::Deck && item.size == items[0].size
        };
        // A pile has a handle that shows how many cards it has.
        let is_pile =
            holder.kind == Kind::Pile && items.len() > 1 && items.iter().all(is_like_first);
        let parent = if is_pile {
            format!("stack-{}", holder.id)
        } else {
            holder.id.clone()
        };
        if is_pile {
            self.add(
                &parent,
                merged(
                    json!({"type": "pile", "parent": holder.id}),
                    area([RIM; 2], piece),
                ),
            );
        }
        let heaps: IndexMap<usize, ()> = items.iter().map(|item| (item.look, ())).collect();
        for (height, item) in items.iter().enumerate() {
            let heap = heaps.get_index_of(&item.look).unwrap_or(0);
            let corner = match holder.kind {
                _ if is_pile => [0.0; 2],
                Kind::Pile | Kind::Hand => [RIM; 2],
                Kind::Row => [RIM + step * height as f64, RIM],
                Kind::Tray(columns) => [
                    RIM + (piece[0] + RIM) * (heap % columns) as f64,
                    RIM + (piece[1] + RIM) * (heap / columns) as f64,
                ],
            };
            let face = if self.is_face_up(holder) {
                FACE_UP
            } else {
                FACE_DOWN
            };
            let place = json!({"parent": parent, "x": corner[0], "y": corner[1], "z": height + 1, "activeFace": face});
            let widget = match self.component(item).kind {
                ComponentKind::Deck => self.card(item, holder),
                ComponentKind::Die | ComponentKind::Spinner => self.die(item),
                _ => self.token(item),
            };
            self.add(&piece_id(item.id), merged(widget, place));
        }
    }

    fn card(&mut self, item: &Item, home: &Holder) -> Value {
        let [width, height] = self.pixels(item.size);
        let sides = self.sides(item);
        // A deck's cards have one size.
        let own_size = if item.size == self.component(item).size {
            String::new()
        } else {
            format!("-{width}x{height}")
        };
        let id = format!("deck-{}{own_size}", self.component(item).name);
        let kind = item.look.to_string();
        if !self.widgets.contains_key(&id) {
            let side = |name: &str| {
                let picture = json!({"type": "image", "color": "transparent", "dynamicProperties": {"value": name}});
                json!({"objects": [merged(picture, area([0.0; 2], [width, height]))]})
            };
            let enlarge = (450.0 / width.max(height)).max(1.5).round();
            let defaults =
                json!({"width": width, "height": height, "enlarge": enlarge, "gamePiece": true});
            let templates = [side("backImage"), side("frontImage")];
            self.add(&id, json!({"type": "deck", "parent": home.id, "cardDefaults": defaults, "cardTypes": {}, "faceTemplates": templates}));
        }
        let name = &self.looks.looks[item.look].name;
        self.widgets[&id]["cardTypes"][&kind] =
            json!({"name": name, "frontImage": sides[1], "backImage": sides[0]});
        json!({"type": "card", "deck": id, "cardType": kind})
    }

    fn token(&self, item: &Item) -> Value {
        let faces: Vec<Value> = self
            .sides(item)
            .into_iter()
            .map(|image| json!({"image": image}))
            .collect();
        let [width, height] = self.pixels(item.size);
        let name = &self.looks.looks[item.look].name;
        json!({"name": name, "width": width, "height": height, "faces": faces, "clickable": true, "gamePiece": true})
    }

    pub(super) fn dice(&mut self, items: &[Item], corner: [f64; 2]) {
        for (index, item) in items.iter().enumerate() {
            let steps = [index % DICE_ABREAST, index / DICE_ABREAST];
            let corner = [0, 1].map(|axis| corner[axis] + (THROWN + RIM) * steps[axis] as f64);
            self.add(
                &piece_id(item.id),
                merged(self.die(item), area(corner, [THROWN; 2])),
            );
        }
    }

    /// A die or a spinner, on which each row comes up as often as its count says.
    fn die(&self, item: &Item) -> Value {
        const MOST_FACES: usize = 1000;
        let component = self.component(item);
        let pictures = self.sides(item);
        let faces = component
            .listed_rows()
            .iter()
            .enumerate()
            .flat_map(|(index, row)| {
                let name = component.listed_name(index);
                let face = match pictures.get(index) {
                    Some(image) => json!({"image": image, "value": name}),
                    None => name.parse::<i64>().map_or(json!(name), Value::from),
                };
                std::iter::repeat_n(face, row.count as usize)
            });
        let faces: Vec<Value> = faces.take(MOST_FACES).collect();
        match component.kind {
            ComponentKind::Spinner => {
                json!({"type": "spinner", "value": faces.first(), "options": faces})
            }
            _ => {
                json!({"type": "dice", "faces": faces, "imageScale": 1, "movable": true, "gamePiece": true})
            }
        }
    }
}
