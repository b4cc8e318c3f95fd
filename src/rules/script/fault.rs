//! Words for what went wrong in a script.

use super::Script;
use super::tokens::tokens;
use super::vm::{Cause, Entry, Fault, MEMORY_LIMIT};
use crate::diag::{Code, Finding};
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
    text.char_indices().nth(LONGEST).map_or_else(|| text.into(), |(end, _)| format!("{}…", &text[..end]))
}

impl Script {
    /// `entry` is the function that was called, or `None` for the script's top level.
    pub(super) fn explain(&self, fault: Fault, entry: Option<Entry>) -> Finding {
        let at = fault.line.map_or_else(|| self.source.whole(), |line| self.source.line(line));
        let who = entry.map_or("the script".into(), |entry| format!("`{}`", entry.name()));
        let finding = match fault.cause {
            Cause::Error(message) => {
                let finding = Finding::new(Code::ScriptError, format!("{who} failed: {}", shortened(&message)));
                let line = at.excerpt().map_or("", |(line, _)| line);
                match tokens(line).find(|token| WITHHELD.contains(&token.text)) {
                    Some(name) if message.contains("nil") => finding.hint(format!(
                        "a script has no `{}`: it has no files, clock, network or processes, and its chance is `rng`",
                        name.text
                    )),
                    _ => finding,
                }
            }
            Cause::Steps => {
                Finding::limit(format!("{who} takes too many steps")).hint("look for a loop that never ends")
            }
            Cause::Depth => Finding::limit(format!("{who} nests its calls too deep: stack overflow"))
                .hint("look for a function that calls itself without end"),
            Cause::Memory => Finding::limit(format!("{who} needs more than {} MB of memory", MEMORY_LIMIT / MEGABYTE))
                .hint("look for a table or a string that grows without end"),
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

/// Adds to a finding's hint.
pub fn with_note(mut finding: Finding, note: String) -> Finding {
    finding.hint = Some(finding.hint.map_or_else(|| note.clone(), |hint| format!("{hint}; {note}")));
    finding
}
