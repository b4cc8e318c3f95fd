//! What each call does.

use super::*;
use crate::rules::{End, Outcome, Seats};

const IN_ORDER: &[&str] = &["zone.pile.shuffle=false"];

#[track_caller]
fn says(body: &str) -> String {
    after(IN_ORDER, body, |current| said(current))
}

#[test]
fn a_zone_reads_as_a_list_and_a_loop_visits_it_as_it_was() {
    let body = "game:say(`{#game.pile} {game.pile[1].rank} {game.pile:top().rank} {game.pile[7]} \
        {game.discard:top()}`)
        game:say(`{game.pile:sum('rank')} {#game.pile:where(function(card) return card.rank > 4 \
        end)}`)
        game:say(`{table.find(game.pile, card(game, 3))} \
        {table.remove(table.clone(game.pile)).rank} {#game.pile}`)";
    assert_eq!(says(body), "6 1 6 nil nil|21 2|3 6 6");
    for each in ["game.pile", "pairs(game.pile)", "ipairs(game.pile)"] {
        let body = format!(
            "local text = '' for _, card in {each} do card:to(a.hand, 'bottom') text ..= \
            card.rank end
            game:say(`{{text}} {{a.hand[1].rank}} {{a.hand[1].zone == a.hand}}`)"
        );
        assert_eq!(says(&body), "123456 6 true", "{each}");
    }
}

#[test]
fn a_deal_goes_one_by_one_and_refills_but_for_the_top() {
    let body = "local last = game.pile:deal(game.discard, 4)
        game:say(`{last.rank} {game.discard[1].rank} {game.pile:deal(a.hand, 0)}`)
        game.pile:deal(a.hand, 9)
        game:say(`{#a.hand} {#game.discard} {game.discard:top().rank} {game.pile:deal(a.hand)}`)";
    after(IN_ORDER, body, |current| {
        assert_eq!(said(current), "3 6 nil|5 1 3 nil");
        let short = current.events.iter().filter_map(|event| match event {
            Event::DealtShort {
                wanted, dealt, at, ..
            } => Some((*wanted, *dealt, at.as_ref()?.line()?)),
            _ => None,
        });
        assert_eq!(short.collect::<Vec<_>>(), [(9, 5, 4)]);
    });
}

#[test]
fn a_grid_has_columns_rows_and_edges() {
    let body = "local square = game.square:at(2, 2)
        game:say(`{#game.square} {square.number} {square.column} {square.row} \
        {game.square:at(4, 1)} {game.square:at(1, 0)}`)";
    assert_eq!(says(body), "6 5 2 2 nil nil");
}

#[test]
fn pieces_start_with_their_seats_or_in_the_box() {
    let game = "game.players = [1, 3]
        token.pawns.cards = [{ seat = 2, to = 7 }, { seat = 3 }]
        token.coins.count = 7
        zone.home = { each = 'player', starts = ['pawns', 'coins'], shuffle = false }
        rules.script = 'rules.luau'";
    let code = "function rules.setup(game) local a, b = unpack(game.players)
        game:say(`{#a.home} {#b.home} {#game.box} {b.home[1].fields.to} {b.home[2].seat}`) end";
    let table = table(game, &[], code).unwrap();
    assert_eq!(
        said(&Match::start_with_events(&table.engine().unwrap(), 2, 1, 0, 9).unwrap()),
        "2 3 4 7 nil"
    );
}

#[test]
fn actions_are_named_by_what_the_chooser_sees() {
    let body = "game.pile:deal(a.hand, 2) game.pile:deal(game.table, 2) game.pile:deal(b.hand)
        local verb, option = a:choose { play = a.hand, flip = game.table, take = b.hand, \
        pass = true, no = false, none = {},
            bid = { 2, 1.5, 2 }, name = { 'sun' }, rob = { b }, \
            put = { game.square[4], a.deck, game.square[4] } }
        game:say(`{verb} {option.rank} {a:choose {}} {a:pick('x', {})}`)";
    after(IN_ORDER, body, |current| {
        let names = "bid 2,bid 1.5,flip table 1,flip table 2,name sun,pass,play 6,play 5,put \
            square 4,put deck,\
            rob player 2,take player 2 hand 1";
        assert_eq!(current.names().join(","), names);
        act(current, "flip table 2");
        assert_eq!(said(current), "flip 3 nil nil");
    });
}

