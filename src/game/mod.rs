//! A game file with its variants, language and rows resolved into one model. Nothing above sees TOML or a unit.

mod component;
mod field;
pub mod jinja;
pub mod keys;
mod language;
mod picture;
mod print;
mod read;
mod rows;
mod rules;
mod source;
mod spreadsheet;
mod tree;

use std::ops::RangeInclusive;
use std::sync::Arc;

pub use component::{Component, ComponentKind, Row, Shape};
pub use field::{Field, Fields, parse_number, plain_name, same_name};
pub use picture::{Fit, Picture};
pub use print::{BackOrder, Ink, Layout, Marks, Print, Sides};
pub use read::Choice;
pub use rows::COUNT_NAMES;
pub use rules::*;
pub use source::{GameSource, Selection, Setting};
pub use tree::path_keys;

use crate::diag::{Finding, Findings, Location, Result, suggest};
use crate::files::{FilePath, Files};
use language::Language;
use rows::RowContext;
use tree::Node;

/// The newest format of game file that this program reads.
pub const FORMAT: u32 = 1;

#[derive(Debug)]
pub struct Game {
    pub source: Arc<GameSource>,
    pub selection: Selection,
    pub title: String,
    pub lang: String,
    pub languages: Vec<String>,
    pub players: RangeInclusive<usize>,
    /// The rulebook's path, which may hold Jinja tags.
    pub rulebook: Option<(String, Location)>,
    /// The colour of the rulebook's headings.
    pub accent: [u8; 3],
    pub print: Print,
    /// In the file's order, without those that `count = 0` leaves out.
    pub components: Vec<Component>,
    pub labels: Fields,
    /// Each is a `Field::Picture`.
    pub icons: Fields,
    pub rules: Rules,
    pub playtest: Playtest,
    root: Node,
}

impl Game {
    /// What is wrong is reported, and left out of the game.
    fn read(source: Arc<GameSource>, selection: Selection, root: Node) -> (Game, Findings) {
        let mut all_findings = Findings::default();
        let findings = &mut all_findings;
        keys::check_all(&root, findings);
        let absent = Node::empty_table(&root.at);
        let table = |name: &str| root.get(name).filter(|node| node.table().is_ok()).unwrap_or(&absent);
        let about = table("game");

        let declared = about.key("languages", findings, read_languages);
        let titled = about.get("title").into_iter().flat_map(Node::entries).map(|(code, _)| code.to_owned());
        let languages = declared.clone().or(Some(titled.collect::<Vec<_>>()).filter(|codes| !codes.is_empty()));
        let languages = languages.unwrap_or_else(|| vec!["en".into()]);
        let asked = selection.lang.as_ref().unwrap_or(&languages[0]);
        let listed = languages.iter().find(|code| code.eq_ignore_ascii_case(asked));
        let language = Language::new(listed.unwrap_or(asked), &languages);

        let print = Print::read(table("print"), findings);
        let rules = Rules::read(table("rules"), &language, findings);
        let most_players = if matches!(rules.engine, Some(Engine::House(_))) { 6 } else { 2 };
        let players = about.key("players", findings, read_players).unwrap_or(2..=most_players);
        let bounds = [*players.start(), *players.end()].map(|count| Field::Int(count as i64));
        let names = Fields::from_iter([
            ("rules", Field::Table(rules.values.clone())),
            ("game", Field::Table(Fields::from_iter([("players", Field::List(bounds.into()))]))),
        ]);
        let folder = source.path.parent();
        let mut context =
            RowContext { files: &source.files, folder: &folder, language: &language, names, room: rows::PIECE_LIMIT };
        let components = read_components(&root, print.layout, &mut context, findings);

        let text = |node: &Node| language.pick(node).text();
        let icon =
            |(name, node)| Some((name, Field::Picture(Box::new(findings.keep(Picture::read(language.pick(node)))?))));
        let icons = table("icons").entries().filter_map(icon).collect();
        let title = about.key("title", findings, text).unwrap_or_else(|| source.name.clone());
        let rulebook = about.key("rulebook", findings, |node| Ok((text(node)?, node.at.clone())));
        let accent = about.key("accent", findings, read_colour).unwrap_or([0x24, 0x47, 0x6b]);
        let labels = findings.keep(language.fields(table("labels"))).unwrap_or_default();
        let playtest = Playtest::read(table("playtest"), findings);
        if listed.is_none() && (declared.is_some() || !language.found.get()) {
            let at = &about.get("languages").unwrap_or(about).at;
            findings.push(
                Finding::invalid(format!("the game has no language `{asked}`")).at(at).hint(suggest(asked, &languages)),
            );
        }
        let (lang, rulebook) = (language.chosen, rulebook.filter(|(path, _)| !path.is_empty()));
        let game = Game {
            source,
            selection,
            title,
            lang,
            languages,
            players,
            rulebook,
            accent,
            print,
            components,
            labels,
            icons,
            rules,
            playtest,
            root,
        };
        (game, all_findings)
    }

