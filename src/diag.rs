//! Findings: faults as values, each with a place and a way to mend it.

mod json;

use std::fmt;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use indexmap::IndexMap;

pub type Result<T> = std::result::Result<T, Findings>;

macro_rules! codes {
    ($($variant:ident $name:literal $severity:ident,)*) => {
        /// The kind of a finding. Its name is part of the JSON interface.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Code { $($variant,)* }

        impl Code {
            #[cfg(test)]
            pub const ALL: &[Code] = &[$(Code::$variant,)*];

            pub fn name(self) -> &'static str {
                match self { $(Code::$variant => $name,)* }
            }

            pub fn severity(self) -> Severity {
                match self { $(Code::$variant => Severity::$severity,)* }
            }
        }
    };
}

codes! {
    InvalidFile "invalid-file" Error,
    MissingFile "missing-file" Error,
    UnknownField "unknown-field" Error,
    LimitExceeded "limit-exceeded" Error,
    ScriptError "script-error" Error,
    TextOverflow "text-overflow" Error,
    MissingGlyph "missing-glyph" Error,
    PieceTooLarge "piece-too-large" Error,
    MissingFont "missing-font" Warning,
    LowResolution "low-resolution" Warning,
    OutsideSafeZone "outside-safe-zone" Warning,
    UnsupportedSvg "unsupported-svg" Warning,
    PictureCropped "picture-cropped" Warning,
    PictureStretched "picture-stretched" Warning,
    UnreadFile "unread-file" Warning,
    UnreadSheet "unread-sheet" Warning,
    UnknownIcon "unknown-icon" Warning,
    MarkedBack "marked-back" Warning,
    IndistinctColours "indistinct-colours" Warning,
    TooFewCards "too-few-cards" Error,
    Unwinnable "unwinnable" Error,
    TooFewMats "too-few-mats" Error,
    MatTooSmall "mat-too-small" Error,
    TooFewChips "too-few-chips" Error,
    ChipTooLarge "chip-too-large" Error,
    UselessCard "useless-card" Warning,
    Deadlock "deadlock" Warning,
    StrandedPlayer "stranded-player" Warning,
    SeatAdvantage "seat-advantage" Warning,
    LongGame "long-game" Warning,
    ShortGame "short-game" Warning,
    TooEasy "too-easy" Warning,
    TooHard "too-hard" Warning,
    OverpoweredCard "overpowered-card" Warning,
    DeadCard "dead-card" Warning,
    DominantStrategy "dominant-strategy" Warning,
    RunawayLeader "runaway-leader" Warning,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    Error,
    Warning,
}

impl Severity {
    pub fn name(self) -> &'static str {
        match self {
            Severity::Error => "error",
            Severity::Warning => "warning",
        }
    }
}

/// A text that findings point into.
#[derive(Debug)]
pub struct Source {
    pub name: String,
    pub text: String,
    line_starts: OnceLock<Vec<usize>>,
}

impl Source {
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Arc<Source> {
        Arc::new(Source {
            name: name.into(),
            text: text.into(),
            line_starts: OnceLock::new(),
        })
    }

    fn line_starts(&self) -> &[usize] {
        self.line_starts.get_or_init(|| {
            std::iter::once(0)
                .chain(self.text.match_indices('\n').map(|(at, _)| at + 1))
                .collect()
        })
    }

    pub fn span(self: &Arc<Self>, span: Range<usize>) -> Location {
        Location {
            source: self.clone(),
            place: Extent::Span(span),
        }
    }

    /// Lines count from 1. A workbook, which has no text, uses its row numbers.
    pub fn line(self: &Arc<Self>, line: usize) -> Location {
        Location {
            source: self.clone(),
            place: Extent::Line(line),
        }
    }

    pub fn whole(self: &Arc<Self>) -> Location {
        Location {
            source: self.clone(),
            place: Extent::Whole,
        }
    }
}

#[derive(Clone, Debug)]
pub struct Location {
    source: Arc<Source>,
    place: Extent,
}

#[derive(Clone, Debug)]
enum Extent {
    Whole,
    Line(usize),
    Span(Range<usize>),
}

impl Location {
    /// A file as a whole.
    pub fn file_named(name: impl Into<String>) -> Location {
        Source::new(name, "").whole()
    }

    pub fn file(&self) -> &str {
        &self.source.name
    }

