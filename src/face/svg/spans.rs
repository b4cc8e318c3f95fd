//! Turns the chunks of a `<text>` into spans for layout, resolving fonts, markup and icons.

use roxmltree::Node as Element;

use super::content::Chunk;
use super::lift::Lifter;
use super::style::PAINT_PROPERTIES;
use super::survey::unsupported;
use crate::diag::{Code, Finding};
use crate::face::fonts::{Font, FontVariant};
use crate::face::symbol::{self, PictureSource};
use crate::face::text::{Paragraph, Span, SpanBody, TextStyle, is_cursive};
use crate::game::Picture;
use crate::game::markup::{self, Format, MarkupPart};

/// Spans, and in a parallel list how to draw each.
#[derive(Default)]
pub struct Spans {
    pub spans: Vec<Span>,
    pub paints: Vec<SpanPaint>,
    pub findings: Vec<Finding>,
}

pub enum SpanPaint {
    /// Text, with the CSS for its placeholder.
    Paint(String),
    /// One of the game's own icons.
    Icon(Picture),
    /// Empty room, from `dx` or kerning.
    Gap,
}

impl Spans {
    /// Adds text outside a frame, where only icons are markup. `drop` lowers it.
    pub fn add_plain(&mut self, lifter: &Lifter, element: Element, chunk: &Chunk, drop: f32) {
        let is_own = |name: &str| lifter.task.renderer.icons.get(name).is_some();
        for part in markup::parse_icons(&chunk.text, is_own) {
            let mut style = self.style(lifter, chunk, chunk.style.wanted);
            style.baseline_drop += drop;
            self.add_part(lifter, element, chunk, &part, style);
        }
    }

    /// What the font adds between the letters on either side of a change of style, which are shaped
    /// apart.
    pub fn kerning(&mut self, lifter: &Lifter, before: &Chunk, after: &Chunk) -> f32 {
        /// Later scripts join their letters, or run from the right.
        const HEBREW: char = '\u{590}';
        let is_same_font = before.style.get("font-family") == after.style.get("font-family")
            && before.style.drop == after.style.drop;
        if !is_same_font {
            return 0.0;
        }
        let Some(first @ '!'..HEBREW) = before.text.chars().next_back() else {
            return 0.0;
        };
        let Some(second @ '!'..HEBREW) = after.text.chars().next() else {
            return 0.0;
        };
        let style = TextStyle {
            letter_spacing: 0.0,
            ..self.style(lifter, before, before.style.wanted)
        };
        let width = |text: String| {
            let spans = [Span {
                content: SpanBody::Text(text),
                style: style.clone(),
            }];
            Paragraph::new(&spans, None)
                .single_line()
                .map_or(0.0, |line| line.width)
        };
        let kerning =
            width([first, second].iter().collect()) - width(first.into()) - width(second.into());
        if kerning.abs() > 1e-3 * style.size {
            kerning
        } else {
            0.0
        }
    }

    pub fn add_gap(&mut self, lifter: &Lifter, chunk: &Chunk, width: f32) {
        let style = self.style(lifter, chunk, chunk.style.wanted);
        self.add(
            SpanBody::Object { width, height: 0.0 },
            style,
            SpanPaint::Gap,
        );
    }

    /// Adds text in a frame of this width, with all of its markup.
    pub fn add_marked_up(&mut self, lifter: &Lifter, element: Element, chunk: &Chunk, width: f32) {
        let outer = chunk.style.wanted;
        let is_own = |name: &str| lifter.task.renderer.icons.get(name).is_some();
        for mut part in markup::parse(&chunk.text, is_own) {
            let wanted = FontVariant {
                weight: if part.is(Format::Bold) {
                    outer.weight.max(700)
                } else {
                    outer.weight
                },
                italic: outer.italic ^ part.is(Format::Italic),
            };
            let style = self.style(lifter, chunk, wanted).marked_up(&part);
            let text = part.text;
            let mut copied = 0;
            for blank in markup::blanks(text)
                .filter(|_| !part.is_icon)
                .collect::<Vec<_>>()
            {
                part.text = &text[copied..blank.start];
                self.add_part(lifter, element, chunk, &part, style.clone());
                self.add_blank(chunk, &style, blank.len(), width);
                copied = blank.end;
            }
            part.text = &text[copied..];
            self.add_part(lifter, element, chunk, &part, style);
        }
    }

    /// A line to write on, as long as its underscores, but never so long that it shrinks the words.
    fn add_blank(&mut self, chunk: &Chunk, style: &TextStyle, underscores: usize, width: f32) {
        /// In ems.
        const UNDERSCORE: f32 = 0.45;
        const SPACE: f32 = 0.26;
        const MIN_LENGTH: f32 = 2.0;
        const MAX_SHARE_OF_FRAME: f32 = 0.75;
        let ems = (underscores as f32 * UNDERSCORE)
            .max(MIN_LENGTH)
            .min(MAX_SHARE_OF_FRAME * width / style.size);
        let spaces = "\u{a0}".repeat((ems / SPACE).ceil().clamp(1.0, 1000.0) as usize);
        let style = TextStyle {
            underline: true,
            letter_spacing: 0.0,
            word_spacing: 0.0,
            ..style.clone()
        };
        self.add(
            SpanBody::Text(spaces),
            style,
            SpanPaint::Paint(chunk.style.css(PAINT_PROPERTIES)),
        );
    }

