//! Plays the printed words: `rules.phrases`, `piece:play` and `piece:says`.
//!
//! `declare` reads the script's phrases, and `playbook` matches every row's sentences to them, once
//! for all threads. In play, `calls` only walks the playbook's linked steps. `findings` reports
//! whatever is printed and not played.

pub mod calls;
mod declare;
mod findings;
mod playbook;
mod validate;

pub use playbook::Playbook;
