//! Ctrl-C, for commands that have something to finish or clear away first.

use std::sync::atomic::{AtomicBool, Ordering};

/// What a shell reports for a program that Ctrl-C has ended.
const INTERRUPTED_STATUS: i32 = 130;

static INTERRUPTED: AtomicBool = AtomicBool::new(false);

/// Installs a handler, after which the first Ctrl-C only sets the returned flag. The second ends
/// the program, whatever it is doing.
pub fn catch() -> &'static AtomicBool {
    // Without the handler the first one ends it, as it would any other program.
    let _ = ctrlc::set_handler(|| {
        if INTERRUPTED.swap(true, Ordering::Relaxed) {
            std::process::exit(INTERRUPTED_STATUS);
        }
    });
    &INTERRUPTED
}
