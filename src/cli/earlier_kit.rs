//! Keeps the PDFs that one kit made of a list, when another kit's are to take their names.
//!
//! Output files are named after the list, and a teacher makes several games of one.

use std::path::{Path, PathBuf};

use crate::game::{Game, kit};
use crate::output::pdf;

/// The PDFs of an earlier build, to be written again under its kit's name.
pub struct EarlierKit {
    pub name: String,
    pub files: Vec<(PathBuf, Vec<u8>)>,
}

impl EarlierKit {
    /// Looks at the file of each stem and ending. One that is of another built-in kit than `game`'s
    /// is to become `<stem>-<kit><ending>.pdf`, unless something else has that name.
    pub fn find(game: &Game, folder: &Path, names: &[(&str, &str)]) -> Option<EarlierKit> {
        let own = &game.kit.as_ref()?.name;
        let read = |path: &Path| path.is_file().then(|| std::fs::read(path).ok())?;
        let mut earlier: Option<EarlierKit> = None;
        for (stem, ending) in names {
            let Some(bytes) = read(&folder.join(format!("{stem}{ending}.pdf"))) else {
                continue;
            };
            let mut kits = kit::built_in_names().into_iter();
            let Some(name) = kits.find(|kit| kit != own && pdf::is_of_kit(&bytes, kit)) else {
                continue;
            };
            let path = folder.join(format!("{stem}-{name}{ending}.pdf"));
            let is_free = path.symlink_metadata().is_err()
                || read(&path).is_some_and(|there| pdf::is_of_kit(&there, &name));
            if is_free {
                let files = Vec::new();
                let earlier = earlier.get_or_insert(EarlierKit { name, files });
                earlier.files.push((path, bytes));
            }
        }
        earlier
    }
}
