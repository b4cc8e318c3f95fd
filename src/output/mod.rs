//! Turns scenes into the bytes of files.

mod draw;
pub mod pdf;
pub mod reprint;
pub mod rulebook;
pub mod sheets;
mod words;
