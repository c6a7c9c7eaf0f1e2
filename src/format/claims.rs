//! Reading what is said to solve a puzzle: a JSON report, a filled grid or a list of squares.

use std::io::Read;

use serde::Deserialize;

use super::json_lines::{self, JsonCell};
use super::lines::{Line, Lines};
use super::puzzles::opening;
use super::{Hints, InputError, grid};
use crate::board::{Shape, Square};
use crate::puzzle::{Claim, ClaimedRoute, Puzzle, Rules};

/// A report, or one solution cut out of a report.
#[derive(Deserialize)]
struct Stated {
    format: Option<u32>,
    verdict: Option<String>,
    solutions: Option<Vec<Stated>>,
    grid: Option<Vec<Vec<JsonCell>>>,
    route: Option<Vec<Square>>,
    k: Option<usize>,
    heights: Option<Vec<u8>>,
    scores: Option<Vec<u64>>,
    answer: Option<u64>,
}

/// Reads the claimed solutions of `puzzle`. A report may hold none. `file` is the name for messages.
pub fn read_claims(
    file: &str,
    input: impl Read,
    puzzle: &Puzzle,
    hints: &Hints,
) -> Result<Vec<Claim>, InputError> {
    // A report is a single line, however many solutions it has.
    let (opening, lines) = opening(super::lines::lines(input, 2 << 30));
    let claims =
        if json_lines::begins(&opening) { reported(lines) } else { typed(lines, puzzle, hints) };
    claims.map_err(|error| error.in_file(file))
}

fn reported(lines: Lines) -> Result<Vec<Claim>, InputError> {
    let mut claims = Vec::new();
    for object in json_lines::objects::<Stated>(lines, usize::MAX) {
        let (line, mut report) = object?;
        if let Some(format) = report.format.filter(|&format| format > 1) {
            return Err(InputError::at(
                &line,
                format!("this report has format {format}, and needs a later release"),
            ));
        }
        if report.solutions.is_none() && report.verdict.is_some() {
            return Err(InputError::at(
                &line,
                "this report has no `solutions`: make it with `solve`, not `count`",
            ));
        }
        for Stated { grid, route, k, heights, scores, answer, .. } in
            report.solutions.take().unwrap_or_else(|| vec![report])
        {
            claims.push(match (grid, route) {
                (Some(rows), _) => Claim::Grid(json_lines::cells(rows)),
                (_, Some(squares)) => {
                    Claim::Route(ClaimedRoute { squares, k, heights, scores, answer })
                }
                _ => {
                    return Err(InputError::at(
                        &line,
                        "expected `solutions`, each with a `route` or a `grid`",
                    ));
                }
            });
        }
    }
    Ok(claims)
}

fn typed(lines: Lines, puzzle: &Puzzle, hints: &Hints) -> Result<Vec<Claim>, InputError> {
    const MOST_LINES: usize = 1 << 16;
    let lines: Vec<Line> = lines.take(MOST_LINES + 1).collect::<Result<_, _>>()?;
    if let Some(line) = lines.get(MOST_LINES) {
        return Err(InputError::at(line, "this is too long for a typed solution"));
    }
    let (shape, route) = (puzzle.shape(), squares(&lines, puzzle.shape()));
    let Rules::Tour(tour) = &puzzle.rules else { return Ok(vec![route?.into()]) };

    // Both are just numbers, so the form that fits the board wins.
    let fits = |rows: &Vec<Vec<_>>| {
        rows.len() == usize::from(shape.rows)
            && rows.iter().all(|row| row.len() == usize::from(shape.columns))
    };
    let grids: Result<Vec<_>, _> = grid::grids(Box::new(lines.into_iter().map(Ok)), hints)
        .map(|grid| Ok(grid?.cells))
        .collect();
    match (grids, route) {
        (Ok(grids), _) if grids.iter().any(fits) => {
            Ok(grids.into_iter().map(Claim::Grid).collect())
        }
        (_, Ok(route))
            if route.len() == tour.squares()
                || route.iter().all(|&square| shape.index(square).is_some()) =>
        {
            Ok(vec![route.into()])
        }
        (Ok(grids), _) if !grids.is_empty() => Ok(grids.into_iter().map(Claim::Grid).collect()),
        (Err(error), Err(_)) => Err(error),
        (_, route) => Ok(vec![route?.into()]),
    }
}

/// Squares typed as `7,0 6,2`, `(7, 0) -> (6, 2)` or `a1 c2`.
fn squares(lines: &[Line], shape: Shape) -> Result<Vec<Square>, InputError> {
    let (mut squares, mut row) = (Vec::new(), None);
    for line in lines {
        let text = line.text.split('#').next().unwrap_or("").replace("->", " ").replace("=>", " ");
        let is_gap = |c: char| c.is_whitespace() || ",;()[]{}\"'>→".contains(c);
        // A dash may join names, as in `a1-c2`, but before a number it is a minus sign.
        let words = text.split(is_gap).flat_map(|word| {
            word.splitn(if word.starts_with(char::is_alphabetic) { usize::MAX } else { 1 }, '-')
        });
        for word in words.filter(|word| !matches!(*word, "" | "-")) {
            match (word.parse::<u16>(), row.take()) {
                (Ok(column), Some((row, _))) => squares.push(Square::new(row, column)),
                (Ok(number), None) => row = Some((number, line)),
                (Err(_), waiting) => squares.push(shape.chess_square(word).filter(|_| waiting.is_none()).ok_or_else(|| {
                    InputError::at(line, format!("`{word}` is not a square of the {shape} board: write row,column from 0, or a name like a1"))
                })?),
            }
        }
    }
    match row {
        Some((row, line)) => {
            Err(InputError::at(line, format!("the last square has the row {row} but no column")))
        }
        None if squares.is_empty() => Err(InputError::new("no solution found: the file is empty")),
        None => Ok(squares),
    }
}
