//! Maps a place in a rendered document back to the template that it came from.
//!
//! Texts and pictures are stamped with their file and line before rendering. For anything else, the
//! most similar line of the template is taken.

use std::fmt::Write;
use std::sync::Arc;

use crate::diag::{Location, Source};
use crate::files::FilePath;

/// The attribute that tells which file and line an element of a template was written in.
pub const STAMP: &str = "gamepress-origin";

/// An SVG file as it was written.
#[derive(Clone, Debug)]
pub struct Origin {
    pub source: Arc<Source>,
    pub folder: FilePath,
}

impl Origin {
    pub fn new(source: Arc<Source>, folder: FilePath) -> Origin {
        Origin { source, folder }
    }

    /// The place of the text at `offset` in `rendered`. Loops and includes move lines, so this
    /// takes the source line with the longest common prefix and suffix, and then the nearest.
    pub fn locate(&self, rendered: &str, offset: usize) -> Location {
        let offset = offset.min(rendered.len());
        let line = rendered.as_bytes()[..offset]
            .iter()
            .filter(|&&byte| byte == b'\n')
            .count();
        if *rendered == self.source.text {
            return self.source.line(line + 1);
        }
        let wanted = unstamped(rendered.lines().nth(line).unwrap_or(""));
        let similarity = |(index, text): &(usize, &str)| {
            let a = text.trim().bytes();
            let b = wanted.trim().bytes();
            let start = a.clone().zip(b.clone()).take_while(|(a, b)| a == b).count();
            let end = a.rev().zip(b.rev()).take_while(|(a, b)| a == b).count();
            (start + end, std::cmp::Reverse(index.abs_diff(line)))
        };
        let best = self.source.text.lines().enumerate().max_by_key(similarity);
        self.source.line(best.map_or(0, |(index, _)| index) + 1)
    }
}

/// Copies part of a template, stamping its text and pictures, which are what most findings are
/// about.
pub fn stamp(text: &str, file: usize, mut line: usize, out: &mut String) {
    for part in text.split_inclusive('<') {
        let is_start_of = |name: &&str| {
            part.strip_prefix(name)
                .is_some_and(|rest| rest.starts_with([' ', '\t', '\r', '\n', '>']))
        };
        let name = ["text", "image", "flowRoot"].into_iter().find(is_start_of);
        if let Some(name) = name
            && out.ends_with('<')
        {
            let _ = write!(out, "{name} {STAMP}=\"{file}:{line}\"");
            *out += &part[name.len()..];
        } else {
            *out += part;
        }
        line += part.matches('\n').count();
    }
}

fn unstamped(line: &str) -> String {
    let marker = format!(" {STAMP}=\"");
    let mut parts = line.split(&marker);
    let mut plain = String::from(parts.next().unwrap_or(""));
    for part in parts {
        plain += part.split_once('"').map_or(part, |(_, rest)| rest);
    }
    plain
}
