//! Wrong scripts.

use super::*;

/// The first finding of a few audited steps, as its code, line, message and hint.
#[track_caller]
fn fault(code: &str) -> String {
    let play = || -> Result<()> {
        let table = table(GAME, &[], code)?;
        let engine = table.engine()?;
        let mut current = Match::start(&engine, 2, 1, 0, 5)?;
        while current.end.is_none() {
            current.audit()?;
            current.act(0)?;
        }
        Ok(())
    };
    let finding = play().expect_err(code).into_iter().next().unwrap();
    let line = finding.at.and_then(|at| at.line()).unwrap_or_default();
    format!(
        "{} {line}: {}. {}",
        finding.code.name(),
        finding.message,
        finding.hint.unwrap_or_default()
    )
}

#[track_caller]
fn assert_faults(wrap: impl Fn(&str) -> String, code: &str, cases: &[(&str, &str)]) {
    let faults = cases
        .iter()
        .map(|(body, words)| (body, words, fault(&wrap(body))));
    let wrong: Vec<_> = faults
        .filter(|(_, words, fault)| {
            !fault.starts_with(&format!("{code} 2: ")) || !fault.contains(**words)
        })
        .collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

fn in_turn(body: &str) -> String {
    format!("function rules.turn(game, player) local top = game.pile:top() {body} end")
}

#[test]
fn a_misspelt_name_gets_the_nearest() {
    let cases = [
        (
            "print(#player.hnad)",
            "`player.hnad` is not a zone. did you mean `hand`?",
        ),
        ("print(game.pyle)", "did you mean `pile`?"),
        ("print(game.hand)", "did you mean `player.hand`?"),
        ("print(player.pile)", "did you mean `game.pile`?"),
        ("print(top.rnak == 1)", "did you mean `rank`?"),
        ("print(top.fields.rnak)", "did you mean `rank`?"),
        ("print(game.pile:sum('rnak'))", "did you mean `rank`?"),
        ("player.socre += 1", "did you mean `score`?"),
        ("game.trump = 1 print(game.trumps)", "did you mean `trump`?"),
        (
            "game[top.rank] = 1 print(player.hnad)",
            "did you mean `hand`?",
        ),
        (
            "local own = {} own[1] = 1 print(game['pi' .. 'el'])",
            "did you mean `pile`?",
        ),
        ("game.pile:dael(player.hand)", "did you mean `deal`?"),
        ("print(game.pile.rank)", "`zone:top().rank`"),
        ("game.square:deal(player.hand)", "`square[1]`"),
        ("print(game.rules.hand_sise)", "did you mean `hand_size`?"),
        ("game:roll('dye')", "no die or spinner `dye`"),
    ];
    assert_faults(in_turn, "script-error", &cases);
    assert!(fault("rules.trun, rules.turn = rules.turn, nil").contains("rename `trun`"));
    assert!(fault("function rules.set_up() end").contains("rename `set_up`"));
}

#[test]
fn a_note_that_is_not_set_yet_is_nil() {
    let body = "local suit = 'sun'
        game:say(`{game.one} {a.two} {game.pile.three} {game.pile[1].four} {game[suit]} \
        {game.sun} {a.out or nil} {game.rules.extra}`)
        game.one, a.two = 1, 2 game.pile['three'] = 3 game.pile[1].four = 4 game[suit] = 5";
    assert_eq!(
        after(&[], body, |current| said(current)),
        ["nil"; 8].join(" ")
    );
}

#[test]
fn a_field_that_is_read_in_a_table_constructor_is_not_taken_for_a_note() {
    let cases = [("print({ player.hnad, size = 2 })", "did you mean `hand`?")];
    assert_faults(in_turn, "script-error", &cases);
}

#[test]
fn a_wrong_call_is_told_how_to_be_written() {
    let cases = [
        ("player.pick('play', player.hand)", "colon"),
        ("game.pile.deal(player.hand, 2)", "colon"),
        ("top.to(game.discard)", "colon"),
        ("game.pile.where(print)", "colon"),
        ("game.finish()", "colon"),
        ("game.pile:deal(player)", "was given a player"),
        ("game.pile:deal(player.hand, 1.5)", "whole number"),
        ("top:to(game.discard, 'under')", "\"bottom\""),
        ("top:show(nil)", "needs a player"),
        ("game:finish(1)", "was given 1"),
        ("game:finish({ top })", "a list of players"),
        ("game:roll(0)", "sides"),
        ("player:choose { player.hand }", "a verb before"),
        ("player:choose { bid = 3 }", "the options of `bid` are 3"),
        ("player:pick('play', { {} })", "is a table"),
        ("player:pick('play', { a = top })", "named keys"),
        ("player:pick(player.hand)", "a verb first"),
        ("player:pick('say', { 'a\\nb' })", "one line"),
        ("player.score = 'ten'", "needs a number"),
        ("player:knows(top)", "only a strategy"),
        ("return 2", "not a player"),
        ("coroutine.yield()", "yields outside"),
        (
            "coroutine.wrap(function() player:pick('go', true) end)()",
            "inside a coroutine",
        ),
        (
            "table.sort({ 1, 2 }, function() player:pick('go', true) end)",
            "built-in function",
        ),
        ("print(game.discard:top().rank)", "give nil"),
        ("game.pile:where(print):top()", "plain list"),
        (
            "game.pile:where(function(card) return card.rank.x end)",
            "index number",
        ),
        ("player.hand = {}", "`hand` is a zone"),
        ("table.insert(player.hand, top)", "only `deal`"),
        ("player.hand[1] = top", "only `deal`"),
        ("top.rank += 1", "`rank` is printed"),
        ("top.zone = game.discard", "piece:to"),
        ("player.seat = 3", "`seat` cannot be changed"),
        ("game.square[1].number = 3", "cannot be changed"),
        ("setmetatable(game, {})", "protected"),
        (
            "game.later = function() return top end player:pick('go', true)",
            "cannot be copied",
        ),
    ];
    assert_faults(in_turn, "script-error", &cases);
}

#[test]
fn a_strategy_neither_peeks_nor_changes_anything() {
    let in_strategy = |body: &str| {
        format!(
            "local kept, count, memory = nil, 0, {{}} \
            function rules.setup(game) kept = game.pile[1] game.list = {{ {{}} }} end \
            rules.bots = {{ sly = function(game, player) local top = game.pile:top() {body} \
            return 1 end }}"
        )
    };
    let cases = [
        ("print(top.rank)", "reads `rank` of a hidden piece"),
        ("print(kept.rank)", "hidden piece"),
        ("print(top.fields)", "hidden piece"),
        ("print(rawget(top, 'rank'))", "hidden piece"),
        ("print(next(top))", "hidden piece"),
        ("print(table.clone(top))", "hidden piece"),
        ("for _ in top do end", "hidden piece"),
        ("print(`{top}`)", "hidden piece"),
        ("game.pile:sum('rank')", "hidden piece"),
        (
            "game.pile:where(function(card) return card.rank end)",
            "hidden piece",
        ),
        ("player.left:knows(top)", "its own"),
        ("top:to(player.hand)", "cannot move"),
        ("top:show()", "cannot show"),
        ("game.pile:shuffle()", "cannot shuffle"),
        ("game:roll(6)", "cannot throw"),
        ("game:finish(player)", "cannot finish"),
        ("player:pick('go', true)", "cannot ask"),
        ("player.score = 9", "cannot change a score"),
        ("game.note = 1", "cannot set a note"),
        ("game.list = 1", "cannot change a note"),
        ("game.list[1].x = 1", "changes nothing"),
        ("memory.x = 1", "changes nothing"),
        ("global = 1", "changes nothing"),
        ("count += 1", "changes `count`"),
        ("if top then return nil end", "returned nil"),
    ];
    assert_faults(in_strategy, "script-error", &cases);
}

#[test]
fn endless_work_ends() {
    let cases = [
        ("while true do end", "never ends"),
        (
            "while true do pcall(player.pick, player, 'go', true) end",
            "asks more than 2000 times",
        ),
        ("while true do player:choose {} end", "never ends"),
        (
            "while true do pcall(top.to, top, game.pile) end",
            "never ends",
        ),
        ("game.pile:deal(game.pile, math.huge)", "never ends"),
        ("while true do game:say(('x'):rep(400)) end", "never ends"),
        ("player:pick('bid', table.create(2e6, 1))", "100000 actions"),
        (
            "game.s = ('x'):rep(3e6) while true do game.s ..= game.s:rep(9) end",
            "256 MB",
        ),
        ("local function f() game.pile:where(f) end f()", "too deep"),
    ];
    assert_faults(in_turn, "limit-exceeded", &cases);
    let in_setup = |body: &str| format!("function rules.setup(game) {body} end");
    assert_faults(
        in_setup,
        "limit-exceeded",
        &[(
            "while true do game:pick_together('go', function() return true end) end",
            "`setup` asks",
        )],
    );
}

#[test]
fn a_note_is_not_taken_for_a_withheld_function() {
    let fault = fault(&in_turn("player.load = player.load + 1"));
    assert!(fault.starts_with("script-error 2: "), "{fault}");
    assert!(!fault.contains("a script has no"), "{fault}");
}
