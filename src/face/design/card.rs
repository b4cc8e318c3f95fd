//! One row as the parts of a card. Whatever does not fit its part joins the text, so nothing is dropped.

use super::marks::{self, Mark};
use super::{Canvas, colour, suits};
use crate::face::scene::Rgb;
use crate::face::symbol::{self, Emoji, Symbol};
use crate::files::{is_web_address, names_picture};
use crate::game::design::{Role, fits_badge};
use crate::game::{Field, Fields, Picture};

/// A longer one heads the text instead, unless it is all that the card says.
const LONGEST_TITLE: f64 = 60.0;
const MOST_PICTURES: usize = 24;

#[derive(Clone, Debug, Default)]
pub struct Card {
    pub title: String,
    pub cost: String,
    pub kind: String,
    pub text: String,
    pub flavour: String,
    pub id: String,
    pub attack: String,
    pub health: String,
    pub rank: String,
    /// One of the four of the common pack. Any other is a type.
    pub suit: &'static str,
    pub answer: String,
    /// Each is for an `href`.
    pub pictures: Vec<String>,
    /// Whether the only picture is a file, which may fill its window.
    pub is_photo: bool,
    /// Headings and values.
    pub figures: Vec<(String, String)>,
    pub colour: Rgb,
    pub sign: String,
    /// The letters in each paragraph of the text and the flavour.
    paragraphs: Vec<usize>,
}

impl Card {
    pub fn of(fields: &Fields, canvas: &Canvas) -> Card {
        let design = &canvas.styling.design;
        let mut card = Card::default();
        let mut lines = Vec::new();
        let mut colour = None;
        let mut marked_by = [const { String::new() }; 3];
        for (column, role) in canvas
            .styling
            .columns
            .iter()
            .filter(|(_, role)| *role != Role::Hidden)
        {
            let Some(field) = fields.get(column) else {
                continue;
            };
            let value = words(field);
            let heading = || column.trim_start_matches('_').replace('_', " ");
            let is_within = |most: usize| value.chars().nth(most).is_none();
            let first = |own: &mut String, value: &str| own.is_empty().then(|| *own = value.into());
            match role {
                _ if value.is_empty() => {}
                Role::Sign
                    if card.sign.is_empty() && pictures(field, &value, true, canvas).len() == 1 =>
                {
                    card.sign = pictures(field, &value, true, canvas).remove(0)
                }
                _ if card.add_pictures(pictures(field, &value, *role == Role::Art, canvas)) => {}
                Role::Title => join(&mut card.title, " ", &value),
                Role::Text => join(&mut card.text, "\n", &value),
                Role::Flavour => join(&mut card.flavour, "\n", &value),
                Role::Answer => join(&mut card.answer, "\n", &value),
                Role::Cost if card.cost.is_empty() && width(&value) <= 4 => card.cost = value,
                Role::Attack if card.attack.is_empty() && is_within(4) => card.attack = value,
                Role::Health if card.health.is_empty() && is_within(4) => card.health = value,
                Role::Id if card.id.is_empty() && is_within(12) => card.id = value,
                Role::Rank
                    if card.rank.is_empty()
                        && (is_within(3)
                            || canvas.has_suits() && suits::court(&value).is_some()) =>
                {
                    card.rank = value
                }
                Role::Suit | Role::Type if is_within(40) => {
                    first(&mut marked_by[usize::from(*role == Role::Type)], &value);
                    match suits::suit(&value).filter(|_| *role == Role::Suit) {
                        Some(suit) => card.suit = suit,
                        None if *role == Role::Suit && Symbol::of(&value).is_some() => {}
                        None => join(&mut card.kind, " · ", &value),
                    }
                }
                Role::Colour if colour.is_none() && colour::named(&value, design).is_some() => {
                    (colour, marked_by[2]) = (colour::named(&value, design), value)
                }
                Role::Line | Role::Art | Role::Colour => lines.push((heading(), value)),
                _ if fits_badge(column, &value) => card.figures.push((heading(), value)),
                _ => lines.push((heading(), value)),
            }
        }
        // A picture tells cards apart better than a sign made up for their colour would.
        let kinds = &marked_by[..if card.pictures.is_empty() { 3 } else { 2 }];
        let mark = kinds.iter().find_map(|kind| canvas.marks.get(kind));
        if let Some(Mark { sign, .. }) = mark.filter(|_| card.sign.is_empty()) {
            card.sign = sign.clone();
        }
        card.is_photo = matches!(&card.pictures[..], [only] if only.contains('.'));
        card.find_a_title(&mut lines, &canvas.component);
        card.finish_text(lines, canvas.figures_width);
        let name = if card.title.is_empty() {
            card.pictures.first().unwrap_or(&card.text)
        } else {
            &card.title
        };
        let unmarked = || {
            if canvas.is_varied {
                marks::colour_by_letters(name, design)
            } else {
                canvas.accent
            }
        };
        card.colour = colour
            .or(mark.map(|mark| mark.colour))
            .unwrap_or_else(unmarked);
        card
    }

