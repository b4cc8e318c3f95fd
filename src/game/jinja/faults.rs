//! Jinja's errors as findings.

use minijinja::{Error, ErrorKind};

use super::FUEL;
use super::budget::{ENDLESS, TOO_DEEP, TOO_MUCH_TEXT};
use super::scope::MISSED;
use crate::diag::{Code, Finding, suggest};

/// An error from an included file lies inside the error of the file that includes it.
pub fn innermost(error: &Error) -> &Error {
    let inner = std::iter::successors(Some(error as &dyn std::error::Error), |error| {
        error.source()
    });
    inner
        .filter_map(|error| error.downcast_ref::<Error>())
        .last()
        .unwrap_or(error)
}

/// Explains an error that rendering just gave on this thread.
pub fn finding(error: &Error) -> Finding {
    let error = innermost(error);
    let detail = error
        .detail()
        .map_or_else(|| error.kind().to_string(), String::from);
    match error.kind() {
        ErrorKind::UndefinedError if detail == "table" => {
            Finding::new(Code::UnknownField, "the template prints a whole table, where a field was probably meant")
                .hint("add a column of that name, or print one of the table's keys, as in `rules.size`")
        }
        ErrorKind::UndefinedError => match MISSED.take() {
            Some((name, scope)) => {
                let fields = scope.fields.iter().map(|(name, _)| name).chain(scope.blank.iter().map(String::as_str));
                let known: indexmap::IndexSet<&str> =
                    fields.chain(scope.shared.iter().map(|(name, _)| *name)).collect();
                Finding::new(Code::UnknownField, format!("the template uses `{name}`, which no row or table has"))
                    .hint(suggest(&name, known))
            }
            None => Finding::new(Code::UnknownField, "the template uses a value that does not exist")
                .hint("check the names on this line, or give a fallback with `| default(\"…\")`"),
        },
        ErrorKind::OutOfFuel => {
            Finding::limit(format!("the template takes more than {FUEL} steps")).hint("shorten its loops")
        }
        ErrorKind::WriteFailure => Finding::limit(TOO_MUCH_TEXT).hint("shorten its loops"),
        _ if detail == TOO_DEEP || detail == ENDLESS => Finding::limit(detail).hint("keep the values in one flat list"),
        _ if detail.contains("recursion limit") => Finding::limit("includes or macros are nested more than 32 deep")
            .hint("see whether one of them includes itself"),
        _ if detail.contains("too many elements") || detail.contains("too large") => {
            Finding::limit(format!("the template asks for too much: {detail}")).hint("shorten its loops and tags")
        }
        ErrorKind::SyntaxError => Finding::invalid(format!("a Jinja tag is malformed: {detail}"))
            .hint("close each {{ with }}, each {% if %} with {% endif %} and each {% for %} with {% endfor %}"),
        _ => Finding::invalid(format!("a Jinja tag fails: {detail}")).hint("check the tag and the values that it uses"),
    }
}
