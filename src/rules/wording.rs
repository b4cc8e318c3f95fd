//! Localisation of the game log.
//!
//! Engines describe what happens as a `Line`: a message template and the terms that fill it.
//! `Wording` renders that in the game's language, with the game's own names for pieces and zones.

use super::messages::WORDS;
use super::{Choice, Item, MessageId, PieceView, Place, Throw};
use crate::game::{ComponentKind, Fields, Game, PieceId};

/// A longer label is a text for a card, and not a name.
const MAX_NAME_LENGTH: usize = 40;

/// A message in no language yet.
#[derive(Clone, Debug, PartialEq)]
pub struct LogLine {
    pub message: MessageId,
    pub terms: Vec<Term>,
}

/// An argument of a message.
#[derive(Clone, Debug, PartialEq)]
pub enum Term {
    Player(usize),
    Piece(PieceId),
    /// The side of a die or spinner that came up.
    Side(PieceId),
    /// So many pieces that go unnamed. Only the kind of their component is told.
    Unnamed(usize, PieceId),
    Zone(Place),
    /// A script's verb, after a player's name.
    Verb(String),
    /// English words that other languages translate one by one.
    Name(String),
    Text(String),
    Number(f64),
    /// A number with a noun, in the plural form that the number takes.
    Count(usize, MessageId),
    /// "a, b, c"
    List(Vec<Term>),
    /// "a, b and c"
    And(Vec<Term>),
    Line(LogLine),
}

impl MessageId {
    pub fn with(self, terms: impl Into<Vec<Term>>) -> LogLine {
        LogLine {
            message: self,
            terms: terms.into(),
        }
    }
}

impl From<LogLine> for Term {
    fn from(line: LogLine) -> Term {
        Term::Line(line)
    }
}

impl From<MessageId> for Term {
    fn from(message: MessageId) -> Term {
        message.with([]).into()
    }
}

impl Term {
    pub fn of_piece(piece: PieceView) -> Term {
        match piece {
            PieceView::Seen(id) | PieceView::Remembered(id) | PieceView::Turned(id) => {
                Term::Piece(id)
            }
            PieceView::Unknown { back } => Term::Unnamed(1, back),
        }
    }

    pub fn of_item(item: &Item, places: &[Place]) -> Term {
        match item {
            Item::Nothing => Term::Text(String::new()),
            Item::Flag(true) => MessageId::Yes.into(),
            Item::Flag(false) => MessageId::No.into(),
            Item::Number(number) => Term::Number(*number),
            Item::Text(text) => Term::Name(text.to_string()),
            Item::Seat(seat) => Term::Player(*seat),
            Item::Zone(zone) => Term::Zone(places[*zone].clone()),
            Item::Piece { piece, .. } => Term::of_piece(*piece),
            Item::List(items) => Term::List(
                items
                    .iter()
                    .map(|item| Term::of_item(item, places))
                    .collect(),
            ),
        }
    }

    pub fn of_throw(throw: Throw) -> Term {
        match throw {
            Throw::Plain { value, .. } => Term::Number(value.into()),
            Throw::Printed(row) => Term::Side(row),
        }
    }
}

/// In the order of the catalogue's columns.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Language {
    #[default]
    English,
    Russian,
    Bulgarian,
}

/// Renders lines and terms. The default is English, and knows no game's pieces.
#[derive(Clone, Debug, Default)]
pub struct Wording {
    language: Language,
    labels: Fields,
    /// For each component, whether it is a deck, and the names of its rows.
    components: Vec<(bool, Vec<String>)>,
    /// For each die and spinner, the names of its sides.
    sides: Vec<Vec<String>>,
}

impl Wording {
    /// In the game's language, or in English if that has no words of its own.
    pub fn new(game: &Game) -> Wording {
        let language = match game.lang.to_lowercase().split(['-', '_']).next() {
            Some("ru") => Language::Russian,
            Some("bg") => Language::Bulgarian,
            _ => Language::English,
        };
        Wording {
            language,
            ..Wording::english(game)
        }
    }

