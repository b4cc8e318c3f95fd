//! A game file with its variants, language and rows resolved into one model. Nothing above sees TOML or a unit.

mod changes;
mod columns;
mod component;
pub mod design;
mod engine;
mod field;
mod file;
pub mod jinja;
mod key;
mod language;
pub mod part;
mod path;
mod picture;
mod playtest;
mod print;
mod read;
mod rows;
mod rules;
mod size;
mod source;
mod spreadsheet;
mod tree;
mod worksheets;
mod zone;

use std::ops::RangeInclusive;
use std::sync::Arc;

pub use component::{Component, ComponentKind, PieceId, Row, Shape};
pub use engine::BuiltIn;
pub use field::{BrokenCell, Field, Fields, parse_number, plain_name, same_name};
pub use file::schema;
pub use path::{path_keys, quote_key};
pub use picture::{Fit, Picture};
pub use playtest::Playtest;
pub use print::{BackOrder, Ink, Layout, Marks, Print, Sides};
pub use read::Choice;
pub(crate) use read::choice;
pub use rows::COUNT_NAMES;
pub use rules::{EngineChoice, Rules};
pub use source::{GameSource, Selection, Setting};
pub use worksheets::deck_names;
pub use zone::{Seen, Zone, ZoneCount};

use crate::diag::{Finding, Findings, Location, Result, suggest};
use crate::files::{FilePath, Files};
use file::FileKeys;
use language::Language;
use rows::RowContext;
use tree::Located;
use zone::ZoneContext;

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
    /// Whether the file chose `accent`.
    pub has_accent: bool,
    pub design: Option<(String, Location)>,
    /// That design, read. The rulebook and the box follow it.
    pub look: Arc<design::Design>,
    pub print: Print,
    /// In the file's order, without those that `count = 0` leaves out.
    pub components: Vec<Component>,
    /// In the file's order.
    pub zones: Vec<Zone>,
    pub labels: Fields,
    /// Each is a `Field::Picture`.
    pub icons: Fields,
    pub rules: Rules,
    pub playtest: Playtest,
    /// What is doubtful in the file or its rows, and stops nothing.
    pub warnings: Findings,
    root: Located,
}

