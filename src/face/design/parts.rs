//! `piece.parts`: a card as templates see it, with the calculations that its layout needs.
//!
//! Layout comes before any text is shaped, so the room for text is estimated from counts of
//! letters. Text then shrinks to fit the frame that it gets.

use std::sync::{Arc, OnceLock};

use minijinja::value::{Object, ObjectRepr};
use minijinja::{Error, ErrorKind, State, Value};

use super::area::{Area, number};
use super::card::{Card, width};
use super::extras::Extras;
use super::{Canvas, LANDSCAPE_RATIO, LETTERS_PER_LINE, colour, emblems, suits};
use crate::game::Fields;
use crate::units::POKER;

/// In ems: a letter's usual width, and a line's height.
const LETTER_WIDTH: f64 = 0.53;
const LINE_HEIGHT: f64 = 1.22;
/// Lengths that depend on a card's words go up in these steps, so that many cards share one frame.
const STEP: f64 = 4.0;
/// The least depth of a picture's window, and the least side of a symbol in it.
const MIN_ART_DEPTH: f64 = 17.0;
const MIN_SYMBOL_SIDE: f64 = 16.0;
const MIN_EMBLEM_DEPTH: f64 = 14.0;

/// A row, which is sorted into a [`Card`] only if its template asks.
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

    /// Splits `area` into the picture's part and the text's. The text is set at `size`, and needs
    /// `extra` height besides. A deck's cards are split alike, apart from those with much more
    /// text.
    fn arrange(&self, area: Area, size: f64, extra: f64) -> [Area; 2] {
        const PADDING: f64 = 6.0;
        let card = self.card();
        let size = self.text_size(size);
        let extra = extra + self.extras().height(area.w - PADDING);
        let min_text_size = self.canvas.min_text_size();
        let height = |card: &Card, wide: f64, size: f64| {
            card.lines((wide - PADDING) / (size * LETTER_WIDTH)) * size * LINE_HEIGHT
        };
        // A height rounded up to a whole step, with padding, or nothing for a card without text.
        let stepped = |height: f64| {
            if card.lines(1.0) == 0.0 {
                0.0
            } else {
                (height / STEP).ceil() * STEP + 3.0
            }
        };
        // The height of this card's text, and what is left if it gets a typical card's room.
        let own = height(card, area.w, (size * 0.9).max(min_text_size));
        let spare = area.h - extra - stepped(own.max(height(self.canvas.typical(), area.w, size)));
        // Whether the text would overflow a box even at the smallest size.
        let is_tight =
            |wide: f64, room: f64| height(card, wide, min_text_size) + 3.0 + extra > room;
        let has_art = !card.pictures.is_empty();
        let is_landscape = area.w > LANDSCAPE_RATIO * area.h;
        let (side, depth) = if is_landscape && (own > 0.0 || has_art && spare < area.h * 0.6) {
            let usual = area.w * if has_art { 0.42 } else { 0.3 };
            let least = if has_art { MIN_ART_DEPTH } else { 0.0 };
            let is_crowded = is_tight(area.w - usual, area.h * 0.85);
            ("left", if is_crowded { least } else { usual })
        } else if has_art {
            let usual = (area.h * if card.is_photo { 0.42 } else { 0.34 }).max(MIN_ART_DEPTH);
            let depths = [usual, (usual + MIN_ART_DEPTH) / 2.0, MIN_ART_DEPTH];
            let least = depths
                .into_iter()
                .find(|depth| !is_tight(area.w, (area.h - depth) * 0.94))
                .unwrap_or(MIN_ART_DEPTH.min(area.h * 0.32));
            ("top", spare.max(least))
        } else {
            // The room is for an emblem, if there is enough.
            let rooms = [spare, area.h - extra - stepped(own) - STEP];
            let room = rooms.into_iter().find(|room| *room >= MIN_EMBLEM_DEPTH);
            let most = if own > 0.0 { area.h * 0.45 } else { area.h };
            ("top", room.map_or(0.0, |room| room.min(most)))
        };
        area.cut(side, depth).expect("it is a side")
    }

    fn extras(&self) -> Extras<'_> {
        Extras {
            card: self.card(),
            widths: self.canvas.table_widths,
            min_size: self.canvas.min_text_size(),
        }
    }

    /// Splits `area` into the text's part, and that of the table and the small print.
    fn split(&self, area: Area) -> [Area; 2] {
        let size = self.canvas.min_text_size() * 1.15;
        let lines = self.card().lines(area.w / (size * LETTER_WIDTH));
        self.extras().split(area, lines * size * LINE_HEIGHT)
    }

    /// The lines of text on a typical card of the deck, scaled to a poker card's area.
    fn wordiness(&self) -> f64 {
        let area = self.canvas.area();
        self.canvas.typical().lines(LETTERS_PER_LINE) * POKER.width * POKER.height
            / (area.w * area.h)
    }

    /// A wordy deck is set smaller throughout, so that its cards match and keep their pictures.
    fn text_size(&self, usual: f64) -> f64 {
        let factor = match self.wordiness() {
            ..4.5 => 1.0,
            4.5..7.5 => 0.88,
            _ => 0.78,
        };
        (usual * factor).max(self.canvas.min_text_size())
    }

    /// On a token: the places of the picture, the title and the notes, one above another, `inset`
    /// from the cut.
    fn stack(&self, inset: f64) -> [Area; 3] {
        let card = self.card();
        let letters = width(&card.title);
        let notes = width(&card.notes());
        let has_art =
            !card.pictures.is_empty() || !card.sign.is_empty() && self.canvas.min_text_size() < 8.0;
        let share = |is_there: bool, share: f64| if is_there { share } else { 0.0 };
        // The relative heights of the three strips.
        let shares = [
            share(has_art, if card.pictures.is_empty() { 1.0 } else { 2.6 }),
            share(letters > 0, if letters > 12 { 1.6 } else { 1.0 }),
            share(notes > 0, (0.8 + notes as f64 / 22.0).min(4.0)),
        ];
        // A name alone gets a wide, low box, so that it need not break; and a tiny token gives up
        // its rim.
        let shape = if shares[0] + shares[2] == 0.0 && (3..=14).contains(&letters) {
            2.0
        } else {
            1.0
        };
        let is_tiny = letters + notes > 3 && self.canvas.min_text_size() > 7.5;
        let mut rest = self
            .canvas
            .inner(if is_tiny { inset * 0.7 } else { inset }, shape);
        let unit = rest.h / shares.iter().sum::<f64>().max(1.0);
        shares.map(|share| {
            let [strip, below] = rest.cut("top", share * unit).expect("it is a side");
            rest = below;
            strip
        })
    }

    /// Each picture with its place. A photo has all of `window`; symbols stand in rows on `stage`.
    fn pictures(&self, window: Area, stage: Area) -> Value {
        let Card {
            pictures, is_photo, ..
        } = self.card();
        let least = MIN_SYMBOL_SIDE.min(window.w).min(window.h);
        let stage = stage.middle(stage.w.max(least), stage.h.max(least));
        let count = pictures.len();
        let area = if *is_photo { window } else { stage };
        let side =
            |across: &usize| (area.w / *across as f64).min(area.h / count.div_ceil(*across) as f64);
        // The number of columns that makes the pictures largest.
        let across = (1..=count)
            .max_by(|a, b| side(a).total_cmp(&side(b)))
            .unwrap_or(1);
        let places = pictures.iter().zip(area.grid(count, across, 1.0));
        places
            .map(|(picture, place)| Value::from(vec![Value::from(picture.as_str()), place.into()]))
            .collect()
    }
}

