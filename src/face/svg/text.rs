//! Lays out a `<text>` element, and writes its placeholders.
//!
//! Text with a frame wraps, shrinks to fit and may have markup. Any other text follows SVG's own
//! rules, where x and y place each line.

use roxmltree::Node as Element;

use super::content::{self, Chunk};
use super::frame::{Frame, data_frame, frame_of};
use super::ignored::ignored;
use super::lift::{LiftedItem, Lifter};
use super::spans::{SpanPaint, Spans};
use super::style::ComputedStyle;
use super::survey::unsupported;
use crate::diag::{Code, Finding, Result};
use crate::face::scene::{Rect, union};
use crate::face::text::{Align, FittedText, Layout, Paragraph, TextRun, missing_glyphs};
use crate::face::to_svg::fragment;
use crate::units::MM_PER_POINT;

/// The font size, in points, to which a frame's largest letters may shrink.
const MIN_FONT_SIZE: f32 = 6.0;
/// More than fills a poster at the smallest size. Shaping more would take long and could not fit.
const MAX_BYTES: usize = 1 << 20;

/// Replaces a `<text>` or `<flowRoot>` with placeholders.
pub fn lift<'a, 'input>(
    lifter: &mut Lifter<'a, 'input>,
    element: Element<'a, 'input>,
    style: &ComputedStyle<'a>,
) -> Result<()> {
    if element.range().len() > MAX_BYTES {
        let finding = Finding::limit("one text is longer than 1 MB").hint("shorten it");
        return Err(finding.at(&lifter.task.locate(element)).into());
    }
    let mut findings = Vec::new();
    let frame = data_frame(element).or_else(|| frame_of(lifter, element, style, &mut findings));
    if frame.is_none() && element.has_attribute("data-frame") {
        let hint = "write data-frame=\"x y width height\", with a width and height above 0";
        findings.push(unsupported(
            "`data-frame` is not understood, so its text does not wrap",
            hint,
        ));
    }
    let chunks = content::read(lifter, element, style, frame.is_some());
    findings.extend(ignored(element, &chunks, frame.is_some()));
    lifter.cost.elements += cost(&chunks, style);
    lifter.check_size(element)?;
    if chunks.is_empty() {
        return Ok(());
    }
    let blocks = match frame {
        Some(frame) => vec![lay_out_in_frame(lifter, element, style, &chunks, frame)],
        None => lay_out_unframed(lifter, element, &chunks),
    };

    // Gradients and effects are relative to the box around all of the text.
    let needs_box = style.needs_bounds || chunks.iter().any(|chunk| is_outlined(&chunk.style));
    let runs = blocks.iter().flat_map(|(_, placed)| &placed.runs);
    let whole = if needs_box {
        union(runs.filter_map(TextRun::layout_bounds))
    } else {
        None
    };

    // Findings travel with the next placeholder, and are reported if that is visible.
    lifter.open_group(element, style);
    for (mut spans, placed) in blocks {
        findings.append(&mut spans.findings);
        if style.baked && !style.in_clip {
            bake_emoji(lifter, &placed.runs);
        }
        // Consecutive runs of one paint share a placeholder.
        let paint = |run: &TextRun| match &spans.paints[run.span] {
            SpanPaint::Paint(css) => css.as_str(),
            SpanPaint::Icon(_) | SpanPaint::Gap => "",
        };
        let mut runs = placed.runs.into_iter().peekable();
        while let Some(first) = runs.next() {
            let css = paint(&first);
            let mut same = vec![first];
            while let Some(run) = runs.next_if(|run| paint(run) == css) {
                same.push(run);
            }
            let lifted = LiftedItem {
                element,
                runs: same,
                picture: None,
                findings: std::mem::take(&mut findings),
            };
            lifter.text(lifted, css, style, whole);
        }
        for (span, area) in placed.objects {
            if let SpanPaint::Icon(icon) = &spans.paints[span]
                && !style.in_clip
            {
                lifter.picture(element, icon, area, Default::default(), style)?;
                let item = lifter.items.last_mut().expect("it was just added");
                item.findings.append(&mut findings);
            }
        }
    }
    lifter.close_group(style);
    Ok(())
}

/// Whether text in this style is drawn as paths.
fn is_outlined(style: &ComputedStyle) -> bool {
    style.get("stroke").is_some_and(|paint| paint != "none")
        || style
            .get("fill")
            .is_some_and(|paint| paint.contains("url("))
}

/// The elements that a text counts as, beyond itself. A glyph that becomes a path costs as much as
/// a shape.
fn cost(chunks: &[Chunk], style: &ComputedStyle) -> usize {
    const PER_CHUNK: usize = 10;
    let mut total = 0;
    for chunk in chunks {
        let per_byte = if style.baked {
            4
        } else {
            usize::from(style.needs_bounds || is_outlined(&chunk.style))
        };
        total += PER_CHUNK + per_byte * chunk.text.len();
    }
    total.saturating_sub(PER_CHUNK)
}

/// Writes emoji as plain SVG, since a baked text's outline leaves them out.
fn bake_emoji(lifter: &mut Lifter, runs: &[TextRun]) {
    let emoji: Vec<_> = runs.iter().filter_map(TextRun::emoji).collect();
    if !emoji.is_empty() {
        lifter.out += &fragment(&emoji, &format!("emoji{}-", lifter.items.len()));
    }
}

/// `Some(true)` for right to left, or `None` to go by the text's first letter.
fn direction(style: &ComputedStyle) -> Option<bool> {
    // Inkscape writes `ltr` on all text, so only `rtl` is taken as a choice.
    (style.get("direction") == Some("rtl")).then_some(true)
}

