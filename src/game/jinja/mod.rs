//! Jinja as games use it: in templates, rulebooks, paths and counts.
//!
//! MiniJinja does the rendering. Two things are added around it:
//!
//! - A spreadsheet's cell prints as typed, but counts as a number where one is needed. MiniJinja's
//!   operators cannot be overloaded, so `prepare` rewrites each tag to pass its `operands` through
//!   filters, and `cells` replaces the filters and tests that compare.
//! - A stranger's template must end soon and in bounded memory. MiniJinja's fuel limits the steps,
//!   and `budget` limits the bytes.

mod budget;
mod cells;
mod faults;
mod filters;
mod operands;
mod scope;
mod tags;
mod tokens;

use std::borrow::Cow;
use std::io::Write;

use minijinja::value::ValueKind;
use minijinja::{AutoEscape, Environment, Error, ErrorKind, Template, UndefinedBehavior, Value};

pub use faults::{finding, innermost, line_to_blame};
pub use filters::QR_SCHEME;
pub use scope::{Scope, record_lookups};
pub use tags::{prepare, tag_bodies};

use super::Fields;
use crate::diag::{Code, Finding, Result};
use crate::files::TEXT_LIMIT;
use budget::TOO_MUCH_TEXT;
use scope::{ASSUMED_BLANK, LAST_MISSING};

/// The most steps of one rendering.
const FUEL: u64 = 3_000_000;
/// Jinja charges 10 for each level of includes, so this allows 32.
const RECURSION_LIMIT: usize = 330;

/// An environment with bounded work, in which printing an unknown name is an error. `escape` writes
/// each value.
pub fn environment(
    escape: fn(&str, &mut dyn std::fmt::Write) -> std::fmt::Result,
) -> Environment<'static> {
    let mut environment = Environment::new();
    environment.set_fuel(Some(FUEL));
    environment.set_recursion_limit(RECURSION_LIMIT);
    environment.set_undefined_behavior(UndefinedBehavior::SemiStrict);
    // Any mode but `None` makes macros and blocks mark their output as already escaped.
    environment.set_auto_escape_callback(|_| AutoEscape::Custom("text"));
    environment.set_formatter(move |out, _, value| {
        let text = &printed(value)?;
        // Escaping writes up to five letters for one.
        budget::spend(4 * text.bytes().filter(u8::is_ascii_punctuation).count())?;
        if value.is_safe() {
            out.write_str(text)?;
        } else {
            escape(text, out)?;
        }
        Ok(())
    });
    budget::add_counters(&mut environment);
    budget::count_filters(&mut environment);
    operands::add_filters(&mut environment);
    cells::add(&mut environment);
    filters::add(&mut environment);
    // `range` becomes `_range`, and so on: see `FUNCTIONS`.
    for name in operands::FUNCTIONS {
        let function = environment
            .globals()
            .find(|(known, _)| known == name)
            .map(|(_, function)| function);
        environment.remove_global(name);
        environment.add_global(format!("_{name}"), function.unwrap_or_default());
    }
    // Values are escaped anyway. Jinja's own filter would do it again, for HTML.
    environment.add_filter("escape", |value: Value| value);
    environment.add_filter("e", |value: Value| value);
    budget::bound_filters(&mut environment);
    environment
}

/// A value as text. A computed number prints as people write it: `3`, not `3.0`; `0.3`, not
/// `0.30000000000000004`.
fn printed(value: &Value) -> std::result::Result<Cow<'_, str>, Error> {
    if value.downcast_object_ref::<Scope>().is_some() {
        LAST_MISSING.set(None);
        return Err(Error::new(ErrorKind::UndefinedError, faults::WHOLE_TABLE));
    }
    budget::charge(value)?;
    Ok(match value.kind() {
        ValueKind::String => value.as_str().unwrap_or("").into(),
        ValueKind::None => "".into(),
        ValueKind::Bool => value.is_true().to_string().into(),
        ValueKind::Number => number_text(value).into(),
        _ => value.to_string().into(),
    })
}

/// A number as text, without the binary rounding error of a small float.
fn number_text(value: &Value) -> String {
    match f64::try_from(value.clone()) {
        Ok(number) if !value.is_integer() && number.abs() < 1e6 => {
            operands::number_value((number * 1e9).round() / 1e9).to_string()
        }
        _ => value.to_string(),
    }
}

