//! What bots know and play for at a table.

use crate::table_games::{assert_near, game, kept, share, simulated, wins};

const THREE_CARDS: &str =
    "[deck.cards]\neach = { rank = [1, 2, 3] }\n[zone.pile]\nstarts = \"cards\"";

/// The answer is worked out before the choice, so a bot that redeals too late would still see it.
fn guessing(before: &str) -> String {
    format!(
        "function rules.turn(game, player)
            if not game.began then game.began = true; {before} return end
            local answer = game.pile:top().rank
            game:finish(if player:pick('guess', {{ 1, 2, 3 }}) == answer then player else {{}})
        end"
    )
}

#[test]
fn no_bot_guesses_a_hidden_card_better_than_chance() {
    for bot in ["mcts:40", "greedy", "learnt:2000"] {
        let run = simulated(
            &game("1", THREE_CARDS, &guessing("")),
            &format!("--bots {bot} --games 600"),
        );
        assert_near(wins(&run, 0), 1.0 / 3.0, 0.06);
    }
}

#[test]
fn bots_remember_a_card_that_they_were_shown() {
    let folder = game("1", THREE_CARDS, &guessing("game.pile:top():show(player)"));
    for bot in ["mcts:40", "greedy", "learnt:4000"] {
        assert!(
            wins(&simulated(&folder, &format!("--bots {bot} --games 100")), 0) > 0.97,
            "{bot}"
        );
    }
}

#[test]
fn picking_last_gains_nothing() {
    let script = "function rules.turn(game)
        local picks = game:pick_together('show', function() return { 0, 1, 2 } end)
        local lead = (picks[1] - picks[2]) % 3
        game:finish(if lead == 0 then 'draw' else game.players[lead])
    end";
    for bots in ["random,mcts:40", "random,greedy"] {
        assert_near(
            wins(
                &simulated(
                    &game("2", "", script),
                    &format!("--bots {bots} --games 600"),
                ),
                1,
            ),
            1.0 / 3.0,
            0.06,
        );
    }
}

#[test]
fn bots_play_for_everyone_in_a_co_operative_game() {
    let script = "function rules.turn(game, player)
        if player:pick('say', { 1, 2, 3, 4 }) ~= player.seat then game:finish {} end
        if player.seat == 3 then game:finish(game.players) end
    end";
    for bot in ["mcts:200", "learnt:3000"] {
        let run = simulated(&game("3", "", script), &format!("--bots {bot} --games 30"));
        assert!(share(&run, &run["won"]) > 0.95, "{bot}: {run}");
    }
}

#[test]
fn greedy_takes_the_most_score() {
    let script = "function rules.turn(game, player)
        player.score += player:pick('take', { 2, 7, 4 })
        if player.seat == 2 then game:finish('draw') end
    end";
    assert_eq!(
        simulated(&game("2", "", script), "--bots greedy --games 20")["scores"],
        serde_json::json!([7.0, 7.0])
    );
}

/// Over both seats.
fn strength(name: &str, bot: &str, against: &str) -> f64 {
    let run = |bots: String| simulated(&kept(name), &format!("--bots {bots} --games 1000"));
    (wins(&run(format!("{bot},{against}")), 0) + wins(&run(format!("{against},{bot}")), 1)) / 2.0
}

#[test]
fn learnt_soon_beats_random_at_noughts_and_crosses() {
    assert!(strength("noughts", "learnt:3000", "random") > 0.7);
}

#[test]
fn learnt_finds_that_the_highest_card_is_best() {
    assert!(
        strength("highest", "learnt:1500", "random")
            > strength("highest", "perfect", "random") - 0.04
    );
}

#[test]
fn learnt_holds_its_own_at_pig() {
    assert!(strength("pig", "learnt:1500", "twenty") > 0.45);
}

#[test]
fn learnt_is_the_default_and_the_same_on_any_number_of_threads() {
    let folder = kept("noughts");
    let on = |threads| {
        simulated(
            &folder,
            &format!("--bots learnt:600,random --games 200 --threads {threads}"),
        )
    };
    assert_eq!(on(1), on(2));
    assert_eq!(simulated(&kept("chutes"), "--games 1")["bots"][0], "learnt");
}

#[test]
fn learnt_reads_a_board_that_is_kept_in_a_table() {
    let script = "local lines = { '123', '456', '789', '147', '258', '369', '159', '357' }
    function rules.setup(game) game.board = {} end
    function rules.turn(game, player)
        local free = {}
        for cell = 1, 9 do if not game.board[cell] then table.insert(free, cell) end end
        game.board[player:pick('mark', free)] = player
        for _, line in lines do
            local own = 0
            for cell in line:gmatch('.') do own += if game.board[tonumber(cell)] == player then 1 else 0 end
            if own == 3 then game:finish(player) end
        end
        if #free == 1 then game:finish('draw') end
    end";
    let folder = game("2", "", script);
    let half = |bots: &str, seat| {
        let run = simulated(&folder, &format!("--bots {bots} --games 2000"));
        wins(&run, seat) + share(&run, &run["draws"]) / 2.0
    };
    let score = (half("learnt,random", 0) + half("random,learnt", 1)) / 2.0;
    assert!(score > 0.88, "{score}");
}

