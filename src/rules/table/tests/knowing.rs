//! Who knows what, in views and in redeals.

use super::*;

/// Ends the setup, so that what it did lies before the turn, or else asks in it, so that a redeal
/// must play it again.
const ENDINGS: [&str; 2] = ["", "a:pick('wait', { 1, 2 })"];

#[track_caller]
fn assert_even(shares: &BTreeMap<String, f64>, answers: &[&str]) {
    let is_even = shares
        .values()
        .all(|share| (share - 100.0 / answers.len() as f64).abs() < 7.0);
    assert!(is_even && shares.keys().eq(answers), "{shares:?}");
}

/// What a zone truly holds in a seat's redeals, in any order.
fn contents(current: &Current, seat: usize, name: &str) -> BTreeMap<String, f64> {
    sample_shares(current, seat, |state| {
        let mut signs: Vec<char> = zone_in(current.engine, state, Viewer::Referee, name)
            .chars()
            .collect();
        signs.sort_unstable();
        signs.into_iter().collect()
    })
}

#[test]
fn each_zone_shows_what_its_seen_says() {
    let body = "card(game, 1):to(a.hand) card(game, 2):to(game.discard) \
        card(game, 3):to(game.discard, 'bottom')
        card(game, 4):to(a.deck) card(game, 5):to(game.table) game.table[1]:show(b)";
    after(&["zone.deck.seen=others"], body, |current| {
        let seen = |viewer| {
            let names = ["player 1 hand", "discard", "player 1 deck", "table", "pile"];
            names
                .map(|name| zone_in(current.engine, &current.state, viewer, name))
                .join(" ")
        };
        assert_eq!(seen(Viewer::Seat(0)), "1 ?2 ? ? ?");
        assert_eq!(seen(Viewer::Seat(1)), "? ?2 4 5 ?");
        assert_eq!(seen(Viewer::Table), "? ?2 ? ? ?");
    });
}

#[test]
fn a_hidden_card_is_any_that_the_seat_has_not_seen_even_in_a_local() {
    let body = "card(game, 1):to(a.hand) card(game, 2):to(game.market) game.pile:deal(b.hand)
        local rank = b.hand[1].rank
        game.secret = b.hand[1]
        a:pick('wait', { 1, 2 })
        game:say(`{rank}{game.secret.rank}`)";
    after(&[], body, |current| {
        let shares = sample_shares(current, 0, |state| {
            let mut events = Vec::new();
            current
                .engine
                .apply_with_events(state, &current.actions[0], &mut Rng::default(), &mut events)
                .unwrap();
            events
                .into_iter()
                .find_map(|event| {
                    if let Event::Said(text) = event {
                        Some(text)
                    } else {
                        None
                    }
                })
                .unwrap()
        });
        assert_even(&shares, &["33", "44", "55", "66"]);
    });
}

#[test]
fn a_note_follows_the_place_of_a_hidden_card() {
    let code = "local kept
        function rules.setup(game) game.secret, kept = game.pile[1], { [game.pile[2]] = true } \
        game.pile[3].claim = 9 end
        function rules.turn(game, player)
            assert(game.secret == game.pile[1] and kept[game.pile[2]] and game.pile[3].claim == 9)
            player:pick('wait', { 1, 2 })
        end";
    let table = table(GAME, &[], code).unwrap();
    let engine = table.engine().unwrap();
    let current = Match::start(&engine, 2, 1, 0, 9).unwrap();
    for index in 0..3 {
        let shares = sample_shares(&current, 0, |state| {
            zone_in(&engine, state, Viewer::Referee, "pile")[index..=index].into()
        });
        assert_even(&shares, &["1", "2", "3", "4", "5", "6"]);
    }
}

#[test]
fn a_seat_remembers_what_it_saw_until_a_shuffle() {
    for ending in ENDINGS {
        let body = "card(game, 1):to(game.discard) game.discard:deal(b.hand) game.pile:deal(b.hand)
            card(game, 2):to(game.table) game.table[1]:show(a)";
        after(
            &["zone.pile.shuffle=false"],
            &format!("{body} {ending}"),
            |current| {
                assert_eq!(
                    [zone(current, 0, "player 2 hand"), zone(current, 0, "table")],
                    ["1?", "2"]
                );
            },
        );
        let body = "card(game, 2):to(game.table) card(game, 3):to(game.table) \
            game.table[1]:show() game.table:shuffle()";
        after(&[], &format!("{body} {ending}"), |current| {
            assert_eq!(zone(current, 0, "table"), "??")
        });
    }
}

#[test]
fn a_shuffle_hides_order_and_not_contents() {
    for ending in ENDINGS {
        let body = "card(game, 1):to(game.market) card(game, 2):to(game.market) \
            card(game, 3):to(game.market)
            game.market:deal(b.deck, 2) game.pile:deal(b.deck) game.pile:deal(b.hand) \
            b.deck:shuffle()";
        after(&[], &format!("{body} {ending}"), |current| {
            assert_eq!(zone(current, 0, "player 2 deck"), "???");
            assert_even(
                &contents(current, 0, "player 2 deck"),
                &["234", "235", "236"],
            );
            assert_even(&contents(current, 0, "player 2 hand"), &["4", "5", "6"]);
        });
    }
}

