//! How a game ended, and what that is worth to each seat.

/// A set of seats, which count from 0, as a bit mask.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Seats(u128);

impl Seats {
    pub const NONE: Seats = Seats(0);
    /// Every seat, however many there are. It has no `len`.
    pub const ALL: Seats = Seats(u128::MAX);

    pub fn only(seat: usize) -> Seats {
        Seats(1 << seat)
    }

    pub fn with(self, seat: usize) -> Seats {
        Seats(self.0 | 1 << seat)
    }

    pub fn has(self, seat: usize) -> bool {
        self.0 >> seat & 1 == 1
    }

    pub fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    pub fn iter(self) -> impl Iterator<Item = usize> {
        // Each step clears the lowest bit.
        let rests = std::iter::successors(Some(self.0), |rest| Some(rest & rest.wrapping_sub(1)));
        rests
            .take_while(|rest| *rest != 0)
            .map(|rest| rest.trailing_zeros() as usize)
    }
}

impl FromIterator<usize> for Seats {
    fn from_iter<I: IntoIterator<Item = usize>>(seats: I) -> Seats {
        seats.into_iter().fold(Seats::NONE, Seats::with)
    }
}

/// The result of a game that was played to its end.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Outcome {
    Win(usize),
    /// Two or more win together: a team, or everyone in a co-operative game.
    SharedWin(Seats),
    /// Everyone loses.
    Loss,
    Draw,
    /// A draw between these seats, who are ahead of the rest.
    Tie(Seats),
}

impl Outcome {
    pub fn won_by(winners: Seats) -> Outcome {
        match winners.iter().next() {
            None => Outcome::Loss,
            Some(seat) if winners.len() == 1 => Outcome::Win(seat),
            Some(_) => Outcome::SharedWin(winners),
        }
    }

    pub fn winners(self) -> Seats {
        match self {
            Outcome::Win(seat) => Seats::only(seat),
            Outcome::SharedWin(winners) => winners,
            Outcome::Loss | Outcome::Draw | Outcome::Tie(_) => Seats::NONE,
        }
    }

    /// What a bot plays for: 1 for a win, 0 for a loss, and a share for a draw.
    #[inline]
    pub fn reward(self, seat: usize, players: usize) -> f64 {
        match self {
            Outcome::Win(winner) => f64::from(u8::from(winner == seat)),
            Outcome::SharedWin(winners) => f64::from(u8::from(winners.has(seat))),
            Outcome::Loss => 0.0,
            Outcome::Draw => 1.0 / players.max(2) as f64,
            Outcome::Tie(leaders) => {
                f64::from(u8::from(leaders.has(seat))) / leaders.len().max(2) as f64
            }
        }
    }
}