fn anchor(style: &ComputedStyle) -> Align {
    match style.get("text-anchor") {
        Some("middle") => Align::Centre,
        Some("end") => Align::End,
        _ => Align::Start,
    }
}

/// Wraps text in a frame, and shrinks it until it fits.
fn lay_out_in_frame(
    lifter: &mut Lifter,
    element: Element,
    style: &ComputedStyle,
    chunks: &[Chunk],
    frame: Frame,
) -> (Spans, Layout) {
    lifter.depends_on_scale = true;
    let mut spans = Spans::default();
    let frame_width = match frame {
        Frame::Area(area) => area.width(),
        Frame::Width(width) => width,
    };
    for chunk in chunks.iter() {
        spans.add_marked_up(lifter, element, chunk, frame_width);
    }
    let paragraph = Paragraph::new(&spans.spans, direction(style));
    let largest = spans
        .spans
        .iter()
        .map(|span| span.style.size)
        .fold(0.0, f32::max);
    let points = largest * lifter.scale * style.scale() / MM_PER_POINT as f32;
    let min_scale = (MIN_FONT_SIZE / points).min(1.0);
    let align = match (chunks[0].style.get("text-align"), &frame) {
        (Some("justify"), _) => Align::Justify,
        (_, Frame::Width(_)) if style.get("text-anchor").is_some() => anchor(style),
        (Some("center"), _) => Align::Centre,
        (Some("left"), _) => Align::Left,
        (Some("right"), _) => Align::Right,
        (Some("end"), _) => Align::End,
        _ => anchor(style),
    };
    let (fitted, corner, width) = match frame {
        Frame::Area(area) => {
            let fitted = FittedText::new(&paragraph, area.width(), area.height(), min_scale);
            let share = match style.get("data-valign") {
                Some("middle" | "center") => 0.5,
                Some("bottom") => 1.0,
                _ => 0.0,
            };
            let top = area.y() + (area.height() - fitted.height()).max(0.0) * share;
            (fitted, (area.x(), top), area.width())
        }
        Frame::Width(width) => {
            let [x, y, ..] = lifter
                .geometry(element, style)
                .map(|length| length.unwrap_or(0.0));
            // The element's y is the first baseline.
            let (above, below) = paragraph
                .lines(width)
                .first()
                .map_or((0.0, 0.0), |line| (line.above, line.below));
            let height = above + room_below(lifter, style, y).max(below);
            let fitted = FittedText::new(&paragraph, width, height, min_scale);
            let top = y - fitted.lines.first().map_or(0.0, |line| line.above) * fitted.scale;
            let left = x - width * anchor(style).share(direction(style).is_some());
            (fitted, (left, top), width)
        }
    };
    let mut placed = fitted.place(&paragraph, corner, width, align);
    let missing = missing_glyphs(&paragraph);
    spans.findings.extend(missing);
    if fitted.fits {
        let filled = Rect::from_xywh(corner.0, corner.1, width, fitted.height());
        for run in &mut placed.runs {
            run.frame = filled;
        }
    } else {
        let message = format!(
            "text does not fit its frame even at {MIN_FONT_SIZE} pt, and would run over what lies \
                 around it"
        );
        let hint = "shorten the text, or make the frame larger";
        spans
            .findings
            .push(Finding::new(Code::TextOverflow, message).hint(hint));
    }
    (spans, placed)
}

/// The height below `y` for a frame that has only a width. It ends where the piece's safe area
/// does.
fn room_below(lifter: &Lifter, style: &ComputedStyle, y: f32) -> f32 {
    let transform = style.transform;
    match lifter.task.piece {
        Some(piece) if !transform.has_skew() && transform.sy > 0.0 => {
            (lifter.view.bottom() - piece.safe as f32 / lifter.scale - transform.ty) / transform.sy
                - y
        }
        _ => f32::MAX,
    }
}

/// Lays out text that has no frame. Each x or y of its own starts a new line, anchored there.
fn lay_out_unframed(lifter: &Lifter, element: Element, chunks: &[Chunk]) -> Vec<(Spans, Layout)> {
    let mut x = 0.0;
    let mut y = 0.0;
    let mut lines = Vec::new();
    for line in chunks.chunk_by(|_, next| next.position.x.is_none() && next.position.y.is_none()) {
        let style = &line[0].style;
        x = line[0].position.x.unwrap_or(x);
        y = line[0].position.y.unwrap_or(y);
        let mut spans = Spans::default();
        let mut drop = 0.0;
        for (index, chunk) in line.iter().enumerate() {
            let mut dx = chunk.position.dx.unwrap_or(0.0);
            if index > 0 {
                dx += spans.kerning(lifter, &line[index - 1], chunk);
            }
            if dx != 0.0 && index == 0 {
                x += dx;
            } else if dx != 0.0 {
                spans.add_gap(lifter, chunk, dx);
            }
            drop += chunk.position.dy.unwrap_or(0.0);
            spans.add_plain(lifter, element, chunk, drop);
        }
        let mut placed = Layout::default();
        let paragraph = Paragraph::new(&spans.spans, direction(style));
        if let Some(line) = paragraph.single_line() {
            x -= line.width * anchor(style).share(direction(style).is_some());
            paragraph.place(&line, x, y, 1.0, 0.0, &mut placed);
            x += line.width;
            y += drop;
        }
        let missing = missing_glyphs(&paragraph);
        spans.findings.extend(missing);
        lines.push((spans, placed));
    }
    lines
}
