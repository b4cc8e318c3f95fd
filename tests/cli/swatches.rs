//! A deck to measure: each card is of one colour, with a spot of another in a top corner.

use crate::pages::Rgb;
use crate::support::Folder;

const GAME: &str = "[deck.cards]\nfront = 'front.svg'\nback = 'back.svg'\ndata = 'cards.csv'\n";

/// No two of these colours blend into a third at an edge.
pub fn colour(card: usize) -> Rgb {
    let (sin, cos) = (card as f64 * 0.5).sin_cos();
    [(128.0 + 120.0 * cos) as u8, (128.0 + 120.0 * sin) as u8, 0]
}

pub fn spot(card: usize) -> Rgb {
    let [red, green, _] = colour(card);
    [red, green, 255]
}

/// The spot is at the top left of the front and the top right of the back, so that the two lie back to back.
pub fn deck(cards: usize) -> Folder {
    let face = |x: u32| {
        format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 100 140" preserveAspectRatio="none">
            <rect x="-20" y="-20" width="140" height="180" fill="{{{{ colour }}}}"/>
            <rect x="{x}" y="30" width="20" height="10" fill="{{{{ spot }}}}"/></svg>"#
        )
    };
    let folder = Folder::with(&[
        ("deck.toml", GAME),
        ("front.svg", &face(20)),
        ("back.svg", &face(60)),
    ]);
    folder.write("cards.csv", rows((0..cards).map(|card| (card, 1))));
    folder
}

/// A spreadsheet of these cards, each with its count.
pub fn rows(cards: impl IntoIterator<Item = (usize, usize)>) -> String {
    let hex = |[red, green, blue]: Rgb| format!("#{red:02x}{green:02x}{blue:02x}");
    let row = |(card, count)| {
        format!(
            "Card {card},{},{},{count}\n",
            hex(colour(card)),
            hex(spot(card))
        )
    };
    cards
        .into_iter()
        .map(row)
        .fold("name,colour,spot,count\n".to_owned(), |text, row| {
            text + &row
        })
}
