//! Tests that drive the program as users do. They are one binary, so that they link once.

mod balance;
#[cfg(unix)]
mod browser;
mod build;
mod card;
mod check;
mod damaged;
mod designs;
mod editors;
mod examples;
mod export;
mod game_file;
mod limits;
mod manual;
mod new;
mod own_files;
mod pages;
mod parts;
mod pictures;
mod play;
mod preview;
#[cfg(unix)]
mod preview_page;
mod print_checks;
mod race_boards;
mod replay;
mod reprint;
mod rows;
mod rulebook;
mod samples;
mod scripts;
mod served;
mod shedding_decks;
mod simulate;
mod spreadsheets;
mod stored;
mod strangers;
mod support;
mod swatches;
mod symbols;
mod table;
mod table_bots;
mod table_checks;
mod table_figures;
mod table_games;
#[cfg(unix)]
mod table_page;
mod template_limits;
mod templates;
mod terminal;
mod text;
mod tutorial;
mod vtt;
mod workbook;
