//! Reads a `<text>` element and its `<tspan>`s into chunks of one style.
//!
//! White space is collapsed as in CSS. A character with its own position or rotation starts a new
//! chunk. Inkscape's flowed text is read too.

use roxmltree::Node as Element;
use svgtypes::{LengthListParser, NumberListParser};
use unicode_normalization::char::is_combining_mark;

use super::lift::Lifter;
use super::style::{ComputedStyle, in_units};
use super::survey::{ELEMENT_LIMIT, SVG};
use crate::face::VALUE_LINE_BREAK;

/// Lists that give some characters a place of their own.
const POSITIONS: [&str; 4] = ["x", "y", "dx", "dy"];
/// The elements within a text whose content is read.
const SPAN_ELEMENTS: [&str; 6] = ["tspan", "a", "flowPara", "flowDiv", "flowSpan", "flowLine"];

/// Text in one style, which may start at a position of its own.
pub struct Chunk<'a> {
    pub text: String,
    pub style: ComputedStyle<'a>,
    pub position: Position,
    /// In degrees. A character that is turned has a chunk to itself.
    pub rotate: f32,
}

/// The values that a character takes from the lists in [`POSITIONS`].
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Position {
    pub x: Option<f32>,
    pub y: Option<f32>,
    pub dx: Option<f32>,
    pub dy: Option<f32>,
}

struct ChunkReader<'a, 'l, 'input> {
    lifter: &'l Lifter<'a, 'input>,
    in_frame: bool,
    chunks: Vec<Chunk<'a>>,
    /// For each element around the text being read, the positions that it has left to give, last
    /// first.
    pending: Vec<[Vec<f32>; 4]>,
    /// The same for the elements that have `rotate`, whose last angle holds for the rest.
    angles: Vec<Vec<f32>>,
    /// Whether the last character was white space, so that a further space collapses.
    after_space: bool,
    /// How many paragraphs of flowed text have begun.
    paragraphs: usize,
}

/// The chunks of a text element, in order. `style` is the element's own.
pub fn read<'a, 'input>(
    lifter: &Lifter<'a, 'input>,
    element: Element<'a, 'input>,
    style: &ComputedStyle<'a>,
    in_frame: bool,
) -> Vec<Chunk<'a>> {
    let mut reader = ChunkReader {
        lifter,
        in_frame,
        chunks: Vec::new(),
        pending: Vec::new(),
        angles: Vec::new(),
        after_space: true,
        paragraphs: 0,
    };
    reader.element(element, style);
    // Trailing white space is dropped.
    while let Some(last) = reader.chunks.last_mut()
        && (in_frame || !keeps_spaces(&last.style))
    {
        last.text
            .truncate(last.text.trim_end_matches([' ', '\n']).len());
        if !last.text.is_empty() {
            break;
        }
        reader.chunks.pop();
    }
    reader.chunks
}

/// The length of the start of `text` whose white space is only single spaces, and so can be taken
/// as it is.
fn verbatim_length(text: &str, mut after_space: bool) -> usize {
    let mut mark = [0; 4];
    let break_start = VALUE_LINE_BREAK.encode_utf8(&mut mark).as_bytes()[0];
    for (at, byte) in text.bytes().enumerate() {
        let is_space = byte == b' ';
        if is_space && after_space || byte < b' ' || byte == break_start {
            return at;
        }
        after_space = is_space;
    }
    text.len()
}

fn capitalised(text: &str, mut after_space: bool) -> String {
    let mut out = String::new();
    for c in text.chars() {
        if after_space {
            out.extend(c.to_uppercase());
        } else {
            out.push(c);
        }
        after_space = c.is_whitespace();
    }
    out
}

/// Whether `white-space` turns collapsing off.
fn keeps_spaces(style: &ComputedStyle) -> bool {
    matches!(
        style.get("white-space"),
        Some("pre" | "pre-wrap" | "break-spaces")
    )
}

