//! Cut lines as DXF. It is release 12 with polylines alone, which is what craft cutters' programs
//! all read.

use std::fmt::{Display, Write};

use super::vector::{CutLayer, Edge, is_closed};
use crate::sheet::{Point, X, Y};
use crate::units::Size;

/// How far a straight step may stray from the curve that it stands for, in millimetres.
const TOLERANCE: f64 = 0.01;

/// A DXF file is pairs of lines: a group code that says what a value is, and the value.
struct DxfWriter(String);

impl DxfWriter {
    fn put(&mut self, code: u16, value: impl Display) -> &mut DxfWriter {
        let _ = write!(self.0, "{code:>3}\r\n{value}\r\n");
        self
    }

    /// The x, y and z of a point, to a thousandth of a millimetre.
    fn point(&mut self, [x, y]: Point) -> &mut DxfWriter {
        self.put(10, format_args!("{x:.3}"))
            .put(20, format_args!("{y:.3}"))
            .put(30, "0.0")
    }

    /// The version, the units and the extent.
    fn header(&mut self, size: Size) {
        const MILLIMETRES: u8 = 4;
        const METRIC: u8 = 1;
        self.put(0, "SECTION").put(2, "HEADER");
        self.put(9, "$ACADVER").put(1, "AC1009");
        self.put(9, "$INSUNITS").put(70, MILLIMETRES);
        self.put(9, "$MEASUREMENT").put(70, METRIC);
        self.put(9, "$EXTMIN").point([0.0, 0.0]);
        self.put(9, "$EXTMAX").point([size.width, size.height]);
        self.put(0, "ENDSEC");
    }

    /// The one line type, and the layers with their colours.
    fn tables(&mut self, layers: &[CutLayer]) {
        self.put(0, "SECTION").put(2, "TABLES");
        self.put(0, "TABLE").put(2, "LTYPE").put(70, 1);
        self.put(0, "LTYPE").put(2, "CONTINUOUS").put(70, 0);
        self.put(3, "Solid line");
        self.put(72, 65).put(73, 0).put(40, "0.0");
        self.put(0, "ENDTAB");
        self.put(0, "TABLE").put(2, "LAYER").put(70, layers.len());
        for layer in layers {
            self.put(0, "LAYER").put(2, layer.name).put(70, 0);
            self.put(62, layer.colour_index).put(6, "CONTINUOUS");
        }
        self.put(0, "ENDTAB").put(0, "ENDSEC");
    }

    /// One path, with its curves flattened.
    fn polyline(&mut self, layer: &CutLayer, path: &[Edge], page_height: f64) {
        let is_closed = is_closed(path);
        self.put(0, "POLYLINE").put(8, layer.name);
        self.put(62, layer.colour_index).put(66, 1);
        self.point([0.0, 0.0]).put(70, u8::from(is_closed));
        let mut points: Vec<Point> = path.iter().flat_map(|edge| flatten(*edge)).collect();
        if !is_closed && let Some(last) = path.last() {
            points.push(last.at(1.0));
        }
        for [x, y] in points {
            self.put(0, "VERTEX").put(8, layer.name);
            // DXF counts upward from the foot of the page.
            self.point([x, page_height - y]);
        }
        self.put(0, "SEQEND").put(8, layer.name);
    }
}

pub fn to_dxf(size: Size, layers: &[CutLayer]) -> String {
    let mut out = DxfWriter(String::new());
    out.header(size);
    out.tables(layers);
    out.put(0, "SECTION").put(2, "ENTITIES");
    for layer in layers {
        for path in &layer.paths {
            out.polyline(layer, path, size.height);
        }
    }
    out.put(0, "ENDSEC").put(0, "EOF");
    out.0
}

/// Where each straight step along an edge starts.
fn flatten(edge: Edge) -> impl Iterator<Item = Point> {
    let bend =
        |a: Point, b: Point, c: Point| (a[X] - 2.0 * b[X] + c[X]).hypot(a[Y] - 2.0 * b[Y] + c[Y]);
    let count = match edge {
        Edge::Straight(_) => 1.0,
        // Wang's formula gives the number of equal steps that keeps within the tolerance.
        Edge::Curved([a, b, c, d]) => (0.75 * bend(a, b, c).max(bend(b, c, d)) / TOLERANCE)
            .sqrt()
            .ceil()
            .max(1.0),
    };
    (0..count as u32).map(move |step| edge.at(f64::from(step) / count))
}
