//! What a zone is for, as far as its name and keys tell. It only decides which verb the log uses.

use crate::rules::{Place, PlaceForm, Seen};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    Box,
    /// A square of a board, a cell of a grid, or a place or link of a map.
    Space,
    /// One stack of a zone that has `piles`.
    Supply,
    /// A face-down pile to draw from.
    Stock,
    Hand,
    Discards,
    Graveyard,
    Trash,
    Aside,
    Trick,
    /// Any other, such as a market or a player's town.
    Spread,
}

impl Role {
    pub fn of(place: &Place) -> Role {
        let name = place.name.to_lowercase();
        match (place.form, name.as_str()) {
            (PlaceForm::Pile, _) => Role::Supply,
            (PlaceForm::Plain, Place::BOX) => Role::Box,
            (PlaceForm::Plain, _) if place.number.is_some() => Role::Space,
            (PlaceForm::Plain, "hand") => Role::Hand,
            (PlaceForm::Plain, "grave" | "graveyard" | "dead") => Role::Graveyard,
            (PlaceForm::Plain, "trash") => Role::Trash,
            (PlaceForm::Plain, "aside" | "set_aside" | "burnt" | "burned") => Role::Aside,
            (PlaceForm::Plain, "trick") => Role::Trick,
            (PlaceForm::Plain, _) if name.contains("discard") || name == "waste" => Role::Discards,
            (PlaceForm::Plain, _) => match place.seen {
                Seen::Nobody => Role::Stock,
                Seen::Owner | Seen::Others => Role::Hand,
                Seen::Top | Seen::All => Role::Spread,
            },
            _ => Role::Space,
        }
    }
}
