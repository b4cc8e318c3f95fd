//! Guesses from a few keywords what a card or a space does, to give it a fitting sign.
//!
//! This is only ornament: what is played is decided by the phrases. The Russian and Bulgarian
//! keywords are model-written.

use crate::game::words::{Token, TokenKind, leading_numbers, tokenize};

/// Each sign with its keywords. A keyword that ends in `-` is a stem, and `_` joins two words.
type Signs = [(&'static str, &'static str)];

/// Stands for the flower of all the deck's colours.
pub const ALL_COLOURS: &str = "colours";

/// The first that is said wins, so the more particular wordings come first.
const CARD_SIGNS: &Signs = &[
    (ALL_COLOURS, "поменя-_цвет меня-_цвет swap_colo-"),
    (
        ":rotate-right:",
        "rotate pass_their passes_their pass_your pass_hands переда- подава- предава-",
    ),
    (
        ":arrow-u-left-top-bold:",
        "revers- direction turn_around реверс- разворот- направлен- обратн- посок- обръщ- обърн-",
    ),
    (
        ":swap-horizontal-bold:",
        "swap- trade- exchange- switch_hands обмен- поменя- меняю- меняе- размен- размян-",
    ),
    (
        ":hand-back-right:",
        "skip- miss misses stop block loses_a_turn lose_a_turn loses_their пропус- стоп прескоч- \
         прескач-",
    ),
    (
        ":replay:",
        "again another_turn extra_turn еще_раз еще_ход снова отново пак още_веднъж",
    ),
    (
        ALL_COLOURS,
        "wild- joker choose_a_colo- choose_the_colo- pick_a_colo- name_a_colo- change_colo- \
         change_the_colo- any_colo- джокер жокер дикая выб-_цвет смен-_цвет- назов-_цвет \
         изб-_цвят смен-_цвят смяна_на_цв-",
    ),
];

const SPACE_SIGNS: &Signs = &[
    (
        "💤",
        "miss misses skip lose_a_turn wait пропус- жди- чака- изчака-",
    ),
    ("🔄", "swap- trade- change_places поменя- размен-"),
    ("🐌", "back backward- return назад верни- върни- возвра-"),
    (
        "🎲",
        "again another_turn extra_turn roll throw брос- хвърл- снова отново",
    ),
    ("🃏", "card cards карт-"),
    (
        "🚀",
        "forward- ahead advance go_to jump- вперед напред иди- перей- отиди-",
    ),
];

const DRAW: &str = "draw draws take takes pick picks up plus возьм- бер- взять плюс тегл- изтегл- \
                    взем- взим-";
/// What may follow the number of cards that are drawn.
const AFTER_COUNT: &str = "card cards more and карт- и";

/// Whether `tokens` begin with one of the keywords.
fn starts_with(tokens: &[Token], keywords: &str) -> bool {
    let is_word = |token: &Token, word: &str| match word.strip_suffix('-') {
        Some(stem) => token.folded.starts_with(stem),
        None => token.folded == word,
    };
    keywords.split(' ').any(|keyword| {
        let mut words = keyword.split('_').enumerate();
        words.all(|(index, word)| tokens.get(index).is_some_and(|token| is_word(token, word)))
    })
}

fn find(tokens: &[Token], signs: &Signs) -> Option<&'static str> {
    let is_said = |keywords| (0..tokens.len()).any(|at| starts_with(&tokens[at..], keywords));
    let found = signs.iter().find(|(_, keywords)| is_said(*keywords));
    found.map(|(sign, _)| *sign)
}

/// The number in `+2`, `Draw Two` or `The next player takes 2 cards`.
fn cards_drawn(tokens: &[Token]) -> Option<i64> {
    (1..tokens.len()).find_map(|at| {
        if tokens[at - 1].folded != "+" && !starts_with(&tokens[at - 1..], DRAW) {
            return None;
        }
        let (count, length) = leading_numbers(&tokens[at..]).max_by_key(|(_, length)| *length)?;
        let rest = &tokens[at + length..];
        let is_cards = rest.first().is_none_or(|next| next.kind != TokenKind::Word)
            || starts_with(rest, AFTER_COUNT);
        (is_cards && (1..100).contains(&count)).then_some(count)
    })
}

/// An `:icon:`, a number of cards such as `+2`, or [`ALL_COLOURS`].
pub fn card_sign(words: &str) -> Option<String> {
    let tokens = tokenize(words);
    match cards_drawn(&tokens) {
        Some(count) => Some(format!("+{count}")),
        None => find(&tokens, CARD_SIGNS).map(String::from),
    }
}

/// An emoji for a space that has no picture.
pub fn space_sign(words: &str) -> &'static str {
    find(&tokenize(words), SPACE_SIGNS).unwrap_or("⭐")
}
