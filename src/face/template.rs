//! Loads a game's templates and fills them in.

use std::borrow::Cow;
use std::fmt::{self, Write};
use std::sync::{Arc, RwLock};

use minijinja::{Environment, Error, ErrorKind, Value};

use super::design::{self, filled::Fillings};
use super::svg::{Origin, stamp};
use crate::diag::{Finding, Findings, Result};
use crate::files::{FilePath, Files, Kind, extension};
use crate::game::{BrokenCell, jinja};

/// What a line break in a value becomes, to tell it from the template's own, which is only white space.
pub const VALUE_LINE_BREAK: char = '\u{2028}';

/// What the templates make, which decides how a value is kept as text.
#[derive(Clone, Copy, PartialEq)]
pub enum Language {
    Svg,
    Markdown,
}

pub struct Templates {
    environment: Environment<'static>,
    library: Arc<Library>,
    pub fillings: Arc<Fillings>,
}

/// The files that have been read. Jinja knows each by its index here.
struct Library {
    files: Arc<Files>,
    game_folder: FilePath,
    loaded: RwLock<Vec<(FilePath, Origin)>>,
}

/// Carries findings out through Jinja.
#[derive(Debug)]
struct Unreadable(Findings);

impl Templates {
    pub fn new(files: Arc<Files>, game_folder: FilePath, language: Language) -> Templates {
        let library = Arc::new(Library {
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
        // A file that cannot be loaded keeps its name, so that the loader can try again and say why.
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
                Error::from(ErrorKind::BadInclude).with_source(Unreadable(findings))
            })?;
            Ok(loader.origin(index).map(|Origin { source, .. }| {
                let is_svg = extension(&source.name) == "svg";
                let text = if is_svg {
                    without_prologue(&source.text)
                } else {
                    source.text.as_str().into()
                };
                jinja::prepare(&text, |text, line, out| match (is_svg, language) {
                    (true, _) => stamp(text, index, line, out),
                    (false, Language::Svg) => {
                        *out += &text.replace('&', "&amp;").replace('<', "&lt;")
                    }
                    (false, Language::Markdown) => *out += text,
                })
            }))
        });
        let fillings = Arc::new(Fillings::default());
        fillings.add_filter(&mut environment);
        design::add_filters(&mut environment);
        Templates {
            environment,
            library,
            fillings,
        }
    }

    pub fn origin(&self, index: usize) -> Option<Origin> {
        self.library.origin(index)
    }

    pub fn render(&self, path: &FilePath, kind: Kind, scope: Value) -> Result<(String, Origin)> {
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
                .flat_map(|(fault, error)| self.place(fault, &error, &origin))
                .collect()),
        }
    }

    fn place(&self, fault: Finding, error: &Error, outermost: &Origin) -> Findings {
        let inner = jinja::innermost(error);
        let source = inner
            .name()
            .and_then(|name| self.origin(name.parse().ok()?))
            .map_or(outermost.source.clone(), |origin| origin.source);
        let at = inner
            .line()
            .map_or_else(|| source.whole(), |line| source.line(line));
        let cause = std::error::Error::source(inner);
        if let Some(cell) = cause.and_then(|cause| cause.downcast_ref::<Arc<BrokenCell>>()) {
            return cell.finding.clone().into();
        }
        match cause.and_then(|cause| cause.downcast_ref::<Unreadable>()) {
            Some(Unreadable(findings)) => findings.clone().or_at(&at),
            None => fault.at(&at).into(),
        }
    }
}

impl Library {
    fn origin(&self, index: usize) -> Option<Origin> {
        self.loaded
            .read()
            .expect("no holder panics")
            .get(index)
            .map(|(_, origin)| origin.clone())
    }

    fn include(&self, name: &str, parent: &str) -> Result<usize> {
        let beside = parent
            .parse()
            .ok()
            .and_then(|index| self.origin(index))
            .map(|origin| origin.folder);
        self.load(
            &self.files.find(
                name,
                &beside.iter().chain([&self.game_folder]).collect::<Vec<_>>(),
                Kind::Include,
            )?,
            Kind::Include,
        )
    }

    fn load(&self, path: &FilePath, kind: Kind) -> Result<usize> {
        let position =
            |loaded: &[(FilePath, Origin)]| loaded.iter().position(|(known, _)| known == path);
        if let Some(index) = position(&self.loaded.read().expect("no holder panics")) {
            return Ok(index);
        }
        let origin = Origin::new(self.files.read_text(path, kind)?, path.parent());
        let mut loaded = self.loaded.write().expect("no holder panics");
        Ok(position(&loaded).unwrap_or_else(|| {
            loaded.push((path.clone(), origin));
            loaded.len() - 1
        }))
    }
}

impl fmt::Display for Unreadable {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a file cannot be included")
    }
}

impl std::error::Error for Unreadable {}

/// Text that stays text in XML and HTML, between tags or in an attribute.
pub fn markup_safe(text: &str) -> Cow<'_, str> {
    let is_special = |c: char| {
        matches!(c, '&' | '<' | '>' | '"' | '\'' | '\u{fffe}' | '\u{ffff}') || c.is_control()
    };
    if is_harmless(text) || !text.contains(is_special) {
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
fn is_harmless(text: &str) -> bool {
    let is_suspect = |byte: u8| {
        byte < b' ' || matches!(byte, b'&' | b'<' | b'>' | b'"' | b'\'' | 0x7f | 0xc2 | 0xef)
    };
    !text
        .bytes()
        .fold(false, |found, byte| found | is_suspect(byte))
}

/// An XML declaration or plain doctype says nothing that is needed, and would spoil the file that includes this one.
fn without_prologue(text: &str) -> Cow<'_, str> {
    let mut text = Cow::from(text);
    for start in ["<?xml ", "<!DOCTYPE "] {
        let span = text
            .find(start)
            .and_then(|at| Some(at..at + text[at..].find('>')? + 1));
        if let Some(span) = span.filter(|span| !text[span.clone()].contains('[')) {
            let lines = "\n".repeat(text[span.clone()].matches('\n').count());
            text.to_mut().replace_range(span, &lines);
        }
    }
    text
}

fn escape_for_svg(value: &str, out: &mut dyn Write) -> fmt::Result {
    if is_harmless(value) {
        return out.write_str(value);
    }
    // Word and Excel break a line with a vertical tab too.
    if value.contains(['\n', '\r', '\u{b}']) {
        return out.write_str(&markup_safe(
            &value
                .replace("\r\n", "\n")
                .replace(['\n', '\r', '\u{b}'], &VALUE_LINE_BREAK.to_string()),
        ));
    }
    out.write_str(&markup_safe(value))
}

fn escape_for_markdown(value: &str, out: &mut dyn Write) -> fmt::Result {
    value.chars().try_for_each(|c| match c {
        _ if c.is_control() => out.write_char(' '),
        _ if c.is_ascii_punctuation() => write!(out, "\\{c}"),
        _ => out.write_char(c),
    })
}
