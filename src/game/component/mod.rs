//! Decks, tokens, boards, dice and spinners: one model for them all.
//!
//! A component is a list of distinct `Row`s, each with a number of copies. A die, a spinner or a
//! generated board has one row, and keeps the rows that the user wrote in its `part`.

mod keys;

use std::collections::HashSet;
use std::sync::Arc;

pub use keys::ComponentKeys;

use super::changes::{first_values, own_name};
use super::columns::ColumnChoice;
use super::combine::Combination;
use super::design::Styling;
use super::field::{Fields, one_line, same_name};
use super::file::FileKeys;
use super::images;
use super::key::{Key, Translated};
use super::kit::Renames;
use super::part::{self, Part, PartDraft};
use super::picture::Picture;
use super::print::{Marks, Print, PrintLayout};
use super::read::{Choice, choice};
use super::rows::{self, RowContext, RowRequest};
use super::size::{self, regular};
use super::spreadsheet::HeadingRow;
use super::tree::Located;
use crate::diag::{Finding, Findings, Location, Result};
use crate::files::{FilePath, is_export};
use crate::units::{POKER, Size};

// Default sizes, in millimetres.
const STANDEE: Size = Size::new(28.0, 38.0);
const TOKEN_WIDTH: f64 = 25.0;
const BOARD_WIDTH: f64 = 190.0;
/// The longest name of a row in messages and records.
const MAX_NAME_CHARS: usize = 60;
/// Room for the scissors between two dice.
const NET_GAP: f64 = 4.0;

