//! Breaks a list of strips into columns and pages.
//!
//! Columns are filled greedily, and break only where a strip need not stay with the next. The last
//! page is balanced, by finding the least height that still holds it all.

use crate::face::scene::{Node, Transform};

/// A slice of a column that is never split: a line, a table's row, a picture.
#[derive(Clone, Default)]
pub struct Strip {
    pub nodes: Vec<Node>,
    pub height: f32,
    /// The room above it, unless it starts a column.
    pub gap: f32,
    pub keep_with_next: bool,
    /// The title of the section that it starts, for a bookmark.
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

    /// Strips one under another, as one strip.
    pub fn stacked(strips: Vec<Strip>) -> Strip {
        let mut all = Strip::default();
        for (index, strip) in strips.into_iter().enumerate() {
            if index > 0 {
                all.height += strip.gap;
            }
            all.nodes.extend(shifted(0.0, all.height, strip.nodes));
            all.height += strip.height;
            all.heading = all.heading.or(strip.heading);
        }
        all
    }
}

/// Moves nodes, without a needless group if the offset is zero.
pub fn shifted(x: f32, y: f32, nodes: Vec<Node>) -> Vec<Node> {
    if x == 0.0 && y == 0.0 {
        nodes
    } else {
        vec![Node::transformed(Transform::from_translate(x, y), nodes)]
    }
}

/// How many of the strips go in a column this tall. With `force`, a column that has no good break
/// takes what fits, and at least one strip.
fn column_length(strips: &[Strip], height: f32, force: bool) -> usize {
    // The first strip's gap is dropped.
    let mut used = -strips.first().map_or(0.0, |first| first.gap);
    let mut fitting = 0;
    for strip in strips {
        used += strip.gap + strip.height;
        if used <= height {
            fitting += 1;
        } else {
            break;
        }
    }
    let may_break_at = |&end: &usize| end == strips.len() || !strips[end - 1].keep_with_next;
    match (1..=fitting).rev().find(may_break_at) {
        Some(end) => end,
        None if force => fitting.max(1).min(strips.len()),
        None => 0,
    }
}

/// The strips of each column of one page, and those that are left over.
fn fill_page(
    mut strips: &[Strip],
    columns: usize,
    height: f32,
    force: bool,
) -> (Vec<&[Strip]>, &[Strip]) {
    let mut page = Vec::new();
    for _ in 0..columns {
        let (column, rest) = strips.split_at(column_length(strips, height, force));
        page.push(column);
        strips = rest;
    }
    (page, strips)
}

/// The least height under `room`, in whole millimetres, at which one page holds all the strips.
fn balanced_height(strips: &[Strip], columns: usize, room: f32) -> Option<f32> {
    let holds_all = |height: f32| fill_page(strips, columns, height, false).1.is_empty();
    if !holds_all(room) {
        return None;
    }
    (1..room as usize)
        .map(|mm| mm as f32)
        .find(|&height| holds_all(height))
}

/// Columns of one height, each filled before the next and stacked as one strip.
pub fn paginate_greedily(mut strips: &[Strip], height: f32) -> Vec<Strip> {
    let mut columns = Vec::new();
    while !strips.is_empty() {
        let (column, rest) = strips.split_at(column_length(strips, height, true));
        columns.push(Strip::stacked(column.to_vec()));
        strips = rest;
    }
    columns
}

/// Each page's columns, each stacked as one strip. The first page may be shorter than the rest.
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
        let (page, rest) = match balanced_height(strips, columns, room) {
            Some(balanced) => fill_page(strips, columns, balanced, false),
            // A short first page may stay empty, but a full one must make progress.
            None => fill_page(strips, columns, room, room == height),
        };
        let stack = |column: &[Strip]| Strip::stacked(column.to_vec());
        pages.push(page.into_iter().map(stack).collect());
        strips = rest;
    }
    pages
}
