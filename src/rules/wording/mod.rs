//! Localisation of the game log.
//!
//! Engines describe what happens as a `LogLine`: a message template and the terms that fill it.
//! `Wording` renders that in the game's language, with the game's own names for pieces and zones.

mod clause;
mod names;
mod nouns;

pub use clause::{Clause, Scripted, ScriptedLine};
pub use nouns::{Landmark, Noun, Preposition, Site, Thing};

use super::glossary::WORDS;
use super::{Choice, Item, MessageId, PieceView, Place};
use crate::game::{Fields, Game, NoteStyle, PieceId};
use names::ComponentNames;
use nouns::Form;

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
    /// "Player 1", or "Players 1 and 2".
    Players(Vec<usize>),
    Clause(Box<Clause>),
    /// As the object of a verb.
    Noun(Noun),
    /// A noun with no article or case.
    Bare(Noun),
    Complement(Preposition, Noun),
    /// The name of a zone, a verb or a note.
    Word(String),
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

    /// How a piece is turned, clockwise. `None` if it is upright.
    pub fn of_turn(degrees: f64) -> Option<Term> {
        match degrees.rem_euclid(360.0) {
            0.0 => None,
            90.0 => Some(MessageId::TurnedRight.into()),
            180.0 => Some(MessageId::TurnedRound.into()),
            270.0 => Some(MessageId::TurnedLeft.into()),
            other => Some(MessageId::TurnedBy.with([Term::Number(other)]).into()),
        }
    }

    /// Where a piece stands on another, from a point of the compass.
    pub fn of_spot(spot: &str) -> Term {
        match spot {
            "n" => MessageId::North.into(),
            "ne" => MessageId::NorthEast.into(),
            "e" => MessageId::East.into(),
            "se" => MessageId::SouthEast.into(),
            "s" => MessageId::South.into(),
            "sw" => MessageId::SouthWest.into(),
            "w" => MessageId::West.into(),
            "nw" => MessageId::NorthWest.into(),
            "centre" | "center" => MessageId::Centre.into(),
            other => Term::Name(other.into()),
        }
    }

    fn is_plural(&self) -> bool {
        match self {
            Term::Noun(noun) => noun.is_plural(),
            Term::Players(seats) => seats.len() > 1,
            _ => false,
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
    /// The game's language, which may be one that only its script has words for.
    code: String,
    components: Vec<ComponentNames>,
    note_styles: Vec<NoteStyle>,
}

impl Wording {
    /// In the game's language, or in English if that has no words of its own.
    pub fn new(game: &Game) -> Wording {
        let lang = game.lang.to_lowercase();
        let code = lang.split(['-', '_']).next().unwrap_or_default();
        let language = match code {
            "ru" => Language::Russian,
            "bg" => Language::Bulgarian,
            _ => Language::English,
        };
        Wording {
            language,
            code: code.into(),
            ..Wording::english(game)
        }
    }

    pub fn english(game: &Game) -> Wording {
        Wording {
            language: Language::English,
            code: "en".into(),
            labels: game.labels.clone(),
            components: game.components.iter().map(ComponentNames::of).collect(),
            note_styles: game.note_styles.clone(),
        }
    }

    /// What `[note.NAME]` says of a note, if anything.
    pub fn note_style(&self, name: &str) -> Option<&NoteStyle> {
        self.note_styles.iter().find(|style| style.name == name)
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
                let component = self.components.get(id.component);
                let name = component.and_then(|names| names.parts.get(id.row));
                name.map_or_else(String::new, |name| self.name(name))
            }
            Term::Unnamed(count, like) => self.counted(*count, like.component, Form::Bare),
            Term::Zone(place) => self.owned_zone(place),
            Term::Players(seats) => match seats[..] {
                [only] => self.term(&Term::Player(only)),
                _ => {
                    let numbers = seats.iter().map(|seat| Term::Number(*seat as f64 + 1.0));
                    self.fill(&MessageId::Players.with([Term::And(numbers.collect())]))
                }
            },
            Term::Clause(clause) => self.clause(clause),
            Term::Noun(noun) => self.noun(noun, Form::Object),
            Term::Bare(noun) => self.noun(noun, Form::Bare),
            Term::Complement(preposition, noun) => self.complement(*preposition, noun),
            Term::Word(word) => self.word(word),
            Term::Name(name) => self.name(name),
            Term::Text(text) => text.clone(),
            // Without the binary rounding error of a sum such as 0.1 + 0.2.
            Term::Number(number) if number.fract().abs() > 0.0 => {
                ((number * 1e9).round() / 1e9 + 0.0).to_string()
            }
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
        match self.row(id) {
            Some(row) => self.name(&row.plain),
            None => self.term(&MessageId::APiece.into()),
        }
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
        let words = format!(
            "{} {}",
            self.word(&choice.verb),
            self.option(choice, places)
        );
        words.trim_end().into()
    }

    /// The same without its verb.
    pub fn option(&self, choice: &Choice, places: &[Place]) -> String {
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
        let mut words = Vec::new();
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

    /// "Player 2's hand", "square 37" or "the deck".
    fn owned_zone(&self, place: &Place) -> String {
        let name = Term::Text(self.zone(place));
        let line = match place.owner {
            Some(seat) => MessageId::OwnZone.with([Term::Number(seat as f64 + 1.0), name]),
            None if place.number.is_some() || place.title.is_some() => MessageId::Bare.with([name]),
            None => MessageId::The.with([name]),
        };
        self.fill(&line)
    }

    /// Replaces each `{index}` of the line's template with that term.
    fn fill(&self, line: &LogLine) -> String {
        let mut parts = line.message.templates()[self.language as usize].split('{');
        let mut text = parts.next().unwrap_or_default().to_owned();
        for (slot, rest) in parts.filter_map(|part| part.split_once('}')) {
            let (index, forms) = slot.split_once(':').unwrap_or((slot, ""));
            if let Ok(index) = index.parse::<usize>()
                && let Some(term) = line.terms.get(index)
            {
                match forms.split_once('/') {
                    Some((_, plural)) if term.is_plural() => text += plural,
                    Some((singular, _)) => text += singular,
                    None => text += &self.term(term),
                }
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

    /// The same by the game's labels alone, for a name that is no common word, as a Keep is no verb.
    fn labelled(&self, name: &str) -> String {
        if self.is_english() {
            return name.into();
        }
        let translate = |word: &str| self.label(word).unwrap_or_else(|| word.into());
        let by_words = || name.split(' ').map(translate).collect::<Vec<_>>().join(" ");
        self.label(name).unwrap_or_else(by_words)
    }

    fn label(&self, word: &str) -> Option<String> {
        let label = self.labels.get(word)?.to_string();
        (1..=MAX_NAME_LENGTH)
            .contains(&label.chars().count())
            .then_some(label)
    }

    /// The game's label of this name, or else the glossary's word.
    fn translation(&self, word: &str) -> Option<String> {
        if let Some(label) = self.label(word) {
            return Some(label);
        }
        let entry = WORDS
            .iter()
            .find(|words| words[0].eq_ignore_ascii_case(word))?;
        Some(entry[self.language as usize].into())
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
}
