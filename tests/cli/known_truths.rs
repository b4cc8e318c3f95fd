//! Small games whose faults, or lack of any, are known without playing them.

use serde_json::{Value, json};

use crate::support::Folder;
use crate::table_games::{assert_near, game, kept, share, simulated};

const MARKET: &str = "[zone.market]\nstarts = 'cards'\nseen = 'all'\n\
                      [zone.kept]\neach = 'player'\nseen = 'all'";
const HANDS: &str = "[zone.pile]\nstarts = 'cards'\n[zone.hand]\neach = 'player'\nseen = 'owner'\n\
                     [zone.bin]\nseen = 'all'";

fn deck(cards: &str, zones: &str) -> String {
    format!("[deck.cards]\ncards = [{cards}]\n{zones}")
}

fn report(folder: &Folder, command: &str) -> Value {
    folder.run(&format!("{command} --json")).succeeds().json()
}

fn with_code<'a>(report: &'a Value, code: &str) -> Vec<&'a Value> {
    let findings = report["findings"].as_array().unwrap().iter();
    findings.filter(|finding| finding["code"] == code).collect()
}

/// The only finding of this code, whose witness must replay.
#[track_caller]
fn witnessed(folder: &Folder, report: &Value, code: &str) -> (Value, Value) {
    let [finding] = with_code(report, code)[..] else {
        panic!("not one `{code}`: {}", report["findings"]);
    };
    folder.write("witness.jsonl", finding["witness"].to_string());
    let replayed = folder.run("replay . witness.jsonl --json").succeeds();
    (finding.clone(), replayed.json()["games"][0].take())
}

fn piece<'a>(report: &'a Value, name: &str) -> &'a Value {
    let mut pieces = report["runs"][0]["pieces"].as_array().unwrap().iter();
    pieces.find(|piece| piece["name"] == name).unwrap()
}

fn effect(report: &Value, name: &str) -> f64 {
    piece(report, name)["effect"].as_f64().unwrap()
}

/// The names in the findings about single cards.
fn blamed(report: &Value) -> Vec<String> {
    let findings = [
        with_code(report, "overpowered-card"),
        with_code(report, "dead-card"),
    ];
    let name = |finding: &Value| finding["pieces"][0].as_str().unwrap().to_owned();
    findings.concat().into_iter().map(name).collect()
}

/// Six picks each from twelve cards that score, and these, which win at once when all are held.
fn with_set(set: &[&str]) -> Folder {
    let card =
        |name: &str, points| format!("{{ name = '{name}', points = {points}, count = 12 }},");
    let plain = (0..12).map(|number| card(&format!("Plain {number}"), 3 + number % 3));
    let cards: String = plain.chain(set.iter().map(|name| card(name, 1))).collect();
    let has_all: Vec<String> = set.iter().map(|name| format!("has.{name}")).collect();
    let script = format!(
        "function rules.turn(game, player)
            player:pick('take', game.market):to(player.kept)
            player.score = player.kept:sum('points')
            local has = {{}}
            for _, card in player.kept do has[card.name] = true end
            if {} then game:finish(player) end
            if #player.left.kept == 6 and #player.kept == 6 then game:finish() end
        end",
        has_all.join(" and ")
    );
    game("2", &deck(&cards, MARKET), &script)
}

#[test]
fn check_names_the_cards_that_win_together() {
    for set in [&["Flint", "Steel"][..], &["Bell", "Book", "Candle"]] {
        let folder = with_set(set);
        let (finding, end) = witnessed(&folder, &report(&folder, "check ."), "winning-combination");
        assert_eq!(finding["pieces"], json!(set));
        assert!(end["turns"].as_u64().unwrap() <= 2 * set.len() as u64);
    }
}

