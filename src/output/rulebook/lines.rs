//! Sets a rulebook's words as strips, one for each line.

use std::collections::HashMap;

use super::markdown::{Inline, Marks};
use super::pages::Strip;
use crate::diag::{Code, Finding, Findings};
use crate::face::fonts::Wanted;
use crate::face::prose::Prose;
use crate::face::scene::{Colour, Node, Transform};
use crate::face::symbol::{self, Shown};
use crate::face::text::{Align, Fitted, Paragraph, Span, SpanBody, Style, markup, missing_glyphs};
use crate::game::Picture;
use crate::units::Size;

pub struct Typesetter<'a> {
    pub prose: &'a Prose,
    /// The size of the running text, in mm. Every other size and gap follows it.
    pub em: f32,
    pub accent: Colour,
    /// The families for text and for titles, and the titles' weight.
    pub fonts: (&'a str, &'a str, u16),
    pub findings: Findings,
    /// Where the block being set starts, for findings.
    pub offset: usize,
    /// The most room that a picture may take.
    pub picture_height: f32,
    pub pictures: HashMap<(String, u32, u32), Option<(Node, Size)>>,
}

#[derive(Clone, Copy)]
pub struct Type {
    /// In ems.
    pub size: f32,
    pub leading: f32,
    pub marks: Marks,
    pub colour: Colour,
    pub align: Align,
    /// Whether it takes the design's font for titles.
    pub is_title: bool,
}

impl Type {
    pub const BODY: Type = Type {
        size: 1.0,
        leading: 1.36,
        marks: Marks {
            bold: false,
            italic: false,
            code: false,
        },
        colour: Colour::BLACK,
        align: Align::Start,
        is_title: false,
    };

    pub fn bold(self, colour: Colour) -> Type {
        Type {
            marks: Marks {
                bold: true,
                ..self.marks
            },
            colour,
            ..self
        }
    }
}

impl Typesetter<'_> {
    fn report(&mut self, findings: impl IntoIterator<Item = Finding>) {
        let findings: Findings = findings.into_iter().collect();
        if !findings.is_empty() {
            self.findings
                .extend(findings.or_at(&self.prose.locate(self.offset)));
        }
    }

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

    /// The spans, and the picture of each that is one.
    fn spans(&mut self, inlines: &[Inline], kind: Type) -> (Vec<Span>, HashMap<usize, Node>) {
        let mut spans = Vec::new();
        let mut pictures = HashMap::new();
        let prose = self.prose;
        let size = kind.size * self.em;
        let (family, bold) = if kind.is_title {
            (self.fonts.1, self.fonts.2)
        } else {
            (self.fonts.0, 700)
        };
        let style = |marks: Marks| {
            let wanted = Wanted {
                weight: if marks.bold || kind.marks.bold {
                    bold
                } else {
                    400
                },
                italic: marks.italic ^ kind.marks.italic,
            };
            let fonts = prose.fonts(if marks.code { "monospace" } else { family }, wanted);
            let plain = Style::new(fonts, if marks.code { size * 0.88 } else { size });
            // Thickened letters need room.
            let letter_spacing = if bold > 700 { size * 0.04 } else { 0.0 };
            Style {
                line_height: size * kind.leading,
                letter_spacing,
                ink: prose.ink(),
                ..plain
            }
        };
        let mut unknown = Vec::new();
        let mut add_picture = |picture: &Picture, spans: &mut Vec<Span>| {
            if let Some((node, drawn)) = self.picture(picture, size * 6.0, size * 1.25) {
                pictures.insert(spans.len(), node);
                spans.push(Span {
                    content: SpanBody::Object {
                        width: drawn.width as f32,
                        height: drawn.height as f32,
                    },
                    style: style(Marks::default()),
                });
            }
        };
        for inline in inlines {
            let (text, marks) = match inline {
                Inline::Text(text, marks) if marks.code => {
                    spans.push(Span {
                        content: SpanBody::Text(text.clone()),
                        style: style(*marks),
                    });
                    continue;
                }
                Inline::Text(text, marks) => (text, *marks),
                Inline::Picture { file, .. } => {
                    add_picture(&Picture::from_reference(file), &mut spans);
                    continue;
                }
            };
            for part in markup::parse_icons(text, |name| prose.icons().get(name).is_some()) {
                let content = match part.is_icon.then(|| symbol::find(part.text, prose.icons())) {
                    Some(Some(Shown::File(icon))) => {
                        add_picture(icon, &mut spans);
                        continue;
                    }
                    Some(Some(Shown::Symbol(symbol))) => symbol.into(),
                    Some(None) => {
                        unknown.push(part.text);
                        SpanBody::Text(format!(":{}:", part.text))
                    }
                    None => SpanBody::Text(part.text.into()),
                };
                spans.push(Span {
                    content,
                    style: style(marks),
                });
            }
        }
        self.report(
            unknown
                .into_iter()
                .take(30)
                .map(|name| symbol::unknown(name, prose.icons())),
        );
        (spans, pictures)
    }

    /// The widths of the longest word, and of all the words on one line.
    pub fn measure(&mut self, inlines: &[Inline], kind: Type) -> (f32, f32) {
        let (spans, _) = self.spans(inlines, kind);
        let paragraph = Paragraph::new(&spans, None);
        let widest = |width| {
            paragraph
                .lines(width)
                .iter()
                .map(|line| line.width)
                .fold(0.0, f32::max)
        };
        (widest(0.0), widest(f32::MAX))
    }

    /// Neither the first line nor the last is left alone in a column.
    pub fn lines(&mut self, inlines: &[Inline], kind: Type, width: f32) -> Vec<Strip> {
        let (spans, pictures) = self.spans(inlines, kind);
        let paragraph = Paragraph::new(&spans, None);
        let fitted = Fitted::new(&paragraph, width, f32::MAX, 0.6);
        let overflow = (!fitted.fits).then(|| {
            Finding::new(
                Code::TextOverflow,
                "a word is too long for the rulebook's column",
            )
            .hint("break it with a space")
        });
        self.report(missing_glyphs(&paragraph).chain(overflow));
        let strip = |(index, line): (usize, &_)| {
            let one = Fitted {
                lines: vec![Clone::clone(line)],
                ..fitted
            };
            let placed = one.place(&paragraph, (0.0, 0.0), width, kind.align);
            let mut nodes = Vec::new();
            for run in placed.runs.iter() {
                run.draw(kind.colour, &mut nodes);
            }
            for (span, area) in placed.objects {
                nodes.push(Node::moved(
                    Transform::from_row(one.scale, 0.0, 0.0, one.scale, area.x(), area.y()),
                    vec![pictures[&span].clone()],
                ));
            }
            let after = fitted.lines.len() - index - 1;
            Strip {
                keep_with_next: after == 1 || index == 0 && after > 0,
                ..Strip::new(nodes, one.height())
            }
        };
        fitted.lines.iter().enumerate().map(strip).collect()
    }
}
