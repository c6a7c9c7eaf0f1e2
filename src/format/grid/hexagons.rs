//! Reads from a typed grid's indentation which rows of hexagons are shifted, and pads the rows with
//! holes to a rectangle.

use itertools::Itertools;

use crate::board::Indented;
use crate::format::error::{InputError, Line};
use crate::puzzle::Cell;

/// Which rows are indented, unless none is. Each row must start and end half a cell from the one
/// above. If the outline is no rectangle, holes are added to make it one.
pub(in crate::format) fn align(
    rows: &mut [Vec<Cell>],
    lines: &[Line],
) -> Result<Option<Indented>, InputError> {
    let Some((places, pitch)) = first_cells(rows, lines) else { return Ok(None) };
    let moves: Vec<isize> = places.windows(2).map(|pair| pair[1] - pair[0]).collect();
    let is_zigzag = rows.iter().all(|row| row.len() == rows[0].len())
        && moves.windows(2).all(|pair| pair[0] == -pair[1]);
    // Where each row starts, in half cells.
    let mut starts = vec![0];
    for (above, &by) in moves.iter().enumerate() {
        let growth = rows[above + 1].len() as isize - rows[above].len() as isize;
        let fault = match by {
            0 => "starts right under the one above",
            _ if by.abs() >= pitch && !is_zigzag => "starts over half a cell from the one above",
            _ if (by.signum() + 2 * growth).abs() != 1 => {
                "ends over half a cell from the one above"
            }
            _ => {
                starts.push(starts[above] + by.signum());
                continue;
            }
        };
        let cause =
            format!("this row of hexagons {fault}: indent every other row, and mark holes with #");
        return Err(InputError::at(&lines[above + 1], cause));
    }
    let left = starts.iter().copied().fold(0, isize::min);
    for (row, start) in rows.iter_mut().zip(&starts) {
        row.splice(..0, vec![Cell::Hole; (start - left) as usize / 2]);
    }
    let width = rows.iter().map(Vec::len).fold(0, usize::max);
    rows.iter_mut().for_each(|row| row.resize(width, Cell::Hole));
    Ok(Some(if left % 2 == 0 { Indented::Odd } else { Indented::Even }))
}

/// Where on its line each row's first cell stands, and how far apart cells are. Cells that are lined
/// up on their right are measured there. `None` if the rows all start alike.
fn first_cells(rows: &[Vec<Cell>], lines: &[Line]) -> Option<(Vec<isize>, isize)> {
    let edges = |line: &Line| {
        let text: Vec<char> = format!(" {} ", line.text.replace('\t', "    ")).chars().collect();
        let is_edge = |&at: &usize| text[at - 1].is_whitespace() != text[at].is_whitespace();
        let edges: Vec<isize> = (1..text.len()).filter(is_edge).map(|at| at as isize).collect();
        [0, 1].map(|side| edges.iter().copied().skip(side).step_by(2).collect::<Vec<_>>())
    };
    let (starts, ends): (Vec<_>, Vec<_>) = lines.iter().map(|line| edges(line).into()).unzip();
    let gaps = |places: &[Vec<isize>]| -> Vec<isize> {
        places.iter().flat_map(|row| row.windows(2).map(|pair| pair[1] - pair[0])).collect()
    };
    let firsts = |places: &[Vec<isize>]| {
        let firsts: Vec<isize> =
            places.iter().map(|row| row.first().copied()).collect::<Option<_>>()?;
        firsts.iter().any(|&first| first != firsts[0]).then_some(firsts)
    };
    // With commas or tabs for blank cells, only spaces at the start of a line are indentation.
    if starts.iter().zip(rows).any(|(words, cells)| words.len() != cells.len()) {
        let spaces =
            |line: &Line| vec![line.text.chars().take_while(|&c| c == ' ').count() as isize];
        return Some((firsts(&lines.iter().map(spaces).collect::<Vec<_>>())?, 2));
    }

    let places = if gaps(&ends).iter().all_equal() { &ends } else { &starts };
    firsts(&starts)?;
    Some((firsts(places)?, gaps(places).into_iter().fold(2, isize::max)))
}
