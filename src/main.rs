//! The `knightsweep` program.

// With GCC's unwinder linked in, there is one shared library less to load. That is a tenth of the
// time of a small puzzle.
// SAFETY: the block declares nothing.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
#[allow(unsafe_code, reason = "only an extern block can ask for a library")]
#[link(name = "gcc_eh", kind = "static", modifiers = "-bundle")]
unsafe extern "C" {}

fn main() -> std::process::ExitCode {
    knightsweep::cli::main()
}
