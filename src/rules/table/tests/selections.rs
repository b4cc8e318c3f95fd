//! `pick_some`, and options that are lists.

use super::*;
use crate::rules::{ChoiceStep, Item};

const DEAL: &str = "game.pile:deal(a.hand, 6)";

fn sorted_names(current: &Current) -> String {
    let mut names = current.names();
    names.sort();
    names.join("|")
}

#[test]
fn several_are_picked_one_at_a_time_within_their_bounds() {
    let body = format!(
        "{DEAL} local list = a:pick_some('drop', a.hand, {{ min = 1, max = 2 }}) \
         game:say(list[1].rank .. list[2].rank .. list:sum('rank'))"
    );
    after(&[], &body, |current| {
        assert_eq!(current.actions.len(), 6);
        act(current, "drop 5");
        assert_eq!(
            sorted_names(current),
            "done|drop 1|drop 2|drop 3|drop 4|drop 6"
        );
        act(current, "drop 2");
        assert!(current.names() == ["done"] && !current.is_automatic());

        let own = view_of(current.engine, &current.state, Viewer::Seat(0));
        let selection = own.selection.unwrap();
        assert_eq!(
            (selection.min, selection.max, selection.ticked.len()),
            (1, 2, 2)
        );
        assert_eq!(selection.ticked[0].step, ChoiceStep::Tick);
        assert_eq!(
            view_of(current.engine, &current.state, Viewer::Seat(1)).selection,
            None
        );
        act(current, "done");
        assert_eq!(said(current), "527");
    });
}

/// Walks every path, and holds the lists that are reached against those that a brute force finds.
#[test]
fn exactly_the_valid_lists_can_be_reached() {
    fn walk(
        engine: &TableEngine,
        state: &run::State,
        path: &mut Vec<u32>,
        ends: &mut Vec<Vec<u32>>,
    ) {
        let mut actions = Vec::new();
        engine.actions(state, &mut actions).unwrap();
        for action in actions {
            let name = engine.name(&action);
            let Some(number) = name.strip_prefix("pay ") else {
                assert_eq!(name, "done", "a dead end after {path:?}");
                ends.push(path.clone());
                continue;
            };
            let mut next = engine.copy(state).unwrap();
            engine
                .apply(&mut next, &action, &mut Rng::new(0, 0, Stream::Chance))
                .unwrap();
            path.push(number.parse().unwrap());
            walk(engine, &next, path, ends);
            path.pop();
        }
    }
    const COINS: [u32; 6] = [2, 1, 2, 5, 9, 3];
    for (min, max, total) in [(0, 6, 5), (3, 3, 8), (1, 2, 11), (4, 6, 13)] {
        let body = format!(
            "a:pick_some('pay', {{ 2, 1, 2, 5, 9, 3 }}, {{ min = {min}, max = {max}, \
             valid = function(list) local sum = 0 for _, n in list do sum += n end \
             return sum == {total} end }})"
        );
        let mut reached = Vec::new();
        after(&[], &body, |current| {
            walk(
                current.engine,
                &current.state,
                &mut Vec::new(),
                &mut reached,
            )
        });
        let subset = |bits: u32| -> Vec<u32> {
            (0..6)
                .filter(|at| bits >> at & 1 == 1)
                .map(|at| COINS[at])
                .collect()
        };
        let is_valid = |list: &Vec<u32>| {
            (min..=max).contains(&list.len()) && list.iter().sum::<u32>() == total
        };
        let as_sets = |lists: Vec<Vec<u32>>| -> std::collections::BTreeSet<Vec<u32>> {
            let sorted = lists.into_iter().map(|mut list| {
                list.sort_unstable();
                list
            });
            sorted.collect()
        };
        let expected = as_sets((0..64).map(subset).filter(is_valid).collect());
        assert!(!expected.is_empty());
        assert_eq!(as_sets(reached), expected);
    }
}

