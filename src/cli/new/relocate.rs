//! Gives each file of a game a place in one folder, and rewrites the paths that led out of the old one.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::path::{Component, Path, PathBuf};

use crate::files::FilePath;

/// What may stand before a path in TOML, SVG, Markdown or CSV.
const OPENERS: [char; 9] = ['"', '\'', '(', '<', ',', ';', '\t', '\n', ' '];
const CLOSERS: [char; 9] = ['"', '\'', ')', '>', ',', ';', '\t', '\n', '\r'];
/// From one of these on, a path is a pattern or a Jinja tag, perhaps as Inkscape writes it.
const WILD: [char; 4] = ['*', '?', '{', '%'];

/// A file in the game's folder keeps its place. One outside loses its leading `../`: `../art/a.png` is `art/a.png`.
pub struct Relocation {
    home: PathBuf,
    /// In lower case, as a game may spell them.
    files: HashSet<String>,
    folders: HashSet<PathBuf>,
    /// By how many folders up they start, the folder for files whose names would otherwise clash.
    shelters: BTreeMap<usize, String>,
}

impl Relocation {
    pub fn new(home: &FilePath, files: &BTreeSet<FilePath>) -> Relocation {
        let home = absolute(home);
        let files: Vec<PathBuf> = files.iter().map(absolute).collect();
        let mut levels: BTreeMap<usize, HashSet<String>> = BTreeMap::new();
        for (ups, rest) in files.iter().map(|file| route(&home, file)) {
            levels.entry(ups).or_default().extend(
                rest.iter()
                    .next()
                    .map(|top| top.to_string_lossy().to_lowercase()),
            );
        }
        let mut taken = HashSet::new();
        let mut shelters = BTreeMap::new();
        for (ups, tops) in levels {
            let mut shelter = String::new();
            while if shelter.is_empty() {
                !taken.is_disjoint(&tops)
            } else {
                taken.contains(&shelter)
            } {
                shelter += if shelter.is_empty() {
                    "shared"
                } else {
                    "-more"
                };
            }
            if shelter.is_empty() {
                taken.extend(tops)
            } else {
                taken.extend([shelter.clone()])
            }
            shelters.insert(ups, shelter);
        }
        Relocation {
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
            shelters,
        }
    }

    pub fn moves_files(&self) -> bool {
        self.shelters.keys().any(|ups| *ups > 0)
    }

    /// Relative to the new folder, and never out of it.
    pub fn place(&self, path: &FilePath) -> PathBuf {
        self.moved(&absolute(path))
    }

    fn moved(&self, path: &Path) -> PathBuf {
        let (ups, rest) = route(&self.home, path);
        Path::new(self.shelters.get(&ups).map_or("", String::as_str)).join(rest)
    }

    /// The text of `file` with its paths leading to the new places; `None` if it needs no change.
    pub fn rewrite(&self, text: &str, file: &FilePath) -> Option<String> {
        let bases = [absolute(&file.parent()), self.home.clone()];
        let mut rewritten = String::new();
        let mut copied = 0;
        for start in text.match_indices(OPENERS).map(|(at, _)| at + 1) {
            let rest = &text[start..];
            let may_leave = rest.starts_with(['.', '/', '\\'])
                || rest.starts_with("file://")
                || rest.get(1..2) == Some(":");
            // `//` divides in Jinja.
            if start < copied || !may_leave || rest.starts_with("//") {
                continue;
            }
            let end = rest
                .char_indices()
                .take(1000)
                .find(|(_, c)| CLOSERS.contains(c) || WILD.contains(c));
            let (path, is_wild) =
                end.map_or((rest, false), |(at, c)| (&rest[..at], WILD.contains(&c)));
            let Some(slash) = path
                .rfind(['/', '\\'])
                .filter(|slash| (1..1000).contains(slash))
            else {
                continue;
            };
            let name = Some(path[slash + 1..].trim()).filter(|_| !is_wild);
            if let Some(folder) = bases
                .iter()
                .find_map(|base| self.new_folder(base, &path[..slash], name))
            {
                rewritten.extend([&text[copied..start], &folder]);
                copied = start + slash + 1;
            }
        }
        Some(rewritten + &text[copied..]).filter(|rewritten| rewritten != text)
    }

    /// How to write `folder` from where `base` goes, if the file `name` in it, or with no name any file, is copied.
    fn new_folder(&self, base: &Path, folder: &str, name: Option<&str>) -> Option<String> {
        let folder = tidy(&base.join(folder.trim_start_matches("file://").replace('\\', "/")));
        let is_copied = |name: &str| {
            self.files
                .contains(&folder.join(name).to_string_lossy().to_lowercase())
        };
        if !name.map_or_else(|| self.folders.contains(&folder), is_copied) {
            return None;
        }
        let (ups, rest) = route(&self.moved(base), &self.moved(&folder));
        Some(
            "../".repeat(ups)
                + &rest
                    .iter()
                    .map(|part| format!("{}/", part.to_string_lossy()))
                    .collect::<String>(),
        )
    }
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
    tidy(&match path {
        FilePath::Disk(path) => std::env::current_dir().unwrap_or_default().join(path),
        FilePath::Bundled(name) => Path::new("/").join(name),
    })
}

fn tidy(path: &Path) -> PathBuf {
    let mut tidy = PathBuf::new();
    for part in path.components() {
        if part == Component::ParentDir {
            _ = tidy.pop()
        } else {
            tidy.push(part)
        }
    }
    tidy
}
