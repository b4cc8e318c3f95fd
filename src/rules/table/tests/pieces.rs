//! Queries, piles, grids, dice, accounts, sides and `rules.value`.

use super::*;
use crate::rules::{Reason, Spot};

const DICE: [&str; 2] = ["die.bone={ count = 3 }", "zone.market.starts='bone'"];

#[track_caller]
fn says(settings: &[&str], body: &str) -> String {
    after(settings, body, |current| said(current))
}

/// The message of the fault that a setup runs into.
#[track_caller]
fn fault(settings: &[&str], body: &str) -> String {
    let code = format!("function rules.setup(game) local a, b = unpack(game.players) {body} end");
    let table = table(GAME, settings, &code).unwrap();
    let engine = table.engine().unwrap();
    let findings = Match::start(&engine, 2, 1, 0, 9).err().expect("it fails");
    findings.iter().next().unwrap().message.clone()
}

#[test]
fn a_selection_that_cannot_be_searched_is_told_to_have_a_max() {
    let body = "local list = {} for n = 1, 30 do list[n] = n end \
        a:pick_some('x', list, { valid = function() return false end })";
    assert!(fault(&[], body).contains("has tried 200000 lists"));
}

#[test]
fn a_table_selects_by_fields_and_notes() {
    let body = "card(game, 2).tired = true b.out = true \
        game:say(game.pile:where { rank = 4 }[1].rank .. game.pile:count { rank = { 1, 2, 9 } } \
        .. game.pile:count { tired = false } .. game.pile:count { tired = true, rank = 3 } \
        .. game.pile:count() .. game.players:count { out = false } \
        .. game.pile:where { tired = true }:sum('rank') .. #game.rows.cards)";
    assert_eq!(says(&[], body), "42506126");
    assert!(fault(&[], "game.pile:where { rnak = 1 }").contains("no piece has a field `rnak`"));
}

#[test]
fn a_strategy_counts_what_it_knows_the_contents_of_and_no_more() {
    let rating = |read: &str| {
        let code = format!(
            "function rules.setup(game) local a = game.players[1] game.pile:deal(a.hand, 3) \
             a.hand:deal(a.deck, 3) a.deck:shuffle() end \
             rules.bots = {{ one = function(game, player) return {read} end }}"
        );
        let table = table(GAME, &[], &code).unwrap();
        let engine = table.engine().unwrap();
        let current = Match::start(&engine, 2, 1, 0, 9).unwrap();
        engine.rate_by(0, &current.state, &current.actions[0]).ok()
    };
    assert_eq!(
        rating("player.deck:count { rank = { 1, 2, 3, 4, 5, 6 } }"),
        Some(3.0)
    );
    assert_eq!(rating("#player.deck:where { rank = 1 }"), None);
    assert_eq!(rating("game.pile:count { rank = 1 }"), None);
}

#[test]
fn older_notes_and_zones_win_over_the_new_names() {
    let body = "local c = card(game, 1) \
        game:say(tostring(game.pile.count) .. tostring(c.turn) .. tostring(a.earn)) \
        game.pile.count, c.turn, a.earn = 1, 2, 3 \
        game:say(game.pile.count .. c.turn .. a.earn .. #a.pick_some)";
    assert_eq!(
        says(&["zone.pick_some.each='player'"], body),
        "nilnilnil|1230"
    );
}

#[test]
fn a_piece_lies_turned_until_it_moves() {
    let body = "local c = card(game, 1) game:say(c.turn) \
        c:to(game.market, { turn = -90, spot = 'North-east' }) game:say(c.turn .. c.spot) \
        a:pick('wait', { 1, 2 }) c:to(game.discard) game:say(c.turn .. tostring(c.spot))";
    after(&[], body, |current| {
        assert_eq!(said(current), "0|270ne");
        let pose = view_of(current.engine, &current.state, Viewer::Seat(1)).poses[0];
        assert_eq!((pose.turn, pose.spot), (270, Some(Spot::NorthEast)));
        act(current, "wait 1");
        assert_eq!(said(current), "0nil");
    });
    assert!(fault(&[], "card(game, 1):to(a.hand, { trun = 90 })").contains("no key `trun`"));
}

