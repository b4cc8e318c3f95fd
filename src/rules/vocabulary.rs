//! The names that a game's rules mention, which bound what they can read of its options and columns.

use std::collections::{BTreeSet, HashSet};

use super::sandbox::{Program, tokens};
use crate::game::{EngineChoice, Game, plain_name};

/// The columns that the built-in engines read.
const BUILT_IN_COLUMNS: [&str; 3] = ["kind", "slot", "number"];

#[derive(Default)]
pub struct Vocabulary {
    /// Each word of the script's code and strings, as `plain_name` spells it.
    words: HashSet<String>,
    /// The same words, and each string whole, as they are written.
    spellings: HashSet<String>,
    /// Each `name` of `game.rules.name`, also through a variable that is given `game.rules`.
    pub options: BTreeSet<String>,
}

impl Vocabulary {
    /// It is empty if there are no rules, or the script does not compile.
    pub fn of(game: &Game) -> Vocabulary {
        match &game.rules.engine {
            Some(EngineChoice::Script(name)) => Program::load(game, name)
                .map(|program| Vocabulary::of_script(&program.source.text))
                .unwrap_or_default(),
            Some(EngineChoice::BuiltIn(_)) => Vocabulary {
                words: BUILT_IN_COLUMNS.map(String::from).into(),
                ..Vocabulary::default()
            },
            None => Vocabulary::default(),
        }
    }

    fn of_script(script: &str) -> Vocabulary {
        let texts: Vec<&str> = tokens(script)
            .map(|token| token.unquoted().unwrap_or(token.text))
            .collect();
        let mut vocabulary = Vocabulary::default();
        let mut aliases = HashSet::<&str>::new();
        for (index, text) in texts.iter().enumerate() {
            // A column's name may hold spaces, so a string counts both whole and word by word.
            let words = text.split(|c: char| !c.is_alphanumeric() && c != '_');
            for word in words.chain([*text]) {
                vocabulary.spellings.insert(word.to_owned());
                vocabulary.words.insert(plain_name(word).collect());
            }

            let option = match &texts[index..] {
                [".", "rules", "." | "[", option, ..] => option,
                [alias, "." | "[", option, ..] if aliases.contains(alias) => option,
                [alias, "=", _, ".", "rules", next, ..] if !matches!(*next, "." | "[") => {
                    aliases.insert(*alias);
                    continue;
                }
                _ => continue,
            };
            vocabulary.options.insert((*option).to_owned());
        }
        vocabulary
    }

    /// Whether the script has this very word or string.
    pub fn spells(&self, text: &str) -> bool {
        self.spellings.contains(text)
    }

    pub fn mentions(&self, name: &str) -> bool {
        self.words.contains(&plain_name(name).collect::<String>())
    }
}
