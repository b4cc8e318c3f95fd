//! Reads the games of a file one by one, so that a file of any length takes little memory.
//!
//! The file is first cut into chunks that can be parsed alone. A file of one record a line has a
//! chunk for each record. Any other file is a single chunk: records laid out over many lines, a
//! list of them, the output of `check --json`, or a game's own transcripts.

use std::io::{BufRead, BufReader, Read};
use std::sync::Arc;

use serde_json::Value;

use super::record::Record;
use crate::diag::{Code, Finding, Location, Source};
use crate::files::{MEGABYTE, decode_text};
use crate::rules::{Ruleset, Transcript};

const MAX_CHUNK_BYTES: usize = 1024 * MEGABYTE;
/// Some editors put this at the start of a file.
pub const UTF8_BOM: &[u8] = b"\xef\xbb\xbf";

/// One game of a file, or why it cannot be read.
#[derive(Debug)]
pub struct Entry {
    pub at: Location,
    pub record: Result<Record, Box<Finding>>,
    /// A transcript has no settings, and may leave passes out.
    pub is_transcript: bool,
}

impl Entry {
    fn fault(at: Location, finding: Finding) -> Entry {
        Entry {
            at,
            record: Err(finding.into()),
            is_transcript: false,
        }
    }
}

/// The games of a file, whichever way they are written. Only transcripts need a `ruleset`.
pub fn read_entries<'a>(
    ruleset: Option<&'a Ruleset>,
    name: &str,
    file: impl Read + 'a,
) -> impl Iterator<Item = Entry> + 'a {
    let mut chunks = Chunks::new(file);
    let file = Source::new(name, "");
    let mut lines_before = 0;
    let entries_of_next_chunk = move || {
        let source = match chunks.next()? {
            Ok(bytes) => Source::new(&file.name, decode_text(&bytes)),
            Err(finding) => return Some(vec![Entry::fault(file.whole(), *finding)]),
        };
        let mut entries = if chunks.is_split || has_records(&source.text) {
            records(&source)
        } else {
            transcripts(ruleset, &source)
        };
        if lines_before > 0 {
            for entry in &mut entries {
                entry.at = file.line(lines_before + entry.at.line().unwrap_or(1));
            }
        }
        lines_before += source.text.bytes().filter(|byte| *byte == b'\n').count();
        Some(entries)
    };
    std::iter::from_fn(entries_of_next_chunk).flatten()
}

/// Cuts a file before each line that starts a new record.
struct Chunks<R> {
    /// `None` once it has ended or failed.
    reader: Option<BufReader<R>>,
    /// The line that starts the next chunk.
    next_line: Vec<u8>,
    /// Whether the file has turned out to have more than one chunk.
    is_split: bool,
}

impl<R: Read> Chunks<R> {
    fn new(file: R) -> Chunks<R> {
        Chunks {
            reader: Some(BufReader::new(file)),
            next_line: Vec::new(),
            is_split: false,
        }
    }

    fn next(&mut self) -> Option<Result<Vec<u8>, Box<Finding>>> {
        let mut reader = self.reader.take()?;
        let mut chunk = std::mem::take(&mut self.next_line);
        loop {
            let line_start = chunk.len();
            let room = (MAX_CHUNK_BYTES + 1 - line_start) as u64;
            match reader.by_ref().take(room).read_until(b'\n', &mut chunk) {
                Ok(_) if chunk.len() > MAX_CHUNK_BYTES => {
                    let finding = Finding::limit("this file is larger than 1 GB")
                        .hint("write it as one record a line");
                    return Some(Err(finding.into()));
                }
                Ok(0) => return Some(Ok(chunk)),
                Ok(_) => {}
                Err(error) => {
                    let finding =
                        Finding::new(Code::MissingFile, format!("cannot read this: {error}"));
                    return Some(Err(finding.hint("name a file of recorded games").into()));
                }
            }
            let (before, line) = chunk.split_at(line_start);
            if starts_object(line) && starts_object(chunk.trim_ascii_start()) && may_end(before) {
                self.next_line = chunk.split_off(line_start);
                self.reader = Some(reader);
                self.is_split = true;
                return Some(Ok(chunk));
            }
        }
    }
}

fn starts_object(text: &[u8]) -> bool {
    let text = text.strip_prefix(UTF8_BOM).unwrap_or(text);
    text.starts_with(b"{\"")
}

