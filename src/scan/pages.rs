//! The pictures in a camera's or a scanner's file. A scanner may put many pages in one PDF or TIFF.

use image::{DynamicImage, GrayImage, RgbImage};

use crate::diag::{Finding, Result};
use crate::face::{Photo, Threads};
use crate::guard::guarded;

/// A larger photo is scaled down to this many pixels along its longer side, which is all that a drawing can use.
const LONGEST_SIDE: f64 = 4200.0;
const MOST_PAGES: usize = 1000;

/// At least one. Each is unpacked only when it is asked for.
pub fn pages<'a>(
    name: &'a str,
    mut bytes: Vec<u8>,
) -> Box<dyn Iterator<Item = Result<RgbImage>> + 'a> {
    if bytes.starts_with(b"%PDF") {
        let document = guarded(|| lopdf::Document::load_mem(&bytes).ok())
            .flatten()
            .unwrap_or_default();
        let pages: Vec<_> = guarded(|| document.page_iter().take(MOST_PAGES).map(Some).collect())
            .unwrap_or_default();
        let pages = if pages.is_empty() { vec![None] } else { pages };
        return Box::new(pages.into_iter().map(move |page| {
            guarded(|| scanned_page(name, &document, page?))
                .flatten()
                .unwrap_or_else(|| {
                    let finding =
                        Finding::invalid("this PDF holds no scanned page that can be read");
                    Err(finding.hint("scan in colour, to JPEG, PNG or TIFF").into())
                })
        }));
    }
    let later = later_tiff_pages(&bytes);
    Box::new(
        [None]
            .into_iter()
            .chain(later.into_iter().map(Some))
            .map(move |start| {
                // A decoder reads the page that the header points to.
                start.inspect(|start| bytes[4..8].copy_from_slice(start));
                photo(name, &bytes)
            }),
    )
}

fn photo(name: &str, bytes: &[u8]) -> Result<RgbImage> {
    let photo = Photo::open(name, bytes)?;
    let factor = LONGEST_SIDE / f64::from(photo.size.0.max(photo.size.1));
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
    let filters = image.filters.clone();
    let mut filters = filters.unwrap_or_default();
    let is_jpeg = filters.pop_if(|last| last == "DCTDecode").is_some();
    if !filters.is_empty() {
        stream.dict.set(
            "Filter",
            filters
                .into_iter()
                .map(|name| name.as_str().into())
                .collect::<Vec<lopdf::Object>>(),
        );
        stream.content = stream.decompressed_content_with_limit(512 << 20).ok()?;
    }
    let pixels: DynamicImage = match stream
        .content
        .len()
        .checked_div(width as usize * height as usize)?
    {
        _ if is_jpeg => return Some(photo(name, &stream.content)),
        1 => GrayImage::from_raw(width, height, stream.content)?.into(),
        3 => RgbImage::from_raw(width, height, stream.content)?.into(),
        _ => return None,
    };
    Some(Ok(pixels.into_rgb8()))
}

/// Where a TIFF's second and further pages start, as its header would say it.
fn later_tiff_pages(bytes: &[u8]) -> Vec<[u8; 4]> {
    let is_big_endian = bytes.starts_with(b"MM\0*");
    let number = |part: &[u8]| {
        let add = |number: usize, byte: &u8| number << 8 | usize::from(*byte);
        if is_big_endian {
            part.iter().fold(0, add)
        } else {
            part.iter().rfold(0, add)
        }
    };
    let next = |start: &[u8; 4]| {
        let page = bytes.get(number(start)..)?;
        let next: [u8; 4] = *page.get(2 + 12 * number(page.get(..2)?)..)?.first_chunk()?;
        (number(&next) > number(start)).then_some(next)
    };
    let first = bytes
        .get(4..)
        .and_then(<[u8]>::first_chunk)
        .filter(|_| is_big_endian || bytes.starts_with(b"II*\0"));
    std::iter::successors(first.copied(), next)
        .skip(1)
        .take(MOST_PAGES)
        .collect()
}
