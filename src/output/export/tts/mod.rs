//! A saved object for Tabletop Simulator, with its pictures.
//!
//! Decks and piles become custom decks, and all other pieces custom tiles. Tokens go in a bag, and
//! a die gets one of the simulator's own beside its net. In this folder, a unit is the simulator's.

mod deck;
mod stacks;
mod tile;

use std::path::PathBuf;

use indexmap::IndexMap;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use super::faces::{Face, FacePair, Faces};
use super::names::FileNames;
use super::{Export, merged};
use crate::face::Piece;
use crate::game::{Component, ComponentKind, Game};
use crate::units::{POKER, Size, rounded};
use stacks::Stacks;

/// The longest side of a picture that the simulator's makers advise.
const MAX_PIXELS: u32 = 4096;
/// At scale 1 a card is 3.06 of the simulator's units high. Poker cards keep that scale, and all
/// else follows them.
const MM_PER_UNIT: f64 = POKER.height / 3.06;
/// In the simulator's units.
const TABLE_WIDTH: f64 = 32.0;
const SPACING: f64 = 0.6;

/// Where the simulator will find the pictures.
pub enum PictureLocation {
    /// An absolute path.
    Folder(PathBuf),
    Web(String),
}

/// Gathers the pictures while the objects that use them are made.
struct SaveBuilder<'a> {
    export: Export<'a>,
    faces: Vec<Face<'a>>,
    address: PictureLocation,
    names: FileNames,
    dpi: f64,
    /// The number of card sheets so far.
    sheets: usize,
    /// The files of the faces that tiles show.
    tile_files: IndexMap<usize, String>,
    /// The white backs of tiles, by component.
    blank_files: IndexMap<String, String>,
}

/// The saved object as JSON, and the pictures that it expects at `address`.
pub fn tabletop_simulator<'a>(
    game: &'a Game,
    pieces: &'a [Piece],
    address: PictureLocation,
) -> Export<'a> {
    let Faces { faces, pairs } = Faces::of(game, pieces, |_| true);
    let mut builder = SaveBuilder {
        export: Export::default(),
        faces,
        address,
        names: FileNames::default(),
        dpi: game.print.dpi.into(),
        sheets: 0,
        tile_files: IndexMap::new(),
        blank_files: IndexMap::new(),
    };
    let stacks = Stacks::of(game);
    let mut objects = Vec::new();
    for (name, pairs) in FacePair::groups(&pairs) {
        let component = pairs[0].component;
        let group = match component.kind {
            kind if component.pile.is_some() || kind == ComponentKind::Deck => {
                let mut decks = Vec::new();
                for (stack, cards) in stacks.split(name, &pairs) {
                    let mut deck = builder.deck(stack.name, &Vec::from_iter(&cards));
                    if stack.is_face_up {
                        deck["Transform"]["rotZ"] = 0.0.into();
                    }
                    decks.push(deck);
                }
                decks
            }
            ComponentKind::Token if component.pieces() > 1 => {
                let bag = object(
                    "Bag",
                    name,
                    1.0,
                    json!({"ContainedObjects": builder.tiles(&pairs)}),
                );
                objects.push((bag, POKER));
                continue;
            }
            ComponentKind::Die => [dice(component), builder.tiles(&pairs)].concat(),
            _ => builder.tiles(&pairs),
        };
        objects.extend(group.into_iter().map(|object| (object, component.size)));
    }
    let saved = json!({
        "SaveName": game.title,
        "GameMode": "",
        "Table": "",
        "Sky": "",
        "Note": "",
        "ObjectStates": spread_out(objects),
    });
    let name = builder.names.unique(&[&game.stem(), "object"]);
    builder.export.add(format!("{name}.json"), move || {
        Ok(format!("{saved:#}\n").into_bytes())
    });
    builder.export
}

/// The simulator's own dice, to throw beside the picture of the net. Their description says what
/// each number stands for.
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

impl PictureLocation {
    /// The URL of a picture.
    fn of(&self, file: &str) -> String {
        const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.');
        match self {
            // The simulator takes what follows the slashes as a plain path, with no escapes.
            PictureLocation::Folder(folder) => {
                format!(
                    "file:///{}",
                    folder.join(file).to_string_lossy().trim_start_matches('/')
                )
            }
            PictureLocation::Web(base) => format!(
                "{}/{}",
                base.trim_end_matches('/'),
                utf8_percent_encode(file, ESCAPED)
            ),
        }
    }
}

/// An object of the simulator's type `kind`, face up and upright for the first seat, with the keys
/// of `more`.
fn object(kind: &str, name: &str, scale: f64, more: Value) -> Value {
    let scale = (scale * 1e4).round() / 1e4;
    let object = json!({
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
    merged(object, more)
}

/// Puts the objects in rows, so that none lands on another.
fn spread_out(objects: Vec<(Value, Size)>) -> Vec<Value> {
    let mut left = 0.0;
    let mut top = 0.0;
    let mut row_depth = 0.0_f64;
    let mut placed = Vec::new();
    for (mut object, size) in objects {
        let width = size.width / MM_PER_UNIT + SPACING;
        let depth = size.height / MM_PER_UNIT + SPACING;
        if left > 0.0 && left + width > TABLE_WIDTH {
            left = 0.0;
            top += row_depth;
            row_depth = 0.0;
        }
        object["Transform"]["posX"] = rounded(left + width / 2.0).into();
        object["Transform"]["posZ"] = rounded(-top - depth / 2.0).into();
        placed.push(object);
        left += width;
        row_depth = row_depth.max(depth);
    }
    placed
}

/// `size`, made smaller in proportion if so many columns and rows of it would not fit one picture.
fn fit_texture(size: [u32; 2], counts: [u32; 2]) -> [u32; 2] {
    let scale = [0, 1]
        .map(|axis| f64::from(MAX_PIXELS / counts[axis]) / f64::from(size[axis]))
        .into_iter()
        .fold(1.0, f64::min);
    size.map(|length| (f64::from(length) * scale).round().max(1.0) as u32)
}
