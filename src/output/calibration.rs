//! A sheet from which to read a printer's scale and back offset.
//!
//! The front has two long lines. The back has a row of short ones across each, half a millimetre
//! apart. Against the light one of them falls on the long line, and its label is how far the backs
//! must move.

use super::draw::{GREY, HAIRLINE, centred_text, lines};
use super::pdf::{Document, Duplex, Page};
use crate::face::scene::{Colour, Node};
use crate::sheet::{Area, Axis, Hinge, Line, Point, X, Y};
use crate::units::{MM_PER_INCH, Size};

/// The sheet's drawing fits this paper.
pub const SMALLEST_PAPER: Size = Size::new(148.0, 210.0);

/// Offsets run from minus to plus this many steps.
const STEPS: i32 = 10;
/// The difference in offset from one step to the next, in millimetres.
const STEP: f64 = 0.5;
/// Bold enough to show through card.
const LINE_WIDTH: f32 = 0.35;
const TEXT_SIZE: f32 = 3.2;
const TEXT_WIDTH: f64 = 134.0;
const LINE_HEIGHT: f64 = 5.0;

const SCALE_HELP: &[&str] = &[
    "Measure the upper ruler with a real one. Its length in millimetres is \
     your printer's scale",
    "in per cent. If that is not 100, or the lower one is not 4 inches, \
     print again at \"Actual size\".",
];
const OFFSET_HELP: &[&str] = &[
    "Hold the sheet against a window, with this side towards you.",
    "Two long lines show through from the front.",
    "In each row of steps, find the step that lies on the long line.",
    "Copy the two numbers, with their signs, into your game file:",
    "",
    "[print]",
    "back_offset = [\"A mm\", \"B mm\"]",
    "",
    "If a line falls between two steps, take either number.",
];

/// A scale to check against a real ruler.
struct Ruler {
    unit: &'static str,
    /// The number of spaces between ticks, and the length of one in millimetres.
    spaces: u32,
    space: f64,
    spaces_per_unit: u32,
    spaces_per_label: u32,
}

const MILLIMETRES: Ruler = Ruler {
    unit: "mm",
    spaces: 100,
    space: 1.0,
    spaces_per_unit: 1,
    spaces_per_label: 10,
};
const INCHES: Ruler = Ruler {
    unit: "in",
    spaces: 32,
    space: MM_PER_INCH / 8.0,
    spaces_per_unit: 8,
    spaces_per_label: 8,
};

/// A row of steps that measures the offset along `axis`.
struct Gauge {
    name: &'static str,
    axis: Axis,
    /// Where its zero lies on the back page.
    centre: Point,
    /// The length of one step.
    pitch: f64,
}

/// The two pages, for a printer that flips the paper as `duplex` says.
pub fn document(paper: Size, duplex: Duplex) -> Document {
    let [x, y] = Area::of(paper).centre();
    let gauges = [
        Gauge {
            name: "A",
            axis: X,
            centre: [x, y - 55.0],
            pitch: 3.6,
        },
        Gauge {
            name: "B",
            axis: Y,
            centre: [x + 2.0, y],
            pitch: 6.0,
        },
    ];
    let hinge = Hinge::through_centre(if duplex == Duplex::ShortEdge { Y } else { X }, paper);
    let long_lines = gauges
        .iter()
        .map(|gauge| gauge.long_line().map(|end| hinge.point(end)));
    // The front's words keep to the half that no gauge lies behind.
    let top = if duplex == Duplex::ShortEdge {
        y - 90.0
    } else {
        y + 22.0
    };
    let mut front = paragraph("1. Scale", SCALE_HELP, [x, top]);
    front.extend(MILLIMETRES.draw([x, top + 30.0]));
    front.extend(INCHES.draw([x, top + 46.0]));
    front.extend(paragraph(
        "",
        &["Then turn the sheet over."],
        [x, top + 54.0],
    ));
    front.extend(lines(long_lines, Colour::BLACK, LINE_WIDTH, &[]));
    let mut back = paragraph("2. Back offset", OFFSET_HELP, [x, y + 26.0]);
    back.extend(gauges.iter().flat_map(Gauge::draw));
    let pages = vec![Page::new(paper, front), Page::new(paper, back)];
    Document {
        title: "Printer calibration".into(),
        lang: "en".into(),
        pages,
        duplex,
        ..Document::default()
    }
}

impl Gauge {
    /// The point `along` steps from the zero, and `offset` to the side of it.
    fn point(&self, along: f64, offset: f64) -> Point {
        let mut point = self.centre;
        point[self.axis] += offset;
        point[1 - self.axis] += along * self.pitch;
        point
    }

    /// The line of zero offset, on the back page. The front has its mirror image.
    fn long_line(&self) -> Line {
        [-1.0, 1.0].map(|end| self.point(end * (f64::from(STEPS) + 0.5), 0.0))
    }

    /// The row of short lines, each with its offset, and the gauge's name.
    fn draw(&self) -> Vec<Node> {
        let steps = || (-STEPS..=STEPS).map(f64::from);
        let label = |step: f64| {
            let at = self.point(step, step * STEP + if self.axis == X { 6.0 } else { 3.0 });
            centred_text(
                &(step * STEP).to_string(),
                2.5,
                Colour::BLACK,
                at,
                0,
                self.pitch.max(5.0),
            )
        };
        let mut nodes: Vec<Node> = steps().map(label).collect();
        let marks = steps().map(|step| [-0.4, 0.4].map(|end| self.point(step + end, step * STEP)));
        nodes.extend(lines(marks, Colour::opaque([200, 0, 0]), LINE_WIDTH, &[]));
        nodes.push(centred_text(
            self.name,
            7.0,
            Colour::BLACK,
            self.point(f64::from(STEPS) - 1.0, -7.0),
            0,
            TEXT_WIDTH,
        ));
        nodes
    }
}

/// A heading and lines of text under it, centred on `x`.
fn paragraph(heading: &str, text: &[&str], [x, y]: Point) -> Vec<Node> {
    let line = |text, size, y| centred_text(text, size, Colour::BLACK, [x, y], 0, TEXT_WIDTH);
    let mut nodes = vec![line(heading, 6.0, y)];
    for (number, text) in (1_u32..).zip(text) {
        nodes.push(line(
            text,
            TEXT_SIZE,
            y + 4.0 + f64::from(number) * LINE_HEIGHT,
        ));
    }
    nodes
}

impl Ruler {
    /// Draws it with the middle of its baseline at a point.
    fn draw(&self, [x, y]: Point) -> Vec<Node> {
        let at = |tick: u32| x + (f64::from(tick) - f64::from(self.spaces) / 2.0) * self.space;
        let label = |text: &str, x: f64| centred_text(text, 2.8, GREY, [x, y + 2.8], 0, TEXT_WIDTH);
        let mut nodes = Vec::new();
        let mut strokes = Vec::new();
        for tick in 0..=self.spaces {
            let rank = if tick.is_multiple_of(self.spaces_per_label) {
                nodes.push(label(&(tick / self.spaces_per_unit).to_string(), at(tick)));
                3.0
            } else if tick.is_multiple_of(self.spaces_per_label / 2) {
                2.0
            } else {
                1.0
            };
            strokes.push([[at(tick), y], [at(tick), y - 1.3 * rank]]);
        }
        strokes.push([[at(0), y], [at(self.spaces), y]]);
        nodes.push(label(self.unit, at(self.spaces) + 7.0));
        nodes.extend(lines(strokes, Colour::BLACK, HAIRLINE, &[]));
        nodes
    }
}
