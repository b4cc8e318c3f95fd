//! Finds the game that a command names, lays it over its kit, and lays variants and `--set`
//! over that.
//!
//! A `GameSource` is parsed once. Each `resolve` copies its tree, which is cheap since copies share
//! their tables, changes the copy, and reads a `Game` from it.

use std::path::Path;
use std::str::FromStr;
use std::sync::{Arc, Mutex};

use indexmap::IndexSet;

use super::file::FileKeys;
use super::kit::{self, Kit, make_room};
use super::path::{path_keys, quote_key, split_setting};
use super::tree::Located;
use super::words::MatchMemo;
use super::{Choice, ComponentKind, Engines, Game};
use crate::diag::{Code, Finding, Findings, Location, Result, Source, suggest};
use crate::files::pdf::is_pdf_name;
use crate::files::{FileKind, FilePath, Files, bundled_games};

/// A game file as written, which can be resolved many times with different choices.
#[derive(Debug)]
pub struct GameSource {
    /// The file's name without its ending, or its folder's for a `game.toml`.
    pub name: String,
    /// The game file, or the spreadsheet that stands in for one.
    pub path: FilePath,
    pub files: Arc<Files>,
    pub(super) engines: &'static Engines,
    /// For a workbook given alone, its worksheets that look like cards. If there are several, each
    /// is a deck.
    pub worksheets: Vec<String>,
    root: Located,
    /// For a spreadsheet given alone: the keys of the file beside it, which holds what `scan` has
    /// added.
    additions: Option<Located>,
    /// For a list given alone: the key that reads it, `data` or `images`, and that key's text.
    list: Option<(&'static str, String)>,
    /// Those that have been read, by the name that they were asked for.
    kits: Mutex<Vec<(String, Arc<Kit>)>>,
    pub matches: MatchMemo,
}

/// What the command line chooses of a game.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Selection {
    /// Applied in this order.
    pub variants: Vec<String>,
    pub lang: Option<String>,
    /// Each `--set`, applied after the variants.
    pub settings: Vec<Setting>,
    /// In place of each `design` in the file.
    pub design: Option<String>,
    /// In place of the file's `kit`.
    pub kit: Option<String>,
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
        let text = format!("{}={}", self.path, self.value);
        if text.contains(|c: char| !c.is_alphanumeric() && !"._-=/,+:@%#".contains(c)) {
            format!("--set '{}'", text.replace('\'', "'\\''"))
        } else {
            format!("--set {text}")
        }
    }

    /// The value as a node of the tree, located at the flag that set it.
    fn entry(&self) -> Located {
        let at = Location::file_named(format!("--set {}={}", self.path, self.value));
        Located::parse_loose(&self.value, &at)
    }

    /// The value as the game reads it.
    pub fn json(&self) -> serde_json::Value {
        self.entry().to_json()
    }
}

impl GameSource {
    fn new(
        path: FilePath,
        root: Located,
        files: Arc<Files>,
        engines: &'static Engines,
    ) -> GameSource {
        GameSource {
            name: game_name(&path),
            path,
            files,
            engines,
            worksheets: Vec::new(),
            root,
            additions: None,
            list: None,
            kits: Mutex::default(),
            matches: MatchMemo::default(),
        }
    }

    /// `game` is a TOML file, a folder with a `game.toml`, a bundled game's name, a spreadsheet or
    /// a folder of pictures.
    pub fn open(
        game: &Path,
        files: Arc<Files>,
        engines: &'static Engines,
    ) -> Result<Arc<GameSource>> {
        if is_folder_of_pictures(game) {
            let path = FilePath::Disk(game.join("game.toml"));
            let at = Location::file_named(game.to_string_lossy());
            let root = single_deck("images", "*", &at)?;
            return Ok(Arc::new(GameSource {
                list: Some(("images", "*".into())),
                ..GameSource::new(path, root, files, engines)
            }));
        }
        GameSource::read(locate(game)?, files, engines)
    }

    /// A bundled game, even if the current folder has a file of that name.
    pub fn bundled(
        name: &str,
        files: Arc<Files>,
        engines: &'static Engines,
    ) -> Result<Arc<GameSource>> {
        GameSource::read(bundled_path(name), files, engines)
    }

