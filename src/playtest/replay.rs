//! Plays recorded games again, and finds the first thing wrong with each.

use std::iter::Peekable;

use super::agent::Agent;
use super::bots::Bot;
use super::record::{Ending, Record, toml_text};
use super::record_file::Entry;
use super::runner::{Series, Watch};
use super::study::require_players;
use super::tally::Moment;
use crate::diag::{Finding, Findings, Result, counted};
use crate::game::{Game, Selection, Setting};
use crate::rules::{Diagram, End, Engine, Match, Ruleset, Viewer, Wording};

/// What a reader of the replay is told, in order.
pub enum Told {
    /// A game starts: its number in the file, from 1, and what is known of it.
    Game(usize, String),
    Words(String),
    /// With whether it is the first or the last.
    Position(Diagram, bool),
}

#[derive(Debug, Default)]
pub struct Replayed {
    /// The record, and the choices that the game was read with for it.
    pub start: Option<(Selection, Record)>,
    /// The index of the action at each step.
    pub steps: Vec<usize>,
    pub turns: u32,
    pub end: Option<End>,
    pub scores: Option<Vec<f64>>,
    pub stranded: Vec<usize>,
    /// Empty if the game is legal.
    pub faults: Findings,
}

type Reader<'a> = Option<&'a dyn Fn(Told)>;

/// Replays each entry, which comes with its number in the file.
/// The game's own choices, but for the language, are laid over each record's.
pub fn replay(
    game: &Game,
    entries: impl Iterator<Item = (usize, Entry)>,
    reader: Reader,
    mut done: impl FnMut(Replayed),
) {
    let mut entries = entries.peekable();
    while let Some((_, entry)) = entries.peek() {
        let at = entry.at.clone();
        let settings = entry.record.clone();
        let prepared = settings
            .map_err(|fault| Findings::from(*fault))
            .and_then(|settings| {
                let game = as_recorded(game, &settings)?;
                let ruleset = Ruleset::load(&game)?;
                let replayer = Replayer {
                    game: &game,
                    ruleset: &ruleset,
                    wording: Wording::english(&game),
                    reader,
                };
                replayer.replay_alike(&ruleset.engine()?, &settings, &mut entries, &mut done);
                Ok(())
            });
        if let Err(faults) = prepared {
            entries.next();
            done(Replayed {
                faults: faults.or_at(&at),
                ..Replayed::default()
            });
        }
    }
}

fn as_recorded(game: &Game, record: &Record) -> Result<Game> {
    let mut selection = record.selection();
    let now = game.source.resolve(&selection)?.rules.values.to_json();
    if record.rules.get("engine") != now.get("engine") && !record.rules.is_empty() {
        let message = format!(
            "this is a record of `{}`, which has other rules",
            record.game
        );
        return Err(Finding::invalid(message)
            .hint("name the game that it was recorded with")
            .into());
    }
    let changed = record
        .rules
        .iter()
        .filter(|(key, value)| *key != "script" && now.get(key) != Some(value));
    selection.settings.extend(
        changed.map(|(key, value)| Setting::new(&format!("rules.{key}"), toml_text(value))),
    );
    let asked = game.selection.clone();
    selection
        .variants
        .retain(|variant| !asked.variants.contains(variant));
    selection.variants.extend(asked.variants);
    selection.settings.extend(asked.settings);
    selection.lang = selection.lang.or(asked.lang);
    game.source.resolve(&selection)
}

struct Replayer<'a> {
    game: &'a Game,
    ruleset: &'a Ruleset,
    wording: Wording,
    reader: Reader<'a>,
}

