//! Gives each type of card an emblem, a colour and a sign, that is the same in all of a game's
//! components.
//!
//! Types whose names suggest a colour or an icon choose first. Each of the others takes the first
//! that is still free.

use std::collections::{HashMap, HashSet};

use indexmap::IndexSet;
use xxhash_rust::xxh3::xxh3_64;

use super::{colour, suits};
use crate::face::scene::Rgb;
use crate::face::symbol::Symbol;
use crate::game::Game;
use crate::game::design::{Design, Role, TileEdge, is_heading_of_suits};

/// The most types that get an emblem.
pub const MAX_KINDS: usize = 400;
/// Words for a type, and the colour and icon that people expect of it.
const CONVENTIONS: [(&str, &str, &str); 30] = [
    ("fire flame огонь огън", "red", "fire"),
    ("water sea вода", "blue", "water"),
    ("earth stone земля земя", "brown", "terrain"),
    ("air wind воздух въздух", "teal", "weather-windy"),
    ("ice snow winter лёд лед", "teal", "snowflake"),
    (
        "nature forest plant grass park wood природа лес",
        "green",
        "pine-tree",
    ),
    (
        "sun light day солнце слънце",
        "yellow",
        "white-balance-sunny",
    ),
    ("moon dark night shadow луна", "purple", "weather-night"),
    (
        "spell magic mystic sorcery wizard заклинание магия",
        "purple",
        "creation",
    ),
    (
        "attack weapon fighter warrior battle атака оружие воин",
        "red",
        "sword-cross",
    ),
    (
        "defence defense armour armor guard защита",
        "blue",
        "shield",
    ),
    (
        "monster enemy undead villain curse чудовище монстр враг",
        "green",
        "skull",
    ),
    (
        "creature animal beast pet существо зверь животное",
        "green",
        "paw",
    ),
    ("treasure money gold сокровище", "yellow", "treasure-chest"),
    (
        "item artifact artefact equipment relic предмет",
        "orange",
        "diamond-stone",
    ),
    (
        "hero ally character person people unit герой союзник",
        "blue",
        "account",
    ),
    (
        "event action instant событие действие",
        "orange",
        "lightning-bolt",
    ),
    (
        "place land location geography travel место география",
        "teal",
        "map-marker",
    ),
    ("home house building дом здание", "red", "home"),
    ("shop market store магазин", "yellow", "store"),
    ("trader merchant trade торговец", "blue", "scale-balance"),
    ("works factory industry завод", "blue", "factory"),
    ("food еда храна", "orange", "food-apple"),
    ("science potion наука зелье", "green", "flask"),
    ("history история", "brown", "pillar"),
    ("sport спорт", "orange", "soccer"),
    ("music музыка", "pink", "music"),
    ("art искусство", "purple", "palette"),
    ("victory points победа", "green", "trophy"),
    ("trap danger hazard ловушка", "grey", "alert"),
];
/// For the other types. They are easy to name and to tell apart.
const SHAPES: [&str; 16] = [
    "star",
    "circle",
    "triangle",
    "rhombus",
    "flower",
    "square",
    "moon-waning-crescent",
    "hexagon",
    "plus-thick",
    "bell",
    "leaf",
    "crown",
    "anchor",
    "key",
    "cloud",
    "flag",
];
/// The icons of figures that many games have.
const FIGURES: [(&str, &str); 11] = [
    ("attack atk power strength damage атака сила урон", "sword"),
    (
        "health hp life lives toughness здоровье жизнь здраве живот",
        "heart",
    ),
    (
        "defence defense def armour armor shield защита броня",
        "shield",
    ),
    (
        "coin coins gold money cost price income монеты золото цена",
        "coin",
    ),
    ("point points vp score stars очки точки", "star"),
    ("glory fame victory слава", "crown"),
    ("draw cards карты", "cards"),
    ("speed move movement скорость ход", "run-fast"),
    ("range дальность", "bullseye"),
    ("time turns время", "timer-sand"),
    ("energy mana bonus энергия мана", "lightning-bolt"),
];

/// The `:icon:` for a figure with this heading, or nothing.
pub fn figure_sign(heading: &str) -> String {
    let heading = heading.to_lowercase();
    let found = FIGURES
        .iter()
        .find(|(words, _)| words.split(' ').any(|word| word == heading));
    match found {
        Some((_, icon)) => format!(":{icon}:"),
        None => String::new(),
    }
}

/// What marks the cards of one type.
#[derive(Clone, Debug)]
pub struct Emblem {
    pub colour: Rgb,
    /// An icon as `:name:`, or an emoji.
    pub sign: String,
}

/// By the `key` of each type.
#[derive(Debug, Default)]
pub struct Emblems(HashMap<String, Emblem>);

/// The main type, in lower case: `Creature — Dragon` is a creature.
fn key(kind: &str) -> String {
    kind.split(['—', '–', '·', '/', ','])
        .next()
        .and_then(|kind| kind.split(" - ").next())
        .unwrap_or_default()
        .trim()
        .to_lowercase()
}

/// One of the design's colours, by a hash of the text, so that a new card never recolours the
/// others.
pub fn colour_by_hash(text: &str, design: &Design) -> Rgb {
    // The last two are dull, and are kept for when there are many types.
    let bright = design.colours.len().saturating_sub(2).max(1);
    design.colours[xxh3_64(text.as_bytes()) as usize % bright].0
}

impl Emblems {
    pub fn of(game: &Game, design: &Design) -> Emblems {
        let mut columns = game
            .components
            .iter()
            .flat_map(|component| component.field_names.iter());
        let has_suits = columns.any(|column| is_heading_of_suits(column));
        Emblems(assign_with(kinds_in(game), design, has_suits))
    }

