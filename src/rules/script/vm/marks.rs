//! What is known about each table, function and coroutine, kept by address because Luau has no room for it.

use std::collections::HashMap;
use std::ffi::c_void;
use std::hash::{BuildHasherDefault, Hasher};

/// No two objects start within this many bytes.
const SPACING: usize = 32;
const PAGE: usize = 512;

#[derive(Clone, Copy, Default)]
pub struct Mark {
    /// Its place in the order in which its game made things. A copy has its original's.
    pub serial: u32,
    /// `SHARED`, or else a note that the copier leaves for itself.
    pub note: u32,
}

/// Nothing that this object holds can change, so every position may use the same one.
pub const SHARED: u32 = u32::MAX;

#[derive(Default)]
pub struct Marks(HashMap<usize, Box<[Mark; PAGE]>, BuildHasherDefault<PageHasher>>);

impl Marks {
    #[inline]
    pub fn of(&mut self, object: *const c_void) -> &mut Mark {
        let index = object.addr() / SPACING;
        &mut self.0.entry(index / PAGE).or_insert_with(|| Box::new([Mark::default(); PAGE]))[index % PAGE]
    }
}

/// The standard hasher would cost as much as making the table.
#[derive(Default)]
struct PageHasher(u64);

impl Hasher for PageHasher {
    fn write(&mut self, bytes: &[u8]) {
        bytes.iter().for_each(|byte| self.write_usize((*byte).into()));
    }

    #[inline]
    fn write_usize(&mut self, page: usize) {
        self.0 = (self.0 ^ page as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    }

    #[inline]
    fn finish(&self) -> u64 {
        self.0
    }
}
