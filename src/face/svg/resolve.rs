//! Runs usvg.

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
use crate::face::scene::{Rect, Transform};
use crate::guard::guarded;

pub struct Resolved {
    pub tree: usvg::Tree,
    /// What working it out counted as.
    pub elements: usize,
    pub spaces: Arc<HashMap<String, Rect>>,
    /// What usvg could not read.
    pub complaints: Vec<String>,
}

/// Most of a deck leaves the same SVG once its text and pictures are lifted out, so each thread keeps its latest trees.
pub fn resolve_lifted(text: &str) -> Result<Rc<Resolved>> {
    const MOST_KEPT: usize = 32;
    const LONGEST_KEPT: usize = 256 << 10;
    const LARGEST_KEPT: usize = 10_000;
    thread_local! {
        static KEPT: RefCell<HashMap<u128, Rc<Resolved>>> = RefCell::default();
    }
    let key = xxh3_128(text.as_bytes());
    if let Some(known) = KEPT.with_borrow(|kept| kept.get(&key).cloned()) {
        return Ok(known);
    }
    super::check_entities(text)?;
    let document = parse(text)?;
    let elements = count(&document)?;
    // Lifting adds a group or two to each level.
    let (tree, complaints) = with_complaints(|| convert(&document, 4 * NESTING_LIMIT));
    let tree = tree?;
    let mut found = HashMap::new();
    spaces(tree.root(), Transform::identity(), &mut found);
    let resolved = Rc::new(Resolved {
        tree,
        elements,
        spaces: Arc::new(found),
        complaints,
    });
    KEPT.with_borrow_mut(|kept| {
        if kept.len() == MOST_KEPT {
            kept.clear();
        }
        kept.extend(
            (text.len() <= LONGEST_KEPT && elements <= LARGEST_KEPT)
                .then(|| (key, resolved.clone())),
        );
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

/// usvg's own resolvers would read any file on the disk, and any embedded SVG uncounted. These read only what we embed.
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
    static COMPLAINTS: RefCell<Option<Vec<String>>> = const { RefCell::new(None) };
}

/// Runs usvg, which only logs the values that it cannot read, and returns those messages too.
fn with_complaints<T>(parse: impl FnOnce() -> T) -> (T, Vec<String>) {
    struct Listener;
    impl log::Log for Listener {
        fn enabled(&self, _: &log::Metadata) -> bool {
            true
        }
        fn log(&self, record: &log::Record) {
            COMPLAINTS.with_borrow_mut(|complaints| {
                if let Some(complaints) = complaints
                    .as_mut()
                    .filter(|complaints| complaints.len() < 20)
                {
                    complaints.extend(
                        record
                            .args()
                            .to_string()
                            .strip_prefix("Failed to parse ")
                            .map(String::from),
                    );
                }
            });
        }
        fn flush(&self) {}
    }
    static LISTEN: Once = Once::new();
    LISTEN.call_once(|| {
        if log::set_logger(&Listener).is_ok() {
            log::set_max_level(log::LevelFilter::Warn);
        }
    });
    COMPLAINTS.set(Some(Vec::new()));
    (parse(), COMPLAINTS.take().unwrap_or_default())
}
