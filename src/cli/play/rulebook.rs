//! The game's rules, as text for the terminal.

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

use crate::diag::{Findings, Result};
use crate::face::Renderer;
use crate::face::prose::Prose;
use crate::game::Game;
use crate::rules::{Phrase, Wording};

const WIDTH: usize = 78;

/// Its rulebook, or else the options that are in force.
pub fn text(game: &Game, wording: &Wording) -> Result<String> {
    let Some((path, at)) = &game.rulebook else {
        let options = game
            .rules
            .values
            .iter()
            .map(|(name, value)| format!("\n  {name} = {}", value.to_json()));
        return Ok(wording.line(&Phrase::NoRulebook.with([])) + &options.collect::<String>());
    };
    let prose = Prose::open(game, &Renderer::of(game, &mut Findings::default()), path);
    Ok(plain(
        &prose.map_err(|findings| findings.or_at(at))?.markdown,
    ))
}

fn plain(markdown: &str) -> String {
    let mut out = String::new();
    let mut words = String::new();
    // For each list around the text, its next number; and what starts the next line.
    let mut lists = Vec::<Option<u64>>::new();
    let mut marker = String::new();
    let mut pictures = 0;
    for event in Parser::new_ext(markdown, Options::ENABLE_TABLES) {
        let mut flush = |words: &mut String, marker: &mut String, depth: usize, after: &str| {
            if !words.trim().is_empty() {
                let indent = " ".repeat(3 * depth.min(10));
                let first = format!("{:>width$}", std::mem::take(marker), width = indent.len());
                out.extend([
                    wrapped(&std::mem::take(words), &first, &indent).as_str(),
                    after,
                ]);
            } else if !out.is_empty() && !out.ends_with("\n\n") && after == "\n\n" {
                out.push('\n');
            }
        };
        match event {
            Event::Start(Tag::Image { .. }) => pictures += 1,
            Event::End(TagEnd::Image) => pictures -= 1,
            Event::Text(text) | Event::Code(text) | Event::Html(text) | Event::InlineHtml(text)
                if pictures == 0 =>
            {
                words += &text
            }
            Event::SoftBreak => words.push(' '),
            Event::End(TagEnd::TableCell) => words += " | ",
            Event::End(TagEnd::TableHead | TagEnd::TableRow) => {
                words.truncate(words.trim_end_matches([' ', '|']).len());
                flush(&mut words, &mut marker, lists.len(), "\n");
            }
            Event::Start(Tag::List(first)) => {
                flush(&mut words, &mut marker, lists.len(), "\n");
                lists.push(first);
            }
            Event::Start(Tag::Item) => {
                let number = lists
                    .last_mut()
                    .and_then(|next| next.as_mut().map(|next| std::mem::replace(next, *next + 1)));
                marker = number.map_or(" - ".into(), |number| format!("{number}. "));
            }
            Event::End(TagEnd::List(_)) => {
                lists.pop();
                flush(
                    &mut words,
                    &mut marker,
                    0,
                    if lists.is_empty() { "\n\n" } else { "" },
                );
            }
            Event::End(TagEnd::Heading(_)) => {
                words = words.to_uppercase();
                flush(&mut words, &mut marker, 0, "\n\n");
            }
            Event::HardBreak | Event::End(TagEnd::Item) => {
                flush(&mut words, &mut marker, lists.len(), "\n")
            }
            Event::End(
                TagEnd::Paragraph | TagEnd::Table | TagEnd::CodeBlock | TagEnd::HtmlBlock,
            ) => flush(&mut words, &mut marker, lists.len(), "\n\n"),
            _ => {}
        }
    }
    out.trim_end().into()
}

fn wrapped(text: &str, first: &str, indent: &str) -> String {
    let mut out = first.to_owned();
    let mut column = first.chars().count();
    let mut is_started = false;
    for word in text.split_whitespace() {
        let length = word.chars().count();
        if is_started && column + 1 + length > WIDTH {
            out.extend(["\n", indent]);
            column = indent.len();
        } else if is_started {
            out.push(' ');
            column += 1;
        }
        out += word;
        column = column + length;
        is_started = true;
    }
    out
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_rulebook_keeps_its_words_and_its_lists() {
        let markdown = "# Pig\n\n![](a.svg)\n\nRoll **one**\ndie.\n\n1. Roll\n   - again\n2. Hold\n\n|a|b|\n|-|-|\n|1|2|";
        assert_eq!(
            super::plain(markdown),
            "PIG\n\nRoll one die.\n\n1. Roll\n    - again\n2. Hold\n\na | b\n1 | 2"
        );
    }
}
