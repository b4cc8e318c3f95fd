use super::*;
use crate::diag::{Code, Finding, Source};
use crate::rules::{Playable, Rng, Searchable, Stream, Viewable, Viewer};

const GAME: &str =
    "deck.cards.cards = [{ name = 'Imp', 'Hit Points' = 2, count = 2 }, { name = 'Elf' }]
    rules = { script = 'rules.luau', bonus = { size = 3 } }";

/// `code` starts on line 2, and replaces the functions of `M` that it cares about.
fn script(code: &str) -> Result<Script> {
    let defaults = "local M = { setup = function() return {} end, turn = function() return 1 end, \
        actions = function() return { 'go', 'stay' } end, apply = function() end, \
        result = function() end }";
    Script::new(
        &crate::testing::game_from_text(GAME, &[]).unwrap(),
        Program::compile(Source::new(
            "rules.luau",
            format!("{defaults}\n{code}\nreturn M"),
        ))?,
    )
}

fn rng(game: u64) -> Rng {
    Rng::new(1, game, Stream::Chance)
}

fn shown(engine: &ScriptEngine, state: &call::State) -> String {
    let view = engine.show(state, Viewer::Seat(0)).unwrap().unwrap();
    view.spans()
        .map(|(_, text)| text)
        .collect::<String>()
        .trim_end()
        .into()
}

/// What the body of a `setup` returns, as text.
fn value_of(body: &str) -> String {
    let code = format!(
        "local function value(game, rng) {body} end
        function M.setup(game, _, rng) return {{ tostring(value(game, rng)) }} end
        function M.show(state) return state[1] end"
    );
    let script = script(&code).unwrap();
    let engine = script.engine().unwrap();
    shown(&engine, &engine.setup(2, &mut rng(0)).unwrap())
}

/// The first finding of an audited turn.
#[track_caller]
fn fault(code: &str) -> Finding {
    let turn = || {
        let script = script(code)?;
        let engine = script.engine()?;
        let mut actions = Vec::new();
        let mut state = engine.setup(2, &mut rng(0))?;
        engine.result(&state)?;
        engine.turn(&state)?;
        engine.actions(&state, &mut actions)?;
        engine.audit(&state, &actions, &mut rng(1))?;
        engine.apply(&mut state, &actions[0], &mut rng(2))
    };
    turn().expect_err(code).into_iter().next().unwrap()
}

#[track_caller]
fn assert_fault(code: &str, kind: Code, words: &str) {
    let finding = fault(code);
    let text = format!(
        "{} {}",
        finding.message,
        finding.hint.as_deref().unwrap_or_default()
    );
    assert!(
        finding.code == kind && text.contains(words),
        "{code}: {:?} {text}",
        finding.code
    );
    assert_eq!(finding.at.unwrap().to_string(), "rules.luau:2", "{code}");
}

#[test]
fn setup_sees_the_options_and_a_table_for_each_copy() {
    let body = "local a, b, c = unpack(game.pieces.cards)
        return `{#game.pieces.cards} {a == b} {b['Hit Points']} {b.hit_points} {c.name} \
        {game.rules.bonus.size}`";
    assert_eq!(value_of(body), "3 false 2 2 Elf 3");
}

#[test]
fn chance_is_fixed_for_good() {
    let mut expected = [1, 2, 3, 4, 5, 6];
    let mut stream = rng(0);
    stream.shuffle(&mut expected);
    let roll = 10 + ((u128::from(stream.next_u64()) * 11) >> 64);
    let body = "return table.concat(rng:shuffle({ 1, 2, 3, 4, 5, 6 })) .. ' ' .. rng:int(10, 20)";
    assert_eq!(
        value_of(body),
        format!("{} {roll}", expected.map(|item| item.to_string()).concat())
    );
    assert_eq!(
        value_of("math.randomseed(7) return math.random(1e9)"),
        value_of("return rng:int(1, 1e9)")
    );
}

