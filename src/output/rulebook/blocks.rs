//! Typesets each kind of block: headings, paragraphs, figures, lists, quotes, tables and rules.
//!
//! Sizes and gaps are in ems, so that all of it scales with the running text.

use super::lines::{ParagraphStyle, Typesetter};
use super::markdown::{BlockKind, Emphasis, Inline, MarkdownBlock, plain_text};
use super::pages::{Strip, shifted};
use crate::face::rounded_rect;
use crate::face::scene::{Colour, Node, PathBuilder, rect};
use crate::face::text::Align;
use crate::game::Picture;

const GREY: Colour = Colour::opaque([70; 3]);

impl Typesetter<'_> {
    /// The strips of several blocks, with the gaps between them. Paragraphs are set in `body`.
    pub fn blocks(
        &mut self,
        blocks: &[MarkdownBlock],
        body: ParagraphStyle,
        width: f32,
    ) -> Vec<Strip> {
        let mut all: Vec<Strip> = Vec::new();
        for (index, block) in blocks.iter().enumerate() {
            self.offset = block.offset;
            let (mut strips, gap) = self.block(&block.kind, body, width);
            let after_heading =
                index > 0 && matches!(blocks[index - 1].kind, BlockKind::Heading(..));
            if let Some(first) = strips.first_mut() {
                first.gap = self.em * if after_heading { 0.4 } else { gap };
            }
            // A line that introduces a list stays with it.
            let introduces = match &block.kind {
                BlockKind::Paragraph(inlines) => plain_text(inlines).ends_with(':'),
                _ => false,
            };
            if let Some(last) = strips.last_mut() {
                last.keep_with_next |= introduces;
            }
            all.append(&mut strips);
        }
        all
    }

    /// A block's strips, and the gap above them in ems.
    fn block(&mut self, kind: &BlockKind, body: ParagraphStyle, width: f32) -> (Vec<Strip>, f32) {
        match kind {
            BlockKind::Heading(level, inlines) => {
                let gap = if *level == 2 { 1.3 } else { 0.9 };
                (vec![self.heading(*level, inlines, width)], gap)
            }
            BlockKind::Paragraph(inlines) => (self.lines(inlines, body, width), 0.55),
            BlockKind::Figure { file, caption } => {
                let figure = self.figure(file, caption, width);
                (figure.into_iter().collect(), 0.75)
            }
            BlockKind::List(first, items) => (self.list(*first, items, width), 0.45),
            BlockKind::Quote(blocks) => (self.quote(blocks, width), 0.9),
            BlockKind::Table(columns, rows) => (self.table(columns, rows, width), 0.7),
            BlockKind::Rule => (vec![self.rule(width, 0.3)], 0.8),
        }
    }

    /// The accent colour mixed with white: white at 0, and the accent at 1.
    fn tint(&self, strength: f32) -> Colour {
        Colour::opaque(
            self.accent
                .rgb
                .map(|channel| 255 - (f32::from(255 - channel) * strength) as u8),
        )
    }

    /// A horizontal line in a tint of the accent.
    fn rule(&self, width: f32, thickness: f32) -> Strip {
        let line = PathBuilder::from_rect(rect(0.0, 0.0, width.into(), thickness.into()));
        Strip::new(vec![Node::filled(line, self.tint(0.35))], thickness)
    }

    /// A heading, which stays with what follows it. The first two levels make bookmarks.
    fn heading(&mut self, level: usize, inlines: &[Inline], width: f32) -> Strip {
        let (size, align) = match level {
            1 => (2.9, Align::Centre),
            2 => (1.38, Align::Start),
            _ => (1.08, Align::Start),
        };
        let style = ParagraphStyle {
            size,
            leading: 1.2,
            align,
            is_title: true,
            ..ParagraphStyle::BODY
        };
        let mut strips = self.lines(inlines, style.bold(self.accent), width);
        if level == 2 {
            strips.push(Strip {
                gap: 0.12 * self.em,
                ..self.rule(width, 0.35)
            });
        }
        Strip {
            keep_with_next: true,
            heading: (level <= 2).then(|| plain_text(inlines)),
            ..Strip::stacked(strips)
        }
    }

    /// A centred picture over its caption. `None` if the picture cannot be read.
    fn figure(&mut self, file: &str, caption: &[Inline], width: f32) -> Option<Strip> {
        let (node, size) =
            self.picture(&Picture::from_reference(file), width, self.picture_height)?;
        let picture = Strip::new(
            shifted((width - size.width as f32) / 2.0, 0.0, vec![node]),
            size.height as f32,
        );
        let emphasis = Emphasis {
            italic: true,
            ..Emphasis::default()
        };
        let style = ParagraphStyle {
            size: 0.86,
            leading: 1.25,
            emphasis,
            colour: GREY,
            align: Align::Centre,
            ..ParagraphStyle::BODY
        };
        let caption = self.lines(caption, style, width);
        let mut strips = vec![picture];
        if !caption.is_empty() {
            strips.push(Strip {
                gap: 0.3 * self.em,
                ..Strip::stacked(caption)
            });
        }
        Some(Strip::stacked(strips))
    }

    /// `first` is the first number of a numbered list.
    fn list(&mut self, first: Option<u64>, items: &[Vec<MarkdownBlock>], width: f32) -> Vec<Strip> {
        let digits = first.map_or(0, |first| {
            (first + items.len() as u64 - 1).to_string().len()
        });
        let indent = self.em * (1.05 + 0.55 * digits as f32);
        let mut all = Vec::new();
        for (index, item) in items.iter().enumerate() {
            let marker = match first {
                Some(first) => format!("{}.", first + index as u64),
                None => "•".into(),
            };
            let marker = [Inline::Text(marker, Emphasis::default())];
            let marker =
                Strip::stacked(self.lines(&marker, ParagraphStyle::BODY.bold(self.accent), indent));
            let mut strips = self.blocks(item, ParagraphStyle::BODY, width - indent);
            for strip in &mut strips {
                strip.nodes = shifted(indent, 0.0, std::mem::take(&mut strip.nodes))
            }
            if let Some(top) = strips.first_mut() {
                top.nodes.splice(0..0, marker.nodes);
                top.gap = 0.28 * self.em;
            }
            all.append(&mut strips);
        }
        all
    }

    /// A quote is a tinted box. One too long for a column is tinted line by line, so that it can
    /// break.
    fn quote(&mut self, blocks: &[MarkdownBlock], width: f32) -> Vec<Strip> {
        let padding = 0.75 * self.em;
        let inner = self.blocks(blocks, ParagraphStyle::BODY, width - 2.0 * padding);
        let whole = Strip::stacked(inner.clone());
        let parts = if whole.height > self.picture_height * 1.5 {
            inner
        } else {
            vec![whole]
        };
        let boxed = |part: Strip| {
            let (above, below) = if part.gap == 0.0 && part.height > 2.0 * self.em {
                (padding, padding)
            } else {
                (part.gap, 0.0)
            };
            let area = rect(0.0, 0.0, width.into(), (above + part.height + below).into());
            let outline =
                rounded_rect(area, below * 0.7).unwrap_or_else(|| PathBuilder::from_rect(area));
            let mut nodes = vec![Node::filled(outline.clone(), self.tint(0.09))];
            if below > 0.0 {
                nodes.push(Node::stroked(outline, self.tint(0.55), 0.3, &[]));
            }
            nodes.extend(shifted(padding, above, part.nodes));
            Strip::new(nodes, area.height())
        };
        parts.into_iter().map(boxed).collect()
    }

    /// A strip for each row that is not empty.
    fn table(&mut self, columns: &[Align], rows: &[Vec<Vec<Inline>>], width: f32) -> Vec<Strip> {
        /// A table with no more rows than this is never broken.
        const MAX_UNBROKEN_ROWS: usize = 8;
        let padding = 0.35 * self.em;
        let widths = self.column_widths(columns.len(), rows, padding, width);
        let mut strips = Vec::new();
        for (index, row) in rows.iter().enumerate() {
            if row.iter().all(Vec::is_empty) {
                continue;
            }
            let mut nodes = Vec::new();
            let mut x = 0.0;
            let mut height = 0f32;
            for ((cell, align), column_width) in row.iter().zip(columns).zip(&widths) {
                let style = self.cell_style(index, *align);
                let room = (column_width - 2.0 * padding).max(0.1);
                let text = Strip::stacked(self.lines(cell, style, room));
                height = height.max(text.height + 1.4 * padding);
                nodes.extend(shifted(x + padding, 0.7 * padding, text.nodes));
                x += column_width;
            }
            if index == 0 {
                let band = PathBuilder::from_rect(rect(0.0, 0.0, width.into(), height.into()));
                nodes.insert(0, Node::filled(band, self.tint(0.12)));
            }
            let mut strip = Strip::stacked(vec![Strip::new(nodes, height), self.rule(width, 0.2)]);
            let is_last = index + 1 == rows.len();
            strip.keep_with_next = !is_last && (index == 0 || rows.len() <= MAX_UNBROKEN_ROWS);
            strips.push(strip);
        }
        strips
    }

    /// The first row is the head, and is bold.
    fn cell_style(&self, row: usize, align: Align) -> ParagraphStyle {
        let style = ParagraphStyle {
            size: 0.94,
            leading: 1.25,
            align,
            ..ParagraphStyle::BODY
        };
        if row == 0 {
            style.bold(self.accent)
        } else {
            style
        }
    }

    /// Shares `width` out as a browser's automatic table layout does: each column gets room for its
    /// longest word, and the rest goes by how much more each could use.
    fn column_widths(
        &mut self,
        columns: usize,
        rows: &[Vec<Vec<Inline>>],
        padding: f32,
        width: f32,
    ) -> Vec<f32> {
        /// Keeps rounding from wrapping a line that just fits.
        const SPARE: f32 = 0.01;
        let mut limits = vec![(2.0 * padding, 2.0 * padding + SPARE); columns];
        for (index, row) in rows.iter().enumerate() {
            for ((min, max), cell) in limits.iter_mut().zip(row) {
                let (word, line) = self.measure(cell, self.cell_style(index, Align::Start));
                *min = min.max(word + 2.0 * padding);
                *max = max.max(line + 2.0 * padding + SPARE);
            }
        }
        let total_min: f32 = limits.iter().map(|(min, _)| min).sum();
        let total_max: f32 = limits.iter().map(|(_, max)| max).sum();
        let share = |(min, max): (f32, f32)| {
            if width >= total_max {
                max * width / total_max
            } else if width <= total_min {
                min * width / total_min
            } else {
                min + (max - min) * (width - total_min) / (total_max - total_min)
            }
        };
        limits.into_iter().map(share).collect()
    }
}
