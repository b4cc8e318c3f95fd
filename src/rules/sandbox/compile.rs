//! Compiles a script, and outlines its text for the checks that need to know what it assigns to.
//!
//! The text is compiled twice: as written, for the sake of error messages, and then with its loops
//! rewritten to visit keys in a fixed order.

use std::sync::{Arc, mpsc};
use std::time::Duration;

use super::explain::{truncate, weak_table};
use super::lexer::tokens;
use super::library::IN_ORDER;
use super::{Bytecode, Outline, options};
use crate::diag::{Code, Finding, Result, Source};
use crate::files::FileKind;
use crate::game::Game;

/// The compiler recurses as deep as the text nests, up to a limit of its own.
const COMPILER_STACK: usize = 64 << 20;
const COMPILER_TIME: Duration = Duration::from_secs(5);

/// A compiled script, which threads share.
pub struct Program {
    pub source: Arc<Source>,
    pub(super) bytecode: Bytecode,
    pub outline: Outline,
}

impl Program {
    /// The script that a game names.
    pub fn load(game: &Game, name: &str) -> Result<Program> {
        let files = game.files();
        let source = files
            .find(name, &[&game.folder()], FileKind::Script)
            .and_then(|path| files.read_text(&path, FileKind::Script))
            .map_err(|findings| findings.or_at(&game.locate("rules.script")))?;
        let program = Program::compile(source)?;
        options::require_known(game, &program.source)?;
        Ok(program)
    }

    pub fn compile(source: Arc<Source>) -> Result<Program> {
        if let Some(mode) = tokens(&source.text).find(|token| token.spells("__mode")) {
            return Err(weak_table().at(&source.span(mode.span())).into());
        }

        // The compiler cannot be interrupted, so it gets a thread that can be abandoned.
        let (sender, receiver) = mpsc::channel();
        let shared = source.clone();
        let thread = std::thread::Builder::new()
            .stack_size(COMPILER_STACK)
            .spawn(move || sender.send(compile_text(&shared.text)).is_ok());
        match thread.map(|_| receiver.recv_timeout(COMPILER_TIME)) {
            Ok(Ok(Ok((bytecode, outline)))) => Ok(Program {
                source,
                bytecode,
                outline,
            }),
            Ok(Ok(Err(message))) => Err(syntax_error(&source, &message).into()),
            _ => Err(Finding::limit("the script takes too long to compile")
                .at(&source.whole())
                .hint("move long lists into the game's pieces")
                .into()),
        }
    }
}

fn compile_text(text: &str) -> std::result::Result<(Bytecode, Outline), String> {
    Bytecode::compile(text, true)?;
    let outline = Outline::of(text);
    let bytecode = Bytecode::compile(&with_ordered_loops(text, &outline), true)?;
    Ok((bytecode, outline))
}

/// Splits one of Luau's messages, such as `12: Expected 'end'`, into its line and the rest.
pub(super) fn split_line_number(message: &str) -> Option<(usize, &str)> {
    let (line, rest) = message.split_once(": ")?;
    Some((line.parse().ok()?, rest))
}

fn syntax_error(source: &Arc<Source>, message: &str) -> Finding {
    let last_line = source.text.lines().count().max(1);
    let (at, message) = match split_line_number(message) {
        Some((line, rest)) => (source.line(line.min(last_line)), rest),
        None => (source.whole(), message),
    };
    let message = format!("this is not valid Luau: {}", truncate(message));
    Finding::new(Code::ScriptError, message)
        .at(&at)
        .hint("the mistake is on this line or a little above it")
}

/// Luau visits a table's keys in an order that follows addresses and the garbage collector, and has
/// no hook to change that. So `for … in X do` becomes `for … in IN_ORDER(X) do`, on the same lines.
fn with_ordered_loops(source: &str, outline: &Outline) -> String {
    let opening = format!(" {IN_ORDER}(");
    let mut insertions = Vec::new();
    for header in &outline.loop_headers {
        // `ipairs` has a fixed order already, and Luau has a fast path for it.
        let first = tokens(&source[header.clone()]).next();
        if first.is_some_and(|first| first.text != "ipairs") {
            insertions.push((header.start, opening.as_str()));
            insertions.push((header.end, ")"));
        }
    }
    insertions.sort_unstable();

    let mut text = String::with_capacity(source.len());
    let mut copied = 0;
    for (at, insertion) in insertions {
        text.push_str(&source[copied..at]);
        text.push_str(insertion);
        copied = at;
    }
    text + &source[copied..]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_loops_over_tables_are_wrapped() {
        let wrapped =
            |source: &str| with_ordered_loops(source, &Outline::of(source)).replace(IN_ORDER, "@");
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
            "for k in @( function() do end for j in @( t )do end \
             return if a then b else c end )do end"
        );
        let unchanged = "for i = 1, 2 do for _, v in ipairs(t) do x = 'for k in t do' end end";
        assert_eq!(wrapped(unchanged), unchanged);
    }
}
