//! A game in the terminal, for the people and bots around one keyboard.
//!
//! The `GameMaster` runs the game. This asks for the moves, prints what happened, and saves the
//! record after each.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use super::prompt::{self, Menu, MenuInput};
use super::record_file::RecordFile;
use super::rulebook;
use crate::cli::paint;
use crate::cli::terminal::{print_line, report};
use crate::cli::training::TrainingBar;
use crate::diag::Result;
use crate::game::Game;
use crate::master::{GameMaster, Hotseat, MasterOptions, Occupant, SavedGame, people};
use crate::playtest::{Agent, Bot, Watch};
use crate::rules::{ChoiceStep, LogLine, MessageId, Ruleset, Term, View, Viewable, Viewer};

/// Bots that play alone make thousands of moves a second, and each save waits for the disk.
const SAVE_INTERVAL_WITHOUT_PEOPLE: Duration = Duration::from_millis(100);
/// How much of an unknown move is repeated, in characters.
const MAX_TYPED_SHOWN: usize = 60;

struct TerminalSession<'a, 'e> {
    game: &'a Game,
    master: GameMaster<'e>,
    hotseat: Hotseat,
    /// For each seat. `None` at a person's.
    agents: &'a [Option<Agent>],
    people: Vec<usize>,
    /// The seats that have been told that they can no longer win.
    stranded: Vec<usize>,
    has_bot_failed: bool,
    /// The names of the ticks that were typed on one line, and are still to be taken.
    typed_ahead: VecDeque<String>,
    /// Whether the position has been shown for the selection in progress. A tick changes nothing.
    is_selection_shown: bool,
    file: Option<&'a mut RecordFile>,
    last_save: Instant,
}

/// What a person does when it is their turn.
enum PlayerRequest {
    Action(usize),
    Undo,
    Leave,
}

/// Plays on from `start`, until the game is over or someone leaves. It stops at once if the record
/// cannot be saved, so that no move is played that `--resume` would lack.
pub fn play(
    game: &Game,
    ruleset: &Ruleset,
    start: SavedGame,
    mut file: Option<&mut RecordFile>,
) -> Result<()> {
    let agents = prepare_agents(game, ruleset, &start.seats, start.record.seed)?;
    // Saved before the deal, so that a setup that fails can be replayed too.
    if let Some(file) = &mut file {
        file.save(std::slice::from_ref(&start.record))?;
    }
    let engine = ruleset.engine()?;
    let options = MasterOptions {
        hides_action_names: true,
        ..MasterOptions::default()
    };
    let mut master = GameMaster::new(&engine, game, start.seats.clone(), start.record, options)?;
    master.catch_up(&start.steps, &agents)?;

    let mut session = TerminalSession {
        game,
        hotseat: Hotseat::new(&master),
        master,
        agents: &agents,
        people: people(&start.seats).collect(),
        stranded: Vec::new(),
        has_bot_failed: false,
        typed_ahead: VecDeque::new(),
        is_selection_shown: false,
        file,
        last_save: Instant::now(),
    };
    session.introduce(&start.seats);
    let outcome = session.run();
    // The record of rules that failed is their witness, so it is saved too.
    let saved = session.save();
    match (outcome, saved) {
        (Err(mut faults), Err(more)) => {
            faults.extend(more);
            Err(faults)
        }
        (outcome, saved) => outcome.and(saved),
    }
}

/// An agent for each bot's seat. `learnt` is trained here.
fn prepare_agents(
    game: &Game,
    ruleset: &Ruleset,
    seats: &[Occupant],
    seed: u64,
) -> Result<Vec<Option<Agent>>> {
    let bots: Vec<Bot> = seats.iter().filter_map(Occupant::bot).cloned().collect();
    let training = TrainingBar::default();
    let watch = Watch {
        training: Some(&|done| training.show(done)),
        ..Watch::default()
    };
    let mut agents = Agent::prepare(game, ruleset, &bots, seats.len(), seed, watch)?.into_iter();
    let agent_at = |seat: &Occupant| match seat {
        Occupant::Human => None,
        Occupant::Bot(_) => agents.next(),
    };
    Ok(seats.iter().map(agent_at).collect())
}

