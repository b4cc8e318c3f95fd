//! Protection against hostile files: a library's panic becomes an ordinary failure, and threads get
//! enough stack for deep nesting.

use std::cell::Cell;
use std::panic::{AssertUnwindSafe, catch_unwind, set_hook, take_hook};
use std::sync::Once;

/// The stack of each thread that draws or plays: enough for SVG elements nested to the limit.
pub const STACK_SIZE: usize = 32 << 20;

thread_local! {
/// Whether this thread is inside `guarded`, where the panic hook stays silent.
    static GUARDED: Cell<bool> = const { Cell::new(false) };
}

/// Runs `work`. If it panics, returns `None` and prints nothing.
pub fn guarded<T>(work: impl FnOnce() -> T) -> Option<T> {
    static QUIET_HOOK: Once = Once::new();
    QUIET_HOOK.call_once(|| {
        let default_hook = take_hook();
        set_hook(Box::new(move |panic| {
            if !GUARDED.get() {
                default_hook(panic);
            }
        }));
    });
    let outer = GUARDED.replace(true);
    let result = catch_unwind(AssertUnwindSafe(work));
    GUARDED.set(outer);
    result.ok()
}