    pub fn line(&self) -> Option<usize> {
        match &self.place {
            Extent::Whole => None,
            Extent::Line(line) => Some(*line),
            Extent::Span(span) => Some(
                self.source
                    .line_starts()
                    .partition_point(|&start| start <= span.start),
            ),
        }
    }

    /// The first place of `words` in this many lines from here, or else this place.
    pub fn narrowed(&self, words: &str, lines: usize) -> Location {
        let text = &self.source.text;
        let starts = self.source.line_starts();
        let found = self.line().and_then(|line| {
            let first = line.checked_sub(1)?;
            let start = if let Extent::Span(span) = &self.place {
                span.start
            } else {
                *starts.get(first)?
            };
            Some(
                start
                    + text
                        .get(start..*starts.get(first + lines).unwrap_or(&text.len()))?
                        .find(words)?,
            )
        });
        found.map_or_else(|| self.clone(), |at| self.source.span(at..at + words.len()))
    }

    /// The line's text, and the bytes of it to underline.
    pub fn excerpt(&self) -> Option<(&str, Option<Range<usize>>)> {
        let start = *self
            .source
            .line_starts()
            .get(self.line()?.checked_sub(1)?)?;
        let text = self.source.text[start..].lines().next()?;
        let marked = match &self.place {
            Extent::Span(span) => Some(span.start - start..(span.end - start).min(text.len())),
            _ => None,
        };
        Some((
            text,
            marked.filter(|range| text.get(range.clone()).is_some()),
        ))
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.line() {
            Some(line) => write!(f, "{}:{line}", self.file()),
            None => f.write_str(self.file()),
        }
    }
}

#[derive(Clone, Debug)]
pub struct Finding {
    pub code: Code,
    /// What is wrong and why it matters. It names no single card, so that a shared fault is one
    /// finding.
    pub message: String,
    pub hint: Option<String>,
    pub at: Option<Location>,
    /// The cards or rows concerned.
    pub pieces: Vec<String>,
    /// The rows concerned, each as its component and its place there, since two rows may have one
    /// name.
    pub rows: Vec<(usize, usize)>,
    /// While a part is drawn: which of its faces, sectors or spaces this is about.
    pub listed_row: Option<usize>,
    /// A record that `replay` shows.
    pub witness: Option<serde_json::Value>,
}

impl Finding {
    pub fn new(code: Code, message: impl Into<String>) -> Finding {
        Finding {
            code,
            message: message.into(),
            hint: None,
            at: None,
            pieces: Vec::new(),
            rows: Vec::new(),
            listed_row: None,
            witness: None,
        }
    }

    pub fn invalid(message: impl Into<String>) -> Finding {
        Finding::new(Code::InvalidFile, message)
    }

    pub fn limit(message: impl Into<String>) -> Finding {
        Finding::new(Code::LimitExceeded, message)
    }

    pub fn at(mut self, location: &Location) -> Finding {
        self.at = Some(location.clone());
        self
    }

    pub fn hint(mut self, hint: impl Into<String>) -> Finding {
        self.hint = Some(hint.into());
        self
    }

    pub fn piece(mut self, name: impl Into<String>) -> Finding {
        self.pieces.push(name.into());
        self
    }

    pub fn row(mut self, component: usize, row: usize) -> Finding {
        self.rows.push((component, row));
        self
    }

    pub fn witness(mut self, record: serde_json::Value) -> Finding {
        self.witness = Some(record);
        self
    }

    /// Whether it leaves something undrawn, rather than drawn badly.
    pub fn spoils_drawing(&self) -> bool {
        matches!(
            self.code,
            Code::InvalidFile | Code::MissingFile | Code::UnknownField | Code::LimitExceeded
        )
    }

    pub fn is_error(&self) -> bool {
        self.code.severity() == Severity::Error
    }
}

/// Findings in the order found. One that repeats another only adds its pieces to it.
#[derive(Clone, Debug, Default)]
pub struct Findings(Box<IndexMap<(Code, String, String), Finding>>);

