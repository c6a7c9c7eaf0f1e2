//! The `knightsweep` program.

fn main() -> std::process::ExitCode {
    knightsweep::cli::main()
}