fn say_all(lines: Vec<String>) {
    for line in lines {
        print_line(line);
    }
}

impl TerminalSession<'_, '_> {
    fn words(&self, line: LogLine) -> String {
        self.master.wording().line(&line)
    }

    fn say(&self, line: LogLine) {
        print_line(self.words(line));
    }

    fn seat_name(&self, seat: usize) -> String {
        self.master
            .wording()
            .term(&self.master.current().seat(seat))
    }

    /// Names the game, its seed and who sits where.
    fn introduce(&self, seats: &[Occupant]) {
        self.say(MessageId::Seeded.with([
            Term::Text(self.game.title.clone()),
            Term::Text(self.master.record().seed.to_string()),
        ]));
        let mut seated = Vec::new();
        for (seat, occupant) in seats.iter().enumerate() {
            let who = match occupant {
                Occupant::Human => self.master.wording().term(&MessageId::Human.into()),
                Occupant::Bot(bot) => bot.to_string(),
            };
            seated.push(format!("{}: {who}", self.seat_name(seat)));
        }
        print_line(seated.join(", "));
        if !self.people.is_empty() {
            self.say(MessageId::TerminalHelp.with([]));
        }
    }

    fn run(&mut self) -> Result<()> {
        self.tell_latest_step();
        while !self.master.is_over() {
            let request = match &self.agents[self.master.current().mover] {
                Some(agent) => PlayerRequest::Action(self.bot_move(agent)),
                None if self.master.awaits_person() && !self.is_selection_full() => self.ask()?,
                None => PlayerRequest::Action(0),
            };
            match request {
                PlayerRequest::Action(index) => {
                    if self.step_of(index) != ChoiceStep::Tick {
                        self.leave_selection();
                    }
                    self.master.act(index)?;
                    self.tell_latest_step();
                }
                PlayerRequest::Undo => self.undo()?,
                PlayerRequest::Leave => break,
            }
            if !self.people.is_empty() || self.last_save.elapsed() >= SAVE_INTERVAL_WITHOUT_PEOPLE {
                self.save()?;
            }
        }
        self.tell_ending()
    }

    fn step_of(&self, index: usize) -> ChoiceStep {
        let current = self.master.current();
        let action = &current.actions[index];
        let viewer = Viewer::Seat(current.mover);
        current.engine.choice(&current.state, action, viewer).step
    }

    /// Whether nothing is left but to confirm a selection, which here needs no asking.
    fn is_selection_full(&self) -> bool {
        self.master.current().actions.len() == 1 && self.step_of(0) == ChoiceStep::Confirm
    }

    fn leave_selection(&mut self) {
        self.typed_ahead.clear();
        self.is_selection_shown = false;
    }

    fn save(&mut self) -> Result<()> {
        if let Some(file) = &mut self.file {
            file.save(std::slice::from_ref(self.master.record()))?;
        }
        self.last_save = Instant::now();
        Ok(())
    }

    /// A bot that fails plays at random. Only its first failure is reported.
    fn bot_move(&mut self, agent: &Agent) -> usize {
        self.master.bot_move(agent).unwrap_or_else(|findings| {
            if !self.has_bot_failed {
                self.has_bot_failed = true;
                report(&findings);
                self.say(MessageId::BotFailed.with([]));
            }
            self.master.random_move()
        })
    }

    fn tell_latest_step(&mut self) {
        let current = self.master.current();
        let stranded: Vec<usize> = current.stranded().collect();
        let newly_stranded: Vec<String> = stranded
            .iter()
            .filter(|seat| !self.stranded.contains(seat))
            .map(|&seat| self.words(MessageId::Stranded.with([current.seat(seat)])))
            .collect();
        self.stranded = stranded;
        say_all(self.hotseat.distribute(|viewer| {
            let news = self.master.news_for(viewer).iter();
            news.map(|line| line.to_string())
                .chain(newly_stranded.iter().cloned())
                .collect()
        }));
    }

