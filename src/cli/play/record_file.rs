//! The file of `play --record`: one game a line, of which this run's are saved after every move.
//!
//! A save locks the file, finds the game's line by the text that was last saved, and replaces it.
//! So several runs may share a file, and a game whose line has gone is added again.
//!
//! A small file is copied with the new line, and the copy is renamed over it, which is atomic. A
//! large one is changed in place, with spaces as padding so that it is valid between any two
//! writes. It is copied only when a line that is not the last outgrows its room, which then
//! doubles.

use std::fs::{self, File, Metadata};
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use crate::cli::scratch::scratch_file;
use crate::cli::write::{cannot_write, folder_of, not_ours};
use crate::diag::Result;
use crate::playtest::{Record, UTF8_BOM};

/// A file of up to this many bytes is copied at each save.
const MAX_SMALL_FILE: u64 = 256 << 10;
/// A first line that is longer is taken to be no record.
const MAX_FIRST_LINE: u64 = 256 << 20;
/// How many bytes at the end of a file `read_consistently` takes at once.
const SNAPSHOT_BYTES: u64 = 1 << 20;

pub struct RecordFile {
    path: PathBuf,
    /// This run's games, as they were last saved.
    saved: Vec<(Record, FileLine)>,
    has_last_save_failed: bool,
}

/// A line with its padding and its line break, and the offset at which it was last seen.
#[derive(Clone)]
pub struct FileLine {
    start: u64,
    pub bytes: Vec<u8>,
}

impl FileLine {
    fn end(&self) -> u64 {
        self.start + self.bytes.len() as u64
    }

    fn has_text_of(&self, other: &FileLine) -> bool {
        self.bytes.trim_ascii() == other.bytes.trim_ascii()
    }
}

impl RecordFile {
    /// Fails unless games can be added to `path`. It changes nothing yet.
    pub fn open(path: &Path) -> Result<RecordFile> {
        let write_error = |error| cannot_write(path, &error);
        if path.symlink_metadata().is_ok() {
            if !path.is_file() {
                return Err(not_ours(path));
            }
            let file = File::options().read(true).append(true).open(path);
            let file = file.map_err(write_error)?;
            // Another run may be in the middle of a save.
            let _ = file.lock_shared();
            if !holds_records(&file).map_err(write_error)? {
                return Err(not_ours(path));
            }
        }
        scratch_file(folder_of(path)).map_err(write_error)?;
        Ok(RecordFile {
            path: path.into(),
            saved: Vec::new(),
            has_last_save_failed: false,
        })
    }

