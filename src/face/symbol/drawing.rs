//! Draws a symbol once for each colour and ink, so that a PDF stores it once.

use std::collections::HashMap;
use std::sync::{Arc, LazyLock, RwLock};

use svgtypes::{SimplePathSegment, SimplifyingPathParser};

use super::{Credits, Emoji, Icon, Symbol};
use crate::face::ink;
use crate::face::scene::{
    Colour, FillRule, Group, Node, Paint, PaintedPath, Path, PathBuilder, Rect, Rgb, Scene,
    Transform, onto,
};
use crate::game::Ink;
use crate::units::Size;

/// The side of the square that each is drawn in.
const EMOJI_SIDE: f32 = 36.0;
const ICON_SIDE: f32 = 24.0;
/// On a colouring page, an icon under this many millimetres is a sign to read, and stays black.
const MIN_OUTLINED_SIZE: f32 = 9.0;

/// How a symbol is painted.
#[derive(Clone, Copy, Debug)]
pub struct SymbolStyle {
    /// An emoji takes only its opacity.
    pub colour: Colour,
    pub ink: Ink,
}

impl SymbolStyle {
    pub const PLAIN: SymbolStyle = SymbolStyle {
        colour: Colour::BLACK,
        ink: Ink::Colour,
    };
}

/// All that decides a symbol's scene.
#[derive(PartialEq, Eq, Hash)]
struct SceneKey {
    address: &'static str,
    rgb: Rgb,
    ink: Ink,
    /// For an outline: its size, on a logarithmic scale.
    size_step: i8,
}

/// An outline is redrawn at this many sizes for each doubling, so that its lines keep about the
/// same width.
const STEPS_PER_OCTAVE: f32 = 3.0;

impl Symbol {
    /// The symbol stretched over `area`, in which a unit is `scale` millimetres.
    pub fn draw(self, area: Rect, scale: f32, style: SymbolStyle) -> Node {
        let scene = self.scene(style, area.height() * scale);
        let shrink = 1.0 / scene.size.width as f32;
        let opacity = if style.ink == Ink::Outline {
            1.0
        } else {
            style.colour.opacity
        };
        Group {
            opacity,
            ..Group::new(
                onto(area).pre_scale(shrink, shrink),
                vec![Node::Scene(scene)],
            )
        }
        .into()
    }

    /// The symbol in its own units, for printing about `millimetres` high.
    pub(super) fn scene(
        self,
        SymbolStyle { colour, ink }: SymbolStyle,
        millimetres: f32,
    ) -> Arc<Scene> {
        const CACHE_CAPACITY: usize = 10_000;
        static CACHE: LazyLock<RwLock<HashMap<SceneKey, Arc<Scene>>>> =
            LazyLock::new(RwLock::default);

        let step = if ink == Ink::Outline {
            (millimetres.log2() * STEPS_PER_OCTAVE).floor() as i8
        } else {
            0
        };
        let (entry, rgb) = match self {
            Symbol::Emoji(Emoji(entry)) => (entry, [0; 3]),
            Symbol::Icon(Icon(entry)) => (entry, ink::text_colour(colour, ink).rgb),
        };
        let key = SceneKey {
            address: entry.address(),
            rgb,
            ink,
            size_step: step,
        };
        if let Some(scene) = CACHE.read().expect("no holder panics").get(&key) {
            return scene.clone();
        }
        let millimetres = (f32::from(step) / STEPS_PER_OCTAVE).exp2();
        let (side, nodes) = match self {
            Symbol::Emoji(emoji) => (EMOJI_SIDE, emoji.nodes(ink, millimetres / EMOJI_SIDE)),
            Symbol::Icon(icon) => (ICON_SIDE, icon.nodes(rgb, ink, millimetres)),
        };
        let credits = Credits {
            emoji: matches!(self, Symbol::Emoji(_)),
            icons: matches!(self, Symbol::Icon(_)),
        };
        let scene = Arc::new(Scene {
            credits,
            ..Scene::new(
                Size::new(side.into(), side.into()),
                nodes.unwrap_or_default(),
            )
        });
        let mut cache = CACHE.write().expect("no holder panics");
        if cache.len() == CACHE_CAPACITY {
            cache.clear();
        }
        cache.entry(key).or_insert(scene).clone()
    }
}

