//! Chips and boards, which are the simulator's tiles: flat, of any size, and with a picture on each
//! side.

use image::{Rgb, RgbImage};
use serde_json::{Value, json};

use super::{MM_PER_UNIT, SaveBuilder, fit_texture, object};
use crate::game::{Component, Shape};
use crate::output::export::faces::FacePair;
use crate::output::export::pixels::{encode, on_white, pixel_size};
use crate::sheet::{Area, Y};

/// A tile's depth at scale 1, in the simulator's units. Its width follows its picture.
const TILE_DEPTH: f64 = 2.0;
const THICKNESS: f64 = 0.1;

impl SaveBuilder<'_> {
    /// One tile for each copy.
    pub(super) fn tiles(&mut self, pairs: &[&FacePair]) -> Vec<Value> {
        let mut tiles = Vec::new();
        for pair in pairs {
            let top = self.tile_file(pair.front);
            let bottom = match pair.back {
                Some(back) => self.tile_file(back),
                None => self.blank_file(pair.component),
            };
            let shape = match pair.component.shape {
                Shape::Rectangle => 0,
                Shape::Hexagon => 1,
                Shape::Circle => 2,
                Shape::Rounded => 3,
            };
            let more = json!({"CustomImage": {
                "ImageURL": self.address.of(&top),
                "ImageSecondaryURL": self.address.of(&bottom),
                "WidthScale": 0.0,
                "CustomTile": {
                    "Type": shape,
                    "Thickness": THICKNESS,
                    "Stackable": false,
                    "Stretch": true,
                },
            }});
            let scale = view(pair.component).length(Y) / MM_PER_UNIT / TILE_DEPTH;
            tiles.extend(std::iter::repeat_n(
                object("Custom_Tile", &pair.name, scale, more),
                pair.count as usize,
            ));
            self.export.contents.push(pair.listed(&top, Some(&bottom)));
        }
        tiles
    }

    /// White, since the simulator shows a tile's face on both sides if it is given no back.
    fn blank_file(&mut self, component: &Component) -> String {
        let add = || {
            let file = format!(
                "{}.png",
                self.names.unique(&[&component.name, "back", "tile"])
            );
            let view = view(component);
            let size = fit_texture(pixel_size(view, self.dpi), [1, 1]);
            self.export.add(file.clone(), move || {
                encode(RgbImage::from_pixel(size[0], size[1], Rgb([255; 3])), None)
            });
            file
        };
        self.blank_files
            .entry(component.name.clone())
            .or_insert_with(add)
            .clone()
    }

    /// The name of a face's picture, which is added the first time.
    fn tile_file(&mut self, index: usize) -> String {
        let add = || {
            let face = self.faces[index].clone();
            let file = format!("{}.png", self.names.unique(&[&face.name, "tile"]));
            let view = view(face.component);
            let size = fit_texture(pixel_size(view, self.dpi), [1, 1]);
            self.export.add(file.clone(), move || {
                let mut art = vec![face.art()];
                if stands_on_a_corner(face.component) {
                    art = face.turned(art);
                }
                encode(on_white(art, view, size)?, None)
            });
            file
        };
        self.tile_files.entry(index).or_insert_with(add).clone()
    }
}

/// The simulator cuts a hexagon from the middle of a square picture, with its corners to the left
/// and right.
fn view(component: &Component) -> Area {
    if component.shape != Shape::Hexagon {
        return Area::of(component.size);
    }
    let size = component.size.portrait();
    Area::new([0.0, (size.width - size.height) / 2.0], [size.height; 2])
}

/// Whether it is a hexagon with a corner at the top, which must be turned for the simulator.
fn stands_on_a_corner(component: &Component) -> bool {
    component.shape == Shape::Hexagon && component.size.height > component.size.width
}
