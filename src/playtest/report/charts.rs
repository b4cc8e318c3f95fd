//! The report's charts. They are as narrow as a phone, and take their colours from the page's
//! style.

use svg::Document;
use svg::node::element::{Circle, Line, Path, Rectangle, Text, Title};

use super::{Chart, Plot, Spot};
use crate::playtest::figures::{Estimate, percent, tenths};

const WIDTH: f64 = 340.0;
const MAX_LABEL_CHARS: usize = 44;

pub fn draw(chart: &Chart) -> String {
    let drawing = match &chart.plot {
        Plot::Lengths(lengths, median) => histogram(lengths, *median),
        Plot::Shares(rows, marks) => bars(rows, marks, 0.01, percent, |share| {
            format!("{}%", tenths(share * 100.0))
        }),
        Plot::Amounts(rows, marks) => bars(rows, marks, 1.0, tenths, tenths),
        Plot::Spots(spots, marks, written) => scatter(spots, marks, *written),
    };
    drawing
        .set("role", "img")
        .set("aria-label", chart.caption.as_str())
        .to_string()
}

type Formatter = fn(f64) -> String;

/// A bar for each row, with its interval as a whisker, on a scale that reaches `least` at least.
fn bars(
    rows: &[(String, Estimate)],
    marks: &[f64],
    least: f64,
    written: Formatter,
    tick: Formatter,
) -> Document {
    const LINE_HEIGHT: f64 = 14.0;
    // A name may have several lines, which stand above its bar.
    let lines = |name: &str| name.split('\n').map(String::from).collect::<Vec<_>>();
    let height = |name: &str| 18.0 + LINE_HEIGHT * lines(name).len() as f64;
    let bottom = rows.iter().map(|(name, _)| height(name)).sum::<f64>() + 4.0;
    let reach = |estimate: &Estimate| {
        if estimate.high.is_finite() {
            estimate.high
        } else {
            estimate.value
        }
    };
    let highest = rows
        .iter()
        .map(|(_, estimate)| reach(estimate))
        .chain(marks.iter().copied())
        .fold(least, f64::max);
    let step = round_step(highest / 5.0);
    let end = (highest / step).ceil() * step;
    let x = |value: f64| 1.0 + (WIDTH - 2.0) * value.min(end) / end;
    let mut chart = axis(canvas(bottom + 18.0), bottom, (0.0, end), step, x, tick);
    let mut top = -LINE_HEIGHT;
    for (name, estimate) in rows {
        top += height(name);
        for (above, line) in lines(name).into_iter().rev().enumerate() {
            // The end of a long line has the value.
            let extra = line.chars().count().saturating_sub(MAX_LABEL_CHARS);
            let label = if extra == 0 {
                line
            } else {
                "…".chars().chain(line.chars().skip(extra)).collect()
            };
            chart = chart.add(text(
                label,
                1.0,
                top - 3.0 - LINE_HEIGHT * above as f64,
                "start",
            ));
        }
        let whisker = format!(
            "M{:.1} {}v8m0-4H{:.1}m0-4v8",
            x(estimate.low),
            top + 2.0,
            x(estimate.high)
        );
        chart = chart
            .add(text(written(estimate.value), WIDTH - 1.0, top - 3.0, "end"))
            .add(bar(x(0.0), top, x(estimate.value) - x(0.0), 12.0))
            .add(Path::new().set("class", "whisker").set("d", whisker));
        for mark in marks {
            chart = chart.add(line("mark", (x(*mark), top - 2.0), (x(*mark), top + 14.0)));
        }
    }
    chart
}

/// A dot for each spot, with its interval as a whisker, and its name where there is room.
fn scatter(spots: &[Spot], marks: &[f64], written: Formatter) -> Document {
    let left = 36.0;
    let top = 8.0;
    let bottom = 200.0;
    let bounds = |values: Vec<f64>| {
        values.into_iter().fold((f64::MAX, f64::MIN), |ends, v| {
            (ends.0.min(v), ends.1.max(v))
        })
    };
    let (least, most) = bounds(spots.iter().map(|spot| spot.x.clamp(-1e12, 1e12)).collect());
    let margin = ((most - least) / 12.0).max(0.01);
    let from = least - margin;
    let to = most + margin;
    let (low, high) = bounds(
        spots
            .iter()
            .flat_map(|spot| [spot.y.low, spot.y.high])
            .chain(marks.iter().copied())
            .collect(),
    );
    let rise = round_step((high - low).max(0.05) / 5.0);
    let levels = (low / rise).floor() as i64..=(high / rise + 0.01).ceil() as i64;
    let [floor, ceiling] = [*levels.start(), *levels.end()].map(|level| level as f64 * rise);
    let x = |value: f64| left + (WIDTH - 2.0 - left) * (value - from) / (to - from);
    let y = |value: f64| bottom - (bottom - top) * (value - floor) / (ceiling - floor);
    let is_whole = spots.iter().all(|spot| spot.x.fract() == 0.0);
    let step = round_step((to - from) / 8.0).max(if is_whole { 1.0 } else { 0.1 });
    let mut chart = axis(canvas(bottom + 18.0), bottom, (from, to), step, x, tenths);
    let across = |class, value: f64| line(class, (left, y(value)), (WIDTH - 2.0, y(value)));
    for level in levels.map(|level| level as f64 * rise) {
        chart = chart
            .add(across("grid", level))
            .add(text(written(level), left - 4.0, y(level) + 4.0, "end").set("class", "tick"));
    }
    for mark in marks {
        chart = chart.add(across("mark", *mark));
    }
    for pair in spots.windows(2).filter(|pair| pair[0].name.is_empty()) {
        chart = chart.add(line(
            "course",
            (x(pair[0].x), y(pair[0].y.value)),
            (x(pair[1].x), y(pair[1].y.value)),
        ));
    }
    // The left, right and baseline of each label so far. One that fits nowhere is left out.
    let mut labelled: Vec<(f64, f64, f64)> = Vec::new();
    for Spot {
        name,
        x: across,
        y: Estimate { value, low, high },
    } in spots
    {
        let at = (x(*across), y(*value));
        let label: String = name.chars().take(16).collect();
        let dot = Circle::new()
            .set("class", "spot")
            .set("cx", tenths(at.0))
            .set("cy", tenths(at.1))
            .set("r", 3);
        chart = chart
            .add(line("whisker", (at.0, y(*low)), (at.0, y(*high))))
            .add(dot.add(Title::new(name.as_str())));
        let width = 6.0 * label.chars().count() as f64;
        let is_free = |(start, level): &(f64, f64)| {
            (left..=WIDTH - width).contains(start)
                && labelled.iter().all(|other| {
                    (other.2 - level).abs() > 10.0 || other.1 < *start || other.0 > start + width
                })
        };
        let place = [0.0, -6.0, 6.0]
            .into_iter()
            .flat_map(|shift| [at.0 + 5.0, at.0 - 5.0 - width].map(|start| (start, at.1 + shift)))
            .find(is_free);
        if let Some((start, level)) = place {
            labelled.push((start, start + width, level));
            chart = chart.add(text(label, start, level + 4.0, "start").set("class", "tick"));
        }
    }
    chart
}

