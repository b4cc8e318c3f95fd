//! A game for VirtualTabletop: a ZIP with the table's widgets in `0.json`, and their pictures under
//! `assets/`.
//!
//! `appearance` finds the distinct pictures. `arrange` gives each piece a holder, `layout` places
//! the holders at the largest scale that fits, and `widgets` and `pieces` write the JSON.

mod appearance;
mod arrange;
mod layout;
mod pack;
mod pieces;
mod widgets;

use std::io::{Cursor, Write};

use indexmap::IndexMap;
use serde_json::json;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

use super::Export;
use crate::diag::{Finding, Result};
use crate::face::Piece;
use crate::game::Game;
use crate::units::rounded;
use appearance::Appearances;
use layout::TableLayout;

/// VirtualTabletop refuses a list of widgets of this many bytes.
const MAX_JSON_BYTES: usize = 20 << 20;

/// One `.vtt` file, with a manifest entry for each row.
pub fn virtual_tabletop<'a>(game: &'a Game, pieces: &'a [Piece]) -> Export<'a> {
    let file = format!("{}.vtt", game.stem());
    let listed = |piece: &Piece| {
        let component = &game.components[piece.component];
        let size = component.size_of(piece.row);
        let name = component.row_name(piece.row);
        json!({
            "file": file,
            "count": component.rows[piece.row].count,
            "back": piece.back.as_ref().map(|_| &file),
            "component": component.name,
            "name": name,
            "size_mm": [rounded(size.width), rounded(size.height)],
        })
    };
    let mut export = Export {
        contents: pieces.iter().map(listed).collect(),
        ..Export::default()
    };
    export.add(file, move || archive(game, pieces));
    export
}

/// The bytes of the `.vtt` file.
fn archive(game: &Game, pieces: &[Piece]) -> Result<Vec<u8>> {
    let appearances = Appearances::of(game, pieces);
    let layout = TableLayout::new(game, pieces, &appearances);
    let pictures = appearances.pictures(layout.scale)?;
    let names: Vec<String> = pictures.iter().map(|bytes| asset_name(bytes)).collect();
    let addresses: Vec<String> = names.iter().map(|name| format!("/{name}")).collect();
    let json = widgets::state(game, &appearances, &layout, &addresses).to_string();
    if json.len() >= MAX_JSON_BYTES {
        let finding =
            Finding::limit("the table takes 20 MB or more, which VirtualTabletop refuses");
        return Err(finding.hint("export fewer pieces").into());
    }
    let files: IndexMap<_, _> = names.iter().zip(&pictures).collect();
    write_zip(&json, &files)
        .map_err(|error| Finding::invalid(format!("cannot make the ZIP file: {error}")).into())
}

/// The assets are stored as they are, since a PNG is compressed already.
fn write_zip(json: &str, assets: &IndexMap<&String, &Vec<u8>>) -> zip::result::ZipResult<Vec<u8>> {
    // With no date, so that the same game gives the same bytes.
    let options = SimpleFileOptions::default().last_modified_time(zip::DateTime::default());
    let deflated = options.compression_method(CompressionMethod::Deflated);
    let stored = options.compression_method(CompressionMethod::Stored);
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    zip.start_file("0.json", deflated)?;
    zip.write_all(json.as_bytes())?;
    for (name, bytes) in assets {
        zip.start_file(name.as_str(), stored)?;
        zip.write_all(bytes)?;
    }
    Ok(zip.finish()?.into_inner())
}

/// VirtualTabletop files a picture under its checksum, read as a signed number, and its length,
/// whatever it is called.
fn asset_name(bytes: &[u8]) -> String {
    let mut checksum = flate2::Crc::new();
    checksum.update(bytes);
    format!("assets/{}_{}", checksum.sum() as i32, bytes.len())
}
