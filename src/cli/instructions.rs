//! What `build` ends with: what it wrote, how many sheets that takes, and how to print them.

use std::path::{Path, PathBuf};

use indexmap::IndexSet;

use super::earlier_kit::EarlierKit;
use crate::diag::counted;
use crate::face::Piece;
use crate::files::FilePath;
use crate::game::{BackOrder, Component, ComponentKind, Game, RulebookForm, Sides};
use crate::rules::join_with_and;
use crate::sheet::{Sheet, Stack};
use crate::units::{PAPERS, Size};

pub const ACTUAL_SIZE: &str = "at actual size (100%, not \"fit to page\")";
pub const FEED_AGAIN: &str =
    "turn it over from left to right, so that the same short edge goes in first";

/// The piece that each printed copy of one set is of. A tiled board counts once.
pub fn printed(stacks: &[Stack]) -> impl Iterator<Item = usize> {
    let sheets = stacks.iter().flat_map(|stack| &stack.sheets);
    sheets
        .filter(|sheet| sheet.set.is_none_or(|set| set == 0))
        .filter(|sheet| sheet.tile.is_none_or(|tile| tile.number() == 1))
        .flat_map(|sheet| &sheet.fronts)
        .map(|front| front.piece)
}

/// What the columns of each of the user's lists became, where a design lays them out.
pub fn for_columns(game: &Game) -> Vec<String> {
    let is_own_list = |component: &&Component| {
        let has_rows = !component.as_written().rows.is_empty();
        has_rows
            && component.is_designed()
            && component.board().is_none()
            && matches!(component.data_folder, Some(FilePath::Disk(_)))
    };
    let lists = game.components.iter().filter(is_own_list);
    lists.flat_map(Component::remarks_on_columns).collect()
}

pub fn for_rulebook(game: &Game, path: &Path, pages: usize) -> String {
    let pages = counted(pages, "page");
    let what = match (game.print.rulebook, game.print.sets) {
        (RulebookForm::Pages, _) => pages,
        (RulebookForm::Leaflet, 1) => format!("as a leaflet to fold, {pages} to print on one side"),
        (RulebookForm::Leaflet, _) => {
            format!("as a leaflet for each set, {pages} to print on one side")
        }
    };
    format!("Wrote {}: the rulebook, {what}.", path.display())
}

/// For a kit's game whose words are Cyrillic, and which names no language. Which one is not guessed.
pub fn for_kits_language(game: &Game) -> Option<&'static str> {
    let is_unchosen = game.languages == ["en"] && game.selection.lang.is_none();
    if !is_unchosen || !game.kit.as_ref()?.is_built_in() {
        return None;
    }
    let is_cyrillic = |letter: char| ('А'..='я').contains(&letter);
    let has_cyrillic = game.components.iter().any(|component| {
        let mut items = component.combination.iter().flat_map(|made| &made.items);
        let rows = 0..component.listed_rows().len();
        let mut sentences = rows.flat_map(|row| component.sentences(row));
        items.any(|item| item.name.contains(is_cyrillic))
            || sentences.any(|sentence| sentence.text.contains(is_cyrillic))
    });
    has_cyrillic
        .then_some("It is in English. For Russian or Bulgarian, add --lang ru or --lang bg.")
}

/// What one stack holds, and how to print and assemble it. `paths` are its files: the fronts, and
/// the backs if they are apart.
pub fn for_stack(game: &Game, pieces: &[Piece], stack: &Stack, paths: &[&Path]) -> String {
    let mut counts = vec![0; game.components.len()];
    for piece in printed(std::slice::from_ref(stack)) {
        counts[pieces[piece].component] += 1;
    }
    let present = game
        .components
        .iter()
        .zip(&counts)
        .filter(|(_, count)| **count > 0);
    let kinds: Vec<String> = present
        .clone()
        .map(|(component, count)| format!("{} × {count}", component.name))
        .collect();
    let files: Vec<String> = paths
        .iter()
        .map(|path| path.display().to_string())
        .collect();
    let sets = match game.print.sets {
        1 => String::new(),
        sets => format!("{sets} sets of "),
    };
    let mut lines = vec![format!(
        "Wrote {}: {} of {} with {sets}{} ({}).",
        files.join(" and "),
        counted(stack.sheets.len(), "sheet"),
        paper_name(game.print.paper),
        counted(counts.iter().sum(), "piece"),
        kinds.join(", "),
    )];
    lines.extend(for_precut(game, stack));
    match (stack.sides, &files[..]) {
        (Sides::LongEdge | Sides::ShortEdge, _) if game.print.precut.is_some() => {
            lines.push("If your printer prints one side only, build with --sides separate.".into());
        }
        (Sides::LongEdge | Sides::ShortEdge, _) => {
            let advice = "If your printer prints one side only, \
                          build with --sides separate or --sides fold.";
            lines.push(advice.into());
        }
        (_, [fronts, backs]) => lines.extend(manual_duplex(game, stack, fronts, backs)),
        _ => {}
    }
    if let Some(folded) = name_sheets(stack, Sheet::is_folded) {
        lines.push(format!(
            "Fold {folded} on the dashed line with the print outside, \
             glue the halves together, and then cut."
        ));
    }
    if let Some(shared) = name_sheets(stack, Sheet::has_partings) {
        lines.push(format!(
            "Different pieces share {shared}: cut along the long grey lines first."
        ));
    }
    if let Some(tiled) = name_sheets(stack, |sheet| sheet.tile.is_some()) {
        lines.push(format!(
            "Cut out the tiles on {tiled}, and glue each onto the grey flaps that name it."
        ));
    }
    let steps: IndexSet<&str> = present
        .filter_map(|(component, _)| assembly(component))
        .collect();
    lines.extend(steps.into_iter().map(String::from));
    lines.join("\n")
}

