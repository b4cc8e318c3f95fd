//! Turns a script's text into bytecode. Bytecode comes from nowhere else.

use std::collections::HashSet;
use std::sync::{Arc, mpsc};
use std::time::Duration;

use super::tokens::{is_in_word, tokens};
use super::vm::{IN_ORDER, Program};
use crate::diag::{Code, Finding, Result, Source};

/// The compiler recurses as deep as the text nests, up to a limit of its own.
const COMPILER_STACK: usize = 64 << 20;
const COMPILER_TIME: Duration = Duration::from_secs(5);

pub fn compile(source: &Arc<Source>) -> Result<Program> {
    let is_weak = |text: &str| text.trim_matches(['"', '\'']) == "__mode";
    if let Some(weak) = tokens(&source.text).find(|token| is_weak(token.text)) {
        let message = "a weak table loses its entries at no fixed time, so a seed would not fix the game";
        let at = source.span(weak.at..weak.at + weak.text.len());
        return Err(Finding::new(Code::ScriptError, message).at(&at).hint("use a plain table").into());
    }
    let (sender, receiver) = mpsc::channel();
    let shared = source.clone();
    let work = move || {
        // At debug level 2 a function knows the names of the outer locals that it uses.
        let compiler = mlua::chunk::Compiler::new().set_optimization_level(2).set_debug_level(2);
        let compiler = compiler.add_disabled_builtin("vector.create");
        let compile = |text: &str| {
            compiler.compile(text).map_err(|error| match error {
                mlua::Error::SyntaxError { message, .. } => message,
                other => other.to_string(),
            })
        };
        let compiled = compile(&with_ordered_loops(&shared.text));
        // A message should speak of the text as it was written.
        sender.send(compiled.map_err(|error| compile(&shared.text).err().unwrap_or(error))).ok();
    };
    let thread = std::thread::Builder::new().stack_size(COMPILER_STACK).spawn(work);
    match thread.ok().and_then(|_| receiver.recv_timeout(COMPILER_TIME).ok()) {
        Some(Ok(bytecode)) => Ok(Program { bytecode, assigned: assigned_names(&source.text) }),
        Some(Err(message)) => Err(syntax_error(source, &message).into()),
        None => {
            let finding = Finding::limit("the script takes too long to compile").at(&source.whole());
            Err(finding.hint("move long lists into the game's pieces").into())
        }
    }
}

/// `message` is as in `12: Expected 'end'`.
fn syntax_error(source: &Arc<Source>, message: &str) -> Finding {
    let located = message.split_once(": ").and_then(|(line, rest)| Some((line.parse::<usize>().ok()?, rest)));
    let last_line = source.text.lines().count().max(1);
    let (at, message) =
        located.map_or((source.whole(), message), |(line, rest)| (source.line(line.min(last_line)), rest));
    let finding =
        Finding::new(Code::ScriptError, format!("this is not valid Luau: {}", super::fault::shortened(message)));
    finding.at(&at).hint("the mistake is on this line or a little above it")
}

/// Luau visits a table's keys in an order that follows addresses and the garbage collector, and has no hook to
/// change that. So `for … in X do` becomes `for … in IN_ORDER(X) do`, on the same lines.
fn with_ordered_loops(source: &str) -> String {
    struct Header {
        depth: usize,
        is_wrapped: bool,
    }
    let (mut text, mut copied) = (String::with_capacity(source.len()), 0);
    let mut insert = |at: usize, addition: &str| {
        text.extend([&source[std::mem::replace(&mut copied, at)..at], addition]);
    };
    let (mut headers, mut depth) = (Vec::<Header>::new(), 0usize);
    let mut tokens = tokens(source).peekable();
    while let Some(token) = tokens.next() {
        match token.text {
            "(" | "[" | "{" => depth += 1,
            ")" | "]" | "}" => depth = depth.saturating_sub(1),
            "for" | "while" => headers.push(Header { depth, is_wrapped: false }),
            "in" if tokens.peek().is_some_and(|next| next.text != "ipairs") => {
                if let Some(header) = headers.last_mut() {
                    header.is_wrapped = true;
                    insert(token.at + token.text.len(), &format!(" {}(", IN_ORDER.to_string_lossy()));
                }
            }
            "do" if headers.pop_if(|header| header.depth == depth).is_some_and(|header| header.is_wrapped) => {
                insert(token.at, ")");
            }
            _ => {}
        }
    }
    insert(source.len(), "");
    text
}

/// Every name that may be given a value after its declaration, and a few that are not.
fn assigned_names(source: &str) -> HashSet<String> {
    let mut assigned = HashSet::new();
    // The names since the last keyword or `=` that a comma followed, which may be the start of `a, b = …`.
    let mut listed = Vec::new();
    let (mut earlier, mut before) = ("", "");
    for token in tokens(source) {
        let after = &source.as_bytes()[token.at + token.text.len()..];
        let is_variable = before.starts_with(is_in_word) && !matches!(earlier, "local" | ":");
        let is_compound = |rest: &[u8]| matches!(rest, [b'=', ..] | [b'.' | b'/', b'=', ..]);
        match token.text {
            "," if is_variable => listed.push(before),
            "=" if !after.starts_with(b"=") && !matches!(before, "=" | "~" | "<" | ">") => {
                assigned.extend(listed.drain(..).chain(is_variable.then_some(before)));
            }
            "+" | "-" | "*" | "/" | "%" | "^" | "." if is_variable && is_compound(after) => _ = assigned.insert(before),
            name if before == "function" && earlier != "local" && !after.starts_with(b".") => _ = assigned.insert(name),
            "local" | "for" => listed.clear(),
            _ => {}
        }
        (earlier, before) = (before, token.text);
    }
    assigned.into_iter().map(String::from).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_loops_over_tables_are_wrapped() {
        let wrapped = |source: &str| with_ordered_loops(source).replace(IN_ORDER.to_str().unwrap(), "@");
        assert_eq!(wrapped("for k in t -- in\ndo do end end"), "for k in @( t -- in\n)do do end end");
        assert_eq!(
            wrapped("for k in f(function() do end while x do end end)do end"),
            "for k in @( f(function() do end while x do end end))do end"
        );
        let unchanged = "for i = 1, 2 do for _, v in ipairs(t) do x = 'for k in t do' end end";
        assert_eq!(wrapped(unchanged), unchanged);
    }

    #[test]
    fn every_way_to_assign_is_seen() {
        let source = "local fixed = 1 local function kept() end a = 1 b, t[f(x)], c = 2 d += 1 e ..= 's' g //= 2
            function h() end if fixed == 1 or fixed <= 2 then i --[[ ]] = fixed .. kept end";
        let assigned = assigned_names(source);
        assert!(["a", "b", "c", "d", "e", "g", "h", "i"].iter().all(|name| assigned.contains(*name)), "{assigned:?}");
        assert!(!assigned.contains("fixed") && !assigned.contains("kept"), "{assigned:?}");
    }
}
