//! Ctrl-C, SIGTERM and SIGHUP: during a search they raise a flag, and at other times they end the
//! program.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::{Arc, LazyLock};

use signal_hook::flag;

use super::exit::Exit;

struct Flags {
    interrupted: Arc<AtomicBool>,
    idle: Arc<AtomicBool>,
}

static FLAGS: LazyLock<Flags> = LazyLock::new(|| {
    let flags = Flags { interrupted: Arc::default(), idle: Arc::new(true.into()) };
    for signal in stop_signals() {
        // If these fail, the signal just ends the program, which a journal survives too.
        let _ = flag::register_conditional_shutdown(
            signal,
            Exit::Interrupted.code().into(),
            flags.idle.clone(),
        );
        let _ = flag::register(signal, flags.interrupted.clone());
    }
    flags
});

/// Those that were not ignored at the start, as `nohup` ignores SIGHUP.
#[cfg(unix)]
#[allow(unsafe_code, reason = "the safe way, reading /proc, is slower and works only on Linux")]
fn stop_signals() -> impl Iterator<Item = i32> {
    [libc::SIGINT, libc::SIGTERM, libc::SIGHUP].into_iter().filter(|&signal| {
        // SAFETY: all zeros is a valid `sigaction`, and with no new action the call only fills it in.
        unsafe {
            let mut action: libc::sigaction = std::mem::zeroed();
            libc::sigaction(signal, std::ptr::null(), &mut action);
            action.sa_sigaction != libc::SIG_IGN
        }
    })
}

#[cfg(not(unix))]
fn stop_signals() -> impl Iterator<Item = i32> {
    [signal_hook::consts::SIGINT, signal_hook::consts::SIGTERM].into_iter()
}

/// The flag for the engine to watch.
pub(super) fn flag() -> Arc<AtomicBool> {
    FLAGS.interrupted.clone()
}

pub(super) fn is_interrupted() -> bool {
    FLAGS.interrupted.load(SeqCst)
}

/// Runs work that watches the flag, and has something to say when it is stopped.
pub(super) fn watching<T>(work: impl FnOnce() -> T) -> T {
    with_idle(false, work)
}

/// Runs work that may block for ever, such as reading a pipe.
pub(super) fn waiting<T>(work: impl FnOnce() -> T) -> T {
    with_idle(true, work)
}

fn with_idle<T>(idle: bool, work: impl FnOnce() -> T) -> T {
    let before = FLAGS.idle.swap(idle, SeqCst);
    let result = work();
    // Supervisors often signal twice, and the second must not cut the last report short.
    FLAGS.idle.store(before && !is_interrupted(), SeqCst);
    result
}
