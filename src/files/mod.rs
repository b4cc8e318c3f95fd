//! The one door through which a game reads the disk and the bundle.

mod path;
mod text;

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::io::Read;
use std::path::Path;
use std::sync::{Arc, Mutex};

pub use path::{FilePath, bundled_games};
pub use text::decode_text;

use crate::diag::{Code, Finding, Result, Source, suggest};

pub const MEGABYTE: usize = 1 << 20;
/// The most that a game file, template, rendered face or script may hold.
pub const TEXT_LIMIT: usize = 32 * MEGABYTE;

/// What a file is read as. A game can name no other sort of file, so it cannot pull one into its output.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Kind {
    Game,
    Picture,
    Include,
    Rulebook,
    Font,
    Spreadsheet,
    Script,
}

impl Kind {
    pub fn extensions(self) -> &'static [&'static str] {
        match self {
            Kind::Game => &["toml"],
            Kind::Picture => &["svg", "png", "jpg", "jpeg"],
            Kind::Include => &["svg", "md"],
            Kind::Rulebook => &["md"],
            Kind::Font => &["ttf", "otf", "ttc", "otc", "woff", "woff2"],
            Kind::Spreadsheet => &["csv", "tsv", "xlsx", "xlsm", "xls", "ods"],
            Kind::Script => &["luau", "lua"],
        }
    }

    fn noun(self) -> &'static str {
        match self {
            Kind::Game => "game file",
            Kind::Picture => "picture or template",
            Kind::Include => "file to include",
            Kind::Rulebook => "rulebook",
            Kind::Font => "font",
            Kind::Spreadsheet => "spreadsheet",
            Kind::Script => "script",
        }
    }

    pub fn accepts(self, name: &str) -> bool {
        self.extensions().contains(&extension(name).as_str())
    }

    fn byte_limit(self, name: &str) -> usize {
        match self {
            Kind::Picture if extension(name) != "svg" => 512 * MEGABYTE,
            Kind::Font | Kind::Spreadsheet => 256 * MEGABYTE,
            _ => TEXT_LIMIT,
        }
    }

    fn require(self, name: &str) -> Result<()> {
        if self.accepts(name) {
            return Ok(());
        }
        let hint = match (self, extension(name).as_str()) {
            (Kind::Picture, "heic" | "heif") => HEIC_HINT.into(),
            (Kind::Spreadsheet, "xlsb" | "numbers") => "save it as .xlsx, .ods or .csv".into(),
            _ => format!("its name must end in .{}", self.extensions().join(" or .")),
        };
        Err(Finding::invalid(format!("`{name}` cannot be read as a {}", self.noun())).hint(hint).into())
    }
}

pub const HEIC_HINT: &str = "convert the HEIC photo to JPEG: export it from Photos or Preview as JPEG, or run \
    `heif-convert photo.heic photo.jpg`. On an iPhone, Settings > Camera > Formats > Most Compatible takes JPEGs";

/// The end of a file's name, in lower case and without the dot.
pub fn extension(name: &str) -> String {
    Path::new(name).extension().map(|end| end.to_string_lossy().to_lowercase()).unwrap_or_default()
}

/// Finds and reads a game's files, and remembers which, for those who copy or watch them.
///
/// Its findings have no place: the caller adds the line that named the file, with `or_at`.
#[derive(Debug, Default)]
pub struct Files {
    touched: Mutex<BTreeSet<FilePath>>,
}

impl Files {
    /// Every file that was read or looked for, and every folder that was listed.
    pub fn touched(&self) -> Vec<FilePath> {
        self.touched.lock().expect("no holder panics").iter().cloned().collect()
    }

    fn touch(&self, path: &FilePath) {
        self.touched.lock().expect("no holder panics").insert(path.clone());
    }

    /// Looks for `name` in each folder in turn, forgiving backslashes, stray spaces and letter case.
    pub fn find(&self, name: &str, folders: &[&FilePath], kind: Kind) -> Result<FilePath> {
        let name = local_name(name)?;
        kind.require(&name)?;
        let exact: Vec<FilePath> = folders.iter().map(|folder| folder.join(&name)).collect();
        let found = exact.iter().find(|path| path.exists()).cloned();
        if let Some(path) = found.or_else(|| folders.iter().find_map(|folder| folder.join_loosely(&name))) {
            self.touch(&path);
            return Ok(path);
        }
        exact.iter().for_each(|path| self.touch(path));
        let neighbours = exact.iter().flat_map(|path| path.parent().entries()).filter(|entry| kind.accepts(entry));
        let hint = match suggest(name.rsplit('/').next().unwrap_or(&name), neighbours) {
            near if near.starts_with("did you") => near,
            _ => format!("mend the name, or put the file at {}", exact[0]),
        };
        Err(Finding::new(Code::MissingFile, format!("the {} `{name}` does not exist", kind.noun())).hint(hint).into())
    }

