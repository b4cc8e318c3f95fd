//! What a design's templates are given: `piece.design` for the piece and its look, and
//! `piece.parts` for the row.
//!
//! A design is a folder of templates that suits any columns and any size. The geometry and the
//! choices that are too involved for Jinja are here, as objects with fields and methods. Lengths
//! are in design units, which scale with the piece.

mod actions;
mod area;
mod card;
mod colour;
mod cover;
mod emblems;
mod extras;
pub mod filled;
pub mod forms;
mod links;
mod list;
mod map;
mod parts;
mod race;
mod scatter;
mod shedding;
mod suits;
mod tile;
mod typography;

use std::collections::HashMap;
use std::f64::consts::PI;
use std::fmt;
use std::sync::{Arc, OnceLock};

use minijinja::value::{Object, ObjectRepr};
use minijinja::{Environment, Error, ErrorKind, State, Value};

pub use colour::{dark, mix};
pub use cover::cover;
pub use parts::Parts;

use super::outline::safe_margin;
use super::scene::{Path, Rgb, rect};
use super::to_svg::path_data;
use crate::game::design::{Design, Role, Styling};
use crate::game::{Choice, Component, Fields, Game, Shape};
use crate::units::{MM_PER_POINT, POKER, Size};
use area::{Area, number};
use card::Card;
use emblems::Emblems;
use extras::TableWidths;
use shedding::Pack;

/// A small card's design shrinks no further than this, so that its words stay legible.
const MIN_SCALE: f64 = 0.8;
/// How far past the cut a design draws, in mm, unless the bleed is more.
const OVERRUN: f64 = 4.0;
/// The radius from which an inset outline's corner radius is derived.
const CORNER_RADIUS: f64 = 5.5;
/// A piece wider than this, for its height, is laid out sideways.
const LANDSCAPE_RATIO: f64 = 1.2;
/// How far inside the safe zone a design stays, in mm, to allow for rounding.
const SAFE_SLACK: f64 = 0.2;
/// About how many letters fit in a line of a poker card.
const LETTERS_PER_LINE: f64 = 30.0;

/// Adds the filters that designs use.
pub fn add_filters(environment: &mut Environment) {
    environment.add_filter("mix", colour::mix_filter);
}

/// `piece.design`: what all the pieces of one component share.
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
    /// Whether cards with no colour of their own get one from their name, in place of the accent.
    is_varied: bool,
    has_own_fonts: bool,
    /// Whether the design's `front.svg` lays it out.
    is_card: bool,
    is_low_ink: bool,
    /// The millimetres that a row of figures may take.
    figures_width: f64,
    /// The most figures that any of its rows has.
    most_figures: usize,
    /// Whether each column of the text gets a bullet.
    has_series: bool,
    table_widths: TableWidths,
    /// The language's quotation marks.
    quotes: [char; 2],
    emblems: Arc<Emblems>,
    /// For a shedding deck.
    pack: Option<Arc<Pack>>,
    icons: Fields,
    /// The first rows, from which `typical` is chosen.
    sample: Vec<Fields>,
    /// The card at the 80th percentile of text length.
    typical: OnceLock<Card>,
}

/// The millimetres in one design unit, and the millimetres that a row of figures may take. A design
/// is drawn for a poker card, and scales with the shorter side.
fn scale(component: &Component) -> (f64, f64) {
    let Size { width, height } = component.size;
    let min_unit = if component.is_card_like() {
        MIN_SCALE
    } else {
        0.0
    };
    let unit = (width.min(height) / POKER.width).max(min_unit);
    // A low card has no room for figures, and on a landscape one they share the width with the
    // picture.
    let width = if component.is_card_like() && height < 45.0 {
        0.0
    } else {
        width
    };
    let share = if width > LANDSCAPE_RATIO * height {
        0.54
    } else {
        1.0
    };
    (unit, (width - 17.0 * unit) * share)
}

/// The corner radius of a rectangular outline that lies `inset` inside the cut.
fn corner_radius(inset: f64) -> f64 {
    (CORNER_RADIUS - inset * 0.6).max(1.0)
}

impl Canvas {
    /// One for each component, by its name.
    pub fn all(game: &Game) -> HashMap<String, Arc<Canvas>> {
        let mut emblems: HashMap<*const Design, Arc<Emblems>> = HashMap::new();
        let mut packs: HashMap<*const Design, Arc<Pack>> = HashMap::new();
        let mut canvases = HashMap::new();
        for component in &game.components {
            let design = &component.styling.design;
            let emblems = emblems
                .entry(Arc::as_ptr(design))
                .or_insert_with(|| Arc::new(Emblems::of(game, design)));
            let mut canvas = Canvas::of(game, component, emblems.clone());
            if component.styling.is_shedding {
                let pack = packs
                    .entry(Arc::as_ptr(design))
                    .or_insert_with(|| Arc::new(Pack::of(game, design)));
                canvas.pack = Some(pack.clone());
            }
            canvases.insert(component.name.clone(), Arc::new(canvas));
        }
        canvases
    }

