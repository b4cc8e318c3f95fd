//! Runs usvg.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;
use std::sync::Once;

use xxhash_rust::xxh3::xxh3_128;

use super::survey::{self, NESTING_LIMIT};
use crate::diag::{Finding, Result};
use crate::guard::guarded;

pub struct Resolved {
    pub tree: usvg::Tree,
    /// What usvg could not read.
    pub complaints: Vec<String>,
}

/// Most of a deck leaves the same SVG once its text and pictures are lifted out, so each thread keeps its latest trees.
pub fn resolve_lifted(text: &str) -> Result<Rc<Resolved>> {
    const MOST_KEPT: usize = 32;
    const LONGEST_KEPT: usize = 256 << 10;
    thread_local! {
        static KEPT: RefCell<HashMap<u128, Rc<Resolved>>> = RefCell::default();
    }
    let key = xxh3_128(text.as_bytes());
    if let Some(known) = KEPT.with_borrow(|kept| kept.get(&key).cloned()) {
        return Ok(known);
    }
    let (tree, complaints) = with_complaints(|| resolve(text, false));
    let resolved = Rc::new(Resolved { tree: tree?, complaints });
    KEPT.with_borrow_mut(|kept| {
        if kept.len() == MOST_KEPT {
            kept.clear();
        }
        kept.extend((text.len() <= LONGEST_KEPT).then(|| (key, resolved.clone())));
    });
    Ok(resolved)
}

/// usvg's own resolver would read any file on the disk. This one reads none.
pub fn resolve(text: &str, ours: bool) -> Result<usvg::Tree> {
    // Lifting adds a group or two to each level.
    let options = usvg::Options { max_depth: NESTING_LIMIT as u32 * if ours { 200 } else { 4 }, ..Default::default() };
    let image_href = usvg::ImageHrefResolver { resolve_string: Box::new(|_, _, _| None), ..Default::default() };
    let resolvers = usvg::Resolvers { image_href };
    match guarded(|| usvg::Tree::from_str(text, &options, &resolvers)) {
        Some(Ok(tree)) => Ok(tree),
        Some(Err(
            usvg::Error::ElementsLimitReached | usvg::Error::ParsingFailed(roxmltree::Error::NodesLimitReached),
        )) => Err(survey::too_many_elements().into()),
        other => {
            let why = other
                .and_then(|result| result.err())
                .map_or_else(|| "a number in it is out of range".into(), |error| error.to_string());
            Err(Finding::invalid(format!("this SVG cannot be drawn: {why}"))
                .hint("open it in Inkscape and save it again")
                .into())
        }
    }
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
                if let Some(complaints) = complaints.as_mut().filter(|complaints| complaints.len() < 20) {
                    complaints.extend(record.args().to_string().strip_prefix("Failed to parse ").map(String::from));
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
