//! The search loop, which lists every solution once though it jumps back after each conflict.
//!
//! It looks for any solution under a *cube*, a list of decisions. When it finds one, the decisions
//! that led there join the cube. The cube then moves on like a depth-first search's stack: its last
//! decision with an untried negation is flipped. So what is done and what is left can always be
//! said in facts, and no clause ever has to block a solution.

use std::convert::Infallible;
use std::ops::ControlFlow::{self, Break, Continue};
use std::sync::{Arc, OnceLock};

use index_vec::{IndexVec, index_vec};

use super::analyse::{Analysed, Analysis};
use super::beliefs::Beliefs;
use super::clauses::{Clauses, Database};
use super::model::{Literal, Model, USED, Values, Variable};
use super::options::Limits;
use super::order::{Decision, Order, choose};
use super::poll::Poll;
use super::propagator::Propagators;
use super::propagators;
use super::restarts::Restarts;
use super::state::{Conflict, PropagatorId, Reason, State};
use crate::board::Bits;
use crate::engine::Workers;
use crate::solvers::tours::instance::{Assumption, Fact, Instance, Number, Path, Vertex};
use crate::solvers::tours::kernel::{Context, Kernel, Leftovers, report};

pub(super) struct Learner<const W: usize> {
    /// Made on demand: most published puzzles are solved without it, and sooner.
    model: OnceLock<(Model<W>, Propagators<W>)>,
    limits: Limits,
}

/// What a subproblem passes on to its branches. It follows from the facts that they share.
struct Inheritance<const W: usize> {
    roots: IndexVec<Variable, Values<W>>,
    database: Database<W>,
    order: Order,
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
    order: Order,
    analysis: Analysis<W>,
    beliefs: Beliefs,
    restarts: Option<Restarts>,
    /// Entry `i` is decided at level `i + 1`, and says whether its negation is done.
    cube: Vec<(Decision, bool)>,
    /// One for each level: those of the cube, and then free ones.
    decisions: Vec<Decision>,
}

impl<const W: usize> Learner<W> {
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
            order: Order::new(model),
            analysis: Analysis::default(),
            beliefs: Beliefs::default(),
            restarts: Restarts::new(instance),
            cube: Vec::new(),
            decisions: Vec::new(),
        }
    }
}

impl<const W: usize> Kernel for Learner<W> {
    fn search(
        &self,
        instance: &Instance,
        assumptions: &[Assumption],
        cx: &mut Context,
    ) -> Leftovers {
        let mut search = self.prepare(instance, cx.workers());
        let Break(end) = search.run(assumptions, cx);
        if matches!(end, End::Stopped) {
            search.hand_back_cube(&mut |facts| cx.hand_back(facts));
        }
        Vec::new()
    }
}

