//! Writes `--kit`, `--variant`, `--lang` and `--set` into a game file's text, keeping its comments.

use toml_edit::{Array, DocumentMut, Item, Table, Value};

use crate::diag::{Finding, Result, suggest};
use crate::game::Selection;

pub fn write_in(text: &str, selection: &Selection) -> Result<String> {
    if *selection == Selection::default() {
        return Ok(text.into());
    }
    let mut document = parse(text)?;
    let root = document.as_item_mut();
    if let Some(kit) = &selection.kit {
        replace(child(child(root, "game"), "kit"), kit.as_str().into());
    }
    for name in &selection.variants {
        let variants = root.get("variants").and_then(Item::as_table_like);
        let Some(variant) = variants.and_then(|variants| variants.get(name)).cloned() else {
            let known = variants
                .into_iter()
                .flat_map(|variants| variants.iter())
                .map(|(name, _)| name);
            return Err(
                Finding::invalid(format!("the game has no variant `{name}`"))
                    .hint(suggest(name, known))
                    .into(),
            );
        };
        merge(root, &variant);
    }
    if let Some(lang) = &selection.lang {
        let game = child(root, "game");
        // A game that lists no languages has those of its title.
        let titles = game.get("title").and_then(Item::as_table_like).into_iter();
        let of_title: Array = titles
            .flat_map(|titles| titles.iter())
            .map(|(code, _)| code)
            .collect();
        let languages = child(game, "languages");
        let listed = languages
            .as_array()
            .unwrap_or(&of_title)
            .iter()
            .filter_map(Value::as_str);
        let others = listed.filter(|code| !code.eq_ignore_ascii_case(lang));
        let reordered: Array = std::iter::once(lang.as_str()).chain(others).collect();
        replace(languages, reordered.into());
    }
    for setting in &selection.settings {
        let item = crate::game::path_keys(&setting.path).fold(&mut *root, child);
        // What is not a TOML value is a string.
        let value = setting.value.trim().parse();
        replace(
            item,
            value.unwrap_or_else(|_| setting.value.as_str().into()),
        );
    }
    Ok(document.to_string())
}

/// Lays one game file over another.
pub fn lay_over(text: &str, over: &str) -> Result<String> {
    let mut document = parse(text)?;
    merge(document.as_item_mut(), parse(over)?.as_item());
    Ok(document.to_string())
}

pub fn parse(text: &str) -> Result<DocumentMut> {
    text.parse()
        .map_err(|error| Finding::invalid(format!("this is not valid TOML: {error}")).into())
}

/// A list's item or a table's key, which is made if it is missing.
fn child<'a>(item: &'a mut Item, key: &str) -> &'a mut Item {
    if let Ok(index) = key.parse::<usize>()
        && item.get(index).is_some()
    {
        return &mut item[index];
    }
    if item.is_none() {
        let mut table = Table::new();
        table.set_implicit(true);
        *item = table.into();
    } else if !item.is_table_like() {
        replace(item, toml_edit::InlineTable::new().into());
    }
    let is_inline = item.is_value();
    let found = &mut item[key];
    if is_inline && found.is_none() {
        // An inline table holds only values.
        *found = toml_edit::InlineTable::new().into();
    }
    found
}

/// Lays `over` on `item`: tables merge key by key, and any other value replaces.
fn merge(item: &mut Item, over: &Item) {
    if let Some(changes) = over.as_table_like() {
        for (key, change) in changes.iter() {
            merge(child(item, key), change);
        }
    } else if let Ok(value) = over.clone().into_value() {
        replace(item, value);
    }
}

/// Sets a value, and keeps the comments and spacing around the old one.
pub fn replace(item: &mut Item, mut value: Value) {
    *value.decor_mut() = item
        .as_value()
        .map(Value::decor)
        .cloned()
        .unwrap_or_default();
    *item = value.into();
}
