//! Decides which part of a card each column is: by `columns`, then by its heading, then by what it
//! holds.
//!
//! These are heuristics over all of a column's cells, so a column has one place on every card. Each
//! step only fills in the columns that earlier steps left open.

use super::headings::{self, Meaning, NAMING};
use super::means_any_colour;
use super::profile::Profile;
use super::roles::{KEYS, MAX_BADGE_CHARS, Role, fits_badge};
use crate::diag::{Finding, Findings, suggest};
use crate::game::columns::ColumnChoice;
use crate::game::spreadsheet::HeadingRow;
use crate::game::{Component, plain_name, same_name};

/// The longest title of a card that has other words, and of one that has none.
const MAX_TITLE_CHARS: usize = 45;
const MAX_LONE_TITLE_CHARS: usize = 160;
/// The longest value in a table.
const MAX_TABLE_CHARS: usize = 26;
/// The longest row of a table, with its heading.
const MAX_TABLE_ROW_CHARS: usize = 38;
/// The fewest columns that are a series, such as `clue 1`, `clue 2` and `clue 3`.
const MIN_SERIES: usize = 3;
/// The most badges that a card has room for.
const MAX_BADGES: usize = 4;

/// What the component's look allows.
#[derive(Clone, Copy)]
pub struct Room<'a> {
    /// The optional roles that it has a place for.
    pub supported: &'a [Role],
    /// Whether the game asks for the design, which then hides the columns that start with `_`.
    pub is_named: bool,
    /// Whether it could be a deck of colours and ranks.
    pub may_shed: bool,
    /// Whether rules may play the text, so that only a heading makes a column that.
    pub has_rules: bool,
}

/// What each column became.
pub struct Assigned {
    pub columns: Vec<(String, Role)>,
    /// The column that names the rows, if the game or its heading says so.
    pub name_column: Option<String>,
    pub is_shedding: bool,
}

struct Column<'a> {
    name: &'a str,
    cells: Profile,
    meaning: Option<Meaning>,
    role: Option<Role>,
}

/// The roles of one component's columns, while they are being decided.
struct Assignment<'a> {
    columns: Vec<Column<'a>>,
    rows: usize,
    /// The roles that `columns` in the game file names, which are not guessed.
    chosen: Vec<Role>,
    room: Room<'a>,
}

pub fn assign(component: &Component, room: Room, findings: &mut Findings) -> Assigned {
    let column = |(name, cells)| Column {
        name,
        cells,
        meaning: headings::meaning(name),
        role: None,
    };
    let profiles = Profile::of_columns(component).into_iter();
    let mut assignment = Assignment {
        columns: profiles.map(column).collect(),
        rows: component.listed_rows().len(),
        chosen: Vec::new(),
        room,
    };
    assignment.apply_choices(&component.columns, findings);
    if room.is_named {
        assignment.hide_underscored();
    }
    let name_column = assignment.name_column();
    assignment.find_sides();
    assignment.match_headings();
    assignment.find_art();
    let rank = room
        .may_shed
        .then(|| assignment.shedding_rank(component))
        .flatten();
    if rank.is_some() {
        assignment.room.supported = &[];
    }
    assignment.drop_unsupported();
    if let Some(rank) = rank {
        assignment.columns[rank].role = Some(Role::Rank);
    }
    assignment.find_small_print();
    assignment.find_title();
    if component.heading_row == HeadingRow::MadeUp && !room.has_rules {
        assignment.make_text_the_answer();
    }
    assignment.find_answer();
    assignment.find_tags();
    if !room.has_rules && component.is_card_like() {
        assignment.find_text();
        assignment.find_type();
        assignment.make_text_the_title();
    }
    assignment.place_the_rest(component);
    let named = |column: &Column| (column.name.to_owned(), column.role.unwrap_or(Role::Line));
    Assigned {
        columns: assignment.columns.iter().map(named).collect(),
        name_column,
        is_shedding: rank.is_some(),
    }
}

