//! Puts Luau's commonest errors in the designer's words.

use super::layout::TableLayout;
use super::spelling::{FIXED_ZONE, printed_field};
use crate::diag::{Code, Finding};
use crate::rules::sandbox::{Program, WriteKind};

/// Rewords a finding that comes from Luau itself. Luau gives only text, so that is matched.
pub fn reword(
    mut finding: Finding,
    program: &Program,
    layout: &TableLayout,
    is_strategy: bool,
) -> Finding {
    if finding.code != Code::ScriptError || finding.hint.is_some() {
        return finding;
    }
    if finding.message.contains("index nil") {
        return finding.hint(
            "`top`, `deal` and `pick` give nil when there is nothing, \
             and so does a note that is not set yet",
        );
    }
    if finding.message.contains("missing method") {
        return finding.hint(
            "a plain list is no zone: those that gamepress returns have only `where`, `count` and `sum`",
        );
    }
    if !finding.message.contains("readonly") {
        return finding;
    }
    let (message, hint) = if is_strategy {
        (
            "a strategy cannot change a note, a table or a global".into(),
            "a strategy changes nothing: let it work with locals of its own".into(),
        )
    } else {
        read_only(written_field(&finding, program), layout)
    };
    finding.message = message;
    finding.hint(hint)
}

/// The first field that the finding's line assigns to. Luau's error names neither table nor key.
fn written_field<'a>(finding: &Finding, program: &'a Program) -> Option<&'a str> {
    let line = finding.at.as_ref()?.line()?;
    let lines = program.source.text.split_inclusive('\n');
    let start: usize = lines.clone().take(line.checked_sub(1)?).map(str::len).sum();
    let end: usize = lines.take(line).map(str::len).sum();
    let write = program.outline.field_writes.iter().find(|write| {
        (start..end).contains(&write.at) && !matches!(write.kind, WriteKind::Function { .. })
    })?;
    Some(&write.name)
}

/// The message and the hint for a write to a frozen table.
fn read_only(field: Option<&str>, layout: &TableLayout) -> (String, String) {
    let Some(name) = field else {
        let message = "this changes a zone, or another table that is read-only";
        return (message.into(), FIXED_ZONE.into());
    };
    if layout.zones.iter().any(|zone| zone.place.name == name) {
        return (
            format!("`{name}` is a zone, and cannot be set"),
            FIXED_ZONE.into(),
        );
    }
    if layout.columns.iter().any(|column| column == name) {
        return printed_field(name);
    }
    let hint = "keep what changes in a note of another name, such as `game.round`";
    (format!("`{name}` cannot be changed"), hint.into())
}