impl Findings {
    pub fn push(&mut self, finding: Finding) {
        let place = finding
            .at
            .as_ref()
            .map(Location::to_string)
            .unwrap_or_default();
        let key = match finding.code {
            // One file mends it, wherever it is named.
            Code::MissingFont => (finding.code, String::new(), finding.message.to_lowercase()),
            _ => (finding.code, place, finding.message.clone()),
        };
        match self.0.entry(key) {
            indexmap::map::Entry::Vacant(entry) => drop(entry.insert(finding)),
            indexmap::map::Entry::Occupied(mut entry) => {
                entry.get_mut().rows.extend(finding.rows);
                let pieces = &mut entry.get_mut().pieces;
                pieces.extend(finding.pieces);
                if let [.., before, last] = pieces.as_slice()
                    && before == last
                {
                    pieces.pop();
                }
            }
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = &Finding> {
        self.0.values()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn has_errors(&self) -> bool {
        self.iter().any(Finding::is_error)
    }

    /// Places the findings that have no place of their own, such as a missing file at the line that
    /// names it.
    pub fn or_at(self, location: &Location) -> Findings {
        self.into_iter()
            .map(|finding| {
                if finding.at.is_some() {
                    finding
                } else {
                    finding.at(location)
                }
            })
            .collect()
    }

    /// `value`, unless something was found.
    pub fn into_result<T>(self, value: T) -> Result<T> {
        if self.is_empty() {
            Ok(value)
        } else {
            Err(self)
        }
    }

    /// Takes a result's findings, if it has any, so that work can go on and find more.
    pub fn keep<T>(&mut self, result: Result<T>) -> Option<T> {
        result.map_err(|findings| self.extend(findings)).ok()
    }
}

impl From<Finding> for Findings {
    fn from(finding: Finding) -> Findings {
        std::iter::once(finding).collect()
    }
}

impl Extend<Finding> for Findings {
    fn extend<I: IntoIterator<Item = Finding>>(&mut self, findings: I) {
        for finding in findings {
            self.push(finding);
        }
    }
}

impl FromIterator<Finding> for Findings {
    fn from_iter<I: IntoIterator<Item = Finding>>(findings: I) -> Findings {
        let mut all = Findings::default();
        all.extend(findings);
        all
    }
}

impl IntoIterator for Findings {
    type Item = Finding;
    type IntoIter = indexmap::map::IntoValues<(Code, String, String), Finding>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.into_values()
    }
}

/// The name in `known` that `word` is most likely a misspelling of, if any is close enough.
///
/// Names are compared without case by normalised Damerau-Levenshtein distance. The first of equally
/// close names wins.
pub fn closest_match<'a, S: AsRef<str>>(word: &str, known: &'a [S]) -> Option<&'a str> {
    const MIN_SIMILARITY: f64 = 0.5;
    // The distance takes quadratic time, so both sides are bounded.
    const MAX_WORD_CHARS: usize = 100;
    const MAX_NAME_BYTES: usize = 400;

    let word: String = word
        .chars()
        .take(MAX_WORD_CHARS)
        .flat_map(char::to_lowercase)
        .collect();
    let (name, similarity) = known
        .iter()
        .rev()
        .map(S::as_ref)
        .filter(|name| name.len() <= MAX_NAME_BYTES)
        .map(|name| {
            (
                name,
                strsim::normalized_damerau_levenshtein(&word, &name.to_lowercase()),
            )
        })
        .max_by(|(_, a), (_, b)| a.total_cmp(b))?;
    (similarity >= MIN_SIMILARITY).then_some(name)
}

/// The hint that proposes `name` in place of a misspelling.
pub fn did_you_mean(name: &str) -> String {
    format!("did you mean `{name}`?")
}

/// A hint for the unknown name `word`: the closest of `known`, or else a list of them.
pub fn suggest<S: AsRef<str>>(word: &str, known: impl IntoIterator<Item = S>) -> String {
    const MAX_LISTED: usize = 24;

    let known: Vec<S> = known.into_iter().collect();
    if known.is_empty() {
        return "there are none to choose from".into();
    }
    if let Some(name) = closest_match(word, &known) {
        return did_you_mean(name);
    }
    let names: Vec<String> = known
        .iter()
        .take(MAX_LISTED)
        .map(|name| format!("`{}`", name.as_ref()))
        .collect();
    let ellipsis = if known.len() > MAX_LISTED {
        ", …"
    } else {
        ""
    };
    format!("use one of {}{ellipsis}", names.join(", "))
}

/// "1 card", "2 cards".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_code_is_in_the_manual() {
        for code in Code::ALL {
            assert!(
                include_str!("../docs/checks.md").contains(&format!("`{}`", code.name())),
                "{code:?}"
            );
        }
    }
}
