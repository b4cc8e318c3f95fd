//! All of a game's reading of files, from the disk or from the bundle built into the program.
//!
//! Each read says which kind of file it wants. That bounds the size, and keeps a stranger's game
//! from pulling an unrelated file into its output. `Files` remembers every path, so that `new` can
//! copy a game's files and `preview` can watch them.

mod path;
pub mod pdf;
mod text;

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::io::Read;
use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard};

pub use path::{FilePath, bundled_games, kits_folder};
use pdf::{PdfFile, is_pdf_name, split_page};
pub use text::decode_text;

use crate::diag::{Code, Finding, Findings, Location, Result, Source, closest_match, did_you_mean};

pub const MEGABYTE: usize = 1 << 20;
/// The most that a game file, template, rendered face or script may hold.
pub const TEXT_LIMIT: usize = 32 * MEGABYTE;

/// Starts a name that leads into the built-in kits from any folder, such as `kit:race/rules.luau`.
pub const KIT_PREFIX: &str = "kit:";

/// What a file is read as, which decides the extensions and the size that it may have.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum FileKind {
    Game,
    Picture,
    Include,
    Rulebook,
    Font,
    Spreadsheet,
    Script,
}

impl FileKind {
    /// The kinds of file that a game file names.
    pub const NAMED: [FileKind; 5] = [
        FileKind::Picture,
        FileKind::Rulebook,
        FileKind::Font,
        FileKind::Spreadsheet,
        FileKind::Script,
    ];

    pub fn extensions(self) -> &'static [&'static str] {
        match self {
            FileKind::Game => &["toml"],
            FileKind::Picture => &[
                "svg", "png", "jpg", "jpeg", "heic", "webp", "gif", "bmp", "tif", "tiff", "svgz",
                "apng", "jpe", "jfif", "jfi", "jif", "pjp", "pjpeg", "mpo", "heif", "hif", "dib",
            ],
            FileKind::Include => &["svg", "md"],
            FileKind::Rulebook => &["md"],
            FileKind::Font => &["ttf", "otf", "ttc", "otc", "woff", "woff2"],
            FileKind::Spreadsheet => &["csv", "tsv", "xlsx", "xlsm", "xls", "ods", "json", "txt"],
            FileKind::Script => &["luau", "lua"],
        }
    }

    /// What messages call a file of this kind.
    fn noun(self) -> &'static str {
        match self {
            FileKind::Game => "game",
            FileKind::Picture => "picture or template",
            FileKind::Include => "file to include",
            FileKind::Rulebook => "rulebook",
            FileKind::Font => "font",
            FileKind::Spreadsheet => "spreadsheet",
            FileKind::Script => "script",
        }
    }

    /// Whether `name` has one of this kind's extensions.
    pub fn accepts(self, name: &str) -> bool {
        self.extensions().contains(&extension(name).as_str())
    }

    /// The same for a file that is asked for by name. A PDF is a picture only then, since folders
    /// of pictures also hold rulebooks and gamepress's own output.
    pub fn opens(self, name: &str) -> bool {
        self.accepts(name) || self == FileKind::Picture && is_pdf_name(name)
    }

    fn byte_limit(self, name: &str) -> usize {
        match self {
            FileKind::Picture if extension(name) != "svg" => 512 * MEGABYTE,
            FileKind::Spreadsheet if is_export(name) => TEXT_LIMIT,
            FileKind::Font | FileKind::Spreadsheet => 256 * MEGABYTE,
            _ => TEXT_LIMIT,
        }
    }

    /// Fails, with a hint, unless this kind accepts `name`.
    fn require(self, name: &str) -> Result<()> {
        if self.opens(name) {
            return Ok(());
        }
        let hint = match (self, extension(name).as_str()) {
            (FileKind::Picture, ending) if UNSUPPORTED_PICTURES.contains(&ending) => {
                CONVERT_HINT.into()
            }
            (FileKind::Picture, _) => {
                "its name must end in .svg, .png, .jpg, .heic, .webp, .gif, .bmp, .tif or .pdf"
                    .into()
            }
            (FileKind::Spreadsheet, "xlsb" | "numbers") => "save it as .xlsx, .ods or .csv".into(),
            (FileKind::Game, "apkg" | "colpkg") => {
                "in Anki, export it as Notes in Plain Text".into()
            }
            (FileKind::Game, _) => KINDS_OF_GAME.into(),
            _ => format!("its name must end in .{}", self.extensions().join(" or .")),
        };
        Err(
            Finding::invalid(format!("`{name}` cannot be read as a {}", self.noun()))
                .hint(hint)
                .into(),
        )
    }
}

