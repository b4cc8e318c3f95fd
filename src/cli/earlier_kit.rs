//! Keeps the PDFs that one kit made of a list, when another kit's are to take their names.
//!
//! Output files are named after the list, and a teacher makes several games of one.

use std::path::{Path, PathBuf};

use super::write::cannot_write;
use crate::diag::Result;
use crate::game::{Game, kit};
use crate::output::pdf;

/// Renames each of the files `<stem><ending>.pdf` that is of another built-in kit than `game`'s to
/// `<stem>-<kit><ending>.pdf`. Returns that kit with their new paths.
pub fn set_aside(
    game: &Game,
    folder: &Path,
    names: &[(&str, &str)],
) -> Result<Option<(String, Vec<PathBuf>)>> {
    let Some(own) = &game.kit else {
        return Ok(None);
    };
    let mut others = kit::built_in_names();
    others.retain(|name| *name != own.name);
    let mut kept: Option<(String, Vec<PathBuf>)> = None;
    for (stem, ending) in names {
        let path = folder.join(format!("{stem}{ending}.pdf"));
        let Some(other) = others.iter().find(|kit| is_of_kit(&path, kit)) else {
            continue;
        };
        let new_path = folder.join(format!("{stem}-{other}{ending}.pdf"));
        if new_path.symlink_metadata().is_err() || is_of_kit(&new_path, other) {
            std::fs::rename(&path, &new_path).map_err(|error| cannot_write(&new_path, &error))?;
            let (_, paths) = kept.get_or_insert_with(|| (other.clone(), Vec::new()));
            paths.push(new_path);
        }
    }
    Ok(kept)
}

fn is_of_kit(path: &Path, kit: &str) -> bool {
    path.is_file() && std::fs::read(path).is_ok_and(|bytes| pdf::is_of_kit(&bytes, kit))
}
