//! `gamepress calibrate`: writes a sheet that measures a printer.

use std::path::PathBuf;
use std::process::ExitCode;

use super::instructions::{ACTUAL_SIZE, FEED_AGAIN, paper_name};
use super::terminal::print_line;
use super::write::write_pdf;
use crate::diag::Result;
use crate::output::calibration::{self, SMALLEST_PAPER};
use crate::output::pdf::Duplex;
use crate::units::{PAPERS, Size, parse_size};

/// Write a sheet that measures a printer's scale and back offset
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  gamepress calibrate\n  \
    gamepress calibrate --paper letter --sides separate")]
pub struct Args {
    /// The folder to write to
    #[arg(short, long, value_name = "DIR", default_value = "out")]
    out: PathBuf,
    /// a4, a3, a5, letter, legal, tabloid, or a size such as 210x297mm
    #[arg(long, default_value = "a4", value_parser = read_paper)]
    paper: Size,
    /// How you print the backs
    #[arg(long, default_value = "long-edge")]
    sides: Flip,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Flip {
    LongEdge,
    ShortEdge,
    Separate,
}

impl Args {
    pub fn run(self) -> Result<ExitCode> {
        let (duplex, how) = match self.sides {
            Flip::LongEdge => (
                Duplex::LongEdge,
                "on both sides, flipping on the long edge".into(),
            ),
            Flip::ShortEdge => (
                Duplex::ShortEdge,
                "on both sides, flipping on the short edge".into(),
            ),
            Flip::Separate => (
                Duplex::OneSided,
                format!("page 1 alone. Then feed the sheet again for page 2: {FEED_AGAIN}"),
            ),
        };
        let path = self.out.join("calibration.pdf");
        write_pdf(&path, &calibration::document(self.paper, duplex))?;
        print_line(format!(
            "Wrote {}: 1 sheet of {}.",
            path.display(),
            paper_name(self.paper)
        ));
        print_line(format!(
            "Print {ACTUAL_SIZE}, {how}.\n\
             The sheet says how to read the scale and `back_offset` from it."
        ));
        Ok(ExitCode::SUCCESS)
    }
}

fn read_paper(text: &str) -> std::result::Result<Size, &'static str> {
    const MAX_LENGTH_MM: f64 = 1000.0;
    let paper = parse_size(text, PAPERS)
        .ok_or("name a paper such as a4 or letter, or write a size such as 210x297mm")?
        .portrait();
    let fits = paper.width >= SMALLEST_PAPER.width
        && (SMALLEST_PAPER.height..=MAX_LENGTH_MM).contains(&paper.height);
    if fits {
        Ok(paper)
    } else {
        Err("the paper must be at least A5, and at most a metre long")
    }
}
