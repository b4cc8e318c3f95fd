//! Tests that drive the program as users do. They are one binary, so that they link once.

mod build;
mod export;
mod pages;
mod reprint;
mod spreadsheets;
mod support;
mod swatches;
mod workbook;
#[cfg(unix)]
mod browser;
mod damaged;
mod limits;
mod new;
mod preview;
mod samples;
mod strangers;
mod own_files;
