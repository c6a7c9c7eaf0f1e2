//! Why a puzzle has the verdict that it has, in terms that a person can check. `docs/explaining.md`
//! describes the techniques and grades.
//!
//! ```
//! use knightsweep::explain::{Grade, Options, explain};
//! use knightsweep::{Settings, format};
//!
//! let text = "kind = 'numbrix'\ngrid = ['1 . .', '. . 4', '. . 9']";
//! let puzzle = format::parse_puzzle(text, &format::Hints::default())?;
//! let explanation = explain(&puzzle, &Options::default(), &Settings::default())?;
//! assert_eq!(explanation.grade, Some(Grade::Easy));
//! assert_eq!(explanation.steps.map(|steps| steps.len()), Some(6));
//! # Ok::<(), knightsweep::Error>(())
//! ```

/// Evaluates `$body` with `$width` as the 64-bit words that a bit set of the instance's squares needs.
macro_rules! with_width {
    ($instance:expr, |$width:ident| $body:expr) => {
        match $instance.graph.len() {
            ..=128 => with_width!(@ 2, $width, $body),
            129..=256 => with_width!(@ 4, $width, $body),
            _ => with_width!(@ 16, $width, $body),
        }
    };
    (@ $words:literal, $width:ident, $body:expr) => {{
        const $width: usize = $words;
        $body
    }};
}

mod alternatives;
mod arithmetic;
mod candidate_grid;
mod chain;
mod fixpoint;
mod grade;
mod grading;
mod intervals;
mod settled;
mod step_solver;
mod stretch;
mod supposition;
mod suspects;
mod techniques;
mod walkthrough;
mod wording;

pub use grade::Grade;
pub(crate) use grading::{entropy, grade_until};
pub use grading::{grade, grade_up_to};
pub use intervals::{IntervalReason, Leg};
use serde::Serialize;
pub use settled::{Fork, Settled};
pub use step_solver::Step;
pub use suspects::Suspect;

use crate::board::Square;
use crate::engine::{Stopped, Verdict};
use crate::puzzle::{Cell, Puzzle, Rules, Solution};
use crate::solve::TimeLimit;
use crate::{Error, Settings};

/// What to explain, and in what words. Start from the default and set fields.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// Whether a tour's numbers are called A to Z.
    pub letters: bool,
    /// A half-done copy of a tour, in reading order. The explanation then gives away no more than
    /// its mistakes or the next number, and only the verdict if the puzzle is not unique.
    pub filled: Option<Vec<Cell>>,
}

/// What can be said of a puzzle. A part is `None` where it does not apply.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Explanation {
    /// As [`solve`](crate::solve) gives it.
    pub verdict: Verdict,
    /// Why the explanation is incomplete, if it is. What it does say still holds.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stopped: Option<Stopped>,
    /// A short argument that a tour has no solution.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// The grade of a unique tour.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub grade: Option<Grade>,
    /// The squares of [`Options::filled`] that disagree with the solution.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub wrong: Option<Vec<Square>>,
    /// How to solve a unique tour.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub steps: Option<Vec<Step>>,
    /// With no solution, each clue that stands in the way of one by itself.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub suspects: Option<Vec<Suspect>>,
    /// What all of several solutions share. `None` if a tower puzzle has too many to compare.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub settled: Option<Settled>,
    /// Where they first differ.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fork: Option<Fork>,
    /// Why each K of a tower puzzle does or does not work.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub intervals: Option<Vec<IntervalReason>>,
}

/// Solves a puzzle and explains the verdict. A time limit applies to the whole.
pub fn explain(
    puzzle: &Puzzle,
    options: &Options,
    settings: &Settings,
) -> Result<Explanation, Error> {
    Error::if_large(puzzle, "an explanation")?;
    let time_limit = TimeLimit::new(settings);
    let report = time_limit.solve(puzzle, 2)?;
    let mut explanation = Explanation {
        verdict: report.verdict(),
        stopped: None,
        reason: report.reason().map(str::to_owned),
        grade: None,
        wrong: None,
        steps: None,
        suspects: None,
        settled: None,
        fork: None,
        intervals: None,
    };
    if let Rules::Towers(towers) = &puzzle.rules {
        explanation.intervals = Some(intervals::reasons(towers, &report, &time_limit)?);
    }
    match (report.verdict(), &puzzle.rules, report.solutions().next()) {
        (Verdict::Unique, Rules::Tour(tour), Some(Solution::Numbering(solution))) => {
            walkthrough::add_to(&mut explanation, tour, &solution, options, &time_limit);
        }
        _ if options.filled.is_some() => {}
        (Verdict::None, ..) => explanation.suspects = Some(suspects::find(puzzle, &time_limit)?),
        (Verdict::Multiple, ..) => {
            (explanation.settled, explanation.fork) = settled::compare(&report, &time_limit)?;
        }
        _ => {}
    }
    Ok(Explanation { stopped: time_limit.cut_short(), ..explanation })
}