#[test]
fn every_kind_of_loop_visits_keys_in_one_order() {
    let fill = "local a, b, c, text = {}, {}, {}, ''
        local t = { [c] = 9, [a] = 7, [b] = 8, pear = 5, apple = 4, [true] = 6, 2, [10] = 3, \
        [-1] = 1 }";
    for each in [
        "for _, v in t do",
        "for _, v in pairs(t) do",
        "for _, v in next, t do",
    ] {
        assert_eq!(
            value_of(&format!("{fill} {each} text ..= v end return text")),
            "123456789",
            "{each}"
        );
    }
    let by_hand =
        "local k, v = next(t) while k do text ..= v t[k] = nil k, v = next(t, k) end return text";
    assert_eq!(value_of(&format!("{fill} {by_hand}")), "123456789");
    assert_eq!(
        value_of(&format!(
            "{fill} for _, v in t do text ..= v t.pear = nil end return text"
        )),
        "12346789"
    );
    let own = "local t = setmetatable({}, { __iter = function() return ipairs({ 4, 5 }) end }) \
        local sum = 0";
    assert_eq!(
        value_of(&format!(
            "{own} for _, v in t do sum += v end for _ in pairs(t) do sum = 0 end return sum"
        )),
        "9"
    );
}

#[test]
fn nothing_passes_between_games_or_from_a_copy() {
    let code = "local count, seen, frozen = 0, {}, table.freeze({ inner = {} })
        local function bump() count += 1 end
        function M.setup(game) return { deck = game.pieces.cards } end
        function M.apply(state)
            bump() global = (global or 0) + 1 _G.other = (_G.other or 0) + 1 \
            M.calls = (M.calls or 0) + 1
            table.insert(seen, 1) table.insert(frozen.inner, 1) table.remove(state.deck)
        end
        function M.show(state)
            return `{count} {global} {other} {M.calls} {#seen} {#frozen.inner} {#state.deck} | \
            { {} } {math.random()}`
        end";
    let script = script(code).unwrap();
    let engine = script.engine().unwrap();
    let go = "go".into();
    let play = |looks_ahead: bool| {
        let mut state = engine.setup(2, &mut rng(0)).unwrap();
        for _ in 0..2 {
            if looks_ahead {
                engine
                    .apply(&mut engine.copy(&state).unwrap(), &go, &mut rng(5))
                    .unwrap();
            }
            engine.apply(&mut state, &go, &mut rng(0)).unwrap();
        }
        shown(&engine, &state)
    };
    let first = play(false);
    assert!(
        first.starts_with("2 2 2 2 2 2 1 | table: ") && !first.contains("0x"),
        "{first}"
    );
    assert_eq!([play(true), play(false)], [first.as_str(); 2]);
}

#[test]
fn a_copy_keeps_shared_parts_cycles_keys_and_metatables() {
    let code = "local Class, cards = {}, { { 1 }, { 2 }, { 3 } }
        Class.__index = Class
        function Class:sum() local text = '' for card, \
        n in self.marks do text ..= card[1] + n end return text end
        function M.setup()
            local state = { top = cards[2], marks = \
            { [cards[3]] = 1, [cards[1]] = 1, [cards[2]] = 1 }, act = M.turn }
            for _ = 1, 100000 do state.chain = { state.chain } end
            state.self = state
            return setmetatable(state, Class)
        end
        function M.show(s) return `{s.self == s} {s.top == cards[2]} {s.marks[s.top]} {s:sum()} \
        {s.act()}` end";
    let script = script(code).unwrap();
    let engine = script.engine().unwrap();
    let copy = engine.copy(&engine.setup(2, &mut rng(0)).unwrap()).unwrap();
    assert_eq!(shown(&engine, &copy), "true true 1 234 1");
}

