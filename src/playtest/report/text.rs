//! The outline as plain text.

use textwrap::core::Word;
use textwrap::wrap_algorithms::wrap_first_fit;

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
            Block::Charts(_) | Block::Markup(_) | Block::Targets(_) | Block::Findings(_) => {
                continue;
            }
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

fn wrapped(text: &str, indent: &str) -> String {
    let words: Vec<Word> = split_outside_quotes(text)
        .map(|word| Word {
            word,
            whitespace: " ",
            penalty: "",
            width: word.chars().count(),
        })
        .collect();
    let lines = wrap_first_fit(&words, &[(WIDTH - indent.len()) as f64]);
    joined(lines.into_iter().map(|line| {
        let words: Vec<&str> = line.iter().map(|word| word.word).collect();
        format!("{indent}{}", words.join(" "))
    }))
}

/// Splits at spaces, but keeps a flag's value in single quotes whole, so that it can be copied.
fn split_outside_quotes(text: &str) -> impl Iterator<Item = &str> {
    let mut is_quoted = false;
    let mut before = ' ';
    text.split(move |c: char| {
        // An apostrophe within a word opens nothing.
        is_quoted ^= c == '\'' && (is_quoted || before == ' ');
        before = c;
        c == ' ' && !is_quoted
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_are_filled_to_the_width_and_a_quoted_flag_stays_whole() {
        let full = format!("{} it's", "—".repeat(73));
        assert_eq!(
            wrapped(&format!("{full} a"), "  "),
            format!("  {full}\n  a")
        );
        let start = "x".repeat(70);
        assert_eq!(
            wrapped(&format!("{start} --set 'a b=1' c"), ""),
            format!("{start} --set\n'a b=1' c")
        );
    }
}
