//! Finds the game that a command names, and lays variants and `--set` over it.

use std::path::Path;
use std::str::FromStr;
use std::sync::Arc;

use super::file::FileKeys;
use super::path::{path_keys, quote_key, split_setting};
use super::tree::{Located, Value};
use super::{BuiltIn, Choice, ComponentKind, Game};
use crate::diag::{Code, Finding, Findings, Location, Result, Source, suggest};
use crate::files::{FilePath, Files, Kind, bundled_games};

/// A game file as written, which can be resolved many times with different choices.
#[derive(Debug)]
pub struct GameSource {
    /// The file's name without its ending, or its folder's for a `game.toml`.
    pub name: String,
    /// The game file, or the spreadsheet that stands in for one.
    pub path: FilePath,
    pub files: Arc<Files>,
    pub(super) engines: &'static [BuiltIn],
    /// For a workbook given alone, those that look like cards. If there are several, each is a deck.
    pub worksheets: Vec<String>,
    root: Located,
    /// For a spreadsheet given alone: the keys of the file beside it, which holds what `scan` has added.
    additions: Option<Located>,
}

/// What the command line chooses of a game.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Selection {
    pub variants: Vec<String>,
    pub lang: Option<String>,
    pub settings: Vec<Setting>,
    /// In place of each `design` in the file.
    pub design: Option<String>,
}

/// One `path=value`. The value is TOML if it reads as TOML, else text.
#[derive(Clone, Debug, PartialEq)]
pub struct Setting {
    pub path: String,
    pub value: String,
}

impl FromStr for Setting {
    type Err = String;

    fn from_str(text: &str) -> std::result::Result<Setting, String> {
        match split_setting(text) {
            Some((path, value)) if path_keys(path).all(|key| !key.is_empty()) => Ok(Setting {
                path: path.trim().into(),
                value: value.into(),
            }),
            _ => Err("write it as path=value, such as print.paper=letter".into()),
        }
    }
}

impl Setting {
    pub fn new(path: &str, value: impl ToString) -> Setting {
        Setting {
            path: path.into(),
            value: value.to_string(),
        }
    }

    /// As it is typed in a shell.
    pub fn flag(&self) -> String {
        match format!("{}={}", self.path, self.value) {
            text if text.contains([' ', '"', '[', '{']) => format!("--set '{text}'"),
            text => format!("--set {text}"),
        }
    }

    fn entry(&self) -> Located {
        Located::parse_loose(
            &self.value,
            &Location::file_named(format!("--set {}={}", self.path, self.value)),
        )
    }

    /// The value as the game reads it.
    pub fn json(&self) -> serde_json::Value {
        self.entry().to_json()
    }
}

impl GameSource {
    /// `game` is a TOML file, a folder with a `game.toml`, a bundled game's name, a spreadsheet or a folder of pictures.
    pub fn open(
        game: &Path,
        files: Arc<Files>,
        engines: &'static [BuiltIn],
    ) -> Result<Arc<GameSource>> {
        if is_folder_of_pictures(game) {
            let path = FilePath::Disk(game.join("game.toml"));
            let at = Location::file_named(game.to_string_lossy());
            let mut root = Located::empty_table(&at);
            root.set(
                "deck.cards.images",
                Located {
                    value: Value::Text("*".into()),
                    at,
                },
            )?;
            let name = game_name(&path);
            let worksheets = Vec::new();
            return Ok(Arc::new(GameSource {
                name,
                path,
                files,
                engines,
                worksheets,
                root,
                additions: None,
            }));
        }
        GameSource::read(locate(game)?, files, engines)
    }

    /// A bundled game, even if the current folder has a file of that name.
    pub fn bundled(
        name: &str,
        files: Arc<Files>,
        engines: &'static [BuiltIn],
    ) -> Result<Arc<GameSource>> {
        GameSource::read(bundled_path(name), files, engines)
    }

