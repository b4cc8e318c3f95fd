//! Decides which part of a card each column is: by `columns`, then by its heading, then by what it holds.

use indexmap::IndexMap;
use serde::Deserialize;

use crate::diag::{Finding, Findings, suggest};
use crate::files::names_picture;
use crate::game::{Component, Field, plain_name, same_name};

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
    Hidden,
}

/// Each role's keys in `columns`, of which the first is its name; and the headings that take it, the likeliest first.
const ROLES: [(Role, &str, &str); 17] = [
    (
        Role::Title,
        "title name question",
        "name title card card_name card_title question word prompt term phrase front имя название име заглавие вопрос слово въпрос дума titel nom nombre frage",
    ),
    (
        Role::Cost,
        "cost",
        "cost mana mana_cost price цена стоимость kosten coût coste",
    ),
    (
        Role::Type,
        "type",
        "type card_type kind category faction class element тип вид категория typ tipo",
    ),
    (
        Role::Text,
        "text",
        "text card_text rules rules_text rule description effect ability текст описание эффект ефект texte texto beschreibung",
    ),
    (
        Role::Flavour,
        "flavour flavor",
        "flavour flavor flavour_text flavor_text quote lore цитата цитат",
    ),
    (
        Role::Art,
        "art picture image",
        "art artwork picture image img illustration photo drawing emoji картинка рисунок фото картина рисунка bild",
    ),
    (
        Role::Colour,
        "colour color",
        "colour color цвет цвят farbe couleur",
    ),
    (
        Role::Sign,
        "sign icon",
        "sign icon symbol значок знак символ",
    ),
    (Role::Id, "id", "id # card_id"),
    (
        Role::Attack,
        "attack",
        "attack atk power strength атака сила angriff",
    ),
    (
        Role::Health,
        "health",
        "health hp life toughness hit_points здоровье жизнь жизни здраве живот leben",
    ),
    (
        Role::Rank,
        "rank",
        "rank number value ранг достоинство число номер",
    ),
    (Role::Suit, "suit", "suit масть боя"),
    (
        Role::Answer,
        "answer",
        "answer solution definition translation back ответ отговор решение определение перевод превод antwort réponse respuesta",
    ),
    (Role::Figure, "figure figures stats", ""),
    (Role::Line, "line lines", ""),
    (Role::Hidden, "hide", ""),
];

impl Role {
    pub fn name(self) -> &'static str {
        let (_, keys, _) = ROLES
            .iter()
            .find(|(role, ..)| *role == self)
            .expect("each has a line");
        if self == Role::Hidden {
            "hidden"
        } else {
            keys.split(' ').next().unwrap_or_default()
        }
    }

    fn takes_many(self) -> bool {
        matches!(self, Role::Type | Role::Text | Role::Art | Role::Flavour)
    }

    /// Whether a column of these cells can play the part that its heading suggests.
    fn suits(self, cells: &[String]) -> bool {
        let longest = match self {
            Role::Cost | Role::Attack | Role::Health => 5,
            Role::Rank => 8,
            Role::Id => 12,
            Role::Type | Role::Suit => 40,
            _ => return true,
        };
        mostly(cells, |cell| {
            cell.chars().count() <= longest || self == Role::Cost && cell.contains(':')
        })
    }
}

/// Whether a value fits a badge, above two short lines for its heading.
pub fn fits_badge(heading: &str, value: &str) -> bool {
    let mut words = heading.split([' ', '_']);
    value.chars().nth(5).is_none()
        && words.clone().all(|word| word.chars().nth(8).is_none())
        && words.nth(2).is_none()
}

fn mostly(cells: &[String], test: impl Fn(&str) -> bool) -> bool {
    cells.iter().filter(|cell| test(cell)).count() * 2 >= cells.len()
}

/// An emoji, or `:name:`. Whether there is such a one is found when it is drawn.
fn looks_like_a_symbol(cell: &str) -> bool {
    let is_pictorial = |c: char| matches!(c, '\u{1f000}'..='\u{1faff}' | '\u{fe0f}' | '\u{231a}'..='\u{23f3}' | '\u{2614}'..='\u{265f}' | '\u{2668}'..='\u{2712}' | '\u{2728}'..='\u{2764}' | '\u{2b50}');
    let is_named =
        cell.len() > 2 && cell.starts_with(':') && cell.ends_with(':') && !cell.contains(' ');
    is_named || cell.contains(is_pictorial) && !cell.contains(char::is_alphanumeric)
}

