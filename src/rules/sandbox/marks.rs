//! What is known about each table, function and coroutine, kept by address because Luau has no room for it.

use std::collections::HashMap;
use std::hash::{BuildHasherDefault, Hasher};

/// No two objects start within this many bytes.
const SPACING: usize = 32;
const PAGE: usize = 512;

#[derive(Clone, Copy, Default)]
pub struct Mark {
    /// Its place in the order in which its game made things. A copy has its original's, and a handle its number.
    pub serial: u32,
    /// Where the copier last put its clone.
    pub clone: u32,
    pub sharing: Sharing,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Sharing {
    #[default]
    Untested,
    /// It is frozen, and holds something that is not.
    Varies,
    /// Nothing that it holds can change, so every position may use the same one.
    Constant,
    /// It stands for something of the engine's, such as a piece.
    Handle,
}

impl Mark {
    pub fn is_shared(self) -> bool {
        matches!(self.sharing, Sharing::Constant | Sharing::Handle)
    }
}

#[derive(Default)]
pub struct Marks {
    pages: Vec<Box<[Mark; PAGE]>>,
    /// By a page's number, its index.
    indexes: QuickMap<usize, usize>,
}

impl Marks {
    #[inline]
    pub fn of(&mut self, address: usize) -> &mut Mark {
        let number = address / SPACING / PAGE;
        let place = address / SPACING % PAGE;
        let index = self
            .indexes
            .get(&number)
            .copied()
            .unwrap_or_else(|| self.add_page(number));
        &mut self.pages[index][place]
    }

    #[cold]
    fn add_page(&mut self, number: usize) -> usize {
        self.indexes.insert(number, self.pages.len());
        self.pages.push(Box::new([Mark::default(); PAGE]));
        self.pages.len() - 1
    }
}

/// For keys made of a few numbers, where the standard hasher would cost as much as making a table.
pub type QuickMap<K, V> = HashMap<K, V, BuildHasherDefault<QuickHasher>>;

#[derive(Default)]
pub struct QuickHasher(u64);

impl Hasher for QuickHasher {
    fn write(&mut self, bytes: &[u8]) {
        for byte in bytes.iter() {
            self.write_u64((*byte).into());
        }
    }

    #[inline]
    fn write_u32(&mut self, number: u32) {
        self.write_u64(number.into());
    }

    #[inline]
    fn write_usize(&mut self, number: usize) {
        self.write_u64(number as u64);
    }

    #[inline]
    fn write_u64(&mut self, number: u64) {
        let product = u128::from(self.0 ^ number ^ 0x243f_6a88_85a3_08d3) * 0x9e37_79b9_7f4a_7c15;
        self.0 = product as u64 ^ (product >> 64) as u64;
    }

    #[inline]
    fn finish(&self) -> u64 {
        self.0
    }
}
