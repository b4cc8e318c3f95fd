//! Writes to the terminal. Users' text stays text there: it cannot move the cursor or change the colours.

use std::io::{IsTerminal, Write};

use indicatif::{ProgressBar, ProgressStyle};
use serde_json::json;

use crate::diag::{Finding, Findings, Location};

/// Replaces the characters that a terminal would obey, line breaks and tabs aside.
pub fn harmless(text: &str) -> String {
    let is_command = |c: char| {
        c.is_control() && c != '\n' && c != '\t' || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
    };
    text.replace("\r\n", "\n").replace(is_command, "\u{fffd}")
}

/// A line of results, on standard output. A reader that has gone away, as `head` does, is no fault.
pub fn say(text: impl AsRef<str>) {
    let _ = writeln!(std::io::stdout(), "{}", harmless(text.as_ref()));
}

/// A message, on standard error.
pub fn tell(text: impl AsRef<str>) {
    let _ = writeln!(std::io::stderr(), "{}", harmless(text.as_ref()));
}

pub fn say_json(value: &serde_json::Value) {
    // JSON escapes only the first block of control characters.
    let mut text = String::new();
    for c in format!("{value:#}").chars() {
        if ('\u{7f}'..='\u{9f}').contains(&c) { text += &format!("\\u{:04x}", c as u32) } else { text.push(c) }
    }
    let _ = writeln!(std::io::stdout(), "{text}");
}

/// Whether to colour what is written to `stream`.
pub fn wants_colour(stream: &impl IsTerminal) -> bool {
    stream.is_terminal() && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
}

/// A bar on standard error, drawn only if that is a terminal.
pub fn progress(total: u64, what: &str) -> ProgressBar {
    let style =
        ProgressStyle::with_template("{bar:30} {human_pos}/{human_len} {msg}, {eta} left").expect("a valid template");
    ProgressBar::new(total)
        .with_style(style)
        .with_message(harmless(what))
        .with_finish(indicatif::ProgressFinish::AndClear)
}

/// Shows findings on standard error.
pub fn report(findings: &Findings) {
    write_findings(findings, &mut std::io::stderr());
}

pub fn write_findings(findings: &Findings, stream: &mut (impl Write + IsTerminal)) {
    let coloured = wants_colour(stream);
    for finding in findings.iter() {
        let heading = format!("{}[{}]", finding.code.severity().name(), finding.code.name());
        let colour = if finding.is_error() { 31 } else { 33 };
        let heading = if coloured { format!("\x1b[1;{colour}m{heading}\x1b[0m") } else { heading };
        let _ = writeln!(stream, "{heading}: {}", harmless(&describe(finding)));
    }
}

fn describe(finding: &Finding) -> String {
    let mut text = format!("{}\n", finding.message);
    if let Some(at) = &finding.at {
        text += &format!("  --> {at}\n{}", excerpt(at).unwrap_or_default());
    }
    if let Some(pieces) = name_pieces(finding) {
        text += &format!("  on: {pieces}\n");
    }
    if let Some(hint) = &finding.hint {
        text += &format!("  hint: {hint}\n");
    }
    text
}

fn name_pieces(finding: &Finding) -> Option<String> {
    const SHOWN: usize = 4;
    let shown = finding.pieces.iter().take(SHOWN).map(String::as_str).collect::<Vec<_>>().join(", ");
    match finding.pieces.len() {
        0 => None,
        count if count > SHOWN => Some(format!("{shown} and {} more", count - SHOWN)),
        _ => Some(shown),
    }
}

fn excerpt(at: &Location) -> Option<String> {
    const WIDTH: usize = 110;
    let (line, marked) = at.excerpt()?;
    let marked = marked.map(|range| (line[..range.start].chars().count(), line[range].chars().count()));
    let indent = line.chars().take_while(|c| c.is_whitespace()).count();
    let skipped = marked.map_or(indent, |(start, _)| start.saturating_sub(WIDTH / 2).max(indent.min(start)));
    let shown: String = line.chars().skip(skipped).take(WIDTH).map(|c| if c == '\t' { ' ' } else { c }).collect();
    let underline = marked.map(|(start, length)| {
        format!("   | {}{}\n", " ".repeat(start - skipped), "^".repeat(length.clamp(1, WIDTH / 2)))
    });
    Some(format!("   | {shown}\n{}", underline.unwrap_or_default()))
}

/// The object that `check --json` prints, as does any command with `--json` that fails.
pub fn findings_json(findings: &Findings) -> serde_json::Value {
    json!({"format": 1, "findings": findings.iter().map(finding_json).collect::<Vec<_>>()})
}

/// A finding as `--json` gives it. The message names the pieces too, since some readers show nothing else.
pub fn finding_json(finding: &Finding) -> serde_json::Value {
    let message = name_pieces(finding)
        .map_or_else(|| finding.message.clone(), |pieces| format!("{} (on: {pieces})", finding.message));
    let mut object = json!({
        "severity": finding.code.severity().name(),
        "code": finding.code.name(),
        "message": message,
        "file": finding.at.as_ref().map(Location::file),
        "line": finding.at.as_ref().and_then(Location::line),
        "hint": finding.hint,
        "pieces": finding.pieces,
    });
    if let Some(witness) = &finding.witness {
        object["witness"] = witness.clone();
    }
    object
}
