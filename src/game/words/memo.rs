//! Keeps a game's matched sentences, since a command reads the same game several times.

use std::any::Any;
use std::hash::{DefaultHasher, Hasher};
use std::sync::{Arc, Mutex};

use crate::game::{Field, Game, Selection};

/// The latest matches of one game file. Their type is `rules`' own, which `game` cannot name.
#[derive(Debug, Default)]
pub struct MatchMemo(Mutex<Option<(MatchKey, Arc<dyn Any + Send + Sync>)>>);

/// All that the matches depend on. A spreadsheet or a script may be saved between two readings.
#[derive(Debug, PartialEq)]
pub struct MatchKey {
    selection: Selection,
    content: u64,
}

impl MatchKey {
    pub fn new(game: &Game, script: &str) -> MatchKey {
        let mut hasher = DefaultHasher::new();
        let mut write = |text: &str| {
            hasher.write(text.as_bytes());
            // No text holds this byte.
            hasher.write_u8(0xff);
        };
        write(script);
        for component in &game.components {
            write(&component.name);
            for row in component.listed_rows() {
                write("\n");
                for (column, field) in row.fields.iter() {
                    write(column);
                    match field {
                        Field::Text(text) | Field::Cell(text) => write(text),
                        other => write(&other.to_string()),
                    }
                }
            }
        }
        MatchKey {
            selection: game.selection.clone(),
            content: hasher.finish(),
        }
    }
}

impl MatchMemo {
    pub fn get<T: Any + Send + Sync>(&self, key: &MatchKey) -> Option<Arc<T>> {
        let latest = self.0.lock().expect("no holder panics");
        let (_, matches) = latest.as_ref().filter(|(known, _)| known == key)?;
        matches.clone().downcast().ok()
    }

    pub fn put<T: Any + Send + Sync>(&self, key: MatchKey, matches: Arc<T>) {
        *self.0.lock().expect("no holder panics") = Some((key, matches));
    }
}
