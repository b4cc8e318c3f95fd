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

use crate::diag::{Code, Finding, Findings, Location, Result, Source, closest_match, did_you_mean};

pub const MEGABYTE: usize = 1 << 20;
/// The most that a game file, template, rendered face or script may hold.
pub const TEXT_LIMIT: usize = 32 * MEGABYTE;

/// What a file is read as. A game can name no other sort of file, so it cannot pull one into its
/// output.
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
            Kind::Picture => &[
                "svg", "png", "jpg", "jpeg", "heic", "webp", "gif", "bmp", "tif", "tiff", "svgz",
                "apng", "jpe", "jfif", "jfi", "jif", "pjp", "pjpeg", "mpo", "heif", "hif", "dib",
            ],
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
            (Kind::Picture, ending) if UNREAD_PICTURES.contains(&ending) => CONVERT_HINT.into(),
            (Kind::Picture, _) => {
                "its name must end in .svg, .png, .jpg, .heic, .webp, .gif, .bmp or .tif".into()
            }
            (Kind::Spreadsheet, "xlsb" | "numbers") => "save it as .xlsx, .ods or .csv".into(),
            _ => format!("its name must end in .{}", self.extensions().join(" or .")),
        };
        Err(
            Finding::invalid(format!("`{name}` cannot be read as a {}", self.noun()))
                .hint(hint)
                .into(),
        )
    }
}

pub const CONVERT_HINT: &str = "open it in a picture editor, and save it as PNG or JPEG";

/// The endings of pictures that cannot be read.
const UNREAD_PICTURES: [&str; 16] = [
    "avif", "jxl", "jp2", "psd", "xcf", "kra", "eps", "emf", "wmf", "ico", "tga", "dng", "cr2",
    "cr3", "nef", "arw",
];
/// What systems leave in a folder unasked.
const LITTER: [&str; 3] = ["thumbs.db", "ehthumbs.db", "desktop.ini"];

/// Whether a cell's text is meant as a picture, be it one that cannot be read or one on the web.
pub fn names_picture(text: &str) -> bool {
    let name = if is_web_address(text) {
        text.split(['?', '#']).next()
    } else {
        text.split('|').next()
    };
    let name = name.unwrap_or(text).trim();
    Kind::Picture.accepts(name) || UNREAD_PICTURES.contains(&extension(name).as_str())
}

pub fn is_web_address(text: &str) -> bool {
    let start = text
        .trim()
        .chars()
        .take(8)
        .collect::<String>()
        .to_lowercase();
    ["http://", "https://", "ftp://"]
        .iter()
        .any(|scheme| start.starts_with(scheme))
        || start.starts_with("www.") && text.contains('/')
}

/// The end of a file's name, in lower case and without the dot.
pub fn extension(name: &str) -> String {
    Path::new(name)
        .extension()
        .map(|end| end.to_string_lossy().to_lowercase())
        .unwrap_or_default()
}

/// The part of a name after its last slash.
fn base_name(name: &str) -> &str {
    name.rsplit('/').next().unwrap_or(name)
}

/// Finds and reads a game's files, and remembers which, for those who copy or watch them.
///
/// Its findings have no place: the caller adds the line that named the file, with `or_at`.
#[derive(Debug, Default)]
pub struct Files {
    touched: Mutex<BTreeSet<FilePath>>,
    passed_over: Mutex<Findings>,
}

impl Files {
    /// Every file that was read or looked for, and every folder that was listed.
    pub fn touched(&self) -> Vec<FilePath> {
        self.touched
            .lock()
            .expect("no holder panics")
            .iter()
            .cloned()
            .collect()
    }

    /// A warning for each file that a pattern matched, and that is not of the kind wanted.
    pub fn passed_over(&self) -> Findings {
        self.passed_over.lock().expect("no holder panics").clone()
    }

    fn touch(&self, path: &FilePath) {
        self.touched
            .lock()
            .expect("no holder panics")
            .insert(path.clone());
    }

    /// Looks for `name` in each folder in turn, forgiving backslashes, stray spaces, letter case
    /// and either spelling of an accent.
    pub fn find(&self, name: &str, folders: &[&FilePath], kind: Kind) -> Result<FilePath> {
        let name = local_name(name, kind)?;
        kind.require(&name)?;
        let exact: Vec<FilePath> = folders.iter().map(|folder| folder.join(&name)).collect();
        let found = exact.iter().find(|path| path.exists()).cloned();
        if let Some(path) =
            found.or_else(|| folders.iter().find_map(|folder| folder.join_loosely(&name)))
        {
            self.touch(&path);
            return Ok(path);
        }
        for path in exact.iter() {
            self.touch(path);
        }
        let neighbours: Vec<String> = exact
            .iter()
            .flat_map(|path| path.parent().entries())
            .filter(|entry| kind.accepts(entry))
            .collect();
        let hint = match closest_match(base_name(&name), &neighbours) {
            Some(closest) => did_you_mean(closest),
            None => format!("mend the name, or put the file at {}", exact[0]),
        };
        Err(Finding::new(
            Code::MissingFile,
            format!("the {} `{name}` does not exist", kind.noun()),
        )
        .hint(hint)
        .into())
    }

