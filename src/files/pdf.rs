//! A user's PDF, whose pages stand for pictures: how a page is named, and how large it is.
//!
//! hayro parses the file. It sets no bound on what a file unpacks to, so that is measured first.

use std::collections::BTreeSet;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use flate2::bufread::ZlibDecoder;
use hayro::hayro_interpret::{RectExt, TransformExt};
use hayro::hayro_syntax::object::Rect as PdfRect;
use hayro::hayro_syntax::page::Page;
use hayro::hayro_syntax::{LoadPdfError, Pdf};
use hayro::kurbo::Rect;
use memchr::memmem;
use xxhash_rust::xxh3::xxh3_128;

use super::{MEGABYTE, extension, lock};
use crate::diag::{Finding, Findings, Result, counted};
use crate::guard::guarded;
use crate::units::{MM_PER_POINT, Size};

const PAGE_LIMIT: usize = 2_000;
/// The most that one stream, and all of a file's, may unpack to.
const STREAM_LIMIT: u64 = 512 * MEGABYTE as u64;
const UNPACKED_LIMIT: u64 = 8 * STREAM_LIMIT;
/// The sides that a page may have, in millimetres.
const PAGE_SIDES: std::ops::RangeInclusive<f64> = 1.0..=10_000.0;
/// How far from the file's ends its first and last lines may lie.
const SLACK_BYTES: usize = 2_048;

/// The PDFs that this process has opened, by their canonical paths.
static INPUTS: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());

/// `cards.pdf#3` or `cards.pdf#page=3` as the file and the page, counted from 1. Any other name is
/// all file.
pub fn split_page(name: &str) -> (&str, Option<usize>) {
    let Some((file, fragment)) = name.rsplit_once('#') else {
        return (name, None);
    };
    let fragment = fragment.trim();
    match fragment.strip_prefix("page=").unwrap_or(fragment).parse() {
        Ok(page) if extension(file.trim()) == "pdf" => (file.trim(), Some(page)),
        _ => (name, None),
    }
}

/// Whether `name` is a PDF, or a page of one.
pub fn is_pdf_name(name: &str) -> bool {
    extension(split_page(name).0.trim()) == "pdf"
}

pub(super) fn note_input(path: &Path) {
    lock(&INPUTS).extend(path.canonicalize());
}

/// Fails if a game has taken pages from this file. It may bear gamepress's own mark, as an export
/// does, and must still not be written over.
pub fn protect_input(path: &Path) -> Result<()> {
    let inputs = lock(&INPUTS);
    if inputs.is_empty() || !path.canonicalize().is_ok_and(|path| inputs.contains(&path)) {
        return Ok(());
    }
    let message = format!(
        "`{}` would be written over, but the game is made from it",
        path.display()
    );
    Err(Finding::invalid(message)
        .hint("choose another folder with -o")
        .into())
}

pub struct PdfFile {
    pub name: String,
    /// Of the file's bytes.
    pub hash: u128,
    /// At least one.
    pub pages: Vec<PageBoxes>,
    pub parsed: Pdf,
}

/// Where a page is to be cut.
#[derive(Clone, Copy)]
pub struct PageBoxes {
    /// In the page's own units, from the top left of the page as a viewer shows it.
    pub trim: Rect,
    /// The millimetres in one of those units.
    pub unit: f64,
    /// How far the art runs past the cut on every side, in millimetres.
    pub bleed: f64,
}

impl std::fmt::Debug for PdfFile {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str(&self.name)
    }
}

impl PdfFile {
    pub fn parse(name: &str, bytes: Vec<u8>) -> Result<PdfFile> {
        let head = &bytes[..bytes.len().min(SLACK_BYTES)];
        if memmem::find(head, b"%PDF-").is_none() {
            return Err(unreadable(name, "it is no PDF"));
        }
        // hayro would mend a file that is cut short, and silently lose its last pages.
        let end = bytes.iter().rposition(|byte| *byte != 0).unwrap_or(0);
        if memmem::find(&bytes[end.saturating_sub(SLACK_BYTES)..], b"%%EOF").is_none() {
            return Err(unreadable(name, "it is cut short"));
        }
        if !unpacks_within_limits(&bytes) {
            let message = format!("`{name}` unpacks to over 4 GB, or one part of it to 512 MB");
            let hint = "export it with smaller pictures, or split it";
            return Err(Finding::limit(message).hint(hint).into());
        }
        let hash = xxh3_128(&bytes);
        let parsed = match guarded(|| Pdf::new(bytes)) {
            Some(Ok(parsed)) => parsed,
            Some(Err(LoadPdfError::Decryption(_))) => {
                let finding = Finding::invalid(format!("the PDF `{name}` is encrypted"));
                return Err(finding.hint("export it again without a password").into());
            }
            _ => return Err(unreadable(name, "it is damaged")),
        };
        if parsed.pages().len() > PAGE_LIMIT {
            let message = format!("`{name}` has more than {PAGE_LIMIT} pages");
            return Err(Finding::limit(message).hint("split it").into());
        }
        let pages: Vec<_> = guarded(|| parsed.pages().iter().map(PageBoxes::of).collect())
            .ok_or_else(|| unreadable(name, "it is damaged"))?;
        if pages.is_empty() {
            return Err(unreadable(name, "it has no pages"));
        }
        if let Some(index) = pages.iter().position(|page| !page.has_usable_size()) {
            let number = index + 1;
            let message = format!("page {number} of `{name}` has a side under 1 mm or over 10 m");
            let hint = "export it at the size that it is to print";
            return Err(Finding::limit(message).hint(hint).into());
        }
        Ok(PdfFile {
            name: name.into(),
            hash,
            pages,
            parsed,
        })
    }

