//! The CDCL main loop, which lists every solution exactly once without blocking clauses.
//!
//! It looks for any solution under a *cube*, a list of decisions. When it finds one, the decisions
//! that led there join the cube. The cube then moves on like a depth-first search's stack: its last
//! decision with an untried negation is flipped. So what is done and what is left can always be
//! said in facts, however far a conflict jumps back.

use std::convert::Infallible;
use std::ops::ControlFlow::{self, Break, Continue};
use std::sync::{Arc, OnceLock};

use index_vec::{IndexVec, index_vec};

use super::analyse::{Analysed, Analysis};
use super::clauses::{Clauses, Database};
use super::decide::{Activities, Decision, choose};
use super::marginals::Marginals;
use super::model::{Literal, Model, USED, Values, Variable};
use super::options::Limits;
use super::poll::Poll;
use super::propagator::Propagators;
use super::propagators;
use super::restart::Restarts;
use super::trail::{Conflict, PropagatorId, Reason, State};
use crate::board::Bits;
use crate::engine::Workers;
use crate::solvers::tours::instance::{Assumption, Fact, Instance, Number, Path, Vertex};
use crate::solvers::tours::kernel::{Context, Kernel, Leftovers, report};

pub(super) struct Solver<const W: usize> {
    /// Made on demand: most published puzzles are solved without it, and sooner.
    model: OnceLock<(Model<W>, Propagators<W>)>,
    limits: Limits,
}

/// What a subproblem passes on to its branches. It follows from the facts that they share.
struct Inheritance<const W: usize> {
    roots: IndexVec<Variable, Values<W>>,
    database: Database<W>,
    activities: Activities,
    restarts: Option<Restarts>,
}

/// The only ways in which a subproblem ends. A conflict is none of them until it is shown to
/// depend on no decision.
enum End {
    /// The subproblem's facts alone leave no solution.
    Refuted,
    /// Both sides of every decision in the cube are done.
    Enumerated,
    HandedBack,
    /// The search is ending in the middle of a node, so only the cube can still be trusted.
    Stopped,
}

struct Search<'a, const W: usize> {
    instance: &'a Instance,
    propagators: &'a Propagators<W>,
    limits: Limits,
    poll: Poll<'a>,
    state: State<'a, W>,
    clauses: Clauses<W>,
    activities: Activities,
    analysis: Analysis<W>,
    marginals: Marginals,
    restarts: Option<Restarts>,
    /// Entry `i` is decided at level `i + 1`, and says whether its negation is done.
    cube: Vec<(Decision, bool)>,
    /// One for each level: those of the cube, and then free ones.
    decisions: Vec<Decision>,
}

impl<const W: usize> Solver<W> {
    pub fn new(limits: Limits) -> Self {
        Self { model: OnceLock::new(), limits }
    }

    fn prepare<'a>(&'a self, instance: &'a Instance, workers: Workers<'a>) -> Search<'a, W> {
        let (model, propagators) = self.model.get_or_init(|| {
            let model = Model::new(instance);
            let propagators = propagators::of(instance, &model);
            (model, propagators)
        });
        Search {
            instance,
            propagators,
            limits: self.limits,
            poll: Poll::new(workers, self.limits.events_per_poll),
            state: State::new(model),
            clauses: Clauses::default(),
            activities: Activities::new(model),
            analysis: Analysis::default(),
            marginals: Marginals::default(),
            restarts: Restarts::new(instance),
            cube: Vec::new(),
            decisions: Vec::new(),
        }
    }
}

impl<const W: usize> Kernel for Solver<W> {
    fn search(&self, instance: &Instance, assumed: &[Assumption], cx: &mut Context) -> Leftovers {
        let mut search = self.prepare(instance, cx.workers());
        let Break(end) = search.run(assumed, cx);
        if matches!(end, End::Stopped) {
            search.hand_back_cube(&mut |facts| cx.hand_back(facts));
        }
        Vec::new()
    }
}

