//! A tower puzzle as clauses, with every K and both start heights in one formula.

use itertools::chain;

use super::circuit::{Circuit, FALSE, Literal, constant};
use crate::check::{interval, is_knight_move_in_space};
use crate::puzzle::{Clue, Height, Solution, Towers};

/// The legend in [`encode`] says what each means. A list by move is as long as the board has
/// squares, since no route is longer. Move 0 is the start.
struct Variables {
    at: Vec<Vec<Literal>>,
    /// With one more entry, which is false.
    made: Vec<Literal>,
    high: Vec<Literal>,
    tower: Vec<Literal>,
    writes: Vec<Literal>,
    intervals: Vec<(Option<usize>, Literal)>,
    score: Vec<Vec<Literal>>,
}

pub(super) fn encode(puzzle: &Towers, excluded: &[Solution], circuit: &mut Circuit) {
    let size = puzzle.shape().area();
    let ks = interval::allowed(puzzle);
    let choice = ks[0]
        .map_or("there is no K to find (j = 0)".to_owned(), |least| format!("K is {least} + j"));
    // Scores stay below the cube of the number of squares: `docs/proofs.md` shows why.
    let bits = constant((size as u64).pow(3)).len();
    let variables = Variables {
        at: circuit.table(size, size, ["m", "s"], "move m lands on square s (move 0 is the start)"),
        made: [circuit.list(size, "m", "move m is made"), vec![FALSE]].concat(),
        high: circuit.list(size, "m", "move m lands on a tower"),
        tower: circuit.list(size, "s", "square s has a tower"),
        writes: circuit.list(size, "m", "the score is written on move m"),
        intervals: ks.iter().copied().zip(circuit.list(ks.len(), "j", &choice)).collect(),
        score: circuit.table(size, bits, ["m", "b"], "bit b of the score after move m"),
    };
    route(puzzle, &variables, circuit);
    towers(puzzle, &variables, circuit);
    scores(&variables, circuit);
    schedule(puzzle, &variables, circuit);
    clues(puzzle, &variables, circuit);
    excluded.iter().for_each(|solution| exclude(puzzle, solution, &variables, circuit));
}

/// The knight starts on `start`, makes moves 1, 2, ... without a gap, and never revisits a square.
fn route(puzzle: &Towers, Variables { at, made, high, .. }: &Variables, circuit: &mut Circuit) {
    let squares: Vec<_> = puzzle.shape().squares().collect();
    circuit.any(puzzle.shape().index(puzzle.start()).map(|start| at[0][start]));
    for m in 0..at.len() {
        circuit.implies(&[made[m + 1]], [made[m]]);
        circuit.implies(&[made[m]], at[m].iter().copied());
        at[m].iter().for_each(|&landing| circuit.implies(&[landing], [made[m]]));
        circuit.at_most_one(&at[m]);
    }
    for (s, &square) in squares.iter().enumerate() {
        circuit.at_most_one(&at.iter().map(|landings| landings[s]).collect::<Vec<_>>());
        // Each move is 0, 1 and 2 along the three axes, seen from either of its ends.
        for (before, after) in [(1, 1), (1, -1), (-1, 1), (-1, -1)] {
            let is_move = |&other: &usize| {
                is_knight_move_in_space(square, squares[other], u16::from(before != after))
            };
            let near: Vec<_> = (0..squares.len()).filter(is_move).collect();
            for m in 1..at.len() {
                let (from, to) = (before * high[m - 1], after * high[m]);
                circuit.implies(&[from, to, at[m][s]], near.iter().map(|&other| at[m - 1][other]));
                circuit.implies(
                    &[from, to, at[m - 1][s], made[m]],
                    near.iter().map(|&other| at[m][other]),
                );
            }
        }
    }
}

