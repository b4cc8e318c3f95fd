//! `--vary`: the combinations to play, how they rank, and which of their differences are more than
//! noise.

use std::cmp::Ordering;
use std::str::FromStr;

use super::experiment::Run;
use super::figures::{Estimate, Z_95};
use super::record::{settings_json, toml_key, toml_text};
use super::study::Trial;
use super::tally::Tally;
use crate::diag::{Finding, Location, Result};
use crate::game::{Game, Setting};

const MAX_COMBINATIONS: usize = 1000;

/// One key, and the values to try for it.
#[derive(Clone, Debug)]
pub struct Axis(Vec<Setting>);

impl Axis {
    pub fn values(&self) -> &[Setting] {
        &self.0
    }

    pub fn into_values(self) -> Vec<Setting> {
        self.0
    }
}

impl FromStr for Axis {
    type Err = String;

    fn from_str(text: &str) -> std::result::Result<Axis, String> {
        let usage = || "write it as path=a,b, such as rules.hand_size=5,6".to_owned();
        let Setting { path, value } = text.parse().map_err(|_| usage())?;
        let mut depth = 0;
        let mut quote = None;
        let mut is_escaped = false;
        let mut before = ' ';
        // Commas inside a list, a table or quotes belong to the value.
        let separates = |c: char| {
            match (quote, c) {
                (Some(open), _) if c == open && !is_escaped => quote = None,
                // After a letter it is an apostrophe, or inches.
                (None, '"' | '\'') if !before.is_alphanumeric() => quote = Some(c),
                (None, '[' | '{') => depth += 1,
                (None, ']' | '}') => depth -= 1,
                _ => {}
            }
            before = c;
            is_escaped = quote == Some('"') && c == '\\' && !is_escaped;
            c == ',' && depth == 0 && quote.is_none()
        };
        let mut values: Vec<Setting> = Vec::new();
        for value in value.split(separates).map(str::trim) {
            if value.is_empty() {
                return Err(usage());
            }
            let setting = Setting::new(&path, value);
            // One too many is enough for `combinations` to refuse them.
            if values.len() <= MAX_COMBINATIONS && !values.contains(&setting) {
                values.push(setting);
            }
        }
        Ok(Axis(values))
    }
}

/// Every combination, the last axis changing fastest; one empty combination if nothing varies.
pub fn combinations(axes: &[Axis]) -> Result<Vec<Vec<Setting>>> {
    let at = Location::file_named("--vary");
    let total = axes
        .iter()
        .fold(1usize, |total, axis| total.saturating_mul(axis.0.len()));
    if total > MAX_COMBINATIONS {
        let message = format!("these values make more than {MAX_COMBINATIONS} combinations");
        return Err(Finding::limit(message)
            .at(&at)
            .hint("vary fewer keys at a time")
            .into());
    }
    let mut all = vec![Vec::<Setting>::new()];
    for Axis(values) in axes {
        let path = &values[0].path;
        if all[0].iter().any(|earlier| earlier.path == *path) {
            let hint = format!("give all its values at once, as in --vary {path}=a,b");
            return Err(Finding::invalid(format!("`{path}` is varied twice"))
                .at(&at)
                .hint(hint)
                .into());
        }
        let extend = |settings: &Vec<_>| {
            values
                .iter()
                .map(|value| [settings, &[value.clone()][..]].concat())
                .collect::<Vec<_>>()
        };
        all = all.iter().flat_map(extend).collect();
    }
    Ok(all)
}

/// What a trial is ranked by. Each is a mean over its numbers of players, and less is better.
pub struct Score {
    miss: f64,
    /// The share of unfinished games, and the gaps between seats and between sides.
    imperfection: f64,
    /// How far the share of games won is from the middle of its target.
    off_centre: f64,
}

impl Score {
    pub fn of(trial: &Trial) -> Score {
        let mean = |measure: fn(&Run) -> f64| {
            trial.plain_runs().map(measure).sum::<f64>() / trial.runs.len() as f64
        };
        Score {
            miss: mean(Run::total_miss),
            imperfection: mean(|run| {
                let side_gap = run.tally.side_gap().unwrap_or_default().value;
                run.tally.share(run.tally.unfinished).value + run.tally.seat_gap().value + side_gap
            }),
            off_centre: mean(|run| {
                let [least, most] = run.targets.win_rate.unwrap_or([0.0, 1.0]);
                (run.tally.share(run.tally.won()).value - (least + most) / 2.0).abs()
            }),
        }
    }

    /// The nearer to the targets comes first, and among equals the surer to end and fairer. A game
    /// that everyone can lose is best won neither always nor never, even with no `win_rate`.
    pub fn compare(&self, other: &Score, can_be_lost: bool) -> Ordering {
        let tie_break =
            |score: &Score| score.imperfection + if can_be_lost { score.off_centre } else { 0.0 };
        self.miss
            .total_cmp(&other.miss)
            .then(tie_break(self).total_cmp(&tie_break(other)))
    }
}

