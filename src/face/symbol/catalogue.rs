//! Looks things up in the tables that `build.rs` writes. They are searched where they lie, so nothing is loaded.

use std::io::Read;

macro_rules! packed {
    ($include:ident, $name:literal) => {
        $include!(concat!(env!("OUT_DIR"), "/", $name))
    };
}

pub static EMOJI: Table = Table(packed!(include_str, "emoji.tsv"));
pub static SHORTCODES: Table = Table(packed!(include_str, "shortcodes.tsv"));
pub static ICONS: Table = Table(packed!(include_str, "icons.tsv"));
static DRAWINGS: &[u8] = packed!(include_bytes, "drawings.bin");

/// Lines in the order of their first fields.
pub struct Table(&'static str);

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Entry(&'static str);

impl Table {
    pub fn get(&self, key: &str) -> Option<Entry> {
        self.starting_with(key).next().filter(|entry| entry.field(0) == key)
    }

    pub fn starting_with<'a>(&self, prefix: &'a str) -> impl Iterator<Item = Entry> + use<'a> {
        let (bytes, mut low, mut high) = (self.0.as_bytes(), 0, self.0.len());
        while low < high {
            let middle = low.midpoint(high);
            let start = bytes[..middle].iter().rposition(|&byte| byte == b'\n').map_or(0, |end| end + 1);
            let line = self.0[start..].lines().next().unwrap_or("");
            if Entry(line).field(0) < prefix { low = start + line.len() + 1 } else { high = start }
        }
        self.0[low..].lines().map(Entry).take_while(move |entry| entry.field(0).starts_with(prefix))
    }
}

impl Entry {
    pub fn field(self, index: usize) -> &'static str {
        self.0.split('\t').nth(index).unwrap_or("")
    }

    /// Where its drawing lies. Names for one drawing have one place.
    pub fn place(self) -> &'static str {
        self.field(1)
    }

    pub fn drawing(self) -> Option<String> {
        let mut numbers = self.place().split(' ').map(|number| number.parse::<usize>().ok());
        let (block, start, length) = (numbers.next()??, numbers.next()??, numbers.next()??);
        let mut bytes = vec![0; start + length];
        flate2::bufread::DeflateDecoder::new(&DRAWINGS[block..]).read_exact(&mut bytes).ok()?;
        String::from_utf8(bytes.split_off(start)).ok()
    }
}
