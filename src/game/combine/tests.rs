use std::collections::HashSet;

use proptest::prelude::*;

use super::arrangements::{self, DIFFERENCE_SETS};
use super::numbers::read_amount;
use crate::diag::{Code, Result};
use crate::game::{Field, Game};
use crate::testing::{game_from_text, seeded};

/// A deck that combines the words `w0`, `w1` and so on.
fn game_of(combine: &str, length: usize) -> Result<Game> {
    let rows: Vec<String> = (0..length).map(|n| format!("{{name='w{n}'}}")).collect();
    let text = format!(
        "[deck.cards]\ncombine = {combine}\ncards = [{}]",
        rows.join(",")
    );
    game_from_text(&text, &[])
}

/// The `items` of each piece.
fn cards_of(game: &Game) -> Vec<Vec<String>> {
    let items = |piece| match game.row(piece).fields.get("items") {
        Some(Field::List(items)) => items.iter().map(Field::to_string).collect(),
        other => panic!("{other:?}"),
    };
    game.pieces().map(items).collect()
}

fn is_left_out(game: &Game) -> bool {
    game.warnings
        .iter()
        .any(|found| found.code == Code::LeftOut)
}

#[test]
fn dominoes_and_loops_are_one_closed_loop_at_every_length() {
    for length in 3..=500 {
        let ring = arrangements::ring(length);
        let starts: HashSet<usize> = ring.iter().map(|pair| pair[0]).collect();
        assert_eq!((ring.len(), starts.len()), (length, length));
        for (index, pair) in ring.iter().enumerate() {
            assert_eq!(pair[1], ring[(index + 1) % length][0]);
        }
    }
    for recipe in ["'dominoes'", "'loop'"] {
        for length in 1..=40 {
            let Ok(game) = game_of(recipe, length) else {
                assert!(length < 3);
                continue;
            };
            let cards = cards_of(&game);
            let mut item = &cards[0][0];
            let mut met = HashSet::new();
            while met.insert(item) {
                item = &cards.iter().find(|card| card[0] == *item).unwrap()[1];
            }
            assert_eq!((met.len(), cards.len()), (length, length));
        }
    }
}

#[test]
fn any_two_spotting_cards_share_exactly_one_item_at_every_length() {
    for length in 1..=80 {
        let sizes = DIFFERENCE_SETS.iter().map(|(size, _)| *size);
        let Some(size) = sizes.filter(|size| *size <= length).max() else {
            assert!(game_of("'spot'", length).is_err());
            continue;
        };
        let game = game_of("'spot'", length).unwrap();
        let cards = cards_of(&game);
        assert_eq!((cards.len(), is_left_out(&game)), (size, size != length));
        for (index, card) in cards.iter().enumerate() {
            for other in &cards[..index] {
                assert_eq!(card.iter().filter(|item| other.contains(item)).count(), 1);
            }
        }
    }
}

#[test]
fn memory_has_two_cards_for_each_item_at_every_length() {
    for length in 1..=101 {
        let Ok(game) = game_of("'memory'", length) else {
            assert!(!(2..=100).contains(&length));
            continue;
        };
        let mut cards = cards_of(&game);
        cards.sort();
        assert_eq!(cards.len(), 2 * length);
        assert!(cards.chunk_by(|a, b| a == b).all(|pair| pair.len() == 2));
    }
}

fn assert_fair_bingo(length: usize, squares: usize, count: usize) {
    let cards = arrangements::bingo(length, squares, count);
    assert_eq!(cards.iter().collect::<HashSet<_>>().len(), count);
    let mut uses = vec![0; length];
    let mut sets = HashSet::new();
    for mut card in cards {
        card.sort_unstable();
        card.dedup();
        assert_eq!(card.len(), squares);
        for item in &card {
            uses[*item] += 1;
        }
        sets.insert(card);
    }
    assert_eq!(sets.len(), arrangements::subsets(length, squares, count));
    assert!(uses.iter().max().unwrap() - uses.iter().min().unwrap() <= 1);
}

#[test]
fn the_usual_bingo_is_fair_at_every_length() {
    for length in 16..=500 {
        assert_fair_bingo(length, 16, 30);
    }
    // Every card that there can be.
    assert_fair_bingo(4, 4, 24);
    assert_fair_bingo(6, 4, 360);
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn any_bingo_is_fair(squares in 4usize..=49, spare in 0usize..12, count in 1usize..200) {
        let length = squares + spare;
        assert_fair_bingo(length, squares, arrangements::orderings(length, squares, count));
    }
}

#[test]
fn a_full_card_needs_different_items_and_a_line_only_a_different_order() {
    assert!(game_of("{as='bingo'}", 15).is_err());
    assert!(game_of("{as='bingo'}", 16).is_ok());
    assert!(game_of("{as='bingo', win='full'}", 17).is_err());
    assert!(game_of("{as='bingo', win='full'}", 18).is_ok());
}

#[test]
fn printed_cards_can_be_printed_again() {
    assert_eq!(
        arrangements::ring(5),
        [[4, 3], [3, 2], [2, 1], [1, 0], [0, 4]]
    );
    assert_eq!(arrangements::projective_plane(7)[0], [0, 2, 1]);
    assert_eq!(arrangements::bingo(6, 4, 2), [[4, 5, 1, 0], [3, 5, 2, 0]]);
}

#[test]
fn amounts_are_read_as_people_type_them() {
    let read = |text: &str| read_amount(&Field::Cell(text.into()));
    for (text, value, unit) in [
        ("1,200", 1200.0, ""),
        ("1 200 kg", 1200.0, "kg"),
        ("1,5 m", 1.5, "m"),
        ("1.200.000,5", 1_200_000.5, ""),
        ("$2,500.50", 2500.5, "$"),
        ("-40 °C", -40.0, "°c"),
        ("9/10", 9.0, "/10"),
        ("100+", 100.0, ""),
        ("5'9\"", 5.75, "ft"),
        ("1'000", 1000.0, ""),
        ("5 1/2 kg", 5.5, "kg"),
        (".5 kg", 0.5, "kg"),
        ("2.5 million people", 2_500_000.0, "people"),
        ("7 млн.", 7_000_000.0, ""),
    ] {
        assert_eq!(read(text), Some((value, unit.into())), "{text}");
    }
    assert_eq!([read("lots"), read("B52"), read("3 4")], [None, None, None]);
}
