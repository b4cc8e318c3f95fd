//! What is printed or set, and not played: `unplayed-text`, `unread-option` and
//! `mismatched-number`. `check`, `simulate` and `balance` all ask here.
//!
//! An option that the command's games did not read gets further chances, each only while some
//! option is still unread: the templates in each language, a few random games at each number of
//! players, and the same under each variant.

use std::collections::HashSet;

use crate::diag::{Code, Finding, Findings, Location};
use crate::game::words::mismatched_numbers;
use crate::game::{EngineChoice, Game, Setting};
use crate::playtest::experiment::presets;
use crate::playtest::{
    Coverage, PassedOver, UnreadKey, identity, locate_option, play_at_random, unread_option_hint,
};
use crate::press::{PressJob, press};
use crate::rules::{Ruleset, Vocabulary};

/// Each is another drawing of the whole game.
const MAX_LANGUAGES: usize = 12;
const MAX_VARIANTS: usize = 12;

/// What a command has played of a game.
pub struct Playthroughs<'a> {
    /// The settings of each trial, over the game's own.
    pub settings: Vec<&'a [Setting]>,
    /// `None` if no game ended.
    pub coverage: Option<Coverage>,
    /// Those of `--vary` or `--tune`.
    pub unread_keys: &'a [UnreadKey],
}

/// For `simulate` and `balance`.
pub fn passed_over(game: &Game, played: Playthroughs) -> PassedOver {
    let mut findings = Findings::default();
    let mut said = HashSet::new();
    let mut unplayed_words = None;
    for settings in played.settings {
        let Ok(game) = game.changed(|selection| selection.settings.extend_from_slice(settings))
        else {
            continue;
        };
        let Ok(ruleset) = Ruleset::load(&game) else {
            continue;
        };
        unplayed_words = unplayed_words.or_else(|| words_notice(&game, &ruleset));
        let all = ruleset.unmatched_sentences(&game).into_iter();
        let all = all.chain(mismatched_numbers(&game));
        findings.extend(all.filter(|finding| said.insert(identity(finding))));
    }
    findings.extend(played.unread_keys.iter().map(|key| key.finding.clone()));
    if let Some(mut coverage) = played.coverage {
        // These have a finding already.
        let varied = played.unread_keys.iter();
        let varied = varied.filter_map(|key| key.path.strip_prefix("rules."));
        coverage.read_options.extend(varied.map(String::from));
        findings.extend(never_reached(game, coverage));
    }
    PassedOver {
        findings: findings
            .into_iter()
            .map(|finding| outside_kit(game, finding))
            .collect(),
        unplayed_words,
    }
}

/// The sentences that match no phrase. There are none if the script does not load.
pub fn unmatched_sentences(game: &Game) -> Findings {
    if !matches!(game.rules.engine, Some(EngineChoice::Script(_))) {
        return Findings::default();
    }
    Ruleset::load(game)
        .map(|ruleset| ruleset.unmatched_sentences(game))
        .unwrap_or_default()
}

/// The line to say where pieces have text, and the rules have no phrases to play it by.
pub(super) fn words_notice(game: &Game, ruleset: &Ruleset) -> Option<&'static str> {
    if ruleset.has_phrases() || !game.has_rule_text() {
        None
    } else if ruleset.game_type().is_scripted {
        Some("The bots played the script and not the words on the pieces: it has no phrases.")
    } else {
        Some("The bots played the built-in rules and not the words on the pieces.")
    }
}

/// The sentences and options that no game came to.
pub(super) fn never_reached(game: &Game, coverage: Coverage) -> Findings {
    let mut findings = Findings::default();
    for finding in coverage.untriggered {
        findings.push(if game.has_script_of_kit() {
            finding.hint("see whether that can happen to this piece at all, or reword its cell")
        } else {
            finding
        });
    }

    let mut unread: Vec<&str> = game.rules.reads.unread().collect();
    unread.retain(|option| !coverage.read_options.contains(*option));
    strike_read_elsewhere(game, &mut unread);
    if unread.is_empty() {
        return findings;
    }
    let vocabulary = Vocabulary::of(game);
    for option in unread {
        let message = format!(
            "nothing reads `{option}` under [rules], so it changes neither the play nor the print"
        );
        let finding = Finding::new(Code::UnreadOption, message).at(&locate_option(game, option));
        findings.push(finding.hint(unread_option_hint(game, &vocabulary, option)));
    }
    findings
}

/// Takes out of `unread` all that the game's templates read, or other games of it.
fn strike_read_elsewhere(game: &Game, unread: &mut Vec<&str>) {
    strike_printed(game, unread);
    strike_played(game, unread);
    for language in game.languages.iter().take(MAX_LANGUAGES) {
        if !unread.is_empty()
            && *language != game.lang
            && let Ok(other) = game.changed(|selection| selection.lang = Some(language.clone()))
        {
            strike_printed(&other, unread);
        }
    }
    for variant in game.source.variants().into_iter().take(MAX_VARIANTS) {
        if !unread.is_empty()
            && let Ok(other) = game.changed(|selection| selection.variants.push(variant.into()))
        {
            strike_played(&other, unread);
            strike_printed(&other, unread);
        }
    }
}

fn strike_printed(game: &Game, unread: &mut Vec<&str>) {
    if unread.is_empty() {
        return;
    }
    let job = PressJob {
        rulebook: true,
        ..PressJob::FACES
    };
    press(game, job);
    strike_read(game, unread);
}

fn strike_played(game: &Game, unread: &mut Vec<&str>) {
    if unread.is_empty() {
        return;
    }
    let budget = presets::PROBE.share(game.player_counts().len());
    for players in game.player_counts() {
        // Threads go on for a while after a game that fails, so what those read must not count.
        if let Ok(fresh) = game.changed(|_| {})
            && let Ok(ruleset) = Ruleset::load(&fresh)
            && play_at_random(&fresh, &ruleset, players, budget).is_ok()
        {
            strike_read(&fresh, unread);
        }
        if unread.is_empty() {
            return;
        }
    }
}

fn strike_read(game: &Game, unread: &mut Vec<&str>) {
    unread.retain(|option| game.rules.reads.unread().any(|name| name == *option));
}

/// Moves a warning or a short deal from a kit's files, which its user did not write, to the row
/// that it is about, or else to the game's own file.
pub fn outside_kit(game: &Game, finding: Finding) -> Finding {
    let Some(kit) = game.kit.as_ref().filter(|kit| kit.is_built_in()) else {
        return finding;
    };
    let folder = format!("{}/", kit.folder);
    let is_in_kit = |at: &Location| at.file().starts_with(&folder);
    let is_users = !finding.is_error() || finding.code == Code::TooFewCards;
    if !is_users || !finding.at.as_ref().is_some_and(is_in_kit) {
        return finding;
    }
    let row = finding
        .rows
        .first()
        .and_then(|(component, row)| game.components.get(*component)?.listed_rows().get(*row));
    match row {
        Some(row) if !is_in_kit(&row.at) => finding.at(&row.at),
        _ => finding.at(&Location::file_named(game.source.path.to_string())),
    }
}
