//! Decks, tokens and boards: one model for all three.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use super::columns::{ColumnChoice, Columns};
use super::design::{Role, Styling};
use super::field::{Field, Fields};
use super::file::FileKeys;
use super::jinja;
use super::key::{AnyTable, Key, Length, Many, Name, Text, Translated, key_type, size_schema};
use super::picture::Picture;
use super::print::{Layout, Marks, Sides};
use super::read::{Choice, choice};
use super::rows::{self, RowContext};
use super::tree::{Located, Value};
use crate::diag::{Finding, Findings, Location, Result};
use crate::files::FilePath;
use crate::units::{PIECE_SIZES, POKER, Size};

choice!(ComponentKind { Deck = "deck", Token = "token", Board = "board" });
choice!(Shape { Rectangle = "rectangle", Rounded = "rounded", Circle = "circle", Hexagon = "hexagon" });

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[schemars(rename = "component")]
pub struct ComponentKeys {
    /// A size's name, "63x88mm", or one length for a square or circle.
    size: Key<PieceSize>,
    /// The line along which the piece is cut.
    shape: Key<Shape>,
    /// An SVG template, or a picture that fills the piece. Without it, the design is used.
    pub front: Key<Translated<Picture>>,
    /// The other side. As for `front`, the path may hold {{ field }}.
    pub back: Key<Translated<Picture>>,
    /// This component's look, in place of the game's.
    design: Key<Text>,
    /// Which column plays which part in the design, and which to leave off: { title = "Monster", hide = ["Notes"] }.
    pub columns: Key<Columns>,
    /// Rows written here: [{ name = "Imp", count = 3 }].
    pub cards: Key<Many<AnyTable>>,
    /// One row for each combination: { suit = ["sun", "moon"], rank = [1, 2] }.
    pub each: Key<AnyTable>,
    /// Rows from a spreadsheet.
    pub data: Key<Translated<Text>>,
    /// The name of the worksheet to read from `data`.
    pub sheet: Key<Name>,
    /// One row for each picture that matches, such as "art/*.png".
    pub images: Key<Many<Translated<Picture>>>,
    /// Keeps only the rows with these values: { type = "spell" }.
    #[serde(rename = "where")]
    pub filter: Key<AnyTable>,
    /// Copies of each row: a number or an expression. 0 leaves the component out.
    pub count: Key<Copies>,
    /// Values that every row gets unless it has its own.
    pub fields: Key<AnyTable>,
    /// Components of one pile are shuffled together, so their backs must match.
    pile: Key<Name>,
    /// How backs get behind fronts, in place of `print.sides`.
    sides: Key<Sides>,
    /// The space between rectangular pieces, in place of `print.gap`.
    gap: Key<Length>,
    /// How far the art runs past the cut, in place of `print.bleed`.
    bleed: Key<Length>,
    /// What shows where to cut, in place of `print.marks`.
    marks: Key<Marks>,
}

