//! The game's rules, as text for the terminal.
//!
//! The rulebook's Markdown is reduced to wrapped paragraphs, indented lists and headings in
//! capitals. Pictures are left out.

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};
use textwrap::WordSplitter;

use crate::diag::{Findings, Result};
use crate::face::Renderer;
use crate::face::prose::Prose;
use crate::game::Game;
use crate::rules::{MessageId, Wording};

/// In columns.
const WIDTH: usize = 78;
const LIST_INDENT: usize = 3;
/// Deeper lists are indented no further.
const MAX_LIST_DEPTH: usize = 10;

/// The game's rulebook, or else the options that are in force.
pub fn text(game: &Game, wording: &Wording) -> Result<String> {
    let Some((path, at)) = &game.rulebook else {
        let mut text = wording.line(&MessageId::NoRulebook.with([]));
        for (name, value) in game.rules.values.iter() {
            text += &format!("\n  {name} = {}", value.to_json());
        }
        return Ok(text);
    };
    let prose = Prose::open(game, &Renderer::of(game, &mut Findings::default()), path);
    let prose = prose.map_err(|findings| findings.or_at(at))?;
    Ok(plain(&prose.markdown))
}

fn plain(markdown: &str) -> String {
    let mut writer = PlainTextWriter::default();
    for event in Parser::new_ext(markdown, Options::ENABLE_TABLES) {
        writer.add(event);
    }
    writer.out.trim_end().into()
}

#[derive(Default)]
struct PlainTextWriter {
    out: String,
    /// The text of the block that is being read.
    pending: String,
    /// The bullet or number that goes before that block.
    marker: String,
    /// For each list around the text, its next number, or `None` if it has bullets.
    lists: Vec<Option<u64>>,
    /// How many pictures are open. The text within one is its description.
    image_depth: usize,
}

impl PlainTextWriter {
    fn add(&mut self, event: Event) {
        let depth = self.lists.len();
        match event {
            Event::Start(Tag::Image { .. }) => self.image_depth += 1,
            Event::End(TagEnd::Image) => self.image_depth -= 1,
            Event::Text(text) | Event::Code(text) | Event::Html(text) | Event::InlineHtml(text)
                if self.image_depth == 0 =>
            {
                self.pending += &text;
            }
            Event::SoftBreak => self.pending.push(' '),
            Event::End(TagEnd::TableCell) => self.pending += " | ",
            Event::End(TagEnd::TableHead | TagEnd::TableRow) => {
                let length = self.pending.trim_end_matches([' ', '|']).len();
                self.pending.truncate(length);
                self.flush(depth, "\n");
            }
            Event::Start(Tag::List(first_number)) => {
                self.flush(depth, "\n");
                self.lists.push(first_number);
            }
            Event::Start(Tag::Item) => match self.lists.last_mut() {
                Some(Some(number)) => {
                    self.marker = format!("{number}. ");
                    *number += 1;
                }
                _ => self.marker = " - ".into(),
            },
            Event::End(TagEnd::List(_)) => {
                self.lists.pop();
                self.flush(0, if self.lists.is_empty() { "\n\n" } else { "" });
            }
            Event::End(TagEnd::Heading(_)) => {
                self.pending = self.pending.to_uppercase();
                self.flush(0, "\n\n");
            }
            Event::HardBreak | Event::End(TagEnd::Item) => self.flush(depth, "\n"),
            Event::End(
                TagEnd::Paragraph | TagEnd::Table | TagEnd::CodeBlock | TagEnd::HtmlBlock,
            ) => self.flush(depth, "\n\n"),
            _ => {}
        }
    }

    /// Writes the pending text, indented for a list of this `depth`, and then `separator`.
    fn flush(&mut self, depth: usize, separator: &str) {
        let words: Vec<&str> = self.pending.split_whitespace().collect();
        if words.is_empty() {
            // A list or a table has ended its last line, and still needs a blank one after it.
            if separator == "\n\n" && !self.out.is_empty() && !self.out.ends_with("\n\n") {
                self.out.push('\n');
            }
            return;
        }
        let indent = " ".repeat(LIST_INDENT * depth.min(MAX_LIST_DEPTH));
        let first_indent = format!("{:>width$}", self.marker, width = indent.len());
        let options = textwrap::Options::new(WIDTH)
            .initial_indent(&first_indent)
            .subsequent_indent(&indent)
            .break_words(false)
            .word_splitter(WordSplitter::NoHyphenation);
        self.out += &textwrap::fill(&words.join(" "), options);
        self.out += separator;
        self.pending.clear();
        self.marker.clear();
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_rulebook_keeps_its_words_and_its_lists() {
        let markdown = "# Pig\n\n![](a.svg)\n\nRoll **one**\ndie.\n\n\
            1. Roll\n   - again\n2. Hold\n\n|a|b|\n|-|-|\n|1|2|";
        assert_eq!(
            super::plain(markdown),
            "PIG\n\nRoll one die.\n\n1. Roll\n    - again\n2. Hold\n\na | b\n1 | 2"
        );
    }
}