/// What a command's `GAME` may be.
const KINDS_OF_GAME: &str = "gamepress reads a spreadsheet (.csv, .tsv, .xlsx, .xls or .ods), a \
    JSON list, a .txt with one item a line or from Anki, a PDF with a card on each page, a folder \
    of pictures, or a game file (.toml). Most programs can export one of those";

/// Whether a list is JSON or plain text. Much that is private is kept in such files too.
pub fn is_export(name: &str) -> bool {
    ["json", "txt"].contains(&extension(name).as_str())
}

/// The hint for a picture in a format that is not supported.
pub const CONVERT_HINT: &str = "open it in a picture editor, and save it as PNG or JPEG";

/// The extensions of picture formats that are not supported.
const UNSUPPORTED_PICTURES: [&str; 16] = [
    "avif", "jxl", "jp2", "psd", "xcf", "kra", "eps", "emf", "wmf", "ico", "tga", "dng", "cr2",
    "cr3", "nef", "arw",
];
/// Files that Windows leaves in folders.
const SYSTEM_FILES: [&str; 3] = ["thumbs.db", "ehthumbs.db", "desktop.ini"];

/// Whether a cell's text is meant as a picture, be it one that cannot be read or one on the web.
pub fn is_picture_name(text: &str) -> bool {
    if !text.contains('.') {
        return false;
    }
    let name = if is_web_address(text) {
        text.split(['?', '#']).next()
    } else {
        text.split('|').next()
    };
    let name = name.unwrap_or(text).trim();
    // A bare `rules.pdf` is as likely to be a note of where a card comes from.
    split_page(name).1.is_some()
        || FileKind::Picture.accepts(name)
        || UNSUPPORTED_PICTURES.contains(&extension(name).as_str())
}

/// Whether `text` is a URL, with or without its scheme.
pub fn is_web_address(text: &str) -> bool {
    let starts_with = |prefix: &str| {
        let start = text.trim_start().get(..prefix.len());
        start.is_some_and(|start| start.eq_ignore_ascii_case(prefix))
    };
    let has_scheme = ["http://", "https://", "ftp://"]
        .into_iter()
        .any(starts_with);
    has_scheme || starts_with("www.") && text.contains('/')
}

/// A file's extension, in lower case and without the dot.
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
    skipped: Mutex<Findings>,
    pdfs: Mutex<BTreeMap<FilePath, Result<Arc<PdfFile>>>>,
}

impl Files {
    /// Every file that was read or looked for, and every folder that was listed.
    pub fn touched(&self) -> Vec<FilePath> {
        lock(&self.touched).iter().cloned().collect()
    }

    /// A warning for each file that a pattern matched, and that is not of the kind wanted.
    pub fn skipped_warnings(&self) -> Findings {
        lock(&self.skipped).clone()
    }

    fn touch(&self, path: &FilePath) {
        lock(&self.touched).insert(path.clone());
    }

