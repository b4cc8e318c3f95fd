//! The `gamepress` program: it chooses the allocator, and hands its arguments to the library.

/// Drawing a deck makes millions of small objects, for which the system's is slower.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    gamepress::run(std::env::args_os())
}
