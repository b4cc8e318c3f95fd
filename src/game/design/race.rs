//! Gives a track that a design draws a station for each space with words or a picture.

use std::sync::Arc;

use super::{Role, Styling};
use crate::game::part::{Board, BoardLayout, Caption, PartForm};
use crate::game::{Component, Row};

/// In characters. The board does not grow for a longer text, which is more likely a mistake.
const MAX_CAPTION_LENGTH: usize = 600;

/// Lays the track out again, if it has such spaces and they fit. Without `has_size` it may grow.
pub fn add_stations(component: &mut Component, has_size: bool) {
    let is_track = |board: &Board| board.layout == BoardLayout::Track;
    if component.front.is_some() || !component.board().is_some_and(is_track) {
        return;
    }
    // A design's own board is drawn for equal spaces.
    let styling = &component.styling;
    if styling.design.folder.join("board.svg").exists() {
        return;
    }
    let rows = component.listed_rows();
    let is_plain =
        |row: &Row| styling.is_blank(&row.fields) || styling.bare_number(&row.fields).is_some();
    if rows.iter().all(is_plain) {
        return;
    }
    let captions: Vec<_> = rows.iter().map(|row| caption(row, styling)).collect();
    let lengths = captions
        .iter()
        .flatten()
        .map(|caption| caption.title.chars().count() + caption.text.chars().count());
    let Some(..=MAX_CAPTION_LENGTH) = lengths.max() else {
        return;
    };
    let size = has_size.then_some(component.size);
    let Some((mut board, size)) = Board::with_stations(&captions, size, component.shape) else {
        return;
    };
    if let Some(part) = component.part.as_mut().and_then(Arc::get_mut)
        && let PartForm::Board(equal) = &mut part.form
    {
        board.links = std::mem::take(&mut equal.links);
        **equal = board;
        component.size = size;
    }
}

/// `None` for a plain space, which has at most a colour.
pub fn caption(row: &Row, styling: &Styling) -> Option<Caption> {
    let fields = row.fields_to_show(styling);
    let mut caption: Option<Caption> = None;
    for (column, role) in &styling.columns {
        let Some(field) = fields.get(column) else {
            continue;
        };
        if field.is_blank() || matches!(role, Role::Hidden | Role::Colour) {
            continue;
        }
        let Caption { title, text } = caption.get_or_insert_default();
        match role {
            Role::Art | Role::Sign => {}
            Role::Title => *title += &field.to_string(),
            Role::Text | Role::Flavour | Role::Type | Role::Id => *text += &format!("{field}\n"),
            _ => *text += &format!("{column}: {field}\n"),
        }
    }
    caption
}
