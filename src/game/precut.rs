//! Pre-cut sheets of cards or labels, which fix the size of the pieces and their places.

use schemars::JsonSchema;
use serde::Deserialize;

use super::component::{ComponentKind, Shape};
use super::file::check;
use super::key::{Key, integer_schema, key_type, length_schema, list_schema, names, size_schema};
use super::print::{Gap, PlainPaper};
use super::tree::Located;
use crate::diag::{Finding, Findings, Result};
use crate::units::{A4, LETTER, PIECE_SIZES, Size, rounded};

/// The most columns or rows.
const MAX_COUNT: u32 = 100;
/// Packets give rounded sizes, so one that is this near, in mm, means the sheet's.
const SIZE_TOLERANCE: f64 = 0.5;

/// A sheet whose pieces are already cut, in millimetres. Pairs are [across, down].
#[derive(Clone, Copy, Debug)]
pub struct Precut {
    /// As on the packet. A sheet that the game describes has none.
    pub name: Option<&'static str>,
    pub paper: Size,
    /// As it lies on the upright page.
    pub piece: Size,
    pub is_round: bool,
    /// Whether the pieces peel off a liner, which cannot be printed on.
    pub is_sticky: bool,
    pub counts: [usize; 2],
    pub gap: [f64; 2],
    /// The first piece's top left corner. Without it, the pieces are centred.
    corner: Option<[f64; 2]>,
}

/// The sheets that `print.paper` takes by name. Every one is centred on its paper.
///
/// Each agrees with LibreOffice's `labels.xml` and with the templates of gLabels to half a
/// millimetre. Where gLabels lacks a sheet or differs (5160, 5389, 8387, C32011 and L7163), another
/// program's table bears LibreOffice out.
const SHEETS: &[Precut] = &[
    cards("Avery 5371", LETTER, [88.9, 50.8], [2, 5], [0.0, 0.0]),
    cards("Avery 8371", LETTER, [88.9, 50.8], [2, 5], [0.0, 0.0]),
    cards("Avery 5388", LETTER, [127.0, 76.2], [1, 3], [0.0, 0.0]),
    cards("Avery 5389", LETTER, [152.4, 101.6], [1, 2], [0.0, 0.0]),
    cards("Avery 8387", LETTER, [107.95, 139.7], [2, 2], [0.0, 0.0]),
    labels("Avery 5160", LETTER, [66.675, 25.4], [3, 10], [3.175, 0.0]),
    labels("Avery 5163", LETTER, [101.6, 50.8], [2, 5], [4.7625, 0.0]),
    labels("Avery 5164", LETTER, [101.6, 84.667], [2, 3], [4.7625, 0.0]),
    labels("Avery 5168", LETTER, [88.9, 127.0], [2, 2], [12.7, 0.0]),
    labels(
        "Avery 5395",
        LETTER,
        [85.725, 59.267],
        [2, 4],
        [9.525, 4.233],
    ),
    cards("Avery C32011", A4, [85.0, 54.0], [2, 5], [10.0, 0.0]),
    cards("Avery L7414", A4, [90.0, 52.0], [2, 5], [0.0, 0.0]),
    labels("Avery L7160", A4, [63.5, 38.1], [3, 7], [2.54, 0.0]),
    labels("Avery L7163", A4, [99.06, 38.1], [2, 7], [2.54, 0.0]),
    labels("Avery L7165", A4, [99.06, 67.73], [2, 4], [2.54, 0.0]),
    labels("Avery 3475", A4, [70.0, 36.0], [3, 8], [0.0, 0.0]),
];

const fn cards(
    name: &'static str,
    paper: Size,
    [width, height]: [f64; 2],
    counts: [usize; 2],
    gap: [f64; 2],
) -> Precut {
    Precut {
        name: Some(name),
        paper,
        piece: Size::new(width, height),
        is_round: false,
        is_sticky: false,
        counts,
        gap,
        corner: None,
    }
}

