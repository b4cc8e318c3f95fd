//! Plays recorded games again, and finds the first thing wrong with each.
//!
//! The game is read with each record's own variants and settings, and dealt from its seed. Each
//! recorded name is then looked up among the legal actions, and the engine audits itself before
//! every step. A listener may follow along, in words and diagrams.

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
use crate::rules::{AnyEngine, Diagram, End, Match, Playable, Ruleset, Viewable, Viewer, Wording};

/// How much of an illegal action's name a finding repeats, in characters.
const MAX_NAME_SHOWN: usize = 80;
/// How many legal actions its hint lists.
const MAX_ACTIONS_LISTED: usize = 16;

/// What the listener of a replay is told, in order.
pub enum ReplayEvent {
    /// A game starts: its number in the file, from 1, and what is known of it.
    Game(usize, String),
    Words(String),
    /// With whether it is the first or the last.
    Position(Diagram, bool),
}

/// How the replay of one game went.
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

type ReplayListener<'a> = Option<&'a dyn Fn(ReplayEvent)>;

/// Replays each entry, which comes with its number in the file.
/// The game's own choices, but for the language, are laid over each record's.
pub fn replay(
    game: &Game,
    entries: impl Iterator<Item = (usize, Entry)>,
    listener: ReplayListener,
    mut done: impl FnMut(Replayed),
) {
    let mut entries = entries.peekable();
    while let Some((_, entry)) = entries.peek() {
        let at = entry.at.clone();
        let outcome = match entry.record.clone() {
            Ok(first) => replay_alike(game, &first, &mut entries, listener, &mut done),
            Err(fault) => Err(Findings::from(*fault)),
        };
        if let Err(faults) = outcome {
            entries.next();
            done(Replayed {
                faults: faults.or_at(&at),
                ..Replayed::default()
            });
        }
    }
}

/// Replays entries for as long as they have the settings of `first`, since making an engine may be
/// slow. If the game cannot be read with those settings, it fails and takes no entry.
fn replay_alike(
    game: &Game,
    first: &Record,
    entries: &mut Peekable<impl Iterator<Item = (usize, Entry)>>,
    listener: ReplayListener,
    done: &mut impl FnMut(Replayed),
) -> Result<()> {
    let selection = overlaid(recorded_selection(game, first)?, game.selection.clone());
    let game = game.source.resolve(&selection)?;
    let ruleset = Ruleset::load(&game)?;
    let engine = ruleset.engine()?;
    let replayer = Replayer::new(&game, &ruleset, &engine, listener);

    let is_alike = |(_, entry): &(usize, Entry)| {
        let record = entry.record.as_ref();
        record.is_ok_and(|record| record.has_settings_of(first))
    };
    while let Some((ordinal, entry)) = entries.next_if(is_alike)
        && let Ok(record) = entry.record
    {
        let mut replayed = Replayed::default();
        if let Err(faults) = replayer.replay(ordinal, &record, entry.is_transcript, &mut replayed) {
            replayed.faults = faults.or_at(&entry.at);
        }
        replayed.start = Some((game.selection.clone(), record));
        done(replayed);
    }
    Ok(())
}

/// The index of each step's action in `record`, which is game `ordinal` of its file. `game` must
/// have been read with the `recorded_selection`.
pub fn recorded_steps(
    game: &Game,
    ruleset: &Ruleset,
    engine: &AnyEngine,
    record: &Record,
    ordinal: usize,
) -> Result<Vec<usize>> {
    let mut replayed = Replayed::default();
    Replayer::new(game, ruleset, engine, None).replay(ordinal, record, false, &mut replayed)?;
    Ok(replayed.steps)
}

/// The choices that make `game` what it was when `record` was made: the record's own, and a
/// setting for each option that the game file has changed since.
pub fn recorded_selection(game: &Game, record: &Record) -> Result<Selection> {
    let mut selection = record.selection();
    // A game that has rules keeps them, so that its own copy of a kit plays the kit's records.
    if game.rules.engine.is_some() {
        selection.kit = game.selection.kit.clone();
    }
    let rules_now = game.source.resolve(&selection)?.rules.values.to_json();
    if record.rules.get("engine") != rules_now.get("engine") && !record.rules.is_empty() {
        let message = format!(
            "this is a record of `{}`, which has other rules",
            record.game
        );
        return Err(Finding::invalid(message)
            .hint("name the game that it was recorded with")
            .into());
    }
    for (key, value) in &record.rules {
        if key != "script" && rules_now.get(key) != Some(value) {
            let setting = Setting::new(&format!("rules.{key}"), toml_text(value));
            selection.settings.push(setting);
        }
    }
    Ok(selection)
}

