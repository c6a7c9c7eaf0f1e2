//! The search loop, which lists every solution once though it jumps back after each dead end.
//!
//! It looks for any solution under a *guide*, a list of choices. When it finds one, the decisions
//! that led there join the guide. The guide then moves on like a depth-first search's stack: its
//! last choice that has an untried opposite is turned round. So what is done and what is left can
//! always be said in facts, and no clause ever has to forbid a solution.

use std::sync::Arc;

use multiversion::multiversion;

use super::analyse::{Analysis, Lesson};
use super::clauses::{Clauses, Store};
use super::model::{Model, USED};
use super::order::{Choice, Order};
use super::state::{Conflict, Reason, State};
use crate::board::Bits;
use crate::engine::Context;
use crate::tours::facts::Subject;
use crate::tours::graph::Graph;
use crate::tours::{Fact, Path};

/// Clauses are thinned out when there are this many, or this many bytes of them.
const MOST_CLAUSES: usize = 4000;
const MOST_CLAUSE_BYTES: usize = 24 << 20;

/// What a subproblem passes on to its branches. It follows from the facts that they share.
struct Lessons<const W: usize> {
    roots: Vec<Bits<W>>,
    store: Store<W>,
    order: Order,
}

#[derive(Clone, Copy)]
struct Guided {
    choice: Choice,
    opposite_is_done: bool,
}

struct Learner<'a, const W: usize> {
    graph: &'a Graph<'a>,
    state: State<'a, W>,
    clauses: Clauses<W>,
    order: Order,
    analysis: Analysis<W>,
    /// Choice `i` of the guide is made at level `i + 1`, and free decisions follow.
    guide: Vec<Guided>,
    decisions: Vec<Choice>,
}

/// Nothing is left of the subproblem.
struct Finished;

impl From<Conflict> for Finished {
    fn from(_: Conflict) -> Self {
        Self
    }
}

pub(in crate::tours) fn has_lessons<const W: usize>(cx: &Context<Fact, Path>) -> bool {
    cx.inherited::<Lessons<W>>().is_some()
}

/// Searches the part of the subproblem in which the facts of `branch` hold as well.
pub(in crate::tours) fn search<const W: usize>(
    graph: &Graph,
    model: &Model<W>,
    facts: &[Fact],
    branch: &[Fact],
    cx: &mut Context<Fact, Path>,
) {
    let lessons = cx.inherited::<Lessons<W>>();
    let mut learner = Learner {
        graph,
        state: State::new(model),
        clauses: Clauses::default(),
        order: lessons.map_or_else(|| Order::new(model.squares), |lessons| lessons.order.clone()),
        analysis: Analysis::default(),
        guide: Vec::new(),
        decisions: Vec::new(),
    };
    cx.enter();
    if learner.begin(&[facts, branch].concat(), lessons).is_ok() {
        while learner.step(branch, cx).is_ok() {
            cx.enter();
        }
    }
}