    /// Reads a game file, or makes a game of one deck from a spreadsheet.
    fn read(
        path: FilePath,
        files: Arc<Files>,
        engines: &'static Engines,
    ) -> Result<Arc<GameSource>> {
        let file_name = path.to_string();
        let whole_file = Location::file_named(&file_name);
        let mut worksheets = Vec::new();
        let mut list = None;
        let root = if FileKind::Spreadsheet.accepts(&file_name) {
            // An unreadable file is reported when its rows are read.
            let bytes = files.read(&path, FileKind::Spreadsheet).unwrap_or_default();
            worksheets = super::spreadsheet::worksheets_of_cards(&file_name, &bytes);
            let base_name = Path::new(&file_name).file_name().unwrap_or_default();
            list = Some(("data", base_name.to_string_lossy().into_owned()));
            single_deck("data", &base_name.to_string_lossy(), &whole_file)?
        } else if is_pdf_name(&file_name) {
            let base_name = Path::new(&file_name).file_name().unwrap_or_default();
            list = Some(("images", base_name.to_string_lossy().into_owned()));
            single_deck("images", &base_name.to_string_lossy(), &whole_file)?
        } else {
            let text = files
                .read_text(&path, FileKind::Game)
                .map_err(|findings| findings.or_at(&whole_file))?;
            parse(&text)?
        };
        let mut source = GameSource {
            worksheets,
            list,
            ..GameSource::new(path, root, files, engines)
        };
        let beside = source.editable_path();
        if beside != source.path && beside.exists() {
            source.additions = Some(parse(&source.files.read_text(&beside, FileKind::Game)?)?);
        }
        Ok(Arc::new(source))
    }

    /// The TOML file in which the game is changed: its own, or `cards.csv.toml` for `cards.csv`. It
    /// need not exist.
    pub fn editable_path(&self) -> FilePath {
        match &self.path {
            FilePath::Disk(path) if FileKind::Spreadsheet.accepts(&path.to_string_lossy()) => {
                FilePath::Disk(path.with_added_extension("toml"))
            }
            FilePath::Disk(path) if is_pdf_name(&path.to_string_lossy()) => {
                FilePath::Disk(path.with_added_extension("toml"))
            }
            path => path.clone(),
        }
    }

    /// A game from text, as if it lay beside the bundled ones.
    #[cfg(test)]
    pub fn from_text(text: &str, engines: &'static Engines) -> Result<Arc<GameSource>> {
        let path = bundled_path("test");
        let root = parse(&Source::new(path.to_string(), text))?;
        Ok(Arc::new(GameSource::new(
            path,
            root,
            Arc::default(),
            engines,
        )))
    }

    /// The names of the file's variants.
    pub fn variants(&self) -> Vec<&str> {
        let layers = [&self.root].into_iter().chain(&self.additions);
        layers
            .filter_map(|layer| layer.get("variants"))
            .flat_map(Located::entries)
            .map(|(name, _)| name)
            .collect()
    }

    /// The game with this selection applied. Fails if anything in it is wrong.
    pub fn resolve(self: &Arc<Self>, selection: &Selection) -> Result<Game> {
        let (game, findings) = self.resolve_partial(selection)?;
        findings.into_result(game)
    }

    /// The game without its wrong keys and unreadable components, and the findings about those.
    pub fn resolve_partial(self: &Arc<Self>, selection: &Selection) -> Result<(Game, Findings)> {
        let kit = self.kit(selection)?;
        let root = self.layered(selection, kit.as_deref())?;
        check_format(&root)?;
        Ok(Game::read(self.clone(), selection.clone(), kit, root))
    }

    /// The kit that `--kit` names, or else the last layer that has a `game.kit`.
    pub fn kit(&self, selection: &Selection) -> Result<Option<Arc<Kit>>> {
        let Some(entry) = self.kit_entry(selection) else {
            return Ok(None);
        };
        let name = entry.text()?;
        if name.trim().is_empty() {
            return Ok(None);
        }
        let mut kits = self.kits.lock().expect("no holder panics");
        if let Some((_, kit)) = kits.iter().find(|(known, _)| *known == name) {
            return Ok(Some(kit.clone()));
        }
        let kit = Kit::open(&name, &self.path.parent(), &self.files)
            .map_err(|findings| findings.or_at(&entry.at))?;
        let kit = Arc::new(kit);
        kits.push((name, kit.clone()));
        Ok(Some(kit))
    }