#[test]
fn copies_are_one_action_unless_their_zones_or_notes_differ() {
    let body = "game.pile:deal(a.hand, 4) game.pile:deal(game.market, 2) a.hand[1].tapped = true \
        a.hand[2].tapped = false
        a:choose { one = { a.hand[2], a.hand[3] }, two = { a.hand[2], game.market[1] }, \
        all = a.hand, shut = game.pile }";
    let settings = [
        "zone.pile.shuffle=false",
        "deck.cards.each.rank=[1]",
        "deck.cards.count=8",
        "deck.cards.fields.name=Imp",
    ];
    let names = "all Imp in hand 1,all Imp in hand 2,one Imp,shut pile 1,shut pile 2,two Imp in \
        hand,two Imp in market";
    assert_eq!(
        after(&settings, body, |current| current.names().join(",")),
        names
    );
}

#[test]
fn copies_whose_notes_have_exchanged_values_are_two_actions() {
    let body = "game.pile:deal(a.hand, 3)
        for index, card in a.hand do card.x, card.y = 1 + index % 2, 2 - index % 2 end
        a:pick('play', a.hand)";
    let settings = ["deck.cards.each.rank=[1]", "deck.cards.count=3"];
    assert_eq!(after(&settings, body, |current| current.names().len()), 2);
}

#[test]
fn turns_go_left_past_those_who_are_out_unless_one_is_named() {
    let code = "function rules.turn(game, player)
        game:say(`{player.seat}{player.left.seat}{player.right.seat}`)
        game.turns = (game.turns or 0) + 1
        game.players[2].out = game.turns == 1
        return game.turns == 2 and player
    end";
    let table = table(GAME, &[], code).unwrap();
    let engine = table.engine().unwrap();
    let mut current = Match::start_with_events(&engine, 3, 1, 0, 5).unwrap();
    let mut lines = Vec::new();
    while current.end.is_none() {
        assert!(current.is_pause());
        lines.push(said(&current));
        current.act(0).unwrap();
    }
    assert_eq!(
        (lines.join(" "), current.turns, current.end),
        ("123 311 312 123".into(), 5, Some(End::Unfinished))
    );
}

#[test]
fn finish_ends_the_game_at_once_wherever_it_is_called() {
    let both = Seats::only(0).with(1);
    for (call, outcome) in [
        ("game:finish(b)", Outcome::Win(1)),
        ("game:finish({ a, b })", Outcome::SharedWin(both)),
        ("game:finish(game.players)", Outcome::SharedWin(both)),
        ("game:finish({})", Outcome::Loss),
        ("game:finish('draw')", Outcome::Draw),
        ("game:finish()", Outcome::Tie(both)),
        ("a.score = -1 game:finish()", Outcome::Win(1)),
        ("pcall(game.finish, game, b)", Outcome::Win(1)),
        (
            "coroutine.resume(coroutine.create(function() game:finish(b) end))",
            Outcome::Win(1),
        ),
        (
            "pcall(table.sort, { 1, 2 }, function() game:finish(b) end)",
            Outcome::Win(1),
        ),
    ] {
        after(
            &[],
            &format!("{call} b.score = 9 game:finish(a)"),
            |current| {
                assert_eq!(current.end, Some(End::Over(outcome)), "{call}");
                assert_eq!(
                    current.engine.scores(&current.state).unwrap().unwrap()[1],
                    0.0,
                    "{call}"
                );
            },
        );
    }
}

#[test]
fn picking_together_skips_those_who_are_out_or_have_no_option() {
    let code = "function rules.setup(game) game.players[1].out = true
        local picks = game:pick_together('bid', \
        function(player) return player.seat == 2 and { 1, 2 } end)
        game:say(`{picks[1]} {picks[2]} {picks[3]}`) end";
    let table = table(GAME, &[], code).unwrap();
    let engine = table.engine().unwrap();
    let mut current = Match::start_with_events(&engine, 3, 1, 0, 9).unwrap();
    act(&mut current, "bid 2");
    assert_eq!((said(&current).as_str(), current.mover), ("nil 2 nil", 1));
}

#[test]
fn a_spinner_comes_up_by_its_counts_and_a_die_by_its_faces() {
    let game = "spinner.wind.cards = [{ name = 'calm', count = 3 }, { name = 'gale' }]\ndie.die = \
        {}\nrules.script = 'rules.luau'";
    let code = "function rules.setup(game) local calm, printed, plain = 0, 0, 0
        for _ = 1, 4000 do
            calm += if game:roll('wind').name == 'calm' then 1 else 0
            printed += game:roll('die').value
            plain += game:roll(6)
        end
        game:say(string.format('%.0f %.1f %.1f', calm / 200, printed / 4000, plain / 4000)) end";
    let table = table(game, &[], code).unwrap();
    assert_eq!(
        said(&Match::start_with_events(&table.engine().unwrap(), 2, 1, 0, 9).unwrap()),
        "15 3.5 3.5"
    );
}