#[test]
fn a_script_reaches_only_these_names() {
    let names = "os io require dofile loadfile load loadstring debug package getfenv setfenv \
        collectgarbage gcinfo newproxy";
    for name in names.split(' ') {
        assert_eq!(value_of(&format!("return {name}")), "nil", "{name}");
    }
    assert_fault("os.time()", Code::ScriptError, "a script has no `os`");
    assert_fault("string.rep = nil", Code::ScriptError, "readonly");
    assert_fault(
        "getmetatable('').__index = {}",
        Code::ScriptError,
        "readonly",
    );
    assert_fault("setmetatable(_G, {})", Code::ScriptError, "protected");
    assert_fault(
        "setmetatable({}, { __mode = 'k' })",
        Code::ScriptError,
        "weak table",
    );
}

#[test]
fn no_table_is_weak_however_its_metatable_is_made() {
    for key in ["'__' .. 'mode'", "('__MODE'):lower()", "'__MODE'"] {
        let body = format!(
            "local late, count = {{}}, 0
            local before, after = setmetatable({{}}, {{ [{key}] = 'kv' }}), setmetatable({{}}, late)
            late[{key}] = 'kv'
            for i = 1, 20000 do before[{{ i }}], after[{{ i }}] = {{}}, {{}} end
            for _ in before do count += 1 end
            for _ in after do count += 1 end
            return count"
        );
        assert_eq!(value_of(&body), "40000", "{key}");
    }
    let kept = "function M.setup() local late = {} local state = setmetatable({}, late) \
        late['__' .. 'mode'] = 'k' return state end";
    assert!(fault(kept).message.contains("weak table"));
}

#[test]
fn a_copy_counts_its_work_and_looks_through_each_frozen_table_once() {
    let code = "function M.setup()
        local shared, holders, chain = table.create(100000, 1), {}, table.freeze({ {} })
        shared[100000] = {}
        table.freeze(shared)
        for i = 1, 3000 do holders[i] = table.freeze({ shared }) end
        for i = 1, 15 do chain = table.freeze(table.create(100, chain)) end
        return { holders, chain }
    end";
    let script = script(code).unwrap();
    let engine = script.engine().unwrap();
    let state = engine.setup(2, &mut rng(0)).unwrap();
    let before = engine.vm.host().work();
    engine.copy(&engine.copy(&state).unwrap()).unwrap();
    assert!((100_000..300_000).contains(&(engine.vm.host().work() - before)));
}

#[test]
fn a_loop_may_have_a_block_in_its_header() {
    let body = "local n = 0 for i in function() do n += 1 end \
        return if n < 4 then n else nil end do end return n";
    assert_eq!(value_of(body), "4");
}

#[test]
fn endless_work_ends_wherever_it_hides() {
    for code in [
        "while true do end",
        "while true do pcall(function() while true do end end) end",
        "xpcall(function() while true do end end, function() while true do end end)",
        "while true do coroutine.resume(coroutine.create(function() repeat until false end)) end",
        "local _ = setmetatable({}, { __index = function() while true do end end }).x",
        "table.sort({ 1, 2, 3 }, function() while true do end end)",
        "string.find(('a'):rep(60), ('a?'):rep(60) .. 'b')",
        "string.find(('a'):rep(1e7), ('a'):rep(1e6) .. 'b', 1, true)",
        "table.move({}, 1, 2e9, 2)",
        "local a, b = ('a'):rep(1e7), ('a'):rep(1e7) .. 'b' while a < b do end",
    ] {
        assert_fault(
            &format!("function M.apply() {code} end"),
            Code::LimitExceeded,
            "`apply` takes too many steps",
        );
    }
    assert_fault(
        "while true do end",
        Code::LimitExceeded,
        "the script takes too many steps",
    );
}

