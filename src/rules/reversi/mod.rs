//! Reversi. Seat 0 is red.

mod abreast;
mod board;
mod check;
pub mod options;
mod playout;
#[cfg(test)]
mod tests;
pub mod transcript;
mod view;
mod words;

use std::cmp::Ordering;
use std::ops::Range;

use board::{Board, Cells};
pub use check::{check, require_two};
use options::{Goal, Opening, ReversiOptions};
use view::Pieces;

use super::{
    Choice, Diagram, Event, GameType, Line, Outcome, Place, Playable, Rating, Rng, Searchable,
    Summary, View, Viewable, Viewer,
};
use crate::diag::Result;
use crate::game::Game;

pub struct Reversi<C> {
    options: ReversiOptions,
    board: Board<C>,
    centre: C,
    pieces: Option<Pieces>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Position<C> {
    /// The mover's chips, and the opponent's.
    mine: C,
    theirs: C,
    moves: C,
    mover: usize,
}

impl<C: Cells> Position<C> {
    /// Red's and white's.
    fn chips(&self) -> [C; 2] {
        if self.mover == 0 {
            [self.mine, self.theirs]
        } else {
            [self.theirs, self.mine]
        }
    }
}

/// A cell's bit, or a pass.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Move(u8);

const PASS: Move = Move(u8::MAX);
const PLACE_WORD: &str = "place";
const PASS_WORD: &str = "pass";

impl<C: Cells> Reversi<C> {
    pub fn new(options: ReversiOptions) -> Reversi<C> {
        let [a, b, c, d] = Self::square(options.size / 2 - 1, options.size / 2);
        Reversi {
            options,
            board: Board::new(options.size),
            centre: a | b | c | d,
            pieces: None,
        }
    }

    pub fn with_pieces_of(self, game: &Game) -> Reversi<C> {
        Reversi {
            pieces: Pieces::of(game, self.options.size),
            ..self
        }
    }

    pub fn size(&self) -> u32 {
        self.options.size
    }

    /// The corners of a square about the centre: top left, bottom right, top right, bottom left.
    fn square(near: u32, far: u32) -> [C; 4] {
        [(near, near), (far, far), (near, far), (far, near)]
            .map(|(row, column)| C::only(row * C::STRIDE + column))
    }

    fn start(&self) -> Position<C> {
        let size = self.options.size;
        let [top_left, bottom_right, top_right, bottom_left] = Self::square(size / 2 - 1, size / 2);
        let (red, white) = match self.options.opening {
            Opening::Crossed => (top_right | bottom_left, top_left | bottom_right),
            Opening::Parallel => (top_left | top_right, bottom_left | bottom_right),
            Opening::Free => (C::NONE, C::NONE),
        };
        let corners = Self::square(0, size - 1)
            .into_iter()
            .take(self.options.handicap as usize);
        self.position(corners.fold(red, |red, corner| red | corner), white, 0)
    }

    #[inline(always)]
    fn position(&self, mine: C, theirs: C, mover: usize) -> Position<C> {
        let unfilled = self.unfilled_centre(mine, theirs);
        Position {
            mine,
            theirs,
            mover,
            moves: if unfilled == C::NONE {
                self.board.moves(mine, theirs)
            } else {
                unfilled
            },
        }
    }

    /// Not empty only during a free opening.
    #[inline(always)]
    fn unfilled_centre(&self, mine: C, theirs: C) -> C {
        self.centre & !(mine | theirs)
    }

    #[inline(always)]
    fn flips(&self, &Position { mine, theirs, .. }: &Position<C>, cell: C) -> C {
        if self.unfilled_centre(mine, theirs) == C::NONE {
            self.board.flips(mine, theirs, cell)
        } else {
            C::NONE
        }
    }

    fn outcome(&self, [red, white]: [u32; 2]) -> Outcome {
        match red.cmp(&white) {
            Ordering::Equal => Outcome::Draw,
            order => Outcome::Win(usize::from(
                order.is_gt() != (self.options.goal == Goal::Most),
            )),
        }
    }
}

impl Move {
    #[inline(always)]
    fn cell<C: Cells>(self) -> C {
        if self == PASS {
            C::NONE
        } else {
            C::only(self.0.into())
        }
    }
}

impl<C: Cells> Playable for Reversi<C> {
    type State = Position<C>;
    type Action = Move;

    #[inline]
    fn game_type(&self) -> GameType {
        GameType {
            knows_pieces: true,
            rating: Rating::Blind,
            ..GameType::default()
        }
    }

    fn setup(&self, _players: usize, _chance: &mut Rng) -> Result<Position<C>> {
        Ok(self.start())
    }

    #[inline]
    fn result(&self, position: &Position<C>) -> Result<Option<Outcome>> {
        let is_over = position.moves == C::NONE
            && self.board.moves(position.theirs, position.mine) == C::NONE;
        Ok(is_over.then(|| self.outcome(position.chips().map(C::count))))
    }

    #[inline]
    fn turn(&self, position: &Position<C>) -> Result<usize> {
        Ok(position.mover)
    }

