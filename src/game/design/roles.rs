//! The parts of a card that a column can be, and their names in `columns`.

use serde::Deserialize;

/// What a column is on a card that a design lays out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    Title,
    Cost,
    Type,
    Text,
    Flavour,
    Art,
    Colour,
    Sign,
    Id,
    Attack,
    Health,
    Rank,
    Suit,
    Answer,
    /// A short value in a badge, with its heading.
    Figure,
    /// A line of the text, after its heading.
    Line,
    /// A cell of the card's one table, after its heading.
    Table,
    /// Its heading alone, where the cell is true.
    Tag,
    /// Small print at the foot.
    Small,
    /// A picture that fills that side.
    Front,
    Back,
    Hidden,
}

/// Each role's keys in `columns`. The first is its name.
pub const KEYS: [(Role, &str); 22] = [
    (Role::Title, "title name question"),
    (Role::Cost, "cost"),
    (Role::Type, "type"),
    (Role::Text, "text"),
    (Role::Flavour, "flavour flavor"),
    (Role::Art, "art picture image"),
    (Role::Colour, "colour color"),
    (Role::Sign, "sign icon"),
    (Role::Id, "id"),
    (Role::Attack, "attack"),
    (Role::Health, "health"),
    (Role::Rank, "rank"),
    (Role::Suit, "suit"),
    (Role::Answer, "answer"),
    (Role::Figure, "figure figures stats"),
    (Role::Line, "line lines"),
    (Role::Table, "table"),
    (Role::Tag, "tag tags"),
    (Role::Small, "small"),
    (Role::Front, "front"),
    (Role::Back, "back"),
    (Role::Hidden, "hide"),
];

impl Role {
    pub fn name(self) -> &'static str {
        match self {
            Role::Hidden => "hidden",
            role => role.key(),
        }
    }

    /// What `columns` calls it.
    pub fn key(self) -> &'static str {
        let found = KEYS.iter().find(|(role, _)| *role == self);
        let (_, keys) = found.expect("every role is listed");
        keys.split(' ').next().unwrap_or_default()
    }

    pub(super) fn of_key(key: &str) -> Option<Role> {
        let found = KEYS
            .iter()
            .find(|(_, keys)| keys.split(' ').any(|own| own == key));
        found.map(|(role, _)| *role)
    }
}

/// The longest value of a badge.
pub const MAX_BADGE_CHARS: usize = 5;

/// Whether a value fits a badge, above two short lines for its heading.
pub fn fits_badge(heading: &str, value: &str) -> bool {
    const MAX_WORD_CHARS: usize = 8;
    const MAX_WORDS: usize = 2;

    // `nth` stops early on a long text, where `count` would not.
    let fits = |text: &str, limit: usize| text.chars().nth(limit).is_none();
    let mut words = heading.split([' ', '_']);
    fits(value, MAX_BADGE_CHARS)
        && words.clone().all(|word| fits(word, MAX_WORD_CHARS))
        && words.nth(MAX_WORDS).is_none()
}
