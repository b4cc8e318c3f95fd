//! The keys of `--vary` and `--tune` that no game reads. Their values differ only by noise, or not
//! at all, so no best may be ranked from them.
//!
//! A table script notes each option that it reads, which settles the matter for those. Any other
//! key is unread if, whatever its value, the game has the same pieces, the same phrases are said,
//! the rules mention no column that changes, and paired games between `random` bots come out the
//! same. Other bots would not do: `learnt` sees unread fields, so its games differ by noise.

use std::collections::{BTreeSet, HashSet};

use super::coverage::{play_at_random, unread_option_hint};
use super::experiment::{Budget, presets};
use super::study::{Setup, StudyOptions};
use super::tally::Tally;
use crate::diag::{Code, Finding, Location};
use crate::game::words::PhraseUse;
use crate::game::{Component, EngineChoice, Game, Setting, path_keys};
use crate::rules::Vocabulary;

/// Of a key with more values, so many are compared, spread evenly from the first to the last.
const MAX_VALUES: usize = 16;

#[derive(Clone)]
pub struct UnreadKey {
    pub path: String,
    pub finding: Finding,
}

/// The keys that a command changes, and how it plays them.
pub struct ChangedKeys<'a> {
    pub game: &'a Game,
    pub options: &'a StudyOptions,
    /// The values of each key.
    pub axes: Vec<&'a [Setting]>,
    /// Such as `--vary`.
    pub flag: &'static str,
}

impl ChangedKeys<'_> {
    /// `read_options` are those that the command's games read. Before it has played any, only the
    /// keys that the rules never mention are found.
    pub fn unread(&self, read_options: Option<&BTreeSet<String>>) -> Vec<UnreadKey> {
        let vocabulary = Vocabulary::of(self.game);
        let mut unread = Vec::new();
        for (axis, values) in self.axes.iter().enumerate() {
            if self.is_unread(axis, &vocabulary, read_options) {
                let path = values[0].path.clone();
                let finding = self.finding(&path, &vocabulary);
                unread.push(UnreadKey { path, finding });
            }
        }
        unread
    }

    fn is_unread(
        &self,
        axis: usize,
        vocabulary: &Vocabulary,
        read_options: Option<&BTreeSet<String>>,
    ) -> bool {
        let keys: Vec<&str> = path_keys(&self.axes[axis][0].path).collect();
        match keys[..] {
            ["playtest" | "zone", ..]
            | ["game", "players", ..]
            | ["rules"]
            | ["rules", "engine" | "script" | "turn_limit"] => return false,
            ["rules", option, ref inner @ ..] => {
                match self.is_read_in_play(axis, option, read_options) {
                    Some(false) => return true,
                    Some(true) if inner.is_empty() => return false,
                    _ => {}
                }
                // An index into a list has no name to mention.
                let name = keys.iter().rfind(|key| key.parse::<usize>().is_err());
                if name.is_some_and(|name| vocabulary.mentions(name)) {
                    return false;
                }
            }
            _ => {}
        }
        self.comparisons(axis)
            .iter()
            .all(|settings| play_alike(self.game, self.options, settings, vocabulary))
    }

    /// Whether the rules read an option in the games played. `None` if those cannot tell.
    fn is_read_in_play(
        &self,
        axis: usize,
        option: &str,
        read_options: Option<&BTreeSet<String>>,
    ) -> Option<bool> {
        if matches!(self.game.rules.engine, Some(EngineChoice::BuiltIn(_))) {
            return Some(true);
        }
        let setup = self.axes[axis]
            .iter()
            .take(MAX_VALUES)
            .find_map(|setting| {
                self.options
                    .set_up(self.game, std::slice::from_ref(setting))
                    .ok()
            })?;
        let game_type = setup.ruleset.game_type();
        // A state machine's reads are not noted, and a cell's or a count's hide the script's.
        let unplayed = setup.game.changed(|_| {}).ok()?;
        let is_noted =
            game_type.logs_every_piece && unplayed.rules.reads.unread().any(|name| name == option);
        if !is_noted {
            return None;
        }
        Some(read_options?.contains(option))
    }

    /// Lists of settings, in each of which only `axis` changes. It may matter only beside some
    /// value of another key, so the others have their first values, and then their last.
    fn comparisons(&self, axis: usize) -> Vec<Vec<Vec<Setting>>> {
        let values = self.axes[axis];
        let mut comparisons = Vec::new();
        let firsts = self.axes.iter().map(|values| values[0].clone());
        let mut contexts: Vec<Vec<Setting>> = vec![firsts.collect()];
        if self.axes.len() > 1 {
            let lasts = self.axes.iter().filter_map(|values| values.last().cloned());
            contexts.push(lasts.collect());
        }
        for mut settings in contexts {
            let mut compared = Vec::new();
            let count = values.len().min(MAX_VALUES);
            for step in 0..count {
                settings[axis] = values[step * (values.len() - 1) / (count - 1).max(1)].clone();
                compared.push(settings.clone());
            }
            if count == 1 {
                // A lone value is compared with the file's own.
                settings.remove(axis);
                compared.push(settings);
            }
            comparisons.push(compared);
        }
        comparisons
    }

    fn finding(&self, path: &str, vocabulary: &Vocabulary) -> Finding {
        let keys: Vec<&str> = path_keys(path).collect();
        let mut at = Location::file_named(format!("{} {path}", self.flag));
        let hint = match keys[..] {
            ["rules", option] => {
                if self.game.rules.values.get(option).is_some() {
                    at = self.game.locate(path);
                }
                unread_option_hint(self.game, vocabulary, option)
            }
            [_, _, "row" | "cards", _, column] if self.game.has_script_of_kit() => format!(
                "the kit plays a row's words, so write {{{{ {column} }}}} in its text where this \
                 value should count, or try other words in `text`"
            ),
            [_, _, "row" | "cards", _, column] => format!(
                "the rules never name `{column}`, and no sentence that is played changes with it. \
                 Try a cell that they read"
            ),
            _ => {
                "try a key that the rules read: an option, a count, or a cell that is played".into()
            }
        };
        let message = format!(
            "`{path}` changes no game: none of those played reads it, so no value of it is the best"
        );
        Finding::new(Code::UnreadOption, message).at(&at).hint(hint)
    }
}

