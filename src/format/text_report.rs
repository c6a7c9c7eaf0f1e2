//! The solutions in a report that was printed for people.

use super::error::{InputError, Line};
use super::lines::Lines;
use crate::board::Shape;
use crate::puzzle::{Claim, ClaimedRoute};

/// Whether the lines are such a report, and all of them, still unread. The first line is no
/// guide, since it starts with the puzzle's name, which may look like anything.
pub(super) fn begins(mut lines: Lines<'_>) -> (bool, Lines<'_>) {
    const MOST_SUMMARY_LINES: usize = 12;
    let seen: Vec<_> = lines.by_ref().take(MOST_SUMMARY_LINES).collect();
    let is_report = seen.iter().flatten().skip(1).any(|line| is_statistics(&line.text));
    (is_report, Box::new(seen.into_iter().chain(lines)))
}

/// `12 nodes in 1 subproblem, split at depth 0; …`
fn is_statistics(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_digit()) && text.contains(", split at depth ")
}

/// The lines of a tour's filled grids.
pub(super) fn boards(lines: Lines<'_>) -> Lines<'_> {
    let is = |line: &Result<Line, _>, test: fn(&str) -> bool| {
        line.as_ref().is_ok_and(|line| test(&line.text))
    };
    let is_blank = move |line: &Result<Line, InputError>| is(line, |text| text.trim().is_empty());
    let after_summary = lines
        .skip_while(move |line| is(line, |text| !is_statistics(text)))
        .skip_while(move |line| line.is_ok() && !is_blank(line))
        .skip_while(is_blank);
    // The comma of `Solution 1,000` would make it look like a row.
    Box::new(after_summary.filter(move |line| !is(line, |text| text.starts_with("Solution "))))
}

/// The routes drawn on a tower puzzle's boards. Each row is a line of moves, such as `▲12*` or
/// `·`, over a line of scores and a rule.
pub(super) fn routes(lines: Lines<'_>, shape: Shape) -> Result<Vec<Claim>, InputError> {
    let (mut lines, mut claims) = (boards(lines), Vec::new());
    while let Some(top) = lines.next().transpose()? {
        if !top.text.starts_with('┌') {
            continue;
        }
        let drawn: Vec<_> =
            lines.by_ref().take(3 * usize::from(shape.rows)).collect::<Result<_, _>>()?;
        let words = drawn.iter().step_by(3).flat_map(|line| line.text.split(['│', ' ', '*']));
        let words: Vec<_> = words.filter(|word| !word.is_empty()).collect();
        let visited = words.iter().zip(shape.squares()).filter(|(word, _)| **word != "·");
        let mut stops: Vec<(Option<usize>, _, u8)> = visited
            .map(|(word, square)| match word.strip_prefix('▲') {
                Some(number) => (number.parse().ok(), square, 2),
                None => (word.parse().ok(), square, 1),
            })
            .collect();
        stops.sort_unstable();
        if words.len() != shape.area() || stops.iter().zip(0..).any(|(stop, at)| stop.0 != Some(at))
        {
            let cause = format!("this is not a {shape} board with moves numbered from 0");
            return Err(InputError::at(&top, cause));
        }
        let (squares, heights) =
            stops.into_iter().map(|(_, square, height)| (square, height)).unzip();
        claims.push(Claim::Route(ClaimedRoute {
            squares,
            heights: Some(heights),
            ..ClaimedRoute::default()
        }));
    }
    Ok(claims)
}
