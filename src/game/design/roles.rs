//! Decides which part of a card each column is: by `columns`, then by its heading, then by what it
//! holds.
//!
//! These are heuristics over a sample of each column's cells. Each step only fills in the columns
//! that earlier steps left open, and whatever remains is printed as a figure or a line.

use indexmap::IndexMap;
use serde::Deserialize;

use super::means_any_colour;
use crate::diag::{Finding, Findings, suggest};
use crate::files::is_picture_name;
use crate::game::columns::ColumnChoice;
use crate::game::{Component, Field, plain_name, same_name};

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
    Hidden,
}

/// The words for one role, separated by spaces.
struct RoleWords {
    role: Role,
    /// Its keys in `columns`. The first is its name.
    keys: &'static str,
    /// The headings that take it, the likeliest first.
    headings: &'static str,
}

const ROLES: [RoleWords; 17] = [
    RoleWords {
        role: Role::Title,
        keys: "title name question",
        headings: "name title card card_name card_title question word prompt term phrase front \
                   имя название име заглавие вопрос слово въпрос дума titel nom nombre frage",
    },
    RoleWords {
        role: Role::Cost,
        keys: "cost",
        headings: "cost mana mana_cost price цена стоимость kosten coût coste",
    },
    RoleWords {
        role: Role::Type,
        keys: "type",
        headings: "type card_type kind category faction class element тип вид категория typ \
                   tipo",
    },
    RoleWords {
        role: Role::Text,
        keys: "text",
        headings: "text card_text rules rules_text rule description effect ability текст \
                   описание эффект ефект texte texto beschreibung",
    },
    RoleWords {
        role: Role::Flavour,
        keys: "flavour flavor",
        headings: "flavour flavor flavour_text flavor_text quote lore цитата цитат",
    },
    RoleWords {
        role: Role::Art,
        keys: "art picture image",
        headings: "art artwork picture image img illustration photo drawing emoji картинка \
                   рисунок фото картина рисунка bild",
    },
    RoleWords {
        role: Role::Colour,
        keys: "colour color",
        headings: "colour color цвет цвят farbe couleur",
    },
    RoleWords {
        role: Role::Sign,
        keys: "sign icon",
        headings: "sign icon symbol значок знак символ",
    },
    RoleWords {
        role: Role::Id,
        keys: "id",
        headings: "id # card_id",
    },
    RoleWords {
        role: Role::Attack,
        keys: "attack",
        headings: "attack atk power strength атака сила angriff",
    },
    RoleWords {
        role: Role::Health,
        keys: "health",
        headings: "health hp life toughness hit_points здоровье жизнь жизни здраве живот leben",
    },
    RoleWords {
        role: Role::Rank,
        keys: "rank",
        headings: "rank number value ранг достоинство число номер",
    },
    RoleWords {
        role: Role::Suit,
        keys: "suit",
        headings: "suit масть боя",
    },
    RoleWords {
        role: Role::Answer,
        keys: "answer",
        headings: "answer solution definition translation back ответ отговор решение \
                   определение перевод превод antwort réponse respuesta",
    },
    RoleWords {
        role: Role::Figure,
        keys: "figure figures stats",
        headings: "",
    },
    RoleWords {
        role: Role::Line,
        keys: "line lines",
        headings: "",
    },
    RoleWords {
        role: Role::Hidden,
        keys: "hide",
        headings: "",
    },
];

impl RoleWords {
    fn of(role: Role) -> &'static RoleWords {
        ROLES
            .iter()
            .find(|words| words.role == role)
            .expect("every role is listed")
    }

    fn first_key(&self) -> &'static str {
        self.keys.split(' ').next().unwrap_or_default()
    }
}

impl Role {
    pub fn name(self) -> &'static str {
        match self {
            Role::Hidden => "hidden",
            role => RoleWords::of(role).first_key(),
        }
    }

    /// Whether several columns may have this role by their headings.
    fn takes_many(self) -> bool {
        matches!(self, Role::Type | Role::Text | Role::Art | Role::Flavour)
    }

    /// Whether a column of these cells can play the part that its heading suggests.
    fn suits(self, cells: &[String]) -> bool {
        let max_chars = match self {
            Role::Cost | Role::Attack | Role::Health => 5,
            Role::Rank => 8,
            Role::Id => 12,
            Role::Type | Role::Suit => 40,
            _ => return true,
        };
        mostly(cells, |cell| {
            cell.chars().count() <= max_chars || self == Role::Cost && cell.contains(':')
        })
    }
}

