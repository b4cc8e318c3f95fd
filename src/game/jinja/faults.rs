//! Jinja's errors as findings.

use minijinja::{Error, ErrorKind};

use super::FUEL;
use super::budget::{ENDLESS, TOO_DEEP, TOO_MUCH_TEXT};
use super::scope::LAST_MISSING;
use crate::diag::{Code, Finding, suggest};

/// The detail of the error for printing a table.
pub const WHOLE_TABLE: &str = "table";

/// The root cause. An error from an included file lies inside the error of the file that includes
/// it.
pub fn innermost(error: &Error) -> &Error {
    let inner = std::iter::successors(Some(error as &dyn std::error::Error), |error| {
        error.source()
    });
    inner
        .filter_map(|error| error.downcast_ref::<Error>())
        .last()
        .unwrap_or(error)
}

/// An error's line in `template`. A tag that is not closed is noticed only further on, so for that it
/// is the line where the tag opens.
pub fn line_to_blame(error: &Error, template: &str) -> Option<usize> {
    let noticed = error.line()?;
    if error.kind() != ErrorKind::SyntaxError || template.contains("endraw") {
        return Some(noticed);
    }
    let mut open = None;
    let mut line = 1;
    for pair in template.as_bytes().windows(2) {
        match (pair, open) {
            ([b'\n', _], _) if line == noticed => break,
            ([b'\n', _], _) => line += 1,
            (b"{{", None) => open = Some((b"}}", line)),
            (b"{%", None) => open = Some((b"%}", line)),
            (b"{#", None) => open = Some((b"#}", line)),
            (_, Some((end, _))) if pair == end => open = None,
            (b"{{" | b"{%", Some((end, _))) if end != b"#}" => break,
            _ => {}
        }
    }
    Some(open.map_or(noticed, |(_, line)| line))
}

/// Explains an error that rendering just gave on this thread.
pub fn finding(error: &Error) -> Finding {
    let error = innermost(error);
    let detail = error
        .detail()
        .map_or_else(|| error.kind().to_string(), String::from);
    match error.kind() {
        ErrorKind::UndefinedError if detail == WHOLE_TABLE => {
            let message = "the template prints a whole table, where a field was probably meant";
            let hint = "add a column of that name, \
                        or print one of the table's keys, as in `rules.size`";
            Finding::new(Code::UnknownField, message).hint(hint)
        }
        ErrorKind::UndefinedError => unknown_name(),
        ErrorKind::OutOfFuel => {
            Finding::limit(format!("the template takes more than {FUEL} steps"))
                .hint("shorten its loops")
        }
        ErrorKind::WriteFailure => Finding::limit(TOO_MUCH_TEXT).hint("shorten its loops"),
        _ if detail == TOO_DEEP || detail == ENDLESS => {
            Finding::limit(detail).hint("keep the values in one flat list")
        }
        // MiniJinja has no kinds of error for its own limits, only these words.
        _ if detail.contains("recursion limit") => {
            Finding::limit("includes or macros are nested more than 32 deep")
                .hint("see whether one of them includes itself")
        }
        _ if detail.contains("too many elements") || detail.contains("too large") => {
            Finding::limit(format!("the template asks for too much: {detail}"))
                .hint("shorten its loops and tags")
        }
        ErrorKind::SyntaxError => {
            let hint = "close each {{ with }}, each {% if %} with {% endif %} \
                        and each {% for %} with {% endfor %}";
            Finding::invalid(format!("a Jinja tag is malformed: {detail}")).hint(hint)
        }
        _ => Finding::invalid(format!("a Jinja tag fails: {detail}"))
            .hint("check the tag and the values that it uses"),
    }
}

/// The finding for an undefined value, with the name that was last looked up in vain, if any.
fn unknown_name() -> Finding {
    let Some((name, scope)) = LAST_MISSING.take() else {
        let message = "the template uses a value that does not exist";
        let hint = "check the names on this line, or give a fallback with `| default(\"…\")`";
        return Finding::new(Code::UnknownField, message).hint(hint);
    };
    let mut known = indexmap::IndexSet::new();
    known.extend(scope.fields.iter().map(|(name, _)| name));
    known.extend(scope.blank.iter().map(String::as_str));
    known.extend(scope.shared.iter().map(|(name, _)| *name));
    let message = format!("the template uses `{name}`, which no row or table has");
    Finding::new(Code::UnknownField, message).hint(suggest(&name, known))
}
