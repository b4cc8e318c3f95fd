//! Tests that drive the program as users do. They are one binary, so that they link once.

#[cfg(unix)]
mod browser;
mod build;
mod check;
mod damaged;
mod export;
mod limits;
mod new;
mod own_files;
mod pages;
mod play;
mod preview;
mod replay;
mod reprint;
mod samples;
mod simulate;
mod spreadsheets;
mod strangers;
mod support;
mod swatches;
mod workbook;
