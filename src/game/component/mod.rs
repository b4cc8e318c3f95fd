//! Decks, tokens, boards, dice and spinners: one model for them all.

mod keys;

use std::sync::Arc;

pub use keys::ComponentKeys;

use super::changes::{first_values, own_name};
use super::columns::ColumnChoice;
use super::design::Styling;
use super::field::{Fields, same_name};
use super::file::FileKeys;
use super::key::{Key, Translated};
use super::part::{self, Part};
use super::picture::Picture;
use super::print::{Layout, Marks};
use super::read::{Choice, choice};
use super::rows::{self, RowContext, RowRequest, Rows};
use super::size::{self, regular};
use super::tree::Located;
use crate::diag::{Finding, Findings, Location, Result};
use crate::files::FilePath;
use crate::units::{POKER, Size};

const STANDEE: Size = Size::new(28.0, 38.0);
/// Room for the scissors between two dice.
const NET_GAP: f64 = 4.0;

choice!(ComponentKind { Deck = "deck", Token = "token", Board = "board", Die = "die", Spinner = "spinner" });
choice!(Shape { Rectangle = "rectangle", Rounded = "rounded", Circle = "circle", Hexagon = "hexagon" });
choice!(
    /// A `Shape`, or a rectangle that folds.
    ShapeWord { Rectangle = "rectangle", Rounded = "rounded", Circle = "circle", Hexagon = "hexagon", Standee = "standee" }
);

/// One physical piece, by its component, row and copy, each counted from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct PieceId {
    pub component: usize,
    pub row: usize,
    pub copy: u32,
}

/// A component that the file has, whether or not it is left out.
pub struct Declared {
    pub kind: ComponentKind,
    pub name: String,
    pub pile: Option<String>,
}

#[derive(Clone, Debug)]
pub struct Component {
    pub kind: ComponentKind,
    pub name: String,
    /// The upright box around the piece: the largest, if its rows differ. A hexagon has corners at the ends of its
    /// longer side. For a die it is an edge, and for a standee the figure.
    pub size: Size,
    pub shape: Shape,
    pub is_standee: bool,
    /// For a die, a spinner or a generated board. `rows` is then the one piece that its own rows lie on.
    pub part: Option<Arc<Part>>,
    /// The file's name may hold Jinja tags. With no front, the design is used.
    pub front: Option<(Picture, Location)>,
    pub back: Option<(Picture, Location)>,
    /// Its own, or else the game's.
    pub design: Option<(String, Location)>,
    /// Its own, and those of the game's that name its columns.
    pub columns: Vec<ColumnChoice>,
    /// The design, read, and what each column is there.
    pub styling: Arc<Styling>,
    /// Each has at least one copy.
    pub rows: Arc<[Row]>,
    /// The name of every field that any row has, or that its spreadsheet has a column for.
    pub field_names: Arc<[String]>,
    /// The spreadsheet's folder, where the pictures that it names may lie.
    pub data_folder: Option<FilePath>,
    pub pile: Option<String>,
    pub layout: Layout,
    pub at: Location,
}

/// One distinct piece.
#[derive(Clone, Debug)]
pub struct Row {
    pub fields: Fields,
    pub count: u32,
    /// Where the component's `size` reads the row.
    pub size: Option<Size>,
    /// Finds this row alone, as `row.KEY` once `quote_key` has spelt it.
    pub key: Arc<str>,
    pub at: Location,
}

impl Row {
    pub(super) fn new(fields: Fields, count: u32, at: Location) -> Row {
        Row {
            fields,
            count,
            size: None,
            key: "#1".into(),
            at,
        }
    }
}

/// The components in the file's order, without those that are left out or cannot be read; and all that it declares.
pub fn read_all(
    file: &FileKeys,
    layout: Layout,
    context: &mut RowContext,
    findings: &mut Findings,
) -> (Vec<Component>, Vec<Declared>) {
    let mut tables = Vec::new();
    for (_, kind) in ComponentKind::ALL {
        let named = file.components(*kind).named();
        tables.extend(named.filter_map(|(name, table)| {
            Some((*kind, name, table.try_read().ok()??, table.at()?.clone()))
        }));
    }
    // TOML groups tables by their first word, so the file's own order is in the line numbers.
    tables.sort_by_key(|(.., at)| at.line().unwrap_or(usize::MAX));
    let mut components = Vec::new();
    let mut declared = Vec::new();
    let mut names = std::collections::HashSet::new();
    for (kind, name, keys, at) in &tables {
        if !names.insert(name) {
            let hint = "rename one: commands and scripts know them by name";
            findings.push(
                Finding::invalid(format!("two components are called `{name}`"))
                    .at(at)
                    .hint(hint),
            );
        }
        components.extend(Component::read(
            *kind, name, keys, at, layout, context, findings,
        ));
        declared.push(Declared {
            kind: *kind,
            name: (*name).into(),
            pile: keys.pile.try_read().unwrap_or_default(),
        });
    }
    components.retain(|component| !component.rows.is_empty());
    (components, declared)
}

