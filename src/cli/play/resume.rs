//! `play --resume`: finds the game to go on with, and checks the command line against it.

use std::fs::File;
use std::io;
use std::path::Path;

use serde::Deserialize;
use serde::de::IgnoredAny;

use super::record_file::{FileLine, RecordFile, lines_from};
use crate::cli::terminal::eprint_line;
use crate::diag::{Code, Finding, Findings, Location, Result, Source, counted};
use crate::game::{Game, Selection, same_name};
use crate::master::SavedGame;
use crate::playtest::{Record, settings_json};

/// As much of a record as it takes to choose one.
#[derive(Deserialize)]
struct RecordSummary {
    #[serde(default)]
    game: String,
    result: Option<IgnoredAny>,
}

/// A record that has no result.
struct Candidate {
    line: FileLine,
    /// Both count from 1.
    line_number: usize,
    ordinal: usize,
    is_named_alike: bool,
}

/// Restores the last unfinished game in `path`, and opens the file to save it in its place.
/// `conflict` names a flag that contradicts a record. Also returns `game` as it was recorded.
pub fn resume(
    game: &Game,
    path: &Path,
    conflict: impl Fn(&Record) -> Option<String>,
) -> Result<(Game, SavedGame, RecordFile)> {
    let name = path.display().to_string();
    let whole_file = Location::file_named(&name);
    let cannot_read = |error: io::Error| {
        Finding::new(Code::MissingFile, format!("cannot read this: {error}"))
            .at(&whole_file)
            .hint("name a file that `play --record` wrote, or leave out --resume")
    };
    path.metadata().map_err(cannot_read)?;
    let mut file = RecordFile::open(path)?;
    let mut candidates = find_candidates(path, &game.source.name).map_err(cannot_read)?;

    while let Some(candidate) = candidates.pop() {
        let at = Source::new(&name, "").line(candidate.line_number);
        let ordinal = candidate.ordinal;
        let cannot_resume = |faults: Findings| {
            let message = format!("game {ordinal} does not replay, so it cannot go on");
            let hint = "put the game's files back as they were, or leave out --resume";
            let mut faults = faults.or_at(&at);
            faults.push(Finding::invalid(message).at(&at).hint(hint));
            faults
        };
        let json = serde_json::from_slice(&candidate.line.bytes).unwrap_or_default();
        let record = Record::from_json(json).map_err(|fault| cannot_resume((*fault).into()))?;
        let restored = SavedGame::restore(game, record.clone(), ordinal).map_err(cannot_resume)?;
        let Some((recorded_game, saved)) = restored else {
            continue;
        };
        if let Some(flag) = conflict(&record) {
            let message = format!("game {ordinal} was not played with {flag}");
            let hint =
                "leave that out: --resume takes the seats, seed and settings from the record";
            return Err(Finding::invalid(message).at(&at).hint(hint).into());
        }
        let moves = counted(record.actions.len(), "move");
        eprint_line(format!("Resuming game {ordinal} of {name} after {moves}."));
        file.adopt(record, candidate.line);
        return Ok((recorded_game, saved, file));
    }
    let message = format!(
        "this file holds no unfinished game of `{}`",
        game.source.name
    );
    let finding = Finding::invalid(message).hint("leave out --resume to start a new one");
    Err(finding.at(&whole_file).into())
}

/// The unfinished records of the game called `name`, in order. If no record has that name, the
/// game may have been renamed, so all unfinished ones count. Damaged lines are passed over.
fn find_candidates(path: &Path, name: &str) -> io::Result<Vec<Candidate>> {
    let file = File::open(path)?;
    // Another run may be in the middle of a save.
    let _ = file.lock_shared();
    let mut candidates = Vec::new();
    let mut has_name = false;
    let mut ordinal = 0;
    for (line, line_number) in lines_from(&file, 0)?.zip(1..) {
        let line = line?;
        if !line.bytes.trim_ascii().is_empty() {
            ordinal += 1;
        }
        let Ok(summary) = serde_json::from_slice::<RecordSummary>(&line.bytes) else {
            continue;
        };
        let is_named_alike = summary.game == name;
        has_name |= is_named_alike;
        if summary.result.is_none() {
            candidates.push(Candidate {
                line,
                line_number,
                ordinal,
                is_named_alike,
            });
        }
    }
    candidates.retain(|candidate| candidate.is_named_alike || !has_name);
    Ok(candidates)
}

/// The first `--kit`, `--variant`, `--lang` or `--set` of `asked` that `record` was not played with.
pub fn conflicting_choice(asked: &Selection, record: &Record) -> Option<String> {
    if let Some(kit) = &asked.kit
        && !record.kit.as_ref().is_some_and(|own| same_name(own, kit))
    {
        return Some(format!("--kit {kit}"));
    }
    for variant in &asked.variants {
        if !record.variants.contains(variant) {
            return Some(format!("--variant {variant}"));
        }
    }
    if let Some(lang) = &asked.lang
        && asked.lang != record.lang
    {
        return Some(format!("--lang {lang}"));
    }
    // Of several settings of one path, only the last counts.
    let values = settings_json(&asked.settings);
    let mut settings = asked.settings.iter();
    settings
        .rfind(|setting| values.get(&setting.path) != record.settings.get(&setting.path))
        .map(|setting| setting.flag())
}
