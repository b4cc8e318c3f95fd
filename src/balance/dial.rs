//! The numbers of a card that a repair may change: its columns, the numbers in its sentences, and
//! the options that those quote.
//!
//! A new wording counts only if the game's phrases play all of it, which is found by reading the
//! game again with that wording.

use std::ops::Range;

use super::agreement::{counted_words, respellings};
use crate::game::words::{PhraseUses, numbers_in};
use crate::game::{Choice, Component, Field, Game, Row, Setting, quote_key, same_name};
use crate::playtest::RowId;
use crate::rules::Ruleset;

/// These tell cards apart, and are not for tuning.
const LABELS: [&str; 6] = ["id", "name", "no", "rank", "seat", "suit"];
/// The most numbers that are tried in one cell of text.
const MAX_NUMBERS_IN_CELL: usize = 8;

/// One number of a card.
pub struct Dial {
    /// What a message calls it.
    pub name: String,
    pub value: f64,
    /// What other cards have in its place, the least first.
    pub peers: Vec<f64>,
    /// The `--set` path of a column or an option. `None` for a number that is typed in the text.
    path: Option<String>,
    place: Option<Place>,
}

/// Where a number stands in a card's rules.
struct Place {
    column: String,
    /// The cell as it is written, with any `{{ name }}` not filled in.
    cell: String,
    /// The number without its sign, or the braces that quote it.
    range: Range<usize>,
}

/// What gives a dial another value.
#[derive(Clone)]
pub struct Adjustment {
    pub settings: Vec<Setting>,
    /// The card's sentences that then read otherwise, and are played so.
    pub wording: Option<String>,
}

/// A card, in the language that its rules are played in.
pub struct Dials<'a> {
    game: &'a Game,
    row: RowId,
    uses: PhraseUses,
}

impl Dial {
    pub fn is_in_sentence(&self) -> bool {
        self.place.is_some()
    }
}

impl<'a> Dials<'a> {
    pub fn new(game: &'a Game, row: RowId, uses: PhraseUses) -> Dials<'a> {
        Dials { game, row, uses }
    }

    fn component(&self) -> &'a Component {
        &self.game.components[self.row.0]
    }

