//! Turns scenes into the bytes of files.

pub mod pdf;
pub mod rulebook;
