//! How the search lists every solution exactly once without blocking clauses.
//!
//! It looks for any solution under a *cube*, a list of decisions. When it finds one, the decisions
//! that led there join the cube. The cube then moves on like a depth-first search's stack: its last
//! decision with an untried negation is flipped. So what is done and what is left can always be
//! said in facts, however far a conflict jumps back.

use std::ops::ControlFlow::{self, Break, Continue};

use super::{End, Search};
use crate::solvers::tours::cdcl::decide::Decision;
use crate::solvers::tours::cdcl::model::Literal;
use crate::solvers::tours::instance::Fact;

impl<const W: usize> Search<'_, W> {
    /// Moves on from the solution at which the search stands.
    pub fn pass_solution(&mut self) -> ControlFlow<End> {
        self.cube.extend(self.decisions[self.cube.len()..].iter().map(|&free| (free, false)));
        self.guide.clear();
        self.advance_cube()
    }

    /// Makes the cube's decisions until one changes something. Returns whether one did.
    pub(super) fn follow_cube(&mut self) -> ControlFlow<End, bool> {
        while let Some(&(decision, _)) = self.cube.get(self.state.levels.len()) {
            let Literal { variable, values } = decision.literal();
            let before = self.state.domains[variable];
            if before.meets(values) {
                self.decide(decision);
                if !(before - values).is_empty() {
                    return Continue(true);
                }
            } else {
                self.cube.truncate(self.state.levels.len() + 1);
                self.advance_cube()?;
            }
        }
        Continue(false)
    }

    /// Everything under the cube is done: flips its last decision that can be.
    fn advance_cube(&mut self) -> ControlFlow<End> {
        while let Some((decision, is_negation_done)) = self.cube.pop() {
            if !is_negation_done {
                self.backtrack(self.cube.len());
                self.cube.push((decision.negated(), true));
                return Continue(());
            }
        }
        Break(End::Enumerated)
    }

    /// Adds the next decision to the cube, so that it has more branches. Returns false if there is
    /// neither cube nor decision, when the one branch would be the subproblem itself.
    pub fn split(&mut self) -> bool {
        if self.cube.is_empty() && self.most_active().is_none() {
            return false;
        }
        self.backtrack(self.cube.len());
        // One branch for each alternative to the next decision gives parts of like size.
        let alternatives = self.most_active().map(|next| next.alternatives(&self.state));
        let others = alternatives.iter().flatten().skip(1);
        self.cube.extend(others.map(|other| (other.negated(), false)));
        true
    }

    /// The facts of all that is left: each untried negation, and the cube itself.
    pub fn branches(&self) -> Vec<Vec<Fact>> {
        let fact = |decision: Decision| self.instance.fact(decision.assumption(self.state.model));
        let mut branches = Vec::new();
        let mut facts = Vec::new();
        for &(decision, is_negation_done) in &self.cube {
            if !is_negation_done {
                branches.push([&facts[..], &[fact(decision.negated())]].concat());
            }
            facts.push(fact(decision));
        }
        branches.push(facts);
        branches
    }
}