    /// The same game with further choices, such as one more variant or a changed option.
    pub fn changed(&self, change: impl FnOnce(&mut Selection)) -> Result<Game> {
        let mut selection = self.selection.clone();
        change(&mut selection);
        self.source.resolve(&selection)
    }

    /// What output files are called: the game's name, then the variants and language that were asked for.
    pub fn stem(&self) -> String {
        let chosen = self.selection.variants.iter().chain(&self.selection.lang);
        let safe = |word: &String| word.replace(|c: char| !c.is_alphanumeric() && !"-_.".contains(c), "-");
        std::iter::once(self.source.name.clone()).chain(chosen.map(safe)).collect::<Vec<_>>().join("-")
    }

    pub fn files(&self) -> &Files {
        &self.source.files
    }

    /// Where the game's paths start.
    pub fn folder(&self) -> FilePath {
        self.source.path.parent()
    }

    /// The index of each row's component, and its own, in the file's order.
    pub fn all_rows(&self) -> Vec<(usize, usize)> {
        let rows = |(index, component): (usize, &Component)| (0..component.rows.len()).map(move |row| (index, row));
        self.components.iter().enumerate().flat_map(rows).collect()
    }

    pub fn component(&self, kind: ComponentKind, name: &str) -> Option<&Component> {
        self.components.iter().find(|component| component.kind == kind && component.name == name)
    }

    /// Where a key such as `rules.hand_size` is written, or else the nearest table above it that is.
    pub fn locate(&self, path: &str) -> Location {
        let written = path.split('.').scan(&self.root, |node, key| {
            *node = node.get(key)?;
            Some(&node.at)
        });
        written.last().unwrap_or(&self.root.at).clone()
    }

    /// A game from text, as if it lay beside the bundled ones, with `path=value` settings.
    #[cfg(test)]
    pub fn from_text(text: &str, settings: &[&str]) -> Result<Game> {
        let settings = settings.iter().map(|setting| setting.parse().unwrap()).collect();
        GameSource::from_text(text)?.resolve(&Selection { settings, ..Selection::default() })
    }

    /// A bundled game with `path=value` settings.
    #[cfg(test)]
    pub fn bundled(name: &str, settings: &[&str]) -> Game {
        let settings = settings.iter().map(|setting| setting.parse().unwrap()).collect();
        let source = GameSource::bundled(name, Arc::default()).unwrap();
        source.resolve(&Selection { settings, ..Selection::default() }).unwrap()
    }
}

fn read_components(root: &Node, layout: Layout, context: &mut RowContext, findings: &mut Findings) -> Vec<Component> {
    let mut tables = Vec::new();
    for (word, kind) in ComponentKind::ALL {
        let named = root.get(word).into_iter().flat_map(Node::entries);
        tables.extend(named.filter(|(_, table)| table.table().is_ok()).map(|(name, table)| (*kind, name, table)));
    }
    // TOML groups tables by their first word, so the file's own order is in the line numbers.
    tables.sort_by_key(|(_, _, table)| table.at.line().unwrap_or(usize::MAX));
    let mut components: Vec<Component> = Vec::new();
    let mut names = std::collections::HashSet::new();
    for (kind, name, table) in &tables {
        if !names.insert(name) {
            let message = format!("two components are called `{name}`");
            findings.push(
                Finding::invalid(message).at(&table.at).hint("rename one: commands and scripts know them by name"),
            );
        }
        components.extend(Component::read(*kind, name, table, layout, context, findings));
    }
    components.retain(|component| !component.rows.is_empty());
    if components.is_empty() && findings.is_empty() {
        let hint = "add a [deck.NAME], [token.NAME] or [board.NAME] whose `count` is not 0";
        findings.push(Finding::invalid("the game has no pieces").at(&root.at).hint(hint));
    }
    components
}

fn read_languages(node: &Node) -> Result<Vec<String>> {
    let codes = node.items().iter().map(Node::text).collect::<Result<Vec<_>>>()?;
    if codes.is_empty() || !codes.iter().all(|code| language::is_code(code)) {
        return Err(node.wrong("a list of language codes", "write it as [\"en\", \"ru\"]"));
    }
    Ok(codes)
}

fn read_players(node: &Node) -> Result<RangeInclusive<usize>> {
    let counts = node.items().iter().map(|count| Ok(count.whole(1..=100)? as usize)).collect::<Result<Vec<_>>>()?;
    match counts[..] {
        [only] => Ok(only..=only),
        [fewest, most] if fewest <= most => Ok(fewest..=most),
        _ => Err(node.wrong("a range of players", "write it as [fewest, most]")),
    }
}

fn read_colour(node: &Node) -> Result<[u8; 3]> {
    let colour = node.text()?.parse::<svgtypes::Color>();
    colour
        .map(|colour| [colour.red, colour.green, colour.blue])
        .map_err(|_| node.wrong("a colour", "write one such as \"#b5432a\""))
}
