//! Reports what a user's game has that its kit would pass over, and what it lacks that the kit
//! needs.

use indexmap::IndexMap;

use super::headings::untranslated;
use super::layers::has_own_rows;
use super::numbers::unreadable_numbers;
use super::{Kit, KitComponent};
use crate::diag::{Code, Finding, Findings, Location, closest_match, counted};
use crate::game::design::Role;
use crate::game::file::FileKeys;
use crate::game::spreadsheet::is_word_or_plural;
use crate::game::{Choice, Component, ComponentKind, Game, same_name};

/// Adds errors to `findings`, and warnings to the game's.
pub fn check_fit(game: &mut Game, kit: &Kit, findings: &mut Findings) {
    let mut found = Vec::new();
    if let Some(at) = game.root.keys::<FileKeys>().kit.at() {
        let finding = Finding::invalid("[kit] describes a kit, and this game only uses one");
        let hint = "put options under [rules], and wordings under [phrases]";
        found.push(finding.at(at).hint(hint));
    }
    if let Some(main) = game.component(kit.main.kind, &kit.main.name) {
        let main = main.as_written();
        found.extend(missing_columns(game, kit, main));
        found.extend(unplayed_column(game, kit, main));
        if kit.columns.iter().any(|column| column.name == "to") {
            found.extend(unplayed_jumps(main));
            found.extend(jump_from_finish(main));
        }
        for column in &kit.columns {
            found.extend(unreadable_numbers(column, main));
            found.extend(lone_spellings(main, &column.name));
        }
    }
    for index in 0..game.components.len() {
        found.extend(stray_component(game, kit, index));
    }
    found.extend(limit_players(game, kit));
    for finding in found {
        if finding.is_error() {
            findings.push(finding);
        } else {
            game.warnings.push(finding);
        }
    }
}

/// The spreadsheet that has a component's rows, or else its heading.
pub fn list_location(component: &Component) -> Location {
    let mut rows = component.listed_rows().iter();
    match rows.find(|row| row.at.file() != component.at.file()) {
        Some(row) if component.data_folder.is_some() => Location::file_named(row.at.file()),
        _ => component.at.clone(),
    }
}

fn missing_columns(game: &Game, kit: &Kit, main: &Component) -> Vec<Finding> {
    let first_language = &game.languages[0];
    let has = |column: &String| {
        let in_first_language = format!("{column}.{first_language}");
        let mut names = main.field_names.iter();
        names.any(|own| same_name(own, column) || same_name(own, &in_first_language))
    };
    let mut missing = Vec::new();
    for column in &kit.columns {
        let name = &column.name;
        if has(name) || column.instead.iter().any(has) {
            continue;
        }
        let mut names = main.field_names.iter();
        let finding = match names.find(|own| same_name(untranslated(own), name)) {
            Some(translation) if column.is_required || name == "text" => {
                let message = format!(
                    "this list has the column `{translation}`, but none that is played, \
                     since the game's first language is `{first_language}`"
                );
                let hint = format!("head it `{name}`, or set `languages` under [game]");
                Finding::invalid(message).hint(hint)
            }
            _ if column.is_required => {
                let message = format!(
                    "this list has no column `{name}`, which the {} kit needs",
                    kit.name
                );
                let mend = match closest_match(name, &main.field_names) {
                    Some(close) => format!("if `{close}` is that column, head it `{name}`"),
                    None => format!("add one, with `{name}` in the first row"),
                };
                Finding::invalid(message).hint(format!("{mend}. {}", column.about))
            }
            _ => continue,
        };
        missing.push(finding.at(&list_location(main)));
    }
    missing
}

/// Warns of columns of ladders and snakes, where only `to` leads anywhere.
fn unplayed_jumps(main: &Component) -> Vec<Finding> {
    const JUMPS: [&str; 4] = ["ladder", "snake", "chute", "slide"];
    let is_jump = |name: &&String| JUMPS.iter().any(|jump| is_word_or_plural(name, jump));
    let unplayed = |name: &String| {
        let message = format!("the column `{name}` is printed, but not played");
        Finding::new(Code::UnplayedText, message)
            .at(&list_location(main))
            .hint("put where each ladder and snake leads in one column, headed `to`")
    };
    main.field_names
        .iter()
        .filter(is_jump)
        .map(unplayed)
        .collect()
}

/// A track ends at its last row, so a list of nothing but snakes and ladders may end at a snake.
fn jump_from_finish(track: &Component) -> Option<Finding> {
    let spaces = track.listed_rows();
    let finish = spaces.last().filter(|_| track.part.is_some())?;
    let to = finish.fields.get("to")?.number()?;
    let message = format!("this space leads to {to}, but the last space is the finish");
    let finding = Finding::invalid(message).hint("add a row for the finish after it");
    (to != spaces.len() as f64).then(|| finding.at(&finish.at))
}

