//! Splits a cell into the sentences that are rules.
//!
//! The cell is read by the same markup parser that prints it. A sentence ends at `.`, `!`, `;` or
//! a line break. What prints in italics, struck through or in brackets is not a rule.

use std::ops::Range;

use crate::game::markup::{self, Format};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Sentence {
    /// As it reads on paper, with no marks but icons, and with what ends it.
    pub text: String,
    /// The bytes of the cell that it is made of. Marks, italics and brackets lie between them.
    pub fragments: Vec<Range<usize>>,
}

impl Sentence {
    /// The text without what ends it.
    pub fn words(&self) -> &str {
        self.text
            .trim_end_matches(|c: char| is_terminator(c) || c.is_whitespace())
    }
}

pub fn sentences(cell: &str) -> Vec<Sentence> {
    let mut splitter = Splitter {
        cell,
        ..Splitter::default()
    };
    for part in markup::parse(cell, |_| false) {
        let Some(start) = offset_in(cell, part.text) else {
            // A typed line break is given as a "\n" that is not in the cell.
            splitter.end_sentence();
            continue;
        };
        if part.is(Format::Italic) || part.is(Format::LineThrough) {
            splitter.skip(part.text);
        } else if part.is_icon {
            // The part leaves out the colons.
            splitter.push(start - 1..start + part.text.len() + 1);
        } else {
            splitter.read(start, part.text);
        }
    }
    splitter.end_sentence();
    splitter.done
}

/// The cell less some of its `sentences`. All else in it stays as it is.
pub fn without_sentences<'s>(
    cell: &str,
    removed: impl IntoIterator<Item = &'s Sentence>,
) -> String {
    let mut kept = String::new();
    let mut copied = 0;
    for fragment in removed.into_iter().flat_map(|sentence| &sentence.fragments) {
        kept.push_str(&cell[copied..fragment.start]);
        copied = fragment.end;
    }
    kept.push_str(&cell[copied..]);
    // Stars with nothing left between them would print as stars.
    kept.replace("****", "").trim().to_string()
}

fn offset_in(cell: &str, part: &str) -> Option<usize> {
    let offset = part.as_ptr().addr().checked_sub(cell.as_ptr().addr())?;
    (offset < cell.len()).then_some(offset)
}

fn is_terminator(c: char) -> bool {
    matches!(c, '.' | '!' | ';' | '…' | '。' | '！' | '；')
}

/// The length of the ASCII words and single spaces that `text` starts with, which are copied whole.
fn plain_length(text: &str) -> usize {
    let mut length = 0;
    for (index, byte) in text.bytes().enumerate() {
        match byte {
            b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' => length = index + 1,
            b' ' if index > 0 && length == index => {}
            _ => break,
        }
    }
    length
}

#[derive(Default)]
struct Splitter<'a> {
    cell: &'a str,
    done: Vec<Sentence>,
    current: Sentence,
    /// The current sentence has met its terminator, and takes only more of those, as in "Go!!".
    is_ending: bool,
    /// Where the brackets that were last opened are closed.
    bracket_end: usize,
    /// Where the last search for a closing bracket failed, so that no text is searched twice.
    unclosed_until: usize,
}

