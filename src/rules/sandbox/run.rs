//! Runs a script within its limits, and turns its errors into `Fault`s.

use super::compile::split_line_number;
use super::host::{MEMORY_LIMIT, STEP_LIMIT};
use super::{Resumed, Stack, StackIndex, Value};

pub enum Cause {
    /// Luau's message, or the script's own.
    Error(String),
    /// The script used the engine wrongly: a message and a hint.
    Misuse(String, String),
    /// It passed a limit of the engine's own: a message and a hint.
    Limit(String, String),
    /// It ran out of steps or time.
    Steps,
    /// Its calls overflowed the stack.
    Depth,
    Memory,
    /// A position is too large to copy.
    Size,
    /// A position holds this, such as "a coroutine".
    Uncopyable(&'static str),
    /// A metatable has `__mode`.
    Weak,
    /// A call that may change nothing gave a value to the top-level local of this name.
    Changed(String),
}

/// Why a call failed. `Program::explain` turns it into a finding.
pub struct Fault {
    pub cause: Cause,
    pub line: Option<usize>,
}

pub type ScriptResult<T> = Result<T, Box<Fault>>;

impl Cause {
    pub fn at(self, line: Option<usize>) -> Box<Fault> {
        Box::new(Fault { cause: self, line })
    }
}

/// A script may raise any value as an error.
fn error_text(error: Value) -> String {
    if let Some(number) = error.number() {
        return number.to_string();
    }
    match error.text() {
        Some(text) => text.into(),
        None => format!(
            "it raised an error that is a {}, with no message",
            error.type_name()
        ),
    }
}

impl Stack<'_> {
    /// Calls the function below its arguments. On success, its first result takes their place.
    #[inline]
    pub fn run(&mut self, arguments: StackIndex) -> ScriptResult<()> {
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

    /// Resumes a coroutine within the steps that it has not yet `spent`. Returns whether it has
    /// returned, as opposed to yielded.
    #[inline]
    pub fn run_thread(&mut self, thread: StackIndex, spent: &mut u64) -> ScriptResult<bool> {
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
        let misuse = host.misuse.take();
        let text = error_text(self.last());
        let (named_line, message) = text
            .strip_prefix("script:")
            .and_then(split_line_number)
            .unwrap_or((0, &text));
        // The failed call may have left much garbage.
        host.gc_threshold.set(MEMORY_LIMIT / 8);
        if let Some(cause) = halt {
            return cause.at(line);
        }
        let cause = match misuse {
            // The script may have caught that error, and raised another.
            Some((raised, hint)) if raised == message => Cause::Misuse(raised, hint),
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
        self.host().record_error_line(self.line());
        self.fail("a limit was passed")
    }

    /// `halt`, for a limit of an engine's own.
    #[cold]
    pub fn fail_limit(&mut self, message: impl Into<String>, hint: impl Into<String>) -> ! {
        self.host().stop(Cause::Limit(message.into(), hint.into()));
        self.halt()
    }

    /// Raises an ordinary Luau error, which `pcall` can catch.
    #[cold]
    pub fn fail(&mut self, message: &str) -> ! {
        self.push_string(message);
        self.raise()
    }

    /// Like `fail`, with a hint for the finding.
    #[cold]
    pub fn fail_with_hint(&mut self, message: impl Into<String>, hint: impl Into<String>) -> ! {
        let message = message.into();
        self.push_string(&message);
        self.host().misuse.replace(Some((message, hint.into())));
        self.raise()
    }

    /// Luau collects at its own pace, and the garbage of one call must not count against the next.
    #[inline]
    pub(super) fn collect_if_needed(&mut self) {
        let host = self.host();
        if host.memory.get() > host.gc_threshold.get() {
            self.collect_garbage();
            host.gc_threshold
                .set(host.memory.get().midpoint(MEMORY_LIMIT));
        }
    }
}
