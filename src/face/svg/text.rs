//! Sets a `<text>` element: in a frame if it has one, else where its x and y say.

use roxmltree::Node as Element;

use super::content::{self, Stretch};
use super::frame::{Frame, frame_of, own_frame};
use super::ignored::ignored;
use super::lift::{Lifted, Lifter};
use super::spans::{Look, Spans};
use super::style::Computed;
use super::survey::unsupported;
use crate::diag::{Code, Finding, Result};
use crate::face::scene::{Rect, union};
use crate::face::text::{Align, Fitted, Paragraph, Placed, Run, missing_glyphs};
use crate::face::to_svg::fragment;
use crate::units::MM_PER_POINT;

/// A frame's text shrinks no further than this many points.
const SMALLEST: f32 = 6.0;
/// More than fills a poster at the smallest size. Shaping more would take long and could not fit.
const MOST_BYTES: usize = 1 << 20;

pub fn lift<'a, 'input>(
    lifter: &mut Lifter<'a, 'input>,
    element: Element<'a, 'input>,
    style: &Computed<'a>,
) -> Result<()> {
    if element.range().len() > MOST_BYTES {
        let finding = Finding::limit("one text is longer than 1 MB").hint("shorten it");
        return Err(finding.at(&lifter.task.locate(element)).into());
    }
    let mut findings = Vec::new();
    let frame = own_frame(element).or_else(|| frame_of(lifter, element, style, &mut findings));
    if frame.is_none() && element.has_attribute("data-frame") {
        let hint = "write data-frame=\"x y width height\", with a width and height above 0";
        findings.push(unsupported(
            "`data-frame` is not understood, so its text does not wrap",
            hint,
        ));
    }
    let stretches = content::read(lifter, element, style, frame.is_some());
    findings.extend(ignored(element, &stretches, frame.is_some()));
    // A glyph that is turned into a path costs as much as a shape.
    let is_outlined = |css: &Computed| {
        css.get("stroke").is_some_and(|paint| paint != "none")
            || css.get("fill").is_some_and(|paint| paint.contains("url("))
    };
    let weight = |stretch: &Stretch| match style.baked {
        true => 10 + 4 * stretch.text.len(),
        false => {
            10 + stretch.text.len() * usize::from(style.measured || is_outlined(&stretch.style))
        }
    };
    lifter.cost.elements += stretches
        .iter()
        .map(weight)
        .sum::<usize>()
        .saturating_sub(10);
    lifter.check_size(element)?;
    let sets = match frame {
        _ if stretches.is_empty() => return Ok(()),
        Some(frame) => vec![set_in_frame(lifter, element, style, &stretches, frame)],
        None => set_freely(lifter, element, &stretches),
    };
    let cells = || {
        union(
            sets.iter()
                .flat_map(|(_, placed)| &placed.runs)
                .filter_map(Run::cells),
        )
    };
    let whole = (style.measured || stretches.iter().any(|stretch| is_outlined(&stretch.style)))
        .then(cells)
        .flatten();
    lifter.open_group(element, style);
    for (mut spans, placed) in sets {
        findings.append(&mut spans.findings);
        if style.baked && !style.in_clip {
            let emoji: Vec<_> = placed.runs.iter().filter_map(Run::emoji).collect();
            lifter.out.extend(
                (!emoji.is_empty())
                    .then(|| fragment(&emoji, &format!("emoji{}-", lifter.items.len()))),
            );
        }
        let paint = |run: &Run| {
            if let Look::Paint(paint) = &spans.looks[run.span] {
                paint.as_str()
            } else {
                ""
            }
        };
        let mut runs = placed.runs.into_iter().peekable();
        while let Some(first) = runs.next() {
            let css = paint(&first);
            let mut same = vec![first];
            same.extend(std::iter::from_fn(|| runs.next_if(|run| paint(run) == css)));
            lifter.text(
                Lifted {
                    element,
                    runs: same,
                    picture: None,
                    findings: std::mem::take(&mut findings),
                },
                css,
                style,
                whole,
            );
        }
        for (span, area) in placed.objects {
            if let (Look::Icon(icon), false) = (&spans.looks[span], style.in_clip) {
                lifter.picture(element, icon, area, Default::default(), style)?;
                lifter
                    .items
                    .last_mut()
                    .expect("it was just added")
                    .findings
                    .append(&mut findings);
            }
        }
    }
    lifter.close_group(style);
    Ok(())
}

