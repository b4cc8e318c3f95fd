//! Designs: the ready-made styles that a game can use without templates of its own.
//!
//! A design is a folder of templates and a `design.toml`, built in or beside the game. `apply`
//! loads each component's design, and has `assign` decide what each column is on the card.

mod assign;
pub(super) mod headings;
mod map;
mod profile;
mod race;
mod remarks;
mod roles;
mod terrain;
mod wild;

use std::collections::HashMap;
use std::sync::{Arc, LazyLock};

use indexmap::IndexMap;
use serde::de::Error;
use serde::{Deserialize, Deserializer};

pub(super) use assign::Assigned;
pub(super) use profile::looks_like_a_symbol;
pub use profile::read_flag;
pub use roles::{Role, fits_badge};
pub use terrain::{Terrain, TileColumns, TileEdge};
pub use wild::{means_any_colour, means_black};

use assign::Room;

use super::columns::ColumnChoice;
use super::combine::Combination;
use super::part::HINT_COLUMNS;
use super::{
    Choice, Component, ComponentKind, Field, Fields, Game, Picture, Shape, Sides, same_name,
};
use crate::diag::{Code, Finding, Findings, Location, Result, suggest};
use crate::files::{FileKind, FilePath, Files};

/// Where the built-in designs lie in the bundle.
pub const FOLDER: &str = "templates/designs";
pub const DEFAULT: &str = "plain";
/// The bundled game that shows the designs off.
pub const SAMPLES: &str = "../templates/designs/samples";
/// The templates that all designs share, unless one has its own. They take their style from its
/// `STYLE_FILE`.
const SHARED_TEMPLATES: [&str; 9] = [
    "die",
    "spinner",
    "board",
    "race",
    "foot",
    "shedding",
    "map",
    "score-sheet",
    "terrain",
];
/// A design's file of macros for dice, spinners, boards and standees.
const STYLE_FILE: &str = "parts.svg";
/// Its macros for a deck of colours and ranks. A design without them draws such cards as any other.
const SHEDDING_STYLE_FILE: &str = "shedding-style.svg";
/// Its colours and scenery for maps and for tiles with edges.
const LAND_STYLE_FILE: &str = "land-style.svg";
pub const FILE: &str = "design.toml";
/// A piece that is narrower than this, in mm, is laid out as a token.
const MIN_CARD_WIDTH: f64 = 38.0;

/// A `design.toml`.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Design {
    #[serde(skip)]
    pub name: String,
    #[serde(skip, default = "bundled_folder")]
    pub folder: FilePath,
    /// What it is for.
    pub about: String,
    /// Its place among the designs.
    #[serde(default)]
    pub order: u32,
    /// Of `attack`, `health`, `rank`, `suit`, `answer`, `table` and `small`, those that its cards have
    /// a place for.
    #[serde(default)]
    pub parts: Vec<Role>,
    /// Whether cards with no type or colour take many colours, rather than the accent.
    #[serde(default)]
    pub varied: bool,
    pub title_font: String,
    pub title_weight: u16,
    pub text_font: String,
    pub ink: Rgb,
    pub paper: Rgb,
    pub accent: Rgb,
    /// What `red` and the like mean here. Types take these too.
    #[serde(deserialize_with = "in_order")]
    pub colours: IndexMap<String, Rgb>,
}

/// A colour, written as in CSS.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(try_from = "String")]
pub struct Rgb(pub [u8; 3]);

impl TryFrom<String> for Rgb {
    type Error = String;

    fn try_from(text: String) -> std::result::Result<Rgb, String> {
        let colour = text
            .parse::<svgtypes::Color>()
            .map_err(|_| format!("`{text}` is not a colour"))?;
        Ok(Rgb([colour.red, colour.green, colour.blue]))
    }
}

/// Reads a table of colours in the file's order.
fn in_order<'de, D: Deserializer<'de>>(
    table: D,
) -> std::result::Result<IndexMap<String, Rgb>, D::Error> {
    let colour = |(name, value): (String, toml::Value)| {
        Ok((name, value.try_into().map_err(D::Error::custom)?))
    };
    toml::Table::deserialize(table)?
        .into_iter()
        .map(colour)
        .collect()
}

/// A component's design, and what each of its columns is there.
#[derive(Clone, Debug)]
pub struct Styling {
    pub design: Arc<Design>,
    pub columns: Vec<(String, Role)>,
    /// The column that the game itself makes the title. A design's guess names no row, since
    /// records hold the names.
    pub name_column: Option<String>,
    /// Whether the back is the design's.
    pub has_back: bool,
    /// Whether it is a deck of colours and ranks, which has a front of its own kind.
    pub is_shedding: bool,
    /// For a deck of tiles with edges, which has too.
    pub tile: Option<TileColumns>,
}

