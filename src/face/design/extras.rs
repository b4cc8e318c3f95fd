//! A card's table and small print, which lie under its text.

use minijinja::{Value, context};

use super::area::Area;
use super::card::{Card, width};

/// In ems: a letter's usual width, and the heights of a table's row and a line of small print.
const LETTER_WIDTH: f64 = 0.56;
const ROW_HEIGHT: f64 = 1.42;
const SMALL_LINE_HEIGHT: f64 = 1.15;
/// A table's usual size of type, and the room above it, in units.
const TABLE_SIZE: f64 = 3.0;
const GAP: f64 = 0.8;
/// The most of the text's area that these take from a card that has text.
const MAX_SHARE: f64 = 0.68;

/// The table's longest heading and value on any card of a deck, in letters.
#[derive(Clone, Copy, Debug, Default)]
pub struct TableWidths {
    pub label: usize,
    pub value: usize,
}

/// Lays out one card's extras at a given width.
pub struct Extras<'a> {
    pub card: &'a Card,
    pub widths: TableWidths,
    /// Six points.
    pub min_size: f64,
}

impl Extras<'_> {
    /// Short pairs stand two abreast, unless they are few.
    fn columns(&self, wide: f64) -> usize {
        let pair =
            (self.widths.label + self.widths.value + 3) as f64 * LETTER_WIDTH * self.min_size;
        if self.card.table.len() > 3 && 2.0 * pair <= wide {
            2
        } else {
            1
        }
    }

    fn rows(&self, wide: f64) -> f64 {
        self.card.table.len().div_ceil(self.columns(wide)) as f64
    }

    fn small_height(&self, wide: f64) -> f64 {
        if self.card.small.is_empty() {
            return 0.0;
        }
        // Words do not fill a line, and an address breaks in few places.
        let letters = (wide / (self.min_size * LETTER_WIDTH) - 4.0).max(1.0);
        let lines = (width(&self.card.small) as f64 / letters).ceil();
        let slack = if lines > 1.0 { 1.0 } else { 0.0 };
        (lines + slack) * self.min_size * SMALL_LINE_HEIGHT + GAP
    }

    /// The height that they would like.
    pub fn height(&self, wide: f64) -> f64 {
        self.height_at(wide, TABLE_SIZE.max(self.min_size))
    }

    fn height_at(&self, wide: f64, size: f64) -> f64 {
        let gap = if self.card.table.is_empty() { 0.0 } else { GAP };
        self.rows(wide) * size * ROW_HEIGHT + gap + self.small_height(wide)
    }

    /// The text's part of `area`, and theirs. The table shrinks for a long text.
    pub fn split(&self, area: Area, text_height: f64) -> [Area; 2] {
        let wanted = self.height(area.w);
        if wanted == 0.0 {
            return [area, Area { h: 0.0, ..area }];
        }
        let share = if text_height > 0.0 { MAX_SHARE } else { 1.0 };
        let spare = (area.h - text_height).min(area.h * share);
        let height = wanted
            .min(spare)
            .max(self.height_at(area.w, self.min_size * 0.86));
        let [extras, text] = area
            .cut("bottom", height.min(area.h))
            .expect("it is a side");
        [text, extras]
    }

    /// Each has an `area`, and is a `stripe` behind a row or has `text`, `size`, `weight` and `align`.
    pub fn cells(&self, area: Area) -> Value {
        let mut cells = Vec::new();
        let [foot, table] = area
            .cut("bottom", self.small_height(area.w))
            .expect("it is a side");
        let text = |area: Area, text: &str, size: f64, weight: u16, align: &str| {
            context! { area => Value::from(area), text, size, weight, align }
        };
        if !self.card.small.is_empty() {
            cells.push(text(
                foot.inset(0.0, GAP / 2.0, 0.0, 0.0),
                &self.card.small,
                self.min_size,
                400,
                "center",
            ));
        }
        let across = self.columns(area.w);
        let table = table.inset(0.0, GAP, 0.0, 0.0);
        let height = table.h / self.rows(area.w).max(1.0);
        let wide = table.w / across as f64;
        let letters = (self.widths.label + self.widths.value + 2) as f64;
        let size = (height / ROW_HEIGHT)
            .min(wide / letters / LETTER_WIDTH)
            .max(self.min_size);
        for (index, (label, value)) in self.card.table.iter().enumerate() {
            let (row, column) = (index / across, index % across);
            let place = Area::new(
                table.x + column as f64 * wide,
                table.y + row as f64 * height,
                wide,
                height,
            );
            if column == 0 && row % 2 == 0 {
                cells.push(
                    context! { area => Value::from(Area { w: table.w, ..place }), stripe => true },
                );
            }
            let place = place.inset(0.8, 0.0, 0.8, 0.0);
            let own = [label, value].map(|text| width(text) as f64 + 1.0);
            let [left, right] = place
                .cut("left", place.w * own[0] / (own[0] + own[1] * 1.1))
                .expect("it is a side");
            cells.push(text(left, label, size, 400, "start"));
            cells.push(text(right, value, size, 700, "end"));
        }
        cells.into()
    }
}