    /// The index of the page that `reference` names, or of the first if it names none.
    pub fn index_of(&self, reference: &str) -> Result<usize> {
        let number = split_page(reference).1.unwrap_or(1);
        if (1..=self.pages.len()).contains(&number) {
            return Ok(number - 1);
        }
        let message = format!("`{}` has no page {number}", self.name);
        let hint = format!(
            "it has {}, counted from 1",
            counted(self.pages.len(), "page")
        );
        Err(Finding::invalid(message).hint(hint).into())
    }
}

impl PageBoxes {
    fn of(page: &Page) -> PageBoxes {
        let upright = page.initial_transform(true).to_kurbo();
        let whole = upright.transform_rect_bbox(page.intersected_crop_box().to_kurbo());
        let read = |key: &[u8]| {
            let written = page.raw().get::<PdfRect>(key)?.to_kurbo();
            let shown = upright.transform_rect_bbox(written).intersect(whole);
            (shown.area() > 0.0).then_some(shown)
        };
        let trim = read(b"TrimBox").unwrap_or(whole);
        let bled = read(b"BleedBox").unwrap_or(whole);
        let margins = [
            trim.x0 - bled.x0,
            trim.y0 - bled.y0,
            bled.x1 - trim.x1,
            bled.y1 - trim.y1,
        ];
        let unit = page.raw().get::<f64>(b"UserUnit").unwrap_or(1.0) * MM_PER_POINT;
        let bleed = margins.into_iter().fold(f64::MAX, f64::min) * unit;
        PageBoxes {
            trim,
            unit,
            // Less than this is the rounding of boxes that were meant to be equal.
            bleed: if bleed > 0.05 { bleed } else { 0.0 },
        }
    }

    /// Within the cut, and upright.
    pub fn size(&self) -> Size {
        Size::new(
            self.trim.width() * self.unit,
            self.trim.height() * self.unit,
        )
    }

    fn has_usable_size(&self) -> bool {
        let size = self.size();
        PAGE_SIDES.contains(&size.width) && PAGE_SIDES.contains(&size.height)
    }
}

pub fn unreadable(name: &str, why: &str) -> Findings {
    Finding::invalid(format!("the PDF `{name}` cannot be read: {why}"))
        .hint("copy it again, or export it again")
        .into()
}

/// Inflates each stream that is deflated, and keeps only the count.
fn unpacks_within_limits(bytes: &[u8]) -> bool {
    const KEYWORD: &[u8] = b"stream";
    let mut total = 0;
    let mut rest = bytes;
    while let Some(at) = memmem::find(rest, KEYWORD) {
        rest = rest[at + KEYWORD.len()..].trim_ascii_start();
        if !is_deflated(rest) {
            continue;
        }
        let size = inflated_size(&mut rest, 0);
        total += size;
        if size > STREAM_LIMIT || total > UNPACKED_LIMIT {
            return false;
        }
    }
    true
}

/// Whether these bytes start as a zlib stream does.
fn is_deflated(bytes: &[u8]) -> bool {
    let header = bytes.first_chunk().map(|pair| u16::from_be_bytes(*pair));
    header.is_some_and(|header| header & 0x8f00 == 0x0800 && header % 31 == 0)
}

/// Reads one zlib stream from `packed`, and any that is packed within it. Stops once it is over
/// `STREAM_LIMIT`.
fn inflated_size(packed: &mut dyn std::io::BufRead, depth: usize) -> u64 {
    use std::io::BufRead;
    const MAX_DEPTH: usize = 4;
    if depth == MAX_DEPTH {
        return STREAM_LIMIT + 1;
    }
    let bounded = ZlibDecoder::new(packed).take(STREAM_LIMIT + 1);
    let mut inflated = std::io::BufReader::with_capacity(1 << 16, bounded);
    let inner = if inflated.fill_buf().is_ok_and(is_deflated) {
        inflated_size(&mut inflated, depth + 1)
    } else {
        0
    };
    // A damaged stream counts as far as it goes.
    let _ = std::io::copy(&mut inflated, &mut std::io::sink());
    inner.max(STREAM_LIMIT + 1 - inflated.get_ref().limit())
}
