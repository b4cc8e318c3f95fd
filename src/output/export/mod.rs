//! The same scenes as files for other uses: pictures, print shops, virtual tables, cutters and
//! boxes.
//!
//! Each exporter returns an `Export`: a list of files that are made on demand, and the entries of a
//! manifest. Most start from `faces`, so that pieces that look alike share one picture.

mod bleed;
mod boxes;
mod cut;
mod dxf;
mod faces;
mod names;
mod pictures;
mod pixels;
mod shops;
mod tts;
mod vector;
mod vtt;

use serde_json::Value;

pub use boxes::boxes;
pub use cut::cut_files;
pub use names::slug;
pub use pictures::{pdf, png, svg};
pub use shops::{MAKE_PLAYING_CARDS, THE_GAME_CRAFTER};
pub use tts::{PictureLocation, tabletop_simulator};
pub use vtt::virtual_tabletop;

use crate::diag::Result;

/// The files of one export. None is made until it is asked for, so that they need not all be in
/// memory at once.
#[derive(Default)]
pub struct Export<'a> {
    pub files: Vec<ExportFile<'a>>,
    /// The manifest's entries: what each file holds.
    pub contents: Vec<Value>,
    /// The components that this kind of export cannot take, each with the reason.
    pub left_out: Vec<(String, String)>,
}

/// One file of an export.
pub struct ExportFile<'a> {
    /// A plain name, with no folder.
    pub name: String,
    /// Makes its bytes.
    pub make: Box<dyn Fn() -> Result<Vec<u8>> + Send + Sync + 'a>,
}

impl<'a> Export<'a> {
    fn add(&mut self, name: String, make: impl Fn() -> Result<Vec<u8>> + Send + Sync + 'a) {
        self.files.push(ExportFile {
            name,
            make: Box::new(make),
        });
    }
}

/// A JSON object with the keys of another added, or replaced.
fn merged(mut object: Value, more: Value) -> Value {
    if let (Value::Object(object), Value::Object(more)) = (&mut object, more) {
        object.extend(more);
    }
    object
}
