//! A choice of kernels, as a problem for the engine.

use std::sync::OnceLock;

use super::kernel::{Context, Kernel};
use super::{bitboard, cdcl, edges, narrow, reference, roots, rotation};
use crate::board::Square;
use crate::engine::{Problem, Subproblem, Tuning};
use crate::puzzle::Tour;
use crate::solvers::tours::instance::{Assumption, Fact, Instance, Path, obstacle};

/// What the solutions are wanted for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Goal {
    /// Symmetry may be used, so none can be listed.
    Count,
    List,
    /// The search will end at the first few.
    Hunt,
}

pub(super) struct Portfolio<'a> {
    /// Only to name the search: a journal knows it by the puzzle's text.
    puzzle: &'a Tour,
    instance: Instance,
    /// Each gets the leftovers of the one before. The last leaves none.
    pub kernels: Vec<Box<dyn Kernel>>,
    tuning: Tuning,
    is_plain: bool,
    /// Whether there is so much freedom that tours are probably plentiful, if there are any.
    is_roomy: bool,
    uses_symmetry: bool,
    /// Looked for late, since most published puzzles are solved in less time than that takes.
    obstacle: OnceLock<Option<String>>,
}

impl<'a> Portfolio<'a> {
    /// The reference, unless there is a goal.
    pub fn new(puzzle: &'a Tour, instance: Instance, goal: Option<Goal>) -> Self {
        match goal {
            Some(goal) => Self::fast(puzzle, instance, goal),
            None => Self::plain(puzzle, instance),
        }
    }

    /// The reference alone.
    pub fn plain(puzzle: &'a Tour, instance: Instance) -> Self {
        let tuning = Tuning {
            node_budget: 1 << 17,
            nodes_per_second: if instance.graph.len() <= 64 { 20_000_000 } else { 1_250_000 },
            // With the allocator's own share.
            solution_bytes: size_of::<Square>() * instance.length + 16,
            ..Tuning::default()
        };
        let (kernels, obstacle) = (vec![reference::kernel(&instance)], OnceLock::new());
        let (is_plain, is_roomy, uses_symmetry) = (true, false, false);
        Self { puzzle, instance, kernels, tuning, is_plain, is_roomy, uses_symmetry, obstacle }
    }

    pub fn fast(puzzle: &'a Tour, instance: Instance, goal: Goal) -> Self {
        let (size, givens) = (instance.length, instance.given_count());
        let is_roomy = size >= 64 * givens.saturating_sub(1) || (size > 100 && size >= 20 * givens);
        let mut this = Self { is_plain: false, is_roomy, ..Self::plain(puzzle, instance) };
        let Self { instance, kernels, tuning, .. } = &mut this;
        // Where a path has the run of the board and no clue, there is nothing to learn.
        let roams = 3 * size < 2 * instance.graph.len() && instance.constraints.len() <= 1;
        if let Some(learner) =
            (!roams || goal == Goal::Hunt).then(|| cdcl::kernel(instance)).flatten()
        {
            *kernels = bitboard::kernel(instance).into_iter().chain([learner]).collect();
            // A branch starts afresh after a journal, so the fewer the better.
            (tuning.split_depth, tuning.units) = (0, 0);
            // It must outlast the bitboard search's patience, or the learner would never start.
            tuning.node_budget = 1 << 12;
            if goal == Goal::Hunt && cdcl::is_loose(instance) {
                // Restarts do better there than branches that take turns and share no clauses.
                tuning.node_budget = 1 << 15;
            }
            tuning.nodes_per_second =
                (2_000_000_000 / (size * instance.graph.len()) as u64).min(1_000_000);
        }
        // The edge kernel is quickest where solutions are many, but it does not learn.
        if let Some(kernel) = (goal != Goal::Hunt).then(|| edges::kernel(instance)).flatten() {
            kernels.insert(0, kernel);
            (tuning.ramp_budget, tuning.units) = (Some(256), Tuning::default().units);
            tuning.nodes_per_second = 15_000_000 / size.div_ceil(64) as u64;
            if goal == Goal::Count {
                // A branch that is begun late ends only after several budgets in a row, while the
                // other threads wait. Grace keeps short budgets from making many more subproblems.
                // With givens the learner may take over, and it needs longer to pay.
                let (budget, ramp) = if givens == 0 { (384, 384) } else { (768, 512) };
                (tuning.node_budget, tuning.ramp_budget, tuning.grace) = (budget, Some(ramp), 0.5);
            }
            (this.is_roomy, this.uses_symmetry) =
                (true, goal == Goal::Count && instance.classes.is_none());
        }
        if !this.uses_symmetry {
            this.kernels.splice(..0, narrow::kernel(&this.instance));
        }
        this
    }

    fn obstacle(&self) -> &Option<String> {
        self.obstacle.get_or_init(|| obstacle::find(self.puzzle, &self.instance))
    }

    fn pass_down(&self, kernels: &[Box<dyn Kernel>], assumptions: &[Assumption], cx: &mut Context) {
        let (kernel, rest) = kernels.split_first().expect("the last kernel leaves nothing over");
        if rest.is_empty() && !self.is_plain && self.obstacle().is_some() {
            return;
        }
        for branch in kernel.search(&self.instance, assumptions, cx) {
            let facts = self.instance.facts(&branch);
            if !branch.is_empty() && cx.must_hand_back(0) {
                cx.hand_back(facts);
            } else {
                cx.under(&facts, |cx| self.pass_down(rest, &[assumptions, &branch].concat(), cx));
            }
        }
    }
}

impl Problem for Portfolio<'_> {
    type Fact = Fact;
    type Solution = Path;

    fn identity(&self) -> String {
        self.puzzle.to_string()
    }

    fn journal_version(&self) -> u32 {
        self.puzzle.format_version()
    }

    fn method(&self) -> Option<&str> {
        self.instance.classes.as_ref().map(|classes| classes.up_to.method())
    }

    fn roots(&self) -> Vec<Subproblem<Fact>> {
        if self.is_roomy && self.obstacle().is_some() {
            return Vec::new();
        }
        let classes = self.uses_symmetry.then(|| roots::by_symmetry(&self.instance)).flatten();
        classes.unwrap_or_else(|| vec![Subproblem::new(Vec::new())])
    }

    fn run(&self, facts: &[Fact], cx: &mut Context) {
        if let Some(assumptions) = self.instance.assumptions(facts) {
            self.pass_down(&self.kernels, &assumptions, cx);
        }
    }

    fn ruled_out(&self, _: usize) -> Option<String> {
        self.obstacle().clone()
    }

    fn scout(&self, wanted: usize, cx: &mut Context) -> Vec<Path> {
        const MOST_WANTED: usize = 1000;
        if wanted > MOST_WANTED || !self.is_roomy || self.obstacle().is_some() {
            return Vec::new();
        }
        let (instance, size) = (&self.instance, self.instance.length as u64);
        let mut tours = rotation::find(instance, wanted, 16 * size, cx);
        if tours.len() < wanted {
            tours = narrow::find(instance, wanted, cx);
        }
        if tours.len() < wanted {
            tours = rotation::find(instance, wanted, 4 * size * size, cx);
        }
        tours
    }

    fn tuning(&self) -> Tuning {
        self.tuning
    }
}
