//! Reads a `<text>` element and its `<tspan>`s into stretches of one style.

use roxmltree::Node as Element;
use svgtypes::{LengthListParser, NumberListParser};
use unicode_normalization::char::is_combining_mark;

use super::lift::Lifter;
use super::style::{Computed, in_units};
use super::survey::{ELEMENT_LIMIT, SVG};
use crate::face::VALUE_LINE_BREAK;

/// Lists that give some characters a place of their own.
const POSITIONS: [&str; 4] = ["x", "y", "dx", "dy"];

/// Text in one style, which may start at its own x, y, dx and dy.
pub struct Stretch<'a> {
    pub text: String,
    pub style: Computed<'a>,
    pub position: [Option<f32>; 4],
    /// In degrees. A character that is turned has a stretch to itself.
    pub rotate: f32,
}

struct Reader<'a, 'l, 'input> {
    lifter: &'l Lifter<'a, 'input>,
    in_frame: bool,
    stretches: Vec<Stretch<'a>>,
    /// For each element around the text being read, the positions that it has left to give, last first.
    pending: Vec<[Vec<f32>; 4]>,
    /// The same for the elements that have `rotate`, whose last angle holds for the rest.
    angles: Vec<Vec<f32>>,
    after_space: bool,
    paragraphs: usize,
}

pub fn read<'a, 'input>(
    lifter: &Lifter<'a, 'input>,
    element: Element<'a, 'input>,
    style: &Computed<'a>,
    in_frame: bool,
) -> Vec<Stretch<'a>> {
    let mut reader = Reader {
        lifter,
        in_frame,
        stretches: Vec::new(),
        pending: Vec::new(),
        angles: Vec::new(),
        after_space: true,
        paragraphs: 0,
    };
    reader.element(element, style);
    while let Some(last) = reader
        .stretches
        .last_mut()
        .filter(|last| in_frame || !keeps_spaces(&last.style))
    {
        last.text
            .truncate(last.text.trim_end_matches([' ', '\n']).len());
        if !last.text.is_empty() {
            break;
        }
        reader.stretches.pop();
    }
    reader.stretches
}

/// The length of the start of `text` whose white space is only single spaces, and so can be taken as it is.
fn plain_start(text: &str, mut after_space: bool) -> usize {
    let mut mark = [0; 4];
    let break_start = VALUE_LINE_BREAK.encode_utf8(&mut mark).as_bytes()[0];
    let ends = |byte: u8| {
        let is_second_space = std::mem::replace(&mut after_space, byte == b' ') && byte == b' ';
        is_second_space || byte < b' ' || byte == break_start
    };
    text.bytes().position(ends).unwrap_or(text.len())
}

fn capitalised(text: &str, mut after_space: bool) -> String {
    let mut out = String::new();
    for c in text.chars() {
        if std::mem::replace(&mut after_space, c.is_whitespace()) {
            out.extend(c.to_uppercase())
        } else {
            out.push(c)
        }
    }
    out
}

fn keeps_spaces(style: &Computed) -> bool {
    matches!(
        style.get("white-space"),
        Some("pre" | "pre-wrap" | "break-spaces")
    )
}