    fn read(
        path: FilePath,
        files: Arc<Files>,
        engines: &'static [BuiltIn],
    ) -> Result<Arc<GameSource>> {
        let file_name = path.to_string();
        let mut worksheets = Vec::new();
        let root = if Kind::Spreadsheet.accepts(&file_name) {
            let bytes = files.read(&path, Kind::Spreadsheet).unwrap_or_default();
            worksheets = super::spreadsheet::worksheets_of_cards(&file_name, &bytes);
            let mut root = Located::empty_table(&Location::file_named(&file_name));
            let name = Path::new(&file_name)
                .file_name()
                .unwrap_or_default()
                .to_string_lossy()
                .into_owned();
            root.set(
                "deck.cards.data",
                Located {
                    value: Value::Text(name),
                    at: root.at.clone(),
                },
            )?;
            root
        } else {
            let whole_file = Location::file_named(&file_name);
            parse(
                &files
                    .read_text(&path, Kind::Game)
                    .map_err(|findings| findings.or_at(&whole_file))?,
            )?
        };
        let name = game_name(&path);
        let mut source = GameSource {
            name,
            path,
            files,
            engines,
            worksheets,
            root,
            additions: None,
        };
        let beside = source.editable();
        if beside != source.path && beside.exists() {
            source.additions = Some(parse(&source.files.read_text(&beside, Kind::Game)?)?);
        }
        Ok(Arc::new(source))
    }

    /// The TOML file in which the game is changed: its own, or `cards.csv.toml` for `cards.csv`. It need not exist.
    pub fn editable(&self) -> FilePath {
        match &self.path {
            FilePath::Disk(path) if Kind::Spreadsheet.accepts(&path.to_string_lossy()) => {
                FilePath::Disk(path.with_added_extension("toml"))
            }
            path => path.clone(),
        }
    }

    /// A game from text, as if it lay beside the bundled ones.
    #[cfg(test)]
    pub fn from_text(text: &str, engines: &'static [BuiltIn]) -> Result<Arc<GameSource>> {
        let path = bundled_path("test");
        let root = parse(&Source::new(path.to_string(), text))?;
        Ok(Arc::new(GameSource {
            name: "test".into(),
            path,
            files: Arc::default(),
            engines,
            worksheets: Vec::new(),
            root,
            additions: None,
        }))
    }

    /// The names of the file's variants.
    pub fn variants(&self) -> Vec<&str> {
        self.root
            .get("variants")
            .into_iter()
            .flat_map(Located::entries)
            .map(|(name, _)| name)
            .collect()
    }

    pub fn resolve(self: &Arc<Self>, selection: &Selection) -> Result<Game> {
        let (game, findings) = self.resolve_what_can_be(selection)?;
        findings.into_result(game)
    }

    /// The game without its wrong keys and unreadable components, and the findings about those.
    pub fn resolve_what_can_be(
        self: &Arc<Self>,
        selection: &Selection,
    ) -> Result<(Game, Findings)> {
        let mut root = self.root.clone();
        for name in &selection.variants {
            let variants = self.root.get("variants");
            let variant = variants
                .and_then(|variants| variants.get(name))
                .ok_or_else(|| {
                    Finding::invalid(format!("the game has no variant `{name}`"))
                        .at(&Location::file_named(self.path.to_string()))
                        .hint(suggest(name, self.variants()))
                })?;
            root.merge(variant.table()?)?;
        }
        // What is set for a workbook's `cards` holds for the deck of each worksheet.
        let is_for_all = |setting: &&Setting| {
            let key = setting
                .path
                .strip_prefix("deck.cards.")
                .and_then(|rest| path_keys(rest).next());
            self.worksheets.len() > 1 && key.is_some_and(|key| !["row", "cards"].contains(&key))
        };
        let (for_all, others): (Vec<&Setting>, Vec<&Setting>) =
            selection.settings.iter().partition(is_for_all);
        for_all
            .into_iter()
            .try_for_each(|setting| root.set(&setting.path, setting.entry()))?;
        super::worksheets::make_decks(&mut root, &self.worksheets)?;
        self.additions
            .iter()
            .try_for_each(|additions| root.merge(additions))?;
        for setting in others {
            require_component(&root, setting, &selection.settings)?;
            require_card(&root, setting)?;
            root.set(&setting.path, setting.entry())?;
        }
        check_format(&root)?;
        Ok(Game::read(self.clone(), selection.clone(), root))
    }
}

fn parse(source: &Arc<Source>) -> Result<Located> {
    let root = Located::parse(source)?;
    check_format(&root)?;
    Ok(root)
}

/// Comes before every other check, since a later format's keys would all look like mistakes.
fn check_format(root: &Located) -> Result<()> {
    root.keys::<FileKeys>().format.try_read().map(drop)
}

