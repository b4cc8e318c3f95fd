//! Asks a person for a move.

use std::io::{BufRead, IsTerminal, Write};

use crate::cli::terminal::{harmless, say};

pub const HELP: &str = "Type a move, its number, or enough of its words. `hint` suggests one, and `quit` leaves.";

#[derive(Debug, PartialEq)]
pub enum Reply {
    Action(usize),
    /// The actions that it could mean.
    Unclear(Vec<usize>),
    Unknown(String),
    Hint,
    Help,
    Quit,
}

/// `None` at the end of input.
pub fn ask(question: &str) -> Option<String> {
    let (mut out, mut line) = (std::io::stdout(), Vec::new());
    let _ = write!(out, "{}", harmless(question)).and_then(|()| out.flush());
    let has_ended = !matches!(std::io::stdin().lock().read_until(b'\n', &mut line), Ok(1..));
    if has_ended || !std::io::stdin().is_terminal() {
        say("");
    }
    (!has_ended).then(|| String::from_utf8_lossy(&line).into_owned())
}

/// Wipes the screen and what has scrolled off it.
pub fn clear_screen() {
    let mut out = std::io::stdout();
    let _ = out.write_all(if out.is_terminal() { b"\x1b[H\x1b[2J\x1b[3J" } else { b"\n" });
}

/// Names such as `f5` are quicker to type than to look up, and names that are numbers would clash with a list's.
fn are_numbered(names: &[String]) -> bool {
    let is_cell = |name: &String| name.strip_prefix(char::is_alphabetic).is_some_and(|row| row.parse::<u8>().is_ok());
    !names.iter().all(is_cell) && names.iter().all(|name| name.trim().parse::<usize>().is_err())
}

pub fn list(names: &[String], shown: impl Iterator<Item = usize>) {
    if are_numbered(names) {
        shown.for_each(|index| say(format!("{:>4}. {}", index + 1, names[index])));
    } else {
        say(format!("Legal moves: {}", shown.map(|index| names[index].as_str()).collect::<Vec<_>>().join(", ")));
    }
}

pub fn understand(line: &str, names: &[String]) -> Reply {
    let words = |text: &str| text.to_lowercase().split_whitespace().map(String::from).collect::<Vec<_>>();
    let (typed, joined) = (words(line), words(line).concat());
    let exact = names.iter().position(|name| name == line.trim());
    if let Some(index) = exact.or_else(|| names.iter().position(|name| words(name).concat() == joined)) {
        return Reply::Action(index);
    }
    match (joined.as_str(), joined.trim_end_matches('.').parse::<usize>()) {
        ("hint", _) => return Reply::Hint,
        ("" | "help" | "?", _) => return Reply::Help,
        ("quit" | "exit" | "q", _) => return Reply::Quit,
        (_, Ok(number)) if are_numbered(names) && (1..=names.len()).contains(&number) => {
            return Reply::Action(number - 1);
        }
        // A cell is never guessed at: `a1` must not play `a10`.
        (_, number) if number.is_ok() || !are_numbered(names) => return Reply::Unknown(joined),
        _ => {}
    }
    let fits = |index: &usize| {
        let mut name = words(&names[*index]).into_iter();
        let starts = |word: &str, part: &str| {
            word == part || word.starts_with(part) && !part.ends_with(|c: char| c.is_ascii_digit())
        };
        typed.iter().all(|part| name.any(|word| starts(&word, part)))
    };
    match (0..names.len()).filter(fits).collect::<Vec<_>>()[..] {
        [] => Reply::Unknown(typed.join(" ")),
        [only] => Reply::Action(only),
        ref several => Reply::Unclear(several.into()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_move_is_understood_by_name_number_or_enough_words() {
        let names = ["build hat foundation", "swap hat foundation", "swap number 1"].map(String::from);
        for (line, index) in [("Swap  Number 1\r\n", 2), ("2", 1), ("b", 0), ("sw hat", 1)] {
            assert_eq!(understand(line, &names), Reply::Action(index), "{line}");
        }
        assert_eq!(understand("hat", &names), Reply::Unclear(vec![0, 1]));
        assert_eq!(understand("4", &names), Reply::Unknown("4".into()));
        assert_eq!(understand("2", &["Pig", "Bear"].map(String::from)), Reply::Action(1));
    }

    #[test]
    fn a_cell_is_never_guessed() {
        let names = ["a10", "f5"].map(String::from);
        assert_eq!(understand("F 5", &names), Reply::Action(1));
        ["a1", "f", "1"].into_iter().for_each(|line| assert_eq!(understand(line, &names), Reply::Unknown(line.into())));
    }
}
