//! What a design's templates are given: `piece.design` for the piece and its look, and `piece.parts` for the row.

mod area;
mod card;
mod colour;
mod cover;
pub mod filled;
pub mod forms;
mod links;
mod marks;
mod parts;
mod suits;

use std::collections::HashMap;
use std::f64::consts::PI;
use std::fmt;
use std::sync::{Arc, OnceLock};

use minijinja::value::{Object, ObjectRepr};
use minijinja::{Environment, Error, ErrorKind, State, Value};

pub use colour::dark;
pub use cover::cover;
pub use parts::Parts;

use super::scene::{Path, Rgb, rect};
use super::to_svg::path_data;
use crate::game::design::{Design, Role, Styling};
use crate::game::{Choice, Component, ComponentKind, Fields, Game, Shape};
use crate::units::{MM_PER_POINT, POKER, Size};
use area::{Area, number};
use card::Card;
use marks::Marks;

/// A small card's design shrinks no further than this, so that its words stay legible.
const LEAST_SCALE: f64 = 0.8;
/// How far past the cut a design draws, in mm, unless the bleed is more.
const OVERRUN: f64 = 4.0;
/// The radius that the cut's corners would have, to be concentric with an outline's.
const CORNER: f64 = 5.5;

pub fn add_filters(environment: &mut Environment) {
    environment.add_filter("mix", colour::mix_filter);
}

/// What all the pieces of one component share.
#[derive(Clone, Debug)]
pub struct Canvas {
    styling: Arc<Styling>,
    component: String,
    size: Size,
    shape: Shape,
    /// The millimetres in one unit. A poker card's is 1.
    unit: f64,
    safe: f64,
    bleed: f64,
    accent: Rgb,
    is_varied: bool,
    has_own_fonts: bool,
    figures_width: f64,
    marks: Arc<Marks>,
    icons: Fields,
    /// Some of the rows, and the one of them that says more than most.
    sample: Vec<Fields>,
    typical: OnceLock<Card>,
}

/// The millimetres in one unit, and those that a row of figures may take.
fn scale(component: &Component) -> (f64, f64) {
    let Size { width, height } = component.size;
    let unit = (width.min(height) / POKER.width).max(if component.is_card_like() {
        LEAST_SCALE
    } else {
        0.0
    });
    // On a card that lies on its side they share the width with the picture, and a low one has no room for them.
    let width = if component.is_card_like() && height < 45.0 {
        0.0
    } else {
        width
    };
    (
        unit,
        (width - 17.0 * unit) * if width > 1.2 * height { 0.54 } else { 1.0 },
    )
}

impl Canvas {
    /// One for each component, by its name.
    pub fn all(game: &Game) -> HashMap<String, Arc<Canvas>> {
        let mut marks: HashMap<*const Design, Arc<Marks>> = HashMap::new();
        let canvas = |component: &Component| {
            let design = &component.styling.design;
            let marks = marks
                .entry(Arc::as_ptr(design))
                .or_insert_with(|| Arc::new(Marks::of(game, design)));
            (
                component.name.clone(),
                Arc::new(Canvas::of(game, component, marks.clone())),
            )
        };
        game.components.iter().map(canvas).collect()
    }

    fn of(game: &Game, component: &Component, marks: Arc<Marks>) -> Canvas {
        const SAMPLE: usize = 40;
        let Component { styling, size, .. } = component;
        let rows = component.listed_rows();
        let (unit, figures_width) = scale(component);
        Canvas {
            styling: styling.clone(),
            component: component.name.clone(),
            size: *size,
            shape: component.shape,
            unit,
            safe: if component.kind == ComponentKind::Deck {
                game.print.safe
            } else {
                0.0
            },
            bleed: component.layout.bleed,
            accent: if game.has_accent {
                game.accent
            } else {
                styling.design.accent.0
            },
            is_varied: styling.design.varied && !game.has_accent,
            has_own_fonts: !game.print.fonts.is_empty(),
            figures_width,
            marks,
            icons: game.icons.clone(),
            sample: rows
                .iter()
                .take(SAMPLE)
                .map(|row| row.fields.clone())
                .collect(),
            typical: OnceLock::new(),
        }
    }

    /// For a panel that is no piece, and has no rows.
    fn blank(game: &Game, design: &Arc<Design>, size: Size, unit: f64) -> Canvas {
        let styling = Arc::new(Styling {
            design: design.clone(),
            ..Styling::default()
        });
        let like = Component {
            styling,
            size,
            shape: Shape::Rectangle,
            ..game.components[0].clone()
        };
        Canvas {
            unit,
            safe: 0.0,
            sample: Vec::new(),
            ..Canvas::of(game, &like, Arc::default())
        }
    }

    /// Itself, at the size of one row or of one panel.
    pub fn fitted(self: &Arc<Self>, component: &Component) -> Arc<Canvas> {
        let size = component.size;
        let shape = component.shape;
        let (unit, figures_width) = scale(component);
        if (size, shape) == (self.size, self.shape) {
            return self.clone();
        }
        Arc::new(Canvas {
            size,
            shape,
            unit,
            figures_width,
            ..(**self).clone()
        })
    }

    fn typical(&self) -> &Card {
        self.typical.get_or_init(|| {
            let mut cards: Vec<Card> = self
                .sample
                .iter()
                .map(|fields| Card::of(fields, self))
                .collect();
            cards.sort_by_cached_key(|card| card.lines(30.0) as usize);
            let index = cards.len().saturating_sub(1) * 4 / 5;
            cards.into_iter().nth(index).unwrap_or_default()
        })
    }

    /// Six points, in units.
    fn least_text(&self) -> f64 {
        6.01 * MM_PER_POINT / self.unit
    }

