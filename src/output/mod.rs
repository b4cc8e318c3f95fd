//! Turns scenes into the bytes of files.

pub mod calibration;
pub mod designs;
pub mod draw;
pub mod export;
pub mod pdf;
pub mod reprint;
pub mod rulebook;
pub mod sheets;
pub mod words;
