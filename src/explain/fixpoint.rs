//! Applies the easy or the medium techniques until none finds anything more.

use super::candidate_grid::CandidateGrid;
use super::grade::Grade;
use super::techniques::Deduction;
use super::wording::Wording;

/// The candidates allow no solution.
pub(super) struct Refuted {
    /// How many rounds of deduction it took to see that.
    pub rounds: usize,
}

/// `grade` is easy or medium. A costlier family of techniques runs only when the cheaper are stuck.
pub(super) fn saturate<const W: usize>(
    grid: &mut CandidateGrid<W>,
    grade: Grade,
) -> Result<(), Refuted> {
    let apply_all = |grid: &mut CandidateGrid<W>, deductions: Vec<Deduction>| {
        deductions.into_iter().fold(false, |any, it| it.apply(grid, &mut Wording::off()) | any)
    };
    let mut rounds = 0;
    loop {
        grid.propagate();
        if grid.contradiction().is_some() {
            return Err(Refuted { rounds });
        }
        let changed = place_singles(grid)
            || (grade == Grade::Easy && apply_all(grid, Deduction::at_easy_clues(grid)))
            || (grade > Grade::Easy
                && (apply_all(grid, Deduction::at_clues(grid))
                    || apply_all(grid, Deduction::at_squares(grid))
                    || apply_all(grid, Deduction::at_stretches(grid))));
        if !changed {
            return Ok(());
        }
        rounds += 1;
    }
}

/// All that `one_place` and `one_number` would place, at once.
fn place_singles<const W: usize>(grid: &mut CandidateGrid<W>) -> bool {
    let [_, twice, _] = grid.place_counts();
    let before = grid.missing;
    for square in grid.empty {
        let numbers = grid.numbers(square);
        let alone = numbers.when(grid.fills_board() && !numbers.has_several());
        if let Some(number) = (((numbers - twice) | alone) & grid.missing).first() {
            grid.place(number, square);
        }
    }
    grid.missing != before
}
