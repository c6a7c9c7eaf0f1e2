//! What a report says of the longest path: its length, and why none is longer.

use std::fmt::{self, Write};

use crate::Report;
use crate::puzzle::Rules;
use crate::render::words::{self, counted, grouped, printable};
use crate::solve::spans;

fn squares(report: &Report, length: usize) -> String {
    match &report.puzzle().rules {
        Rules::Tour(tour) => words::squares(tour, length),
        Rules::Towers(_) => counted(length, "square"),
    }
}

/// The start of the heading, if a length is proved.
pub(super) fn proved(report: &Report) -> Option<String> {
    let longest = report.longest().filter(|&it| it > 0 && report.longest_at_most() == Some(it))?;
    Some(format!("the longest path has {}", squares(report, longest)))
}

/// Both bounds, if they have not met.
pub(super) fn unproved(report: &Report) -> Option<String> {
    let (longest, at_most) = report.longest().zip(report.longest_at_most())?;
    let found = match longest {
        0 => "no path so far".to_owned(),
        _ => format!("the best path so far has {}", squares(report, longest)),
    };
    (longest < at_most).then(|| format!("{found}, and none has over {}", grouped(at_most)))
}

/// `verify` knows a saved report of the longest path by the first of these lines.
pub(super) fn reasons(out: &mut String, report: &Report) -> fmt::Result {
    let Some((longest, at_most)) = report.longest().zip(report.longest_at_most()) else {
        return Ok(());
    };
    let reasons = report.longer_lengths();
    let is_whole = matches!(&report.puzzle().rules, Rules::Tour(it) if it.squares() == longest);
    let how = match longest {
        _ if longest < at_most => format!("{longest} so far, and at most {at_most}"),
        0 => "0, since no length has a path".to_owned(),
        _ if is_whole => format!("{longest}, which is the whole board"),
        _ if reasons.is_empty() => format!("{longest}, which is the most that was asked for"),
        _ => format!("{longest}, proved"),
    };
    writeln!(out, "Longest: {how}.")?;
    (reasons.iter()).try_for_each(|(reason, all)| {
        writeln!(out, "N = {}: ruled out, since {}.", spans(all), printable(reason))
    })
}
