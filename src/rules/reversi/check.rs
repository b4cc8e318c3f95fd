//! Checks the rules of Reversi against its printed board and chips: that the chips can fill the
//! board, and that they fit its cells.

use crate::diag::{Code, Finding, Findings, Result, counted};
use crate::game::{Component, ComponentKind, Game};
use crate::units::{parse_length, rounded};

/// How much of its side the bundled board gives to the grid.
const GRID_SHARE: f64 = 0.88;

pub(super) fn board(game: &Game) -> Option<&Component> {
    named_or_first(game, ComponentKind::Board, "board")
}

pub(super) fn chips(game: &Game) -> Option<&Component> {
    named_or_first(game, ComponentKind::Token, "chip")
}

fn named_or_first<'a>(game: &'a Game, kind: ComponentKind, name: &str) -> Option<&'a Component> {
    let first = || game.components.iter().find(|other| other.kind == kind);
    game.component(kind, name).or_else(first)
}

/// In millimetres. `None` if the board's `cell` is no length.
pub(super) fn cell_side(board: &Component, size: u32) -> Option<f64> {
    let cell = board.rows[0].fields.get("cell");
    match cell.filter(|cell| !cell.is_blank()) {
        None => Some(GRID_SHARE * board.size.portrait().width / f64::from(size)),
        Some(cell) => parse_length(&cell.to_string()).filter(|side| *side > 0.0),
    }
}

pub fn require_two(game: &Game, players: usize) -> Result<()> {
    if players == 2 {
        return Ok(());
    }
    let finding = Finding::invalid("Reversi is a game for two players, since a chip has two sides");
    Err(finding
        .at(&game.locate("game.players"))
        .hint("write `players = [2, 2]`")
        .into())
}

pub fn check(game: &Game, size: u32, findings: &mut Findings) {
    let chips = chips(game);
    let chip_name = chips.map_or("chip", |chips| &chips.name);
    let chip_key = |key: &str| game.locate(&format!("token.{chip_name}.{key}"));
    let cells = (size * size) as usize;
    let count = chips.map_or(0, Component::pieces);
    if count < cells {
        let message = format!(
            "{} cannot fill the {cells} cells of the board, as most games do",
            counted(count, "chip")
        );
        let hint = "write `count = \"rules.size * rules.size\"` under [token.chip]";
        findings.push(
            Finding::new(Code::TooFewChips, message)
                .at(&chip_key("count"))
                .hint(hint),
        );
    }
    let (Some(board), Some(chips)) = (board(game), chips) else {
        return;
    };
    let Some(cell) = cell_side(board, size).map(rounded) else {
        let finding = Finding::invalid("the board's `cell` is not a length")
            .at(&game.locate(&format!("board.{}.fields.cell", board.name)));
        findings.push(finding.hint("give the side of one cell in millimetres, as in `cell = 22`"));
        return;
    };
    let chip = rounded(chips.size.portrait().height);
    if chip > cell {
        let message = format!(
            "a chip of {chip} mm does not fit a cell of {cell} mm, \
             so neighbours would lie on each other"
        );
        let hint = format!("make the chips at most {cell} mm, or the board larger");
        findings.push(
            Finding::new(Code::ChipTooLarge, message)
                .at(&chip_key("size"))
                .hint(hint)
                .piece(&chips.name),
        );
    }
}
