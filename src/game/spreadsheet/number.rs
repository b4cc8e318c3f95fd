//! A workbook's numbers as its author sees them.
//!
//! ssfmt writes the digits, fractions and dates. The part of a format that applies, the sign,
//! `General` and `@` are handled here, since it misplaces or loses them.
//!
//! A format code has up to four sections between semicolons: for positive numbers, negative ones,
//! zero and text. A section may carry a condition such as `[>=100]` in place of that rule.

use super::date;
use super::grid::CellValue;
use crate::guard::guarded;

/// Excel's own limit.
const MAX_CODE_BYTES: usize = 255;
/// The ids below this are Excel's built-in formats.
const FIRST_CUSTOM_ID: u32 = 164;
/// A private-use character that stands where `General` or `@` puts the value.
const PLACEHOLDER: &str = "\u{e000}";

/// As the General format shows a number: `3`, not `3.0`, and to fifteen digits, which hides binary
/// rounding.
pub fn plain(number: f64) -> String {
    let rounded: f64 = format!("{number:.14e}").parse().unwrap_or(number);
    // Adding zero turns -0 into 0.
    (rounded + 0.0).to_string()
}

/// What holds for all of a workbook's formats.
#[derive(Clone, Copy, Default)]
pub struct Dialect {
    /// Whether dates count from 1904, as in Excel for old Macs.
    pub from_1904: bool,
    pub is_libreoffice: bool,
}

impl Dialect {
    /// LibreOffice alone declares General as the first custom format.
    pub fn of<'a>(from_1904: bool, mut formats: impl Iterator<Item = (u32, &'a str)>) -> Dialect {
        Dialect {
            from_1904,
            is_libreoffice: formats.any(|format| format == (FIRST_CUSTOM_ID, "General")),
        }
    }
}

/// One cell's number format.
#[derive(Clone, Copy)]
pub struct NumberFormat<'a> {
    /// Below `FIRST_CUSTOM_ID`, one of Excel's own.
    pub id: u32,
    pub code: &'a str,
    pub dialect: Dialect,
}

impl NumberFormat<'_> {
    /// A number or date as this format shows it, or as General does if the format cannot be
    /// applied.
    pub fn number(&self, value: f64) -> CellValue {
        let from_1904 = self.dialect.from_1904;
        // The standard leaves out the currency formats, and has a slip in one for times.
        let code = match (self.id, self.code) {
            (5 | 6, "" | "General") => "$#,##0;($#,##0)",
            (7 | 8, "" | "General") => "$#,##0.00;($#,##0.00)",
            (47, _) => "mm:ss.0",
            (_, code) => code,
        };
        let shown = if self.is_default_date() {
            date::iso(value, from_1904).map(|iso| CellValue::text(&iso))
        } else if ["", "General", "@"].contains(&code)
            || code.len() > MAX_CODE_BYTES
            || !value.is_finite()
        {
            None
        } else {
            let sections = sections(code);
            let (section, keeps_sign) = choose(&sections, value);
            guarded(|| section.show(value, keeps_sign, from_1904)).flatten()
        };
        shown.unwrap_or_else(|| CellValue::text(&plain(value)))
    }

    /// A text as this format shows it. One such as `"Sir "@` adds to the text.
    pub fn text(&self, text: &str) -> CellValue {
        let adds =
            self.code.matches('@').count() == 1 && (2..=MAX_CODE_BYTES).contains(&self.code.len());
        if adds
            && !text.is_empty()
            && let Some(section) = sections(self.code).pop()
            && let Some(Ok(words)) = guarded(|| ssfmt::format_default(0.0, &section.code))
            && words.matches(PLACEHOLDER).count() == 1
        {
            return CellValue::text(&words.replace(PLACEHOLDER, text));
        }
        CellValue::text(text)
    }

    pub fn is_date(&self) -> bool {
        self.is_default_date()
            || self.code.len() <= MAX_CODE_BYTES && sections(self.code)[0].is_date
    }

    /// Whether it is a date format that follows the reader's locale, rather than one that the
    /// author chose.
    fn is_default_date(&self) -> bool {
        matches!(self.id, 14 | 22 | 27..=36 | 50..=58)
            || self.code.starts_with("[$-F800]")
            || self.code.starts_with("[$-x-sysdate]")
            || self.dialect.is_libreoffice && date::is_libreoffice_default(self.code)
    }
}

/// One of the parts between a format's semicolons.
#[derive(Default)]
struct Section {
    /// Without its colour and condition.
    code: String,
    condition: Option<Condition>,
    has_colour: bool,
    is_date: bool,
    is_for_text: bool,
}

/// A test such as `[>=100]`.
struct Condition {
    operator: String,
    limit: f64,
}

impl Condition {
    fn holds(&self, value: f64) -> bool {
        self.operator.contains('<') && value < self.limit
            || self.operator.contains('>') && value > self.limit
            || self.operator.contains('=') && value == self.limit
    }
}

