//! Stacks strips into columns and pages.

use crate::face::scene::{Node, Transform};

/// A slice of a column that is never split: a line, a table's row, a picture.
#[derive(Clone, Default)]
pub struct Strip {
    pub nodes: Vec<Node>,
    pub height: f32,
    /// The room above it, unless it starts a column.
    pub gap: f32,
    pub keep_with_next: bool,
    /// Set if it starts a section.
    pub heading: Option<String>,
}

impl Strip {
    pub fn new(nodes: Vec<Node>, height: f32) -> Strip {
        Strip {
            nodes,
            height,
            ..Strip::default()
        }
    }

    /// One under another, as one.
    pub fn joined(strips: Vec<Strip>) -> Strip {
        let mut all = Strip::default();
        for (index, strip) in strips.into_iter().enumerate() {
            all.height += if index == 0 { 0.0 } else { strip.gap };
            all.nodes.extend(shifted(0.0, all.height, strip.nodes));
            all.height += strip.height;
            all.heading = all.heading.or(strip.heading);
        }
        all
    }
}

pub fn shifted(x: f32, y: f32, nodes: Vec<Node>) -> Vec<Node> {
    if x == 0.0 && y == 0.0 {
        nodes
    } else {
        vec![Node::moved(Transform::from_translate(x, y), nodes)]
    }
}

/// How many of the strips go in a column this tall. With `at_least_one`, an empty column takes what does not fit.
fn column(strips: &[Strip], height: f32, at_least_one: bool) -> usize {
    let mut used = -strips.first().map_or(0.0, |first| first.gap);
    let fits = |strip: &&Strip| {
        used += strip.gap + strip.height;
        used <= height
    };
    let fitting = strips.iter().take_while(fits).count();
    let last_break = (1..=fitting)
        .rev()
        .find(|&end| end == strips.len() || !strips[end - 1].keep_with_next);
    last_break.unwrap_or(if at_least_one {
        fitting.max(1).min(strips.len())
    } else {
        0
    })
}

/// The strips of each column of each page. The first page may be shorter; the last page's columns are made even.
pub fn paginate(
    mut strips: &[Strip],
    columns: usize,
    first_height: f32,
    height: f32,
) -> Vec<Vec<Strip>> {
    let mut pages = Vec::new();
    while !strips.is_empty() {
        let room = if pages.is_empty() {
            first_height
        } else {
            height
        };
        let split = |room: f32, at_least_one: bool| {
            let mut start = 0;
            let next = |_| {
                let range = start..start + column(&strips[start..], room, at_least_one);
                start = range.end;
                range
            };
            (0..columns).map(next).collect::<Vec<_>>()
        };
        let holds_all = |room: &f32| split(*room, false)[columns - 1].end == strips.len();
        let even = Some(room)
            .filter(holds_all)
            .and_then(|_| (1..room as usize).map(|mm| mm as f32).find(holds_all));
        let ranges = split(even.unwrap_or(room), even.is_none() && room == height);
        pages.push(
            ranges
                .iter()
                .map(|range| Strip::joined(strips[range.clone()].to_vec()))
                .collect(),
        );
        strips = &strips[ranges[columns - 1].end..];
    }
    pages
}
