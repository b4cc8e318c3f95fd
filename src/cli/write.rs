//! Writes files whole or not at all, and never over a file of the user's.
//!
//! Bytes go to a scratch file in the same folder, which is then renamed into place.

use std::io::Write;
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use super::scratch::scratch_file;
use crate::diag::{Finding, Findings, Location, Result};
use crate::files::pdf::protect_input;
use crate::output::pdf::{self, Document};

/// A file that takes its real name only at `finish`. Dropped before that, it leaves nothing behind.
pub struct PendingFile {
    file: NamedTempFile,
    path: PathBuf,
}

impl PendingFile {
    /// `is_ours` tells from an existing file's bytes whether gamepress wrote it, and so may replace
    /// it.
    pub fn create(path: &Path, is_ours: impl Fn(&[u8]) -> bool) -> Result<PendingFile> {
        PendingFile::create_if(path, || {
            std::fs::read(path).is_ok_and(|bytes| bytes.is_empty() || is_ours(&bytes))
        })
    }

    /// The same for a file that may be too large to read whole.
    pub fn create_if(path: &Path, is_replaceable: impl FnOnce() -> bool) -> Result<PendingFile> {
        protect_input(path)?;
        if path.symlink_metadata().is_ok() && !(path.is_file() && is_replaceable()) {
            return Err(not_ours(path));
        }
        let file = scratch_file(folder_of(path)).map_err(|error| cannot_write(path, &error))?;
        Ok(PendingFile {
            file,
            path: path.into(),
        })
    }

    pub fn append(&mut self, bytes: &[u8]) -> Result<()> {
        self.file
            .write_all(bytes)
            .map_err(|error| cannot_write(&self.path, &error))
    }

    pub fn finish(self) -> Result<()> {
        self.file
            .persist(&self.path)
            .map(drop)
            .map_err(|error| cannot_write(&self.path, &error.error))
    }
}

/// Writes all of the files or, if one cannot be written, none.
pub fn write_all(files: &[(PathBuf, Vec<u8>)], is_ours: impl Fn(&[u8]) -> bool) -> Result<()> {
    let mut staged = Vec::new();
    for (path, bytes) in files {
        let mut pending = PendingFile::create(path, &is_ours)?;
        pending.append(bytes)?;
        staged.push(pending);
    }
    for pending in staged {
        pending.finish()?;
    }
    Ok(())
}

/// Writes one PDF, which may replace only another of gamepress's.
pub fn write_pdf(path: &Path, document: &Document) -> Result<()> {
    write_all(&[(path.into(), document.to_bytes()?)], pdf::is_ours)
}

/// A whole file, as the place of a finding.
pub fn location_of(path: &Path) -> Location {
    Location::file_named(path.display().to_string())
}

pub fn not_ours(path: &Path) -> Findings {
    Finding::invalid("this file exists, and gamepress did not write it")
        .at(&location_of(path))
        .hint("move it away, or choose another place to write to")
        .into()
}

pub fn cannot_write(path: &Path, error: &std::io::Error) -> Findings {
    Finding::invalid(format!("cannot write this: {error}"))
        .at(&location_of(path))
        .hint("close it if another program has it open, or choose another place to write to")
        .into()
}

/// The folder that holds `path`; for a bare name, the current one.
pub fn folder_of(path: &Path) -> &Path {
    path.parent()
        .filter(|folder| !folder.as_os_str().is_empty())
        .unwrap_or(Path::new("."))
}