#[test]
fn learnt_looks_ahead_where_only_that_tells_the_choices_apart() {
    // What an option is worth follows from a number that is never the same twice.
    let worth = "(option * game.key * 7919) % 101";
    for (gain, value) in [
        ("player.score", ""),
        (
            "player.stock",
            "function rules.value(game, player) return player.stock end",
        ),
    ] {
        let script = format!(
            "function rules.setup(game) game.players[1].stock = 0 end
            function rules.turn(game, player)
                game.key = game:roll(1000000)
                local option = player:pick('try', {{ 1, 2, 3, 4 }})
                {gain} += {worth}
                game.round = (game.round or 0) + 1
                if game.round == 2 then player.score += player.stock; game:finish() end
            end
            {value}"
        );
        let run = simulated(&game("1", "", &script), "--bots learnt:3000 --games 500");
        // The best of four is about 80, and any one 50.
        assert!(run["scores"][0].as_f64().unwrap() > 150.0, "{gain}: {run}");
    }
}

#[test]
fn a_trained_bot_is_kept_and_neither_that_nor_damage_changes_an_answer() {
    let folder = kept("noughts");
    let run = || simulated(&folder, "--bots learnt:300 --games 200");
    let files = || -> Vec<_> {
        let entries = std::fs::read_dir(folder.cache().join("bots")).unwrap();
        entries.map(|entry| entry.unwrap().path()).collect()
    };
    let first = run();
    let [file] = &files()[..] else {
        panic!("not one bot");
    };
    let written = || file.metadata().unwrap().modified().unwrap();
    let before = written();
    assert_eq!((run(), written()), (first.clone(), before));

    let whole = std::fs::read(file).unwrap();
    let mut flipped = whole.clone();
    flipped[whole.len() / 2] ^= 0x40;
    for damaged in [&flipped[..], &whole[..100], &[]] {
        std::fs::write(file, damaged).unwrap();
        assert_eq!(run(), first);
        assert!(std::fs::read(file).unwrap() == whole);
    }

    folder.write(
        "rules.luau",
        [&b"-- Changed.\n"[..], &folder.read("rules.luau")].concat(),
    );
    run();
    assert_eq!(files().len(), 2);
}

#[test]
fn greedy_does_not_repeat_a_free_action_for_ever() {
    let script = "function rules.turn(game, player)
        while player:choose { swap = true, pay = true } == 'swap' do player.high = not player.high end
        player.score -= game:roll(6)
        if player.seat == 2 then game:finish() end
    end";
    let run = simulated(&game("2", "", script), "--bots greedy --games 50");
    assert_eq!(run["actions"]["pay"], 100);
    assert!(run["actions"]["swap"].as_u64().unwrap() <= 400);
}

#[test]
fn greedy_finds_the_highest_of_very_many_options() {
    let points: Vec<String> = (1..=300).map(|points| points.to_string()).collect();
    let tables = format!(
        "[deck.cards]\neach = {{ points = [{}] }}\n[zone.market]\nstarts = 'cards'\nseen = 'all'",
        points.join(", ")
    );
    let script = "function rules.turn(game, player)
        game.market:shuffle()
        player.score = player:pick('take', game.market).points
        game:finish()
    end";
    let run = simulated(&game("1", &tables, script), "--bots greedy --games 10");
    assert_eq!(run["scores"][0], 300.0);
}

#[test]
fn faces_of_one_name_are_two_actions_and_their_games_replay() {
    let folder = game(
        "2",
        "[die.bone]\ncount = 2\ncards = [{ name = 'Sword', hits = 1 }, { name = 'Sword', hits = 3 }, \
         { name = 'Shield', hits = 0, count = 4 }]\n[zone.cup]\nstarts = 'bone'\nseen = 'all'",
        "function rules.turn(game, player)
            repeat until game.cup[1]:roll().hits == 1
            repeat until game.cup[2]:roll().hits == 3
            game:finish(game.players[player:pick('keep', game.cup).hits == 3 and 1 or 2])
        end",
    );
    simulated(&folder, "--bots random --games 20 --record games");
    let records = String::from_utf8(folder.read("games")).unwrap();
    assert!(records.contains("\"keep bone Sword\"") && records.contains("\"keep bone Sword #2\""));
    folder.run("replay game.toml games").succeeds();
}

#[test]
fn a_line_with_too_many_ticks_takes_none() {
    let folder = game(
        "1",
        "",
        "function rules.turn(game, player)
            local picked = player:pick_some('take', { 'ash', 'elm', 'oak' }, { min = 2, max = 2 })
            game:say(`<{table.concat(picked, '+')}>`)
            game:finish()
        end",
    );
    let run = folder.run_with_input(&["play", "game.toml", "--bots", "human"], "1 2 3\n2 3\n");
    assert!(run.stdout.contains("<elm+oak>"), "{}", run.stdout);
}
