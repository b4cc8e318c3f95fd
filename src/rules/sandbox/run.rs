//! Running a script within its limits, and what comes of a mistake.

use super::host::{MEMORY_LIMIT, STEP_LIMIT};
use super::{Index, Resumed, Stack, Value};

pub enum Cause {
    /// Luau's message, or the script's own.
    Error(String),
    /// A message and a hint of ours.
    Refusal(String, String),
    /// The same for a limit of an engine's own.
    Limit(String, String),
    Steps,
    Depth,
    Memory,
    /// A position is too large to copy.
    Size,
    Uncopyable(&'static str),
    /// A metatable has `__mode`.
    Weak,
    /// A call that may change nothing gave a value to the top-level local of this name.
    Changed(String),
}

pub struct Fault {
    pub cause: Cause,
    pub line: Option<usize>,
}

pub type Attempt<T> = Result<T, Box<Fault>>;

impl Cause {
    pub fn at(self, line: Option<usize>) -> Box<Fault> {
        Box::new(Fault { cause: self, line })
    }
}

impl Stack<'_> {
    /// Calls the function below its arguments. On success, its first result takes their place.
    #[inline]
    pub fn run(&mut self, arguments: Index) -> Attempt<()> {
        let host = self.host();
        host.begin(STEP_LIMIT);
        let has_returned = self.protected_call(arguments);
        host.is_running.set(false);
        if has_returned && host.halt.borrow().is_none() {
            Ok(())
        } else {
            Err(self.take_fault())
        }
    }

    /// `resume`, for a call that has `spent` some of its steps before. Says whether it has returned.
    #[inline]
    pub fn run_thread(&mut self, thread: Index, spent: &mut u64) -> Attempt<bool> {
        let host = self.host();
        let before = self.host().steps.get();
        host.begin(STEP_LIMIT.saturating_sub(*spent));
        let resumed = self.resume(thread);
        host.is_running.set(false);
        *spent += host.steps.get() - before;
        if resumed == Resumed::Failed || host.halt.borrow().is_some() {
            return Err(self.take_fault());
        }
        Ok(resumed == Resumed::Returned)
    }

    /// Reads the error on top.
    #[cold]
    pub(super) fn take_fault(&mut self) -> Box<Fault> {
        let host = self.host();
        let halt = host.halt.take();
        let line = host.line.take();
        let refusal = host.refusal.take();
        let text = match self.get(self.top()) {
            Value::Number(number) => number.to_string(),
            error => error.text().map_or_else(
                || {
                    format!(
                        "it raised an error that is a {}, with no message",
                        error.type_name()
                    )
                },
                String::from,
            ),
        };
        let located = text
            .strip_prefix("script:")
            .and_then(|rest| rest.split_once(": "));
        let located =
            located.and_then(|(line, message)| Some((line.parse::<usize>().ok()?, message)));
        let (named_line, message) = located.map_or((0, &*text), |(line, message)| (line, message));
        host.crowded_at.set(MEMORY_LIMIT / 8);
        let cause = match (halt, refusal.filter(|(refused, _)| refused == message)) {
            (Some(cause), _) => return cause.at(line),
            (_, Some((message, hint))) => Cause::Refusal(message, hint),
            _ if message.contains("stack overflow") => Cause::Depth,
            _ => Cause::Error(message.into()),
        };
        cause.at(if named_line > 0 {
            Some(named_line)
        } else {
            line
        })
    }

    /// Counts steps, and raises an error if the call has no more.
    #[inline]
    pub fn charge(&mut self, steps: u64) {
        if !self.host().spend(steps) {
            self.halt();
        }
    }

    /// Ends the call, whatever `pcall` it is in.
    #[cold]
    pub fn halt(&mut self) -> ! {
        self.host().stop(Cause::Steps);
        self.host().note_line(self.line());
        self.fail("a limit was passed")
    }

    /// `halt`, for a limit of an engine's own.
    #[cold]
    pub fn exceed(&mut self, message: impl Into<String>, hint: impl Into<String>) -> ! {
        self.host().stop(Cause::Limit(message.into(), hint.into()));
        self.halt()
    }

    #[cold]
    pub fn fail(&mut self, message: &str) -> ! {
        self.push_text(message);
        self.raise()
    }

    /// `fail`, with a way to mend it.
    #[cold]
    pub fn refuse(&mut self, message: impl Into<String>, hint: impl Into<String>) -> ! {
        let message = message.into();
        self.push_text(&message);
        self.host().refusal.replace(Some((message, hint.into())));
        self.raise()
    }

    /// Luau collects at its own pace, and the garbage of one call must not count against the next.
    #[inline]
    pub(super) fn collect_if_crowded(&mut self) {
        let host = self.host();
        if host.memory.get() > host.crowded_at.get() {
            self.collect_garbage();
            host.crowded_at
                .set(host.memory.get().midpoint(MEMORY_LIMIT));
        }
    }
}