fn direction(style: &Computed) -> Option<bool> {
    // Inkscape writes `ltr` on all text, so only `rtl` is taken as a choice.
    (style.get("direction") == Some("rtl")).then_some(true)
}

fn anchor(style: &Computed) -> Align {
    match style.get("text-anchor") {
        Some("middle") => Align::Centre,
        Some("end") => Align::End,
        _ => Align::Start,
    }
}

fn set_in_frame(
    lifter: &mut Lifter,
    element: Element,
    style: &Computed,
    stretches: &[Stretch],
    frame: Frame,
) -> (Spans, Placed) {
    lifter.depends_on_scale = true;
    let mut spans = Spans::default();
    for stretch in stretches.iter() {
        spans.add_marked_up(lifter, element, stretch);
    }
    let paragraph = Paragraph::new(&spans.spans, direction(style));
    let points = spans
        .spans
        .iter()
        .map(|span| span.style.size)
        .fold(0.0, f32::max)
        * lifter.scale
        * style.scale()
        / MM_PER_POINT as f32;
    let smallest = (SMALLEST / points).min(1.0);
    let align = match (stretches[0].style.get("text-align"), &frame) {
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
            let fitted = Fitted::new(&paragraph, area.width(), area.height(), smallest);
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
            let first = paragraph
                .lines(width)
                .first()
                .map_or((0.0, 0.0), |line| (line.above, line.below));
            let fitted = Fitted::new(
                &paragraph,
                width,
                first.0 + room_below(lifter, style, y).max(first.1),
                smallest,
            );
            let top = y - fitted.lines.first().map_or(0.0, |line| line.above) * fitted.scale;
            (
                fitted,
                (
                    x - width * anchor(style).share(direction(style).is_some()),
                    top,
                ),
                width,
            )
        }
    };
    let mut placed = fitted.place(&paragraph, corner, width, align);
    let filled =
        Rect::from_xywh(corner.0, corner.1, width, fitted.height()).filter(|_| fitted.fits);
    for run in placed.runs.iter_mut() {
        run.frame = filled;
    }
    let overflow = (!fitted.fits).then(|| {
        Finding::new(
            Code::TextOverflow,
            format!("text does not fit its frame even at {SMALLEST} pt, and would run over what lies around it"),
        )
        .hint("shorten the text, or make the frame larger")
    });
    let findings = missing_glyphs(&paragraph).chain(overflow);
    spans.findings.extend(findings);
    (spans, placed)
}

/// A frame with only a width ends where the piece's safe area does.
fn room_below(lifter: &Lifter, style: &Computed, y: f32) -> f32 {
    let transform = style.transform;
    match lifter.task.piece {
        Some(piece) if !transform.has_skew() && transform.sy > 0.0 => {
            (lifter.view.bottom() - piece.safe as f32 / lifter.scale - transform.ty) / transform.sy
                - y
        }
        _ => f32::MAX,
    }
}

/// Each x or y of its own starts a new line, anchored there.
fn set_freely(lifter: &Lifter, element: Element, stretches: &[Stretch]) -> Vec<(Spans, Placed)> {
    let mut x = 0.0;
    let mut y = 0.0;
    let set = |line: &[Stretch]| {
        let [own_x, own_y, ..] = line[0].position;
        let style = &line[0].style;
        x = own_x.unwrap_or(x);
        y = own_y.unwrap_or(y);
        let mut spans = Spans::default();
        let mut placed = Placed::default();
        let mut drop = 0.0;
        for (index, stretch) in line.iter().enumerate() {
            let kerning = index
                .checked_sub(1)
                .map_or(0.0, |before| spans.kerning(lifter, &line[before], stretch));
            match stretch.position[2].unwrap_or(0.0) + kerning {
                0.0 => {}
                dx if index == 0 => x += dx,
                dx => spans.add_gap(lifter, stretch, dx),
            }
            drop += stretch.position[3].unwrap_or(0.0);
            spans.add_plain(lifter, element, stretch, drop);
        }
        let paragraph = Paragraph::new(&spans.spans, direction(style));
        if let Some(line) = paragraph.single_line() {
            x -= line.width * anchor(style).share(direction(style).is_some());
            paragraph.place(&line, x, y, 1.0, 0.0, &mut placed);
            x = x + line.width;
            y = y + drop;
        }
        let missing = missing_glyphs(&paragraph);
        spans.findings.extend(missing);
        (spans, placed)
    };
    stretches
        .chunk_by(|_, next| next.position[..2] == [None; 2])
        .map(set)
        .collect()
}