#[test]
fn two_cards_that_name_a_third_are_found_among_sixty_piles_until_they_are_mended() {
    let cards = |orchard: &str| {
        let fillers: String = (0..51)
            .map(|n| {
                format!(
                    "Worker {n},{},4,,Draw {} cards.\n",
                    3 + n % 3,
                    2 + n % 3 / 2
                )
            })
            .collect();
        format!(
            "name,cost,count,start,text\nPenny,0,10,7,Worth 1 coin.\nPurse,3,30,,Worth 2 coins.\n\
             Chest,6,20,,Worth 3 coins.\nPlot,2,10,3,1 point.\nField,5,12,,3 points.\n\
             Manor,8,12,,6 points.\nBee,1,30,,+1 card. +1 action.\n\
             Hive,3,8,,Gain a Bee. Gain a Bee. +1 action.\nOrchard,4,8,,{orchard}\n{fillers}"
        )
    };
    let game = "[game]\nkit = 'deck-builder'\nplayers = 2\n[deck.cards]\ndata = 'cards.csv'";
    let folder = Folder::with(&[("game.toml", game)]);
    folder.write("cards.csv", cards("1 point for every 2 Bees."));
    let (finding, _) = witnessed(&folder, &report(&folder, "check ."), "winning-combination");
    assert_eq!(finding["pieces"], json!(["Hive", "Orchard"]));

    folder.write("cards.csv", cards("1 point for every 10 Bees."));
    assert!(with_code(&report(&folder, "check ."), "winning-combination").is_empty());
}

#[test]
fn a_set_that_the_game_is_won_with_is_no_fault() {
    let script = "function rules.turn(game, player)
        player:pick('take', game.market):to(player.kept)
        if player.kept:count { name = 'Wall' } > 0 and player.kept:count { name = 'Roof' } > 0 then
            game:finish(player)
        end
        if #player.left.kept == 4 and #player.kept == 4 then game:finish('draw') end
    end";
    let names = ["Wall", "Roof", "Moss", "Leaf", "Twig", "Fern"];
    let cards = names.map(|name| format!("{{ name = '{name}', count = 8 }},"));
    let folder = game("2", &deck(&cards.concat(), MARKET), script);
    let checked = report(&folder, "check .");
    assert_eq!(
        with_code(&checked, "winning-combination"),
        [&Value::Null; 0]
    );
}

/// Ten rounds of four verbs. `drill` is what the fourth does.
fn ten_rounds(drill: &str, bots: &str) -> Folder {
    let script = format!(
        "function rules.turn(game, player)
            local verb = player:choose {{ sow = true, fish = true, weave = true, drill = true }}
            if verb == 'drill' then {drill} else player.score += game:roll(5) end
            if player.seat == 1 then return end
            game.round = (game.round or 0) + 1
            local own, other = (player.troops or 0) >= 8, (player.left.troops or 0) >= 8
            if own and other then game:finish('draw') end
            if own or other then game:finish(if own then player else player.left) end
            if game.round == 10 then game:finish() end
        end
        {bots}"
    );
    game("2", "", &script)
}

const GAINS_A_TROOP: &str = "player.troops = (player.troops or 0) + 1";

#[test]
fn a_plan_that_nobody_wrote_is_dominant_and_is_told_in_words() {
    let folder = ten_rounds(GAINS_A_TROOP, "");
    for command in ["check .", "balance . --games 500 --bots learnt:500"] {
        let (finding, end) = witnessed(&folder, &report(&folder, command), "dominant-strategy");
        let message = finding["message"].as_str().unwrap();
        assert!(message.contains("\"always `drill`\""), "{message}");
        assert_eq!(end["turns"], 16);
    }
}

#[test]
fn a_plan_is_dominant_though_the_strongest_bot_follows_it_too() {
    let bots = "rules.bots = { greedy = function(_, _, verb) return if verb == 'drill' then 1 else 0 end }";
    let checked = report(&ten_rounds(GAINS_A_TROOP, bots), "check .");
    assert_eq!(with_code(&checked, "dominant-strategy").len(), 1);
}

#[test]
fn taking_the_most_points_is_no_plan_and_the_report_says_what_was_tried() {
    let folder = ten_rounds("player.score += 9; player.troops = 0", "");
    let run = folder.run("balance . --games 500 --bots learnt:500");
    assert!(!run.stderr.contains("dominant-strategy"), "{}", run.stderr);
    let told = run.stdout.split_whitespace().collect::<Vec<_>>().join(" ");
    assert!(told.contains("None was found") && told.contains("short plans in"));
}

