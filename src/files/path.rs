//! Paths that lie either on the disk or in the bundle built into the program.
//!
//! A game must open the same on every system, so look-ups and patterns ignore letter case and
//! Unicode normalisation, as macOS does.

use std::fmt;
use std::path::{Component, Path, PathBuf};

use include_dir::{DirEntry, include_dir};
use unicode_normalization::UnicodeNormalization;

use crate::diag::{Finding, Result};

/// The folders that are built into the program, by name.
static BUNDLE: [(&str, DirEntry); 2] = [
    (
        "decks",
        DirEntry::Dir(include_dir!("$CARGO_MANIFEST_DIR/decks")),
    ),
    (
        "templates",
        DirEntry::Dir(include_dir!("$CARGO_MANIFEST_DIR/templates")),
    ),
];

/// The most folders that one pattern may list.
const FOLDER_LIMIT: usize = 2_000;

/// The names of the bundled games, in alphabetical order.
pub fn bundled_games() -> Vec<String> {
    let files = FilePath::Bundled("decks".into()).entries();
    files
        .iter()
        .filter_map(|file| file.strip_suffix(".toml"))
        .map(String::from)
        .collect()
}

/// Where the built-in kits lie in the bundle.
pub fn kits_folder() -> FilePath {
    FilePath::Bundled("templates/kits".into())
}

/// A file or folder, which need not exist.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum FilePath {
    Disk(PathBuf),
    /// Such as `templates/house/part.svg`.
    Bundled(String),
}

impl FilePath {
    /// Appends a relative name. In the bundle, `.` and `..` are resolved at once.
    pub fn join(&self, name: &str) -> FilePath {
        match self {
            FilePath::Disk(folder) => FilePath::Disk(folder.join(name)),
            FilePath::Bundled(folder) => {
                let mut parts: Vec<&str> = Vec::new();
                for part in folder.split('/').chain(name.split('/')) {
                    match part {
                        "" | "." => {}
                        ".." => {
                            parts.pop();
                        }
                        _ => parts.push(part),
                    }
                }
                FilePath::Bundled(parts.join("/"))
            }
        }
    }

    pub fn parent(&self) -> FilePath {
        match self {
            FilePath::Disk(path) => FilePath::Disk(path.parent().unwrap_or(path).into()),
            FilePath::Bundled(_) => self.join(".."),
        }
    }

    /// The canonical path, which is the same for every way of naming one file.
    pub fn resolved(&self) -> FilePath {
        match self {
            FilePath::Disk(path) => FilePath::Disk(
                or_current(path)
                    .canonicalize()
                    .unwrap_or_else(|_| path.clone()),
            ),
            FilePath::Bundled(_) => self.clone(),
        }
    }

    /// The bytes of the path itself, not of the file.
    pub fn as_bytes(&self) -> &[u8] {
        match self {
            FilePath::Disk(path) => path.as_os_str().as_encoded_bytes(),
            FilePath::Bundled(path) => path.as_bytes(),
        }
    }

    /// Whether it lies in `folder` or below, behind any links, and by no hidden name.
    pub fn is_in_sight_of(&self, folder: &FilePath) -> bool {
        let (FilePath::Disk(path), FilePath::Disk(folder)) = (self.resolved(), folder.resolved())
        else {
            return matches!(self, FilePath::Bundled(_));
        };
        let is_shown = |name: &std::ffi::OsStr| !name.as_encoded_bytes().starts_with(b".");
        path.strip_prefix(folder)
            .is_ok_and(|below| below.iter().all(is_shown))
    }

    pub fn exists(&self) -> bool {
        match self {
            FilePath::Disk(path) => or_current(path).exists(),
            FilePath::Bundled(_) => self.bundled_bytes().is_some() || !self.entries().is_empty(),
        }
    }

    pub fn is_folder(&self) -> bool {
        match self {
            FilePath::Disk(path) => or_current(path).is_dir(),
            FilePath::Bundled(_) => !self.entries().is_empty(),
        }
    }

