//! Reads what a script's functions return, and says what is wrong with it.

use std::rc::Rc;

use super::fault::shortened;
use super::vm::Answer;
use crate::diag::{Code, Finding, counted};
use crate::rules::Outcome;

const MOST_ACTIONS: usize = 100_000;
const LONGEST_ACTION: usize = 1000;
const LONGEST_VIEW: usize = 100_000;

/// The finding has yet to be placed.
pub type Reading<T> = Result<T, Box<Finding>>;

pub fn wrong(message: impl Into<String>, hint: impl Into<String>) -> Box<Finding> {
    Finding::new(Code::ScriptError, message).hint(hint).into()
}

fn described(answer: &Answer) -> String {
    match (answer.number(), answer.text(), answer.type_name()) {
        (Some(number), ..) => number.to_string(),
        (_, Some(text), _) => format!("\"{}\"", shortened(&text)),
        (.., "nil") => "nil".into(),
        (.., other) => format!("a {other}"),
    }
}

pub fn state(answer: &Answer) -> Reading<()> {
    match answer.type_name() {
        "table" => Ok(()),
        _ => Err(wrong(format!("`setup` returned {}, which is not a state", described(answer)), "return a table")),
    }
}

/// `source` is as in "`turn` returned".
pub fn seat(answer: &Answer, players: usize, source: &str) -> Reading<usize> {
    match answer.number() {
        Some(seat) if (1..=players).contains(&(seat as usize)) && seat == (seat as usize) as f64 => {
            Ok(seat as usize - 1)
        }
        _ => Err(wrong(
            format!("{source} {}, which is out of the range of seats", described(answer)),
            format!("a seat is a whole number from 1 to the number of players, here {players}"),
        )),
    }
}

pub fn actions(answer: &Answer, actions: &mut Vec<Rc<str>>) -> Reading<()> {
    const LIST: &str = "return a list of strings, such as { \"draw\", \"play 3\" }";
    let Some(count) = answer.length() else {
        return Err(wrong(format!("`actions` returned {}, which is not a list", described(answer)), LIST));
    };
    if count > MOST_ACTIONS {
        let finding = Finding::limit(format!("`actions` returned more than {MOST_ACTIONS} actions"));
        return Err(finding.hint("split the choice over several turns").into());
    }
    for index in 1..=count {
        let item = answer.item(index);
        let Some(name) = item.name(LONGEST_ACTION) else {
            let hint = format!("{LIST}, each of 1 to {LONGEST_ACTION} bytes of UTF-8");
            return Err(wrong(format!("`actions` returned {} as an action", described(&item)), hint));
        };
        actions.push(name);
    }
    if !answer.is_list() {
        return Err(wrong("`actions` returned a table with gaps or named keys, which is not a list", LIST));
    }
    if count == 0 {
        let hint = "offer an action such as \"pass\", or let `result` end the game";
        return Err(wrong("the game goes on with no legal action: `actions` returned an empty list", hint));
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
        return sorted.windows(2).find(|pair| pair[0] == pair[1]).map(|pair| pair[0]);
    }
    // Names mostly differ at their ends.
    let same = |a: &str, b: &str| a.len() == b.len() && a.as_bytes().last() == b.as_bytes().last() && a == b;
    (1..actions.len()).find(|at| actions[..*at].iter().any(|name| same(name, &actions[*at]))).map(|at| &*actions[at])
}

pub struct Ending {
    pub outcome: Outcome,
    pub scores: Option<Vec<f64>>,
}

pub fn result(answer: &Answer, players: usize) -> Reading<Option<Ending>> {
    const FORMS: &str = "return nil while the game goes on, then { winner = seat } or { draw = true }";
    if !answer.is_true() {
        return Ok(None);
    }
    if answer.length().is_none() {
        return Err(wrong(format!("`result` returned {}", described(answer)), FORMS));
    }
    let is_draw = answer.field(c"draw").is_true();
    let winner = answer.field(c"winner");
    let outcome = match (winner.is_true(), is_draw) {
        (true, false) => Outcome::Win(seat(&winner, players, "`result` gave the winner as")?),
        (false, true) => Outcome::Draw,
        (true, true) => return Err(wrong("`result` returned both a winner and a draw", FORMS)),
        (false, false) => return Err(wrong("`result` returned neither a winner nor a draw", FORMS)),
    };
    let scores = answer.field(c"scores");
    if !scores.is_true() {
        return Ok(Some(Ending { outcome, scores: None }));
    }
    let score = |seat| scores.item(seat).number().filter(|score| score.is_finite());
    let scores = scores.length().filter(|length| *length >= players).and_then(|_| (1..=players).map(score).collect());
    let hint = || format!("give a list of {}, or leave `scores` out", counted(players, "number"));
    let scores = scores.ok_or_else(|| wrong("`result` gave `scores` that are not a number for each seat", hint()))?;
    Ok(Some(Ending { outcome, scores: Some(scores) }))
}

pub fn rating(answer: &Answer) -> Reading<f64> {
    answer.number().filter(|rating| !rating.is_nan()).ok_or_else(|| {
        wrong(format!("`rate` returned {}", described(answer)), "return a number for every legal action")
    })
}

pub fn view(answer: &Answer) -> Reading<String> {
    let text = answer.text().map(|text| text.trim_end().chars().take(LONGEST_VIEW).collect());
    text.ok_or_else(|| wrong(format!("`show` returned {}", described(answer)), "return a string"))
}
