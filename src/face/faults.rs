//! Gathers what was found on each face into findings that a person can act on.

use indexmap::IndexMap;

use crate::diag::{Code, Finding, Findings, Location};
use crate::game::{Component, Game, design};

/// `found` has each finding with its component and row. `known` are those that the game file alone gave.
pub fn gather(
    game: &Game,
    found: impl Iterator<Item = (Finding, usize, usize)>,
    known: &mut Findings,
) {
    let mut merged = Findings::default();
    let mut first_rows = IndexMap::<_, Location>::new();
    let is_new = |finding: &Finding| !known.iter().any(|other| other.message == finding.message);
    for (mut finding, index, row) in found.filter(|(finding, ..)| is_new(finding)) {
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
        // The user cannot open a built-in design, so its findings go to the first row that has them.
        let is_in_design = |at: &Location| at.file().starts_with(design::FOLDER);
        if component.styling.design.is_built_in() && finding.at.as_ref().is_some_and(is_in_design) {
            finding.hint = hint_for_design(finding.code)
                .map(String::from)
                .or(finding.hint);
            let about = if is_about_one_of_many(finding.code).is_some() {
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
        by_line
            .entry((finding.code, finding.at.as_ref().map(Location::to_string)))
            .or_default()
            .push(finding);
    }
    for ((code, _), mut alike) in by_line {
        if let Some((noun, _)) = is_about_one_of_many(code).filter(|(_, most)| alike.len() > *most)
        {
            let others = alike.split_off(1);
            alike[0].message += &format!(
                "; the same goes for {}",
                crate::diag::counted(others.len(), noun)
            );
            alike[0]
                .rows
                .extend(others.iter().flat_map(|other| &other.rows));
            let pieces = std::mem::take(&mut alike[0].pieces)
                .into_iter()
                .chain(others.into_iter().flat_map(|other| other.pieces));
            alike[0].pieces = pieces
                .collect::<indexmap::IndexSet<_>>()
                .into_iter()
                .collect();
        }
        known.extend(alike.into_iter().map(|finding| at_its_cell(game, finding)));
    }
}

/// The usual hints speak of a template.
fn hint_for_design(code: Code) -> Option<&'static str> {
    Some(match code {
        Code::TextOverflow => {
            "shorten the text, choose a larger `size`, or leave a column off with `columns = { hide = […] }`"
        }
        Code::OutsideSafeZone => "lower `safe` under [print], or choose a larger `size`",
        _ => return None,
    })
}

/// A finding about an icon or a character that was typed in a cell goes to the first cell that has it.
fn at_its_cell(game: &Game, finding: Finding) -> Finding {
    let cell = || {
        let typed = finding.message.split('`').nth(1)?;
        let is_typed = match finding.code {
            Code::UnknownIcon | Code::MissingGlyph => true,
            Code::MissingFile => typed.starts_with(':'),
            _ => false,
        };
        let &(component, row) = finding.rows.first().filter(|_| is_typed)?;
        let component = &game.components[component];
        let row = finding.listed_row.map_or(&component.rows[row], |listed| {
            &component.listed_rows()[listed]
        });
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
    };
    match cell() {
        Some((at, hint)) => finding.at(&at).hint(hint),
        None => finding,
    }
}

/// For findings that name a file or character: what to call the rest, and how many of one line are shown apart.
fn is_about_one_of_many(code: Code) -> Option<(&'static str, usize)> {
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
