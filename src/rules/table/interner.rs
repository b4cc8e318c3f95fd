//! Interns the verbs, text options and tuples that a script has used, so that an action is a few numbers.
//!
//! Luau interns its strings too, so a word is looked up by the address of its string.

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;
use std::sync::Arc;

use super::action::TuplePart;
use crate::rules::sandbox::{Slot, Stack, StackIndex, Value};
use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

const MAX_WORD_BYTES: usize = 200;
const CHUNK_LEN: usize = 512;
const MAX_WORDS: usize = CHUNK_LEN * CHUNK_LEN;
const MAX_TUPLES: usize = 2_000_000;

struct Word {
    text: Arc<str>,
    /// Holds the Luau string.
    slot: Slot,
}

type Chunk = Box<[OnceCell<Word>]>;

/// Words lie in chunks that never move, so a word's text can be borrowed while more are added.
pub struct Interner {
    chunks: Box<[OnceCell<Chunk>]>,
    /// By the address of the string, which its slot keeps alive.
    numbers: RefCell<FxHashMap<usize, u32>>,
    tuples: RefCell<IndexSet<Rc<[TuplePart]>, FxBuildHasher>>,
}

fn cells<T>() -> Box<[OnceCell<T>]> {
    (0..CHUNK_LEN).map(|_| OnceCell::new()).collect()
}

/// A word must fit on one line of a record or a prompt.
fn as_word(bytes: &[u8]) -> Option<&str> {
    let text = str::from_utf8(bytes).ok()?;
    let is_valid =
        !text.trim().is_empty() && text.len() <= MAX_WORD_BYTES && !text.contains(char::is_control);
    is_valid.then_some(text)
}

impl Interner {
    pub fn new() -> Interner {
        Interner {
            chunks: cells(),
            numbers: RefCell::default(),
            tuples: RefCell::default(),
        }
    }

    pub fn tuple(&self, number: u32) -> Rc<[TuplePart]> {
        self.tuples.borrow()[number as usize].clone()
    }

    pub fn tuple_number(&self, stack: &mut Stack, parts: &[TuplePart]) -> u32 {
        let mut tuples = self.tuples.borrow_mut();
        if let Some(number) = tuples.get_index_of(parts) {
            return number as u32;
        }
        if tuples.len() == MAX_TUPLES {
            stack.fail_limit(
                format!("the script has offered {MAX_TUPLES} different lists as options"),
                "ask for their parts one by one",
            );
        }
        tuples.insert_full(parts.into()).0 as u32
    }

    #[inline]
    fn cell(&self, number: u32) -> &OnceCell<Word> {
        &self.chunks[number as usize / CHUNK_LEN].get_or_init(cells)[number as usize % CHUNK_LEN]
    }

    #[inline]
    fn word(&self, number: u32) -> &Word {
        self.cell(number).get().expect("numbers come from `number`")
    }

    #[inline]
    pub fn text(&self, number: u32) -> &Arc<str> {
        &self.word(number).text
    }

    #[inline]
    pub fn slot(&self, number: u32) -> Slot {
        self.word(number).slot
    }

    /// The number of a Luau string that is interned already.
    #[inline]
    pub fn find(&self, bytes: &[u8]) -> Option<u32> {
        self.numbers.borrow().get(&bytes.as_ptr().addr()).copied()
    }

    /// Interns the string at `index`, and returns its number. `None` for another value.
    #[inline]
    pub fn number(&self, stack: &mut Stack, index: StackIndex) -> Option<u32> {
        let Value::String(bytes) = stack.get(index) else {
            return None;
        };
        self.find(bytes).or_else(|| self.add(stack, index))
    }

    #[cold]
    fn add(&self, stack: &mut Stack, index: StackIndex) -> Option<u32> {
        let Value::String(bytes) = stack.get(index) else {
            return None;
        };
        let address = bytes.as_ptr().addr();
        let number = self.numbers.borrow().len();
        let Some(text) = as_word(bytes).map(Arc::from) else {
            let message = format!(
                "{} cannot be a verb or an option",
                stack.get(index).describe().escape_debug()
            );
            stack.fail_with_hint(
                message,
                format!("use one line of text, of up to {MAX_WORD_BYTES} bytes"),
            );
        };
        if number == MAX_WORDS {
            stack.fail_limit(
                format!("the script has used {MAX_WORDS} different verbs and options"),
                "offer numbers instead",
            );
        }
        stack.push_copy(index);
        let slot = stack.pop_to_slot();
        self.cell(number as u32).get_or_init(|| Word { text, slot });
        self.numbers.borrow_mut().insert(address, number as u32);
        Some(number as u32)
    }
}
