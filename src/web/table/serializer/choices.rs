//! Choices, each with its words and with what is tapped for each of its parts.

use std::collections::HashSet;

use serde_json::{Value, json};

use super::ViewSerializer;
use crate::rules::{Choice, ChoiceStep, Item, PieceView, Seen, Term, Viewer};
use crate::web::table::step::parts;

/// The pieces that choices name: by verb, by the part's number, and by zone and index.
type NamedPieces<'c> = HashSet<(&'c str, usize, usize, usize)>;

impl ViewSerializer<'_> {
    pub fn choices(&self, choices: &[Choice]) -> Vec<Value> {
        let mut named = NamedPieces::new();
        for choice in choices {
            for (number, part) in parts(choice).enumerate() {
                if let Item::Piece { zone, index, .. } = *part {
                    named.insert((&choice.verb, number, zone, index));
                }
            }
        }
        let choice_json = |choice| self.choice(choice, &named);
        choices.iter().map(choice_json).collect()
    }

    /// The `pick_some` that `seat` is in the middle of.
    pub fn selection(&self, seat: usize) -> Option<Value> {
        let selection = self.game.step.view(Viewer::Seat(seat)).selection.as_ref()?;
        Some(json!({
            "verb": self.wording.word(&selection.verb),
            "min": selection.min,
            "max": selection.max,
            "ticked": self.choices(&selection.ticked),
        }))
    }

    pub fn secret_pick(&self) -> Option<Value> {
        let pick = self.view.secret_pick.as_ref()?;
        Some(self.choice(pick, &NamedPieces::new()))
    }

    fn choice(&self, choice: &Choice, named: &NamedPieces) -> Value {
        // Rules with no zones have whole names for verbs, which have no labels.
        let verb = if self.places.is_empty() {
            choice.verb.to_string()
        } else {
            self.wording.word(&choice.verb)
        };
        let first_detail = 1 + choice.targets().len();
        let mut parts_json = Vec::new();
        for (number, part) in parts(choice).enumerate() {
            let detail = number.checked_sub(first_detail);
            let key = detail.map(|detail| &*choice.details[detail].0);
            let is_named = |zone, index| named.contains(&(&*choice.verb, number, zone, index));
            parts_json.push(json!({
                "words": self.item_words(part),
                "at": self.anchor(part, is_named).or_else(|| self.draw_pile(choice)),
                "key": key,
                "name": key.map(|key| self.wording.word(key)),
                "value": match part {
                    Item::Number(number) => json!(number),
                    Item::Text(text) => json!(&**text),
                    _ => Value::Null,
                },
            }));
        }
        let targets: Vec<String> = choice
            .targets()
            .iter()
            .filter_map(|item| self.item_words(item))
            .collect();
        json!({
            "verb": verb,
            "option": parts_json[0]["words"],
            "target": (!targets.is_empty()).then(|| targets.join(", ")),
            "at": parts_json[0]["at"],
            "then": match choice.target {
                Item::Zone(zone) => Some(zone),
                _ => None,
            },
            "parts": parts_json,
            "step": match choice.step {
                ChoiceStep::Whole => "whole",
                ChoiceStep::Tick => "tick",
                ChoiceStep::Confirm => "confirm",
            },
        })
    }

    fn item_words(&self, item: &Item) -> Option<String> {
        match *item {
            Item::Nothing => None,
            Item::Zone(zone) => Some(self.zone_name(zone)),
            // A face-down piece is named by where it lies.
            Item::Piece {
                piece: PieceView::Unknown { .. } | PieceView::Remembered(_),
                zone,
                index,
            } => {
                let mut words = self.zone_name(zone);
                if self.view.zones[zone].len() > 1 {
                    words += &format!(" {}", index + 1);
                }
                Some(words)
            }
            Item::Piece { piece, zone, index } => {
                let mut words = self.wording.term(&Term::of_piece(piece));
                if let Some(face) = self.view.pose(zone, index).and_then(|pose| pose.face) {
                    words += &format!(" {}", self.wording.term(&Term::Side(face)));
                }
                Some(words)
            }
            _ => Some(self.wording.term(&Term::of_item(item, self.places))),
        }
    }

    /// What on the table is tapped for one part of a choice. `is_named` tells the pieces that
    /// choices of the same verb have for that part.
    fn anchor(&self, part: &Item, is_named: impl Fn(usize, usize) -> bool) -> Option<Value> {
        match *part {
            Item::Seat(seat) => Some(json!({"seat": seat})),
            Item::Zone(zone) => Some(json!({"zone": zone})),
            Item::Piece { zone, index, .. } => {
                // Like copies are one action, and any of them may be tapped for it.
                let copies = (0..self.view.zones[zone].len()).filter(|&other| {
                    other != index && self.are_alike(zone, index, other) && !is_named(zone, other)
                });
                let indexes: Vec<usize> = std::iter::once(index).chain(copies).collect();
                Some(json!({"zone": zone, "indexes": indexes}))
            }
            _ => None,
        }
    }

    /// Whether the viewer sees two pieces of a zone as copies that lie alike and have the same notes.
    fn are_alike(&self, zone: usize, one: usize, other: usize) -> bool {
        let pieces = &self.view.zones[zone];
        let (PieceView::Seen(a), PieceView::Seen(b)) = (pieces[one], pieces[other]) else {
            return false;
        };
        let pose = |index| {
            let pose = self.view.pose(zone, index)?;
            Some((pose.turn, pose.spot, pose.face))
        };
        let notes = |index| {
            let notes = self.piece_notes.get(&(zone, index)).into_iter().flatten();
            notes.map(|note| (&note.name, &note.value))
        };
        (a.component, a.row) == (b.component, b.row)
            && pose(one) == pose(other)
            && notes(one).eq(notes(other))
    }

    /// A child who is told to draw reaches for the pile, if there is just one.
    fn draw_pile(&self, choice: &Choice) -> Option<Value> {
        if &*choice.verb != "draw" || parts(choice).any(|part| *part != Item::Nothing) {
            return None;
        }
        let is_pile = |&zone: &usize| {
            let place = &self.places[zone];
            place.seen == Seen::Nobody && place.owner.is_none() && place.number.is_none()
        };
        let piles: Vec<usize> = (0..self.view.zones.len()).filter(is_pile).collect();
        match piles[..] {
            [pile] => Some(json!({"zone": pile, "isAlsoButton": true})),
            _ => None,
        }
    }
}