    /// Makes a game that is in the file this run's first, so that saving it replaces `line`.
    pub fn adopt(&mut self, record: Record, line: FileLine) {
        self.saved = vec![(record, line)];
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Whether this run has games, and the file has all of their moves.
    pub fn is_up_to_date(&self) -> bool {
        !self.saved.is_empty() && !self.has_last_save_failed
    }

    /// Takes all of this run's games, in order, and writes those that are new or have changed.
    /// After a failure the file is as it was before that game's save, and it may be tried again.
    pub fn save(&mut self, records: &[Record]) -> Result<()> {
        let outcome = self.save_changed(records);
        self.has_last_save_failed = outcome.is_err();
        outcome.map_err(|error| cannot_write(&self.path, &error))
    }

    fn save_changed(&mut self, records: &[Record]) -> io::Result<()> {
        for (index, record) in records.iter().enumerate() {
            let earlier = self.saved.get(index);
            if earlier.is_some_and(|(saved, _)| saved == record) {
                continue;
            }
            let line = save_line(&self.path, earlier.map(|(_, line)| line), record)?;
            match self.saved.get_mut(index) {
                Some(saved) => *saved = (record.clone(), line),
                None => self.saved.push((record.clone(), line)),
            }
        }
        Ok(())
    }
}

/// Writes `record` in place of the `earlier` line, or else at the end. Returns its new line.
fn save_line(path: &Path, earlier: Option<&FileLine>, record: &Record) -> io::Result<FileLine> {
    let file = open_locked(path)?;
    let length = file.metadata()?.len();
    let found = match earlier {
        Some(earlier) => find_line(&file, earlier)?,
        None => None,
    };
    let line_break = line_break(&file)?;

    // What goes before the record: a line break, if it follows a line that lacks one.
    let mut bytes = Vec::new();
    let old = match found {
        Some(line) => line,
        None if !holds_records(&file)? => {
            return Err(io::Error::other("it holds something other than records"));
        }
        None => {
            if !ends_at_line_start(&file, length)? {
                bytes.extend(line_break);
            }
            FileLine {
                start: length,
                bytes: Vec::new(),
            }
        }
    };
    let lead = bytes.len();
    serde_json::to_writer(&mut bytes, record)?;

    let is_large = length > MAX_SMALL_FILE;
    let is_last = old.end() == length;
    let room = old.bytes.len().saturating_sub(line_break.len());
    let fits = bytes.len() <= room;
    if is_large && !is_last {
        bytes.resize(if fits { room } else { 2 * bytes.len() }, b' ');
    }
    bytes.extend(line_break);

    if is_large && (is_last || fits) {
        replace_in_place(&file, &old, &bytes, length)?;
    } else {
        replace_in_copy(path, &file, &old, &bytes)?;
    }
    Ok(FileLine {
        start: old.start + lead as u64,
        bytes: bytes.split_off(lead),
    })
}

/// Opens or creates the file, and waits until no other run is saving to it.
fn open_locked(path: &Path) -> io::Result<File> {
    let mut options = File::options();
    options.read(true).write(true).create(true).truncate(false);
    loop {
        let file = options.open(path)?;
        // A disk that has no locks can still serve one run.
        if file.lock().is_err() {
            return Ok(file);
        }
        // The run that held the lock may have renamed a copy over this file.
        if is_same_file(&file.metadata()?, &path.metadata()?) {
            return Ok(file);
        }
    }
}

#[cfg(unix)]
fn is_same_file(a: &Metadata, b: &Metadata) -> bool {
    use std::os::unix::fs::MetadataExt;
    a.dev() == b.dev() && a.ino() == b.ino()
}

/// The standard library gives a file's identity only on Unix.
#[cfg(not(unix))]
fn is_same_file(a: &Metadata, b: &Metadata) -> bool {
    a.len() == b.len() && a.modified().ok() == b.modified().ok()
}

/// The lines of a file from the offset `start` on, without a byte-order mark.
pub fn lines_from(
    mut file: &File,
    mut start: u64,
) -> io::Result<impl Iterator<Item = io::Result<FileLine>>> {
    file.seek(SeekFrom::Start(start))?;
    let mut reader = BufReader::new(file);
    if reader.fill_buf()?.starts_with(UTF8_BOM) {
        reader.consume(UTF8_BOM.len());
        start += UTF8_BOM.len() as u64;
    }
    Ok(std::iter::from_fn(move || {
        let mut bytes = Vec::new();
        match reader.read_until(b'\n', &mut bytes) {
            Ok(0) => None,
            Ok(_) => {
                let line = FileLine { start, bytes };
                start = line.end();
                Some(Ok(line))
            }
            Err(error) => Some(Err(error)),
        }
    }))
}

/// Finds a line again. It has moved only if another run or an editor has changed the file.
fn find_line(file: &File, wanted: &FileLine) -> io::Result<Option<FileLine>> {
    if let Some(line) = lines_from(file, wanted.start)?.next().transpose()?
        && line.has_text_of(wanted)
    {
        return Ok(Some(line));
    }
    // Lines with the same text are the same game so far, so any of them will do.
    let mut found = None;
    for line in lines_from(file, 0)? {
        let line = line?;
        if line.has_text_of(wanted) {
            found = Some(line);
        }
    }
    Ok(found)
}

/// The first line that is not blank, with its line break. It is empty if there is none.
fn first_line(mut file: &File) -> io::Result<Vec<u8>> {
    file.rewind()?;
    let mut reader = BufReader::new(file.take(MAX_FIRST_LINE));
    let mut line = Vec::new();
    while reader.read_until(b'\n', &mut line)? > 0 {
        let text = line.strip_prefix(UTF8_BOM).unwrap_or(&line);
        if !text.trim_ascii().is_empty() {
            return Ok(text.to_vec());
        }
        line.clear();
    }
    Ok(line)
}

/// Whether the file is blank, or starts with a record on one line.
pub fn holds_records(file: &File) -> io::Result<bool> {
    let line = first_line(file)?;
    Ok(line.is_empty() || Record::is_ours(&line))
}

/// The kind of line break that the file already uses.
fn line_break(file: &File) -> io::Result<&'static [u8]> {
    if first_line(file)?.ends_with(b"\r\n") {
        Ok(b"\r\n")
    } else {
        Ok(b"\n")
    }
}