#[test]
fn nothing_passes_between_games_or_from_a_look_ahead() {
    let code = "local count, seen = 0, {}
        function rules.turn(game, player)
            local own = {}
            player:pick('wait', { 1, 2 })
            count += 1 global = (global or 0) + 1 table.insert(seen, 1) table.insert(own, 1)
            game.list = game.list or {} table.insert(game.list, 1)
            game.pile[1].mark = (game.pile[1].mark or 0) + 1
            game:say(`{count} {global} {#seen} {#own} {#game.list} {game.pile[1].mark} | { {} } \
            {math.random()}`)
        end
        rules.bots = { any = function() return math.random() + #{ {} } end }";
    let table = table(GAME, &[], code).unwrap();
    let engine = table.engine().unwrap();
    let play = |looks_ahead: bool| {
        let mut current = Match::start_with_events(&engine, 2, 1, 0, 9).unwrap();
        let mut rng = Rng::default();
        for _ in 0..3 {
            if looks_ahead {
                let mut memory = None;
                let state = engine
                    .determinize(&current.state, current.mover, &mut memory, &mut rng)
                    .unwrap();
                engine.apply(state, &current.actions[0], &mut rng).unwrap();
                engine
                    .rate_by(0, &current.state, &current.actions[0])
                    .unwrap();
            }
            current.act(0).unwrap();
        }
        said(&current)
    };
    let first = play(false);
    assert!(first.starts_with("3 3 3 1 3 3 | table: "), "{first}");
    assert_eq!([play(true), play(false)], [first.as_str(); 2]);
}

#[test]
fn a_long_game_gives_up_its_log_and_can_still_be_copied() {
    let code = "function rules.turn(game, player)
        for _ = 1, 6000 do game.pile:top():to(game.pile, 'bottom') end
        game.pile:shuffle() game.turns = (game.turns or 0) + 1 player:pick('wait', { 1, 2 }) end";
    let table = table(GAME, &[], code).unwrap();
    let engine = table.engine().unwrap();
    let mut current = Match::start(&engine, 2, 1, 0, 99).unwrap();
    for _ in 0..15 {
        current.act(0).unwrap();
    }
    assert!(current.state.play.borrow().log.entries.len() < 14 * 6000);
    let copy = engine.copy(&current.state).unwrap();
    assert_eq!(
        view_of(&engine, &copy, Viewer::Referee),
        view_of(&engine, &current.state, Viewer::Referee)
    );
}

#[test]
fn the_editors_types_are_valid_and_name_every_call() {
    assert!(Bytecode::compile(LUAU_TYPES, true).is_ok());
    for name in [
        spelling::GAME_NAMES,
        spelling::PLAYER_NAMES,
        spelling::ZONE_NAMES,
        &handles::PIECE_NAMES,
    ]
    .concat()
    {
        assert!(LUAU_TYPES.contains(&format!("\t{name}: ")), "{name}");
    }
}

#[test]
fn a_loop_over_a_returned_list_visits_what_is_added_to_it() {
    for list in [
        "game.square[1]:neighbours()",
        "game.square:where { column = 3 }",
    ] {
        let body = format!(
            "local queue, visits = {list}, 0
            for _, cell in queue do
                visits += 1
                if #queue < 5 then table.insert(queue, cell) end
            end
            game:say(`{{visits}}`)"
        );
        assert_eq!(says(&body), "5", "{list}");
    }
}

#[test]
fn players_and_zones_are_found_by_where_they_are() {
    let body = "game:say(`{game.players:where { seat = 2 }[1] == b} {game.square:count { row = 1 }}`)
        game:say(`{game.square:where { column = 2, row = 2 }[1].number} {game.square:where { row = 2 }:sum('number')}`)";
    assert_eq!(says(body), "true 3|5 15");
}

#[test]
fn a_piece_is_unturned_whatever_the_script_calls_its_table() {
    let body = "local M = {} function M.turn() end game:say(`{game.pile[1].turn}`)";
    assert_eq!(says(body), "0");
}