/// Lays the command line's variants and settings over a record's.
fn overlaid(mut selection: Selection, asked: Selection) -> Selection {
    selection
        .variants
        .retain(|variant| !asked.variants.contains(variant));
    selection.variants.extend(asked.variants);
    selection.settings.extend(asked.settings);
    selection.lang = selection.lang.or(asked.lang);
    selection
}

/// Replays records that share their settings.
struct Replayer<'a> {
    game: &'a Game,
    ruleset: &'a Ruleset,
    engine: &'a AnyEngine<'a>,
    wording: Wording,
    listener: ReplayListener<'a>,
}

impl<'a> Replayer<'a> {
    fn new(
        game: &'a Game,
        ruleset: &'a Ruleset,
        engine: &'a AnyEngine<'a>,
        listener: ReplayListener<'a>,
    ) -> Self {
        Replayer {
            game,
            ruleset,
            engine,
            wording: Wording::english(game),
            listener,
        }
    }

    /// Fills in `replayed` as far as the game gets, and returns its first fault.
    fn replay(
        &self,
        ordinal: usize,
        record: &Record,
        is_transcript: bool,
        replayed: &mut Replayed,
    ) -> Result<()> {
        require_players(self.game, self.ruleset, record.players).map_err(without_places)?;
        self.tell(|| ReplayEvent::Game(ordinal, heading(record, is_transcript)));
        let start = if self.listener.is_some() {
            Match::start_with_events
        } else {
            Match::start
        };
        let mut current = start(
            self.engine,
            record.players,
            record.seed,
            record.number,
            self.game.rules.turn_limit,
        )?;
        self.narrate(&current, None);
        self.show(&current, true)?;

        let outcome = self.play_actions(&mut current, ordinal, record, is_transcript, replayed);
        replayed.turns = current.turns;
        replayed.end = current.end;
        // After a fault in the rules the position may fail too. The first fault is the one to tell.
        let scores = self
            .show(&current, true)
            .and_then(|()| self.engine.scores(&current.state));
        replayed.scores = scores.clone().unwrap_or_default();
        outcome?;
        scores?;

        let standing = current.standing()?;
        self.tell(|| ReplayEvent::Words(standing.clone()));
        if record.result.is_some() && record.result != current.end.map(Ending::from) {
            let message = format!(
                "game {ordinal} does not end as its record says. {}",
                standing.trim_end_matches('.')
            );
            let hint = "actions may be missing from the record, \
                or the game has other cards, another script or a new option since";
            return Err(Finding::invalid(message).hint(hint).into());
        }
        if record.fails {
            self.rerun_bots(record, current.steps)?;
        }
        Ok(())
    }

    /// Takes the record's actions, and the steps around them that nobody chooses.
    fn play_actions(
        &self,
        current: &mut Match<AnyEngine>,
        ordinal: usize,
        record: &Record,
        is_transcript: bool,
        replayed: &mut Replayed,
    ) -> Result<()> {
        let has_multi_step_turns = self.engine.game_type().has_multi_step_turns;
        // What nobody chose may be left out of a transcript, and of a table script's record.
        let may_skip = is_transcript || has_multi_step_turns;
        self.note_stranded(current, replayed);
        for name in &record.actions {
            while current.is_pause()
                || may_skip && current.is_automatic() && current.names() != [name.as_str()]
            {
                self.step(current, 0, replayed)?;
            }
            // Players write passes after the last move, when the game is already over.
            if is_transcript && name == "pass" && current.end.is_some() {
                continue;
            }
            let index = find_action(current, ordinal, name)?;
            self.step(current, index, replayed)?;
            self.note_stranded(current, replayed);
        }

        let runs_to_end = record.result.is_some() && has_multi_step_turns;
        while current.is_pause() || runs_to_end && current.is_automatic() {
            self.step(current, 0, replayed)?;
        }
        if self.listener.is_some() && !current.nobody_can_win() && current.is_deadlocked() {
            self.remark("The game is deadlocked: nothing can change any more.");
        }
        if current.end.is_none() {
            current.audit()?;
        }
        Ok(())
    }