fn ends_at_line_start(mut file: &File, length: u64) -> io::Result<bool> {
    if length == 0 {
        return Ok(true);
    }
    let mut last = [0];
    file.seek(SeekFrom::Start(length - 1))?;
    file.read_exact(&mut last)?;
    Ok(last == *b"\n")
}

/// Renames over `path` a copy of its `file` that has `new` in place of `old`.
fn replace_in_copy(path: &Path, mut file: &File, old: &FileLine, new: &[u8]) -> io::Result<()> {
    // A symbolic link stays one.
    let path = path.canonicalize()?;
    let mut scratch = scratch_file(folder_of(&path))?;
    let copy = scratch.as_file_mut();
    // Some disks have no permissions to set.
    let _ = copy.set_permissions(file.metadata()?.permissions());

    file.rewind()?;
    io::copy(&mut file.take(old.start), copy)?;
    copy.write_all(new)?;
    file.seek(SeekFrom::Start(old.end()))?;
    io::copy(&mut file, copy)?;
    copy.sync_data()?;

    // Unlike `persist`, this replaces a file that is still open on Windows too.
    fs::rename(scratch.path(), path)?;
    scratch.disable_cleanup(true);
    Ok(())
}

/// Overwrites `old` in a file of `length` bytes. `new` must be as long, unless `old` is last.
fn replace_in_place(file: &File, old: &FileLine, new: &[u8], length: u64) -> io::Result<()> {
    let outcome = overwrite(file, old, new);
    if outcome.is_err() {
        // Neither needs new room on the disk. If they fail too, the first error is the one to tell.
        let _ = file.set_len(length);
        let _ = write_at(file, old.start, &old.bytes);
    }
    outcome
}

fn overwrite(file: &File, old: &FileLine, new: &[u8]) -> io::Result<()> {
    // Room is claimed with spaces first, so that a full disk shows before the line is touched.
    let growth = new.len().saturating_sub(old.bytes.len());
    write_at(file, old.end(), &vec![b' '; growth])?;

    // One write covers all that differs, and blanks what a shorter line leaves over.
    let mut padded = new.to_vec();
    padded.resize(old.bytes.len() + growth, b' ');
    let pairs = padded.iter().zip(&old.bytes);
    let unchanged = pairs.take_while(|(new, old)| new == old).count();
    write_at(file, old.start + unchanged as u64, &padded[unchanged..])?;

    if new.len() < old.bytes.len() {
        file.set_len(old.start + new.len() as u64)?;
    }
    file.sync_data()
}

fn write_at(mut file: &File, offset: u64, bytes: &[u8]) -> io::Result<()> {
    file.seek(SeekFrom::Start(offset))?;
    file.write_all(bytes)
}