impl<const W: usize> Learner<'_, W> {
    fn begin(&mut self, facts: &[Fact], lessons: Option<&Lessons<W>>) -> Result<(), Finished> {
        let model = self.state.model;
        if model.numbers.iter().any(|numbers| numbers.is_empty()) {
            return Err(Finished);
        }
        for fact in facts {
            let (subject, holds) = fact.meaning(self.graph);
            let target = match subject {
                Subject::Place { number, vertex } => Some((vertex, number)),
                Subject::Edge(a, b) => model
                    .links(a)
                    .iter()
                    .find(|link| usize::from(link.to) == b)
                    .map(|link| (link.variable.into(), USED)),
                Subject::Nothing => None,
            };
            match target {
                Some((variable, value)) => self.state.restrict(
                    variable,
                    Bits::single(value) ^ Bits::FULL.when(!holds),
                    Reason::Assumed,
                )?,
                None if holds => return Err(Finished),
                None => {}
            }
        }
        if let Some(lessons) = lessons {
            for (variable, &values) in lessons.roots.iter().enumerate() {
                self.state.restrict(variable, values, Reason::Assumed)?;
            }
            propagate(&mut self.state, &mut self.clauses)?;
            self.state.take_root();
            self.clauses.load(&lessons.store, &mut self.state)?;
        }
        Ok(())
    }

    /// One node: propagate, then learn from a dead end or make the next choice.
    fn step(&mut self, branch: &[Fact], cx: &mut Context<Fact, Path>) -> Result<(), Finished> {
        if let Err(conflict) = propagate(&mut self.state, &mut self.clauses) {
            let lesson = learn(self, conflict).ok_or(Finished)?;
            self.order.age();
            self.backtrack(lesson.level);
            return Ok(self.clauses.add(&lesson, &mut self.state)?);
        }
        if self.state.levels.is_empty() {
            self.state.take_root();
            self.clauses.seen = 0;
        }
        // With no guide and no choice left, the branch would be the subproblem itself.
        if cx.must_hand_back(0)
            && (!self.guide.is_empty() || choose(&self.order, &self.state).is_some())
        {
            self.hand_back(branch, cx);
            return Err(Finished);
        }
        if self.clauses.len() > MOST_CLAUSES || self.clauses.bytes() > MOST_CLAUSE_BYTES {
            self.backtrack(0);
            return Ok(self.clauses.thin_out(&mut self.state)?);
        }
        if self.follow_guide()? {
            return Ok(());
        }
        match choose(&self.order, &self.state) {
            Some(choice) => self.decide(choice),
            None => {
                cx.found(|| self.solution());
                let decisions = self.decisions[self.guide.len()..].iter();
                self.guide
                    .extend(decisions.map(|&choice| Guided { choice, opposite_is_done: false }));
                self.advance_guide()
            }
        }
    }

    /// Makes the guide's choices until one changes something. Returns whether one did.
    fn follow_guide(&mut self) -> Result<bool, Finished> {
        while let Some(&Guided { choice, .. }) = self.guide.get(self.state.levels.len()) {
            let (before, allowed) = (self.state.domains[choice.square], choice.numbers());
            if before.meets(allowed) {
                self.decide(choice)?;
                if !(before - allowed).is_empty() {
                    return Ok(true);
                }
            } else {
                self.guide.truncate(self.state.levels.len() + 1);
                self.advance_guide()?;
            }
        }
        Ok(false)
    }

    /// Everything under the guide is done: turns round its last choice that can be.
    fn advance_guide(&mut self) -> Result<(), Finished> {
        let last =
            self.guide.iter().rposition(|guided| !guided.opposite_is_done).ok_or(Finished)?;
        self.guide.truncate(last + 1);
        self.guide[last] =
            Guided { choice: self.guide[last].choice.opposite(), opposite_is_done: true };
        self.backtrack(last);
        Ok(())
    }

    fn decide(&mut self, choice: Choice) -> Result<(), Finished> {
        self.state.levels.push(self.state.trail.len());
        self.decisions.push(choice);
        Ok(self.state.restrict(choice.square, choice.numbers(), Reason::Assumed)?)
    }

    fn backtrack(&mut self, level: usize) {
        self.state.backtrack(level);
        self.decisions.truncate(level);
        self.clauses.seen = self.clauses.seen.min(self.state.trail.len());
    }

    fn solution(&self) -> Path {
        let mut vertices = vec![0; self.graph.len()];
        for (vertex, numbers) in self.state.domains[..self.graph.len()].iter().enumerate() {
            vertices[numbers.first().unwrap_or(0)] = vertex;
        }
        self.graph.path(vertices)
    }

    /// Hands back the guide's untried opposites, and what lies under the guide, cut up.
    fn hand_back(&mut self, branch: &[Fact], cx: &mut Context<Fact, Path>) {
        self.backtrack(self.guide.len());
        // One branch for each rival of the next choice gives parts of like size.
        let rivals = choose(&self.order, &self.state)
            .map_or(Vec::new(), |choice| choice.with_rivals(&self.state));
        self.guide.extend(
            rivals
                .iter()
                .skip(1)
                .map(|rival| Guided { choice: rival.opposite(), opposite_is_done: false }),
        );

        let lessons = Arc::new(Lessons {
            roots: self.state.roots.clone(),
            store: self.clauses.store().clone(),
            order: self.order.clone(),
        });
        let fact =
            |Choice { square, number, holds }| Fact::place(self.graph, number, square, holds);
        let mut facts = branch.to_vec();
        for &Guided { choice, opposite_is_done } in &self.guide {
            if !opposite_is_done {
                cx.hand_back_with(
                    facts.iter().copied().chain([fact(choice.opposite())]).collect(),
                    Arc::clone(&lessons),
                );
            }
            facts.push(fact(choice));
        }
        cx.hand_back_with(facts, lessons);
    }
}

// The three parts that take the time are also compiled for newer processors.

/// The cheap rules run to the end before a dearer one gets its turn.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"))]
fn propagate<const W: usize>(
    state: &mut State<W>,
    clauses: &mut Clauses<W>,
) -> Result<(), Conflict> {
    loop {
        state.settle_squares()?;
        if !(clauses.propagate(state)? || state.house_numbers()?) {
            return Ok(());
        }
    }
}

#[multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"))]
fn learn<const W: usize>(learner: &mut Learner<W>, conflict: Conflict) -> Option<Lesson<W>> {
    learner.analysis.learn(conflict, &learner.state, &mut learner.clauses, &mut learner.order)
}

#[multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"))]
fn choose<const W: usize>(order: &Order, state: &State<W>) -> Option<Choice> {
    order.choose(state)
}