    fn tell_ending(&self) -> Result<()> {
        let current = self.master.current();
        let is_deadlocked = current.is_deadlocked();
        if current.end.is_some() || is_deadlocked {
            self.show(Viewer::Referee)?;
        }
        if current.nobody_can_win() {
            self.say(MessageId::NobodyCanWin.with([]));
        } else if is_deadlocked {
            self.say(MessageId::NothingCanChange.with([]));
        }
        self.say(current.ending()?);
        Ok(())
    }

    /// People at one keyboard need no vote, so any of them may undo the latest choice.
    fn last_to_decide(&self) -> Option<usize> {
        self.master.history().last_to_decide(&self.people)
    }

    fn undo(&mut self) -> Result<()> {
        let Some(seat) = self.last_to_decide() else {
            return Ok(());
        };
        self.master.undo(seat)?;
        // Nobody was asked to confirm that selection, so the choice before it is meant.
        while self.is_selection_full()
            && let Some(earlier) = self.last_to_decide()
        {
            self.master.undo(earlier)?;
        }
        self.leave_selection();
        let current = self.master.current();
        self.stranded = current.stranded().collect();
        let line = self.words(MessageId::TakenBack.with([current.seat(seat)]));
        self.hotseat.note_undo(&line);
        print_line(line);
        Ok(())
    }

    /// Wipes what one person has seen before the next looks. False if someone leaves instead.
    fn pass_screen_to(&mut self, seat: usize) -> bool {
        if self.hotseat.is_private() {
            let stays = prompt::wait(&self.words(MessageId::HideCards.with([])));
            prompt::clear_screen();
            say_all(self.hotseat.hide());
            if !stays {
                return false;
            }
        }
        let call = self.words(MessageId::TakeKeyboard.with([self.master.current().seat(seat)]));
        if !prompt::wait(&format!("\n{call}")) {
            return false;
        }
        prompt::clear_screen();
        say_all(self.hotseat.reveal(seat));
        true
    }

    fn menu(&self, view: &View) -> Menu {
        let current = self.master.current();
        let wording = self.master.wording();
        let names = current.names();
        let places = current.places();
        let labels = if places.is_empty() {
            names.clone()
        } else if wording.is_english() {
            names.iter().map(|name| without_row_numbers(name)).collect()
        } else {
            let choices = view.choices.iter();
            choices
                .map(|choice| wording.choice(choice, &places))
                .collect()
        };
        Menu::new(names, labels)
    }

    /// How many to pick, or what is picked so far.
    fn tell_selection(&self, view: &View) {
        let Some(selection) = &view.selection else {
            return;
        };
        let wording = self.master.wording();
        let [min, max] = [selection.min, selection.max].map(|count| Term::Number(count as f64));
        let mut lines = vec![if selection.min == selection.max {
            MessageId::PickExactly.with([min])
        } else {
            MessageId::PickBetween.with([min, max])
        }];
        if !selection.ticked.is_empty() {
            let places = self.master.current().places();
            let ticked = selection.ticked.iter();
            let ticked = ticked.map(|choice| Term::Text(wording.option(choice, &places)));
            lines.push(MessageId::PickedSoFar.with([Term::List(ticked.collect())]));
        } else if selection.max > 1 {
            lines.push(MessageId::SeveralAtOnce.with([]));
        }
        let lines: Vec<String> = lines.into_iter().map(|line| self.words(line)).collect();
        print_line(lines.join(" "));
    }

    /// The next tick of those that were typed on one line. If it cannot be taken, the rest are
    /// dropped.
    fn next_typed_ahead(&mut self) -> Option<usize> {
        let name = self.typed_ahead.pop_front()?;
        let names = self.master.current().names();
        let index = names.iter().position(|own| *own == name);
        if index.is_none() {
            self.typed_ahead.clear();
            self.tell_why_not(&name);
        }
        index
    }

