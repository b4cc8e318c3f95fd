//! `print.ink = "low"`: lightens a drawn template, and keeps what lay on it legible.
//!
//! The nodes are visited in painting order. A broad fill becomes white or a tint, with an edge of
//! its own colour. Lines, small shapes and pictures keep their colours. Whatever was light because
//! it lay on something dark is then darkened, for which `layers` tells what lies under it.

mod layers;
mod region;

use std::sync::Arc;

use usvg::tiny_skia_path::Point;

use super::design::{dark, mix};
use super::ink::{is_shading, luma};
use super::scene::{Colour, GlyphRun, Node, Paint, PaintedPath, Rgb, Scene, Stroke, scale_of};
use crate::units::Size;
use layers::{Ground, Layers, Place, mean_colour};
use region::Region;

const WHITE: Rgb = [255; 3];
/// For white words whose ground has left no colour to take.
const NEAR_BLACK: Rgb = [40; 3];
/// In ornament, a fill of over this many mm² is broad. A badge with a number is less.
const BROAD_AREA: f32 = 130.0;
/// A fill of over this share of its drawing is a background, and becomes white.
const BACKGROUND_SHARE: f32 = 0.45;
/// The ink of a tint, as a share of black's. What has under `PAPER_COVER` passed for paper.
const TINT_COVER: f64 = 0.16;
const PAPER_COVER: f64 = 0.11;
/// A colour with more ink than this is no tint.
const STRONG_COVER: f64 = 0.25;
/// The width, in mm, of the edge that stands in for a fill.
const EDGE_WIDTH: f32 = 0.5;
/// Lumas: a ground above the first is light, and so are words and signs above the second.
const LIGHT_GROUND: u8 = 170;
const LIGHT_MARK: u8 = 150;

/// What a drawing is made of, which decides how much of it is lightened.
#[derive(Clone, Copy, PartialEq)]
pub enum Content {
    /// A design's frames and patterns: every broad fill.
    Ornament,
    /// Areas whose colours mean something: every broad fill, but none is a background.
    Tints,
    /// Shapes that may be somebody's picture: only the background.
    Art,
}

struct Lightener {
    layers: Layers,
    /// The least areas, in mm², of a fill that is lightened and of a background.
    broad: f32,
    background: f32,
}

/// Lightens the nodes of a drawing of this size, in whose units one is `scale` millimetres.
pub fn lighten(nodes: &mut [Node], size: Size, scale: f32, content: Content) {
    let background = (size.width * size.height) as f32 * scale * scale * BACKGROUND_SHARE;
    let mut lightener = Lightener {
        layers: Layers::default(),
        broad: match content {
            Content::Ornament | Content::Tints => BROAD_AREA.min(background),
            Content::Art => background,
        },
        background: match content {
            Content::Tints => f32::INFINITY,
            Content::Ornament | Content::Art => background,
        },
    };
    lightener.nodes(nodes, &Place::new(scale));
}

impl Lightener {
    fn nodes(&mut self, nodes: &mut [Node], place: &Place) {
        // Letters with a dark outline can be read whatever their own colour.
        let mut is_outlined = false;
        for index in 0..nodes.len() {
            let is_halo = matches!(nodes.get(index + 1), Some(Node::Text(_)));
            match &mut nodes[index] {
                Node::Group(group) => {
                    let place = place.within(group);
                    self.nodes(&mut group.nodes, &place);
                }
                Node::Path(shape) => self.shape(shape, place, is_halo),
                Node::Text(_) if is_outlined => continue,
                Node::Text(run) => self.text(run, place),
                Node::Scene(scene) if is_icon(scene) => self.icon(scene, place),
                picture => self
                    .layers
                    .add_picture(std::slice::from_ref(picture), place),
            }
            is_outlined = is_halo && is_dark_line(&nodes[index]);
        }
    }

    fn shape(&mut self, shape: &mut PaintedPath, place: &Place, is_before_text: bool) {
        let Some((paint, rule)) = &mut shape.fill else {
            return self.line(shape, place, is_before_text);
        };
        let region = Region::of(&shape.path, *rule, place.transform);
        let Some(colour) = mean_colour(paint) else {
            return self.layers.add(region, place, None);
        };
        let area = place.visible_area(&region);
        let is_opaque = !is_shading(colour.opacity);
        let mut ground = Ground::unchanged(colour.rgb);
        if area >= self.broad {
            let is_background = area >= self.background;
            ground.now = if is_background {
                WHITE
            } else {
                tint(colour.rgb)
            };
            *paint = Paint::Solid(Colour {
                rgb: ground.now,
                ..colour
            });
            if is_opaque && !is_background {
                give_edge(shape, colour.rgb, scale_of(place.transform));
            }
        } else if shape.stroke.is_none()
            && let Paint::Solid(own) = paint
            && let Some(under) = self.layers.under(middle(&shape.path), place)
        {
            own.rgb = reversed(own.rgb, under);
            ground = Ground::unchanged(own.rgb);
        }
        if is_opaque {
            self.layers.add(region, place, Some(ground));
        }
    }