    fn add_pictures(&mut self, found: Vec<String>) -> bool {
        let fits = !found.is_empty() && self.pictures.len() + found.len() <= MOST_PICTURES;
        self.pictures.extend(found.into_iter().filter(|_| fits));
        fits
    }

    /// A row with little in it is known by whatever it has.
    fn find_a_title(&mut self, lines: &mut Vec<(String, String)>, component: &str) {
        let has_middle = [&self.title, &self.text, &self.flavour, &self.rank]
            .iter()
            .any(|part| !part.is_empty());
        if has_middle || !self.pictures.is_empty() || !self.suit.is_empty() {
            return;
        }
        self.title = if !lines.is_empty() {
            lines.remove(0).1
        } else if self.figures.len() == 1 {
            self.figures.remove(0).1
        } else {
            let part = [&mut self.kind, &mut self.cost, &mut self.id]
                .into_iter()
                .find(|part| !part.is_empty());
            part.map(std::mem::take).unwrap_or_else(|| {
                if self.sign.is_empty() {
                    component.into()
                } else {
                    String::new()
                }
            })
        };
    }

    fn finish_text(&mut self, lines: Vec<(String, String)>, figures_width: f64) {
        /// In mm, at 6 pt.
        const LETTER: f64 = 1.33;
        let longest = self
            .figures
            .iter()
            .flat_map(|(heading, _)| heading.split(' '))
            .map(width)
            .max()
            .unwrap_or(0);
        let most_figures = (figures_width / (longest.max(6) as f64 * LETTER + 0.9))
            .clamp(if figures_width > 0.0 { 1.0 } else { 0.0 }, 4.0)
            as usize;
        let labelled =
            |(heading, value): &(String, String), space| format!("**{heading}:**{space}{value}");
        let spare = self.figures.split_off(self.figures.len().min(most_figures));
        join(
            &mut self.text,
            "\n",
            &spare
                .iter()
                .map(|figure| labelled(figure, '\u{a0}'))
                .collect::<Vec<_>>()
                .join("; "),
        );
        for line in lines.iter() {
            join(&mut self.text, "\n", &labelled(line, ' '));
        }
        if self.title.chars().count() as f64 > (figures_width * 1.4).clamp(32.0, LONGEST_TITLE)
            && !self.is_bare()
        {
            let text = std::mem::replace(&mut self.text, std::mem::take(&mut self.title));
            join(&mut self.text, "\n", &text);
        }
        let paragraphs = self
            .text
            .lines()
            .chain(self.flavour.lines())
            .flat_map(|line| line.split("\\n"));
        self.paragraphs = paragraphs
            .flat_map(|line| line.split("<br"))
            .map(width)
            .collect();
    }

    /// Whether the title can have the middle of the card.
    pub fn is_bare(&self) -> bool {
        self.pictures.is_empty() && self.text.is_empty() && self.flavour.is_empty()
    }

    /// About how many lines the text and flavour take, if so many letters fit in one.
    pub fn lines(&self, letters: f64) -> f64 {
        self.paragraphs
            .iter()
            .map(|width| (*width as f64 / (letters - 3.0).max(1.0)).ceil().max(1.0))
            .sum()
    }

