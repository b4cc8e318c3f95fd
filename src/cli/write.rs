//! Writes files whole or not at all, and never over a file of the user's.

use std::io::Write;
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use super::scratch::scratch_file;
use crate::diag::{Finding, Findings, Location, Result};

/// A file that takes its real name only at `finish`. Dropped before that, it leaves nothing behind.
pub struct Pending {
    file: NamedTempFile,
    path: PathBuf,
}

impl Pending {
    /// `is_ours` tells from an existing file's bytes whether gamepress wrote it, and so may replace it.
    pub fn create(path: &Path, is_ours: impl Fn(&[u8]) -> bool) -> Result<Pending> {
        let replaceable = || {
            path.is_file()
                && std::fs::read(path).is_ok_and(|bytes| bytes.is_empty() || is_ours(&bytes))
        };
        if path.symlink_metadata().is_ok() && !replaceable() {
            let finding = Finding::invalid("this file exists, and gamepress did not write it");
            let at = Location::file_named(path.display().to_string());
            return Err(finding
                .at(&at)
                .hint("move it away, or choose another place to write to")
                .into());
        }
        let file = scratch_file(folder_of(path)).map_err(|error| cannot_write(path, &error))?;
        Ok(Pending {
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
    let stage = |(path, bytes): &(PathBuf, Vec<u8>)| {
        let mut pending = Pending::create(path, &is_ours)?;
        pending.append(bytes).map(|()| pending)
    };
    files
        .iter()
        .map(stage)
        .collect::<Result<Vec<_>>>()?
        .into_iter()
        .try_for_each(Pending::finish)
}

pub fn cannot_write(path: &Path, error: &std::io::Error) -> Findings {
    Finding::invalid(format!("cannot write this: {error}"))
        .at(&Location::file_named(path.display().to_string()))
        .hint("close it if another program has it open, or choose another place to write to")
        .into()
}

/// The folder that holds `path`; for a bare name, the current one.
pub fn folder_of(path: &Path) -> &Path {
    path.parent()
        .filter(|folder| !folder.as_os_str().is_empty())
        .unwrap_or(Path::new("."))
}
