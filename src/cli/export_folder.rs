//! Writes an export's folder whole or not at all. Its manifest has a checksum of each file, by
//! which the next export knows the files that it may replace or remove.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::{fs, io};

use rayon::prelude::*;
use serde_json::{Map, Value};
use xxhash_rust::xxh3::xxh3_64;

use super::interrupt;
use super::scratch::ScratchFolder;
use super::terminal::progress;
use super::write::{cannot_write, folder_of, location_of};
use crate::diag::{Finding, Findings, Result};
use crate::files::pdf::protect_input;
use crate::output::export::ExportFile;

pub const MANIFEST: &str = "manifest.json";
const CHECKSUMS: &str = "checksums";
const MAX_REPORTED_CONFLICTS: usize = 5;

/// Makes the files in parallel, and adds `manifest` to them.
pub fn write_folder(folder: &Path, files: &[ExportFile], mut manifest: Value) -> Result<()> {
    let failed = |error: io::Error| cannot_write(folder, &error);
    let earlier = earlier_files(folder)?;
    for name in &earlier {
        protect_input(&folder.join(name))?;
    }
    let in_the_way = files
        .iter()
        .map(|file| &file.name)
        .filter(|name| !earlier.contains(*name))
        .map(|name| folder.join(name));
    in_the_way
        .filter(|path| path.symlink_metadata().is_ok())
        .map(|path| not_ours(&path))
        .take(MAX_REPORTED_CONFLICTS)
        .collect::<Findings>()
        .into_result(())?;

    // Ctrl-C then ends the export as an error does, which clears the files away.
    let interrupted = interrupt::catch();
    let scratch = ScratchFolder::new(folder_of(folder)).map_err(failed)?;
    // A folder of its own inside, which gets the usual permissions and not a temporary folder's.
    let staged = scratch.path().join("export");
    fs::create_dir(&staged).map_err(failed)?;
    manifest[CHECKSUMS] = make_all(files, &staged, folder, interrupted)?.into();
    fs::write(staged.join(MANIFEST), format!("{manifest:#}\n")).map_err(failed)?;

    if !folder.exists() {
        return fs::rename(&staged, folder).map_err(failed);
    }
    let set_aside = scratch.path().join("earlier");
    fs::create_dir(&set_aside).map_err(failed)?;
    let outgoing = earlier
        .iter()
        .map(|name| (folder.join(name), set_aside.join(name)));
    let incoming = files
        .iter()
        .map(|file| file.name.as_str())
        .chain([MANIFEST])
        .map(|name| (staged.join(name), folder.join(name)));
    let moves: Vec<_> = outgoing.chain(incoming).collect();
    rename_all(&moves, &staged)
}

/// Makes all the moves or, if one fails, undoes those before it.
fn rename_all(moves: &[(PathBuf, PathBuf)], staged: &Path) -> Result<()> {
    for (done, (from, to)) in moves.iter().enumerate() {
        let Err(error) = fs::rename(from, to) else {
            continue;
        };
        for (from, to) in moves[..done].iter().rev() {
            // The first failure is the one to report.
            let _ = fs::rename(to, from);
        }
        let users_path = if from.starts_with(staged) { to } else { from };
        return Err(cannot_write(users_path, &error));
    }
    Ok(())
}

/// Writes the files to `staged`, and returns each one's checksum. Errors name their place in
/// `folder`.
fn make_all(
    files: &[ExportFile],
    staged: &Path,
    folder: &Path,
    interrupted: &AtomicBool,
) -> Result<Map<String, Value>> {
    let bar = progress(files.len() as u64, "files");
    let make = |file: &ExportFile| {
        if interrupted.load(Ordering::Relaxed) {
            return Err(
                Finding::invalid("the export was interrupted, and nothing was written").into(),
            );
        }
        let bytes = (file.make)()?;
        fs::write(staged.join(&file.name), &bytes)
            .map_err(|error| cannot_write(&folder.join(&file.name), &error))?;
        bar.inc(1);
        Ok((file.name.clone(), checksum(&bytes).into()))
    };
    let checksums: Vec<_> = files.par_iter().map(make).collect::<Result<_>>()?;
    Ok(checksums.into_iter().collect())
}

/// The files in the folder that an export wrote and no one has changed since, and the manifest.
fn earlier_files(folder: &Path) -> Result<HashSet<String>> {
    let manifest = folder.join(MANIFEST);
    if folder.symlink_metadata().is_ok() && !folder.is_dir() {
        return Err(not_ours(folder).into());
    }
    if manifest.symlink_metadata().is_err() {
        return Ok(Default::default());
    }
    let sums = read_checksums(&manifest).ok_or_else(|| not_ours(&manifest))?;
    let is_unchanged = |(name, sum): &(String, String)| {
        // A manifest must not name a file outside its folder.
        let is_plain = Path::new(name)
            .file_name()
            .is_some_and(|plain| plain == name.as_str());
        is_plain && read_file(&folder.join(name)).is_some_and(|bytes| checksum(&bytes) == *sum)
    };
    let unchanged = sums.into_par_iter().filter(is_unchanged);
    Ok(unchanged
        .map(|(name, _)| name)
        .chain([MANIFEST.to_owned()])
        .collect())
}

fn read_checksums(manifest: &Path) -> Option<HashMap<String, String>> {
    let mut manifest: Value = serde_json::from_slice(&read_file(manifest)?).ok()?;
    serde_json::from_value(manifest.get_mut(CHECKSUMS)?.take()).ok()
}

/// Reads only a regular file, since a pipe would block.
fn read_file(path: &Path) -> Option<Vec<u8>> {
    if !path.is_file() {
        return None;
    }
    fs::read(path).ok()
}

fn checksum(bytes: &[u8]) -> String {
    format!("{:016x}", xxh3_64(bytes))
}

fn not_ours(path: &Path) -> Finding {
    Finding::invalid("this file is in the way, and is not as gamepress wrote it")
        .at(&location_of(path))
        .hint("move it away, or choose another folder with -o")
}