    /// The contents of a bundled file.
    pub fn bundled_bytes(&self) -> Option<&'static [u8]> {
        Some(self.bundled_entry()?.as_file()?.contents())
    }

    /// `Dir::get_entry` would compare the path with every other in the bundle.
    fn bundled_entry(&self) -> Option<&'static DirEntry<'static>> {
        let FilePath::Bundled(path) = self else {
            return None;
        };
        let (top, rest) = path.split_once('/').unwrap_or((path, ""));
        let (_, root) = BUNDLE.iter().find(|(name, _)| *name == top)?;
        let mut entry = root;
        for name in rest.split('/').filter(|name| !name.is_empty()) {
            let is_it = |child: &&DirEntry| child.path().file_name() == Some(name.as_ref());
            entry = entry.children().iter().find(is_it)?;
        }
        Some(entry)
    }

    /// The names in this folder, in natural order: `card2` comes before `card10`.
    pub fn entries(&self) -> Vec<String> {
        let name = |path: &Path| Some(path.file_name()?.to_string_lossy().into_owned());
        let mut names: Vec<String> = match self {
            FilePath::Disk(path) => or_current(path)
                .read_dir()
                .into_iter()
                .flatten()
                .filter_map(|entry| name(&entry.ok()?.path()))
                .collect(),
            FilePath::Bundled(_) => self
                .bundled_entry()
                .into_iter()
                .flat_map(DirEntry::children)
                .map(DirEntry::path)
                .filter_map(name)
                .collect(),
        };
        names.sort_by_cached_key(|name| (natural_key(name), name.clone()));
        names
    }

    /// Follows `name` to an existing path, ignoring letter case and how accents are composed.
    pub(super) fn join_loosely(&self, name: &str) -> Option<FilePath> {
        let mut path = if name.starts_with('/') {
            self.join("/")
        } else {
            self.clone()
        };
        for part in name.split('/').filter(|part| !part.is_empty()) {
            path = path.find_child(part)?;
        }
        Some(path)
    }

    /// One step of `join_loosely`. An exact match wins.
    fn find_child(&self, name: &str) -> Option<FilePath> {
        let exact = self.join(name);
        if exact.exists() || name == ".." {
            return Some(exact);
        }
        let wanted = fold_case(name.trim());
        let FilePath::Disk(folder) = self else {
            let found = self
                .entries()
                .into_iter()
                .find(|entry| fold_case(entry) == wanted)?;
            return Some(self.join(&found));
        };
        // The system's own name is kept, since it need not be Unicode.
        let found = or_current(folder)
            .read_dir()
            .ok()?
            .filter_map(|entry| Some(entry.ok()?.file_name()))
            .filter(|entry| fold_case(entry.to_string_lossy().trim()) == wanted)
            .min()?;
        Some(FilePath::Disk(folder.join(found)))
    }

    /// The relative names that match a glob pattern. `on_list` is called with each folder that is
    /// read.
    ///
    /// The glob crate matches each part. The walk is done here, since it must also cover the
    /// bundle, ignore case in the literal parts, and stop at `FOLDER_LIMIT`.
    pub(super) fn matches(
        &self,
        pattern: &str,
        on_list: &mut dyn FnMut(&FilePath),
    ) -> Result<Vec<String>> {
        let options = glob::MatchOptions {
            case_sensitive: false,
            require_literal_leading_dot: true,
            ..Default::default()
        };
        let mut folders_listed = 0;
        let mut list = |prefix: &str| -> Result<Vec<String>> {
            let Some(folder) = self.join_loosely(prefix) else {
                on_list(&self.join(prefix));
                return Ok(Vec::new());
            };
            let entries = folder.entries();
            if !entries.is_empty() {
                folders_listed += 1;
            }
            if folders_listed > FOLDER_LIMIT {
                let message = format!("`{pattern}` searches more than {FOLDER_LIMIT} folders");
                return Err(Finding::limit(message).hint("name the folder").into());
            }
            on_list(&folder);
            Ok(entries)
        };

        // The paths that match the pattern so far, each ending in a slash.
        let mut prefixes = vec![String::new()];
        for part in pattern.split('/') {
            if part == "**" {
                // A breadth-first search, with `prefixes` as its queue.
                let mut next = 0;
                while let Some(prefix) = prefixes.get(next).cloned() {
                    for entry in list(&prefix)? {
                        if !entry.starts_with('.') {
                            prefixes.push(format!("{prefix}{entry}/"));
                        }
                    }
                    next += 1;
                }
            } else if is_pattern(part) {
                let compile = |part: &str| -> Result<glob::Pattern> {
                    glob::Pattern::new(&fold_case(part)).map_err(|error| {
                        Finding::invalid(format!("`{pattern}` is no pattern: {}", error.msg))
                            .hint("write one like `art/*.png`")
                            .into()
                    })
                };
                // Brackets are a set of letters, unless a name there has them as they are written.
                let literal = compile(&part.replace('[', "[[]"))?;
                let mut entries = prefixes
                    .iter()
                    .filter_map(|prefix| list(prefix).ok())
                    .flatten();
                let is_literal = !part.contains('[')
                    || entries.any(|entry| literal.matches_with(&fold_case(&entry), options));
                let wanted = if is_literal { literal } else { compile(part)? };
                for prefix in std::mem::take(&mut prefixes) {
                    for entry in list(&prefix)? {
                        if wanted.matches_with(&fold_case(&entry), options) {
                            prefixes.push(format!("{prefix}{entry}/"));
                        }
                    }
                }
            } else {
                for prefix in &mut prefixes {
                    prefix.push_str(part);
                    prefix.push('/');
                }
            }
        }
        Ok(prefixes
            .iter()
            .map(|prefix| prefix.trim_end_matches('/').to_owned())
            .filter(|name| self.join_loosely(name).is_some())
            .collect())
    }
}

/// Whether `name` has a wildcard.
pub(super) fn is_pattern(name: &str) -> bool {
    name.contains(['*', '?'])
}

/// In lower case and Unicode NFC, since macOS stores accents apart from their letters.
fn fold_case(name: &str) -> String {
    name.to_lowercase().nfc().collect()
}

/// The empty path as `.`, which the system needs.
fn or_current(path: &Path) -> &Path {
    if path.as_os_str().is_empty() {
        Path::new(".")
    } else {
        path
    }
}

/// A key for natural sort order: each run of digits is padded with zeros to one width.
fn natural_key(name: &str) -> String {
    let chars: Vec<char> = fold_case(name).chars().collect();
    let mut key = String::new();
    for run in chars.chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit()) {
        if run[0].is_ascii_digit() {
            key += &format!("{:0>20}", String::from_iter(run));
        } else {
            key.extend(run);
        }
    }
    key
}

impl fmt::Display for FilePath {
    /// Shows `decks/../templates/a.svg` as `templates/a.svg`.
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let path = match self {
            FilePath::Disk(path) => path,
            FilePath::Bundled(path) => return f.write_str(path),
        };
        let mut tidy = PathBuf::new();
        for part in path.components() {
            match (part, tidy.components().next_back()) {
                (Component::CurDir, _) => {}
                (Component::ParentDir, Some(Component::Normal(_))) => {
                    tidy.pop();
                }
                _ => tidy.push(part),
            }
        }
        write!(f, "{}", or_current(&tidy).display())
    }
}