impl<const W: usize> Search<'_, W> {
    fn run(
        &mut self,
        assumptions: &[Assumption],
        cx: &mut Context,
    ) -> ControlFlow<End, Infallible> {
        cx.enter();
        let assumed = self.assume(assumptions);
        self.at_root(assumed)?;
        if let Some(inheritance) = cx.inherited() {
            self.inherit(inheritance)?;
        }
        loop {
            self.step(cx)?;
            cx.enter();
        }
    }

    fn assume(&mut self, assumptions: &[Assumption]) -> Result<(), Conflict<W>> {
        let (model, impossible) = (self.state.model, || Err(Conflict::Violated(Vec::new())));
        if model.numbers.iter().any(|numbers| numbers.is_empty()) {
            return impossible();
        }
        for &assumption in assumptions {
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
        self.order.clone_from(&inheritance.order);
        self.restarts.clone_from(&inheritance.restarts);
        let restricted = inheritance.roots.iter_enumerated().try_for_each(|(variable, &values)| {
            self.state.restrict(Literal { variable, values }, Reason::Assumed)
        });
        self.at_root(restricted)?;
        let propagated = self.propagate()?;
        self.at_root(propagated)?;
        self.state.take_root();
        let loaded = self.clauses.load(&inheritance.database, &mut self.state);
        self.at_root(loaded)
    }

    /// Where no decision stands, a conflict refutes the whole subproblem.
    fn at_root(&self, result: Result<(), Conflict<W>>) -> ControlFlow<End> {
        assert!(self.state.levels.is_empty(), "a conflict under a decision refutes only that");
        if result.is_ok() { Continue(()) } else { Break(End::Refuted) }
    }

    /// The cheap rules run to their fixpoint before a dearer one gets its turn.
    fn propagate(&mut self) -> ControlFlow<End, Result<(), Conflict<W>>> {
        let state = &mut self.state;
        let mut stage = 0;
        while stage <= self.propagators.len() {
            let before = state.trail.len();
            let result = if stage == propagators::CHEAP {
                self.clauses.propagate(state)
            } else {
                let id = PropagatorId::new(stage - usize::from(stage > propagators::CHEAP));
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
            let Self { analysis, state, propagators, clauses, order, poll, .. } = self;
            let database = &mut clauses.database;
            let learnt = match analysis.learn(conflict, state, propagators, database, order, poll) {
                Analysed::Learnt(learnt) => learnt,
                Analysed::Refuted => return Break(End::Refuted),
                Analysed::Stopped => return Break(End::Stopped),
            };
            self.order.decay();
            self.backtrack(learnt.level);
            let reason = self.clauses.add(&learnt, &self.state);
            self.assign(learnt.literals[0], reason);
            self.restarts.iter_mut().for_each(Restarts::note_conflict);
            return Continue(());
        }
        if self.state.levels.is_empty() {
            self.state.take_root();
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
            // With ever more room, forgetting cannot send the search round in circles.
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
        let Some(decision) = self.likeliest().or_else(|| self.most_active()) else {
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
        let tactic = self.restarts.as_ref().map(Restarts::tactic);
        choose(&self.order, &self.state, tactic.unwrap_or_default())
    }

    fn likeliest(&mut self) -> Option<Decision> {
        let restarts = self.restarts.as_mut().filter(|restarts| restarts.trusts_beliefs())?;
        let decision = self.beliefs.choose(&self.state, &mut self.poll);
        restarts.charge(std::mem::take(&mut self.beliefs.work));
        decision
    }

    fn decide(&mut self, decision: Decision) {
        self.state.levels.push(self.state.trail.len());
        self.decisions.push(decision);
        self.assign(decision.literal(), Reason::Assumed);
    }

    /// Makes a possible literal true in a settled state.
    fn assign(&mut self, literal: Literal<W>, reason: Reason) {
        let result = self.state.restrict(literal, reason);
        assert!(result.is_ok(), "in a settled state, every value fits the edges that are used");
    }

    fn backtrack(&mut self, level: usize) {
        if self.restarts.is_some() {
            self.order.save_phases(&self.state, level);
        }
        self.beliefs.forget_ranking();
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

    /// Hands back the cube's untried negations, and what lies under the cube, cut up.
    fn hand_back(&mut self, cx: &mut Context) {
        self.backtrack(self.cube.len());
        // One branch for each rival of the next decision gives parts of like size.
        let rivals = self.most_active().map(|next| next.with_rivals(&self.state));
        self.cube.extend(rivals.iter().flatten().skip(1).map(|rival| (rival.negated(), false)));

        let (roots, database) = (self.state.roots.clone(), self.clauses.database.clone());
        let (order, restarts) = (self.order.clone(), self.restarts.clone());
        let inheritance = Arc::new(Inheritance { roots, database, order, restarts });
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
mod tests {
    use super::*;
    use crate::engine::testing::with_context;
    use crate::puzzle::{Step, Tour};
    use crate::solvers::tours::tests::{planted, solutions};

    /// Gives `inspect` the search after each node, with whether that was the last.
    fn trace(puzzle: &Tour, limits: Limits, mut inspect: impl FnMut(&Search<2>, bool)) {
        let instance = Instance::new(puzzle);
        let solver = Learner::new(limits);
        with_context(|cx| {
            let mut search = solver.prepare(&instance, cx.workers());
            while search.step(cx).is_continue() {
                inspect(&search, false);
            }
            inspect(&search, true);
        });
    }

    /// The value of each variable in a solution.
    fn values(search: &Search<2>, path: &Path) -> IndexVec<Variable, Number> {
        let Search { instance, state: State { model, domains, .. }, .. } = search;
        let path = instance.graph.vertices_at(path);
        let number = |vertex| path.iter().position(|&at| at == vertex).unwrap();
        let value = |variable| match model.vertex(variable) {
            Some(vertex) => number(vertex),
            None => {
                let [a, b] = model.ends(variable).map(|end| number(end.vertex));
                (a.abs_diff(b) == 1 || a.abs_diff(b) == path.len() - 1 && instance.is_closed())
                    .into()
            }
        };
        domains.indices().map(value).map(Number::new).collect()
    }

    #[test]
    fn no_learnt_clause_excludes_a_solution() {
        let mut checked = 0;
        for seed in 0..12 {
            let puzzle = planted(Step::Knight, "6x6", seed % 2 == 0, 7, seed);
            trace(&puzzle, Limits::default(), |search, is_last| {
                let database = &search.clauses.database;
                for path in if is_last { solutions(&puzzle) } else { Vec::new() } {
                    let values = values(search, &path);
                    assert!(
                        search.state.roots.iter().zip(&values).all(|(root, &it)| root.contains(it))
                    );
                    for clause in (0..database.len()).map(|id| database.literals(id.into())) {
                        assert!(clause.iter().any(|it| it.values.contains(values[it.variable])));
                        checked += 1;
                    }
                }
            });
        }
        assert!(checked > 1000, "{checked}");
    }

    #[test]
    fn a_sparse_board_gets_a_restart_and_then_decisions_by_marginals() {
        let instance = Instance::new(&planted(Step::Hidato, "12x12", false, 15, 0));
        let solver = Learner::<4>::new(Limits::default());
        with_context(|cx| {
            let mut search = solver.prepare(&instance, cx.workers());
            for _ in 0..5000 {
                assert!(search.step(cx).is_continue());
                if !search.beliefs.ranked.is_empty() {
                    // The first run never follows them.
                    return assert!(search.restarts.unwrap().trusts_beliefs());
                }
            }
            panic!("no decision followed the marginals");
        });
    }

    #[test]
    fn the_database_is_reduced_at_its_byte_limit() {
        let peak = |clause_bytes| {
            let mut peak = 0;
            let limits = Limits { clause_bytes, ..Limits::default() };
            trace(&planted(Step::Knight, "6x6", false, 7, 1), limits, |search, _| {
                peak = peak.max(search.clauses.database.bytes());
            });
            peak
        };
        let unlimited = peak(usize::MAX);
        assert!(peak(unlimited / 4) < unlimited / 2);
    }
}
