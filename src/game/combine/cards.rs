//! What each card shows of its items, and the rows that stand for the cards.

use super::arrangements;
use super::items::{Face, Item, List};
use super::keys::Plan;
use super::{Combination, Recipe};
use crate::game::{Component, Field, Fields, Row};
use crate::units::{POKER, Size};

/// What one place of a card shows of one item.
#[derive(Clone, Debug)]
pub struct Sight {
    /// An index into the items.
    pub item: usize,
    pub face: Face,
    pub is_answer: bool,
}

#[derive(Debug)]
pub struct CombinedCard {
    /// In reading order.
    pub front: Vec<Sight>,
    pub back: Option<Sight>,
    pub copies: u32,
}

/// The parts of an item that a place can show.
#[derive(Clone, Copy)]
enum Part {
    /// Its word and its picture.
    Whole,
    /// Its word, or else its picture.
    Word,
    /// Its picture, or else its word.
    Picture,
    Answer,
}

impl Item {
    /// The two parts that players match: what is asked, and what is looked for.
    fn halves(&self) -> [Part; 2] {
        if self.answer.is_empty() {
            [Part::Word, Part::Picture]
        } else {
            [Part::Whole, Part::Answer]
        }
    }
}

impl List {
    fn sight(&self, item: usize, part: Part) -> Sight {
        let Item { own, answer, .. } = &self.items[item];
        let face = match part {
            Part::Answer => answer.clone(),
            Part::Word if !own.word.is_empty() => Face {
                picture: None,
                ..own.clone()
            },
            Part::Picture if own.picture.is_some() => Face {
                word: String::new(),
                ..own.clone()
            },
            _ => own.clone(),
        };
        Sight {
            item,
            face,
            is_answer: matches!(part, Part::Answer),
        }
    }

    /// What is read out, and what the listeners look for.
    fn called_and_sought(&self, item: usize) -> [Sight; 2] {
        let mut halves = self.items[item].halves();
        if self.has_definitions && !self.items[item].answer.is_empty() {
            halves.reverse();
        }
        halves.map(|part| self.sight(item, part))
    }

    fn bingo_square(&self, item: usize) -> Sight {
        if self.items[item].answer.is_empty() {
            return self.sight(item, Part::Whole);
        }
        let [_, sought] = self.called_and_sought(item);
        sought
    }

    /// The cards that one item makes by itself.
    fn own_cards(&self, item: usize, recipe: Recipe) -> Vec<CombinedCard> {
        let Item { own, answer, .. } = &self.items[item];
        let whole = self.sight(item, Part::Whole);
        let answer = (!answer.is_empty()).then(|| self.sight(item, Part::Answer));
        match (recipe, answer) {
            (Recipe::Memory, Some(answer)) => vec![card([whole]), card([answer])],
            (Recipe::Memory, None) => vec![CombinedCard {
                copies: 2,
                ..card([whole])
            }],
            (Recipe::Calls, Some(_)) => vec![card(self.called_and_sought(item))],
            (Recipe::Flash, back @ Some(_)) => vec![CombinedCard {
                back,
                ..card([whole])
            }],
            (Recipe::Flash, None) if own.picture.is_some() && !own.word.is_empty() => {
                vec![CombinedCard {
                    back: Some(self.sight(item, Part::Word)),
                    ..card([self.sight(item, Part::Picture)])
                }]
            }
            _ => vec![card([whole])],
        }
    }
}

fn card(front: impl IntoIterator<Item = Sight>) -> CombinedCard {
    CombinedCard {
        front: front.into_iter().collect(),
        back: None,
        copies: 1,
    }
}

pub fn make(list: &List, plan: &Plan) -> Vec<CombinedCard> {
    let length = list.items.len();
    match plan.recipe {
        Recipe::Memory | Recipe::Trumps | Recipe::Calls | Recipe::Flash => (0..length)
            .flat_map(|item| list.own_cards(item, plan.recipe))
            .collect(),
        Recipe::Bingo => arrangements::bingo(length, plan.squares(), plan.cards)
            .into_iter()
            .map(|items| card(items.into_iter().map(|item| list.bingo_square(item))))
            .collect(),
        Recipe::Spot => arrangements::projective_plane(length)
            .into_iter()
            .map(|items| {
                card(
                    items
                        .into_iter()
                        .map(|item| list.sight(item, Part::Picture)),
                )
            })
            .collect(),
        Recipe::Dominoes => {
            let tile = |[left, right]: [usize; 2]| {
                let [asked, _] = list.items[left].halves();
                let [_, sought] = list.items[right].halves();
                card([list.sight(left, asked), list.sight(right, sought)])
            };
            arrangements::ring(length).into_iter().map(tile).collect()
        }
        Recipe::Loop => {
            let link = |[held, wanted]: [usize; 2]| {
                let [_, sought] = list.called_and_sought(held);
                let [called, _] = list.called_and_sought(wanted);
                card([sought, called])
            };
            arrangements::ring(length).into_iter().map(link).collect()
        }
    }
}

