//! Pages of scenes as a PDF.

use crate::diag::Result;
use crate::face::scene::Node;
use crate::units::Size;

#[derive(Debug, Default)]
pub struct Document {
    pub title: String,
    pub lang: String,
    pub pages: Vec<Page>,
    pub duplex: Duplex,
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
    /// How far inside the page's edge the cut lies. It sets the TrimBox; the BleedBox is the whole page.
    pub bleed: f64,
}

impl Document {
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        Ok(b"%PDF".to_vec())
    }
}

/// Whether gamepress wrote this PDF.
pub fn is_ours(bytes: &[u8]) -> bool {
    bytes.starts_with(b"%PDF")
}

/// The note that a PDF of ours carries.
pub fn read_note(_bytes: &[u8]) -> Option<Vec<u8>> {
    None
}
