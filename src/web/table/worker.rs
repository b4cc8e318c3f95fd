//! A `GameMaster` on a thread of its own, since an engine must stay on the thread that made it.
//!
//! Each game has two. The referee holds the people's game. The thinker follows it, step for step,
//! to choose for bots and give hints: however long that takes, and whatever fails in it, the
//! people's game is untouched.

use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};

use super::edition::Edition;
use crate::diag::{Code, Finding, Findings, Result};
use crate::guard::{STACK_SIZE, guarded};
use crate::master::{BotSeeding, GameMaster, MasterOptions, Occupant};
use crate::playtest::Record;
use crate::web::cannot_start;

const OPTIONS: MasterOptions = MasterOptions {
    bot_seeding: BotSeeding::PerStep,
    narrates_setup: true,
    hides_action_names: true,
};

/// It is given the master, or why the game could not be dealt.
type Task = Box<dyn FnOnce(Result<&mut GameMaster>) + Send>;

/// Its thread ends once this is dropped.
pub struct MasterThread(Sender<Task>);

impl MasterThread {
    /// `heading` is the game's record before any move.
    pub fn spawn(edition: Arc<Edition>, seats: Vec<Occupant>, heading: Record) -> Result<Self> {
        let (sender, tasks) = mpsc::channel();
        std::thread::Builder::new()
            .stack_size(STACK_SIZE)
            .spawn(move || serve(&edition, seats, heading, &tasks))
            .map_err(cannot_start)?;
        Ok(MasterThread(sender))
    }

    /// Runs `work` on the master, and waits for its result.
    pub fn call<T: Send + 'static>(
        &self,
        work: impl FnOnce(&mut GameMaster) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let (sender, result) = mpsc::channel();
        self.post(work, move |outcome| {
            // The receiver is waiting below.
            let _ = sender.send(outcome);
        });
        result.recv().unwrap_or_else(|_| Err(panicked()))
    }

    /// Returns at once. Work that has not begun when more is posted is dropped, since it is about
    /// a position that has passed. Work that fails or panics marks the position as failed.
    pub fn post<T>(
        &self,
        work: impl FnOnce(&mut GameMaster) -> Result<T> + Send + 'static,
        reply: impl FnOnce(Result<T>) + Send + 'static,
    ) {
        let task: Task = Box::new(move |master| {
            reply(master.and_then(|master| {
                let outcome = catch_panic(|| work(master));
                if outcome.is_err() {
                    master.mark_failed();
                }
                outcome
            }));
        });
        // If the thread has died, `call` finds that its reply never comes.
        let _ = self.0.send(task);
    }
}

fn serve(edition: &Edition, seats: Vec<Occupant>, heading: Record, tasks: &Receiver<Task>) {
    let engine = edition.ruleset.engine();
    let mut master = match &engine {
        Ok(engine) => {
            catch_panic(|| GameMaster::new(engine, &edition.game, seats, heading, OPTIONS))
        }
        Err(faults) => Err(faults.clone()),
    };
    while let Ok(oldest) = tasks.recv() {
        let newest = tasks.try_iter().last().unwrap_or(oldest);
        newest(master.as_mut().map_err(|faults| faults.clone()));
    }
}

fn catch_panic<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    guarded(work).unwrap_or_else(|| Err(panicked()))
}

fn panicked() -> Findings {
    Finding::new(Code::ScriptError, "the rules stopped without a word")
        .hint("start a new game")
        .into()
}
