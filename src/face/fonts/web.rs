//! Decompresses web fonts: WOFF and WOFF2.

use std::borrow::Cow;

use crate::guard::guarded;

/// WOFF2's reader stops at the same size.
const MAX_BYTES: u64 = 128 << 20;

/// A font of any other kind comes back as it is, and a damaged one not at all.
pub fn decompress(data: Cow<'static, [u8]>) -> Option<Cow<'static, [u8]>> {
    let unpack = match data.get(..4)? {
        b"wOFF" if claimed_size(&data)? > MAX_BYTES => return None,
        b"wOFF" => wuff::decompress_woff1,
        b"wOF2" => wuff::decompress_woff2,
        _ => return Some(data),
    };
    guarded(|| unpack(&data).ok())?.map(Cow::Owned)
}

/// The sum of the lengths that a WOFF file gives for its tables.
fn claimed_size(woff: &[u8]) -> Option<u64> {
    const HEADER_BYTES: usize = 44;
    let table_count = u16::from_be_bytes(woff.get(12..14)?.try_into().ok()?);
    let (entries, _) = woff.get(HEADER_BYTES..)?.as_chunks::<20>();
    let mut total = 0;
    for entry in entries.iter().take(table_count.into()) {
        // The field `origLength`.
        total += u64::from(u32::from_be_bytes(entry[12..16].try_into().ok()?));
    }
    Some(total)
}
