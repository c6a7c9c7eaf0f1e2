//! Solves a unique tour as a person would, one number at a time by the easiest argument available,
//! and words each step.

use rustc_hash::FxHashMap;
use serde::Serialize;

use super::candidate_grid::CandidateGrid;
use super::chain::{self, Inference};
use super::fixpoint::Refuted;
use super::grade::Grade;
use super::supposition;
use super::techniques::Deduction;
use super::wording::{Names, Wording};
use crate::board::{Bits, Square};
use crate::solvers::tours::instance::{Number, Vertex};

/// How many refutations by each grade's techniques are compared to find the shortest.
const SHORTLISTS: [(Grade, usize); 2] = [(Grade::Easy, 64), (Grade::Medium, 8)];
/// Once a search has been needed, only this many suppositions are tried before the next.
const TRIES_AFTER_SEARCH: usize = 48;

/// One step of an explanation. It relies on the puzzle and on the steps before it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Step {
    /// Its name in `docs/explaining.md`.
    pub technique: &'static str,
    /// The lowest grade that allows the technique.
    pub grade: Grade,
    /// The argument, in sentences.
    pub text: String,
    /// Where it places a number, if it does.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub square: Option<Square>,
    /// The number that it places.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub number: Option<u16>,
}

/// What justifies a step.
#[derive(Clone, Copy)]
enum Reason<'a> {
    Direct(Deduction<'a>),
    /// With the grade of the techniques that refute it.
    Supposition(Number, Vertex, Grade),
}

impl<'a> From<Deduction<'a>> for Reason<'a> {
    fn from(deduction: Deduction<'a>) -> Self {
        Self::Direct(deduction)
    }
}

impl Inference for Reason<'_> {
    fn infer<const W: usize>(self, grid: &mut CandidateGrid<W>, wording: &mut Wording) -> bool {
        match self {
            Self::Direct(deduction) => deduction.apply(grid, wording),
            Self::Supposition(number, at, by) => supposition::apply(grid, number, at, by, wording),
        }
    }
}

pub(super) struct StepSolver<'a, const W: usize> {
    grid: CandidateGrid<'a, W>,
    /// The square of each number. It saves trying what is true, and stands in for a search.
    solution: &'a [Vertex],
    names: Names<'a>,
    should_stop: &'a dyn Fn() -> bool,
    /// The number placed last, near which the next is preferred.
    latest: Number,
    has_searched: bool,
    /// How often the patterns have failed to refute each supposition. They are slow, so those that
    /// have survived most are tried last.
    survivals: FxHashMap<(Number, Vertex), usize>,
}

impl<'a, const W: usize> StepSolver<'a, W> {
    pub fn new(
        grid: CandidateGrid<'a, W>,
        solution: &'a [Vertex],
        names: Names<'a>,
        should_stop: &'a dyn Fn() -> bool,
    ) -> Self {
        let latest = Number::FIRST;
        let survivals = FxHashMap::default();
        Self { grid, solution, names, should_stop, latest, has_searched: false, survivals }
    }

    /// The steps up to the next number placed. `None` at the end, or if it is stopped.
    pub fn next_number(&mut self) -> Option<Vec<Step>> {
        if self.grid.is_solved() {
            return None;
        }
        let argument = self.argument();
        if (self.should_stop)() {
            return None;
        }
        let mut steps: Vec<_> =
            argument.into_iter().flatten().map(|it| self.apply_and_word(it)).collect();
        let deduction = self.easiest_single().unwrap_or_else(|| self.search());
        steps.push(self.apply_and_word(deduction.into()));
        Some(steps)
    }

