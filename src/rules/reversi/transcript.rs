//! Reads Othello games as people keep them: transcripts, one a line, and PGN.
//!
//! A lenient tokeniser skips comments, variations and punctuation. `read` then decides at each
//! token whether it continues the open game or starts another. A fault spoils only its own game.

use std::sync::Arc;

use super::PASS_WORD as PASS;
use crate::diag::{Finding, Source};
use crate::rules::Transcript;

/// Bounds on how much of a damaged file a message repeats.
const MAX_ROW_DIGITS: usize = 6;
const MAX_QUOTED_LETTERS: usize = 30;

/// A game that is being read.
#[derive(Default)]
struct Draft {
    /// Where it starts in the file.
    offset: usize,
    moves: Vec<String>,
    /// The first thing that could not be read, with its offset.
    fault: Option<(usize, String)>,
    /// The latest move number, and how many moves came before it.
    numbered: Option<(u64, usize)>,
    /// Under PGN tags, a game runs on over lines, up to its result or the next tags.
    has_tags: bool,
}

enum Token {
    Move(String),
    Number(u64),
    Tag,
    Result,
    LineEnd,
    Nothing,
    Fault(String),
}

pub fn read(source: &Arc<Source>) -> Vec<Transcript> {
    let text = source.text.as_str();
    let mut offset = 0;
    let mut drafts = Vec::<Draft>::new();
    let mut is_open = false;
    let mut is_line_start = true;
    while offset < text.len() {
        let has_tags = drafts.last().is_some_and(|draft| draft.has_tags);
        let (token, length) = next_token(&text[offset..], has_tags);
        let goes_on = is_open
            && drafts
                .last()
                .is_some_and(|draft| draft.continues_with(&token, is_line_start));
        match token {
            Token::Nothing => {}
            Token::LineEnd => is_line_start = true,
            Token::Result if has_tags => is_open = false,
            Token::Result => {}
            _ => {
                if !goes_on {
                    let has_tags = has_tags || matches!(token, Token::Tag);
                    drafts.push(Draft {
                        offset,
                        has_tags,
                        ..Draft::default()
                    });
                }
                is_open = true;
                is_line_start = false;
                drafts.last_mut().expect("one is open").take(token, offset);
            }
        }
        offset += length;
    }
    drafts
        .into_iter()
        .map(|draft| draft.into_transcript(source))
        .collect()
}

impl Draft {
    /// Whether the token belongs to this game, and does not start the next.
    fn continues_with(&self, token: &Token, is_line_start: bool) -> bool {
        /// A pair of moves, and a pass.
        const MAX_MOVES_PER_NUMBER: usize = 3;
        match token {
            Token::Tag => self.has_tags && self.moves.is_empty() && self.fault.is_none(),
            _ if self.has_tags || !is_line_start => true,
            // Moves numbered in pairs, a pair a line, are one game. A numbered list of games is
            // not.
            Token::Number(number) => self.numbered.is_some_and(|(last, before)| {
                *number > last && self.moves.len() - before <= MAX_MOVES_PER_NUMBER
            }),
            _ => false,
        }
    }

    fn take(&mut self, token: Token, offset: usize) {
        match token {
            Token::Move(name) => self.moves.push(name),
            Token::Number(number) => self.numbered = Some((number, self.moves.len())),
            Token::Fault(why) if self.fault.is_none() => self.fault = Some((offset, why)),
            _ => {}
        }
    }

    fn into_transcript(self, source: &Arc<Source>) -> Transcript {
        let no_moves = self
            .moves
            .is_empty()
            .then(|| (self.offset, "this game has no moves".into()));
        let moves = match self.fault.or(no_moves) {
            Some((offset, why)) => {
                let hint = "write each move as a column and a row, such as f5; \
                            start a line of notes with #";
                Err(Finding::invalid(why)
                    .at(&source.span(offset..offset))
                    .hint(hint)
                    .into())
            }
            None => Ok(self.moves),
        };
        Transcript {
            at: source.span(self.offset..self.offset),
            players: 2,
            moves,
        }
    }
}

/// The token that `text` starts with, and its length in bytes.
fn next_token(text: &str, is_pgn: bool) -> (Token, usize) {
    let run = |from: usize, goes_on: fn(char) -> bool| {
        text[from..]
            .find(|c| !goes_on(c))
            .map_or(text.len(), |n| from + n)
    };
    let rest_of_line = || run(0, |c| c != '\n' && c != '\r');
    let first = text.chars().next().expect("the text is not empty");
    match first {
        '\n' | '\r' => (Token::LineEnd, 1),
        '#' | '%' => (Token::Nothing, rest_of_line()),
        ';' if is_pgn => (Token::Nothing, rest_of_line()),
        '[' if is_tag(&text[1..]) => (Token::Tag, tag_length(&text[..rest_of_line()])),
        '{' | '(' => match aside_length(text) {
            Some(length) => (Token::Nothing, length),
            None => (
                Token::Fault(format!("this `{first}` is never closed")),
                text.len(),
            ),
        },
        '*' => (Token::Result, 1),
        '$' => (Token::Nothing, run(1, |c| c.is_ascii_digit())),
        '-' | '@' if text[1..].starts_with(first) => (Token::Move(PASS.into()), 2),
        '0'..='9' | '½' => {
            let length = run(0, |c| c.is_ascii_digit() || "/½-–".contains(c));
            match text[..length].trim_end_matches('-').parse() {
                Ok(number) => (Token::Number(number), run(0, |c| c.is_ascii_digit())),
                Err(_) => (Token::Result, length),
            }
        }
        _ if first.is_whitespace() || ".,;:-–|/!?\"')[]\u{feff}\u{200b}\u{1a}".contains(first) => {
            (Token::Nothing, first.len_utf8())
        }
        _ => word(text, first),
    }
}

