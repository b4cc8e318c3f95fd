//! A script may have options of any name, so only its text can tell a new option from a mistyped
//! one.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::Program;
use super::lexer::{Token, is_in_word, tokens};
use crate::diag::{Finding, Location, Result, Source, suggest};
use crate::game::kit::Kit;
use crate::game::{Field, Fields, Game};

/// Refuses a `--set` or `--vary` of an option that neither the game file nor the script mentions.
pub(super) fn require_known(game: &Game, script: &Source) -> Result<()> {
    for setting in &game.selection.settings {
        let keys: Vec<&str> = crate::game::path_keys(&setting.path).collect();
        let ["rules", keys @ ..] = &keys[..] else {
            continue;
        };
        // A kit lists its options, so any other word of its script is none.
        let mentions = |script, key: &str| {
            mentions(script, key) && (!game.has_script_of_kit() || key.parse::<usize>().is_ok())
        };
        let is_of_kit = |kit: &Arc<Kit>| kit.options.iter().any(|own| keys == [own.name.as_str()]);
        if keys.iter().all(|key| mentions(script, key)) || game.kit.as_ref().is_some_and(is_of_kit)
        {
            continue;
        }
        let written = written_options(game);
        let is_known = |last: usize| {
            mentions(script, keys[last]) || written.contains(&keys[..=last].join("."))
        };
        if (0..keys.len()).all(is_known) {
            continue;
        }
        let option = keys.join(".");
        let reader = match &game.kit {
            Some(kit) if game.has_script_of_kit() => format!("the {} kit", kit.name),
            _ => script.name.clone(),
        };
        let message = format!("neither the game file nor {reader} has an option `{option}`");
        let at = Location::file_named(format!("{}={}", setting.path, setting.value));
        return Err(Finding::invalid(message)
            .at(&at)
            .hint(suggest(&option, written))
            .into());
    }
    Ok(())
}

/// Whether the key stands in the script's code or strings. An index of a list need not.
fn mentions(script: &Source, key: &str) -> bool {
    let holds_key = |token: Token| {
        token.spells(key) || token.text.split(|c| !is_in_word(c)).any(|word| word == key)
    };
    key.parse::<usize>().is_ok() || tokens(&script.text).any(holds_key)
}

/// The dotted paths under `[rules]`, in the file and in any of its variants.
fn written_options(game: &Game) -> BTreeSet<String> {
    fn add(prefix: &str, fields: &Fields, paths: &mut BTreeSet<String>) {
        for (name, field) in fields.iter() {
            paths.insert(format!("{prefix}{name}"));
            if let Field::Table(inner) = field {
                add(&format!("{prefix}{name}."), inner, paths);
            }
        }
    }
    let mut paths = BTreeSet::from(["script".into(), "turn_limit".into()]);
    for variant in game.source.variants().into_iter().map(Some).chain([None]) {
        let as_written = game.changed(|selection| {
            selection.settings.clear();
            selection.variants.extend(variant.map(String::from));
        });
        if let Ok(game) = as_written {
            add("", &game.rules.values, &mut paths);
        }
    }
    paths
}

impl Program {
    /// Whether a name stands in the script's code or strings.
    pub fn mentions(&self, name: &str) -> bool {
        mentions(&self.source, name)
    }
}
