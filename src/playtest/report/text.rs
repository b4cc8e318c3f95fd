//! The outline as plain text.

use super::{Block, outline};
use crate::playtest::study::Study;

const WIDTH: usize = 80;

pub fn text(study: &Study) -> String {
    as_text(&study.title, outline(study))
}

pub fn as_text(title: &str, blocks: Vec<Block>) -> String {
    let mut text = title.to_owned();
    let mut follows_heading = true;
    for block in blocks {
        let lines = match &block {
            Block::Heading(words) | Block::Code(words) => words.clone(),
            Block::Paragraph(words) => wrapped(words, ""),
            Block::Answers(answers) => joined(
                answers
                    .iter()
                    .map(|(ask, answer)| format!("{ask}\n{}", wrapped(answer, "  "))),
            ),
            Block::Figures(rows) => {
                let width = rows
                    .iter()
                    .map(|(name, _)| name.chars().count())
                    .max()
                    .unwrap_or_default();
                joined(
                    rows.iter()
                        .map(|(name, figure)| format!("  {name:width$}  {figure}")),
                )
            }
            Block::Table(rows, _) | Block::Grid(rows) => {
                let width = |column: usize| {
                    rows.iter()
                        .map(|row| row[column].chars().count())
                        .max()
                        .unwrap_or_default()
                };
                let cell =
                    |(column, cell): (usize, &String)| format!("  {cell:>0$}", width(column));
                joined(
                    rows.iter()
                        .map(|row| row.iter().enumerate().map(cell).collect()),
                )
            }
            Block::Charts(_) | Block::Markup(_) | Block::Targets(_) => continue,
        };
        text += if follows_heading { "\n" } else { "\n\n" };
        text += &lines;
        follows_heading = matches!(block, Block::Heading(_));
    }
    text
}

fn joined(lines: impl Iterator<Item = String>) -> String {
    lines.collect::<Vec<_>>().join("\n")
}

fn wrapped(words: &str, indent: &str) -> String {
    let mut lines: Vec<String> = Vec::new();
    // A flag in quotes stays on one line, to be copied.
    let mut is_quoted = false;
    let mut before = ' ';
    let is_break = |c: char| {
        is_quoted ^= c == '\'' && (is_quoted || before == ' ');
        before = c;
        c == ' ' && !is_quoted
    };
    for word in words.split(is_break) {
        match lines
            .last_mut()
            .filter(|line| line.chars().count() + word.chars().count() < WIDTH)
        {
            Some(line) => *line += &format!(" {word}"),
            None => lines.push(format!("{indent}{word}")),
        }
    }
    lines.join("\n")
}
