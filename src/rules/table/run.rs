//! Runs a script from one step of its game to the next.
//!
//! Each game has a coroutine, in which `setup` and then each `turn` runs. It yields when a player
//! is asked, and is resumed with the answer. A turn that asks nothing ends in a pause, so that
//! every turn has a step. Many games share one VM: the one that runs is swapped into the `World`.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::TableScript;
use super::board::Board;
use super::choices::push_answer;
use super::determinize::Sampler;
use super::events::EventEmitter;
use super::knowledge::Knowledge;
use super::layout::TableLayout;
use super::play::{Checkpoint, Phase, Playthrough, Snapshot, TurnThread};
use super::reword::reword;
use super::world::{Handle, World};
use crate::diag::{Findings, Result};
use crate::rules::sandbox::{Cause, Export, Fault, Position, ScriptResult, Stack, Vm};

/// Between two turns, a log of more bytes than this gives way to a copy of the position.
const MAX_LOG_BYTES: usize = 4 << 20;

/// The buffers of finished games, for new ones to reuse. Each stays boxed, since it is swapped in
/// and out at every step.
#[allow(clippy::vec_box)]
type PlayPool = Rc<RefCell<Vec<Box<Playthrough>>>>;

type StartCache = FxHashMap<(usize, Vec<usize>), Rc<Snapshot>>;

/// Many sides can be seated in very many ways.
const MAX_CACHED_STARTS: usize = 256;

// What the engine's own operations add to `Playable::work`.
const RESTORE_WORK: u64 = 20;
const RESUME_WORK: u64 = 10;

/// Where a script goes on.
#[derive(Clone, Copy, PartialEq)]
pub enum Resume {
    /// At the start of the next turn, or of the setup.
    NewTurn,
    /// With the answer to its question.
    Answer,
}

/// A table script in one thread's VM.
pub struct TableEngine<'a> {
    pub(super) table: &'a TableScript,
    pub(super) vm: Rc<Vm>,
    pub(super) world: Rc<World>,
    setup: Option<Export>,
    turn: Export,
    /// `rules.value`.
    pub(super) value: Option<Export>,
    pub(super) strategy_names: Vec<String>,
    pub(super) strategies: Vec<Export>,
    /// The position before the setup, by the number of players and their sides.
    starts: RefCell<StartCache>,
    pool: PlayPool,
    /// The id of the latest state.
    last_id: Cell<u64>,
    /// The id of the state that the handles hold.
    synced_id: Cell<u64>,
}

/// A game in progress.
pub struct State {
    id: u64,
    /// The script's half of the position.
    pub(super) position: Position,
    /// The script's half of the checkpoint. `None` if that lies before the setup.
    pub(super) checkpoint: RefCell<Option<Rc<Position>>>,
    /// The engine's half. It is in a cell because it caches what is derived on demand.
    pub(super) play: RefCell<Box<Playthrough>>,
    /// What the determinizations of this step have in common.
    pub(super) sampler: RefCell<Option<Sampler>>,
    pool: PlayPool,
}

impl Drop for State {
    fn drop(&mut self) {
        if std::thread::panicking() {
            return;
        }
        let mut play = std::mem::take(self.play.get_mut());
        // The next game to use these buffers also gets the coroutine.
        if std::mem::take(&mut play.is_suspended)
            && let Some(thread) = play.thread
        {
            self.position.read(|stack, _| {
                stack.push_slot(thread.slot);
                stack.reset_thread(stack.top());
            });
        }
        self.pool.borrow_mut().push(play);
    }
}

impl<'a> TableEngine<'a> {
    pub(super) fn new(
        table: &'a TableScript,
        vm: Rc<Vm>,
        setup: Option<Export>,
        turn: Export,
        value: Option<Export>,
        strategies: Vec<(String, Export)>,
    ) -> Self {
        let world = vm
            .host()
            .extension
            .get()
            .and_then(|extension| extension.data.clone().downcast().ok())
            .expect("it was installed");
        let (strategy_names, strategies) = strategies.into_iter().unzip();
        TableEngine {
            table,
            vm,
            world,
            setup,
            turn,
            value,
            strategy_names,
            strategies,
            starts: RefCell::default(),
            pool: PlayPool::default(),
            last_id: Cell::new(0),
            synced_id: Cell::new(0),
        }
    }

