//! Gathers what was found on each face into findings that a person can act on.
//!
//! A fault in a template recurs on every card, so equal findings are merged and list their pieces.
//! Each is then moved to the place that the user can edit: a row, or one cell of it.

use indexmap::{IndexMap, IndexSet};

use crate::diag::{Code, Finding, Findings, Location, counted};
use crate::game::design::Role;
use crate::game::{Component, Game, Overflow, design};

/// Merges `found`, which has each finding with its component and row, into `known`, which starts
/// with those of the game file itself.
pub fn gather(
    game: &Game,
    found: impl Iterator<Item = (Finding, usize, usize)>,
    known: &mut Findings,
) {
    let mut merged = Findings::default();
    let mut first_rows = IndexMap::<_, Location>::new();
    let is_new = |finding: &Finding| !known.iter().any(|other| other.message == finding.message);
    let found: Vec<_> = found.filter(|(finding, ..)| is_new(finding)).collect();
    for (mut finding, index, row) in by_column(game, found) {
        let component = &game.components[index];
        let listed = finding
            .listed_row
            .filter(|listed| component.part.is_some() && *listed < component.listed_rows().len());
        let (name, own) = match listed {
            Some(listed) => (
                format!("{} of {}", component.listed_name(listed), component.name),
                &component.listed_rows()[listed],
            ),
            None => (component.row_name(row), &component.rows[row]),
        };
        finding.listed_row = listed;
        // The user cannot open a built-in design, so its findings go to the first row that has
        // them.
        let is_in_design = |at: &Location| at.file().starts_with(design::FOLDER);
        if component.styling.design.is_built_in() && finding.at.as_ref().is_some_and(is_in_design) {
            finding.hint = hint_for_design(finding.code, component).or(finding.hint);
            let about = if grouping_rule(finding.code).is_some() {
                String::new()
            } else {
                finding.message.clone()
            };
            finding.at = Some(
                first_rows
                    .entry((finding.code, about))
                    .or_insert_with(|| own.at.clone())
                    .clone(),
            );
        }
        merged.push(
            finding
                .piece(describe(component, name, &own.at))
                .row(index, row),
        );
    }
    let mut by_line: IndexMap<(Code, Option<String>), Vec<Finding>> = IndexMap::new();
    for finding in merged {
        let line = finding.at.as_ref().map(Location::to_string);
        by_line
            .entry((finding.code, line))
            .or_default()
            .push(finding);
    }
    for ((code, _), mut alike) in by_line {
        if let Some((noun, max_apart)) = grouping_rule(code)
            && alike.len() > max_apart
        {
            let others = alike.split_off(1);
            absorb(&mut alike[0], others, noun);
        }
        known.extend(alike.into_iter().map(|finding| move_to_cell(game, finding)));
    }
}

/// Makes `first` stand for the `others` too, each of which is about one `noun`.
fn absorb(first: &mut Finding, others: Vec<Finding>, noun: &str) {
    first.message += &format!("; the same goes for {}", counted(others.len(), noun));
    let mut pieces: IndexSet<_> = std::mem::take(&mut first.pieces).into_iter().collect();
    for other in others {
        first.rows.extend(&other.rows);
        pieces.extend(other.pieces);
    }
    first.pieces = pieces.into_iter().collect();
}

/// Replaces the usual hints, which assume a template that the user can edit.
fn hint_for_design(code: Code, component: &Component) -> Option<String> {
    Some(match code {
        Code::TextOverflow if component.overflow == Overflow::Error && component.is_card_like() => {
            format!(
                "shorten the text, or let it go on to the back with {}, choose a larger `size`, or \
             leave a column off with `columns = {{ hide = […] }}`",
                component.flag("overflow", "back")
            )
        }
        Code::TextOverflow => {
            "shorten the text, choose a larger `size`, or leave a column off with \
             `columns = { hide = […] }`"
                .into()
        }
        Code::OutsideSafeZone => "lower `safe` under [print], or choose a larger `size`".into(),
        _ => return None,
    })
}

