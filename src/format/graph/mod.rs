//! Graphs in the formats that other programs keep them in, and paths as lists of vertices.

mod dimacs;
mod edge_list;
mod listing;
mod tsplib;

use super::error::{InputError, Line, Reading, Warning};
use super::hints::Hints;
use super::lines::{Lines, MOST_BYTES};
use crate::board::Square;
use crate::puzzle::{Cell, Claim, Invalid, Network, PathClues, Puzzle, Tour};

/// Reads TSPLIB, DIMACS or an edge list, whichever the file is.
pub(super) fn puzzle(lines: Lines, file_name: String, hints: &Hints) -> Reading<Puzzle> {
    let (mut kept, mut bytes) = (Vec::new(), 0);
    for line in lines {
        let line = line?;
        bytes += line.text.len() + 1;
        if bytes > MOST_BYTES {
            return Err(InputError::at(&line, "the graph is longer than the limit of 16 MiB"));
        }
        kept.extend((!line.text.trim().is_empty()).then_some(line));
    }
    let top = kept.first().ok_or_else(|| InputError::new("no graph found: the file is empty"))?;
    let read = match () {
        () if tsplib::begins(top) => tsplib::read,
        () if kept.iter().any(dimacs::is_problem_line) => dimacs::read,
        () => edge_list::read,
    };
    let (listing, mut doubts) = read(&kept)?;
    if let Some(line) = listing.asks_for_cycle.filter(|_| !hints.closed) {
        doubts.push(Warning::at(
            line,
            "this is read as an open path; for the cycle that HCP asks for, add --closed",
        ));
    }
    let tour = || -> Result<Tour, Invalid> {
        let network = Network::new(listing.names.len(), &listing.edges)?.named(listing.names)?;
        let links = listing.links.iter().map(|link| link.map(|end| Square::new(0, end as u16)));
        let clues = PathClues { links: links.collect(), ..PathClues::default() };
        hints.complete(Tour::on_graph(network, hints.closed)?.with_clues(clues)?)
    };
    let tour = tour().map_err(|invalid| InputError::at(top, invalid.cause))?;
    Ok((Puzzle::new(listing.name.unwrap_or(file_name), tour), doubts))
}

/// Vertices by name in the order visited, as in a TSPLIB tour, or else each vertex's number.
pub(super) fn claim(lines: &[Line], network: &Network) -> Result<Claim, InputError> {
    let names: Vec<_> = (0..network.vertices() as u16).map(|it| network.name(it)).collect();
    let vertex = |word: &str| names.iter().position(|name| name == word);
    let section = lines.iter().position(|line| line.text.trim().starts_with("TOUR_SECTION"));
    let mut words = Vec::new();
    for line in &lines[section.map_or(0, |at| at + 1)..] {
        for piece in line.text.split('→').map(|piece| piece.trim_matches([' ', '\t'])) {
            match vertex(piece) {
                Some(_) => words.push((piece, line)),
                None => {
                    let parts =
                        piece.split("->").flat_map(|it| it.split([' ', '\t', ',', ';', '[', ']']));
                    words.extend(parts.filter(|word| !word.is_empty()).map(|word| (word, line)));
                }
            }
        }
    }
    if section.is_some() {
        words.truncate(words.iter().take_while(|(word, _)| !matches!(*word, "-1" | "EOF")).count());
    }
    let Some(&(stranger, line)) = words.iter().find(|(word, _)| vertex(word).is_none()) else {
        let path = words.iter().filter_map(|(word, _)| vertex(word));
        return Ok(path.map(|at| Square::new(0, at as u16)).collect::<Vec<_>>().into());
    };
    let cell = |number| if number == 0 { Cell::Empty } else { Cell::Given(number) };
    let row: Option<Vec<_>> = words.iter().map(|(word, _)| word.parse().ok().map(cell)).collect();
    let grid = row.filter(|row| row.len() == names.len()).map(|row| Claim::Grid(vec![row]));
    grid.ok_or_else(|| InputError::at(line, format!("`{stranger}` is not a vertex of the graph")))
}
