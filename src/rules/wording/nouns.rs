//! Pieces, players and places as parts of a sentence, in each language.
//!
//! Russian cannot decline a name that a designer made up, so the name stands in quotes after a noun
//! that can be declined: «берёт карту "Кузница"».

use super::clause::with_s;
use super::names::RowName;
use super::{Language, Term, Wording};
use crate::game::{ComponentKind, PieceId};
use crate::rules::glossary::{RANKS, SUITS, ZONES};
use crate::rules::{MessageId, Place, PlaceForm};

/// Pieces of more rows than this are only counted.
const MAX_NAMES: usize = 8;
/// Pieces lie on a zone of one of these names, and in any other.
const SURFACES: [&str; 12] = [
    "board", "deck", "discard", "field", "ground", "map", "mat", "pile", "stack", "table", "tower",
    "track",
];

/// One piece, as far as the viewer knows it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Thing {
    Piece(PieceId),
    /// Of this component, which tells only whether it is a card, a die or something else.
    Unknown(usize),
    /// The side of a die or spinner that is up.
    Face(PieceId),
    /// What a plain die shows.
    Number(u32),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Noun {
    Pieces(Vec<Thing>),
    /// "Player 1's Wolf"
    Owned(usize, PieceId),
    Player(usize),
    /// The sentence's subject again.
    Oneself,
    Site(Box<Site>),
    Words(Box<Term>),
    Several(Vec<Noun>),
    Nothing,
}

