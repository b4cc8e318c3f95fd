//! `--web`, which `play` and `replay` share.

use std::io::IsTerminal;
use std::net::{IpAddr, Ipv4Addr};
use std::path::Path;
use std::process::ExitCode;

use serde_json::json;

use crate::cli::game_args::GameArgs;
use crate::cli::interrupt;
use crate::cli::launch::launch;
use crate::cli::terminal::{output_was_written, put, report, say, tell, wants_colour};
use crate::cli::write::Pending;
use crate::diag::Result;
use crate::playtest::Record;
use crate::web::Server;
use crate::web::table::{self, Addresses, Hooks, Options, Purpose};

const USUAL_PORT: u16 = 4264;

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

/// What only a game in play has.
#[derive(Default)]
pub struct Guests<'a> {
    /// `--lan`, with its address if it has one.
    pub lan: Option<Option<IpAddr>>,
    pub record: Option<&'a Path>,
}

impl TableArgs {
    /// Returns at Ctrl-C.
    pub fn serve(
        &self,
        game: &GameArgs,
        purpose: Purpose,
        json: bool,
        guests: Guests,
    ) -> Result<ExitCode> {
        let (listen_on, lan) = match guests.lan {
            None => (Ipv4Addr::LOCALHOST.into(), None),
            Some(Some(address)) if !address.is_unspecified() => (address, Some(address)),
            Some(_) => (Ipv4Addr::UNSPECIFIED.into(), Some(table::lan_address()?)),
        };
        let server = Server::listen(listen_on, self.port, USUAL_PORT)?;
        let ready = |addresses: &Addresses| {
            if json {
                say_line_of_json(addresses)
            } else {
                announce(addresses, lan.is_some())
            }
            if self.open {
                launch(&addresses.host);
            }
            output_was_written()
        };
        let keep = |records: &[Record]| {
            guests
                .record
                .map_or(Ok(()), |path| write_records(path, records))
        };
        let options = Options {
            game: game.game.clone(),
            selection: game.choices.selection(),
            purpose,
            lan,
        };
        table::run(
            server,
            options,
            Hooks {
                ready: &ready,
                report: &report,
                keep: &keep,
                stop: interrupt::catch(),
            },
        )?;
        guests
            .record
            .filter(|path| path.exists())
            .inspect(|path| tell(format!("Wrote {}", path.display())));
        Ok(ExitCode::SUCCESS)
    }
}

pub fn write_records(path: &Path, records: &[Record]) -> Result<()> {
    let mut file = Pending::create(path, Record::is_ours)?;
    let mut lines = Vec::new();
    for record in records.iter() {
        record.write_line(&mut lines);
    }
    file.append(&lines)?;
    file.finish()
}

/// With no seat to give out, it gives the table's own address.
fn say_line_of_json(Addresses { host, seats }: &Addresses) {
    let seats: Vec<_> = seats
        .iter()
        .map(|(seat, url)| json!({"seat": seat, "url": url}))
        .collect();
    say(if seats.is_empty() {
        json!({"seats": [], "url": host})
    } else {
        json!({"seats": seats})
    }
    .to_string());
}

fn announce(Addresses { host, seats }: &Addresses, has_phones: bool) {
    say(host);
    for (seat, url) in seats.iter().filter(|_| has_phones) {
        say(format!("Player {}: {url}", seat + 1));
        // A code reads only as dark on light, whatever the terminal's own colours.
        if wants_colour() && std::io::stdout().is_terminal() {
            for line in table::qr_for_terminal(url).iter() {
                put(&format!("\x1b[30;107m{line}\x1b[0m\n"));
            }
        }
    }
    let phones = if has_phones {
        " It shows a QR code for each phone."
    } else {
        ""
    };
    tell(format!(
        "Open the table's address in a browser.{phones} Press Ctrl+C to stop."
    ));
}
