//! `gamepress new`: makes a folder with the starter game, or with a copy of another.
//!
//! The folder is put together in memory. `needs` finds the files to copy, `relocate` brings those
//! from outside into it, and `choices`, `design` and `kit` edit the game file. A copy that was
//! changed on the way is tried out before anything is written.

mod choices;
mod design;
mod editor;
mod kit;
mod needs;
mod relocate;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;

use super::game_args::SelectionArgs;
use super::scan::shell_word;
use super::schema::schema;
use super::terminal::{eprint_line, print_line};
use super::write::{cannot_write, location_of, write_all};
use crate::diag::{Finding, Result, counted};
use crate::files::{FileKind, FilePath, Files, decode_text};
use crate::game::{GameSource, Selection};
use crate::rules::ENGINES;
use relocate::Relocation;

const GAME_FILE: &str = "game.toml";
const SCHEMA_FILE: &str = "game.schema.json";

/// Files by their place in the new folder.
type Contents = BTreeMap<PathBuf, Vec<u8>>;

/// Make a folder with a game to edit: a small starter, or a copy of another game
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  gamepress new my-game\n  \
    gamepress new goose --kit race\n  \
    gamepress new our-houses --from build-your-house\n  \
    gamepress new my-cards --from cards.csv --design fantasy\n  \
    gamepress new small --from reversi --set rules.size=6\n\n\
    --kit, --variant, --lang, --design and --set are written into the new game file. \
    With --from, a kit is copied too, with its script.")]
pub struct Args {
    /// The folder to make. It may exist, but no file in it is ever replaced
    dir: PathBuf,
    /// Copy this game: a bundled game's name, a TOML file, a folder with a game.toml, a
    /// spreadsheet, a PDF or a folder of pictures
    #[arg(long, value_name = "GAME")]
    from: Option<PathBuf>,
    #[command(flatten)]
    choices: SelectionArgs,
}

impl Args {
    pub fn run(self) -> Result<ExitCode> {
        let selection = self.choices.selection();
        let mut contents = match (&self.from, &selection.kit) {
            (Some(game), _) => copy(game, &selection)?,
            (None, Some(kit)) => kit_starter(kit, &self.dir, &selection)?,
            (None, None) => starter(&selection)?,
        };

        let text = decode_text(&contents[Path::new(GAME_FILE)]);
        let text = if text.starts_with("#:schema") {
            text.split_once('\n').unwrap_or_default().1
        } else {
            &text
        };
        contents.insert(
            GAME_FILE.into(),
            format!("#:schema ./{SCHEMA_FILE}\n{text}").into(),
        );
        contents.insert(SCHEMA_FILE.into(), format!("{:#}\n", schema()).into());
        editor::add_luau_settings(&self.dir, &mut contents);
        let count = contents.len();
        write_new(&self.dir, contents)?;

        print_line(self.dir.join(GAME_FILE).display().to_string());
        let dir = shell_word(&self.dir.display().to_string());
        eprint_line(format!("Wrote {}. Next:", counted(count, "file")));
        eprint_line(format!(
            "  gamepress preview {dir}    shows the pieces as you edit them"
        ));
        if selection.kit.is_some() {
            eprint_line(format!(
                "  gamepress check {dir}      plays it, and says what is wrong"
            ));
        }
        eprint_line(format!(
            "  gamepress build {dir}      makes the sheets to print"
        ));
        Ok(ExitCode::SUCCESS)
    }
}

fn starter(selection: &Selection) -> Result<Contents> {
    let mut contents = Contents::new();
    for path in needs::bundled_files(&FilePath::Bundled("templates/new".into())) {
        let place = path.to_string().trim_start_matches("templates/new/").into();
        contents.insert(place, needs::read(&path)?);
    }
    if *selection != Selection::default() {
        let text = choices::write_in(&decode_text(&contents[Path::new(GAME_FILE)]), selection)?;
        let text = design::copy(&text, selection.design.as_deref(), &mut contents)?;
        contents.insert(GAME_FILE.into(), text.into());
        require_self_contained(&contents)?;
    }
    Ok(contents)
}

/// A game of the kit called `name`, with the kit's sample to change.
fn kit_starter(name: &str, dir: &Path, selection: &Selection) -> Result<Contents> {
    let folder = relocate::absolute(&FilePath::Disk(dir.into()));
    let title = folder.file_name().unwrap_or_default().to_string_lossy();
    let mut contents = kit::starter(&super::kits::open(name)?, &title)?;
    let others = Selection {
        kit: None,
        ..selection.clone()
    };
    if others != Selection::default() {
        let text = choices::write_in(&decode_text(&contents[Path::new(GAME_FILE)]), &others)?;
        let text = design::copy(&text, others.design.as_deref(), &mut contents)?;
        contents.insert(GAME_FILE.into(), text.into());
        require_self_contained(&contents)?;
    }
    Ok(contents)
}