/// Whether a value fits a badge, above two short lines for its heading.
pub fn fits_badge(heading: &str, value: &str) -> bool {
    const MAX_VALUE_CHARS: usize = 5;
    const MAX_WORD_CHARS: usize = 8;
    const MAX_WORDS: usize = 2;

    // `nth` stops early on a long text, where `count` would not.
    let fits = |text: &str, limit: usize| text.chars().nth(limit).is_none();
    let mut words = heading.split([' ', '_']);
    fits(value, MAX_VALUE_CHARS)
        && words.clone().all(|word| fits(word, MAX_WORD_CHARS))
        && words.nth(MAX_WORDS).is_none()
}

/// Whether at least half of the cells pass `test`. True if there are none.
fn mostly(cells: &[String], test: impl Fn(&str) -> bool) -> bool {
    cells.iter().filter(|cell| test(cell)).count() * 2 >= cells.len()
}

/// An emoji, or `:name:`. Whether there is such a one is found when it is drawn.
pub fn looks_like_a_symbol(cell: &str) -> bool {
    let is_pictorial = |c: char| {
        matches!(c,
            '\u{1f000}'..='\u{1faff}'
            | '\u{fe0f}'
            | '\u{231a}'..='\u{23f3}'
            | '\u{2614}'..='\u{265f}'
            | '\u{2668}'..='\u{2712}'
            | '\u{2728}'..='\u{2764}'
            | '\u{2b50}'
        )
    };
    let is_named =
        cell.len() > 2 && cell.starts_with(':') && cell.ends_with(':') && !cell.contains(' ');
    is_named || cell.contains(is_pictorial) && !cell.contains(char::is_alphanumeric)
}

/// Gives each of a component's columns its role.
///
/// `supported` are the optional roles that the design can show. `is_named` says that the game asks
/// for the design, which then hides the columns that start with `_`. With `may_shed`, it also
/// returns whether the columns are those of a shedding deck.
pub fn assign(
    component: &Component,
    supported: &[Role],
    is_named: bool,
    may_shed: bool,
    findings: &mut Findings,
) -> (Vec<(String, Role)>, bool) {
    let columns = sample(component)
        .into_iter()
        .map(|(name, cells)| SampledColumn {
            name,
            cells,
            role: None,
        });
    let mut assignment = Assignment {
        columns: columns.collect(),
        chosen: Vec::new(),
    };
    assignment.apply_choices(&component.columns, findings);
    if is_named {
        assignment.hide_underscored();
    }
    assignment.match_headings();
    assignment.find_art();
    let rank = assignment.shedding_rank(component, may_shed);
    assignment.drop_unsupported(supported);
    if let Some(rank) = rank {
        assignment.columns[rank].role = Some(Role::Rank);
    }
    assignment.find_title();
    let roles = assignment
        .columns
        .iter()
        .map(|column| (column.name.to_owned(), column.final_role()))
        .collect();
    (roles, rank.is_some())
}

struct SampledColumn<'a> {
    name: &'a str,
    /// Its first cells that are not blank.
    cells: Vec<String>,
    role: Option<Role>,
}

impl SampledColumn<'_> {
    /// Whether it has cells, and at least half of them pass `test`.
    fn holds(&self, test: impl Fn(&str) -> bool) -> bool {
        !self.cells.is_empty() && mostly(&self.cells, test)
    }

    fn final_role(&self) -> Role {
        match self.role {
            Some(role) => role,
            None if mostly(&self.cells, |cell| fits_badge(self.name, cell)) => Role::Figure,
            None => Role::Line,
        }
    }
}

/// The roles of one component's columns, while they are being decided.
struct Assignment<'a> {
    columns: Vec<SampledColumn<'a>>,
    /// The roles that `columns` in the game file names, which are not guessed.
    chosen: Vec<Role>,
}