impl Default for Styling {
    fn default() -> Styling {
        Styling {
            design: Design::plain(),
            columns: Vec::new(),
            name_column: None,
            has_back: false,
            is_shedding: false,
            tile: None,
        }
    }
}

impl Styling {
    /// The first column with this role.
    pub fn column(&self, role: Role) -> Option<&str> {
        self.columns
            .iter()
            .find(|(_, own)| *own == role)
            .map(|(column, _)| column.as_str())
    }

    /// Whether a row shows nothing at all.
    pub fn is_blank(&self, fields: &Fields) -> bool {
        self.shown_cells(fields).next().is_none()
    }

    /// The number that is all a row shows, apart from a colour, if that is so.
    pub fn bare_number(&self, fields: &Fields) -> Option<f64> {
        let mut cells = self
            .shown_cells(fields)
            .filter(|(role, _)| *role != Role::Colour);
        let (_, only) = cells.next()?;
        if cells.next().is_some() {
            return None;
        }
        // Text such as `007` or `+1` is kept as written.
        only.number().filter(|number| {
            *only == Field::Int(*number as i64) || only.to_string() == number.to_string()
        })
    }

    /// A row's cells that are neither blank nor hidden, each with its role.
    fn shown_cells<'a>(&'a self, fields: &'a Fields) -> impl Iterator<Item = (Role, &'a Field)> {
        let cells = self
            .columns
            .iter()
            .filter_map(|(column, role)| Some((*role, fields.get(column)?)));
        cells.filter(|(role, field)| *role != Role::Hidden && !field.is_blank())
    }
}

fn bundled_folder() -> FilePath {
    FilePath::Bundled(FOLDER.into())
}

/// The built-in designs, in their order.
pub fn all() -> &'static [Arc<Design>] {
    static ALL: LazyLock<Vec<Arc<Design>>> = LazyLock::new(|| {
        let folders = bundled_folder()
            .entries()
            .into_iter()
            .map(|name| bundled_folder().join(&name));
        let read = |folder| {
            Arc::new(Design::read(folder, &Files::default()).expect("a built-in design is valid"))
        };
        let mut all: Vec<_> = folders
            .filter(|folder| folder.join(FILE).exists())
            .map(read)
            .collect();
        all.sort_by_key(|design| design.order);
        all
    });
    &ALL
}

impl Design {
    /// The default design.
    pub fn plain() -> Arc<Design> {
        all()
            .iter()
            .find(|design| design.name == DEFAULT)
            .expect("it is built in")
            .clone()
    }

    /// A built-in design, or a folder beside the game.
    fn named(name: &str, game: &Game) -> Result<Arc<Design>> {
        if let Some(design) = all().iter().find(|design| same_name(&design.name, name)) {
            return Ok(design.clone());
        }
        let Ok(file) =
            game.files()
                .find(&format!("{name}/{FILE}"), &[&game.folder()], FileKind::Game)
        else {
            let (code, hint) = if name.contains('/') {
                let hint = format!("a design of your own is a folder with a {FILE}");
                (Code::MissingFile, hint)
            } else {
                let known = all().iter().map(|design| &design.name);
                (Code::InvalidFile, suggest(name, known))
            };
            return Err(Finding::new(code, format!("there is no design `{name}`"))
                .hint(hint)
                .into());
        };
        Design::read(file.parent(), game.files()).map(Arc::new)
    }

    fn read(folder: FilePath, files: &Files) -> Result<Design> {
        let source = files.read_text(&folder.join(FILE), FileKind::Game)?;
        let unreadable = |message: &str, at| {
            let finding =
                Finding::invalid(format!("this design cannot be read: {message}")).at(&at);
            finding.hint("compare it with one that `gamepress new --from` copies")
        };
        let design: Design = toml::from_str(&source.text).map_err(|error| {
            unreadable(
                error.message(),
                error
                    .span()
                    .map_or(source.whole(), |span| source.span(span)),
            )
        })?;
        if design.colours.is_empty() {
            return Err(unreadable("it has no colours", source.whole()).into());
        }
        let name = folder
            .to_string()
            .rsplit(['/', '\\'])
            .next()
            .unwrap_or_default()
            .to_owned();
        Ok(Design {
            name,
            folder,
            ..design
        })
    }

    /// The file of macros that style its parts, as a shared template imports it. One without them
    /// takes plain's.
    pub fn parts_style_file(&self) -> String {
        self.style_file(STYLE_FILE)
    }

    /// The same for the cards of a shedding deck.
    pub fn shedding_style_file(&self) -> String {
        self.style_file(SHEDDING_STYLE_FILE)
    }