fn histogram(lengths: &[u64], median: u64) -> Document {
    let top = 20.0;
    let bottom = 112.0;
    let shortest = lengths
        .iter()
        .position(|games| *games > 0)
        .unwrap_or_default();
    // A few very long games would squeeze all the others into a corner, so they share the last bar.
    let total = lengths.iter().sum::<u64>();
    let mut passed = 0;
    let is_nearly_all = |games: &u64| {
        passed += games;
        passed >= total - total / 200
    };
    let longest = lengths.iter().position(is_nearly_all).unwrap_or_default();
    // Whole pairs of turns keep the bars of a two-player game from alternating.
    let bin = match (longest - shortest) / 40 {
        0 => 1,
        wide => (wide + 1).next_multiple_of(2),
    };
    let first = shortest / bin * bin;
    let count = longest / bin - shortest / bin + 1;
    let mut bins = vec![0; count];
    for (turns, games) in lengths.iter().enumerate().skip(first) {
        bins[((turns - first) / bin).min(count - 1)] += games;
    }

    let from = first as f64 - 0.5;
    let to = (first + count * bin) as f64 - 0.5;
    let x = |turns: f64| 1.0 + (WIDTH - 2.0) * (turns - from) / (to - from);
    let step = round_step((to - from) / 7.0).max(1.0);
    let mut chart = axis(canvas(bottom + 18.0), bottom, (from, to), step, x, tenths);
    let tallest = bins.iter().copied().max().unwrap_or(1) as f64;
    let width = (WIDTH - 2.0) / count as f64;
    for (index, games) in bins.iter().enumerate().filter(|(_, games)| **games > 0) {
        let height = ((bottom - top) * *games as f64 / tallest).max(0.7);
        chart = chart.add(bar(
            1.5 + width * index as f64,
            bottom - height,
            width - 1.0,
            height,
        ));
    }
    let at = x(median as f64);
    let label = text(
        format!("median {median}"),
        at.clamp(40.0, WIDTH - 40.0),
        top - 7.0,
        "middle",
    );
    chart
        .add(line("mark", (at, top - 4.0), (at, bottom)))
        .add(label)
}

/// The least of 1, 2 and 5 times a power of ten that is not below `rough`.
fn round_step(rough: f64) -> f64 {
    let power = 10f64.powf(rough.log10().floor());
    [1.0, 2.0, 5.0]
        .into_iter()
        .map(|times| times * power)
        .find(|step| *step >= rough)
        .unwrap_or(10.0 * power)
}

fn canvas(height: f64) -> Document {
    Document::new().set("viewBox", (0.0, 0.0, WIDTH, height))
}

/// Adds a horizontal axis at height `y`, with a tick at each multiple of `step`.
fn axis(
    chart: Document,
    y: f64,
    (from, to): (f64, f64),
    step: f64,
    x: impl Fn(f64) -> f64,
    tick: Formatter,
) -> Document {
    let mut chart = chart.add(line("grid", (x(from), y), (x(to), y)));
    for index in (from / step).ceil() as i64..=(to / step + 1e-9).floor() as i64 {
        let value = index as f64 * step;
        // A label at either end must not overhang the chart.
        let anchor = match x(value) {
            ..10.0 => "start",
            at if at > WIDTH - 14.0 => "end",
            _ => "middle",
        };
        let label = text(tick(value), x(value), y + 15.0, anchor).set("class", "tick");
        chart = chart
            .add(line("grid", (x(value), y), (x(value), y + 4.0)))
            .add(label);
    }
    chart
}

fn text(words: String, x: f64, y: f64, anchor: &str) -> Text {
    Text::new(words)
        .set("x", tenths(x))
        .set("y", tenths(y))
        .set("text-anchor", anchor)
}

fn bar(x: f64, y: f64, width: f64, height: f64) -> Rectangle {
    Rectangle::new()
        .set("class", "bar")
        .set("x", tenths(x))
        .set("y", tenths(y))
        .set("width", tenths(width))
        .set("height", tenths(height))
}

fn line(class: &str, from: (f64, f64), to: (f64, f64)) -> Line {
    Line::new()
        .set("class", class)
        .set("x1", tenths(from.0))
        .set("y1", tenths(from.1))
        .set("x2", tenths(to.0))
        .set("y2", tenths(to.1))
}
