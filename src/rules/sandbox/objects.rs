//! A side table of facts about each table, function and coroutine, since Luau has no room for them.
//!
//! It is shadow memory: an address selects a page through a hash map, and an entry in that page. A
//! freed object's entry is overwritten when the next object is allocated there.

use rustc_hash::FxHashMap;

/// No two objects start within this many bytes.
const SPACING: usize = 32;
/// The entries of one page.
const PAGE: usize = 512;

#[derive(Clone, Copy, Default)]
pub struct ObjectInfo {
    /// Its place in the order in which its game created objects. A copy has its original's, and a
    /// handle has its number.
    pub serial: u32,
    /// The index of its clone in the latest copy that included it.
    pub clone: u32,
    pub sharing: Sharing,
}

/// Whether positions can share an object, or must each have a copy.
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

impl ObjectInfo {
    pub fn is_shared(self) -> bool {
        matches!(self.sharing, Sharing::Constant | Sharing::Handle)
    }
}

#[derive(Default)]
pub struct ObjectMap {
    pages: Vec<Box<[ObjectInfo; PAGE]>>,
    /// By a page's number, its index.
    indexes: FxHashMap<usize, usize>,
}

impl ObjectMap {
    #[inline]
    pub fn entry(&mut self, address: usize) -> &mut ObjectInfo {
        let number = address / SPACING / PAGE;
        let place = address / SPACING % PAGE;
        let index = match self.indexes.get(&number) {
            Some(&index) => index,
            None => self.add_page(number),
        };
        &mut self.pages[index][place]
    }

    #[cold]
    fn add_page(&mut self, number: usize) -> usize {
        self.indexes.insert(number, self.pages.len());
        self.pages.push(Box::new([ObjectInfo::default(); PAGE]));
        self.pages.len() - 1
    }
}
