//! A concurrent memo table.

use std::collections::HashMap;
use std::hash::Hash;
use std::sync::{Arc, Mutex, OnceLock};

/// Values made at most once, by the first thread that asks. Only threads that want the same key
/// wait for it.
pub struct Memo<K, V>(Mutex<HashMap<K, Arc<OnceLock<V>>>>);

impl<K, V> Default for Memo<K, V> {
    fn default() -> Self {
        Memo(Mutex::default())
    }
}

impl<K: Hash + Eq, V: Clone> Memo<K, V> {
    /// `make` must not ask for the same key.
    pub fn get(&self, key: K, make: impl FnOnce() -> V) -> V {
        let mut slots = self.0.lock().expect("no holder panics");
        let slot = slots.entry(key).or_default().clone();
        drop(slots);
        slot.get_or_init(make).clone()
    }

    /// How many keys have been asked for.
    pub fn count(&self) -> usize {
        self.0.lock().expect("no holder panics").len()
    }
}
