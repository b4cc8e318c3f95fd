//! The widgets of the pieces. Cards are VirtualTabletop's cards, and tokens are plain widgets with
//! faces.

use indexmap::IndexSet;
use serde_json::{Value, json};
use xxhash_rust::xxh3::xxh3_64;

use super::layout::{DICE_PER_ROW, DIE_SIDE, Holder, HolderKind, PADDING, TablePiece};
use super::widgets::{WidgetWriter, area, piece_id};
use crate::game::ComponentKind;
use crate::output::export::merged;

impl WidgetWriter<'_> {
    /// Adds the pieces that start in a holder. `piece` is the size of one, and `step` their spacing
    /// in a row, in pixels.
    pub(super) fn fill(&mut self, holder: &Holder, piece: [f64; 2], step: f64) {
        let mut items = holder.items.clone();
        if holder.shuffled {
            // A fixed order that looks shuffled, so that the same game gives the same bytes.
            items.sort_by_cached_key(|item| xxh3_64(piece_id(item.id).as_bytes()));
        }
        let is_like_first = |item: &TablePiece| self.is_card(item) && item.size == items[0].size;
        // A pile has a handle that shows how many cards it has.
        let is_pile =
            holder.kind == HolderKind::Pile && items.len() > 1 && items.iter().all(is_like_first);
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
                    area([PADDING; 2], piece),
                ),
            );
        }
        let groups: IndexSet<usize> = items.iter().map(|item| item.appearance).collect();
        let face = self.active_face(holder);
        for (height, item) in items.iter().enumerate() {
            let group = groups.get_index_of(&item.appearance).unwrap_or(0);
            let corner = match holder.kind {
                _ if is_pile => [0.0; 2],
                HolderKind::Pile | HolderKind::Hand | HolderKind::Area => [PADDING; 2],
                HolderKind::Dice(_) => [height % DICE_PER_ROW, height / DICE_PER_ROW]
                    .map(|steps| PADDING + (DIE_SIDE + PADDING) * steps as f64),
                HolderKind::Row => [PADDING + step * height as f64, PADDING],
                HolderKind::Tray(columns) => [
                    PADDING + (piece[0] + PADDING) * (group % columns) as f64,
                    PADDING + (piece[1] + PADDING) * (group / columns) as f64,
                ],
            };
            let mut place = json!({
                "parent": parent,
                "x": corner[0],
                "y": corner[1],
                "z": height + 1,
                "activeFace": face,
            });
            let widget = match self.component(item).kind {
                ComponentKind::Deck => self.card(item, holder),
                ComponentKind::Die | ComponentKind::Spinner => {
                    // A die has no back, and shows its first face until it is thrown.
                    place["activeFace"] = 0.into();
                    merged(self.die(item), area(corner, [DIE_SIDE; 2]))
                }
                _ => self.token(item),
            };
            self.add(&piece_id(item.id), merged(widget, place));
        }
    }

    /// A card's widget. Its type is added to its deck, and the deck to `home` if it is new.
    fn card(&mut self, item: &TablePiece, home: &Holder) -> Value {
        let [width, height] = self.pixels(item.size);
        let sides = self.sides(item);
        // A deck's cards have one size.
        let own_size = if item.size == self.component(item).size {
            String::new()
        } else {
            format!("-{width}x{height}")
        };
        let id = format!("deck-{}{own_size}", self.component(item).name);
        let kind = item.appearance.to_string();
        if !self.widgets.contains_key(&id) {
            let side = |name: &str| {
                let picture = json!({
                    "type": "image",
                    "color": "transparent",
                    "dynamicProperties": {"value": name},
                });
                json!({"objects": [merged(picture, area([0.0; 2], [width, height]))]})
            };
            let enlarge = (450.0 / width.max(height)).max(1.5).round();
            let defaults =
                json!({"width": width, "height": height, "enlarge": enlarge, "gamePiece": true});
            let templates = [side("backImage"), side("frontImage")];
            let deck = json!({
                "type": "deck",
                "parent": home.id,
                "cardDefaults": defaults,
                "cardTypes": {},
                "faceTemplates": templates,
            });
            self.add(&id, deck);
        }
        let name = &self.appearances.all[item.appearance].name;
        self.widgets[&id]["cardTypes"][&kind] =
            json!({"name": name, "frontImage": sides[1], "backImage": sides[0]});
        json!({"type": "card", "deck": id, "cardType": kind})
    }

    /// A plain widget that a click turns over.
    fn token(&self, item: &TablePiece) -> Value {
        let faces: Vec<Value> = self
            .sides(item)
            .into_iter()
            .map(|image| json!({"image": image}))
            .collect();
        let [width, height] = self.pixels(item.size);
        let name = &self.appearances.all[item.appearance].name;
        json!({
            "name": name,
            "width": width,
            "height": height,
            "faces": faces,
            "clickable": true,
            "gamePiece": true,
        })
    }

    /// Adds dice and spinners in rows, from a corner.
    pub(super) fn dice(&mut self, items: &[TablePiece], corner: [f64; 2]) {
        for (index, item) in items.iter().enumerate() {
            let steps = [index % DICE_PER_ROW, index / DICE_PER_ROW];
            let corner =
                [0, 1].map(|axis| corner[axis] + (DIE_SIDE + PADDING) * steps[axis] as f64);
            self.add(
                &piece_id(item.id),
                merged(self.die(item), area(corner, [DIE_SIDE; 2])),
            );
        }
    }

    /// A die or a spinner, on which each row comes up as often as its count says.
    fn die(&self, item: &TablePiece) -> Value {
        const MAX_FACES: usize = 1000;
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
        let faces: Vec<Value> = faces.take(MAX_FACES).collect();
        if component.kind == ComponentKind::Spinner {
            return json!({"type": "spinner", "value": faces.first(), "options": faces});
        }
        json!({
            "type": "dice",
            "faces": faces,
            "imageScale": 1,
            "movable": true,
            "gamePiece": true,
        })
    }
}
