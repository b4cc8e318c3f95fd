//! The command line: arguments, the terminal, and all writing of files.
//!
//! Each command is a module with a clap `Args` and a `run` method. The doc comments on those
//! structs and their fields are the text of `--help`. A command that fails returns its findings,
//! which are reported here.

mod balance;
mod bot_args;
mod build;
mod calibrate;
mod check;
mod completions;
mod designs;
mod draw;
mod earlier_kit;
mod export;
mod export_folder;
mod folder_lock;
mod game_args;
mod icons;
mod instructions;
mod interrupt;
mod kits;
mod launch;
mod list;
mod new;
mod paint;
mod paper_args;
mod play;
mod playtest_args;
mod preview;
mod replay;
mod scan;
mod schema;
mod scratch;
mod simulate;
mod terminal;
mod training;
mod write;

use std::ffi::OsString;
use std::process::ExitCode;

use clap::{ArgMatches, CommandFactory, FromArgMatches, Parser, Subcommand};

use crate::diag::{Finding, Findings, Result};
use crate::guard::STACK_SIZE;

/// The status that clap ends with too.
const WRONG_USAGE: u8 = 2;
const FIRST_STEPS: &str = "\
gamepress prints, checks and plays home-made board and card games. Three things to try first:

  gamepress build build-your-house --open   print a game tonight
  gamepress play reversi --web --open       play one in your browser
  gamepress new my-game                     start a game of your own

`gamepress --help` lists every command.";

/// Print, check and playtest home-made board and card games from one TOML file.
#[derive(Parser)]
#[command(
    name = "gamepress",
    version,
    after_help = "Example:\n  gamepress build build-your-house"
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// Use at most this many threads
    #[arg(long, global = true, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    threads: Option<u32>,
}

#[derive(Subcommand)]
enum Command {
    Build(build::Args),
    List(list::Args),
    Export(export::Args),
    Calibrate(calibrate::Args),
    Check(check::Args),
    Simulate(simulate::Args),
    Balance(balance::Args),
    Replay(replay::Args),
    Play(play::Args),
    New(new::Args),
    Kits(kits::Args),
    Preview(preview::Args),
    Designs(designs::Args),
    Draw(draw::Args),
    Scan(scan::Args),
    Icons(icons::Args),
    Schema(schema::Args),
    Completions(completions::Args),
}

impl Command {
    fn run(self) -> Result<ExitCode> {
        match self {
            Command::Build(args) => args.run(),
            Command::List(args) => args.run(),
            Command::Export(args) => args.run(),
            Command::Calibrate(args) => args.run(),
            Command::Check(args) => args.run(),
            Command::Simulate(args) => args.run(),
            Command::Balance(args) => args.run(),
            Command::Replay(args) => args.run(),
            Command::Play(args) => args.run(),
            Command::New(args) => args.run(),
            Command::Kits(args) => args.run(),
            Command::Preview(args) => args.run(),
            Command::Designs(args) => args.run(),
            Command::Draw(args) => args.run(),
            Command::Scan(args) => args.run(),
            Command::Icons(args) => args.run(),
            Command::Schema(args) => args.run(),
            Command::Completions(args) => args.run(),
        }
    }
}

/// Runs gamepress as if from a shell. The first argument is the program's name.
pub fn run(args: impl IntoIterator<Item = impl Into<OsString> + Clone>) -> ExitCode {
    let args: Vec<OsString> = args.into_iter().map(Into::into).collect();
    if args.len() < 2 {
        terminal::eprint_line(FIRST_STEPS);
        return ExitCode::from(WRONG_USAGE);
    }
    let status = run_command(args);
    match terminal::output_was_written() {
        Ok(()) => status,
        Err(findings) => fail(&findings),
    }
}

fn fail(findings: &Findings) -> ExitCode {
    terminal::report(findings);
    ExitCode::FAILURE
}

fn run_command(args: Vec<OsString>) -> ExitCode {
    let parsed = Cli::command()
        .try_get_matches_from(args)
        .and_then(|matches| Ok((Cli::from_arg_matches(&matches)?, matches)));
    let (cli, matches) = match parsed {
        Ok(parsed) => parsed,
        Err(error) => {
            let printed = error.print();
            if !error.use_stderr() {
                terminal::note_output(printed);
            }
            return ExitCode::from(error.exit_code() as u8);
        }
    };
    let outcome = thread_pool(cli.threads).and_then(|pool| pool.install(|| cli.command.run()));
    outcome.unwrap_or_else(|findings| {
        if wants_json(&matches) {
            terminal::print_json(&terminal::findings_json(&findings));
        }
        fail(&findings)
    })
}

fn thread_pool(max_threads: Option<u32>) -> Result<rayon::ThreadPool> {
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    let threads = max_threads.map_or(cores, |max| cores.min(max as usize));
    let builder = rayon::ThreadPoolBuilder::new()
        .num_threads(threads)
        .stack_size(STACK_SIZE);
    builder.build().map_err(|error| {
        Finding::limit(format!("cannot start: {error}"))
            .hint("try --threads 1")
            .into()
    })
}

/// Whether the command has a `--json` flag, and was given it.
fn wants_json(matches: &ArgMatches) -> bool {
    let Some((_, flags)) = matches.subcommand() else {
        return false;
    };
    matches!(flags.try_get_one("json"), Ok(Some(true)))
}
