//! `piece.parts.shedding`: the colour and the sign of a card in a deck of colours and ranks.
//!
//! Both depend on the other cards. Each colour has a sign of its own, a wild card shows all the
//! colours, and no two ranks share an icon.

use std::collections::{HashMap, HashSet};

use indexmap::{IndexMap, IndexSet};
use minijinja::{Value, context};

use super::actions::{ALL_COLOURS, card_sign};
use super::card::width;
use super::colour;
use super::emblems::{self, Emblem, MAX_KINDS};
use crate::face::symbol::Symbol;
use crate::game::design::{Design, Role, Styling, means_any_colour, means_black};
use crate::game::{Fields, Game};

/// The most colours that a wild card shows.
const MAX_WILD_COLOURS: usize = 12;
/// In letters. A longer word is cut short in the corners.
const MAX_INDEX_LENGTH: usize = 16;

/// The cells that decide how a card looks.
#[derive(Debug, PartialEq, Eq, Hash)]
struct Cells {
    colour: String,
    /// Its rank, or else its name.
    rank: String,
    text: String,
}

impl Cells {
    fn of(fields: &Fields, styling: &Styling) -> Cells {
        let cell = |role| {
            let field = styling.column(role).and_then(|column| fields.get(column));
            field.map_or_else(String::new, |field| field.to_string().trim().to_owned())
        };
        let rank = Some(cell(Role::Rank)).filter(|rank| !rank.is_empty());
        Cells {
            colour: cell(Role::Colour).to_lowercase(),
            rank: rank.unwrap_or_else(|| cell(Role::Title)),
            text: cell(Role::Text),
        }
    }

    /// Whether the rank is its own sign, as `7`, `K` and `+2` are.
    fn is_short(&self) -> bool {
        let has_letters = self.rank.contains(char::is_alphabetic);
        (1..=if has_letters { 2 } else { 4 }).contains(&self.rank.chars().count())
    }
}

/// What all of a game's shedding decks share.
#[derive(Debug, Default)]
pub struct Pack {
    /// By each colour's name in lower case. Wild is none of them.
    colours: IndexMap<String, Emblem>,
    /// `colour sign` for each, joined by commas, since a filled picture takes no list.
    all_colours: String,
    /// By rank and text, for the ranks that are words.
    signs: HashMap<(String, String), String>,
}

impl Pack {
    pub fn of(game: &Game, design: &Design) -> Pack {
        let mut cards = IndexSet::new();
        for deck in game
            .components
            .iter()
            .filter(|deck| deck.styling.is_shedding)
        {
            cards.extend(
                deck.rows
                    .iter()
                    .map(|row| Cells::of(&row.fields, &deck.styling)),
            );
        }
        let has_black = is_black_a_colour(&cards);
        let mut names: IndexSet<String> = cards.iter().map(|card| card.colour.clone()).collect();
        names.retain(|name| !means_any_colour(name) && (has_black || !means_black(name)));
        names.truncate(MAX_KINDS);
        let mut emblems = emblems::assign(names.clone(), design);
        let colours: IndexMap<_, _> = names
            .iter()
            .filter_map(|name| emblems.remove_entry(name))
            .collect();
        let listed = colours.values().take(MAX_WILD_COLOURS);
        let listed = listed.map(|one| format!("{} {}", colour::hex(one.colour), one.sign));
        Pack {
            all_colours: listed.collect::<Vec<_>>().join(","),
            signs: signs(&cards, &colours),
            colours,
        }
    }

    /// One card, as templates see it.
    pub fn card(&self, fields: &Fields, styling: &Styling) -> Value {
        let design = &styling.design;
        let cells = Cells::of(fields, styling);
        let emblem = self.colours.get(&cells.colour);
        let own = emblem.map_or(design.ink.0, |emblem| emblem.colour);
        let is_picture =
            Symbol::of(&cells.rank).is_some() && !cells.rank.starts_with(char::is_alphanumeric);
        // A colour such as `cats` has to be printed to be known.
        let is_plain = emblem.is_none() || colour::named(&cells.colour, design).is_some();
        let written = styling
            .column(Role::Colour)
            .and_then(|column| fields.get(column));
        let colour_name = match written {
            Some(name) if !is_plain => name.to_string(),
            _ => String::new(),
        };
        let key = (cells.rank, cells.text);
        let sign = self.signs.get(&key).map_or("", String::as_str);
        let rank = key.0.as_str();
        let (icon, mark) = match sign {
            _ if is_picture => (rank, ""),
            ALL_COLOURS => ("", ""),
            "" if rank.is_empty() => (emblem.map_or("", |emblem| emblem.sign.as_str()), ""),
            "" => ("", rank),
            _ if sign.starts_with('+') => ("", sign),
            _ => (sign, ""),
        };
        context! {
            icon,
            mark,
            colour_name,
            index => shortened(mark),
            letters => width(mark),
            caption => if is_picture || mark == rank { "" } else { rank },
            is_light => colour::dark(own) != own,
            is_wild => emblem.is_none(),
            colours => self.all_colours.as_str(),
            sign => emblem.map_or("", |emblem| emblem.sign.as_str()),
            colour => colour::hex(own),
            dark => colour::hex(colour::dark(own)),
            on => colour::hex(colour::on(own, design.ink.0)),
        }
    }
}

/// Black is a colour like the others if most of its ranks, and more than one, are theirs too.
fn is_black_a_colour(cards: &IndexSet<Cells>) -> bool {
    let mut black = HashSet::new();
    let mut others = HashSet::new();
    for card in cards {
        if means_black(&card.colour) {
            black.insert(&card.rank);
        } else if !means_any_colour(&card.colour) {
            others.insert(&card.rank);
        }
    }
    let shared = black.intersection(&others).count();
    others.is_empty() || shared > 1 && 2 * shared > black.len()
}

/// Gives a word the sign that it names, or else the one that its sentence does. Cards are matched
/// by rank, so a sign goes to one rank only: the first to name it, or the shortest.
fn signs(
    cards: &IndexSet<Cells>,
    colours: &IndexMap<String, Emblem>,
) -> HashMap<(String, String), String> {
    let mut claims = Vec::new();
    for card in cards.iter().filter(|card| !card.is_short()) {
        let named = card_sign(&card.rank);
        let is_named = named.is_some();
        // `Wild` says less than the sentence `Draw four` does.
        let sign = match named {
            Some(sign) if sign != ALL_COLOURS => Some(sign),
            named => card_sign(&card.text).or(named),
        };
        claims.extend(sign.map(|sign| (card, sign, is_named)));
    }
    claims.sort_by_key(|(card, _, is_named)| (!is_named, card.rank.len()));
    let mut owners = HashMap::new();
    let mut signs = HashMap::new();
    for (card, sign, _) in claims {
        let rank = card.rank.to_lowercase();
        let is_wild = !colours.contains_key(&card.colour);
        if is_wild || *owners.entry(sign.clone()).or_insert_with(|| rank.clone()) == rank {
            signs.insert((card.rank.clone(), card.text.clone()), sign);
        }
    }
    signs
}

fn shortened(word: &str) -> String {
    match word.char_indices().nth(MAX_INDEX_LENGTH) {
        Some((end, _)) => format!("{}…", word[..end].trim_end()),
        None => word.into(),
    }
}
