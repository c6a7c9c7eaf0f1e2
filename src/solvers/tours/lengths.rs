//! Searches a path that may skip squares once for each possible length, with a tally for each.

use std::sync::OnceLock;

use super::cascade::{Cascade, Goal};
use super::kernel::Context;
use crate::engine::{Problem, Subproblem, Tuning};
use crate::puzzle::{Tour, UpTo};
use crate::solvers::tours::instance::{Compiler, Fact, Path};

pub(super) struct Lengths<'a> {
    puzzle: &'a Tour,
    compiler: Compiler<'a>,
    /// `None` for the reference.
    goal: Option<Goal>,
    up_to: Option<UpTo>,
    tuning: OnceLock<Tuning>,
}

impl<'a> Lengths<'a> {
    pub fn new(
        puzzle: &'a Tour,
        compiler: Compiler<'a>,
        goal: Option<Goal>,
        up_to: Option<UpTo>,
    ) -> Self {
        Self { puzzle, compiler, goal, up_to, tuning: OnceLock::new() }
    }

    /// Made anew for each subproblem, which costs little beside it, so that memory does not grow
    /// with the number of lengths.
    fn search(&self, length: usize, goal: Option<Goal>) -> Cascade<'a> {
        Cascade::new(self.puzzle, self.compiler.instance(length).up_to(self.up_to), goal)
    }
}

impl Problem for Lengths<'_> {
    type Fact = Fact;
    type Solution = Path;

    fn identity(&self) -> String {
        self.puzzle.to_string()
    }

    fn method(&self) -> Option<&str> {
        self.up_to.map(UpTo::method)
    }

    fn journal_version(&self) -> u32 {
        self.puzzle.format_version()
    }

    fn groups(&self) -> Vec<String> {
        self.puzzle.lengths().map(|length| format!("N={length}")).collect()
    }

    fn roots(&self) -> Vec<Subproblem<Fact>> {
        let mut roots = Vec::new();
        for (group, length) in self.puzzle.lengths().enumerate() {
            let search = self.search(length, self.goal);
            for mut root in search.ruled_out(0).map_or_else(|| search.roots(), |_| Vec::new()) {
                root.facts.insert(0, Fact::Length(length as u16));
                roots.push(Subproblem { group, ..root });
            }
        }
        roots
    }

    fn run(&self, facts: &[Fact], cx: &mut Context) {
        let length =
            |fact: &Fact| if let Fact::Length(it) = *fact { Some(it.into()) } else { None };
        match facts.iter().find_map(length) {
            Some(length) if !self.puzzle.lengths().contains(&length) => {}
            Some(length) => self.search(length, self.goal).run(facts, cx),
            None => {
                self.puzzle.lengths().for_each(|it| cx.hand_back(vec![Fact::Length(it as u16)]))
            }
        }
    }

    fn ruled_out(&self, group: usize) -> Option<String> {
        self.search(self.puzzle.lengths().start() + group, self.goal).ruled_out(0)
    }

    /// That of the longest length that arithmetic does not rule out, whose nodes are the slowest.
    fn tuning(&self) -> Tuning {
        *self.tuning.get_or_init(|| {
            let is_open = |&length: &usize| self.compiler.instance(length).unmet().is_none();
            let longest = self.puzzle.lengths().rev().find(is_open);
            let search =
                longest.map(|length| self.search(length, self.goal.map(|_| Goal::FirstFew)));
            search.map_or_else(Tuning::default, |search| search.tuning())
        })
    }
}
