//! Which seats are played from a screen of their own.
//!
//! A closed page says no goodbye. So between games there is a roll call, and a seat whose page does
//! not answer goes back to the shared screen.

use std::collections::BTreeSet;
use std::time::{Duration, Instant};

/// Long enough for a page that only asks for news now and then.
const ROLL_CALL_WAIT: Duration = Duration::from_millis(2500);

#[derive(Default)]
pub struct Phones {
    joined: BTreeSet<usize>,
    /// The seats that have yet to answer, and when their time is up.
    roll_call: Option<(BTreeSet<usize>, Instant)>,
}

impl Phones {
    pub fn has(&self, seat: usize) -> bool {
        self.joined.contains(&seat)
    }

    pub fn hear_from(&mut self, seat: usize) {
        self.joined.insert(seat);
        if let Some((silent, _)) = &mut self.roll_call {
            silent.remove(&seat);
        }
    }

    pub fn release(&mut self, seat: usize) {
        self.joined.remove(&seat);
    }

    pub fn start_roll_call(&mut self) {
        self.roll_call = Some((self.joined.clone(), Instant::now() + ROLL_CALL_WAIT));
    }

    /// Once the time is up, releases the seats that have not answered. Returns whether it did.
    pub fn release_silent(&mut self) -> bool {
        let is_over = |(_, end): &mut (BTreeSet<usize>, Instant)| *end <= Instant::now();
        let Some((silent, _)) = self.roll_call.take_if(is_over) else {
            return false;
        };
        self.joined.retain(|seat| !silent.contains(seat));
        !silent.is_empty()
    }
}