    /// The same for maps and tiles.
    pub fn land_style_file(&self) -> String {
        self.style_file(LAND_STYLE_FILE)
    }

    fn style_file(&self, file: &str) -> String {
        match self.folder.join(file) {
            own if !own.exists() => format!("{DEFAULT}/{file}"),
            FilePath::Disk(own) => std::path::absolute(&own)
                .unwrap_or(own)
                .to_string_lossy()
                .into_owned(),
            _ => format!("{}/{file}", self.name),
        }
    }

    pub fn is_built_in(&self) -> bool {
        self.folder.parent() == bundled_folder()
    }

    /// Whether it has a template for the backs of cards. `plain` has none.
    pub fn has_back(&self) -> bool {
        self.folder.join("back.svg").exists()
    }
}

impl Component {
    /// Whether its design lays it out as a card, rather than as a token.
    pub fn is_card_like(&self) -> bool {
        self.size.width.min(self.size.height) >= MIN_CARD_WIDTH
            && matches!(self.shape, Shape::Rectangle | Shape::Rounded)
            && self.kind != ComponentKind::Die
            && self.part.is_none()
    }

    fn is_score_sheet(&self) -> bool {
        self.board().is_some_and(|board| board.sheet.is_some())
    }

    /// The template of its design that draws this side.
    pub fn design_template(&self, side: &str) -> FilePath {
        if let Some(made) = &self.combination
            && (side == "front" || made.has_backs())
        {
            return self.shared_template(&format!("list-{}", made.recipe.name()));
        }
        let name = match (side, self.kind) {
            ("front", ComponentKind::Die | ComponentKind::Spinner) => self.kind.name(),
            ("front", _) if self.board().is_some_and(|board| board.race.is_some()) => "race",
            ("front", _) if self.board().is_some_and(|board| board.map.is_some()) => "map",
            ("front", _) if self.is_score_sheet() => "score-sheet",
            ("front", _) if self.styling.tile.is_some() => "terrain",
            ("front", _) if self.board().is_some() => "board",
            ("front", _) if !self.is_card_like() => "token",
            ("front", _) if self.styling.is_shedding => "shedding",
            _ => side,
        };
        if SHARED_TEMPLATES.contains(&name) {
            self.shared_template(name)
        } else {
            self.styling.design.folder.join(&format!("{name}.svg"))
        }
    }

    /// The template of this name that all designs share, unless its design has its own.
    fn shared_template(&self, name: &str) -> FilePath {
        let file = format!("{name}.svg");
        let own = self.styling.design.folder.join(&file);
        if own.exists() {
            own
        } else {
            bundled_folder().join(&file)
        }
    }

    /// Whether `design` would draw a back for it. An answer needs one in any design.
    fn takes_back_of(&self, design: &Design) -> bool {
        let has_answers = self
            .combination
            .as_deref()
            .is_some_and(Combination::has_backs);
        self.kind == ComponentKind::Deck && (design.has_back() || has_answers)
    }

    /// Puts the design's faces in place of its own. Returns whether it had a front of its own.
    pub fn take_design_faces(&mut self) -> bool {
        let has_back = self.takes_back_of(&self.styling.design);
        Arc::make_mut(&mut self.styling).has_back = has_back;
        self.back = has_back.then(|| (Picture::default(), self.at.clone()));
        self.front.take().is_some()
    }
}

