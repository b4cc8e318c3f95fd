//! Reads `rules.phrases`: each phrase, and what kind of thing it is.

use crate::diag::{Code, Finding, Findings, Location, Result, suggest};
use crate::rules::phrases::{Pattern, PatternError};
use crate::rules::sandbox::{Program, Stack, StackIndex, Type, Value, Vm};

const MAX_PHRASES: usize = 10_000;
const KEYS: [&str; 3] = ["play", "on", "check"];
const USAGE: &str = "give it a function, `true` for a keyword, or `{ on = \"death\" }`";

pub struct Declaration {
    pub pattern: String,
    pub kind: PhraseKind,
    /// Whether it has a function to run. A trigger without one runs its effects.
    pub has_function: bool,
    pub has_check: bool,
    pub at: Location,
}

#[derive(Clone, Debug, PartialEq)]
pub enum PhraseKind {
    /// `piece:play(player)` runs it.
    Action,
    /// Only `piece:says` finds it.
    Keyword,
    /// `piece:play(player, on)` runs it.
    Trigger(String),
}

/// The phrases, in the order of their bytes. `None` if the script has none: a released script may
/// keep a table of its own under that name, which then holds nothing like a phrase.
pub fn read_declarations(vm: &Vm, program: &Program) -> Result<Option<Vec<Declaration>>> {
    let export = vm.export("phrases");
    if export.kind != Type::Table {
        return Ok(None);
    }
    let mut declarations = Vec::new();
    let mut findings = Findings::default();
    let mut has_phrase = false;
    vm.enter(|stack| {
        stack.push_slot(export.slot);
        let table = stack.top();
        for cursor in stack
            .sorted_cursors(table)
            .into_iter()
            .take(MAX_PHRASES + 1)
        {
            stack.set_top(table);
            stack.push_entry(table, cursor);
            has_phrase |= resembles_phrase(stack, table + 1);
            declarations.extend(findings.keep(read_one(stack, table + 1, program)));
        }
    });
    if !has_phrase && !findings.is_empty() {
        return Ok(None);
    }
    if declarations.len() > MAX_PHRASES {
        let finding = Finding::limit(format!("the script has over {MAX_PHRASES} phrases"));
        findings.push(
            finding
                .at(&program.locate(None))
                .hint("let slots stand for what differs"),
        );
    }
    findings.into_result(Some(declarations))
}

/// Whether the key at `key`, and the value above it, are surely meant as a phrase.
fn resembles_phrase(stack: &mut Stack, key: StackIndex) -> bool {
    let value = key + 1;
    let is_phrase = match stack.get(value) {
        Value::Boolean(true) | Value::Object(Type::Function, _) => true,
        Value::Object(Type::Table, _) => KEYS
            .iter()
            .any(|name| stack.push_named(value, name) != Type::Nil),
        _ => false,
    };
    let has_slot = stack.get(key).text().is_some_and(|text| text.contains('{'));
    stack.type_of(key) == Type::String && (is_phrase || has_slot)
}

fn read_one(stack: &mut Stack, key: StackIndex, program: &Program) -> Result<Declaration> {
    let value = key + 1;
    let Some(pattern) = stack.get(key).text().map(String::from) else {
        let message = "`rules.phrases` has a key that is not a phrase";
        let hint =
            "write each as `[\"Draw {n} card(s)\"] = function(game, player, piece, n) … end`";
        return Err(Finding::new(Code::ScriptError, message)
            .at(&program.locate(None))
            .hint(hint)
            .into());
    };
    let at = locate(program, &pattern);
    let refuse = |problem: &str, hint: &str| {
        let message = format!("the phrase \"{pattern}\" {problem}");
        Err(Finding::new(Code::ScriptError, message)
            .at(&at)
            .hint(hint)
            .into())
    };
    let mut kind = PhraseKind::Action;
    let mut has_function = false;
    let mut has_check = false;
    match stack.get(value) {
        Value::Boolean(true) => kind = PhraseKind::Keyword,
        Value::Object(Type::Function, _) => has_function = true,
        Value::Object(Type::Table, _) => {
            for (_, name, item) in stack.entries(value, 0) {
                let is_function = matches!(item, Value::Object(Type::Function, _));
                match (name.text().as_deref(), item.text()) {
                    (Some("on"), Some(on)) => kind = PhraseKind::Trigger(on.into()),
                    (Some("play"), _) if is_function => has_function = true,
                    (Some("check"), _) if is_function => has_check = true,
                    (Some(name), _) if !KEYS.contains(&name) => {
                        return refuse(&format!("has no key `{name}`"), &suggest(name, KEYS));
                    }
                    _ => {
                        let hint = "`on` is a string, and `play` and `check` are functions";
                        return refuse("has a key with the wrong sort of value", hint);
                    }
                }
            }
            if kind == PhraseKind::Action && !has_function {
                if !has_check {
                    return refuse("does nothing", USAGE);
                }
                kind = PhraseKind::Keyword;
            }
        }
        other => return refuse(&format!("is given {}", other.describe()), USAGE),
    }
    Ok(Declaration {
        pattern,
        kind,
        has_function,
        has_check,
        at,
    })
}

/// Where the script spells a phrase out, or else the whole script.
fn locate(program: &Program, pattern: &str) -> Location {
    let source = &program.source;
    let is_key = |start: &usize| {
        let before = &source.text[..*start];
        let after = &source.text[start + pattern.len()..];
        before.ends_with("[\"") && after.starts_with("\"]")
            || before.ends_with("['") && after.starts_with("']")
    };
    let mut starts = source.text.match_indices(pattern).map(|(start, _)| start);
    match starts.find(is_key).or_else(|| source.text.find(pattern)) {
        Some(start) => source.span(start..start + pattern.len()),
        None => source.whole(),
    }
}

impl Declaration {
    pub fn parse(&self) -> Result<Pattern> {
        let pattern = Pattern::parse(&self.pattern)
            .map_err(|error| malformed(&self.pattern, error, Code::ScriptError, &self.at))?;
        if matches!(self.kind, PhraseKind::Trigger(_))
            && !self.has_function
            && !pattern.has_effect()
        {
            let message = format!(
                "the phrase \"{}\" has an `on`, and nothing to run",
                self.pattern
            );
            let hint = "give it an {effect}, or a function as `play`";
            return Err(Finding::new(Code::ScriptError, message)
                .at(&self.at)
                .hint(hint)
                .into());
        }
        Ok(pattern)
    }
}

/// The finding for a phrase or an alias that cannot be read. `code` is for all but a limit.
pub fn malformed(pattern: &str, error: PatternError, code: Code, at: &Location) -> Findings {
    let pattern = crate::rules::sandbox::truncate(pattern);
    let finding = match error {
        PatternError::Invalid(problem) => {
            let hint = "write it like \"Draw {n} card(s)\"; a backslash before a bracket or a \
                        brace makes it plain text";
            Finding::new(code, format!("the phrase \"{pattern}\" {problem}")).hint(hint)
        }
        PatternError::Limit(limit) => Finding::limit(format!("the phrase \"{pattern}\" {limit}"))
            .hint("make several simpler phrases of it"),
    };
    finding.at(at).into()
}