    fn step(
        &self,
        current: &mut Match<AnyEngine>,
        index: usize,
        replayed: &mut Replayed,
    ) -> Result<()> {
        replayed.steps.push(index);
        let turn = current.turns + 1;
        // What happened before a fault is still told.
        let outcome = current.act(index);
        self.narrate(current, Some(turn));
        outcome?;
        self.show(current, false)
    }

    /// Tells the latest step, with the number of its `turn` before the first line.
    fn narrate(&self, current: &Match<AnyEngine>, turn: Option<u32>) {
        let Some(listener) = self.listener else {
            return;
        };
        let mut number = turn.map(|turn| format!("{turn}.")).unwrap_or_default();
        for line in current.narrate(Viewer::Referee) {
            let words = self.wording.line(&line);
            listener(ReplayEvent::Words(format!("{number:>5} {words}")));
            number.clear();
        }
    }

    fn note_stranded(&self, current: &Match<AnyEngine>, replayed: &mut Replayed) {
        let stranded: Vec<usize> = current.stranded().collect();
        for seat in &stranded {
            if !replayed.stranded.contains(seat) {
                let name = self.engine.seat_name(*seat);
                self.remark(&format!(
                    "{name} is stranded: too few cards to win, and no way to gain one."
                ));
            }
        }
        if stranded.len() == current.players && replayed.stranded.len() < current.players {
            self.remark("The game is deadlocked: nobody can win.");
        }
        replayed.stranded = stranded;
    }

    /// A fault that no move brings about arose while a bot was thinking, so the bots play the game
    /// again, one step further than the record goes.
    fn rerun_bots(&self, record: &Record, steps: u32) -> Result<()> {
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
        let series = Series {
            game,
            ruleset,
            agents: &agents,
            seed,
            audits_positions: false,
        };
        series.witness(Moment {
            step: steps + 1,
            game: record.number,
        })?;
        Ok(())
    }

    /// Makes the event only if someone listens.
    fn tell(&self, event: impl FnOnce() -> ReplayEvent) {
        if let Some(listener) = self.listener {
            listener(event());
        }
    }

    /// Tells something that is no move, in line with the moves.
    fn remark(&self, words: &str) {
        self.tell(|| ReplayEvent::Words(format!("      {words}")));
    }

    fn show(&self, current: &Match<AnyEngine>, is_first_or_last: bool) -> Result<()> {
        if let Some(listener) = self.listener
            && let Some(diagram) = current.show(Viewer::Referee, &self.wording)?
        {
            listener(ReplayEvent::Position(diagram, is_first_or_last));
        }
        Ok(())
    }
}

/// The index of the legal action of this name.
fn find_action(current: &mut Match<AnyEngine>, ordinal: usize, name: &str) -> Result<usize> {
    let engine = current.engine;
    let turn = current.turns + 1;
    let illegal = |why: &str| {
        let name: String = name.chars().take(MAX_NAME_SHOWN).collect();
        Finding::invalid(format!(
            "game {ordinal}, turn {turn}: `{name}` is illegal: {why}"
        ))
    };
    if current.end.is_some() {
        return Err(illegal("the game is over")
            .hint("delete the moves from there on")
            .into());
    }
    current.audit()?;
    let mut actions = current.actions.iter();
    if let Some(index) = actions.position(|action| engine.name(action) == name) {
        return Ok(index);
    }

    let why = match engine.why_not(&current.state, name) {
        Some(why) => Wording::default().term(&why.into()),
        None => "the rules offer no such action here".into(),
    };
    let mut legal = current.names();
    if legal.len() > MAX_ACTIONS_LISTED {
        legal.truncate(MAX_ACTIONS_LISTED);
        legal.push("…".into());
    }
    let mover = engine.seat_name(current.mover);
    let hint = format!("{mover} could play {}", legal.join(", "));
    Err(illegal(&why).hint(hint).into())
}

/// Frees findings from their places in the game file, so that they are shown at the record.
fn without_places(findings: Findings) -> Findings {
    let unplaced = |finding| Finding {
        at: None,
        ..finding
    };
    findings.into_iter().map(unplaced).collect()
}

/// What is known of a game before its first move.
fn heading(record: &Record, is_transcript: bool) -> String {
    if is_transcript {
        return counted(record.actions.len(), "move");
    }
    let mut parts = vec![
        counted(record.players, "player"),
        format!("seed {}", record.seed),
    ];
    for variant in &record.variants {
        parts.push(format!("variant {variant}"));
    }
    for (path, value) in &record.settings {
        parts.push(format!("{path} = {}", toml_text(value)));
    }
    parts.join(", ")
}
