//! Reads what a script's functions return, from the top of the stack, and says what is wrong with it.

use std::rc::Rc;

use super::call::Names;
use crate::diag::{Code, Finding, counted};
use crate::rules::Outcome;
use crate::rules::sandbox::{Stack, Type, Value};

const MOST_ACTIONS: usize = 100_000;
const LONGEST_ACTION: usize = 1000;
const LONGEST_VIEW: usize = 100_000;

/// The finding has yet to be placed.
pub type Reading<T> = Result<T, Box<Finding>>;

pub fn wrong(message: impl Into<String>, hint: impl Into<String>) -> Box<Finding> {
    Finding::new(Code::ScriptError, message).hint(hint).into()
}

pub fn state(stack: &mut Stack) -> Reading<()> {
    match stack.last() {
        Value::Object(Type::Table, _) => Ok(()),
        other => Err(wrong(
            format!(
                "`setup` returned {}, which is not a state",
                other.described()
            ),
            "return a table",
        )),
    }
}

/// `source` is as in "`turn` returned".
pub fn seat(answer: Value, players: usize, source: &str) -> Reading<usize> {
    match answer.number() {
        Some(seat)
            if (1..=players).contains(&(seat as usize)) && seat == (seat as usize) as f64 =>
        {
            Ok(seat as usize - 1)
        }
        _ => Err(wrong(
            format!(
                "{source} {}, which is out of the range of seats",
                answer.described()
            ),
            format!("a seat is a whole number from 1 to the number of players, here {players}"),
        )),
    }
}

pub fn actions(stack: &mut Stack, names: &Names, actions: &mut Vec<Rc<str>>) -> Reading<()> {
    const LIST: &str = "return a list of strings, such as { \"draw\", \"play 3\" }";
    let list = stack.top();
    if stack.type_of(list) != Type::Table {
        return Err(wrong(
            format!(
                "`actions` returned {}, which is not a list",
                stack.last().described()
            ),
            LIST,
        ));
    }
    let count = stack.length(list);
    if count > MOST_ACTIONS {
        let finding = Finding::limit(format!(
            "`actions` returned more than {MOST_ACTIONS} actions"
        ));
        return Err(finding.hint("split the choice over several turns").into());
    }
    actions.extend(stack.items(list).map_while(|item| names.find(item)));
    for place in actions.len() + 1..=count {
        stack.push_item(list, place);
        let Some(name) = names
            .find(stack.last())
            .or_else(|| names.add(stack, LONGEST_ACTION))
        else {
            let hint = format!("{LIST}, each of 1 to {LONGEST_ACTION} bytes of UTF-8");
            return Err(wrong(
                format!(
                    "`actions` returned {} as an action",
                    stack.last().described()
                ),
                hint,
            ));
        };
        stack.set_top(list);
        actions.push(name);
    }
    if !stack.is_list(list) {
        return Err(wrong(
            "`actions` returned a table with gaps or named keys, which is not a list",
            LIST,
        ));
    }
    if count == 0 {
        let hint = "offer an action such as \"pass\", or let `result` end the game";
        return Err(wrong(
            "the game goes on with no legal action: `actions` returned an empty list",
            hint,
        ));
    }
    repeated(actions).map_or(Ok(()), |name| {
        let hint = format!("it is \"{name}\"; let two copies of a card give one action");
        Err(wrong("`actions` returned a repeated action name", hint))
    })
}

fn repeated(actions: &[Rc<str>]) -> Option<&str> {
    if actions.len() > 16 {
        let mut sorted: Vec<&str> = actions.iter().map(|name| &**name).collect();
        sorted.sort_unstable();
        return sorted
            .windows(2)
            .find(|pair| pair[0] == pair[1])
            .map(|pair| pair[0]);
    }
    // Names mostly differ at their ends.
    let same = |a: &str, b: &str| {
        a.len() == b.len() && a.as_bytes().last() == b.as_bytes().last() && a == b
    };
    (1..actions.len())
        .find(|at| actions[..*at].iter().any(|name| same(name, &actions[*at])))
        .map(|at| &*actions[at])
}

pub struct Ending {
    pub outcome: Outcome,
    pub scores: Option<Vec<f64>>,
}

pub fn result(stack: &mut Stack, players: usize) -> Reading<Option<Ending>> {
    const FORMS: &str =
        "return nil while the game goes on, then { winner = seat } or { draw = true }";
    let result = stack.top();
    if !stack.last().is_true() {
        return Ok(None);
    }
    if stack.type_of(result) != Type::Table {
        return Err(wrong(
            format!("`result` returned {}", stack.last().described()),
            FORMS,
        ));
    }
    let [draw, winner, scores] = ["draw", "winner", "scores"].map(|name| {
        stack.push_named(result, name);
        stack.top()
    });
    let outcome = match (stack.get(winner).is_true(), stack.get(draw).is_true()) {
        (true, false) => Outcome::Win(seat(
            stack.get(winner),
            players,
            "`result` gave the winner as",
        )?),
        (false, true) => Outcome::Draw,
        (true, true) => return Err(wrong("`result` returned both a winner and a draw", FORMS)),
        (false, false) => {
            return Err(wrong(
                "`result` returned neither a winner nor a draw",
                FORMS,
            ));
        }
    };
    if !stack.get(scores).is_true() {
        return Ok(Some(Ending {
            outcome,
            scores: None,
        }));
    }
    let score = |score: Value| score.number().filter(|score| score.is_finite());
    let is_long_enough = stack.type_of(scores) == Type::Table && stack.length(scores) >= players;
    let scores = is_long_enough
        .then(|| stack.items(scores).take(players).map(score).collect())
        .flatten();
    let hint = || {
        format!(
            "give a list of {}, or leave `scores` out",
            counted(players, "number")
        )
    };
    let scores = scores.ok_or_else(|| {
        wrong(
            "`result` gave `scores` that are not a number for each seat",
            hint(),
        )
    })?;
    Ok(Some(Ending {
        outcome,
        scores: Some(scores),
    }))
}

pub fn rating(stack: &mut Stack) -> Reading<f64> {
    let answer = stack.last();
    answer
        .number()
        .filter(|rating| !rating.is_nan())
        .ok_or_else(|| {
            wrong(
                format!("`rate` returned {}", answer.described()),
                "return a number for every legal action",
            )
        })
}

pub fn view(stack: &mut Stack) -> Reading<String> {
    let answer = stack.last();
    let text = answer
        .text()
        .map(|text| text.trim_end().chars().take(LONGEST_VIEW).collect());
    text.ok_or_else(|| {
        wrong(
            format!("`show` returned {}", answer.described()),
            "return a string",
        )
    })
}
