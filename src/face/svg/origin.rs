//! Leads from a place in a rendered document back to the file that it came from.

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

    /// The place of the text at `offset` in `rendered`. Loops and includes move lines, so it is found by likeness.
    pub fn locate(&self, rendered: &str, offset: usize) -> Location {
        let offset = offset.min(rendered.len());
        let line = rendered.as_bytes()[..offset]
            .iter()
            .filter(|&&byte| byte == b'\n')
            .count();
        if rendered.len() == self.source.text.len() && *rendered == self.source.text {
            return self.source.line(line + 1);
        }
        let wanted = unstamped(rendered.lines().nth(line).unwrap_or(""));
        let likeness = |(index, text): &(usize, &str)| {
            let a = text.trim().bytes();
            let b = wanted.trim().bytes();
            let start = a.clone().zip(b.clone()).take_while(|(a, b)| a == b).count();
            let end = a.rev().zip(b.rev()).take_while(|(a, b)| a == b).count();
            (start + end, std::cmp::Reverse(index.abs_diff(line)))
        };
        self.source.line(
            self.source
                .text
                .lines()
                .enumerate()
                .max_by_key(likeness)
                .map_or(0, |(index, _)| index)
                + 1,
        )
    }
}

/// Copies part of a template, stamping its text and pictures, which are what most findings are about.
pub fn stamp(text: &str, file: usize, mut line: usize, out: &mut String) {
    for part in text.split_inclusive('<') {
        let is_start_of = |name: &&str| {
            part.strip_prefix(name)
                .is_some_and(|rest| rest.starts_with([' ', '\t', '\r', '\n', '>']))
        };
        let name = ["text", "image", "flowRoot"]
            .into_iter()
            .find(is_start_of)
            .filter(|_| out.ends_with('<'))
            .unwrap_or("");
        if !name.is_empty() {
            let _ = write!(out, "{name} {STAMP}=\"{file}:{line}\"");
        }
        *out += &part[name.len()..];
        line += part.matches('\n').count();
    }
}

fn unstamped(line: &str) -> String {
    let marker = format!(" {STAMP}=\"");
    let mut parts = line.split(&marker);
    parts
        .next()
        .into_iter()
        .chain(parts.map(|part| part.split_once('"').map_or(part, |(_, rest)| rest)))
        .collect()
}
