//! Paths that lie either on the disk or in the bundle built into the program.

use std::fmt;
use std::path::{Component, Path, PathBuf};

use include_dir::{Dir, DirEntry, include_dir};
use unicode_normalization::UnicodeNormalization;

use crate::diag::{Finding, Result};

static BUNDLE: [(&str, Dir); 2] = [
    ("decks", include_dir!("$CARGO_MANIFEST_DIR/decks")),
    ("templates", include_dir!("$CARGO_MANIFEST_DIR/templates")),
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

#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum FilePath {
    Disk(PathBuf),
    /// Such as `templates/house/part.svg`.
    Bundled(String),
}

impl FilePath {
    pub fn join(&self, name: &str) -> FilePath {
        match self {
            FilePath::Disk(folder) => FilePath::Disk(folder.join(name)),
            FilePath::Bundled(folder) => {
                let mut parts: Vec<&str> = Vec::new();
                for part in folder.split('/').chain(name.split('/')) {
                    match part {
                        "" | "." => {}
                        ".." => drop(parts.pop()),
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

    /// The same for every way of naming one file.
    pub fn resolved(&self) -> FilePath {
        match self {
            FilePath::Disk(path) => {
                FilePath::Disk(path.canonicalize().unwrap_or_else(|_| path.clone()))
            }
            FilePath::Bundled(_) => self.clone(),
        }
    }

    pub fn as_bytes(&self) -> &[u8] {
        match self {
            FilePath::Disk(path) => path.as_os_str().as_encoded_bytes(),
            FilePath::Bundled(path) => path.as_bytes(),
        }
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

    pub fn bundled_bytes(&self) -> Option<&'static [u8]> {
        let (root, rest) = self.bundle_root()?;
        Some(root.get_file(rest)?.contents())
    }

    fn bundle_root(&self) -> Option<(&'static Dir<'static>, &str)> {
        let FilePath::Bundled(path) = self else {
            return None;
        };
        let (top, rest) = path.split_once('/').unwrap_or((path, ""));
        BUNDLE
            .iter()
            .find(|(name, _)| *name == top)
            .map(|(_, root)| (root, rest))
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
            FilePath::Bundled(_) => {
                let folder = self.bundle_root().and_then(|(root, rest)| {
                    if rest.is_empty() {
                        Some(root)
                    } else {
                        root.get_dir(rest)
                    }
                });
                folder
                    .into_iter()
                    .flat_map(Dir::entries)
                    .map(DirEntry::path)
                    .filter_map(name)
                    .collect()
            }
        };
        names.sort_by_cached_key(|name| (natural_key(name), name.clone()));
        names
    }

    /// Follows `name` as Windows and macOS would, whatever the case of its letters and the spelling of its accents.
    pub(super) fn join_loosely(&self, name: &str) -> Option<FilePath> {
        let start = if name.starts_with('/') {
            self.join("/")
        } else {
            self.clone()
        };
        name.split('/')
            .filter(|part| !part.is_empty())
            .try_fold(start, |folder, part| {
                let exact = folder.join(part);
                if exact.exists() || part == ".." {
                    return Some(exact);
                }
                let wanted = folded(part.trim());
                let FilePath::Disk(path) = &folder else {
                    return folder
                        .entries()
                        .iter()
                        .find(|entry| folded(entry) == wanted)
                        .map(|entry| folder.join(entry));
                };
                // The system's own name is kept, since it need not be Unicode.
                let entries = or_current(path)
                    .read_dir()
                    .ok()?
                    .filter_map(|entry| Some(entry.ok()?.file_name()));
                let found = entries
                    .filter(|entry| folded(entry.to_string_lossy().trim()) == wanted)
                    .min()?;
                Some(FilePath::Disk(path.join(found)))
            })
    }

    /// The relative names that match `pattern`. `listed` hears of each folder that is read.
    pub(super) fn matches(
        &self,
        pattern: &str,
        listed: &mut dyn FnMut(&FilePath),
    ) -> Result<Vec<String>> {
        let options = glob::MatchOptions {
            case_sensitive: false,
            require_literal_leading_dot: true,
            ..Default::default()
        };
        let mut budget = FOLDER_LIMIT;
        let mut list = |prefix: &str| -> Result<Vec<String>> {
            let Some(folder) = self.join_loosely(prefix) else {
                listed(&self.join(prefix));
                return Ok(Vec::new());
            };
            let entries = folder.entries();
            if !entries.is_empty() {
                budget = budget.checked_sub(1).ok_or_else(|| {
                    Finding::limit(format!(
                        "`{pattern}` searches more than {FOLDER_LIMIT} folders"
                    ))
                    .hint("name the folder")
                })?;
            }
            listed(&folder);
            Ok(entries)
        };
        let mut prefixes = vec![String::new()];
        for part in pattern.split('/') {
            if part == "**" {
                let mut next = 0;
                while let Some(prefix) = prefixes.get(next).cloned() {
                    let visible = list(&prefix)?
                        .into_iter()
                        .filter(|entry| !entry.starts_with('.'));
                    prefixes.extend(visible.map(|entry| format!("{prefix}{entry}/")));
                    next += 1;
                }
            } else if is_pattern(part) {
                let wanted = glob::Pattern::new(&folded(part)).map_err(|error| {
                    Finding::invalid(format!("`{pattern}` is no pattern: {}", error.msg))
                        .hint("write one like `art/*.png`")
                })?;
                for prefix in std::mem::take(&mut prefixes) {
                    let found = list(&prefix)?
                        .into_iter()
                        .filter(|entry| wanted.matches_with(&folded(entry), options));
                    prefixes.extend(found.map(|entry| format!("{prefix}{entry}/")));
                }
            } else {
                for prefix in prefixes.iter_mut() {
                    *prefix += &format!("{part}/");
                }
            }
        }
        let names = prefixes
            .iter()
            .map(|prefix| prefix.trim_end_matches('/').to_owned());
        Ok(names
            .filter(|name| self.join_loosely(name).is_some())
            .collect())
    }
}

pub(super) fn is_pattern(name: &str) -> bool {
    name.contains(['*', '?'])
}

/// In lower case, with each accent joined to its letter: macOS stores them apart.
fn folded(name: &str) -> String {
    name.to_lowercase().nfc().collect()
}

fn or_current(path: &Path) -> &Path {
    if path.as_os_str().is_empty() {
        Path::new(".")
    } else {
        path
    }
}

fn natural_key(name: &str) -> String {
    let letters: Vec<char> = folded(name).chars().collect();
    let runs = letters
        .chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit())
        .map(String::from_iter);
    runs.map(|run| {
        if run.starts_with(|c: char| c.is_ascii_digit()) {
            format!("{run:0>20}")
        } else {
            run
        }
    })
    .collect()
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
                (Component::ParentDir, Some(Component::Normal(_))) => drop(tidy.pop()),
                _ => tidy.push(part),
            }
        }
        write!(f, "{}", or_current(&tidy).display())
    }
}