    fn kit_entry(&self, selection: &Selection) -> Option<Located> {
        const PATH: [&str; 2] = ["game", "kit"];
        if let Some(name) = &selection.kit {
            let at = Location::file_named(format!("--kit {name}"));
            return Some(Located::from_text(name, &at));
        }
        let mut settings = selection.settings.iter();
        if let Some(setting) = settings.rfind(|setting| path_keys(&setting.path).eq(PATH)) {
            return Some(setting.entry());
        }
        let variants = selection.variants.iter();
        let variants = variants.filter_map(|name| self.root.at_path(&["variants", name]));
        let layers = [&self.root].into_iter().chain(variants);
        let mut last_first = layers.chain(&self.additions).rev();
        last_first.find_map(|layer| layer.keys::<FileKeys>().game.keys().kit.entry().cloned())
    }

    /// Whether the game is a spreadsheet or a folder of pictures, with no game file.
    pub fn is_list(&self) -> bool {
        self.list.is_some()
    }

    /// For a folder of pictures or a PDF given alone, the value of `images` that reads it.
    pub fn listed_images(&self) -> Option<&str> {
        let (key, text) = self.list.as_ref()?;
        (*key == "images").then_some(text)
    }

    /// For a list given alone, the keys that give its rows to `kit`, as paths with their text.
    pub fn keys_for_list(&self, kit: &Kit) -> Vec<(String, String)> {
        match &self.list {
            Some((key, file)) => kit.keys_for_list(key, file, &self.worksheets),
            None => Vec::new(),
        }
    }

    /// The file's tree, laid over the kit's.
    fn over_kit(&self, kit: &Kit) -> Result<Located> {
        if !self.is_list() {
            return kit.under(&self.root);
        }
        let at = &self.root.at;
        let mut own = Located::empty_table(at);
        for (path, text) in self.keys_for_list(kit) {
            own.set(&path, Located::from_text(text, at))?;
        }
        kit.under(&own)
    }

    /// The tree with all its layers: the kit, the file, variants, additions and `--set`.
    fn layered(&self, selection: &Selection, kit: Option<&Kit>) -> Result<Located> {
        let mut root = match kit {
            Some(kit) => self.over_kit(kit)?,
            None => self.root.clone(),
        };
        let variants = root.get("variants").cloned();
        let added = |name: &str| self.additions.as_ref()?.at_path(&["variants", name]);
        for name in selection
            .variants
            .iter()
            .filter(|name| added(name).is_none())
        {
            let variant = self.variant(variants.as_ref(), name)?;
            make_room(kit, &mut root, variant);
            root.merge(variant)?;
        }
        // These come before `deck.cards` is copied for each worksheet.
        let (for_all, others): (Vec<&Setting>, Vec<&Setting>) = selection
            .settings
            .iter()
            .partition(|setting| kit.is_none() && self.is_for_every_worksheet(setting));
        for setting in for_all {
            root.set(&setting.path, setting.entry())?;
        }
        if kit.is_none() {
            super::worksheets::make_decks(&mut root, &self.worksheets)?;
        }
        if let Some(additions) = &self.additions {
            make_room(kit, &mut root, additions);
            root.merge(additions)?;
        }
        for variant in selection.variants.iter().filter_map(|name| added(name)) {
            make_room(kit, &mut root, variant.table()?);
            root.merge(variant)?;
        }
        for setting in others {
            require_component(&root, setting, &selection.settings)?;
            require_card(&root, setting)?;
            if kit.is_some() {
                let mut layer = Located::empty_table(&root.at);
                layer.set(&setting.path, setting.entry())?;
                make_room(kit, &mut root, &layer);
            }
            root.set(&setting.path, setting.entry())?;
        }
        Ok(root)
    }

