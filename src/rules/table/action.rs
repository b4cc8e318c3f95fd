//! One thing that a player may do, in terms that every redeal shares.

use super::layout::Layout;
use super::words::Words;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Action {
    /// The number of a word.
    pub(super) verb: u32,
    pub(super) seat: u8,
    pub(super) option: Named,
}

/// An option, as far as the chooser can tell it from the others.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Named {
    /// No choice: the action ends a turn that held none.
    Pause,
    Nothing,
    /// Its bits, in halves, so that an action needs less room.
    Number([u32; 2]),
    Text(u32),
    Player(u32),
    Zone(u32),
    /// A piece that the chooser sees, by its kind, and by its zone and then its place from 1 where that is not enough.
    Seen {
        kind: u32,
        zone: Option<u32>,
        place: u32,
    },
    /// A piece that the chooser cannot see. Its place is 0 if it lies alone on one of a list of zones.
    Unseen {
        zone: u32,
        place: u32,
    },
}

impl Named {
    pub fn of_number(number: f64) -> Named {
        // Adding zero makes -0 the same as 0.
        let bits = (number + 0.0).to_bits();
        Named::Number([bits as u32, (bits >> 32) as u32])
    }
}

pub fn number([low, high]: [u32; 2]) -> f64 {
    f64::from_bits(u64::from(high) << 32 | u64::from(low))
}

impl Action {
    pub(super) fn pause(seat: usize) -> Action {
        Action {
            verb: 0,
            seat: seat as u8,
            option: Named::Pause,
        }
    }

    pub(super) fn seat(self) -> usize {
        self.seat.into()
    }

    pub(super) fn name(self, layout: &Layout, words: &Words) -> String {
        let spot = |zone: u32, place: u32| match layout.zones[zone].name_for(Some(self.seat())) {
            name if place == 0 => name,
            name => format!("{name} {place}"),
        };
        let option = match self.option {
            Named::Pause => return "pause".into(),
            Named::Nothing => return words.text(self.verb).to_string(),
            Named::Number(halves) => number(halves).to_string(),
            Named::Text(word) => words.text(word).to_string(),
            Named::Player(seat) => format!("player {}", seat + 1),
            Named::Zone(zone) => spot(zone, 0),
            Named::Seen {
                kind, zone: None, ..
            } => layout.kinds[kind].name.clone(),
            Named::Seen {
                kind,
                zone: Some(zone),
                place,
            } => {
                format!("{} in {}", layout.kinds[kind].name, spot(zone, place))
            }
            Named::Unseen { zone, place } => spot(zone, place),
        };
        format!("{} {option}", words.text(self.verb))
    }
}
