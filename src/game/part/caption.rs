//! The words of a track's spaces, and the room that they need on a space or in a key.
//!
//! A board is laid out before any font is read, so widths are estimates, on the generous side. The
//! text then shrinks to fit the frame that it gets.

use indexmap::IndexMap;

use super::board::Frame;
use super::plane::Point;
use crate::units::Size;

/// In ems. `race.svg` sets its lines a little closer.
pub const LINE_HEIGHT: f64 = 1.16;
/// A title's letters are larger than the text's, and bold ones are wider again.
const TITLE_SIZE: f64 = 1.15;
const BOLD_WIDTH: f64 = 1.14;
const SPACE_WIDTH: f64 = 0.28;

/// What one space says.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Caption {
    pub title: String,
    /// It may have several lines.
    pub text: String,
}

impl Caption {
    /// Its height in lines of text, in a frame `width` ems wide. Infinite if a word is wider.
    pub(super) fn lines(&self, width: f64) -> f64 {
        TITLE_SIZE * lines(&self.title, width / TITLE_SIZE / BOLD_WIDTH) + lines(&self.text, width)
    }

    /// The sizes, in ems, of up to three plates that hold it, from the widest.
    pub(super) fn plate_sizes(&self) -> Vec<Size> {
        const PADDING: Size = Size::new(0.7, 0.4);
        const MAX_WIDTH: f64 = 20.0;
        const MAX_BYTES: usize = 600;

        // A long name may break after a hyphen.
        let spaced = Caption {
            title: self.title.replace('-', "- "),
            text: self.text.clone(),
        };
        let mut sizes: Vec<Size> = Vec::new();
        if self.title.len() + self.text.len() <= MAX_BYTES {
            for quarters in 6..=4 * MAX_WIDTH as u32 {
                let width = f64::from(quarters) / 4.0;
                let height = spaced.lines(width).max(1.0) * LINE_HEIGHT + PADDING.height;
                if height < sizes.first().map_or(f64::INFINITY, |last| last.height) {
                    sizes.insert(0, Size::new(width + PADDING.width, height));
                }
            }
        }
        sizes.truncate(3);
        if sizes.is_empty() {
            // The words then shrink, or are found to overflow.
            sizes.push(Size::new(MAX_WIDTH, 3.0));
        }
        sizes
    }
}

/// Breaks lines greedily, and counts them.
fn lines(text: &str, width: f64) -> f64 {
    let mut count = 0.0;
    for paragraph in text.lines().flat_map(|line| line.split("\\n")) {
        let mut used = f64::INFINITY;
        // Chinese and Japanese break after any character.
        for word in paragraph.split_inclusive(|c| c == ' ' || is_wide(c)) {
            let length: f64 = word.trim_end().chars().map(letter_width).sum();
            if length > width {
                return f64::INFINITY;
            }
            if used + length > width {
                count += 1.0;
                used = 0.0;
            }
            used += length + SPACE_WIDTH;
        }
    }
    count
}

fn is_wide(letter: char) -> bool {
    letter >= '\u{2190}'
}

/// In ems.
fn letter_width(letter: char) -> f64 {
    match letter {
        '*' => 0.1,
        'i' | 'j' | 'l' | '.' | ',' | '!' | '\'' | ':' | ';' | '(' | ')' => 0.3,
        'f' | 'r' | 't' => 0.42,
        'M' | 'W' | 'Ж' | 'М' | 'Ш' | 'Щ' | 'Ю' | 'Ы' | 'Ф' => 1.02,
        'm' | 'w' | 'ж' | 'м' | 'ш' | 'щ' | 'ю' | 'ы' | 'ф' => 0.88,
        _ if is_wide(letter) => 1.2,
        _ if letter.is_uppercase() => 0.73,
        _ => 0.6,
    }
}

/// A panel below a crowded track that lists what its spaces say.
#[derive(Debug)]
pub struct Key {
    pub corner: Point,
    pub size: Size,
    pub padding: f64,
    pub font_size: f64,
    /// Each column's entries. An entry has the indexes of the spaces that say the same.
    pub columns: Vec<Vec<Vec<usize>>>,
}

impl Key {
    /// Takes its room from the bottom of `frame`. `None` if it would need most of it.
    pub(super) fn below(captions: &[Option<Caption>], frame: &mut Frame) -> Option<Key> {
        const FONT_SIZE: f64 = 2.2;
        const PADDING: f64 = 2.5;
        const COLUMN_WIDTH: f64 = 56.0;
        const MAX_SHARE: f64 = 0.6;

        let mut entries: IndexMap<&Caption, Vec<usize>> = IndexMap::new();
        for (index, caption) in captions.iter().enumerate() {
            if let Some(caption) = caption
                && *caption != Caption::default()
            {
                entries.entry(caption).or_default().push(index);
            }
        }
        let count = (frame.room.width / COLUMN_WIDTH).floor().max(1.0);
        let width = ((frame.room.width - PADDING) / count - PADDING) / FONT_SIZE;
        let height = |caption: &Caption, spaces: &[usize]| {
            let numbers = "000, ".repeat(spaces.len());
            let entry = format!("{numbers}{}: {}", caption.title, caption.text);
            lines(&entry, width) * FONT_SIZE * LINE_HEIGHT
        };
        let heights: Vec<f64> = entries
            .iter()
            .map(|(caption, spaces)| height(caption, spaces))
            .collect();
        let even_share = heights.iter().sum::<f64>() / count;
        let mut columns = vec![Vec::new(); count as usize];
        let mut filled = vec![0.0; columns.len()];
        let mut before = 0.0;
        for (spaces, height) in entries.into_values().zip(heights) {
            let column = (((before + height / 2.0) / even_share) as usize).min(columns.len() - 1);
            columns[column].push(spaces);
            filled[column] += height;
            before += height;
        }
        let height = filled.into_iter().fold(0.0, f64::max) + 2.0 * PADDING;
        if height > MAX_SHARE * frame.room.height {
            return None;
        }
        let corner = [
            frame.corner[0],
            frame.corner[1] + frame.room.height - height,
        ];
        frame.room.height -= height + PADDING;
        Some(Key {
            corner,
            size: Size::new(frame.room.width, height),
            padding: PADDING,
            font_size: FONT_SIZE,
            columns,
        })
    }
}
