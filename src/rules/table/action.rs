//! One thing that a player may do: a verb and an option.
//!
//! An action never names a piece by its identity, only by what the chooser can see of it. So it
//! means the same in every determinization, and its name gives nothing away.

use super::interner::Interner;
use super::layout::TableLayout;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Action {
    /// An index of the `Interner`.
    pub(super) verb: u32,
    pub(super) seat: u8,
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
            option: ActionOption::Pause,
        }
    }

    pub(super) fn seat(self) -> usize {
        self.seat.into()
    }

    /// As in `play Imp in hand 2`. Records hold these names, so they must never change.
    pub(super) fn name(self, layout: &TableLayout, words: &Interner) -> String {
        let place_name =
            |zone: u32, place: u32| match layout.zones[zone].name_for(Some(self.seat())) {
                name if place == 0 => name,
                name => format!("{name} {place}"),
            };
        let option = match self.option {
            ActionOption::Pause => return "pause".into(),
            ActionOption::Nothing => return words.text(self.verb).to_string(),
            ActionOption::Number(halves) => number(halves).to_string(),
            ActionOption::Text(word) => words.text(word).to_string(),
            ActionOption::Player(seat) => format!("player {}", seat + 1),
            ActionOption::Zone(zone) => place_name(zone, 0),
            ActionOption::Seen {
                kind, zone: None, ..
            } => layout.kinds[kind].name.clone(),
            ActionOption::Seen {
                kind,
                zone: Some(zone),
                place,
            } => {
                format!("{} in {}", layout.kinds[kind].name, place_name(zone, place))
            }
            ActionOption::Unseen { zone, place } => place_name(zone, place),
        };
        format!("{} {option}", words.text(self.verb))
    }
}
