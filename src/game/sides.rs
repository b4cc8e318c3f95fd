//! `[playtest] sides`: decks or roles that differ, and which seat has each in a game.

use serde_json::json;

use super::component::{Component, Row};
use super::field::same_name;
use super::key::{Key, key_type};
use super::tree::{Located, Value};
use crate::diag::{Finding, Findings, Result, suggest};

const MAX_SIDES: usize = 64;

key_type!(
    SidesKey: PlayerSides = read_key,
    json!({"anyOf": [{"type": "string"}, {"type": "array", "items": {"type": "string"}}]})
);

/// Empty in a game whose players all start alike.
#[derive(Clone, Debug, Default)]
pub struct PlayerSides {
    pub names: Vec<String>,
    /// The column whose values they are. Without one, a component of a side's name is that side's.
    column: Option<String>,
}

impl PlayerSides {
    /// A column that only a kit asks for may be missing, and the game then has no sides.
    pub(super) fn read(
        key: &Key<SidesKey>,
        components: &[Component],
        is_from_kit: bool,
        findings: &mut Findings,
    ) -> PlayerSides {
        let Some((mut sides, at)) = key.located(findings) else {
            return PlayerSides::default();
        };
        if let Some(column) = &sides.column {
            let rows = components.iter().flat_map(|component| &*component.rows);
            for value in rows.filter_map(|row| cell(row, column)) {
                if sides.names.len() <= MAX_SIDES && index_of(&sides.names, &value).is_none() {
                    sides.names.push(value);
                }
            }
            if sides.names.is_empty() && !is_from_kit && !findings.has_errors() {
                let columns = components.iter().flat_map(|own| own.field_names.iter());
                let finding = Finding::invalid(format!("no row has a `{column}` to name its side"));
                findings.push(finding.at(&at).hint(suggest(column, columns)));
            }
        }
        if sides.names.len() > MAX_SIDES {
            let finding = Finding::limit(format!("the game has more than {MAX_SIDES} sides"));
            let hint = "name a column that groups the cards into decks";
            findings.push(finding.at(&at).hint(hint));
        }
        if sides.names.is_empty() {
            return PlayerSides::default();
        }
        sides
    }

    /// Whether a component's rows go to sides, and are not shared among the seats.
    pub(super) fn claims(&self, component: &Component) -> bool {
        let mut rows = component.rows.iter();
        rows.any(|row| self.of_row(component, row).is_some())
    }

    pub(super) fn of_row(&self, component: &Component, row: &Row) -> Option<usize> {
        match &self.column {
            Some(column) => index_of(&self.names, &cell(row, column)?),
            None => index_of(&self.names, &component.name)
                .or_else(|| index_of(&self.names, component.pile.as_ref()?)),
        }
    }

    /// The side of each seat in game `number`. Records depend on this, so it must never change.
    ///
    /// The sides move one seat on with each game. Where there are more than seats, `number` is read
    /// in a mixed radix, so that every side meets every other.
    pub fn seating(&self, players: usize, number: u64) -> Vec<usize> {
        let count = self.names.len();
        if count == 0 {
            return Vec::new();
        }
        let first = (number % count as u64) as usize;
        let rotation = (first..).map(|side| side % count);
        if count <= players {
            return rotation.take(players).collect();
        }
        let mut waiting: Vec<usize> = rotation.take(count).collect();
        let mut digits = number - first as u64;
        let mut seating = Vec::new();
        for _ in 0..players {
            let radix = waiting.len() as u64;
            seating.push(waiting.remove((digits % radix) as usize));
            digits /= radix;
        }
        seating
    }
}

fn cell(row: &Row, column: &str) -> Option<String> {
    let field = row.fields.get(column).filter(|field| !field.is_blank())?;
    Some(field.to_string().trim().into())
}

fn index_of(names: &[String], name: &str) -> Option<usize> {
    names.iter().position(|own| same_name(own, name))
}

fn read_key(entry: &Located) -> Result<PlayerSides> {
    let mut sides = PlayerSides::default();
    if !matches!(entry.value, Value::List(_)) {
        sides.column = Some(entry.text()?);
        return Ok(sides);
    }
    for item in entry.items().iter().take(MAX_SIDES + 1) {
        let name = item.text()?;
        if index_of(&sides.names, &name).is_some() {
            return Err(item.expected("a new side", "name each side once"));
        }
        sides.names.push(name);
    }
    Ok(sides)
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    fn sides(count: usize) -> PlayerSides {
        PlayerSides {
            names: (0..count).map(|side| side.to_string()).collect(),
            column: None,
        }
    }

    #[test]
    fn sides_go_round_the_seats() {
        let games: Vec<_> = (0..3).map(|number| sides(2).seating(3, number)).collect();
        assert_eq!(games, [[0, 1, 0], [1, 0, 1], [0, 1, 0]]);
    }

    #[test]
    fn with_more_sides_than_seats_each_meets_each_in_both_seats() {
        let games: HashSet<_> = (0..12).map(|number| sides(4).seating(2, number)).collect();
        assert_eq!(games.len(), 12);
        assert!(games.iter().all(|seats| seats[0] != seats[1]));
    }
}