    /// Whether the name or initial of a suit means that suit in this game.
    pub fn is_suit(&self, kind: &str) -> bool {
        kind.len() > 1 || are_initials_suits(self.0.keys())
    }

    pub fn get(&self, kind: &str) -> Option<&Emblem> {
        if kind.is_empty() {
            None
        } else {
            self.0.get(&key(kind))
        }
    }
}

/// Assigns emblems greedily, giving each type a sign and a colour that are still free if it can.
pub fn assign(kinds: IndexSet<String>, design: &Design) -> HashMap<String, Emblem> {
    assign_with(kinds, design, false)
}

/// Beside `W` and `P`, `C` and `S` are no clubs and spades. Other letters may be jokers', if there
/// is one or if all four suits are there.
fn are_initials_suits<'a>(kinds: impl Iterator<Item = &'a String>) -> bool {
    let is_initial = |kind: &&String| kind.len() == 1 && kind.starts_with(char::is_alphabetic);
    let initials = kinds.filter(is_initial);
    let (suits, others): (Vec<_>, Vec<_>) = initials.partition(|kind| suits::suit(kind).is_some());
    others.len() < 2 || suits.len() >= 4
}

/// An initial such as `S` stands for a suit only if the game `has_suits`.
fn assign_with(
    kinds: IndexSet<String>,
    design: &Design,
    has_suits: bool,
) -> HashMap<String, Emblem> {
    let has_suits = has_suits && are_initials_suits(kinds.iter())
        || design.parts.contains(&Role::Suit)
            && kinds.iter().all(|kind| suits::suit(kind).is_some());
    let suit_of = |kind: &str| suits::suit(kind).filter(|_| has_suits || kind.len() > 1);
    let mut preferences: Vec<_> = kinds
        .into_iter()
        .map(|kind| (preference(&kind, suit_of(&kind), design), kind))
        .collect();
    preferences.sort_by_key(|((colour, sign), _)| (colour.is_none(), sign.is_none()));
    let mut emblems = HashMap::new();
    let mut colours = Vec::new();
    let mut signs = HashSet::new();
    for ((colour, sign), kind) in preferences {
        let palette = design.colours.values().map(|colour| colour.0);
        // A suit or a named colour keeps its colour, even if another type has it.
        let is_fixed = suit_of(&kind).is_some() || colour::named(&kind, design).is_some();
        let wanted = colour.unwrap_or_else(|| colour_by_hash(&kind, design));
        let free = std::iter::once(wanted)
            .chain(palette)
            .find(|colour| is_fixed || !colours.contains(colour));
        let shapes = SHAPES.iter().map(|shape| format!(":{shape}:"));
        let letters = ('a'..='z').map(|letter| format!(":alpha-{letter}-circle:"));
        let sign = sign
            .into_iter()
            .chain(shapes)
            .chain(letters)
            .find(|sign| !signs.contains(sign));
        let emblem = Emblem {
            colour: free.unwrap_or(wanted),
            sign: sign.unwrap_or_else(|| ":circle-outline:".into()),
        };
        colours.push(emblem.colour);
        signs.insert(emblem.sign.clone());
        emblems.insert(kind, emblem);
    }
    emblems
}

/// The game's types of card, in order of appearance. A component's are in its column of suits, or
/// else of types, or else of colours.
fn kinds_in(game: &Game) -> IndexSet<String> {
    let mut kinds = IndexSet::new();
    for component in &game.components {
        let roles = [Role::Suit, Role::Type, Role::Colour];
        let Some(column) = roles
            .into_iter()
            .find_map(|role| component.styling.column(role))
        else {
            continue;
        };
        for row in component.listed_rows() {
            if let Some(field) = row.fields.get(column)
                && !field.is_blank()
            {
                kinds.insert(key(&field.to_string()));
            }
        }
    }
    // A link or an edge has the sign of the cards of its colour.
    for component in &game.components {
        let colours = component
            .map_links()
            .iter()
            .filter_map(|link| link.colour());
        kinds.extend(colours.map(|colour| key(&colour)));
        let Some(tile) = component.styling.tile else {
            continue;
        };
        for edge in component
            .rows
            .iter()
            .flat_map(|row| tile.edges(&row.fields))
        {
            if let TileEdge::Colour(colour) = edge {
                kinds.insert(key(&colour));
            }
        }
    }
    kinds.truncate(MAX_KINDS);
    kinds
}

/// The colour and sign that a type would take if no other had them.
fn preference(kind: &str, suit: Option<&str>, design: &Design) -> (Option<Rgb>, Option<String>) {
    if let Some(suit) = suit {
        let colour = if matches!(suit, "heart" | "diamond") {
            "red"
        } else {
            "black"
        };
        return (
            colour::named(colour, design),
            Some(format!(":cards-{suit}:")),
        );
    }
    // In a game, gold is treasure before it is a colour.
    if kind != "gold"
        && let Some(colour) = colour::named(kind, design)
    {
        return (Some(colour), None);
    }
    let is_kind = |word: &str| {
        kind.split(' ')
            .any(|own| own == word || own.strip_suffix('s') == Some(word))
    };
    let usual = CONVENTIONS
        .iter()
        .find(|(words, ..)| words.split(' ').any(is_kind));
    if let Some((_, colour, icon)) = usual {
        return (colour::named(colour, design), Some(format!(":{icon}:")));
    }
    if Symbol::of(kind).is_some() {
        return (None, Some(kind.into()));
    }
    let is_icon = |name: &&str| matches!(Symbol::named(name), Some(Symbol::Icon(_)));
    let icon = [kind, kind.trim_end_matches('s')].into_iter().find(is_icon);
    (None, icon.map(|name| format!(":{name}:")))
}
