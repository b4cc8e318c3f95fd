//! The suits and ranks of the common pack, as people write them.

/// Each suit's name, and the words for it in several languages.
const SUITS: [(&str, &str); 4] = [
    ("spade", "spade spades s ♠ ♤ пики пика pik pique picas"),
    (
        "heart",
        "heart hearts h ♥ ♡ ❤ черви червы купа herz cœur coeur corazones",
    ),
    (
        "diamond",
        "diamond diamonds d ♦ ♢ бубны буби каро karo carreau diamantes",
    ),
    (
        "club",
        "club clubs c ♣ ♧ трефы крести спатия kreuz trèfle tréboles",
    ),
];
/// The same for the ranks that are not numbers.
const RANKS: [(&str, &str); 5] = [
    ("ace", "a ace т туз асо as ass"),
    ("jack", "j jack knave в валет вале bube valet"),
    ("queen", "q queen д дама dame"),
    ("king", "k king к король поп könig roi"),
    ("joker", "joker джокер жокер"),
];

/// Ignores case, and a variation selector after a sign such as ♥.
fn find(table: &[(&'static str, &str)], text: &str) -> Option<&'static str> {
    let text = text
        .trim_end_matches(['\u{fe0e}', '\u{fe0f}'])
        .to_lowercase();
    table
        .iter()
        .find(|(_, words)| words.split(' ').any(|word| word == text))
        .map(|(name, _)| *name)
}

/// `spade`, `heart`, `diamond` or `club`.
pub fn suit(text: &str) -> Option<&'static str> {
    find(&SUITS, text)
}

/// `ace`, `jack`, `queen`, `king` or `joker`.
pub fn court(rank: &str) -> Option<&'static str> {
    find(&RANKS, rank)
}

/// The index in a card's corner: a court card's initial, or else the rank as written.
pub fn index(rank: &str) -> String {
    match court(rank) {
        Some("jack") if rank.eq_ignore_ascii_case("knave") => "J".into(),
        Some("joker") | None => rank.into(),
        Some(_) => rank.chars().take(1).flat_map(char::to_uppercase).collect(),
    }
}