    /// Looks for `name` in each folder in turn, forgiving backslashes, stray spaces, letter case
    /// and either spelling of an accent.
    pub fn find(&self, name: &str, folders: &[&FilePath], kind: FileKind) -> Result<FilePath> {
        if name.starts_with(KIT_PREFIX) {
            return self.find(name.trim_start_matches(KIT_PREFIX), &[&kits_folder()], kind);
        }
        let name = local_name(split_page(name).0, kind)?;
        kind.require(&name)?;
        let exact: Vec<FilePath> = folders.iter().map(|folder| folder.join(&name)).collect();
        let found = exact
            .iter()
            .find(|path| path.exists())
            .cloned()
            .or_else(|| folders.iter().find_map(|folder| folder.join_loosely(&name)));
        if let Some(path) = found {
            self.touch(&path);
            return Ok(path);
        }
        // A watcher must notice when the missing file appears.
        for path in &exact {
            self.touch(path);
        }
        let neighbours: Vec<String> = exact
            .iter()
            .flat_map(|path| path.parent().entries())
            .filter(|entry| kind.opens(entry))
            .collect();
        let hint = match closest_match(base_name(&name), &neighbours) {
            Some(closest) => did_you_mean(closest),
            None => format!("mend the name, or put the file at {}", exact[0]),
        };
        let message = format!("the {} `{name}` does not exist", kind.noun());
        Err(Finding::new(Code::MissingFile, message).hint(hint).into())
    }

    /// The files of one kind that match a pattern such as `art/*.png`, as names relative to
    /// `folder`, in natural order.
    pub fn glob(&self, pattern: &str, folder: &FilePath, kind: FileKind) -> Result<Vec<String>> {
        if pattern.starts_with(KIT_PREFIX) {
            let names = self.glob(pattern.trim_start_matches(KIT_PREFIX), &kits_folder(), kind)?;
            let prefixed = names.iter().map(|name| format!("{KIT_PREFIX}{name}"));
            return Ok(prefixed.collect());
        }
        let pattern = local_name(pattern, kind)?;
        if !path::is_pattern(&pattern) {
            self.find(&pattern, &[folder], kind)?;
            return Ok(vec![pattern]);
        }
        let matches = folder.matches(&pattern, &mut |listed| self.touch(listed))?;
        let is_wanted =
            |name: &String| kind.accepts(name) || is_pdf_name(&pattern) && kind.opens(name);
        let (names, mut skipped): (Vec<_>, Vec<_>) = matches.into_iter().partition(is_wanted);
        skipped.retain(|name| !is_skipped_silently(name, folder, kind));
        if names.is_empty()
            && let Some(first) = skipped.first()
        {
            kind.require(first)?;
        }
        for name in &skipped {
            lock(&self.skipped).push(skipped_warning(name, &pattern, folder, kind));
        }
        if names.is_empty() {
            let message = format!("no {} matches `{pattern}`", kind.noun());
            return Err(Finding::new(Code::MissingFile, message)
                .hint("paths start at the game file's folder, and a pattern knows only *, ? and **")
                .into());
        }
        Ok(names)
    }