impl Assignment<'_> {
    fn has(&self, role: Role) -> bool {
        self.columns.iter().any(|column| column.role == Some(role))
    }

    /// A later choice overrides an earlier one, but a hidden column stays hidden.
    fn apply_choices(&mut self, choices: &[ColumnChoice], findings: &mut Findings) {
        for choice in choices {
            let is_meant = |words: &&RoleWords| words.keys.split(' ').any(|key| key == choice.part);
            let Some(words) = ROLES.iter().find(is_meant) else {
                let hint = suggest(&choice.part, ROLES.iter().map(RoleWords::first_key));
                let message = format!("a card has no part `{}`", choice.part);
                findings.push(Finding::invalid(message).at(&choice.at).hint(hint));
                continue;
            };
            self.chosen.push(words.role);
            for column in &mut self.columns {
                let is_listed = choice
                    .columns
                    .iter()
                    .any(|name| same_name(name, column.name));
                if is_listed && column.role != Some(Role::Hidden) {
                    column.role = Some(words.role);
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

    /// Gives a role to each column with one of its usual headings, if the cells suit it.
    fn match_headings(&mut self) {
        let headings: Vec<String> = self
            .columns
            .iter()
            .map(|column| plain_name(column.name).collect())
            .collect();
        for words in &ROLES {
            let role = words.role;
            if self.chosen.contains(&role) {
                continue;
            }
            for usual in words.headings.split(' ') {
                let Some(index) = headings.iter().position(|heading| heading == usual) else {
                    continue;
                };
                let column = &self.columns[index];
                let is_free = column.role.is_none() && (role.takes_many() || !self.has(role));
                let takes_pictures = matches!(role, Role::Art | Role::Sign);
                if is_free
                    && role.suits(&column.cells)
                    && (takes_pictures || !column.holds(is_picture_name))
                {
                    self.columns[index].role = Some(role);
                }
            }
        }
    }

    /// Every column of pictures is art. Failing that, so is one of emoji, or else the sign.
    fn find_art(&mut self) {
        let mut has_art = self.has(Role::Art);
        for column in &mut self.columns {
            if column.role.is_some() {
                continue;
            }
            if column.holds(is_picture_name) || !has_art && column.holds(looks_like_a_symbol) {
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
    fn shedding_rank(&self, component: &Component, may_shed: bool) -> Option<usize> {
        /// Unlike `number` and `value`, these head nothing but ranks.
        const SURE_HEADINGS: [&str; 3] = ["rank", "ранг", "достоинство"];
        const OTHER_GAMES: [Role; 5] = [
            Role::Suit,
            Role::Cost,
            Role::Attack,
            Role::Health,
            Role::Answer,
        ];

        if !may_shed || OTHER_GAMES.iter().any(|role| self.has(*role)) {
            return None;
        }
        let with_role = |role| {
            self.columns
                .iter()
                .position(|column| column.role == Some(role))
        };
        let is_sure = |column: &SampledColumn| {
            SURE_HEADINGS
                .iter()
                .any(|heading| same_name(heading, column.name))
        };
        let is_open_rank = |column: &SampledColumn| column.role.is_none() && is_sure(column);
        let rank = with_role(Role::Rank).or_else(|| self.columns.iter().position(is_open_rank))?;
        let colours = &self.columns[with_role(Role::Colour)?];
        if self.columns[rank].cells.is_empty()
            || colours.cells.iter().all(|cell| means_any_colour(cell))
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
            let is_extra = |column: &SampledColumn| matches!(column.role, None | Some(Role::Type));
            !is_usual(Role::Art) && !is_usual(Role::Title) && !self.columns.iter().any(is_extra)
        };
        is_shedding.then_some(rank)
    }

    /// Takes back the optional roles that the design has no place for. A suit can still be a type.
    fn drop_unsupported(&mut self, supported: &[Role]) {
        for column in &mut self.columns {
            column.role = match column.role {
                Some(role) if supported.contains(&role) => Some(role),
                Some(Role::Suit) => Some(Role::Type),
                Some(Role::Attack | Role::Health | Role::Rank | Role::Answer) => None,
                other => other,
            };
        }
    }

    /// A card with no title and no rank takes the first open column of short words. Failing that,
    /// one with no text takes the first open column of all.
    fn find_title(&mut self) {
        const MAX_TITLE_CHARS: usize = 30;

        if self.has(Role::Title) || self.chosen.contains(&Role::Title) || self.has(Role::Rank) {
            return;
        }
        let is_open = |column: &SampledColumn| column.role.is_none() && !column.cells.is_empty();
        let mut title = self.columns.iter().position(|column| {
            is_open(column)
                && column.holds(|cell| cell.contains(char::is_alphabetic))
                && column.holds(|cell| cell.chars().count() <= MAX_TITLE_CHARS)
        });
        if title.is_none() && !self.has(Role::Text) {
            title = self.columns.iter().position(is_open);
        }
        if let Some(index) = title {
            self.columns[index].role = Some(Role::Title);
        }
    }
}

/// The title's column, if `columns` or its heading makes it so.
pub fn stated_title(component: &Component, columns: &[(String, Role)]) -> Option<String> {
    let usual = RoleWords::of(Role::Title).headings;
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
    const MAX_CELLS: usize = 60;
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
            if cells[index].len() < MAX_CELLS
                && !field.is_blank()
                && !matches!(field, Field::Broken(_))
            {
                cells[index].push(field.to_string());
            }
        }
    }
    cells
}
