//! The last words of a report of `solve`.

use std::collections::BTreeMap;

use super::figures::table;
use crate::Report;
use crate::engine::Verdict;
use crate::puzzle::Solution;
use crate::render::words::{counted, grouped};

pub fn words(report: &Report) -> String {
    match report.verdict() {
        Verdict::None if report.has_solutions() && !report.puzzle().clues().is_empty() => {
            "\nTo look for a clue that is wrong, use `knightsweep explain`.\n".to_owned()
        }
        Verdict::Multiple if report.is_exhaustive() => answers(report),
        _ => String::new(),
    }
}

/// How many of a tower puzzle's solutions give each answer.
fn answers(report: &Report) -> String {
    let mut tally = BTreeMap::<_, u64>::new();
    for solution in report.solutions() {
        let Solution::Route(route) = solution else { break };
        *tally.entry((route.answer(report.puzzle().shape()), route.k)).or_default() += 1;
    }
    let row = |(&(answer, k), &solutions): (&(u64, Option<usize>), &u64)| {
        vec![grouped(answer), k.map_or("-".to_owned(), |k| k.to_string()), grouped(solutions)]
    };
    let rows: Vec<_> = tally.iter().map(row).collect();
    if rows.is_empty() {
        return String::new();
    }
    let solutions = counted(report.count(), "solution");
    format!("\nThe answers of the {solutions}:\n{}", table(&["answer", "K", "solutions"], &rows))
}
