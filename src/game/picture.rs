//! A picture as a game names it: a path, and how to prepare it.
//!
//! Its options must pass through a template's `href`, so `Picture::reference` packs them into one
//! string with the path.

use schemars::{JsonSchema, SchemaGenerator};
use serde::Deserialize;
use serde_json::json;

use super::file;
use super::key::{
    Flag, Integer, Key, KeyType, Length, TableOf, Text, key_type, list_schema, names, number_schema,
};
use super::read::{Choice, choice};
use super::tree::{Located, Value};
use crate::diag::{Findings, Result};
use crate::files::pdf::split_page;
use crate::files::{FileKind, extension};
use crate::units::Size;

choice!(Fit { Cover = "cover", Contain = "contain" });

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[schemars(inline)]
struct PictureKeys {
    /// The picture's path.
    file: Key<Text>,
    /// Which page of a PDF, counted from 1.
    page: Key<Integer<1, 1_000_000>>,
    /// "cover" fills the place and may cut edges off; "contain" shows the whole picture.
    fit: Key<Fit>,
    /// Degrees clockwise, after the camera's own rotation.
    rotate: Key<Turns>,
    /// Per cent to cut off [left, top, right, bottom].
    crop: Key<Crop>,
    /// The bleed that the file already includes.
    bleed: Key<Length>,
    /// Turns photographed paper white.
    whiten: Key<Flag>,
}

key_type!(Turns: u8 = read_turns, json!({"type": "integer", "multipleOf": 90}));
key_type!(Crop: [f64; 4] = read_crop, list_schema(number_schema(0.0..=100.0), 4..=4));

/// A picture's path and options. The file itself is not read here.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Picture {
    pub file: String,
    /// Unset, a whole face is covered and an `<image>` follows its own `preserveAspectRatio`.
    pub fit: Option<Fit>,
    /// Quarter turns clockwise, after the EXIF rotation.
    pub quarter_turns: u8,
    /// Per cent cut from the left, top, right and bottom, after turning.
    pub crop: [f64; 4],
    /// The bleed that the file already includes. Unset, its size may tell.
    pub bleed: Option<f64>,
    pub whiten: bool,
    /// Named in the game file, so not to be looked for beside a template.
    pub beside_game: bool,
}

impl KeyType for Picture {
    type Value = Picture;

    fn read(entry: &Located) -> Result<Picture> {
        let plain = Picture {
            beside_game: true,
            ..Picture::default()
        };
        if !entry.is_table() {
            return Ok(Picture {
                file: entry.text()?,
                ..plain
            });
        }
        let keys = entry.keys::<PictureKeys>();
        let mut all_findings = Findings::default();
        let findings = &mut all_findings;
        file::check(entry, "a picture", names::<PictureKeys>(), findings);
        if !keys.file.is_set() {
            findings.extend(entry.expected("a picture", "name its file: { file = \"photo.jpg\" }"));
        }
        let mut file = keys.file.read(findings).unwrap_or_default();
        if FileKind::Picture.accepts(file.trim()) || split_page(&file).1.is_some() {
            let message = "`page` needs a `file` that is a whole PDF";
            keys.page.forbid(message, "leave it out", findings);
        } else if let Some(page) = keys.page.read(findings) {
            file = format!("{file}#{page}");
        }
        let picture = Picture {
            file,
            fit: keys.fit.read(findings),
            quarter_turns: keys.rotate.read(findings).unwrap_or(0),
            crop: keys.crop.read(findings).unwrap_or_default(),
            bleed: keys.bleed.read(findings),
            whiten: keys.whiten.read(findings).unwrap_or(false),
            ..plain
        };
        all_findings.into_result(picture)
    }

    fn schema(generator: &mut SchemaGenerator) -> serde_json::Value {
        let schema =
            json!({"anyOf": [{"type": "string"}, TableOf::<PictureKeys>::schema(generator)]});
        generator.definitions_mut().insert("picture".into(), schema);
        json!({"$ref": "#/definitions/picture"})
    }
}

impl Picture {
    /// Whether it is more than a plain path.
    pub fn has_options(&self) -> bool {
        let is_template = extension(self.file.trim()) == "svg";
        self.fit.is_some()
            || self.quarter_turns != 0
            || self.crop != [0.0; 4]
            || self.bleed.is_some_and(|bleed| bleed != 0.0 || !is_template)
            || self.whiten
    }

    /// Whether the game leaves it to the picture's size to tell its bleed.
    pub fn may_have_shop_bleed(&self) -> bool {
        self.bleed.is_none() && self.fit.is_none() && self.crop == [0.0; 4]
    }

    /// What `rotate` and `crop` leave of a picture of this size.
    pub fn turned_and_cropped(&self, size: Size) -> Size {
        let size = if self.quarter_turns % 2 == 1 {
            size.rotated()
        } else {
            size
        };
        let [left, top, right, bottom] = self.crop;
        Size::new(
            size.width * (1.0 - (left + right) / 100.0),
            size.height * (1.0 - (top + bottom) / 100.0),
        )
    }

    /// The picture as one string, which a template can put in an `href`. No portable file name
    /// holds a `|`.
    pub fn reference(&self) -> String {
        let Picture {
            file,
            fit,
            quarter_turns: turns,
            crop: [left, top, right, bottom],
            bleed,
            whiten,
            ..
        } = self;
        let fit = fit.map_or("", Fit::name);
        let bleed = bleed.map_or(String::new(), |bleed| bleed.to_string());
        format!("{file}|{fit}|{turns}|{left}|{top}|{right}|{bottom}|{bleed}|{whiten}")
    }

    /// Reads what `reference` wrote. Anything else is a plain path.
    pub fn from_reference(text: &str) -> Picture {
        Picture::parse_reference(text).unwrap_or_else(|| Picture {
            file: text.into(),
            ..Picture::default()
        })
    }

    fn parse_reference(text: &str) -> Option<Picture> {
        let parts: Vec<&str> = text.split('|').collect();
        let [file, fit, turns, left, top, right, bottom, bleed, whiten] = parts[..] else {
            return None;
        };
        // A template can write any text here, so the values are checked again.
        let number = |text: &str| {
            text.parse()
                .ok()
                .filter(|number| (0.0..=1e6).contains(number))
        };
        let crop = [number(left)?, number(top)?, number(right)?, number(bottom)?];
        if !leaves_something(&crop) {
            return None;
        }
        Some(Picture {
            file: file.into(),
            fit: Fit::named(fit),
            quarter_turns: turns.parse::<u8>().ok()? % 4,
            crop,
            bleed: number(bleed),
            whiten: whiten.parse().ok()?,
            beside_game: true,
        })
    }
}

/// Reads degrees, as quarter turns from 0 to 3.
fn read_turns(entry: &Located) -> Result<u8> {
    match entry.value {
        Value::Int(degrees) if degrees % 90 == 0 => Ok((degrees / 90).rem_euclid(4) as u8),
        _ => Err(entry.expected(
            "a quarter turn",
            "write 90, 180 or 270, in degrees clockwise",
        )),
    }
}

fn read_crop(entry: &Located) -> Result<[f64; 4]> {
    let crop = entry.array("[left, top, right, bottom], in per cent", |side| {
        side.number(0.0..=100.0)
    })?;
    if !leaves_something(&crop) {
        return Err(entry.expected(
            "a crop that leaves anything",
            "each number is the per cent to cut off that side",
        ));
    }
    Ok(crop)
}

/// Whether any of the picture is left after this crop.
fn leaves_something([left, top, right, bottom]: &[f64; 4]) -> bool {
    left + right < 100.0 && top + bottom < 100.0
}
