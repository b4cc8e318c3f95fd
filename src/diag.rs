//! Diagnostics. A `Finding` is an error or a warning with a code, a location and a hint.
//!
//! A failing operation returns `Findings`, not one error, so that a run can report everything that
//! is wrong. Equal findings merge, so one broken template on 200 cards is one finding.

mod json;

use std::fmt;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use indexmap::IndexMap;
use indexmap::map::Entry;

pub type Result<T> = std::result::Result<T, Findings>;

/// Declares `Code` from a list of each variant, its name in JSON and its severity.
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
    SideAdvantage "side-advantage" Warning,
    OutPlayer "out-player" Warning,
    LongGame "long-game" Warning,
    ShortGame "short-game" Warning,
    TooEasy "too-easy" Warning,
    TooHard "too-hard" Warning,
    OverpoweredCard "overpowered-card" Warning,
    DeadCard "dead-card" Warning,
    DominantStrategy "dominant-strategy" Warning,
    WinningCombination "winning-combination" Warning,
    RunawayLeader "runaway-leader" Warning,
    UnplayedText "unplayed-text" Warning,
    UnreadOption "unread-option" Warning,
    MismatchedNumber "mismatched-number" Warning,
    LeftOut "left-out" Warning,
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

/// A named text that findings point into, usually a file.
#[derive(Debug)]
pub struct Source {
    pub name: String,
    pub text: String,
    /// For a workbook, the worksheet whose rows its lines are.
    worksheet: Option<String>,
    /// The byte offset of each line, computed when first needed.
    line_starts: OnceLock<Vec<usize>>,
}

impl Source {
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Arc<Source> {
        Arc::new(Source {
            name: name.into(),
            text: text.into(),
            worksheet: None,
            line_starts: OnceLock::new(),
        })
    }

