fn main() -> std::process::ExitCode {
    gamepress::run(std::env::args_os())
}
