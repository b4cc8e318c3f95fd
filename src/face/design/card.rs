//! Sorts one row into the parts of a card: title, cost, text and so on.
//!
//! Each column has a role. A value that does not fit its role's place becomes a labelled figure or
//! a line of the text, so nothing is dropped.

use super::emblems::{self, Emblem};
use super::extras::TableWidths;
use super::typography::typeset;
use super::{Canvas, colour, suits};
use crate::face::scene::Rgb;
use crate::face::symbol::{self, Emoji, Symbol};
use crate::files::pdf::is_pdf_name;
use crate::files::{is_picture_name, is_web_address};
use crate::game::design::{Role, fits_badge, read_flag};
use crate::game::{Component, Field, Fields, Picture};

/// In letters. A longer title heads the text instead, unless it is all that the card says.
const MAX_TITLE_LENGTH: f64 = 60.0;
const MAX_PICTURES: usize = 24;
/// In characters. A longer type or suit joins the text.
const MAX_TYPE_LENGTH: usize = 40;
/// How many labelled figures fit side by side, at most.
const MAX_FIGURES: f64 = 4.0;

/// The parts of one card, as text that may hold markup. A part that the row lacks is empty.
#[derive(Clone, Debug, Default)]
pub struct Card {
    pub title: String,
    pub cost: String,
    /// The type line.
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
    pub table: Vec<(String, String)>,
    /// Bookkeeping, on one line.
    pub small: String,
    pub colour: Rgb,
    /// An icon or emoji that stands for the card's type.
    pub sign: String,
    /// The width, in letters, of each paragraph of the text and the flavour.
    paragraphs: Vec<usize>,
}

/// A card whose columns are being read.
#[derive(Default)]
struct CardBuilder {
    card: Card,
    /// Headings and values that are to join the text.
    lines: Vec<(String, String)>,
    tags: String,
    colour: Option<Rgb>,
    /// The first suit, type and colour as written, any of which may have an emblem.
    suit_name: String,
    type_name: String,
    colour_name: String,
}

impl CardBuilder {
    /// Puts one cell in its role's place if it fits there, or else among the figures or the lines.
    fn add(&mut self, column: &str, role: Role, field: &Field, canvas: &Canvas) {
        let value = cell_text(field);
        if value.is_empty() || self.take_pictures(role, field, &value, canvas) {
            return;
        }
        let value = typeset(value, canvas.quotes);
        let design = &canvas.styling.design;
        let card = &mut self.card;
        let heading = || heading(column);
        let has_small_print = canvas.has_place_for(Role::Small);
        let is_within = |max_chars: usize| value.chars().nth(max_chars).is_none();
        let is_rank = || is_within(3) || canvas.has_suits() && suits::court(&value).is_some();
        match role {
            // A shedding card has its own way to show these, whatever they hold.
            Role::Rank if canvas.pack.is_some() => card.rank = value,
            Role::Colour if canvas.pack.is_some() => {}
            Role::Tag if read_flag(&value) == Some(false) || value == "0" => {}
            // Any longer value says more than its heading.
            Role::Tag
                if is_within(2)
                    || read_flag(&value).is_some()
                    || crate::game::same_name(&value, column) =>
            {
                join(&mut self.tags, " · ", &heading())
            }
            Role::Table if canvas.has_place_for(Role::Table) => card.table.push((heading(), value)),
            // A number says nothing without its heading.
            Role::Small if has_small_print && field.number().is_some() => {
                join(
                    &mut card.small,
                    " · ",
                    &format!("{}\u{a0}{value}", heading()),
                );
            }
            // A word under a heading of pictures is a note to the artist.
            Role::Small | Role::Id | Role::Art if has_small_print => {
                join(&mut card.small, " · ", &value)
            }
            Role::Title => join(&mut card.title, " ", &value),
            Role::Text if canvas.has_series => join(&mut card.text, "\n", &format!("• {value}")),
            Role::Text => join(&mut card.text, "\n", &value),
            Role::Flavour => join(&mut card.flavour, "\n", &value),
            Role::Answer => join(&mut card.answer, "\n", &value),
            Role::Cost if card.cost.is_empty() && width(&value) <= 4 => card.cost = value,
            Role::Attack if card.attack.is_empty() && is_within(4) => card.attack = value,
            Role::Health if card.health.is_empty() && is_within(4) => card.health = value,
            Role::Id if card.id.is_empty() && is_within(12) => card.id = value,
            Role::Rank if card.rank.is_empty() && is_rank() => card.rank = value,
            Role::Suit if is_within(MAX_TYPE_LENGTH) => {
                if let Some(suit) = suits::suit(&value).filter(|_| canvas.emblems.is_suit(&value)) {
                    card.suit = suit;
                } else if Symbol::of(&value).is_none() {
                    join(&mut card.kind, " · ", &value);
                }
                if self.suit_name.is_empty() {
                    self.suit_name = value;
                }
            }
            Role::Type if is_within(MAX_TYPE_LENGTH) => {
                join(&mut card.kind, " · ", &value);
                if self.type_name.is_empty() {
                    self.type_name = value;
                }
            }
            Role::Colour if self.colour.is_none() && colour::named(&value, design).is_some() => {
                self.colour = colour::named(&value, design);
                self.colour_name = value;
            }
            Role::Line | Role::Art | Role::Colour | Role::Table | Role::Small => {
                self.lines.push((heading(), value))
            }
            _ if fits_badge(column, &value) => card.figures.push((heading(), value)),
            _ => self.lines.push((heading(), value)),
        }
    }

