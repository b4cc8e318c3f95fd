//! Reads a kit's game file: the `[kit]` table that describes it, and the rest as a layer to build
//! on.
//!
//! The comments on the keys are the descriptions in the game file's schema.

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use super::options::{Bound, KitOption, OptionKeys};
use super::word_lists::{self, WordListKey};
use super::{FILE, Kit, KitComponent, layers};
use crate::diag::{Finding, Findings, Result, suggest};
use crate::files::{FileKind, FilePath, Files};
use crate::game::file::{FileKeys, check};
use crate::game::key::{Flag, Key, KeyType, Name, Named, OneOrMany, TableOf, Text, names};
use crate::game::tree::Located;
use crate::game::{Choice, ComponentKind};

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[schemars(inline)]
pub struct KitKeys {
    /// What kind of game it makes, in one sentence.
    about: Key<Text>,
    /// The component whose rows are a list given alone, such as "deck.cards".
    main: Key<Text>,
    /// The columns of the main component, each with what it holds.
    columns: Key<Named<ColumnKey>>,
    /// The keys of [rules], each with what it does and may be.
    options: Key<Named<TableOf<OptionKeys>>>,
    /// An example of each sentence that it can play, and what that does.
    phrases: Key<Named<Text>>,
    /// Slots of its own, each with its wordings, or with a table of them by the value that they give.
    words: Key<Named<WordListKey>>,
    /// For a phrase of the script, the column that each slot repeats, or "" for none.
    repeats: Key<Named<OneOrMany<Text>>>,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[schemars(inline)]
struct ColumnKeys {
    /// What it holds.
    about: Key<Text>,
    /// Other headings that are read as this one, the likeliest first.
    also: Key<OneOrMany<Name>>,
    /// Whether a list without it is refused.
    required: Key<Flag>,
    /// Columns that the script reads in place of a required one.
    instead: Key<OneOrMany<Name>>,
    /// It holds whole numbers, of at least this.
    min: Key<Bound>,
    /// It holds the copies that each player gets, on top of `count`.
    per_player: Key<Flag>,
    /// A cell may hold several values, as in "Action - Attack", and a slot matches each.
    several: Key<Flag>,
}

/// One key of `[kit.columns]`. The fields are as in the file.
#[derive(Debug)]
pub struct KitColumn {
    pub name: String,
    pub about: String,
    pub also: Vec<String>,
    pub is_required: bool,
    pub instead: Vec<String>,
    pub min: Option<f64>,
    pub is_per_player: bool,
    pub has_several: bool,
}

/// What a column holds, or a table of `ColumnKeys`.
struct ColumnKey;

impl KeyType for ColumnKey {
    type Value = Located;

    fn read(entry: &Located) -> Result<Located> {
        Ok(entry.clone())
    }

    fn schema(generator: &mut schemars::SchemaGenerator) -> serde_json::Value {
        json!({"anyOf": [{"type": "string"}, TableOf::<ColumnKeys>::schema(generator)]})
    }
}

impl Kit {
    /// `prefix` makes a path of the kit's into one that starts at the user's game.
    pub(super) fn read(
        reference: &str,
        folder: FilePath,
        prefix: &str,
        files: &Files,
    ) -> Result<Kit> {
        let source = files.read_text(&folder.join(FILE), FileKind::Game)?;
        let mut root = Located::parse(&source)?;
        root.keys::<FileKeys>().format.try_read()?;
        let Some(table) = root.remove("kit") else {
            let message = format!("`{reference}` is a game, and not a kit: it has no [kit] table");
            let hint = "`gamepress kits` lists the kits";
            return Err(Finding::invalid(message).hint(hint).into());
        };
        let mut findings = Findings::default();
        check(&table, "[kit]", names::<KitKeys>(), &mut findings);
        if let Some(game) = root.get_mut("game") {
            game.remove("title");
            if let Some(other) = game.remove("kit") {
                let finding = Finding::invalid("a kit cannot be laid over another kit");
                findings.push(finding.at(&other.at).hint("copy the other's files into it"));
            }
        }

        let keys: KitKeys = table.keys();
        let components = components(&root);
        let Some(main) = findings.keep(main_component(&keys, &table, &components)) else {
            return Err(findings);
        };
        let text_at = |path: &[&str]| root.at_path(path)?.text().ok();
        let sample = text_at(&[main.kind.name(), &main.name, "data"]);
        let script = text_at(&["rules", "script"]);
        let columns = read_columns(&keys, &mut findings);
        let options = KitOption::read_all(&keys.options, &root, &mut findings);
        let mut phrases = Vec::new();
        for (example, does) in keys.phrases.named() {
            phrases.push((example.into(), does.read(&mut findings).unwrap_or_default()));
        }
        let word_lists = word_lists::read_all(&keys.words, &mut findings);
        let mut repeats = Vec::new();
        for (phrase, columns) in keys.repeats.named() {
            repeats.push((
                phrase.into(),
                columns.read(&mut findings).unwrap_or_default(),
            ));
        }
        let about = keys.about.read(&mut findings).unwrap_or_default();
        layers::prefix_paths(&mut root, prefix, &folder);

        let resolved = folder.resolved().to_string();
        let name = resolved.rsplit(['/', '\\']).next().unwrap_or_default();
        findings.into_result(Kit {
            name: name.into(),
            reference: reference.into(),
            folder,
            about,
            main,
            components,
            columns,
            options,
            phrases,
            word_lists,
            repeats,
            sample,
            script,
            file: source.name.clone(),
            root,
        })
    }
}

/// In the file's order.
fn components(root: &Located) -> Vec<KitComponent> {
    let mut found = Vec::new();
    for (word, kind) in ComponentKind::ALL {
        for (name, table) in root.get(word).into_iter().flat_map(Located::entries) {
            let component = KitComponent {
                kind: *kind,
                name: name.into(),
                is_optional: table.is_true("optional"),
            };
            found.push((table.at.line(), component));
        }
    }
    found.sort_by_key(|(line, _)| *line);
    found.into_iter().map(|(_, component)| component).collect()
}

fn main_component(
    keys: &KitKeys,
    table: &Located,
    components: &[KitComponent],
) -> Result<KitComponent> {
    let path = keys.main.try_read()?.unwrap_or_default();
    if let Some(main) = components.iter().find(|own| own.path() == path) {
        return Ok(main.clone());
    }
    let finding = Finding::invalid("`main` under [kit] must name one of the kit's components")
        .at(keys.main.at().unwrap_or(&table.at))
        .hint(suggest(&path, components.iter().map(KitComponent::path)));
    Err(finding.into())
}

fn read_columns(keys: &KitKeys, findings: &mut Findings) -> Vec<KitColumn> {
    let mut columns = Vec::new();
    for (name, key) in keys.columns.named() {
        let Some(entry) = key.read(findings) else {
            continue;
        };
        let keys: ColumnKeys = entry.keys();
        let about = if entry.is_table() {
            check(&entry, "a kit's column", names::<ColumnKeys>(), findings);
            keys.about.read(findings)
        } else {
            findings.keep(entry.text())
        };
        columns.push(KitColumn {
            name: name.into(),
            about: about.unwrap_or_default(),
            also: keys.also.read(findings).unwrap_or_default(),
            is_required: keys.required.read(findings).unwrap_or(false),
            instead: keys.instead.read(findings).unwrap_or_default(),
            min: keys.min.read(findings),
            is_per_player: keys.per_player.read(findings).unwrap_or(false),
            has_several: keys.several.read(findings).unwrap_or(false),
        });
    }
    columns
}