/// One row for each card. A card of one item has that item's cells too.
pub fn rows(cards: &[CombinedCard], list: &List, deck: &Component, plan: &Plan) -> Vec<Row> {
    let recipe = plan.recipe;
    let mut rows = Vec::new();
    for (index, card) in cards.iter().enumerate() {
        let first = &card.front[0];
        let item = &list.items[first.item];
        let written = &deck.rows[item.row];
        let mut shown: Vec<usize> = card.front.iter().map(|sight| sight.item).collect();
        shown.dedup();
        let names: Vec<&str> = shown.iter().map(|at| &*list.items[*at].name).collect();
        let name = match recipe {
            Recipe::Bingo | Recipe::Spot => format!("#{}", index + 1),
            Recipe::Dominoes | Recipe::Loop => {
                let halves = card.front.iter().map(|sight| sight.face.name());
                halves.collect::<Vec<_>>().join(" | ")
            }
            _ if first.is_answer && recipe == Recipe::Memory => first.face.name(),
            _ => item.name.clone(),
        };
        let mut row = if shown.len() == 1 {
            written.clone()
        } else {
            let mut row = Row::new(Fields::default(), 1, written.at.clone());
            row.key = format!("#{}", index + 1).into();
            row
        };
        if !recipe.keeps_rows() {
            row.count = card.copies;
        }
        let text = |text: &str| Field::Text(text.into());
        row.fields.insert("name", text(&name));
        let items = names.into_iter().map(text).collect();
        row.fields.insert("items", Field::List(items));
        match recipe {
            Recipe::Bingo => {
                let sides = plan.grid.map(|side| Field::Int(side as i64));
                row.fields.insert("grid", Field::List(sides.into()));
                // The table shows a note over this, and the design then draws the marks.
                row.fields.insert("marked", Field::Int(0));
            }
            Recipe::Loop => row.fields.insert("asks", text(&card.front[1].face.word)),
            Recipe::Trumps => {
                let figures = item.figures.iter().map(|figure| figure.to_field());
                row.fields.insert("figures", Field::List(figures.collect()));
            }
            _ => {}
        }
        rows.push(row);
    }
    rows
}

/// Each fills a sheet of A4 or Letter with little waste.
pub fn default_size(combination: &Combination) -> Size {
    match combination.recipe {
        Recipe::Memory => Size::new(60.0, 60.0),
        Recipe::Trumps | Recipe::Loop => POKER,
        Recipe::Bingo => bingo_size(combination),
        Recipe::Calls => Size::new(48.0, 52.0),
        Recipe::Dominoes => Size::new(88.0, 44.0),
        Recipe::Spot => Size::new(84.0, 84.0),
        Recipe::Flash => Size::new(95.0, 65.0),
    }
}

/// Four to a sheet, or two if the longest word would be too small for a child to read.
fn bingo_size(combination: &Combination) -> Size {
    /// The letters that go across a small card, at 9 pt.
    const LETTERS_ACROSS: usize = 42;
    /// The letters that one holds in all.
    const LETTERS_IN_ALL: usize = 400;

    let [columns, rows] = combination.grid;
    let squares = combination.cards.iter().flat_map(|card| &card.front);
    let is_long = |sight: &Sight| {
        let word = &sight.face.word;
        let longest = word
            .split([' ', '-'])
            .map(|part| part.chars().count())
            .max();
        longest.unwrap_or(0) * columns > LETTERS_ACROSS
            || word.chars().count() * columns * rows > LETTERS_IN_ALL
    };
    if squares.into_iter().any(is_long) {
        Size::new(190.0, 130.0)
    } else {
        Size::new(95.0, 130.0)
    }
}
