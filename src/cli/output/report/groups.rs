//! The table in a report of how the search went for each K, or for each length.

use std::fmt::{self, Write};

use indexmap::IndexMap;

use crate::cli::output::figures;
use crate::render::words::{grouped, printable};
use crate::{Interval, LengthSearch, Report, Status};

pub(super) fn table(out: &mut String, report: &Report) -> fmt::Result {
    let interval = |Interval { k, status, nodes, count, .. }| {
        row(k.map_or("-".to_owned(), |k| k.to_string()), nodes, count, status)
    };
    let mut rows: Vec<_> = report.intervals().into_iter().map(interval).collect();
    let mut heading = "K";
    let mut ruled_out: IndexMap<String, Vec<usize>> = IndexMap::new();
    let mut untouched = Vec::new();
    let lengths = Some(report.lengths()).filter(|lengths| lengths.len() > 1);
    for LengthSearch { length, status, nodes, count, reason, .. } in lengths.into_iter().flatten() {
        heading = "N";
        match reason {
            Some(reason) => ruled_out.entry(reason).or_default().push(length),
            None if nodes == 0 && status == Status::Partial => untouched.push(length),
            None => rows.push(row(length.to_string(), nodes, count, status)),
        }
    }
    if !rows.is_empty() {
        write!(out, "\n{}", figures::table(&[heading, "nodes", "solutions", "status"], &rows))?;
    }
    if !untouched.is_empty() {
        writeln!(out, "N = {}: not searched.", spans(&untouched))?;
    }
    (ruled_out.iter()).try_for_each(|(reason, all)| {
        writeln!(out, "N = {}: ruled out, since {}.", spans(all), printable(reason))
    })
}

fn row(name: String, nodes: u64, count: u128, status: Status) -> Vec<String> {
    let status = match status {
        Status::RuledOut => "ruled out by arithmetic",
        Status::Complete => "complete",
        _ => "partial",
    };
    vec![name, grouped(nodes), grouped(count), status.to_owned()]
}

/// `1..32, 35, 37..40`
fn spans(numbers: &[usize]) -> String {
    let span = |run: &[usize]| match run {
        [first, .., last] => format!("{first}..{last}"),
        _ => run[0].to_string(),
    };
    numbers.chunk_by(|a, b| a + 1 == *b).map(span).collect::<Vec<_>>().join(", ")
}
