//! Jinja as games use it: in templates, rulebooks, paths and counts.

mod budget;
mod cells;
mod operands;
mod tags;

use std::borrow::Cow;
use std::cell::RefCell;
use std::io::Write;
use std::sync::Arc;

use minijinja::value::{Enumerator, Object, ObjectRepr, ValueKind};
use minijinja::{AutoEscape, Environment, Error, ErrorKind, Template, UndefinedBehavior, Value};

pub use tags::prepare;

use super::{Field, Fields, same_name};
use crate::diag::{Code, Finding, Result, suggest};
use crate::files::TEXT_LIMIT;
use budget::TOO_MUCH_TEXT;

/// The most steps of one rendering.
const FUEL: u64 = 3_000_000;
/// Jinja charges 10 for each level of includes, so this allows 32.
const RECURSION: usize = 330;

thread_local! {
    /// The last name that was looked up in vain, and where. Jinja's own error does not say.
    static MISSED: RefCell<Option<(String, Arc<Scope>)>> = const { RefCell::new(None) };
/// Unknown names that count as blank, while a template is tried again to find its other unknown names.
static FORGIVEN: RefCell<Vec<String>> = const { RefCell::new(Vec::new()) };
}

/// An environment with bounded work, in which printing an unknown name is an error. `escape` writes each value.
pub fn environment(escape: fn(&str, &mut dyn std::fmt::Write) -> std::fmt::Result) -> Environment<'static> {
    let mut environment = Environment::new();
    environment.set_fuel(Some(FUEL));
    environment.set_recursion_limit(RECURSION);
    environment.set_undefined_behavior(UndefinedBehavior::SemiStrict);
    // Any mode but `None` makes macros and blocks mark their output as already escaped.
    environment.set_auto_escape_callback(|_| AutoEscape::Custom("text"));
    environment.set_formatter(move |out, _, value| {
        let text = &printed(value)?;
        if value.is_safe() { out.write_str(text) } else { escape(text, out) }.map_err(Error::from)
    });
    operands::add_filters(&mut environment);
    cells::add(&mut environment);
    for name in operands::FUNCTIONS {
        let function = environment.globals().find(|(known, _)| known == name).map(|(_, function)| function);
        environment.remove_global(name);
        environment.add_global(format!("_{name}"), function.unwrap_or_default());
    }
    // Values are escaped anyway. Jinja's own filter would do it again, for HTML.
    environment.add_filter("escape", |value: Value| value);
    environment.add_filter("e", |value: Value| value);
    budget::bound_filters(&mut environment);
    environment
}