/// A move, a pass, or a word that is neither.
fn word(text: &str, first: char) -> (Token, usize) {
    let after = &text[first.len_utf8()..];
    let digits = after.bytes().take_while(u8::is_ascii_digit).count();
    if let (Some(column), 1..) = (column_of(first), digits) {
        // In `1.f5d62.c3` the next move's number follows the row at once.
        let is_glued = digits > 1 && after[digits..].starts_with('.') && &after[..digits] != "10";
        let digits = if is_glued { 1 } else { digits };
        let name = format!("{column}{}", &after[..digits.min(MAX_ROW_DIGITS)]);
        return (Token::Move(name), first.len_utf8() + digits);
    }
    for pass in ["pass", "pa", "ps"] {
        if starts_with_word(text, pass) {
            return (Token::Move(PASS.into()), pass.len());
        }
    }
    let end = after.find(|c: char| !c.is_alphanumeric());
    let length = first.len_utf8() + end.unwrap_or(after.len());
    let quoted: String = text[..length].chars().take(MAX_QUOTED_LETTERS).collect();
    (Token::Fault(format!("`{quoted}` is not a move")), length)
}

/// Whether `text` starts with `word` in any letter case, and not with a longer word. The next move
/// or pass may follow with no space.
fn starts_with_word(text: &str, word: &str) -> bool {
    let Some((start, rest)) = text.split_at_checked(word.len()) else {
        return false;
    };
    let is_whole = match rest.as_bytes() {
        [letter, next, ..] if letter.is_ascii_alphabetic() => {
            next.is_ascii_digit() || letter.eq_ignore_ascii_case(&b'p')
        }
        _ => !rest.starts_with(char::is_alphanumeric),
    };
    start.eq_ignore_ascii_case(word) && is_whole
}

/// Cyrillic letters that look like a column's count as that column.
fn column_of(letter: char) -> Option<char> {
    match letter {
        'а' | 'А' => Some('a'),
        'В' => Some('b'),
        'с' | 'С' => Some('c'),
        'е' | 'Е' => Some('e'),
        'Н' => Some('h'),
        _ => letter
            .is_ascii_alphabetic()
            .then(|| letter.to_ascii_lowercase()),
    }
}

/// `[Event "…"]`, and not a list of moves such as `[f5, d6]`.
fn is_tag(text: &str) -> bool {
    text.trim_start_matches(' ')
        .bytes()
        .take_while(u8::is_ascii_alphabetic)
        .count()
        > 1
}

fn tag_length(line: &str) -> usize {
    line.find("\"]").map_or(line.len(), |at| at + 2)
}

/// The length of a comment in braces, or of a variation in brackets, which may hold more of both.
/// `None` if it is never closed.
fn aside_length(text: &str) -> Option<usize> {
    let mut depth = 0;
    let mut in_comment = false;
    for (index, byte) in text.bytes().enumerate() {
        match byte {
            b'{' | b'}' => in_comment = byte == b'{',
            b'(' if !in_comment => depth += 1,
            b')' if !in_comment => depth -= 1,
            _ => {}
        }
        if depth == 0 && !in_comment {
            return Some(index + 1);
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    fn games(text: &str) -> Vec<String> {
        let shown = |game: Transcript| {
            game.moves
                .map_or_else(|fault| fault.message, |moves| moves.join(" "))
        };
        read(&Source::new("games.txt", text))
            .into_iter()
            .map(shown)
            .collect()
    }

    #[test]
    fn one_game_is_read_however_it_is_written() {
        for text in [
            "f5d6c3d3",
            "F5 D6 C3 D3\r\n\r\n",
            "1. f5 d6 2. c3 d3 *",
            "1.f5d62.c3d3",
            "1. f5 d6\n2. c3 d3\n",
            "1 f5\n2 d6\n3 c3\n4 d3",
            "f5-d6, с3; d3\t33\t31",
            "# the tiger\n[\"f5\", \"d6\", \"c3\", \"d3\"] 33-31",
            "[Event \"a1 [b2]\"]\n[Result \"33-31\"]\n\n\
             1. F5 {e6 (too)} D6!? $1 (1... f6 {)} (f4))\nC3 ; a1\n2... D3 33-31\n",
        ] {
            assert_eq!(games(text), ["f5 d6 c3 d3"], "{text}");
        }
    }

    #[test]
    fn games_are_told_apart() {
        for text in [
            "f5d6c3d3\rf5f6e6f4",
            "1. f5d6c3d3\n2. f5f6e6f4",
            "1. f5 d6\n2. c3 d3\n\n1. f5 f6\n2. e6 f4",
            "[Event \"x\"]\n1. f5 d6\n2. c3 d3\n[Event \"y\"] [Date \"z\"]\n1. f5 f6 2. e6 f4",
            "[Event \"x\"]\nf5 d6\nc3 d3 1/2-1/2\nf5 f6\ne6 f4 0-1",
        ] {
            assert_eq!(games(text), ["f5 d6 c3 d3", "f5 f6 e6 f4"], "{text}");
        }
    }

    #[test]
    fn passes_and_the_tenth_row_are_read() {
        assert_eq!(
            games("a1PAa10--j1 Pass 2. -- psb2papa"),
            ["a1 pass a10 pass j1 pass pass pass b2 pass pass"]
        );
    }

    #[test]
    fn what_is_no_move_spoils_only_its_own_game() {
        assert_eq!(
            games("f5d\nf5 party\nf5\n56 64"),
            [
                "`d` is not a move",
                "`party` is not a move",
                "f5",
                "this game has no moves"
            ]
        );
        assert_eq!(games("f5 {d6\nf5"), ["this `{` is never closed"]);
    }
}
