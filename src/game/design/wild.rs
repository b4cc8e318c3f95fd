//! The words that people write for the colour of a wild card.

use crate::game::words::tokenize;

const ANY: &str = "wild wilds wildcard any all none rainbow multi multicolour multicolor joker \
                   любой любая любые все дикая дикий джокер радуга радужный разноцветный нет \
                   всеки всяка всички всякакъв жокер дъга шарен шарена няма";
const BLACK: &str = "black черный черная черные черен черна черно черни";

fn starts_with_one_of(colour: &str, words: &str) -> bool {
    let tokens = tokenize(colour);
    let first = tokens.first();
    first.is_some_and(|first| words.split(' ').any(|word| word == first.folded))
}

/// Whether a colour's cell says that the card goes with any colour, as in `wild` or `any colour`.
pub fn means_any_colour(colour: &str) -> bool {
    matches!(colour, "" | "-" | "–" | "—" | "*" | "?" | "🌈") || starts_with_one_of(colour, ANY)
}

/// Many lists call their wild cards black, and in others it is a colour like the rest.
pub fn means_black(colour: &str) -> bool {
    starts_with_one_of(colour, BLACK)
}
