//! Turns a script's faults into findings.

use super::host::MEMORY_LIMIT;
use super::lexer::tokens;
use super::{Cause, Fault, Program, ScriptResult, Vm};
use crate::diag::{Code, Finding, Location, Result, suggest};
use crate::files::MEGABYTE;

/// Names that other Lua programs have, and a script has not.
const WITHHELD: &[&str] = &[
    "os",
    "io",
    "require",
    "dofile",
    "loadfile",
    "load",
    "loadstring",
    "debug",
    "package",
    "getfenv",
    "setfenv",
    "collectgarbage",
    "gcinfo",
    "newproxy",
    "buffer",
    "vector",
];

/// Cuts a text of the script's, which may be of any length, to fit in a message.
pub fn truncate(text: &str) -> String {
    const MAX_CHARS: usize = 400;
    text.char_indices()
        .nth(MAX_CHARS)
        .map_or_else(|| text.into(), |(end, _)| format!("{}…", &text[..end]))
}

impl Program {
    pub fn locate(&self, line: Option<usize>) -> Location {
        line.map_or_else(|| self.source.whole(), |line| self.source.line(line))
    }

    /// The script returns no function `name`. `known` are the names that it may return, and `usual`
    /// the hint.
    pub fn missing_function(&self, vm: &Vm, name: &str, known: &[&str], usual: &str) -> Finding {
        let mut others = vm
            .exports()
            .into_iter()
            .filter(|other| !known.contains(&other.as_str()));
        let near = others.find(|other| suggest(other, [name]).starts_with("did you"));
        let last_return = tokens(&self.source.text)
            .filter(|token| token.text == "return")
            .last();
        let at = match last_return {
            Some(token) => self.source.span(token.span()),
            None => self.source.whole(),
        };
        let message = format!("the script must return a table with the function `{name}`");
        Finding::new(Code::ScriptError, message)
            .at(&at)
            .hint(near.map_or(usual.into(), |near| format!("rename `{near}`")))
    }

    /// `function` is the one that was called, or `None` for the script's top level.
    pub fn explain(&self, fault: Fault, function: Option<&str>) -> Finding {
        let at = self.locate(fault.line);
        let who = function.map_or("the script".into(), |name| format!("`{name}`"));
        let error = |message: String| Finding::new(Code::ScriptError, message);
        let finding = match fault.cause {
            Cause::Error(message) => {
                let mut finding = error(format!("{who} failed: {}", truncate(&message)));
                if message.contains("nil") {
                    finding.hint = withheld_hint(&at);
                }
                finding
            }
            Cause::Misuse(message, hint) => error(message).hint(hint),
            Cause::Limit(message, hint) => Finding::limit(message).hint(hint),
            Cause::Changed(name) => error(format!("{who} changes `{name}`"))
                .hint("a strategy changes nothing: let it work with locals of its own"),
            Cause::Steps => Finding::limit(format!("{who} takes too many steps"))
                .hint("look for a loop that never ends"),
            Cause::Depth => {
                Finding::limit(format!("{who} nests its calls too deep: stack overflow"))
                    .hint("look for a function that calls itself without end")
            }
            Cause::Memory => {
                let megabytes = MEMORY_LIMIT / MEGABYTE;
                Finding::limit(format!("{who} needs more than {megabytes} MB of memory"))
                    .hint("look for a table or a string that grows without end")
            }
            Cause::Weak => weak_table(),
            Cause::Size => Finding::limit("the state is too large to copy")
                .hint("keep only the position in the state"),
            Cause::Uncopyable(what) => {
                let hint = "keep tables, strings, numbers and booleans in the state, \
                            and write functions at the top level";
                error(format!(
                    "{what} is kept between calls, and cannot be copied"
                ))
                .hint(hint)
            }
        };
        finding.at(&at)
    }

    /// Explains a fault that lies in none of the script's functions, such as a failed copy.
    pub fn or_explain<T>(&self, result: ScriptResult<T>) -> Result<T> {
        result.map_err(|fault| self.explain(*fault, None).into())
    }
}

/// A hint, if the line uses a name that the sandbox withholds.
fn withheld_hint(at: &Location) -> Option<String> {
    let (line, _) = at.excerpt()?;
    let mut before = "";
    let name = tokens(line).find(|token| {
        let is_member = matches!(std::mem::replace(&mut before, token.text), "." | ":");
        !is_member && WITHHELD.contains(&token.text)
    })?;
    Some(format!(
        "a script has no `{}`: it has no files, clock, network or processes, \
         and its chance is the game's",
        name.text
    ))
}

pub fn weak_table() -> Finding {
    let message =
        "a weak table loses its entries at no fixed time, so a seed would not fix the game";
    Finding::new(Code::ScriptError, message)
        .hint("use a plain table, with no `__mode` in its metatable")
}

/// Adds to a finding's hint.
pub fn with_note(mut finding: Finding, note: String) -> Finding {
    finding.hint = Some(match finding.hint {
        Some(hint) => format!("{hint}; {note}"),
        None => note,
    });
    finding
}
