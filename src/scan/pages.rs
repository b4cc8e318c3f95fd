//! The pictures in a camera's or a scanner's file. A scanner may put many pages in one PDF or TIFF.

use image::RgbImage;

use crate::diag::{Finding, Result};
use crate::face::{PagePainter, Photo, Threads, pixels_for};
use crate::files::pdf::PdfFile;

/// A larger photo is scaled down to this many pixels along its longer side, which is all that a
/// drawing can use.
const MAX_SIDE: f64 = 4200.0;
/// The fewest for a PDF's page, which may hold lines and text beside a coarse picture.
const MIN_PAGE_SIDE: f64 = 1000.0;
/// Of a TIFF.
const MAX_PAGES: usize = 1000;

/// The pages of a file, at least one. Each is decoded only when it is asked for.
pub fn pages<'a>(
    name: &'a str,
    mut bytes: Vec<u8>,
) -> Box<dyn Iterator<Item = Result<RgbImage>> + 'a> {
    if bytes.starts_with(b"%PDF") {
        return pdf_pages(name, bytes);
    }
    let later = later_tiff_pages(&bytes).into_iter().map(Some);
    Box::new(std::iter::once(None).chain(later).map(move |offset| {
        // A decoder reads the page that the header points to.
        if let Some(offset) = offset {
            bytes[4..8].copy_from_slice(&offset);
        }
        photo(name, &bytes)
    }))
}

fn pdf_pages<'a>(name: &str, bytes: Vec<u8>) -> Box<dyn Iterator<Item = Result<RgbImage>> + 'a> {
    match PdfFile::parse(name, bytes) {
        Ok(file) => Box::new((0..file.pages.len()).map(move |index| painted_page(&file, index))),
        Err(findings) => Box::new(std::iter::once(Err(findings))),
    }
}

/// A page as a viewer shows it, since a scanner may store it in strips or layers. It is as fine
/// as its finest picture.
fn painted_page(file: &PdfFile, index: usize) -> Result<RgbImage> {
    let painter = PagePainter::new(file, index)?;
    let area = file.pages[index].trim;
    let longer = area.width().max(area.height());
    let side = painter
        .finest_picture
        .map_or(MAX_SIDE, |density| density * longer)
        .clamp(MIN_PAGE_SIDE, MAX_SIDE);
    let painted = painter.paint(area, pixels_for(area, side / longer), true)?;
    if painted.has_lost_picture {
        let finding = Finding::invalid("this PDF holds a scanned page that cannot be read");
        return Err(finding.hint("scan in colour, to JPEG, PNG or TIFF").into());
    }
    Ok(painted.image.into_rgb8())
}

/// Decodes a picture, scaled down to `MAX_SIDE` and composited on white.
fn photo(name: &str, bytes: &[u8]) -> Result<RgbImage> {
    let photo = Photo::open(name, bytes)?;
    let factor = MAX_SIDE / f64::from(photo.size.0.max(photo.size.1));
    // A JPEG unpacks at a half or a quarter with no further scaling.
    let factor = [1.0, 0.75, 0.5, 0.375, 0.25]
        .into_iter()
        .find(|step| *step <= factor)
        .unwrap_or(factor);
    let image = photo.decode(name, bytes, factor, Threads::All)?.image;
    if !image.color().has_alpha() {
        return Ok(image.into_rgb8());
    }
    let image = image.into_rgba8();
    Ok(RgbImage::from_fn(image.width(), image.height(), |x, y| {
        let [red, green, blue, alpha] = image[(x, y)].0.map(u32::from);
        [red, green, blue]
            .map(|channel| (255 - (255 - channel) * alpha / 255) as u8)
            .into()
    }))
}

/// The offsets of a TIFF's second and further image file directories, in its own byte order.
fn later_tiff_pages(bytes: &[u8]) -> Vec<[u8; 4]> {
    let is_big_endian = bytes.starts_with(b"MM\0*");
    if !is_big_endian && !bytes.starts_with(b"II*\0") {
        return Vec::new();
    }
    let number = |part: &[u8]| {
        let add = |number: usize, byte: &u8| number << 8 | usize::from(*byte);
        if is_big_endian {
            part.iter().fold(0, add)
        } else {
            part.iter().rfold(0, add)
        }
    };
    // A directory is a count in 2 bytes, entries of 12, and the next one's offset. They may come
    // in any order, and in a damaged file form a loop.
    let mut seen = std::collections::HashSet::new();
    let next = |start: &[u8; 4]| {
        seen.insert(*start);
        let page = bytes.get(number(start)..)?;
        let next: [u8; 4] = *page.get(2 + 12 * number(page.get(..2)?)..)?.first_chunk()?;
        (number(&next) != 0 && !seen.contains(&next)).then_some(next)
    };
    let first = bytes[4..].first_chunk();
    std::iter::successors(first.copied(), next)
        .skip(1)
        .take(MAX_PAGES)
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_pages_of_a_tiff_are_followed_in_any_order_and_once() {
        // Empty directories at 20, 8 and 14. The last leads back to the first.
        let directory = |next: u8| [0, 0, next, 0, 0, 0];
        let header = [b'I', b'I', b'*', 0, 20, 0, 0, 0];
        let tiff = [&header[..], &directory(14), &directory(20), &directory(8)].concat();
        assert_eq!(later_tiff_pages(&tiff), [[8, 0, 0, 0], [14, 0, 0, 0]]);
    }
}
