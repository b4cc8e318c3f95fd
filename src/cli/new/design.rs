//! Gives a new game its own copy of each design that it names, to go on from.

use std::collections::BTreeMap;
use std::path::Path;

use toml_edit::{DocumentMut, Item};

use super::choices::{parse, replace};
use super::{Contents, needs};
use crate::diag::Result;
use crate::files::FilePath;
use crate::game::design::{self, Design};
use crate::game::{Choice, ComponentKind, GameSource, deck_names, same_name};

/// A game file for a spreadsheet. Unless a design is chosen, it has the plain front as a template
/// of its own.
pub fn for_spreadsheet(
    source: &GameSource,
    is_chosen: bool,
    contents: &mut Contents,
) -> Result<String> {
    const CARD: &str = "templates/card.svg";
    let name = source.path.to_string();
    let file_name = Path::new(&name).file_name().unwrap_or_default();
    let data = toml_edit::Value::from(file_name.to_string_lossy().as_ref());
    let mut front = String::new();
    if !is_chosen {
        front = format!("front = \"{CARD}\"\n");
        let template = needs::read(&Design::plain().folder.join("front.svg"))?;
        contents.insert(CARD.into(), template);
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
    let title = toml_edit::Value::from(source.title_of_list(None));
    Ok(format!("format = 1\n\n[game]\ntitle = {title}\n{decks}"))
}

/// Copies the built-in designs that `text` names, and returns it with their folders in place of
/// their names. `chosen` is `--design`, which takes the place of them all.
pub fn copy(text: &str, chosen: Option<&str>, contents: &mut Contents) -> Result<String> {
    let mut document = parse(text)?;
    if let Some(chosen) = chosen {
        let game = document.entry("game").or_insert(toml_edit::table());
        replace(&mut game["design"], chosen.into());
    }
    let mut places = BTreeMap::new();
    for key in design_keys(&mut document) {
        let name = chosen.or(key.as_str()).unwrap_or_default().to_owned();
        let mut built_in = design::all().iter();
        let Some(design) = built_in.find(|design| same_name(&design.name, &name)) else {
            replace(key, name.into());
            continue;
        };
        if !places.contains_key(&design.name) {
            places.insert(&design.name, copy_folder(design, contents)?);
        }
        replace(key, places[&design.name].as_str().into());
    }
    Ok(document.to_string())
}

/// The `design` keys of `[game]` and of each component.
fn design_keys(document: &mut DocumentMut) -> Vec<&mut Item> {
    let mut keys = Vec::new();
    for (name, item) in document.iter_mut() {
        let Some(table) = item.as_table_like_mut() else {
            continue;
        };
        if name.get() == "game" {
            keys.extend(table.get_mut("design"));
        } else if ComponentKind::named(name.get()).is_some() {
            for (_, component) in table.iter_mut() {
                let component = component.as_table_like_mut();
                keys.extend(component.and_then(|component| component.get_mut("design")));
            }
        }
    }
    keys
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
