//! Compiles Luau.
//!
//! mlua-sys could, but only with Luau's assertions on, unless the user sets `LUAU_CXXFLAGS`. A
//! `.cargo/config.toml` cannot do that for them, since `cargo install --git` does not read it.

use std::io;
use std::process::{Command, Stdio};

/// The argument with which the build script runs itself to compile Luau.
pub const ARGUMENT: &str = "luau";

/// Returns the directives that have Cargo link Luau. luau0-src takes its settings from the
/// environment and prints the directives, so it runs in a process of its own.
pub fn compile() -> io::Result<String> {
    let has_assertions = std::env::var_os("CARGO_CFG_DEBUG_ASSERTIONS").is_some();
    let flags = if has_assertions { "" } else { "-DNDEBUG" };
    let output = Command::new(std::env::current_exe()?)
        .arg(ARGUMENT)
        .env("LUAU_CXXFLAGS", flags)
        // Level 3 takes longer, and plays no faster.
        .env("OPT_LEVEL", if has_assertions { "1" } else { "2" })
        .stderr(Stdio::inherit())
        .output()?;
    let directives = String::from_utf8_lossy(&output.stdout).into_owned();
    if !output.status.success() {
        // The compiler's messages are among the directives.
        eprint!("{directives}");
        return Err(io::Error::other(
            "Luau did not compile: it needs a C++17 compiler",
        ));
    }
    Ok(directives)
}

pub fn compile_in_this_process() {
    luau0_src::Build::new().build().print_cargo_metadata();
}