/// Gives the game and each component its design. `--design` wins over the file.
pub(super) fn apply(game: &mut Game, findings: &mut Findings) {
    let chosen = game.selection.design.clone().map(|name| {
        let at = Location::file_named(format!("--design {name}"));
        (name, at)
    });
    // Each design is loaded, and each wrong name reported, once.
    let mut known = HashMap::new();
    let mut find = |named: &Option<(String, Location)>, game: &Game, findings: &mut Findings| {
        let (name, at) = chosen.as_ref().or(named.as_ref())?;
        let read =
            || findings.keep(Design::named(name, game).map_err(|findings| findings.or_at(at)));
        known.entry(name.clone()).or_insert_with(read).clone()
    };
    if let Some(design) = find(&game.design, game, findings) {
        if !game.has_accent {
            game.accent = design.accent.0;
        }
        game.base_design = design;
    }
    for index in 0..game.components.len() {
        let named = find(&game.components[index].design, game, findings);
        let has_back_key = game.is_written(&game.components[index], "back");
        let has_rules = game.rules.engine.is_some();
        let has_size = game.is_written(&game.components[index], "size");
        let has_shape = game.is_written(&game.components[index], "shape");
        let component = &mut game.components[index];
        let design = named.clone().unwrap_or_else(Design::plain);
        let has_back = !has_back_key && component.takes_back_of(&design);
        if has_back {
            component.back = Some((Picture::default(), component.at.clone()));
        }
        if let Some(made) = &component.combination {
            component.styling = Arc::new(Styling {
                design,
                columns: as_small_print(&made.columns),
                has_back,
                ..Styling::default()
            });
            continue;
        }
        let tile = terrain::recognise(component, &design, has_shape, findings);
        if component.is_score_sheet() {
            // A hint is no sentence of rules, so no script is expected to play it.
            let hints = ColumnChoice {
                part: "flavour".into(),
                columns: HINT_COLUMNS.map(String::from).into(),
                at: component.at.clone(),
            };
            component.columns.insert(0, hints);
        }
        // An answer goes on the back, so it needs the design's back to be printed.
        let mut supported = design.parts.clone();
        supported.retain(|role| {
            *role != Role::Answer || has_back && component.layout.sides != Sides::FrontOnly
        });
        if !component.is_card_like() || tile.is_some() {
            supported.retain(|role| !matches!(role, Role::Table | Role::Small));
        } else {
            supported.push(Role::Tag);
        }
        if component.front.is_none() && component.part.is_none() {
            supported.push(Role::Front);
            supported.extend((!has_back_key).then_some(Role::Back));
        }
        let may_shed = component.kind == ComponentKind::Deck
            && component.front.is_none()
            && tile.is_none()
            && component.is_card_like()
            && design.folder.join(SHEDDING_STYLE_FILE).exists();
        let room = Room {
            supported: &supported,
            is_named: named.is_some() || component.is_from_export,
            may_shed,
            has_rules,
        };
        let Assigned {
            columns,
            name_column,
            is_shedding,
        } = assign::assign(component, room, findings);
        if component.front.is_none() {
            require_values(component, &columns, findings);
        }
        let side = |role: Role| {
            let (column, _) = columns.iter().find(|(_, own)| *own == role)?;
            let picture = Picture {
                file: format!(
                    "{{{{ _row[{}] }}}}",
                    serde_json::Value::from(column.as_str())
                ),
                beside_game: true,
                ..Picture::default()
            };
            Some((picture, component.at.clone()))
        };
        let (front, back) = (side(Role::Front), side(Role::Back));
        let has_back = has_back && back.is_none();
        component.front = component.front.take().or(front);
        component.back = back.or(component.back.take());
        component.styling = Arc::new(Styling {
            design,
            columns,
            name_column,
            has_back,
            is_shedding,
            tile,
        });
        race::add_stations(component, has_size);
        map::add_labels(component);
    }
}

pub fn is_heading_of_suits(heading: &str) -> bool {
    headings::meaning(heading).is_some_and(|meaning| meaning.role == Role::Suit)
}

/// What each column is in a list that is to be combined.
pub(super) fn list_roles(list: &Component, findings: &mut Findings) -> Assigned {
    let room = Room {
        supported: &[Role::Answer],
        is_named: true,
        may_shed: false,
        // No sentence is played, but a list's own rules for its text then apply.
        has_rules: true,
    };
    assign::assign(list, room, findings)
}

/// A list's sentences are no rules, so no script is expected to play them.
fn as_small_print(columns: &[(String, Role)]) -> Vec<(String, Role)> {
    let mut columns = columns.to_vec();
    for (_, role) in &mut columns {
        if *role == Role::Text {
            *role = Role::Flavour;
        }
    }
    columns
}

/// A design prints every column that is not hidden, so a broken cell in one is a fault.
pub(super) fn require_values(
    component: &Component,
    columns: &[(String, Role)],
    findings: &mut Findings,
) {
    for (column, _) in columns.iter().filter(|(_, role)| *role != Role::Hidden) {
        let cells = component
            .listed_rows()
            .iter()
            .filter_map(|row| row.fields.get(column));
        let mut faults = cells.filter_map(|cell| cell.checked().err()).flatten();
        let Some(mut first) = faults.next() else {
            continue;
        };
        let others = faults.count();
        if others > 0 {
            first.message += &format!(", and so do {others} more in the column `{column}`");
        }
        let flag = component.flag_for_role(column, Role::Hidden);
        let mend = first.hint.take().unwrap_or_default();
        findings.push(first.hint(format!("{mend}; or print without the column, with {flag}")));
    }
}

impl Game {
    /// Whether the component's table has `key`, even with an empty value.
    fn is_written(&self, component: &Component, key: &str) -> bool {
        let table = self
            .root
            .get(component.kind.name())
            .and_then(|kind| kind.get(&component.name));
        table.is_some_and(|table| table.get(key).is_some())
    }
}