impl<'a, 'input> ChunkReader<'a, '_, 'input> {
    fn element(&mut self, element: Element<'a, 'input>, style: &ComputedStyle<'a>) {
        let outer_positions = self.pending.len();
        let outer_angles = self.angles.len();
        // In a frame, positions are only Inkscape's fallback for viewers that cannot wrap.
        if !self.in_frame {
            self.push_positions(element, style);
        }
        let has_paragraphs = element
            .children()
            .any(|child| child.has_tag_name("flowPara") || child.has_tag_name("flowDiv"));
        for child in element.children() {
            if child.is_text() {
                // Between paragraphs, white space is only the file's layout.
                let text = child.text().unwrap_or("");
                self.text(if has_paragraphs { text.trim() } else { text }, style);
            } else if SPAN_ELEMENTS.contains(&child.tag_name().name()) {
                self.span(child, &style.child(child, self.lifter.sheet));
            }
        }
        self.pending.truncate(outer_positions);
        self.angles.truncate(outer_angles);
    }

    /// Stacks an element's lists of positions and angles.
    fn push_positions(&mut self, element: Element, style: &ComputedStyle) {
        let view = self.lifter.view;
        self.pending.push(std::array::from_fn(|axis| {
            let Some(list) = element.attribute(POSITIONS[axis]) else {
                return Vec::new();
            };
            let whole = if axis % 2 == 0 {
                view.width()
            } else {
                view.height()
            };
            let mut lengths: Vec<f32> = LengthListParser::from(list)
                .map_while(Result::ok)
                .map(|length| in_units(length, style.font_size, whole))
                .collect();
            lengths.reverse();
            lengths
        }));
        let list = NumberListParser::from(element.attribute("rotate").unwrap_or(""));
        let mut angles: Vec<f32> = list
            .map_while(Result::ok)
            .map(|angle| angle as f32)
            .collect();
        if !angles.is_empty() {
            angles.reverse();
            self.angles.push(angles);
        }
    }

    /// Reads one of the [`SPAN_ELEMENTS`], with the line breaks that it implies.
    fn span(&mut self, element: Element<'a, 'input>, style: &ComputedStyle<'a>) {
        let name = element.tag_name().name();
        let is_line = element
            .attributes()
            .any(|attribute| attribute.name() == "role" && attribute.value() == "line");
        let is_paragraph = name == "flowPara"
            || name == "flowDiv"
                && !element
                    .children()
                    .any(|inner| inner.has_tag_name("flowPara"));
        if is_paragraph {
            self.paragraphs += 1;
        }
        if self.in_frame && is_line && !self.chunks.is_empty()
            || is_paragraph && self.paragraphs > 1
        {
            self.text(&VALUE_LINE_BREAK.to_string(), style);
        }
        // usvg takes the system's language to be English.
        let is_in_language = element
            .attribute("systemLanguage")
            .is_none_or(|all| all.split([',', ' ', '-']).any(|code| code == "en"));
        if style.get("display") != Some("none")
            && is_in_language
            && element.tag_name().namespace() == Some(SVG)
        {
            self.element(element, style);
        }
        if name == "flowLine" {
            self.text(&VALUE_LINE_BREAK.to_string(), style);
        }
    }

    /// Adds character data, starting a new chunk where the style, position or rotation asks for
    /// one.
    fn text(&mut self, text: &str, style: &ComputedStyle<'a>) {
        let keeps_spaces = keeps_spaces(style);
        let keeps_breaks = keeps_spaces || style.get("white-space") == Some("pre-line");
        let text = match style.get("text-transform") {
            Some("lowercase") => &text.to_lowercase(),
            Some("capitalize") => &capitalised(text, self.after_space),
            _ if style.get("font-variant-caps") == Some("all-small-caps") => &text.to_lowercase(),
            _ => text,
        };
        let mut same_style = self.in_frame
            && self
                .chunks
                .last()
                .is_some_and(|last| last.style.same_text_style(style));
        // Once a character has no position, the lists are used up.
        let mut positioned = true;
        let mut rest = text.chars();
        while let Some(c) = rest.next() {
            // So many are past the limit on elements, which the caller then reports.
            if self.chunks.len() > ELEMENT_LIMIT / 9 {
                return;
            }
            let c = match c {
                VALUE_LINE_BREAK if self.in_frame => '\n',
                '\n' if self.in_frame && keeps_breaks => '\n',
                VALUE_LINE_BREAK | '\n' | '\r' | '\t' => ' ',
                c => c,
            };
            if c == ' ' && self.after_space && !keeps_spaces {
                continue;
            }
            self.after_space = c == ' ' || c == '\n';
            let position = if positioned {
                self.next_position()
            } else {
                Position::default()
            };
            positioned = position != Position::default();
            let rotate = self.next_angle();
            let is_rotated = !is_combining_mark(c)
                && (rotate != 0.0 || self.chunks.last().is_some_and(|last| last.rotate != 0.0));
            if positioned || is_rotated || !same_style {
                self.chunks.push(Chunk {
                    text: String::new(),
                    style: style.clone(),
                    position,
                    rotate,
                });
                same_style = true;
            }
            let chunk = self
                .chunks
                .last_mut()
                .expect("there is one, or it was just added");
            // Fast path: with no positions or angles left, plain text is copied in one piece.
            let is_settled = !positioned && self.angles.is_empty();
            let (words, after) = rest.as_str().split_at(if is_settled {
                verbatim_length(rest.as_str(), self.after_space)
            } else {
                0
            });
            chunk.text.reserve(c.len_utf8() + words.len());
            chunk.text.push(c);
            chunk.text += words;
            self.after_space = words
                .bytes()
                .last()
                .map_or(self.after_space, |last| last == b' ');
            rest = after.chars();
        }
    }

    /// As [`ChunkReader::next_position`], but a list's last angle is never used up.
    fn next_angle(&mut self) -> f32 {
        let mut angle = 0.0;
        for angles in &mut self.angles {
            angle = angles.last().copied().unwrap_or(angle);
            if angles.len() > 1 {
                angles.pop();
            }
        }
        angle
    }

    /// Each character uses up one position of every element around it; the innermost that has one
    /// decides.
    fn next_position(&mut self) -> Position {
        let mut next = |axis: usize| {
            let mut value = None;
            for lists in &mut self.pending {
                value = lists[axis].pop().or(value);
            }
            value
        };
        Position {
            x: next(0),
            y: next(1),
            dx: next(2),
            dy: next(3),
        }
    }
}