/// A reader for a file that a game may be saved to meanwhile. Its end, where lines change in
/// place, is read at once under the lock, and the rest only as it is needed.
pub fn read_consistently(mut file: File) -> io::Result<Box<dyn Read>> {
    if !file.metadata()?.is_file() || file.lock_shared().is_err() {
        return Ok(Box::new(file));
    }
    let head_length = file.metadata()?.len().saturating_sub(SNAPSHOT_BYTES);
    let mut tail = Vec::new();
    file.seek(SeekFrom::Start(head_length))?;
    file.read_to_end(&mut tail)?;
    file.rewind()?;
    file.unlock()?;
    Ok(Box::new(
        file.take(head_length).chain(io::Cursor::new(tail)),
    ))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn record(seed: u64, moves: usize) -> Record {
        Record {
            seed,
            actions: vec!["move".into(); moves],
            ..Record::default()
        }
    }

    fn text(records: &[Record]) -> String {
        let mut lines = Vec::new();
        for record in records {
            record.write_line(&mut lines);
        }
        String::from_utf8(lines).unwrap()
    }

    /// The earlier games of a small file, and of a large one.
    fn earlier_games() -> [String; 2] {
        let line = text(&[record(0, 100)]);
        let large = line.repeat(MAX_SMALL_FILE as usize / line.len() + 1);
        [line, large]
    }

    fn file_with(contents: &str) -> (tempfile::TempDir, PathBuf) {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("games.jsonl");
        fs::write(&path, contents).unwrap();
        (folder, path)
    }

    fn read_without_padding(path: &Path) -> String {
        fs::read_to_string(path).unwrap().replace(' ', "")
    }

    #[test]
    fn a_line_grows_and_shrinks_after_the_earlier_games_in_their_own_style() {
        for earlier in earlier_games() {
            let crlf = earlier.replace('\n', "\r\n");
            let marked = format!("\u{feff}\n{earlier}");
            let cases = [
                (earlier.as_str(), earlier.as_str(), "\n"),
                (earlier.trim_end(), &earlier, "\n"),
                (&crlf, &crlf, "\r\n"),
                (&marked, &marked, "\n"),
            ];
            for (before, kept, line_break) in cases {
                let (_folder, path) = file_with(before);
                let mut file = RecordFile::open(&path).unwrap();
                for moves in [0, 3, 1, 9] {
                    let games = [record(1, moves)];
                    file.save(&games).unwrap();
                    let expected = kept.to_owned() + &text(&games).replace('\n', line_break);
                    assert!(fs::read_to_string(&path).unwrap() == expected);
                }
            }
        }
    }

    #[test]
    fn runs_that_share_a_file_each_keep_their_line() {
        for earlier in earlier_games() {
            let (_folder, path) = file_with(&earlier);
            std::thread::scope(|scope| {
                for seed in 1..=4 {
                    let mut file = RecordFile::open(&path).unwrap();
                    scope.spawn(move || {
                        for moves in (0..30).chain([20]) {
                            file.save(&[record(seed, moves)]).unwrap();
                        }
                    });
                }
            });
            let all = read_without_padding(&path);
            let mut added: Vec<&str> = all[earlier.len()..].split_inclusive('\n').collect();
            added.sort();
            let expected: Vec<Record> = (1..=4).map(|seed| record(seed, 20)).collect();
            assert!(all.starts_with(&earlier));
            assert_eq!(added.concat(), text(&expected));
        }
    }

    #[cfg(unix)]
    #[test]
    fn a_large_file_is_copied_only_when_an_inner_line_outgrows_its_room() {
        let [_, earlier] = earlier_games();
        let (_folder, path) = file_with(&earlier);
        let mut file = RecordFile::open(&path).unwrap();
        let mut copies_to_save = |games: &[Record]| {
            let before = File::open(&path).unwrap();
            file.save(games).unwrap();
            let is_same = is_same_file(&before.metadata().unwrap(), &path.metadata().unwrap());
            usize::from(!is_same)
        };
        let as_last: usize = (0..20).map(|n| copies_to_save(&[record(1, n)])).sum();
        let as_inner: usize = (20..80)
            .map(|n| copies_to_save(&[record(1, n), record(2, 0)]))
            .sum();
        assert_eq!((as_last, as_inner), (0, 2));
        assert!(read_without_padding(&path) == earlier + &text(&[record(1, 79), record(2, 0)]));
    }

    #[test]
    fn a_game_whose_line_is_gone_is_added_again_but_never_to_a_strange_file() {
        let (_folder, path) = file_with("");
        let mut file = RecordFile::open(&path).unwrap();
        file.save(&[record(1, 1)]).unwrap();
        fs::write(&path, "my notes").unwrap();
        assert!(file.save(&[record(1, 2)]).is_err());
        assert_eq!(fs::read_to_string(&path).unwrap(), "my notes");

        fs::remove_file(&path).unwrap();
        file.save(&[record(1, 2)]).unwrap();
        assert_eq!(fs::read_to_string(&path).unwrap(), text(&[record(1, 2)]));
    }

    #[test]
    fn a_reader_sees_the_file_as_it_was_when_it_was_opened() {
        for earlier in earlier_games() {
            let (_folder, path) = file_with(&earlier);
            let mut file = RecordFile::open(&path).unwrap();
            file.save(&[record(1, 1)]).unwrap();
            let reader = read_consistently(File::open(&path).unwrap()).unwrap();
            file.save(&[record(1, 5)]).unwrap();
            assert!(io::read_to_string(reader).unwrap() == earlier + &text(&[record(1, 1)]));
        }
    }
}
