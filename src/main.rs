//! The `knightsweep` program. Its code is the library's private `cli` module.

// With GCC's unwinder linked in, there is one shared library less to load. That is a tenth of the
// flagship's whole run (see "What each part earns" in docs/performance.md).
// SAFETY: the block declares nothing.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
#[allow(unsafe_code, reason = "only an extern block can ask for a library")]
#[link(name = "gcc_eh", kind = "static", modifiers = "-bundle")]
unsafe extern "C" {}

fn main() -> std::process::ExitCode {
    knightsweep::run_command_line()
}
