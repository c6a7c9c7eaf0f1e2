//! The fast strategy, as a problem for the engine.

use std::sync::OnceLock;

use super::counter::{self, Fragments};
use super::graph::Graph;
use super::learn::{self, Model};
use super::reach::Reach;
use super::{Fact, Path, obstacle, rotation, sprint, symmetry};
use crate::engine::{Context, Problem, Subproblem, Tuning};
use crate::puzzle::{Cell, Tour};

/// Everything is made on demand: most published puzzles are solved in less time than it takes.
pub(super) struct Fast<'a, const W: usize> {
    puzzle: &'a Tour,
    /// Whether there is so much freedom that tours are probably plentiful, if there are any.
    is_roomy: bool,
    /// Set if the counting kernel can do the job.
    counter_roots: Option<Vec<Subproblem<Fact>>>,
    graph: OnceLock<Graph<'a>>,
    reach: OnceLock<Reach<W>>,
    model: OnceLock<Model<W>>,
    is_impossible: OnceLock<bool>,
}

impl<'a, const W: usize> Fast<'a, W> {
    pub fn new(puzzle: &'a Tour, counting: bool) -> Self {
        let (size, givens) = (
            puzzle.squares(),
            puzzle.cells().iter().filter(|cell| matches!(cell, Cell::Given(_))).count(),
        );
        let is_roomy = size >= 64 * givens.saturating_sub(1) || (size > 100 && size >= 20 * givens);
        let (graph, reach, model, is_impossible) = Default::default();
        let mut fast =
            Self { puzzle, is_roomy, counter_roots: None, graph, reach, model, is_impossible };
        if counting && fast.graph().most_neighbours() <= counter::MOST_NEIGHBOURS {
            fast.counter_roots = symmetry::roots(fast.graph());
        }
        fast
    }

    fn graph(&self) -> &Graph<'a> {
        self.graph.get_or_init(|| Graph::new(self.puzzle))
    }

    fn reach(&self) -> &Reach<W> {
        self.reach.get_or_init(|| Reach::new(self.graph()))
    }

    fn is_impossible(&self) -> bool {
        *self.is_impossible.get_or_init(|| obstacle::find(self.graph(), self.reach()).is_some())
    }
}

impl<const W: usize> Problem for Fast<'_, W> {
    type Fact = Fact;
    type Solution = Path;

    fn identity(&self) -> String {
        self.puzzle.to_string()
    }

    fn roots(&self) -> Vec<Subproblem<Fact>> {
        if (self.is_roomy || self.counter_roots.is_some()) && self.is_impossible() {
            return Vec::new();
        }
        self.counter_roots.clone().unwrap_or_else(|| vec![Subproblem::new(Vec::new())])
    }

    fn run(&self, facts: &[Fact], cx: &mut Context<Fact, Path>) {
        if self.counter_roots.is_some()
            && let Some(fragments) = Fragments::new(self.graph(), &self.reach().neighbours, facts)
        {
            return counter::count(self.graph(), &self.reach().neighbours, fragments, cx);
        }
        let rest = if learn::has_lessons::<W>(cx) {
            vec![Vec::new()]
        } else {
            sprint::search(self.puzzle, facts, cx)
        };
        for branch in rest {
            if !branch.is_empty() && cx.must_hand_back(0) {
                cx.hand_back(branch);
            } else if !self.is_impossible() {
                let model = self.model.get_or_init(|| Model::new(self.graph(), self.reach()));
                learn::search(self.graph(), model, facts, &branch, cx);
            }
        }
    }

    fn ruled_out(&self, _: usize) -> Option<String> {
        super::obstacle(self.puzzle)
    }

    fn scout(&self, wanted: usize, cx: &mut Context<Fact, Path>) -> Vec<Path> {
        const MOST_WANTED: usize = 1000;
        if wanted > MOST_WANTED || !self.is_roomy || self.is_impossible() {
            return Vec::new();
        }
        rotation::find(self.graph(), wanted, 4 * self.puzzle.squares().pow(2) as u64, cx)
    }

    fn tuning(&self) -> Tuning {
        let size = self.puzzle.squares();
        let (ramp_budget, nodes_per_second) = match self.counter_roots {
            Some(_) => (Some(256), 15_000_000 / W),
            None => (None, (2_000_000_000 / (size * size)).min(1_000_000)),
        };
        Tuning {
            split_depth: 0,
            // It must outlast the sprint's patience, or the learner would never start.
            node_budget: 1 << 12,
            ramp_budget,
            nodes_per_second: nodes_per_second as u64,
            solution_bytes: super::path_bytes(self.puzzle),
            units: if self.counter_roots.is_some() { 1024 } else { 0 },
            ..Tuning::default()
        }
    }
}
