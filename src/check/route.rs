//! Verifying the route of a tower puzzle, by replaying it move by move.

use itertools::iproduct;

use super::{Violation, interval, is_knight_move_in_space};
use crate::board::Square;
use crate::puzzle::{ClaimedRoute, Clue, Height, Route, Towers};

/// Tries each K and start height that the claim leaves open. If all fail, the one that gets
/// furthest is the one that its author meant.
pub(super) fn verify(puzzle: &Towers, claim: &ClaimedRoute) -> Result<Route, Violation> {
    let length = claim.squares.len();
    if claim.heights.as_ref().is_some_and(|list| list.len() != length)
        || claim.scores.as_ref().is_some_and(|list| list.len() != length)
    {
        return Err(Violation::general("the route, its heights and its scores differ in length"));
    }
    let intervals = match claim.k {
        Some(k) if interval::is_allowed(puzzle, claim.k) => vec![Some(k)],
        Some(k) => {
            return Err(Violation::general(format!(
                "K = {k} is not an interval that this puzzle allows"
            )));
        }
        None if interval::is_allowed(puzzle, None) => vec![None],
        None => interval::allowed(puzzle),
    };
    let mut furthest = Violation::general("the route is empty");
    for (k, height) in iproduct!(intervals, Height::BOTH) {
        let stated =
            claim.heights.as_ref().and_then(|heights| Height::try_from(*heights.first()?).ok());
        if length > 0 && stated.is_none_or(|stated| stated == height) {
            match Knight::new(puzzle, k).follow(claim, height) {
                Ok(route) => return Ok(route),
                Err(violation) if violation.at > furthest.at => furthest = violation,
                Err(_) => {}
            }
        }
    }
    Err(furthest)
}

struct Knight<'a> {
    puzzle: &'a Towers,
    route: Route,
    is_visited: Vec<bool>,
    /// The tower of each region, once it is visited.
    towers: Vec<Option<Square>>,
    erased_left: usize,
}

impl<'a> Knight<'a> {
    fn new(puzzle: &'a Towers, k: Option<usize>) -> Self {
        let route = Route { k, squares: Vec::new(), heights: Vec::new(), scores: Vec::new() };
        let is_visited = vec![false; puzzle.shape().area()];
        let towers = vec![None; puzzle.labels().len()];
        Self { puzzle, route, is_visited, towers, erased_left: puzzle.erased() }
    }

    fn follow(mut self, claim: &ClaimedRoute, start_height: Height) -> Result<Route, Violation> {
        let broken = |at, text| Violation { at: Some(at), text };
        for (number, &square) in claim.squares.iter().enumerate() {
            let mut step = || {
                let (height, score) = match number {
                    0 => self.start(square).map(|()| (start_height, 0))?,
                    _ => self.leap(number, square)?,
                };
                self.land(number, square, height, score)?;
                let stated_height = claim.heights.as_ref().map(|list| list[number]);
                let stated_score = claim.scores.as_ref().map(|list| list[number]);
                match (stated_height, stated_score) {
                    (Some(stated), _) if stated != u8::from(height) => {
                        Err(format!("the height on {square} is {}, not {stated}", u8::from(height)))
                    }
                    (_, Some(stated)) if stated != score => {
                        Err(format!("the score is {score}, not {stated}"))
                    }
                    _ => Ok(()),
                }
            };
            step().map_err(|rule| broken(number, format!("move {number}: {rule}")))?;
        }
        let last = claim.squares.len() - 1;
        self.finish(claim.answer)
            .map_err(|rule| broken(last, format!("the route stops at move {last}, but {rule}")))?;
        Ok(self.route)
    }

    fn start(&self, square: Square) -> Result<(), String> {
        let start = self.puzzle.start();
        (square == start).then_some(()).ok_or_else(|| format!(
            "the route must start on {start}, not on {square} (squares are [row, column], from 0, with row 0 at the top)"
        ))
    }

    fn leap(&self, number: usize, to: Square) -> Result<(Height, u64), String> {
        if self.towers.iter().all(Option::is_some) {
            return Err("the knight has visited every tower, and must stop".to_owned());
        }
        let from = self.route.squares[number - 1];
        let height = self.route.heights[number - 1];
        let score = self.route.scores[number - 1];
        let number = number as u64;
        match (is_knight_move_in_space(from, to, 0), is_knight_move_in_space(from, to, 1), height) {
            (true, _, _) => Ok((height, score + number)),
            (_, true, Height::Ground) => Ok((Height::Tower, score * number)),
            (_, true, Height::Tower) if score.is_multiple_of(number) => {
                Ok((Height::Ground, score / number))
            }
            (_, true, Height::Tower) => {
                Err(format!("moving down needs the score {score} to be divisible by {number}"))
            }
            _ => Err(format!(
                "{from} to {to} is neither a knight's move nor two squares in a straight line"
            )),
        }
    }

    fn land(
        &mut self,
        number: usize,
        square: Square,
        height: Height,
        score: u64,
    ) -> Result<(), String> {
        let shape = self.puzzle.shape();
        let index = shape.index(square).ok_or_else(|| format!("{square} is off the board"))?;
        if std::mem::replace(&mut self.is_visited[index], true) {
            return Err(format!("{square} is visited twice"));
        }
        let region = self.puzzle.regions()[index];
        if height == Height::Tower
            && let Some(other) = self.towers[region].replace(square)
        {
            let label = &self.puzzle.labels()[region];
            return Err(format!("region {label} would have two towers, {other} and {square}"));
        }
        match (interval::is_write(self.puzzle, self.route.k, number), self.puzzle.clues()[index]) {
            (false, Clue::Blank) | (true, Clue::Unknown) => {}
            (false, _) => return Err(format!("{square} holds a clue, but no write is due")),
            (true, Clue::Score(clue)) if u64::from(clue) == score => {}
            (true, Clue::Score(clue)) => {
                return Err(format!(
                    "the knight writes {score} on {square}, but the clue is {clue}"
                ));
            }
            (true, Clue::Blank) if self.erased_left > 0 => self.erased_left -= 1,
            (true, Clue::Blank) => {
                return Err(format!("the knight writes {score} on {square}, which has no clue"));
            }
        }
        self.route.squares.push(square);
        self.route.heights.push(height);
        self.route.scores.push(score);
        Ok(())
    }

    fn finish(&self, stated_answer: Option<u64>) -> Result<(), String> {
        let puzzle = self.puzzle;
        let shape = self.puzzle.shape();
        if let Some(region) = self.towers.iter().position(Option::is_none) {
            let label = &puzzle.labels()[region];
            return Err(format!(
                "the tower of region {label} is still unvisited: the knight goes on until it has visited every tower"
            ));
        }
        if let Some(index) = (0..shape.area())
            .find(|&index| puzzle.clues()[index] != Clue::Blank && !self.is_visited[index])
        {
            return Err(format!("the clue on {} was never written", shape.square(index)));
        }
        if self.erased_left > 0 {
            return Err(format!("{} of the erased scores were never written", self.erased_left));
        }
        match stated_answer.map(|stated| (stated, self.route.answer(shape))) {
            Some((stated, answer)) if stated != answer => {
                Err(format!("its answer is {answer}, not {stated}"))
            }
            _ => Ok(()),
        }
    }
}
