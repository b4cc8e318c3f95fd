//! Packs the emoji and icons, which `face::symbol` reads.
//!
//! Linked as they come, their crates would add 12 MB to the program, and tables of pointers to fix
//! up at each start. Here they become one compressed file and three sorted tables, with a line for
//! each entry and tabs between its fields. Beside each table lie the offsets of its lines.

use std::collections::BTreeMap;
use std::path::Path;

use twemoji_assets::svg::SvgTwemojiAsset;

use crate::{game_words, material};

/// Drawings are compressed together until they come to this many bytes. Reading one unpacks at
/// most its block.
const BLOCK_BYTES: usize = 32 << 10;

type Index = BTreeMap<String, String>;

#[derive(Default)]
struct Pack {
    bytes: Vec<u8>,
    block: Vec<u8>,
}

impl Pack {
    /// Returns where the drawing lies: its block's offset, then its own offset and length in the
    /// unpacked block.
    fn add(&mut self, drawing: &str) -> String {
        let place = format!(
            "{} {} {}",
            self.bytes.len(),
            self.block.len(),
            drawing.len()
        );
        self.block.extend(drawing.as_bytes());
        if self.block.len() >= BLOCK_BYTES {
            self.close_block();
        }
        place
    }

    fn close_block(&mut self) {
        self.bytes.extend(miniz_oxide::deflate::compress_to_vec(
            &std::mem::take(&mut self.block),
            4,
        ));
    }
}

pub fn pack(folder: &Path) -> std::io::Result<()> {
    let mut pack = Pack::default();
    let (emoji, shortcodes) = emoji(&mut pack);
    for (name, table) in [
        ("emoji.tsv", emoji),
        ("shortcodes.tsv", shortcodes),
        ("icons.tsv", icons(&mut pack)),
    ] {
        let mut lines = String::new();
        let mut starts = Vec::new();
        for (key, fields) in table {
            starts.extend((lines.len() as u32).to_le_bytes());
            lines += &format!("{key}\t{fields}\n");
        }
        std::fs::write(folder.join(name), lines)?;
        std::fs::write(folder.join(format!("{name}.starts")), starts)?;
    }
    pack.close_block();
    std::fs::write(folder.join("drawings.bin"), pack.bytes)
}

/// By the characters less U+FE0F: the place, a number, all the characters, and the name. By
/// shortcode: the shortcode as written, and the key of its emoji.
fn emoji(pack: &mut Pack) -> (Index, Index) {
    let with_tones =
        |emoji: &'static emojis::Emoji| emoji.skin_tones().map_or(vec![emoji], Iterator::collect);
    let whole = emojis::iter()
        .flat_map(with_tones)
        .map(|emoji| (emoji.as_str().to_owned(), emoji.name()));
    // Swatches of skin and the letters of flags are drawn even where they join nothing.
    let parts = ('🏻'..='🏿')
        .chain('🇦'..='🇿')
        .map(|part| (part.to_string(), ""));
    let mut table = Index::new();
    let mut shortcodes = Index::new();
    let key_of = |text: &str| text.replace('\u{fe0f}', "");
    for (text, name) in whole.chain(parts) {
        let key = key_of(&text);
        let number = table.len();
        if let Some(asset) =
            SvgTwemojiAsset::from_emoji(&text).or_else(|| SvgTwemojiAsset::from_emoji(&key))
        {
            table
                .entry(key)
                .or_insert_with(|| format!("{}\t{number}\t{text}\t{name}", pack.add(asset.data.0)));
        }
    }
    for emoji in emojis::iter().filter(|emoji| table.contains_key(&key_of(emoji.as_str()))) {
        for code in emoji
            .shortcodes()
            .filter(|code| code.starts_with(char::is_alphabetic))
        {
            shortcodes.insert(
                plain(code),
                format!("{}\t{}", code.replace('_', "-"), key_of(emoji.as_str())),
            );
        }
    }
    (table, shortcodes)
}

/// By the plain name: the place of its path's data, and the name as written.
fn icons(pack: &mut Pack) -> Index {
    let material = material::ICONS.iter().map(|(name, icon)| {
        let path = icon
            .data
            .split_once(" d=\"")
            .and_then(|(_, rest)| rest.split('"').next());
        (
            hyphenated(&name["Mdi".len()..]),
            path.expect("an icon is one path"),
        )
    });
    let drawn = game_words::DRAWN
        .iter()
        .map(|(name, path)| (name.to_string(), *path));
    let mut table: Index = material
        .chain(drawn)
        .map(|(name, path)| (plain(&name), format!("{}\t{name}", pack.add(path))))
        .collect();
    let original = table.clone();
    for (names, target) in game_words::ALIASES {
        let fields = original
            .get(&plain(target))
            .unwrap_or_else(|| panic!("there is no icon `{target}`"));
        let place = fields.split('\t').next().unwrap_or_default();
        table.extend(
            names
                .split(' ')
                .map(|name| (plain(name), format!("{place}\t{name}"))),
        );
    }
    table
}

fn plain(name: &str) -> String {
    name.replace(['-', '_'], "").to_lowercase()
}

/// `DiceD20Outline` as `dice-d20-outline`, and `Dice5` as `dice-5`.
fn hyphenated(name: &str) -> String {
    let mut out = String::new();
    let mut last = ' ';
    for c in name.chars() {
        if !out.is_empty() && (c.is_uppercase() || c.is_numeric() && last.is_lowercase()) {
            out.push('-');
        }
        out.extend(c.to_lowercase());
        last = c;
    }
    out
}
