//! `--web`, which `play` and `replay` share: starts the table, and prints its addresses.

use std::io::IsTerminal;
use std::net::{IpAddr, Ipv4Addr};
use std::path::PathBuf;
use std::process::ExitCode;

use serde_json::json;

use super::record_file::RecordFile;
use super::tell_if_written;
use crate::cli::interrupt;
use crate::cli::launch::launch;
use crate::cli::terminal::{
    eprint_line, output_was_written, print_line, print_raw, report, wants_colour,
};
use crate::diag::Result;
use crate::game::Selection;
use crate::playtest::Record;
use crate::web::Server;
use crate::web::table::{self, Addresses, Hooks, TableMode, TableOptions};

const DEFAULT_PORT: u16 = 4264;
const BLACK_ON_WHITE: &str = "\x1b[30;107m";
const RESET_COLOURS: &str = "\x1b[0m";

#[derive(clap::Args)]
pub struct TableArgs {
    /// Use a table in the browser, with the printed pieces
    #[arg(long)]
    pub web: bool,
    /// For --web: the port; 0 picks a free one [default: 4264, or a free one]
    #[arg(long, value_name = "N", requires = "web")]
    port: Option<u16>,
    /// For --web: open the table in your browser
    #[arg(long, requires = "web")]
    open: bool,
}

/// What the command around `--web` has settled.
pub struct ServeOptions {
    pub game: PathBuf,
    pub selection: Selection,
    pub mode: TableMode,
    pub json: bool,
    pub seed: Option<u64>,
    /// `--lan`, with its address if it has one.
    pub lan: Option<Option<IpAddr>>,
    /// Where the games are saved.
    pub file: Option<RecordFile>,
}

impl TableArgs {
    /// Returns at Ctrl-C. It is an error if the file then lacks a move.
    pub fn serve(&self, options: ServeOptions) -> Result<ExitCode> {
        let (listen_on, lan) = match options.lan {
            None => (Ipv4Addr::LOCALHOST.into(), None),
            Some(Some(address)) if !address.is_unspecified() => (address, Some(address)),
            Some(_) => (Ipv4Addr::UNSPECIFIED.into(), Some(table::lan_address()?)),
        };
        let server = Server::listen(listen_on, self.port, DEFAULT_PORT)?;
        let ready = |addresses: &Addresses| {
            if options.json {
                say_line_of_json(addresses);
            } else {
                announce(addresses, lan.is_some());
            }
            if self.open {
                launch(&addresses.host);
            }
            output_was_written()
        };
        let mut file = options.file;
        let mut save = |records: &[Record]| match &mut file {
            Some(file) => file.save(records),
            None => Ok(()),
        };
        let table_options = TableOptions {
            game: options.game,
            selection: options.selection,
            mode: options.mode,
            seed: options.seed,
            lan,
        };
        let hooks = Hooks {
            ready: &ready,
            report: &report,
            save: &mut save,
            stop: interrupt::catch(),
        };
        table::run(server, table_options, hooks)?;
        tell_if_written(file.as_ref());
        Ok(ExitCode::SUCCESS)
    }
}

/// With no seat to give out, it gives the table's own address.
fn say_line_of_json(Addresses { host, seats }: &Addresses) {
    let seats: Vec<_> = seats
        .iter()
        .map(|(seat, url)| json!({"seat": seat, "url": url}))
        .collect();
    let line = if seats.is_empty() {
        json!({"seats": [], "url": host})
    } else {
        json!({"seats": seats})
    };
    print_line(line.to_string());
}

fn announce(Addresses { host, seats }: &Addresses, has_phones: bool) {
    print_line(host);
    let mut phones = "";
    if has_phones {
        phones = " It shows a QR code for each phone.";
        for (seat, url) in seats {
            print_line(format!("Player {}: {url}", seat + 1));
            show_qr_code(url);
        }
    }
    eprint_line(format!(
        "Open the table's address in a browser.{phones} Press Ctrl+C to stop."
    ));
}

/// A code scans only as dark on light, so it is left out where colours cannot be set.
fn show_qr_code(url: &str) {
    if wants_colour() && std::io::stdout().is_terminal() {
        for line in table::qr_for_terminal(url) {
            print_raw(&format!("{BLACK_ON_WHITE}{line}{RESET_COLOURS}\n"));
        }
    }
}