    fn has_suits(&self) -> bool {
        self.styling.design.parts.contains(&Role::Suit)
    }

    fn area(&self) -> Area {
        Area {
            x: 0.0,
            y: 0.0,
            w: self.size.width / self.unit,
            h: self.size.height / self.unit,
        }
    }

    /// The plain border that hides a crooked cut. Words keep a further 2 units from it.
    fn edge(&self) -> f64 {
        ((self.safe + 0.2) / self.unit - 2.0)
            .max(2.8 / self.unit.clamp(LEAST_SCALE, 1.0))
            .min(self.area().w.min(self.area().h) / 4.0)
    }

    /// The largest box of this shape, as width over height, that lies `inset` inside the cut and in the safe zone.
    fn inner(&self, inset: f64, shape: f64) -> Area {
        let area = self.area().shrunk(inset.max((self.safe + 0.2) / self.unit));
        let round = match self.shape {
            Shape::Circle => 1.0,
            Shape::Hexagon => 0.92,
            _ => return area,
        };
        let slant = shape.hypot(1.0);
        area.middle(area.w * round * shape / slant, area.h * round / slant)
    }

    /// The cut, moved inward. A rectangle's corners are rounded.
    fn outline(&self, inset: f64) -> Option<Path> {
        let whole = self.area();
        let area = self.area().shrunk(inset);
        match self.shape {
            Shape::Rectangle | Shape::Rounded => {
                let radius = (CORNER - inset * 0.6)
                    .max(1.0)
                    .min(area.w.min(area.h) / 2.0);
                super::rounded_rect(rect(area.x, area.y, area.w, area.h), radius as f32)
            }
            shape => Some(super::outline(shape, Size::new(whole.w, whole.h), -inset)),
        }
    }

    /// The step nearest to `wanted` that goes evenly into an outline, so that its beads or dashes meet.
    fn pitch(&self, inset: f64, wanted: f64) -> f64 {
        let Area { w, h, .. } = self.area().shrunk(inset);
        let length = match self.shape {
            Shape::Circle => PI * (1.5 * (w + h) - ((3.0 * w + h) * (w + 3.0 * h)).sqrt() / 2.0),
            Shape::Hexagon => 2.0 * 3f64.sqrt() * w.min(h),
            _ => 2.0 * (w + h) - (8.0 - 2.0 * PI) * (CORNER - inset * 0.6).max(1.0),
        };
        length / (2.0 * (length / wanted.max(0.1) / 2.0).round().max(1.0))
    }

    /// The place for the game's title, which on a poker card is `w` by `h`.
    fn plate(&self, w: f64, h: f64) -> Area {
        let area = self.area();
        let room = self.inner(self.edge() + 2.0, 2.5);
        // A strip, such as a box's side, is mostly title.
        let w = if area.w > 2.5 * area.h {
            (area.w * 0.55).max(w)
        } else {
            w
        };
        area.middle(w.min(room.w * 0.74), h.min(room.h * 0.8))
    }
}

impl Object for Canvas {
    fn repr(self: &Arc<Self>) -> ObjectRepr {
        ObjectRepr::Plain
    }

    fn get_value(self: &Arc<Self>, key: &Value) -> Option<Value> {
        let design = &self.styling.design;
        // With no family named, text takes the game's own font.
        let font = |family: &str| {
            if self.has_own_fonts || family.is_empty() {
                "sans-serif".into()
            } else {
                family.into()
            }
        };
        Some(match key.as_str()? {
            "name" => design.name.as_str().into(),
            "area" => self.area().into(),
            "panel" => self.area().shrunk(self.edge()).into(),
            "bled" => self
                .area()
                .shrunk(-self.bleed.max(OVERRUN) / self.unit)
                .into(),
            "edge" => self.edge().into(),
            "unit" => self.unit.into(),
            "shape" => self.shape.name().into(),
            "ink" => colour::hex(design.ink.0).into(),
            "paper" => colour::hex(design.paper.0).into(),
            "accent" => colour::hex(self.accent).into(),
            "dark" => colour::hex(colour::dark(self.accent)).into(),
            "on" => colour::hex(colour::on(self.accent, design.ink.0)).into(),
            "colours" => design
                .colours
                .values()
                .map(|colour| colour::hex(colour.0))
                .collect(),
            "title_font" => font(&design.title_font),
            "title_weight" => design.title_weight.into(),
            "text_font" => font(&design.text_font),
            _ => return None,
        })
    }

    fn call_method(
        self: &Arc<Self>,
        _: &State,
        method: &str,
        arguments: &[Value],
    ) -> Result<Value, Error> {
        let at = |index| number(arguments.get(index));
        Ok(match method {
            "size" => at(0)?.max(self.least_text()).into(),
            "inner" => self.inner(at(0)?, at(1)?).into(),
            "outline" => self
                .outline(at(0)?)
                .map(|path| path_data(&path))
                .unwrap_or_default()
                .into(),
            "pitch" => self.pitch(at(0)?, at(1)?).into(),
            "plate" => self.plate(at(0)?, at(1)?).into(),
            _ => return Err(ErrorKind::UnknownMethod.into()),
        })
    }

    /// All that a picture which is given this could tell of it.
    fn render(self: &Arc<Self>, f: &mut fmt::Formatter) -> fmt::Result {
        let lengths = [
            self.size.width,
            self.size.height,
            self.unit,
            self.safe,
            self.bleed,
        ]
        .map(f64::to_bits);
        write!(
            f,
            "{} {lengths:x?} {}",
            self.styling.design.folder,
            self.shape.name()
        )
    }
}
