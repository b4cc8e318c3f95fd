//! Turns a script's text into bytecode. Bytecode comes from nowhere else.

use std::collections::HashSet;
use std::sync::{Arc, mpsc};
use std::time::Duration;

use super::library::IN_ORDER;
use super::tokens::{Token, is_in_word, tokens};
use super::{Bytecode, options};
use crate::diag::{Code, Finding, Result, Source};
use crate::files::Kind;
use crate::game::Game;

/// The compiler recurses as deep as the text nests, up to a limit of its own.
const COMPILER_STACK: usize = 64 << 20;
const COMPILER_TIME: Duration = Duration::from_secs(5);

/// A compiled script, which threads share.
pub struct Program {
    pub source: Arc<Source>,
    pub(super) bytecode: Bytecode,
    /// No local of another name is ever assigned to.
    pub(super) assigned: HashSet<String>,
}

impl Program {
    /// The script that a game names.
    pub fn load(game: &Game, name: &str) -> Result<Program> {
        let path = game.files().find(name, &[&game.folder()], Kind::Script);
        let source = path.and_then(|path| game.files().read_text(&path, Kind::Script));
        let program = Program::compile(
            source.map_err(|findings| findings.or_at(&game.locate("rules.script")))?,
        )?;
        options::require_known(game, &program.source).map(|()| program)
    }

    pub fn compile(source: Arc<Source>) -> Result<Program> {
        let is_weak = |text: &str| text.trim_matches(['"', '\'']) == "__mode";
        if let Some(weak) = tokens(&source.text).find(|token| is_weak(token.text)) {
            return Err(super::fault::weak_table()
                .at(&source.span(weak.at..weak.at + weak.text.len()))
                .into());
        }
        let (sender, receiver) = mpsc::channel();
        let shared = source.clone();
        let work = move || {
            // A message should speak of the text as it was written, and only valid text can be rewritten.
            let valid = Bytecode::compile(&shared.text, true);
            sender
                .send(
                    valid.and_then(|_| Bytecode::compile(&with_ordered_loops(&shared.text), true)),
                )
                .ok();
        };
        let thread = std::thread::Builder::new()
            .stack_size(COMPILER_STACK)
            .spawn(work);
        match thread
            .ok()
            .and_then(|_| receiver.recv_timeout(COMPILER_TIME).ok())
        {
            Some(Ok(bytecode)) => Ok(Program {
                bytecode,
                assigned: assigned_names(&source.text),
                source,
            }),
            Some(Err(message)) => Err(syntax_error(&source, &message).into()),
            None => {
                let finding =
                    Finding::limit("the script takes too long to compile").at(&source.whole());
                Err(finding
                    .hint("move long lists into the game's pieces")
                    .into())
            }
        }
    }
}

/// `message` is as in `12: Expected 'end'`.
fn syntax_error(source: &Arc<Source>, message: &str) -> Finding {
    let located = message
        .split_once(": ")
        .and_then(|(line, rest)| Some((line.parse::<usize>().ok()?, rest)));
    let last_line = source.text.lines().count().max(1);
    let (at, message) = located.map_or((source.whole(), message), |(line, rest)| {
        (source.line(line.min(last_line)), rest)
    });
    let finding = Finding::new(
        Code::ScriptError,
        format!(
            "this is not valid Luau: {}",
            super::fault::shortened(message)
        ),
    );
    finding
        .at(&at)
        .hint("the mistake is on this line or a little above it")
}

/// Luau visits a table's keys in an order that follows addresses and the garbage collector, and has no hook to
/// change that. So `for … in X do` becomes `for … in IN_ORDER(X) do`, on the same lines.
fn with_ordered_loops(source: &str) -> String {
    let tokens: Vec<Token> = tokens(source).collect();
    let mut insertions = Vec::new();
    for (index, token) in tokens
        .iter()
        .enumerate()
        .filter(|(_, token)| token.text == "in")
    {
        let start = token.at + token.text.len();
        let header = &tokens[index + 1..];
        if header.first().is_some_and(|first| first.text != "ipairs")
            && let Some(end) = header_end(source, start, header)
        {
            insertions.extend([(start, format!(" {IN_ORDER}(")), (end, ")".into())]);
        }
    }
    insertions.sort();
    let mut text = String::with_capacity(source.len());
    let mut copied = 0;
    for (at, addition) in insertions {
        text.extend([&source[std::mem::replace(&mut copied, at)..at], &addition]);
    }
    text + &source[copied..]
}