/// A mistyped component in `--set` would otherwise make a new, blank one.
fn require_component(root: &Located, setting: &Setting, all: &[Setting]) -> Result<()> {
    let keys: Vec<&str> = path_keys(&setting.path).collect();
    let [kind, name, _, ..] = keys[..] else {
        return Ok(());
    };
    if ComponentKind::named(kind).is_none() {
        return Ok(());
    }
    let known: Vec<&str> = root
        .get(kind)
        .into_iter()
        .flat_map(Located::entries)
        .map(|(name, _)| name)
        .collect();
    let defines = |key: &&str| {
        all.iter()
            .any(|other| other.path.starts_with(&format!("{kind}.{name}.{key}")))
    };
    if known.contains(&name)
        || [
            "front", "cards", "each", "data", "images", "layout", "faces", "spaces",
        ]
        .iter()
        .any(defines)
    {
        return Ok(());
    }
    Err(Finding::invalid(format!("the game has no {kind} `{name}`"))
        .at(&setting.entry().at)
        .hint(suggest(name, known))
        .into())
}

/// A path into `cards` that leads to no card would otherwise make a new one.
fn require_card(root: &Located, setting: &Setting) -> Result<()> {
    let keys: Vec<&str> = path_keys(&setting.path).collect();
    let [kind, name, "cards", card, field, ..] = keys[..] else {
        return Ok(());
    };
    let component = ComponentKind::named(kind).and_then(|_| root.get(kind)?.get(name));
    let cards = component.and_then(|component| component.get("cards"));
    if component.is_none()
        || cards.is_some_and(|cards| cards.table().is_err() || cards.get(card).is_some())
    {
        return Ok(());
    }
    let row = if card.parse::<usize>().is_ok() {
        "NAME".into()
    } else {
        quote_key(card)
    };
    let hint = format!(
        "find a row by its name or id, whatever its source: {kind}.{name}.row.{row}.{field}"
    );
    Err(
        Finding::invalid(format!("`{name}` has no row `{card}` in its `cards`"))
            .at(&setting.entry().at)
            .hint(hint)
            .into(),
    )
}

fn bundled_path(name: &str) -> FilePath {
    FilePath::Bundled("decks".into()).join(&format!("{name}.toml"))
}

/// A bundled game's name wins, unless it is written as a path.
fn is_folder_of_pictures(game: &Path) -> bool {
    let is_bundled = bundled_games()
        .iter()
        .any(|bundled| *bundled == game.to_string_lossy());
    let names = if game.is_dir() && !is_bundled {
        FilePath::Disk(game.into()).entries()
    } else {
        Vec::new()
    };
    !game.join("game.toml").exists()
        && !names.iter().any(|name| Kind::Game.accepts(name))
        && names.iter().any(|name| Kind::Picture.accepts(name))
}

fn locate(game: &Path) -> Result<FilePath> {
    let name = game.to_string_lossy();
    let in_folder = game.join("game.toml");
    if in_folder.exists() {
        Ok(FilePath::Disk(in_folder))
    } else if !game.is_file() && bundled_games().iter().any(|bundled| *bundled == name) {
        Ok(bundled_path(&name))
    } else if game.exists() && !game.is_dir() {
        Ok(FilePath::Disk(game.into()))
    } else {
        let (message, hint) = if game.is_dir() {
            (
                format!("the folder `{name}` has no game.toml"),
                "name the game file itself, or a folder of pictures; or start a game with `gamepress new`".into(),
            )
        } else {
            let bundled = suggest(&name, bundled_games());
            (
                format!("there is no game `{name}`"),
                format!("name a TOML file, a folder, a spreadsheet or a bundled game: {bundled}"),
            )
        };
        Err(Finding::new(Code::MissingFile, message)
            .at(&Location::file_named(name))
            .hint(hint)
            .into())
    }
}

fn game_name(path: &FilePath) -> String {
    let named = match path {
        FilePath::Disk(file) if file.ends_with("game.toml") => {
            let folder = std::path::absolute(file)
                .ok()
                .and_then(|file| file.parent()?.canonicalize().ok());
            folder.and_then(|folder| Some(folder.file_name()?.to_owned()))
        }
        FilePath::Disk(file) => file.file_stem().map(Into::into),
        FilePath::Bundled(file) => Path::new(file).file_stem().map(Into::into),
    };
    named.map_or_else(|| "game".into(), |name| name.to_string_lossy().into_owned())
}
