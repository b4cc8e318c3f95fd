//! The variants that the start screen offers, each with a few words on what it changes.

use crate::files::FileKind;
use crate::game::Game;
use crate::playtest::require_players;
use crate::rules::{Ruleset, Wording};

pub struct Variant {
    pub name: String,
    pub about: String,
}

/// The game's variants that can be played. Each is explained by its label `about_NAME`, or else by
/// the comment above its heading, or else by the options that it sets.
pub fn playable_variants(game: &Game, wording: &Wording) -> Vec<Variant> {
    let file = game.files().read_text(&game.source.path, FileKind::Game);
    let standard = game.changed(|selection| selection.variants.clear());
    let playable = |name: &str| {
        let varied = game
            .changed(|selection| selection.variants = vec![name.into()])
            .ok()?;
        require_players(
            &varied,
            &Ruleset::load(&varied).ok()?,
            *varied.players.start(),
        )
        .ok()?;
        let label = varied.labels.get(&format!("about_{name}"));
        let about = label
            .map(ToString::to_string)
            .or_else(|| comment_above(&file.as_ref().ok()?.text, name))
            .or_else(|| Some(changed_options(standard.as_ref().ok()?, &varied, wording)));
        Some(Variant {
            name: name.into(),
            about: about.unwrap_or_default(),
        })
    };
    let names = game.source.variants();
    names.into_iter().filter_map(playable).collect()
}

fn comment_above(file: &str, variant: &str) -> Option<String> {
    let is_heading = |line: &&str| {
        let rest = line.strip_prefix("[variants.");
        rest.and_then(|rest| rest.trim_start_matches('"').strip_prefix(variant))
            .is_some_and(|rest| rest.starts_with([']', '.', '"']))
    };
    let lines: Vec<&str> = file.lines().map(str::trim).collect();
    let above = lines[..lines.iter().position(is_heading)?].iter().rev();
    let mut comment: Vec<&str> = above
        .map_while(|line| Some(line.strip_prefix('#')?.trim()))
        .collect();
    comment.reverse();
    (!comment.is_empty()).then(|| comment.join(" "))
}

/// As in "hand size: 7, deals: 3".
fn changed_options(standard: &Game, varied: &Game, wording: &Wording) -> String {
    let mut changes = Vec::new();
    for (name, value) in varied.rules.values.iter() {
        if standard.rules.values.get(name) != Some(value) {
            changes.push(format!("{}: {value}", wording.word(name)));
        }
    }
    changes.join(", ")
}
