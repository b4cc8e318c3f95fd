//! Lengths and sizes. Everything past this module is in millimetres.
//!
//! The parsers accept what people type: a decimal comma, Cyrillic units, and named sizes.

use std::fmt;

pub const MM_PER_INCH: f64 = 25.4;
pub const MM_PER_POINT: f64 = MM_PER_INCH / 72.0;

/// Longer than any table, and short enough that no later product of lengths overflows.
const MAX_LENGTH: f64 = 1e6;

/// The card sizes that `size` accepts by name.
pub const PIECE_SIZES: &[(&str, Size)] = &[
    ("poker", Size::new(63.5, 88.9)),
    ("bridge", Size::new(57.15, 88.9)),
    ("tarot", Size::new(69.85, 120.65)),
    ("jumbo", Size::new(88.9, 139.7)),
    ("mini-us", Size::new(41.0, 63.0)),
    ("mini-euro", Size::new(44.0, 67.0)),
    ("euro", Size::new(59.0, 92.0)),
    ("business", Size::new(50.8, 88.9)),
];

/// The paper sizes that `print.paper` accepts by name, in portrait.
pub const PAPERS: &[(&str, Size)] = &[
    ("a4", Size::new(210.0, 297.0)),
    ("a3", Size::new(297.0, 420.0)),
    ("a5", Size::new(148.0, 210.0)),
    ("letter", Size::new(215.9, 279.4)),
    ("legal", Size::new(215.9, 355.6)),
    ("tabloid", Size::new(279.4, 431.8)),
];

pub const POKER: Size = PIECE_SIZES[0].1;
pub const A4: Size = PAPERS[0].1;
pub const LETTER: Size = PAPERS[3].1;

/// A width and a height in millimetres.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Size {
    pub width: f64,
    pub height: f64,
}

impl Size {
    pub const fn new(width: f64, height: f64) -> Size {
        Size { width, height }
    }

    /// Rotated by a quarter turn.
    pub fn rotated(self) -> Size {
        Size::new(self.height, self.width)
    }

    /// Rotated, if need be, so that it is no wider than it is tall.
    pub fn portrait(self) -> Size {
        if self.width > self.height {
            self.rotated()
        } else {
            self
        }
    }

    /// Whether the two are equal to within a hundredth of a millimetre.
    pub fn matches(self, other: Size) -> bool {
        const TOLERANCE: f64 = 0.01;
        (self.width - other.width).abs() < TOLERANCE
            && (self.height - other.height).abs() < TOLERANCE
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} × {} mm", rounded(self.width), rounded(self.height))
    }
}

/// Rounds to a hundredth, for messages and JSON.
pub fn rounded(length: f64) -> f64 {
    (length * 100.0).round() / 100.0
}

/// Reads `3mm`, `0,3 cm`, `0.125in`, `9pt` or a bare number of millimetres.
pub fn parse_length(text: &str) -> Option<f64> {
    let (number, unit) = split_unit(text)?;
    checked_length(number * unit.unwrap_or(1.0))
}

/// Rounds to a nanometre. `None` if the length is too large or not a number.
pub fn checked_length(mm: f64) -> Option<f64> {
    // Rounding makes 2.5in and 63.5mm the same number.
    (mm.abs() <= MAX_LENGTH).then(|| (mm * 1e6).round() / 1e6)
}

/// Reads a name, `63x88mm`, `2.5in x 3.5in`, or one length for both sides.
pub fn parse_size(text: &str, names: &[(&str, Size)]) -> Option<Size> {
    let text = text.trim().to_lowercase();
    if let Some((_, size)) = names.iter().find(|(name, _)| *name == text) {
        return Some(*size);
    }
    // The second letter is Cyrillic.
    let Some((width, height)) = text.split_once(['x', 'х', '×', '*']) else {
        return parse_length(&text).map(|side| Size::new(side, side));
    };
    let (width, width_unit) = split_unit(width)?;
    let (height, height_unit) = split_unit(height)?;
    // A side without a unit takes the other side's.
    Some(Size::new(
        checked_length(width * width_unit.or(height_unit).unwrap_or(1.0))?,
        checked_length(height * height_unit.or(width_unit).unwrap_or(1.0))?,
    ))
}

/// Splits `2.5in` into its number and, if it has a unit, the millimetres in that unit.
fn split_unit(text: &str) -> Option<(f64, Option<f64>)> {
    const UNITS: &[(&str, f64)] = &[
        ("mm", 1.0),
        ("cm", 10.0),
        ("in", MM_PER_INCH),
        ("pt", MM_PER_POINT),
        ("мм", 1.0),
        ("см", 10.0),
    ];
    let text = text.trim().to_lowercase();
    let (number, unit) = UNITS
        .iter()
        .find_map(|(name, mm)| Some((text.strip_suffix(name)?, Some(*mm))))
        .unwrap_or((&text, None));
    Some((number.trim().replace(',', ".").parse().ok()?, unit))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lengths_are_read_as_people_type_them() {
        for (text, mm) in [
            ("3", 3.0),
            ("0,3 CM", 3.0),
            ("2.5in", 63.5),
            ("72pt", 25.4),
            ("-1.5mm", -1.5),
        ] {
            assert_eq!(parse_length(text), Some(mm), "{text}");
        }
        for text in ["nan", "inf", "5 furlongs", "", "mm", "1e400", "1,2,3"] {
            assert_eq!(parse_length(text), None, "{text}");
        }
    }

    #[test]
    fn a_size_shares_its_unit() {
        for text in ["Poker", "2.5x3.5in", "63,5 × 88,9 mm", "6.35cm x 3.5in"] {
            assert_eq!(parse_size(text, PIECE_SIZES), Some(POKER), "{text}");
        }
        assert_eq!(parse_size("2cm", PIECE_SIZES), Some(Size::new(20.0, 20.0)));
    }
}