/// Where the `do` is that ends the header of a loop.
fn header_end(source: &str, start: usize, header: &[Token]) -> Option<usize> {
    let mut depth = 0usize;
    let mut has_function = false;
    let is_end = |token: &&Token| {
        match token.text {
            "(" | "[" | "{" => depth += 1,
            ")" | "]" | "}" => depth = depth.saturating_sub(1),
            "function" => has_function = true,
            // Where a function ends is for the compiler to say, since an `if` may have no `end`.
            "do" if depth == 0 => {
                let alone = || format!("for _ in {}do end", &source[start..token.at]);
                return !has_function || Bytecode::compile(&alone(), false).is_ok();
            }
            _ => {}
        }
        false
    };
    header.iter().find(is_end).map(|token| token.at)
}

/// Every name that may be given a value after its declaration, and a few that are not.
fn assigned_names(source: &str) -> HashSet<String> {
    let mut assigned = HashSet::new();
    // The names since the last keyword or `=` that a comma followed, which may be the start of `a, b = …`.
    let mut listed = Vec::new();
    let mut earlier = "";
    let mut before = "";
    for token in tokens(source) {
        let after = &source.as_bytes()[token.at + token.text.len()..];
        let is_variable = before.starts_with(is_in_word) && !matches!(earlier, "local" | ":");
        let is_compound = |rest: &[u8]| matches!(rest, [b'=', ..] | [b'.' | b'/', b'=', ..]);
        match token.text {
            "," if is_variable => listed.push(before),
            "=" if !after.starts_with(b"=") && !matches!(before, "=" | "~" | "<" | ">") => {
                assigned.extend(listed.drain(..).chain(is_variable.then_some(before)));
            }
            "+" | "-" | "*" | "/" | "%" | "^" | "." if is_variable && is_compound(after) => {
                _ = assigned.insert(before)
            }
            name if before == "function" && earlier != "local" && !after.starts_with(b".") => {
                _ = assigned.insert(name)
            }
            "local" | "for" => listed.clear(),
            _ => {}
        }
        earlier = before;
        before = token.text;
    }
    assigned.into_iter().map(String::from).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_loops_over_tables_are_wrapped() {
        let wrapped = |source: &str| with_ordered_loops(source).replace(IN_ORDER, "@");
        assert_eq!(
            wrapped("for k in t -- in\ndo do end end"),
            "for k in @( t -- in\n)do do end end"
        );
        assert_eq!(
            wrapped("for k in f(function() do end while x do end end)do end"),
            "for k in @( f(function() do end while x do end end))do end"
        );
        assert_eq!(
            wrapped(
                "for k in function() do end for j in t do end return if a then b else c end do end"
            ),
            "for k in @( function() do end for j in @( t )do end return if a then b else c end )do end"
        );
        let unchanged = "for i = 1, 2 do for _, v in ipairs(t) do x = 'for k in t do' end end";
        assert_eq!(wrapped(unchanged), unchanged);
    }

    #[test]
    fn every_way_to_assign_is_seen() {
        let source = "local fixed = 1 local function kept() end a = 1 b, t[f(x)], c = 2 d += 1 e ..= 's' g //= 2
            function h() end if fixed == 1 or fixed <= 2 then i --[[ ]] = fixed .. kept end";
        let assigned = assigned_names(source);
        assert!(
            ["a", "b", "c", "d", "e", "g", "h", "i"]
                .iter()
                .all(|name| assigned.contains(*name)),
            "{assigned:?}"
        );
        assert!(
            !assigned.contains("fixed") && !assigned.contains("kept"),
            "{assigned:?}"
        );
    }
}