impl Replayer<'_> {
    /// Takes entries for as long as they have the same settings, since making an engine may be slow.
    fn replay_alike<E: Engine>(
        &self,
        engine: &E,
        settings: &Record,
        entries: &mut Peekable<impl Iterator<Item = (usize, Entry)>>,
        done: &mut impl FnMut(Replayed),
    ) {
        let is_alike = |(_, entry): &(usize, Entry)| {
            entry
                .record
                .as_ref()
                .is_ok_and(|next| next.has_settings_of(settings))
        };
        while let Some((
            ordinal,
            Entry {
                at,
                record: Ok(record),
                is_transcript,
            },
        )) = entries.next_if(is_alike)
        {
            let mut replayed = Replayed::default();
            if let Err(faults) =
                self.replay_one(engine, ordinal, &record, is_transcript, &mut replayed)
            {
                replayed.faults = faults.or_at(&at);
            }
            done(Replayed {
                start: Some((self.game.selection.clone(), record)),
                ..replayed
            });
        }
    }

    fn replay_one<E: Engine>(
        &self,
        engine: &E,
        ordinal: usize,
        record: &Record,
        is_transcript: bool,
        replayed: &mut Replayed,
    ) -> Result<()> {
        require_players(self.game, self.ruleset, record.players).map_err(|findings| {
            findings
                .into_iter()
                .map(|finding| Finding {
                    at: None,
                    ..finding
                })
                .collect::<Findings>()
        })?;
        self.tell(|| Told::Game(ordinal, heading(record, is_transcript)));
        let start = if self.reader.is_some() {
            Match::start_with_events
        } else {
            Match::start
        };
        let mut current = start(
            engine,
            record.players,
            record.seed,
            record.number,
            self.game.rules.turn_limit,
        )?;
        self.narrate(&current, None);
        self.show(&current, true)?;
        let mut moves = || -> Result<()> {
            self.note_stranded(&current, replayed);
            for name in &record.actions {
                // What nobody chose may be left out of a transcript, and of a table script's record.
                let may_skip = is_transcript || engine.game_type().has_multi_step_turns;
                while current.is_pause()
                    || may_skip && current.is_automatic() && current.names() != [name.as_str()]
                {
                    self.step(&mut current, 0, replayed)?;
                }
                if !(is_transcript && name == "pass" && current.end.is_some()) {
                    let index = self.find(&mut current, ordinal, name)?;
                    self.step(&mut current, index, replayed)?;
                    self.note_stranded(&current, replayed);
                }
            }
            let runs_on = record.result.is_some() && engine.game_type().has_multi_step_turns;
            while current.is_pause() || runs_on && current.is_automatic() {
                self.step(&mut current, 0, replayed)?;
            }
            if self.reader.is_some() && !current.nobody_can_win() && current.is_deadlocked() {
                self.tell(|| {
                    Told::Words("      The game is deadlocked: nothing can change any more.".into())
                });
            }
            if current.end.is_none() {
                current.audit()
            } else {
                Ok(())
            }
        };
        let outcome = moves();
        replayed.turns = current.turns;
        replayed.end = current.end;
        // After a fault in the rules the position may fail too, and the first fault is the one to tell.
        let shown = self
            .show(&current, true)
            .and_then(|()| engine.scores(&current.state));
        replayed.scores = shown.clone().unwrap_or_default();
        outcome.and(shown)?;
        let standing = current.standing()?;
        self.tell(|| Told::Words(standing.clone()));
        if record.result.is_some() && record.result != current.end.map(Ending::from) {
            let message = format!(
                "game {ordinal} does not end as its record says. {}",
                standing.trim_end_matches('.')
            );
            let hint = "actions may be missing from the record, or the game's cards or script have changed since";
            return Err(Finding::invalid(message).hint(hint).into());
        }
        if record.fails {
            self.think_again(record, current.steps)
        } else {
            Ok(())
        }
    }

    /// The index of the action of this name.
    fn find<E: Engine>(&self, current: &mut Match<E>, ordinal: usize, name: &str) -> Result<usize> {
        let engine = current.engine;
        let turn = current.turns + 1;
        let illegal = |why: String| {
            let name: String = name.chars().take(80).collect();
            Finding::invalid(format!(
                "game {ordinal}, turn {turn}: `{name}` is illegal: {why}"
            ))
        };
        if current.end.is_some() {
            return Err(illegal("the game is over".into())
                .hint("delete the moves from there on")
                .into());
        }
        current.audit()?;
        let mover = engine.seat_name(current.mover);
        let Some(index) = current
            .actions
            .iter()
            .position(|action| engine.name(action) == name)
        else {
            let why = engine
                .why_not(&current.state, name)
                .map_or("the rules offer no such action here".into(), |why| {
                    crate::rules::Wording::default().term(&why.into())
                });
            let names = current.names();
            let more = if names.len() > 16 { ", …" } else { "" };
            let hint = format!(
                "{mover} could play {}{more}",
                names[..names.len().min(16)].join(", ")
            );
            return Err(illegal(why).hint(hint).into());
        };
        Ok(index)
    }

    fn step<E: Engine>(
        &self,
        current: &mut Match<E>,
        index: usize,
        replayed: &mut Replayed,
    ) -> Result<()> {
        replayed.steps.push(index);
        let turn = current.turns + 1;
        let acted = current.act(index);
        self.narrate(current, Some(turn));
        acted.and_then(|()| self.show(current, false))
    }

    fn narrate<E: Engine>(&self, current: &Match<E>, mut turn: Option<u32>) {
        for line in self
            .reader
            .iter()
            .flat_map(|_| current.narrate(Viewer::Referee))
        {
            let number = turn
                .take()
                .map(|turn| format!("{turn}."))
                .unwrap_or_default();
            self.tell(|| Told::Words(format!("{number:>5} {}", self.wording.line(&line))));
        }
    }

    fn note_stranded<E: Engine>(&self, current: &Match<E>, replayed: &mut Replayed) {
        let stranded: Vec<usize> = current.stranded().collect();
        for seat in stranded
            .iter()
            .filter(|seat| !replayed.stranded.contains(seat))
        {
            let name = current.engine.seat_name(*seat);
            self.tell(|| {
                Told::Words(format!(
                    "      {name} is stranded: too few cards to win, and no way to gain one."
                ))
            });
        }
        if stranded.len() == current.players && replayed.stranded.len() < current.players {
            self.tell(|| Told::Words("      The game is deadlocked: nobody can win.".into()));
        }
        replayed.stranded = stranded;
    }

    /// A fault that no move brings about arose while a bot was thinking, so the bots play the game again.
    fn think_again(&self, record: &Record, steps: u32) -> Result<()> {
        let strategies = self.ruleset.strategies()?;
        let bots = record.bots.iter().filter_map(|bot| bot.parse::<Bot>().ok());
        let bots: Vec<Bot> = bots
            .filter(|bot| bot.require_known(&strategies).is_ok())
            .collect();
        if bots.len() != record.players {
            return Ok(());
        }
        let game = self.game;
        let ruleset = self.ruleset;
        let seed = record.seed;
        let agents = Agent::prepare(game, ruleset, &bots, record.players, seed, Watch::default())?;
        Series {
            game,
            ruleset,
            agents: &agents,
            seed,
            examines: false,
        }
        .witness(Moment {
            step: steps + 1,
            game: record.number,
        })
        .map(drop)
    }

    fn tell(&self, event: impl FnOnce() -> Told) {
        self.reader.inspect(|reader| reader(event()));
    }

    fn show<E: Engine>(&self, current: &Match<E>, is_first_or_last: bool) -> Result<()> {
        if let Some(reader) = self.reader
            && let Some(diagram) = current.show(Viewer::Referee, &self.wording)?
        {
            reader(Told::Position(diagram, is_first_or_last));
        }
        Ok(())
    }
}

fn heading(record: &Record, is_transcript: bool) -> String {
    if is_transcript {
        return counted(record.actions.len(), "move");
    }
    let mut parts = vec![
        counted(record.players, "player"),
        format!("seed {}", record.seed),
    ];
    parts.extend(
        record
            .variants
            .iter()
            .map(|variant| format!("variant {variant}")),
    );
    parts.extend(
        record
            .settings
            .iter()
            .map(|(path, value)| format!("{path} = {}", toml_text(value))),
    );
    parts.join(", ")
}
