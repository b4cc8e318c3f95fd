//! A saved object for Tabletop Simulator, with its pictures.

mod deck;
mod tile;

use std::path::PathBuf;

use indexmap::IndexMap;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use super::Export;
use super::faces::{Face, Faces, Pair};
use super::names::Names;
use crate::face::Piece;
use crate::game::{Component, ComponentKind, Game};
use crate::units::{POKER, Size};

/// The longest side of a picture that the game's makers advise.
const MOST_PIXELS: u32 = 4096;
/// At scale 1 a card is 3.06 of the game's units high. Poker cards keep that scale, and all else follows them.
const MM_PER_UNIT: f64 = POKER.height / 3.06;
/// In the game's units.
const TABLE_WIDTH: f64 = 32.0;
const SPACING: f64 = 0.6;

/// Where the game will find the pictures.
pub enum Address {
    /// An absolute path.
    Folder(PathBuf),
    Web(String),
}

/// Gathers the pictures while the objects that use them are made.
struct Table<'a> {
    export: Export<'a>,
    faces: Vec<Face<'a>>,
    address: Address,
    names: Names,
    dpi: f64,
    /// The number of card sheets so far.
    sheets: usize,
    /// The files of the faces that tiles show.
    tile_files: IndexMap<usize, String>,
    /// The white backs of tiles, by component.
    blank_files: IndexMap<String, String>,
}

pub fn tabletop_simulator<'a>(game: &'a Game, pieces: &'a [Piece], address: Address) -> Export<'a> {
    let Faces { faces, pairs } = Faces::of(game, pieces, |_| true);
    let export = Export::default();
    let names = Names::default();
    let dpi = game.print.dpi.into();
    let mut table = Table {
        export,
        faces,
        address,
        names,
        dpi,
        sheets: 0,
        tile_files: IndexMap::new(),
        blank_files: IndexMap::new(),
    };
    let mut objects = Vec::new();
    for (name, pairs) in Pair::heaps(&pairs) {
        let component = pairs[0].component;
        let heap = match component.kind {
            kind if component.pile.is_some() || kind == ComponentKind::Deck => {
                vec![table.deck(name, &pairs)]
            }
            ComponentKind::Token if component.pieces() > 1 => {
                let bag = object(
                    "Bag",
                    name,
                    1.0,
                    json!({"ContainedObjects": table.tiles(&pairs)}),
                );
                objects.push((bag, POKER));
                continue;
            }
            ComponentKind::Die => [dice(component), table.tiles(&pairs)].concat(),
            _ => table.tiles(&pairs),
        };
        objects.extend(heap.into_iter().map(|object| (object, component.size)));
    }
    let saved = json!({"SaveName": game.title, "GameMode": "", "Table": "", "Sky": "", "Note": "", "ObjectStates": spread_out(objects)});
    let name = table.names.unique(&[&game.stem(), "object"]);
    table.export.add(format!("{name}.json"), move || {
        Ok(format!("{saved:#}\n").into_bytes())
    });
    table.export
}

/// The game's own dice, to throw beside the picture of the net. Their description says what each number stands for.
fn dice(component: &Component) -> Vec<Value> {
    let rows = component.listed_rows().iter().enumerate();
    let faces: Vec<String> = rows
        .flat_map(|(index, row)| vec![component.listed_name(index); row.count as usize])
        .collect();
    let meanings = faces
        .iter()
        .zip(1usize..)
        .filter(|(face, number)| **face != number.to_string());
    let meanings: Vec<String> = meanings
        .map(|(face, number)| format!("{number}: {face}"))
        .collect();
    let die = object(
        &format!("Die_{}", faces.len()),
        &component.name,
        1.0,
        json!({"Description": meanings.join("\n")}),
    );
    vec![die; component.pieces()]
}

impl Address {
    fn of(&self, file: &str) -> String {
        const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.');
        match self {
            // The game takes what follows the slashes as a plain path, with no escapes.
            Address::Folder(folder) => {
                format!(
                    "file:///{}",
                    folder.join(file).to_string_lossy().trim_start_matches('/')
                )
            }
            Address::Web(base) => format!(
                "{}/{}",
                base.trim_end_matches('/'),
                utf8_percent_encode(file, ESCAPED)
            ),
        }
    }
}

/// An object of the game's type `kind`, face up and upright for the first seat, with the keys of `more`.
fn object(kind: &str, name: &str, scale: f64, more: Value) -> Value {
    let scale = (scale * 1e4).round() / 1e4;
    let mut object = json!({
        "Name": kind,
        "Nickname": name,
        "Transform": {
            "posX": 0.0, "posY": 1.0, "posZ": 0.0,
            "rotX": 0.0, "rotY": 180.0, "rotZ": 0.0,
            "scaleX": scale, "scaleY": 1.0, "scaleZ": scale,
        },
        "ColorDiffuse": {"r": 0.9, "g": 0.9, "b": 0.9},
        "Locked": false,
    });
    if let (Value::Object(object), Value::Object(more)) = (&mut object, more) {
        object.extend(more);
    }
    object
}

/// Puts the objects in rows, so that none lands on another.
fn spread_out(objects: Vec<(Value, Size)>) -> Vec<Value> {
    let mut left = 0.0;
    let mut top = 0.0;
    let mut row_depth = 0.0_f64;
    let place = |(mut object, size): (Value, Size)| {
        let width = size.width / MM_PER_UNIT + SPACING;
        let depth = size.height / MM_PER_UNIT + SPACING;
        if left > 0.0 && left + width > TABLE_WIDTH {
            left = 0.0;
            top = top + row_depth;
            row_depth = 0.0;
        }
        object["Transform"]["posX"] = crate::units::rounded(left + width / 2.0).into();
        object["Transform"]["posZ"] = crate::units::rounded(-top - depth / 2.0).into();
        left = left + width;
        row_depth = row_depth.max(depth);
        object
    };
    objects.into_iter().map(place).collect()
}

/// `size`, made smaller in proportion if so many columns and rows of it would not fit one picture.
fn shrunk(size: [u32; 2], counts: [u32; 2]) -> [u32; 2] {
    let scale = [0, 1]
        .map(|axis| f64::from(MOST_PIXELS / counts[axis]) / f64::from(size[axis]))
        .into_iter()
        .fold(1.0, f64::min);
    size.map(|length| (f64::from(length) * scale).round().max(1.0) as u32)
}
