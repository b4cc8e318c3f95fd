//! `gamepress icons`: searches the names of the built-in icons and emoji.

use std::process::ExitCode;

use serde_json::json;

use super::terminal::{eprint_line, print_json, print_line};
use crate::diag::Result;
use crate::face::symbol::{self, Symbol};

/// Find the built-in icons and emoji by a word
#[derive(clap::Args)]
#[command(
    after_help = "Write a name as :sword: in a card's text, or alone in a picture column.\n\n\
    Examples:\n  gamepress icons sword\n  gamepress icons arrow up"
)]
pub struct Args {
    /// What the name must contain; with none, all are listed
    #[arg(value_name = "WORD")]
    words: Vec<String>,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

impl Args {
    pub fn run(self) -> Result<ExitCode> {
        let found = Symbol::search(&self.words);
        let emoji = |symbol: &Symbol| match symbol {
            Symbol::Emoji(emoji) => Some(emoji.text()),
            _ => None,
        };
        if self.json {
            let icons: Vec<_> = found
                .iter()
                .map(|(name, symbol)| json!({ "name": name, "emoji": emoji(symbol) }))
                .collect();
            print_json(&json!({ "icons": icons }));
        } else if found.is_empty() {
            let words = self.words.join(" ");
            let own = Default::default();
            let guess = symbol::nearest(&words, &own);
            let advice = guess.map_or("try a shorter word, in English".into(), |name| {
                format!("did you mean `{name}`?")
            });
            eprint_line(format!("No icon or emoji is called `{words}`: {advice}"));
        } else {
            let line = |(name, symbol): &(&str, Symbol)| match emoji(symbol) {
                // An icon of the same name would be drawn instead.
                Some(emoji) if Symbol::named(name) != Some(*symbol) => {
                    format!("{:<30} {emoji}", name.replace('-', " "))
                }
                Some(emoji) => format!("{:<30} {emoji}", format!(":{name}:")),
                None => format!(":{name}:"),
            };
            print_line(found.iter().map(line).collect::<Vec<_>>().join("\n"));
            eprint_line(
                "\nType a :name: or paste an emoji, in a card's text or alone as its picture.",
            );
        }
        Ok(ExitCode::SUCCESS)
    }
}
