//! Asks a person for a move, and works out which one they mean.
//!
//! What is typed is tried as a whole name, as a command such as `undo`, as a number in the list,
//! and last as the beginnings of some words of a name.

use std::io::{BufRead, IsTerminal, Write};

use crate::cli::terminal::{note_output, print_line, print_raw, sanitize};
use crate::rules::{MessageId, Term, Wording};

/// Cyrillic letters that look like a column's, or else sound like it, and those columns.
const CYRILLIC_LETTERS: &str = "авсенкморіјбдфгцилхп";
const LATIN_LETTERS: &str = "abcehkmopijbdfgcilhp";
/// Moves the cursor home, and erases the screen and the scrollback.
const CLEAR_SCREEN: &[u8] = b"\x1b[H\x1b[2J\x1b[3J";

/// What a typed line means.
#[derive(Debug, PartialEq)]
pub enum MenuInput {
    Action(usize),
    /// The actions that it could mean.
    Ambiguous(Vec<usize>),
    Unknown(String),
    Hint,
    Undo,
    Rules,
    Help,
    Quit,
}

/// `None` at the end of input.
pub fn ask(question: &str) -> Option<String> {
    print_raw(&sanitize(question));
    let mut line = Vec::new();
    let has_ended = !matches!(
        std::io::stdin().lock().read_until(b'\n', &mut line),
        Ok(1..)
    );
    if has_ended || !std::io::stdin().is_terminal() {
        print_line("");
    }
    (!has_ended).then(|| String::from_utf8_lossy(&line).into_owned())
}

/// Waits for Enter. False if the person leaves instead.
pub fn wait(question: &str) -> bool {
    let typed = ask(&format!("{question} "));
    typed.is_some_and(|typed| command(&words(&typed).concat()) != Some(MenuInput::Quit))
}

/// Wipes the screen and what has scrolled off it.
pub fn clear_screen() {
    let mut out = std::io::stdout();
    let bytes = if out.is_terminal() {
        CLEAR_SCREEN
    } else {
        b"\n"
    };
    note_output(out.write_all(bytes));
}

/// The actions that a person may choose from.
pub struct Menu {
    /// As in a record.
    names: Vec<String>,
    /// As shown, in the game's language.
    labels: Vec<String>,
    /// Names such as `f5` are quicker to type than to look up.
    are_cells: bool,
    /// Names that are numbers would clash with a list's.
    are_numbers: bool,
}

impl Menu {
    pub fn new(names: Vec<String>, labels: Vec<String>) -> Menu {
        let is_cell = |name: &String| {
            name.strip_prefix(char::is_alphabetic)
                .is_some_and(|row| row.parse::<u8>().is_ok())
        };
        let are_cells = names.iter().all(is_cell);
        let are_numbers = names
            .iter()
            .any(|name| name.trim().parse::<usize>().is_ok());
        Menu {
            labels: if are_cells || are_numbers {
                names.clone()
            } else {
                labels
            },
            names,
            are_cells,
            are_numbers,
        }
    }

    pub fn label(&self, index: usize) -> Term {
        Term::Text(self.labels[index].clone())
    }

    pub fn list_all(&self, wording: &Wording) {
        self.list(0..self.labels.len(), wording);
    }

    /// Prints the actions with these indexes.
    pub fn list(&self, shown: impl Iterator<Item = usize>, wording: &Wording) {
        if self.are_cells || self.are_numbers {
            let all = shown.map(|index| self.label(index)).collect();
            print_line(wording.line(&MessageId::LegalMoves.with([Term::List(all)])));
        } else {
            for index in shown {
                print_line(format!("{:>4}. {}", index + 1, self.labels[index]));
            }
        }
    }

    pub fn parse(&self, line: &str) -> MenuInput {
        let typed = words(line);
        let joined = typed.concat();
        let in_latin = if self.are_cells {
            joined.chars().map(to_latin).collect()
        } else {
            joined.clone()
        };
        let named = self
            .find(|name| name == line.trim())
            .or_else(|| self.find(|name| words(name).concat() == joined))
            .or_else(|| self.find(|name| words(name).concat() == in_latin));
        if let Some(index) = named {
            return MenuInput::Action(index);
        }
        if let Some(command) = command(&joined) {
            return command;
        }

        let number = joined.trim_end_matches('.').parse::<usize>();
        if let Ok(number) = number
            && typed.len() == 1
            && !self.are_numbers
            && (1..=self.names.len()).contains(&number)
        {
            return MenuInput::Action(number - 1);
        }
        // A cell is never guessed at: `a1` must not play `a10`.
        if self.are_cells && joined.chars().nth(1).is_some_and(|c| c.is_ascii_digit()) {
            return MenuInput::Unknown(in_latin);
        }
        if number.is_ok() || self.are_cells || self.are_numbers {
            return MenuInput::Unknown(joined);
        }

        let fits = |&index: &usize| {
            abbreviates(&typed, &self.labels[index]) || abbreviates(&typed, &self.names[index])
        };
        let candidates: Vec<usize> = (0..self.names.len()).filter(fits).collect();
        match candidates[..] {
            [] => MenuInput::Unknown(typed.join(" ")),
            [only] => MenuInput::Action(only),
            _ => MenuInput::Ambiguous(candidates),
        }
    }