choice!(ComponentKind {
    Deck = "deck",
    Token = "token",
    Board = "board",
    Die = "die",
    Spinner = "spinner",
});
choice!(
    /// What becomes of a text that does not fit.
    Overflow { Error = "error", Back = "back" }
);
choice!(Shape {
    Rectangle = "rectangle",
    Rounded = "rounded",
    Circle = "circle",
    Hexagon = "hexagon",
});
choice!(
    /// What `shape` takes: a `Shape`, or a rectangle that folds.
    ShapeChoice {
        Rectangle = "rectangle",
        Rounded = "rounded",
        Circle = "circle",
        Hexagon = "hexagon",
        Standee = "standee",
    }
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

/// One `[deck.NAME]`, `[token.NAME]`, `[board.NAME]`, `[die.NAME]` or `[spinner.NAME]`.
#[derive(Clone, Debug)]
pub struct Component {
    pub kind: ComponentKind,
    pub name: String,
    /// The upright box around the piece: the largest, if its rows differ. A hexagon has corners at
    /// the ends of its longer side. For a die it is an edge, and for a standee the figure.
    pub size: Size,
    pub shape: Shape,
    pub is_standee: bool,
    /// For a die, a spinner or a generated board. `rows` is then the one piece that its own rows
    /// lie on.
    pub part: Option<Arc<Part>>,
    /// For a deck whose `rows` are made from a list.
    pub combination: Option<Arc<Combination>>,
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
    pub heading_row: HeadingRow,
    /// Whether its rows come from JSON or a text file, whose readers put `_` before bookkeeping.
    pub is_from_export: bool,
    pub overflow: Overflow,
    /// Components of one pile are shuffled together.
    pub pile: Option<String>,
    pub layout: PrintLayout,
    pub at: Location,
}

/// One distinct piece.
#[derive(Clone, Debug)]
pub struct Row {
    pub fields: Fields,
    pub count: u32,
    /// The last so many of `count` are the players' own under a kit, and start in the box.
    pub set_aside: u32,
    /// Its own size, if the component's `size` names a column.
    pub size: Option<Size>,
    /// Finds this row alone, as `row.KEY` once `quote_key` has spelt it.
    pub key: Arc<str>,
    /// The cells and options that its cells name, as in `{{ draw }}`.
    pub quoted: Vec<String>,
    /// The cells that name others, as they are written.
    pub written: Fields,
    pub at: Location,
}

impl Row {
    pub(super) fn new(fields: Fields, count: u32, at: Location) -> Row {
        Row {
            fields,
            count,
            set_aside: 0,
            size: None,
            key: "#1".into(),
            quoted: Vec::new(),
            written: Fields::default(),
            at,
        }
    }
}

/// The components in the file's order, without those that are left out or cannot be read; and all
/// that it declares.
pub fn read_all(
    file: &FileKeys,
    print: &Print,
    context: &mut RowContext,
    findings: &mut Findings,
) -> (Vec<Component>, Vec<Declared>) {
    let mut tables = Vec::new();
    for (_, kind) in ComponentKind::ALL {
        let named = file.components(*kind).named();
        for (name, table) in named {
            // `file::check_all` reports an entry that is no table.
            if let (Ok(Some(keys)), Some(at)) = (table.try_read(), table.at()) {
                tables.push((*kind, name, keys, at.clone()));
            }
        }
    }
    // TOML groups tables by their first word, so the file's own order is in the line numbers.
    // A kit's components come first, in the kit's order.
    tables.sort_by_key(|(kind, name, _, at)| {
        let in_kit = context.kit.and_then(|kit| kit.position(*kind, name));
        (
            in_kit.unwrap_or(usize::MAX),
            at.line().unwrap_or(usize::MAX),
        )
    });
    let mut components = Vec::new();
    let mut declared = Vec::new();
    let mut names = HashSet::new();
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
            *kind, name, keys, at, print, context, findings,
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
    /// `None` if its rows cannot be read. One that `count = 0` leaves out has no rows.
    fn read(
        kind: ComponentKind,
        name: &str,
        keys: &ComponentKeys,
        at: &Location,
        print: &Print,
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
        let is_standee = word == Some(ShapeChoice::Standee);
        let mut face = |key: &Key<Translated<Picture>>| {
            key.pick(context.language)
                .read(findings)
                .zip(key.at().cloned())
        };
        let front = face(&keys.front);
        let back = face(&keys.back).filter(|(picture, _)| !picture.file.is_empty());
        let pile = keys.pile.read(findings);
        // `kit::leave_out_optional` has acted on this, and only a wrong value is left to report.
        keys.optional.read(findings);
        let mut layout =
            print
                .layout
                .overridden(&keys.sides, &keys.gap, &keys.bleed, &keys.marks, findings);
        // A net cannot be cut out by crop marks.
        if kind == ComponentKind::Die && layout.marks == Marks::Crop {
            layout.marks = Marks::Outline;
            layout.gap = layout.gap.map(|gap| gap.max(NET_GAP));
        }
        let design = keys.design.located(findings);
        let columns = keys.columns.read(findings).unwrap_or_default();
        findings.extend(unusable_keys(kind, keys, is_standee));
        let mut component = Component {
            kind,
            name: name.into(),
            size: match kind {
                _ if is_standee => STANDEE,
                ComponentKind::Deck => POKER,
                ComponentKind::Token => regular(shape, TOKEN_WIDTH),
                _ => regular(shape, BOARD_WIDTH),
            },
            shape,
            is_standee,
            part: None,
            combination: None,
            front: front.or_else(|| front_from_images(kind, keys)),
            back,
            design,
            columns,
            styling: Arc::default(),
            rows: Arc::default(),
            field_names: Arc::default(),
            data_folder: None,
            heading_row: HeadingRow::Written,
            is_from_export: keys
                .data
                .pick(context.language)
                .entry()
                .is_some_and(|data| data.text().is_ok_and(|name| is_export(&name))),
            overflow: keys.overflow.read(findings).unwrap_or(Overflow::Error),
            pile,
            layout,
            at: at.clone(),
        };
        let precut = print.precut.filter(|_| !is_standee);
        if let Some((size, shape)) = precut.and_then(|precut| precut.default_for(kind))
            && !keys.size.is_set()
        {
            component.size = size;
            component.shape = word.map_or(shape, |_| component.shape);
        }
        let filled = findings.keep(component.fill(keys, context))?;
        if let Some(precut) = precut.filter(|_| component.part.is_none()) {
            component.size = precut.snapped(component.size);
        }
        findings.extend(filled);
        Some(component)
    }

    /// Reads the rows, and the size that may follow them. A wrong size leaves the default, and its
    /// findings are returned.
    fn fill(&mut self, keys: &ComponentKeys, context: &mut RowContext) -> Result<Findings> {
        let mut draft = self.read_rows(keys, context)?;
        let mut findings = Findings::default();
        // The columns that shape the component, which a design need not print.
        let mut used = match &mut draft {
            Some(draft) => std::mem::take(&mut draft.used),
            None => Vec::new(),
        };

        if let Some(size) = keys.size.entry() {
            // A part is one piece, so its size cannot follow its rows.
            let columns = if draft.is_some() {
                Vec::new()
            } else {
                size::columns_in(size, &self.field_names)
            };
            let found = self.read_size(size, &columns, &context.names);
            self.size = findings.keep(found).unwrap_or(self.size);
            used.extend(columns);
        } else if images::are_pieces(self.kind, keys) && !keys.front.is_set() {
            images::size_by_pages(self, context);
        }
        // A column that is nothing but the number of copies need not be printed on each.
        used.extend(
            keys.count
                .entry()
                .and_then(|count| count.text().ok())
                .filter(|_| self.data_folder.is_some()),
        );
        if let Some(draft) = draft {
            let part = draft.finish(self, keys.size.at().unwrap_or(&self.at))?;
            self.part = Some(Arc::new(part));
        }

        if images::are_pieces(self.kind, keys) {
            used.push(images::BACK_FIELD.into());
        }
        used.retain(|column| {
            self.field_names
                .iter()
                .any(|known| same_name(known, column))
        });
        if !used.is_empty() {
            let hidden = ColumnChoice {
                part: "hide".into(),
                columns: used,
                at: self.at.clone(),
            };
            self.columns.insert(0, hidden);
        }
        Ok(findings)
    }

    /// Sets the rows, unless the component is left out. For a part, returns the draft that holds
    /// its listed rows.
    fn read_rows(
        &mut self,
        keys: &ComponentKeys,
        context: &mut RowContext,
    ) -> Result<Option<PartDraft>> {
        let changes = keys.row.try_read()?;
        if rows::is_left_out(keys, &context.names) {
            return Ok(None);
        }
        let request = || RowRequest {
            name: &self.name,
            at: &self.at,
            count: keys.count.entry(),
            unlisted: vec![Fields::default()],
            changes: changes.iter().flat_map(Located::entries).collect(),
            takes_backs: images::are_pieces(self.kind, keys),
        };
        if let Some(draft) = part::draft(self.kind, keys, request(), context)? {
            self.size = draft.default_size;
            self.rows = Arc::new([rows::whole_piece(keys, &self.at, context)?]);
            self.field_names = draft.rows.field_names.iter().cloned().collect();
            self.data_folder = draft.rows.data_folder.clone();
            self.heading_row = draft.rows.heading_row;
            self.rename_columns(&draft.rows.renames);
            return Ok(Some(draft));
        }
        let rows = rows::read(keys, request(), context)?;
        self.rows = rows.rows.into();
        self.field_names = rows.field_names.into_iter().collect();
        self.data_folder = rows.data_folder;
        self.heading_row = rows.heading_row;
        self.rename_columns(&rows.renames);
        Ok(None)
    }

    /// Lets `columns` name a column by its heading, though a kit reads it under another name.
    fn rename_columns(&mut self, renames: &Renames) {
        for column in self
            .columns
            .iter_mut()
            .flat_map(|choice| &mut choice.columns)
        {
            *column = renames.name(column);
        }
    }

    /// Reads `size`, for each row if it names any `columns`.
    fn read_size(&mut self, size: &Located, columns: &[String], names: &Fields) -> Result<Size> {
        if !columns.is_empty() {
            let rows = Arc::make_mut(&mut self.rows);
            return size::read_each(size, columns, self.shape, self.size, names, rows);
        }
        match size::read(size, self.shape, names) {
            // The size may name a column of the rows that were left out.
            Err(_) if self.rows.is_empty() => Ok(self.size),
            result => result,
        }
    }

    /// The size of one row's piece.
    pub fn size_of(&self, row: usize) -> Size {
        self.rows[row].size.unwrap_or(self.size)
    }

    /// A copy whose `size` is one row's `cut_size`, which is all that sheets and exports need to
    /// know.
    pub fn as_cut(&self, row: usize) -> Component {
        Component {
            size: self.cut_size(row),
            ..self.clone()
        }
    }

    /// As `shape` in the game file.
    pub fn shape_name(&self) -> &'static str {
        if self.is_standee {
            ShapeChoice::Standee.name()
        } else {
            self.shape.name()
        }
    }

    /// The number of physical pieces, counting copies.
    pub fn pieces(&self) -> usize {
        self.rows.iter().map(|row| row.count as usize).sum()
    }

    /// What a person would call one of the rows: its name, else its first few values, else the
    /// component's name.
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
            .filter(|_| self.is_designed());
        let title = chosen
            .and_then(|column| fields.get(column))
            .filter(|title| !title.is_blank());
        let name = match title.map(ToString::to_string).or_else(|| own_name(fields)) {
            Some(name) => name,
            None if rows.len() == 1 => self.name.clone(),
            None if self.board().is_some() => (index + 1).to_string(),
            None => first_values(fields),
        };
        let name: String = one_line(&name).chars().take(MAX_NAME_CHARS).collect();
        if name.is_empty() {
            format!("{} {}", self.name, index + 1)
        } else {
            name
        }
    }
}

