//! The verbs and text options that a script has used, by number, so that an action is a few numbers.

use std::cell::{OnceCell, RefCell};
use std::sync::Arc;

use crate::rules::sandbox::{Index, QuickMap, Slot, Stack, Value};

const LONGEST_WORD: usize = 200;
const SHELF: usize = 512;
const MOST_WORDS: usize = SHELF * SHELF;

struct Word {
    text: Arc<str>,
    slot: Slot,
}

type Shelf = Box<[OnceCell<Word>]>;

/// A word never moves, so its text can be lent while more are added.
pub struct Words {
    shelves: Box<[OnceCell<Shelf>]>,
    /// By the address of the string, which its slot keeps alive.
    numbers: RefCell<QuickMap<usize, u32>>,
}

fn cells<T>() -> Box<[OnceCell<T>]> {
    (0..SHELF).map(|_| OnceCell::new()).collect()
}

impl Words {
    pub fn new() -> Words {
        Words {
            shelves: cells(),
            numbers: RefCell::default(),
        }
    }

    #[inline]
    fn cell(&self, number: u32) -> &OnceCell<Word> {
        &self.shelves[number as usize / SHELF].get_or_init(cells)[number as usize % SHELF]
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

    #[inline]
    pub fn find(&self, bytes: &[u8]) -> Option<u32> {
        self.numbers.borrow().get(&bytes.as_ptr().addr()).copied()
    }

    /// The number of the string at `index`, or `None` for another value.
    #[inline]
    pub fn number(&self, stack: &mut Stack, index: Index) -> Option<u32> {
        let Value::Text(bytes) = stack.get(index) else {
            return None;
        };
        self.find(bytes).or_else(|| self.add(stack, index))
    }

    #[cold]
    fn add(&self, stack: &mut Stack, index: Index) -> Option<u32> {
        let Value::Text(bytes) = stack.get(index) else {
            return None;
        };
        let address = bytes.as_ptr().addr();
        let number = self.numbers.borrow().len();
        let text = str::from_utf8(bytes)
            .ok()
            .filter(|text| !text.trim().is_empty() && text.len() <= LONGEST_WORD);
        let Some(text) = text
            .filter(|text| !text.contains(char::is_control))
            .map(Arc::from)
        else {
            let message = format!(
                "{} cannot be a verb or an option",
                stack.get(index).described().escape_debug()
            );
            stack.refuse(
                message,
                format!("use one line of text, of up to {LONGEST_WORD} bytes"),
            );
        };
        if number == MOST_WORDS {
            stack.exceed(
                format!("the script has used {MOST_WORDS} different verbs and options"),
                "offer numbers instead",
            );
        }
        stack.push_copy(index);
        let slot = stack.keep();
        self.cell(number as u32).get_or_init(|| Word { text, slot });
        self.numbers.borrow_mut().insert(address, number as u32);
        Some(number as u32)
    }
}
