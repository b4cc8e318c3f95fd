//! Decodes text in whatever encoding it was saved: chardetng guesses, and encoding_rs decodes.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

/// Decodes UTF-8, UTF-16 or a Windows code page. A byte-order mark overrides the guess.
pub fn decode_text(bytes: &[u8]) -> String {
    let (text, ..) = guess_encoding(bytes).decode(bytes);
    text.into_owned()
}

fn guess_encoding(bytes: &[u8]) -> &'static Encoding {
    if let Some(utf16) = guess_utf16(bytes) {
        return utf16;
    }
    // chardetng would say the same, but only after scoring every code page over the whole file.
    if str::from_utf8(bytes).is_ok() {
        return UTF_8;
    }
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    detector.guess(None, Utf8Detection::Allow)
}

/// Recognises UTF-16 by the zero byte in each space, digit and Latin letter.
///
/// chardetng never guesses UTF-16. This is for CSV and TSV files saved as UTF-16 without a
/// byte-order mark, which `docs/spreadsheets.md` promises to read.
fn guess_utf16(bytes: &[u8]) -> Option<&'static Encoding> {
    const SAMPLE_BYTES: usize = 2048;
    /// Text with at most one zero in this many bytes is not UTF-16.
    const BYTES_PER_ZERO: usize = 20;

    let sample = &bytes[..bytes.len().min(SAMPLE_BYTES)];
    let mut zeros = [0, 0];
    for (index, &byte) in sample.iter().enumerate() {
        zeros[index % 2] += usize::from(byte == 0);
    }
    let [even, odd] = zeros;
    if even.max(odd) * BYTES_PER_ZERO <= sample.len() {
        return None;
    }
    Some(if odd > even { UTF_16LE } else { UTF_16BE })
}
