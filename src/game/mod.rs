//! The game model: a game file with its variants, language and rows resolved.
//!
//! Reading goes in three steps:
//!
//! 1. `source` parses the file into a `tree` of values that know where they were written, lays
//!    that over its `kit`, and applies variants and `--set` to it.
//! 2. `Game::read` reads each table through its typed `key`s. A wrong value is reported and
//!    treated as absent, so that one run finds every mistake.
//! 3. `component` gathers each component's `rows`, and `design` decides how they are laid out.

mod changes;
mod columns;
pub mod combine;
mod component;
pub mod design;
mod engine;
mod field;
mod file;
mod images;
mod included_bleed;
pub mod jinja;
mod key;
pub mod kit;
mod language;
pub mod markup;
mod meant;
mod note_style;
mod option_reads;
pub mod part;
mod path;
mod picture;
mod playtest;
mod precut;
mod print;
mod read;
mod rows;
mod rules;
mod sides;
mod size;
mod source;
mod spreadsheet;
mod title;
mod tree;
pub mod words;
mod worksheets;
mod zone;

use std::ops::RangeInclusive;
use std::sync::Arc;

pub use component::{Component, ComponentKind, Overflow, PieceId, Row, Shape};
pub use engine::{BuiltIn, Engines};
pub use field::{BrokenCell, Field, Fields, parse_number, plain_name, same_name};
pub use file::schema;
pub use images::BACK_FIELD;
pub use included_bleed::shop_bleed;
pub use note_style::NoteStyle;
pub use option_reads::OptionReads;
pub use path::{path_keys, quote_key};
pub use picture::{Fit, Picture};
pub use playtest::Playtest;
pub use precut::Precut;
pub use print::{BackOrder, Ink, MAX_SETS, Marks, Print, PrintLayout, RulebookForm, Sides};
pub use read::Choice;
pub(crate) use read::choice;
pub use rows::{COUNT_NAMES, PIECE_LIMIT};
pub use rules::{EngineChoice, Rules};
pub use sides::PlayerSides;
pub use source::{GameSource, Selection, Setting};
pub use worksheets::deck_names;
pub use zone::{Piles, Seen, Zone, ZoneCount};

use crate::diag::{Finding, Findings, Location, Result, suggest};
use crate::files::{FilePath, Files};
use file::{FileKeys, GameKeys};
use kit::Kit;
use language::Language;
use rows::RowContext;
use tree::Located;
use zone::ZoneContext;

/// The newest format of game file that this program reads.
pub const FORMAT: u32 = 1;

const DEFAULT_ACCENT: [u8; 3] = [0x24, 0x47, 0x6b];
const DEFAULT_PLAYERS: RangeInclusive<usize> = 2..=2;

/// A game in one language, with one selection of variants, and with lengths in millimetres.
#[derive(Debug)]
pub struct Game {
    pub source: Arc<GameSource>,
    pub selection: Selection,
    /// What the game's file is laid over.
    pub kit: Option<Arc<Kit>>,
    pub title: String,
    /// The title on backs and boxes. It is never a file's name that says nothing, such as `cards`.
    pub printed_title: String,
    /// The code of the language that the game was read in.
    pub lang: String,
    /// Every language of the game. The first is the default.
    pub languages: Vec<String>,
    pub players: RangeInclusive<usize>,
    /// The rulebook's path, which may hold Jinja tags.
    pub rulebook: Option<(String, Location)>,
    /// The colour of the rulebook's headings.
    pub accent: [u8; 3],
    /// Whether the file chose `accent`.
    pub has_accent: bool,
    /// The name of the game's design, as the file writes it.
    pub design: Option<(String, Location)>,
    /// The game's design, loaded. The rulebook and the box follow it.
    pub base_design: Arc<design::Design>,
    pub print: Print,
    /// In the file's order, without those that `count = 0` leaves out.
    pub components: Vec<Component>,
    /// In the file's order.
    pub zones: Vec<Zone>,
    /// `[note.NAME]`.
    pub note_styles: Vec<NoteStyle>,
    /// `[playtest] sides`.
    pub sides: PlayerSides,
    /// `[labels]`: words for templates.
    pub labels: Fields,
    /// Each is a `Field::Picture`.
    pub icons: Fields,
    pub rules: Rules,
    pub playtest: Playtest,
    /// `[phrases]`.
    pub aliases: Vec<words::Alias>,
    /// Warnings about the file or its rows.
    pub warnings: Findings,
    /// The file's tree after variants and `--set`, for `locate`.
    root: Located,
    /// The rows that a count of 0 leaves out, which `meant` may still name.
    rows_without_copies: Vec<Fields>,
}