    /// A path with no fill. Just before a text, it is the halo around the letters.
    fn line(&self, shape: &mut PaintedPath, place: &Place, is_halo: bool) {
        if let Some((colour, _)) = &mut shape.stroke
            && let Some(under) = self.layers.under(shape.path.points()[0], place)
            // A halo follows its ground, and any other line stands out from it.
            && is_halo == (colour.rgb == under.was)
        {
            colour.rgb = reversed(colour.rgb, under);
        }
    }

    fn text(&self, run: &mut GlyphRun, place: &Place) {
        let Some(glyph) = run.glyphs.get(run.glyphs.len() / 2) else {
            return;
        };
        let within_glyph = Point::from_xy(glyph.x + run.size / 4.0, glyph.y - run.size / 3.0);
        if let Some(under) = self.layers.under(within_glyph, place) {
            run.colour.rgb = legible(run.colour.rgb, under);
        }
    }

    fn icon(&self, scene: &mut Arc<Scene>, place: &Place) {
        let Size { width, height } = scene.size;
        let centre = Point::from_xy(width as f32 / 2.0, height as f32 / 2.0);
        let (Some(under), [Node::Path(shape)]) =
            (self.layers.under(centre, place), &scene.nodes[..])
        else {
            return;
        };
        let Some((Paint::Solid(own), rule)) = shape.fill else {
            return;
        };
        let rgb = legible(own.rgb, under);
        // A sign is bolder than letters, so a bright colour still shows.
        if rgb != own.rgb && cover(own.rgb) < STRONG_COVER {
            let mut shape = shape.clone();
            shape.fill = Some((Paint::Solid(Colour { rgb, ..own }), rule));
            let mut darker = Scene::new(scene.size, vec![Node::Path(shape)]);
            darker.credits = scene.credits;
            *scene = Arc::new(darker);
        }
    }
}

/// Whether it is one of the built-in icons, which take the colour that they are given.
fn is_icon(scene: &Scene) -> bool {
    scene.credits.icons && matches!(scene.nodes[..], [Node::Path(_)])
}

fn is_dark_line(node: &Node) -> bool {
    let Node::Path(shape) = node else {
        return false;
    };
    let is_dark = |(colour, _): &(Colour, Stroke)| luma(colour.rgb) <= LIGHT_MARK;
    shape.fill.is_none() && shape.stroke.as_ref().is_some_and(is_dark)
}

fn middle(path: &super::scene::Path) -> Point {
    let bounds = path.bounds();
    Point::from_xy(
        bounds.left().midpoint(bounds.right()),
        bounds.top().midpoint(bounds.bottom()),
    )
}

/// The ink that a colour takes, from 0 for white to 1 for black.
fn cover(rgb: Rgb) -> f64 {
    1.0 - rgb.map(f64::from).iter().sum::<f64>() / (3.0 * 255.0)
}

/// A pale shade of the same hue. Paper's own colours and near blacks become white.
fn tint(rgb: Rgb) -> Rgb {
    const DARKEST_WITH_HUE: u8 = 45;
    if cover(rgb) < PAPER_COVER || luma(rgb) < DARKEST_WITH_HUE {
        return WHITE;
    }
    mix(WHITE, rgb, (TINT_COVER / cover(rgb)).min(1.0))
}

/// Outlines a shape that has lost a strong fill, unless it has an outline that still shows.
fn give_edge(shape: &mut PaintedPath, fill: Rgb, scale: f32) {
    if cover(fill) < STRONG_COVER {
        return;
    }
    match &mut shape.stroke {
        Some((own, _)) if cover(own.rgb) < PAPER_COVER => own.rgb = fill,
        Some(_) => {}
        None => {
            let stroke = Stroke {
                width: EDGE_WIDTH / scale,
                line_join: usvg::tiny_skia_path::LineJoin::Round,
                ..Stroke::default()
            };
            shape.stroke = Some((Colour::opaque(fill), stroke));
        }
    }
}

/// The colour of a line or a small shape. On a dark ground that has been lightened the two change
/// places, as in a negative.
fn reversed(rgb: Rgb, under: Ground) -> Rgb {
    if rgb == under.was {
        under.now
    } else if cover(rgb) < PAPER_COVER
        && luma(under.was) <= LIGHT_GROUND.min(luma(under.now) / 4 * 3)
    {
        under.was
    } else {
        rgb
    }
}

/// The colour of words or a sign: dark, if they and their ground are both light.
fn legible(rgb: Rgb, under: Ground) -> Rgb {
    if luma(under.now) <= LIGHT_GROUND || luma(rgb) <= LIGHT_MARK {
        rgb
    } else if cover(rgb) > TINT_COVER {
        dark(rgb)
    } else if cover(under.was) > STRONG_COVER {
        dark(under.was)
    } else {
        NEAR_BLACK
    }
}
