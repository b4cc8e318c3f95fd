//! The bytes of a content stream. They are written directly: typed operations took ten times as
//! long.

use usvg::tiny_skia_path::Point;

use crate::face::scene::{Path, PathSegment, Rgb, Transform};

/// A content stream under construction.
#[derive(Default)]
pub struct ContentBytes(pub Vec<u8>);

impl ContentBytes {
    /// Writes five or six significant digits, which is finer than any printer at any scale, then a
    /// space. It runs for every coordinate, and so avoids `format!`.
    pub fn number(&mut self, number: f32) {
        let (decimals, scale) = match number.abs() {
            0.0 => return self.0.extend(b"0 "),
            size if size == f32::from(size as u16) => (0, 1.0),
            ..0.01 => (8, 1e8),
            ..1.0 => (5, 1e5),
            ..10.0 => (4, 1e4),
            ..1000.0 => (3, 1e3),
            _ => (2, 1e2),
        };
        let mut units = (f64::from(number.abs().min(2e9)) * scale + 0.5) as u64;
        let mut digits = [b' '; 24];
        let mut start = 23;
        if units == 0 || number.is_nan() {
            return self.0.extend(b"0 ");
        }
        // The digits are written from the right, without trailing zeros.
        let mut put = |byte: u8| {
            start -= 1;
            digits[start] = byte;
        };
        let mut has_fraction = false;
        for _ in 0..decimals {
            has_fraction |= !units.is_multiple_of(10);
            if has_fraction {
                put(b'0' + (units % 10) as u8);
            }
            units /= 10;
        }
        if has_fraction {
            put(b'.');
        }
        while units > 0 {
            put(b'0' + (units % 10) as u8);
            units /= 10;
        }
        if number < 0.0 {
            put(b'-');
        }
        self.0.extend(&digits[start..]);
    }

    /// An operator after its numeric operands, and a new line.
    pub fn op(&mut self, numbers: &[f32], operator: &str) {
        for number in numbers {
            self.number(*number);
        }
        self.0.extend(operator.as_bytes());
        self.0.push(b'\n');
    }

    /// A name operand. Ours are ASCII letters, digits and underscores, and need no escapes.
    pub fn name(&mut self, name: &str) {
        self.0.push(b'/');
        self.0.extend(name.as_bytes());
        self.0.push(b' ');
    }

    /// Concatenates a transform, unless it is the identity.
    pub fn transform(&mut self, transform: Transform) {
        let Transform {
            sx,
            ky,
            kx,
            sy,
            tx,
            ty,
        } = transform;
        if !transform.is_identity() {
            self.op(&[sx, ky, kx, sy, tx, ty], "cm");
        }
    }

    /// Grey is written as grey, so that a printer uses only black ink for it.
    pub fn colour(&mut self, rgb: Rgb, grey_operator: &str, operator: &str) {
        // Rounded up to four decimals, so that a reader that truncates gets the same byte back.
        let channels = rgb.map(|channel| (f32::from(channel) / 0.0255).ceil() / 1e4);
        if rgb == [rgb[0]; 3] {
            self.op(&channels[..1], grey_operator)
        } else {
            self.op(&channels, operator)
        }
    }

    /// Constructs a path, for a painting or clipping operator to follow.
    pub fn path(&mut self, path: &Path) {
        let mut start = Point::zero();
        let mut last = Point::zero();
        for segment in path.segments() {
            last = match segment {
                PathSegment::MoveTo(to) => {
                    self.op(&[to.x, to.y], "m");
                    start = to;
                    to
                }
                PathSegment::LineTo(to) => {
                    self.op(&[to.x, to.y], "l");
                    to
                }
                PathSegment::QuadTo(control, to) => {
                    // PDF has only cubic curves, so the degree is raised.
                    let from = last;
                    let third = |end: f32, control: f32| (end + 2.0 * control) / 3.0;
                    self.op(
                        &[
                            third(from.x, control.x),
                            third(from.y, control.y),
                            third(to.x, control.x),
                            third(to.y, control.y),
                            to.x,
                            to.y,
                        ],
                        "c",
                    );
                    to
                }
                PathSegment::CubicTo(first, second, to) => {
                    self.op(&[first.x, first.y, second.x, second.y, to.x, to.y], "c");
                    to
                }
                PathSegment::Close => {
                    self.op(&[], "h");
                    start
                }
            };
        }
    }

    /// One glyph's number, inside a string.
    pub fn glyph(&mut self, code: u16) {
        let is_escaped = |byte: u8| matches!(byte, b'(' | b')' | b'\\' | b'\r');
        if !code.to_be_bytes().into_iter().any(is_escaped) {
            return self.0.extend(code.to_be_bytes());
        }
        for byte in code.to_be_bytes() {
            match byte {
                b'(' | b')' | b'\\' => self.0.extend([b'\\', byte]),
                b'\r' => self.0.extend(b"\\r"),
                _ => self.0.push(byte),
            }
        }
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn numbers_are_short_and_never_in_exponent_form() {
        let mut syntax = super::ContentBytes::default();
        syntax.op(
            &[
                0.0,
                -0.0,
                1.0,
                -0.5,
                63.5,
                100.0,
                2.834_645_7,
                0.000_125,
                1e30,
                -1e-20,
            ],
            "x",
        );
        assert_eq!(
            String::from_utf8(syntax.0).unwrap(),
            "0 0 1 -.5 63.5 100 2.8346 .000125 2000000000 0 x\n"
        );
    }
}