    /// Reads a whole file, if it is a regular file of this kind and within the kind's size limit.
    pub fn read(&self, path: &FilePath, kind: FileKind) -> Result<Cow<'static, [u8]>> {
        self.touch(path);
        let name = path.to_string();
        kind.require(&name)?;
        let unreadable = |why: String| {
            Finding::new(Code::MissingFile, format!("cannot read `{name}`: {why}"))
                .hint("check the name, and that you may read the file")
        };
        let FilePath::Disk(path) = path else {
            let bytes = path
                .bundled_bytes()
                .ok_or_else(|| unreadable("it is not bundled".into()))?;
            return Ok(Cow::Borrowed(bytes));
        };
        // A symbolic link must not disguise another kind of file, so its target is checked too.
        let target = path
            .canonicalize()
            .map_err(|error| unreadable(error.to_string()))?;
        let metadata = target
            .metadata()
            .map_err(|error| unreadable(error.to_string()))?;
        let real_name = target.to_string_lossy();
        let is_disguised =
            !kind.opens(&real_name) || is_export(&real_name) && !is_export(&path.to_string_lossy());
        if !metadata.is_file() || is_disguised {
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

    /// Reads and parses a PDF, once for all its pages.
    pub fn pdf(&self, path: &FilePath) -> Result<Arc<PdfFile>> {
        let open = || {
            let bytes = self.read(path, FileKind::Picture)?;
            if let FilePath::Disk(path) = path {
                pdf::note_input(path);
            }
            PdfFile::parse(&path.to_string(), bytes.into_owned()).map(Arc::new)
        };
        let mut pdfs = lock(&self.pdfs);
        pdfs.entry(path.clone()).or_insert_with(open).clone()
    }

    /// Reads and decodes a text file.
    pub fn read_text(&self, path: &FilePath, kind: FileKind) -> Result<Arc<Source>> {
        let bytes = self.read(path, kind)?;
        Ok(Source::new(path.to_string(), decode_text(&bytes)))
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().expect("no holder panics")
}

/// Whether a match of the wrong kind is normal in such a folder, and so needs no warning.
fn is_skipped_silently(name: &str, folder: &FilePath, kind: FileKind) -> bool {
    let is_system_file = SYSTEM_FILES.contains(&base_name(name).to_lowercase().as_str());
    let is_font_licence =
        kind == FileKind::Font && matches!(extension(name).as_str(), "" | "txt" | "md");
    is_system_file
        || base_name(name) == "game.schema.json"
        || is_font_licence
        || FileKind::Game.accepts(name)
        || folder
            .join_loosely(name)
            .is_some_and(|path| path.is_folder())
}

/// The warning for a file that matches `pattern`, but is not of the kind wanted.
fn skipped_warning(name: &str, pattern: &str, folder: &FilePath, kind: FileKind) -> Finding {
    let hint = if is_picture_name(name) {
        CONVERT_HINT
    } else if kind.opens(name) {
        "to make pieces of its pages, name it in `images`; or else move it away"
    } else {
        "move it away, or narrow the pattern"
    };
    let noun = if kind == FileKind::Picture {
        "picture"
    } else {
        kind.noun()
    };
    let message =
        format!("`{name}` matches `{pattern}`, but is left out: it is no {noun} that can be read");
    Finding::new(Code::UnreadFile, message)
        .at(&Location::file_named(folder.join(name).to_string()))
        .hint(hint)
}

/// Normalises a name to forward slashes. URLs and Windows shares are refused, since opening one
/// would reach a network.
fn local_name(name: &str, kind: FileKind) -> Result<String> {
    // In "double quotes", TOML reads the `\f` of `art\front.svg` as a control character.
    const BACKSLASH_ESCAPES: [(char, &str); 7] = [
        ('\\', "/"),
        ('\u{8}', "/b"),
        ('\u{1b}', "/e"),
        ('\u{c}', "/f"),
        ('\n', "/n"),
        ('\r', "/r"),
        ('\t', "/t"),
    ];
    let mut name = name.trim().to_owned();
    for (typed, meant) in BACKSLASH_ESCAPES {
        name = name.replace(typed, meant);
    }
    let name = strip_file_scheme(&name);

    let is_share = name.starts_with("//") || name.starts_with("/??/");
    if is_share || name.contains("://") || is_web_address(name) {
        let what = if kind == FileKind::Picture {
            "pictures"
        } else {
            "its files"
        };
        let message =
            format!("`{name}` is on a network, and a game fetches nothing: {what} must be on disk");
        let hint = "save the file beside the game and name it there";
        return Err(Finding::invalid(message).hint(hint).into());
    }
    Ok(name.into())
}

/// The path in a `file:///home/…` or `file:///C:/…` URL, as Inkscape writes them. Any other name is
/// unchanged.
fn strip_file_scheme(name: &str) -> &str {
    let Some(path) = name
        .strip_prefix("file://")
        .filter(|path| path.starts_with('/'))
    else {
        return name;
    };
    let has_drive_letter = path.get(2..3) == Some(":");
    if has_drive_letter { &path[1..] } else { path }
}
