//! `balance`, on small games whose true figures arithmetic gives.

use serde_json::Value;

use crate::support::Folder;

/// Two players, a shuffled `pile` of these cards, a `hand` each and an open `market`.
fn game(cards: &str, more: &str, script: &str) -> Folder {
    let file = format!(
        "[game]\nplayers = 2\n[deck.cards]\ncards = [{cards}]\n[zone.pile]\nstarts = 'cards'\n[zone.market]\nseen = 'all'\n\
         [zone.hand]\neach = 'player'\nseen = 'owner'\n[rules]\nscript = 'rules.luau'\n{more}"
    );
    Folder::with(&[
        ("game.toml", &file),
        (
            "rules.luau",
            &format!("local rules = {{}}\n{script}\nreturn rules"),
        ),
    ])
}

/// The first seat wins 50 times in 100, and once more for each point of `power` that it holds over the other.
const BY_POWER: &str = "local function settle(game)
    local lead = game.players[1].hand:sum('power') - game.players[2].hand:sum('power')
    game:finish(game.players[if game:roll(100) <= 50 + lead then 1 else 2])
end
";
const DEAL_ONE: &str = "function rules.turn(game)
    for _, player in game.players do game.pile:deal(player.hand) end
    settle(game)
end";

fn plain_cards(count: usize) -> String {
    (1..=count)
        .map(|number| format!("{{ name = 'Plain {number}', power = 0 }},"))
        .collect()
}

fn balance(folder: &Folder, flags: &str) -> Value {
    folder
        .run(&format!(
            "balance . --json --bots random --skill random {flags}"
        ))
        .succeeds()
        .json()
}

fn piece<'a>(report: &'a Value, name: &str) -> &'a Value {
    report["runs"][0]["pieces"]
        .as_array()
        .unwrap()
        .iter()
        .find(|piece| piece["name"] == name)
        .unwrap()
}

#[track_caller]
fn assert_effect(report: &Value, name: &str, truth: f64) {
    let [low, high] = [0, 1].map(|end| piece(report, name)["interval"][end].as_f64().unwrap());
    assert!(
        low <= truth && truth <= high && high - low <= 0.061,
        "{name}: {low} to {high}, not {truth}"
    );
}

fn findings(report: &Value) -> Vec<String> {
    let told = |finding: &Value| {
        format!(
            "{} {}",
            finding["code"].as_str().unwrap(),
            finding["pieces"][0].as_str().unwrap_or_default()
        )
    };
    report["findings"]
        .as_array()
        .unwrap()
        .iter()
        .map(told)
        .collect()
}

#[test]
fn a_dealt_card_has_its_true_effect_and_the_hint_mends_it() {
    let cards = plain_cards(8)
        + "{ name = 'Old Dragon', cost = 3, power = 25 }, { name = 'Mud', power = -25 }";
    let folder = game(&cards, "", &format!("{BY_POWER}{DEAL_ONE}"));
    let report = balance(&folder, "");
    // The first seat's draw is worth 25 × 10/9 × 10/9 points, since it also keeps the card from the other.
    // The second's, made 9 times in 10, is worth 25 × 10/9.
    assert_effect(&report, "Old Dragon", 0.293);
    assert_effect(&report, "Mud", -0.293);
    assert_effect(&report, "Plain 1", 0.0);
    assert_eq!(
        findings(&report),
        ["overpowered-card Old Dragon", "dead-card Mud"]
    );

    let hint = report["findings"][0]["hint"].as_str().unwrap();
    let setting = hint.split('\'').nth(1).unwrap();
    assert!(
        setting.starts_with("deck.cards.row.\"Old Dragon\".power="),
        "{hint}"
    );
    let again = folder
        .run_with_input(
            &[
                "balance", ".", "--json", "--games", "6000", "--set", setting,
            ],
            "",
        )
        .json();
    assert_eq!(findings(&again), ["dead-card Mud"]);
    assert_eq!(
        folder.run("check . --json").succeeds().codes(),
        ["overpowered-card", "dead-card"]
    );
}

/// Eight plain cards, a strong one and a weak one, with `more` at the end of the game file.
fn dragon_and_mud(more: &str) -> Folder {
    let cards = plain_cards(8)
        + "{ name = { en = 'Dragon', ru = 'Дракон' }, type = 'Beast', power = 25 },\
           { name = 'Mud', power = -25 }, { name = 'Retired', count = 0 }";
    game(&cards, more, &format!("{BY_POWER}{DEAL_ONE}"))
}

