//! Notices saves by polling the files' dates and sizes. That needs nothing of the system, and
//! survives a save by renaming.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use crate::diag::Result;
use crate::files::{FilePath, Files};
use crate::game::{Game, GameSource, Selection};
use crate::rules::ENGINES;

/// How often to ask whether anything has changed.
pub const POLL_INTERVAL: Duration = Duration::from_millis(40);
/// How long a file must stay the same before it is read, so that half a save is rarely seen.
const SETTLE_TIME: Duration = Duration::from_millis(15);
/// A file that keeps changing is read after this many waits.
const MAX_SETTLE_WAITS: usize = 10;

/// What is compared to tell whether a file has changed.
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

    fn is_since(self, start: SystemTime) -> bool {
        match self {
            Stamp::File { modified, .. } | Stamp::Missing(modified) => modified >= Some(start),
            Stamp::Unsure => false,
        }
    }
}

#[derive(Default)]
pub struct FileWatcher(BTreeMap<PathBuf, Stamp>);

impl FileWatcher {
    /// Reads a game and hands it to `take`. From then on, it watches every file that either of
    /// them asked for.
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
            let game_file = FilePath::Disk(named);
            // What a game that cannot be read lacks may be a whole folder.
            let folder = game.is_err().then(|| game_file.parent());
            taken = Some(take(game));
            let touched = files.touched().into_iter();
            touched.chain([game_file]).chain(folder).collect()
        });
        taken.expect("`follow` always reads")
    }

    /// Runs `read`, and from then on watches the files that it returns. A save during `read`
    /// counts as a change.
    fn follow(&mut self, read: impl FnOnce() -> Vec<FilePath>) {
        // The system dates files by a coarser clock than this one.
        let start = SystemTime::now() - POLL_INTERVAL;
        let before = self.stamps();
        self.0.clear();
        for path in read() {
            let FilePath::Disk(path) = path else {
                continue;
            };
            let path = Path::new(".").join(path);
            let stamp = match (before.get(&path), Stamp::of(&path)) {
                (Some(before), _) => *before,
                (None, now) if now.is_since(start) => Stamp::Unsure,
                (None, now) => now,
            };
            self.0.insert(path, stamp);
        }
    }

    /// After a change, it waits for the save to end.
    pub fn has_changed(&self) -> bool {
        let mut seen = self.stamps();
        if seen == self.0 {
            return false;
        }
        for _ in 0..MAX_SETTLE_WAITS {
            std::thread::sleep(SETTLE_TIME);
            let now = self.stamps();
            if now == seen {
                break;
            }
            seen = now;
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
        let mut watch = FileWatcher::default();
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
