//! The search loop, which lists every solution once though it jumps back after each conflict.
//!
//! It looks for any solution under a *cube*, a list of decisions. When it finds one, the decisions
//! that led there join the cube. The cube then moves on like a depth-first search's stack: its last
//! decision with an untried negation is flipped. So what is done and what is left can always be
//! said in facts, and no clause ever has to block a solution.

use std::ops::ControlFlow::{self, Break, Continue};
use std::sync::{Arc, OnceLock};

use index_vec::{IndexVec, index_vec};

use super::analyse::Analysis;
use super::beliefs::Beliefs;
use super::clauses::{Clauses, Database};
use super::model::{Literal, Model, USED, Values, Variable};
use super::order::{Decision, Order, choose};
use super::propagator::Propagators;
use super::propagators;
use super::restarts::Restarts;
use super::state::{Conflict, PropagatorId, Reason, State};
use crate::board::Bits;
use crate::solvers::tours::instance::{Assumption, Instance, Number, Path, Vertex};
use crate::solvers::tours::kernel::{Context, Kernel, Leftovers, report};

/// The database is also reduced when its literals take this much.
const MOST_CLAUSE_BYTES: usize = 24 << 20;

pub(super) struct Learner<const W: usize> {
    /// Made on demand: most published puzzles are solved without it, and sooner.
    model: OnceLock<(Model<W>, Propagators<W>)>,
    most_clauses: usize,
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
}

struct Search<'a, const W: usize> {
    instance: &'a Instance,
    propagators: &'a Propagators<W>,
    most_clauses: usize,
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
    pub fn new(most_clauses: usize) -> Self {
        Self { model: OnceLock::new(), most_clauses }
    }

    fn prepare<'a>(&'a self, instance: &'a Instance) -> Search<'a, W> {
        let (model, propagators) = self.model.get_or_init(|| {
            let model = Model::new(instance);
            let propagators = propagators::of(instance, &model);
            (model, propagators)
        });
        let (state, order) = (State::new(model), Order::new(model));
        let (most_clauses, (clauses, analysis, cube, decisions)) =
            (self.most_clauses, Default::default());
        Search {
            instance,
            propagators,
            most_clauses,
            state,
            clauses,
            order,
            analysis,
            beliefs: Beliefs::default(),
            restarts: Restarts::new(instance),
            cube,
            decisions,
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
        let mut search = self.prepare(instance);
        cx.enter();
        let begun = search.begin(assumptions, cx.inherited());
        if search.at_root(begun).is_continue() {
            while search.step(cx).is_continue() {
                cx.enter();
            }
        }
        Vec::new()
    }
}

impl<const W: usize> Search<'_, W> {
    fn begin(
        &mut self,
        assumptions: &[Assumption],
        inherited: Option<&Inheritance<W>>,
    ) -> Result<(), Conflict<W>> {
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
        let Some(Inheritance { roots, database, order, restarts }) = inherited else {
            return Ok(());
        };
        self.order.clone_from(order);
        self.restarts.clone_from(restarts);
        for (variable, &values) in roots.iter_enumerated() {
            self.state.restrict(Literal { variable, values }, Reason::Assumed)?;
        }
        self.propagate()?;
        self.state.take_root();
        self.clauses.load(database, &mut self.state)
    }

    /// Where no decision stands, a conflict refutes the whole subproblem.
    fn at_root(&self, result: Result<(), Conflict<W>>) -> ControlFlow<End> {
        assert!(self.state.levels.is_empty(), "a conflict under a decision refutes only that");
        if result.is_ok() { Continue(()) } else { Break(End::Refuted) }
    }

    /// The cheap rules run to their fixpoint before a dearer one gets its turn.
    fn propagate(&mut self) -> Result<(), Conflict<W>> {
        let (state, mut stage) = (&mut self.state, 0);
        while stage <= self.propagators.len() {
            let before = state.trail.len();
            if stage == propagators::CHEAP {
                self.clauses.propagate(state)?;
            } else {
                let id = PropagatorId::new(stage - usize::from(stage > propagators::CHEAP));
                self.propagators[id].propagate(state, id)?;
            }
            stage = if state.trail.len() > before { 0 } else { stage + 1 };
        }
        Ok(())
    }

    /// One node: propagate, then learn from a conflict or make the next decision.
    fn step(&mut self, cx: &mut Context) -> ControlFlow<End> {
        if let Err(conflict) = self.propagate() {
            let Self { analysis, state, propagators, clauses, order, .. } = self;
            let learnt = analysis.learn(conflict, state, propagators, &mut clauses.database, order);
            let Some(learnt) = learnt else { return Break(End::Refuted) };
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
        if database.len() > self.most_clauses || database.bytes() > MOST_CLAUSE_BYTES {
            self.backtrack(0);
            // With ever more room, forgetting cannot send the search round in circles.
            self.most_clauses += 1;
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
        let decision = self.beliefs.choose(&self.state);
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
        let (fact, mut facts) =
            (|it: Decision| self.instance.fact(it.assumption(self.state.model)), Vec::new());
        for &(decision, is_negation_done) in &self.cube {
            if !is_negation_done {
                let branch = [&facts[..], &[fact(decision.negated())]].concat();
                cx.hand_back_with(branch, Arc::clone(&inheritance));
            }
            facts.push(fact(decision));
        }
        cx.hand_back_with(facts, inheritance);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::testing::with_context;
    use crate::puzzle::Step;
    use crate::solvers::tours::tests::{planted, solutions};

    #[test]
    fn no_learnt_clause_excludes_a_solution() {
        let mut checked = 0;
        for seed in 0..12 {
            let puzzle = planted(Step::Knight, "6x6", seed % 2 == 0, 7, seed);
            let (instance, learner) = (Instance::new(&puzzle), Learner::<2>::new(usize::MAX));
            let mut search = learner.prepare(&instance);
            with_context(|cx| while search.step(cx).is_continue() {});
            let (model, database) = (search.state.model, &search.clauses.database);
            for path in solutions(&puzzle) {
                let number = |vertex| {
                    path.iter().position(|&at| at == instance.graph.squares[vertex]).unwrap()
                };
                let value = |variable| match model.vertex(variable) {
                    Some(vertex) => Number::new(number(vertex)),
                    None => {
                        let [a, b] = model.ends(variable).map(|end| number(end.vertex));
                        Number::new(
                            (a.abs_diff(b) == 1 || a.abs_diff(b) == 35 && puzzle.is_closed())
                                .into(),
                        )
                    }
                };
                assert!(
                    search.state.roots.iter_enumerated().all(|(it, root)| root.contains(value(it)))
                );
                for clause in (0..database.len()).map(|id| database.literals(id.into())) {
                    assert!(
                        clause
                            .iter()
                            .any(|literal| literal.values.contains(value(literal.variable)))
                    );
                    checked += 1;
                }
            }
        }
        assert!(checked > 1000, "{checked}");
    }
}