#[test]
fn a_card_that_is_meant_is_measured_and_raises_no_finding() {
    for (meant, flags, left) in [
        ("'dragon'", "", "dead-card Mud"),
        ("['Type = BEAST', 'Retired']", "", "dead-card Mud"),
        ("['power=-25.0']", "", "overpowered-card Dragon"),
        ("['Dragon']", "--lang ru", "dead-card Mud"),
    ] {
        let folder = dragon_and_mud(&format!("[playtest]\nmeant = {meant}"));
        let report = balance(&folder, &format!("--games 3000 {flags}"));
        assert_eq!(findings(&report), [left], "{meant}");
        assert!(report["runs"][0]["pieces"][0]["effect"].as_f64().unwrap() > 0.2);
    }
    dragon_and_mud("[playtest]\nmeant = ['Dragon', 'Mud']")
        .run("check . --strict")
        .succeeds();
}

#[test]
fn the_hint_gives_the_line_that_excuses_a_card() {
    let folder = dragon_and_mud("[playtest]\nmeant = ['Mud']");
    let report = balance(&folder, "--games 3000 --lang ru");
    let hint = report["findings"][0]["hint"].as_str().unwrap();
    assert!(hint.contains(r#"`meant = ["Mud", "Dragon"]`"#), "{hint}");
}

#[test]
fn tuning_leaves_a_card_that_is_meant_as_strong_as_it_is() {
    // The strong Dragon meets `win_rate`, and is farther past `card_gap` than the weak one is short.
    let script = "function rules.turn(game, player)
        local card = game.pile:deal(player.hand)
        game:finish(if game:roll(100) <= 10 + card.power then game.players else {})
    end";
    // Beside it, so many plain cards are each only 5 points weak.
    let cards = plain_cards(15) + "{ name = 'Dragon', power = 0 }";
    let more = "[playtest]\nwin_rate = [0.13, 0.17]\nmeant = ['Dragon']";
    let report = balance(
        &game(&cards, more, script),
        "--tune deck.cards.row.Dragon.power=0,80",
    );
    assert_eq!(
        report["best"]["settings"]["deck.cards.row.Dragon.power"],
        80
    );
    assert_eq!(report["best"]["meets_targets"], true);
}

#[test]
fn an_entry_of_meant_that_matches_no_row_is_an_error_unless_a_kit_wrote_it() {
    for (entry, nearest) in [
        ("Dargon", "`Dragon`"),
        ("typ=Beast", "`type`"),
        ("type=Baest", "`Beast`"),
    ] {
        let folder = dragon_and_mud(&format!("[playtest]\nmeant = [\n'Mud',\n'{entry}']"));
        folder
            .run("list .")
            .fails_with(&["game.toml:17", "did you mean", nearest]);
        let about = b"\n[kit]\nabout = 'Own.'\nmain = 'deck.cards'";
        folder.write(
            "own/game.toml",
            [&folder.read("game.toml")[..], about].concat(),
        );
        folder.write("own/rules.luau", folder.read("rules.luau"));
        folder.write("mine.toml", "[game]\nkit = './own'");
        folder.run("list mine.toml").succeeds();
    }
}

#[test]
fn a_change_may_take_away_the_rows_that_meant_names() {
    let more = "[playtest]\nmeant = ['power=25', 'Mud']\n\
                [variants.tame]\ndeck.cards.where = { power = 0 }";
    let folder = dragon_and_mud(more);
    for flags in [
        "--set deck.cards.row.Dragon.power=3",
        "--set deck.cards.row.Mud.count=0",
        "--variant tame",
    ] {
        folder.run(&format!("list . {flags}")).succeeds();
    }
}

/// Each player plays one card, and each point of lead is worth 12 wins in 100 to the first seat.
const BY_WORDS: &str = "local function gain(game, player, card, n) player.score += n end
rules.phrases = {
    ['Draw {n} (extra) card(s)'] = gain,
    ['Gain {n} gold'] = gain,
    ['Take {n} turn'] = gain,
    ['Возьми {n} карту/карты/карт'] = gain,
    [\"Lose {n} of the king's coins\"] = function(game, player, card, n) player.score -= n end,
    ['Stay'] = true,
}
function rules.turn(game)
    for _, player in game.players do game.pile:deal(player.hand):play(player) end
    local lead = game.players[1].score - game.players[2].score
    game:finish(game.players[if game:roll(100) <= 50 + 12 * lead then 1 else 2])
end";

/// Eight cards that say `usual`, and a Forge with these fields.
fn planted(usual: &str, forge: &str) -> Folder {
    let mut cards: String = (1..=8)
        .map(|number| format!("{{ name = 'Plain {number}', text = \"{usual}\" }},"))
        .collect();
    cards += &format!("{{ name = 'Forge', {forge} }}");
    let has_reward = forge.contains("rules.reward");
    game(&cards, if has_reward { "reward = 4" } else { "" }, BY_WORDS)
}

/// The hint of the only finding, which is about the Forge.
#[track_caller]
fn hint_for_forge(folder: &Folder, flags: &str) -> String {
    let report = balance(folder, &format!("--games 3000 {flags}"));
    let mut all = report["findings"].as_array().unwrap().clone();
    all.retain(|finding| finding["code"].as_str().unwrap().ends_with("-card"));
    assert!(all.len() == 1 && all[0]["pieces"][0] == "Forge", "{all:?}");
    all[0]["hint"].as_str().unwrap().into()
}

#[test]
fn a_number_in_a_sentence_is_mended_and_its_noun_agrees() {
    for (usual, forge, wording) in [
        ("Draw 2 cards.", "Draw four cards.", "Draw 2 cards."),
        ("Draw a card.", "Draw three cards.", "Draw 1 card."),
        (
            "Draw 3 cards.",
            "Draw an extra card.",
            "Draw 3 extra cards.",
        ),
        ("Gain 1 gold.", "Gain 3 gold.", "Gain 1 gold."),
        ("Возьми 2 карты.", "Возьми пять карт.", "Возьми 2 карты."),
    ] {
        let hint = hint_for_forge(&planted(usual, &format!("text = '{forge}'")), "");
        let repair = format!(
            "the wording \"{wording}\" removes this \
             (--set 'deck.cards.row.Forge.text=\"{wording}\"')"
        );
        assert!(hint.starts_with(&repair), "{hint}");
    }
}

#[test]
fn the_rest_of_the_cell_stays_and_the_flag_works_in_a_shell_in_any_language() {
    let forge =
        r#"text = { en = "**Stay.** Lose **4** of the king's coins. *Or 9.*", ru = "Ой." }"#;
    let folder = planted("Stay.", forge);
    let hint = hint_for_forge(&folder, "--lang ru");
    let cell = r#""**Stay.** Lose **1** of the king'\''s coins. *Or 9.*""#;
    assert!(
        hint.contains("the wording \"Lose 1 of the king's coins.\"")
            && hint.contains(&format!("(--set 'deck.cards.row.Forge.text={cell}')")),
        "{hint}"
    );
    let setting = format!("deck.cards.row.Forge.text={}", cell.replace(r"'\''", "'"));
    let arguments = [
        "balance", ".", "--json", "--bots", "random", "--skill", "random",
    ];
    let again = folder.run_with_input(&[&arguments[..], &["--set", &setting]].concat(), "");
    assert_eq!(findings(&again.succeeds().json()), [""; 0]);
}

#[test]
fn what_a_sentence_quotes_is_mended_in_its_place() {
    let forge = "draw = 4, text = 'Draw {{ draw }} cards.'";
    let hint = hint_for_forge(
        &planted("Draw 3 cards. Lose 1 of the king's coins.", forge),
        "",
    );
    let repair = "the wording \"Draw 3 cards.\" removes this (--set deck.cards.row.Forge.draw=3)";
    assert!(hint.starts_with(repair), "{hint}");

    let forge = "draw = 2, text = 'Draw {{ draw }} cards.'";
    let hint = hint_for_forge(&planted("Stay.", forge), "");
    let repair = "the wording \"Draw 1 card.\" removes this (--set deck.cards.row.Forge.draw=1 \
                  --set 'deck.cards.row.Forge.text=\"Draw {{ draw }} card.\"')";
    assert!(hint.starts_with(repair), "{hint}");

    let forge = "text = 'Gain {{ rules.reward }} gold.'";
    let hint = hint_for_forge(&planted("Gain 2 gold.", forge), "");
    assert!(hint.contains("(--set rules.reward=3)"), "{hint}");
}

#[test]
fn no_wording_is_offered_that_would_not_be_played_or_would_read_wrongly() {
    // The phrase has no plural, and the other sentence is no phrase at all.
    let folder = planted("Gain 3 gold.", "text = 'Take a turn. Fly 2 miles.'");
    let hint = hint_for_forge(&folder, "");
    assert!(hint.starts_with("strengthen what the card does"), "{hint}");
}

#[test]
fn a_chosen_card_is_measured_against_the_others_on_offer_whatever_the_bots_prefer() {
    let script = "function rules.turn(game, player)
        game.pile:deal(game.market, 4)
        player:pick('take', game.market):to(player.hand)
        settle(game)
    end
    rules.bots = { greedy = function(game, player, verb, card) return card.power end }";
    let folder = game(
        &(plain_cards(3) + "{ name = 'Dragon', power = 36 }"),
        "",
        &format!("{BY_POWER}{script}"),
    );
    let report = folder
        .run("balance . --json --skill random")
        .succeeds()
        .json();
    assert_effect(&report, "Dragon", 0.36);
    assert_effect(&report, "Plain 2", -0.12);
    assert_eq!(
        [
            &piece(&report, "Dragon")["offered"],
            &piece(&report, "Dragon")["chosen"]
        ],
        [1.0, 1.0]
    );
    assert_eq!(piece(&report, "Plain 2")["chosen"], 0.0);
    assert_eq!(findings(&report), ["overpowered-card Dragon"]);
}

#[test]
fn a_dead_card_shows_in_a_draft_though_someone_must_take_it_in_the_end() {
    let script = "local function pass(game)
        local first, second = game.players[1].pack, game.players[2].pack
        first:deal(game.market, 3); second:deal(first, 3); game.market:deal(second, 3)
    end
    function rules.setup(game)
        for _, player in game.players do game.pile:deal(player.pack, 3) end
        -- So that the deal itself has no effect.
        if game:roll(2) == 1 then pass(game) end
    end
    function rules.turn(game)
        for seat, card in game:pick_together('keep', function(player) return player.pack end) do
            card:to(game.players[seat].hand)
        end
        if #game.players[1].pack == 0 then settle(game) end
        pass(game)
    end
    rules.bots = { greedy = function(game, player, verb, card) return card.power end }";
    let zone = "[zone.pack]\neach = 'player'\nseen = 'owner'";
    let folder = game(
        &(plain_cards(5) + "{ name = 'Mud', power = -25 }"),
        zone,
        &format!("{BY_POWER}{script}"),
    );
    let report = folder
        .run("balance . --json --skill random")
        .succeeds()
        .json();
    // Left in a pack of three, it comes back to the same player. Left in a pack of two, it goes to the rival for good,
    // which is worth 50 points. Those two moments weigh 2/9 and 1/4.
    assert_effect(&report, "Mud", -0.5 * 9.0 / 17.0);
    assert_eq!(findings(&report), ["dead-card Mud"]);
}

#[test]
fn a_trophy_for_the_winner_has_no_effect_whether_chosen_or_picked_out_of_the_pile() {
    let chosen = "game.pile:deal(game.market, 4)
        local _, card = winner:choose { take = game.market:where(is_trophy), leave = true }";
    for (how, is_measured) in [
        (chosen, true),
        ("local card = game.pile:where(is_trophy)[1]", false),
    ] {
        let script = format!(
            "local function is_trophy(card) return card.name == 'Trophy' end
            function rules.turn(game)
                local winner = game.players[game:roll(2)]
                {how}
                if card then card:to(winner.hand) end
                game:finish(winner)
            end"
        );
        let report = balance(
            &game(&(plain_cards(3) + "{ name = 'Trophy' }"), "", &script),
            "",
        );
        assert_eq!(findings(&report), [""; 0]);
        if is_measured {
            assert_effect(&report, "Trophy", 0.0);
        } else {
            assert_eq!(piece(&report, "Trophy")["effect"], Value::Null);
        }
    }
}

#[test]
fn a_sound_game_of_120_cards_seldom_has_any_interval_off_zero() {
    let script = "function rules.setup(game) for _, player in game.players do game.pile:deal(player.hand, 20) end end
        function rules.turn(game) settle(game) end";
    let folder = game(
        &plain_cards(120),
        "[playtest]\ncard_gap = 0",
        &format!("{BY_POWER}{script}"),
    );
    let is_alarmed = |seed: &u32| {
        let report = balance(&folder, &format!("--games 400 --seed {seed}"));
        assert!(piece(&report, "Plain 120")["effect"].is_number());
        !findings(&report).is_empty()
    };
    let alarms = (1..=20).filter(is_alarmed).count();
    assert!(alarms <= 3, "{alarms} of 20");
}

#[test]
fn the_thread_count_changes_nothing() {
    let folder = game(&plain_cards(5), "", &format!("{BY_POWER}{DEAL_ONE}"));
    assert_eq!(
        balance(&folder, "--games 900 --threads 1"),
        balance(&folder, "--games 900")
    );
}

#[test]
fn a_strategy_that_beats_the_others_and_learnt_is_dominant() {
    // Nobody could learn the password, since no view shows what it is worked out from.
    let script = "local asked = 0
    local function password() return (asked * asked * 7 + asked) % 5 + 1 end
    function rules.setup(game) asked = game:roll(1000) end
    function rules.turn(game, player)
        if player:pick('say', { 1, 2, 3, 4, 5 }) == password() then game:finish(player) end
        asked = game:roll(1000)
    end
    rules.bots = {
        knowing = function(game, player, verb, number) return if number == password() then 1 else 0 end,
        low = function(game, player, verb, number) return -number end,
    }";
    let report = game(&plain_cards(1), "", script)
        .run("balance . --json --games 600 --bots learnt:100")
        .json();
    let strategies = &report["runs"][0]["strategies"];
    assert_eq!(
        strategies["names"],
        serde_json::json!(["knowing", "low", "learnt:100"])
    );
    // `low` is right 2 times in 5, and only when it starts does it get to try.
    let [wins, loses] =
        [&strategies["wins"][0][1], &strategies["wins"][1][0]].map(|share| share.as_f64().unwrap());
    assert!(
        (wins - 0.8).abs() < 0.06 && (wins + loses - 1.0).abs() < 1e-5,
        "{strategies}"
    );
    assert_eq!(findings(&report), ["dominant-strategy "]);
}

#[test]
fn both_bots_of_a_pair_get_the_same_deals() {
    // The deal alone decides which seat wins, so each bot wins each deal exactly once.
    let folder = game(&plain_cards(5), "", &format!("{BY_POWER}{DEAL_ONE}"));
    let report = balance(&folder, "--games 400");
    assert_eq!(report["runs"][0]["skill"]["wins"], 0.5);
}

#[test]
fn the_lead_is_followed_and_a_runaway_is_found() {
    let script = "function rules.turn(game)
        game.round = (game.round or 0) + 1
        game.players[game:roll(2)].score += game.rules.growth ^ game.round
        if game.round == 4 then game:finish() end
    end";
    let folder = game(&plain_cards(1), "growth = 2", script);
    // Each round outweighs all before it, so three tosses of a coin may change the lead, and the last decides.
    let report = balance(&folder, "");
    let figure = |key: &str| report["runs"][0]["lead"][key].as_f64().unwrap();
    assert!(
        (figure("changes") - 1.5).abs() < 0.06
            && (figure("halfway_leader_wins") - 0.5).abs() < 0.03
    );
    assert_eq!(findings(&report), [""; 0]);

    let report = balance(&folder, "--set rules.growth=0.5");
    assert_eq!(
        [
            &report["runs"][0]["lead"]["changes"],
            &report["runs"][0]["lead"]["halfway_leader_wins"]
        ],
        [0.0, 1.0]
    );
    assert_eq!(findings(&report), ["runaway-leader "]);
}

#[test]
fn tuning_finds_a_setting_among_a_million_or_says_that_there_is_none() {
    let script = "function rules.turn(game)
        local r = game.rules
        game:finish(if game:roll(100) <= r.a * r.b + r.c + r.d - r.e - r.f then game.players else {})
    end";
    let folder = game(
        &plain_cards(1),
        "a = 1\nb = 1\nc = 1\nd = 1\ne = 1\nf = 1\n[playtest]\nwin_rate = [0.9, 0.96]",
        script,
    );
    let report = balance(
        &folder,
        &"abcdef"
            .chars()
            .map(|key| format!("--tune rules.{key}=1..10 "))
            .collect::<String>(),
    );
    let value = |key: char| {
        report["best"]["settings"][format!("rules.{key}")]
            .as_i64()
            .unwrap()
    };
    let rate = value('a') * value('b') + value('c') + value('d') - value('e') - value('f');
    assert!(
        (90..=96).contains(&rate) && report["best"]["meets_targets"] == true,
        "{}",
        report["best"]
    );
    assert!(report["best"]["settings_tried"].as_u64().unwrap() < 1000 && report["seed"] == 2);

    let run = folder
        .run("balance . --bots random --tune rules.a=1,40,20")
        .succeeds();
    assert!(
        run.stdout.contains("No setting meets the targets")
            && run.stdout.contains("[variants.best]\nrules.a = 40")
    );
    folder
        .run("balance . --tune rules.g=1..3")
        .fails_with(&["no `g` to tune"]);
    assert_eq!(folder.run("balance . --tune rules.a=9..3").status, 2);
}

#[test]
fn the_report_shows_each_card_and_keeps_its_name_as_text() {
    let cards = "{ name = '<b>Imp', cost = 1, power = 0 }, { name = 'Orc', cost = 2, power = 5, count = 3 }";
    let folder = game(cards, "", &format!("{BY_POWER}{DEAL_ONE}"));
    folder
        .run("balance . --games 400 --report page.html")
        .succeeds();
    let page = String::from_utf8(folder.read("page.html")).unwrap();
    assert_eq!(page.matches("src=\"data:image/png;base64,").count(), 2);
    assert!(
        page.contains("&lt;b&gt;Imp")
            && !page.contains("<b>")
            && page.contains("Effect against cost")
    );
}

#[test]
fn other_kinds_of_rules_get_what_applies_and_are_told_why() {
    let folder = Folder::new();
    let told = folder
        .run("balance starter --players 2 --games 100")
        .succeeds()
        .stdout;
    assert!(
        told.contains("`apply`") && told.contains("against `random`"),
        "{told}"
    );
    let house = folder
        .run("balance build-your-house --players 2 --games 1500 --bots learnt:50 --json")
        .json();
    assert!(
        house["runs"][0]["pieces"]
            .as_array()
            .unwrap()
            .iter()
            .all(|piece| piece["effect"].is_number())
    );
    assert_eq!(house["runs"][0]["lead"], Value::Null);
}

#[test]
fn an_answer_says_what_was_not_measured() {
    let cards = "{ name = 'Plain', power = 0, count = 100 }, { name = 'Simple', power = 0, tag = 'x', count = 100 }, \
        { name = 'Bomb', power = 50 }";
    let rare = game(cards, "", &format!("{BY_POWER}{DEAL_ONE}"));
    let said = rare
        .run("balance . --bots random --skill random --games 1500")
        .succeeds()
        .stdout;
    let said = said.split_whitespace().collect::<Vec<_>>().join(" ");
    assert!(
        said.contains("None of those measured, which leaves out 1 card."),
        "{said}"
    );

    let golf = "function rules.setup(game) game.left = 12 end
        function rules.turn(game, player)
            player.score += game:roll(if game.left > 10 then 100 else 2)
            game.left -= 1
            if game.left == 0 then game:finish(if player.score < player.left.score then player else player.left) end
        end";
    let golf =
        game(&plain_cards(2), "", golf).run("balance . --bots random --skill random --games 500");
    assert!(golf.succeeds().stdout.contains("These games cannot tell"));
}

#[test]
fn a_card_for_sale_is_not_judged_by_who_turns_it_up() {
    let cards = format!("{}{{ name = 'Dragon', power = 45 }}", plain_cards(11));
    let script = "function rules.setup(game) game.left = 8; game.pile:deal(game.market, 2) end
        function rules.turn(game, player)
            player:pick('buy', game.market):to(player.hand)
            game.pile:deal(game.market)
            game.left -= 1
            if game.left == 0 then settle(game) end
        end
        rules.bots = { keen = function(_, _, _, card) return card.power end }";
    let folder = game(&cards, "", &format!("{BY_POWER}{script}"));
    let run = folder
        .run("balance . --json --bots keen --skill random --games 300")
        .succeeds();
    assert_ne!(piece(&run.json(), "Dragon")["when"], "turned up");
    assert!(!run.codes().contains(&"dead-card".into()));
}
