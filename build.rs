fn main() {
    // The bundle is embedded by a macro, which cannot tell Cargo what it read.
    println!("cargo::rerun-if-changed=decks");
    println!("cargo::rerun-if-changed=templates");
}
