//! The pictures in a camera's or a scanner's file. A scanner may put many pages in one PDF or TIFF.

use image::{DynamicImage, GrayImage, RgbImage};

use crate::diag::{Finding, Result};
use crate::face::{Photo, Threads};
use crate::guard::guarded;

/// A larger photo is scaled down to this many pixels along its longer side, which is all that a
/// drawing can use.
const MAX_SIDE: f64 = 4200.0;
const MAX_PAGES: usize = 1000;
/// The most that a picture in a PDF may decompress to.
const MAX_IMAGE_BYTES: usize = 512 << 20;

/// The pages of a file, at least one. Each is decoded only when it is asked for.
pub fn pages<'a>(
    name: &'a str,
    mut bytes: Vec<u8>,
) -> Box<dyn Iterator<Item = Result<RgbImage>> + 'a> {
    if bytes.starts_with(b"%PDF") {
        return pdf_pages(name, &bytes);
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

/// The scan on each page of a PDF. lopdf can panic on a damaged file, so it runs under a guard.
fn pdf_pages<'a>(name: &'a str, bytes: &[u8]) -> Box<dyn Iterator<Item = Result<RgbImage>> + 'a> {
    let unreadable = || -> Result<RgbImage> {
        let finding = Finding::invalid("this PDF holds no scanned page that can be read");
        Err(finding.hint("scan in colour, to JPEG, PNG or TIFF").into())
    };
    let document = guarded(|| lopdf::Document::load_mem(bytes).ok())
        .flatten()
        .unwrap_or_default();
    let pages: Vec<_> =
        guarded(|| document.page_iter().take(MAX_PAGES).collect()).unwrap_or_default();
    if pages.is_empty() {
        return Box::new(std::iter::once(unreadable()));
    }
    Box::new(pages.into_iter().map(move |page| {
        guarded(|| scanned_page(name, &document, page))
            .flatten()
            .unwrap_or_else(unreadable)
    }))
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

/// The largest picture on a page.
fn scanned_page(
    name: &str,
    document: &lopdf::Document,
    page: lopdf::ObjectId,
) -> Option<Result<RgbImage>> {
    let images = document.get_page_images(page).ok()?;
    let image = images
        .iter()
        .max_by_key(|image| image.width.saturating_mul(image.height))?;
    let width = u32::try_from(image.width).ok()?;
    let height = u32::try_from(image.height).ok()?;
    let mut stream = document
        .get_object(image.id)
        .ok()?
        .as_stream()
        .ok()?
        .clone();
    let mut filters = image.filters.clone().unwrap_or_default();
    let is_jpeg = filters.pop_if(|last| last == "DCTDecode").is_some();
    if !filters.is_empty() {
        let names: Vec<lopdf::Object> = filters.iter().map(|name| name.as_str().into()).collect();
        stream.dict.set("Filter", names);
        stream.content = stream
            .decompressed_content_with_limit(MAX_IMAGE_BYTES)
            .ok()?;
    }
    let channels = stream
        .content
        .len()
        .checked_div(width as usize * height as usize)?;
    if is_jpeg {
        return Some(photo(name, &stream.content));
    }
    let pixels: DynamicImage = match channels {
        1 => GrayImage::from_raw(width, height, stream.content)?.into(),
        3 => RgbImage::from_raw(width, height, stream.content)?.into(),
        _ => return None,
    };
    Some(Ok(pixels.into_rgb8()))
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
    // A directory is a count in 2 bytes, entries of 12, and the next one's offset. Offsets must
    // rise, so that a loop ends.
    let next = |start: &[u8; 4]| {
        let page = bytes.get(number(start)..)?;
        let next: [u8; 4] = *page.get(2 + 12 * number(page.get(..2)?)..)?.first_chunk()?;
        (number(&next) > number(start)).then_some(next)
    };
    let first = bytes[4..].first_chunk();
    std::iter::successors(first.copied(), next)
        .skip(1)
        .take(MAX_PAGES)
        .collect()
}
