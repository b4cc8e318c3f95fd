//! Looks things up in the tables that `build.rs` writes. They are searched where they lie, so nothing is loaded.

use std::io::Read;

macro_rules! table {
    ($name:literal) => {
        Table {
            lines: include_str!(concat!(env!("OUT_DIR"), "/", $name)),
            starts: include_bytes!(concat!(env!("OUT_DIR"), "/", $name, ".starts")),
        }
    };
}

pub static EMOJI: Table = table!("emoji.tsv");
pub static SHORTCODES: Table = table!("shortcodes.tsv");
pub static ICONS: Table = table!("icons.tsv");
static DRAWINGS: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/drawings.bin"));

pub struct Table {
    /// In the order of their first fields.
    lines: &'static str,
    starts: &'static [u8],
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Entry(&'static str);

impl Table {
    pub fn get(&self, key: &str) -> Option<Entry> {
        self.starting_with(key)
            .next()
            .filter(|entry| entry.field(0) == key)
    }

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

    /// Where its drawing lies. Names for one drawing have one place.
    pub fn place(self) -> &'static str {
        self.field(1)
    }

    pub fn drawing(self) -> Option<String> {
        let mut numbers = self
            .place()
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
