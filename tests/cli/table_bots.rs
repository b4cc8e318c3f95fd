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
