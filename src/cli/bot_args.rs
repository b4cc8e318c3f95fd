//! The names of bots on the command line.

use std::process::ExitCode;

use crate::diag::Result;
use crate::playtest::Bot;
use crate::rules::Ruleset;

/// Reports the first unknown bot as a usage error, and returns the exit code. clap cannot catch it,
/// since a script names its own bots.
pub fn refuse_unknown<'a>(
    ruleset: &Ruleset,
    bots: impl IntoIterator<Item = &'a Bot>,
) -> Result<Option<ExitCode>> {
    let strategies = ruleset.strategies()?;
    for bot in bots {
        if let Err(why) = bot.require_known(&strategies) {
            let error = clap::Error::raw(clap::error::ErrorKind::InvalidValue, why + "\n");
            // Nothing can be done about a closed stream.
            let _ = error.print();
            return Ok(Some(ExitCode::from(error.exit_code() as u8)));
        }
    }
    Ok(None)
}