    /// A short chain after which some number can be placed. `None` if only a search would do.
    fn argument(&mut self) -> Option<Vec<Reason<'a>>> {
        let goal = &|grid: &CandidateGrid<W>| !Deduction::singles(grid).is_empty();
        if goal(&self.grid) {
            return Some(Vec::new());
        }
        let mut grid = self.grid.clone();
        let mut reasons = Vec::new();
        if chain::extend_to_goal(&mut grid, &mut reasons, &[Deduction::at_easy_clues], goal) {
            return Some(chain::minimised(&self.grid, &reasons, goal));
        }
        let patterns = [Deduction::at_clues, Deduction::at_squares, Deduction::at_stretches];
        let mut tried = self.grid.clone();
        for deduction in patterns.iter().flat_map(|deductions| deductions(&self.grid)) {
            if chain::apply(&mut tried, deduction) {
                if goal(&tried) {
                    return Some(vec![deduction.into()]);
                }
                tried = self.grid.clone();
            }
        }
        let mut refutations = Vec::new().into_iter();
        while !chain::extend_to_goal(&mut grid, &mut reasons, &patterns, goal) {
            if refutations.len() == 0 {
                refutations = self.refutations(&grid, goal)?.into_iter();
            }
            if chain::extend(&mut grid, &mut reasons, refutations.next(), goal) {
                break;
            }
        }
        Some(chain::minimised(&self.grid, &reasons, goal))
    }

    /// Suppositions that fail, the best first. One that reaches the goal is worth a longer chain.
    fn refutations(
        &mut self,
        grid: &CandidateGrid<W>,
        goal: chain::Goal<W>,
    ) -> Option<Vec<Reason<'a>>> {
        let mut candidates = supposition::candidates(grid);
        candidates.retain(|&(number, square)| self.solution[number.index()] != square);
        if self.has_searched {
            candidates.truncate(TRIES_AFTER_SEARCH);
        }
        SHORTLISTS.into_iter().find_map(|(by, most)| {
            if by == Grade::Medium {
                candidates.sort_by_cached_key(|it| self.survivals.get(it).copied().unwrap_or(0));
            }
            let rated = |&(number, square): &(Number, Vertex)| {
                let Err(Refuted { rounds }) = supposition::consequences(grid, number, square, by)
                else {
                    *self.survivals.entry((number, square)).or_default() +=
                        usize::from(by == Grade::Medium);
                    return None;
                };
                let mut without = grid.clone();
                without.eliminate(Bits::single(square), Bits::single(number));
                without.propagate();
                let cost = (rounds + 1) * if goal(&without) { 1 } else { 3 };
                Some((cost, Reason::Supposition(number, square, by)))
            };
            let tried = candidates.iter().take_while(|_| !(self.should_stop)());
            let mut found: Vec<_> = tried.filter_map(rated).take(most).collect();
            found.sort_by_key(|&(cost, _)| cost);
            (!found.is_empty()).then(|| found.into_iter().map(|(_, reason)| reason).collect())
        })
    }

    fn easiest_single(&self) -> Option<Deduction<'a>> {
        let effort = |&deduction: &Deduction| {
            let (rank, number) = match deduction {
                Deduction::Neighbour(number) => (0, Some(number)),
                Deduction::OnePlace(number) => (1, Some(number)),
                Deduction::OneNumber(square) => (1, self.grid.numbers(square).first()),
                _ => (2, None),
            };
            (rank, number.map(|number| number.index().abs_diff(self.latest.index())))
        };
        Deduction::singles(&self.grid).into_iter().min_by_key(effort)
    }

    fn search(&mut self) -> Deduction<'a> {
        self.has_searched = true;
        let choices = |&number: &Number| self.grid.places(number).len();
        let number = self.grid.missing.into_iter().min_by_key(choices).expect("one is missing");
        Deduction::Search(number, self.solution[number.index()])
    }

    fn apply_and_word(&mut self, reason: Reason) -> Step {
        let (technique, grade) = match reason {
            Reason::Direct(deduction) => deduction.name_and_grade(),
            Reason::Supposition(..) => ("supposition", Grade::Hard),
        };
        let missing = self.grid.missing;
        let mut wording = Wording::new(self.names);
        let changed = reason.infer(&mut self.grid, &mut wording);
        self.grid.propagate();
        debug_assert!(changed && self.agrees_with_solution(), "{technique}");
        let number = (missing - self.grid.missing).first();
        self.latest = number.unwrap_or(self.latest);
        Step {
            technique,
            grade,
            text: wording.text(),
            square: number.and_then(|it| Some(self.names.graph.squares[self.grid.placed[it]?])),
            number: number.map(|number| number.raw() + 1),
        }
    }

    /// A wrong edge or link soon eliminates a true number, so checking the numbers is enough.
    fn agrees_with_solution(&self) -> bool {
        let mut truths = self.grid.instance.numbers().zip(self.solution);
        self.grid.contradiction().is_none()
            && truths.all(|(number, &square)| self.grid.numbers(square).contains(number))
    }
}
