//! How each kind of block looks.

use super::lines::{Type, Typesetter};
use super::markdown::{Block, Inline, Kind, Marks, plain};
use super::pages::{Strip, shifted};
use crate::face::rounded_rect;
use crate::face::scene::{Colour, Node, PathBuilder, rect};
use crate::face::text::Align;
use crate::game::Picture;

const GREY: Colour = Colour::opaque([70; 3]);

impl Typesetter<'_> {
    /// `body` is how paragraphs are set.
    pub fn blocks(&mut self, blocks: &[Block], body: Type, width: f32) -> Vec<Strip> {
        let mut all: Vec<Strip> = Vec::new();
        for (index, block) in blocks.iter().enumerate() {
            self.offset = block.offset;
            let (mut strips, gap) = self.block(&block.kind, body, width);
            let after_heading = index > 0 && matches!(blocks[index - 1].kind, Kind::Heading(..));
            for first in strips.iter_mut().take(1) {
                first.gap = self.em * if after_heading { 0.4 } else { gap };
            }
            // A line that introduces a list stays with it.
            let introduces =
                matches!(&block.kind, Kind::Paragraph(inlines) if plain(inlines).ends_with(':'));
            for last in strips.iter_mut().rev().take(1) {
                last.keep_with_next |= introduces;
            }
            all.append(&mut strips);
        }
        all
    }

    /// A block's strips, and the gap above them in ems.
    fn block(&mut self, kind: &Kind, body: Type, width: f32) -> (Vec<Strip>, f32) {
        match kind {
            Kind::Heading(level, inlines) => (
                vec![self.heading(*level, inlines, width)],
                if *level == 2 { 1.3 } else { 0.9 },
            ),
            Kind::Paragraph(inlines) => (self.lines(inlines, body, width), 0.55),
            Kind::Figure { file, caption } => (
                self.figure(file, caption, width).into_iter().collect(),
                0.75,
            ),
            Kind::List(first, items) => (self.list(*first, items, width), 0.45),
            Kind::Quote(blocks) => (self.advice(blocks, width), 0.9),
            Kind::Table(columns, rows) => (self.table(columns, rows, width), 0.7),
            Kind::Rule => (vec![self.rule(width, 0.3)], 0.8),
        }
    }

    fn tint(&self, strength: f32) -> Colour {
        Colour::opaque(
            self.accent
                .rgb
                .map(|channel| 255 - (f32::from(255 - channel) * strength) as u8),
        )
    }

    fn rule(&self, width: f32, thickness: f32) -> Strip {
        let line = PathBuilder::from_rect(rect(0.0, 0.0, width.into(), thickness.into()));
        Strip::new(vec![Node::filled(line, self.tint(0.35))], thickness)
    }

    fn heading(&mut self, level: usize, inlines: &[Inline], width: f32) -> Strip {
        let (size, align) = match level {
            1 => (2.9, Align::Centre),
            2 => (1.38, Align::Start),
            _ => (1.08, Align::Start),
        };
        let mut strips = self.lines(
            inlines,
            Type {
                size,
                leading: 1.2,
                align,
                is_title: true,
                ..Type::BODY
            }
            .bold(self.accent),
            width,
        );
        if level == 2 {
            strips.push(Strip {
                gap: 0.12 * self.em,
                ..self.rule(width, 0.35)
            });
        }
        Strip {
            keep_with_next: true,
            heading: (level <= 2).then(|| plain(inlines)),
            ..Strip::joined(strips)
        }
    }

    fn figure(&mut self, file: &str, caption: &[Inline], width: f32) -> Option<Strip> {
        let (node, size) =
            self.picture(&Picture::from_reference(file), width, self.picture_height)?;
        let picture = Strip::new(
            shifted((width - size.width as f32) / 2.0, 0.0, vec![node]),
            size.height as f32,
        );
        let marks = Marks {
            italic: true,
            ..Marks::default()
        };
        let caption = self.lines(
            caption,
            Type {
                size: 0.86,
                leading: 1.25,
                marks,
                colour: GREY,
                align: Align::Centre,
                ..Type::BODY
            },
            width,
        );
        let caption = (!caption.is_empty()).then(|| Strip {
            gap: 0.3 * self.em,
            ..Strip::joined(caption)
        });
        Some(Strip::joined(
            [picture].into_iter().chain(caption).collect(),
        ))
    }

    fn list(&mut self, first: Option<u64>, items: &[Vec<Block>], width: f32) -> Vec<Strip> {
        let digits = first.map_or(0, |first| {
            (first + items.len() as u64 - 1).to_string().len()
        });
        let indent = self.em * (1.05 + 0.55 * digits as f32);
        let mut all = Vec::new();
        for (index, item) in items.iter().enumerate() {
            let sign = [Inline::Text(
                first.map_or("•".into(), |first| format!("{}.", first + index as u64)),
                Marks::default(),
            )];
            let sign = Strip::joined(self.lines(&sign, Type::BODY.bold(self.accent), indent));
            let mut strips = self.blocks(item, Type::BODY, width - indent);
            for strip in strips.iter_mut() {
                strip.nodes = shifted(indent, 0.0, std::mem::take(&mut strip.nodes))
            }
            if let Some(top) = strips.first_mut() {
                top.nodes.splice(0..0, sign.nodes);
                top.gap = 0.28 * self.em;
            }
            all.append(&mut strips);
        }
        all
    }

    /// A quote is a tinted box. One too long for a column is tinted line by line, so that it can break.
    fn advice(&mut self, blocks: &[Block], width: f32) -> Vec<Strip> {
        let pad = 0.75 * self.em;
        let inner = self.blocks(blocks, Type::BODY, width - 2.0 * pad);
        let whole = Strip::joined(inner.clone());
        let parts = if whole.height > self.picture_height * 1.5 {
            inner
        } else {
            vec![whole]
        };
        let boxed = |part: Strip| {
            let (above, below) = if part.gap == 0.0 && part.height > 2.0 * self.em {
                (pad, pad)
            } else {
                (part.gap, 0.0)
            };
            let area = rect(0.0, 0.0, width.into(), (above + part.height + below).into());
            let outline =
                rounded_rect(area, below * 0.7).unwrap_or_else(|| PathBuilder::from_rect(area));
            let mut nodes = vec![Node::filled(outline.clone(), self.tint(0.09))];
            nodes.extend((below > 0.0).then(|| Node::stroked(outline, self.tint(0.55), 0.3, &[])));
            nodes.extend(shifted(pad, above, part.nodes));
            Strip::new(nodes, area.height())
        };
        parts.into_iter().map(boxed).collect()
    }

    fn table(&mut self, columns: &[Align], rows: &[Vec<Vec<Inline>>], width: f32) -> Vec<Strip> {
        let pad = 0.35 * self.em;
        let accent = self.accent;
        let kind = |row: usize, align| match (
            Type {
                size: 0.94,
                leading: 1.25,
                align,
                ..Type::BODY
            },
            row,
        ) {
            (kind, 0) => kind.bold(accent),
            (kind, _) => kind,
        };
        // Each column gets room for its longest word, and the rest goes by how much more it could use.
        let mut needs = vec![(2.0 * pad, 2.0 * pad + 0.01); columns.len()];
        for (index, row) in rows.iter().enumerate() {
            for (need, cell) in needs.iter_mut().zip(row) {
                let (least, most) = self.measure(cell, kind(index, Align::Start));
                *need = (
                    need.0.max(least + 2.0 * pad),
                    need.1.max(most + 2.0 * pad + 0.01),
                );
            }
        }
        let (least, most) = needs.iter().fold((0.0, 0.0), |(least, most), need| {
            (least + need.0, most + need.1)
        });
        let share = |need: &(f32, f32)| match width {
            _ if width >= most => need.1 * width / most,
            _ if width <= least => need.0 * width / least,
            _ => need.0 + (need.1 - need.0) * (width - least) / (most - least),
        };
        let mut all = Vec::new();
        for (index, row) in rows
            .iter()
            .enumerate()
            .filter(|(_, row)| row.iter().any(|cell| !cell.is_empty()))
        {
            let mut nodes = Vec::new();
            let mut x = 0.0;
            let mut height = 0f32;
            for ((cell, align), need) in row.iter().zip(columns).zip(&needs) {
                let text = Strip::joined(self.lines(
                    cell,
                    kind(index, *align),
                    (share(need) - 2.0 * pad).max(0.1),
                ));
                height = height.max(text.height + 1.4 * pad);
                nodes.extend(shifted(x + pad, 0.7 * pad, text.nodes));
                x += share(need);
            }
            let band = PathBuilder::from_rect(rect(0.0, 0.0, width.into(), height.into()));
            nodes.splice(
                0..0,
                (index == 0).then(|| Node::filled(band, self.tint(0.12))),
            );
            let row = Strip::joined(vec![Strip::new(nodes, height), self.rule(width, 0.2)]);
            all.push(Strip {
                keep_with_next: index + 1 < rows.len() && (index == 0 || rows.len() <= 8),
                ..row
            });
        }
        all
    }
}