    fn add_part(
        &mut self,
        lifter: &Lifter,
        element: Element,
        chunk: &Chunk,
        part: &MarkupPart,
        style: TextStyle,
    ) {
        const MAX_FINDINGS: usize = 30;
        let icons = &lifter.task.renderer.icons;
        let content = if part.is_icon {
            match symbol::find(part.text, icons) {
                Some(PictureSource::File(icon)) => {
                    return self.add_own_icon(lifter, element, icon, style);
                }
                Some(PictureSource::Symbol(symbol)) => symbol.into(),
                None => {
                    if self.findings.len() < MAX_FINDINGS {
                        self.findings.push(symbol::unknown(part.text, icons));
                    }
                    SpanBody::Text(format!(":{}:", part.text))
                }
            }
        } else if chunk.style.get("text-transform") == Some("uppercase") {
            SpanBody::Text(part.text.to_uppercase())
        } else {
            SpanBody::Text(part.text.into())
        };
        self.add(
            content,
            style,
            SpanPaint::Paint(chunk.style.css(PAINT_PROPERTIES)),
        );
    }

    fn add_own_icon(
        &mut self,
        lifter: &Lifter,
        element: Element,
        icon: &Picture,
        style: TextStyle,
    ) {
        /// In ems.
        const ICON_HEIGHT: f32 = 1.1;
        let task = lifter.task;
        // A file that cannot be read is reported when it is drawn.
        let (width, height) = task
            .with_folders(element, icon, |folders| {
                task.renderer.picture_size(icon, folders)
            })
            .unwrap_or((1.0, 1.0));
        let content = SpanBody::Object {
            width: ICON_HEIGHT * style.size * width / height,
            height: ICON_HEIGHT * style.size,
        };
        self.add(content, style, SpanPaint::Icon(icon.clone()));
    }

    fn add(&mut self, content: SpanBody, style: TextStyle, look: SpanPaint) {
        self.spans.push(Span { content, style });
        self.paints.push(look);
    }

    /// A chunk's CSS as a text style, with warnings for what cannot be had.
    fn style(&mut self, lifter: &Lifter, chunk: &Chunk, wanted: FontVariant) -> TextStyle {
        let book = &lifter.task.renderer.fonts;
        let css = &chunk.style;
        let fonts = book.list(css.get("font-family").unwrap_or(""), wanted);
        let size = css.font_size.max(1e-6);
        if let Some(family) = &fonts.missing {
            let message = format!(
                "the font `{family}` is not to be found, so another stands in and the text \
                 may look or fit differently"
            );
            self.findings
                .push(Finding::new(Code::MissingFont, message).hint(book.hint_for_missing(family)));
        }
        if css
            .get("writing-mode")
            .is_some_and(|mode| mode.starts_with("vertical") || mode.starts_with("tb"))
        {
            self.findings.push(unsupported(
                "vertical text is set horizontally",
                "turn it with a transform instead",
            ));
        }
        let length = |name| css.length(css.get(name)?, size);
        let line_height = css
            .get("line-height")
            .and_then(|text| text.parse::<f32>().ok().map(|factor| factor * size))
            .or(length("line-height"));
        let baseline = baseline_offset(css.get("dominant-baseline"), fonts.first());
        let decoration = css.get("text-decoration").unwrap_or("");
        let plain = TextStyle::new(fonts, size);
        TextStyle {
            line_height: line_height
                .filter(|height| *height > 0.0 && height.is_finite())
                .unwrap_or(plain.line_height),
            letter_spacing: match length("letter-spacing") {
                Some(spacing) if !chunk.text.contains(is_cursive) => spacing,
                _ => 0.0,
            },
            word_spacing: length("word-spacing").unwrap_or(0.0),
            baseline_drop: css.drop + baseline * size,
            underline: decoration.contains("underline"),
            line_through: decoration.contains("line-through"),
            kerning: css.get("font-kerning") != Some("none"),
            small_caps: css
                .get("font-variant-caps")
                .is_some_and(|caps| caps.contains("small-caps"))
                || css
                    .get("font-feature-settings")
                    .is_some_and(|features| features.trim_matches(['"', '\'']) == "smcp"),
            rotate: chunk.rotate,
            scale: lifter.scale * css.scale(),
            ..plain
        }
    }
}

/// How far a `dominant-baseline` lowers text, in ems.
fn baseline_offset(baseline: Option<&str>, font: &Font) -> f32 {
    match baseline {
        // About half of the x-height.
        Some("middle") => 0.27,
        Some("mathematical") => 0.5 * font.ascent,
        Some("central") => (font.ascent - font.descent) / 2.0,
        Some("hanging") => 0.8 * font.ascent,
        Some("text-before-edge" | "text-top" | "before-edge") => font.ascent,
        Some("text-after-edge" | "text-bottom" | "after-edge" | "ideographic") => -font.descent,
        _ => 0.0,
    }
}
