//! Runs a script from one step of its game to the next.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use super::Table;
use super::board::Board;
use super::choices::{push_answer, push_option};
use super::handles::guard;
use super::imagine::Search;
use super::knowledge::Knowledge;
use super::layout::{Each, Layout};
use super::offer::Pick;
use super::play::{Origin, Play, Snapshot, Step};
use super::spelling::reworded;
use super::view::Listener;
use super::world::{Handle, World};
use crate::diag::{Findings, Result};
use crate::rules::sandbox::{Attempt, Cause, Export, Fault, Position, Stack, Value, Vm};

/// Between two turns, a log of more bytes than this gives way to a copy of the position.
const LARGEST_LOG: usize = 4 << 20;

/// The memory of games that are gone. Each stays boxed, since it is swapped in and out at every step.
#[allow(clippy::vec_box)]
type Spares = Rc<RefCell<Vec<Box<Play>>>>;

/// What it costs to call a strategy under guard, as `Engine::work` counts.
const RATING_WORK: u64 = 40;

/// A table script as an engine.
pub struct Runner<'a> {
    pub(super) table: &'a Table,
    pub(super) vm: Rc<Vm>,
    pub(super) world: Rc<World>,
    setup: Option<Export>,
    turn: Export,
    pub(super) strategy_names: Vec<String>,
    strategies: Vec<Export>,
    /// The position before the setup, for each number of players that has been asked for.
    starts: RefCell<Vec<Option<Rc<Snapshot>>>>,
    spares: Spares,
    /// How many games have been made, and which of them the handles hold.
    made: Cell<u64>,
    shown: Cell<u64>,
}

pub struct State {
    number: u64,
    /// The script's half of the position, and that of the play's origin, which is `None` before the setup.
    pub(super) position: Position,
    pub(super) origin: RefCell<Option<Rc<Position>>>,
    /// Whatever is worked out on demand is kept in it.
    pub(super) play: RefCell<Box<Play>>,
    pub(super) search: RefCell<Option<Search>>,
    spares: Spares,
}

impl Drop for State {
    fn drop(&mut self) {
        if std::thread::panicking() {
            return;
        }
        let mut play = std::mem::take(self.play.get_mut());
        if let (true, Some((thread, _))) = (std::mem::take(&mut play.is_suspended), play.thread) {
            self.position.read(|stack, _| {
                stack.push_slot(thread);
                stack.reset_thread(stack.top());
            });
        }
        self.spares.borrow_mut().push(play);
    }
}

impl<'a> Runner<'a> {
    pub(super) fn new(
        table: &'a Table,
        vm: Rc<Vm>,
        setup: Option<Export>,
        turn: Export,
        strategies: Vec<(String, Export)>,
    ) -> Self {
        let world = vm
            .host()
            .guest
            .get()
            .and_then(|guest| guest.data.clone().downcast().ok())
            .expect("it was installed");
        let (strategy_names, strategies) = strategies.into_iter().unzip();
        let (starts, spares, made, shown) = Default::default();
        Runner {
            table,
            vm,
            world,
            setup,
            turn,
            strategy_names,
            strategies,
            starts,
            spares,
            made,
            shown,
        }
    }