    #[inline]
    fn actions(&self, position: &Position<C>, actions: &mut Vec<Move>) -> Result<()> {
        let mut moves = position.moves;
        actions.extend((0..moves.count()).map(|_| {
            let first = Move(moves.first() as u8);
            moves = moves & (moves - C::only(0));
            first
        }));
        if actions.is_empty() {
            actions.push(PASS);
        }
        Ok(())
    }

    #[inline]
    fn apply(&self, position: &mut Position<C>, action: &Move, _chance: &mut Rng) -> Result<()> {
        let cell = action.cell();
        let flips = self.flips(position, cell);
        *position = self.position(
            position.theirs ^ flips,
            position.mine | flips | cell,
            1 - position.mover,
        );
        Ok(())
    }

    fn scores(&self, position: &Position<C>) -> Result<Option<Vec<f64>>> {
        Ok(Some(
            position.chips().map(|chips| chips.count().into()).into(),
        ))
    }

    fn name(&self, action: &Move) -> String {
        words::name::<C>(*action)
    }

    #[inline]
    fn kind<'a>(&'a self, action: &'a Move) -> &'a str {
        if *action == PASS {
            PASS_WORD
        } else {
            PLACE_WORD
        }
    }
}

impl<C: Cells> Searchable for Reversi<C> {
    fn copy(&self, position: &Position<C>) -> Result<Position<C>> {
        Ok(*position)
    }

    #[inline]
    fn rate(&self, position: &Position<C>, action: &Move) -> Result<f64> {
        let turned = f64::from(self.flips(position, action.cell()).count());
        Ok(if self.options.goal == Goal::Most {
            turned
        } else {
            -turned
        })
    }

    fn play_at_random(
        &self,
        seed: u64,
        games: Range<u64>,
        turn_limit: u32,
        mut each: impl FnMut(Summary),
    ) -> bool {
        let Position { mine, theirs, .. } = self.start();
        let words = [self.board.all, self.board.inner, mine, theirs].map(C::word);
        let [Some(all), Some(inner), Some(red), Some(white)] = words else {
            return false;
        };
        // No two passes follow each other, so no game reaches a limit of two turns a cell.
        if self.options.opening == Opening::Free || turn_limit < 2 * all.count() {
            return false;
        }
        let first_chips = (red | white).count();
        abreast::play(
            &abreast::Start {
                board: Board { all, inner },
                red,
                white,
            },
            seed,
            games,
            |played| {
                let abreast::Played {
                    chips,
                    turns,
                    choices,
                    forced,
                } = played;
                let placed = chips[0] + chips[1] - first_chips;
                let kinds = &[(PLACE_WORD, placed), (PASS_WORD, turns - placed)];
                each(Summary {
                    outcome: self.outcome(chips),
                    scores: &chips,
                    turns,
                    choices,
                    forced,
                    kinds,
                });
            },
        );
        true
    }

    fn rollout(&self, position: &Position<C>, turns: usize, rng: &mut Rng) -> Option<Outcome> {
        let Position {
            mine,
            theirs,
            mover,
            ..
        } = *position;
        let may_reach_limit = turns < 2 * (self.board.all & !(mine | theirs)).count() as usize;
        if may_reach_limit || self.unfilled_centre(mine, theirs) != C::NONE {
            return None;
        }
        let [mine, theirs] = playout::play_out(self.board, mine, theirs, rng);
        Some(
            self.outcome(
                Position {
                    mine,
                    theirs,
                    mover,
                    moves: C::NONE,
                }
                .chips()
                .map(C::count),
            ),
        )
    }
}

impl<C: Cells> Viewable for Reversi<C> {
    fn seat_name(&self, seat: usize) -> String {
        words::SEATS[seat].into()
    }

    fn apply_with_events(
        &self,
        position: &mut Position<C>,
        action: &Move,
        chance: &mut Rng,
        events: &mut Vec<Event>,
    ) -> Result<()> {
        view::events(self, position, *action, events);
        self.apply(position, action, chance)
    }

    fn narrate(&self, events: &[Event], _viewer: Viewer) -> Option<Vec<Line>> {
        Some(words::narrate(self, events).into_iter().collect())
    }

    fn places(&self, _players: usize) -> Vec<Place> {
        view::places(self)
    }

    fn view(&self, position: &Position<C>, viewer: Viewer, view: &mut View) -> Result<()> {
        match &self.pieces {
            Some(pieces) => view::view(self, pieces, position, view),
            None => {
                for _ in 0..=self.options.size.pow(2) {
                    view.add_zone(None);
                }
                view.text.extend(
                    words::show(self, position, viewer)
                        .spans()
                        .map(|(_, text)| text),
                );
            }
        }
        Ok(())
    }

    fn choice(&self, _position: &Position<C>, action: &Move, _viewer: Viewer) -> Choice {
        view::choice(self, *action)
    }

    fn why_not(&self, position: &Position<C>, name: &str) -> Option<Line> {
        words::why_not(self, position, name)
    }

    fn show(&self, position: &Position<C>, viewer: Viewer) -> Result<Option<Diagram>> {
        Ok(Some(words::show(self, position, viewer)))
    }
}
