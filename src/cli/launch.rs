//! `--open`: hands a result to the program that the user's system opens it with.

use std::ffi::OsStr;
use std::path::Path;

use super::terminal::tell;

/// `target` is a file or a web address. The work is done by now, so a failure here is only worth a word.
pub fn launch(target: impl AsRef<OsStr>) {
    let target = target.as_ref();
    // No program takes a whole path for an option, or for an address.
    let whole = std::path::absolute(target)
        .ok()
        .filter(|_| Path::new(target).is_file());
    if open::that_detached(whole.as_ref().map_or(target, |path| path.as_os_str())).is_err() {
        tell(format!(
            "No program could be found to open {}, so please open it yourself.",
            target.display()
        ));
    }
}
