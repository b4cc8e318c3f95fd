//! Gives a map's places and links their labels, once the design says which columns are printed.

use std::sync::Arc;

use super::race::caption;
use crate::game::part::{Caption, LINK_COLUMNS, MapLink, PartForm};
use crate::game::{Component, Field, same_name};

/// A link's cells under these headings are printed without them.
const WORD_COLUMNS: [&str; 7] = ["name", "text", "type", "kind", "art", "icon", "sign"];

pub fn add_labels(component: &mut Component) {
    if component.board().is_none_or(|board| board.map.is_none()) {
        return;
    }
    let rows = component.listed_rows().iter();
    let places: Vec<Caption> = rows
        .map(|row| caption(row, &component.styling).unwrap_or_default())
        .collect();
    let link_caption = |link: &MapLink| {
        let text = component.link_words(link);
        let title = String::new();
        (!text.is_empty()).then_some(Caption { title, text })
    };
    let links: Vec<_> = component.map_links().iter().map(link_caption).collect();
    if let Some(part) = component.part.as_mut().and_then(Arc::get_mut)
        && let PartForm::Board(board) = &mut part.form
    {
        board.label_map(&places, &links);
    }
}

impl Component {
    /// What a link's other columns say, apart from the hidden ones.
    pub fn link_words(&self, link: &MapLink) -> String {
        let hidden = self.columns.iter().filter(|choice| choice.part == "hide");
        let hidden = hidden.flat_map(|choice| &choice.columns);
        let left_off: Vec<&str> = hidden
            .map(String::as_str)
            .chain(LINK_COLUMNS)
            .chain(["id"])
            .collect();
        let mut words = Vec::new();
        for (column, field) in link.row.fields.iter() {
            let is_among = |names: &[&str]| names.iter().any(|name| same_name(name, column));
            if column.starts_with('_') || is_among(&left_off) || field.is_blank() {
                continue;
            }
            let heading = column.replace('_', " ");
            match field {
                _ if field.matches("false") => {}
                _ if field.matches("true") => words.push(heading),
                Field::List(items) => words.extend(items.iter().map(ToString::to_string)),
                _ if is_among(&WORD_COLUMNS) => words.push(field.to_string()),
                _ => words.push(format!("{heading}\u{a0}{field}")),
            }
        }
        words.join(" · ")
    }
}
