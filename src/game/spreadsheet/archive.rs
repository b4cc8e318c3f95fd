//! The zip file around a workbook, measured before any of it is kept in memory.

use std::io::{self, BufRead, BufReader, Cursor, Read};

use zip::ZipArchive;

use super::damaged;
use super::grid::{BYTE_LIMIT, CELL_LIMIT, too_much};
use crate::diag::Result;

pub fn open(bytes: &[u8]) -> Result<ZipArchive<Cursor<&[u8]>>> {
    let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
    if archive
        .decompressed_size()
        .is_some_and(|declared| declared > BYTE_LIMIT as u128)
    {
        return Err(too_much());
    }
    // The declared sizes may be false, so each part is unpacked and counted.
    let mut room = BYTE_LIMIT as u64 + 1;
    for index in 0..archive.len() {
        let part = archive.by_index(index).map_err(damaged)?;
        let name = String::from_utf8_lossy(part.name_raw()).to_lowercase();
        let mut part = part.take(room);
        let memory = memory_to_load(&name, &mut part).map_err(damaged)?;
        room = part.limit();
        if room == 0 || memory > 2 * BYTE_LIMIT {
            return Err(too_much());
        }
    }
    Ok(archive)
}

/// Reads a part to its end. For the parts that calamine keeps whole, gives a bound on the bytes that this takes.
fn memory_to_load(name: &str, part: &mut impl Read) -> io::Result<usize> {
    const SHARED_STRING: usize = 64;
    const STYLE: usize = 500;
    let is_strings = name.ends_with("sharedstrings.xml");
    if !is_strings
        && !["styles.xml", "workbook.xml", ".rels"]
            .iter()
            .any(|ending| name.ends_with(ending))
    {
        return io::copy(part, &mut io::sink()).map(|_| 0);
    }
    let mut part = BufReader::new(part);
    let mut tags = 0;
    let mut longest = 0;
    while tags <= 4 * CELL_LIMIT {
        match part.skip_until(b'<')? {
            0 => break,
            length => (tags, longest) = (tags + 1, longest.max(length)),
        }
    }
    // Each style gets its own copy of the font's name and number format that it refers to.
    Ok(tags.saturating_mul(if is_strings {
        SHARED_STRING
    } else {
        STYLE + longest
    }))
}
