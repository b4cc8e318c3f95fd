//! Writes pages of scenes as a PDF.
//!
//! 1. `inventory` lists the fonts, pictures and repeated scenes, so that each is stored once.
//! 2. `content` writes the content streams, in parallel, and `fonts` and `images` make the
//!    objects that they refer to.
//! 3. `assemble` has printpdf build the document around those.
//! 4. `finish` adds with lopdf what printpdf lacks, and makes the bytes reproducible.

mod assemble;
mod content;
mod finish;
mod fonts;
mod images;
mod inventory;
mod syntax;
mod tile;

use crate::diag::{Finding, Result};
use crate::face::scene::Node;
use crate::game::Game;
use crate::guard::guarded;
use crate::units::Size;

/// In the file's metadata, where `is_ours` looks for it.
const PRODUCER: &str = "gamepress";
/// The entry of the metadata that holds `Document::kit`.
const KIT_KEY: &str = "GamepressKit";
/// The entry of the catalog that holds `Document::note`.
const NOTE_KEY: &str = "GamepressNote";

#[derive(Debug, Default)]
pub struct Document {
    pub title: String,
    pub lang: String,
    pub pages: Vec<Page>,
    pub duplex: Duplex,
    /// The name of the kit that the game is made from.
    pub kit: Option<String>,
    /// Bytes that the file carries unseen; `read_note` gives them back.
    pub note: Vec<u8>,
}

/// How the PDF asks to be printed.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Duplex {
    #[default]
    OneSided,
    LongEdge,
    ShortEdge,
}

#[derive(Debug)]
pub struct Page {
    pub size: Size,
    /// In millimetres from the top left corner.
    pub nodes: Vec<Node>,
    pub bookmark: Option<String>,
    /// How far inside the page's edge the cut lies. It sets the TrimBox; the BleedBox is the whole
    /// page.
    pub bleed: f64,
}

impl Page {
    /// A page with no bookmark and no bleed.
    pub fn new(size: Size, nodes: Vec<Node>) -> Page {
        Page {
            size,
            nodes,
            bookmark: None,
            bleed: 0.0,
        }
    }
}

impl Document {
    /// A one-sided document with a game's title and language.
    pub fn of(game: &Game, pages: Vec<Page>) -> Document {
        Document {
            title: game.title.clone(),
            lang: game.lang.clone(),
            kit: game.kit.as_ref().map(|kit| kit.name.clone()),
            pages,
            ..Document::default()
        }
    }

    /// The PDF file. The same document always gives the same bytes.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        let (pdf, deferred) = assemble::assemble(self)?;
        finish::finish(pdf, deferred, self)
            .map_err(|error| Finding::invalid(format!("cannot make the PDF: {error}")).into())
    }
}

/// Whether gamepress wrote this PDF.
pub fn is_ours(bytes: &[u8]) -> bool {
    let mark = format!("/Producer({PRODUCER})");
    bytes.starts_with(b"%PDF") && memchr::memmem::find(bytes, mark.as_bytes()).is_some()
}

/// Whether gamepress wrote this PDF for a game of that kit.
pub fn is_of_kit(bytes: &[u8], kit: &str) -> bool {
    let mark = format!("/{KIT_KEY}({kit})");
    is_ours(bytes) && memchr::memmem::find(bytes, mark.as_bytes()).is_some()
}

/// The note that a PDF of ours carries.
pub fn read_note(bytes: &[u8]) -> Option<Vec<u8>> {
    guarded(|| {
        let pdf = lopdf::Document::load_mem(bytes).ok()?;
        let note = pdf
            .catalog()
            .ok()?
            .get_deref(NOTE_KEY.as_bytes(), &pdf)
            .ok()?
            .as_stream()
            .ok()?;
        note.get_plain_content().ok()
    })?
}