#[test]
fn whoever_is_behind_may_not_be_able_to_stall() {
    let script = "function rules.setup(game) game.tide, game.highest = 0, 0 end
    function rules.turn(game, player)
        local verb = player:choose { row = true, sail = true, ebb = game.tide > 0 }
        game.tide += if verb == 'ebb' then -game.rules.ebb else 2
        if game.tide > game.highest then
            game.highest = game.tide
            player.score += game:roll(6)
        end
        if game.tide >= 20 then game:finish() end
    end
    rules.bots = { greedy = function(_, _, verb) return if verb == 'ebb' then 0 else 1 end }";
    let folder = game("2", "ebb = 2\nturn_limit = 200", script);
    let (finding, end) = witnessed(&folder, &report(&folder, "check ."), "long-game");
    assert!(finding["message"].as_str().unwrap().contains("`ebb`"));
    assert_eq!(end["finished"], false);

    let slowed = report(&folder, "check . --set rules.ebb=1");
    assert_eq!(with_code(&slowed, "long-game"), [&Value::Null; 0]);
}

/// A draft of five cards each, for the most points.
const DRAFT: &str = "function rules.setup(game)
    for _, player in game.players do game.pile:deal(player.hand, 5) end
end
function rules.turn(game, player)
    for seat, card in game:pick_together('keep', function(each) return each.hand end) do
        card:to(game.players[seat].kept)
        game.players[seat].score += worth(card)
    end
    if #player.hand == 0 then game:finish() end
    local own = table.clone(player.hand)
    player.left.hand:deal(player.hand, #player.left.hand)
    for _, card in own do card:to(player.left.hand) end
end";

fn draft(worth: &str) -> Folder {
    let card = |(name, points)| format!("{{ name = '{name}', points = {points}, count = 4 }},");
    let cards = [("Ant", 3), ("Cod", 5), ("Doe", 5), ("Eel", 5)].map(card);
    let zones = format!("{HANDS}\n[zone.kept]\neach = 'player'\nseen = 'all'");
    let script = format!("local function worth(card) return {worth} end\n{DRAFT}");
    game("2", &deck(&cards.concat(), &zones), &script)
}

#[test]
fn rows_that_differ_only_in_name_get_one_verdict() {
    let flags = "balance . --games 3000 --bots learnt:500";
    let alike = report(&draft("card.points"), flags);
    for name in ["Doe", "Eel"] {
        assert_eq!(
            piece(&alike, name)["interval"],
            piece(&alike, "Cod")["interval"]
        );
    }
    assert!(effect(&alike, "Ant") < effect(&alike, "Cod"));

    // The script tells one apart by its name, whole or in part.
    for test in ["card.name == 'Eel'", "card.name:sub(1, 2) == 'Ee'"] {
        let unlike = report(&draft(&format!("if {test} then 9 else card.points")), flags);
        assert!(
            effect(&unlike, "Eel") > effect(&unlike, "Cod") + 0.1,
            "{test}"
        );
    }
}

#[test]
fn the_card_to_hold_is_not_blamed_for_being_thrown_away_whatever_the_verb() {
    let script = "function rules.setup(game)
        for _, player in game.players do game.pile:deal(player.hand, 2) end
    end
    function rules.turn(game, player)
        player:pick(game.rules.verb, player.hand):to(game.bin)
        player.score = player.hand:sum('rank')
        if player.seat == 2 then game:finish() end
    end";
    let cards: String = (1..=6)
        .map(|rank| format!("{{ name = 'Rank {rank}', rank = {rank} }},"))
        .collect();
    for verb in ["play", "сбросить"] {
        let tables = format!("verb = '{verb}'\n{}", deck(&cards, HANDS));
        let flags = "balance . --games 2000 --bots learnt:1000";
        let measured = report(&game("2", &tables, script), flags);
        assert_eq!(measured["runs"][0]["pieces"][0]["name"], "Rank 6");
        assert_eq!(piece(&measured, "Rank 6")["when"], "dealt");
    }
}

#[test]
fn being_a_target_is_not_being_taken() {
    let script = "function rules.turn(game, player)
        player.deck:deal(player.field, 2)
        if player.seat == 1 then return end
        for _, each in game.players do each:pick('strike', each.left.field).hurt = true end
        for _, each in game.players do each.score = each.field:sum('power') + game:roll(6) end
        game:finish()
    end";
    let cards = "{ name = 'Imp', power = 1, count = 6 }, { name = 'Elf', power = 2, count = 6 }, \
                 { name = 'Giant', power = 7, count = 2 }";
    let zones = "[zone.deck]\neach = 'player'\nstarts = 'cards'\n\
                 [zone.field]\neach = 'player'\nseen = 'all'";
    let folder = game("2", &deck(cards, zones), script);
    let measured = report(
        &folder,
        "balance . --games 3000 --bots random --skill random",
    );
    assert_eq!(piece(&measured, "Giant")["when"], "drawn");
    assert!(blamed(&measured).contains(&"Giant".to_owned()));
}

#[test]
fn a_card_bought_again_and_again_counts_whole_and_the_dearest_is_no_fault() {
    let script = "function rules.turn(game, player)
        local coins = game:roll(3)
        local card = player:pick('buy', game.market:where(function(c) return c.cost <= coins end))
        card:to(player.kept)
        player.score += card.points + game:roll(8)
        -- Only the first Forge counts, so any one of them is worth little.
        if card.name == 'Forge' and player.kept:count { name = 'Forge' } == 1 then player.score += 22 end
        if #player.left.kept == 6 and #player.kept == 6 then game:finish() end
    end
    rules.bots = { greedy = function(_, _, _, card) return card.points end }";
    let card = |(name, cost, points)| {
        format!("{{ name = '{name}', cost = {cost}, points = {points}, count = 32 }},")
    };
    let cards = [
        ("Hut", 1, 1),
        ("Mill", 2, 2),
        ("Forge", 2, 3),
        ("Castle", 3, 13),
    ]
    .map(card);
    let folder = game("2", &deck(&cards.concat(), MARKET), script);
    let measured = report(&folder, "balance . --games 1500 --skill random");
    assert_eq!(blamed(&measured), ["Forge"]);
    for name in ["Forge", "Castle"] {
        assert!(piece(&measured, name)["of_all_copies"] == true && effect(&measured, name) > 0.2);
    }
}

#[test]
fn a_game_that_good_players_always_draw_has_rivals_and_is_skill() {
    let folder = kept("noughts");
    let run = folder
        .run("balance . --games 300 --bots learnt:6000")
        .succeeds();
    assert!(run.stdout.contains("Mostly skill"), "{}", run.stdout);
    assert!(!run.stdout.contains("no rivals"));
}

#[test]
fn a_solo_game_for_a_score_is_told_by_its_score() {
    let script = "function rules.turn(game, player)
        player.score = player:pick('take', { 1, 5 }) + game:roll(3)
        game:finish()
    end";
    let folder = game("1", "", script);
    let run = folder
        .run("balance . --games 300 --bots learnt:500")
        .succeeds();
    assert!(!run.stdout.contains("100%"), "{}", run.stdout);
    let (_, rest) = run.stdout.split_once("` scores ").unwrap();
    let score: f64 = rest.split(' ').next().unwrap().parse().unwrap();
    assert_near(score, 7.0, 0.25);
}

#[test]
fn a_strategy_that_beats_learnt_takes_its_seat_or_else_the_report_says_that_it_is_weak() {
    // The password is too hard to learn from the roll, and no look ahead tells if it was right.
    let script = "local asked, right = 0, { 0, 0 }
    function rules.turn(game, player)
        asked = game:roll(997) % 5 + 1
        if player:pick('say', { 1, 2, 3, 4, 5 }) == asked then right[player.seat] += 1 end
        if player.seat == 1 then return end
        player:pick('nod', { 1, 2 })
        game:finish(if right[1] == right[2] then 'draw' else game.players[if right[1] > right[2] then 1 else 2])
    end
    rules.bots = { knowing = function(_, _, _, number) return if number == asked then 1 else 0 end }";
    let folder = game("2", "", script);
    let checked = folder.run("check .").succeeds().stdout;
    assert!(checked.contains("by knowing bots"), "{checked}");

    let weak = report(&folder, "balance . --games 300 --bots learnt:100");
    assert_eq!(weak["runs"][0]["bots"][0], "learnt:100");
    assert_eq!(weak["runs"][0]["bots_are_weak"], true);
}

/// Kuhn poker, where each chip is a quarter more chance to win.
const KUHN: &str = "function rules.turn(game, first)
    for _, player in game.players do game.pile:deal(player.hand) end
    local function pay(winner, chips)
        game:finish(if game:roll(4) <= 2 + chips then winner else winner.left)
    end
    local higher = if first.hand[1].rank > first.left.hand[1].rank then first else first.left
    for _, player in game.players do
        if player:choose { check = player.hand, bet = player.hand } == 'bet' then
            game.bettor = player
            local other = player.left
            if other:choose { fold = other.hand, call = other.hand } == 'fold' then pay(player, 1) end
            pay(higher, 2)
        end
    end
    pay(higher, 1)
end";

/// How often each card bets or calls, after each history of `p` for a pass and `b` for a bet.
type Betting = std::collections::HashMap<(String, usize), [f64; 2]>;

/// The chips that the best reply wins in `seat` with `card`, given the odds of the other's cards.
fn best_reply(bets: &Betting, history: &str, seat: usize, card: usize, odds: [f64; 3]) -> f64 {
    let showdown = |stake: f64| -> f64 {
        let sign = |other: usize| if card > other { stake } else { -stake };
        (0..3).map(|other| odds[other] * sign(other)).sum()
    };
    let after = |step: char, odds| best_reply(bets, &format!("{history}{step}"), seat, card, odds);
    match history {
        "pp" => showdown(1.0),
        "bb" | "pbb" => showdown(2.0),
        "bp" | "pbp" if history.len() % 2 == seat => odds.iter().sum(),
        "bp" | "pbp" => -odds.iter().sum::<f64>(),
        _ if history.len() % 2 == seat => after('p', odds).max(after('b', odds)),
        _ => {
            let given = |step: usize| {
                std::array::from_fn(|other| {
                    let counts = bets.get(&(history.to_owned(), other)).unwrap_or(&[1.0; 2]);
                    odds[other] * counts[step] / (counts[0] + counts[1])
                })
            };
            after('p', given(0)) + after('b', given(1))
        }
    }
}

#[test]
fn learnt_keeps_its_mixed_strategy_in_kuhn_poker_and_the_seats_are_near_even() {
    let tables = format!("[deck.cards]\neach = {{ rank = [1, 2, 3] }}\n{HANDS}");
    let folder = game("2", &tables, KUHN);
    let run = simulated(&folder, "--games 40000 --record games.jsonl");
    assert_eq!(run["warnings"], json!([]));
    let gap = share(&run, &run["wins"][1]) - share(&run, &run["wins"][0]);
    assert_near(gap, 1.0 / 36.0, 0.02);

    let mut bets = Betting::new();
    for line in String::from_utf8(folder.read("games.jsonl"))
        .unwrap()
        .lines()
    {
        let record: Value = serde_json::from_str(line).unwrap();
        let mut history = String::new();
        for action in record["actions"].as_array().unwrap() {
            let (verb, rank) = action.as_str().unwrap().split_once(' ').unwrap();
            let card = rank.parse::<usize>().unwrap() - 1;
            let is_bet = verb == "bet" || verb == "call";
            bets.entry((history.clone(), card)).or_default()[usize::from(is_bet)] += 1.0;
            history.push(if is_bet { 'b' } else { 'p' });
        }
    }
    let mut gained = 0.0;
    for (seat, card) in [0, 1]
        .into_iter()
        .flat_map(|seat| (0..3).map(move |card| (seat, card)))
    {
        let odds = std::array::from_fn(|other| f64::from(other != card) / 6.0);
        gained += best_reply(&bets, "", seat, card, odds);
    }
    // Exploitability is the mean over the two seats.
    assert!(gained / 2.0 < 0.05, "{gained}");
}

#[test]
fn a_sound_game_of_choices_raises_no_alarm_over_seeds() {
    // Each card beats the next two of five, so none is better and no plan holds.
    let script = "function rules.turn(game, player)
        local picks = game:pick_together('show', function() return game.market end)
        local lead = (picks[1].rank - picks[2].rank) % 5
        if lead > 0 then game.players[if lead <= 2 then 1 else 2].score += 1 end
        game.round = (game.round or 0) + 1
        if game.round == 5 then game:finish() end
    end";
    let tables = format!("[deck.cards]\neach = {{ rank = [1, 2, 3, 4, 5] }}\n{MARKET}");
    let folder = game("2", &tables, script);
    for seed in 1..=4 {
        let flags = format!("balance . --games 1000 --bots learnt:1000 --seed {seed}");
        assert_eq!(report(&folder, &flags)["findings"], json!([]), "{seed}");
    }
}
