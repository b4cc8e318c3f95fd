//! Reads the games of a file one by one, so that a file of any length takes little memory.

use std::io::{BufRead, BufReader, Read};
use std::sync::Arc;

use serde_json::Value;

use super::record::Record;
use crate::diag::{Code, Finding, Location, Source};
use crate::files::{MEGABYTE, decode_text};
use crate::rules::{Ruleset, Transcript};

const LARGEST_PASSAGE: usize = 1024 * MEGABYTE;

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

/// The games of a file, whichever way they are written.
pub fn read_entries<'a>(
    ruleset: &'a Ruleset,
    name: &str,
    file: impl Read + 'a,
) -> impl Iterator<Item = Entry> + 'a {
    let mut passages = Passages::new(file);
    let file = Source::new(name, "");
    let mut lines_before = 0;
    let entries_of_next = move || {
        let source = match passages.next()? {
            Ok(bytes) => Source::new(&file.name, decode_text(&bytes)),
            Err(finding) => return Some(vec![Entry::fault(file.whole(), *finding)]),
        };
        let mut entries = match passages.is_split || has_records(&source.text) {
            true => records(&source),
            false => transcripts(ruleset, &source),
        };
        if lines_before > 0 {
            for entry in entries.iter_mut() {
                entry.at = file.line(lines_before + entry.at.line().unwrap_or(1))
            }
        }
        lines_before += source.text.bytes().filter(|byte| *byte == b'\n').count();
        Some(entries)
    };
    std::iter::from_fn(entries_of_next).flatten()
}

/// Stretches of a file that can each be read alone. A file of records, one a line, has one for each; any other is one.
struct Passages<R> {
    /// `None` once it has ended or failed.
    reader: Option<BufReader<R>>,
    /// The line that starts the next passage.
    line: Vec<u8>,
    is_split: bool,
}

impl<R: Read> Passages<R> {
    fn new(file: R) -> Passages<R> {
        Passages {
            reader: Some(BufReader::new(file)),
            line: Vec::new(),
            is_split: false,
        }
    }

    fn next(&mut self) -> Option<Result<Vec<u8>, Box<Finding>>> {
        let mut reader = self.reader.take()?;
        let mut passage = std::mem::take(&mut self.line);
        loop {
            let start = passage.len();
            match reader
                .by_ref()
                .take((LARGEST_PASSAGE + 1 - start) as u64)
                .read_until(b'\n', &mut passage)
            {
                Ok(_) if passage.len() > LARGEST_PASSAGE => {
                    let finding = Finding::limit("this file is larger than 1 GB")
                        .hint("write it as one record a line");
                    return Some(Err(finding.into()));
                }
                Ok(0) => return Some(Ok(passage)),
                Ok(_) => {}
                Err(error) => {
                    let finding =
                        Finding::new(Code::MissingFile, format!("cannot read this: {error}"));
                    return Some(Err(finding.hint("name a file of recorded games").into()));
                }
            }
            let starts_record = |text: &[u8]| {
                text.strip_prefix(b"\xef\xbb\xbf")
                    .unwrap_or(text)
                    .starts_with(b"{\"")
            };
            let is_in_list = || {
                matches!(
                    passage[..start].trim_ascii_end().last(),
                    None | Some(b'[' | b',' | b':')
                )
            };
            if starts_record(&passage[start..])
                && starts_record(passage.trim_ascii_start())
                && !is_in_list()
            {
                self.line = passage.split_off(start);
                self.reader = Some(reader);
                self.is_split = true;
                return Some(Ok(passage));
            }
        }
    }
}

fn has_records(text: &str) -> bool {
    // A PGN comment starts with a brace too, but not with a key in quotes.
    let rest = text
        .trim_start_matches(|c: char| c.is_whitespace() || "[\u{feff}".contains(c))
        .strip_prefix('{');
    rest.is_some_and(|rest| rest.trim_start().starts_with('"') || rest.trim().is_empty())
        || text.lines().any(|line| line.starts_with("{\"format\""))
}

fn transcripts(ruleset: &Ruleset, source: &Arc<Source>) -> Vec<Entry> {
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
    match ruleset.read_transcripts(source) {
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

/// Reads records, one a line or laid out over many, also in a list or as the witnesses of `check --json`.
fn records(source: &Arc<Source>) -> Vec<Entry> {
    let text = source.text.as_str();
    let mut offset = 0;
    let values = std::iter::from_fn(move || {
        let rest = text[offset..]
            .trim_start_matches(|c: char| c.is_whitespace() || c == '\u{feff}' || c == '\u{1a}');
        let start = text.len() - rest.len();
        let mut stream = serde_json::Deserializer::from_str(rest).into_iter::<Value>();
        let value = stream.next()?;
        let next_record = || {
            rest.find("\n{")
                .into_iter()
                .chain(rest.find("\r{"))
                .min()
                .map_or(rest.len(), |at| at + 1)
        };
        let first_line = || rest.lines().next().unwrap_or_default();
        offset = start
            + if value.is_ok() {
                stream.byte_offset()
            } else {
                next_record()
            };
        let value = value.map_err(|error| {
            let is_cut = error.is_eof()
                || serde_json::from_str::<Value>(first_line()).is_err_and(|error| error.is_eof());
            let message = if is_cut {
                "this record is cut off"
            } else {
                "this record is not valid JSON"
            };
            Box::new(Finding::invalid(message).hint("delete it, or record the game again"))
        });
        Some((source.span(start..start), value))
    });
    let entries = values.flat_map(|(at, value)| {
        let records = match value {
            Ok(Value::Array(items)) => items.into_iter().map(Record::from_json).collect(),
            Ok(Value::Object(report)) if report.contains_key("findings") => {
                let findings = report["findings"].as_array().into_iter().flatten();
                findings
                    .filter_map(|finding| finding.get("witness").cloned())
                    .map(Record::from_json)
                    .collect()
            }
            other => vec![other.and_then(Record::from_json)],
        };
        records.into_iter().map(move |record| Entry {
            at: at.clone(),
            record,
            is_transcript: false,
        })
    });
    entries.collect()
}
