//! The engine traits for Reversi.

use std::ops::Range;

use super::board::{Board, Cells};
use super::options::{Goal, Opening};
use super::{Move, PASS, PASS_WORD, PLACE_WORD, Position, Reversi, lockstep, rollout, view, words};
use crate::diag::Result;
use crate::rules::{
    Choice, Diagram, Event, GameType, LogLine, Outcome, Place, Playable, Rating, Rng, Searchable,
    Summary, View, Viewable, Viewer,
};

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
        // A range of known length, so that `extend` reserves once and checks no capacity.
        actions.extend((0..moves.count()).map(|_| {
            let first = Move(moves.first() as u8);
            moves = moves.without_first();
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
        let scores = position.chips().map(|chips| f64::from(chips.count()));
        Ok(Some(scores.into()))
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
        let start = lockstep::Start {
            board: Board { all, inner },
            red,
            white,
        };
        lockstep::play(&start, seed, games, |game| {
            let placed = game.chips[0] + game.chips[1] - first_chips;
            each(Summary {
                outcome: self.outcome(game.chips),
                scores: &game.chips,
                turns: game.turns,
                choices: game.choices,
                forced: game.forced,
                kinds: &[(PLACE_WORD, placed), (PASS_WORD, game.turns - placed)],
            });
        });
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
        let [mine, theirs] = rollout::play_out(self.board, mine, theirs, rng);
        let end = Position {
            mine,
            theirs,
            mover,
            moves: C::NONE,
        };
        Some(self.outcome(end.chips().map(C::count)))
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

    fn narrate(&self, events: &[Event], _viewer: Viewer) -> Option<Vec<LogLine>> {
        Some(words::narrate(self, events).into_iter().collect())
    }

    fn places(&self, _players: usize) -> Vec<Place> {
        view::places(self)
    }

    fn view(&self, position: &Position<C>, viewer: Viewer, view: &mut View) -> Result<()> {
        if let Some(pieces) = &self.pieces {
            view::view(self, pieces, position, view);
            return Ok(());
        }
        // With no printed chips, the cells and the box stay empty, and the board is text.
        for _ in 0..=self.options.size.pow(2) {
            view.add_zone(None);
        }
        let diagram = words::show(self, position, viewer);
        view.text.extend(diagram.spans().map(|(_, text)| text));
        Ok(())
    }

    fn choice(&self, _position: &Position<C>, action: &Move, _viewer: Viewer) -> Choice {
        view::choice(self, *action)
    }

    fn why_not(&self, position: &Position<C>, name: &str) -> Option<LogLine> {
        words::why_not(self, position, name)
    }

    fn show(&self, position: &Position<C>, viewer: Viewer) -> Result<Option<Diagram>> {
        Ok(Some(words::show(self, position, viewer)))
    }
}