    pub fn english(game: &Game) -> Wording {
        let components = game.components.iter().map(|component| {
            let names = (0..component.rows.len()).map(|row| component.row_name(row));
            (component.kind == ComponentKind::Deck, names.collect())
        });
        let sides = game
            .components
            .iter()
            .map(|component| match component.kind {
                ComponentKind::Die | ComponentKind::Spinner => (0..component.listed_rows().len())
                    .map(|row| component.listed_name(row))
                    .collect(),
                _ => Vec::new(),
            });
        Wording {
            language: Language::English,
            labels: game.labels.clone(),
            components: components.collect(),
            sides: sides.collect(),
        }
    }

    pub fn is_english(&self) -> bool {
        self.language == Language::English
    }

    /// A line as a sentence, which starts with a capital.
    pub fn line(&self, line: &LogLine) -> String {
        let text = self.fill(line);
        let mut letters = text.chars();
        match letters.next() {
            Some(first) if line.message != MessageId::Bare => {
                first.to_uppercase().chain(letters).collect()
            }
            _ => text,
        }
    }

    pub fn term(&self, term: &Term) -> String {
        let joined = |terms: &[Term]| {
            terms
                .iter()
                .map(|term| self.term(term))
                .collect::<Vec<_>>()
                .join(", ")
        };
        match term {
            Term::Player(seat) => {
                self.fill(&MessageId::Player.with([Term::Number(*seat as f64 + 1.0)]))
            }
            Term::Piece(id) => self.piece(*id),
            Term::Side(id) => {
                let name = self
                    .sides
                    .get(id.component)
                    .and_then(|names| names.get(id.row));
                name.map_or_else(String::new, |name| self.name(name))
            }
            Term::Unnamed(count, like) => self.unnamed(*count, *like),
            Term::Zone(place) => self.owned_zone(place),
            Term::Verb(verb) if self.language == Language::English => {
                third_person(&verb.replace('_', " "))
            }
            Term::Verb(verb) => self.word(verb),
            Term::Name(name) => self.name(name),
            Term::Text(text) => text.clone(),
            // Adding zero turns -0 into 0.
            Term::Number(number) => (number + 0.0).to_string(),
            Term::Count(count, noun) => format!("{count} {}", self.plural_form(*noun, *count)),
            Term::And(terms) if terms.len() > 1 => {
                let (rest, last) = terms.split_at(terms.len() - 1);
                self.fill(&MessageId::And.with([Term::Text(joined(rest)), last[0].clone()]))
            }
            Term::List(terms) | Term::And(terms) => joined(terms),
            Term::Line(line) => self.fill(line),
        }
    }

    /// The name of a zone, a verb or a note: the game's label of that name, or else a usual
    /// translation.
    pub fn word(&self, word: &str) -> String {
        self.translation(word)
            .unwrap_or_else(|| word.replace('_', " "))
    }

    pub fn piece(&self, id: PieceId) -> String {
        let name = self
            .components
            .get(id.component)
            .and_then(|(_, names)| names.get(id.row));
        name.map_or_else(
            || self.term(&MessageId::APiece.into()),
            |name| self.name(name),
        )
    }

    /// Without its owner: "hand", "square 37".
    pub fn zone(&self, place: &Place) -> String {
        let name = self.word(&place.name);
        match (&place.title, place.number) {
            (Some(title), _) => format!("{name} {title}"),
            (None, Some(number)) => format!("{name} {number}"),
            (None, None) => name,
        }
    }

    /// As on a button: "play Ace", "flip table 7".
    pub fn choice(&self, choice: &Choice, places: &[Place]) -> String {
        let item = |item: &Item| match item {
            Item::Nothing => None,
            Item::Piece {
                piece: PieceView::Unknown { .. },
                zone,
                index,
            } => Some(format!(
                "{} {}",
                self.term(&Term::Zone(places[*zone].clone())),
                index + 1
            )),
            other => Some(self.term(&Term::of_item(other, places))),
        };
        let mut words = vec![self.word(&choice.verb)];
        let face = choice.face.map(|face| self.term(&Term::Side(face)));
        words.extend(face.or_else(|| item(&choice.option)));
        for target in choice.targets().iter().filter_map(item) {
            words.push(format!("→ {target}"));
        }
        for (name, detail) in &choice.details {
            words.push(self.word(name));
            words.extend(item(detail));
        }
        words.join(" ")
    }