// These may be expressions, so they are worked out once the rules and the rows are known.
key_type!(PieceSize: Located = |entry: &Located| Ok(entry.clone()), size_schema(PIECE_SIZES));
key_type!(
    Copies: Located = |entry: &Located| Ok(entry.clone()),
    json!({"anyOf": [{"type": "number", "minimum": 0}, {"type": "string"}]})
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
    /// The upright box around the piece as cut. A hexagon has corners at the ends of its longer side.
    pub size: Size,
    pub shape: Shape,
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
    pub rows: Vec<Row>,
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
    pub at: Location,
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
        tables.extend(
            named.filter_map(|(name, table)| Some((*kind, name, table.try_read().ok()??, table.at()?.clone()))),
        );
    }
    // TOML groups tables by their first word, so the file's own order is in the line numbers.
    tables.sort_by_key(|(.., at)| at.line().unwrap_or(usize::MAX));
    let (mut components, mut declared) = (Vec::new(), Vec::new());
    let mut names = std::collections::HashSet::new();
    for (kind, name, keys, at) in &tables {
        if !names.insert(name) {
            let hint = "rename one: commands and scripts know them by name";
            findings.push(Finding::invalid(format!("two components are called `{name}`")).at(at).hint(hint));
        }
        components.extend(Component::read(*kind, name, keys, at, layout, context, findings));
        declared.push(Declared { kind: *kind, name: (*name).into(), pile: keys.pile.try_read().unwrap_or_default() });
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
        let default_shape = if kind == ComponentKind::Token { Shape::Circle } else { Shape::Rectangle };
        let shape = keys.shape.read(findings).unwrap_or(default_shape);
        let size = keys.size.entry().and_then(|size| findings.keep(read_size(size, shape, context)));
        let mut face =
            |key: &Key<Translated<Picture>>| key.pick(context.language).read(findings).zip(key.at().cloned());
        let front = face(&keys.front);
        let back = face(&keys.back).filter(|(picture, _)| !picture.file.is_empty());
        let pile = keys.pile.read(findings);
        let layout = layout.overridden((&keys.sides, &keys.gap, &keys.bleed, &keys.marks), findings);
        let (design, columns) = (keys.design.located(findings), keys.columns.read(findings).unwrap_or_default());
        let rows = findings.keep(rows::read(keys, at, context))??;
        let own_picture = Picture { file: format!("{{{{ {} }}}}", rows::IMAGE_FIELD), ..Picture::default() };
        Some(Component {
            kind,
            name: name.into(),
            size: size.unwrap_or(match kind {
                ComponentKind::Deck => POKER,
                ComponentKind::Token => regular(shape, 25.0),
                ComponentKind::Board => regular(shape, 190.0),
            }),
            shape,
            front: front.or_else(|| Some((own_picture, keys.images.at()?.clone()))),
            back,
            design,
            columns,
            styling: Arc::default(),
            rows: rows.rows,
            field_names: rows.field_names.into(),
            data_folder: rows.data_folder,
            pile,
            layout,
            at: at.clone(),
        })
    }

    /// Counting copies.
    pub fn pieces(&self) -> usize {
        self.rows.iter().map(|row| row.count as usize).sum()
    }

    /// What a person would call one of the rows: its name, else its first few values, else the component's name.
    pub fn row_name(&self, index: usize) -> String {
        let fields = &self.rows[index].fields;
        let chosen = self.styling.column(Role::Title).filter(|_| self.front.is_none());
        let named = (chosen.into_iter().chain(["name", "title", "card name", "card"]))
            .find_map(|key| fields.get(key).filter(|name| !name.is_blank()));
        let name = match named {
            Some(name) => name.to_string(),
            None if self.rows.len() == 1 => self.name.clone(),
            None => {
                let values = fields.iter().map(|(_, field)| field).filter(|field| !field.is_blank());
                let telling = values.filter(|field| !matches!(field, Field::List(_) | Field::Table(_)));
                telling.take(2).map(Field::to_string).collect::<Vec<_>>().join(" ")
            }
        };
        let name: String = name.split_whitespace().collect::<Vec<_>>().join(" ").chars().take(60).collect();
        if name.is_empty() { format!("{} {}", self.name, index + 1) } else { name }
    }
}

fn read_size(entry: &Located, shape: Shape, context: &RowContext) -> Result<Size> {
    let size = match &entry.value {
        Value::Text(text) if text.contains("{{") => {
            let text = jinja::render_text(text, &context.names).map_err(|findings| findings.or_at(&entry.at))?;
            Located { value: Value::Text(text), at: entry.at.clone() }.size(PIECE_SIZES)?
        }
        _ => entry.size(PIECE_SIZES)?,
    };
    Ok(if size.width == size.height { regular(shape, size.width) } else { size })
}

/// The box around a square, circle or regular hexagon whose longest reach is `width`.
fn regular(shape: Shape, width: f64) -> Size {
    Size::new(width, if shape == Shape::Hexagon { width * 3f64.sqrt() / 2.0 } else { width })
}
