//! Loads a game's templates and fills them in.
//!
//! Templates are MiniJinja. Each file is read once and named by its index, so that errors and drawn
//! elements can be traced back to a file and line. Values are escaped for the language being
//! generated.

use std::borrow::Cow;
use std::fmt::{self, Write};
use std::sync::{Arc, RwLock};

use minijinja::{Environment, Error, ErrorKind, Value};

use super::design::{self, filled::FilledArguments};
use super::svg::{Origin, stamp};
use crate::diag::{Finding, Findings, Result, Source};
use crate::files::{FileKind, FilePath, Files, extension};
use crate::game::{BrokenCell, jinja};

/// What a line break in a value becomes, to tell it from the template's own, which is only white
/// space.
pub const VALUE_LINE_BREAK: char = '\u{2028}';

/// What the templates make, which decides how a value is kept as text.
#[derive(Clone, Copy, PartialEq)]
pub enum Language {
    Svg,
    Markdown,
}

/// A Jinja environment, with the files that it has loaded.
pub struct Templates {
    environment: Environment<'static>,
    library: Arc<LoadedFiles>,
    /// The arguments of each call of the `filled` filter.
    pub filled_arguments: Arc<FilledArguments>,
}

/// The files that have been read. Jinja knows each by its index here.
struct LoadedFiles {
    files: Arc<Files>,
    game_folder: FilePath,
    loaded: RwLock<Vec<(FilePath, Origin)>>,
}

/// Carries the findings of a failed include out through Jinja's error type.
#[derive(Debug)]
struct IncludeError(Findings);

impl Templates {
    pub fn new(files: Arc<Files>, game_folder: FilePath, language: Language) -> Templates {
        let library = Arc::new(LoadedFiles {
            files,
            game_folder,
            loaded: RwLock::default(),
        });
        let mut environment = jinja::environment(if language == Language::Svg {
            escape_for_svg
        } else {
            escape_for_markdown
        });
        let finder = library.clone();
        let loader = library.clone();
        // A file that cannot be loaded keeps its name, so that the loader can try again and say
        // why.
        environment.set_path_join_callback(move |name, parent| {
            match finder.include(name, parent) {
                Ok(index) => index.to_string().into(),
                Err(_) => format!("{parent} {name}").into(),
            }
        });
        environment.set_loader(move |name| {
            let index = match name.split_once(' ') {
                Some((parent, name)) => loader.include(name, parent),
                None => Ok(name.parse().unwrap_or(usize::MAX)),
            };
            let index = index.map_err(|findings| {
                Error::from(ErrorKind::BadInclude).with_source(IncludeError(findings))
            })?;
            let origin = loader.origin(index);
            Ok(origin.map(|origin| preprocess(&origin.source, index, language)))
        });
        let filled_arguments = Arc::new(FilledArguments::default());
        filled_arguments.add_filter(&mut environment);
        design::add_filters(&mut environment);
        Templates {
            environment,
            library,
            filled_arguments,
        }
    }

    pub fn origin(&self, index: usize) -> Option<Origin> {
        self.library.origin(index)
    }

    /// Fills in the template at `path` with the variables of `scope`.
    pub fn render(
        &self,
        path: &FilePath,
        kind: FileKind,
        scope: Value,
    ) -> Result<(String, Origin)> {
        let index = self.library.load(path, kind)?;
        let origin = self.origin(index).expect("it was just loaded");
        let template = self
            .environment
            .get_template(&index.to_string())
            .map_err(|error| vec![(jinja::finding(&error), error)]);
        match template.and_then(|template| jinja::render(&template, scope)) {
            Ok(text) => Ok((text, origin)),
            Err(faults) => Err(faults
                .into_iter()
                .flat_map(|(fault, error)| self.locate_fault(fault, &error, &origin))
                .collect()),
        }
    }

    /// Locates a fault in the innermost template involved, or in the cell that caused it.
    fn locate_fault(&self, fault: Finding, error: &Error, outermost: &Origin) -> Findings {
        let inner = jinja::innermost(error);
        let source = inner
            .name()
            .and_then(|name| self.origin(name.parse().ok()?))
            .map_or(outermost.source.clone(), |origin| origin.source);
        let at = jinja::line_to_blame(inner, &source.text)
            .map_or_else(|| source.whole(), |line| source.line(line));
        let cause = std::error::Error::source(inner);
        if let Some(cell) = cause.and_then(|cause| cause.downcast_ref::<Arc<BrokenCell>>()) {
            return cell.finding.clone().into();
        }
        match cause.and_then(|cause| cause.downcast_ref::<IncludeError>()) {
            Some(IncludeError(findings)) => findings.clone().or_at(&at),
            None => fault.at(&at).into(),
        }
    }
}

impl LoadedFiles {
    fn origin(&self, index: usize) -> Option<Origin> {
        self.loaded
            .read()
            .expect("no holder panics")
            .get(index)
            .map(|(_, origin)| origin.clone())
    }