/// Where several pictures of one column cannot be read, gives them all the first one's finding,
/// which then tells of the column. They merge later, as any equal findings do.
fn by_column(game: &Game, mut found: Vec<(Finding, usize, usize)>) -> Vec<(Finding, usize, usize)> {
    const MIN_FAULTS: usize = 3;
    let mut columns: IndexMap<(usize, &str), Vec<usize>> = IndexMap::new();
    for (position, (finding, index, row)) in found.iter().enumerate() {
        let component = &game.components[*index];
        if !finding.blocks_rendering() || !component.is_designed() || component.part.is_some() {
            continue;
        }
        let is_named = |(column, role): &&(String, Role)| {
            let cell = component.rows[*row]
                .fields
                .get(column)
                .filter(|cell| !cell.is_blank());
            matches!(role, Role::Art | Role::Sign | Role::Front | Role::Back)
                && cell.is_some_and(|cell| {
                    finding
                        .message
                        .contains(&cell.to_string().trim().replace('\\', "/"))
                })
        };
        if let Some((column, _)) = component.styling.columns.iter().find(is_named) {
            columns.entry((*index, column)).or_default().push(position);
        }
    }
    columns.retain(|_, positions| positions.len() >= MIN_FAULTS);
    for ((index, column), positions) in columns {
        let component = &game.components[index];
        let (mut first, _, row) = found[positions[0]].clone();
        let others = counted(positions.len() - 1, "other card");
        first.message += &format!("; the same goes for {others} in the column `{column}`");
        let mend = first.hint.take().unwrap_or_default();
        let flag = component.flag_for_role(column, Role::Hidden);
        let first = first
            .at(&component.rows[row].at)
            .hint(format!("{mend}; or print without the column, with {flag}"));
        for position in positions {
            found[position].0 = first.clone();
        }
    }
    found
}

/// A finding about an icon or a character that was typed in a cell goes to the first cell that has
/// it.
fn move_to_cell(game: &Game, finding: Finding) -> Finding {
    match find_cell(game, &finding) {
        Some((at, hint)) => finding.at(&at).hint(hint),
        None => finding,
    }
}

/// The location of the cell that holds what the message quotes, and a hint that names its column.
fn find_cell(game: &Game, finding: &Finding) -> Option<(Location, String)> {
    let typed = finding.message.split('`').nth(1)?;
    let is_typed = match finding.code {
        Code::UnknownIcon | Code::MissingGlyph => true,
        Code::MissingFile => typed.starts_with(':'),
        _ => false,
    };
    if !is_typed {
        return None;
    }
    let &(component, row) = finding.rows.first()?;
    let component = &game.components[component];
    let row = match finding.listed_row {
        Some(listed) => &component.listed_rows()[listed],
        None => &component.rows[row],
    };
    let (column, _) = row
        .fields
        .iter()
        .find(|(_, field)| field.to_string().contains(typed))?;
    let lines = row
        .fields
        .iter()
        .map(|(_, field)| field.to_string().lines().count().max(1))
        .sum();
    let hint = format!(
        "it is in the column `{column}`: {}",
        finding.hint.as_deref()?
    );
    Some((row.at.narrowed(typed, lines), hint))
}

/// For findings that name a file or character: what to call the rest, and how many of one line are
/// shown apart.
fn grouping_rule(code: Code) -> Option<(&'static str, usize)> {
    match code {
        Code::MissingFile => Some(("other file", 3)),
        Code::MissingGlyph => Some(("other character", 1)),
        _ => None,
    }
}

/// A row's name, and its own line if it has one.
fn describe(component: &Component, name: String, at: &Location) -> String {
    if at.to_string() == component.at.to_string() {
        name
    } else {
        format!("{name} ({at})")
    }
}