impl Game {
    /// What is wrong is reported, and left out of the game.
    fn read(source: Arc<GameSource>, selection: Selection, root: Located) -> (Game, Findings) {
        let mut all_findings = Findings::default();
        let findings = &mut all_findings;
        file::check_all(&root, source.engines, findings);
        let file: FileKeys = root.keys();
        let about = file.game.keys();

        let declared = about.languages.read(findings);
        let titled = about
            .title
            .entry()
            .into_iter()
            .flat_map(Located::entries)
            .map(|(code, _)| code.to_owned());
        let languages = declared
            .clone()
            .or(Some(titled.collect::<Vec<_>>()).filter(|codes| !codes.is_empty()));
        let languages = languages.unwrap_or_else(|| vec!["en".into()]);
        let asked = selection.lang.as_ref().unwrap_or(&languages[0]);
        let listed = languages
            .iter()
            .find(|code| code.eq_ignore_ascii_case(asked));
        let language = Language::new(listed.unwrap_or(asked), &languages);

        let print = Print::read(&file.print.keys(), findings);
        let rules = Rules::read(&file.rules, source.engines, &language, findings);
        let players = about
            .players
            .read(findings)
            .or(rules.built_in.map(|engine| engine.players.clone()));
        let players = players.unwrap_or(2..=2);
        let bounds = [*players.start(), *players.end()].map(|count| Field::Int(count as i64));
        let names = Fields::from_iter([
            ("rules", Field::Table(rules.values.clone())),
            (
                "game",
                Field::Table(Fields::from_iter([("players", Field::List(bounds.into()))])),
            ),
        ]);
        let folder = source.path.parent();
        let files = &*source.files;
        let room = rows::PIECE_LIMIT;
        let warnings = Findings::default();
        let has_script = root
            .get("rules")
            .is_some_and(|rules| rules.get("script").is_some());
        let workbooks = Vec::new();
        let mut context = RowContext {
            files,
            folder: &folder,
            language: &language,
            names,
            room,
            warnings,
            has_script,
            workbooks,
        };
        let (mut components, all) =
            component::read_all(&file, print.layout, &mut context, findings);
        let mut warnings = context.warnings;
        warnings.extend(worksheets::unread(&context.workbooks));
        if components.is_empty() && findings.is_empty() {
            let hint = "add a [deck.NAME], [token.NAME] or [board.NAME] whose `count` is not 0";
            findings.push(
                Finding::invalid("the game has no pieces")
                    .at(&root.at)
                    .hint(hint),
            );
        }
        let design = about.design.located(findings);
        for component in components.iter_mut() {
            component.design = component.design.take().or(design.clone());
        }
        let shared = about.columns.read(findings).unwrap_or_default();
        columns::share_out(
            &shared,
            components.len() == all.len(),
            &mut components,
            findings,
        );
        let zones = zone::read(
            &file.zone,
            &ZoneContext {
                components: &components,
                declared: &all,
                players: &players,
            },
            findings,
        );

        let icons = file.icons.named();
        let icons =
            icons.filter_map(|(name, icon)| Some((name, icon.pick(&language).read(findings)?)));
        let icons = icons
            .map(|(name, picture)| (name, Field::Picture(Box::new(picture))))
            .collect();
        let title = about
            .title
            .pick(&language)
            .read(findings)
            .unwrap_or_else(|| source.name.clone());
        let rulebook = about
            .rulebook
            .pick(&language)
            .read(findings)
            .zip(about.rulebook.at().cloned());
        let accent = about.accent.read(findings);
        let labels = file
            .labels
            .read(findings)
            .and_then(|table| findings.keep(language.fields(&table)));
        let playtest = Playtest::read(&file.playtest.keys(), findings);
        if listed.is_none() && (declared.is_some() || !language.found.get()) {
            let at = about.languages.at().or(file.game.at()).unwrap_or(&root.at);
            findings.push(
                Finding::invalid(format!("the game has no language `{asked}`"))
                    .at(at)
                    .hint(suggest(asked, &languages)),
            );
        }
        let lang = language.chosen;
        let rulebook = rulebook.filter(|(path, _)| !path.is_empty());
        let mut game = Game {
            source,
            selection,
            title,
            lang,
            languages,
            players,
            rulebook,
            accent: accent.unwrap_or([0x24, 0x47, 0x6b]),
            has_accent: accent.is_some(),
            design,
            look: design::Design::plain(),
            print,
            components,
            zones,
            labels: labels.unwrap_or_default(),
            icons,
            rules,
            playtest,
            warnings,
            root,
        };
        design::apply(&mut game, findings);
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
        let safe =
            |word: &String| word.replace(|c: char| !c.is_alphanumeric() && !"-_.".contains(c), "-");
        std::iter::once(self.source.name.clone())
            .chain(chosen.map(safe))
            .collect::<Vec<_>>()
            .join("-")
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
        let rows = |(index, component): (usize, &Component)| {
            (0..component.rows.len()).map(move |row| (index, row))
        };
        self.components.iter().enumerate().flat_map(rows).collect()
    }

    /// Every physical piece, in the file's order.
    pub fn pieces(&self) -> impl Iterator<Item = PieceId> {
        self.all_rows().into_iter().flat_map(|(component, row)| {
            (0..self.components[component].rows[row].count).map(move |copy| PieceId {
                component,
                row,
                copy,
            })
        })
    }

    pub fn row(&self, piece: PieceId) -> &Row {
        &self.components[piece.component].rows[piece.row]
    }

    pub fn component(&self, kind: ComponentKind, name: &str) -> Option<&Component> {
        self.components
            .iter()
            .find(|component| component.kind == kind && component.name == name)
    }

    /// Where a key such as `rules.hand_size` is written, or else the nearest table above it that is.
    pub fn locate(&self, path: &str) -> Location {
        let written = path_keys(path).scan(&self.root, |entry, key| {
            *entry = entry.get(key)?;
            Some(&entry.at)
        });
        written.last().unwrap_or(&self.root.at).clone()
    }
}
