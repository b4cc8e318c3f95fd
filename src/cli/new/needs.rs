//! Finds the files that a game needs, by drawing it in every variant and language and asking
//! `Files` what was read.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use super::relocate::absolute;
use crate::cli::terminal::eprint_line;
use crate::diag::{Code, Findings, Result};
use crate::files::{FileKind, FilePath, Files, extension, is_export, kits_folder};
use crate::game::{EngineChoice, Field, Game, GameSource, Selection, design};
use crate::press::{PressJob, press};
use crate::rules::ENGINES;

/// Every file but the game file, whose text is `text`.
pub fn gather(game: &Path, selection: &Selection, text: &str) -> Result<BTreeSet<FilePath>> {
    let (mut needed, outcome) = try_out(game, selection);
    let first = outcome?;
    let folder = first.folder();
    if let FilePath::Bundled(_) = folder {
        return Ok(whole_bundled_folders(&needed));
    }
    needed.extend(files_of_variants(game, selection, &first));
    let designs = first
        .components
        .iter()
        .map(|component| &component.styling.design)
        .chain([&first.base_design]);
    needed.extend(
        designs
            .filter(|design| !design.is_built_in())
            .flat_map(|design| super::design::files(&design.folder)),
    );
    if let Some(kit) = first.kit.as_ref().filter(|kit| !kit.is_built_in()) {
        let files = super::kit::files(&kit.folder);
        needed.extend(files.into_iter().map(|(_, path)| path));
    }
    // Files that are named but not in use, such as those of a component with `count = 0`.
    let named = text
        .split(['"', '\''])
        .filter_map(|name| Files::default().glob(name, &folder, kind_of(name)?).ok());
    needed.extend(
        named
            .flatten()
            .map(|name| folder.join(&name))
            .filter(|path| is_readable_in(&folder, path)),
    );
    Ok(needed)
}

/// All the files of each bundled folder, such as `decks/reversi`, that holds one of `used`.
fn whole_bundled_folders(used: &BTreeSet<FilePath>) -> BTreeSet<FilePath> {
    let own_folder = |path: &FilePath| {
        let path = path.to_string();
        path.split('/').take(2).collect::<Vec<_>>().join("/")
    };
    let folders: BTreeSet<String> = used.iter().map(own_folder).collect();
    folders
        .into_iter()
        .flat_map(|folder| bundled_files(&FilePath::Bundled(folder)))
        .collect()
}

/// The files of each variant in each language, apart from `first` itself.
fn files_of_variants(game: &Path, selection: &Selection, first: &Game) -> BTreeSet<FilePath> {
    let mut needed = BTreeSet::new();
    for variant in std::iter::once(None).chain(first.source.variants().into_iter().map(Some)) {
        let mut selection = Selection {
            lang: None,
            ..selection.clone()
        };
        selection.variants.extend(variant.map(String::from));
        let languages = match first.source.resolve(&selection) {
            Ok(game) => game.languages,
            Err(_) => first.languages.clone(),
        };
        for lang in languages {
            if variant.is_none() && lang == first.lang {
                continue;
            }
            selection.lang = Some(lang.clone());
            let (mut used, outcome) = try_out(game, &selection);
            if let Err(findings) = outcome
                && let Some(fault) = findings.iter().next()
            {
                let which = match variant {
                    Some(name) => format!("variant {name} in {lang}"),
                    None => format!("language {lang}"),
                };
                eprint_line(format!(
                    "warning: the {which} does not work, and may lack files in the copy: {}",
                    fault.message
                ));
                used.retain(|path| is_readable_in(&first.folder(), path));
            }
            needed.extend(used);
        }
    }
    needed
}

fn is_readable_in(folder: &FilePath, path: &FilePath) -> bool {
    let may_be_private = is_export(&path.to_string()) && !path.is_in_sight_of(folder);
    absolute(path).starts_with(absolute(folder)) && !may_be_private && read(path).is_ok()
}

/// The files that one variant and language reads, and the game unless one of them is missing or
/// damaged.
pub fn try_out(game: &Path, selection: &Selection) -> (BTreeSet<FilePath>, Result<Game>) {
    let files = Arc::new(Files::default());
    let outcome = GameSource::open(game, files.clone(), ENGINES)
        .and_then(|source| source.resolve(selection))
        .and_then(|game| touch_files(&game, &files).into_result(game));
    let is_needed = |path: &FilePath| match (path, &outcome) {
        (FilePath::Disk(file), _) => file.is_file(),
        (FilePath::Bundled(name), Ok(game)) => {
            matches!(game.source.path, FilePath::Bundled(_))
                && path.exists()
                && !name.starts_with(design::FOLDER)
                && !name.starts_with(&format!("{}/", kits_folder()))
        }
        (FilePath::Bundled(_), Err(_)) => false,
    };
    let used = files
        .touched()
        .into_iter()
        .filter(|path| kind_of(&path.to_string()).is_some() && is_needed(path));
    (used.collect(), outcome)
}

/// Makes the game read every file that it uses. Returns the findings that are about files.
fn touch_files(game: &Game, files: &Files) -> Findings {
    let job = PressJob {
        sheets: false,
        ..PressJob::EVERYTHING
    };
    let mut findings = press(game, job).findings;
    if let Some(EngineChoice::Script(script)) = &game.rules.engine {
        findings.keep(files.find(script, &[&game.folder()], FileKind::Script));
    }
    for (_, icon) in game.icons.iter() {
        if let Field::Picture(picture) = icon {
            // No piece has to use an icon, so a missing one is not a fault here.
            let _ = files.find(&picture.file, &[&game.folder()], FileKind::Picture);
        }
    }
    let codes = [Code::MissingFile, Code::InvalidFile, Code::LimitExceeded];
    findings
        .into_iter()
        .filter(|finding| codes.contains(&finding.code))
        .collect()
}

/// These kinds are all that is ever copied from the disk, besides game files.
pub fn kind_of(name: &str) -> Option<FileKind> {
    FileKind::NAMED.into_iter().find(|kind| kind.opens(name))
}

/// Whether a file of this kind may hold paths.
pub fn names_other_files(path: &FilePath) -> bool {
    ["svg", "md", "csv", "tsv"].contains(&extension(&path.to_string()).as_str())
}

/// Every file under a bundled folder. A path with no entries is itself a file.
pub fn bundled_files(folder: &FilePath) -> Vec<FilePath> {
    let names = folder.entries();
    if names.is_empty() {
        return vec![folder.clone()];
    }
    names
        .iter()
        .flat_map(|name| bundled_files(&folder.join(name)))
        .collect()
}

pub fn read(path: &FilePath) -> Result<Vec<u8>> {
    if let Some(bytes) = path.bundled_bytes() {
        return Ok(bytes.into());
    }
    let name = path.to_string();
    let kind = if FileKind::Game.accepts(&name) {
        FileKind::Game
    } else {
        kind_of(&name).unwrap_or(FileKind::Picture)
    };
    Ok(Files::default().read(path, kind)?.into_owned())
}
