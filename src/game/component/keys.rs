//! The keys of a deck, a token, a board, a die or a spinner.
//!
//! The comments on the fields are the descriptions in the game file's schema.

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use super::{Overflow, ShapeChoice};
use crate::game::columns::Columns;
use crate::game::combine::CombineKey;
use crate::game::key::{
    AnyTable, Flag, Integer, Key, Length, Name, Named, OneOrMany, Text, Translated, integer_schema,
    key_type, size_schema,
};
use crate::game::part::{BoardLayout, Cells, Links, SPACE_LIMIT};
use crate::game::picture::Picture;
use crate::game::print::{Gap, Marks, Sides};
use crate::game::tree::Located;
use crate::units::PIECE_SIZES;

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[schemars(rename = "component")]
pub struct ComponentKeys {
    /// A size's name, "63x88mm", or one length for a square, a circle or a die's edge. It may hold {{ field }}.
    pub size: Key<PieceSize>,
    /// The line along which the piece is cut. A "standee" folds and stands.
    pub shape: Key<ShapeChoice>,
    /// An SVG template, or a picture that fills the piece. Without it, the design is used.
    pub front: Key<Translated<Picture>>,
    /// The other side. As for `front`, the path may hold {{ field }}.
    pub back: Key<Translated<Picture>>,
    /// This component's look, in place of the game's.
    pub design: Key<Text>,
    /// Which column plays which part in the design, and which to leave off: { title = "Monster", hide = ["Notes"] }.
    pub columns: Key<Columns>,
    /// With "back", a text that does not fit its card goes on to the back.
    pub overflow: Key<Overflow>,
    /// Rows written here: [{ name = "Imp", count = 3 }].
    pub cards: Key<OneOrMany<AnyTable>>,
    /// One row for each combination: { suit = ["sun", "moon"], rank = [1, 2] }.
    pub each: Key<AnyTable>,
    /// Rows from a spreadsheet, a JSON list or a text file.
    pub data: Key<Translated<Text>>,
    /// The name of the worksheet to read from `data`.
    pub sheet: Key<Name>,
    /// One row for each picture that matches, such as "art/*.png", or for each page of a PDF.
    pub images: Key<OneOrMany<Translated<Picture>>>,
    /// Keeps only the rows with these values: { type = "spell" }.
    #[serde(rename = "where")]
    pub filter: Key<AnyTable>,
    /// Copies of each row: a number or an expression. 0 leaves the component out.
    pub count: Key<Copies>,
    /// In a kit: leaves the component out, unless the game gives it rows.
    pub optional: Key<Flag>,
    /// Values that every row gets unless it has its own.
    pub fields: Key<AnyTable>,
    /// Changes to single rows, by name or id: row.Dragon.cost = 7.
    pub row: Key<Named<AnyTable>>,
    /// Makes other cards of the rows, such as "memory", "dominoes" or { as = "bingo", cards = 30 }.
    pub combine: Key<CombineKey>,
    /// Makes a board of the rows: a winding track, cells, a map or a score sheet.
    pub layout: Key<BoardLayout>,
    /// How many numbered spaces a track has, sectors a spinner, or columns a sheet: a number or an expression.
    pub spaces: Key<SpaceCount>,
    /// The [columns, rows] of a grid or hex board.
    pub cells: Key<Cells>,
    /// A map's links: a spreadsheet, or [{ from = "Ash", to = "Elm", length = 2, colour = "red" }].
    pub links: Key<Links>,
    /// The note of each player from which the table fills in a score sheet.
    pub note: Key<Name>,
    /// How many numbered faces a die has: 4, 6, 8, 12 or 20.
    pub faces: Key<Integer<1, 100>>,
    /// Components of one pile are shuffled together, so their backs must match.
    pub pile: Key<Name>,
    /// How backs get behind fronts, in place of `print.sides`.
    pub sides: Key<Sides>,
    /// The space between rectangular pieces, in place of `print.gap`.
    pub gap: Key<Gap>,
    /// How far the art runs past the cut, in place of `print.bleed`.
    pub bleed: Key<Length>,
    /// What shows where to cut, in place of `print.marks`.
    pub marks: Key<Marks>,
}

impl ComponentKeys {
    /// Whether any key lists rows.
    pub fn has_rows(&self) -> bool {
        self.cards.is_set() || self.data.is_set() || self.images.is_set() || self.each.is_set()
    }
}

// These may be expressions, so they are worked out once the rules and the rows are known.
key_type!(PieceSize: Located = |entry: &Located| Ok(entry.clone()), size_schema(PIECE_SIZES));
key_type!(
    SpaceCount: Located = |entry: &Located| Ok(entry.clone()),
    json!({"anyOf": [integer_schema(1..=SPACE_LIMIT), {"type": "string"}]})
);
key_type!(
    Copies: Located = |entry: &Located| Ok(entry.clone()),
    json!({"anyOf": [{"type": "number", "minimum": 0}, {"type": "string"}]})
);