/// Whether the rules can tell none of these changes to a game from the others. Those that make no
/// game are left out, and fewer than two prove nothing.
pub fn play_alike(
    game: &Game,
    options: &StudyOptions,
    changes: &[Vec<Setting>],
    vocabulary: &Vocabulary,
) -> bool {
    // The first language is the one that is played.
    let Ok(first_language) = game.in_first_language() else {
        return false;
    };
    let game = first_language.as_ref().unwrap_or(game);
    let mut setups = changes
        .iter()
        .filter_map(|settings| options.set_up(game, settings).ok());
    let Some(first) = setups.next() else {
        return false;
    };
    let mut others = Vec::new();
    for other in setups {
        if !look_alike(&first, &other, vocabulary) {
            return false;
        }
        others.push(other);
    }
    if others.is_empty() {
        return false;
    }
    let budget = presets::PAIRED.share(first.lineups.len());
    first.lineups.iter().all(|bots| {
        let Some(expected) = outcomes(&first, bots.len(), budget) else {
            return false;
        };
        let as_many = Budget::games(expected.games);
        others
            .iter()
            .all(|other| outcomes(other, bots.len(), as_many).as_ref() == Some(&expected))
    })
}

/// What random games come to, apart from their cost. `None` if one fails.
fn outcomes(setup: &Setup, players: usize, budget: Budget) -> Option<Tally> {
    let tally = play_at_random(&setup.game, &setup.ruleset, players, budget).ok()?;
    Some(Tally { work: 0, ..tally })
}

/// Whether two games are the same in all that their rules could read.
fn look_alike(a: &Setup, b: &Setup, vocabulary: &Vocabulary) -> bool {
    let ours = &a.game.components;
    let theirs = &b.game.components;
    let are_rows_alike = |(a, b): (&Component, &Component)| {
        a.name == b.name
            && counts(a).eq(counts(b))
            && !changed_columns(a, b)
                .iter()
                .any(|column| vocabulary.mentions(column))
    };
    ours.len() == theirs.len() && ours.iter().zip(theirs).all(are_rows_alike) && say_the_same(a, b)
}

fn counts(component: &Component) -> impl Iterator<Item = u32> {
    let rows = component.rows.iter().chain(component.listed_rows());
    let links = component.map_links().iter().map(|link| &link.row);
    rows.chain(links).map(|row| row.count)
}

fn changed_columns<'a>(a: &'a Component, b: &'a Component) -> HashSet<&'a str> {
    let mut changed = HashSet::new();
    let links = a.map_links().iter().zip(b.map_links());
    let links = links.map(|(one, other)| (&one.row, &other.row));
    for (one, other) in a.listed_rows().iter().zip(b.listed_rows()).chain(links) {
        for (own, against) in [(one, other), (other, one)] {
            for (column, field) in own.fields.iter() {
                if against.fields.get(column) != Some(field) {
                    changed.insert(column);
                }
            }
        }
    }
    changed
}

/// Whether each row says the same phrases with the same slots, in whatever words.
fn say_the_same(a: &Setup, b: &Setup) -> bool {
    let ours = a.ruleset.phrase_uses();
    let theirs = b.ruleset.phrase_uses();
    let is_same = |(a, b): (&PhraseUse, &PhraseUse)| {
        (a.component, a.row, &a.slots) == (b.component, b.row, &b.slots)
    };
    ours.keys().eq(theirs.keys())
        && ours
            .values()
            .zip(theirs.values())
            .all(|(a, b)| a.len() == b.len() && a.iter().zip(b).all(is_same))
}
