//! `piece.parts`: a card as templates see it, with the sums that its layout needs.

use std::sync::{Arc, OnceLock};

use minijinja::value::{Object, ObjectRepr};
use minijinja::{Error, ErrorKind, State, Value};

use super::area::{Area, number};
use super::card::{Card, width};
use super::{Canvas, colour, marks, suits};
use crate::game::Fields;
use crate::units::POKER;

/// In ems: a letter's usual width, and a line's height.
const LETTER: f64 = 0.53;
const LINE: f64 = 1.22;
/// Lengths that depend on a card's words go up in these steps, so that many cards share one frame.
const STEP: f64 = 4.0;
/// The least depth of a picture's window, and the least side of a symbol in it.
const LEAST_ART: f64 = 17.0;
const LEAST_SYMBOL: f64 = 16.0;

/// A row is sorted only if its template asks.
#[derive(Debug)]
pub struct Parts {
    fields: Fields,
    canvas: Arc<Canvas>,
    card: OnceLock<Card>,
}

impl Parts {
    pub fn value(fields: &Fields, canvas: &Arc<Canvas>) -> Value {
        Value::from_object(Parts {
            fields: fields.clone(),
            canvas: canvas.clone(),
            card: OnceLock::new(),
        })
    }

    fn card(&self) -> &Card {
        self.card
            .get_or_init(|| Card::of(&self.fields, &self.canvas))
    }

    /// Shares `area` between the picture and the words, which are set at `size` and need `extra` room besides.
    /// A deck's cards are shared alike, but for those with much more to say.
    fn arrange(&self, area: Area, size: f64, extra: f64) -> [Area; 2] {
        const PADDING: f64 = 6.0;
        let card = self.card();
        let size = self.text_size(size);
        let least_text = self.canvas.least_text();
        let height = |card: &Card, wide: f64, size: f64| {
            card.lines((wide - PADDING) / (size * LETTER)) * size * LINE
        };
        let stepped = |height: f64| {
            if card.lines(1.0) == 0.0 {
                0.0
            } else {
                (height / STEP).ceil() * STEP + 3.0
            }
        };
        let own = height(card, area.w, (size * 0.9).max(least_text));
        let spare = area.h - extra - stepped(own.max(height(self.canvas.typical(), area.w, size)));
        let is_tight = |wide: f64, room: f64| height(card, wide, least_text) + 3.0 + extra > room;
        let has_art = !card.pictures.is_empty();
        let (side, depth) =
            if area.w > 1.2 * area.h && (own > 0.0 || has_art && spare < area.h * 0.6) {
                let (usual, least) = if has_art {
                    (area.w * 0.42, LEAST_ART)
                } else {
                    (area.w * 0.3, 0.0)
                };
                (
                    "left",
                    if is_tight(area.w - usual, area.h * 0.85) {
                        least
                    } else {
                        usual
                    },
                )
            } else if !has_art {
                // The room is for an emblem, if there is enough.
                let rooms = [spare, area.h - extra - stepped(own) - STEP]
                    .into_iter()
                    .filter(|room| *room >= 14.0);
                let most = if own > 0.0 { area.h * 0.45 } else { area.h };
                (
                    "top",
                    rooms.map(|room| room.min(most)).next().unwrap_or(0.0),
                )
            } else {
                let usual = (area.h * if card.is_photo { 0.42 } else { 0.34 }).max(LEAST_ART);
                let depths = [usual, (usual + LEAST_ART) / 2.0, LEAST_ART];
                let least = depths
                    .into_iter()
                    .find(|depth| !is_tight(area.w, (area.h - depth) * 0.94));
                (
                    "top",
                    spare.max(least.unwrap_or(LEAST_ART.min(area.h * 0.32))),
                )
            };
        area.cut(side, depth).expect("it is a side")
    }

    /// The lines that most of the deck would take on a poker card, for each of those that its own cards have room for.
    fn wordiness(&self) -> f64 {
        let area = self.canvas.area();
        self.canvas.typical().lines(30.0) * POKER.width * POKER.height / (area.w * area.h)
    }

    /// A wordy deck is set smaller throughout, so that its cards match and keep their pictures.
    fn text_size(&self, usual: f64) -> f64 {
        let share = [(4.5, 1.0), (7.5, 0.88)]
            .into_iter()
            .find(|(most, _)| self.wordiness() < *most);
        (usual * share.map_or(0.78, |(_, share)| share)).max(self.canvas.least_text())
    }

    /// On a token: the places of the picture, the title and the notes, one above another, `inset` from the cut.
    fn stack(&self, inset: f64) -> [Area; 3] {
        let card = self.card();
        let letters = width(&card.title);
        let notes = width(&card.notes());
        let has_art =
            !card.pictures.is_empty() || !card.sign.is_empty() && self.canvas.least_text() < 8.0;
        let share = |is_there: bool, share: f64| if is_there { share } else { 0.0 };
        let shares = [
            share(has_art, if card.pictures.is_empty() { 1.0 } else { 2.6 }),
            share(letters > 0, if letters > 12 { 1.6 } else { 1.0 }),
            share(notes > 0, (0.8 + notes as f64 / 22.0).min(4.0)),
        ];
        // A name alone gets a wide, low box, so that it need not break; and a tiny token gives up its rim.
        let shape = if shares[0] + shares[2] == 0.0 && (3..=14).contains(&letters) {
            2.0
        } else {
            1.0
        };
        let is_tiny = letters + notes > 3 && self.canvas.least_text() > 7.5;
        let mut rest = self
            .canvas
            .inner(if is_tiny { inset * 0.7 } else { inset }, shape);
        let unit = rest.h / shares.iter().sum::<f64>().max(1.0);
        shares.map(|share| {
            let strip;
            [strip, rest] = rest.cut("top", share * unit).expect("it is a side");
            strip
        })
    }