/// The first letter or digit, in upper case.
fn initial(title: &str) -> String {
    let first = title.chars().find(|c| c.is_alphanumeric());
    first.map_or_else(String::new, |c| c.to_uppercase().collect())
}

impl Object for Parts {
    fn repr(self: &Arc<Self>) -> ObjectRepr {
        ObjectRepr::Plain
    }

    /// The fields that templates read.
    fn get_value(self: &Arc<Self>, key: &Value) -> Option<Value> {
        let card = self.card();
        let figure = |(label, value): &(String, String)| {
            Value::from_iter([
                ("label", label.clone()),
                ("value", value.clone()),
                ("sign", emblems::figure_sign(label)),
            ])
        };
        // A part that says `0` is false in a template's test, so presence has its own fields.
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
            "rank" if self.canvas.has_suits() => suits::index(&card.rank).into(),
            "rank" => card.rank.as_str().into(),
            "court" => suits::court(&card.rank).unwrap_or_default().into(),
            "suit" => card.suit.into(),
            "sign" => card.sign.as_str().into(),
            "art" => card.pictures.first().map_or("", String::as_str).into(),
            "figures" => card.figures.iter().map(figure).collect(),
            "notes" => card.notes().into(),
            "shedding" => self
                .canvas
                .pack
                .as_ref()?
                .card(&self.fields, &self.canvas.styling),
            "lines" => card.lines(LETTERS_PER_LINE).into(),
            "initial" => initial(&card.title).into(),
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
            "has_extras" => (!card.table.is_empty() || !card.small.is_empty()).into(),
            "has_words" => (!card.text.is_empty() || !card.flavour.is_empty()).into(),
            // The break that parts the flavour from the text.
            "break" if card.text.is_empty() || card.flavour.is_empty() => "".into(),
            "break" => "\n".into(),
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
            "split" => Ok(self.split(area(0)?).into_iter().map(Value::from).collect()),
            "extras" => Ok(self.extras().cells(area(0)?)),
            "size" => Ok(self.text_size(at(0)?).into()),
            "stack" => Ok(self.stack(at(0)?).into_iter().map(Value::from).collect()),
            "pictures" => Ok(self.pictures(area(0)?, area(1)?)),
            _ => Err(ErrorKind::UnknownMethod.into()),
        }
    }
}
