//! Words for what went wrong in a script.

use super::host::MEMORY_LIMIT;
use super::tokens::tokens;
use super::{Cause, Fault, Program, Vm};
use crate::diag::{Code, Finding, Location, suggest};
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

/// A script's own words may be of any length.
pub fn shortened(text: &str) -> String {
    const LONGEST: usize = 400;
    text.char_indices()
        .nth(LONGEST)
        .map_or_else(|| text.into(), |(end, _)| format!("{}…", &text[..end]))
}

impl Program {
    pub fn locate(&self, line: Option<usize>) -> Location {
        line.map_or_else(|| self.source.whole(), |line| self.source.line(line))
    }

    /// The script returns no function `name`. `known` are the names that it may return, and `usual` the hint.
    pub fn lacks(&self, vm: &Vm, name: &str, known: &[&str], usual: &str) -> Finding {
        let mut others = vm
            .exports()
            .into_iter()
            .filter(|other| !known.contains(&other.as_str()));
        let near = others.find(|other| suggest(other, [name]).starts_with("did you"));
        let last_return = tokens(&self.source.text)
            .filter(|token| token.text == "return")
            .last();
        let at = last_return.map_or_else(
            || self.source.whole(),
            |token| self.source.span(token.at..token.at + 6),
        );
        let message = format!("the script must return a table with the function `{name}`");
        Finding::new(Code::ScriptError, message)
            .at(&at)
            .hint(near.map_or(usual.into(), |near| format!("rename `{near}`")))
    }

    /// `function` is the one that was called, or `None` for the script's top level.
    pub fn explain(&self, fault: Fault, function: Option<&str>) -> Finding {
        let at = self.locate(fault.line);
        let who = function.map_or("the script".into(), |name| format!("`{name}`"));
        let finding = match fault.cause {
            Cause::Error(message) => {
                let finding = Finding::new(Code::ScriptError, format!("{who} failed: {}", shortened(&message)));
                let line = at.excerpt().map_or("", |(line, _)| line);
                match tokens(line).find(|token| WITHHELD.contains(&token.text)) {
                    Some(name) if message.contains("nil") => finding.hint(format!(
                        "a script has no `{}`: it has no files, clock, network or processes, and its chance is the game's",
                        name.text
                    )),
                    _ => finding,
                }
            }
            Cause::Refusal(message, hint) => Finding::new(Code::ScriptError, message).hint(hint),
            Cause::Limit(message, hint) => Finding::limit(message).hint(hint),
            Cause::Changed(name) => Finding::new(Code::ScriptError, format!("{who} changes `{name}`"))
                .hint("a strategy changes nothing: let it work with locals of its own"),
            Cause::Steps => {
                Finding::limit(format!("{who} takes too many steps")).hint("look for a loop that never ends")
            }
            Cause::Depth => Finding::limit(format!("{who} nests its calls too deep: stack overflow"))
                .hint("look for a function that calls itself without end"),
            Cause::Memory => Finding::limit(format!("{who} needs more than {} MB of memory", MEMORY_LIMIT / MEGABYTE))
                .hint("look for a table or a string that grows without end"),
            Cause::Weak => weak_table(),
            Cause::Size => Finding::limit("the state is too large to copy").hint("keep only the position in the state"),
            Cause::Uncopyable(what) => {
                Finding::new(Code::ScriptError, format!("{what} is kept between calls, and cannot be copied")).hint(
                    "keep tables, strings, numbers and booleans in the state, and write functions at the top level",
                )
            }
        };
        finding.at(&at)
    }
}

pub fn weak_table() -> Finding {
    let message =
        "a weak table loses its entries at no fixed time, so a seed would not fix the game";
    Finding::new(Code::ScriptError, message)
        .hint("use a plain table, with no `__mode` in its metatable")
}

/// Adds to a finding's hint.
pub fn with_note(mut finding: Finding, note: String) -> Finding {
    finding.hint = Some(
        finding
            .hint
            .map_or_else(|| note.clone(), |hint| format!("{hint}; {note}")),
    );
    finding
}
