//! Turns scenes into the bytes of files.
//!
//! `sheets`, `rulebook`, `calibration` and `designs` compose pages of scene nodes, which `pdf`
//! writes. `export` makes the files for other programs and for print shops. Nothing here touches
//! the disk.

pub mod calibration;
pub mod designs;
pub mod draw;
pub mod export;
pub mod pdf;
pub mod reprint;
pub mod rulebook;
pub mod sheets;
pub mod words;
