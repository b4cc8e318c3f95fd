//! What a column holds, counted over all of its cells.

use std::borrow::Cow;
use std::sync::LazyLock;

use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};
use xxhash_rust::xxh3::xxh3_64;

use super::{Role, headings};
use crate::files::pdf::is_pdf_name;
use crate::files::{is_picture_name, is_web_address};
use crate::game::{Component, Field, same_name};

const YES: &str = "true yes y x ✓ ✔ ja oui si sì sí sim tak ano да так wahr vrai verdadero истина";
const NO: &str = "false no n - nein non não nee nie ne нет не ні falsch faux falso ложь";

/// How many of a column's cells are of each sort. Blank and broken ones are not counted.
#[derive(Debug, Default)]
pub struct Profile {
    pub filled: usize,
    pub max_chars: usize,
    total_chars: usize,
    values: FxHashSet<u64>,
    pub numbers: usize,
    /// Whole numbers that could be a number of copies.
    pub counts: usize,
    /// Numbers that are one more than the cell above.
    successors: usize,
    last_number: Option<f64>,
    pub worded: usize,
    pub sentences: usize,
    pub pictures: usize,
    /// Names of whole PDFs, which are pictures only under a heading that says so.
    documents: usize,
    pub symbols: usize,
    pub flags: usize,
    /// Such as `ABC-012`, a date or a web address.
    pub codes: usize,
}

/// What a cell such as `TRUE`, `x` or `nein` says.
pub fn read_flag(cell: &str) -> Option<bool> {
    const MAX_BYTES: usize = 12;
    if cell.len() > MAX_BYTES {
        return None;
    }
    static FLAGS: LazyLock<FxHashMap<&str, bool>> = LazyLock::new(|| {
        let yes = YES.split(' ').map(|word| (word, true));
        yes.chain(NO.split(' ').map(|word| (word, false))).collect()
    });
    FLAGS.get(cell.to_lowercase().as_str()).copied()
}

/// An emoji, or `:name:`. Whether there is such a one is found when it is drawn.
pub fn looks_like_a_symbol(cell: &str) -> bool {
    let is_pictorial = |c: char| {
        matches!(c,
            '\u{1f000}'..='\u{1faff}'
            | '\u{fe0f}'
            | '\u{231a}'..='\u{23f3}'
            | '\u{2614}'..='\u{265f}'
            | '\u{2668}'..='\u{2712}'
            | '\u{2728}'..='\u{2764}'
            | '\u{2b50}'
        )
    };
    let is_named =
        cell.len() > 2 && cell.starts_with(':') && cell.ends_with(':') && !cell.contains(' ');
    is_named || !cell.contains(char::is_alphanumeric) && cell.contains(is_pictorial)
}

/// One word that only a program would write.
fn looks_like_a_code(cell: &str) -> bool {
    const MIN_CHARS: usize = 4;
    let digits = cell.bytes().filter(u8::is_ascii_digit).count();
    let is_date = digits >= 8 && cell.matches(['-', '/', '.']).count() >= 2;
    let has_letters = cell.contains(|c: char| c.is_ascii_alphabetic());
    let is_serial = digits >= 2 && has_letters && !cell.starts_with(|c: char| c.is_ascii_digit());
    let is_slug = cell.starts_with(char::is_alphabetic) && cell.contains('_');
    cell.len() >= MIN_CHARS && (is_date || is_serial || is_slug || cell.contains("://"))
}

