//! `piece.list`: what a card that was combined from a list shows, place by place.

use minijinja::{Value, context};

use super::area::{Area, Rounded};
use super::card::{pictures, width};
use super::scatter::scatter;
use super::typography::typeset;
use super::{Canvas, colour, emblems};
use crate::face::scene::Rgb;
use crate::files::extension;
use crate::game::Picture;
use crate::game::combine::{Combination, Figure, Recipe, Sight};

/// The endings of pictures that have no clear ground, and may be cropped to fill a place.
const PHOTO_ENDINGS: [&str; 6] = ["jpg", "jpeg", "jfif", "jpe", "heic", "heif"];

/// A `Sight`, with its picture found.
struct Shown {
    word: String,
    /// For an `href`, or empty.
    picture: String,
}

impl Shown {
    fn of(sight: &Sight, canvas: &Canvas) -> Shown {
        let mut word = typeset(sight.face.word.clone(), canvas.quotes);
        let mut picture = String::new();
        if let Some(field) = &sight.face.picture {
            let text = field.to_string();
            match &mut pictures(field, text.trim(), true, canvas)[..] {
                [only] => picture = std::mem::take(only),
                // Several emoji are set as a line of text, and so is what is no picture.
                _ => word = format!("{text}\n{word}").trim().into(),
            }
        }
        Shown { word, picture }
    }

    /// The letters of its longest word.
    fn longest(&self) -> usize {
        let words = self.word.split([' ', '\n']);
        words.map(width).max().unwrap_or(0)
    }

    /// The length over the height of the box that it needs on a spotting card.
    fn aspect(&self) -> f64 {
        /// In lines: a bold letter's width.
        const LETTER_WIDTH: f64 = 0.48;
        const MAX_LINE_LETTERS: usize = 16;
        if !self.picture.is_empty() {
            return 1.0;
        }
        let letters = width(&self.word);
        let lines = match self.longest() {
            longest if longest == letters || letters <= MAX_LINE_LETTERS => 1.0,
            _ => (letters as f64 / 6.0).sqrt().floor().max(2.0),
        };
        let across = (letters as f64 / lines).max(self.longest() as f64);
        (across * LETTER_WIDTH / lines + 0.4).max(1.0)
    }
}

/// For the card in this row.
pub fn value(made: &Combination, row: usize, canvas: &Canvas) -> Value {
    let card = &made.cards[row];
    let first = &made.items[card.front[0].item];
    let places = match made.recipe {
        Recipe::Spot => spot_places(&card.front, row, canvas),
        _ => Vec::new(),
    };
    let sight = |(index, sight): (usize, &Sight)| {
        let place = places.get(index).cloned().unwrap_or_default();
        context! { place, ..sight_value(made, sight, canvas) }
    };
    let figure = |figure: &Figure| {
        context! {
            label => figure.column,
            value => figure.text,
            lowest_wins => figure.lowest_wins,
            sign => emblems::figure_sign(&figure.column),
            share => figure.beats as f64 / (made.items.len() - 1).max(1) as f64,
        }
    };
    let own_colour = bright(row, canvas).filter(|_| canvas.is_varied);
    context! {
        items => card.front.iter().enumerate().map(sight).collect::<Value>(),
        back => card.back.as_ref().map(|back| sight_value(made, back, canvas)),
        notes => first.notes.join("\n"),
        figures => first.figures.iter().map(figure).collect::<Value>(),
        columns => made.grid[0],
        rows => made.grid[1],
        colour => colour::hex(own_colour.unwrap_or(canvas.accent)),
        has_answers => made.items.iter().any(|item| !item.answer.is_empty()),
        has_pictures => made.items.iter().any(|item| item.own.picture.is_some()),
    }
}

/// The design's bright colours in turn.
fn bright(index: usize, canvas: &Canvas) -> Option<Rgb> {
    let colours = &canvas.styling.design.colours;
    // The last two are dull.
    let count = colours.len().saturating_sub(2).max(1);
    colours.get_index(index % count).map(|(_, colour)| colour.0)
}

fn sight_value(made: &Combination, sight: &Sight, canvas: &Canvas) -> Value {
    let item = &made.items[sight.item];
    let shown = Shown::of(sight, canvas);
    let file = Picture::from_reference(&shown.picture).file;
    let chosen = colour::named(&item.colour, &canvas.styling.design);
    let own = bright(sight.item, canvas).unwrap_or(canvas.accent);
    let is_varied = canvas.is_varied || made.recipe == Recipe::Spot;
    let colour = chosen.unwrap_or(if is_varied { own } else { canvas.accent });
    context! {
        name => item.name,
        word => shown.word,
        picture => shown.picture,
        is_photo => PHOTO_ENDINGS.contains(&extension(&file).as_str()),
        is_answer => sight.is_answer,
        letters => width(&shown.word),
        longest => shown.longest(),
        colour => colour::hex(colour),
        dark => colour::hex(colour::dark(colour)),
    }
}

/// For each item, a `transform` into a disc of radius 100 about the origin, and its `area` there.
fn spot_places(sights: &[Sight], row: usize, canvas: &Canvas) -> Vec<Value> {
    const RADIUS: f64 = 100.0;
    /// How much larger the largest item is than the smallest.
    const SPREAD_OF_PICTURES: f64 = 0.75;
    const SPREAD_OF_WORDS: f64 = 0.45;

    let shape = |(index, sight): (usize, &Sight)| {
        let shown = Shown::of(sight, canvas);
        let aspect = shown.aspect();
        let share = index as f64 / (sights.len() - 1).max(1) as f64;
        // A long word is set smaller, so that it does not take the whole card.
        let size = if shown.picture.is_empty() {
            (1.0 + SPREAD_OF_WORDS * share) / aspect.sqrt().sqrt().sqrt() * 0.7
        } else {
            1.0 + SPREAD_OF_PICTURES * share
        };
        (size, aspect)
    };
    let shapes: Vec<_> = sights.iter().enumerate().map(shape).collect();
    let mut places = Vec::new();
    for capsule in scatter(&shapes, row) {
        let [x, y] = capsule.centre.map(|part| Rounded(part * RADIUS));
        let [cos, sin] = capsule.direction;
        let height = 2.0 * capsule.radius * RADIUS;
        places.push(context! {
            transform => format!("matrix({cos:.4} {sin:.4} {:.4} {cos:.4} {x} {y})", -sin),
            area => Value::from(Area::centred_at([0.0; 2], height * capsule.aspect, height)),
        });
    }
    places
}
