use super::*;
use crate::rules::{End, Match, Playable, Rng, Searchable, Stream, Viewable, Viewer};

const STANDARD: ReversiOptions = ReversiOptions {
    size: 8,
    opening: Opening::Crossed,
    goal: Goal::Most,
    handicap: 0,
};

fn children<C: Cells>(game: &Reversi<C>, position: &Position<C>) -> Vec<Position<C>> {
    let mut actions = Vec::new();
    if game.result(position).unwrap().is_none() {
        game.actions(position, &mut actions).unwrap();
    }
    let after = |action: &Move| {
        let mut next = *position;
        game.apply(&mut next, action, &mut Rng::new(0, 0, Stream::Chance))
            .unwrap();
        next
    };
    actions.iter().map(after).collect()
}

fn sequences<C: Cells>(game: &Reversi<C>, position: &Position<C>, depth: u32) -> u64 {
    match depth {
        1 => position.moves.count().max(1).into(),
        _ => children(game, position)
            .iter()
            .map(|next| sequences(game, next, depth - 1))
            .sum::<u64>()
            .max(1),
    }
}

#[test]
fn the_move_sequences_are_the_known_ones() {
    let known = [4, 12, 56, 244, 1396, 8200, 55092, 390216, 3005288, 24571284];
    let narrow = Reversi::<u64>::new(STANDARD);
    let wide = Reversi::<u128>::new(STANDARD);
    for (depth, count) in (1..).zip(known) {
        assert_eq!(
            sequences(&narrow, &narrow.start(), depth),
            count,
            "depth {depth}"
        );
    }
    assert_eq!(sequences(&wide, &wide.start(), 8), known[7]);
}

#[test]
fn perfect_play_on_four_by_four_ends_three_to_eleven() {
    fn solve(game: &Reversi<u64>, position: &Position<u64>) -> [u32; 2] {
        let lead =
            |chips: &[u32; 2]| chips[position.mover] as i32 - chips[1 - position.mover] as i32;
        let ends = children(game, position)
            .into_iter()
            .map(|next| solve(game, &next));
        ends.max_by_key(lead)
            .unwrap_or(position.chips().map(Cells::count))
    }
    let game = Reversi::new(ReversiOptions {
        size: 4,
        ..STANDARD
    });
    assert_eq!(solve(&game, &game.start()), [3, 11]);
}

/// Walks from a cell in each direction, as a person would.
fn turned_by_walking<C: Cells>(size: i32, position: &Position<C>, row: i32, column: i32) -> C {
    let at = |row: i32, column: i32| match (0..size).contains(&row) && (0..size).contains(&column) {
        true => C::only(row as u32 * C::STRIDE + column as u32),
        false => C::NONE,
    };
    let line = |(down, right): (i32, i32)| {
        let cell = |steps: i32| at(row + steps * down, column + steps * right);
        let end = (1..)
            .find(|steps| cell(*steps) & position.theirs == C::NONE)
            .unwrap();
        (1..end)
            .filter(|_| cell(end) & position.mine != C::NONE)
            .fold(C::NONE, |line, steps| line | cell(steps))
    };
    let directions = [
        (-1, -1),
        (-1, 0),
        (-1, 1),
        (0, -1),
        (0, 1),
        (1, -1),
        (1, 0),
        (1, 1),
    ];
    directions
        .into_iter()
        .map(line)
        .fold(C::NONE, |all, line| all | line)
}

fn agrees_with_walking<C: Cells>(size: u32) {
    let game = Reversi::<C>::new(ReversiOptions {
        size,
        handicap: 2,
        ..STANDARD
    });
    for number in 0..40 {
        let mut current = Match::start(&game, 2, 1, number, 1000).unwrap();
        let mut rng = Rng::new(1, number, Stream::Bots);
        let shortcut = game.rollout(&current.state, 1000, &mut rng.clone());
        while current.end.is_none() {
            let position = current.state;
            for (row, column) in
                (0..size).flat_map(|row| (0..size).map(move |column| (row, column)))
            {
                let cell = row * C::STRIDE + column;
                if !(position.mine | position.theirs).has(cell) {
                    let turned =
                        turned_by_walking(size as i32, &position, row as i32, column as i32);
                    assert!(
                        game.flips(&position, C::only(cell)) == turned
                            && position.moves.has(cell) == (turned != C::NONE)
                    );
                }
            }
            current.act(rng.below(current.actions.len())).unwrap();
        }
        assert_eq!(shortcut.map(End::Over), current.end);
        let Position { mine, theirs, .. } = game.start();
        assert!(
            rollout::play_out(
                game.board,
                mine,
                theirs,
                &mut Rng::new(1, number, Stream::Bots)
            ) == current.state.chips()
        );
    }
}

#[test]
fn bitboards_and_playouts_agree_with_a_walk_over_the_cells_at_every_size() {
    for size in [4, 6, 8] {
        agrees_with_walking::<u64>(size);
    }
    agrees_with_walking::<u128>(10);
}

#[test]
fn openings_and_handicaps_start_as_the_rules_say() {
    let board = |opening, handicap| {
        let game = Reversi::<u64>::new(ReversiOptions {
            size: 4,
            opening,
            handicap,
            ..STANDARD
        });
        let view = game.show(&game.start(), Viewer::Seat(0)).unwrap().unwrap();
        view.spans()
            .flat_map(|(_, text)| text.chars())
            .filter(|c| "●○+·".contains(*c))
            .take(16)
            .collect::<String>()
    };
    assert_eq!(
        board(Opening::Crossed, 0),
        ["·+··", "+○●·", "·●○+", "··+·"].concat()
    );
    assert_eq!(
        board(Opening::Parallel, 1),
        ["●···", "·●●·", "·○○·", "++++"].concat()
    );
    assert_eq!(
        board(Opening::Free, 3),
        ["●··●", "·++·", "·++·", "···●"].concat()
    );
}

#[test]
fn a_free_opening_turns_nothing() {
    let game = Reversi::<u64>::new(ReversiOptions {
        size: 4,
        opening: Opening::Free,
        handicap: 1,
        ..STANDARD
    });
    let mut current = Match::start(&game, 2, 0, 0, 1000).unwrap();
    // Red's c3 would trap b2 against the corner.
    for name in ["c2", "b2", "c3", "b3"] {
        current
            .act(
                current
                    .names()
                    .iter()
                    .position(|legal| legal == name)
                    .unwrap(),
            )
            .unwrap();
    }
    assert_eq!(game.scores(&current.state).unwrap(), Some(vec![3.0, 2.0]));
}