impl Column<'_> {
    fn is_open(&self) -> bool {
        self.role.is_none() && self.cells.filled > 0
    }

    fn has_pictures(&self) -> bool {
        self.cells.is_mostly(self.cells.pictures)
    }

    fn is_like_a_name(&self) -> bool {
        self.cells.max_chars <= MAX_TITLE_CHARS && !self.cells.is_mostly(self.cells.sentences)
    }

    fn is_headed(&self, role: Role) -> bool {
        self.meaning.is_some_and(|meaning| meaning.role == role)
    }

    /// Whether its cells can play the part that its heading suggests.
    fn suits(&self, meaning: Meaning) -> bool {
        let cells = &self.cells;
        let has_words = cells.is_mostly(cells.worded) && !cells.is_mostly(cells.codes);
        let is_flag = cells.is_all(cells.flags);
        match meaning.role {
            Role::Art | Role::Sign if meaning.is_exact => !cells.is_mostly(cells.sentences),
            Role::Art => self.has_pictures() || cells.is_mostly(cells.symbols),
            _ if self.has_pictures() => false,
            Role::Title => meaning.is_exact || has_words && !is_flag,
            // A card's whole rule may be `+2`.
            Role::Text if same_name(self.name, "text") => true,
            Role::Text | Role::Flavour if meaning.is_exact => {
                !is_flag && !cells.is_all(cells.numbers)
            }
            Role::Text | Role::Flavour => has_words && !is_flag,
            Role::Type if !meaning.is_exact => has_words && !is_flag && cells.max_chars <= 20,
            _ if !meaning.is_exact => false,
            // Each icon is wide in a cell and narrow in print.
            Role::Cost if cells.symbols > 0 => cells.max_chars <= 40,
            Role::Cost | Role::Attack | Role::Health => cells.max_chars <= 4 && !is_flag,
            Role::Rank => cells.mean_chars() <= 8,
            Role::Id => cells.max_chars <= 12,
            Role::Type => cells.max_chars <= 40 && !is_flag && !cells.is_all(cells.numbers),
            Role::Suit => cells.max_chars <= 40,
            Role::Colour | Role::Answer => true,
            _ => false,
        }
    }
}