impl Component {
    /// `None` if `count = 0` leaves the component out.
    fn read(
        kind: ComponentKind,
        name: &str,
        keys: &ComponentKeys,
        at: &Location,
        layout: Layout,
        context: &mut RowContext,
        findings: &mut Findings,
    ) -> Option<Component> {
        let word = keys.shape.read(findings);
        let is_round = matches!(kind, ComponentKind::Token | ComponentKind::Spinner);
        let shape = match word {
            Some(word) => Shape::named(word.name()).unwrap_or(Shape::Rectangle),
            None if is_round => Shape::Circle,
            None => Shape::Rectangle,
        };
        let is_standee = word == Some(ShapeWord::Standee);
        let mut face = |key: &Key<Translated<Picture>>| {
            key.pick(context.language)
                .read(findings)
                .zip(key.at().cloned())
        };
        let front = face(&keys.front);
        let back = face(&keys.back).filter(|(picture, _)| !picture.file.is_empty());
        let pile = keys.pile.read(findings);
        let mut layout =
            layout.overridden((&keys.sides, &keys.gap, &keys.bleed, &keys.marks), findings);
        if kind == ComponentKind::Die && layout.marks == Marks::Crop {
            layout = Layout {
                marks: Marks::Outline,
                gap: layout.gap.max(NET_GAP),
                ..layout
            };
        }
        let design = keys.design.located(findings);
        let columns = keys.columns.read(findings).unwrap_or_default();
        findings.extend(of_no_use(kind, keys, is_standee));
        let own_picture = Picture {
            file: format!("{{{{ {} }}}}", rows::IMAGE_FIELD),
            ..Picture::default()
        };
        // A spinner's or a board's pictures lie on its sectors or spaces.
        let are_faces = kind != ComponentKind::Spinner && !keys.layout.is_set();
        let mut component = Component {
            kind,
            name: name.into(),
            size: match kind {
                _ if is_standee => STANDEE,
                ComponentKind::Deck => POKER,
                ComponentKind::Token => regular(shape, 25.0),
                _ => regular(shape, 190.0),
            },
            shape,
            is_standee,
            part: None,
            front: front
                .or_else(|| Some((own_picture, keys.images.at().filter(|_| are_faces)?.clone()))),
            back,
            design,
            columns,
            styling: Arc::default(),
            rows: Arc::default(),
            field_names: Arc::default(),
            data_folder: None,
            pile,
            layout,
            at: at.clone(),
        };
        let filled = findings.keep(component.fill(keys, context))?;
        findings.extend(filled);
        Some(component)
    }