#[test]
fn runaway_memory_and_recursion_end() {
    for code in [
        "local s = ('x'):rep(3e6) while true do s ..= s .. s .. s .. s .. s .. s .. s .. s .. s \
        end",
        "while true do pcall(string.rep, 'x', 3e8) end",
        "table.create(6e7)",
    ] {
        assert_fault(code, Code::LimitExceeded, "256 MB");
    }
    assert_fault(
        "local function f() return 1 + f() end f()",
        Code::LimitExceeded,
        "too deep",
    );
    assert_fault(
        "local function f() ('x'):gsub('x', f) end f()",
        Code::LimitExceeded,
        "too deep",
    );
    for (open, close) in [
        ("(", ")"),
        ("{", "}"),
        ("function() return ", " end"),
        ("- ", ""),
        ("", "+1"),
        ("", ".a"),
    ] {
        let code = format!(
            "local x = {}M{}",
            open.repeat(100_000),
            close.repeat(100_000)
        );
        assert_fault(&code, Code::ScriptError, "not valid Luau");
    }
}

#[test]
fn a_runaway_game_leaves_room_for_the_next() {
    let script = script(
        "kept = {} function M.apply() while true do table.insert(kept, table.create(1e6)) end end",
    )
    .unwrap();
    let engine = script.engine().unwrap();
    for _ in 0..2 {
        let mut state = engine.setup(2, &mut rng(0)).unwrap();
        assert!(engine.apply(&mut state, &"go".into(), &mut rng(0)).is_err());
    }
}

#[test]
fn wrong_answers_are_named_at_their_function() {
    for (name, answer, words) in [
        ("setup", "nil", "not a state"),
        (
            "setup",
            "{ function() return argument end }",
            "cannot be copied",
        ),
        ("turn", "0", "from 1 to"),
        ("turn", "3", "`turn` returned 3"),
        ("turn", "1.5", "`turn` returned 1.5"),
        ("actions", "{}", "no legal action"),
        ("actions", "{ 'a', 'b', 'a' }", "repeated action name"),
        (
            "actions",
            "string.split('a b c d e f g h i j k l m n o p q c', ' ')",
            "it is \"c\"",
        ),
        ("actions", "{ 1 }", "1 as an action"),
        ("actions", "{ '\\xff' }", "UTF-8"),
        ("actions", "{ draw = true }", "not a list"),
        (
            "actions",
            "{ tostring(math.random()) }",
            "different answers",
        ),
        ("result", "{ winner = 0 }", "out of the range"),
        ("result", "{}", "neither"),
        ("result", "{ winner = 1, draw = true }", "both"),
        ("result", "{ winner = 1, scores = { 1 } }", "each seat"),
        ("rate", "0 / 0", "`rate` returned NaN"),
        ("show", "{}", "`show` returned a table"),
    ] {
        assert_fault(
            &format!("function M.{name}(argument) return {answer} end"),
            Code::ScriptError,
            words,
        );
    }
}

#[test]
fn a_redeal_may_not_change_what_the_mover_can_do() {
    let redeal = "function M.redeal(state) state.dealt = true end\n";
    for (name, answer, words) in [
        (
            "actions",
            "{ if state.dealt then 'a' else 'b' }",
            "\"b\" is no longer legal",
        ),
        ("turn", "if state.dealt then 1 else 2", "whose turn"),
        ("result", "state.dealt and { draw = true }", "ends the game"),
    ] {
        assert_fault(
            &format!("{redeal}function M.{name}(state) return {answer} end"),
            Code::ScriptError,
            words,
        );
    }
}

#[test]
fn errors_have_their_line() {
    for (code, words) in [
        ("local = 1", "not valid Luau"),
        (
            "function M.apply(state) return state.a.b end",
            "the action was",
        ),
        (
            "function M.apply() print('seen', 1) error({}) end",
            "seen 1",
        ),
        ("function M.apply() error('bare', 0) end", "bare"),
        ("function M.apply(_, _, rng) rng.int(1, 6) end", "colon"),
        (
            "function M.apply(_, _, rng) rng:int(1, 0) end",
            "empty list",
        ),
        ("function M.apply() string.find() end", "'find'"),
        (
            "function M.apply() for _ in nil do end end",
            "iterate over a nil",
        ),
    ] {
        assert_fault(code, Code::ScriptError, words);
    }
    assert_eq!(
        fault("M.action, M.actions = M.actions, nil").hint.unwrap(),
        "rename `action`"
    );
}
