//! Reads a `<text>` element and its `<tspan>`s into spans.

use roxmltree::Node as Element;
use svgtypes::{LengthListParser, NumberListParser};
use unicode_normalization::char::is_combining_mark;

use super::lift::Lifter;
use super::style::{Computed, PAINT, in_units};
use super::survey::{ELEMENT_LIMIT, SVG, unsupported};
use crate::diag::{Code, Finding};
use crate::face::VALUE_LINE_BREAK;
use crate::face::fonts::Wanted;
use crate::face::symbol::{self, Shown};
use crate::face::text::markup::{self, Mark, Part};
use crate::face::text::{Paragraph, Span, SpanBody, Style, is_joined_up};
use crate::game::Picture;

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

/// Spans, with what to draw for each.
#[derive(Default)]
pub struct Spans {
    pub spans: Vec<Span>,
    pub looks: Vec<Look>,
    pub findings: Vec<Finding>,
}

pub enum Look {
    /// CSS for the stand-in.
    Paint(String),
    Icon(Picture),
    Gap,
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
    while let Some(last) = reader.stretches.last_mut().filter(|last| in_frame || !keeps_spaces(&last.style)) {
        last.text.truncate(last.text.trim_end_matches([' ', '\n']).len());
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
        if std::mem::replace(&mut after_space, c.is_whitespace()) { out.extend(c.to_uppercase()) } else { out.push(c) }
    }
    out
}

fn keeps_spaces(style: &Computed) -> bool {
    matches!(style.get("white-space"), Some("pre" | "pre-wrap" | "break-spaces"))
}

