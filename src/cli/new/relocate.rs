//! Gives each file of a game a place in one folder, and rewrites the paths that led out of the old
//! one.
//!
//! Paths are found in the text itself, whatever its format. One is rewritten only if it leads to a
//! file that is copied, so other text that looks like a path stays as it is.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::path::{Component, Path, PathBuf};

use crate::files::FilePath;
use crate::files::pdf::split_page;

/// What may stand before a path in TOML, SVG, Markdown or CSV.
const OPENERS: [char; 9] = ['"', '\'', '(', '<', ',', ';', '\t', '\n', ' '];
const CLOSERS: [char; 9] = ['"', '\'', ')', '>', ',', ';', '\t', '\n', '\r'];
/// From one of these on, a path is a pattern or a Jinja tag, perhaps as Inkscape writes it.
const WILDCARDS: [char; 4] = ['*', '?', '{', '%'];
const MAX_PATH_LENGTH: usize = 1000;

/// A file in the game's folder keeps its place. One outside loses its leading `../`: `../art/a.png`
/// is `art/a.png`.
pub struct Relocation {
    home: PathBuf,
    /// In lower case, as a game may spell them.
    files: HashSet<String>,
    folders: HashSet<PathBuf>,
    /// For files that lie so many folders up, the subfolder that keeps their names from clashing.
    /// It is empty where none is needed.
    subfolders: BTreeMap<usize, String>,
}

impl Relocation {
    pub fn new(home: &FilePath, files: &BTreeSet<FilePath>) -> Relocation {
        let home = absolute(home);
        let files: Vec<PathBuf> = files.iter().map(absolute).collect();
        Relocation {
            subfolders: subfolders(&home, &files),
            folders: files
                .iter()
                .flat_map(|file| file.ancestors().skip(1))
                .map(Path::to_path_buf)
                .collect(),
            files: files
                .iter()
                .map(|file| file.to_string_lossy().to_lowercase())
                .collect(),
            home,
        }
    }

    pub fn moves_files(&self) -> bool {
        self.subfolders.keys().any(|ups| *ups > 0)
    }

    /// Relative to the new folder, and never out of it.
    pub fn place(&self, path: &FilePath) -> PathBuf {
        self.moved(&absolute(path))
    }

    fn moved(&self, path: &Path) -> PathBuf {
        let (ups, rest) = route(&self.home, path);
        Path::new(self.subfolders.get(&ups).map_or("", String::as_str)).join(rest)
    }

    /// The text of `file` with its paths leading to the new places; `None` if it needs no change.
    pub fn rewrite(&self, text: &str, file: &FilePath) -> Option<String> {
        let bases = [absolute(&file.parent()), self.home.clone()];
        let mut rewritten = String::new();
        let mut copied = 0;
        for start in text.match_indices(OPENERS).map(|(at, _)| at + 1) {
            if start < copied {
                continue;
            }
            let Some((old_folder, name)) = leading_path(&text[start..]) else {
                continue;
            };
            if let Some(folder) = bases
                .iter()
                .find_map(|base| self.new_folder(base, old_folder, name))
            {
                rewritten.extend([&text[copied..start], &folder]);
                copied = start + old_folder.len() + 1;
            }
        }
        Some(rewritten + &text[copied..]).filter(|rewritten| rewritten != text)
    }

    /// How to write `folder` from where `base` goes, if the file `name` in it, or with no name any
    /// file, is copied.
    fn new_folder(&self, base: &Path, folder: &str, name: Option<&str>) -> Option<String> {
        let folder = normalise(&base.join(folder.trim_start_matches("file://").replace('\\', "/")));
        let is_copied = |name: &str| {
            let path = folder.join(name);
            let start = path.to_string_lossy().to_lowercase();
            // The name was cut short if it has a bracket in it, as `elf (1).svg` has.
            let is_same = |file: &String| {
                file.strip_prefix(&start)
                    .is_some_and(|rest| rest.starts_with(CLOSERS))
            };
            self.files.contains(&start)
                || self.folders.contains(&path)
                || self.files.iter().any(is_same)
        };
        if !name.map_or_else(|| self.folders.contains(&folder), is_copied) {
            return None;
        }
        let (ups, rest) = route(&self.moved(base), &self.moved(&folder));
        let mut path = "../".repeat(ups);
        for part in &rest {
            path += &format!("{}/", part.to_string_lossy());
        }
        Some(path)
    }
}

/// Chooses a subfolder for each level above `home` whose top names clash with those of a nearer
/// one.
fn subfolders(home: &Path, files: &[PathBuf]) -> BTreeMap<usize, String> {
    let mut levels: BTreeMap<usize, HashSet<String>> = BTreeMap::new();
    for file in files {
        let (ups, rest) = route(home, file);
        let top = rest
            .iter()
            .next()
            .map(|top| top.to_string_lossy().to_lowercase());
        levels.entry(ups).or_default().extend(top);
    }
    let mut taken = HashSet::new();
    let mut chosen = BTreeMap::new();
    for (ups, tops) in levels {
        let mut subfolder = String::new();
        if taken.is_disjoint(&tops) {
            taken.extend(tops);
        } else {
            subfolder += "shared";
            while taken.contains(&subfolder) {
                subfolder += "-more";
            }
            taken.insert(subfolder.clone());
        }
        chosen.insert(ups, subfolder);
    }
    chosen
}

/// If `text` starts with a path that may leave its folder, the path's folder and its file name.
/// A pattern has no file name.
fn leading_path(text: &str) -> Option<(&str, Option<&str>)> {
    let may_leave = text.starts_with(['.', '/', '\\'])
        || text.starts_with("file://")
        || text.get(1..2) == Some(":");
    // `//` divides in Jinja.
    if !may_leave || text.starts_with("//") {
        return None;
    }
    let end = text
        .char_indices()
        .take(MAX_PATH_LENGTH)
        .find(|(_, c)| CLOSERS.contains(c) || WILDCARDS.contains(c));
    let path = end.map_or(text, |(at, _)| &text[..at]);
    let is_pattern = end.is_some_and(|(_, c)| WILDCARDS.contains(&c));
    let slash = path
        .rfind(['/', '\\'])
        .filter(|slash| (1..MAX_PATH_LENGTH).contains(slash))?;
    let name = split_page(path[slash + 1..].trim()).0;
    Some((&path[..slash], (!is_pattern).then_some(name)))
}

/// How many folders up from `from`, and then which plain names down, lead to `to`.
fn route(from: &Path, to: &Path) -> (usize, PathBuf) {
    let shared = from
        .components()
        .zip(to.components())
        .take_while(|(a, b)| a == b)
        .count();
    let down = to
        .components()
        .skip(shared)
        .filter(|part| matches!(part, Component::Normal(_)));
    (from.components().count() - shared, down.collect())
}

pub fn absolute(path: &FilePath) -> PathBuf {
    normalise(&match path {
        FilePath::Disk(path) => std::env::current_dir().unwrap_or_default().join(path),
        FilePath::Bundled(name) => Path::new("/").join(name),
    })
}

/// Resolves each `..` by the text alone, without following links.
fn normalise(path: &Path) -> PathBuf {
    let mut normal = PathBuf::new();
    for part in path.components() {
        if part == Component::ParentDir {
            normal.pop();
        } else {
            normal.push(part);
        }
    }
    normal
}
