//! `[playtest.questions]`: what a game's own notes say at its end, over many games.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::figures::{Estimate, mean_of, percent, quantile, tenths};
use super::report::{interval, rounded};
use crate::game::Game;
use crate::rules::{Item, View, join_with_and};

/// Numbers are counted in hundredths, so that the order of the games changes no sum.
const SCALE: f64 = 100.0;
/// How many of the commonest words are told, and given as JSON.
const MAX_TOLD: usize = 3;
const MAX_LISTED: usize = 20;
const MAX_CHARS: usize = 60;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Answer {
    Flag(bool),
    Number(i64),
    Words(String),
}

/// One question, and the number of finished games that gave each answer.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Answers {
    note: String,
    pub question: String,
    games: u64,
    counts: BTreeMap<Answer, u64>,
}

/// What the answers come to. It follows the kind that the first of them has.
enum Summary<'a> {
    Unanswered,
    Share(Estimate),
    Amount {
        mean: Estimate,
        ranks: [f64; 3],
    },
    /// The commonest first.
    Ranking(Vec<(&'a str, Estimate)>),
}

/// Counts a finished game's answers. `view` is the referee's.
pub fn add_game(all: &mut Vec<Answers>, game: &Game, view: &View) {
    if all.is_empty() {
        all.extend(
            game.playtest
                .questions
                .iter()
                .map(|(note, question)| Answers {
                    note: note.clone(),
                    question: question.clone(),
                    ..Answers::default()
                }),
        );
    }
    for answers in all {
        answers.games += 1;
        let mut notes = view.notes.iter();
        let note = notes.find(|note| note.on == Item::Nothing && *note.name == answers.note);
        if let Some(answer) = note.and_then(|note| read(&note.value, game)) {
            *answers.counts.entry(answer).or_default() += 1;
        }
    }
}

fn read(item: &Item, game: &Game) -> Option<Answer> {
    Some(match item {
        Item::Flag(flag) => Answer::Flag(*flag),
        Item::Number(number) => Answer::Number((number * SCALE).round() as i64),
        Item::Text(text) => Answer::Words(text.chars().take(MAX_CHARS).collect()),
        Item::Seat(seat) => Answer::Words(format!("Player {}", seat + 1)),
        _ => {
            let piece = item.piece()?;
            Answer::Words(game.components[piece.component].row_name(piece.row))
        }
    })
}

pub fn merge(all: &mut Vec<Answers>, more: Vec<Answers>) {
    if all.is_empty() {
        *all = more;
        return;
    }
    for (answers, more) in all.iter_mut().zip(more) {
        answers.games += more.games;
        for (answer, count) in more.counts {
            *answers.counts.entry(answer).or_default() += count;
        }
    }
}

impl Answers {
    fn summary(&self) -> Summary<'_> {
        let share = |count: u64| Estimate::share(count, self.games);
        let mut bins = Vec::new();
        let mut words = Vec::new();
        let has_only_flags = self
            .counts
            .keys()
            .all(|answer| matches!(answer, Answer::Flag(_)));
        for (answer, count) in &self.counts {
            match answer {
                // A note may start as `false`, for nothing yet.
                Answer::Flag(false) if !has_only_flags => {}
                Answer::Flag(_) => {
                    let yes = self.counts.get(&Answer::Flag(true));
                    return Summary::Share(share(yes.copied().unwrap_or(0)));
                }
                Answer::Number(number) => bins.push((*number as f64 / SCALE, *count)),
                Answer::Words(text) => words.push((text.as_str(), share(*count))),
            }
        }
        if let Some(mut mean) = mean_of(&bins) {
            // Unlike a length, a note may be negative.
            mean.low = 2.0 * mean.value - mean.high;
            let ranks = [5, 50, 95].map(|rank| quantile(&bins, rank).unwrap_or_default());
            return Summary::Amount { mean, ranks };
        }
        words.sort_by(|a, b| b.1.value.total_cmp(&a.1.value));
        if words.is_empty() {
            Summary::Unanswered
        } else {
            Summary::Ranking(words)
        }
    }

    /// The answer, as a clause that starts in lower case.
    pub fn in_words(&self) -> String {
        match self.summary() {
            Summary::Unanswered => format!(
                "no game ended with the note `{}` set to a number, words, a piece, a player or `true`",
                self.note
            ),
            Summary::Share(share) => format!("in {} of games", share.in_per_cent()),
            Summary::Amount { mean, ranks } => {
                let [low, median, high] = ranks.map(tenths);
                let mut text = format!(
                    "{median} in a typical game, and {low} to {high} in nine games out of ten"
                );
                if mean.high.is_finite() {
                    let [mean, least, most] = [mean.value, mean.low, mean.high].map(tenths);
                    text += &format!(". The mean is {mean} ({least} to {most})");
                }
                let numbers = self
                    .counts
                    .iter()
                    .filter(|(answer, _)| matches!(answer, Answer::Number(_)));
                let set: u64 = numbers.map(|(_, count)| count).sum();
                if set < self.games {
                    let share = percent(set as f64 / self.games as f64);
                    text += &format!(". That is of the {share} of games that set the note");
                }
                text
            }
            Summary::Ranking(ranking) => {
                let (name, share) = ranking[0];
                let mut text = format!("{name}, in {} of games", share.in_per_cent());
                let next = &ranking[1..ranking.len().min(MAX_TOLD)];
                if let Some((_, second)) = next.first() {
                    let told = |(name, share): &(&str, Estimate)| {
                        format!("{name} in {}", percent(share.value))
                    };
                    text += &format!("; then {}", join_with_and(next.iter().map(told)));
                    if !share.is_above(*second) {
                        text += ". These games cannot tell the first two apart";
                    }
                }
                text
            }
        }
    }

    pub fn to_json(&self) -> Value {
        let mut object = json!({"note": self.note, "question": self.question, "games": self.games});
        match self.summary() {
            Summary::Unanswered => {}
            Summary::Share(share) => {
                object["share"] = rounded(share.value).into();
                object["interval"] = json!(interval(share));
            }
            Summary::Amount { mean, ranks } => {
                object["mean"] = rounded(mean.value).into();
                object["interval"] = json!(interval(mean));
                for (key, value) in ["p5", "median", "p95"].into_iter().zip(ranks) {
                    object[key] = value.into();
                }
            }
            Summary::Ranking(ranking) => {
                let entry = |(name, share): &(&str, Estimate)| {
                    let value = rounded(share.value);
                    json!({"name": name, "share": value, "interval": interval(*share)})
                };
                object["commonest"] = ranking.iter().take(MAX_LISTED).map(entry).collect();
            }
        }
        object
    }
}
