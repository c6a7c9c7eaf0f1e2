//! Ctrl-C and SIGTERM: during a search they raise a flag, and at other times they end the program.

use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Arc, LazyLock};

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

use super::exit::Exit;

struct Flags {
    interrupted: Arc<AtomicBool>,
    idle: Arc<AtomicBool>,
}

static FLAGS: LazyLock<Flags> = LazyLock::new(|| {
    let flags = Flags { interrupted: Arc::default(), idle: Arc::new(true.into()) };
    for signal in [SIGINT, SIGTERM] {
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
