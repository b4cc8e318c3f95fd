//! Reads `rules.lines`, in which a script words the log's line for a verb.
//!
//! A released script may keep a table of its own under that name, so nothing in it is ever an
//! error: an entry of another shape is passed over.

use std::sync::Arc;

use crate::game::Game;
use crate::rules::narration::LogStyle;
use crate::rules::sandbox::{Stack, StackIndex, Type, Value, Vm};
use crate::rules::wording::ScriptedLine;

const MAX_LINE_BYTES: usize = 500;

pub fn log_style(game: &Game, vm: &Vm) -> LogStyle {
    let mut style = LogStyle {
        kinds: game.components.iter().map(|own| own.kind).collect(),
        ..LogStyle::default()
    };
    let export = vm.export("lines");
    if export.kind != Type::Table {
        return style;
    }
    vm.enter(|stack| {
        stack.push_slot(export.slot);
        let table = stack.top();
        for cursor in stack.sorted_cursors(table) {
            stack.set_top(table);
            stack.push_entry(table, cursor);
            if let Some(verb) = text_of(stack.get(table + 1))
                && let Some(line) = read_line(stack, table + 2)
            {
                style.lines.insert(verb, Arc::new(line));
            }
        }
    });
    style
}

/// A string, or a table of them by language.
fn read_line(stack: &Stack, index: StackIndex) -> Option<ScriptedLine> {
    let mut texts = Vec::new();
    if stack.type_of(index) == Type::Table {
        for (_, code, text) in stack.entries(index, 0) {
            texts.push((Some(text_of(code)?.to_lowercase()), text_of(text)?));
        }
    } else {
        texts.push((None, text_of(stack.get(index))?));
    }
    (!texts.is_empty()).then_some(ScriptedLine { texts })
}

fn text_of(value: Value) -> Option<String> {
    match value {
        Value::String(bytes) if bytes.len() <= MAX_LINE_BYTES => {
            Some(String::from_utf8_lossy(bytes).replace(char::is_control, " "))
        }
        _ => None,
    }
}