fn copy(game: &Path, selection: &Selection) -> Result<Contents> {
    let source = GameSource::open(game, Arc::default(), ENGINES)?;
    let mut contents = Contents::new();
    let name = source.path.to_string();
    let kit = source.kit(selection)?;
    let text = if let Some(kit) = &kit
        && source.is_list()
    {
        kit::for_list(kit, &source)?
    } else if FileKind::Spreadsheet.accepts(&name) {
        let text = design::for_spreadsheet(&source, selection.design.is_some(), &mut contents)?;
        kit::with_additions(text, &source)?
    } else if let Some(images) = source.listed_images() {
        let text = format!(
            "[deck.cards]\nimages = {}\n",
            toml_edit::Value::from(images)
        );
        kit::with_additions(text, &source)?
    } else {
        Files::default()
            .read_text(&source.path, FileKind::Game)?
            .text
            .clone()
    };
    let needed = needs::gather(game, selection, &text)?;
    let relocation = Relocation::new(&source.path.parent(), &needed);
    for path in &needed {
        let mut bytes = needs::read(path)?;
        if relocation.moves_files()
            && needs::names_other_files(path)
            && let Some(rewritten) = relocation.rewrite(&decode_text(&bytes), path)
        {
            bytes = rewritten.into_bytes();
        }
        contents.insert(relocation.place(path), bytes);
    }
    let text = choices::write_in(&text, selection)?;
    let text = relocation.rewrite(&text, &source.path).unwrap_or(text);
    let text = match &kit {
        Some(kit) if matches!(kit.folder, FilePath::Bundled(_)) => {
            kit::copy(kit, &text, &mut contents)?
        }
        // Its files are among those needed.
        Some(kit) => {
            let file = relocation.place(&kit.folder.join(GAME_FILE));
            let place = kit::slashed(file.parent().unwrap_or(&file));
            kit::set(&text, &[("game.kit".into(), format!("./{place}"))])?
        }
        None => text,
    };
    let text = design::copy(&text, selection.design.as_deref(), &mut contents)?;
    contents.insert(GAME_FILE.into(), text.into());
    let has_moved_files = relocation.moves_files() && matches!(source.path, FilePath::Disk(_));
    if has_moved_files || *selection != Selection::default() {
        require_self_contained(&contents)?;
    }
    Ok(contents)
}

/// Tries the new folder out in a temporary place. A path in a workbook, or one that a template puts
/// together, is not rewritten, and may still lead outside.
fn require_self_contained(contents: &Contents) -> Result<()> {
    let scratch =
        tempfile::tempdir().map_err(|error| cannot_write(&std::env::temp_dir(), &error))?;
    let folder = scratch.path().join("copy");
    write_new(&folder, contents.clone())?;
    let (used, outcome) = needs::try_out(&folder, &Selection::default());
    let home = relocate::absolute(&FilePath::Disk(folder));
    let is_outside = |path: &&FilePath| {
        matches!(path, FilePath::Disk(_)) && !relocate::absolute(path).starts_with(&home)
    };
    let why = match (outcome, used.iter().find(is_outside)) {
        (Err(findings), _) => findings
            .iter()
            .map(|finding| finding.message.clone())
            .next()
            .unwrap_or_default(),
        (Ok(_), Some(path)) => format!("it would still read {path}"),
        (Ok(_), None) => return Ok(()),
    };
    let hint = "check any --set; and keep the files that a workbook or a Jinja tag names \
                in the game's own folder";
    Err(
        Finding::invalid(format!("the new game would not work on its own: {why}"))
            .hint(hint)
            .into(),
    )
}

fn write_new(folder: &Path, contents: Contents) -> Result<()> {
    let mut files: Vec<_> = contents
        .into_iter()
        .map(|(place, bytes)| (folder.join(place), bytes))
        .collect();
    // The game file is written last, so a run that was killed has left only some of the others.
    let game_file = folder.join(GAME_FILE);
    files.retain(|(path, bytes)| {
        let is_there = path.is_file() && std::fs::read(path).is_ok_and(|there| there == *bytes);
        *path == game_file || !is_there
    });
    files.sort_by_key(|(path, _)| *path == game_file);
    // It is also the one to name, if several are in the way.
    if let Some((taken, _)) = files
        .iter()
        .rfind(|(path, _)| path.symlink_metadata().is_ok())
    {
        let finding = Finding::invalid("this file already exists, so nothing was written");
        return Err(finding
            .at(&location_of(taken))
            .hint("choose another folder")
            .into());
    }
    write_all(&files, |_| false)
}
