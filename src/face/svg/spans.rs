//! Turns stretches of a text into spans, each with its font and with what to draw for it.

use roxmltree::Node as Element;

use super::content::Stretch;
use super::lift::Lifter;
use super::style::PAINT;
use super::survey::unsupported;
use crate::diag::{Code, Finding};
use crate::face::fonts::Wanted;
use crate::face::symbol::{self, Shown};
use crate::face::text::markup::{self, Mark, Part};
use crate::face::text::{Paragraph, Span, SpanBody, Style, is_joined_up};
use crate::game::Picture;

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

impl Spans {
    pub fn add_plain(&mut self, lifter: &Lifter, element: Element, stretch: &Stretch, drop: f32) {
        for part in markup::parse_icons(&stretch.text, |name| {
            lifter.task.renderer.icons.get(name).is_some()
        }) {
            let style = self.style(lifter, stretch, stretch.style.wanted);
            self.add_part(
                lifter,
                element,
                stretch,
                &part,
                Style {
                    drop: style.drop + drop,
                    ..style
                },
            );
        }
    }

    /// What the font adds between the letters on either side of a change of style, which are shaped apart.
    pub fn kerning(&mut self, lifter: &Lifter, before: &Stretch, after: &Stretch) -> f32 {
        /// Later scripts join their letters, or run from the right.
        const HEBREW: char = '\u{590}';
        let pair = [before.text.chars().next_back(), after.text.chars().next()];
        let is_same_font = before.style.get("font-family") == after.style.get("font-family")
            && before.style.drop == after.style.drop;
        let [Some(first @ '!'..HEBREW), Some(second @ '!'..HEBREW)] =
            pair.map(|c| c.filter(|_| is_same_font))
        else {
            return 0.0;
        };
        let style = Style {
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

    pub fn add_gap(&mut self, lifter: &Lifter, stretch: &Stretch, width: f32) {
        let style = self.style(lifter, stretch, stretch.style.wanted);
        self.add(SpanBody::Object { width, height: 0.0 }, style, Look::Gap);
    }

    pub fn add_marked_up(&mut self, lifter: &Lifter, element: Element, stretch: &Stretch) {
        let outer = stretch.style.wanted;
        for part in markup::parse(&stretch.text, |name| {
            lifter.task.renderer.icons.get(name).is_some()
        }) {
            let wanted = Wanted {
                weight: if part.is(Mark::Bold) {
                    outer.weight.max(700)
                } else {
                    outer.weight
                },
                italic: outer.italic ^ part.is(Mark::Italic),
            };
            let style = self.style(lifter, stretch, wanted);
            self.add_part(lifter, element, stretch, &part, part.restyle(style));
        }
    }

    fn add_part(
        &mut self,
        lifter: &Lifter,
        element: Element,
        stretch: &Stretch,
        part: &Part,
        style: Style,
    ) {
        /// An icon's height, in ems.
        const ICON: f32 = 1.1;
        const MOST_FINDINGS: usize = 30;
        let renderer = lifter.task.renderer;
        let content = match part
            .is_icon
            .then(|| symbol::find(part.text, &renderer.icons))
        {
            Some(Some(Shown::File(icon))) => {
                let (width, height) = lifter
                    .task
                    .with_folders(element, icon, |folders| {
                        renderer.picture_size(icon, folders)
                    })
                    .unwrap_or((1.0, 1.0));
                let content = SpanBody::Object {
                    width: ICON * style.size * width / height,
                    height: ICON * style.size,
                };
                return self.add(content, style, Look::Icon(icon.clone()));
            }
            Some(Some(Shown::Symbol(symbol))) => symbol.into(),
            Some(None) => {
                if self.findings.len() < MOST_FINDINGS {
                    self.findings
                        .push(symbol::unknown(part.text, &renderer.icons));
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
        let book = &lifter.task.renderer.fonts;
        let css = &stretch.style;
        let fonts = book.list(css.get("font-family").unwrap_or(""), wanted);
        let size = css.font_size.max(1e-6);
        if let Some(family) = &fonts.missing {
            let message = format!(
                "the font `{family}` is not to be found, so another stands in and the text may look or fit differently"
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
        let baseline = match css.get("dominant-baseline") {
            Some("middle") => 0.27,
            Some("mathematical") => 0.5 * fonts.first().ascent,
            Some("central") => (fonts.first().ascent - fonts.first().descent) / 2.0,
            Some("hanging") => 0.8 * fonts.first().ascent,
            Some("text-before-edge" | "text-top" | "before-edge") => fonts.first().ascent,
            Some("text-after-edge" | "text-bottom" | "after-edge" | "ideographic") => {
                -fonts.first().descent
            }
            _ => 0.0,
        };
        let decoration = css.get("text-decoration").unwrap_or("");
        let plain = Style::new(fonts, size);
        Style {
            line_height: line_height
                .filter(|height| *height > 0.0 && height.is_finite())
                .unwrap_or(plain.line_height),
            letter_spacing: length("letter-spacing")
                .filter(|_| !stretch.text.contains(is_joined_up))
                .unwrap_or(0.0),
            word_spacing: length("word-spacing").unwrap_or(0.0),
            drop: css.drop + baseline * size,
            underline: decoration.contains("underline"),
            line_through: decoration.contains("line-through"),
            kerning: css.get("font-kerning") != Some("none"),
            small_caps: css
                .get("font-variant-caps")
                .is_some_and(|caps| caps.contains("small-caps"))
                || css
                    .get("font-feature-settings")
                    .is_some_and(|features| features.trim_matches(['"', '\'']) == "smcp"),
            rotate: stretch.rotate,
            scale: lifter.scale * css.scale(),
            ..plain
        }
    }
}
