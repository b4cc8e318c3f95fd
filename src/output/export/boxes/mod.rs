//! A tuck box for each deck or pile, and a tray with a lid for each kind of token.

mod net;
mod page;

use serde_json::json;

use super::Export;
use super::faces::{Faces, Pair};
use super::names::Names;
use crate::face::Piece;
use crate::game::{Choice, Component, ComponentKind, Game, Sides};
use crate::output::pdf::Document;
use crate::units::{Size, rounded};
use net::{Inside, Net};
use page::Design;

/// Added to each inside length, for the card that the box is made of and for fingers.
const CLEARANCE: f64 = 1.5;
/// A shallower box cannot be folded by hand.
const LEAST_DEPTH: f64 = 6.0;
const LEAST_TRAY_DEPTH: f64 = 12.0;
/// Tokens are often glued onto cardboard, and are tipped in loose.
const LEAST_TOKEN_THICKNESS: f64 = 1.0;
const LOOSE_ROOM: f64 = 2.5;

/// What goes into one kind of box.
struct Contents {
    /// Holds any of the pieces, upright.
    piece: Size,
    thickness: f64,
    is_loose: bool,
}

impl Contents {
    fn of(pairs: &[&Pair], thickness: f64) -> Contents {
        let sizes = pairs.iter().map(|pair| pair.component.size.upright());
        let piece = sizes.fold(Size::new(0.0, 0.0), |a, b| {
            Size::new(a.width.max(b.width), a.height.max(b.height))
        });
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

    fn inside(&self, count: usize) -> Inside {
        let Size { width, height } = self.piece;
        if !self.is_loose {
            return [width, height, count as f64 * self.thickness]
                .map(|length| (length + CLEARANCE).max(LEAST_DEPTH));
        }
        let volume =
            width * height * self.thickness.max(LEAST_TOKEN_THICKNESS) * count as f64 * LOOSE_ROOM;
        let depth = (volume.cbrt() / 2.0)
            .max(LEAST_TRAY_DEPTH)
            .max(self.thickness + CLEARANCE);
        let side = (volume / depth)
            .sqrt()
            .max(height + CLEARANCE)
            .max(2.0 * LEAST_TRAY_DEPTH);
        [side, side, depth].map(f64::ceil)
    }

    /// The parts of a box for so many pieces, each with its name and its inside.
    fn parts(&self, count: usize) -> Vec<(&'static str, Inside, Net)> {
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

/// `thickness` is that of one printed piece.
pub fn boxes<'a>(game: &'a Game, pieces: &'a [Piece], thickness: f64) -> Export<'a> {
    let is_boxed = |component: &Component| {
        matches!(component.kind, ComponentKind::Deck | ComponentKind::Token)
            && !component.is_standee
    };
    let Faces { faces, pairs } = Faces::of(game, pieces, is_boxed);
    let mut export = Export::default();
    let mut names = Names::default();
    let mut designs = Vec::new();
    export.left_out.extend(
        game.components
            .iter()
            .filter(|component| !is_boxed(component))
            .map(|component| {
                let noun = if component.is_standee {
                    component.shape_name()
                } else {
                    component.kind.name()
                };
                (component.name.clone(), format!("a {noun} gets no box"))
            }),
    );
    let file = format!("{}-box.pdf", game.stem());
    for (name, pairs) in Pair::heaps(&pairs) {
        let contents = Contents::of(&pairs, thickness);
        let count = pairs.iter().map(|pair| pair.count as usize).sum();
        let fits = |count: &usize| {
            contents
                .parts(*count)
                .iter()
                .all(|(_, _, net)| page::position(&game.print, net).is_some())
        };
        let most = (1..=count).collect::<Vec<_>>().partition_point(fits);
        if most == 0 {
            export.left_out.push((
                name.into(),
                "its box does not fit the paper; try --paper a3".into(),
            ));
            continue;
        }
        // Pieces that are too many for one sheet's box are shared evenly among several.
        let copies = count.div_ceil(most);
        let holds = count.div_ceil(copies);
        let pictures = [pairs[0].front, pairs[0].back.unwrap_or(pairs[0].front)]
            .map(|face| faces[face].clone());
        for (part, inside, net) in contents.parts(holds) {
            let [net_file, dxf] =
                page::cut_file(&net).add_to(&mut export, &names.unique(&[name, part]));
            export.contents.push(json!({
                "file": file, "page": designs.iter().map(|(_, copies)| copies).sum::<usize>() + 1, "count": copies,
                "net": net_file, "dxf": dxf, "name": name, "part": part, "holds": holds,
                "inside_mm": inside.map(rounded),
            }));
            // A tray is hidden by its lid, so it needs no ink.
            let pictures = if part == "tray" {
                Vec::new()
            } else {
                pictures.to_vec()
            };
            designs.push((
                Design {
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
            Document {
                title: game.title.clone(),
                lang: game.lang.clone(),
                pages,
                ..Document::default()
            }
            .to_bytes()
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
