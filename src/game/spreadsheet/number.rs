//! A workbook's numbers as its author sees them.

/// As the General format shows a number: `3`, not `3.0`, and to fifteen digits, which hides binary rounding.
pub fn plain(number: f64) -> String {
    let rounded: f64 = format!("{number:.14e}").parse().unwrap_or(number);
    (rounded + 0.0).to_string()
}

/// Follows a format such as `000`, `0.00`, `0%` or `+0;-0`. Thousands are not grouped, so that the cell stays a number.
pub fn formatted(number: f64, format: &str) -> String {
    let sections: Vec<&str> = format.split(';').take(3).collect();
    let (section, sign) = match sections[..] {
        [_, _, zero] if number == 0.0 && zero.contains('0') => (zero, ""),
        [_, negative, ..] if number < 0.0 && negative.contains(['-', '−', '(']) => (negative, ""),
        _ => (sections[0], if number < 0.0 { "-" } else { "" }),
    };
    let Some(Pattern { before, digits, after, percent }) = Pattern::parse(section) else { return plain(number) };
    let (whole, fraction) = digits.split_once('.').unwrap_or((&digits, ""));
    let scale = 10f64.powi(fraction.len() as i32);
    let scaled = number.abs() * if percent { 100.0 } else { 1.0 } * scale;
    // Spreadsheets round a half away from zero, where `format!` would round it to even.
    let rounded = plain(scaled).parse().unwrap_or(scaled).round() / scale;
    let text = format!("{rounded:.*}", fraction.len());
    let (units, decimals) = text.split_once('.').unwrap_or((&text, ""));
    let decimals = format!("{:0<1$}", decimals.trim_end_matches('0'), fraction.matches('0').count());
    let point = if decimals.is_empty() { "" } else { "." };
    format!("{sign}{before}{units:0>0$}{point}{decimals}{after}", whole.matches('0').count())
}

#[derive(Default)]
struct Pattern {
    before: String,
    digits: String,
    after: String,
    percent: bool,
}

impl Pattern {
    /// `None` for General, text, fractions, exponents, conditions and all else that is more than digits between words.
    fn parse(section: &str) -> Option<Pattern> {
        let mut pattern = Pattern::default();
        let mut letters = Some(section).filter(|section| section.len() < 100)?.chars();
        while let Some(letter) = letters.next() {
            let literal: String = match letter {
                '0' | '#' | '?' | '.' if pattern.after.is_empty() => {
                    pattern.digits.push(letter);
                    continue;
                }
                ',' if letters.as_str().starts_with(['0', '#']) => continue,
                '_' | '*' => letters.next().map(|_| String::new())?,
                '\\' => letters.next()?.into(),
                '"' => letters.by_ref().take_while(|&c| c != '"').collect(),
                '[' if letters.as_str().starts_with(['<', '>', '=']) => return None,
                '[' => {
                    let inside: String = letters.by_ref().take_while(|&c| c != ']').collect();
                    inside.strip_prefix('$').and_then(|currency| currency.split('-').next()).unwrap_or_default().into()
                }
                _ if letter.is_ascii_alphanumeric() || "#?.,/@".contains(letter) => return None,
                _ => letter.into(),
            };
            pattern.percent |= letter == '%';
            if pattern.digits.is_empty() { pattern.before += &literal } else { pattern.after += &literal }
        }
        Some(pattern).filter(|pattern| !pattern.digits.is_empty())
    }
}

/// `1:30`, or `1:30:15` if there are seconds.
pub fn clock(hours: u64, minutes: u64, seconds: u64) -> String {
    if seconds == 0 { format!("{hours}:{minutes:02}") } else { format!("{hours}:{minutes:02}:{seconds:02}") }
}

/// `2024-03-01T09:30:00` as `2024-03-01 09:30`, and without the time at midnight.
pub fn tidy_date(iso: &str) -> String {
    let (day, time) = iso.split_once('T').unwrap_or((iso, ""));
    match time.get(..8).map(|time| time.strip_suffix(":00").unwrap_or(time)) {
        None | Some("00:00") => day.into(),
        Some(time) => format!("{day} {time}"),
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn numbers_read_as_the_workbook_shows_them() {
        for (number, format, shown) in [
            (3.0, "General", "3"),
            (-0.0, "General", "0"),
            (0.1 + 0.2, "General", "0.3"),
            (7.0, "000", "007"),
            (1.5, "0.00", "1.50"),
            (1.005, "0.00", "1.01"),
            (2.5, "0", "3"),
            (2.0, "0.##", "2"),
            (0.07, "0%", "7%"),
            (-0.125, "0.0%", "-12.5%"),
            (1.0, "\\+0;\\-0;0", "+1"),
            (-1.0, "+0;-0;0", "-1"),
            (0.0, "+0;-0;0", "0"),
            (-4.0, "0;[Red]0", "-4"),
            (1200.0, "#,##0", "1200"),
            (1200.0, "\"$\"#,##0_);(\"$\"#,##0)", "$1200"),
            (5.0, "0\\ [$€-407]", "5 €"),
            (0.5, "# ?/?", "0.5"),
            (1234.0, "0.00E+00", "1234"),
            (12.0, "@", "12"),
        ] {
            assert_eq!(super::formatted(number, format), shown, "{format}");
        }
    }
}