#[test]
fn with_no_valid_list_nobody_is_asked() {
    let body = "game:say(#a:pick_some('x', { 1, 2 }, { min = 3 }) .. #a:pick_some('x', a.hand) \
        .. #a:pick_some('x', { 1, 2 }, { valid = function() return false end }))";
    assert_eq!(after(&[], body, |current| said(current)), "000");
}

#[test]
fn twenty_options_are_twenty_actions() {
    let body = "local list = {} for n = 1, 20 do list[n] = n end \
        a:pick_some('x', list, { valid = function(list) return #list == 17 end })";
    assert_eq!(after(&[], body, |current| current.actions.len()), 20);
}

#[test]
fn a_list_is_one_action_and_comes_back_as_it_is() {
    let body = "local tile = card(game, 3) tile:to(a.hand) \
        local turned = { tile, game.square[2], turn = 90 } \
        local verb, option = a:choose { place = { { tile, game.square[1] }, turned }, \
            hit = { { tile, b }, { tile, tile }, { 2, 'red', b.deck } } } \
        tile:to(option[2], option) \
        game:say(verb .. tostring(option == turned) .. tile.turn)";
    after(&[], body, |current| {
        assert_eq!(
            current.names(),
            [
                "hit 3, player 2",
                "hit 3, itself",
                "hit 2, red, player 2 deck",
                "place 3, square 1",
                "place 3, square 2, turn 90"
            ]
        );
        let mut view = View::default();
        current.view(Viewer::Seat(0), &mut view).unwrap();
        assert_eq!(view.choices[2].targets().len(), 2);
        assert_eq!(
            view.choices[4].details,
            [("turn".into(), Item::Number(90.0))]
        );
        act(current, "place 3, square 2, turn 90");
        assert_eq!(said(current), "placetrue90");
        let choices = current
            .events
            .iter()
            .filter(|event| matches!(event, Event::Chose { .. }));
        assert_eq!(choices.count(), 1);
    });
}

#[test]
fn copies_in_a_list_are_one_action() {
    let body = "game.pile:deal(a.hand, 12) local all = {} \
        for _, card in a.hand do table.insert(all, { card, b }) end a:pick('give', all)";
    assert_eq!(
        after(&["deck.cards.count=2"], body, |current| current
            .actions
            .len()),
        6
    );
}

#[test]
fn an_onlooker_loses_track_of_each_hidden_piece_of_a_list() {
    let body = "local all = {} for rank = 1, 4 do card(game, rank):to(game.market) end \
        game.market:deal(a.hand, 4) \
        for _, x in a.hand do for _, y in a.hand do \
            if x ~= y then table.insert(all, { x, y }) end end end \
        for _, card in a:pick('hide', all) do card:to(a.deck) end b:pick('wait', { 1, 2 })";
    after(&[], body, |current| {
        act(current, "hide 1, 2");
        assert_eq!(zone(current, 1, "player 1 deck"), "??");
        assert_eq!(zone(current, 0, "player 1 deck"), "12");
        let engine = current.engine;
        let shares = sample_shares(current, 1, |state| {
            zone_in(engine, state, Viewer::Referee, "player 1 deck")
        });
        assert!(shares.len() >= 8 && shares["12"] < 25.0, "{shares:?}");
    });
}

#[test]
fn a_strategy_gets_the_list_and_what_is_ticked() {
    let code = "function rules.turn(game, player) \
            player:pick_some('x', { { 1, 2 }, { 3, 4 } }) end \
        rules.bots = { sum = function(game, player, verb, option, ticked) \
            return 100 * #ticked + if option then option[1] + option[2] else 0 end }";
    let table = table(GAME, &[], code).unwrap();
    let engine = table.engine().unwrap();
    let mut current = Match::start(&engine, 2, 1, 0, 9).unwrap();
    act(&mut current, "x 1, 2");
    let rate = |action| engine.rate_by(0, &current.state, action).unwrap();
    assert_eq!(
        current.actions.iter().map(rate).collect::<Vec<_>>(),
        [107.0, 100.0]
    );
}