impl Assignment<'_> {
    fn has(&self, role: Role) -> bool {
        self.columns.iter().any(|column| column.role == Some(role))
    }

    /// Whether a column may still be given this role, which only one has.
    fn lacks(&self, role: Role) -> bool {
        !self.has(role) && !self.chosen.contains(&role)
    }

    fn supports(&self, role: Role) -> bool {
        self.room.supported.contains(&role)
    }

    fn open_columns(&self) -> Vec<usize> {
        let indexes = 0..self.columns.len();
        indexes
            .filter(|index| self.columns[*index].is_open())
            .collect()
    }

    /// A later choice overrides an earlier one, but a hidden column stays hidden.
    fn apply_choices(&mut self, choices: &[ColumnChoice], findings: &mut Findings) {
        for choice in choices {
            let Some(role) = Role::of_key(&choice.part) else {
                let hint = suggest(&choice.part, KEYS.iter().map(|(role, _)| role.key()));
                let message = format!("a card has no part `{}`", choice.part);
                findings.push(Finding::invalid(message).at(&choice.at).hint(hint));
                continue;
            };
            self.chosen.push(role);
            for column in &mut self.columns {
                let is_listed = choice
                    .columns
                    .iter()
                    .any(|name| same_name(name, column.name));
                if is_listed && column.role != Some(Role::Hidden) {
                    column.role = Some(role);
                }
            }
        }
    }

    fn hide_underscored(&mut self) {
        for column in &mut self.columns {
            if column.role.is_none() && column.name.starts_with('_') {
                column.role = Some(Role::Hidden);
            }
        }
    }

    /// The chosen title, or else the first of the `NAMING` headings, whatever it is shown as.
    fn name_column(&self) -> Option<String> {
        let mut columns = self.columns.iter();
        if self.chosen.contains(&Role::Title) {
            let title = columns.find(|column| column.role == Some(Role::Title));
            return title.map(|column| column.name.into());
        }
        let open = columns.filter(|column| column.role.is_none() && !column.has_pictures());
        let ranked = open.filter_map(|column| {
            let plain: String = plain_name(column.name).collect();
            Some((
                NAMING.split(' ').position(|usual| usual == plain)?,
                column.name,
            ))
        });
        ranked.min().map(|(_, name)| name.into())
    }

    fn find_sides(&mut self) {
        for index in self.open_columns() {
            let column = &self.columns[index];
            if column.has_pictures()
                && let Some(side) = headings::side(column.name)
                && self.supports(side)
                && self.lacks(side)
            {
                self.columns[index].role = Some(side);
            }
        }
    }

    /// Gives a role to each column with one of its usual headings, if the cells suit it.
    fn match_headings(&mut self) {
        let meant = |(index, column): (usize, &Column)| Some((column.meaning?, index));
        let mut meanings: Vec<_> = self.columns.iter().enumerate().filter_map(meant).collect();
        meanings.sort_by_key(|(meaning, index)| (meaning.rank, *index));
        let mut types = 0;
        for (meaning, index) in meanings {
            let role = meaning.role;
            let column = &self.columns[index];
            let has_room = match role {
                Role::Text => meaning.is_exact || !self.room.has_rules,
                Role::Art | Role::Flavour => true,
                // They share one line.
                Role::Type => types == 0 || types + column.cells.max_chars <= 40,
                _ => !self.has(role),
            };
            if has_room
                && column.role.is_none()
                && !self.chosen.contains(&role)
                && column.suits(meaning)
            {
                if role == Role::Type {
                    types += column.cells.max_chars + " · ".len();
                }
                self.columns[index].role = Some(role);
            }
        }
    }

    /// Every column of pictures is art. Failing that, so is one of emoji, or else the sign.
    fn find_art(&mut self) {
        let mut has_art = self.has(Role::Art);
        for column in &mut self.columns {
            let has_symbols = column.cells.is_mostly(column.cells.symbols);
            if column.role.is_none() && (column.has_pictures() || !has_art && has_symbols) {
                column.role = Some(Role::Art);
                has_art = true;
            }
        }
        if has_art || self.chosen.contains(&Role::Sign) {
            return;
        }
        for column in &mut self.columns {
            if column.role == Some(Role::Sign) {
                column.role = Some(Role::Art);
            }
        }
    }

    /// The column of ranks, if the deck is one of colours and ranks and little else.
    fn shedding_rank(&self, component: &Component) -> Option<usize> {
        /// Unlike `number` and `value`, these head nothing but ranks.
        const SURE_HEADINGS: [&str; 3] = ["rank", "ранг", "достоинство"];
        const OTHER_GAMES: [Role; 5] = [
            Role::Suit,
            Role::Cost,
            Role::Attack,
            Role::Health,
            Role::Answer,
        ];

        if OTHER_GAMES.iter().any(|role| self.has(*role)) {
            return None;
        }
        let with_role = |role| {
            self.columns
                .iter()
                .position(|column| column.role == Some(role))
        };
        let is_sure = |column: &Column| {
            SURE_HEADINGS
                .iter()
                .any(|heading| same_name(heading, column.name))
        };
        let is_open_rank = |column: &Column| column.role.is_none() && is_sure(column);
        let rank = with_role(Role::Rank).or_else(|| self.columns.iter().position(is_open_rank))?;
        let colours = &self.columns[with_role(Role::Colour)?];
        let mut cells = component
            .rows
            .iter()
            .filter_map(|row| row.fields.get(colours.name));
        if self.columns[rank].cells.filled == 0
            || cells.all(|cell| cell.is_blank() || means_any_colour(&cell.to_string()))
        {
            return None;
        }
        let is_usual = |role| {
            let Some(index) = with_role(role) else {
                return false;
            };
            let cells = component
                .rows
                .iter()
                .filter_map(|row| row.fields.get(self.columns[index].name));
            2 * cells.filter(|cell| !cell.is_blank()).count() > component.rows.len()
        };
        let is_shedding = if is_sure(&self.columns[rank]) || self.chosen.contains(&Role::Rank) {
            let has_wild = || {
                let mut cells = component
                    .rows
                    .iter()
                    .filter_map(|row| row.fields.get(colours.name));
                cells.any(|cell| !cell.is_blank() && means_any_colour(&cell.to_string()))
            };
            !is_usual(Role::Art) || has_wild()
        } else {
            let is_extra = |column: &Column| matches!(column.role, None | Some(Role::Type));
            !is_usual(Role::Art) && !is_usual(Role::Title) && !self.columns.iter().any(is_extra)
        };
        is_shedding.then_some(rank)
    }

    /// Takes back the optional roles that the design has no place for. A suit can still be a type.
    fn drop_unsupported(&mut self) {
        for column in &mut self.columns {
            column.role = match column.role {
                Some(role) if self.room.supported.contains(&role) => Some(role),
                Some(Role::Suit) => Some(Role::Type),
                Some(Role::Attack | Role::Health | Role::Rank | Role::Answer) => None,
                Some(Role::Front | Role::Back) => Some(Role::Art),
                other => other,
            };
        }
    }

    /// Bookkeeping: what is headed so, what only a program would write, and what is the same on
    /// every card.
    fn find_small_print(&mut self) {
        const MIN_ROWS_TO_REPEAT: usize = 6;
        const MAX_CHARS: usize = 120;
        let open = self.open_columns();
        let has_content = |this: &Self| {
            let is_content = |column: &&Column| {
                column.is_open()
                    || matches!(column.role, Some(Role::Title | Role::Text | Role::Art))
            };
            this.columns.iter().filter(is_content).count() > 1
        };
        for index in open {
            let column = &self.columns[index];
            let cells = &column.cells;
            let is_constant = cells.distinct() == 1 && cells.filled == self.rows;
            let is_bookkeeping = column.is_headed(Role::Small)
                || column.is_headed(Role::Id)
                || column.name.starts_with('@') && !headings::may_be_copies(column.name)
                || column.is_headed(Role::Art) && !column.is_headed(Role::Colour)
                || cells.is_counter() && index == 0
                || cells.is_mostly(cells.codes) && cells.tells_rows_apart(self.rows)
                || is_constant
                    && self.rows >= MIN_ROWS_TO_REPEAT
                    && !cells.is_mostly(cells.sentences);
            let is_short = cells.max_chars <= MAX_CHARS || cells.is_mostly(cells.codes);
            if is_bookkeeping && is_short && self.supports(Role::Small) && has_content(self) {
                self.columns[index].role = Some(Role::Small);
            }
        }
    }

    /// The title is the first column of short words that tells the cards apart. One that is headed
    /// as a title gives way to it only if it is an id or a category.
    fn find_title(&mut self) {
        if self.chosen.contains(&Role::Title) || self.has(Role::Rank) && !self.has(Role::Title) {
            return;
        }
        let has_short_words = |column: &Column| {
            let cells = &column.cells;
            column.is_open()
                && cells.is_mostly(cells.worded)
                && !cells.is_all(cells.flags)
                && cells.mean_chars() <= MAX_TITLE_CHARS * 2 / 3
        };
        let is_apt = |column: &Column| {
            has_short_words(column)
                && column.cells.tells_rows_apart(self.rows)
                && !column.cells.is_mostly(column.cells.codes)
        };
        let apt = self.columns.iter().position(is_apt);
        let headed = self
            .columns
            .iter()
            .position(|column| column.role == Some(Role::Title));
        if let Some(headed) = headed {
            let cells = &self.columns[headed].cells;
            let instead = if cells.is_counter() || cells.is_mostly(cells.codes) {
                Some(Role::Id)
                    .filter(|_| cells.max_chars <= 12)
                    .or(Some(Role::Small))
            } else {
                cells.is_category(self.rows).then_some(Role::Type)
            };
            if let Some((role, apt)) = instead.zip(apt) {
                self.columns[headed].role = Some(role);
                self.columns[apt].role = Some(Role::Title);
            }
            return;
        }
        let lone = || {
            let with_words = self.columns.iter().position(has_short_words);
            let is_unique = |column: &Column| {
                column.is_open()
                    && !column.is_headed(Role::Small)
                    && column.cells.tells_rows_apart(self.rows)
            };
            let best = self.columns.iter().position(is_unique).or(with_words);
            best.or_else(|| self.columns.iter().position(Column::is_open))
        };
        // A short text tells the cards apart better than a column that repeats.
        let is_better = |text: &Column, than: usize| {
            text.role == Some(Role::Text)
                && text.is_like_a_name()
                && text.cells.distinct() > self.columns[than].cells.distinct()
        };
        let apt = apt.filter(|apt| {
            self.room.has_rules || !self.columns.iter().any(|text| is_better(text, *apt))
        });
        let title = apt.or_else(|| lone().filter(|_| !self.has(Role::Text)));
        let is_in_series = |index: &usize| {
            let stem = headings::stem(self.columns[*index].name);
            let alike = self
                .columns
                .iter()
                .filter(|column| headings::stem(column.name) == stem);
            !self.room.has_rules && !stem.is_empty() && alike.count() >= MIN_SERIES
        };
        if let Some(index) = title.filter(|index| !is_in_series(index)) {
            self.columns[index].role = Some(Role::Title);
        }
    }

    /// Where there is a place for one, the second of just two columns of words is the answer.
    fn find_answer(&mut self) {
        /// A times table repeats many answers, and a column of levels has few values.
        const ENOUGH_ANSWERS: usize = 12;
        // Beside a word or a question, a description is its meaning. Beside a name, it is what the card does.
        if let [first, second] = &mut self.columns[..]
            && self.room.supported.contains(&Role::Answer)
            && !self.room.has_rules
            && self.chosen.is_empty()
            && first.role == Some(Role::Title)
            && second.role == Some(Role::Text)
            && headings::asks(first.name)
        {
            second.role = Some(Role::Answer);
        }
        let title = self
            .columns
            .iter()
            .position(|column| column.role == Some(Role::Title));
        let (Some(title), &[other]) = (title, &self.open_columns()[..]) else {
            return;
        };
        let cells = &self.columns[other].cells;
        let is_varied = cells.tells_rows_apart(self.rows) || cells.distinct() >= ENOUGH_ANSWERS;
        let is_answer = (is_varied || cells.is_all(cells.flags)) && cells.filled * 2 > self.rows;
        // Beside a name and a picture, a figure is more likely an age than an answer.
        let is_figure = self.has(Role::Art) && cells.is_all(cells.numbers);
        if !self.supports(Role::Answer)
            || !self.lacks(Role::Answer)
            || self.has(Role::Text)
            || !is_answer
            || is_figure
        {
            return;
        }
        // A long question on the left was passed over for its short answer.
        let is_guessed =
            !self.columns[title].is_headed(Role::Title) && !self.chosen.contains(&Role::Title);
        let [question, answer] = if other < title && is_guessed {
            [other, title]
        } else {
            [title, other]
        };
        self.columns[question].role = Some(Role::Title);
        self.columns[answer].role = Some(Role::Answer);
    }

    /// In a list with no headings and a few columns of words, all after the first is the answer.
    fn make_text_the_answer(&mut self) {
        const MAX_COLUMNS: usize = 3;
        let is_worded = |column: &Column| matches!(column.role, Some(Role::Title | Role::Text));
        if !self.supports(Role::Answer)
            || !self.lacks(Role::Answer)
            || self.chosen.contains(&Role::Text)
            || self.columns.len() > MAX_COLUMNS
            || !self.columns.iter().all(is_worded)
        {
            return;
        }
        for (index, column) in self.columns.iter_mut().enumerate() {
            column.role = Some(if index == 0 {
                Role::Title
            } else {
                Role::Answer
            });
        }
    }

    fn find_tags(&mut self) {
        for column in &mut self.columns {
            let is_flag =
                column.cells.is_all(column.cells.flags) && !column.is_headed(Role::Answer);
            if column.is_open() && is_flag && self.room.supported.contains(&Role::Tag) {
                column.role = Some(Role::Tag);
            }
        }
    }

    /// Under a heading that says nothing, the text is the only column of sentences, or a series such
    /// as `clue 1`, `clue 2` and `clue 3`.
    fn find_text(&mut self) {
        if !self.lacks(Role::Text) {
            return;
        }
        let mut open = self.open_columns();
        open.retain(|index| {
            let column = &self.columns[*index];
            column.cells.is_mostly(column.cells.worded) && !column.is_headed(Role::Answer)
        });
        let stem = |index: &usize| headings::stem(self.columns[*index].name);
        let mut runs = open.chunk_by(|a, b| stem(a) == stem(b));
        let series = runs.find(|run| run.len() >= MIN_SERIES).map(<[_]>::to_vec);
        open.retain(|index| {
            let cells = &self.columns[*index].cells;
            cells.is_mostly(cells.sentences)
        });
        for index in series
            .or(Some(open).filter(|open| open.len() == 1))
            .unwrap_or_default()
        {
            self.columns[index].role = Some(Role::Text);
        }
    }

    /// A column that sorts the cards into a few groups is their type, if it leads the others.
    fn find_type(&mut self) {
        let is_typed = [Role::Type, Role::Suit, Role::Colour]
            .iter()
            .any(|role| !self.lacks(*role));
        if let Some(&first) = self.open_columns().first()
            && !is_typed
            && self.columns[first].cells.is_category(self.rows)
            && self.columns[first].meaning.is_none()
        {
            self.columns[first].role = Some(Role::Type);
        }
    }

    /// A text that is short, or all that a card says, is its title if it has none.
    fn make_text_the_title(&mut self) {
        let is_text = |column: &&mut Column| column.role == Some(Role::Text);
        let has_more = self.has(Role::Art)
            || self.has(Role::Flavour)
            || self
                .columns
                .iter()
                .any(|column| column.is_open() && column.cells.max_chars > MAX_BADGE_CHARS);
        if !self.lacks(Role::Title) || self.has(Role::Rank) || self.chosen.contains(&Role::Text) {
            return;
        }
        let mut texts = self.columns.iter_mut().filter(is_text);
        let (Some(text), None) = (texts.next(), texts.next()) else {
            return;
        };
        if text.is_like_a_name() || !has_more && text.cells.max_chars <= MAX_LONE_TITLE_CHARS {
            text.role = Some(Role::Title);
        }
    }

    /// What is left is badges if a few are enough, or else one table. Long values are lines.
    fn place_the_rest(&mut self, component: &Component) {
        const MIN_WORDED_ROWS: usize = 3;
        let mut short = self.open_columns();
        short.retain(|index| {
            let column = &self.columns[*index];
            column.cells.max_chars <= MAX_TABLE_CHARS
                && column.cells.max_chars + column.name.chars().count() <= MAX_TABLE_ROW_CHARS
                && !column.cells.is_mostly(column.cells.sentences)
        });
        let is_brief = |column: &Column| column.cells.max_chars <= MAX_BADGE_CHARS;
        let is_badge = |column: &Column| is_brief(column) && fits_badge(column.name, "");
        let columns = || short.iter().map(|index| &self.columns[*index]);
        // A card may use few of many columns, as for the goods that it costs.
        let badges_of = |row: &crate::game::Row| {
            let cells = columns()
                .filter_map(|column| row.fields.get(column.name).filter(|_| is_badge(column)));
            cells.filter(|cell| !cell.is_blank()).count()
        };
        let is_crowded = columns().filter(|column| is_badge(column)).count() > MAX_BADGES
            && component
                .listed_rows()
                .iter()
                .any(|row| badges_of(row) > MAX_BADGES);
        let is_figure =
            |column: &Column| is_brief(column) || column.cells.is_mostly(column.cells.numbers);
        let has_table = self.supports(Role::Table)
            && (is_crowded
                || columns().filter(|column| !is_badge(column)).count() >= MIN_WORDED_ROWS
                || short.len() > 1
                    && columns().any(|column| is_figure(column) && !is_badge(column)));
        for (index, column) in self.columns.iter_mut().enumerate() {
            let role = match short.contains(&index) {
                true if has_table => Role::Table,
                _ if is_badge(column) => Role::Figure,
                _ => Role::Line,
            };
            column.role.get_or_insert(role);
        }
    }
}