impl Game {
    /// Reads the model from the tree. Whatever is wrong is reported, and left out of the game.
    fn read(
        source: Arc<GameSource>,
        selection: Selection,
        kit: Option<Arc<Kit>>,
        mut root: Located,
    ) -> (Game, Findings) {
        let mut all_findings = Findings::default();
        let findings = &mut all_findings;
        file::check_all(&root, source.engines.built_in, findings);
        kit::leave_out_optional(kit.as_deref(), &mut root);
        let file: FileKeys = root.keys();
        let about = file.game.keys();

        let declared = about.languages.read(findings);
        let languages = declared.clone().unwrap_or_else(|| title_languages(&about));
        let asked = selection.lang.as_ref().unwrap_or(&languages[0]);
        let listed = languages
            .iter()
            .find(|code| code.eq_ignore_ascii_case(asked));
        let language = Language::new(listed.unwrap_or(asked), &languages);

        let print = Print::read(&file.print.keys(), findings);
        let rules = Rules::read(
            &file.rules,
            source.engines.built_in,
            kit.clone(),
            &language,
            findings,
        );
        let mut players = about
            .players
            .read(findings)
            .or(rules.built_in.map(|engine| engine.players.clone()))
            .unwrap_or(DEFAULT_PLAYERS);

        let mut context = RowContext {
            files: &source.files,
            folder: &source.path.parent(),
            language: &language,
            names: expression_names(&rules, &players),
            max_players: *players.end(),
            pieces_left: rows::PIECE_LIMIT,
            has_script: root
                .get("rules")
                .is_some_and(|rules| rules.get("script").is_some()),
            workbooks: Vec::new(),
            kit: kit.as_deref(),
            rows_without_copies: Vec::new(),
        };
        let ((mut components, all), looked_up) =
            jinja::record_lookups(|| component::read_all(&file, &print, &mut context, findings));
        if looked_up.iter().any(|name| same_name(name, "rules")) {
            for name in &looked_up {
                rules.reads.mark(name);
            }
        }
        let rows_without_copies = context.rows_without_copies;
        let mut warnings = worksheets::unread(&context.workbooks);
        if components.is_empty() && findings.is_empty() {
            let hint = "add a [deck.NAME], [token.NAME] or [board.NAME] whose `count` is not 0";
            findings.push(
                Finding::invalid("the game has no pieces")
                    .at(&root.at)
                    .hint(hint),
            );
        }
        words::fill_quotes(&mut components, &rules, findings);
        let design = about.design.located(findings);
        for component in &mut components {
            if component.design.is_none() {
                component.design = design.clone();
            }
        }
        let mut game_columns = about.columns.read(findings).unwrap_or_default();
        if let Some(kit) = &kit {
            columns::drop_unknown_of_kit(kit, &mut game_columns, &mut components);
        }
        let is_complete = components.len() == all.len();
        columns::distribute(&game_columns, is_complete, &mut components, findings);

        let is_from_kit = |at| kit.as_ref().is_some_and(|kit| kit.wrote(at));
        let has_kit_players = about.players.at().is_some_and(is_from_kit);
        let mut combine_context = combine::CombineContext {
            root: &root,
            reads: &rules.reads,
            warnings: &mut warnings,
            players: has_kit_players.then_some(&mut players),
        };
        // After a fault, a list may be short only because it could not be read.
        if !findings.has_errors() {
            combine::apply(&mut components, &mut combine_context, findings);
        }

        let sides_key = file.playtest.keys().sides;
        let has_kit_sides = sides_key.at().is_some_and(is_from_kit);
        let sides = PlayerSides::read(&sides_key, &components, has_kit_sides, findings);
        let note_styles = note_style::read(&file.note, &components, findings);
        let zone_context = ZoneContext {
            sides: &sides,
            components: &components,
            declared: &all,
            players: &players,
            has_kit: kit.is_some(),
        };
        let zones = zone::read(&file.zone, &zone_context, findings);

        let icons = read_icons(&file, &language, findings);
        let written_title = about.title.pick(&language).read(findings);
        let title = written_title.clone().unwrap_or_else(|| source.name.clone());
        let printed_title =
            written_title.unwrap_or_else(|| title::for_untitled(&source, kit.as_deref()));
        let rulebook = about
            .rulebook
            .pick(&language)
            .read(findings)
            .filter(|path| !path.is_empty())
            .zip(about.rulebook.at().cloned());
        let accent = about.accent.read(findings);
        let labels = file
            .labels
            .read(findings)
            .and_then(|table| findings.keep(language.fields(&table)));
        let playtest = Playtest::read(&file.playtest.keys(), findings);
        // A game that declares no languages may be asked for any that it has text in.
        if listed.is_none() && (declared.is_some() || !language.found.get()) {
            let at = about.languages.at().or(file.game.at()).unwrap_or(&root.at);
            findings.push(
                Finding::invalid(format!("the game has no language `{asked}`"))
                    .at(at)
                    .hint(suggest(asked, &languages)),
            );
        }
        let mut game = Game {
            source,
            selection,
            kit: kit.clone(),
            title,
            printed_title,
            lang: language.chosen,
            languages,
            players,
            rulebook,
            accent: accent.unwrap_or(DEFAULT_ACCENT),
            has_accent: accent.is_some(),
            design,
            base_design: design::Design::plain(),
            print,
            components,
            zones,
            note_styles,
            sides,
            labels: labels.unwrap_or_default(),
            icons,
            rules,
            playtest,
            aliases: words::read_aliases(file.phrases.entry(), kit.as_deref(), findings),
            warnings,
            root,
            rows_without_copies,
        };
        design::apply(&mut game, findings);
        images::use_backs(&mut game);
        let unwanted = about.without.read(findings).unwrap_or_default();
        words::take_out_sentences(&mut game, &unwanted);
        if let Some(kit) = &kit {
            kit::check_fit(&mut game, kit, findings);
        }
        let meant = file.playtest.keys().meant_entries(findings);
        game.playtest.meant = meant::Meant::find(meant, &game, findings);
        game.warnings.extend(combine::unbeatable_cards(&game));
        if let Some(kit) = &kit {
            all_findings = kit.redirect(all_findings, &game.root.at);
        }
        (game, all_findings)
    }