impl Splitter<'_> {
    fn read(&mut self, start: usize, text: &str) {
        let mut offset = 0;
        while let Some(c) = text[offset..].chars().next() {
            let length = plain_length(&text[offset..]).max(c.len_utf8());
            let range = start + offset..start + offset + length;
            offset += length;
            if range.start < self.bracket_end {
                continue;
            }
            if matches!(c, '\n' | '\r') {
                self.end_sentence();
            } else if is_terminator(c) && !self.is_inner_point(&range) {
                self.is_ending = false;
                self.push(range);
                self.is_ending = true;
            } else if !self.opens_brackets(c, range.start) {
                self.push(range);
            }
        }
    }

    /// Passes over text that is no rule. A sentence still ends where that text ends one.
    fn skip(&mut self, text: &str) {
        if text.contains('\n') || text.trim_end().ends_with(is_terminator) {
            self.end_sentence();
        }
    }

    fn push(&mut self, range: Range<usize>) {
        if range.start < self.bracket_end {
            return;
        }
        if self.is_ending {
            self.end_sentence();
        }
        let text = &self.cell[range.clone()];
        let Sentence {
            text: sentence,
            fragments,
        } = &mut self.current;
        if !text.starts_with(char::is_whitespace) {
            if self.cell[range.clone()].starts_with(is_terminator) {
                sentence.truncate(sentence.trim_end().len());
            }
            sentence.push_str(text);
        } else if !sentence.is_empty() && !sentence.ends_with(' ') {
            sentence.push(' ');
        }
        match fragments.last_mut() {
            Some(last) if last.end == range.start => last.end = range.end,
            _ => fragments.push(range),
        }
    }

    fn end_sentence(&mut self) {
        self.is_ending = false;
        let mut sentence = std::mem::take(&mut self.current);
        sentence.text.truncate(sentence.text.trim_end().len());
        // A lone dash is how people leave a cell blank.
        let is_filler = |c: char| c.is_whitespace() || "-–—,:\"'”’»".contains(c);
        if !sentence.words().chars().all(is_filler) {
            self.done.push(sentence);
        }
    }

    /// A decimal point, or that of "ед.", with which Russian cards count damage and health.
    fn is_inner_point(&self, range: &Range<usize>) -> bool {
        let is_digit = |c: char| c.is_ascii_digit();
        let before = &self.cell[..range.start];
        let after = &self.cell[range.end..];
        let is_decimal = before.ends_with(is_digit) && after.starts_with(is_digit);
        let is_unit = before.ends_with(" ед") && after.trim_start().starts_with(char::is_lowercase);
        &self.cell[range.clone()] == "." && (is_decimal || is_unit)
    }

    /// A bracket that its line never closes is text, so that it cannot hide the rules after it.
    fn opens_brackets(&mut self, c: char, start: usize) -> bool {
        if !matches!(c, '(' | '[') || start < self.unclosed_until {
            return false;
        }
        let mut depth = 0;
        for (offset, c) in self.cell[start..].char_indices() {
            match c {
                '(' | '[' => depth += 1,
                ')' | ']' => depth -= 1,
                _ => {}
            }
            if depth == 0 {
                self.bracket_end = start + offset + 1;
                return true;
            }
            self.unclosed_until = start + offset + 1;
            if c == '\n' {
                break;
            }
        }
        false
    }
}

#[cfg(test)]
mod tests {
    use super::{sentences, without_sentences};

    #[test]
    fn a_cell_splits_into_its_rules() {
        for (cell, expected) in [
            ("", ""),
            (" - ", ""),
            (
                "Draw 2 cards.Roll  again!! Stop; go",
                "Draw 2 cards.|Roll again!!|Stop;|go",
            ),
            ("One\r\nTwo\\nThree<br>Four", "One|Two|Three|Four"),
            (
                "**Guard.** Draw <b>a</b> card. *It squeaks. Loudly.*",
                "Guard.|Draw a card.",
            ),
            (
                "Draw (if you can. Or not [sic]) a card (one).",
                "Draw a card.",
            ),
            ("2 ед. урона. На 2 ед. Стоп", "2 ед. урона.|На 2 ед.|Стоп"),
            ("Oh no :( Miss a turn.", "Oh no :( Miss a turn."),
            ("+2 :coin:. Pay 1.5 <s>or 3</s>.", "+2 :coin:.|Pay 1.5."),
            ("Gain 1 (:coin:) *at last.* Stop", "Gain 1|Stop"),
        ] {
            let found: Vec<_> = sentences(cell).into_iter().map(|one| one.text).collect();
            assert_eq!(found.join("|"), expected, "{cell}");
        }
    }

    #[test]
    fn a_sentence_is_taken_out_and_the_rest_stays() {
        let cell = "**Guard.** Draw a card. *It squeaks.*";
        let all = sentences(cell);
        assert_eq!(
            without_sentences(cell, &all[..1]),
            "Draw a card. *It squeaks.*"
        );
        assert_eq!(
            without_sentences(cell, &all[1..]),
            "**Guard.** *It squeaks.*"
        );
    }
}
