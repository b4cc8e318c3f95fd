//! Runs usvg, which resolves styles, references and units into a plain tree.
//!
//! It runs with no access to files and with its panics caught. The values that it cannot parse are
//! captured from its log.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;
use std::sync::{Arc, Once};

use roxmltree::{Document, ParsingOptions};
use xxhash_rust::xxh3::xxh3_128;

use super::count::count;
use super::spaces::spaces;
use super::survey::{self, NESTING_LIMIT};
use crate::diag::{Finding, Result};
use crate::face::scene::{DrawnSpace, Transform};
use crate::guard::guarded;

/// What usvg made of a lifted document.
pub struct Resolved {
    pub tree: usvg::Tree,
    /// The cost that `count` gave it.
    pub elements: usize,
    pub spaces: Arc<HashMap<String, DrawnSpace>>,
    /// usvg's log messages about values that it could not parse.
    pub parse_warnings: Vec<String>,
}

/// Most of a deck leaves the same SVG once its text and pictures are lifted out, so each thread
/// keeps its latest trees.
pub fn resolve_lifted(text: &str) -> Result<Rc<Resolved>> {
    const CACHE_CAPACITY: usize = 32;
    const MAX_CACHED_BYTES: usize = 256 << 10;
    const MAX_CACHED_ELEMENTS: usize = 10_000;
    thread_local! {
        static CACHE: RefCell<HashMap<u128, Rc<Resolved>>> = RefCell::default();
    }
    let key = xxh3_128(text.as_bytes());
    if let Some(known) = CACHE.with_borrow(|cache| cache.get(&key).cloned()) {
        return Ok(known);
    }
    super::document::check_entities(text)?;
    let document = parse(text)?;
    let elements = count(&document)?;
    // Lifting adds a group or two to each level.
    let (tree, parse_warnings) = capture_warnings(|| convert(&document, 4 * NESTING_LIMIT));
    let tree = tree?;
    let mut found = HashMap::new();
    spaces(tree.root(), Transform::identity(), &mut found);
    let resolved = Rc::new(Resolved {
        tree,
        elements,
        spaces: Arc::new(found),
        parse_warnings,
    });
    let is_small = text.len() <= MAX_CACHED_BYTES && elements <= MAX_CACHED_ELEMENTS;
    CACHE.with_borrow_mut(|cache| {
        if cache.len() == CACHE_CAPACITY {
            cache.clear();
        }
        if is_small {
            cache.insert(key, resolved.clone());
        }
    });
    Ok(resolved)
}

/// For an SVG written from a scene, whose cost has been counted.
pub fn resolve(text: &str) -> Result<usvg::Tree> {
    convert(&parse(text)?, 200 * NESTING_LIMIT)
}

fn parse(text: &str) -> Result<Document<'_>> {
    let options = ParsingOptions {
        allow_dtd: true,
        nodes_limit: 8 * survey::ELEMENT_LIMIT as u32,
        ..Default::default()
    };
    Document::parse_with_options(text, options).map_err(|error| match error {
        roxmltree::Error::NodesLimitReached => survey::too_many_elements().into(),
        error => undrawable(&error.to_string()).into(),
    })
}

/// usvg's own resolvers would read any file on the disk, and any embedded SVG uncounted. These read
/// only what we embed.
fn convert(document: &Document, depth: usize) -> Result<usvg::Tree> {
    let options = usvg::Options {
        max_depth: depth as u32,
        ..Default::default()
    };
    let image_href = usvg::ImageHrefResolver {
        resolve_string: Box::new(|_, _, _| None),
        resolve_data: Box::new(|kind, bytes, _, _| match kind {
            "image/png" => Some(usvg::ImageKind::PNG(bytes)),
            "image/jpeg" => Some(usvg::ImageKind::JPEG(bytes)),
            _ => None,
        }),
    };
    let resolvers = usvg::Resolvers { image_href };
    match guarded(|| usvg::Tree::from_xmltree(document, &options, &resolvers)) {
        Some(Ok(tree)) => Ok(tree),
        Some(Err(
            usvg::Error::ElementsLimitReached
            | usvg::Error::ParsingFailed(roxmltree::Error::NodesLimitReached),
        )) => Err(survey::too_many_elements().into()),
        Some(Err(error)) => Err(undrawable(&error.to_string()).into()),
        None => Err(undrawable("a number in it is out of range").into()),
    }
}

fn undrawable(why: &str) -> Finding {
    Finding::invalid(format!("this SVG cannot be drawn: {why}"))
        .hint("open it in Inkscape and save it again")
}

thread_local! {
    /// `Some` while this thread is capturing.
    static PARSE_WARNINGS: RefCell<Option<Vec<String>>> = const { RefCell::new(None) };
}

/// Collects usvg's "Failed to parse" messages for the thread that is capturing them.
struct WarningLogger;

impl log::Log for WarningLogger {
    fn enabled(&self, _: &log::Metadata) -> bool {
        true
    }

    fn log(&self, record: &log::Record) {
        const MAX_WARNINGS: usize = 20;
        PARSE_WARNINGS.with_borrow_mut(|parse_warnings| {
            if let Some(parse_warnings) = parse_warnings
                && parse_warnings.len() < MAX_WARNINGS
                && let Some(message) = record.args().to_string().strip_prefix("Failed to parse ")
            {
                parse_warnings.push(message.into());
            }
        });
    }

    fn flush(&self) {}
}

/// Runs usvg, which only logs the values that it cannot read, and returns those messages too.
fn capture_warnings<T>(parse: impl FnOnce() -> T) -> (T, Vec<String>) {
    static INSTALL: Once = Once::new();
    INSTALL.call_once(|| {
        if log::set_logger(&WarningLogger).is_ok() {
            log::set_max_level(log::LevelFilter::Warn);
        }
    });
    PARSE_WARNINGS.set(Some(Vec::new()));
    let result = parse();
    (result, PARSE_WARNINGS.take().unwrap_or_default())
}