    /// Takes a cell as the card's sign or as its pictures, if it can. Returns whether it did.
    fn take_pictures(&mut self, role: Role, field: &Field, value: &str, canvas: &Canvas) -> bool {
        let card = &mut self.card;
        if role == Role::Sign && card.sign.is_empty() {
            let mut found = pictures(field, value, true, canvas);
            if found.len() == 1 {
                card.sign = found.remove(0);
                return true;
            }
        }
        let found = pictures(field, value, role == Role::Art, canvas);
        if found.is_empty() || card.pictures.len() + found.len() > MAX_PICTURES {
            return false;
        }
        card.pictures.extend(found);
        true
    }

    /// The emblem of the card's suit, or else of its type, or else of its colour.
    fn emblem<'a>(&self, canvas: &'a Canvas) -> Option<&'a Emblem> {
        let emblems = &canvas.emblems;
        let emblem = emblems
            .get(&self.suit_name)
            .or_else(|| emblems.get(&self.type_name));
        // A picture tells cards apart better than a sign made up for their colour would.
        if emblem.is_none() && self.card.pictures.is_empty() {
            return emblems.get(&self.colour_name);
        }
        emblem
    }
}

impl Card {
    pub fn of(fields: &Fields, canvas: &Canvas) -> Card {
        let design = &canvas.styling.design;
        let mut builder = CardBuilder::default();
        for (column, role) in canvas.styling.columns.iter() {
            if !matches!(role, Role::Hidden | Role::Front | Role::Back)
                && let Some(field) = fields.get(column)
            {
                builder.add(column, *role, field, canvas);
            }
        }
        let emblem = builder.emblem(canvas);
        let CardBuilder {
            mut card,
            mut lines,
            tags,
            colour,
            ..
        } = builder;
        if let Some(emblem) = emblem
            && card.sign.is_empty()
        {
            card.sign = emblem.sign.clone();
        }
        card.is_photo = matches!(&card.pictures[..], [only] if only.contains('.'));
        if canvas.pack.is_none() {
            card.fall_back_title(&mut lines, &canvas.component);
        }
        card.finish_text(&tags, lines, canvas);
        let name = if card.title.is_empty() {
            card.pictures.first().unwrap_or(&card.text)
        } else {
            &card.title
        };
        let unmarked = || {
            if canvas.is_varied {
                emblems::colour_by_hash(name, design)
            } else {
                canvas.accent
            }
        };
        card.colour = colour
            .or(emblem.map(|emblem| emblem.colour))
            .unwrap_or_else(unmarked);
        card
    }

