//! DIMACS graphs: `c` for comments, `p edge VERTICES EDGES`, and `e A B` for each edge.

use super::listing::Listing;
use crate::format::error::{Ambiguity, InputError, Line};

pub(super) fn is_problem_line(line: &Line) -> bool {
    let words: Vec<_> = line.text.split_whitespace().take(5).collect();
    matches!(words[..], ["p", format, vertices, _] if format.starts_with(char::is_alphabetic) && vertices.parse::<u64>().is_ok())
}

pub(super) fn read(lines: &[Line]) -> Result<Listing, InputError> {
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
                return Err(InputError::at(line, cause));
            }
            ["e", a, b] | ["e", a, b, _] => {
                listing.edges.push([listing.vertex(a, line)?, listing.vertex(b, line)?])
            }
            [a, b] if a != "e" => {
                listing.edges.push([listing.vertex(a, line)?, listing.vertex(b, line)?])
            }
            _ => {
                return Err(InputError::at(
                    line,
                    "expected `e` and two vertices, or `c` and a comment",
                ));
            }
        }
    }
    // Published files count an edge once or twice, and list it once or twice.
    let mut distinct: Vec<_> = listing.edges.iter().map(|&[a, b]| [a.min(b), a.max(b)]).collect();
    distinct.sort_unstable();
    distinct.dedup();
    let counts = [listing.edges.len(), distinct.len(), 2 * distinct.len()];
    match declared_edges {
        Some((edges, line)) if !edges.parse().is_ok_and(|edges| counts.contains(&edges)) => {
            Err(InputError::at(
                line,
                format!("this line says {edges} edges, but the file has {}", counts[0]),
            ))
        }
        Some((edges, line)) if edges.parse() == Ok(counts[2]) && counts[2] > counts[0] => {
            let text = format!(
                "this says {edges} edges and the file has {}, so each is read as counted both ways; if the file is whole, correct the number",
                counts[0]
            );
            Ok(Listing { ambiguity: Some(Ambiguity::at(line, text)), ..listing })
        }
        _ => Ok(listing),
    }
}