impl<'a, 'input> Reader<'a, '_, 'input> {
    fn element(&mut self, element: Element<'a, 'input>, style: &Computed<'a>) {
        let view = self.lifter.view;
        // In a frame, positions are only Inkscape's fallback for viewers that cannot wrap.
        self.pending.push(std::array::from_fn(|axis| {
            let Some(list) = (!self.in_frame)
                .then(|| element.attribute(POSITIONS[axis]))
                .flatten()
            else {
                return Vec::new();
            };
            let list = LengthListParser::from(list);
            let whole = [view.width(), view.height()][axis % 2];
            let mut lengths: Vec<f32> = list
                .map_while(Result::ok)
                .map(|length| in_units(length, style.font_size, whole))
                .collect();
            lengths.reverse();
            lengths
        }));
        let angles = NumberListParser::from(
            element
                .attribute("rotate")
                .filter(|_| !self.in_frame)
                .unwrap_or(""),
        );
        let mut angles = angles
            .map_while(Result::ok)
            .map(|angle| angle as f32)
            .collect::<Vec<_>>();
        let turning = self.angles.len();
        angles.reverse();
        self.angles.extend((!angles.is_empty()).then_some(angles));
        let has_paragraphs = element
            .children()
            .any(|child| child.has_tag_name("flowPara") || child.has_tag_name("flowDiv"));
        for child in element.children() {
            let name = child.tag_name().name();
            if child.is_text() {
                // Between paragraphs, white space is only the file's layout.
                let text = child.text().unwrap_or("");
                self.text(if has_paragraphs { text.trim() } else { text }, style);
            } else if matches!(
                name,
                "tspan" | "a" | "flowPara" | "flowDiv" | "flowSpan" | "flowLine"
            ) {
                let style = style.child(child, self.lifter.sheet);
                let is_line = child
                    .attributes()
                    .any(|attribute| attribute.name() == "role" && attribute.value() == "line");
                let is_paragraph = name == "flowPara"
                    || name == "flowDiv"
                        && !child.children().any(|inner| inner.has_tag_name("flowPara"));
                self.paragraphs += usize::from(is_paragraph);
                if self.in_frame && is_line && !self.stretches.is_empty()
                    || is_paragraph && self.paragraphs > 1
                {
                    self.text(&VALUE_LINE_BREAK.to_string(), &style);
                }
                // usvg reads a drawing as an English reader's program would.
                let is_for_us = child
                    .attribute("systemLanguage")
                    .is_none_or(|all| all.split([',', ' ', '-']).any(|code| code == "en"));
                if style.get("display") != Some("none")
                    && is_for_us
                    && child.tag_name().namespace() == Some(SVG)
                {
                    self.element(child, &style);
                }
                if name == "flowLine" {
                    self.text(&VALUE_LINE_BREAK.to_string(), &style);
                }
            }
        }
        self.pending.pop();
        self.angles.truncate(turning);
    }

    fn text(&mut self, text: &str, style: &Computed<'a>) {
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
                .stretches
                .last()
                .is_some_and(|last| last.style.same_text_style(style));
        let mut positioned = true;
        let mut rest = text.chars();
        while let Some(c) = rest.next() {
            // So many are past the limit on elements, which the caller then reports.
            if self.stretches.len() > ELEMENT_LIMIT / 9 {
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
                [None; 4]
            };
            positioned = position != [None; 4];
            let rotate = self.next_angle();
            let is_turned = !is_combining_mark(c)
                && (rotate != 0.0 || self.stretches.last().is_some_and(|last| last.rotate != 0.0));
            if positioned || is_turned || !same_style {
                self.stretches.push(Stretch {
                    text: String::new(),
                    style: style.clone(),
                    position,
                    rotate,
                });
                same_style = true;
            }
            let stretch = self
                .stretches
                .last_mut()
                .expect("there is one, or it was just added");
            let is_settled = !positioned && self.angles.is_empty();
            let (words, after) = rest.as_str().split_at(if is_settled {
                plain_start(rest.as_str(), self.after_space)
            } else {
                0
            });
            stretch.text.reserve(c.len_utf8() + words.len());
            stretch.text.push(c);
            stretch.text += words;
            self.after_space = words
                .bytes()
                .last()
                .map_or(self.after_space, |last| last == b' ');
            rest = after.chars();
        }
    }

    fn next_angle(&mut self) -> f32 {
        let next = |angles: &mut Vec<f32>| {
            if angles.len() > 1 {
                angles.pop()
            } else {
                angles.last().copied()
            }
        };
        self.angles
            .iter_mut()
            .fold(0.0, |outer, angles| next(angles).unwrap_or(outer))
    }

    /// Each character uses up one position of every element around it; the innermost that has one decides.
    fn next_position(&mut self) -> [Option<f32>; 4] {
        std::array::from_fn(|axis| {
            self.pending
                .iter_mut()
                .fold(None, |outer, lists| lists[axis].pop().or(outer))
        })
    }
}
