//! The names of bots on the command line.

use std::process::ExitCode;

use crate::diag::Result;
use crate::playtest::Bot;
use crate::rules::Ruleset;

/// A script names its own bots, so a wrong name shows only once the rules are read. It is still a mistake in the
/// command: this tells of it as of any other, and gives the exit code.
pub fn refuse_unknown<'a>(
    ruleset: &Ruleset,
    bots: impl IntoIterator<Item = &'a Bot>,
) -> Result<Option<ExitCode>> {
    let strategies = ruleset.strategies()?;
    Ok(bots
        .into_iter()
        .find_map(|bot| bot.require_known(&strategies).err())
        .map(|why| {
            let error = clap::Error::raw(clap::error::ErrorKind::InvalidValue, why + "\n");
            // Nothing can be done about a closed stream.
            let _ = error.print();
            ExitCode::from(error.exit_code() as u8)
        }))
}