    fn of(game: &Game, component: &Component, emblems: Arc<Emblems>) -> Canvas {
        const SAMPLE_SIZE: usize = 40;
        let Component { styling, size, .. } = component;
        let rows = component.listed_rows();
        let (unit, figures_width) = scale(component);
        Canvas {
            styling: styling.clone(),
            component: component.name.clone(),
            size: *size,
            shape: component.shape,
            unit,
            safe: safe_margin(game, component),
            bleed: component.layout.bleed,
            accent: if game.has_accent {
                game.accent
            } else {
                styling.design.accent.0
            },
            is_varied: styling.design.varied && !game.has_accent,
            is_card: component.is_card_like()
                && component.front.is_none()
                && styling.tile.is_none(),
            has_own_fonts: !game.print.fonts.is_empty(),
            is_low_ink: game.print.is_low_ink,
            figures_width,
            most_figures: card::most_figures(component),
            has_series: card::has_series(component),
            table_widths: card::table_widths(component),
            quotes: typography::quotes_of(&game.lang),
            emblems,
            pack: None,
            icons: game.icons.clone(),
            sample: rows
                .iter()
                .take(SAMPLE_SIZE)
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

    /// The same canvas, resized to one row or one panel.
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
            is_card: self.is_card && component.is_card_like(),
            pack: self.pack.clone().filter(|_| component.is_card_like()),
            // Whether the whole deck's is known by now depends on the other threads.
            typical: OnceLock::new(),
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
            cards.sort_by_cached_key(|card| card.lines(LETTERS_PER_LINE) as usize);
            let index = cards.len().saturating_sub(1) * 4 / 5;
            cards.into_iter().nth(index).unwrap_or_default()
        })
    }

    /// The smallest font size, in units: just over six points.
    fn min_text_size(&self) -> f64 {
        6.01 * MM_PER_POINT / self.unit
    }

    /// Whether its front has a place for this, which a token's and a shedding card's never have.
    fn has_place_for(&self, role: Role) -> bool {
        self.is_card && self.pack.is_none() && self.styling.design.parts.contains(&role)
    }

    /// Whether the design draws the suits of the common pack.
    fn has_suits(&self) -> bool {
        self.styling.design.parts.contains(&Role::Suit)
    }

    /// The whole piece, in units.
    fn area(&self) -> Area {
        Area {
            x: 0.0,
            y: 0.0,
            w: self.size.width / self.unit,
            h: self.size.height / self.unit,
        }
    }

    /// The width of the plain border that hides a crooked cut. Text keeps a further 2 units from
    /// it.
    fn edge(&self) -> f64 {
        ((self.safe + SAFE_SLACK) / self.unit - 2.0)
            .max(2.8 / self.unit.clamp(MIN_SCALE, 1.0))
            .min(self.area().w.min(self.area().h) / 4.0)
    }

    /// The largest box that lies `inset` inside the cut and in the safe zone. On a round piece its
    /// aspect ratio is `aspect`.
    fn inner(&self, inset: f64, aspect: f64) -> Area {
        let area = self
            .area()
            .shrunk(inset.max((self.safe + SAFE_SLACK) / self.unit));
        // The box's diagonal is the diameter of a circle, and a little less in a hexagon.
        let round = match self.shape {
            Shape::Circle => 1.0,
            Shape::Hexagon => 0.92,
            _ => return area,
        };
        let diagonal = aspect.hypot(1.0);
        area.middle(
            area.w * round * aspect / diagonal,
            area.h * round / diagonal,
        )
    }

    /// The cut, moved inward. A rectangle's corners are rounded.
    fn outline(&self, inset: f64) -> Option<Path> {
        let whole = self.area();
        let area = self.area().shrunk(inset);
        match self.shape {
            Shape::Rectangle | Shape::Rounded => {
                let radius = corner_radius(inset).min(area.w.min(area.h) / 2.0);
                super::rounded_rect(rect(area.x, area.y, area.w, area.h), radius as f32)
            }
            shape => Some(super::outline(shape, Size::new(whole.w, whole.h), -inset)),
        }
    }

    /// The step nearest to `wanted` that goes an even number of times into an outline, so that its
    /// beads or dashes meet.
    fn pitch(&self, inset: f64, wanted: f64) -> f64 {
        let Area { w, h, .. } = self.area().shrunk(inset);
        let length = match self.shape {
            // Ramanujan's approximation of the perimeter of an ellipse.
            Shape::Circle => PI * (1.5 * (w + h) - ((3.0 * w + h) * (w + 3.0 * h)).sqrt() / 2.0),
            Shape::Hexagon => 2.0 * 3f64.sqrt() * w.min(h),
            // Each rounded corner replaces two radii with a quarter circle.
            _ => 2.0 * (w + h) - (8.0 - 2.0 * PI) * corner_radius(inset),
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
            "is_low_ink" => self.is_low_ink.into(),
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
            "size" => at(0)?.max(self.min_text_size()).into(),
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

    /// Stands for the canvas in the key of a filled picture, so it has all that such a picture can
    /// read of it.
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