    #[inline]
    pub(super) fn layout(&self) -> &'a Layout {
        &self.table.layout
    }

    /// A game that has yet to begin its setup.
    pub(super) fn start(&self, players: usize) -> Result<State> {
        let layout = self.layout();
        let mut starts = self.starts.borrow_mut();
        starts.resize(layout.most_players + 1, None);
        let snapshot = starts[players].get_or_insert_with(|| {
            let board = Board::new(layout, players);
            Rc::new(Snapshot {
                knowledge: (0..players)
                    .map(|seat| Knowledge::new(layout, &board, seat))
                    .collect(),
                board,
            })
        });
        self.restore(snapshot, &None, |_| {})
    }

    /// A game that has yet to begin the turn after a snapshot. `deal` may fill in which piece lies in the place of each.
    pub(super) fn restore(
        &self,
        snapshot: &Rc<Snapshot>,
        origin: &Option<Rc<Position>>,
        deal: impl FnOnce(&mut Each<u32>),
    ) -> Result<State> {
        let mut play = self.spares.borrow_mut().pop().unwrap_or_default();
        play.origin.snapshot = snapshot.clone();
        play.origin.dealt.clear();
        deal(&mut play.origin.dealt);
        let exchange = |number: u32| {
            let other = play
                .origin
                .dealt
                .get(number as usize)
                .filter(|other| **other != number);
            other.map(|other| self.world.slot(Handle::Piece(*other)))
        };
        let position = origin
            .as_ref()
            .map_or_else(|| self.vm.start(), |origin| origin.copy_with(&exchange));
        let position = position.map_err(|fault| self.table.program.explain(*fault, None))?;
        play.restart();
        play.replay = None;
        self.vm
            .host()
            .count(20 + (play.board.spots.len() + play.board.zones.len()) as u64 / 2);
        play.thread.get_or_insert_with(|| {
            self.vm.enter(|stack| {
                let address = stack.push_thread();
                (stack.keep(), address)
            })
        });
        self.made.set(self.made.get() + 1);
        let origin = origin.clone().into();
        let play = play.into();
        let spares = self.spares.clone();
        Ok(State {
            number: self.made.get(),
            position,
            origin,
            play,
            search: None.into(),
            spares,
        })
    }

    /// Both halves of the present, which lies between two turns.
    pub(super) fn take_snapshot(&self, state: &State) -> Result<(Rc<Snapshot>, Rc<Position>)> {
        let position = state
            .position
            .copy()
            .map_err(|fault| self.table.program.explain(*fault, None))?;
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

    /// Runs up to the next step: from the start of a turn if `begins`, or else from the answer to its question.
    pub(super) fn advance(
        &self,
        state: &mut State,
        mut begins: bool,
        listener: &mut Listener,
    ) -> Result<()> {
        loop {
            if begins
                && state.play.get_mut().log.size() > LARGEST_LOG
                && state.play.get_mut().replay.is_none()
            {
                listener.catch_up(self, state.play.get_mut());
                let (snapshot, position) = self.take_snapshot(state)?;
                state.origin.replace(Some(position));
                state.play.get_mut().origin = Origin {
                    snapshot,
                    ..Origin::default()
                };
                state.play.get_mut().forget();
                listener.told = 0;
            }
            if begins {
                state.play.get_mut().begin(self.layout());
            }
            let is_turn = state.play.get_mut().board.player.is_some();
            let next = match if is_turn { Some(self.turn) } else { self.setup } {
                Some(function) => {
                    let attempt = state.position.enter(|stack| {
                        self.lend(stack, state, |stack| self.resume(stack, function, begins))
                    });
                    attempt.map_err(|fault| {
                        self.explain(*fault, state, if is_turn { "turn" } else { "setup" })
                    })?
                }
                None => None,
            };
            let play = &mut **state.play.get_mut();
            if play.step != Step::Running {
                return Ok(());
            }
            let board = &mut play.board;
            board.next =
                next.or_else(|| Some(board.left_of(board.player.unwrap_or(board.players() - 1))));
            board.turns += u32::from(is_turn);
            let goes_on = play
                .replay
                .as_ref()
                .map_or(!is_turn || play.questions > 0, |replay| {
                    replay.expected().is_some()
                });
            if !goes_on {
                play.step = Step::Pause;
                return Ok(());
            }
            begins = true;
        }
    }

    /// Lets the script's calls work on a game.
    #[inline]
    fn lend<T>(&self, stack: &mut Stack, state: &State, work: impl FnOnce(&mut Stack) -> T) -> T {
        match self.shown.replace(state.number) == state.number {
            true => self.world.show_changes(stack, &mut state.play.borrow_mut()),
            false => self.world.show_all(stack, &mut state.play.borrow_mut()),
        }
        self.world.play.swap(&state.play);
        let result = work(stack);
        self.world.play.swap(&state.play);
        result
    }

    /// Runs a turn or the setup until it stops. Returns the seat that it names to go next, if it is over and names one.
    #[inline]
    fn resume(&self, stack: &mut Stack, function: Export, begins: bool) -> Attempt<Option<usize>> {
        let world = &*self.world;
        let play = self.world.play.borrow();
        stack.push_slot(play.thread.expect("`restore` made it").0);
        let thread = stack.top();
        let mut spent = play.spent;
        if begins {
            stack.push_slot(function.slot);
            world.push(stack, Handle::Game);
            play.board
                .player
                .into_iter()
                .for_each(|seat| _ = world.push(stack, Handle::Player(seat)));
        } else {
            push_answer(stack, world, &play);
        }
        drop(play);
        let attempt = stack.run_thread(thread, &mut spent);
        let mut play = world.play.borrow_mut();
        play.spent = spent;
        play.is_suspended = !matches!(attempt, Ok(true));
        stack.host().count(10 + std::mem::take(&mut play.effort));
        let refusal = |message: String, hint: &str| {
            Err(Cause::Refusal(message, hint.into()).at(function.line))
        };
        match attempt {
            _ if matches!(play.step, Step::Over(_)) => Ok(None),
            Err(fault) => {
                // Memory may have run out while the handles were being rewritten.
                if matches!(fault.cause, Cause::Memory) {
                    world.doubt_mirror(stack);
                }
                Err(fault)
            }
            Ok(false) if play.step == Step::Choice => Ok(None),
            Ok(false) => refusal(
                "the script yields outside a coroutine of its own".into(),
                "to wait for a player, use `player:choose`",
            ),
            Ok(true) => match (stack.last(), world.handle(stack.last())) {
                (_, Some(Handle::Player(seat))) => Ok(Some(seat)),
                // A setup may end with `return game`, or anything else.
                (value, _) if !value.is_true() || play.board.player.is_none() => Ok(None),
                (value, _) => {
                    let message = format!(
                        "`turn` returned {}, which is not a player",
                        world.described(value)
                    );
                    refusal(
                        message,
                        "return who goes next, such as `player` or `game.players[1]`, or nothing",
                    )
                }
            },
        }
    }

    /// What one of the script's strategies makes of a pick.
    pub(super) fn rate_pick(&self, strategy: usize, state: &State, pick: Pick) -> Result<f64> {
        let world = &*self.world;
        let function = self.strategies[strategy];
        let rate = |stack: &mut Stack| {
            let play = world.play.borrow();
            let offer = play.question.current();
            world.strategist.set(Some(offer.seat));
            stack.push_slot(function.slot);
            world.push(stack, Handle::Game);
            world.push(stack, Handle::Player(offer.seat));
            stack.push_slot(world.words.slot(offer.actions[pick.action].verb));
            push_option(stack, world, offer, pick, false);
            drop(play);
            let attempt = stack.run(4);
            world.strategist.set(None);
            stack.host().count(RATING_WORK);
            attempt.and_then(|()| match stack.last() {
                Value::Number(rating) if !rating.is_nan() => Ok(rating),
                other => {
                    let name = &self.strategy_names[strategy];
                    let message =
                        format!("the strategy `{name}` returned {}", world.described(other));
                    Err(Cause::Refusal(message, "return a number for every action".into()).at(None))
                }
            })
        };
        let attempt = state.position.enter_frozen(|stack| {
            guard(stack, world);
            self.lend(stack, state, rate)
        });
        attempt.map_err(|fault| {
            let fault = Fault {
                line: fault.line.or(function.line),
                cause: fault.cause,
            };
            let finding = self
                .table
                .program
                .explain(fault, Some(&self.strategy_names[strategy]));
            state
                .position
                .with_printed(reworded(finding, self.layout(), true))
                .into()
        })
    }

    #[cold]
    fn explain(&self, fault: Fault, state: &State, function: &str) -> Findings {
        let finding = reworded(
            self.table.program.explain(fault, Some(function)),
            self.layout(),
            false,
        );
        state.position.with_printed(finding).into()
    }
}