#[test]
fn a_hidden_choice_loses_its_candidates_until_the_piece_is_seen() {
    let dealt =
        "for rank = 1, 3 do card(game, rank):to(game.market) end game.market:deal(b.hand, 3)";
    for ending in ENDINGS {
        let body =
            format!("{dealt} b:pick('pass', {{ b.hand[1], b.hand[3] }}):to(game.table) {ending}");
        after(&[], &body, |current| {
            act(current, "pass 3");
            assert_eq!(
                [zone(current, 0, "table"), zone(current, 1, "table")],
                ["?", "3"]
            );
            assert_even(&contents(current, 0, "table"), &["1", "3"]);
        });
        after(
            &[],
            &format!("{dealt} b:pick('play', b.hand):to(game.market) {ending}"),
            |current| {
                act(current, "play 2");
                assert_eq!(zone(current, 0, "player 2 hand"), "31");
            },
        );
        after(
            &[],
            &format!("{dealt} a:pick('take', b.hand):to(game.table) {ending}"),
            |current| {
                act(current, "take player 2 hand 2");
                assert_eq!(
                    [zone(current, 0, "player 2 hand"), zone(current, 0, "table")],
                    ["31", "2"]
                );
            },
        );
    }
}

#[test]
fn a_seat_cannot_tell_which_copy_was_played() {
    let body = "card(game, 1):to(game.market) game.market:deal(b.hand) card(game, 1):to(b.hand)
        b:pick('play', { b.hand[2], b.hand[1] }):to(game.market)";
    after(
        &["deck.cards.each.rank=[1,2]", "deck.cards.count=2"],
        body,
        |current| {
            act(current, "play 1");
            assert_eq!(zone(current, 0, "player 2 hand"), "?");
            assert!(contents(current, 0, "player 2 hand")["2"] > 55.0);
        },
    );
}

#[test]
fn pieces_with_different_backs_never_change_places() {
    let game = format!(
        "{}\ntoken.chips.count = 2",
        GAME.replace("starts = 'cards'", "starts = ['cards', 'chips']")
    );
    for ending in ENDINGS {
        let code = format!(
            "function rules.setup(game) local a = game.players[1] game.pile:shuffle() {ending} end"
        );
        let table = table(&game, &[], &code).unwrap();
        let engine = table.engine().unwrap();
        let current = Match::start(&engine, 2, 1, 0, 9).unwrap();
        let backs = |state: &run::State| {
            let view = view_of(&engine, state, Viewer::Referee);
            view.zone(0)
                .iter()
                .map(|piece| piece.known().unwrap().component.to_string())
                .collect::<String>()
        };
        assert_even(
            &sample_shares(&current, 0, |state| backs(state)),
            &[&backs(&current.state)],
        );
    }
}

#[test]
fn a_deal_is_dropped_if_the_seat_would_have_seen_something_else() {
    let dealt = "game.pile:deal(b.hand) local is_high = b.hand[1].rank > 4";
    for sign in [
        "game.high = is_high",
        "game:say(`{is_high}`)",
        "b.score = is_high and 1 or 2",
        "b:choose { go = not is_high }",
    ] {
        after(
            &[],
            &format!("{dealt} {sign} a:pick('wait', {{ 1, 2 }})"),
            |current| {
                if current.names() == ["go"] {
                    act(current, "go");
                }
                let is_high = zone(current, 1, "player 2 hand").as_str() > "4";
                assert_even(
                    &contents(current, 0, "player 2 hand"),
                    if is_high {
                        &["5", "6"]
                    } else {
                        &["1", "2", "3", "4"]
                    },
                );
            },
        );
    }
}

#[test]
fn where_few_deals_fit_the_true_one_is_not_favoured() {
    let body = "game.pile:deal(b.hand, 12)
        for index = 1, 12 do game[index] = b.hand[index].rank % 2 end
        a:pick('wait', { 1, 2 })";
    let ranks = format!("deck.cards.each.rank={:?}", (1..=24).collect::<Vec<_>>());
    after(&[&ranks], body, |current| {
        let first = |state: &run::State| {
            view_of(current.engine, state, Viewer::Referee).zone(0)[0]
                .known()
                .unwrap()
                .row
        };
        let shares = sample_shares(current, 0, |state| {
            (first(state) == first(&current.state)).to_string()
        });
        assert!(shares["true"] < 25.0, "{shares:?}");
    });
}

#[test]
fn a_secret_pick_is_drawn_afresh_for_those_who_pick_later() {
    let body = "local picks = game:pick_together('bid', function() return { 1, 2, 3 } end) \
        a.score = picks[1]";
    after(&[], body, |current| {
        act(current, "bid 2");
        let first_pick = |state: &mut run::State| {
            current
                .engine
                .apply(state, &current.actions[0], &mut Rng::default())
                .unwrap();
            current.engine.scores(state).unwrap().unwrap()[0].to_string()
        };
        assert_even(&sample_shares(current, 1, first_pick), &["1", "2", "3"]);
        assert_even(&sample_shares(current, 0, first_pick), &["2"]);
    });
}

#[test]
fn a_strategy_reads_what_its_seat_remembers_and_sums_what_it_knows_to_be_there() {
    let code = "function rules.setup(game)
            card(game, 1):to(game.table) game.table[1]:show()
            card(game, 2):to(game.market) card(game, 3):to(game.market)
            game.market:deal(game.players[2].deck, 2) game.players[2].deck:shuffle()
        end
        rules.bots = { fair = function(game, player, verb, option)
            return option * 1000 + game.table[1].rank * 100 + player.left.deck:sum('rank') * 10 + \
            (player:knows(game.pile[1]) and 1 or 0)
        end }";
    let table = table(GAME, &[], code).unwrap();
    let engine = table.engine().unwrap();
    let current = Match::start(&engine, 2, 1, 0, 9).unwrap();
    assert_eq!(
        engine
            .rate_by(0, &current.state, &current.actions[1])
            .unwrap(),
        2150.0
    );
}