    /// "a card" or "3 pieces", by the kind of component that `like` belongs to.
    fn unnamed(&self, count: usize, like: PieceId) -> String {
        let component = self.components.get(like.component);
        let is_card = component.is_none_or(|(is_deck, _)| *is_deck);
        let term = match (count, is_card) {
            (1, true) => MessageId::ACard.into(),
            (1, false) => MessageId::APiece.into(),
            (_, true) => Term::Count(count, MessageId::Cards),
            (_, false) => Term::Count(count, MessageId::Pieces),
        };
        self.term(&term)
    }

    /// "Player 2's hand", "square 37" or "the deck".
    fn owned_zone(&self, place: &Place) -> String {
        let name = Term::Text(self.zone(place));
        let line = match place.owner {
            Some(seat) => MessageId::OwnZone.with([Term::Number(seat as f64 + 1.0), name]),
            None if place.number.is_some() => MessageId::Bare.with([name]),
            None => MessageId::The.with([name]),
        };
        self.fill(&line)
    }

    /// Replaces each `{index}` of the line's template with that term.
    fn fill(&self, line: &LogLine) -> String {
        let mut parts = line.message.templates()[self.language as usize].split('{');
        let mut text = parts.next().unwrap_or_default().to_owned();
        for (index, rest) in parts.filter_map(|part| part.split_once('}')) {
            if let Ok(index) = index.parse::<usize>()
                && let Some(term) = line.terms.get(index)
            {
                text += &self.term(term);
            }
            text += rest;
        }
        text
    }

    /// The form of a noun after `count`. Russian has three, for 1, for 2 to 4 and for the rest.
    fn plural_form(&self, noun: MessageId, count: usize) -> &'static str {
        let form = match (self.language, count % 10, count % 100) {
            (Language::Russian, _, 11..=14) | (Language::Russian, 0 | 5.., _) => 2,
            (Language::Russian, last, _) => usize::from(last != 1),
            _ => usize::from(count != 1),
        };
        noun.templates()[self.language as usize]
            .split('|')
            .nth(form)
            .unwrap_or_default()
    }

    /// Translates an English name as a whole, or else word by word.
    fn name(&self, name: &str) -> String {
        if self.is_english() {
            return name.into();
        }
        if let Some(whole) = self.translation(name) {
            return whole;
        }
        let translate = |word: &str| self.translation(word).unwrap_or_else(|| word.into());
        name.split(' ').map(translate).collect::<Vec<_>>().join(" ")
    }

    /// The game's label of this name, or else the glossary's word.
    fn translation(&self, word: &str) -> Option<String> {
        if let Some(label) = self.labels.get(word).map(ToString::to_string)
            && (1..=MAX_NAME_LENGTH).contains(&label.chars().count())
        {
            return Some(label);
        }
        let entry = WORDS
            .iter()
            .find(|words| words[0].eq_ignore_ascii_case(word))?;
        Some(entry[self.language as usize].into())
    }
}

/// "pass" as "passes", and "end turn" as "ends turn".
fn third_person(verb: &str) -> String {
    let (word, rest) = verb.split_at(verb.find(' ').unwrap_or(verb.len()));
    let is_plain_word = word.bytes().all(|byte| byte.is_ascii_lowercase());
    if !is_plain_word || matches!(word, "done" | "yes" | "no") {
        return format!("chooses {verb}");
    }
    match word.as_bytes() {
        [.., b's' | b'x' | b'z' | b'o'] | [.., b'c' | b's', b'h'] => format!("{word}es{rest}"),
        [.., before, b'y'] if !b"aeiou".contains(before) => {
            format!("{}ies{rest}", &word[..word.len() - 1])
        }
        _ => format!("{word}s{rest}"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_take_each_languages_forms() {
        let turns = |language, count| {
            Wording {
                language,
                ..Wording::default()
            }
            .term(&Term::Count(count, MessageId::Turns))
        };
        assert_eq!(
            [1, 2].map(|count| turns(Language::English, count)),
            ["1 turn", "2 turns"]
        );
        assert_eq!(
            [1, 3, 5, 12, 21, 60].map(|count| turns(Language::Russian, count)),
            [
                "1 ход",
                "3 хода",
                "5 ходов",
                "12 ходов",
                "21 ход",
                "60 ходов"
            ]
        );
    }

    #[test]
    fn verbs_follow_a_name() {
        assert_eq!(
            ["pass", "play", "carry", "end turn", "done"].map(third_person),
            ["passes", "plays", "carries", "ends turn", "chooses done"]
        );
    }
}