impl Profile {
    /// Each of a component's columns, in the order in which they first appear.
    pub fn of_columns(component: &Component) -> IndexMap<&str, Profile> {
        let mut profiles: IndexMap<&str, Profile> = IndexMap::new();
        for row in component.listed_rows() {
            for (position, (name, field)) in row.fields.iter().enumerate() {
                // Rows mostly have the same columns in the same order.
                let is_usual = profiles
                    .get_index(position)
                    .is_some_and(|(usual, _)| *usual == name);
                let known = || profiles.keys().position(|known| same_name(known, name));
                let index = if is_usual {
                    Some(position)
                } else {
                    profiles.get_index_of(name).or_else(known)
                };
                let index =
                    index.unwrap_or_else(|| profiles.insert_full(name, Profile::default()).0);
                if !field.is_blank() && !matches!(field, Field::Broken(_)) {
                    profiles[index].add(field);
                }
            }
        }
        for (name, profile) in profiles.iter_mut().filter(|(_, own)| own.documents > 0) {
            let is_art = headings::meaning(name).is_some_and(|meaning| meaning.role == Role::Art);
            if is_art || headings::side(name).is_some() {
                profile.pictures += profile.documents;
            }
        }
        profiles
    }

    fn add(&mut self, field: &Field) {
        const MAX_COPIES: f64 = 200.0;
        const MIN_SENTENCE_WORDS: usize = 5;
        let cell: Cow<str> = match field {
            Field::Text(text) | Field::Cell(text) => text.trim().into(),
            Field::List(items) => {
                let items: Vec<String> = items.iter().map(Field::to_string).collect();
                items.join(", ").into()
            }
            other => other.to_string().into(),
        };
        let chars = cell.chars().count();
        self.filled += 1;
        self.max_chars = self.max_chars.max(chars);
        self.total_chars += chars;
        self.values.insert(xxh3_64(cell.as_bytes()));
        let number = field.number();
        if let Some(number) = number {
            self.numbers += 1;
            self.counts +=
                usize::from(number.fract() == 0.0 && (0.0..=MAX_COPIES).contains(&number));
            self.successors += usize::from(self.last_number == Some(number - 1.0));
            self.last_number = Some(number);
            return;
        }
        let words = cell.split(' ').take(MIN_SENTENCE_WORDS).count();
        let is_picture = !cell.ends_with('.') && cell.contains('.') && is_picture_name(&cell);
        self.worded += usize::from(cell.contains(char::is_alphabetic));
        self.sentences +=
            usize::from(words == MIN_SENTENCE_WORDS || words > 1 && cell.ends_with('.'));
        self.pictures += usize::from(is_picture);
        self.documents += usize::from(!is_picture && cell.contains('.') && is_pdf_name(&cell));
        self.symbols += usize::from(looks_like_a_symbol(&cell));
        self.flags += usize::from(read_flag(&cell).is_some());
        self.codes += usize::from(
            words == 1 && !is_picture && (looks_like_a_code(&cell) || is_web_address(&cell)),
        );
    }

    pub fn distinct(&self) -> usize {
        self.values.len()
    }

    pub fn mean_chars(&self) -> usize {
        self.total_chars / self.filled.max(1)
    }

    /// Whether it has cells, and so many are at least half of them.
    pub fn is_mostly(&self, count: usize) -> bool {
        count > 0 && count * 2 >= self.filled
    }

    /// Whether it has cells, and so many are all of them.
    pub fn is_all(&self, count: usize) -> bool {
        count > 0 && count == self.filled
    }

    /// Whether most of `rows` have a value of their own in it.
    pub fn tells_rows_apart(&self, rows: usize) -> bool {
        self.distinct() * 5 >= rows * 3
    }

    /// Whether it sorts `rows` into a few groups.
    pub fn is_category(&self, rows: usize) -> bool {
        const MAX_GROUPS: usize = 16;
        const MAX_CHARS: usize = 30;
        (2..=MAX_GROUPS).contains(&self.distinct())
            && self.distinct() * 3 <= self.filled
            && self.filled * 5 >= rows * 4
            && self.max_chars <= MAX_CHARS
            && self.is_all(self.worded)
    }

    /// Whether it only numbers the rows.
    pub fn is_counter(&self) -> bool {
        const MIN_ROWS: usize = 5;
        self.filled >= MIN_ROWS
            && self.is_all(self.numbers)
            && self.distinct() == self.filled
            && self.successors * 10 >= (self.filled - 1) * 9
    }
}
