//! A rectangle that a template can inset and cut up, so that a layout needs no arithmetic.

use std::fmt;
use std::sync::Arc;

use minijinja::value::{Object, ObjectRepr};
use minijinja::{Error, ErrorKind, State, Value};

use crate::game::part::plane::Bounds;

/// The fields have the names that templates use.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Area {
    pub x: f64,
    pub y: f64,
    pub w: f64,
    pub h: f64,
}

impl Area {
    pub fn new(x: f64, y: f64, w: f64, h: f64) -> Area {
        Area { x, y, w, h }
    }

    pub fn centred_at([x, y]: [f64; 2], w: f64, h: f64) -> Area {
        Area::new(x, y, 0.0, 0.0).middle(w, h)
    }

    /// Moves each side inward. The result keeps a positive size, so that it can still be a text
    /// frame.
    pub fn inset(self, left: f64, top: f64, right: f64, bottom: f64) -> Area {
        const MIN_SIDE: f64 = 0.01;
        let w = (self.w - left - right).max(MIN_SIDE);
        let h = (self.h - top - bottom).max(MIN_SIDE);
        Area {
            x: self.x + left,
            y: self.y + top,
            w,
            h,
        }
    }

    pub fn shrunk(self, by: f64) -> Area {
        self.inset(by, by, by, by)
    }

    /// An area of this size with the same centre.
    pub fn middle(self, w: f64, h: f64) -> Area {
        Area {
            x: self.x + (self.w - w) / 2.0,
            y: self.y + (self.h - h) / 2.0,
            w,
            h,
        }
    }

    /// The strip of this depth along a side, and the rest. `None` if `side` names no side.
    pub fn cut(self, side: &str, depth: f64) -> Option<[Area; 2]> {
        let across = self.w - depth;
        let down = self.h - depth;
        Some(match side {
            "top" => [
                self.inset(0.0, 0.0, 0.0, down),
                self.inset(0.0, depth, 0.0, 0.0),
            ],
            "bottom" => [
                self.inset(0.0, down, 0.0, 0.0),
                self.inset(0.0, 0.0, 0.0, depth),
            ],
            "left" => [
                self.inset(0.0, 0.0, across, 0.0),
                self.inset(depth, 0.0, 0.0, 0.0),
            ],
            "right" => [
                self.inset(across, 0.0, 0.0, 0.0),
                self.inset(0.0, 0.0, depth, 0.0),
            ],
            _ => return None,
        })
    }

    /// `count` cells, in rows of `across`, with `gap` between them. A short last row is centred.
    pub fn grid(self, count: usize, across: usize, gap: f64) -> impl Iterator<Item = Area> {
        let across = across.max(1);
        let down = count.div_ceil(across);
        let step = (self.w + gap) / across as f64;
        let rise = (self.h + gap) / down as f64;
        (0..count).map(move |index| {
            let row = index / across;
            let column = index % across;
            let spare = ((row + 1) * across).saturating_sub(count) as f64 / 2.0;
            Area {
                x: self.x + (column as f64 + spare) * step,
                y: self.y + row as f64 * rise,
                w: step - gap,
                h: rise - gap,
            }
        })
    }

    /// A template's argument as an area.
    pub fn of(value: Option<&Value>) -> Result<Area, Error> {
        let area = value.and_then(Value::downcast_object_ref::<Area>).copied();
        area.ok_or_else(|| Error::new(ErrorKind::InvalidOperation, "an area is needed here"))
    }
}

impl From<Bounds> for Area {
    fn from(bounds: Bounds) -> Area {
        let size = bounds.size();
        Area::new(bounds.min[0], bounds.min[1], size.width, size.height)
    }
}

impl From<Area> for Value {
    fn from(area: Area) -> Value {
        Value::from_object(area)
    }
}

/// A template's argument as a number of sane size.
pub fn number(value: Option<&Value>) -> Result<f64, Error> {
    let number = value
        .and_then(|value| f64::try_from(value.clone()).ok())
        .filter(|number| number.abs() < 1e6);
    number.ok_or_else(|| Error::new(ErrorKind::InvalidOperation, "a number is needed here"))
}

/// Formats with two decimals, through integers. Formatting floats is slow, and each card has
/// dozens.
pub struct Rounded(pub f64);