    /// Reads the rows, and the size that may follow them. A wrong size leaves the default, and is returned.
    fn fill(&mut self, keys: &ComponentKeys, context: &mut RowContext) -> Result<Findings> {
        let changes = keys.row.try_read()?;
        let mut findings = Findings::default();
        let request = || RowRequest {
            name: &self.name,
            at: &self.at,
            count: keys.count.entry(),
            unlisted: vec![Fields::default()],
            changes: changes.iter().flat_map(Located::entries).collect(),
        };
        let mut used = Vec::new();
        let mut draft = None;
        if !rows::is_left_out(keys, &context.names) {
            draft = part::draft(self.kind, keys, request(), context)?;
            let rows = match &mut draft {
                Some(draft) => {
                    self.size = draft.default_size;
                    used = std::mem::take(&mut draft.used);
                    let rows = vec![rows::whole_piece(keys, &self.at, context)?];
                    let Rows {
                        field_names,
                        data_folder,
                        ..
                    } = &draft.rows;
                    Rows {
                        rows,
                        field_names: field_names.clone(),
                        data_folder: data_folder.clone(),
                    }
                }
                None => rows::read(keys, request(), context)?,
            };
            self.rows = rows.rows.into();
            self.field_names = rows.field_names.into_iter().collect();
            self.data_folder = rows.data_folder;
        }
        if let Some(size) = keys.size.entry() {
            let columns = size::columns_in(
                size,
                if draft.is_some() {
                    &[]
                } else {
                    &self.field_names
                },
            );
            let found = match &columns[..] {
                [] if self.rows.is_empty() => {
                    size::read(size, self.shape, &context.names).or(Ok(self.size))
                }
                [] => size::read(size, self.shape, &context.names),
                _ => size::read_each(
                    size,
                    &columns,
                    (self.shape, self.size),
                    &context.names,
                    Arc::make_mut(&mut self.rows),
                ),
            };
            self.size = findings.keep(found).unwrap_or(self.size);
            used.extend(columns);
        }
        if let Some(draft) = draft {
            self.part = Some(Arc::new(
                draft.finish(self, keys.size.at().unwrap_or(&self.at))?,
            ));
        }
        used.retain(|column| {
            self.field_names
                .iter()
                .any(|known| same_name(known, column))
        });
        if !used.is_empty() {
            self.columns.insert(
                0,
                ColumnChoice {
                    part: "hide".into(),
                    columns: used,
                    at: self.at.clone(),
                },
            );
        }
        Ok(findings)
    }

    pub fn size_of(&self, row: usize) -> Size {
        self.rows[row].size.unwrap_or(self.size)
    }

    /// Itself at the size of one row's paper, which is all that sheets and exports need to know.
    pub fn as_cut(&self, row: usize) -> Component {
        Component {
            size: self.cut_size(row),
            ..self.clone()
        }
    }

    /// As `shape` in the game file.
    pub fn shape_name(&self) -> &'static str {
        if self.is_standee {
            ShapeWord::Standee.name()
        } else {
            self.shape.name()
        }
    }

    /// Counting copies.
    pub fn pieces(&self) -> usize {
        self.rows.iter().map(|row| row.count as usize).sum()
    }

    /// What a person would call one of the rows: its name, else its first few values, else the component's name.
    pub fn row_name(&self, index: usize) -> String {
        if self.part.is_some() {
            self.name.clone()
        } else {
            self.listed_name(index)
        }
    }

    /// The same for one of `listed_rows`.
    pub fn listed_name(&self, index: usize) -> String {
        let rows = self.listed_rows();
        let fields = &rows[index].fields;
        let chosen = self
            .styling
            .name_column
            .as_ref()
            .filter(|_| self.front.is_none());
        let title = chosen
            .and_then(|column| fields.get(column))
            .filter(|title| !title.is_blank());
        let name = match title.map(ToString::to_string).or_else(|| own_name(fields)) {
            Some(name) => name,
            None if rows.len() == 1 => self.name.clone(),
            None if self.board().is_some() => (index + 1).to_string(),
            None => first_values(fields),
        };
        let name: String = name
            .split_whitespace()
            .collect::<Vec<_>>()
            .join(" ")
            .chars()
            .take(60)
            .collect();
        if name.is_empty() {
            format!("{} {}", self.name, index + 1)
        } else {
            name
        }
    }
}

/// The keys that a die or a standee would otherwise ignore.
fn of_no_use(kind: ComponentKind, keys: &ComponentKeys, is_standee: bool) -> Vec<Finding> {
    let is_die = kind == ComponentKind::Die;
    let is_part = is_die || kind == ComponentKind::Spinner || keys.layout.is_set();
    let faults = [
        (
            keys.back.at(),
            is_die,
            "a die has no back",
            "give each face a row; `front` draws them all",
        ),
        (
            keys.shape.at(),
            is_die,
            "a die's shape follows its faces",
            "write `faces = 8`, or give it 4, 6, 8, 12 or 20 rows",
        ),
        (
            keys.shape.at(),
            is_standee && is_part && !is_die,
            "this cannot be a standee",
            "make a [token.NAME] of it",
        ),
    ];
    let found = faults.into_iter().filter(|(_, is_wrong, ..)| *is_wrong);
    found
        .filter_map(|(at, _, message, hint)| Some(Finding::invalid(message).at(at?).hint(hint)))
        .collect()
}
