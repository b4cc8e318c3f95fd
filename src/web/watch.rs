//! Notices saves by looking at the files' dates. That needs nothing of the system, and survives a save by renaming.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use crate::diag::Result;
use crate::files::{FilePath, Files};
use crate::game::{Game, GameSource, Selection};
use crate::rules::ENGINES;

/// How often to ask whether anything has changed.
pub const INTERVAL: Duration = Duration::from_millis(40);
/// How long a file must stay the same before it is read, so that half a save is rarely seen.
const SETTLE: Duration = Duration::from_millis(15);

#[derive(Clone, Copy, Debug, PartialEq)]
enum Stamp {
    File {
        modified: Option<SystemTime>,
        created: Option<SystemTime>,
        length: u64,
    },
    /// With the date of its folder, where it may appear in another letter case.
    Missing(Option<SystemTime>),
    /// Saved while the game was being read.
    Unsure,
}

impl Stamp {
    fn of(path: &Path) -> Stamp {
        match path.metadata() {
            Ok(file) => Stamp::File {
                modified: file.modified().ok(),
                created: file.created().ok(),
                length: file.len(),
            },
            Err(_) => Stamp::Missing(
                path.parent()
                    .and_then(|folder| folder.metadata().ok()?.modified().ok()),
            ),
        }
    }
}

#[derive(Default)]
pub struct Watch(BTreeMap<PathBuf, Stamp>);

impl Watch {
    /// Reads a game for `take`, and from then on watches every file that either of them asked for.
    pub fn read_game<T>(
        &mut self,
        path: &Path,
        selection: &Selection,
        take: impl FnOnce(Result<Game>) -> T,
    ) -> T {
        let mut taken = None;
        self.follow(|| {
            let files = Arc::new(Files::default());
            let game = GameSource::open(path, files.clone(), ENGINES)
                .and_then(|source| source.resolve(selection));
            let named = if path.is_dir() {
                path.join("game.toml")
            } else {
                path.into()
            };
            // What a game that cannot be read lacks may be a whole folder.
            let folder = game
                .is_err()
                .then(|| FilePath::Disk(named.clone()).parent());
            taken = Some(take(game));
            files
                .touched()
                .into_iter()
                .chain([FilePath::Disk(named)])
                .chain(folder)
                .collect()
        });
        taken.expect("`follow` always reads")
    }

    /// Runs `read`, and from then on watches the files that it returns. A save during `read` counts as a change.
    fn follow(&mut self, read: impl FnOnce() -> Vec<FilePath>) {
        // The system dates files by a coarser clock than this one.
        let start = SystemTime::now() - INTERVAL;
        let before = self.stamps();
        let stamp = |path: PathBuf| match (before.get(&path), Stamp::of(&path)) {
            (Some(stamp), _) => (path, *stamp),
            (
                None,
                Stamp::File {
                    modified: Some(time),
                    ..
                }
                | Stamp::Missing(Some(time)),
            ) if time >= start => (path, Stamp::Unsure),
            (None, stamp) => (path, stamp),
        };
        let on_disk = |path| {
            if let FilePath::Disk(path) = path {
                Some(Path::new(".").join(path))
            } else {
                None
            }
        };
        self.0 = read().into_iter().filter_map(on_disk).map(stamp).collect();
    }

    /// After a change, it waits for the save to end.
    pub fn has_changed(&self) -> bool {
        let mut seen = self.stamps();
        if seen == self.0 {
            return false;
        }
        for _ in 0..10 {
            std::thread::sleep(SETTLE);
            if std::mem::replace(&mut seen, self.stamps()) == seen {
                break;
            }
        }
        true
    }

    fn stamps(&self) -> BTreeMap<PathBuf, Stamp> {
        self.0
            .keys()
            .map(|path| (path.clone(), Stamp::of(path)))
            .collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_save_while_the_game_is_read_is_not_lost() {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("cards.csv");
        let mut watch = Watch::default();
        for text in ["new to the watch", "known to it"] {
            watch.follow(|| {
                std::fs::write(&file, text).unwrap();
                vec![FilePath::Disk(file.clone())]
            });
            assert_ne!(watch.stamps(), watch.0, "{text}");
        }
        watch.follow(|| vec![FilePath::Disk(file.clone())]);
        assert_eq!(watch.stamps(), watch.0);
    }
}