    /// The files of one kind that match a pattern such as `art/*.png`, as names relative to
    /// `folder`, in natural order.
    pub fn glob(&self, pattern: &str, folder: &FilePath, kind: Kind) -> Result<Vec<String>> {
        let pattern = local_name(pattern, kind)?;
        if !path::is_pattern(&pattern) {
            return self.find(&pattern, &[folder], kind).map(|_| vec![pattern]);
        }
        let matches = folder.matches(&pattern, &mut |listed| self.touch(listed))?;
        let (names, mut others): (Vec<_>, Vec<_>) =
            matches.into_iter().partition(|name| kind.accepts(name));
        others.retain(|name| {
            let is_litter = LITTER.contains(
                &name
                    .rsplit('/')
                    .next()
                    .unwrap_or(name)
                    .to_lowercase()
                    .as_str(),
            );
            let is_licence =
                kind == Kind::Font && matches!(extension(name).as_str(), "" | "txt" | "md");
            !is_litter
                && !Kind::Game.accepts(name)
                && !is_licence
                && !folder
                    .join_loosely(name)
                    .is_some_and(|path| path.is_folder())
        });
        if let Some(other) = others.first().filter(|_| names.is_empty()) {
            kind.require(other)?;
        }
        let warn = |name: &String| {
            let hint = if names_picture(name) {
                CONVERT_HINT
            } else {
                "move it away, or narrow the pattern"
            };
            let noun = if kind == Kind::Picture {
                "picture"
            } else {
                kind.noun()
            };
            Finding::new(
                Code::UnreadFile,
                format!("`{name}` matches `{pattern}`, but is left out: it is no {noun} that can be read"),
            )
            .at(&Location::file_named(folder.join(name).to_string()))
            .hint(hint)
        };
        self.passed_over
            .lock()
            .expect("no holder panics")
            .extend(others.iter().map(warn));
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
            return Ok(Cow::Borrowed(
                path.bundled_bytes()
                    .ok_or_else(|| unreadable("it is not bundled".into()))?,
            ));
        };
        // A link must not dress another sort of file up as this one.
        let target = path
            .canonicalize()
            .map_err(|error| unreadable(error.to_string()))?;
        let metadata = target
            .metadata()
            .map_err(|error| unreadable(error.to_string()))?;
        if !metadata.is_file() || !kind.accepts(&target.to_string_lossy()) {
            let message = format!(
                "`{name}` is not a {}, but a folder, a device or a link to something else",
                kind.noun()
            );
            return Err(Finding::invalid(message)
                .hint("put the file itself there")
                .into());
        }
        let limit = kind.byte_limit(&name);
        if metadata.len() > limit as u64 {
            let message = format!("`{name}` is larger than {} MB", limit / MEGABYTE);
            return Err(Finding::limit(message)
                .hint("make it smaller, or split it")
                .into());
        }
        let mut bytes = Vec::with_capacity(metadata.len() as usize);
        std::fs::File::open(&target)
            .and_then(|file| file.take(limit as u64).read_to_end(&mut bytes))
            .map_err(|error| unreadable(error.to_string()))?;
        Ok(Cow::Owned(bytes))
    }

    pub fn read_text(&self, path: &FilePath, kind: Kind) -> Result<Arc<Source>> {
        Ok(Source::new(
            path.to_string(),
            decode_text(&self.read(path, kind)?),
        ))
    }
}

/// A name with forward slashes. Web addresses and Windows shares are refused: opening one would
/// reach a network.
fn local_name(name: &str, kind: Kind) -> Result<String> {
    // In "double quotes", TOML reads the `\f` of `art\front.svg` as a control character.
    let escapes = [
        ('\\', "/"),
        ('\u{8}', "/b"),
        ('\u{1b}', "/e"),
        ('\u{c}', "/f"),
        ('\n', "/n"),
        ('\r', "/r"),
        ('\t', "/t"),
    ];
    let name = escapes
        .iter()
        .fold(name.trim().to_owned(), |name, (typed, meant)| {
            name.replace(*typed, meant)
        });
    // Inkscape writes `file:///home/…`, or on Windows `file:///C:/…`.
    let address = name
        .strip_prefix("file://")
        .filter(|rest| rest.starts_with('/'));
    let name = address.map_or(&*name, |path| {
        if path.get(2..3) == Some(":") {
            &path[1..]
        } else {
            path
        }
    });
    if name.contains("://")
        || is_web_address(name)
        || name.starts_with("//")
        || name.starts_with("/??/")
    {
        let what = if kind == Kind::Picture {
            "pictures"
        } else {
            "its files"
        };
        let message =
            format!("`{name}` is on a network, and a game fetches nothing: {what} must be on disk");
        return Err(Finding::invalid(message)
            .hint("save the file beside the game and name it there")
            .into());
    }
    Ok(name.into())
}
