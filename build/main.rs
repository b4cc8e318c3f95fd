//! Prepares what is linked into the program: Luau, the emoji and icons, and some fonts.

mod fonts;
mod game_words;
mod luau;
mod material;
mod symbols;

use std::io;
use std::path::{Path, PathBuf};

/// Stands for the folder in the saved directives, since a project may be moved with its `target`.
const OUT_DIR: &str = "$OUT_DIR";

fn main() -> io::Result<()> {
    if std::env::args().any(|argument| argument == luau::ARGUMENT) {
        luau::compile_in_this_process();
        return Ok(());
    }

    // The bundle is embedded by a macro, which cannot tell Cargo what it read.
    println!("cargo::rerun-if-changed=decks");
    println!("cargo::rerun-if-changed=templates");

    // A change to the bundle runs this script again, but changes nothing that it makes.
    let folder = PathBuf::from(std::env::var_os("OUT_DIR").expect("Cargo sets it"));
    let path = folder.to_string_lossy();
    let directives = folder.join("link-directives");
    if !is_newer_than_this_script(&directives) {
        let luau = std::thread::spawn(luau::compile);
        symbols::pack(&folder)?;
        fonts::pack(&folder)?;
        let link = luau.join().expect("waiting for Luau does not panic")?;
        std::fs::write(&directives, link.replace(&*path, OUT_DIR))?;
    }
    print!(
        "{}",
        std::fs::read_to_string(directives)?.replace(OUT_DIR, &path)
    );
    Ok(())
}

fn is_newer_than_this_script(file: &Path) -> bool {
    let modified = |path: &Path| path.metadata()?.modified();
    let script = std::env::current_exe().and_then(|script| modified(&script));
    matches!((modified(file), script), (Ok(file), Ok(script)) if file > script)
}