/// Renders within the limits on steps and text. It fails with each finding and the error behind it.
///
/// Jinja stops at the first unknown name. To report the others too, the template is rendered again
/// with that name blank.
pub fn render(
    template: &Template,
    scope: Value,
) -> std::result::Result<String, Vec<(Finding, Error)>> {
    const MAX_FAULTS: usize = 8;
    let mut faults: Vec<(Finding, Error)> = Vec::new();
    let text = loop {
        let error = match render_once(template, scope.clone()) {
            Ok(text) => break text,
            Err(error) => error,
        };
        let missed =
            LAST_MISSING.with_borrow(|missed| missed.as_ref().map(|(name, _)| name.clone()));
        let fault = finding(&error);
        let is_unknown = fault.code == Code::UnknownField;
        // Any other fault of a later try may come from the blanks.
        if faults.is_empty() || is_unknown && missed.is_some() {
            faults.push((fault, error));
        }
        match missed {
            Some(name) if is_unknown && faults.len() < MAX_FAULTS => {
                ASSUMED_BLANK.with_borrow_mut(|names| names.push(name))
            }
            _ => break String::new(),
        }
    };
    ASSUMED_BLANK.with_borrow_mut(Vec::clear);
    if faults.is_empty() {
        Ok(text)
    } else {
        Err(faults)
    }
}

/// A buffer that refuses to grow past `TEXT_LIMIT`.
struct CappedWriter(Vec<u8>);

impl Write for CappedWriter {
    fn write(&mut self, bytes: &[u8]) -> std::io::Result<usize> {
        if self.0.len() + bytes.len() > TEXT_LIMIT {
            return Err(std::io::Error::other(TOO_MUCH_TEXT));
        }
        self.0.write(bytes)
    }

    fn flush(&mut self) -> std::io::Result<()> {
        Ok(())
    }
}

/// One attempt, with a fresh budget.
fn render_once(template: &Template, scope: Value) -> std::result::Result<String, Error> {
    budget::reset();
    LAST_MISSING.set(None);
    let mut out = CappedWriter(Vec::with_capacity(2048));
    // Once the budget is spent, look-ups fail. The budget's own error then replaces theirs.
    if let Err(error) = template.render_captured_to(scope, &mut out)
        && (!budget::is_spent() || innermost(&error).kind() == ErrorKind::WriteFailure)
    {
        return Err(error);
    }
    budget::spend(0)?;
    Ok(String::from_utf8(out.0).expect("Jinja writes only text"))
}

/// Fills in a short template of the game file, such as a path. Its findings have no place.
pub fn render_text(template: &str, names: &Fields) -> Result<String> {
    render_in(template, Scope::of(names.clone()))
}

/// Whether the latest `render_text` with `names` looked among those for a name that they lack.
pub fn missed_name_in(names: &Fields) -> bool {
    LAST_MISSING.with_borrow(|missed| {
        missed
            .as_ref()
            .is_some_and(|(_, scope)| scope.fields == *names)
    })
}