/// Which sheets go on pre-cut paper, and which on plain.
fn for_precut(game: &Game, stack: &Stack) -> Vec<String> {
    let Some(precut) = &game.print.precut else {
        return Vec::new();
    };
    let title = precut.title();
    let mut lines = Vec::new();
    if let Some(sheets) = name_sheets(stack, |sheet| sheet.is_precut) {
        lines.push(format!("Print {sheets} on {title}."));
    }
    if let Some(sheets) = name_sheets(stack, |sheet| !sheet.is_precut) {
        lines.push(format!(
            "Print {sheets} on plain paper: those pieces do not fit {title}, which is cut to {}.",
            precut.piece
        ));
    }
    let has_backs = |sheet: &Sheet| sheet.is_precut && sheet.has_back_page();
    if precut.is_sticky && stack.sheets.iter().any(has_backs) {
        lines.push("Sticky labels have no back to print on: build with --sides front-only.".into());
    }
    lines
}

/// How to put a piece together, if it takes more than cutting out.
fn assembly(component: &Component) -> Option<&'static str> {
    if component.net().is_some() {
        Some(
            "Cut a die out along its solid line, fold the dashed ones, \
             and glue the grey tabs inside.",
        )
    } else if component.is_standee {
        Some(
            "Fold a standee in the middle with the print outside, glue the figures together, \
             and bend the feet outward.",
        )
    } else if component.kind == ComponentKind::Spinner {
        Some("Hold a paper clip on a spinner's dot with a pencil's point, and flick it.")
    } else {
        None
    }
}

pub fn for_earlier_kit(EarlierKit { name, files }: &EarlierKit) -> String {
    let paths = files.iter().map(|(path, _)| path.display().to_string());
    format!(
        "The {name} game that you built before is kept as {}.",
        join_with_and(paths)
    )
}

pub fn for_left_over(path: &Path) -> String {
    format!(
        "{} is older, and no longer belongs to this set: do not print it.",
        path.display()
    )
}

/// What to set in the print dialogue. `stacks` has each stack's first file, and how its backs are
/// printed.
pub fn for_dialogue(game: &Game, stacks: &[(PathBuf, Sides)]) -> String {
    let sides = |(path, sides): &(PathBuf, Sides)| {
        let how = match sides {
            Sides::LongEdge => "on both sides, flipping on the long edge",
            Sides::ShortEdge => "on both sides, flipping on the short edge",
            _ => "on one side",
        };
        if stacks.len() > 1 {
            format!("{how} for {}", path.display())
        } else {
            how.into()
        }
    };
    let paper = paper_name(game.print.paper);
    let sides = stacks.iter().map(sides).collect::<Vec<_>>().join("; ");
    format!(
        "\nIn the print dialogue, choose to print:\n  \
         Paper  {paper}\n  \
         Scale  {ACTUAL_SIZE}\n  \
         Sides  {sides}"
    )
}

/// The steps of manual duplex printing.
fn manual_duplex(game: &Game, stack: &Stack, fronts: &str, backs: &str) -> [String; 4] {
    let two_sided = name_sheets(stack, Sheet::has_back_page).unwrap_or_default();
    let (end, other) = match game.print.back_order {
        BackOrder::Same => ("first", "reverse"),
        BackOrder::Reverse => ("last", "same"),
    };
    [
        format!("1. Print {fronts} {ACTUAL_SIZE}, on one side."),
        format!("2. Feed {two_sided} again. For each, {FEED_AGAIN}."),
        format!(
            "3. Print {backs} the same way. It starts with the back of the {end} of those sheets."
        ),
        format!(
            "If your printer takes the stack from the other end, \
             build with --set print.back_order={other}."
        ),
    ]
}

/// "sheet 3" or "sheets 1 to 4, 7".
fn name_sheets(stack: &Stack, is_meant: impl Fn(&Sheet) -> bool) -> Option<String> {
    let numbers: Vec<usize> = stack
        .sheets
        .iter()
        .filter(|sheet| is_meant(sheet))
        .map(|sheet| sheet.number)
        .collect();
    let name_run = |run: &[usize]| match run {
        [first, .., last] => format!("{first} to {last}"),
        _ => run[0].to_string(),
    };
    let runs: Vec<String> = numbers.chunk_by(|a, b| a + 1 == *b).map(name_run).collect();
    match numbers.len() {
        0 => None,
        1 => Some(format!("sheet {}", runs[0])),
        _ => Some(format!("sheets {}", runs.join(", "))),
    }
}

/// "A4" or "Letter", or else the size.
pub fn paper_name(paper: Size) -> String {
    match PAPERS.iter().find(|(_, size)| size.matches(paper)) {
        Some((name, _)) => name[..1].to_uppercase() + &name[1..],
        None => paper.to_string(),
    }
}
