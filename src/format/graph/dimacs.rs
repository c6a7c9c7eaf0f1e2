//! DIMACS graphs: `c` for comments, `p edge VERTICES EDGES`, and `e A B` for each edge.

use itertools::Itertools;

use super::listing::Listing;
use crate::format::error::{Ambiguity, InputError, Line};

pub(super) fn is_problem_line(line: &Line) -> bool {
    let words: Vec<_> = line.text.split_whitespace().take(5).collect();
    matches!(words[..], ["p", format, vertices, _] if format.starts_with(char::is_alphabetic) && vertices.parse::<u64>().is_ok())
}

pub(super) fn read(lines: &[Line]) -> Result<Listing, InputError> {
    const EXPECTED: &str = "expected `e` and two vertices, or `c` and a comment";
    let mut listing = Listing::default();
    let mut declared_edges = None;
    for line in lines {
        match line.text.split_whitespace().collect::<Vec<_>>()[..] {
            // Weights, places and parameters say nothing of which paths there are.
            ["n" | "d" | "v" | "x", ..] => {}
            [comment, ..] if comment.starts_with(['c', '#']) => {}
            ["p", "edge" | "edges" | "col" | "clq" | "tw", vertices, edges] => {
                listing.declare(vertices, line)?;
                declared_edges = Some((edges, line));
            }
            ["p" | "a", ..] => {
                let cause = "only undirected graphs are read, not directed ones: `p edge`, with an `e` line for each edge";
                return line.fault(cause);
            }
            ["e", _] => return line.fault(EXPECTED),
            ["e", a, b] | ["e", a, b, _] | [a, b] => {
                listing.edges.push([listing.vertex(a, line)?, listing.vertex(b, line)?])
            }
            _ => return line.fault(EXPECTED),
        }
    }
    // Published files count an edge once or twice, and list it once or twice.
    let listed = listing.edges.len();
    let distinct = listing.edges.iter().map(|&[a, b]| [a.min(b), a.max(b)]).unique().count();
    let counts = [listed, distinct, 2 * distinct];
    match declared_edges {
        Some((edges, line)) if !edges.parse().is_ok_and(|edges| counts.contains(&edges)) => {
            line.fault(format!("this line says {edges} edges, but the file has {listed}"))
        }
        Some((edges, line)) if edges.parse() == Ok(2 * distinct) && 2 * distinct > listed => {
            let text = format!(
                "this says {edges} edges and the file has {listed}, so each is read as counted both ways; if the file is whole, correct the number"
            );
            Ok(Listing { ambiguity: Some(Ambiguity::at(line, text)), ..listing })
        }
        _ => Ok(listing),
    }
}