    pub fn worksheet(workbook: &str, worksheet: &str) -> Arc<Source> {
        Arc::new(Source {
            name: workbook.into(),
            text: String::new(),
            worksheet: Some(worksheet.into()),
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

    /// The location of a range of bytes.
    pub fn span(self: &Arc<Self>, span: Range<usize>) -> Location {
        Location {
            source: self.clone(),
            extent: Extent::Span(span),
        }
    }

    /// The location of a line, counted from 1. A workbook, which has no text, uses its row numbers.
    pub fn line(self: &Arc<Self>, line: usize) -> Location {
        Location {
            source: self.clone(),
            extent: Extent::Line(line),
        }
    }

    /// The location of the text as a whole.
    pub fn whole(self: &Arc<Self>) -> Location {
        Location {
            source: self.clone(),
            extent: Extent::Whole,
        }
    }
}

/// A place in a `Source`. It shares the text, so it is cheap to clone.
#[derive(Clone, Debug)]
pub struct Location {
    source: Arc<Source>,
    extent: Extent,
}

/// How much of its source a `Location` covers.
#[derive(Clone, Debug)]
enum Extent {
    Whole,
    Line(usize),
    Span(Range<usize>),
}

impl Location {
    /// A whole file whose text is not at hand, or a flag of the command line.
    pub fn file_named(name: impl Into<String>) -> Location {
        Source::new(name, "").whole()
    }

    pub fn file(&self) -> &str {
        &self.source.name
    }

    pub fn worksheet(&self) -> Option<&str> {
        self.source.worksheet.as_deref()
    }

    /// The line on which it starts, counted from 1. `None` for a whole file.
    pub fn line(&self) -> Option<usize> {
        match &self.extent {
            Extent::Whole => None,
            Extent::Line(line) => Some(*line),
            Extent::Span(span) => Some(
                self.source
                    .line_starts()
                    .partition_point(|&start| start <= span.start),
            ),
        }
    }

    /// The first occurrence of `needle` within `lines` lines from here, or else this location.
    pub fn narrowed(&self, needle: &str, lines: usize) -> Location {
        match self.find(needle, lines) {
            Some(offset) => self.source.span(offset..offset + needle.len()),
            None => self.clone(),
        }
    }

    fn find(&self, needle: &str, lines: usize) -> Option<usize> {
        let text = &self.source.text;
        let line_starts = self.source.line_starts();
        let first_line = self.line()?.checked_sub(1)?;
        let start = match &self.extent {
            Extent::Span(span) => span.start,
            _ => *line_starts.get(first_line)?,
        };
        let end = *line_starts.get(first_line + lines).unwrap_or(&text.len());
        Some(start + text.get(start..end)?.find(needle)?)
    }

    /// The line's text, and the bytes of it to underline.
    pub fn excerpt(&self) -> Option<(&str, Option<Range<usize>>)> {
        let line_index = self.line()?.checked_sub(1)?;
        let start = *self.source.line_starts().get(line_index)?;
        let text = self.source.text[start..].lines().next()?;
        let marked = match &self.extent {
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

/// One error or warning.
#[derive(Clone, Debug)]
pub struct Finding {
    pub code: Code,
    /// What is wrong and why it matters. It names no single card, so that a shared fault is one
    /// finding.
    pub message: String,
    /// How to put it right.
    pub hint: Option<String>,
    pub at: Option<Location>,
    /// The cards or rows concerned.
    pub pieces: Vec<String>,
    /// The rows concerned, each as its component and its place there, since two rows may have one
    /// name.
    pub rows: Vec<(usize, usize)>,
    /// While a part is drawn: which of its faces, sectors or spaces this is about.
    pub listed_row: Option<usize>,
    /// The record of a game that shows the fault, which `replay` can play back.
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

    /// An error in what a file says.
    pub fn invalid(message: impl Into<String>) -> Finding {
        Finding::new(Code::InvalidFile, message)
    }

    /// An error for a file that asks for too much time or memory.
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
    pub fn blocks_rendering(&self) -> bool {
        matches!(
            self.code,
            Code::InvalidFile | Code::MissingFile | Code::UnknownField | Code::LimitExceeded
        )
    }

    pub fn is_error(&self) -> bool {
        self.code.severity() == Severity::Error
    }

    fn merge_key(&self) -> MergeKey {
        // One font file fixes a missing font, wherever it is named.
        if self.code == Code::MissingFont {
            return (self.code, String::new(), self.message.to_lowercase());
        }
        let location = self
            .at
            .as_ref()
            .map(|at| format!("{at}{}", at.worksheet().unwrap_or_default()));
        (
            self.code,
            location.unwrap_or_default(),
            self.message.clone(),
        )
    }

    /// Adds the pieces and rows of a finding with the same `merge_key`.
    fn merge(&mut self, repeat: Finding) {
        self.rows.extend(repeat.rows);
        self.pieces.extend(repeat.pieces);
        // A piece that has the fault twice running is named once.
        if let [.., before, last] = self.pieces.as_slice()
            && before == last
        {
            self.pieces.pop();
        }
    }
}

/// Findings in the order found. One that repeats another only adds its pieces and rows to it.
#[derive(Clone, Debug, Default)]
// Boxed, to keep every `Result` small.
pub struct Findings(Box<IndexMap<MergeKey, Finding>>);

/// The code, location and message by which two findings count as the same.
type MergeKey = (Code, String, String);

impl Findings {
    pub fn push(&mut self, finding: Finding) {
        match self.0.entry(finding.merge_key()) {
            Entry::Vacant(entry) => {
                entry.insert(finding);
            }
            Entry::Occupied(mut entry) => entry.get_mut().merge(finding),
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

    /// Gives `location` to the findings that have none, such as a missing file to the line that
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

    /// Like `Result::ok`, but adds the findings of a failure to these, so that work can go on and
    /// find more.
    pub fn keep<T>(&mut self, result: Result<T>) -> Option<T> {
        match result {
            Ok(value) => Some(value),
            Err(findings) => {
                self.extend(findings);
                None
            }
        }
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
    type IntoIter = indexmap::map::IntoValues<MergeKey, Finding>;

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

/// A count with its noun: "1 card", "2 cards".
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
