//! Claimed solutions on a graph: vertices in the order visited, or a TSPLIB TOUR file.

use std::collections::HashMap;

use crate::board::Square;
use crate::format::error::{InputError, Line};
use crate::puzzle::{Cell, Claim, Network};

/// A list that is no path by name may give each vertex's number, as a report's `grid` does.
pub(super) fn claims(lines: &[Line], network: &Network) -> Result<Vec<Claim>, InputError> {
    let vertices = 0..network.vertices() as u16;
    let mut by_name: HashMap<_, _> = vertices.clone().map(|it| (network.name(it), it)).collect();
    let section = lines.iter().position(|line| line.text.trim().starts_with("TOUR_SECTION"));
    let mut words = Vec::new();
    for line in &lines[section.unwrap_or(0)..] {
        for piece in line.text.split('→').map(str::trim) {
            if by_name.contains_key(piece) {
                words.push((piece, line));
                continue;
            }
            let parts = piece.split("->").flat_map(|it| it.split([' ', '\t', ',', ';', '[', ']']));
            words.extend(parts.filter(|word| !word.is_empty()).map(|word| (word, line)));
        }
    }
    // TSPLIB counts from 1, and a graph without names from 0.
    if section.is_some() && network.names().is_none() && words.iter().all(|&(word, _)| word != "0")
    {
        by_name = vertices.map(|vertex| ((vertex + 1).to_string().into(), vertex)).collect();
    }
    let square = |&(word, line): &(&str, &Line)| match by_name.get(word) {
        Some(&vertex) => Ok(Square::new(0, vertex)),
        None => line.fault(format!("`{word}` is not a vertex of the graph")),
    };
    let path =
        |words: &[_]| words.iter().map(square).collect::<Result<Vec<_>, _>>().map(Claim::from);
    if section.is_some() {
        words.retain(|&(word, _)| word != ":");
        let tours = words[1..].split(|&(word, _)| matches!(word, "-1" | "EOF"));
        return tours.filter(|tour| !tour.is_empty()).map(path).collect();
    }
    let cell = |number| if number == 0 { Cell::Empty } else { Cell::Given(number) };
    let row: Option<Vec<_>> = words.iter().map(|(word, _)| word.parse().ok().map(cell)).collect();
    let grid = row.filter(|row| row.len() == network.vertices()).map(|row| Claim::Grid(vec![row]));
    Ok(vec![path(&words).or_else(|error| grid.ok_or(error))?])
}
