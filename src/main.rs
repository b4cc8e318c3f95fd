//! The `gamepress` program: it tunes the allocator, and hands its arguments to the library.

#![deny(clippy::undocumented_unsafe_blocks)]

fn main() -> std::process::ExitCode {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    grow_heaps_in_large_steps();
    gamepress::run(std::env::args_os())
}

/// glibc grows a thread's heap a page at a time, and each step holds up the other threads.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
fn grow_heaps_in_large_steps() {
    // The first setting stops glibc from raising the second by itself.
    for (setting, bytes) in [
        (libc::M_TOP_PAD, 32 << 20),
        (libc::M_MMAP_THRESHOLD, 8 << 20),
    ] {
        // SAFETY: no other thread runs yet, and any size is valid.
        unsafe { libc::mallopt(setting, bytes) };
    }
}
