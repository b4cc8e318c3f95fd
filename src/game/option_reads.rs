//! Which keys of `[rules]` anything has read, for the finding `unread-option`.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::field::{Fields, same_name};

/// Cells, templates and the games of all threads mark the same one.
#[derive(Debug)]
pub struct OptionReads(Vec<(String, AtomicBool)>);

impl OptionReads {
    pub(super) fn new(options: &Fields) -> OptionReads {
        let unread = options
            .iter()
            .map(|(name, _)| (name.to_owned(), AtomicBool::new(false)));
        OptionReads(unread.collect())
    }

    pub fn mark(&self, option: &str) {
        let exact = self.0.iter().find(|(name, _)| name == option);
        let alike = || self.0.iter().find(|(name, _)| same_name(name, option));
        if let Some((_, is_read)) = exact.or_else(alike) {
            is_read.store(true, Relaxed);
        }
    }

    pub fn mark_all(&self) {
        for (_, is_read) in &self.0 {
            is_read.store(true, Relaxed);
        }
    }

    /// In the file's order.
    pub fn unread(&self) -> impl Iterator<Item = &str> {
        let unread = self.0.iter().filter(|(_, is_read)| !is_read.load(Relaxed));
        unread.map(|(name, _)| name.as_str())
    }
}