#[test]
fn piles_read_as_one_zone_and_as_a_stack_for_each_value() {
    let settings = [
        "deck.cards.count=2",
        "zone.pile.starts=[]",
        "zone.market={ seen = 'all', starts = 'cards', piles = 'rank' }",
    ];
    let body = "local m = game.market m:pile(2):deal(a.hand, 2) m:deal(a.hand) \
        game:say(#m .. #m:tops() .. #m:piles() .. #m:pile(2) .. m:top().rank .. tostring(m:pile(9))) \
        a.hand:deal(m, 3) \
        game:say(#m .. #m:pile(2) .. m:count { rank = 6 } .. m:sum('rank') .. tostring(m[1].zone == m))";
    assert_eq!(says(&settings, body), "95606nil|122242true");
}

#[test]
fn an_open_grid_has_no_edge() {
    let settings = ["zone.square.count='open'", "deck.cards.count=10"];
    let body = "local map = game.square \
        local function spell(cells) local text = '' \
            for _, cell in cells do text ..= cell.column .. ',' .. cell.row .. ' ' end return text end \
        game:say(spell(map:frontier())) game.pile:deal(map:at(0, 0)) game:say(spell(map:frontier())) \
        for column = 1, 50 do game.pile:deal(map:at(column - 1, 0):neighbours()[2]) end \
        game.pile:deal(map:at(-9000, 70000)) \
        game:say(#map .. ' ' .. #map:frontier() .. ' ' .. #map:at(50, 0) .. #map:at(-9000, 70000) \
            .. ' ' .. spell(map:at(-9000, 70000):neighbours()))";
    assert_eq!(
        says(&settings, body),
        "0,0 |0,-1 -1,0 1,0 0,1 |52 108 11 -9000,69999 -8999,70000 -9000,70001 -9001,70000 "
    );
    let scan = "for column = 1, 9999 do game.square:at(column, 0) end";
    assert!(fault(&settings, scan).contains("over 1000 cells"));
}

#[test]
fn neighbours_follow_the_board() {
    let numbers = |board: &[&str], cell: usize| {
        let settings = [&["zone.cell={ on = 'b' }"], board].concat();
        let body = format!(
            "local text = '' for _, other in game.cell[{cell}]:neighbours() do \
             text ..= other.number .. ' ' end game:say(text)"
        );
        says(&settings, &body)
    };
    let grid = ["board.b={ layout = 'grid', cells = [3, 3] }"];
    assert_eq!(numbers(&grid, 5), "2 6 8 4 ");
    assert_eq!(numbers(&grid, 3), "6 2 ");
    assert_eq!(
        numbers(&["board.b={ layout = 'track', spaces = 9 }"], 1),
        "2 "
    );
    let hex = numbers(&["board.b={ layout = 'hex', cells = [5, 5] }"], 13);
    assert_eq!(hex.split_whitespace().count(), 6, "{hex}");
}

#[test]
fn a_die_is_a_piece_that_keeps_its_face() {
    let body = "local die = game.market[1] game:say(die.value) \
        repeat until die:roll().value == 6 repeat until game.market[2]:roll().value == 6 \
        game:say(die.value .. game.market:sum('value') .. game.market:count { value = 6 }) \
        a:pick('keep', game.market)";
    after(&DICE, body, |current| {
        assert_eq!(said(current), "1|6132");
        assert_eq!(current.names(), ["keep bone 6", "keep bone"]);
        let view = view_of(current.engine, &current.state, Viewer::Seat(1));
        let faces: Vec<_> = view
            .poses
            .iter()
            .map(|pose| pose.face.unwrap().row)
            .collect();
        assert_eq!(faces, [5, 5, 0]);
        assert!(view.throws.is_empty());
    });
}

