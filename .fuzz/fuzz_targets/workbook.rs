#![no_main]
//! An XLS file, or the parts of an XLSX or ODS file, each as its name, a line break, its text and a zero byte.

use std::io::{Cursor, Write};

/// Changing a ZIP file's bytes would only ever break its checksums.
fn zipped(parts: &[u8]) -> zip::result::ZipResult<Vec<u8>> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let stored =
        zip::write::SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
    for part in parts.split(|byte| *byte == 0) {
        let (name, text) = part.split_at(
            part.iter()
                .position(|byte| *byte == b'\n')
                .map_or(0, |end| end + 1),
        );
        archive.start_file(String::from_utf8_lossy(name).trim(), stored)?;
        archive.write_all(text)?;
    }
    Ok(archive.finish()?.into_inner())
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let book = if input.starts_with(b"\xd0\xcf") {
        input.to_vec()
    } else {
        zipped(input).unwrap_or_default()
    };
    gamepress_fuzz::run(
        &[
            ("game.toml", b"deck.cards.data = \"cards.xlsx\""),
            ("cards.xlsx", &book),
        ],
        "list",
    );
});
