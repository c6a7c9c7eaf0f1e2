//! What a user might do next, after a search that was cut short or found nothing.

use std::path::PathBuf;

use crate::Report;
use crate::cli::output;
use crate::engine::{Stopped, Verdict};
use crate::solve::Recorded;

/// Says what to do about a search that was cut short.
pub fn advise(report: &Report, journal: Option<&PathBuf>) {
    match (report.stopped(), journal) {
        (Some(Stopped::MemoryCap), _) if report.has_solutions() => output::note(
            "The stored solutions reached the memory cap. Use `count` to count them all, or raise --memory-cap.",
        ),
        (Some(Stopped::TimeLimit | Stopped::Interrupted), Some(journal)) => {
            let name = journal.display();
            output::note(match Recorded::read(journal) {
                Ok(_) => {
                    format!("The work so far is in {name}. Run the same command again to resume.")
                }
                Err(_) => format!("{name} holds no work, so the same command would start afresh."),
            });
        }
        (Some(Stopped::Interrupted), None) => {
            output::note("With --journal FILE, an interrupted search can resume.")
        }
        _ => {}
    }
}

/// The last line of a report of `solve`, if a mistyped clue could be to blame.
pub(super) fn on_no_solution(report: &Report) -> &'static str {
    let has_none = report.verdict() == Verdict::None && report.has_solutions();
    match has_none && !report.puzzle().clues().is_empty() {
        true => "\nTo look for a clue that is wrong, use `knightsweep explain`.\n",
        false => "",
    }
}
