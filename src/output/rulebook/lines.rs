//! Typesets inline text as strips, one for each line. Shaping and line breaking are `face::text`'s.

use std::collections::HashMap;

use super::markdown::{Emphasis, Inline};
use super::pages::Strip;
use crate::diag::{Code, Finding, Findings};
use crate::face::fonts::FontVariant;
use crate::face::prose::Prose;
use crate::face::scene::{Colour, Node, Transform};
use crate::face::symbol::{self, PictureSource};
use crate::face::text::{Align, FittedText, Paragraph, Span, SpanBody, TextStyle, missing_glyphs};
use crate::game::Picture;
use crate::game::markup;
use crate::units::Size;

/// The state of setting one rulebook.
pub struct Typesetter<'a> {
    pub prose: &'a Prose,
    /// The size of the running text, in mm. Every other size and gap follows it.
    pub em: f32,
    pub accent: Colour,
    pub fonts: FontFamilies<'a>,
    pub findings: Findings,
    /// Where the block being set starts, for findings.
    pub offset: usize,
    /// The greatest height that a figure may have.
    pub picture_height: f32,
    /// The pictures drawn so far, by their reference and the bits of their width and height.
    pub pictures: HashMap<(String, u32, u32), Option<(Node, Size)>>,
}

const REGULAR: u16 = 400;
const BOLD: u16 = 700;
/// The most unknown icons that are reported in one paragraph.
const MAX_UNKNOWN_ICONS: usize = 30;
/// How far a paragraph may shrink so that its longest word fits.
const MIN_SCALE: f32 = 0.6;

/// An empty name stands for the game's own fonts.
pub struct FontFamilies<'a> {
    pub text: &'a str,
    pub title: &'a str,
    pub title_weight: u16,
}

impl FontFamilies<'_> {
    pub const DEFAULT: Self = FontFamilies {
        text: "",
        title: "",
        title_weight: BOLD,
    };
}

/// A paragraph's spans, ready to be shaped.
#[derive(Default)]
struct Spans {
    all: Vec<Span>,
    /// The picture of each span that is one, by its index.
    pictures: HashMap<usize, Node>,
}

/// How a whole paragraph is set. Emphasis within it is applied on top.
#[derive(Clone, Copy)]
pub struct ParagraphStyle {
    /// In ems.
    pub size: f32,
    /// The height of a line, as a multiple of the size.
    pub leading: f32,
    pub emphasis: Emphasis,
    pub colour: Colour,
    pub align: Align,
    /// Whether it takes the design's font for titles.
    pub is_title: bool,
}

impl ParagraphStyle {
    pub const BODY: ParagraphStyle = ParagraphStyle {
        size: 1.0,
        leading: 1.36,
        emphasis: Emphasis {
            bold: false,
            italic: false,
            code: false,
        },
        colour: Colour::BLACK,
        align: Align::Start,
        is_title: false,
    };

    pub fn bold(self, colour: Colour) -> ParagraphStyle {
        ParagraphStyle {
            emphasis: Emphasis {
                bold: true,
                ..self.emphasis
            },
            colour,
            ..self
        }
    }
}

