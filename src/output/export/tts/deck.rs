//! Decks, whose cards the simulator cuts from sheets: texture atlases of up to 69 cards of one
//! size.

use image::{GenericImage, Rgb, RgbImage};
use indexmap::IndexMap;
use rayon::prelude::*;
use serde_json::{Map, Value, json};

use super::{SaveBuilder, fit_texture, object};
use crate::diag::Result;
use crate::game::{Component, Shape};
use crate::output::export::faces::FacePair;
use crate::output::export::pixels::{encode, on_white, pixel_size};
use crate::sheet::Area;
use crate::units::POKER;

/// The simulator's largest grid. Its smallest is 2 × 2.
const MAX_CELLS: [u32; 2] = [10, 7];
/// The last cell is what others see of a card in a hand, so it holds no card.
const MAX_CARDS: usize = 69;

/// How a picture divides into cards.
#[derive(Clone, Copy)]
struct AtlasGrid {
    counts: [u32; 2],
    /// In pixels.
    cell: [u32; 2],
}

impl<'a> SaveBuilder<'a> {
    /// A deck, face down; or a card, if there is only one.
    pub(super) fn deck(&mut self, name: &str, pairs: &[&FacePair<'a>]) -> Value {
        let mut alike: IndexMap<_, Vec<&FacePair>> = IndexMap::new();
        for pair in pairs {
            let Component { shape, size, .. } = pair.component;
            alike
                .entry((*shape, size.width.to_bits(), size.height.to_bits()))
                .or_default()
                .push(pair);
        }
        let mut cards = Vec::new();
        let mut sheets = Map::new();
        for pairs in alike.values().flat_map(|pairs| pairs.chunks(MAX_CARDS)) {
            self.sheets += 1;
            let key = self.sheets.to_string();
            let sheet = self.sheet(name, pairs);
            for (cell, pair) in pairs.iter().enumerate() {
                // A card's id is its sheet's number, then its cell in two digits.
                let more = json!({
                    "CardID": self.sheets * 100 + cell,
                    "Hands": true,
                    "CustomDeck": {&key: sheet},
                });
                cards.extend(std::iter::repeat_n(
                    object("Card", &pair.name, scale(pair), more),
                    pair.count as usize,
                ));
            }
            sheets.insert(key, sheet);
        }
        if cards.len() == 1 {
            return cards.remove(0);
        }
        let ids: Vec<&Value> = cards.iter().map(|card| &card["CardID"]).collect();
        let mut deck = object(
            "DeckCustom",
            name,
            scale(pairs[0]),
            json!({"DeckIDs": ids, "CustomDeck": sheets}),
        );
        deck["ContainedObjects"] = cards.into();
        deck["Transform"]["rotZ"] = 180.0.into();
        deck
    }

    /// Adds the pictures of one sheet of cards, and describes it.
    fn sheet(&mut self, deck: &str, pairs: &[&FacePair<'a>]) -> Value {
        let component = pairs[0].component;
        let area = Area::of(component.size);
        let full_size = pixel_size(area, self.dpi);
        let grid = AtlasGrid::holding(pairs.len() + 1, full_size);
        let unique_backs = pairs.iter().any(|pair| pair.back != pairs[0].back);
        let shared_back = if unique_backs { None } else { pairs[0].back };

        let mut fronts: Vec<_> = pairs.iter().map(|pair| Some(pair.front)).collect();
        fronts.resize((grid.counts[0] * grid.counts[1]) as usize - 1, None);
        fronts.push(shared_back);
        let front_file = self.picture(&[deck, "fronts"], grid, &fronts, area);
        let back_file = if unique_backs {
            let backs: Vec<_> = pairs.iter().map(|pair| pair.back).collect();
            self.picture(&[deck, "backs"], grid, &backs, area)
        } else {
            let single = AtlasGrid {
                counts: [1, 1],
                cell: fit_texture(full_size, [1, 1]),
            };
            self.picture(&[deck, "back"], single, &[shared_back], area)
        };
        for (cell, pair) in pairs.iter().enumerate() {
            let mut entry = pair.listed(&front_file, Some(&back_file));
            entry["cell"] = cell.into();
            self.export.contents.push(entry);
        }
        json!({
            "FaceURL": self.address.of(&front_file),
            "BackURL": self.address.of(&back_file),
            "NumWidth": grid.counts[0],
            "NumHeight": grid.counts[1],
            "BackIsHidden": true,
            "UniqueBack": unique_backs,
            "Type": match component.shape {
                Shape::Rounded => 0,
                Shape::Rectangle => 1,
                Shape::Hexagon => 3,
                Shape::Circle => 4,
            },
        })
    }

    /// Adds a picture with a face, or white, in each cell.
    fn picture(
        &mut self,
        name: &[&str],
        grid: AtlasGrid,
        cells: &[Option<usize>],
        area: Area,
    ) -> String {
        let file = format!("{}.png", self.names.unique(name));
        let cells: Vec<_> = (0..)
            .zip(cells)
            .filter_map(|(cell, face)| Some((cell, self.faces[(*face)?].art())))
            .collect();
        self.export.add(file.clone(), move || {
            let [columns, rows] = grid.counts;
            let [width, height] = grid.cell;
            let drawn = cells
                .par_iter()
                .map(|(cell, art)| Ok((*cell, on_white(vec![art.clone()], area, grid.cell)?)));
            let mut sheet = RgbImage::from_pixel(columns * width, rows * height, Rgb([255; 3]));
            for (cell, card) in drawn.collect::<Result<Vec<(u32, RgbImage)>>>()? {
                sheet
                    .copy_from(&card, cell % columns * width, cell / columns * height)
                    .expect("the grid has this cell");
            }
            encode(sheet, None)
        });
        file
    }
}

impl AtlasGrid {
    /// Of the grids with enough cells, the one whose cells have the most pixels, and then the one
    /// with the fewest cells.
    fn holding(cells: usize, full_size: [u32; 2]) -> AtlasGrid {
        let all = (2..=MAX_CELLS[0])
            .flat_map(|columns| (2..=MAX_CELLS[1]).map(move |rows| [columns, rows]));
        let grids = all
            .filter(|[columns, rows]| (columns * rows) as usize >= cells)
            .map(|counts| AtlasGrid {
                counts,
                cell: fit_texture(full_size, counts),
            });
        let best = grids.min_by_key(|grid| {
            (
                std::cmp::Reverse(grid.cell),
                grid.counts[0] * grid.counts[1],
            )
        });
        best.expect("a sheet has no more cards than the largest grid holds")
    }
}

/// A card's scale in the simulator, where a poker card has 1.
fn scale(pair: &FacePair) -> f64 {
    pair.component.size.height / POKER.height
}