    /// Each picture with its place. A photo has all of `window`; symbols stand in rows on `stage`.
    fn pictures(&self, window: Area, stage: Area) -> Value {
        let Card {
            pictures, is_photo, ..
        } = self.card();
        let least = LEAST_SYMBOL.min(window.w).min(window.h);
        let stage = stage.middle(stage.w.max(least), stage.h.max(least));
        let count = pictures.len();
        let area = if *is_photo { window } else { stage };
        let side =
            |across: &usize| (area.w / *across as f64).min(area.h / count.div_ceil(*across) as f64);
        let across = (1..=count)
            .max_by(|a, b| side(a).total_cmp(&side(b)))
            .unwrap_or(1);
        let places = pictures.iter().zip(area.grid(count, across, 1.0));
        places
            .map(|(picture, place)| Value::from(vec![Value::from(picture.as_str()), place.into()]))
            .collect()
    }
}

impl Object for Parts {
    fn repr(self: &Arc<Self>) -> ObjectRepr {
        ObjectRepr::Plain
    }

    fn get_value(self: &Arc<Self>, key: &Value) -> Option<Value> {
        let card = self.card();
        let figure = |(label, value): &(String, String)| {
            Value::from_iter([
                ("label", label.clone()),
                ("value", value.clone()),
                ("sign", marks::figure_sign(label)),
            ])
        };
        // As `0` in a cell, a part that says 0 would be false in a test.
        let is_given = |part: &String| Value::from(!part.is_empty());
        Some(match key.as_str()? {
            "title" => card.title.as_str().into(),
            "cost" => card.cost.as_str().into(),
            "type" => card.kind.as_str().into(),
            "text" => card.text.as_str().into(),
            "flavour" => card.flavour.as_str().into(),
            "id" => card.id.as_str().into(),
            "attack" => card.attack.as_str().into(),
            "health" => card.health.as_str().into(),
            "answer" => card.answer.as_str().into(),
            "rank" => if self.canvas.has_suits() {
                suits::index(&card.rank)
            } else {
                card.rank.clone()
            }
            .into(),
            "court" => suits::court(&card.rank).unwrap_or_default().into(),
            "suit" => card.suit.into(),
            "sign" => card.sign.as_str().into(),
            "art" => card.pictures.first().map_or("", String::as_str).into(),
            "figures" => card.figures.iter().map(figure).collect(),
            "notes" => card.notes().into(),
            "initial" => card
                .title
                .chars()
                .filter(|c| c.is_alphanumeric())
                .take(1)
                .flat_map(char::to_uppercase)
                .collect::<String>()
                .into(),
            "letters" => width(&card.title).into(),
            "colour" => colour::hex(card.colour).into(),
            "dark" => colour::hex(colour::dark(card.colour)).into(),
            "pale" => colour::hex(colour::pale(card.colour)).into(),
            "on" => colour::hex(colour::on(card.colour, self.canvas.styling.design.ink.0)).into(),
            "is_wordy" => (self.wordiness() >= 6.0).into(),
            "is_photo" => card.is_photo.into(),
            "is_bare" => card.is_bare().into(),
            "has_title" => is_given(&card.title),
            "has_cost" => is_given(&card.cost),
            "has_type" => is_given(&card.kind),
            "has_id" => is_given(&card.id),
            "has_attack" => is_given(&card.attack),
            "has_health" => is_given(&card.health),
            "has_rank" => is_given(&card.rank),
            "has_answer" => is_given(&card.answer),
            "has_words" => (!card.text.is_empty() || !card.flavour.is_empty()).into(),
            // The break that parts the flavour from the text.
            "break" => if card.text.is_empty() || card.flavour.is_empty() {
                ""
            } else {
                "\n"
            }
            .into(),
            _ => return None,
        })
    }

    fn call_method(
        self: &Arc<Self>,
        _: &State,
        method: &str,
        arguments: &[Value],
    ) -> Result<Value, Error> {
        let area = |index| Area::of(arguments.get(index));
        let at = |index| number(arguments.get(index));
        match method {
            "arrange" => Ok(self
                .arrange(area(0)?, at(1)?, at(2)?)
                .into_iter()
                .map(Value::from)
                .collect()),
            "size" => Ok(self.text_size(at(0)?).into()),
            "stack" => Ok(self.stack(at(0)?).into_iter().map(Value::from).collect()),
            "pictures" => Ok(self.pictures(area(0)?, area(1)?)),
            _ => Err(ErrorKind::UnknownMethod.into()),
        }
    }
}