    #[inline]
    pub(super) fn layout(&self) -> &'a TableLayout {
        &self.table.layout
    }

    /// Game `number`, which has yet to begin its setup.
    pub(super) fn start(&self, players: usize, number: u64) -> Result<State> {
        let layout = self.layout();
        let mut starts = self.starts.borrow_mut();
        if starts.len() > MAX_CACHED_STARTS {
            starts.clear();
        }
        let start = starts.entry((players, layout.sides.seating(players, number)));
        let snapshot = start.or_insert_with_key(|(_, sides)| {
            let board = Board::new(layout, players, sides.clone());
            Rc::new(Snapshot {
                knowledge: (0..players)
                    .map(|seat| Knowledge::new(layout, &board, seat))
                    .collect(),
                board,
            })
        });
        self.restore(snapshot, &None, |_| {})
    }

    /// A game that has yet to begin the turn after a snapshot. `deal` may fill in which piece lies
    /// in the place of each, and which dice show other sides.
    pub(super) fn restore(
        &self,
        snapshot: &Rc<Snapshot>,
        checkpoint: &Option<Rc<Position>>,
        deal: impl FnOnce(&mut Checkpoint),
    ) -> Result<State> {
        let mut play = self.pool.borrow_mut().pop().unwrap_or_default();
        if play.thread.is_none() {
            play.thread = Some(self.vm.enter(|stack| {
                let address = stack.push_thread();
                let slot = stack.pop_to_slot();
                stack.push_table(0, 0);
                TurnThread {
                    slot,
                    held: stack.pop_to_slot(),
                    address,
                }
            }));
        }
        play.checkpoint.snapshot = snapshot.clone();
        play.checkpoint.dealt.clear();
        play.checkpoint.rerolled.clear();
        deal(&mut play.checkpoint);
        // The script's references to a piece follow its place. A piece's number is its handle's.
        let handle_map = |number: u32| {
            let other = *play.checkpoint.dealt.get(number as usize)?;
            (other != number).then(|| self.world.slot(Handle::Piece(other)))
        };
        let position = self.table.program.or_explain(match checkpoint {
            Some(checkpoint) => checkpoint.copy_with(&handle_map),
            None => self.vm.start(),
        })?;
        play.restart();
        play.replay = None;
        play.is_secrecy_waived = false;
        self.vm
            .host()
            .count(RESTORE_WORK + (play.board.locations.len() + play.board.zones.len()) as u64 / 2);
        self.last_id.set(self.last_id.get() + 1);
        Ok(State {
            id: self.last_id.get(),
            position,
            checkpoint: RefCell::new(checkpoint.clone()),
            play: RefCell::new(play),
            sampler: RefCell::new(None),
            pool: self.pool.clone(),
        })
    }

    /// Both halves of the present, which lies between two turns.
    pub(super) fn take_snapshot(&self, state: &State) -> Result<(Rc<Snapshot>, Rc<Position>)> {
        let position = self.table.program.or_explain(state.position.copy())?;
        let mut play = state.play.borrow_mut();
        let knowledge = (0..play.board.players())
            .map(|seat| play.knowledge(seat, self.layout()).clone())
            .collect();
        Ok((
            Rc::new(Snapshot {
                board: play.board.clone(),
                knowledge,
            }),
            Rc::new(position),
        ))
    }

    /// Runs up to the next step: a question, a pause or the end of the game.
    pub(super) fn advance(
        &self,
        state: &mut State,
        mut from: Resume,
        emitter: &mut EventEmitter,
    ) -> Result<()> {
        loop {
            if from == Resume::NewTurn {
                let play = state.play.get_mut();
                if play.log.size() > MAX_LOG_BYTES && play.replay.is_none() {
                    self.truncate_log(state, emitter)?;
                }
                state.play.get_mut().begin(self.layout());
                emitter.note_turn_while_out(self, state.play.get_mut());
            }
            let named_next = self.run_script(state, from)?;
            let play = &mut **state.play.get_mut();
            if play.phase != Phase::Running {
                return Ok(());
            }

            // The turn, or the setup, has returned.
            let board = &mut play.board;
            let is_turn = board.player.is_some();
            let last = board.player.unwrap_or(board.players() - 1);
            board.next = Some(named_next.unwrap_or_else(|| board.left_of(last)));
            board.turns += u32::from(is_turn);
            let goes_on = match &play.replay {
                Some(replay) => replay.expected().is_some(),
                None => !is_turn || play.questions > 0,
            };
            if !goes_on {
                play.phase = Phase::Pause;
                return Ok(());
            }
            from = Resume::NewTurn;
        }
    }

    /// Between two turns, makes the present the checkpoint, and drops the log.
    #[cold]
    fn truncate_log(&self, state: &mut State, emitter: &mut EventEmitter) -> Result<()> {
        emitter.catch_up(self, state.play.get_mut());
        let (snapshot, position) = self.take_snapshot(state)?;
        state.checkpoint.replace(Some(position));
        let play = state.play.get_mut();
        play.checkpoint = Checkpoint {
            snapshot,
            ..Checkpoint::default()
        };
        play.clear_log();
        emitter.emitted = 0;
        Ok(())
    }

    /// Runs `turn`, or `setup` if there is one, until it stops. Returns what `resume` does.
    #[inline]
    fn run_script(&self, state: &mut State, from: Resume) -> Result<Option<usize>> {
        let (function, name) = match (state.play.get_mut().board.player, self.setup) {
            (Some(_), _) => (self.turn, "turn"),
            (None, Some(setup)) => (setup, "setup"),
            (None, None) => return Ok(None),
        };
        let result = state.position.enter(|stack| {
            self.with_game(stack, state, |stack| self.resume(stack, function, from))
        });
        result.map_err(|fault| self.explain(*fault, state, name, false))
    }

    /// Lets the script's calls work on a game.
    #[inline]
    pub(super) fn with_game<T>(
        &self,
        stack: &mut Stack,
        state: &State,
        work: impl FnOnce(&mut Stack) -> T,
    ) -> T {
        if self.synced_id.replace(state.id) == state.id {
            self.world.sync_changes(stack, &mut state.play.borrow_mut());
        } else {
            self.world.sync_all(stack, &mut state.play.borrow_mut());
        }
        self.world.play.swap(&state.play);
        let result = work(stack);
        self.world.play.swap(&state.play);
        result
    }

    /// Runs a turn or the setup until it stops. Returns the seat that it names to go next, if it is
    /// over and names one.
    #[inline]
    fn resume(
        &self,
        stack: &mut Stack,
        function: Export,
        from: Resume,
    ) -> ScriptResult<Option<usize>> {
        let world = &*self.world;
        let play = self.world.play.borrow();
        stack.push_slot(play.thread.expect("`restore` made it").slot);
        let thread = stack.top();
        let mut spent = play.spent;
        if from == Resume::NewTurn {
            stack.push_slot(function.slot);
            world.push(stack, Handle::Game);
            if let Some(seat) = play.board.player {
                world.push(stack, Handle::Player(seat));
            }
        } else {
            push_answer(stack, world, &play);
        }
        drop(play);
        let result = stack.run_thread(thread, &mut spent);
        let mut play = world.play.borrow_mut();
        play.spent = spent;
        play.is_suspended = !matches!(result, Ok(true));
        stack
            .host()
            .count(RESUME_WORK + std::mem::take(&mut play.unpaid_steps));
        let misuse = |message: String, hint: &str| {
            Err(Cause::Misuse(message, hint.into()).at(function.line))
        };
        match result {
            _ if matches!(play.phase, Phase::Over(_)) => Ok(None),
            Err(fault) => {
                // Memory may have run out while the handles were being rewritten.
                if matches!(fault.cause, Cause::Memory) {
                    world.resync_zone_lengths(stack);
                }
                Err(fault)
            }
            Ok(false) if play.phase == Phase::Choice => Ok(None),
            Ok(false) => misuse(
                "the script yields outside a coroutine of its own".into(),
                "to wait for a player, use `player:choose`",
            ),
            Ok(true) => match (stack.last(), world.handle(stack.last())) {
                (_, Some(Handle::Player(seat))) => Ok(Some(seat)),
                // A setup may end with `return game`, or anything else.
                (value, _) if !value.is_truthy() || play.board.player.is_none() => Ok(None),
                (value, _) => {
                    let message = format!(
                        "`turn` returned {}, which is not a player",
                        world.describe(value)
                    );
                    misuse(
                        message,
                        "return who goes next, such as `player` or `game.players[1]`, or nothing",
                    )
                }
            },
        }
    }

    #[cold]
    pub(super) fn explain(
        &self,
        fault: Fault,
        state: &State,
        function: &str,
        is_strategy: bool,
    ) -> Findings {
        let program = &self.table.program;
        let finding = program.explain(fault, Some(function));
        let finding = reword(finding, program, self.layout(), is_strategy);
        state.position.with_printed(finding).into()
    }
}