    /// The files of one kind that match a pattern such as `art/*.png`, as names relative to `folder`, in natural order.
    pub fn glob(&self, pattern: &str, folder: &FilePath, kind: Kind) -> Result<Vec<String>> {
        let pattern = local_name(pattern)?;
        if !path::is_pattern(&pattern) {
            return self.find(&pattern, &[folder], kind).map(|_| vec![pattern]);
        }
        let mut names = folder.matches(&pattern, &mut |listed| self.touch(listed))?;
        if let Some(photo) = names.iter().find(|name| kind == Kind::Picture && extension(name) == "heic") {
            kind.require(photo)?;
        }
        names.retain(|name| kind.accepts(name));
        if names.is_empty() {
            let message = format!("no {} matches `{pattern}`", kind.noun());
            return Err(Finding::new(Code::MissingFile, message)
                .hint("paths start at the game file's folder, and a pattern knows only *, ? and **")
                .into());
        }
        Ok(names)
    }

    pub fn read(&self, path: &FilePath, kind: Kind) -> Result<Cow<'static, [u8]>> {
        self.touch(path);
        let name = path.to_string();
        kind.require(&name)?;
        let unreadable = |why: String| {
            Finding::new(Code::MissingFile, format!("cannot read `{name}`: {why}"))
                .hint("check the name, and that you may read the file")
        };
        let FilePath::Disk(path) = path else {
            return Ok(Cow::Borrowed(path.bundled_bytes().ok_or_else(|| unreadable("it is not bundled".into()))?));
        };
        // A link must not dress another sort of file up as this one.
        let target = path.canonicalize().map_err(|error| unreadable(error.to_string()))?;
        let metadata = target.metadata().map_err(|error| unreadable(error.to_string()))?;
        if !metadata.is_file() || !kind.accepts(&target.to_string_lossy()) {
            let message =
                format!("`{name}` is not a {}, but a folder, a device or a link to something else", kind.noun());
            return Err(Finding::invalid(message).hint("put the file itself there").into());
        }
        let limit = kind.byte_limit(&name);
        if metadata.len() > limit as u64 {
            let message = format!("`{name}` is larger than {} MB", limit / MEGABYTE);
            return Err(Finding::limit(message).hint("make it smaller, or split it").into());
        }
        let mut bytes = Vec::with_capacity(metadata.len() as usize);
        std::fs::File::open(&target)
            .and_then(|file| file.take(limit as u64).read_to_end(&mut bytes))
            .map_err(|error| unreadable(error.to_string()))?;
        Ok(Cow::Owned(bytes))
    }

    pub fn read_text(&self, path: &FilePath, kind: Kind) -> Result<Arc<Source>> {
        Ok(Source::new(path.to_string(), decode_text(&self.read(path, kind)?)))
    }
}

/// A name with forward slashes. Web addresses and Windows shares are refused: opening one would reach a network.
fn local_name(name: &str) -> Result<String> {
    // In "double quotes", TOML reads the `\f` of `art\front.svg` as a control character.
    let escapes =
        [('\\', "/"), ('\u{8}', "/b"), ('\u{1b}', "/e"), ('\u{c}', "/f"), ('\n', "/n"), ('\r', "/r"), ('\t', "/t")];
    let name = escapes.iter().fold(name.trim().to_owned(), |name, (typed, meant)| name.replace(*typed, meant));
    // Inkscape writes `file:///home/…`, or on Windows `file:///C:/…`.
    let address = name.strip_prefix("file://").filter(|rest| rest.starts_with('/'));
    let name = address.map_or(&*name, |path| if path.get(2..3) == Some(":") { &path[1..] } else { path });
    if name.contains("://") || name.starts_with("//") || name.starts_with("/??/") {
        let message = format!("`{name}` is on a network, and a game fetches nothing");
        return Err(Finding::invalid(message).hint("save the file beside the game and name it there").into());
    }
    Ok(name.into())
}
