//! `--open`: hands a result to the program that the user's system opens it with.

use std::ffi::OsStr;
use std::path::Path;

use super::terminal::eprint_line;

/// Opens a file or a web address. The command's work is done, so a failure is only a message.
pub fn launch(target: impl AsRef<OsStr>) {
    let target = target.as_ref();
    // No program mistakes an absolute path for an option, or for an address.
    let argument = match std::path::absolute(target) {
        Ok(path) if Path::new(target).is_file() => path.into_os_string(),
        _ => target.to_owned(),
    };
    if open::that_detached(argument).is_err() {
        eprint_line(format!(
            "No program could be found to open {}, so please open it yourself.",
            target.display()
        ));
    }
}
