//! Validates what a script's functions return. Each reader takes the value on top of the stack.

use std::rc::Rc;

use super::call::ActionNames;
use crate::diag::{Code, Finding, counted};
use crate::rules::Outcome;
use crate::rules::sandbox::{Stack, StackIndex, Type, Value};

const MAX_ACTIONS: usize = 100_000;
const MAX_ACTION_BYTES: usize = 1000;
const MAX_VIEW_CHARS: usize = 100_000;
/// Up to this many actions, comparing all pairs is faster than sorting.
const MAX_PAIRWISE_ACTIONS: usize = 16;

/// A valid answer, or a finding that has no location yet.
pub type Answer<T> = Result<T, Box<Finding>>;

pub fn script_error(message: impl Into<String>, hint: impl Into<String>) -> Box<Finding> {
    Finding::new(Code::ScriptError, message).hint(hint).into()
}

pub fn state(stack: &mut Stack) -> Answer<()> {
    match stack.last() {
        Value::Object(Type::Table, _) => Ok(()),
        other => Err(script_error(
            format!(
                "`setup` returned {}, which is not a state",
                other.describe()
            ),
            "return a table",
        )),
    }
}

/// Converts a seat from 1 to one from 0. `source` is as in "`turn` returned".
pub fn seat(answer: Value, players: usize, source: &str) -> Answer<usize> {
    match answer.number() {
        Some(seat)
            if (1..=players).contains(&(seat as usize)) && seat == (seat as usize) as f64 =>
        {
            Ok(seat as usize - 1)
        }
        _ => Err(script_error(
            format!(
                "{source} {}, which is out of the range of seats",
                answer.describe()
            ),
            format!("a seat is a whole number from 1 to the number of players, here {players}"),
        )),
    }
}

pub fn actions(stack: &mut Stack, names: &ActionNames, actions: &mut Vec<Rc<str>>) -> Answer<()> {
    const LIST: &str = "return a list of strings, such as { \"draw\", \"play 3\" }";
    let list = stack.top();
    if stack.type_of(list) != Type::Table {
        return Err(script_error(
            format!(
                "`actions` returned {}, which is not a list",
                stack.last().describe()
            ),
            LIST,
        ));
    }
    let count = stack.length(list);
    if count > MAX_ACTIONS {
        let finding = Finding::limit(format!(
            "`actions` returned more than {MAX_ACTIONS} actions"
        ));
        return Err(finding.hint("split the choice over several turns").into());
    }
    // Most names are cached. From the first that is not, each is pushed so that it can be added.
    actions.extend(stack.items(list).map_while(|item| names.find(item)));
    for place in actions.len() + 1..=count {
        stack.push_item(list, place);
        let Some(name) = names
            .find(stack.last())
            .or_else(|| names.add(stack, MAX_ACTION_BYTES))
        else {
            let hint = format!("{LIST}, each of 1 to {MAX_ACTION_BYTES} bytes of UTF-8");
            return Err(script_error(
                format!(
                    "`actions` returned {} as an action",
                    stack.last().describe()
                ),
                hint,
            ));
        };
        stack.set_top(list);
        actions.push(name);
    }
    if !stack.is_list(list) {
        return Err(script_error(
            "`actions` returned a table with gaps or named keys, which is not a list",
            LIST,
        ));
    }
    if count == 0 {
        let hint = "offer an action such as \"pass\", or let `result` end the game";
        return Err(script_error(
            "the game goes on with no legal action: `actions` returned an empty list",
            hint,
        ));
    }
    if let Some(name) = find_duplicate(actions) {
        let hint = format!("it is \"{name}\"; let two copies of a card give one action");
        return Err(script_error(
            "`actions` returned a repeated action name",
            hint,
        ));
    }
    Ok(())
}

fn find_duplicate(actions: &[Rc<str>]) -> Option<&str> {
    if actions.len() > MAX_PAIRWISE_ACTIONS {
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

pub struct GameResult {
    pub outcome: Outcome,
    pub scores: Option<Vec<f64>>,
}

pub fn result(stack: &mut Stack, players: usize) -> Answer<Option<GameResult>> {
    const FORMS: &str =
        "return nil while the game goes on, then { winner = seat } or { draw = true }";
    let result = stack.top();
    if !stack.last().is_truthy() {
        return Ok(None);
    }
    if stack.type_of(result) != Type::Table {
        return Err(script_error(
            format!("`result` returned {}", stack.last().describe()),
            FORMS,
        ));
    }
    let [draw, winner, scores] = ["draw", "winner", "scores"].map(|name| {
        stack.push_named(result, name);
        stack.top()
    });
    let outcome = match (stack.get(winner).is_truthy(), stack.get(draw).is_truthy()) {
        (true, false) => Outcome::Win(seat(
            stack.get(winner),
            players,
            "`result` gave the winner as",
        )?),
        (false, true) => Outcome::Draw,
        (true, true) => {
            return Err(script_error(
                "`result` returned both a winner and a draw",
                FORMS,
            ));
        }
        (false, false) => {
            return Err(script_error(
                "`result` returned neither a winner nor a draw",
                FORMS,
            ));
        }
    };
    let scores = read_scores(stack, scores, players)?;
    Ok(Some(GameResult { outcome, scores }))
}

fn read_scores(stack: &Stack, list: StackIndex, players: usize) -> Answer<Option<Vec<f64>>> {
    if !stack.get(list).is_truthy() {
        return Ok(None);
    }
    if stack.type_of(list) == Type::Table && stack.length(list) >= players {
        let finite = |score: Value| score.number().filter(|score| score.is_finite());
        if let Some(scores) = stack.items(list).take(players).map(finite).collect() {
            return Ok(Some(scores));
        }
    }
    Err(script_error(
        "`result` gave `scores` that are not a number for each seat",
        format!(
            "give a list of {}, or leave `scores` out",
            counted(players, "number")
        ),
    ))
}

pub fn rating(stack: &mut Stack) -> Answer<f64> {
    match stack.last() {
        Value::Number(rating) if !rating.is_nan() => Ok(rating),
        other => Err(script_error(
            format!("`rate` returned {}", other.describe()),
            "return a number for every legal action",
        )),
    }
}

pub fn view(stack: &mut Stack) -> Answer<String> {
    let answer = stack.last();
    let Some(text) = answer.text() else {
        let message = format!("`show` returned {}", answer.describe());
        return Err(script_error(message, "return a string"));
    };
    Ok(text.trim_end().chars().take(MAX_VIEW_CHARS).collect())
}
