//! Unpacks the fonts that web sites give out: WOFF and WOFF2.

use std::borrow::Cow;

use crate::guard::guarded;

/// WOFF2's reader stops at the same size.
const MOST_BYTES: u64 = 128 << 20;

/// A font of any other kind comes back as it is, and a damaged one not at all.
pub fn unpacked(data: Cow<'static, [u8]>) -> Option<Cow<'static, [u8]>> {
    let unpack = match data.get(..4)? {
        b"wOFF" if claimed_size(&data)? > MOST_BYTES => return None,
        b"wOFF" => wuff::decompress_woff1,
        b"wOF2" => wuff::decompress_woff2,
        _ => return Some(data),
    };
    guarded(|| unpack(&data).ok())?.map(Cow::Owned)
}

/// The sum of the lengths that a WOFF file gives for its tables.
fn claimed_size(woff: &[u8]) -> Option<u64> {
    let tables = u16::from_be_bytes(woff.get(12..14)?.try_into().ok()?);
    let length = |entry: &[u8; 20]| {
        u64::from(u32::from_be_bytes([
            entry[12], entry[13], entry[14], entry[15],
        ]))
    };
    Some(
        woff.get(44..)?
            .as_chunks()
            .0
            .iter()
            .take(tables.into())
            .map(length)
            .sum(),
    )
}