/// `render_text` with any scope.
pub fn render_in(template: &str, scope: Value) -> Result<String> {
    static PLAIN: std::sync::LazyLock<Environment> =
        std::sync::LazyLock::new(|| environment(|text, out| out.write_str(text)));
    if !template.contains('{') {
        return Ok(template.into());
    }
    let source = prepare(template, |text, _, out| out.push_str(text));
    let template = PLAIN
        .template_from_str(&source)
        .map_err(|error| finding(&error))?;
    render(&template, scope).map_err(|faults| faults.into_iter().map(|(fault, _)| fault).collect())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::Field;

    fn with_cells(template: &str) -> Result<String> {
        let cells = [
            ("id", "007"),
            ("Bonus Points", "+1"),
            ("price", "1.50"),
            ("cost", "3"),
            ("blank", ""),
            ("half", "0,5"),
            ("rare", "FALSE"),
            ("zero", "0.0"),
            ("rank", "A"),
            ("Range", "far"),
        ];
        render_text(
            template,
            &cells
                .into_iter()
                .map(|(name, cell)| (name, Field::Cell(cell.into())))
                .collect(),
        )
    }

    #[test]
    fn a_cell_prints_as_typed_and_counts_as_a_number() {
        for (template, expected) in [
            (
                "{{ id }} {{ bonus_points }} {{ price }} {{ cost }}",
                "007 +1 1.50 3",
            ),
            (
                "{{ rare }} {{ 'yes' if rare else 'no' }} {{ rare == 'FALSE' }}",
                "FALSE no true",
            ),
            (
                "{{ [bonus_points, 5] | max }} {{ [id, 10, blank] | sum }} {{ [10, id] | sort | \
                 first }}",
                "5 17 007",
            ),
            (
                "{{ bonus_points is gt(2) }} {{ id is odd }} {{ id in [7] }} {{ cost not in \
                 ['3'] }}",
                "false true true false",
            ),
            (
                "{{ 'y' if zero else 'n' }} {{ rank > 5 }} {{ rank < 'B' }} {{ blank | int }} {{ \
                 rank | int(9) }}",
                "n false true 0 9",
            ),
            (
                "{{ cost | length }} {{ cost + '!' }} {{ rank.lower() }} {{\u{a0}range }}{{ \
                 range(2) | length }}",
                "1 3! a far2",
            ),
            (
                "{% for c in id %}{{ c }}{% endfor %} a{#b {{ 'c' if dict }}",
                "007 a{#b ",
            ),
            (
                "{{ '★' * cost }} {{ (price | default(1)) * 2 }} {{ 1.5e1 - -id | abs }} {{ id \
                 is not defined == false }}",
                "★★★ 3 22 true",
            ),
            (
                "{{ id + 1 }} {{ price * 2 }} {{ -bonus_points }} {{ half + cost }} {{ blank + 1 \
                 }}",
                "8 3 -1 3.5 1",
            ),
            (
                "{{ id == 7 }} {{ id == '007' }} {{ cost == '3' }} {{ price > 2 }} {{ blank > 0 }}",
                "true true true false false",
            ),
            (
                "{{ -cost // 2 * 3 }} {{ 2 * cost ** 2 * -1 }} {{ 1e-1 * cost }} {{ 'a' 'b' * 2 \
                 ~ cost * 2 }} {{ '}}' }}",
                "-6 -18 0.3 abab6 }}",
            ),
            (
                "{% for (a, b) in [(rank, cost)] %}{{ [a, b][1:][0] }}{% endfor %} \
                 {% set a, b = rank, {'k': {'v': id}} %}\
                 {{ b.k.v[::-1] }} {% with (c, d) = (a, 2) %}{{ c * d }}{% endwith %} \
                 {{ 'a' in range | upper | lower }}",
                "3 700 AA true",
            ),
            (
                "{% set n = namespace(l=[]) %}{% for i in range(1500) %}\
                 {% set n.l = n.l + [i] %}{% endfor %}\
                 {{ n.l | select('odd') | map('string') | batch(2) | last | join('-') }} \
                 {{ 'a b'.split() | reverse | first }}",
                "1497-1499 b",
            ),
            (
                "{{ '#' ~ id }} {{ id | length }} {{ price | round }} {{- range(id) | length -}} ",
                "#007 3 27",
            ),
            (
                "{{ blank | default('-') }} {{ blank is defined }} {{ [id][cost - 3] }} {{ 0.1 + \
                 0.2 }}",
                "- false 007 0.3",
            ),
        ] {
            assert_eq!(with_cells(template).unwrap(), expected);
        }
    }

    #[test]
    fn faults_have_their_codes() {
        let doubling = "{% set n = namespace(s='ab') %}{% for _ in range(60) %}\
                        {% set n.s = n.s ~ n.s %}{% endfor %}";
        let endless =
            "{% for a in range(99999) %}{% for b in range(99999) %}{% endfor %}{% endfor %}";
        for (template, code) in [
            ("{{ cots }}", Code::UnknownField),
            ("{{ dict }}", Code::UnknownField),
            ("{{ cots | upper }}", Code::UnknownField),
            ("{{ cots + 1 }}", Code::UnknownField),
            ("{{ cost ", Code::InvalidFile),
            (doubling, Code::LimitExceeded),
            (endless, Code::LimitExceeded),
            (
                &doubling.replace("n.s ~ n.s", "n.s | upper ~ (n.s)"),
                Code::LimitExceeded,
            ),
            (
                &doubling.replace("n.s ~ n.s", "'%s%s' | format(n.s, n.s)"),
                Code::LimitExceeded,
            ),
            (
                &(doubling.replace("n.s ~ n.s", "[n.s, n.s]") + "{{ n.s }}"),
                Code::LimitExceeded,
            ),
            ("{{ [1] | batch(99999999999) }}", Code::LimitExceeded),
            ("{{ '%9999999999d' | format(1) }}", Code::LimitExceeded),
            ("{{ ([1] * 9999999999) | sum }}", Code::InvalidFile),
        ] {
            assert_eq!(
                with_cells(template)
                    .unwrap_err()
                    .iter()
                    .next()
                    .unwrap()
                    .code,
                code,
                "{template}"
            );
        }
    }
}
