//! Edits a game file's TOML so that it uses a scanned drawing, keeping its comments and layout.

use toml_edit::{Array, DocumentMut, InlineTable, Item, Table, Value};

use super::slots::{Slot, Slots, Target};
use crate::diag::Result;
use crate::files::FileKind;
use crate::game::{Choice, Game};

/// The text of the game file, or the text to start from if there is no file yet.
pub fn game_text(game: &Game) -> Result<String> {
    let path = game.source.editable_path();
    if path.exists() {
        Ok(game.files().read_text(&path, FileKind::Game)?.text.clone())
    } else if let Some(kit) = &game.kit {
        // The file will name the kit's components, so it must name the kit too.
        let mut text = format!("[game]\nkit = {}\n", Value::from(&kit.reference));
        if path == game.source.path {
            text += &format!("\n[{}]\nimages = \"*\"\n", kit.main.path());
        }
        Ok(text)
    } else if path == game.source.path {
        // The game is a folder of pictures, and stays one.
        Ok("[deck.cards]\nimages = \"*\"\n".into())
    } else {
        Ok(String::new())
    }
}

/// The rows that the game file itself lists for a deck.
pub fn listed_cards(game: &Game, deck: &str) -> Option<Array> {
    let document: DocumentMut = game_text(game).ok()?.parse().ok()?;
    let cards = document.get("deck")?.get(deck)?.get("cards")?;
    cards.clone().into_value().ok().map(as_list)
}

/// A single row may stand for a list of one.
fn as_list(value: Value) -> Array {
    match value {
        Value::Array(rows) => rows,
        row => Array::from_iter([row]),
    }
}

/// Makes `file` the picture of `slot`. A new card is added under `name`.
pub fn set_picture(document: &mut DocumentMut, slots: &Slots, slot: &Slot, name: &str, file: &str) {
    let root = document.as_item_mut();
    match &slot.target {
        Target::Icon => set(child(root, "icons"), &[name], file),
        Target::Row(index, row, field) => {
            let component = &slots.plain.components[*index];
            let kind = component.kind.name();
            // A variant that changes the component may have other rows, or pictures of its own.
            let changes_component = |name: &&String| {
                let variant = root.get("variants").and_then(|all| all.get(name.as_str()));
                variant
                    .and_then(|variant| variant.get(kind)?.get(&component.name))
                    .is_some()
            };
            let layer = match slots
                .game
                .selection
                .variants
                .iter()
                .rfind(changes_component)
            {
                Some(name) => child(child(root, "variants"), name),
                None => root,
            };
            let table = child(child(layer, kind), &component.name);
            let key = &component.as_written().listed_rows()[*row].key;
            set(child(table, "row"), &[key, field], file);
        }
        Target::New(deck, row, field) => {
            let mut row = row.clone();
            // The first field is the card's title.
            if let Some((_, title)) = row.iter_mut().next() {
                *title = name.into();
            }
            row.insert(field, file.into());
            append_card(child(child(root, "deck"), deck), row);
        }
    }
}

/// Adds a row to a deck's `cards`, in the form that those already have.
fn append_card(deck: &mut Item, row: InlineTable) {
    let deck = deck.as_table_like_mut().expect("`child` gives tables");
    let cards = deck
        .entry("cards")
        .or_insert(Item::Value(Array::new().into()));
    if let Item::ArrayOfTables(rows) = cards {
        rows.push(row.into_table());
        return;
    }
    let mut rows = std::mem::take(cards)
        .into_value()
        .map(as_list)
        .unwrap_or_default();

    // What follows the last row, a comment perhaps, stays with it.
    let trailing = rows.trailing().as_str().unwrap_or_default();
    let mut prefix = trailing.trim_end().to_owned();
    if let Some(decor) = rows.iter_mut().last().map(Value::decor_mut) {
        let suffix = decor.suffix().and_then(|text| text.as_str());
        prefix.insert_str(0, suffix.unwrap_or_default().trim_end());
        decor.set_suffix("");
    }
    rows.push_formatted(Value::from(row).decorated(format!("{prefix}\n  "), ""));
    rows.set_trailing_comma(true);
    rows.set_trailing("\n");
    *cards = Item::Value(rows.into());
}

/// The table under a key, which is made if it is missing.
fn child<'a>(parent: &'a mut Item, key: &str) -> &'a mut Item {
    let mut table = Table::new();
    table.set_implicit(true);
    table.set_dotted(parent.as_table().is_some_and(Table::is_dotted));
    let empty = if parent.is_value() {
        Item::Value(InlineTable::new().into())
    } else {
        table.into()
    };
    parent
        .as_table_like_mut()
        .expect("the game was read, so this is a table")
        .entry(key)
        .or_insert(empty)
}

/// Sets a plain or dotted key, and keeps the comments around it.
fn set(table: &mut Item, keys: &[&str], text: &str) {
    let [first, rest @ ..] = keys else { return };
    let is_new = table.get(first).is_none();
    // The space before a closing brace would come to stand before a comma.
    if is_new
        && let Some(inline) = table.as_inline_table_mut()
        && let Some((_, last)) = inline.iter_mut().last()
        && last.decor().suffix().and_then(|suffix| suffix.as_str()) == Some(" ")
    {
        last.decor_mut().set_suffix("");
    }
    let item = child(table, first);
    if rest.is_empty() {
        let mut value = Value::from(text);
        if let Some(old) = item.as_value() {
            *value.decor_mut() = old.decor().clone();
        }
        *item = value.into();
    } else {
        if is_new && let Some(table) = item.as_table_like_mut() {
            table.set_dotted(true);
        }
        set(item, rest, text);
    }
}
