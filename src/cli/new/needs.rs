//! Finds the files that a game needs, by drawing it in every variant and language.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use super::relocate::absolute;
use crate::cli::terminal::tell;
use crate::diag::{Code, Findings, Result};
use crate::files::{FilePath, Files, Kind, extension};
use crate::game::{EngineChoice, Field, Game, GameSource, Selection, design};
use crate::press::{Job, press};
use crate::rules::BUILT_IN;

/// All that is ever copied from the disk, besides the game file.
const KINDS: [Kind; 5] = [
    Kind::Picture,
    Kind::Rulebook,
    Kind::Font,
    Kind::Spreadsheet,
    Kind::Script,
];

/// Every file but the game file, whose text is `text`.
pub fn gather(game: &Path, selection: &Selection, text: &str) -> Result<BTreeSet<FilePath>> {
    let (mut needed, outcome) = try_out(game, selection);
    let first = outcome?;
    let folder = first.folder();
    if let FilePath::Bundled(_) = folder {
        let own_folder = |path: &FilePath| {
            path.to_string()
                .split('/')
                .take(2)
                .collect::<Vec<_>>()
                .join("/")
        };
        let folders: BTreeSet<String> = needed.iter().map(own_folder).collect();
        return Ok(folders
            .into_iter()
            .flat_map(|folder| bundled_files(&FilePath::Bundled(folder)))
            .collect());
    }
    let is_inside =
        |path: &FilePath| absolute(path).starts_with(absolute(&folder)) && read(path).is_ok();
    for variant in std::iter::once(None).chain(first.source.variants().into_iter().map(Some)) {
        let mut selection = Selection {
            lang: None,
            ..selection.clone()
        };
        selection.variants.extend(variant.map(String::from));
        let languages = first
            .source
            .resolve(&selection)
            .map_or_else(|_| first.languages.clone(), |game| game.languages);
        for lang in languages
            .into_iter()
            .filter(|lang| variant.is_some() || *lang != first.lang)
        {
            let (mut used, outcome) = try_out(
                game,
                &Selection {
                    lang: Some(lang.clone()),
                    ..selection.clone()
                },
            );
            if let Some(fault) = outcome
                .err()
                .and_then(|findings| findings.into_iter().next())
            {
                let which = variant.map_or_else(
                    || format!("language {lang}"),
                    |name| format!("variant {name} in {lang}"),
                );
                tell(format!(
                    "warning: the {which} does not work, and may lack files in the copy: {}",
                    fault.message
                ));
                used.retain(is_inside);
            }
            needed.extend(used);
        }
    }
    let designs = first
        .components
        .iter()
        .map(|component| &component.styling.design)
        .chain([&first.look]);
    needed.extend(
        designs
            .filter(|design| !design.is_built_in())
            .flat_map(|design| super::design::files(&design.folder)),
    );
    // Files that are named but not in use, such as those of a component with `count = 0`.
    let named = text
        .split(['"', '\''])
        .filter_map(|name| Files::default().glob(name, &folder, kind_of(name)?).ok());
    needed.extend(
        named
            .flatten()
            .map(|name| folder.join(&name))
            .filter(is_inside),
    );
    Ok(needed)
}

/// The files that one variant and language reads, and the game unless one of them is missing or damaged.
pub fn try_out(game: &Path, selection: &Selection) -> (BTreeSet<FilePath>, Result<Game>) {
    let files = Arc::new(Files::default());
    let outcome = GameSource::open(game, files.clone(), BUILT_IN)
        .and_then(|source| source.resolve(selection))
        .and_then(|game| {
            let mut findings = press(
                &game,
                Job {
                    sheets: false,
                    ..Job::EVERYTHING
                },
            )
            .findings;
            if let Some(EngineChoice::Script(script)) = &game.rules.engine {
                findings.keep(files.find(script, &[&game.folder()], Kind::Script));
            }
            for (_, icon) in game.icons.iter() {
                if let Field::Picture(picture) = icon {
                    // No piece has to use an icon, so a missing one is not a fault here.
                    let _ = files.find(&picture.file, &[&game.folder()], Kind::Picture);
                }
            }
            let is_about_a_file = |code| {
                matches!(
                    code,
                    Code::MissingFile | Code::InvalidFile | Code::LimitExceeded
                )
            };
            findings
                .into_iter()
                .filter(|finding| is_about_a_file(finding.code))
                .collect::<Findings>()
                .into_result(game)
        });
    let is_needed = |path: &FilePath| match (path, &outcome) {
        (FilePath::Disk(file), _) => file.is_file(),
        (FilePath::Bundled(name), Ok(game)) => {
            matches!(game.source.path, FilePath::Bundled(_))
                && path.exists()
                && !name.starts_with(design::FOLDER)
        }
        (FilePath::Bundled(_), Err(_)) => false,
    };
    let used = files
        .touched()
        .into_iter()
        .filter(|path| kind_of(&path.to_string()).is_some() && is_needed(path));
    (used.collect(), outcome)
}

fn kind_of(name: &str) -> Option<Kind> {
    KINDS.into_iter().find(|kind| kind.accepts(name))
}

pub fn names_other_files(path: &FilePath) -> bool {
    ["svg", "md", "csv", "tsv"].contains(&extension(&path.to_string()).as_str())
}

pub fn bundled_files(folder: &FilePath) -> Vec<FilePath> {
    match folder.entries() {
        names if names.is_empty() => vec![folder.clone()],
        names => names
            .iter()
            .flat_map(|name| bundled_files(&folder.join(name)))
            .collect(),
    }
}

pub fn read(path: &FilePath) -> Result<Vec<u8>> {
    match path.bundled_bytes() {
        Some(bytes) => Ok(bytes.into()),
        None => {
            let name = path.to_string();
            let kind = if name.ends_with(design::FILE) {
                Kind::Game
            } else {
                kind_of(&name).unwrap_or(Kind::Picture)
            };
            Ok(Files::default().read(path, kind)?.into_owned())
        }
    }
}
