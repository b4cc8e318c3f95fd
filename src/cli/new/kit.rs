//! New games that use a kit: the short game file, and a copy of the kit to go on from.

use std::path::{Path, PathBuf};

use super::{Contents, GAME_FILE, choices, needs};
use crate::cli::kits::{default_line, two_columns};
use crate::diag::Result;
use crate::files::{FileKind, FilePath, Files, decode_text};
use crate::game::kit::Kit;
use crate::game::{GameSource, Selection, Setting};
use crate::playtest::toml_text;

/// A game file, and the kit's sample as the list to fill in.
pub fn starter(kit: &Kit, title: &str) -> Result<Contents> {
    let mut contents = Contents::new();
    let mut keys = Vec::new();
    if let Some(sample) = &kit.sample {
        let path = kit.folder.join(sample);
        let bytes = needs::read(&path)?;
        let cells = decode_text(&bytes);
        for (place, picture) in files(&path.parent()) {
            let name = slashed(&place);
            if FileKind::Picture.accepts(&name) && cells.contains(&name) {
                contents.insert(place, needs::read(&picture)?);
            }
        }
        let name = Path::new(sample).file_name().unwrap_or_default();
        keys = kit.keys_for_list("data", &name.to_string_lossy(), &[]);
        contents.insert(name.into(), bytes);
    }
    let mut text = game_file(kit, title, &keys)?;
    if !kit.is_built_in() {
        text = copy(kit, &text, &mut contents)?;
    }
    contents.insert(GAME_FILE.into(), text.into());
    Ok(contents)
}

/// A game file for a list given alone, with what the file beside the list adds to it.
pub fn for_list(kit: &Kit, source: &GameSource) -> Result<String> {
    let text = game_file(
        kit,
        &source.title_of_list(Some(kit)),
        &source.keys_for_list(kit),
    )?;
    with_additions(text, source)
}

/// A list's game file, with what the file beside the list adds to it.
pub fn with_additions(text: String, source: &GameSource) -> Result<String> {
    let beside = source.editable_path();
    if !beside.exists() {
        return Ok(text);
    }
    let additions = Files::default().read_text(&beside, FileKind::Game)?;
    choices::lay_over(&text, &additions.text)
}

/// `keys` give the components their rows.
fn game_file(kit: &Kit, title: &str, keys: &[(String, String)]) -> Result<String> {
    let name = comment(&kit.name);
    let mut text = format!(
        "# {about}\n\
         # In this folder, run:\n\
         #\n\
         #   gamepress preview .      see the pieces in your browser, redrawn each time you save\n\
         #   gamepress check .        find words that cannot be played, and what is unfair\n\
         #   gamepress play . --web   try it out\n\
         #   gamepress build .        write the pieces and the rules to print into out/\n\
         format = 1\n\n\
         [game]\n\
         title = {title}\n\
         kit = {reference}\n",
        about = comment(&kit.about),
        title = quoted(title),
        reference = quoted(&kit.reference),
    );
    let columns: Vec<_> = kit
        .columns
        .iter()
        .map(|column| (comment(&column.name), comment(&column.about)))
        .collect();
    if !columns.is_empty() {
        text += "\n# Fill in the spreadsheet. Its columns are:\n";
        text += &two_columns("#   ", &columns);
    }
    if !kit.phrases.is_empty() {
        text += &format!("\n# `gamepress kits {name}` lists the sentences that can be played.");
    }
    text += &format!("\n[{}]\n", kit.main.path());
    for component in kit.components.iter().filter(|own| own.is_optional) {
        let path = comment(&component.path());
        let name = comment(&component.name);
        if !keys.iter().any(|(key, _)| key.starts_with(&path)) {
            text += &format!(
                "\n# To add {name}, list them in a second spreadsheet, and take the # off these \
                 two lines.\n# [{path}]\n# data = \"{name}.csv\"\n"
            );
        }
    }
    let options: Vec<_> = kit
        .options
        .iter()
        .map(|option| {
            let summary = format!("# {}", comment(&option.summary()));
            (default_line(option), summary)
        })
        .collect();
    if !options.is_empty() {
        text += &format!("\n[rules]\n{}\n", two_columns("", &options));
    }
    if let Some((example, _)) = kit.phrases.first() {
        text += &format!(
            "\n# Wordings of your own, each with what it means.\n[phrases]\n# \"Abracadabra\" = {}\n",
            quoted(example)
        );
    }
    set(&text, keys)
}

/// Copies a whole kit into the new folder, and returns `text` naming the copy.
pub fn copy(kit: &Kit, text: &str, contents: &mut Contents) -> Result<String> {
    let mut place = format!("templates/{}", kit.name);
    while contents.keys().any(|taken| taken.starts_with(&place)) {
        place += "-kit";
    }
    for (name, path) in files(&kit.folder) {
        contents.insert(Path::new(&place).join(name), needs::read(&path)?);
    }
    let mut keys = vec![("game.kit".to_owned(), place.clone())];
    // The kit names its script too, but this line shows the user where it is.
    let document = choices::parse(text)?;
    let own_script = document.get("rules").and_then(|rules| rules.get("script"));
    if let (Some(script), None) = (&kit.script, own_script) {
        keys.push(("rules.script".into(), format!("{place}/{script}")));
    }
    set(text, &keys)
}

/// `text` with each of `keys` set to its text.
pub fn set(text: &str, keys: &[(String, String)]) -> Result<String> {
    let settings = keys
        .iter()
        .map(|(path, value)| Setting::new(path, quoted(value)));
    let selection = Selection {
        settings: settings.collect(),
        ..Selection::default()
    };
    choices::write_in(text, &selection)
}

/// Each file under `folder` that a game can read, with its place there.
pub fn files(folder: &FilePath) -> Vec<(PathBuf, FilePath)> {
    let mut found = Vec::new();
    for name in folder.entries() {
        let path = folder.join(&name);
        let is_link = matches!(&path, FilePath::Disk(path) if path.is_symlink());
        if path.is_folder() && !is_link && !name.starts_with('.') {
            let inner = files(&path).into_iter();
            found.extend(inner.map(|(place, path)| (Path::new(&name).join(place), path)));
        } else if needs::kind_of(&name).is_some() || FileKind::Game.accepts(&name) {
            found.push((name.into(), path));
        }
    }
    found
}

/// A relative path as a game file spells it.
pub fn slashed(path: &Path) -> String {
    path.to_string_lossy().replace('\\', "/")
}

fn quoted(text: &str) -> String {
    toml_text(&text.into())
}

/// Text that stays within its line.
fn comment(text: &str) -> String {
    text.replace(char::is_control, " ")
}