/// A zone in a sentence.
#[derive(Clone, Debug, PartialEq)]
pub struct Site {
    pub place: Place,
    /// Whether it belongs to the sentence's subject.
    pub is_own: bool,
    /// For a cell of an open grid, the tile that it goes by.
    pub landmark: Option<(Landmark, PieceId)>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Landmark {
    On,
    RightOf,
    LeftOf,
    Above,
    Below,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Preposition {
    On,
    To,
    From,
    For,
    With,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Form {
    /// With no article, and in the nominative.
    Bare,
    /// With an article, or in the accusative.
    Object,
}

impl Thing {
    pub fn unknown(like: PieceId) -> Thing {
        Thing::Unknown(like.component)
    }

    pub fn unnamed(self) -> Thing {
        match self {
            Thing::Piece(id) | Thing::Face(id) => Thing::unknown(id),
            other => other,
        }
    }
}

impl Noun {
    pub(super) fn is_plural(&self) -> bool {
        match self {
            Noun::Pieces(things) => things.len() > 1,
            Noun::Several(_) => true,
            Noun::Site(site) => {
                let name = &site.place.name;
                site.place.number.is_none() && name.ends_with('s') && !name.ends_with("ss")
            }
            _ => false,
        }
    }
}

impl Wording {
    pub(super) fn noun(&self, noun: &Noun, form: Form) -> String {
        match noun {
            Noun::Pieces(things) => self.things(things, form),
            Noun::Owned(seat, piece) => {
                let name = Term::Text(self.named(*piece, 1, Form::Bare));
                self.fill(&MessageId::OwnZone.with([seat_number(*seat), name]))
            }
            Noun::Player(seat) if form == Form::Bare => self.term(&Term::Player(*seat)),
            Noun::Player(seat) => self.fill(&MessageId::PlayerObject.with([seat_number(*seat)])),
            Noun::Oneself => self.term(&MessageId::Oneself.into()),
            Noun::Site(site) => self.site(site, form),
            Noun::Words(term) if self.is_english() => self.term(term),
            Noun::Words(term) => match **term {
                Term::Number(_) => self.term(term),
                _ => self.quoted(&self.term(term)),
            },
            Noun::Several(nouns) => {
                self.and(nouns.iter().map(|noun| self.noun(noun, form)).collect())
            }
            Noun::Nothing => self.term(&MessageId::Nothing.into()),
        }
    }

    /// "to Player 2", "on the table", "for the Ace".
    pub(super) fn complement(&self, preposition: Preposition, noun: &Noun) -> String {
        use MessageId as Message;
        let (messages, term) = match noun {
            Noun::Site(site) => return self.at_site(preposition, site),
            Noun::Pieces(things)
                if self.language == Language::Russian
                    && preposition == Preposition::With
                    && things.len() == 1 =>
            {
                let Thing::Piece(id) = things[0] else {
                    return format!("({})", self.noun(noun, Form::Bare));
                };
                let is_card = self.kind_of(id.component) == ComponentKind::Deck;
                let instrument = if is_card {
                    "картой"
                } else {
                    "фишкой"
                };
                return format!("{instrument} {}", self.noun(noun, Form::Bare));
            }
            Noun::Player(seat) => (
                [
                    Message::OnPlayer,
                    Message::ToPlayer,
                    Message::FromPlayer,
                    Message::OnPlayer,
                    Message::WithPlayer,
                ],
                seat_number(*seat),
            ),
            _ => {
                let is_undeclined = self.language == Language::Russian
                    && matches!(preposition, Preposition::From | Preposition::With);
                let form = if is_undeclined {
                    Form::Bare
                } else {
                    Form::Object
                };
                let messages = [
                    Message::On,
                    Message::To,
                    Message::From,
                    Message::For,
                    Message::With,
                ];
                (messages, Term::Text(self.noun(noun, form)))
            }
        };
        self.fill(&messages[preposition as usize].with([term]))
    }

    fn and(&self, words: Vec<String>) -> String {
        self.term(&Term::And(words.into_iter().map(Term::Text).collect()))
    }

    fn quoted(&self, name: &str) -> String {
        self.fill(&MessageId::Quoted.with([Term::Text(name.into())]))
    }

    pub fn kind_of(&self, component: usize) -> ComponentKind {
        let names = self.components.get(component);
        names.map_or(ComponentKind::Deck, |names| names.kind)
    }

    /// Copies are counted, and so are all the pieces that go unnamed. Faces are each told.
    fn things(&self, things: &[Thing], form: Form) -> String {
        let mut words = Vec::new();
        let mut named = Vec::<(PieceId, usize)>::new();
        let mut unnamed = Vec::new();
        for thing in things {
            match *thing {
                Thing::Number(number) => words.push(number.to_string()),
                Thing::Face(face) => words.push(self.term(&Term::Side(face))),
                Thing::Unknown(component) => unnamed.push(component),
                Thing::Piece(id) if self.kind_of(id.component) == ComponentKind::Die => {
                    unnamed.push(id.component);
                }
                Thing::Piece(id) => {
                    let is_copy =
                        |other: PieceId| (other.component, other.row) == (id.component, id.row);
                    let mut first = named.iter_mut().take(MAX_NAMES);
                    match first.find(|(other, _)| is_copy(*other)) {
                        Some((_, count)) => *count += 1,
                        None => named.push((id, 1)),
                    }
                }
            }
        }
        if named.len() > MAX_NAMES {
            for (id, count) in named.drain(..) {
                unnamed.extend(std::iter::repeat_n(id.component, count));
            }
        }
        // In Russian, several names share one noun.
        let shares_noun = self.language == Language::Russian
            && form == Form::Object
            && named.iter().map(|(_, count)| count).sum::<usize>() > 1
            && named.iter().all(|(id, _)| {
                let is_playing_card = self.row(*id).is_some_and(|row| row.playing_card.is_some());
                !is_playing_card && self.kind_of(id.component) == self.kind_of(named[0].0.component)
            });
        for (index, (id, count)) in named.iter().enumerate() {
            let own_form = if shares_noun { Form::Bare } else { form };
            let mut name = self.named(*id, *count, own_form);
            if shares_noun && index == 0 {
                let is_card = self.kind_of(id.component) == ComponentKind::Deck;
                name = format!("{} {name}", if is_card { "карты" } else { "фишки" });
            }
            words.push(name);
        }
        // Each kind is counted apart, so that the order of hidden pieces makes no difference.
        let kind_of = |component: &usize| match self.kind_of(*component) {
            ComponentKind::Deck => 0,
            ComponentKind::Die => 1,
            _ => 2,
        };
        unnamed.sort_by_key(kind_of);
        for alike in unnamed.chunk_by(|a, b| kind_of(a) == kind_of(b)) {
            words.push(self.counted(alike.len(), alike[0], form));
        }
        self.and(words)
    }

    /// "a card", "3 dice" or "2 pieces", by the kind of component.
    pub(super) fn counted(&self, count: usize, component: usize, form: Form) -> String {
        use MessageId as Message;
        let [one, many] = match (self.kind_of(component), form) {
            (ComponentKind::Deck, Form::Bare) => [Message::ACard, Message::Cards],
            (ComponentKind::Deck, Form::Object) => [Message::ACardObject, Message::CardsObject],
            (ComponentKind::Die, _) => [Message::ADie, Message::Dice],
            (_, Form::Bare) => [Message::APiece, Message::Pieces],
            (_, Form::Object) => [Message::APieceObject, Message::PiecesObject],
        };
        if count == 1 {
            self.term(&one.into())
        } else {
            self.term(&Term::Count(count, many))
        }
    }

    pub(super) fn row(&self, id: PieceId) -> Option<&RowName> {
        self.components.get(id.component)?.rows.get(id.row)
    }

    /// So many copies of one row.
    fn named(&self, id: PieceId, count: usize, form: Form) -> String {
        let Some(row) = self.row(id) else {
            return self.counted(count, id.component, form);
        };
        if self.is_english() {
            return english_name(row, count, form);
        }
        let is_declined = self.language == Language::Russian && form == Form::Object;
        let name = match row.playing_card {
            Some((rank, suit)) => {
                let column = 1 + self.language as usize;
                let rank = RANKS[rank][if is_declined { 4 } else { column }];
                format!("{rank} {}", SUITS[suit][column])
            }
            None if is_declined => {
                let noun = self.counted(1, id.component, form);
                format!("{noun} {}", self.quoted(&self.labelled(&row.distinct)))
            }
            None => self.quoted(&self.labelled(&row.distinct)),
        };
        if count == 1 {
            name
        } else {
            format!("{name} × {count}")
        }
    }

    /// What a place of a map, or a space of a board, is called, if it has a name of its own.
    fn proper_name(&self, place: &Place) -> Option<String> {
        if matches!(place.form, PlaceForm::MapPlace | PlaceForm::MapLink) {
            return place.title.clone();
        }
        let board = self.components.get(place.on?.board.component)?;
        let name = board.parts.get(place.number?.checked_sub(1)?)?;
        let name = name
            .contains(char::is_alphabetic)
            .then(|| self.labelled(name))?;
        Some(format!("{name} ({})", self.zone(place)))
    }

    /// The row of `ZONES` for a zone that the game gives no name of its own.
    fn usual_zone(&self, place: &Place) -> Option<[&'static str; 3]> {
        let entry = ZONES.iter().find(|entry| entry.0 == place.name)?;
        let forms = match self.language {
            Language::English => return None,
            Language::Russian => entry.1,
            Language::Bulgarian => entry.2,
        };
        let label = self.labels.get(&place.name).map(ToString::to_string);
        // A label that is the usual word changes nothing.
        let stem: String = label
            .unwrap_or_default()
            .to_lowercase()
            .chars()
            .take(4)
            .collect();
        forms[0].starts_with(&stem).then_some(forms)
    }

    /// Adds a zone's number and owner to its declined name.
    fn qualified(&self, words: &str, site: &Site) -> String {
        let place = &site.place;
        let words = match (&place.title, place.number) {
            (Some(title), _) => format!("{words} {}", self.quoted(title)),
            (None, Some(number)) => format!("{words} {number}"),
            (None, None) => words.into(),
        };
        self.with_owner(words, site)
    }

    fn with_owner(&self, name: String, site: &Site) -> String {
        let name = Term::Text(name);
        self.fill(&match site.place.owner {
            Some(_) if site.is_own => MessageId::Their.with([name]),
            Some(seat) => MessageId::OwnZone.with([seat_number(seat), name]),
            None => MessageId::Bare.with([name]),
        })
    }

    fn site(&self, site: &Site, form: Form) -> String {
        let place = &site.place;
        if let Some((Landmark::On, tile)) = site.landmark {
            return self.named(tile, 1, form);
        }
        if let Some(name) = self.proper_name(place) {
            return name;
        }
        if let Some([accusative, ..]) = self.usual_zone(place).filter(|_| form == Form::Object) {
            return self.qualified(accusative, site);
        }
        if !self.is_english() {
            return self.with_owner(self.quoted(&self.zone(place)), site);
        }
        let word = self.word(&place.name);
        let is_single = place.form == PlaceForm::Plain && place.number.is_none();
        let is_adjective = word.ends_with("ed")
            || word.ends_with("ing")
            || ["discard", "draw", "drawn", "kept", "shown", "taken", "won"].contains(&&*word);
        let name = match &place.title {
            Some(title) if place.form == PlaceForm::Pile => format!("{title} pile"),
            _ if is_single && is_adjective && !word.contains(' ') => format!("{word} pile"),
            _ => self.zone(place),
        };
        let takes_article = is_single || place.form == PlaceForm::Pile;
        if place.owner.is_none() && takes_article && form == Form::Object {
            format!("the {name}")
        } else {
            self.with_owner(name, site)
        }
    }

    fn at_site(&self, preposition: Preposition, site: &Site) -> String {
        let place = &site.place;
        let is_source = preposition == Preposition::From;
        if let Some((landmark, tile)) = site.landmark {
            let message = match landmark {
                Landmark::On if is_source => MessageId::FromTile,
                Landmark::On => {
                    return self.complement(preposition, &Noun::Pieces(vec![Thing::Piece(tile)]));
                }
                Landmark::RightOf => MessageId::RightOf,
                Landmark::LeftOf => MessageId::LeftOf,
                Landmark::Above => MessageId::Above,
                Landmark::Below => MessageId::Below,
            };
            return self.fill(&message.with([Term::Text(self.named(tile, 1, Form::Bare))]));
        }
        if matches!(place.form, PlaceForm::OpenCell(_) | PlaceForm::FarCell) {
            let message = if is_source {
                MessageId::FromTable
            } else {
                MessageId::OnTable
            };
            return self.term(&message.into());
        }
        if let Some([_, to, from]) = self.usual_zone(place)
            && self.proper_name(place).is_none()
        {
            return self.qualified(if is_source { from } else { to }, site);
        }
        let is_container = place.form == PlaceForm::Plain
            && place.number.is_none()
            && !SURFACES.iter().any(|name| place.name.ends_with(name));
        let message = match preposition {
            Preposition::From => MessageId::FromSite,
            Preposition::On if is_container => MessageId::In,
            Preposition::On => MessageId::On,
            _ => MessageId::To,
        };
        let form = if self.is_english() {
            Form::Object
        } else {
            Form::Bare
        };
        self.fill(&message.with([Term::Text(self.site(site, form))]))
    }
}

fn seat_number(seat: usize) -> Term {
    Term::Number(seat as f64 + 1.0)
}

/// "the Forge", "a coin", "3 Pennies". A name that is a phrase of its own takes no article.
fn english_name(row: &RowName, count: usize, form: Form) -> String {
    let name = &row.english;
    let lower = name.to_lowercase();
    let words: Vec<&str> = lower.split(' ').collect();
    let is_phrase = words.len() > 1 && ["the", "a", "an"].contains(&words[0])
        || words.len() > 2 && !words.contains(&"of")
        || name.ends_with(['.', '!', '?']);
    if count > 1 {
        let has_plural = !is_phrase
            && words.len() <= 2
            && name.len() > 2
            && name.ends_with(|last: char| last.is_ascii_lowercase());
        return match name.strip_suffix("lf") {
            // "two red 7s", since two figures side by side are hard to read.
            _ if count <= 10 && name.ends_with(|last: char| last.is_ascii_digit()) => {
                format!("{} {name}s", RANKS[count][1])
            }
            _ if !has_plural => format!("{name} × {count}"),
            Some(stem) => format!("{count} {stem}lves"),
            None if name.ends_with('s') && !name.ends_with("ss") => format!("{count} {name}"),
            None => format!("{count} {}", with_s(name, "sxz")),
        };
    }
    let article = match form {
        Form::Bare => "",
        Form::Object if is_phrase => "",
        Form::Object if !row.is_one_of_many => "the ",
        Form::Object if lower.starts_with(['a', 'e', 'i', 'o', 'u']) => "an ",
        Form::Object => "a ",
    };
    format!("{article}{name}")
}
