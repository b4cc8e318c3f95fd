//! Gives a fuzzer's input to gamepress as a user's file. Findings are fine; a panic, a crash or a hang is a fault.

use std::ffi::OsString;
use std::sync::LazyLock;

/// Writes the files, and runs `command` with the first one as its last argument.
pub fn run(files: &[(&str, &[u8])], command: &str) {
    static FOLDER: LazyLock<tempfile::TempDir> = LazyLock::new(|| tempfile::tempdir().unwrap());
    for (name, bytes) in files {
        std::fs::write(FOLDER.path().join(name), bytes).unwrap();
    }
    let words = ["gamepress", "--threads", "1"]
        .into_iter()
        .chain(command.split(' '))
        .map(OsString::from);
    gamepress::run(words.chain([FOLDER.path().join(files[0].0).into()]));
}
