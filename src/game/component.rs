//! Decks, tokens and boards: one model for all three.

use std::sync::Arc;

use super::field::{Field, Fields};
use super::jinja;
use super::picture::Picture;
use super::print::Layout;
use super::read::choice;
use super::rows::{self, RowContext};
use super::tree::{Node, Value};
use crate::diag::{Findings, Location, Result};
use crate::files::FilePath;
use crate::units::{PIECE_SIZES, POKER, Size};

choice!(ComponentKind { Deck = "deck", Token = "token", Board = "board" });
choice!(Shape { Rectangle = "rectangle", Rounded = "rounded", Circle = "circle", Hexagon = "hexagon" });

#[derive(Clone, Debug)]
pub struct Component {
    pub kind: ComponentKind,
    pub name: String,
    /// The upright box around the piece as cut. A hexagon has corners at the ends of its longer side.
    pub size: Size,
    pub shape: Shape,
    /// The file's name may hold Jinja tags. With no front, the built-in template is used.
    pub front: Option<(Picture, Location)>,
    pub back: Option<(Picture, Location)>,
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

impl Component {
    /// `None` if `count = 0` leaves the component out.
    pub(super) fn read(
        kind: ComponentKind,
        name: &str,
        table: &Node,
        layout: Layout,
        context: &mut RowContext,
        findings: &mut Findings,
    ) -> Option<Component> {
        let default_shape = if kind == ComponentKind::Token { Shape::Circle } else { Shape::Rectangle };
        let shape = table.key("shape", findings, Node::choice).unwrap_or(default_shape);
        let size = table.key("size", findings, |node| read_size(node, shape, context));
        let face = |node: &Node| Ok((Picture::read(context.language.pick(node))?, node.at.clone()));
        let front = table.key("front", findings, face);
        let back = table.key("back", findings, face).filter(|(picture, _)| !picture.file.is_empty());
        let pile = table.key("pile", findings, Node::text);
        let layout = layout.overridden(table, findings);
        let rows = findings.keep(rows::read(table, context))??;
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
            front: front.or_else(|| Some((own_picture, table.get("images")?.at.clone()))),
            back,
            rows: rows.rows,
            field_names: rows.field_names.into(),
            data_folder: rows.data_folder,
            pile,
            layout,
            at: table.at.clone(),
        })
    }

    /// Counting copies.
    pub fn pieces(&self) -> usize {
        self.rows.iter().map(|row| row.count as usize).sum()
    }

    /// What a person would call one of the rows: its name, else its first few values, else the component's name.
    pub fn row_name(&self, index: usize) -> String {
        let fields = &self.rows[index].fields;
        let named = ["name", "title", "card name", "card"]
            .iter()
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

fn read_size(node: &Node, shape: Shape, context: &RowContext) -> Result<Size> {
    let size = match &node.value {
        Value::Text(text) if text.contains("{{") => {
            let text = jinja::render_text(text, &context.names).map_err(|findings| findings.or_at(&node.at))?;
            Node { value: Value::Text(text), at: node.at.clone() }.size(PIECE_SIZES)?
        }
        _ => node.size(PIECE_SIZES)?,
    };
    Ok(if size.width == size.height { regular(shape, size.width) } else { size })
}

/// The box around a square, circle or regular hexagon whose longest reach is `width`.
fn regular(shape: Shape, width: f64) -> Size {
    Size::new(width, if shape == Shape::Hexagon { width * 3f64.sqrt() / 2.0 } else { width })
}