/// A value as text. A computed number prints as people write it: `3`, not `3.0`; `0.3`, not `0.30000000000000004`.
fn printed(value: &Value) -> std::result::Result<Cow<'_, str>, Error> {
    if value.downcast_object_ref::<Scope>().is_some() {
        MISSED.set(None);
        return Err(Error::new(ErrorKind::UndefinedError, "table"));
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

fn number_text(value: &Value) -> String {
    match f64::try_from(value.clone()) {
        Ok(number) if !value.is_integer() && number.abs() < 1e6 => {
            operands::number_value((number * 1e9).round() / 1e9).to_string()
        }
        _ => value.to_string(),
    }
}

/// The names that a template sees, or a table among them.
#[derive(Clone, Debug, Default)]
pub struct Scope {
    pub fields: Fields,
    /// Fields that other rows have, and that are blank here.
    pub blank: Arc<[String]>,
    /// Values made once for many rows. A field of the same name wins.
    pub shared: Vec<(&'static str, Value)>,
}

impl Object for Scope {
    fn get_value(self: &Arc<Self>, key: &Value) -> Option<Value> {
        let name = key.as_str().map_or_else(|| key.to_string().into(), Cow::Borrowed);
        let shared = || self.shared.iter().find(|(known, _)| *known == name).map(|(_, value)| value.clone());
        let blank = || self.blank.iter().any(|known| same_name(known, &name)).then(|| Value::from(""));
        let forgiven =
            || FORGIVEN.with_borrow(|names| names.iter().any(|known| *known == name).then(|| Value::from("")));
        // Jinja looks here for its own functions too.
        let is_function = name.strip_prefix('_').is_some_and(|name| operands::FUNCTIONS.contains(&name));
        let found = self.fields.get(&name).map(value).or_else(shared).or_else(blank).or_else(forgiven);
        if found.is_none() && !is_function {
            MISSED.set(Some((name.into_owned(), self.clone())));
        }
        found
    }

    fn enumerate(self: &Arc<Self>) -> Enumerator {
        Enumerator::Values(self.fields.iter().map(|(name, _)| name.into()).collect())
    }
}

impl Scope {
    pub fn of(fields: Fields) -> Value {
        Value::from_object(Scope { fields, ..Scope::default() })
    }
}

/// Prints as typed, and is true or false in a test.
#[derive(Debug)]
struct Tick(bool);

impl Object for Tick {
    fn repr(self: &Arc<Self>) -> ObjectRepr {
        ObjectRepr::Plain
    }

    fn is_true(self: &Arc<Self>) -> bool {
        self.0
    }

    fn render(self: &Arc<Self>, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str(if self.0 { "TRUE" } else { "FALSE" })
    }
}

pub fn value(field: &Field) -> Value {
    match field {
        Field::Text(text) => text.as_str().into(),
        // A spreadsheet saves a ticked box this way.
        Field::Cell(text) if text == "TRUE" || text == "FALSE" => Value::from_object(Tick(text == "TRUE")),
        Field::Cell(text) => {
            let number = field.number().map(operands::number_value);
            number.filter(|number| number_text(number) == *text).unwrap_or_else(|| text.as_str().into())
        }
        Field::Int(int) => (*int).into(),
        Field::Float(float) => (*float).into(),
        Field::Bool(flag) => (*flag).into(),
        Field::List(items) => items.iter().map(value).collect(),
        Field::Table(fields) => Scope::of(fields.clone()),
        Field::Picture(picture) => picture.reference().into(),
    }
}

/// Renders within the limits on steps and text. It fails with each fault that it meets, and the error behind it.
pub fn render(template: &Template, scope: Value) -> std::result::Result<String, Vec<(Finding, Error)>> {
    const MOST_FAULTS: usize = 8;
    let mut faults: Vec<(Finding, Error)> = Vec::new();
    let text = loop {
        let error = match render_once(template, scope.clone()) {
            Ok(text) => break text,
            Err(error) => error,
        };
        let (missed, fault) =
            (MISSED.with_borrow(|missed| missed.as_ref().map(|(name, _)| name.clone())), finding(&error));
        let is_unknown = fault.code == Code::UnknownField;
        // Any other fault of a later try may come from the blanks.
        if faults.is_empty() || is_unknown && missed.is_some() {
            faults.push((fault, error));
        }
        match missed.filter(|_| is_unknown && faults.len() < MOST_FAULTS) {
            Some(name) => FORGIVEN.with_borrow_mut(|names| names.push(name)),
            None => break String::new(),
        }
    };
    FORGIVEN.with_borrow_mut(Vec::clear);
    if faults.is_empty() { Ok(text) } else { Err(faults) }
}

fn render_once(template: &Template, scope: Value) -> std::result::Result<String, Error> {
    struct Capped(Vec<u8>);
    impl Write for Capped {
        fn write(&mut self, bytes: &[u8]) -> std::io::Result<usize> {
            if self.0.len() + bytes.len() > TEXT_LIMIT {
                Err(std::io::Error::other(TOO_MUCH_TEXT))
            } else {
                self.0.write(bytes)
            }
        }
        fn flush(&mut self) -> std::io::Result<()> {
            Ok(())
        }
    }
    budget::reset();
    MISSED.set(None);
    let mut out = Capped(Vec::with_capacity(2048));
    template.render_captured_to(scope, &mut out)?;
    Ok(String::from_utf8(out.0).expect("Jinja writes only text"))
}

/// Fills in a short template of the game file, such as a path. Its findings have no place.
pub fn render_text(template: &str, names: &Fields) -> Result<String> {
    render_in(template, Scope::of(names.clone()))
}

pub fn render_in(template: &str, scope: Value) -> Result<String> {
    static PLAIN: std::sync::LazyLock<Environment> =
        std::sync::LazyLock::new(|| environment(|text, out| out.write_str(text)));
    if !template.contains('{') {
        return Ok(template.into());
    }
    let source = prepare(template, |text, _, out| out.push_str(text));
    let template = PLAIN.template_from_str(&source).map_err(|error| finding(&error))?;
    render(&template, scope).map_err(|faults| faults.into_iter().map(|(fault, _)| fault).collect())
}

/// An error from an included file lies inside the error of the file that includes it.
pub fn innermost(error: &Error) -> &Error {
    let inner = std::iter::successors(Some(error as &dyn std::error::Error), |error| error.source());
    inner.filter_map(|error| error.downcast_ref::<Error>()).last().unwrap_or(error)
}

/// Explains an error that rendering just gave on this thread.
pub fn finding(error: &Error) -> Finding {
    let error = innermost(error);
    let detail = error.detail().map_or_else(|| error.kind().to_string(), String::from);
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

#[cfg(test)]
mod tests {
    use super::*;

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
        render_text(template, &cells.into_iter().map(|(name, cell)| (name, Field::Cell(cell.into()))).collect())
    }

    #[test]
    fn a_cell_prints_as_typed_and_counts_as_a_number() {
        for (template, expected) in [
            ("{{ id }} {{ bonus_points }} {{ price }} {{ cost }}", "007 +1 1.50 3"),
            ("{{ rare }} {{ 'yes' if rare else 'no' }} {{ rare == 'FALSE' }}", "FALSE no true"),
            ("{{ [bonus_points, 5] | max }} {{ [id, 10, blank] | sum }} {{ [10, id] | sort | first }}", "5 17 007"),
            (
                "{{ bonus_points is gt(2) }} {{ id is odd }} {{ id in [7] }} {{ cost not in ['3'] }}",
                "false true true false",
            ),
            (
                "{{ 'y' if zero else 'n' }} {{ rank > 5 }} {{ rank < 'B' }} {{ blank | int }} {{ rank | int(9) }}",
                "n false true 0 9",
            ),
            (
                "{{ cost | length }} {{ cost + '!' }} {{ rank.lower() }} {{\u{a0}range }}{{ range(2) | length }}",
                "1 3! a far2",
            ),
            ("{% for c in id %}{{ c }}{% endfor %} a{#b {{ 'c' if dict }}", "007 a{#b "),
            (
                "{{ '★' * cost }} {{ (price | default(1)) * 2 }} {{ 1.5e1 - -id | abs }} {{ id is not defined == false }}",
                "★★★ 3 22 true",
            ),
            ("{{ id + 1 }} {{ price * 2 }} {{ -bonus_points }} {{ half + cost }} {{ blank + 1 }}", "8 3 -1 3.5 1"),
            (
                "{{ id == 7 }} {{ id == '007' }} {{ cost == '3' }} {{ price > 2 }} {{ blank > 0 }}",
                "true true true false false",
            ),
            ("{{ '#' ~ id }} {{ id | length }} {{ price | round }} {{- range(id) | length -}} ", "#007 3 27"),
            (
                "{{ blank | default('-') }} {{ blank is defined }} {{ [id][cost - 3] }} {{ 0.1 + 0.2 }}",
                "- false 007 0.3",
            ),
        ] {
            assert_eq!(with_cells(template).unwrap(), expected);
        }
    }

    #[test]
    fn faults_have_their_codes() {
        let doubling = "{% set n = namespace(s='ab') %}{% for _ in range(60) %}{% set n.s = n.s ~ n.s %}{% endfor %}";
        let endless = "{% for a in range(99999) %}{% for b in range(99999) %}{% endfor %}{% endfor %}";
        for (template, code) in [
            ("{{ cots }}", Code::UnknownField),
            ("{{ dict }}", Code::UnknownField),
            ("{{ cots | upper }}", Code::UnknownField),
            ("{{ cots + 1 }}", Code::UnknownField),
            ("{{ cost ", Code::InvalidFile),
            (doubling, Code::LimitExceeded),
            (endless, Code::LimitExceeded),
            (&doubling.replace("n.s ~ n.s", "n.s | upper ~ (n.s)"), Code::LimitExceeded),
            (&doubling.replace("n.s ~ n.s", "'%s%s' | format(n.s, n.s)"), Code::LimitExceeded),
            (&(doubling.replace("n.s ~ n.s", "[n.s, n.s]") + "{{ n.s }}"), Code::LimitExceeded),
            ("{{ [1] | batch(99999999999) }}", Code::LimitExceeded),
            ("{{ '%9999999999d' | format(1) }}", Code::LimitExceeded),
            ("{{ ([1] * 9999999999) | sum }}", Code::InvalidFile),
        ] {
            assert_eq!(with_cells(template).unwrap_err().iter().next().unwrap().code, code, "{template}");
        }
    }
}