/// `places` are the rarer parts that the design can show.
/// `is_named` if the game asks for the design, and so for its leaving off the columns that start with `_`.
pub fn sort(
    component: &Component,
    places: &[Role],
    is_named: bool,
    findings: &mut Findings,
) -> Vec<(String, Role)> {
    let cells = sample(component);
    let mut roles: Vec<Option<Role>> = vec![None; cells.len()];
    let mut taken = Vec::new();
    for choice in &component.columns {
        let Some((role, ..)) = ROLES
            .iter()
            .find(|(_, keys, _)| keys.split(' ').any(|key| key == choice.part))
        else {
            let known = ROLES
                .iter()
                .filter_map(|(_, keys, _)| keys.split(' ').next());
            let finding =
                Finding::invalid(format!("a card has no part `{}`", choice.part)).at(&choice.at);
            findings.push(finding.hint(suggest(&choice.part, known)));
            continue;
        };
        taken.push(*role);
        for (name, own) in cells
            .keys()
            .zip(&mut roles)
            .filter(|(_, own)| **own != Some(Role::Hidden))
        {
            *own = if choice.columns.iter().any(|column| same_name(column, name)) {
                Some(*role)
            } else {
                *own
            };
        }
    }
    for (name, role) in cells.keys().zip(&mut roles) {
        *role = role.or((is_named && name.starts_with('_')).then_some(Role::Hidden));
    }
    let headings: Vec<String> = cells
        .keys()
        .map(|name| plain_name(name).collect())
        .collect();
    let is_pictures = |cells: &[String]| !cells.is_empty() && mostly(cells, names_picture);
    for (role, _, usual) in ROLES.iter().filter(|(role, ..)| !taken.contains(role)) {
        for index in usual
            .split(' ')
            .filter_map(|usual| headings.iter().position(|heading| heading == usual))
        {
            let is_free =
                roles[index].is_none() && (role.takes_many() || !roles.contains(&Some(*role)));
            if is_free
                && role.suits(&cells[index])
                && (matches!(role, Role::Art | Role::Sign) || !is_pictures(&cells[index]))
            {
                roles[index] = Some(*role);
            }
        }
    }
    for (index, cells) in cells.values().enumerate() {
        let lacks_art = !roles.contains(&Some(Role::Art));
        let is_art = is_pictures(cells)
            || lacks_art && !cells.is_empty() && mostly(cells, looks_like_a_symbol);
        roles[index] = roles[index].or(is_art.then_some(Role::Art));
    }
    // An icon with no other picture is the picture.
    if !roles.contains(&Some(Role::Art)) && !taken.contains(&Role::Sign) {
        for role in roles.iter_mut().filter(|role| **role == Some(Role::Sign)) {
            *role = Some(Role::Art);
        }
    }
    let is_ranked = places.contains(&Role::Rank) && roles.contains(&Some(Role::Rank));
    for role in &mut roles {
        *role = match *role {
            Some(own) if places.contains(&own) => Some(own),
            Some(Role::Suit) => Some(Role::Type),
            Some(Role::Attack | Role::Health | Role::Rank | Role::Answer) => None,
            other => other,
        };
    }
    if !roles.contains(&Some(Role::Title)) && !taken.contains(&Role::Title) && !is_ranked {
        let is_words =
            |index: &usize| mostly(&cells[*index], |cell| cell.contains(char::is_alphabetic));
        let mut free =
            (0..cells.len()).filter(|index| roles[*index].is_none() && !cells[*index].is_empty());
        let has_text = roles.contains(&Some(Role::Text));
        let is_name = |index: &usize| {
            is_words(index) && mostly(&cells[*index], |cell| cell.chars().count() <= 30)
        };
        let title = free
            .clone()
            .find(is_name)
            .or_else(|| free.next().filter(|_| !has_text));
        for index in title {
            roles[index] = Some(Role::Title);
        }
    }
    let settle = |((name, cells), role): ((&str, Vec<String>), Option<Role>)| {
        let is_figure = mostly(&cells, |cell| fits_badge(name, cell));
        (
            name.to_owned(),
            role.unwrap_or(if is_figure { Role::Figure } else { Role::Line }),
        )
    };
    cells.into_iter().zip(roles).map(settle).collect()
}

/// The title's column, if `columns` or its heading makes it so.
pub fn stated_title(component: &Component, columns: &[(String, Role)]) -> Option<String> {
    let (_, _, usual) = ROLES[0];
    let (title, _) = columns.iter().find(|(_, role)| *role == Role::Title)?;
    let chosen = component
        .columns
        .iter()
        .flat_map(|choice| &choice.columns)
        .map(String::as_str);
    chosen
        .chain(usual.split(' '))
        .any(|name| same_name(name, title))
        .then(|| title.clone())
}

/// Each column's first cells that are not blank.
fn sample(component: &Component) -> IndexMap<&str, Vec<String>> {
    const MOST_CELLS: usize = 60;
    let mut cells: IndexMap<&str, Vec<String>> = IndexMap::new();
    for row in component.listed_rows() {
        for (position, (name, field)) in row.fields.iter().enumerate() {
            // Rows mostly have the same columns in the same order.
            let is_usual = cells
                .get_index(position)
                .is_some_and(|(usual, _)| *usual == name);
            let known = || cells.keys().position(|known| same_name(known, name));
            let index = if is_usual {
                Some(position)
            } else {
                cells.get_index_of(name).or_else(known)
            };
            let index = index.unwrap_or_else(|| cells.insert_full(name, Vec::new()).0);
            if cells[index].len() < MOST_CELLS
                && !field.is_blank()
                && !matches!(field, Field::Broken(_))
            {
                cells[index].push(field.to_string());
            }
        }
    }
    cells
}
