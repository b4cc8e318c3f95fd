//! Looks things up in the tables that `build/symbols.rs` writes.
//!
//! Each table is sorted, tab-separated text with an index of line offsets. It is binary-searched in
//! place, so nothing is parsed at start-up. Drawings are compressed together in blocks.

use std::io::Read;

macro_rules! table {
    ($name:literal) => {
        Catalogue {
            lines: include_str!(concat!(env!("OUT_DIR"), "/", $name)),
            starts: include_bytes!(concat!(env!("OUT_DIR"), "/", $name, ".starts")),
        }
    };
}

pub static EMOJI: Catalogue = table!("emoji.tsv");
pub static SHORTCODES: Catalogue = table!("shortcodes.tsv");
pub static ICONS: Catalogue = table!("icons.tsv");
static DRAWINGS: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/drawings.bin"));

/// The fields of each table. Every line starts with its key.
pub mod column {
    /// Of both emoji and icons.
    pub const DRAWING: usize = 1;
    pub const EMOJI_NUMBER: usize = 2;
    pub const EMOJI_TEXT: usize = 3;
    pub const EMOJI_DESCRIPTION: usize = 4;
    pub const ICON_NAME: usize = 2;
    pub const SHORTCODE_NAME: usize = 1;
    /// A key of [`EMOJI`](super::EMOJI).
    pub const SHORTCODE_EMOJI: usize = 2;
}

pub struct Catalogue {
    /// Sorted by key.
    lines: &'static str,
    /// The offset of each line, as a little-endian `u32`.
    starts: &'static [u8],
}

/// One line of a table.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Entry(&'static str);

impl Catalogue {
    pub fn get(&self, key: &str) -> Option<Entry> {
        self.starting_with(key)
            .next()
            .filter(|entry| entry.key() == key)
    }

    /// The entries whose keys start with `prefix`, in order.
    pub fn starting_with<'a>(&self, prefix: &'a str) -> impl Iterator<Item = Entry> + use<'a> {
        let lines = self.lines;
        let (starts, _) = self.starts.as_chunks();
        let from = move |start: &[u8; 4]| &lines[u32::from_le_bytes(*start) as usize..];
        // The tab that ends a key sorts before any letter.
        let first = starts.partition_point(|start| from(start) < prefix);
        let found = starts[first..]
            .iter()
            .map(from)
            .take_while(move |rest| rest.starts_with(prefix));
        found.filter_map(|rest| rest.lines().next()).map(Entry)
    }
}

impl Entry {
    pub fn key(self) -> &'static str {
        self.field(0)
    }

    pub fn field(self, index: usize) -> &'static str {
        let mut fields = self
            .0
            .as_bytes()
            .split(|byte| *byte == b'\t')
            .map(<[u8]>::len);
        let start: usize = fields.by_ref().take(index).map(|length| length + 1).sum();
        fields
            .next()
            .map_or("", |length| &self.0[start..start + length])
    }

    /// Where its drawing lies: the offset of a compressed block, then a start and length within it.
    /// Aliases share one address.
    pub fn address(self) -> &'static str {
        self.field(column::DRAWING)
    }

    /// An emoji's SVG document, or an icon's path data.
    pub fn drawing(self) -> Option<String> {
        let mut numbers = self
            .address()
            .split(' ')
            .map(|number| number.parse::<usize>().ok());
        let block = numbers.next()??;
        let start = numbers.next()??;
        let length = numbers.next()??;
        let mut bytes = vec![0; start + length];
        flate2::bufread::DeflateDecoder::new(&DRAWINGS[block..])
            .read_exact(&mut bytes)
            .ok()?;
        String::from_utf8(bytes.split_off(start)).ok()
    }
}
