//! Writes to the terminal: results on standard output, and messages and findings on standard error.
//!
//! Users' text is sanitised, so that it cannot move the cursor or change the colours. A failed
//! write to standard output does not stop a command. It is remembered, and reported at the end.

use std::io::{self, ErrorKind, Write};
use std::sync::Mutex;

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use anstream::{AutoStream, ColorChoice};
use indicatif::{ProgressBar, ProgressStyle};
use serde_json::json;

use crate::diag::{Finding, Findings, Location, Result};

/// Why a write to standard output failed.
static OUTPUT_FAILURE: Mutex<Option<io::Error>> = Mutex::new(None);

/// Replaces control characters and bidirectional overrides, but for line breaks and tabs.
pub fn sanitize(text: &str) -> String {
    let is_unsafe = |c: char| {
        (c.is_control() && c != '\n' && c != '\t')
            || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
    };
    text.replace("\r\n", "\n").replace(is_unsafe, "\u{fffd}")
}

/// A line of results, on standard output.
pub fn print_line(text: impl AsRef<str>) {
    print_raw(&(sanitize(text.as_ref()) + "\n"));
}

/// Writes to standard output as it is, so users' text in it must be sanitised. Colours are dropped
/// where unwanted.
pub fn print_raw(text: &str) {
    fn write(mut out: impl Write, text: &str) -> io::Result<()> {
        out.write_all(text.as_bytes())?;
        out.flush()
    }
    note_output(if text.contains('\x1b') {
        write(anstream::stdout(), text)
    } else {
        write(io::stdout(), text)
    });
}

/// Remembers a failed write to standard output. A reader that has gone away, as `head` does, is no
/// fault.
pub fn note_output(outcome: io::Result<()>) {
    if let Err(error) = outcome
        && error.kind() != ErrorKind::BrokenPipe
    {
        *OUTPUT_FAILURE.lock().expect("no holder panics") = Some(error);
    }
}

/// An error if some of what was said since the last call is lost.
pub fn output_was_written() -> Result<()> {
    let Some(error) = OUTPUT_FAILURE.lock().expect("no holder panics").take() else {
        return Ok(());
    };
    let finding = Finding::invalid(format!("cannot write to standard output: {error}"));
    Err(finding
        .hint("make room on the disk, or send the output elsewhere")
        .into())
}

/// A message, on standard error.
pub fn eprint_line(text: impl AsRef<str>) {
    let _ = writeln!(io::stderr(), "{}", sanitize(text.as_ref()));
}

pub fn print_json(value: &serde_json::Value) {
    // JSON escapes only the first block of control characters.
    let mut text = String::new();
    for c in format!("{value:#}\n").chars() {
        if ('\u{7f}'..='\u{9f}').contains(&c) {
            text += &format!("\\u{:04x}", c as u32)
        } else {
            text.push(c)
        }
    }
    print_raw(&text);
}

/// Whether standard output shows colours.
pub fn wants_colour() -> bool {
    AutoStream::choice(&io::stdout()) != ColorChoice::Never
}

/// A bar on standard error, drawn only if that is a terminal.
pub fn progress(total: u64, what: &str) -> ProgressBar {
    let style = ProgressStyle::with_template("{bar:30} {human_pos}/{human_len} {msg}, {eta} left")
        .expect("a valid template");
    ProgressBar::new(total)
        .with_style(style)
        .with_message(sanitize(what))
        .with_finish(indicatif::ProgressFinish::AndClear)
}

/// Shows findings on standard error.
pub fn report(findings: &Findings) {
    for finding in findings.iter() {
        // There is nowhere left to report a failure.
        let _ = anstream::stderr().write_all(render(finding).as_bytes());
    }
}

/// Shows findings on standard output, where they are the result.
pub fn print_findings(findings: &Findings) {
    for finding in findings.iter() {
        print_raw(&render(finding));
    }
}

/// A finding in the style of rustc's diagnostics.
fn render(finding: &Finding) -> String {
    let level = if finding.is_error() {
        Level::ERROR
    } else {
        Level::WARNING
    };
    let mut group = Group::with_title(
        level
            .primary_title(sanitize(&finding.message))
            .id(finding.code.name()),
    );
    if let Some(at) = &finding.at {
        group = point_at(group, at);
    }
    let worksheet = finding.at.as_ref().and_then(Location::worksheet);
    group = group
        .elements(worksheet.map(|name| Level::NOTE.with_name("worksheet").message(sanitize(name))));
    let pieces = finding
        .name_pieces()
        .map(|pieces| Level::NOTE.with_name("on").message(sanitize(&pieces)));
    let hint = finding
        .hint
        .as_ref()
        .map(|hint| Level::HELP.with_name("hint").message(sanitize(hint)));
    Renderer::styled().render(&[group.elements(pieces).elements(hint)]) + "\n\n"
}

/// Adds a finding's place, with an excerpt of its line if that is known.
fn point_at<'a>(group: Group<'a>, at: &Location) -> Group<'a> {
    /// In characters. A line of a drawing may have millions.
    const MAX_EXCERPT: usize = 1000;
    let place = sanitize(&at.to_string());
    let (Some(number), Some((line, marked))) = (at.line(), at.excerpt()) else {
        return group.element(Origin::path(place));
    };
    let clean = |text: &str| sanitize(&text.chars().take(MAX_EXCERPT).collect::<String>());
    let snippet = |text: String| Snippet::source(text).line_start(number).fold(false);
    match marked.filter(|marked| line[..marked.start].chars().count() <= MAX_EXCERPT) {
        Some(marked) => {
            let before = clean(&line[..marked.start]);
            let within = clean(&line[marked.clone()]);
            let after = clean(&line[marked.end..]);
            let marked = AnnotationKind::Primary.span(before.len()..before.len() + within.len());
            group.element(
                snippet(before + &within + &after)
                    .path(sanitize(at.file()))
                    .annotation(marked),
            )
        }
        None => group.element(snippet(clean(line)).path(place).annotations([])),
    }
}

/// The object that `check --json` prints, as does any command with `--json` that fails.
pub fn findings_json(findings: &Findings) -> serde_json::Value {
    json!({"format": 1, "findings": findings.iter().map(Finding::to_json).collect::<Vec<_>>()})
}