    /// Gives a card with nothing in its middle a title: whatever else it has, or else its
    /// component's name.
    fn fall_back_title(&mut self, lines: &mut Vec<(String, String)>, component: &str) {
        let has_middle = [&self.title, &self.text, &self.flavour, &self.rank]
            .iter()
            .any(|part| !part.is_empty());
        if has_middle || !self.pictures.is_empty() || !self.suit.is_empty() {
            return;
        }
        let mut small_parts = [&mut self.kind, &mut self.cost, &mut self.id].into_iter();
        if !lines.is_empty() {
            self.title = lines.remove(0).1;
        } else if self.figures.len() == 1 {
            self.title = self.figures.remove(0).1;
        } else if let Some(part) = small_parts.find(|part| !part.is_empty()) {
            self.title = std::mem::take(part);
        } else if self.sign.is_empty() {
            self.title = component.into();
        }
    }

    /// Moves into the text what has no room elsewhere: tags, spare figures, labelled lines and a
    /// long title.
    fn finish_text(&mut self, tags: &str, lines: Vec<(String, String)>, canvas: &Canvas) {
        /// The width of a letter at 6 pt, in mm.
        const LETTER_WIDTH: f64 = 1.33;
        let figures_width = canvas.figures_width;
        if !tags.is_empty() {
            let text = std::mem::replace(&mut self.text, format!("**{tags}**"));
            join(&mut self.text, "\n", &text);
        }
        let longest = self
            .figures
            .iter()
            .flat_map(|(heading, _)| heading.split(' '))
            .map(width)
            .max()
            .unwrap_or(0);
        let figure_width = longest.max(6) as f64 * LETTER_WIDTH + 0.9;
        let min_figures = if figures_width > 0.0 { 1.0 } else { 0.0 };
        let max_figures = (figures_width / figure_width).clamp(min_figures, MAX_FIGURES) as usize;
        let labelled =
            |(heading, value): &(String, String), space| format!("**{heading}:**{space}{value}");
        // If they do not fit on one card of a small deck, they are in the table on all.
        if canvas.most_figures > max_figures && canvas.has_place_for(Role::Table) {
            self.table.append(&mut self.figures);
        }
        let spare = self.figures.split_off(self.figures.len().min(max_figures));
        let spare: Vec<_> = spare
            .iter()
            .map(|figure| labelled(figure, '\u{a0}'))
            .collect();
        join(&mut self.text, "\n", &spare.join("; "));
        for line in &lines {
            join(&mut self.text, "\n", &labelled(line, ' '));
        }
        let max_title_length = (figures_width * 1.4).clamp(32.0, MAX_TITLE_LENGTH);
        if self.title.chars().count() as f64 > max_title_length && !self.is_bare() {
            let text = std::mem::take(&mut self.text);
            self.text = std::mem::take(&mut self.title);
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
        self.pictures.is_empty()
            && self.text.is_empty()
            && self.flavour.is_empty()
            && self.table.is_empty()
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
        let mut items = Vec::new();
        for (value, sign) in own {
            if !value.is_empty() {
                items.push(format!("{value}{sign}"));
            }
        }
        if !self.suit.is_empty() {
            items.push(self.sign.clone());
        }
        for (heading, value) in &self.figures {
            items.push(format!("{heading}\u{a0}{value}"));
        }
        let mut notes = items.join(" · ");
        for part in [&self.text, &self.flavour, &self.id] {
            join(&mut notes, "\n", part);
        }
        notes
    }
}

/// A column's name as it is printed.
fn heading(column: &str) -> String {
    column.trim_start_matches('_').replace('_', " ")
}

fn columns_of<'a>(
    component: &'a Component,
    roles: &'a [Role],
) -> impl Iterator<Item = &'a str> + Clone {
    let columns = component.styling.columns.iter();
    columns
        .filter(|(_, role)| roles.contains(role))
        .map(|(column, _)| column.as_str())
}

/// Whether the text is many columns of sentences, such as clues, which would run together.
pub fn has_series(component: &Component) -> bool {
    const MIN_COLUMNS: usize = 4;
    const MIN_LETTERS: usize = 25;
    let columns = columns_of(component, &[Role::Text]);
    let is_long = |row: &crate::game::Row| {
        let mut cells = columns.clone().filter_map(|column| row.fields.get(column));
        cells.any(|cell| width(&cell_text(cell)) >= MIN_LETTERS)
    };
    columns.clone().count() >= MIN_COLUMNS && component.listed_rows().iter().any(is_long)
}