    /// All but the title and the pictures, in the few words that a token has room for.
    pub fn notes(&self) -> String {
        let own = [
            (&self.attack, " :sword:"),
            (&self.health, " :heart:"),
            (&self.rank, ""),
            (&self.cost, " :coin:"),
            (&self.kind, ""),
        ];
        let own = own
            .into_iter()
            .filter(|(value, _)| !value.is_empty())
            .map(|(value, sign)| format!("{value}{sign}"));
        let suit = (!self.suit.is_empty()).then(|| self.sign.clone());
        let figures = self
            .figures
            .iter()
            .map(|(heading, value)| format!("{heading}\u{a0}{value}"));
        let mut notes = own
            .chain(suit)
            .chain(figures)
            .collect::<Vec<_>>()
            .join(" · ");
        for part in [&self.text, &self.flavour, &self.id] {
            join(&mut notes, "\n", part);
        }
        notes
    }
}

fn join(text: &mut String, between: &str, more: &str) {
    if !more.is_empty() {
        text.extend([if text.is_empty() { "" } else { between }, more]);
    }
}

/// In letters. An icon's name prints as one picture, and Chinese is twice as wide.
pub fn width(text: &str) -> usize {
    let letters = |part: &str| {
        part.chars()
            .map(|c| {
                if c == '*' {
                    0
                } else {
                    1 + usize::from(c >= '\u{2e80}')
                }
            })
            .sum()
    };
    let icons = text.matches(':').count() / 2;
    let is_icon = |index: usize, part: &str| {
        index % 2 == 1
            && index / 2 < icons
            && part.starts_with(char::is_alphabetic)
            && !part.contains(' ')
    };
    text.split(':')
        .enumerate()
        .map(|(index, part)| {
            if is_icon(index, part) {
                2
            } else {
                letters(part)
            }
        })
        .sum()
}

fn words(field: &Field) -> String {
    match field {
        Field::List(items) => items.iter().map(words).collect::<Vec<_>>().join(", "),
        Field::Table(fields) => fields
            .iter()
            .map(|(name, field)| format!("{name} {}", words(field)))
            .collect::<Vec<_>>()
            .join(", "),
        Field::Float(_) => field
            .number()
            .map(|number| number.to_string())
            .unwrap_or_default(),
        _ => field.to_string().trim().into(),
    }
}

/// The pictures that a cell names. Outside a column of pictures only files count.
fn pictures(field: &Field, value: &str, is_art: bool, canvas: &Canvas) -> Vec<String> {
    let file = || {
        Picture {
            file: value.into(),
            beside_game: true,
            ..Picture::default()
        }
        .reference()
    };
    match field {
        Field::Picture(picture) => vec![picture.reference()],
        Field::List(items) if is_art => items
            .iter()
            .flat_map(|item| pictures(item, &words(item), true, canvas))
            .collect(),
        _ if is_art && (names_picture(value) || is_web_address(value)) => vec![file()],
        _ if !is_art && names_picture(value) && !value.contains([' ', ':']) => vec![file()],
        _ if !is_art => Vec::new(),
        _ if symbol::find(value, &canvas.icons).is_some() => vec![format!(":{value}:")],
        _ => symbols(value).unwrap_or_default(),
    }
}

/// `None` unless the text is all emoji and `:names:`. A name that is no icon is a fault when it is drawn.
fn symbols(mut text: &str) -> Option<Vec<String>> {
    let mut found = Vec::new();
    while !text.is_empty() {
        let named = || {
            Some(
                text.strip_prefix(':')?
                    .find([':', ' '])
                    .filter(|end| *end > 0 && text[end + 1..].starts_with(':'))?
                    + 2,
            )
        };
        let (symbol, rest) = text.split_at(
            Emoji::starting(text)
                .map(|(_, length)| length)
                .or_else(named)?,
        );
        found.push(symbol.into());
        text = rest.trim_start();
    }
    Some(found)
}