    /// Loads `name` from beside the template numbered `parent`, or else from the game's folder.
    fn include(&self, name: &str, parent: &str) -> Result<usize> {
        let beside = parent
            .parse()
            .ok()
            .and_then(|index| self.origin(index))
            .map(|origin| origin.folder);
        let folders: Vec<_> = beside.iter().chain([&self.game_folder]).collect();
        let path = self.files.find(name, &folders, FileKind::Include)?;
        self.load(&path, FileKind::Include)
    }

    /// The index of a file, which is read on first use.
    fn load(&self, path: &FilePath, kind: FileKind) -> Result<usize> {
        let position =
            |loaded: &[(FilePath, Origin)]| loaded.iter().position(|(known, _)| known == path);
        if let Some(index) = position(&self.loaded.read().expect("no holder panics")) {
            return Ok(index);
        }
        let origin = Origin::new(self.files.read_text(path, kind)?, path.parent());
        let mut loaded = self.loaded.write().expect("no holder panics");
        // Another thread may have loaded it meanwhile.
        if let Some(index) = position(&loaded) {
            return Ok(index);
        }
        loaded.push((path.clone(), origin));
        Ok(loaded.len() - 1)
    }
}

impl fmt::Display for IncludeError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a file cannot be included")
    }
}

impl std::error::Error for IncludeError {}

/// Escapes text for XML and HTML, between tags or in an attribute. Control characters are dropped.
pub fn escape_xml(text: &str) -> Cow<'_, str> {
    let is_special = |c: char| {
        matches!(c, '&' | '<' | '>' | '"' | '\'' | '\u{fffe}' | '\u{ffff}') || c.is_control()
    };
    if needs_no_escaping(text) || !text.contains(is_special) {
        return text.into();
    }
    let mut safe = String::with_capacity(text.len() + 16);
    for c in text.chars() {
        match c {
            '&' | '<' | '>' | '"' | '\'' => safe += &format!("&#{};", c as u32),
            '\n' | '\t' => safe.push(' '),
            _ if is_special(c) => {}
            _ => safe.push(c),
        }
    }
    safe.into()
}

/// A quick test that most text passes. 0xc2 and 0xef start the special characters beyond ASCII.
fn needs_no_escaping(text: &str) -> bool {
    let is_suspect = |byte: u8| {
        byte < b' ' || matches!(byte, b'&' | b'<' | b'>' | b'"' | b'\'' | 0x7f | 0xc2 | 0xef)
    };
    // A fold has no early exit, so unlike `any` it can be vectorised.
    !text
        .bytes()
        .fold(false, |found, byte| found | is_suspect(byte))
}

/// The text that Jinja compiles for the file at `index`. An SVG's elements are stamped with their
/// lines, and any other file is escaped if it is to be included in an SVG.
fn preprocess(source: &Source, index: usize, language: Language) -> String {
    let is_svg = extension(&source.name) == "svg";
    let text = if is_svg {
        without_prologue(&source.text)
    } else {
        source.text.as_str().into()
    };
    jinja::prepare(&text, |text, line, out| {
        if is_svg {
            stamp(text, index, line, out);
        } else if language == Language::Svg {
            *out += &text.replace('&', "&amp;").replace('<', "&lt;");
        } else {
            *out += text;
        }
    })
}

/// An XML declaration or plain doctype says nothing that is needed, and would spoil the file that
/// includes this one.
fn without_prologue(text: &str) -> Cow<'_, str> {
    let mut text = Cow::from(text);
    for start in ["<?xml ", "<!DOCTYPE "] {
        let span = text
            .find(start)
            .and_then(|at| Some(at..at + text[at..].find('>')? + 1));
        if let Some(span) = span.filter(|span| !text[span.clone()].contains('[')) {
            // Line numbers must not shift.
            let lines = "\n".repeat(text[span.clone()].matches('\n').count());
            text.to_mut().replace_range(span, &lines);
        }
    }
    text
}

fn escape_for_svg(value: &str, out: &mut dyn Write) -> fmt::Result {
    if needs_no_escaping(value) {
        return out.write_str(value);
    }
    // Word and Excel break a line with a vertical tab too.
    const LINE_BREAKS: [char; 3] = ['\n', '\r', '\u{b}'];
    if value.contains(LINE_BREAKS) {
        let value = value
            .replace("\r\n", "\n")
            .replace(LINE_BREAKS, &VALUE_LINE_BREAK.to_string());
        return out.write_str(&escape_xml(&value));
    }
    out.write_str(&escape_xml(value))
}

fn escape_for_markdown(value: &str, out: &mut dyn Write) -> fmt::Result {
    for c in value.chars() {
        if c.is_control() {
            out.write_char(' ')?;
        } else if c.is_ascii_punctuation() {
            write!(out, "\\{c}")?;
        } else {
            out.write_char(c)?;
        }
    }
    Ok(())
}
