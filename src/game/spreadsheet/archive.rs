//! The zip file around a workbook, measured before any of it is kept in memory.
//!
//! This is the defence against zip bombs: every part is unpacked once into nothing, and counted.

use std::io::{self, BufRead, BufReader, Cursor, Read};

use zip::ZipArchive;

use super::damaged;
use super::grid::{BYTE_LIMIT, CELL_LIMIT, over_memory_limit};
use crate::diag::Result;

/// Opens the archive, if what it holds is within the limits.
pub fn open(bytes: &[u8]) -> Result<ZipArchive<Cursor<&[u8]>>> {
    let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
    if archive
        .decompressed_size()
        .is_some_and(|declared| declared > BYTE_LIMIT as u128)
    {
        return Err(over_memory_limit());
    }
    // The declared sizes may be false, so each part is unpacked and counted.
    let mut bytes_left = BYTE_LIMIT as u64 + 1;
    for index in 0..archive.len() {
        let part = archive.by_index(index).map_err(damaged)?;
        let name = String::from_utf8_lossy(part.name_raw()).to_lowercase();
        let mut part = part.take(bytes_left);
        let memory = memory_to_load(&name, &mut part).map_err(damaged)?;
        bytes_left = part.limit();
        if bytes_left == 0 || memory > 2 * BYTE_LIMIT {
            return Err(over_memory_limit());
        }
    }
    Ok(archive)
}

/// Reads a part to its end. For the parts that calamine keeps whole, gives a bound on the bytes
/// that this takes.
fn memory_to_load(name: &str, part: &mut impl Read) -> io::Result<usize> {
    // The bytes that calamine keeps for each XML tag.
    const SHARED_STRING: usize = 64;
    const STYLE: usize = 500;
    let is_strings = name.ends_with("sharedstrings.xml");
    let is_kept_whole = is_strings
        || ["styles.xml", "workbook.xml", ".rels"]
            .iter()
            .any(|ending| name.ends_with(ending));
    if !is_kept_whole {
        io::copy(part, &mut io::sink())?;
        return Ok(0);
    }
    let mut part = BufReader::new(part);
    let mut tags = 0;
    let mut longest = 0;
    while tags <= 4 * CELL_LIMIT {
        let length = part.skip_until(b'<')?;
        if length == 0 {
            break;
        }
        tags += 1;
        longest = longest.max(length);
    }
    // Each style gets its own copy of the font's name and number format that it refers to.
    Ok(tags.saturating_mul(if is_strings {
        SHARED_STRING
    } else {
        STYLE + longest
    }))
}
