//! The lines about points: what each was earned for, or else the new total if it has changed.

use super::Narrator;
use crate::rules::wording::{Noun, Thing};
use crate::rules::{Event, MessageId, PlaceForm, Reason, Term};

/// How many of the latest earnings a new one may be added to.
const MERGED_EARNINGS: usize = 64;

pub struct ScoreKeeper {
    /// Each seat's score, as far as the log has told it.
    told: Vec<f64>,
    /// For each event, whether it is a seat's last `Scored` of a turn.
    is_final: Vec<bool>,
    /// The latest line about a total: its index, the total, and the seats that have it.
    latest: Option<(usize, f64, Vec<usize>)>,
}

/// Earnings of one seat for one reason, added up.
struct Sum<'a> {
    seat: usize,
    reason: &'a Reason,
    points: f64,
    count: usize,
}

impl ScoreKeeper {
    pub fn new(events: &[Event], before: &[f64]) -> ScoreKeeper {
        let mut is_final = vec![false; events.len()];
        let mut later = Vec::new();
        for (index, event) in events.iter().enumerate().rev() {
            match event {
                Event::Turn(_) => later.clear(),
                Event::Scored { seat, .. } if !later.contains(seat) => {
                    later.push(*seat);
                    is_final[index] = true;
                }
                _ => {}
            }
        }
        ScoreKeeper {
            told: before.into(),
            is_final,
            latest: None,
        }
    }

    fn told(&mut self, seat: usize) -> &mut f64 {
        self.told.resize(self.told.len().max(seat + 1), 0.0);
        &mut self.told[seat]
    }
}

impl Narrator<'_> {
    pub(super) fn tell_earnings(&mut self, start: usize) {
        let mut sums = Vec::<Sum>::new();
        for (index, event) in self.events.iter().enumerate().skip(start) {
            let (seat, points, reason) = match event {
                Event::Scored { .. } => continue,
                Event::Moved { .. } if self.is_told[index] => continue,
                Event::Earned {
                    seat,
                    points,
                    reason,
                    known,
                } if self.hears(*known) => (*seat, *points, reason),
                Event::Earned { seat, points, .. } => (*seat, *points, &Reason::Hidden),
                _ => break,
            };
            self.is_told[index] = true;
            *self.scores.told(seat) += points;
            let mut latest = sums.iter_mut().rev().take(MERGED_EARNINGS);
            match latest.find(|sum| sum.seat == seat && sum.reason == reason) {
                Some(sum) => {
                    sum.points += points;
                    sum.count += 1;
                }
                None => sums.push(Sum {
                    seat,
                    reason,
                    points,
                    count: 1,
                }),
            }
        }
        for sum in sums {
            self.tell_sum(&sum);
        }
    }

    fn tell_sum(&mut self, sum: &Sum) {
        // A box of a score sheet may be filled with nothing, but a worthless card is no news.
        if sum.points == 0.0 && !matches!(sum.reason, Reason::Words(_)) {
            return;
        }
        let reason = match sum.reason {
            Reason::Unstated | Reason::Hidden => None,
            Reason::Words(words) => Some(Noun::Words(Term::Name(words.to_string()).into())),
            Reason::Zone(zone) => Some(self.site(*zone, Some(sum.seat))),
            Reason::Piece(piece) => Some(Noun::Pieces(vec![Thing::Piece(*piece); sum.count])),
        };
        let player = Term::Player(sum.seat);
        let size = sum.points.abs();
        let [plain, explained] = if sum.points < 0.0 {
            [MessageId::Loses, MessageId::LosesFor]
        } else {
            [MessageId::Scores, MessageId::ScoresFor]
        };
        self.lines.push(match reason {
            Some(reason) => explained.with([player, Term::Number(size), Term::Noun(reason)]),
            None => plain.with([player, points(size)]),
        });
    }

    /// The number of the space of a board that a piece came to just before the event at `index`.
    fn latest_space(&self, index: usize) -> Option<usize> {
        let mut earlier = self.events[..index].iter().rev();
        match earlier.find(|event| !matches!(event, Event::Said(_) | Event::Played { .. }))? {
            Event::Moved { to, .. } => {
                let place = self.place(*to);
                place
                    .number
                    .filter(|_| place.on.is_some() && place.form == PlaceForm::Plain)
            }
            _ => None,
        }
    }

    /// A score that is worked out afresh passes through many values, and may end where it began.
    pub(super) fn tell_score(&mut self, index: usize, seat: usize, score: f64) {
        const ROUNDING: f64 = 1e-9;
        if !self.scores.is_final[index] {
            return;
        }
        let before = std::mem::replace(self.scores.told(seat), score);
        if (score - before).abs() < ROUNDING {
            return;
        }
        // In a race the score is often only the space that was reached.
        if self
            .latest_space(index)
            .is_some_and(|space| space as f64 == score)
        {
            return;
        }
        let mut seats = vec![seat];
        if let Some((line, total, others)) = self.scores.latest.take()
            && line + 1 == self.lines.len()
            && total == score
        {
            self.lines.pop();
            seats.extend(others);
            seats.sort_unstable();
        }
        self.scores.latest = Some((self.lines.len(), score, seats.clone()));
        let line = MessageId::Has.with([Term::Players(seats), points(score)]);
        self.lines.push(line);
    }
}

/// "3 points", also if it is negative or has a fraction.
fn points(score: f64) -> Term {
    if score >= 0.0 && score.fract() == 0.0 {
        Term::Count(score as usize, MessageId::Points)
    } else {
        MessageId::OddPoints.with([Term::Number(score)]).into()
    }
}
