//! One thing that a player may do: a verb and an option.
//!
//! An action never names a piece by its identity, only by what the chooser can see of it. So it
//! means the same in every determinization, and its name gives nothing away.

use super::interner::Interner;
use super::layout::TableLayout;
use crate::rules::ChoiceStep;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Action {
    /// An index of the `Interner`.
    pub(super) verb: u32,
    pub(super) seat: u8,
    pub(super) step: ChoiceStep,
    pub(super) option: ActionOption,
}

/// An option, as far as the chooser can tell it from the others.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ActionOption {
    /// No choice: the action ends a turn that held none.
    Pause,
    /// The verb has no option.
    Nothing,
    /// The bits of an `f64`, in halves, so that an action needs no 8-byte alignment.
    Number([u32; 2]),
    /// An index of the `Interner`.
    Text(u32),
    Player(u32),
    Zone(u32),
    /// A piece that the chooser sees, by its kind, and by its zone and then its place from 1 where
    /// that is not enough.
    Seen {
        kind: u32,
        zone: Option<u32>,
        place: u32,
    },
    /// A piece that the chooser cannot see. Its place is 0 if it lies alone on one of a list of
    /// zones.
    Unseen {
        zone: u32,
        place: u32,
    },
    /// An option that is a list of several things. Both fields are tuples of the `Interner`, and in
    /// `shape` every piece is `Nothing`.
    Tuple {
        parts: u32,
        shape: u32,
    },
    /// In a tuple, the same piece as the part at this index.
    Repeat(u32),
}

/// One thing in a tuple.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TuplePart {
    /// Its key, such as `turn`, as an index of the `Interner`.
    pub key: Option<u32>,
    pub option: ActionOption,
}

impl ActionOption {
    pub fn of_number(number: f64) -> ActionOption {
        // Adding zero makes -0 the same as 0.
        let bits = (number + 0.0).to_bits();
        ActionOption::Number([bits as u32, (bits >> 32) as u32])
    }
}

/// The value of an `ActionOption::Number`.
pub fn number([low, high]: [u32; 2]) -> f64 {
    f64::from_bits(u64::from(high) << 32 | u64::from(low))
}

impl Action {
    pub(super) fn pause(seat: usize) -> Action {
        Action {
            verb: 0,
            seat: seat as u8,
            step: ChoiceStep::Whole,
            option: ActionOption::Pause,
        }
    }

    pub(super) fn seat(self) -> usize {
        self.seat.into()
    }

    /// As in `play Imp in hand 2`. Records hold these names, so they must never change.
    pub(super) fn name(self, layout: &TableLayout, words: &Interner) -> String {
        match self.option {
            ActionOption::Pause => "pause".into(),
            ActionOption::Nothing => words.text(self.verb).to_string(),
            option => {
                let option = option.name(self.seat(), layout, words);
                format!("{} {option}", words.text(self.verb))
            }
        }
    }
}

impl ActionOption {
    pub fn is_piece(self) -> bool {
        matches!(
            self,
            ActionOption::Seen { .. } | ActionOption::Unseen { .. }
        )
    }

    fn name(self, seat: usize, layout: &TableLayout, words: &Interner) -> String {
        let place_name = |zone: u32, place: u32| match layout.zones[zone].name_for(Some(seat)) {
            name if place == 0 => name,
            name => format!("{name} {place}"),
        };
        match self {
            ActionOption::Pause | ActionOption::Nothing => String::new(),
            ActionOption::Number(halves) => number(halves).to_string(),
            ActionOption::Text(word) => words.text(word).to_string(),
            ActionOption::Player(seat) => format!("player {}", seat + 1),
            ActionOption::Zone(zone) => place_name(zone, 0),
            ActionOption::Seen { kind, zone, place } => {
                let name = layout.action_name(kind);
                match zone {
                    Some(zone) => format!("{name} in {}", place_name(zone, place)),
                    None => name,
                }
            }
            ActionOption::Unseen { zone, place } => place_name(zone, place),
            ActionOption::Repeat(_) => "itself".into(),
            ActionOption::Tuple { parts, .. } => {
                let part_name = |part: &TuplePart| {
                    let key = part.key.map_or("", |key| words.text(key));
                    let name = format!("{key} {}", part.option.name(seat, layout, words));
                    name.trim().to_owned()
                };
                let names: Vec<String> = words.tuple(parts).iter().map(part_name).collect();
                names.join(", ")
            }
        }
    }
}