/// Splits a format code into its sections. There is always at least one.
fn sections(code: &str) -> Vec<Section> {
    let mut all = Vec::new();
    let mut section = Section::default();
    let mut rest = code;
    while let Some(first) = rest.chars().next() {
        let through = |close| rest[1..].find(close).map_or(rest.len(), |at| at + 2);
        let is_general = rest
            .get(..7)
            .is_some_and(|word| word.eq_ignore_ascii_case("general"));
        let length = match first {
            '"' => through('"'),
            '[' => through(']'),
            '\\' | '_' | '*' => rest.chars().take(2).map(char::len_utf8).sum(),
            _ if is_general => 7,
            _ => first.len_utf8(),
        };
        let (token, after) = rest.split_at(length);
        rest = after;
        let inside = token.trim_matches(['[', ']']);
        match first.to_ascii_lowercase() {
            ';' => all.push(std::mem::take(&mut section)),
            '[' if inside.starts_with(['<', '>', '=']) => {
                let number = inside.trim_start_matches(['<', '>', '=']);
                let operator = inside[..inside.len() - number.len()].to_owned();
                section.condition = number
                    .trim()
                    .parse()
                    .ok()
                    .map(|limit| Condition { operator, limit });
            }
            // A currency or a locale, then elapsed time, and else a colour.
            '[' if inside.starts_with('$') => section.code += token,
            '[' if inside.chars().all(|c| "hmsHMS".contains(c)) => {
                section.is_date = true;
                section.code += token;
            }
            '[' => section.has_colour = true,
            _ if is_general || first == '@' => {
                section.is_for_text |= first == '@';
                section.code += &format!("\"{PLACEHOLDER}\"");
            }
            letter => {
                section.is_date |= "ymdhs".contains(letter);
                section.code += token;
            }
        }
    }
    all.push(section);
    all
}

/// The section for a number, and whether a minus must still be put before it.
fn choose(sections: &[Section], value: f64) -> (&Section, bool) {
    let for_numbers = sections
        .iter()
        .take(3)
        .take_while(|section| !section.is_for_text)
        .count()
        .max(1);
    let sections = &sections[..for_numbers];
    if sections.iter().any(|section| section.condition.is_some()) {
        let applies = |section: &&Section| {
            section
                .condition
                .as_ref()
                .is_none_or(|test| test.holds(value))
        };
        let section = sections
            .iter()
            .find(applies)
            .unwrap_or(&sections[sections.len() - 1]);
        let is_for_negatives = section
            .condition
            .as_ref()
            .is_some_and(|test| test.limit <= 0.0 && !test.holds(1.0));
        let has_own_sign = section
            .code
            .trim_start_matches(['\\', '"'])
            .starts_with(['-', '(']);
        return (section, !is_for_negatives && !has_own_sign);
    }
    match sections {
        [_, _, zero] if value == 0.0 => (zero, false),
        // Colours are not printed, so where one alone marks a negative, the minus does.
        [positive, negative, ..] if value < 0.0 => (
            negative,
            negative.has_colour && negative.code == positive.code,
        ),
        _ => (&sections[0], true),
    }
}

impl Section {
    /// `value` as this section shows it. `None` if ssfmt cannot apply it.
    fn show(&self, value: f64, keeps_sign: bool, from_1904: bool) -> Option<CellValue> {
        if self.is_date {
            let date = date::formatted(value, &self.code, from_1904)?;
            return Some(CellValue::text(&date));
        }
        Some(CellValue::number(value, &self.digits(value, keeps_sign)?))
    }

    /// Formats the magnitude, and puts a minus before it if `keeps_sign` and it does not show as
    /// zero.
    fn digits(&self, value: f64, keeps_sign: bool) -> Option<String> {
        if self.code.is_empty() {
            return Some(String::new());
        }
        // 1.005 is stored a little short, and a spreadsheet still rounds it up.
        let nudged = if value.fract() == 0.0 {
            value.abs()
        } else {
            value.abs() * (1.0 + 2.0 * f64::EPSILON)
        };
        let mut shown = ssfmt::format_default(nudged, &self.code)
            .ok()?
            .replace(PLACEHOLDER, &plain(value.abs()));
        // `0.##` leaves Excel's point hanging after a whole number, where LibreOffice drops it.
        if self.code.contains(".#")
            && let Some(point) = shown.find('.')
            && !shown[point + 1..].starts_with(char::is_numeric)
        {
            shown.remove(point);
        }
        // Spaces only line up a column's digits.
        let shown = shown
            .split(' ')
            .filter(|word| !word.is_empty())
            .collect::<Vec<_>>()
            .join(" ");
        let is_negative = keeps_sign && value < 0.0 && shown.contains(|c| matches!(c, '1'..='9'));
        Some(if is_negative {
            format!("-{shown}")
        } else {
            shown
        })
    }
}
