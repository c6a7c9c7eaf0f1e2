//! Explains why the alternatives to a placement fail: what each would leave without a place.

use indexmap::IndexMap;

use super::candidate_grid::{CandidateGrid, Contradiction};
use super::stretch::Stretch;
use super::wording::Names;
use crate::solvers::tours::instance::{Number, Vertex};

/// With more alternatives than this, the text only refers to the earlier steps.
const MAX_EXPLAINED: usize = 6;

/// The contradiction in words, such as `no place for 14`.
pub(super) fn contradiction_text<const W: usize>(
    grid: &CandidateGrid<W>,
    names: &Names,
) -> Option<String> {
    Some(match grid.contradiction()? {
        Contradiction::NoPlace(number) => match Stretch::around(grid, number) {
            Some(it) if it.order.len() > 1 => format!("no route {}", it.span(names)),
            _ => format!("no place for {}", names.number(number)),
        },
        Contradiction::NoNumber(square) => format!("no number for {}", names.square(square)),
        Contradiction::Stranded(square) => {
            let numbers = names.numbers(grid.numbers(square), "or");
            format!("no way to join {numbers} to its neighbours")
        }
        Contradiction::Deduced => return None,
    })
}

/// Groups eliminated placements by the contradiction that each would cause. Under `None` are those
/// that an earlier step has ruled out explicitly.
pub(super) fn by_contradiction<const W: usize>(
    grid: &CandidateGrid<W>,
    rejected: Vec<(Number, Vertex)>,
    names: &Names,
) -> IndexMap<Option<String>, Vec<(Number, Vertex)>> {
    if rejected.len() > MAX_EXPLAINED {
        return IndexMap::from([(None, rejected)]);
    }
    let stated = grid.as_stated();
    let mut groups = IndexMap::<_, Vec<_>>::new();
    for (number, square) in rejected {
        let why_not = stated.numbers(square).contains(number).then(|| {
            let mut tried = stated.clone();
            tried.place(number, square);
            tried.propagate();
            contradiction_text(&tried, names)
        });
        groups.entry(why_not.flatten()).or_default().push((number, square));
    }
    groups
}
