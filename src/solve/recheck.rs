//! The searches that recheck a puzzle's sweep: `fast` on a half-turned board for whole units, and
//! the reference for spot checks inside them.

use std::time::Instant;

use super::Recorded;
use crate::engine::{Error, Merged, Options, Problem, Recheck};
use crate::puzzle::Rules;
use crate::solvers::tours::instance::{self, Path};
use crate::solvers::tours::{self, Goal};
use crate::solvers::towers::{self, PackedRoute};

/// Which of a sweep's finished units to recheck.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Sample {
    /// How many of them, from 0 to 100.
    pub percent: f64,
    /// Draws the sample.
    pub seed: u64,
}

impl Sample {
    /// A random `percent` of them.
    pub fn new(percent: f64, seed: u64) -> Self {
        Self { percent, seed }
    }
}

/// Implemented for the journals of each family of puzzle.
pub(super) trait SecondOpinion {
    fn second_opinion(
        &mut self,
        sweep: &Recorded,
        sample: Sample,
        options: &Options,
    ) -> Result<Recheck, Error>;
}

impl SecondOpinion for Merged<towers::Fact, PackedRoute> {
    fn second_opinion(
        &mut self,
        sweep: &Recorded,
        sample: Sample,
        options: &Options,
    ) -> Result<Recheck, Error> {
        let Rules::Towers(puzzle) = &sweep.puzzle.rules else {
            unreachable!("these are its facts")
        };
        let turned = puzzle.half_turned();
        let searches = [towers::fast(puzzle), towers::reference(puzzle), towers::fast(&turned)];
        let turn = |fact: &towers::Fact| fact.half_turned(puzzle.shape());
        both_checks(self, searches.each_ref().map(|it| &**it), turn, sample, options)
    }
}

impl SecondOpinion for Merged<instance::Fact, Path> {
    fn second_opinion(
        &mut self,
        sweep: &Recorded,
        sample: Sample,
        options: &Options,
    ) -> Result<Recheck, Error> {
        let Rules::Tour(puzzle) = &sweep.puzzle.rules else { unreachable!("these are its facts") };
        let searches = [
            tours::fast(puzzle, sweep.goal(), sweep.up_to),
            tours::reference(puzzle, sweep.up_to),
            tours::half_turned(puzzle, Goal::Count, sweep.up_to),
        ];
        both_checks(self, searches.each_ref().map(|it| &**it), |fact| *fact, sample, options)
    }
}

/// The spot checks come first, so that a time limit which cuts them short leaves units unreached.
fn both_checks<P: Problem + ?Sized>(
    merged: &mut Merged<P::Fact, P::Solution>,
    [fast, reference, turned]: [&P; 3],
    turn: impl Fn(&P::Fact) -> P::Fact,
    Sample { percent, seed }: Sample,
    options: &Options,
) -> Result<Recheck, Error> {
    let started = Instant::now();
    let spot_checks = merged.spot_check([fast, reference], percent, seed, options);
    let options = options.after(started.elapsed());
    Ok(Recheck { spot_checks, ..merged.recheck_translated(turned, turn, percent, seed, &options)? })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::{self, Context, Subproblem, Tuning, Verdict};
    use crate::format::{Hints, parse_puzzle};
    use crate::puzzle::Height;

    /// The tower search with one more pruning rule, which is unsound: it takes `assumed` for granted.
    struct Unsound<'a> {
        search: &'a dyn Problem<Fact = towers::Fact, Solution = PackedRoute>,
        assumed: Option<towers::Fact>,
    }

    impl Problem for Unsound<'_> {
        type Fact = towers::Fact;
        type Solution = PackedRoute;

        fn identity(&self) -> String {
            self.search.identity()
        }

        fn roots(&self) -> Vec<Subproblem<Self::Fact>> {
            self.search.roots()
        }

        fn run(&self, facts: &[Self::Fact], cx: &mut Context<Self::Fact, PackedRoute>) {
            self.search.run(&[facts, self.assumed.as_slice()].concat(), cx);
        }

        fn tuning(&self) -> Tuning {
            self.search.tuning()
        }
    }

    #[test]
    fn spot_checks_catch_an_unsound_rule_that_a_second_count_repeats() {
        let text = include_str!("../../tests/fixtures/format-1/puzzle.toml");
        let Rules::Towers(puzzle) = parse_puzzle(text, &Hints::default()).unwrap().rules else {
            unreachable!()
        };
        let (fast, reference) = (towers::fast(&puzzle), towers::reference(&puzzle));
        let routes = engine::solve(&*fast, None, &Options::default()).unwrap().solutions;
        let heights: Vec<_> = routes.iter().map(|it| it.route(puzzle.shape()).heights).collect();
        let is_split = |&at: &usize| heights.iter().any(|it| it.get(at) != heights[0].get(at));
        let at = (0..heights[0].len()).find(is_split).unwrap();
        let unsound = Unsound {
            search: &*fast,
            assumed: Some(towers::Fact::Height(at as u16, Height::Ground)),
        };
        let reference = Unsound { search: &*reference, assumed: None };

        let folder = tempfile::tempdir().unwrap();
        let journal = folder.path().join("journal");
        // Without a split, every solution that the rule loses lies in some unit.
        let recorded =
            Options { journal: Some(journal.clone()), split_depth: Some(0), ..Options::default() };
        assert!(engine::count(&unsound, &recorded).unwrap().count() < routes.len() as u128);
        let mut merged = engine::merge(&unsound, &[journal]).unwrap();
        let searches = [&unsound, &reference, &unsound];
        let sample = Sample::new(100.0, 0);
        let recheck = both_checks(&mut merged, searches, |fact| *fact, sample, &Options::default());
        let Recheck { differed, spot_checks, .. } = recheck.unwrap();
        assert!(differed == 0 && spot_checks.differed > 0, "{spot_checks:?}");
        assert_eq!(merged.into_outcome().verdict(), Verdict::Unknown);
    }
}