pub fn most_figures(component: &Component) -> usize {
    let columns = columns_of(component, &[Role::Figure]);
    let figures = |row: &crate::game::Row| {
        let cells = columns.clone().filter_map(|column| row.fields.get(column));
        cells.filter(|cell| !cell.is_blank()).count()
    };
    component
        .listed_rows()
        .iter()
        .map(figures)
        .max()
        .unwrap_or(0)
}

pub fn table_widths(component: &Component) -> TableWidths {
    let mut widths = TableWidths::default();
    for column in columns_of(component, &[Role::Figure, Role::Table]) {
        widths.label = widths.label.max(width(column));
        let cells = component
            .listed_rows()
            .iter()
            .filter_map(|row| row.fields.get(column));
        widths.value = cells
            .map(|cell| width(&cell_text(cell)))
            .fold(widths.value, usize::max);
    }
    widths
}

/// Appends `more`, after `separator` if both texts are non-empty.
fn join(text: &mut String, separator: &str, more: &str) {
    if !text.is_empty() && !more.is_empty() {
        text.push_str(separator);
    }
    text.push_str(more);
}

/// An estimate of a text's printed width, in letters. Stars are markup, and an icon or a CJK
/// character counts as two.
pub fn width(text: &str) -> usize {
    let char_width = |c: char| match c {
        '*' => 0,
        '\u{2e80}'.. => 2,
        _ => 1,
    };
    let icons = text.matches(':').count() / 2;
    let is_icon = |index: usize, part: &str| {
        index % 2 == 1
            && index / 2 < icons
            && part.starts_with(char::is_alphabetic)
            && !part.contains(' ')
    };
    let mut total = 0;
    for (index, part) in text.split(':').enumerate() {
        total += if is_icon(index, part) {
            2
        } else {
            part.chars().map(char_width).sum::<usize>()
        };
    }
    total
}

/// A cell as plain text.
fn cell_text(field: &Field) -> String {
    match field {
        Field::List(items) => items.iter().map(cell_text).collect::<Vec<_>>().join(", "),
        Field::Table(fields) => fields
            .iter()
            .map(|(name, field)| format!("{name} {}", cell_text(field)))
            .collect::<Vec<_>>()
            .join(", "),
        Field::Float(_) => field
            .number()
            .map(|number| number.to_string())
            .unwrap_or_default(),
        _ => field.to_string().trim().into(),
    }
}

/// The picture references in a cell. In a column of art, icons, emoji and web addresses count;
/// elsewhere, only file names do.
pub fn pictures(field: &Field, value: &str, is_art: bool, canvas: &Canvas) -> Vec<String> {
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
            .flat_map(|item| pictures(item, &cell_text(item), true, canvas))
            .collect(),
        _ if is_art && (is_picture_name(value) || is_pdf_name(value) || is_web_address(value)) => {
            vec![file()]
        }
        _ if !is_art && is_picture_name(value) && !value.contains([' ', ':']) => vec![file()],
        _ if !is_art => Vec::new(),
        _ if !value.contains(':') && symbol::find(value, &canvas.icons).is_some() => {
            vec![format!(":{value}:")]
        }
        _ => symbols(value).unwrap_or_default(),
    }
}

/// `None` unless the text is all emoji and `:names:`. A name that is no icon is a fault when it is
/// drawn.
fn symbols(mut text: &str) -> Option<Vec<String>> {
    let mut found = Vec::new();
    while !text.is_empty() {
        let length = match Emoji::starting(text) {
            Some((_, length)) => length,
            None => name_length(text)?,
        };
        let (symbol, rest) = text.split_at(length);
        found.push(symbol.into());
        text = rest.trim_start();
    }
    Some(found)
}

/// The length of the `:name:` that `text` starts with.
fn name_length(text: &str) -> Option<usize> {
    let (name, _) = text.strip_prefix(':')?.split_once(':')?;
    (!name.is_empty() && !name.contains(' ')).then_some(name.len() + 2)
}
