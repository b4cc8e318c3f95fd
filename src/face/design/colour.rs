//! The colours that cells name, and the shades that go with one.

use minijinja::{Error, ErrorKind};

use crate::face::ink::luma;
use crate::face::scene::Rgb;
use crate::game::design::Design;

/// Words in other languages for the colours that a design names. They are stems, which one of
/// `ENDINGS` may follow.
const OTHER_NAMES: [(&str, &str); 12] = [
    ("red", "красн червен rot rouge rojo"),
    ("orange", "оранжев naranja"),
    ("yellow", "жёлт желт жълт gelb jaune amarillo"),
    ("green", "зелён зелен grün vert verde"),
    ("teal", "бирюзов голуб"),
    ("blue", "син blau bleu azul"),
    ("purple", "фиолетов лилав lila violett morado"),
    ("pink", "розов rosa rose"),
    ("brown", "коричнев кафяв braun marron"),
    ("grey", "gray серы сера серо сив grau gris"),
    ("black", "чёрн черн черен schwarz noir negro"),
    ("white", "бел бял weiß blanc"),
];

const ENDINGS: &str = ". a as da do e em en er es he hes o os s te tes а ая е ее и ие ий й о ое ой ую ые ый ым ого ь ьо я яя";

/// The colour that a cell names. The design's palette comes first, so `red` is the design's own
/// red. Any other is read as in CSS, where `#` and spaces may be left out.
pub fn named(text: &str, design: &Design) -> Option<Rgb> {
    let text = text.trim().to_lowercase();
    let is_other = |others: &str| {
        others
            .split(' ')
            .filter_map(|stem| text.strip_prefix(stem))
            .any(|end| end.is_empty() || ENDINGS.split(' ').any(|ending| ending == end))
    };
    let name = OTHER_NAMES
        .iter()
        .find(|(_, others)| is_other(others))
        .map_or(&*text, |(name, _)| name);
    if let Some(colour) = design.colours.get(name) {
        return Some(colour.0);
    }
    if name == "black" {
        return Some(design.ink.0);
    }
    let css = parse(&name.replace(' ', ""));
    if css.is_none() && name.len() == 6 {
        return parse(&format!("#{name}"));
    }
    css
}

fn parse(text: &str) -> Option<Rgb> {
    text.parse::<svgtypes::Color>()
        .ok()
        .map(|colour| [colour.red, colour.green, colour.blue])
}

/// As `#rrggbb`. This avoids `format!`, since each card needs several.
pub fn hex([red, green, blue]: Rgb) -> String {
    let digit = |value: u8| char::from(b"0123456789abcdef"[usize::from(value % 16)]);
    String::from_iter([
        '#',
        digit(red / 16),
        digit(red),
        digit(green / 16),
        digit(green),
        digit(blue / 16),
        digit(blue),
    ])
}

/// Linear interpolation in sRGB: `share` of the way from one colour to the other.
pub fn mix(from: Rgb, to: Rgb, share: f64) -> Rgb {
    std::array::from_fn(|index| {
        (f64::from(from[index]) * (1.0 - share) + f64::from(to[index]) * share).round() as u8
    })
}

/// Dark enough to read on white, and for white to be read on it.
pub fn dark(colour: Rgb) -> Rgb {
    const BRIGHTEST: f64 = 88.0;
    mix(
        [0; 3],
        colour,
        (BRIGHTEST / f64::from(luma(colour).max(1))).min(1.0),
    )
}

/// A tint on which dark text can be read.
pub fn pale(colour: Rgb) -> Rgb {
    mix(colour, [255; 3], 0.86)
}

/// White or the ink, whichever can be read on `colour`.
pub fn on(colour: Rgb, ink: Rgb) -> Rgb {
    const BRIGHTEST_UNDER_WHITE: u8 = 165;
    if luma(colour) > BRIGHTEST_UNDER_WHITE {
        ink
    } else {
        [255; 3]
    }
}

/// [`mix`] as a template filter.
pub fn mix_filter(from: &str, to: &str, share: f64) -> Result<String, Error> {
    let read = |text| {
        parse(text)
            .ok_or_else(|| Error::new(ErrorKind::InvalidOperation, "`mix` needs two colours"))
    };
    Ok(hex(mix(read(from)?, read(to)?, share.clamp(0.0, 1.0))))
}