/// Whether JSON could end here. After `[`, `,` or `:`, the next object is a part of it.
fn may_end(json: &[u8]) -> bool {
    !matches!(
        json.trim_ascii_end().last(),
        None | Some(b'[' | b',' | b':')
    )
}

/// Whether `text` is JSON, rather than a game's own notation.
fn has_records(text: &str) -> bool {
    // A PGN comment starts with a brace too, but not with a key in quotes.
    let rest = text
        .trim_start_matches(|c: char| c.is_whitespace() || "[\u{feff}".contains(c))
        .strip_prefix('{');
    rest.is_some_and(|rest| rest.trim_start().starts_with('"') || rest.trim().is_empty())
        || text.lines().any(|line| line.starts_with("{\"format\""))
}

fn transcripts(ruleset: Option<&Ruleset>, source: &Arc<Source>) -> Vec<Entry> {
    let entry = |Transcript { at, players, moves }| {
        let record = moves.map(|actions| Record {
            players,
            actions,
            ..Record::default()
        });
        Entry {
            at,
            record,
            is_transcript: true,
        }
    };
    match ruleset.and_then(|ruleset| ruleset.read_transcripts(source)) {
        Some(games) => games.into_iter().map(entry).collect(),
        None if source.text.trim().is_empty() => Vec::new(),
        None => {
            let hint = "`simulate --record` writes records; transcripts and PGN are for Reversi";
            vec![Entry::fault(
                source.line(1),
                Finding::invalid("this is not a record of this game").hint(hint),
            )]
        }
    }
}

/// Reads JSON values one after another. After a damaged one it goes on at the next record.
fn records(source: &Arc<Source>) -> Vec<Entry> {
    // U+001A ends a file that DOS tools have joined.
    let is_filler = |c: char| c.is_whitespace() || c == '\u{feff}' || c == '\u{1a}';
    let mut entries = Vec::new();
    let mut rest = source.text.as_str();
    loop {
        rest = rest.trim_start_matches(is_filler);
        let start = source.text.len() - rest.len();
        let mut stream = serde_json::Deserializer::from_str(rest).into_iter::<Value>();
        let (records, length) = match stream.next() {
            None => return entries,
            Some(Ok(value)) => (records_in(value), stream.byte_offset()),
            Some(Err(error)) => (vec![Err(damaged(rest, &error))], next_record_start(rest)),
        };
        entries.extend(records.into_iter().map(|record| Entry {
            at: source.span(start..start),
            record,
            is_transcript: false,
        }));
        rest = &rest[length..];
    }
}

/// A value is one record, a list of them, or the output of `check --json` with its witnesses.
fn records_in(value: Value) -> Vec<Result<Record, Box<Finding>>> {
    match value {
        Value::Array(items) => items.into_iter().map(Record::from_json).collect(),
        Value::Object(report) if report.contains_key("findings") => {
            let findings = report["findings"].as_array().into_iter().flatten();
            findings.filter_map(witness_in).collect()
        }
        other => vec![Record::from_json(other)],
    }
}

fn witness_in(finding: &Value) -> Option<Result<Record, Box<Finding>>> {
    let text = |key: &str| finding[key].as_str().unwrap_or_default().to_owned();
    let record = Record::from_json(finding.get("witness")?.clone());
    Some(record.map(|record| Record {
        witness_of: Some((text("code"), text("message"))),
        ..record
    }))
}

/// The offset of the next line that starts with a brace, or else the end of `text`.
fn next_record_start(text: &str) -> usize {
    let line_breaks = [text.find("\n{"), text.find("\r{")];
    let first = line_breaks.into_iter().flatten().min();
    first.map_or(text.len(), |line_break| line_break + 1)
}

/// Says why the value at the start of `text` cannot be parsed.
fn damaged(text: &str, error: &serde_json::Error) -> Box<Finding> {
    let first_line = text.lines().next().unwrap_or_default();
    let is_cut_off = error.is_eof()
        || serde_json::from_str::<Value>(first_line).is_err_and(|error| error.is_eof());
    let message = if is_cut_off {
        "this record is cut off"
    } else {
        "this record is not valid JSON"
    };
    Box::new(Finding::invalid(message).hint("delete it, or record the game again"))
}