    /// The table `[variants.NAME]`.
    fn variant<'a>(&self, variants: Option<&'a Located>, name: &str) -> Result<&'a Located> {
        let Some(variant) = variants.and_then(|variants| variants.get(name)) else {
            let known = variants.into_iter().flat_map(Located::entries);
            let known: IndexSet<&str> =
                known.map(|(name, _)| name).chain(self.variants()).collect();
            return Err(
                Finding::invalid(format!("the game has no variant `{name}`"))
                    .at(&Location::file_named(self.path.to_string()))
                    .hint(suggest(name, known))
                    .into(),
            );
        };
        variant.table()
    }

    /// Whether it sets a key of a workbook's `deck.cards` that holds for every worksheet's deck.
    fn is_for_every_worksheet(&self, setting: &Setting) -> bool {
        let key = setting
            .path
            .strip_prefix("deck.cards.")
            .and_then(|rest| path_keys(rest).next());
        self.worksheets.len() > 1 && key.is_some_and(|key| !["row", "cards"].contains(&key))
    }
}

/// The tree of a game file that has only `[deck.cards]`, with this one key.
fn single_deck(key: &str, text: &str, at: &Location) -> Result<Located> {
    let mut root = Located::empty_table(at);
    root.set(&format!("deck.cards.{key}"), Located::from_text(text, at))?;
    Ok(root)
}

fn parse(source: &Arc<Source>) -> Result<Located> {
    let root = Located::parse(source)?;
    check_format(&root)?;
    Ok(root)
}

/// Comes before every other check, since a later format's keys would all look like mistakes.
fn check_format(root: &Located) -> Result<()> {
    root.keys::<FileKeys>().format.try_read()?;
    Ok(())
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
    // A setting of one of these keys makes a new component on purpose.
    let defining_keys = [
        "front", "cards", "each", "data", "images", "layout", "faces", "spaces",
    ];
    let is_defined = defining_keys.iter().any(|key| {
        let prefix = format!("{kind}.{name}.{key}");
        all.iter().any(|other| other.path.starts_with(&prefix))
    });
    if known.contains(&name) || is_defined {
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
    if ComponentKind::named(kind).is_none() {
        return Ok(());
    }
    let Some(component) = root.get(kind).and_then(|all| all.get(name)) else {
        return Ok(());
    };
    // `Located::set` checks an index into a list itself.
    if let Some(cards) = component.get("cards")
        && (!cards.is_table() || cards.get(card).is_some())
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

fn is_bundled(name: &str) -> bool {
    bundled_games().iter().any(|bundled| bundled == name)
}

/// Whether `game` is a folder with pictures and no game file. A bundled game's name wins, unless it
/// is written as a path.
fn is_folder_of_pictures(game: &Path) -> bool {
    if !game.is_dir() || is_bundled(&game.to_string_lossy()) || game.join("game.toml").exists() {
        return false;
    }
    let names = FilePath::Disk(game.into()).entries();
    !names.iter().any(|name| FileKind::Game.accepts(name))
        && names.iter().any(|name| FileKind::Picture.accepts(name))
}

/// The file that a command's argument means.
fn locate(game: &Path) -> Result<FilePath> {
    let name = game.to_string_lossy();
    let in_folder = game.join("game.toml");
    if in_folder.exists() {
        return Ok(FilePath::Disk(in_folder));
    }
    if !game.is_file() && is_bundled(&name) {
        return Ok(bundled_path(&name));
    }
    if game.exists() && !game.is_dir() {
        return Ok(FilePath::Disk(game.into()));
    }
    let finding = if game.is_dir() {
        let hint = "name the game file itself, or a folder of pictures; \
                    or start a game with `gamepress new`";
        Finding::new(
            Code::MissingFile,
            format!("the folder `{name}` has no game.toml"),
        )
        .hint(hint)
    } else if kit::built_in_names().iter().any(|kit| *kit == name) {
        let hint = format!(
            "start a game with `gamepress new my-game --kit {name}`, \
             or name a spreadsheet and add `--kit {name}`"
        );
        let message = format!("`{name}` is a kit, and not a game");
        Finding::new(Code::MissingFile, message).hint(hint)
    } else {
        let bundled = suggest(&name, bundled_games());
        let hint =
            format!("name a TOML file, a folder, a spreadsheet or a bundled game: {bundled}");
        Finding::new(Code::MissingFile, format!("there is no game `{name}`")).hint(hint)
    };
    Err(finding.at(&Location::file_named(name)).into())
}

/// See `GameSource::name`.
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
