//! The same scenes as files for other uses: pictures, print shops, virtual tables, cutters and boxes.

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
pub use tts::{Address, tabletop_simulator};
pub use vtt::virtual_tabletop;

use crate::diag::Result;

/// The files of one export. None is made until it is asked for, so that they need not all be in memory at once.
#[derive(Default)]
pub struct Export<'a> {
    pub files: Vec<File<'a>>,
    /// The manifest's entries: what each file holds.
    pub contents: Vec<Value>,
    /// The components that this kind of export cannot take, each with the reason.
    pub left_out: Vec<(String, String)>,
}

pub struct File<'a> {
    /// A plain name, with no folder.
    pub name: String,
    pub make: Box<dyn Fn() -> Result<Vec<u8>> + Send + Sync + 'a>,
}

impl<'a> Export<'a> {
    fn add(&mut self, name: String, make: impl Fn() -> Result<Vec<u8>> + Send + Sync + 'a) {
        self.files.push(File {
            name,
            make: Box::new(make),
        });
    }
}