#[test]
fn a_die_thrown_behind_a_screen_is_secret() {
    // In the setup, and then in a later turn.
    for steps in 0..2 {
        let body = "game.market:deal(a.hand):roll() b:pick('wait', { 1, 2 })";
        after(&DICE, body, |current| {
            for _ in 0..steps {
                act(current, "wait 1");
            }
            let engine = current.engine;
            let face = |state: &run::State, viewer| {
                let poses = view_of(engine, state, viewer).poses;
                poses.get(2).and_then(|pose| pose.face).map(|face| face.row)
            };
            assert_eq!(face(&current.state, Viewer::Seat(1)), None);
            assert!(face(&current.state, Viewer::Seat(0)).is_some());
            let read = |state: &mut run::State| {
                let copy = engine.copy(state).unwrap();
                assert_eq!(face(&copy, Viewer::Referee), face(state, Viewer::Referee));
                format!("{:?}", face(state, Viewer::Referee))
            };
            let shares = sample_shares(current, 1, read);
            assert!(
                shares.len() == 6 && shares.values().all(|share| *share < 24.0),
                "{shares:?}"
            );
            assert_eq!(sample_shares(current, 0, read).len(), 1);
        });
    }
}

#[test]
fn an_account_adds_up_and_keeps_a_hidden_piece_secret() {
    let body = "a.score = 10 a:earn(5, 'old') a:earn(nil) a:earn(2, 'roads') a:earn(1, 'roads') \
        local c = card(game, 4) c:to(a.hand) a:earn(4, c) game:say(a.score)";
    after(&[], body, |current| {
        assert_eq!(said(current), "17");
        let lines = |seat| -> Vec<_> {
            let accounts = view_of(current.engine, &current.state, Viewer::Seat(seat)).accounts;
            accounts
                .into_iter()
                .map(|line| (line.points, line.reason))
                .collect()
        };
        assert_eq!(
            lines(1),
            [(3.0, Reason::Words("roads".into())), (4.0, Reason::Hidden)]
        );
        assert!(matches!(lines(0)[1], (4.0, Reason::Piece(id)) if id.row == 3));
    });
}

#[test]
fn sides_go_round_the_seats_with_their_pieces() {
    let by_component = "deck.ember.count = 2\ndeck.grove.count = 3\n\
        playtest.sides = ['ember', 'grove']\nzone.deck.starts = ['ember', 'grove']";
    let by_column = "deck.cards.cards = [{ side = 'ember', count = 2 }, { side = 'grove', count = 3 }, \
        { name = 'Sprout' }]\nplaytest.sides = 'side'\nzone.deck.starts = 'cards'";
    for keys in [by_component, by_column] {
        let game = format!("{keys}\nzone.deck.each = 'player'\nrules.script = 'rules.luau'");
        let code = "function rules.setup(game) \
            for _, player in game.players do game:say(player.side .. #player.deck) end end";
        let table = table(&game, &[], code).unwrap();
        let engine = table.engine().unwrap();
        let start = |number| said(&Match::start_with_events(&engine, 2, 1, number, 9).unwrap());
        assert_eq!(
            [0, 1, 2].map(start),
            ["ember2|grove3", "grove3|ember2", "ember2|grove3"]
        );
    }
}

#[test]
fn value_reads_only_what_its_seat_knows() {
    let value = |function: &str| {
        let code = format!(
            "{function} function rules.setup(game) game.pile:deal(game.players[1].hand, 2) end"
        );
        let table = table(GAME, &[], &code).unwrap();
        let engine = table.engine().unwrap();
        let current = Match::start(&engine, 2, 1, 0, 9).unwrap();
        engine.value(&current.state, 0).ok()
    };
    assert_eq!(value(""), Some(None));
    assert_eq!(
        value("rules.value = function(game, p) return #p.hand end"),
        Some(Some(2.0))
    );
    assert_eq!(
        value("rules.value = function(game) return game.pile[1].rank end"),
        None
    );
    // An older script's own helper.
    let helper =
        "function rules.value(card) return card.rank end local _ = function(c) rules.value(c) end";
    assert_eq!(value(helper), Some(None));
}

#[test]
fn a_back_column_tells_cards_apart() {
    let text = "game.players = 2
        deck.cards.cards = [{ name = 'A', back = 'red.png' }, { name = 'B', back = 'blue.png' },
            { name = 'C', back = 'red.png' }]
        rules.script = 'rules.luau'";
    let table = table(text, &[], "").unwrap();
    let backs: Vec<u32> = table.layout.pieces.iter().map(|piece| piece.back).collect();
    assert_eq!(backs, [0, 1, 0]);
}
