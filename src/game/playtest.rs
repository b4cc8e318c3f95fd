//! `[playtest]`: what the designer wants of a game.

use std::ops::RangeInclusive;

use schemars::JsonSchema;
use serde::Deserialize;

use super::key::{
    Fraction, Integer, Key, Name, Named, OneOrMany, Text, key_type, list_schema, number_schema,
};
use super::meant::Meant;
use super::sides::SidesKey;
use super::tree::Located;
use crate::diag::{Findings, Location, Result};

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[schemars(inline)]
pub struct PlaytestKeys {
    /// The bot that plays every seat, or one for each seat.
    bots: Key<OneOrMany<Text>>,
    /// The numbers of players to try, in place of all. Each is brought within the game's range.
    players: Key<OneOrMany<Integer<1, 100>>>,
    /// Questions for `simulate` to answer, each by the note on `game` that holds a game's answer.
    questions: Key<Named<Text>>,
    /// The share of games that should finish.
    finish_rate: Key<Fraction>,
    /// [fewest, most] rounds for the median game.
    rounds: Key<Rounds>,
    /// The most that the best seat may win over the worst, as a share of all games.
    seat_gap: Key<Fraction>,
    /// The same for the best of `sides` over the worst. By default it is `seat_gap`.
    side_gap: Key<Fraction>,
    /// The [least, most] share of games that somebody should win, for a solo or co-operative game.
    win_rate: Key<FractionRange>,
    /// The most that one card or strategy may change the chance of winning.
    card_gap: Key<Fraction>,
    /// The largest share of games that the leader at half time may win.
    runaway: Key<Fraction>,
    /// The cards that are meant to be strong or weak, each by its name or as "field=value".
    meant: Key<OneOrMany<Name>>,
    /// Decks or roles that differ, which go round the seats: their names, or a column that has them.
    pub(super) sides: Key<SidesKey>,
    /// [fewest, most] minutes for the median game.
    minutes: Key<Rounds>,
    /// How long people take over a turn, apart from its choices.
    seconds_per_turn: Key<Seconds>,
    /// How long people take over a choice with more than one action.
    seconds_per_choice: Key<Seconds>,
}

impl PlaytestKeys {
    /// Each entry of `meant`, and where it is written.
    pub(super) fn meant_entries(&self, findings: &mut Findings) -> Vec<(String, Location)> {
        let entries = self.meant.items();
        entries.filter_map(|key| key.located(findings)).collect()
    }
}

key_type!(Seconds: f64 = |entry: &Located| entry.number(0.0..=3600.0), number_schema(0.0..=3600.0));
key_type!(
    Rounds: [f64; 2] = |entry| read_bounds(entry, "[fewest, most]", 0.0..=1e9),
    list_schema(number_schema(0.0..=1e9), 2..=2)
);
key_type!(
    FractionRange: [f64; 2] =
        |entry| read_bounds(entry, "[least, most], such as [0.4, 0.6]", 0.0..=1.0),
    list_schema(number_schema(0.0..=1.0), 2..=2)
);

/// The designer's targets, with the defaults filled in. `PlaytestKeys` says what each means.
#[derive(Clone, Debug)]
pub struct Playtest {
    /// As for `--bots`: one name, or one for each seat with commas between.
    pub bots: String,
    /// Whether the file chose `bots`.
    pub has_bots: bool,
    /// Empty for all that the game allows: see `Game::player_counts`.
    pub players: Vec<usize>,
    /// Each note's name, with its question.
    pub questions: Vec<(String, String)>,
    pub finish_rate: f64,
    /// The fewest and most rounds of the median game.
    pub rounds: Option<[f64; 2]>,
    pub seat_gap: f64,
    pub side_gap: f64,
    /// The least and most share of games with a winner.
    pub win_rate: Option<[f64; 2]>,
    pub card_gap: f64,
    pub runaway: f64,
    /// Filled in once the rows are read.
    pub meant: Meant,
    /// The fewest and most minutes of the median game.
    pub minutes: Option<[f64; 2]>,
    pub seconds_per_turn: f64,
    pub seconds_per_choice: f64,
}

impl Playtest {
    pub(super) fn read(keys: &PlaytestKeys, findings: &mut Findings) -> Playtest {
        let seat_gap = keys.seat_gap.read(findings).unwrap_or(0.10);
        let players = keys.players.read(findings).unwrap_or_default();
        let mut questions = Vec::new();
        for (note, question) in keys.questions.named() {
            questions.extend(
                question
                    .read(findings)
                    .map(|asked| (note.to_owned(), asked)),
            );
        }
        keys.questions.read(findings);
        Playtest {
            players: players.into_iter().map(|count| count as usize).collect(),
            questions,
            bots: keys
                .bots
                .read(findings)
                .map_or_else(|| "greedy".into(), |bots| bots.join(",")),
            has_bots: keys.bots.is_set(),
            finish_rate: keys.finish_rate.read(findings).unwrap_or(0.99),
            rounds: keys.rounds.read(findings),
            seat_gap,
            side_gap: keys.side_gap.read(findings).unwrap_or(seat_gap),
            win_rate: keys.win_rate.read(findings),
            card_gap: keys.card_gap.read(findings).unwrap_or(0.15),
            runaway: keys.runaway.read(findings).unwrap_or(0.9),
            meant: Meant::default(),
            minutes: keys.minutes.read(findings),
            seconds_per_turn: keys.seconds_per_turn.read(findings).unwrap_or(10.0),
            seconds_per_choice: keys.seconds_per_choice.read(findings).unwrap_or(5.0),
        }
    }
}

/// Reads `[min, max]`, both within `range`. `example` is for the hint.
fn read_bounds(entry: &Located, example: &str, range: RangeInclusive<f64>) -> Result<[f64; 2]> {
    let [min, max] = entry.array(example, |bound| bound.number(range.clone()))?;
    if min > max {
        return Err(entry.expected("in order", format!("write it as {example}")));
    }
    Ok([min, max])
}