    /// Shows the position, and answers the mover's questions until they decide.
    fn ask(&mut self) -> Result<PlayerRequest> {
        let mover = self.master.current().mover;
        if self.hotseat.must_pass_to(mover) && !self.pass_screen_to(mover) {
            return Ok(PlayerRequest::Leave);
        }
        if let Some(index) = self.next_typed_ahead() {
            return Ok(PlayerRequest::Action(index));
        }
        let mut view = View::default();
        self.master.current().view(Viewer::Seat(mover), &mut view)?;
        let menu = self.menu(&view);
        let question = format!("{}> ", self.seat_name(mover));
        if !self.is_selection_shown {
            self.show(Viewer::Seat(mover))?;
        }
        self.is_selection_shown = view.selection.is_some();
        self.tell_selection(&view);
        menu.list_all(self.master.wording());
        loop {
            let Some(line) = prompt::ask(&question) else {
                return Ok(PlayerRequest::Leave);
            };
            if let Some(selection) = &view.selection
                && let Some(indexes) = menu.parse_several(&line)
            {
                let ticks = indexes
                    .iter()
                    .filter(|at| self.step_of(**at) == ChoiceStep::Tick);
                if selection.ticked.len() + ticks.count() > selection.max {
                    self.tell_why_not(&line);
                    self.tell_selection(&view);
                    continue;
                }
                let names = self.master.current().names();
                self.typed_ahead = indexes[1..].iter().map(|at| names[*at].clone()).collect();
                return Ok(PlayerRequest::Action(indexes[0]));
            }
            match menu.parse(&line) {
                MenuInput::Action(index) => return Ok(PlayerRequest::Action(index)),
                MenuInput::Quit => return Ok(PlayerRequest::Leave),
                MenuInput::Undo if self.last_to_decide().is_some() => {
                    return Ok(PlayerRequest::Undo);
                }
                MenuInput::Undo => self.say(MessageId::NothingToUndo.with([])),
                MenuInput::Rules => match rulebook::text(self.game, self.master.wording()) {
                    Ok(text) => print_line(format!("\n{text}\n")),
                    Err(findings) => report(&findings),
                },
                MenuInput::Hint => match self.master.hint() {
                    Ok(index) => self.say(MessageId::Try.with([menu.label(index)])),
                    Err(findings) => report(&findings),
                },
                MenuInput::Help => {
                    self.say(MessageId::TerminalHelp.with([]));
                    menu.list_all(self.master.wording());
                }
                MenuInput::Ambiguous(candidates) => {
                    self.say(MessageId::WhichOfThese.with([]));
                    menu.list(candidates.into_iter(), self.master.wording());
                }
                MenuInput::Unknown(typed) => self.tell_why_not(&typed),
            }
        }
    }

    fn tell_why_not(&self, typed: &str) {
        let current = self.master.current();
        let why = current.engine.why_not(&current.state, typed);
        let why = why.map_or(MessageId::HelpListsThem.into(), Term::Line);
        let typed = Term::Text(typed.chars().take(MAX_TYPED_SHOWN).collect());
        self.say(MessageId::NotLegal.with([typed, why]));
    }

    fn show(&self, viewer: Viewer) -> Result<()> {
        if let Some(diagram) = self.master.current().show(viewer, self.master.wording())? {
            paint::show(&diagram);
        }
        Ok(())
    }
}

/// A record tells rows of one name apart by a word such as `#2`, which means nothing to a player.
fn without_row_numbers(name: &str) -> String {
    let is_row_number = |word: &str| {
        word.strip_prefix('#')
            .is_some_and(|number| number.parse::<u32>().is_ok())
    };
    let words: Vec<&str> = name
        .split(' ')
        .filter(|word| !is_row_number(word))
        .collect();
    words.join(" ")
}