/// The front of a component whose rows come from `images`: each row's own picture.
fn front_from_images(kind: ComponentKind, keys: &ComponentKeys) -> Option<(Picture, Location)> {
    // A spinner's or a board's pictures lie on its sectors or spaces instead.
    if kind == ComponentKind::Spinner || keys.layout.is_set() || keys.combine.is_set() {
        return None;
    }
    let at = keys.images.at()?;
    let picture = Picture {
        file: format!("{{{{ {} }}}}", rows::IMAGE_FIELD),
        ..Picture::default()
    };
    Some((picture, at.clone()))
}

/// Reports the keys that a die or a standee would otherwise ignore.
fn unusable_keys(kind: ComponentKind, keys: &ComponentKeys, is_standee: bool) -> Findings {
    let mut findings = Findings::default();
    if kind == ComponentKind::Die {
        let hint = "give each face a row; `front` draws them all";
        keys.back.forbid("a die has no back", hint, &mut findings);
        let hint = "write `faces = 8`, or give it 4, 6, 8, 12 or 20 rows";
        keys.shape
            .forbid("a die's shape follows its faces", hint, &mut findings);
    } else if is_standee && (kind == ComponentKind::Spinner || keys.layout.is_set()) {
        let hint = "make a [token.NAME] of it";
        keys.shape
            .forbid("this cannot be a standee", hint, &mut findings);
    }
    findings
}
