//! Lets processes that change one game's files take turns.

use std::fs::{File, OpenOptions};
use std::io;
use std::path::Path;

use xxhash_rust::xxh3::xxh3_64;

/// Held until it is dropped, or the process ends.
pub struct FolderLock {
    _file: File,
}

impl FolderLock {
    /// Waits for any other holder. The game file itself would not do, since it is replaced by
    /// another and need not exist. `None` on a file system that has no locks.
    pub fn acquire(folder: &Path) -> Option<FolderLock> {
        let folder = Path::new(".").join(folder).canonicalize().ok()?;
        let locked = |file: File| file.lock().map(|()| FolderLock { _file: file });
        File::open(&folder)
            .and_then(locked)
            .or_else(|_| stand_in(&folder).and_then(locked))
            .ok()
    }
}

/// A file to lock in place of a folder, which Windows and some network disks cannot lock.
fn stand_in(folder: &Path) -> io::Result<File> {
    let hash = xxh3_64(folder.as_os_str().as_encoded_bytes());
    let path = std::env::temp_dir().join(format!("gamepress-{hash:016x}.lock"));
    OpenOptions::new()
        .write(true)
        .create(true)
        .truncate(false)
        .open(path)
}
