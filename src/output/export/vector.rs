//! SVG files of lines for a cutting machine.

use svg::Document;
use svg::node::element::path::Data;
use svg::node::element::{Group, Path};

use crate::sheet::{Point, X, Y};
use crate::units::Size;

/// A drawing whose unit is a true millimetre.
pub fn document(size: Size) -> Document {
    let (width, height) = coordinates([size.width, size.height]);
    Document::new()
        .set("width", format!("{width}mm"))
        .set("height", format!("{height}mm"))
        .set("viewBox", (0, 0, width, height))
}

/// A group for one job of the machine, which tells jobs apart by their colour.
pub fn layer(id: &str, colour: &str, width: f32, paths: impl IntoIterator<Item = Data>) -> Group {
    let group = Group::new().set("id", id).set("fill", "none").set("stroke", colour).set("stroke-width", width);
    paths.into_iter().fold(group, |group, data| group.add(Path::new().set("d", data)))
}

pub fn polyline(points: &[Point]) -> Data {
    let start = Data::new().move_to(coordinates(points[0]));
    points[1..].iter().fold(start, |data, point| data.line_to(coordinates(*point)))
}

/// To a thousandth of a millimetre.
pub fn coordinates(point: Point) -> (f32, f32) {
    let round = |length: f64| ((length * 1000.0).round() / 1000.0) as f32;
    (round(point[X]), round(point[Y]))
}
