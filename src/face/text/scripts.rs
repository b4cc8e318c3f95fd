//! What some of the world's scripts need beyond a glyph for each letter and a space between words.
//!
//! The tests here are by Unicode block. They let most text skip the bidirectional algorithm and the
//! word segmenter.

use icu_segmenter::LineSegmenter;
use unicode_linebreak::{BreakOpportunity, linebreaks};

/// Whether a character may run from right to left or be complex. Most text has none, and skips that
/// work.
pub fn needs_layout_analysis(c: char) -> bool {
    match c {
        '\u{590}'..='\u{18af}' => true,
        // Directional marks, embeddings and isolates.
        '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => true,
        _ => is_right_to_left(c),
    }
}

pub fn is_right_to_left(c: char) -> bool {
    matches!(
        c,
        '\u{590}'..='\u{8ff}'
            | '\u{fb1d}'..='\u{fdff}'
            | '\u{fe70}'..='\u{fefc}'
            | '\u{10800}'..='\u{10fff}'
            | '\u{1e800}'..='\u{1efff}'
    )
}

/// Whether its script stacks, joins or reorders letters: Hebrew's points, Arabic, and the scripts
/// of South and South-East Asia.
pub fn is_complex(c: char) -> bool {
    matches!(c, '\u{591}'..='\u{5c7}' | '\u{600}'..='\u{109f}' | '\u{1780}'..='\u{18af}')
}

/// Whether it is of a cursive script such as Arabic, which letter spacing would tear apart.
pub fn is_cursive(c: char) -> bool {
    ('\u{600}'..='\u{8ff}').contains(&c)
}

/// The distinct cursive letters of a text.
pub fn cursive_letters(text: &str) -> Vec<char> {
    let letters: std::collections::BTreeSet<char> =
        text.chars().filter(|c| is_cursive(*c)).collect();
    letters.into_iter().collect()
}

/// Thai, Lao, Burmese and Khmer put no spaces between words.
fn is_unspaced(c: char) -> bool {
    matches!(c, '\u{e00}'..='\u{eff}' | '\u{1000}'..='\u{109f}' | '\u{1780}'..='\u{17ff}')
}

/// Where a line may end, in order, by the Unicode line breaking algorithm (UAX #14). That leaves
/// out the word boundaries of unspaced scripts, which come from ICU's LSTM segmenter.
pub fn line_breaks(text: &str, is_simple: bool) -> impl Iterator<Item = (usize, BreakOpportunity)> {
    let is_inside =
        |&at: &usize| text[..at].ends_with(is_unspaced) && text[at..].starts_with(is_unspaced);
    let mut between_words = Vec::new();
    if !is_simple && text.contains(is_unspaced) {
        let segmenter = LineSegmenter::new_lstm(Default::default());
        between_words.extend(segmenter.segment_str(text).filter(is_inside));
    }
    let mut by_rule = linebreaks(text).peekable();
    let mut between_words = between_words.into_iter().peekable();
    // Merges the two sorted sequences.
    std::iter::from_fn(move || {
        let next = by_rule.peek()?.0;
        between_words
            .next_if(|at| *at < next)
            .map(|at| (at, BreakOpportunity::Allowed))
            .or_else(|| by_rule.next())
    })
}