    /// The numbers of players that bots try, unless a command names others.
    pub fn player_counts(&self) -> Vec<usize> {
        let (min, max) = self.players.clone().into_inner();
        let mut counts: Vec<usize> = match &self.playtest.players[..] {
            [] => (min..=max).collect(),
            chosen => chosen
                .iter()
                .map(|count| min.max(max.min(*count)))
                .collect(),
        };
        counts.sort_unstable();
        counts.dedup();
        counts
    }

    /// Whether the script is the one that the game's kit names.
    pub fn has_script_of_kit(&self) -> bool {
        let script = self.root.at_path(&["rules", "script"]);
        script.is_some_and(|script| self.is_from_kit(script))
    }

    fn is_from_kit(&self, entry: &Located) -> bool {
        self.kit.as_ref().is_some_and(|kit| kit.wrote(&entry.at))
    }

    /// The same game with further choices, such as one more variant or a changed option.
    pub fn changed(&self, change: impl FnOnce(&mut Selection)) -> Result<Game> {
        let mut selection = self.selection.clone();
        change(&mut selection);
        self.source.resolve(&selection)
    }

    /// The game with a turn limit that no real table would reach, if its own is higher still.
    pub fn with_turn_limit(&self) -> Result<Option<Game>> {
        const MAX_TURNS: u32 = 20_000;
        if self.rules.turn_limit <= MAX_TURNS {
            return Ok(None);
        }
        let limit = Setting::new("rules.turn_limit", MAX_TURNS);
        self.changed(|selection| selection.settings.push(limit))
            .map(Some)
    }

    /// What output files are called: the game's name, then the variants and language that were
    /// asked for.
    pub fn stem(&self) -> String {
        let is_safe = |c: char| c.is_alphanumeric() || "-_.".contains(c);
        let mut stem = self.source.name.clone();
        for word in self.selection.variants.iter().chain(&self.selection.lang) {
            stem.push('-');
            stem += &word.replace(|c| !is_safe(c), "-");
        }
        stem
    }

    /// Which phrases the pieces say. This runs the script's top level, and is empty if that fails.
    pub fn phrase_uses(&self) -> words::PhraseUses {
        (self.source.engines.phrase_uses)(self)
    }

    pub fn files(&self) -> &Files {
        &self.source.files
    }

    /// Where the game's paths start.
    pub fn folder(&self) -> FilePath {
        self.source.path.parent()
    }

    /// Every row as `(component, row)` indexes, in the file's order.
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

    /// Where a key such as `rules.hand_size` is written, or else the nearest table above it that
    /// is. What only the kit writes does not count, since the user's own file is where to change it.
    pub fn locate(&self, path: &str) -> Location {
        let mut entry = &self.root;
        let mut at = &entry.at;
        for key in path_keys(path) {
            let Some(child) = entry.get(key) else { break };
            entry = child;
            if !self.is_from_kit(entry) {
                at = &entry.at;
            }
        }
        at.clone()
    }
}

/// The languages of a game that declares none: those of its title, or else English.
fn title_languages(about: &GameKeys) -> Vec<String> {
    let codes: Vec<String> = about
        .title
        .entry()
        .into_iter()
        .flat_map(Located::entries)
        .map(|(code, _)| code.to_owned())
        .collect();
    if codes.is_empty() {
        vec!["en".into()]
    } else {
        codes
    }
}

/// What an expression in `count` or `size` may name: `rules` and `game.players`.
fn expression_names(rules: &Rules, players: &RangeInclusive<usize>) -> Fields {
    let bounds = vec![
        Field::Int(*players.start() as i64),
        Field::Int(*players.end() as i64),
    ];
    let game = Fields::from_iter([("players", Field::List(bounds))]);
    Fields::from_iter([
        ("rules", Field::Table(rules.values.clone())),
        ("game", Field::Table(game)),
    ])
}

fn read_icons(file: &FileKeys, language: &Language, findings: &mut Findings) -> Fields {
    let mut icons = Vec::new();
    for (name, icon) in file.icons.named() {
        if let Some(picture) = icon.pick(language).read(findings) {
            icons.push((name, Field::Picture(Box::new(picture))));
        }
    }
    Fields::from_iter(icons)
}
