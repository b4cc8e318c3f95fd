//! The game file's top table and `[game]`, the schema of the whole, and the search for unknown
//! keys.

use std::ops::RangeInclusive;

use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde::Deserialize;
use serde_json::{Value as Json, json};

use super::FORMAT;
use super::columns::Columns;
use super::component::{ComponentKeys, ComponentKind};
use super::engine::BuiltIn;
use super::key::{
    AnyTable, Key, Name, Named, OneOrMany, TableOf, Text, Translated, integer_schema, key_type,
    names, one_or_list_schema,
};
use super::kit::KitKeys;
use super::language;
use super::note_style::NoteKeys;
use super::picture::Picture;
use super::playtest::PlaytestKeys;
use super::print::PrintKeys;
use super::read::Choice;
use super::rules::RulesKeys;
use super::tree::{Located, Value};
use super::zone::ZoneKeys;
use crate::diag::{Finding, Findings, Result, suggest};

/// The components of one kind, by name, such as every `[deck.NAME]`.
pub type Components = Key<Named<TableOf<ComponentKeys>>>;

const MAX_PLAYERS: u32 = 100;

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[schemars(title = "A gamepress game")]
pub struct FileKeys {
    /// The format of this file.
    pub format: Key<Format>,
    /// The game's name, languages, players and rulebook.
    pub game: Key<TableOf<GameKeys>>,
    /// The paper, and how pieces go on it.
    pub print: Key<TableOf<PrintKeys>>,
    /// Decks by name: poker-sized rectangles unless they say otherwise.
    deck: Components,
    /// Tokens by name: circles unless they say otherwise.
    token: Components,
    /// Boards by name. One larger than the paper is tiled.
    board: Components,
    /// Dice by name, printed as nets to fold. The rows are the faces.
    die: Components,
    /// Spinners by name. The rows are the sectors, as wide as their `count`.
    spinner: Components,
    /// The places where pieces lie in play, by name, for a table script.
    pub zone: Key<Named<TableOf<ZoneKeys>>>,
    /// How the table shows a script's notes, by name.
    pub note: Key<Named<TableOf<NoteKeys>>>,
    /// Words for templates, as `labels.NAME`. Each may be a table by language.
    pub labels: Key<AnyTable>,
    /// Pictures by name, for `:NAME:` in a frame and `icons.NAME`.
    pub icons: Key<Named<Translated<Picture>>>,
    /// The engine or script that plays the game, and its options.
    pub rules: Key<TableOf<RulesKeys>>,
    /// Your own wordings, each with what it means: "Stuck in the mud" = "Miss a turn".
    pub phrases: Key<Named<Text>>,
    /// What you want of the game. `check` and `--vary` judge by it.
    pub playtest: Key<TableOf<PlaytestKeys>>,
    /// Any keys of this file, laid over it by `--variant NAME`.
    pub variants: Key<Named<Variant>>,
    /// Describes a kit, in the kit's own game file. To use one, set `kit` under [game].
    pub kit: Key<TableOf<KitKeys>>,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[schemars(inline)]
pub struct GameKeys {
    /// The game's name.
    pub title: Key<Translated<Name>>,
    /// The kind of game, such as "race". This file is laid over the kit's: see `gamepress kits`.
    pub kit: Key<Text>,
    /// Language codes, such as ["en", "ru"]. The first is the default.
    pub languages: Key<Languages>,
    /// [fewest, most] players, or one number.
    pub players: Key<Players>,
    /// A Markdown file with Jinja tags and pictures.
    pub rulebook: Key<Translated<Text>>,
    /// The colour of the rulebook's headings and of the design, such as "#b5432a".
    pub accent: Key<Colour>,
    /// The look of every piece that has no `front` of its own.
    pub design: Key<Text>,
    /// Which column plays which part in the design, and which to leave off, for every component that has it.
    pub columns: Key<Columns>,
    /// Takes each sentence that holds these words out of the pieces' text.
    pub without: Key<OneOrMany<Name>>,
}

key_type!(Format: () = check_format, integer_schema(1..=FORMAT));
key_type!(Variant: Located = |entry: &Located| entry.table().cloned(), json!({"$ref": "#"}));
key_type!(Colour: [u8; 3] = read_colour, json!({"type": "string"}));
key_type!(
    Languages: Vec<String> = read_languages,
    json!({"anyOf": [{"type": "string"}, {"type": "array", "items": {"type": "string"}}]})
);
key_type!(
    Players: RangeInclusive<usize> = read_players,
    one_or_list_schema(integer_schema(1..=MAX_PLAYERS), 1..=2)
);

impl FileKeys {
    pub fn components(&self, kind: ComponentKind) -> &Components {
        match kind {
            ComponentKind::Deck => &self.deck,
            ComponentKind::Token => &self.token,
            ComponentKind::Board => &self.board,
            ComponentKind::Die => &self.die,
            ComponentKind::Spinner => &self.spinner,
        }
    }
}

/// The game file's JSON schema.
pub fn schema(engines: &[BuiltIn]) -> Json {
    let mut schema = SchemaSettings::draft07()
        .into_generator()
        .into_root_schema_for::<FileKeys>()
        .to_value();
    let options = |engine: &BuiltIn| {
        let is_chosen =
            json!({"required": ["engine"], "properties": {"engine": {"const": engine.name}}});
        json!({"if": is_chosen, "then": {"properties": engine.options()}})
    };
    let rules = &mut schema["properties"]["rules"];
    rules["properties"]["engine"]["enum"] = engines.iter().map(|engine| engine.name).collect();
    // A script or a template may have options of any name.
    rules["additionalProperties"] = true.into();
    rules["allOf"] = engines.iter().map(options).collect();
    schema
}

/// Reports the unknown keys of a game and of all its variants, used or not.
pub fn check_all(root: &Located, engines: &[BuiltIn], findings: &mut Findings) {
    let variants = root.keys::<FileKeys>().variants.read(findings);
    let variants = variants
        .iter()
        .flat_map(Located::entries)
        .map(|(_, variant)| variant);
    for layer in std::iter::once(root).chain(variants) {
        let name = engine_name(layer)
            .or_else(|| engine_name(root))
            .unwrap_or_default();
        let engine = engines
            .iter()
            .find(|engine| engine.name.eq_ignore_ascii_case(name.trim()));
        check_layer(layer, engine, findings);
    }
}

/// `rules.engine`, if it is set and is text.
fn engine_name(layer: &Located) -> Option<String> {
    let rules = layer.keys::<FileKeys>().rules.keys();
    rules.engine.try_read().ok()?
}

/// Checks the top table of the file, or of one variant.
fn check_layer(layer: &Located, engine: Option<&BuiltIn>, findings: &mut Findings) {
    check(layer, "the game file", names::<FileKeys>(), findings);
    for (name, table) in layer.entries() {
        let heading = format!("[{name}]");
        match (name, engine) {
            ("game", _) => check(table, &heading, names::<GameKeys>(), findings),
            ("kit", _) if !table.is_table() => {
                let finding = Finding::invalid("`kit` is a key of [game]").at(&table.at);
                findings.push(finding.hint("move this line below the heading [game]"));
            }
            ("kit", _) => check(table, &heading, names::<KitKeys>(), findings),
            ("print", _) => check(table, &heading, names::<PrintKeys>(), findings),
            ("playtest", _) => check(table, &heading, names::<PlaytestKeys>(), findings),
            ("rules", Some(engine)) => {
                let options = engine.options();
                let mut known = names::<RulesKeys>().to_vec();
                known.extend(options.keys().map(String::as_str));
                check(table, &heading, &known, findings);
            }
            // These have keys of the user's own, as do the options of a script or a template.
            ("rules" | "labels" | "icons" | "phrases", _) => {
                findings.keep(table.table());
            }
            ("note", _) => check_named(name, table, names::<NoteKeys>(), findings),
            ("zone", _) => check_named(name, table, names::<ZoneKeys>(), findings),
            _ if ComponentKind::named(name).is_some() => {
                check_named(name, table, names::<ComponentKeys>(), findings);
            }
            _ => {}
        }
    }
}

/// Checks each `[kind.NAME]`, and reports a `[kind]` whose name was forgotten.
fn check_named(kind: &str, tables: &Located, known: &[&str], findings: &mut Findings) {
    let unnamed = || {
        let written = tables.at.excerpt().map_or(kind, |(line, _)| line.trim());
        let hint =
            format!("a {kind} needs a name: write its heading as [{kind}.NAME], not `{written}`");
        Finding::invalid(format!("this is not a named {kind}"))
            .at(&tables.at)
            .hint(hint)
    };
    if !tables.is_table() {
        findings.push(unnamed());
    }
    for (name, table) in tables.entries() {
        if table.is_table() {
            check(table, &format!("[{kind}.{name}]"), known, findings);
        } else {
            findings.push(unnamed());
        }
    }
}

/// Reports a value that is no table, and each key of a table that is not `known`.
pub fn check(table: &Located, heading: &str, known: &[&str], findings: &mut Findings) {
    findings.keep(table.table());
    for (key, entry) in table.entries() {
        if !known.contains(&key) {
            let finding = Finding::invalid(format!("{heading} has no key `{key}`"));
            findings.push(finding.at(&entry.at).hint(suggest(key, known)));
        }
    }
}

fn check_format(format: &Located) -> Result<()> {
    match format.value {
        Value::Int(number) if number > FORMAT.into() => {
            let message = format!(
                "this game is in format {number}, and this gamepress reads up to format {FORMAT}"
            );
            Err(Finding::invalid(message)
                .at(&format.at)
                .hint("upgrade gamepress")
                .into())
        }
        Value::Int(1..) => Ok(()),
        _ => Err(format.expected(
            "a format",
            format!("write `format = {FORMAT}`, or leave it out"),
        )),
    }
}

fn read_languages(entry: &Located) -> Result<Vec<String>> {
    let codes = entry
        .items()
        .iter()
        .map(Located::text)
        .collect::<Result<Vec<_>>>()?;
    if codes.is_empty() || !codes.iter().all(|code| language::is_code(code)) {
        return Err(entry.expected("a list of language codes", "write it as [\"en\", \"ru\"]"));
    }
    Ok(codes)
}

fn read_players(entry: &Located) -> Result<RangeInclusive<usize>> {
    let counts = entry
        .items()
        .iter()
        .map(|count| Ok(count.integer(1..=MAX_PLAYERS)? as usize))
        .collect::<Result<Vec<_>>>()?;
    match counts[..] {
        [only] => Ok(only..=only),
        [min, max] if min <= max => Ok(min..=max),
        _ => Err(entry.expected("a range of players", "write it as [fewest, most]")),
    }
}

fn read_colour(entry: &Located) -> Result<[u8; 3]> {
    let colour = entry.text()?.parse::<svgtypes::Color>();
    colour
        .map(|colour| [colour.red, colour.green, colour.blue])
        .map_err(|_| entry.expected("a colour", "write one such as \"#b5432a\""))
}
