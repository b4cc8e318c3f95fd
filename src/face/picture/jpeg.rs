//! Passes a JPEG on without decoding it again.

/// The file without its metadata, which may say where a photo was taken, and whether it is grey.
/// `None` if it is a kind, such as CMYK, that PDF viewers do not agree on.
pub fn stripped(bytes: &[u8]) -> Option<(Vec<u8>, bool)> {
    let (mut out, mut at, mut grey) = (bytes.get(..2)?.to_vec(), 2, None);
    loop {
        let [0xff, marker, high, low] = *bytes.get(at..at + 4)? else { return None };
        let segment = bytes.get(at..at + 2 + usize::from(u16::from_be_bytes([high, low])))?;
        match marker {
            0xda => break,
            // Baseline, extended and progressive frames of 8 bits.
            0xc0..=0xc2 if segment.get(4) == Some(&8) => {
                grey = Some(*segment.get(9).filter(|&&n| n == 1 || n == 3)? == 1)
            }
            0xc0..=0xc3 | 0xc5..=0xcf => return None,
            _ => {}
        }
        // JFIF and Adobe segments say how the colours are stored.
        if !matches!(marker, 0xe1..=0xed | 0xef | 0xfe) {
            out.extend(segment);
        }
        at += segment.len();
    }
    out.extend(&bytes[at..at + end_of_image(&bytes[at..])?]);
    Some((out, grey?))
}

/// Decoders fill in a file that was cut short, so its end is looked for here.
pub fn is_whole(bytes: &[u8]) -> bool {
    let mut at = 2;
    while let Some(&[0xff, marker, high, low]) = bytes.get(at..at + 4).filter(|next| next[1] != 0xda) {
        at += if marker == 0xff { 1 } else { 2 + usize::from(u16::from_be_bytes([high, low])) };
    }
    bytes.get(at..).and_then(end_of_image).is_some()
}

fn end_of_image(scans: &[u8]) -> Option<usize> {
    scans.windows(2).position(|pair| pair == [0xff, 0xd9]).map(|at| at + 2)
}