impl Typesetter<'_> {
    /// Adds findings, at the current block unless they have a place.
    fn report(&mut self, findings: impl IntoIterator<Item = Finding>) {
        let findings: Findings = findings.into_iter().collect();
        if !findings.is_empty() {
            self.findings
                .extend(findings.or_at(&self.prose.locate(self.offset)));
        }
    }

    /// A picture fitted into a box, and its size. Each is drawn and reported only once.
    pub fn picture(&mut self, picture: &Picture, width: f32, height: f32) -> Option<(Node, Size)> {
        let key = (picture.reference(), width.to_bits(), height.to_bits());
        if !self.pictures.contains_key(&key) {
            let (drawn, findings) = match self
                .prose
                .illustration(picture, Size::new(width.into(), height.into()))
            {
                Ok(drawn) => (Some((drawn.node, drawn.size)), drawn.findings),
                Err(findings) => (None, findings.into_iter().collect()),
            };
            self.report(findings);
            self.pictures.insert(key.clone(), drawn);
        }
        self.pictures[&key].clone()
    }

    /// The style of a span. Italics within italics are upright.
    fn text_style(&self, style: ParagraphStyle, emphasis: Emphasis) -> TextStyle {
        let size = style.size * self.em;
        let (family, bold_weight) = if style.is_title {
            (self.fonts.title, self.fonts.title_weight)
        } else {
            (self.fonts.text, BOLD)
        };
        let is_bold = emphasis.bold || style.emphasis.bold;
        let wanted = FontVariant {
            weight: if is_bold { bold_weight } else { REGULAR },
            italic: emphasis.italic ^ style.emphasis.italic,
        };
        let plain = if emphasis.code {
            TextStyle::new(self.prose.fonts("monospace", wanted), size * 0.88)
        } else {
            TextStyle::new(self.prose.fonts(family, wanted), size)
        };
        // Thickened letters need room.
        let letter_spacing = if bold_weight > BOLD { size * 0.04 } else { 0.0 };
        TextStyle {
            line_height: size * style.leading,
            letter_spacing,
            ink: self.prose.ink(),
            ..plain
        }
    }

    /// Adds a picture in the line, a little taller than the text.
    fn add_picture(&mut self, picture: &Picture, style: ParagraphStyle, spans: &mut Spans) {
        let size = style.size * self.em;
        let Some((node, drawn)) = self.picture(picture, size * 6.0, size * 1.25) else {
            return;
        };
        spans.pictures.insert(spans.all.len(), node);
        spans.all.push(Span {
            content: SpanBody::Object {
                width: drawn.width as f32,
                height: drawn.height as f32,
            },
            style: self.text_style(style, Emphasis::default()),
        });
    }

    /// Turns inlines into spans, with each `:icon:` outside code as its symbol or picture.
    fn spans(&mut self, inlines: &[Inline], style: ParagraphStyle) -> Spans {
        let prose = self.prose;
        let icons = prose.icons();
        let mut spans = Spans::default();
        let mut unknown = Vec::new();
        for inline in inlines {
            let (text, emphasis) = match inline {
                Inline::Text(text, emphasis) => (text, *emphasis),
                Inline::Picture { file, .. } => {
                    self.add_picture(&Picture::from_reference(file), style, &mut spans);
                    continue;
                }
            };
            if emphasis.code {
                spans.all.push(Span {
                    content: SpanBody::Text(text.clone()),
                    style: self.text_style(style, emphasis),
                });
                continue;
            }
            for part in markup::parse_icons(text, |name| icons.get(name).is_some()) {
                let content = if part.is_icon {
                    match symbol::find(part.text, icons) {
                        Some(PictureSource::File(icon)) => {
                            self.add_picture(icon, style, &mut spans);
                            continue;
                        }
                        Some(PictureSource::Symbol(symbol)) => symbol.into(),
                        None => {
                            unknown.push(part.text);
                            SpanBody::Text(format!(":{}:", part.text))
                        }
                    }
                } else {
                    SpanBody::Text(part.text.into())
                };
                let style = self.text_style(style, emphasis);
                spans.all.push(Span { content, style });
            }
        }
        unknown.truncate(MAX_UNKNOWN_ICONS);
        self.report(unknown.into_iter().map(|name| symbol::unknown(name, icons)));
        spans
    }

    /// The widths of the longest word, and of all the words on one line.
    pub fn measure(&mut self, inlines: &[Inline], style: ParagraphStyle) -> (f32, f32) {
        let spans = self.spans(inlines, style);
        let paragraph = Paragraph::new(&spans.all, None);
        let widest = |width| {
            paragraph
                .lines(width)
                .iter()
                .map(|line| line.width)
                .fold(0.0, f32::max)
        };
        (widest(0.0), widest(f32::MAX))
    }

    /// Breaks a paragraph into lines. Widows and orphans are avoided: neither the first line nor
    /// the last is left alone in a column.
    pub fn lines(&mut self, inlines: &[Inline], style: ParagraphStyle, width: f32) -> Vec<Strip> {
        let spans = self.spans(inlines, style);
        let paragraph = Paragraph::new(&spans.all, None);
        let fitted = FittedText::new(&paragraph, width, f32::MAX, MIN_SCALE);
        let overflow = (!fitted.fits).then(|| {
            Finding::new(
                Code::TextOverflow,
                "a word is too long for the rulebook's column",
            )
            .hint("break it with a space")
        });
        self.report(missing_glyphs(&paragraph).chain(overflow));
        let strip = |(index, line): (usize, &_)| {
            let single = FittedText {
                lines: vec![Clone::clone(line)],
                ..fitted
            };
            let placed = single.place(&paragraph, (0.0, 0.0), width, style.align);
            let mut nodes = Vec::new();
            for run in &placed.runs {
                run.draw(style.colour, &mut nodes);
            }
            for (span, area) in placed.objects {
                nodes.push(Node::transformed(
                    Transform::from_row(single.scale, 0.0, 0.0, single.scale, area.x(), area.y()),
                    vec![spans.pictures[&span].clone()],
                ));
            }
            let after = fitted.lines.len() - index - 1;
            Strip {
                keep_with_next: after == 1 || (index == 0 && after > 0),
                ..Strip::new(nodes, single.height())
            }
        };
        fitted.lines.iter().enumerate().map(strip).collect()
    }
}