const fn labels(
    name: &'static str,
    paper: Size,
    piece: [f64; 2],
    counts: [usize; 2],
    gap: [f64; 2],
) -> Precut {
    Precut {
        is_sticky: true,
        ..cards(name, paper, piece, counts, gap)
    }
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[schemars(inline)]
pub struct PrecutKeys {
    /// The paper's name or size. The default is "a4".
    size: Key<PlainPaper>,
    /// One card or label, as it lies on the upright page: "85x54mm".
    piece: Key<PieceSize>,
    /// How many there are: [columns, rows].
    grid: Key<Counts>,
    /// The space between them: one length, or [across, down].
    gap: Key<Gap>,
    /// From the paper's [left, top] edges to the first piece. Without it, they are centred.
    corner: Key<Corner>,
    /// "circle" for round labels.
    shape: Key<LabelShape>,
}

key_type!(PieceSize: Size = |entry: &Located| entry.size(PIECE_SIZES), size_schema(PIECE_SIZES));
key_type!(
    Counts: [u32; 2] =
        |entry: &Located| entry.array("[2, 5], columns and rows", |count| count.integer(1..=MAX_COUNT)),
    list_schema(integer_schema(1..=MAX_COUNT), 2..=2)
);
key_type!(
    Corner: [f64; 2] =
        |entry: &Located| entry.array("[\"15mm\", \"13.5mm\"], left and top", Located::length),
    list_schema(length_schema(), 2..=2)
);
super::read::choice!(LabelShape { Rectangle = "rectangle", Circle = "circle" });

impl Precut {
    /// The words that `print.paper` takes, such as `avery-5371`.
    pub fn words() -> impl Iterator<Item = String> {
        let names = SHEETS.iter().filter_map(|sheet| sheet.name);
        names.map(|name| name.to_lowercase().replace(' ', "-"))
    }

    /// The sheet of this name, whatever its case, spaces and hyphens.
    pub fn named(word: &str) -> Option<Precut> {
        let plain = |name: &str| name.to_lowercase().replace([' ', '-', '_'], "");
        let is_meant = |sheet: &&Precut| sheet.name.map(plain) == Some(plain(word));
        SHEETS.iter().find(is_meant).copied()
    }

    /// Reads a table that describes a sheet.
    pub(super) fn read(table: &Located) -> Result<Precut> {
        let mut findings = Findings::default();
        check(table, "[print.paper]", names::<PrecutKeys>(), &mut findings);
        let keys: PrecutKeys = table.keys();
        if !keys.piece.is_set() || !keys.grid.is_set() {
            let finding = Finding::invalid("a pre-cut sheet needs `piece` and `grid`");
            let hint = "write such as { size = \"a4\", piece = \"85x54mm\", grid = [2, 5] }";
            findings.push(finding.at(&table.at).hint(hint));
        }
        let counts = keys.grid.read(&mut findings).unwrap_or([1; 2]);
        let sheet = Precut {
            name: None,
            paper: keys.size.read(&mut findings).unwrap_or(A4),
            piece: keys.piece.read(&mut findings).unwrap_or(A4),
            is_round: keys.shape.read(&mut findings) == Some(LabelShape::Circle),
            is_sticky: false,
            counts: counts.map(|count| count as usize),
            gap: keys.gap.read(&mut findings).unwrap_or_default(),
            corner: keys.corner.read(&mut findings),
        };
        let sheet = findings.into_result(sheet)?;
        match sheet.overrun() {
            Some(finding) => Err(finding.at(keys.grid.at().unwrap_or(&table.at)).into()),
            None => Ok(sheet),
        }
    }

    /// The error for pieces that run off the paper.
    fn overrun(&self) -> Option<Finding> {
        let corner = self.corner.unwrap_or_default();
        let block = self.block();
        let paper = [self.paper.width, self.paper.height];
        let axis = (0..2).find(|&axis| corner[axis] + block[axis] > paper[axis] + 0.01)?;
        let message = format!(
            "the sheet's pieces reach {} mm {}, and its paper only {} mm",
            rounded(corner[axis] + block[axis]),
            ["across", "down"][axis],
            rounded(paper[axis]),
        );
        let hint = "measure it upright: `piece` is width by height, and `grid` is [columns, rows]";
        Some(Finding::invalid(message).hint(hint))
    }

    /// The width and height of all the pieces together.
    fn block(&self) -> [f64; 2] {
        let piece = [self.piece.width, self.piece.height];
        [0, 1]
            .map(|axis| self.counts[axis] as f64 * (piece[axis] + self.gap[axis]) - self.gap[axis])
    }

    /// The first piece's top left corner.
    pub fn corner(&self) -> [f64; 2] {
        let [width, height] = self.block();
        let spare = [self.paper.width - width, self.paper.height - height];
        self.corner.unwrap_or(spare.map(|spare| spare / 2.0))
    }

    /// What to call it in a sentence.
    pub fn title(&self) -> &'static str {
        self.name.unwrap_or("the pre-cut paper")
    }

    /// The size and shape that it gives a component which has no `size`, if any.
    pub(super) fn default_for(&self, kind: ComponentKind) -> Option<(Size, Shape)> {
        /// A narrower card has no room for words if it stands upright.
        const MIN_UPRIGHT_WIDTH: f64 = 45.0;
        let upright = self.piece.portrait();
        match kind {
            ComponentKind::Deck | ComponentKind::Token if self.is_round => {
                Some((self.piece, Shape::Circle))
            }
            ComponentKind::Deck if upright.width < MIN_UPRIGHT_WIDTH => {
                Some((self.piece, Shape::Rectangle))
            }
            ComponentKind::Deck => Some((upright, Shape::Rectangle)),
            _ => None,
        }
    }

    /// The size of its pieces, either way up, if `size` is all but that. Otherwise `size`.
    pub(super) fn snapped(&self, size: Size) -> Size {
        let is_near = |own: &Size| {
            (own.width - size.width).abs() <= SIZE_TOLERANCE
                && (own.height - size.height).abs() <= SIZE_TOLERANCE
        };
        let ways = [self.piece, self.piece.rotated()];
        ways.into_iter().find(is_near).unwrap_or(size)
    }
}
