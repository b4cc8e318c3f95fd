//! A match on a thread of its own, since an engine stays where it was made. A seed fixes a game, so a job names its
//! position by the moves that lead there. Bots get a second worker: however long they think, and whatever goes wrong
//! in their heads, the people's game is untouched.

use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};

use super::edition::Edition;
use super::step::{Log, Step};
use crate::diag::{Code, Finding, Findings, Result};
use crate::guard::{STACK_SIZE, guarded};
use crate::playtest::{Bot, Record, Scratch};
use crate::rules::{Engine, Event, Match, Phrase, Rng, Stream, Viewer};
use crate::web::cannot_start;

type Answer<T> = Box<dyn FnOnce(Result<T>) + Send>;

enum Job {
    Look(Answer<Step>),
    Think(Bot, Answer<usize>),
    Prepare(Vec<Bot>),
}

/// Its thread ends once this is dropped.
pub struct Worker(Sender<(Vec<usize>, Job)>);

impl Worker {
    /// `heading` is the game's record before any move.
    pub fn new(edition: Arc<Edition>, heading: Record, viewers: Vec<Viewer>) -> Result<Worker> {
        let (sender, jobs) = mpsc::channel();
        let work = move || {
            let serve = || {
                let engine = edition.ruleset.engine()?;
                work(&engine, &edition, &heading, &viewers, &jobs);
                Ok(())
            };
            let outcome: Result<()> = serve();
            if let Err(faults) = outcome {
                for (_, job) in jobs.iter() {
                    match job {
                        Job::Look(answer) => answer(Err(faults.clone())),
                        Job::Think(_, answer) => answer(Err(faults.clone())),
                        Job::Prepare(_) => {}
                    }
                }
            }
        };
        std::thread::Builder::new()
            .stack_size(STACK_SIZE)
            .spawn(work)
            .map_err(cannot_start)?;
        Ok(Worker(sender))
    }

    pub fn look(&self, moves: &[usize]) -> Result<Step> {
        let (sender, answer) = mpsc::channel();
        let _ = self.0.send((
            moves.into(),
            Job::Look(Box::new(move |step| _ = sender.send(step))),
        ));
        answer.recv().unwrap_or_else(|_| Err(broke()))
    }

    /// Trains bots while the people look at their cards.
    pub fn prepare(&self, bots: Vec<Bot>) {
        let _ = self.0.send((Vec::new(), Job::Prepare(bots)));
    }

    /// Returns at once. A job that has not begun when the next one comes is dropped.
    pub fn think(
        &self,
        moves: &[usize],
        bot: Bot,
        answer: impl FnOnce(Result<usize>) + Send + 'static,
    ) {
        let _ = self
            .0
            .send((moves.into(), Job::Think(bot, Box::new(answer))));
    }
}

fn broke() -> Findings {
    Finding::new(Code::ScriptError, "the rules stopped without a word")
        .hint("start a new game")
        .into()
}

fn work<E: Engine>(
    engine: &E,
    edition: &Edition,
    heading: &Record,
    viewers: &[Viewer],
    jobs: &Receiver<(Vec<usize>, Job)>,
) {
    let mut kept = None;
    let mut scratch = Scratch::new();
    while let Ok(oldest) = jobs.recv() {
        let (moves, job) = jobs.try_iter().last().unwrap_or(oldest);
        // A position is kept only as long as nothing fails in it.
        let known: Option<Position<E>> = kept
            .take()
            .filter(|known: &Position<E>| moves.starts_with(&known.moves));
        let reach = || -> Result<Position<E>> {
            let mut position =
                known.map_or_else(|| Position::start(engine, edition, heading, viewers), Ok)?;
            moves[position.moves.len()..]
                .iter()
                .try_for_each(|index| position.act(*index, edition))?;
            Ok(position)
        };
        match job {
            // A failure shows again when the bot is to move.
            Job::Prepare(bots) => bots
                .iter()
                .for_each(|bot| _ = attempt(|| edition.agent(bot, heading.players, heading.seed))),
            Job::Look(answer) => answer(attempt(|| {
                let position = reach()?;
                let step = Step::of(
                    &position.current,
                    &position.logs,
                    &position.record,
                    &edition.wording,
                )?;
                kept = Some(position);
                Ok(step)
            })),
            Job::Think(bot, answer) => answer(attempt(|| {
                let position = reach()?;
                let agent = edition.agent(&bot, heading.players, heading.seed)?;
                let mut rng = Rng::new(
                    heading.seed.wrapping_add(moves.len() as u64),
                    heading.number,
                    Stream::Bots,
                );
                let choice = scratch.choose(&agent, &position.current, &mut rng)?;
                kept = Some(position);
                Ok(choice)
            })),
        }
    }
}

fn attempt<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    guarded(work).unwrap_or_else(|| Err(broke()))
}

struct Position<'e, E: Engine> {
    current: Match<'e, E>,
    moves: Vec<usize>,
    record: Record,
    logs: Vec<Log>,
}

impl<'e, E: Engine> Position<'e, E> {
    fn start(
        engine: &'e E,
        edition: &Edition,
        heading: &Record,
        viewers: &[Viewer],
    ) -> Result<Self> {
        let Record {
            players,
            seed,
            number,
            ..
        } = *heading;
        let current =
            Match::start_with_events(engine, players, seed, number, edition.game.rules.turn_limit)?;
        let logs = viewers
            .iter()
            .map(|viewer| Log {
                viewer: *viewer,
                lines: Vec::new(),
                news: 0,
            })
            .collect();
        let mut position = Position {
            current,
            moves: Vec::new(),
            record: heading.clone(),
            logs,
        };
        position.narrate(edition);
        Ok(position)
    }

    fn act(&mut self, index: usize, edition: &Edition) -> Result<()> {
        self.record.add(&self.current, index);
        self.current.act(index)?;
        self.moves.push(index);
        self.narrate(edition);
        Ok(())
    }

    fn narrate(&mut self, edition: &Edition) {
        let Match { engine, events, .. } = &self.current;
        // Rules with secrets but no zones cannot say whether an action's name gives one away.
        let secret_chooser = events.iter().find_map(|event| match event {
            Event::Chose { seat, .. }
                if engine.game_type().has_hidden_information
                    && self.current.places().is_empty() =>
            {
                Some(*seat)
            }
            _ => None,
        });
        for log in &mut self.logs {
            let news = match secret_chooser.filter(|seat| !log.viewer.sees_cards_of(*seat)) {
                Some(seat) => vec![Phrase::ChoosesInSecret.with([self.current.seat(seat)])],
                None => self.current.narrate(log.viewer),
            };
            log.lines
                .extend(news.iter().map(|line| edition.wording.line(line).into()));
            log.news = news.len();
        }
    }
}