impl<'a, 'input> Reader<'a, '_, 'input> {
    fn element(&mut self, element: Element<'a, 'input>, style: &Computed<'a>) {
        let view = self.lifter.view;
        // In a frame, positions are only Inkscape's fallback for viewers that cannot wrap.
        self.pending.push(std::array::from_fn(|axis| {
            let Some(list) = (!self.in_frame).then(|| element.attribute(POSITIONS[axis])).flatten() else {
                return Vec::new();
            };
            let list = LengthListParser::from(list);
            let whole = [view.width(), view.height()][axis % 2];
            let mut lengths: Vec<f32> =
                list.map_while(Result::ok).map(|length| in_units(length, style.font_size, whole)).collect();
            lengths.reverse();
            lengths
        }));
        let angles = NumberListParser::from(element.attribute("rotate").filter(|_| !self.in_frame).unwrap_or(""));
        let (mut angles, turning) =
            (angles.map_while(Result::ok).map(|angle| angle as f32).collect::<Vec<_>>(), self.angles.len());
        angles.reverse();
        self.angles.extend((!angles.is_empty()).then_some(angles));
        let has_paragraphs =
            element.children().any(|child| child.has_tag_name("flowPara") || child.has_tag_name("flowDiv"));
        for child in element.children() {
            let name = child.tag_name().name();
            if child.is_text() {
                // Between paragraphs, white space is only the file's layout.
                let text = child.text().unwrap_or("");
                self.text(if has_paragraphs { text.trim() } else { text }, style);
            } else if matches!(name, "tspan" | "a" | "flowPara" | "flowDiv" | "flowSpan" | "flowLine") {
                let style = style.child(child, self.lifter.sheet);
                let is_line =
                    child.attributes().any(|attribute| attribute.name() == "role" && attribute.value() == "line");
                let is_paragraph = name == "flowPara"
                    || name == "flowDiv" && !child.children().any(|inner| inner.has_tag_name("flowPara"));
                self.paragraphs += usize::from(is_paragraph);
                if self.in_frame && is_line && !self.stretches.is_empty() || is_paragraph && self.paragraphs > 1 {
                    self.text(&VALUE_LINE_BREAK.to_string(), &style);
                }
                // usvg reads a drawing as an English reader's program would.
                let is_for_us = child
                    .attribute("systemLanguage")
                    .is_none_or(|all| all.split([',', ' ', '-']).any(|code| code == "en"));
                if style.get("display") != Some("none") && is_for_us && child.tag_name().namespace() == Some(SVG) {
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
        let mut same_style =
            self.in_frame && self.stretches.last().is_some_and(|last| last.style.same_text_style(style));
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
            let position = if positioned { self.next_position() } else { [None; 4] };
            positioned = position != [None; 4];
            let rotate = self.next_angle();
            let is_turned = !is_combining_mark(c)
                && (rotate != 0.0 || self.stretches.last().is_some_and(|last| last.rotate != 0.0));
            if positioned || is_turned || !same_style {
                self.stretches.push(Stretch { text: String::new(), style: style.clone(), position, rotate });
                same_style = true;
            }
            let stretch = self.stretches.last_mut().expect("there is one, or it was just added");
            let is_settled = !positioned && self.angles.is_empty();
            let (words, after) =
                rest.as_str().split_at(if is_settled { plain_start(rest.as_str(), self.after_space) } else { 0 });
            stretch.text.reserve(c.len_utf8() + words.len());
            stretch.text.push(c);
            stretch.text += words;
            self.after_space = words.bytes().last().map_or(self.after_space, |last| last == b' ');
            rest = after.chars();
        }
    }

    fn next_angle(&mut self) -> f32 {
        let next = |angles: &mut Vec<f32>| if angles.len() > 1 { angles.pop() } else { angles.last().copied() };
        self.angles.iter_mut().fold(0.0, |outer, angles| next(angles).unwrap_or(outer))
    }

    /// Each character uses up one position of every element around it; the innermost that has one decides.
    fn next_position(&mut self) -> [Option<f32>; 4] {
        std::array::from_fn(|axis| self.pending.iter_mut().fold(None, |outer, lists| lists[axis].pop().or(outer)))
    }
}

impl Spans {
    pub fn add_plain(&mut self, lifter: &Lifter, element: Element, stretch: &Stretch, drop: f32) {
        for part in markup::parse_icons(&stretch.text, |name| lifter.task.renderer.icons.get(name).is_some()) {
            let style = self.style(lifter, stretch, stretch.style.wanted);
            self.add_part(lifter, element, stretch, &part, Style { drop: style.drop + drop, ..style });
        }
    }

    /// What the font adds between the letters on either side of a change of style, which are shaped apart.
    pub fn kerning(&mut self, lifter: &Lifter, before: &Stretch, after: &Stretch) -> f32 {
        /// Later scripts join their letters, or run from the right.
        const HEBREW: char = '\u{590}';
        let pair = [before.text.chars().next_back(), after.text.chars().next()];
        let is_same_font =
            before.style.get("font-family") == after.style.get("font-family") && before.style.drop == after.style.drop;
        let [Some(first @ '!'..HEBREW), Some(second @ '!'..HEBREW)] = pair.map(|c| c.filter(|_| is_same_font)) else {
            return 0.0;
        };
        let style = Style { letter_spacing: 0.0, ..self.style(lifter, before, before.style.wanted) };
        let width = |text: String| {
            let spans = [Span { content: SpanBody::Text(text), style: style.clone() }];
            Paragraph::new(&spans, None).single_line().map_or(0.0, |line| line.width)
        };
        let kerning = width([first, second].iter().collect()) - width(first.into()) - width(second.into());
        if kerning.abs() > 1e-3 * style.size { kerning } else { 0.0 }
    }

    pub fn add_gap(&mut self, lifter: &Lifter, stretch: &Stretch, width: f32) {
        let style = self.style(lifter, stretch, stretch.style.wanted);
        self.add(SpanBody::Object { width, height: 0.0 }, style, Look::Gap);
    }

    pub fn add_marked_up(&mut self, lifter: &Lifter, element: Element, stretch: &Stretch) {
        let outer = stretch.style.wanted;
        for part in markup::parse(&stretch.text, |name| lifter.task.renderer.icons.get(name).is_some()) {
            let wanted = Wanted {
                weight: if part.is(Mark::Bold) { outer.weight.max(700) } else { outer.weight },
                italic: outer.italic ^ part.is(Mark::Italic),
            };
            let style = self.style(lifter, stretch, wanted);
            self.add_part(lifter, element, stretch, &part, part.restyle(style));
        }
    }

    fn add_part(&mut self, lifter: &Lifter, element: Element, stretch: &Stretch, part: &Part, style: Style) {
        /// An icon's height, in ems.
        const ICON: f32 = 1.1;
        const MOST_FINDINGS: usize = 30;
        let renderer = lifter.task.renderer;
        let content = match part.is_icon.then(|| symbol::find(part.text, &renderer.icons)) {
            Some(Some(Shown::File(icon))) => {
                let (width, height) = lifter
                    .task
                    .with_folders(element, icon, |folders| renderer.picture_size(icon, folders))
                    .unwrap_or((1.0, 1.0));
                let content = SpanBody::Object { width: ICON * style.size * width / height, height: ICON * style.size };
                return self.add(content, style, Look::Icon(icon.clone()));
            }
            Some(Some(Shown::Symbol(symbol))) => symbol.into(),
            Some(None) => {
                if self.findings.len() < MOST_FINDINGS {
                    self.findings.push(symbol::unknown(part.text, &renderer.icons));
                }
                SpanBody::Text(format!(":{}:", part.text))
            }
            None if stretch.style.get("text-transform") == Some("uppercase") => {
                SpanBody::Text(part.text.to_uppercase())
            }
            None => SpanBody::Text(part.text.into()),
        };
        self.add(content, style, Look::Paint(stretch.style.css(PAINT)));
    }

    fn add(&mut self, content: SpanBody, style: Style, look: Look) {
        self.spans.push(Span { content, style });
        self.looks.push(look);
    }

    fn style(&mut self, lifter: &Lifter, stretch: &Stretch, wanted: Wanted) -> Style {
        let (book, css) = (&lifter.task.renderer.fonts, &stretch.style);
        let (fonts, size) = (book.list(css.get("font-family").unwrap_or(""), wanted), css.font_size.max(1e-6));
        if let Some(family) = &fonts.missing {
            let message = format!(
                "the font `{family}` is not to be found, so another stands in and the text may look or fit differently"
            );
            self.findings.push(Finding::new(Code::MissingFont, message).hint(book.hint_for_missing(family)));
        }
        if css.get("writing-mode").is_some_and(|mode| mode.starts_with("vertical") || mode.starts_with("tb")) {
            self.findings.push(unsupported("vertical text is set horizontally", "turn it with a transform instead"));
        }
        let length = |name| css.length(css.get(name)?, size);
        let line_height = css
            .get("line-height")
            .and_then(|text| text.parse::<f32>().ok().map(|factor| factor * size))
            .or(length("line-height"));
        let baseline = match css.get("dominant-baseline") {
            Some("middle") => 0.27,
            Some("mathematical") => 0.5 * fonts.first().ascent,
            Some("central") => (fonts.first().ascent - fonts.first().descent) / 2.0,
            Some("hanging") => 0.8 * fonts.first().ascent,
            Some("text-before-edge" | "text-top" | "before-edge") => fonts.first().ascent,
            Some("text-after-edge" | "text-bottom" | "after-edge" | "ideographic") => -fonts.first().descent,
            _ => 0.0,
        };
        let decoration = css.get("text-decoration").unwrap_or("");
        let plain = Style::new(fonts, size);
        Style {
            line_height: line_height.filter(|height| *height > 0.0 && height.is_finite()).unwrap_or(plain.line_height),
            letter_spacing: length("letter-spacing").filter(|_| !stretch.text.contains(is_joined_up)).unwrap_or(0.0),
            word_spacing: length("word-spacing").unwrap_or(0.0),
            drop: css.drop + baseline * size,
            underline: decoration.contains("underline"),
            line_through: decoration.contains("line-through"),
            kerning: css.get("font-kerning") != Some("none"),
            small_caps: css.get("font-variant-caps").is_some_and(|caps| caps.contains("small-caps"))
                || css
                    .get("font-feature-settings")
                    .is_some_and(|features| features.trim_matches(['"', '\'']) == "smcp"),
            rotate: stretch.rotate,
            scale: lifter.scale * css.scale(),
            ..plain
        }
    }
}