    fn own(&self) -> &'a Row {
        &self.component().rows[self.row.1]
    }

    pub fn all(&self) -> Vec<Dial> {
        let mut dials = self.columns();
        dials.extend(self.quoted_options());
        dials.extend(self.typed_numbers());
        dials
    }

    fn columns(&self) -> Vec<Dial> {
        let mut dials = Vec::new();
        for (column, field) in self.own().fields.iter() {
            let Some(value) = field.number() else {
                continue;
            };
            let place = self.place_of_quote(column);
            if place.is_none() && LABELS.iter().any(|label| same_name(column, label)) {
                continue;
            }
            // A blank figure is 0, but a card without the sentence says nothing of its number.
            let blank = place.is_none().then_some(0.0);
            let rows = self.component().rows.iter().enumerate();
            let peers = rows
                .filter(|(index, _)| *index != self.row.1)
                .filter_map(|(_, row)| row.fields.get(column).and_then(Field::number).or(blank));
            dials.push(Dial {
                name: column.into(),
                value,
                peers: sorted(peers),
                path: Some(self.path(column)),
                place,
            });
        }
        dials
    }

    fn quoted_options(&self) -> impl Iterator<Item = Dial> {
        self.own().quoted.iter().filter_map(|name| {
            let option = self.game.rules.values.get(name.strip_prefix("rules.")?)?;
            Some(Dial {
                name: name.clone(),
                value: option.number()?,
                peers: Vec::new(),
                path: Some(name.clone()),
                place: Some(self.place_of_quote(name)?),
            })
        })
    }

    /// The numbers that are typed in its sentences and fill a slot, in digits or in words.
    fn typed_numbers(&self) -> Vec<Dial> {
        let mut dials = Vec::new();
        for (column, cell) in self.written_rules() {
            let quotes = quotes_in(&cell);
            let is_quoted = |at: usize| quotes.iter().any(|(_, range)| range.contains(&at));
            let played = numbers_in(&cell)
                .into_iter()
                .filter(|number| !is_quoted(number.range.start))
                .filter_map(|number| Some((self.peers_in_slot(number.value)?, number)));
            for (peers, number) in played.take(MAX_NUMBERS_IN_CELL) {
                // The sign is left as it is, so that a loss never becomes a gain.
                let unsigned = cell[number.range.clone()].trim_start_matches(is_sign);
                dials.push(Dial {
                    name: column.into(),
                    value: number.value.abs() as f64,
                    peers,
                    path: None,
                    place: Some(Place {
                        column: column.into(),
                        cell: cell.clone(),
                        range: number.range.end - unsigned.len()..number.range.end,
                    }),
                });
            }
        }
        dials
    }

    /// The sizes of what other cards have in the slot where this one has `value`. `None` if it has
    /// that in no slot.
    fn peers_in_slot(&self, value: i64) -> Option<Vec<f64>> {
        self.uses.values().find_map(|uses| {
            let (own, others): (Vec<_>, Vec<_>) = uses
                .iter()
                .partition(|one| (one.component, one.row) == self.row);
            let slot = own.iter().find_map(|one| {
                let mut slots = one.slots.iter();
                slots.position(|slot| *slot == Field::Int(value))
            })?;
            let numbers = others.iter().filter_map(|one| one.slots[slot].number());
            Some(sorted(numbers.map(f64::abs)))
        })
    }

    /// Each of its cells of rules, after the name of its column.
    fn written_rules(&self) -> impl Iterator<Item = (&'a str, String)> {
        let row = self.own();
        self.component().rule_columns().filter_map(|column| {
            let cell = row.written.get(column).or(row.fields.get(column))?;
            Some((column, cell.to_string()))
        })
    }

    fn place_of_quote(&self, name: &str) -> Option<Place> {
        self.written_rules().find_map(|(column, cell)| {
            let mut quotes = quotes_in(&cell).into_iter();
            let (_, range) = quotes.find(|(quoted, _)| same_name(quoted, name))?;
            Some(Place {
                column: column.into(),
                cell,
                range,
            })
        })
    }

    fn path(&self, column: &str) -> String {
        let component = self.component();
        let keys = [
            component.kind.name(),
            &component.name,
            "row",
            &self.own().key,
            column,
        ];
        keys.map(quote_key).join(".")
    }

    /// `None` if no wording with that value is played.
    pub fn adjust(&self, dial: &Dial, value: f64) -> Option<Adjustment> {
        let number = crate::units::rounded(value).to_string();
        let settings = Vec::from_iter(dial.path.iter().map(|path| Setting::new(path, &number)));
        let Some(place) = &dial.place else {
            return Some(Adjustment {
                settings,
                wording: None,
            });
        };
        let old = &place.cell[place.range.clone()];
        let before = &place.cell[..place.range.start];
        let after = &place.cell[place.range.end..];
        let new = if dial.path.is_some() { old } else { &number };
        let reworded = |after: &str| {
            let cell = format!("{before}{new}{after}");
            let mut settings = settings.clone();
            if cell != place.cell {
                // A JSON string is also one of TOML.
                let text = serde_json::Value::from(cell);
                settings.push(Setting::new(&self.path(&place.column), text));
            }
            self.read_with(settings)
        };

        let is_played = |adjustment: &Adjustment| adjustment.wording.is_some();
        let agreeing = respellings(after, dial.value.abs() as u64, value.abs() as u64);
        let mut adjustments = agreeing.iter().filter_map(|after| reworded(after));
        if let Some(adjustment) = adjustments.find(is_played) {
            return Some(adjustment);
        }
        // "3 gold" may become "1 gold", but what follows "a" has a plural, and needs it.
        let is_article = ["a", "an"]
            .iter()
            .any(|word| old.eq_ignore_ascii_case(word));
        if is_article && !counted_words(after).is_empty() {
            return None;
        }
        // A script may read a quoted column itself, and have no phrase for its sentence.
        reworded(after).filter(|adjustment| dial.path.is_some() || is_played(adjustment))
    }

    /// `None` if the settings make no game, or one that plays fewer or more phrases.
    fn read_with(&self, settings: Vec<Setting>) -> Option<Adjustment> {
        let changed = self
            .game
            .changed(|selection| selection.settings.extend_from_slice(&settings))
            .ok()?;
        let uses = Ruleset::load(&changed).ok()?.phrase_uses();
        let count = |uses: &PhraseUses| uses.values().map(Vec::len).sum::<usize>();
        if changed.all_rows() != self.game.all_rows() || count(&uses) != count(&self.uses) {
            return None;
        }
        let mut wording = None;
        if self.calls(&uses) != self.calls(&self.uses) {
            let old = self.component().sentences(self.row.1);
            let new = changed.components[self.row.0].sentences(self.row.1);
            let differing = new.iter().zip(&old).filter(|(a, b)| a.text != b.text);
            let texts: Vec<&str> = differing.map(|(new, _)| new.text.as_str()).collect();
            wording = Some(texts.join(" "));
        }
        Some(Adjustment { settings, wording })
    }

    /// The phrases that the card says, each with its slots.
    fn calls<'u>(&self, uses: &'u PhraseUses) -> Vec<(&'u str, &'u [Field])> {
        let mut calls = Vec::new();
        for (phrase, uses) in uses {
            let own = uses
                .iter()
                .filter(|one| (one.component, one.row) == self.row);
            calls.extend(own.map(|one| (phrase.as_str(), &one.slots[..])));
        }
        calls
    }
}

fn is_sign(c: char) -> bool {
    !c.is_alphanumeric()
}

fn sorted(numbers: impl Iterator<Item = f64>) -> Vec<f64> {
    let mut numbers: Vec<f64> = numbers.collect();
    numbers.sort_by(f64::total_cmp);
    numbers
}

/// Each `{{ name }}` of a cell: the name, and the bytes of the whole.
fn quotes_in(cell: &str) -> Vec<(&str, Range<usize>)> {
    let mut quotes = Vec::new();
    let mut searched = 0;
    for (close, braces) in cell.match_indices("}}") {
        let end = close + braces.len();
        if let Some((before, name)) = cell[searched..close].rsplit_once("{{") {
            quotes.push((name.trim(), searched + before.len()..end));
        }
        searched = end;
    }
    quotes
}