impl<const W: usize> Search<'_, W> {
    fn run(&mut self, assumed: &[Assumption], cx: &mut Context) -> ControlFlow<End, Infallible> {
        cx.enter();
        let assumed = self.assume(assumed);
        self.at_root(assumed)?;
        if let Some(inheritance) = cx.inherited() {
            self.inherit(inheritance)?;
        }
        loop {
            self.step(cx)?;
            cx.enter();
        }
    }

    fn assume(&mut self, assumed: &[Assumption]) -> Result<(), Conflict<W>> {
        let model = self.state.model;
        let impossible = || Err(Conflict::Violated(Vec::new()));
        if model.numbers.iter().any(|numbers| numbers.is_empty()) {
            return impossible();
        }
        for &assumption in assumed {
            let (variable, value, holds) = match assumption {
                Assumption::At(number, vertex, holds) => (vertex.into(), number, holds),
                Assumption::Edge(a, b, holds) => match model.edge(a, b) {
                    Some(edge) => (edge, USED, holds),
                    None if holds => return impossible(),
                    None => continue,
                },
            };
            let values = Bits::single(value) ^ Bits::FULL.when(!holds);
            self.state.restrict(Literal { variable, values }, Reason::Assumed)?;
        }
        Ok(())
    }

    fn inherit(&mut self, inheritance: &Inheritance<W>) -> ControlFlow<End> {
        self.activities.clone_from(&inheritance.activities);
        self.restarts.clone_from(&inheritance.restarts);
        let restricted = inheritance.roots.iter_enumerated().try_for_each(|(variable, &values)| {
            self.state.restrict(Literal { variable, values }, Reason::Assumed)
        });
        self.at_root(restricted)?;
        let propagated = self.propagate()?;
        self.at_root(propagated)?;
        self.state.commit_roots();
        let loaded = self.clauses.load(&inheritance.database, &mut self.state);
        self.at_root(loaded)
    }

    /// Where no decision stands, a conflict refutes the whole subproblem.
    fn at_root(&self, result: Result<(), Conflict<W>>) -> ControlFlow<End> {
        assert!(self.state.levels.is_empty(), "a conflict under a decision refutes only that");
        if result.is_ok() { Continue(()) } else { Break(End::Refuted) }
    }

    /// Propagates to a fixpoint or a conflict. After any change the cheapest propagator runs again.
    fn propagate(&mut self) -> ControlFlow<End, Result<(), Conflict<W>>> {
        let state = &mut self.state;
        let mut stage = 0;
        while stage <= self.propagators.len() {
            let before = state.trail.len();
            let result = if stage == propagators::BEFORE_CLAUSES {
                self.clauses.propagate(state)
            } else {
                let id =
                    PropagatorId::new(stage - usize::from(stage > propagators::BEFORE_CLAUSES));
                self.propagators[id].propagate(state, id)
            };
            let events = state.trail.len() - before;
            if self.poll.is_stopping_after(events) {
                return Break(End::Stopped);
            } else if result.is_err() {
                return Continue(result);
            }
            stage = if events > 0 { 0 } else { stage + 1 };
        }
        Continue(Ok(()))
    }

    /// One node: propagate, then learn from a conflict or make the next decision.
    fn step(&mut self, cx: &mut Context) -> ControlFlow<End> {
        if let Err(conflict) = self.propagate()? {
            let Self { analysis, state, propagators, clauses, activities, poll, .. } = self;
            let database = &mut clauses.database;
            let learnt =
                match analysis.learn(conflict, state, propagators, database, activities, poll) {
                    Analysed::Learnt(learnt) => learnt,
                    Analysed::Refuted => return Break(End::Refuted),
                    Analysed::Stopped => return Break(End::Stopped),
                };
            self.activities.decay();
            self.backtrack(learnt.level);
            let reason = self.clauses.add(&learnt, &self.state);
            self.assign(learnt.literals[0], reason);
            self.restarts.iter_mut().for_each(Restarts::count_conflict);
            return Continue(());
        }
        if self.state.levels.is_empty() {
            self.state.commit_roots();
            self.clauses.seen = 0;
        }
        // With no cube and no decision left, the branch would be the subproblem itself.
        if cx.must_hand_back(0) && (!self.cube.is_empty() || self.most_active().is_some()) {
            self.hand_back(cx);
            return Break(End::HandedBack);
        }
        let database = &self.clauses.database;
        if database.len() > self.limits.clauses || database.bytes() > self.limits.clause_bytes {
            self.backtrack(0);
            // A growing limit guarantees termination.
            self.limits.clauses += 1;
            let reduced = self.clauses.reduce(&mut self.state);
            return self.at_root(reduced);
        }
        if self.restarts.as_mut().is_some_and(Restarts::is_due) {
            self.backtrack(self.cube.len());
            return Continue(());
        }
        if self.follow_cube()? {
            return Continue(());
        }
        let Some(decision) = self.most_likely().or_else(|| self.most_active()) else {
            // A count never builds its solutions, so the verifier would not catch a partial one.
            let is_single = |values: &Values<W>| !values.has_several();
            assert!(
                self.state.domains.iter().all(is_single),
                "no decision is left, yet a domain is open"
            );
            report(self.instance, cx, || self.solution());
            self.cube.extend(self.decisions[self.cube.len()..].iter().map(|&free| (free, false)));
            return self.advance_cube();
        };
        self.decide(decision);
        Continue(())
    }

    /// Makes the cube's decisions until one changes something. Returns whether one did.
    fn follow_cube(&mut self) -> ControlFlow<End, bool> {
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

    fn most_active(&self) -> Option<Decision> {
        let policy = self.restarts.as_ref().map(Restarts::policy);
        choose(&self.activities, &self.state, policy.unwrap_or_default())
    }

    fn most_likely(&mut self) -> Option<Decision> {
        let restarts = self.restarts.as_mut().filter(|restarts| restarts.follows_marginals())?;
        let decision = self.marginals.choose(&self.state, &mut self.poll);
        restarts.charge(std::mem::take(&mut self.marginals.updates));
        decision
    }

    fn decide(&mut self, decision: Decision) {
        self.state.levels.push(self.state.trail.len());
        self.decisions.push(decision);
        self.assign(decision.literal(), Reason::Assumed);
    }

    /// Makes a possible literal true, at a fixpoint of propagation.
    fn assign(&mut self, literal: Literal<W>, reason: Reason) {
        let result = self.state.restrict(literal, reason);
        assert!(result.is_ok(), "in a settled state, every value fits the edges that are used");
    }

    fn backtrack(&mut self, level: usize) {
        if self.restarts.is_some() {
            self.activities.save_phases(&self.state, level);
        }
        self.marginals.forget_ranking();
        self.state.backtrack(level);
        self.decisions.truncate(level);
        self.clauses.seen = self.clauses.seen.min(self.state.trail.len());
    }

    fn solution(&self) -> Path {
        let mut vertices: IndexVec<Number, _> = index_vec![Vertex::new(0); self.instance.length];
        for vertex in self.instance.graph.vertices() {
            let number = (self.state.numbers(vertex) & self.state.model.all).first();
            number.into_iter().for_each(|number| vertices[number] = vertex);
        }
        self.instance.path(vertices)
    }

    /// Hands back all that is left, with one more decision to split it, and passes on what was
    /// learnt.
    fn hand_back(&mut self, cx: &mut Context) {
        self.backtrack(self.cube.len());
        // One branch for each alternative to the next decision gives parts of like size.
        let alternatives = self.most_active().map(|next| next.alternatives(&self.state));
        self.cube
            .extend(alternatives.iter().flatten().skip(1).map(|other| (other.negated(), false)));

        let roots = self.state.roots.clone();
        let database = self.clauses.database.clone();
        let activities = self.activities.clone();
        let restarts = self.restarts.clone();
        let inheritance = Arc::new(Inheritance { roots, database, activities, restarts });
        self.hand_back_cube(&mut |facts| cx.hand_back_with(facts, Arc::clone(&inheritance)));
    }

    /// Gives `branch` the facts of all that is left: each untried negation, and the cube itself.
    fn hand_back_cube(&self, branch: &mut dyn FnMut(Vec<Fact>)) {
        let fact = |decision: Decision| self.instance.fact(decision.assumption(self.state.model));
        let mut facts = Vec::new();
        for &(decision, is_negation_done) in &self.cube {
            if !is_negation_done {
                branch([&facts[..], &[fact(decision.negated())]].concat());
            }
            facts.push(fact(decision));
        }
        branch(facts);
    }
}

#[cfg(test)]
mod tests;
