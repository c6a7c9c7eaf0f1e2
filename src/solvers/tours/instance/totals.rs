//! The arithmetic of sums and counts, which rules out most lengths before any search.
//!
//! Rows, columns and regions each partition the board. So on a path of N squares their counts add
//! up to N, and their sums to 1 + ... + N.

use super::constraint::{Constraint, Total};
use super::{Graph, Vertex};
use crate::puzzle::{Group, Groups, Measure, Totals, Tour};

/// The rows, the columns or the regions, with what they must add up to.
pub(super) struct Partition {
    groups: Groups,
    measure: Measure,
    is_equal: bool,
    parts: Vec<Part>,
}

struct Part {
    name: String,
    vertices: Vec<Vertex>,
    stated: Option<usize>,
}

impl Partition {
    pub fn new(tour: &Tour, graph: &Graph, key: (Groups, Measure), totals: &Totals) -> Self {
        let (groups, measure) = key;
        let part = |(index, Group { name, squares }): (usize, Group)| {
            let mut vertices = graph.vertices_at(&squares);
            vertices.sort_unstable();
            Part { stated: totals.of(index, &name).map(|it| it as usize), name, vertices }
        };
        let parts = tour.groups(groups).into_iter().enumerate().map(part).collect();
        Self { groups, measure, is_equal: *totals == Totals::Equal, parts }
    }

    /// The totals on a path of this length, or why it cannot meet them.
    pub fn totals(&self, length: usize, known: &[Constraint]) -> Result<Vec<Total>, String> {
        let noun = self.groups.noun();
        let measure = self.measure;
        let parts = self.parts.len();
        let (what, in_words) = match measure {
            Measure::Sums => ("sum", "1 + … + N"),
            Measure::Counts => ("count", "N"),
        };
        // The most that so many squares can hold.
        let most = |squares: usize| match (measure, squares.min(length)) {
            (Measure::Sums, squares) => squares * (2 * length + 1 - squares) / 2,
            (Measure::Counts, squares) => squares,
        };
        let whole = most(length);
        let stated = self.parts.iter().filter_map(|it| it.stated).sum::<usize>();
        let mut rest = Vec::new();
        let mut totals = Vec::with_capacity(parts + 1);
        let is_all_stated = self.parts.iter().all(|part| part.stated.is_some());
        if self.is_equal && whole % parts != 0 {
            return Err(format!(
                "equal {what}s over {parts} {noun}s need {parts} to divide {in_words}"
            ));
        } else if whole < stated || whole > stated && is_all_stated {
            let fault = if is_all_stated { "not" } else { "more than" };
            return Err(format!(
                "the {noun} {what}s add up to {stated}, which is {fault} {in_words}"
            ));
        }
        for Part { name, vertices, stated } in &self.parts {
            let Some(total) = stated.or(self.is_equal.then(|| whole / parts)) else {
                rest.extend(vertices);
                continue;
            };
            let given = known.iter().map(|constraint| match *constraint {
                Constraint::Given(number, at) if vertices.binary_search(&at).is_ok() => {
                    measure.worth(number)
                }
                _ => 0,
            });
            if total > most(vertices.len()) {
                return Err(format!("{noun} {name} has too few squares for its {what}"));
            } else if total < given.sum::<usize>() {
                return Err(format!("the givens in {noun} {name} are more than its {what}"));
            }
            totals.push(Total { vertices: vertices.clone(), measure, total });
        }
        // The groups with no total of their own have what the others leave.
        if !self.is_equal && !totals.is_empty() {
            if whole - stated > most(rest.len()) {
                return Err(format!(
                    "the {noun}s with no {what} cannot hold the rest of {in_words}"
                ));
            }
            rest.sort_unstable();
            totals.push(Total { vertices: rest, measure, total: whole - stated });
        }
        totals.retain(|total| !total.vertices.is_empty());
        Ok(totals)
    }
}
