//! A tuck box for each deck or pile, and a tray with a lid for each kind of token.
//!
//! A box is sized from the number and thickness of its pieces. `net` unfolds it, and `page` prints
//! it. Each part also gets cut files.

mod net;
mod page;

use serde_json::json;

use super::Export;
use super::faces::{FacePair, Faces};
use super::names::FileNames;
use crate::face::Piece;
use crate::game::{Choice, Component, ComponentKind, Game, Sides};
use crate::output::pdf::Document;
use crate::units::{Size, rounded};
use net::{InnerSize, Net};
use page::BoxDesign;

/// Added to each inside length, for the card that the box is made of and for fingers.
const CLEARANCE: f64 = 1.5;
/// A shallower box cannot be folded by hand.
const MIN_DEPTH: f64 = 6.0;
const MIN_TRAY_DEPTH: f64 = 12.0;
/// Tokens are often glued onto cardboard, and are tipped in loose.
const MIN_TOKEN_THICKNESS: f64 = 1.0;
/// Loose tokens take this many times their own volume.
const LOOSE_ROOM: f64 = 2.5;

/// What goes into one kind of box.
struct Contents {
    /// The least size that holds any of the pieces, upright.
    piece: Size,
    thickness: f64,
    /// Whether they are tipped into a tray, rather than stacked in a tuck box.
    is_loose: bool,
}

impl Contents {
    fn of(pairs: &[&FacePair], thickness: f64) -> Contents {
        let sizes = pairs.iter().map(|pair| pair.component.size.portrait());
        let piece = sizes.fold(Size::new(0.0, 0.0), |a, b| {
            Size::new(a.width.max(b.width), a.height.max(b.height))
        });
        // A piece that is folded from its sheet is two layers thick.
        let is_doubled = pairs
            .iter()
            .any(|pair| pair.back.is_some() && pair.component.layout.sides == Sides::Fold);
        let is_loose = pairs
            .iter()
            .all(|pair| pair.component.kind == ComponentKind::Token);
        Contents {
            piece,
            thickness: if is_doubled {
                2.0 * thickness
            } else {
                thickness
            },
            is_loose,
        }
    }

    /// The inner size of a box for so many pieces.
    fn inside(&self, count: usize) -> InnerSize {
        let Size { width, height } = self.piece;
        if !self.is_loose {
            return [width, height, count as f64 * self.thickness]
                .map(|length| (length + CLEARANCE).max(MIN_DEPTH));
        }
        // A tray is square, about half as deep as a cube of its volume, and wide enough for one
        // piece.
        let volume =
            width * height * self.thickness.max(MIN_TOKEN_THICKNESS) * count as f64 * LOOSE_ROOM;
        let depth = (volume.cbrt() / 2.0)
            .max(MIN_TRAY_DEPTH)
            .max(self.thickness + CLEARANCE);
        let side = (volume / depth)
            .sqrt()
            .max(height + CLEARANCE)
            .max(2.0 * MIN_TRAY_DEPTH);
        [side, side, depth].map(f64::ceil)
    }

    /// The parts of a box for so many pieces, each with its name and its inside.
    fn parts(&self, count: usize) -> Vec<(&'static str, InnerSize, Net)> {
        let inside @ [width, height, depth] = self.inside(count);
        let lid = [width + CLEARANCE, height + CLEARANCE, depth];
        if self.is_loose {
            vec![
                ("tray", inside, Net::tray(inside)),
                ("lid", lid, Net::tray(lid)),
            ]
        } else {
            vec![("box", inside, Net::tuck_box(inside))]
        }
    }
}

/// The boxes of a game, as one PDF and their cut files. `thickness` is that of one printed piece.
pub fn boxes<'a>(game: &'a Game, pieces: &'a [Piece], thickness: f64) -> Export<'a> {
    let is_boxed = |component: &Component| {
        matches!(component.kind, ComponentKind::Deck | ComponentKind::Token)
            && !component.is_standee
    };
    let Faces { faces, pairs } = Faces::of(game, pieces, is_boxed);
    let mut export = Export::default();
    let mut names = FileNames::default();
    let mut designs = Vec::new();
    for component in &game.components {
        if !is_boxed(component) {
            let noun = if component.is_standee {
                component.shape_name()
            } else {
                component.kind.name()
            };
            let reason = format!("a {noun} gets no box");
            export.left_out.push((component.name.clone(), reason));
        }
    }
    let file = format!("{}-box.pdf", game.stem());
    for (name, pairs) in FacePair::groups(&pairs) {
        let contents = Contents::of(&pairs, thickness);
        let count = pairs.iter().map(|pair| pair.count as usize).sum();
        let fits = |count: &usize| {
            contents
                .parts(*count)
                .iter()
                .all(|(_, _, net)| page::position(&game.print, net).is_some())
        };
        // The most pieces whose box fits the paper, by binary search.
        let capacity = (1..=count).collect::<Vec<_>>().partition_point(fits);
        if capacity == 0 {
            export.left_out.push((
                name.into(),
                "its box does not fit the paper; try --paper a3".into(),
            ));
            continue;
        }
        // Pieces that are too many for one sheet's box are shared evenly among several.
        let copies = count.div_ceil(capacity);
        let holds = count.div_ceil(copies);
        let pictures = [pairs[0].front, pairs[0].back.unwrap_or(pairs[0].front)]
            .map(|face| faces[face].clone());
        for (part, inside, net) in contents.parts(holds) {
            let [net_file, dxf] =
                page::cut_file(&net).add_to(&mut export, &names.unique(&[name, part]));
            let page = designs.iter().map(|(_, copies)| copies).sum::<usize>() + 1;
            export.contents.push(json!({
                "file": file,
                "page": page,
                "count": copies,
                "net": net_file,
                "dxf": dxf,
                "name": name,
                "part": part,
                "holds": holds,
                "inside_mm": inside.map(rounded),
            }));
            // A tray is hidden by its lid, so it needs no ink.
            let pictures = if part == "tray" {
                Vec::new()
            } else {
                pictures.to_vec()
            };
            designs.push((
                BoxDesign {
                    name: format!("{name}: {part}"),
                    net,
                    pictures,
                },
                copies,
            ));
        }
    }
    if !designs.is_empty() {
        export.add(file, move || {
            let all = designs
                .iter()
                .flat_map(|(design, copies)| std::iter::repeat_n(design, *copies));
            let pages = all.map(|design| design.page(game)).collect();
            Document::of(game, pages).to_bytes()
        });
    }
    export
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::units::POKER;

    #[test]
    fn the_contents_fit() {
        for count in [1, 36, 200] {
            let [width, height, depth] = Contents {
                piece: POKER,
                thickness: 0.3,
                is_loose: false,
            }
            .inside(count);
            assert!(width > POKER.width && height > POKER.height && depth > 0.3 * count as f64);

            let parts = Contents {
                piece: Size::new(20.0, 20.0),
                thickness: 2.0,
                is_loose: true,
            }
            .parts(count);
            let [width, height, depth] = parts[0].1;
            let lid = parts[1].1;
            assert!(
                (width / 20.0).floor() * (height / 20.0).floor() * (depth / 2.0).floor()
                    >= count as f64
            );
            assert!(lid[0] > width && lid[1] > height);
        }
    }
}
