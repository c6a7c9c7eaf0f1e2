//! The `knightsweep` program. It is a crate of its own, so it can use only the library's public API.

mod cli;

// With GCC's unwinder linked in, there is one shared library less to load. That is a tenth of the
// flagship's whole run (see "What each part earns" in docs/performance.md).
// SAFETY: the block declares nothing.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
#[allow(unsafe_code, reason = "only an extern block can ask for a library")]
#[link(name = "gcc_eh", kind = "static", modifiers = "-bundle")]
unsafe extern "C" {}

fn main() -> std::process::ExitCode {
    cli::main()
}