impl fmt::Display for Rounded {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let mut text = String::new();
        self.add_to(&mut text);
        f.write_str(&text)
    }
}

impl Rounded {
    pub fn hundredths(&self) -> i64 {
        (self.0 * 100.0).round() as i64
    }

    fn add_to(&self, text: &mut String) {
        let hundredths = self.hundredths();
        let mut digits = [0; 20];
        let mut count = 0;
        let mut size = hundredths.unsigned_abs();
        // Least significant first, and at least the three digits of `0.00`.
        while size > 0 || count < 3 {
            digits[count] = b'0' + (size % 10) as u8;
            size /= 10;
            count += 1;
        }
        if hundredths < 0 {
            text.push('-');
        }
        for place in (0..count).rev() {
            if place == 1 {
                text.push('.');
            }
            text.push(digits[place].into());
        }
    }
}

impl Area {
    /// Its four numbers as XML attributes: each after one of `prefixes`, and then a closing quote.
    fn attributes(self, prefixes: [&str; 4]) -> Value {
        let mut text = String::with_capacity(64);
        for (prefix, number) in prefixes.into_iter().zip([self.x, self.y, self.w, self.h]) {
            text += prefix;
            Rounded(number).add_to(&mut text);
        }
        Value::from_safe_string(text + "\"")
    }
}

impl Object for Area {
    fn repr(self: &Arc<Self>) -> ObjectRepr {
        ObjectRepr::Plain
    }

    /// The fields that templates read. `rect` and `frame` are ready-made XML attributes.
    fn get_value(self: &Arc<Self>, key: &Value) -> Option<Value> {
        let Area { x, y, w, h } = **self;
        Some(match key.as_str()? {
            "x" => x.into(),
            "y" => y.into(),
            "w" => w.into(),
            "h" => h.into(),
            "x2" => (x + w).into(),
            "y2" => (y + h).into(),
            "cx" => (x + w / 2.0).into(),
            "cy" => (y + h / 2.0).into(),
            "short" => w.min(h).into(),
            "long" => w.max(h).into(),
            "square" => self.middle(w.min(h), w.min(h)).into(),
            "centre" => format!(
                "translate({} {})",
                Rounded(x + w / 2.0),
                Rounded(y + h / 2.0)
            )
            .into(),
            "rect" => self.attributes(["x=\"", "\" y=\"", "\" width=\"", "\" height=\""]),
            "frame" => self.attributes(["data-frame=\"", " ", " ", " "]),
            _ => return None,
        })
    }

    fn call_method(
        self: &Arc<Self>,
        _: &State,
        method: &str,
        arguments: &[Value],
    ) -> Result<Value, Error> {
        const MAX_CELLS: f64 = 1000.0;
        let at = |index: usize| number(arguments.get(index));
        let area = match (method, arguments.len()) {
            ("inset", 1) => self.shrunk(at(0)?),
            ("inset", 2) => self.inset(at(0)?, at(1)?, at(0)?, at(1)?),
            ("inset", _) => self.inset(at(0)?, at(1)?, at(2)?, at(3)?),
            ("middle", _) => self.middle(at(0)?, at(1)?),
            ("moved", _) => Area {
                x: self.x + at(0)?,
                y: self.y + at(1)?,
                ..**self
            },
            ("columns", _) => {
                let count = at(0)?.min(MAX_CELLS) as usize;
                return Ok(self.grid(count, count, at(1)?).map(Value::from).collect());
            }
            _ => {
                // `top(5)` gives the strip, and `cut_top(5)` both the strip and the rest.
                let side = method.trim_start_matches("cut_");
                let [strip, rest] = self.cut(side, at(0)?).ok_or(ErrorKind::UnknownMethod)?;
                if method.starts_with("cut_") {
                    return Ok([strip, rest].into_iter().map(Value::from).collect());
                }
                strip
            }
        };
        Ok(area.into())
    }

    /// As a `viewBox`.
    fn render(self: &Arc<Self>, f: &mut fmt::Formatter) -> fmt::Result {
        write!(
            f,
            "{} {} {} {}",
            Rounded(self.x),
            Rounded(self.y),
            Rounded(self.w),
            Rounded(self.h)
        )
    }
}
