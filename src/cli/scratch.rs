//! Files and folders that hold work in progress. A run keeps a lock on each of its own, which the
//! system lifts however the run ends. So one that can be locked was left by a run that was killed,
//! and is removed.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use tempfile::{Builder, NamedTempFile, TempDir};

const PREFIX: &str = ".gamepress-";
const RANDOM_LETTERS: usize = 6;
/// Not every system can lock a folder, so each holds this file.
const LOCK: &str = "lock";

/// A locked temporary folder, removed when it is dropped.
pub struct ScratchFolder {
    // Closed before the folder is removed.
    _lock: File,
    folder: TempDir,
}

impl ScratchFolder {
    pub fn new(parent: &Path) -> io::Result<ScratchFolder> {
        prepare(parent)?;
        loop {
            let folder = builder().tempdir_in(parent)?;
            let lock = create_locked(&folder.path().join(LOCK));
            // Another run may sweep the folder away before it is locked.
            if let Err(error) = &lock
                && matches!(error.kind(), ErrorKind::NotFound | ErrorKind::AlreadyExists)
            {
                continue;
            }
            return Ok(ScratchFolder {
                _lock: lock?,
                folder,
            });
        }
    }

    pub fn path(&self) -> &Path {
        self.folder.path()
    }
}

/// A locked temporary file. It is opened as any file is, so that it gets the usual permissions and
/// not a temporary file's.
pub fn scratch_file(parent: &Path) -> io::Result<NamedTempFile> {
    prepare(parent)?;
    builder().make_in(parent, create_locked)
}

fn builder() -> Builder<'static, 'static> {
    let mut builder = Builder::new();
    builder.prefix(PREFIX).rand_bytes(RANDOM_LETTERS);
    builder
}

/// If another run sweeps the file away before it is locked, this fails with `AlreadyExists`, which
/// makes `tempfile` try another name.
fn create_locked(path: &Path) -> io::Result<File> {
    let file = File::create_new(path)?;
    // Where the disk has no locks, no other run gets one either, and nothing is swept.
    let _ = file.lock();
    if path.exists() {
        Ok(file)
    } else {
        Err(ErrorKind::AlreadyExists.into())
    }
}

/// Makes the folder, and sweeps it once in each run.
fn prepare(parent: &Path) -> io::Result<()> {
    static SWEPT: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());
    fs::create_dir_all(parent)?;
    let is_first_use = SWEPT
        .lock()
        .expect("no holder panics")
        .insert(parent.into());
    if is_first_use && let Ok(entries) = fs::read_dir(parent) {
        for entry in entries.flatten() {
            if is_scratch(&entry.file_name().to_string_lossy()) {
                // What cannot be removed does no harm.
                let _ = sweep(&entry);
            }
        }
    }
    Ok(())
}

fn is_scratch(name: &str) -> bool {
    let is_random = |rest: &str| {
        rest.len() == RANDOM_LETTERS && rest.bytes().all(|byte| byte.is_ascii_alphanumeric())
    };
    name.strip_prefix(PREFIX).is_some_and(is_random)
}

/// Removes a scratch file or folder, unless a running program holds its lock.
fn sweep(entry: &fs::DirEntry) -> io::Result<()> {
    let path = entry.path();
    let kind = entry.file_type()?;
    let lock = if kind.is_dir() {
        path.join(LOCK)
    } else {
        path.clone()
    };
    if lock.symlink_metadata().is_ok_and(|lock| !lock.is_file()) {
        return Ok(());
    }
    let lock = File::options()
        .write(true)
        .create(kind.is_dir())
        .truncate(false)
        .open(lock)?;
    lock.try_lock()?;
    if kind.is_dir() {
        fs::remove_dir_all(path)
    } else {
        fs::remove_file(path)
    }
}
