//! The degree rule: a square with two usable edges needs both, and one with a single edge is an end
//! of the path.

use super::{CandidateGrid, Progress, Vertex, Wording, require};

/// A square with more numbers than this is a dead end by its shape, whatever they are.
const MAX_NAMED: usize = 6;

pub(super) fn apply<const W: usize>(
    grid: &mut CandidateGrid<W>,
    square: Vertex,
    wording: &mut Wording,
) -> Progress {
    // A loop of two squares goes out and back by the same way.
    require(grid.fills_board() && grid.instance.length > 2 && grid.empty.contains(square))?;
    let edges = grid.usable_edges(square);
    let ends = grid.numbers(square) & grid.ends;
    match (edges.len(), ends.is_empty()) {
        (1, true) => {
            wording.add(|names| {
                let square = names.square(square);
                let way = names.squares(edges, "and");
                format!(
                    "{square} can be joined only to {way}, but it needs a way in and a way out."
                )
            });
            grid.refute();
            return Some(());
        }
        (1, false) => {
            require(grid.restrict(square, ends) || grid.links(square) != edges)?;
            wording.add(|names| {
                let square = names.square(square);
                let way = names.squares(edges, "and");
                let ends = names.numbers(ends, "or");
                format!(
                    "{square} can be joined only to {way}, so it is an end of the path: {ends}."
                )
            });
        }
        (2, true) => {
            require(!(edges - grid.links(square)).is_empty())?;
            wording.add(|names| {
                let numbers = grid.numbers(square);
                let aside = match numbers.len() {
                    ..=MAX_NAMED => format!(", which must hold {},", names.numbers(numbers, "or")),
                    _ => String::new(),
                };
                let square = names.square(square);
                let edges = names.squares(edges, "and");
                format!("{square}{aside} can be joined only to {edges}, so it is joined to both.")
            });
        }
        _ => return None,
    }
    edges.into_iter().for_each(|to| grid.link(square, to));
    Some(())
}