/// How `trial` differs from `best` by more than noise: where, for some number of players, their
/// intervals do not meet.
pub fn differences(trial: &Trial, best: &Trial) -> Vec<&'static str> {
    type Measure = fn(&Tally) -> Option<Estimate>;
    let measures: [(Measure, [&str; 3]); 8] = [
        (
            |tally| Some(tally.estimate(|own| own.draws, Z_95)),
            [
                "has more draws",
                "has fewer draws",
                "has more or fewer draws",
            ],
        ),
        (
            |tally| Some(tally.estimate(|own| own.lost, Z_95)),
            ["is harder", "is easier", "is harder or easier"],
        ),
        (
            |tally| Some(tally.estimate(|own| own.stranded, Z_95)),
            [
                "strands more players",
                "strands fewer players",
                "strands more or fewer players",
            ],
        ),
        (
            |tally| Some(tally.estimate(|own| own.unfinished, Z_95)),
            [
                "ends less often",
                "ends more often",
                "ends more or less often",
            ],
        ),
        (
            |tally| Some(tally.seat_gap()),
            ["is less fair", "is fairer", "is more or less fair"],
        ),
        (
            Tally::side_gap,
            [
                "has less even sides",
                "has more even sides",
                "has more or less even sides",
            ],
        ),
        (
            |tally| tally.length(Tally::mean_turns, Z_95),
            ["is longer", "is shorter", "is longer or shorter"],
        ),
        (
            |tally| tally.length(|own| own.durations.mean(), Z_95),
            [
                "takes more minutes",
                "takes fewer minutes",
                "takes more or fewer minutes",
            ],
        ),
    ];
    let twin = |run: &Run| {
        best.plain_runs()
            .find(|other| other.tally.players() == run.tally.players())
    };
    if trial.plain_runs().all(|run| twin(run).is_none()) {
        return vec!["is for another number of players"];
    }
    let differs = |(measure, [more, less, both]): (Measure, [&'static str; 3])| {
        let pairs = || {
            trial
                .plain_runs()
                .filter_map(|run| measure(&run.tally).zip(measure(&twin(run)?.tally)))
        };
        match (
            pairs().any(|(own, best)| own.is_above(best)),
            pairs().any(|(own, best)| best.is_above(own)),
        ) {
            (true, true) => Some(both),
            (true, false) => Some(more),
            (false, true) => Some(less),
            (false, false) => None,
        }
    };
    let mut found: Vec<&str> = measures.into_iter().filter_map(differs).collect();
    // Minutes mostly follow the turns, and then need no mention.
    if let [.., "is longer", "takes more minutes"]
    | [.., "is shorter", "takes fewer minutes"]
    | [
        ..,
        "is longer" | "is shorter" | "is longer or shorter",
        "takes more or fewer minutes",
    ] = found[..]
    {
        found.pop();
    }
    found
}

/// Each as a line of a game file.
pub fn lines(settings: &[Setting]) -> Vec<String> {
    let dotted = |path: &str| {
        crate::game::path_keys(path)
            .map(toml_key)
            .collect::<Vec<_>>()
            .join(".")
    };
    settings_json(settings)
        .iter()
        .map(|(path, value)| format!("{} = {}", dotted(path), toml_text(value)))
        .collect()
}

/// A block for the game file that makes `settings` a variant, with what `--set` had changed.
pub fn variant_block(game: &Game, settings: &[Setting]) -> String {
    let taken = game.source.variants();
    let mut name = "best".to_owned();
    let mut number = 1;
    while taken.contains(&name.as_str()) {
        number += 1;
        name = format!("best-{number}");
    }
    let beneath = game
        .selection
        .variants
        .iter()
        .map(|variant| format!("# Use it after --variant {}.", toml_key(variant)));
    let changes = lines(&[&game.selection.settings, settings].concat());
    beneath
        .chain([format!("[variants.{name}]")])
        .chain(changes)
        .collect::<Vec<_>>()
        .join("\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn commas_inside_a_value_do_not_split_it() {
        let Axis(settings) = r#"a.b=[1, 2], {x = 1, y = 2},"p,\"q",plain,plain"#.parse().unwrap();
        let written: Vec<_> = settings.chunks(1).flat_map(lines).collect();
        assert_eq!(
            written,
            [
                "a.b = [1, 2]",
                "a.b = { x = 1, y = 2 }",
                r#"a.b = "p,\"q""#,
                r#"a.b = "plain""#
            ]
        );
        assert!("a.b=1,,2".parse::<Axis>().is_err() && "a.b".parse::<Axis>().is_err());
    }
}