/// Warns of a column of sentences in a list that has no column of rules, since those are likely
/// meant to be played.
fn unplayed_column(game: &Game, kit: &Kit, main: &Component) -> Option<Finding> {
    let plays_text = kit.columns.iter().any(|column| column.name == "text");
    if !plays_text || main.rule_columns().next().is_some() {
        return None;
    }
    let holds_sentences = |column: &str| {
        // A name of two words is no sentence, whereas an unknown column may hold "Roll again".
        let min_words = if kit.is_heading(column) { 3 } else { 2 };
        let rows = main.listed_rows().iter();
        let cells: Vec<String> = rows
            .filter_map(|row| row.fields.get(column))
            .filter(|cell| !cell.is_blank())
            .map(ToString::to_string)
            .collect();
        let is_sentence = |cell: &&String| cell.split_whitespace().count() >= min_words;
        !cells.is_empty() && cells.iter().filter(is_sentence).count() * 3 >= cells.len()
    };
    let (column, _) = main.styling.columns.iter().rfind(|(column, role)| {
        matches!(role, Role::Title | Role::Line)
            && !main.has_chosen_role(column)
            && holds_sentences(column)
    })?;
    let message = format!(
        "the column `{column}` is printed, but not played: {} has no column `text`",
        game.source.name
    );
    let hint = "if it says what happens, head it `text`; if not, add an empty column `text`";
    let finding = Finding::new(Code::UnplayedText, message).hint(hint);
    Some(finding.at(&list_location(main)))
}

/// Warns of a colour or side that one row has, and that is one slip from a common one, since it would be
/// played as one of its own.
fn lone_spellings(main: &Component, column: &str) -> Vec<Finding> {
    const MIN_COMMON_ROWS: usize = 3;
    const MAX_VALUES: usize = 100;
    if !matches!(column, "colour" | "suit" | "side") {
        return Vec::new();
    }
    let mut rows_of = IndexMap::<String, Vec<&Location>>::new();
    for row in main.listed_rows() {
        if let Some(cell) = row.fields.get(column) {
            let value = cell.to_string().to_lowercase().replace('ё', "е");
            rows_of.entry(value).or_default().push(&row.at);
        }
    }
    // Longer or shorter values than these are no names of colours.
    rows_of.retain(|value, _| (3..=30).contains(&value.chars().count()) && !value.starts_with('#'));
    rows_of.truncate(MAX_VALUES);
    let mut found = Vec::new();
    for (lone, rows) in rows_of.iter().filter(|(_, rows)| rows.len() == 1) {
        let meant = rows_of.iter().find(|(common, rows)| {
            rows.len() >= MIN_COMMON_ROWS && strsim::osa_distance(lone, common) == 1
        });
        if let Some((meant, _)) = meant {
            let message =
                format!("`{lone}` is played as a {column} of its own, which no other row has");
            let finding = Finding::new(Code::UnplayedText, message).at(rows[0]);
            found.push(finding.hint(crate::diag::did_you_mean(meant)));
        }
    }
    found
}

/// Reports a component that the kit does not know, and that looks meant for one that it does. It is
/// an error if the kit's sample would be played in its place.
fn stray_component(game: &Game, kit: &Kit, index: usize) -> Option<Finding> {
    let component = &game.components[index];
    let is_in_a_zone = game.zones.iter().any(|zone| {
        let mut starts = zone.starts.iter();
        zone.on == Some(index) || starts.any(|start| start.piece.component == index)
    });
    if is_in_a_zone || kit.position(component.kind, &component.name).is_some() {
        return None;
    }
    let has_rows = |own: &KitComponent| {
        let table = game.root.at_path(&[own.kind.name(), &own.name]);
        table.is_some_and(|table| has_own_rows(Some(kit), table))
    };
    let name = &component.name;
    let is_a_list = component.data_folder.is_some() && component.kind != ComponentKind::Token;
    if !has_rows(&kit.main) && (component.kind == kit.main.kind || is_a_list) {
        let main = kit.main.path();
        let message = format!(
            "the {} kit would play its own sample, and not `{name}`",
            kit.name
        );
        let hint = format!("write this heading as [{main}], or give [{main}] rows of its own");
        return Some(Finding::invalid(message).at(&component.at).hint(hint));
    }

    // A script of the user's may play anything, and tokens may well be only printed.
    if !game.has_script_of_kit() || component.kind == ComponentKind::Token {
        return None;
    }
    let is_thrown = |kind| matches!(kind, ComponentKind::Die | ComponentKind::Spinner);
    let meant = kit.components.iter().find(|own| {
        (own.kind == component.kind || is_thrown(own.kind) && is_thrown(component.kind))
            && !has_rows(own)
    })?;
    let message = format!(
        "`{name}` is printed, but the {} kit never plays it",
        kit.name
    );
    let hint = format!("the kit plays [{}]: put its rows there", meant.path());
    let finding = Finding::new(Code::UnplayedText, message).hint(hint);
    Some(finding.at(&component.at))
}

/// Each player needs the pieces that the kit starts them with, such as a pawn. With too few, the
/// kit's own range of players narrows, and the user's is an error.
fn limit_players(game: &mut Game, kit: &Kit) -> Option<Finding> {
    let seats_filled = game.zones.iter().filter_map(|zone| {
        let last = zone.starts.iter().max_by_key(|start| start.seat)?;
        Some((last.seat? + 1, last.piece.component))
    });
    let (seats, component) = seats_filled.min()?;
    let (min, max) = game.players.clone().into_inner();
    if seats >= max {
        return None;
    }
    let written = game.root.at_path(&["game", "players"]);
    if seats >= min && written.is_some_and(|players| kit.wrote(&players.at)) {
        game.players = min..=seats;
        return None;
    }
    let component = &game.components[component];
    let message = format!(
        "the game is for up to {max} players, and `{}` has pieces for {}",
        component.name,
        counted(seats, "player")
    );
    let hint = format!(
        "lower `players` under [game], or list a row for each under [{}.{}]",
        component.kind.name(),
        component.name
    );
    let finding = Finding::invalid(message).hint(hint);
    Some(finding.at(&game.locate("game.players")))
}
