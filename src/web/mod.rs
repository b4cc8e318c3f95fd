//! What gamepress shows in a browser: the preview and the table, from one server.

mod http;
mod identity;
pub mod preview;
mod server;
pub mod table;
mod watch;

pub use server::Server;

use crate::diag::{Finding, Findings, Result};
use crate::guard::STACK_SIZE;

/// Threads for playing many games, apart from those that draw, so that a page never waits for
/// them.
fn background_threads() -> Result<rayon::ThreadPool> {
    let threads = rayon::current_num_threads().saturating_sub(1).max(1);
    rayon::ThreadPoolBuilder::new()
        .num_threads(threads)
        .stack_size(STACK_SIZE)
        .build()
        .map_err(cannot_start)
}

fn cannot_start(error: impl std::fmt::Display) -> Findings {
    Finding::limit(format!("cannot start the server: {error}"))
        .hint("try --threads 1")
        .into()
}
