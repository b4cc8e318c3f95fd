//! Dates and times, which a workbook keeps as days since the end of 1899.
//!
//! A format that the author chose is applied by ssfmt. A default one, which would depend on who
//! opens the file, becomes ISO 8601.

use ssfmt::{DateSystem, FormatOptions, Locale};

/// After this many days the calendar repeats, weekdays too.
const FOUR_CENTURIES: f64 = 146_097.0;
/// The serial numbers of the first day of the years 1 and 10000.
const YEAR_1: f64 = -693_593.0;
const YEAR_10000: f64 = 2_958_466.0;

/// Each language's Windows id, its months, and its days from Sunday.
const LANGUAGES: [(u32, &str, &str); 7] = [
    (
        0x02,
        "януари февруари март април май юни юли август септември октомври ноември декември",
        "неделя понеделник вторник сряда четвъртък петък събота",
    ),
    (
        0x07,
        "Januar Februar März April Mai Juni Juli August September Oktober November Dezember",
        "Sonntag Montag Dienstag Mittwoch Donnerstag Freitag Samstag",
    ),
    (
        0x0a,
        "enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre",
        "domingo lunes martes miércoles jueves viernes sábado",
    ),
    (
        0x0c,
        "janvier février mars avril mai juin juillet août septembre octobre novembre décembre",
        "dimanche lundi mardi mercredi jeudi vendredi samedi",
    ),
    (
        0x10,
        "gennaio febbraio marzo aprile maggio giugno luglio agosto settembre ottobre novembre \
         dicembre",
        "domenica lunedì martedì mercoledì giovedì venerdì sabato",
    ),
    (
        0x16,
        "janeiro fevereiro março abril maio junho julho agosto setembro outubro novembro dezembro",
        "domingo segunda-feira terça-feira quarta-feira quinta-feira sexta-feira sábado",
    ),
    (
        RUSSIAN,
        "Январь Февраль Март Апрель Май Июнь Июль Август Сентябрь Октябрь Ноябрь Декабрь",
        "воскресенье понедельник вторник среда четверг пятница суббота",
    ),
];
const RUSSIAN: u32 = 0x19;
/// The genitive, which Russian uses after a day.
const RUSSIAN_AFTER_A_DAY: &str =
    "января февраля марта апреля мая июня июля августа сентября октября ноября декабря";

/// `days` in the one-part format `code`. `None` if they are no date.
pub fn formatted(days: f64, code: &str, from_1904: bool) -> Option<String> {
    let date_system = if from_1904 {
        DateSystem::Date1904
    } else {
        DateSystem::Date1900
    };
    // A slash stands for the language's own separator.
    let has_points = ["[$-407]", "[$-419]", "[$-402]"]
        .iter()
        .any(|language| code.starts_with(language));
    let code = &*if has_points {
        code.replace("\\/", "/").replace('/', "\\.")
    } else {
        code.into()
    };
    let options = FormatOptions {
        date_system,
        locale: locale(code),
    };
    let show = |days, code| ssfmt::format(days, code, &options).ok();
    if !(YEAR_1..YEAR_10000).contains(&days) {
        return None;
    }
    if days >= 0.0 {
        return show(days, code);
    }
    if !code.contains(['y', 'Y', 'd', 'D']) {
        return Some(format!("-{}", show(-days, code)?));
    }
    // LibreOffice has dates before 1900, which a timeline's cards need. Such a one is formatted as
    // the same day 4000 years later, and its year is then put right.
    let later = days + 10.0 * FOUR_CENTURIES;
    let year = show(later, "yyyy")?;
    let true_year = format!("{:04}", year.parse::<i32>().ok()? - 4000);
    Some(show(later, code)?.replace(&year, &true_year))
}

/// The names of months and days that a format such as `[$-407]mmmm` asks for.
fn locale(code: &str) -> Locale {
    fn names<const N: usize>(list: &'static str, letters: usize) -> [&'static str; N] {
        let mut names = list.split(' ').map(|name| {
            name.char_indices()
                .nth(letters)
                .map_or(name, |(end, _)| &name[..end])
        });
        std::array::from_fn(|_| names.next().unwrap_or_default())
    }
    let asked = code
        .split_once("[$-")
        .and_then(|(_, rest)| rest.split_once(']'));
    // The low ten bits of a Windows locale id are its primary language.
    let language = asked
        .and_then(|(id, _)| u32::from_str_radix(id, 16).ok())
        .map(|id| id & 0x3ff);
    let Some((id, months, days)) = LANGUAGES.into_iter().find(|(id, ..)| Some(*id) == language)
    else {
        return Locale::default();
    };
    let has_day = asked.is_some_and(|(_, rest)| rest.contains(['d', 'D']));
    let months = if id == RUSSIAN && has_day {
        RUSSIAN_AFTER_A_DAY
    } else {
        months
    };
    Locale {
        month_names_full: names(months, usize::MAX),
        month_names_short: names(months, 3),
        day_names_full: names(days, usize::MAX),
        day_names_short: names(days, 3),
        ..Locale::default()
    }
}

/// `days` in ISO 8601, or as a time of day alone if it is less than one.
pub fn iso(days: f64, from_1904: bool) -> Option<String> {
    let code = if (0.0..1.0).contains(&days) {
        "h:mm"
    } else {
        "yyyy-mm-dd\"T\"hh:mm:ss"
    };
    formatted(days, code, from_1904).map(|iso| tidy(&iso))
}

/// LibreOffice saves a date in its default format, or in Excel's, as if the user had chosen one of
/// these.
pub fn is_libreoffice_default(code: &str) -> bool {
    matches!(
        code.split(['\\', ' ']).next(),
        Some("m/d/yyyy" | "mm/dd/yy")
    )
}

/// `2024-03-01T09:30:00` as `2024-03-01 09:30`, and without the time at midnight.
pub fn tidy(iso: &str) -> String {
    let (day, time) = iso.split_once('T').unwrap_or((iso, ""));
    match time
        .get(..8)
        .map(|time| time.strip_suffix(":00").unwrap_or(time))
    {
        None | Some("00:00") => day.into(),
        Some(time) => format!("{day} {time}"),
    }
}

/// `2024-03-01T09:30:00` as a workbook counts it.
pub fn days(iso: &str) -> Option<f64> {
    let parts = iso
        .trim_end_matches('Z')
        .split(['-', 'T', ':'])
        .map(|part| part.parse().ok());
    let parts: Vec<f64> = parts.collect::<Option<_>>()?;
    let &[
        year @ 1900.0..=9999.0,
        month @ 1.0..=12.0,
        day @ 1.0..=31.0,
        ref time @ ..,
    ] = &parts[..]
    else {
        return None;
    };
    let date = ssfmt::date_serial::date_to_serial(
        year as i32,
        month as u32,
        day as u32,
        DateSystem::Date1900,
    );
    let fraction: f64 = time
        .iter()
        .zip([24.0, 1440.0, 86_400.0])
        .map(|(part, in_a_day)| part / in_a_day)
        .sum();
    Some(date + fraction)
}