/// Each region has one tower. The knight visits them all, and its last move lands on one, so it
/// stops the moment it has visited them all.
fn towers(puzzle: &Towers, variables: &Variables, circuit: &mut Circuit) {
    let Variables { at, made, high, tower, .. } = variables;
    for region in 0..puzzle.labels().len() {
        let inside = tower.iter().zip(puzzle.regions()).filter(|&(_, &own)| own == region);
        circuit.exactly_one(&inside.map(|(&tower, _)| tower).collect::<Vec<_>>());
    }
    for (s, &tower) in tower.iter().enumerate() {
        circuit.implies(&[tower], at.iter().map(|landings| landings[s]));
        (0..at.len()).for_each(|m| circuit.equal_if(&[at[m][s]], &[high[m]], &[tower]));
    }
    (0..at.len()).for_each(|m| circuit.implies(&[made[m], -made[m + 1]], [high[m]]));
}

/// A level move adds, and a climb multiplies. A descent is encoded as a multiplication of the new
/// score, so the division is exact.
fn scores(Variables { made, high, score, .. }: &Variables, circuit: &mut Circuit) {
    circuit.equal_if(&[], &score[0], &constant(0));
    for m in 1..score.len() {
        let before = &score[m - 1];
        let after = &score[m];
        let from = high[m - 1];
        let to = high[m];
        let plus = circuit.sum(before, &constant(m as u64));
        circuit.equal_if(&[made[m], from, to], after, &plus);
        circuit.equal_if(&[made[m], -from, -to], after, &plus);
        let times = circuit.product(before, m as u64);
        circuit.equal_if(&[made[m], -from, to], after, &times);
        let undivided = circuit.product(after, m as u64);
        circuit.equal_if(&[made[m], from, -to], before, &undivided);
    }
}

/// One K holds. The knight makes as many writes as there are clues and erased scores, no more.
fn schedule(puzzle: &Towers, variables: &Variables, circuit: &mut Circuit) {
    let Variables { made, writes, intervals, .. } = variables;
    let total = interval::writes(puzzle);
    circuit.exactly_one(&intervals.iter().map(|&(_, chosen)| chosen).collect::<Vec<_>>());
    for &(k, chosen) in intervals {
        let mut written = 0;
        for m in 0..writes.len() {
            let is_due = interval::is_write(puzzle, k, m);
            circuit.implies(&[chosen], [if is_due { writes[m] } else { -writes[m] }]);
            if is_due {
                written += 1;
                circuit.implies(&[chosen], [if written <= total { made[m] } else { -made[m] }]);
            }
        }
    }
}

/// Each clue is landed on by a write of its value. The other writes are then the erased ones.
fn clues(puzzle: &Towers, variables: &Variables, circuit: &mut Circuit) {
    let Variables { at, made, writes, score, .. } = variables;
    let clues: Vec<_> =
        puzzle.clues().iter().enumerate().filter(|&(_, &clue)| clue != Clue::Blank).collect();
    for &(s, &clue) in &clues {
        circuit.any(at.iter().map(|landings| landings[s]));
        for m in 0..at.len() {
            circuit.implies(&[at[m][s]], [writes[m]]);
            if let Clue::Score(value) = clue {
                circuit.equal_if(&[at[m][s]], &score[m], &constant(value.into()));
            }
        }
    }
    if puzzle.erased() == 0 {
        (0..at.len()).for_each(|m| {
            circuit.implies(&[made[m], writes[m]], clues.iter().map(|&(s, _)| at[m][s]))
        });
    }
}

/// Any other solution has another K, square or height, or goes on for longer.
fn exclude(puzzle: &Towers, solution: &Solution, variables: &Variables, circuit: &mut Circuit) {
    let Variables { at, made, high, intervals, .. } = variables;
    let Solution::Route(route) = solution else { return };
    let other_k = intervals.iter().filter(|&&(k, _)| k == route.k).map(|&(_, chosen)| -chosen);
    let landing = |(&square, at): (_, &Vec<Literal>)| Some(-at[puzzle.shape().index(square)?]);
    let other_square = route.squares.iter().zip(at).filter_map(landing);
    let differs =
        |(&height, &high): (_, &Literal)| if height == Height::Tower { -high } else { high };
    let other_height = route.heights.iter().zip(high).map(differs);
    let goes_on = made.get(route.squares.len()).copied();
    circuit.any(chain!(other_k, other_square, other_height, goes_on));
}
