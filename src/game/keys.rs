//! The keys that each table of a game file takes.

use super::tree::Node;
use crate::diag::{Finding, Findings, suggest};

pub const TOP: &[&str] =
    &["format", "game", "print", "deck", "token", "board", "labels", "icons", "rules", "playtest", "variants"];
pub const GAME: &[&str] = &["title", "languages", "players", "rulebook", "accent"];
pub const PRINT: &[&str] =
    &["paper", "sides", "margin", "gap", "bleed", "safe", "marks", "ink", "dpi", "back_offset", "back_order", "fonts"];
pub const COMPONENT: &[&str] = &[
    "size", "shape", "front", "back", "cards", "each", "data", "sheet", "images", "where", "count", "fields", "pile",
    "sides", "gap", "bleed", "marks",
];
pub const PICTURE: &[&str] = &["file", "fit", "rotate", "crop", "bleed", "whiten"];
pub const PLAYTEST: &[&str] = &["bots", "finish_rate", "rounds", "seat_gap"];
pub const RULES: &[&str] = &["engine", "script", "turn_limit"];
pub const HOUSE: &[&str] = &[
    "hand_size",
    "mixed_houses",
    "draw_after_build",
    "draw_when_robbed",
    "number_card_goes_to",
    "stolen_part",
    "empty_pile",
    "pull",
    "pull_from",
];
pub const REVERSI: &[&str] = &["size", "opening", "goal", "handicap"];

/// Finds the unknown keys of a game and of its variants, used or not.
pub fn check_all(root: &Node, findings: &mut Findings) {
    let engine = |layer: &Node| layer.get("rules")?.get("engine")?.text().ok();
    let variants = root.key("variants", findings, Node::table).into_iter().flat_map(Node::entries);
    for layer in std::iter::once(root).chain(variants.map(|(_, variant)| variant)) {
        check(layer, "the game file", TOP, findings);
        for (name, table) in layer.entries() {
            let heading = format!("[{name}]");
            match name {
                "game" => check(table, &heading, GAME, findings),
                "print" => check(table, &heading, PRINT, findings),
                "playtest" => check(table, &heading, PLAYTEST, findings),
                "rules" => {
                    match engine(layer).or_else(|| engine(root)).map(|name| name.trim().to_lowercase()).as_deref() {
                        Some("build-your-house") => check(table, &heading, &[RULES, HOUSE].concat(), findings),
                        Some("reversi") => check(table, &heading, &[RULES, REVERSI].concat(), findings),
                        // A script or a template may have options of any name.
                        _ => drop(findings.keep(table.table())),
                    }
                }
                "deck" | "token" | "board" => check_components(name, table, findings),
                "labels" | "icons" => drop(findings.keep(table.table())),
                _ => {}
            }
        }
    }
}

fn check_components(kind: &str, components: &Node, findings: &mut Findings) {
    let unnamed = || {
        let written = components.at.excerpt().map_or(kind, |(line, _)| line.trim());
        let hint = format!("a {kind} needs a name: write its heading as [{kind}.NAME], not `{written}`");
        Finding::invalid(format!("this is not a named {kind}")).at(&components.at).hint(hint)
    };
    if components.table().is_err() {
        findings.push(unnamed());
    }
    for (name, component) in components.entries() {
        if component.table().is_ok() {
            check(component, &format!("[{kind}.{name}]"), COMPONENT, findings);
        } else {
            findings.push(unnamed());
        }
    }
}

pub fn check(table: &Node, heading: &str, known: &[&str], findings: &mut Findings) {
    findings.keep(table.table());
    for (key, node) in table.entries().filter(|(key, _)| !known.contains(key)) {
        findings.push(Finding::invalid(format!("{heading} has no key `{key}`")).at(&node.at).hint(suggest(key, known)));
    }
}
