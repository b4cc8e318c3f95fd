//! Gives a new game its own copy of each design that it names, to go on from.

use std::collections::BTreeMap;
use std::path::Path;

use toml_edit::{DocumentMut, Item};

use super::choices::replace;
use super::{Contents, needs};
use crate::diag::{Finding, Result};
use crate::files::FilePath;
use crate::game::design::{self, Design};
use crate::game::{Choice, ComponentKind, GameSource, deck_names, same_name};

/// A game file for a spreadsheet. Unless a design is chosen, it has the plain front as a template of its own.
pub fn for_spreadsheet(
    source: &GameSource,
    is_chosen: bool,
    contents: &mut Contents,
) -> Result<String> {
    const CARD: &str = "templates/card.svg";
    let name = source.path.to_string();
    let data = toml_edit::Value::from(
        Path::new(&name)
            .file_name()
            .unwrap_or_default()
            .to_string_lossy()
            .as_ref(),
    );
    let front = if is_chosen {
        String::new()
    } else {
        format!("front = \"{CARD}\"\n")
    };
    if !is_chosen {
        contents.insert(
            CARD.into(),
            needs::read(&Design::plain().folder.join("front.svg"))?,
        );
    }
    let deck = |name: &str, sheet: String| {
        format!(
            "\n[deck.{}]\nsize = \"poker\"\ndata = {data}\n{sheet}{front}",
            toml_edit::Key::new(name)
        )
    };
    let decks: String = match &source.worksheets[..] {
        [] | [_] => deck("cards", String::new()),
        sheets => (deck_names(sheets).iter().zip(sheets))
            .map(|(name, sheet)| deck(name, format!("sheet = {}\n", toml_edit::Value::from(sheet))))
            .collect(),
    };
    let title = toml_edit::Value::from(&source.name);
    Ok(format!("format = 1\n\n[game]\ntitle = {title}\n{decks}"))
}

/// Copies the built-in designs that `text` names, and returns it with their folders in place of their names.
/// `chosen` is `--design`, which takes the place of them all.
pub fn copy(text: &str, chosen: Option<&str>, contents: &mut Contents) -> Result<String> {
    let mut document: DocumentMut = text
        .parse()
        .map_err(|error| Finding::invalid(format!("this is not valid TOML: {error}")))?;
    if let Some(chosen) = chosen {
        replace(
            &mut document.entry("game").or_insert(toml_edit::table())["design"],
            chosen.into(),
        );
    }
    let mut keys: Vec<&mut Item> = Vec::new();
    for (name, item) in document.iter_mut() {
        let Some(table) = item.as_table_like_mut() else {
            continue;
        };
        if name.get() == "game" {
            keys.extend(table.get_mut("design"));
        } else if ComponentKind::named(name.get()).is_some() {
            keys.extend(
                table
                    .iter_mut()
                    .filter_map(|(_, component)| component.as_table_like_mut()?.get_mut("design")),
            );
        }
    }
    let mut places = BTreeMap::new();
    for key in keys {
        let name = chosen.or(key.as_str()).unwrap_or_default().to_owned();
        let place = match design::all()
            .iter()
            .find(|design| same_name(&design.name, &name))
        {
            Some(design) if places.contains_key(&design.name) => {
                String::clone(&places[&design.name])
            }
            Some(design) => places
                .entry(&design.name)
                .or_insert(copy_folder(design, contents)?)
                .clone(),
            None => name,
        };
        replace(key, place.into());
    }
    Ok(document.to_string())
}

/// Returns where it is put, which is beside the game's other templates but never over one.
fn copy_folder(design: &Design, contents: &mut Contents) -> Result<String> {
    let mut place = format!("templates/{}", design.name);
    while contents.keys().any(|taken| taken.starts_with(&place)) {
        place += "-design";
    }
    for path in files(&design.folder) {
        let name = path.to_string();
        contents.insert(
            Path::new(&place).join(Path::new(&name).file_name().unwrap_or_default()),
            needs::read(&path)?,
        );
    }
    Ok(place)
}

/// All of a design, since a piece that is added later may need a template that none uses yet.
pub fn files(folder: &FilePath) -> impl Iterator<Item = FilePath> {
    let names = folder
        .entries()
        .into_iter()
        .filter(|name| name.ends_with(".svg") || name == design::FILE);
    names.map(|name| folder.join(&name))
}