    /// Two or more actions on one line: `1 3 4`, `keep 3 3 5`, or any that commas set apart.
    pub fn parse_several(&self, line: &str) -> Option<Vec<usize>> {
        let typed = words(line);
        let is_number = |word: &str| word.split(',').all(|part| part.parse::<usize>().is_ok());
        let are_numbers = typed.iter().all(|word| is_number(word));
        if !are_numbers && matches!(self.parse(line), MenuInput::Action(_)) {
            return None;
        }
        let action = |part: &str| match self.parse(part) {
            MenuInput::Action(index) => Some(index),
            _ => None,
        };
        let split_at = |separators: &[char]| {
            let parts = line
                .split(separators)
                .filter(|part| !part.trim().is_empty());
            parts.map(action).collect::<Option<Vec<_>>>()
        };
        let after_verb = || {
            let (verb, rest) = typed.split_first()?;
            let mut indexes = Vec::new();
            for word in rest {
                // Only a word with no verb of its own, such as `done`, may follow the options.
                let alone = || {
                    self.find(|name| name == word)
                        .filter(|_| !indexes.is_empty())
                };
                let index = action(&format!("{verb} {word}")).or_else(alone)?;
                indexes.push(index);
            }
            Some(indexes)
        };
        let indexes = if are_numbers {
            split_at(&[',', ' '])
        } else {
            after_verb()
                .or_else(|| split_at(&[',']))
                .or_else(|| split_at(&[',', ' ']))
        };
        indexes.filter(|indexes| indexes.len() > 1)
    }

    /// The first action whose label is meant, or else the first whose name is.
    fn find(&self, is_meant: impl Fn(&str) -> bool) -> Option<usize> {
        let first_in = |all: &[String]| all.iter().position(|name| is_meant(name));
        first_in(&self.labels).or_else(|| first_in(&self.names))
    }
}

fn command(word: &str) -> Option<MenuInput> {
    match word {
        "hint" | "подсказка" | "съвет" => Some(MenuInput::Hint),
        "undo" | "назад" | "отмена" | "отмени" => Some(MenuInput::Undo),
        "rules" | "правила" => Some(MenuInput::Rules),
        "" | "help" | "?" | "помощь" | "помощ" => Some(MenuInput::Help),
        "quit" | "exit" | "q" | "выход" | "изход" => Some(MenuInput::Quit),
        _ => None,
    }
}

/// Whether each of `parts` begins a word of `name`, in order. A number must be typed whole.
fn abbreviates(parts: &[String], name: &str) -> bool {
    let begins = |word: &str, part: &str| {
        word == part || word.starts_with(part) && !part.ends_with(|c: char| c.is_ascii_digit())
    };
    let mut remaining = words(name).into_iter();
    parts
        .iter()
        .all(|part| remaining.any(|word| begins(&word, part)))
}

/// The words of `text` in lower case, less the commas between an option's parts. Russian is often typed without the dots of `ё`.
fn words(text: &str) -> Vec<String> {
    text.to_lowercase()
        .replace('ё', "е")
        .split_whitespace()
        .map(|word| word.trim_end_matches(',').into())
        .collect()
}

fn to_latin(letter: char) -> char {
    let mut pairs = CYRILLIC_LETTERS.chars().zip(LATIN_LETTERS.chars());
    pairs
        .find(|&(cyrillic, _)| cyrillic == letter)
        .map_or(letter, |(_, latin)| latin)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn menu(names: &[&str]) -> Menu {
        let names: Vec<String> = names.iter().map(|name| name.to_string()).collect();
        Menu::new(names.clone(), names)
    }

    #[test]
    fn a_move_is_understood_by_name_number_or_enough_words() {
        let moves = menu(&[
            "build hat foundation",
            "swap hat foundation",
            "swap number 1",
        ]);
        for (line, index) in [("Swap  Number 1\r\n", 2), ("2", 1), ("b", 0), ("sw hat", 1)] {
            assert_eq!(moves.parse(line), MenuInput::Action(index), "{line}");
        }
        assert_eq!(moves.parse("hat"), MenuInput::Ambiguous(vec![0, 1]));
        assert_eq!(moves.parse("4"), MenuInput::Unknown("4".into()));
        assert_eq!(menu(&["Pig", "Bear"]).parse("2"), MenuInput::Action(1));
        assert_eq!(menu(&["3", "2"]).parse("1"), MenuInput::Unknown("1".into()));
    }

    #[test]
    fn several_ticks_are_typed_by_number_by_name_or_after_their_verb() {
        let ticks = menu(&["keep bone 3", "keep bone 5", "keep bone 6", "done"]);
        for line in ["1 1 2", "1,1, 2", "keep 3 3 5", "bone 3, keep 3, bone 5"] {
            assert_eq!(ticks.parse_several(line), Some(vec![0, 0, 1]), "{line}");
        }
        assert_eq!(ticks.parse_several("keep 6 done"), Some(vec![2, 3]));
        let beasts = menu(&["play Wolf", "play Bear", "play Owl"]);
        assert_eq!(beasts.parse_several("owl wolf bear"), Some(vec![2, 0, 1]));
        for line in ["2", "keep bone 5", "1 9", "undo"] {
            assert_eq!(ticks.parse_several(line), None, "{line}");
        }
    }

    #[test]
    fn the_commas_between_the_parts_of_an_option_need_not_be_typed() {
        let moves = menu(&[
            "place Bend, map 1,0, turn 90",
            "place Bend, map -1,0, turn 90",
        ]);
        assert_eq!(moves.parse("-1,0 90"), MenuInput::Action(1));
        assert_eq!(moves.parse("bend 1,0"), MenuInput::Action(0));
    }

    #[test]
    fn a_cell_is_taken_by_number_or_in_cyrillic_and_is_never_guessed() {
        let cells = menu(&["a10", "f5", "c4"]);
        for (line, index) in [("F 5", 1), ("1", 0), ("С4", 2), ("а10", 0), ("ф5", 1)] {
            assert_eq!(cells.parse(line), MenuInput::Action(index), "{line}");
        }
        for line in ["a1", "f", "4"] {
            assert_eq!(cells.parse(line), MenuInput::Unknown(line.into()));
        }
    }
}