impl Icon {
    /// Its shape, stretched over `area`.
    pub fn outline(self, area: Rect) -> Option<Path> {
        self.path()?
            .transform(onto(area).pre_scale(1.0 / ICON_SIDE, 1.0 / ICON_SIDE))
    }

    fn path(self) -> Option<Path> {
        let mut path = PathBuilder::new();
        for segment in SimplifyingPathParser::from(self.0.drawing()?.as_str()) {
            match segment.ok()? {
                SimplePathSegment::MoveTo { x, y } => path.move_to(x as f32, y as f32),
                SimplePathSegment::LineTo { x, y } => path.line_to(x as f32, y as f32),
                SimplePathSegment::Quadratic { x1, y1, x, y } => {
                    path.quad_to(x1 as f32, y1 as f32, x as f32, y as f32)
                }
                SimplePathSegment::CurveTo {
                    x1,
                    y1,
                    x2,
                    y2,
                    x,
                    y,
                } => path.cubic_to(
                    x1 as f32, y1 as f32, x2 as f32, y2 as f32, x as f32, y as f32,
                ),
                SimplePathSegment::ClosePath => path.close(),
            }
        }
        path.finish()
    }

    fn nodes(self, rgb: Rgb, ink: Ink, millimetres: f32) -> Option<Vec<Node>> {
        let ink = if ink == Ink::Outline && millimetres >= MIN_OUTLINED_SIZE {
            ink
        } else {
            Ink::Colour
        };
        let fill = Some((Paint::Solid(Colour::opaque(rgb)), FillRule::NonZero));
        let mut nodes = Vec::new();
        let shape = PaintedPath {
            fill,
            ..PaintedPath::unpainted(self.path()?)
        };
        ink::draw(shape, ink, millimetres / ICON_SIDE, &mut nodes);
        Some(nodes)
    }
}

impl Emoji {
    fn nodes(self, ink: Ink, scale: f32) -> Option<Vec<Node>> {
        let tree =
            usvg::Tree::from_str(&self.0.drawing()?, &Default::default(), &Default::default())
                .ok()?;
        let mut nodes = Vec::new();
        flatten(tree.root(), 1.0, ink, scale, &mut nodes);
        let gap = (EMOJI_SIDE - tree.size().height()) / 2.0;
        // A drawing that is less high than wide is centred in its square.
        if gap > 0.0 {
            nodes = vec![Node::transformed(
                Transform::from_translate(0.0, gap),
                nodes,
            )];
        }
        Some(nodes)
    }
}

/// Converts an emoji's tree to nodes. Twemoji are flat colours, with a few clips of one shape, so
/// they need none of `face::svg`, which needs a game.
fn flatten(group: &usvg::Group, opacity: f32, ink: Ink, scale: f32, nodes: &mut Vec<Node>) {
    let solid = |paint: &usvg::Paint, own: f32| match paint {
        usvg::Paint::Color(rgb) => Some(Colour {
            rgb: [rgb.red, rgb.green, rgb.blue],
            opacity: own * opacity,
        }),
        _ => None,
    };
    for child in group.children() {
        match child {
            usvg::Node::Group(inner) => {
                let first = nodes.len();
                flatten(inner, opacity * inner.opacity().get(), ink, scale, nodes);
                if let Some([usvg::Node::Path(clip)]) =
                    inner.clip_path().map(|clip| clip.root().children())
                    && let Some(clip) = clip.data().clone().transform(inner.abs_transform())
                {
                    let clipped = nodes.split_off(first);
                    nodes.push(Node::clipped(clip, clipped));
                }
            }
            usvg::Node::Path(shape) => {
                let Some(path) = shape.data().clone().transform(shape.abs_transform()) else {
                    continue;
                };
                let fill = shape.fill().and_then(|fill| {
                    Some((
                        Paint::Solid(solid(fill.paint(), fill.opacity().get())?),
                        fill.rule(),
                    ))
                });
                let stroke = shape.stroke().and_then(|stroke| {
                    Some((
                        solid(stroke.paint(), stroke.opacity().get())?,
                        stroke.to_tiny_skia(),
                    ))
                });
                let shape = PaintedPath {
                    path,
                    fill,
                    stroke,
                    dashes: None,
                };
                ink::draw(shape, ink, scale, nodes);
            }
            _ => {}
        }
    }
}
