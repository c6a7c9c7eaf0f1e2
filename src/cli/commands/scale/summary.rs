//! What the text and the plot both say of a scaling experiment.

use crate::cli::output::figures::duration;
use crate::render::words::{counted, printable};
use crate::scale::{Breakdown, Run, Scaling};

/// The names of the [`shares`].
pub(super) const CAUSES: [&str; 6] =
    ["useful", "serial start", "longest subproblem", "idle", "extra nodes", "slower nodes"];

pub(super) fn shares(of: Breakdown) -> [f64; 6] {
    [of.useful, of.serial_start, of.longest_subproblem, of.idle, of.extra_nodes, of.slower_nodes]
}

/// Names the fastest run, and says whether noise could have made it so.
pub(super) fn verdict(scaling: &Scaling) -> Vec<String> {
    let (Some(fastest), Some(baseline)) = (scaling.fastest(), scaling.baseline()) else {
        return Vec::new();
    };
    let overlaps = |run: &&Run| {
        run.seconds_low.zip(fastest.seconds_high).is_some_and(|(low, high)| low <= high)
    };
    let caveat = match scaling.runs.iter().filter(overlaps).count() {
        0 | 1 => String::new(),
        close => format!(", within the noise of {}", counted(close - 1, "other")),
    };
    let threads = counted(fastest.threads, "thread");
    let time = duration(fastest.seconds);
    vec![
        printable(&format!("Fastest: {}, on {threads}: {time}{caveat}", fastest.setting())),
        printable(&format!(
            "Best on one thread: {}: {}",
            baseline.setting(),
            duration(baseline.seconds)
        )),
    ]
}
