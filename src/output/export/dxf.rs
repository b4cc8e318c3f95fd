//! Cut lines as DXF. It is release 12 with polylines alone, which is what craft cutters' programs all read.

use std::fmt::{Display, Write};

use super::vector::{Edge, Layer, is_closed};
use crate::sheet::{Point, X, Y};
use crate::units::Size;

/// How far a straight step may stray from the curve that it stands for, in millimetres.
const TOLERANCE: f64 = 0.01;

/// A DXF file is pairs of lines: a number that says what a value is, and the value.
struct Pairs(String);

impl Pairs {
    fn put(&mut self, code: u16, value: impl Display) -> &mut Pairs {
        let _ = write!(self.0, "{code:>3}\r\n{value}\r\n");
        self
    }

    fn point(&mut self, [x, y]: Point) -> &mut Pairs {
        self.put(10, format_args!("{x:.3}"))
            .put(20, format_args!("{y:.3}"))
            .put(30, "0.0")
    }
}

pub fn to_dxf(size: Size, layers: &[Layer]) -> String {
    const MILLIMETRES: u8 = 4;
    let mut out = Pairs(String::new());
    out.put(0, "SECTION")
        .put(2, "HEADER")
        .put(9, "$ACADVER")
        .put(1, "AC1009");
    out.put(9, "$INSUNITS")
        .put(70, MILLIMETRES)
        .put(9, "$MEASUREMENT")
        .put(70, 1);
    out.put(9, "$EXTMIN")
        .point([0.0, 0.0])
        .put(9, "$EXTMAX")
        .point([size.width, size.height])
        .put(0, "ENDSEC");

    out.put(0, "SECTION")
        .put(2, "TABLES")
        .put(0, "TABLE")
        .put(2, "LTYPE")
        .put(70, 1);
    out.put(0, "LTYPE")
        .put(2, "CONTINUOUS")
        .put(70, 0)
        .put(3, "Solid line")
        .put(72, 65)
        .put(73, 0)
        .put(40, "0.0");
    out.put(0, "ENDTAB")
        .put(0, "TABLE")
        .put(2, "LAYER")
        .put(70, layers.len());
    for layer in layers {
        out.put(0, "LAYER")
            .put(2, layer.name)
            .put(70, 0)
            .put(62, layer.colour_index)
            .put(6, "CONTINUOUS");
    }
    out.put(0, "ENDTAB")
        .put(0, "ENDSEC")
        .put(0, "SECTION")
        .put(2, "ENTITIES");
    for (layer, path) in layers
        .iter()
        .flat_map(|layer| layer.paths.iter().map(move |path| (layer, path)))
    {
        let is_closed = is_closed(path);
        out.put(0, "POLYLINE")
            .put(8, layer.name)
            .put(62, layer.colour_index)
            .put(66, 1);
        out.point([0.0, 0.0]).put(70, u8::from(is_closed));
        let end = path.last().filter(|_| !is_closed).map(|edge| edge.at(1.0));
        for point in path.iter().flat_map(|edge| steps(*edge)).chain(end) {
            // DXF counts upward from the foot of the page.
            out.put(0, "VERTEX")
                .put(8, layer.name)
                .point([point[X], size.height - point[Y]]);
        }
        out.put(0, "SEQEND").put(8, layer.name);
    }
    out.put(0, "ENDSEC").put(0, "EOF");
    out.0
}

/// Where each straight step along an edge starts.
fn steps(edge: Edge) -> impl Iterator<Item = Point> {
    let bend =
        |a: Point, b: Point, c: Point| (a[X] - 2.0 * b[X] + c[X]).hypot(a[Y] - 2.0 * b[Y] + c[Y]);
    let count = match edge {
        Edge::Straight(_) => 1.0,
        // Wang's formula.
        Edge::Curved([a, b, c, d]) => (0.75 * bend(a, b, c).max(bend(b, c, d)) / TOLERANCE)
            .sqrt()
            .ceil()
            .max(1.0),
    };
    (0..count as u32).map(move |step| edge.at(f64::from(step) / count))
}
