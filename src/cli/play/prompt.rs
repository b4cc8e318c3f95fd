//! Asks a person for a move.

use std::io::{BufRead, IsTerminal, Write};

use crate::cli::terminal::{harmless, note_output, put, say};
use crate::rules::{Phrase, Term, Wording};

/// Cyrillic letters that look like a column's, or else sound like it, and those columns.
const CYRILLIC: [&str; 2] = ["авсенкморіјбдфгцилхп", "abcehkmopijbdfgcilhp"];

#[derive(Debug, PartialEq)]
pub enum Reply {
    Action(usize),
    /// The actions that it could mean.
    Unclear(Vec<usize>),
    Unknown(String),
    Hint,
    Undo,
    Rules,
    Help,
    Quit,
}

/// `None` at the end of input.
pub fn ask(question: &str) -> Option<String> {
    put(&harmless(question));
    let mut line = Vec::new();
    let has_ended = !matches!(
        std::io::stdin().lock().read_until(b'\n', &mut line),
        Ok(1..)
    );
    if has_ended || !std::io::stdin().is_terminal() {
        say("");
    }
    (!has_ended).then(|| String::from_utf8_lossy(&line).into_owned())
}

/// Wipes the screen and what has scrolled off it.
pub fn clear_screen() {
    let mut out = std::io::stdout();
    note_output(out.write_all(if out.is_terminal() {
        b"\x1b[H\x1b[2J\x1b[3J"
    } else {
        b"\n"
    }));
}

/// The actions that a person may choose from.
#[derive(Default)]
pub struct Menu {
    /// As in a record.
    names: Vec<String>,
    /// As shown, in the game's language.
    pub labels: Vec<String>,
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

    pub fn list(&self, shown: impl Iterator<Item = usize>, wording: &Wording) {
        if self.are_cells || self.are_numbers {
            let all = shown
                .map(|index| Term::Text(self.labels[index].clone()))
                .collect();
            say(wording.line(&Phrase::LegalMoves.with([Term::List(all)])));
        } else {
            for index in shown {
                say(format!("{:>4}. {}", index + 1, self.labels[index]));
            }
        }
    }

    pub fn understand(&self, line: &str) -> Reply {
        let typed = words(line);
        let joined = words(line).concat();
        let find = |is_meant: &dyn Fn(&str) -> bool| {
            [&self.labels, &self.names]
                .into_iter()
                .find_map(|all| all.iter().position(|name| is_meant(name)))
        };
        let in_latin: String = joined
            .chars()
            .map(|c| if self.are_cells { latin(c) } else { c })
            .collect();
        let exact = find(&|name| name == line.trim())
            .or_else(|| find(&|name| words(name).concat() == joined));
        if let Some(index) = exact.or_else(|| find(&|name| words(name).concat() == in_latin)) {
            return Reply::Action(index);
        }
        match (
            joined.as_str(),
            joined.trim_end_matches('.').parse::<usize>(),
        ) {
            ("hint" | "подсказка" | "съвет", _) => return Reply::Hint,
            ("undo" | "назад" | "отмена" | "отмени", _) => return Reply::Undo,
            ("rules" | "правила", _) => return Reply::Rules,
            ("" | "help" | "?" | "помощь" | "помощ", _) => return Reply::Help,
            ("quit" | "exit" | "q" | "выход" | "изход", _) => return Reply::Quit,
            (_, Ok(number)) if !self.are_numbers && (1..=self.names.len()).contains(&number) => {
                return Reply::Action(number - 1);
            }
            // A cell is never guessed at: `a1` must not play `a10`.
            _ if self.are_cells && joined.chars().nth(1).is_some_and(|c| c.is_ascii_digit()) => {
                return Reply::Unknown(in_latin);
            }
            (_, number) if number.is_ok() || self.are_cells || self.are_numbers => {
                return Reply::Unknown(joined);
            }
            _ => {}
        }
        let fits = |name: &String| {
            let mut name = words(name).into_iter();
            let starts = |word: &str, part: &str| {
                word == part
                    || word.starts_with(part) && !part.ends_with(|c: char| c.is_ascii_digit())
            };
            typed
                .iter()
                .all(|part| name.any(|word| starts(&word, part)))
        };
        match (0..self.names.len())
            .filter(|&index| fits(&self.labels[index]) || fits(&self.names[index]))
            .collect::<Vec<_>>()[..]
        {
            [] => Reply::Unknown(typed.join(" ")),
            [only] => Reply::Action(only),
            ref several => Reply::Unclear(several.into()),
        }
    }
}

fn words(text: &str) -> Vec<String> {
    text.to_lowercase()
        .replace('ё', "е")
        .split_whitespace()
        .map(String::from)
        .collect()
}

fn latin(letter: char) -> char {
    CYRILLIC[0]
        .chars()
        .zip(CYRILLIC[1].chars())
        .find(|(known, _)| *known == letter)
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
            assert_eq!(moves.understand(line), Reply::Action(index), "{line}");
        }
        assert_eq!(moves.understand("hat"), Reply::Unclear(vec![0, 1]));
        assert_eq!(moves.understand("4"), Reply::Unknown("4".into()));
        assert_eq!(menu(&["Pig", "Bear"]).understand("2"), Reply::Action(1));
        assert_eq!(
            menu(&["3", "2"]).understand("1"),
            Reply::Unknown("1".into())
        );
    }

    #[test]
    fn a_cell_is_taken_by_number_or_in_cyrillic_and_is_never_guessed() {
        let cells = menu(&["a10", "f5", "c4"]);
        for (line, index) in [("F 5", 1), ("1", 0), ("С4", 2), ("а10", 0), ("ф5", 1)] {
            assert_eq!(cells.understand(line), Reply::Action(index), "{line}");
        }
        for line in ["a1", "f", "4"] {
            assert_eq!(cells.understand(line), Reply::Unknown(line.into()));
        }
    }
}
