//! A route typed as a list of squares.

use crate::board::{Shape, Square};
use crate::format::error::{InputError, Line};
use crate::format::grid::plain;

/// Squares typed as `7,0 6,2`, `(7, 0) -> (6, 2)` or `a1-c2`.
pub(super) fn squares(lines: &[Line], shape: Shape) -> Result<Vec<Square>, InputError> {
    let mut squares = Vec::new();
    let mut row = None;
    for line in lines {
        for word in spaced(&line.text).split_whitespace() {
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
        Some((row, line)) => line.fault(format!("the last square has the row {row} but no column")),
        None if squares.is_empty() => Err(InputError::new("no solution found: the file is empty")),
        None => Ok(squares),
    }
}

/// The line without its comment, and with spaces for whatever parts its words.
fn spaced(line: &str) -> String {
    let dashed = |c| if matches!(c, '─' | '━') { Some('-') } else { plain(c) };
    let text: Vec<char> = line.chars().take_while(|&c| c != '#').filter_map(dashed).collect();
    let is_arrow = |c| matches!(c, '>' | '→' | '⇒' | '⟶' | '⟹' | '➔'..='➾');
    let spaced = |(at, &c): (usize, &char)| {
        let before = at.checked_sub(1).map(|at| text[at]);
        let after = text.get(at + 1);
        // A dash joins what it touches on its left. Before a number alone, it is a minus sign.
        let is_minus = after.is_some_and(char::is_ascii_digit)
            && before.is_none_or(|before| !before.is_alphanumeric() && !"-)]}".contains(before));
        let is_gap = match c {
            '-' => !is_minus,
            '=' => after == Some(&'>'),
            _ => is_arrow(c) || ",;()[]{}\"'".contains(c),
        };
        if is_gap { ' ' } else { c }
    };
    text.iter().enumerate().map(spaced).collect()
}
