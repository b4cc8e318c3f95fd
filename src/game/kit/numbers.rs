//! A kit's columns of numbers: what their cells may hold, which of them adds copies, and where a
//! sentence repeats one.

use super::{Kit, KitColumn};
use crate::diag::{Code, Finding, Findings};
use crate::game::rows::MAX_ROW_FINDINGS;
use crate::game::words::{PhraseUse, TokenKind, tokenize};
use crate::game::{Component, Field, Fields, Game};

/// The one whole number in a cell such as `3`, `$3` or `3 coins`. `2R` and `1.5` hold none.
fn whole_number(cell: &Field) -> Option<i64> {
    let text = cell.to_string();
    let tokens = tokenize(&text);
    let mut digits = (0..tokens.len()).filter(|index| tokens[*index].kind == TokenKind::Digits);
    let (Some(index), None) = (digits.next(), digits.next()) else {
        return None;
    };
    let number = &tokens[index];
    if tokens.iter().any(|token| {
        let touches =
            token.range.start == number.range.end || token.range.end == number.range.start;
        token.kind == TokenKind::Punctuation || token.kind == TokenKind::Word && touches
    }) {
        return None;
    }
    let value: i64 = number.folded.parse().ok()?;
    let is_negative = index > 0 && tokens[index - 1].kind == TokenKind::Minus;
    Some(if is_negative { -value } else { value })
}

fn number_in(fields: &Fields, column: &str) -> Option<i64> {
    whole_number(fields.get(column)?)
}

impl Kit {
    /// The copies of a row that each player gets, on top of its count.
    pub(in crate::game) fn copies_per_player(&self, component: &str, fields: &Fields) -> usize {
        if component != self.main.name {
            return 0;
        }
        let mut columns = self.columns.iter();
        let column = columns.find(|column| column.is_per_player);
        let copies = column.and_then(|column| number_in(fields, &column.name));
        copies
            .and_then(|copies| copies.try_into().ok())
            .unwrap_or(0)
    }
}

/// An error for each cell of a column with a `min` that is no such number.
pub(super) fn unreadable_numbers(column: &KitColumn, main: &Component) -> Vec<Finding> {
    let Some(min) = column.min else {
        return Vec::new();
    };
    let mut found = Vec::new();
    for (index, row) in main.listed_rows().iter().enumerate() {
        let Some(cell) = row.fields.get(&column.name) else {
            continue;
        };
        // A lone dash is how people leave a cell blank.
        let is_blank = tokenize(&cell.to_string())
            .iter()
            .all(|token| token.folded == "-");
        if is_blank || whole_number(cell).is_some_and(|number| number as f64 >= min) {
            continue;
        }
        let name = main.listed_name(index);
        let message = format!(
            "the `{}` of {name} is `{cell}`, which cannot be played",
            column.name
        );
        let hint = format!("write a whole number from {min} up, or leave the cell blank");
        found.push(Finding::invalid(message).at(&row.at).hint(hint).piece(name));
        if found.len() == MAX_ROW_FINDINGS {
            break;
        }
    }
    found
}

/// `mismatched-number`, for each sentence that disagrees with a column that `[kit.repeats]` says it
/// repeats.
pub fn disagreeing_columns(game: &Game) -> Findings {
    let mut findings = Findings::default();
    let Some(kit) = game.kit.as_ref().filter(|kit| !kit.repeats.is_empty()) else {
        return findings;
    };
    let all_uses = game.phrase_uses();
    for (phrase, columns) in &kit.repeats {
        let uses = all_uses.get(phrase).map_or(&[][..], Vec::as_slice);
        // The uses come row by row.
        for of_row in uses.chunk_by(|a, b| (a.component, a.row) == (b.component, b.row)) {
            let faults = of_row
                .iter()
                .filter_map(|one| disagreement(game, one, columns));
            let faults: Vec<_> = faults.collect();
            // In "+1 coin. If you do, +2 coins", the row's own column is about only one of them.
            let names_a_row = of_row[0].slots.iter().any(|slot| slot.number().is_none());
            if names_a_row || faults.len() == of_row.len() {
                findings.extend(faults);
            }
        }
    }
    findings
}

/// A slot of words chooses the row that has them in its column. With none, it is the sentence's own.
fn disagreement(game: &Game, said: &PhraseUse, columns: &[String]) -> Option<Finding> {
    let component = &game.components[said.component];
    let rows = component.listed_rows();
    let slots = || columns.iter().zip(&said.slots);
    let subject = match slots().find(|(column, slot)| !column.is_empty() && slot.number().is_none())
    {
        Some((column, slot)) => rows
            .iter()
            .position(|row| row.fields.get(column) == Some(slot))?,
        None => said.row,
    };
    let (column, printed) = slots().find_map(|(column, slot)| {
        let printed = number_in(&rows[subject].fields, column)?;
        (printed as f64 != slot.number()?).then_some((column, printed))
    })?;
    let name = component.listed_name(subject);
    let message = format!(
        "\"{}\" disagrees with the `{column}` of {name}, which is {printed}",
        said.sentence.trim_end_matches('.')
    );
    let hint = if subject == said.row {
        format!("the sentence is played. Make them the same, or write {{{{ {column} }}}} in it")
    } else {
        format!("{name} is played as it is printed. Make them the same")
    };
    let finding = Finding::new(Code::MismatchedNumber, message).at(&rows[said.row].at);
    let piece = component.listed_name(said.row);
    Some(
        finding
            .hint(hint)
            .piece(piece)
            .row(said.component, said.row),
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cell_holds_one_whole_number_or_none() {
        let read = |cell: &str| whole_number(&Field::Cell(cell.into()));
        let numbers = ["3", "$3", "+3", "3 coins", "3:coin:", "−3"].map(read);
        assert_eq!(numbers, [3, 3, 3, 3, 3, -3].map(Some));
        assert_eq!(["X", "2R", "1.5", "2/3", ".5", ""].map(read), [None; 6]);
    }
}
