//! A picture as a game names it: a path, and how to prepare it.

use super::keys;
use super::read::{Choice, choice};
use super::tree::{Node, Value};
use crate::diag::{Findings, Result};

choice!(Fit { Cover = "cover", Contain = "contain" });

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Picture {
    pub file: String,
    /// Unset, a whole face is covered and an `<image>` follows its own `preserveAspectRatio`.
    pub fit: Option<Fit>,
    /// Quarter turns clockwise, after the EXIF rotation.
    pub turns: u8,
    /// Per cent cut from the left, top, right and bottom, after turning.
    pub crop: [f64; 4],
    /// The bleed that the file already includes.
    pub bleed: f64,
    pub whiten: bool,
    /// Named in the game file, so not to be looked for beside a template.
    pub beside_game: bool,
}

impl Picture {
    pub(super) fn read(node: &Node) -> Result<Picture> {
        let plain = Picture { beside_game: true, ..Picture::default() };
        if !matches!(node.value, Value::Table(_)) {
            return Ok(Picture { file: node.text()?, ..plain });
        }
        let findings = &mut Findings::default();
        keys::check(node, "a picture", keys::PICTURE, findings);
        if node.get("file").is_none() {
            findings.extend(node.wrong("a picture", "name its file: { file = \"photo.jpg\" }"));
        }
        let picture = Picture {
            file: node.key("file", findings, Node::text).unwrap_or_default(),
            fit: node.key("fit", findings, Node::choice),
            turns: node.key("rotate", findings, read_turns).unwrap_or(0),
            crop: node.key("crop", findings, read_crop).unwrap_or_default(),
            bleed: node.key("bleed", findings, Node::length).unwrap_or(0.0),
            whiten: node.key("whiten", findings, Node::flag).unwrap_or(false),
            ..plain
        };
        std::mem::take(findings).into_result(picture)
    }

    pub fn has_options(&self) -> bool {
        self.fit.is_some() || self.turns != 0 || self.crop != [0.0; 4] || self.bleed != 0.0 || self.whiten
    }

    /// The picture as one string, which a template can put in an `href`. No portable file name holds a `|`.
    pub fn reference(&self) -> String {
        let Picture { file, fit, turns, crop: [left, top, right, bottom], bleed, whiten, .. } = self;
        let fit = fit.map_or("", Fit::name);
        format!("{file}|{fit}|{turns}|{left}|{top}|{right}|{bottom}|{bleed}|{whiten}")
    }

    /// Reads what `reference` wrote. Anything else is a plain path.
    pub fn from_reference(text: &str) -> Picture {
        let with_options = || {
            let parts: Vec<&str> = text.split('|').collect();
            let [file, fit, turns, left, top, right, bottom, bleed, whiten] = parts[..] else { return None };
            let number = |text: &str| text.parse().ok().filter(|number| (0.0..=1e6).contains(number));
            Some(Picture {
                file: file.into(),
                fit: Fit::ALL.iter().find(|(name, _)| *name == fit).map(|(_, fit)| *fit),
                turns: turns.parse::<u8>().ok()? % 4,
                crop: Some([number(left)?, number(top)?, number(right)?, number(bottom)?]).filter(leaves_something)?,
                bleed: number(bleed)?,
                whiten: whiten.parse().ok()?,
                beside_game: true,
            })
        };
        with_options().unwrap_or_else(|| Picture { file: text.into(), ..Picture::default() })
    }
}

fn read_turns(node: &Node) -> Result<u8> {
    match node.value {
        Value::Int(degrees) if degrees % 90 == 0 => Ok((degrees / 90).rem_euclid(4) as u8),
        _ => Err(node.wrong("a quarter turn", "write 90, 180 or 270, in degrees clockwise")),
    }
}

fn read_crop(node: &Node) -> Result<[f64; 4]> {
    let crop = node.array("[left, top, right, bottom], in per cent", |side| side.number(0.0..=100.0))?;
    if !leaves_something(&crop) {
        return Err(node.wrong("a crop that leaves anything", "each number is the per cent to cut off that side"));
    }
    Ok(crop)
}

fn leaves_something([left, top, right, bottom]: &[f64; 4]) -> bool {
    left + right < 100.0 && top + bottom < 100.0
}
