//! The narrow kernel: depth-first search over frontier states, with failed states memoised.
//!
//! It is for graphs of small pathwidth with no givens but their ends. It decides the edges of one
//! vertex after another, in the order that the frontier method would. The rest of the search
//! depends only on the state of the frontier, so a state that led to no tour is not entered again.
//! On cubic graphs and thin boards it is far quicker than CDCL, which reasons about positions.

use std::ops::ControlFlow::{self, Break, Continue};
use std::sync::OnceLock;

use index_vec::{IndexVec, index_vec};
use rustc_hash::FxHashSet;

use crate::solvers::tours::instance::{Assumption, Cycles, Instance, Path, Vertex, order};
use crate::solvers::tours::kernel::{Context, Kernel, Leftovers, declined};
use crate::solvers::tours::options::{
    NARROW_MAX_TOURS, NARROW_MAX_WIDTH, NARROW_MIN_VERTICES, NARROW_STATES_PER_VERTEX,
};

/// The search itself declines an instance that cannot be stated as [`Cycles`].
pub fn kernel(instance: &Instance) -> Option<Box<dyn Kernel>> {
    is_worth_trying(instance).then(|| Box::new(Narrow::default()) as _)
}

fn is_worth_trying(instance: &Instance) -> bool {
    let graph = &instance.graph;
    graph.len() >= NARROW_MIN_VERTICES
        && graph.max_degree() <= NARROW_MAX_WIDTH
        && instance.given_count() <= 2
}

/// Up to about `wanted` tours. It proves nothing.
pub fn find(instance: &Instance, wanted: usize, cx: &mut Context) -> Vec<Path> {
    let found = is_worth_trying(instance).then(|| Found::new(instance, wanted, cx)).flatten();
    found.map_or_else(Vec::new, |found| {
        cx.add_nodes(found.nodes);
        found.tours
    })
}

/// Caches every tour, if it could find them all: estimates search the root many times.
#[derive(Default)]
pub struct Narrow(OnceLock<Option<Found>>);

impl Kernel for Narrow {
    fn search(&self, instance: &Instance, assumed: &[Assumption], cx: &mut Context) -> Leftovers {
        if assumed.is_empty() && self.0.get().is_none() {
            let found =
                Found::new(instance, NARROW_MAX_TOURS, cx).filter(|found| found.is_complete);
            if found.is_some() || !cx.is_stopping() {
                self.0.get_or_init(|| found);
            }
        }
        let (Some(Some(found)), []) = (self.0.get(), assumed) else { return declined() };
        cx.add_nodes(found.nodes);
        found.tours.iter().for_each(|tour| cx.found(|| tour.clone()));
        Vec::new()
    }
}

struct Found {
    /// Only the representatives of their classes.
    tours: Vec<Path>,
    nodes: u64,
    is_complete: bool,
}

impl Found {
    /// `None` if the tours are no set of cycles, or the frontier is too wide.
    fn new(instance: &Instance, wanted: usize, cx: &mut Context) -> Option<Self> {
        let cycles = Cycles::new(instance).ok()?;
        let mut order = order::candidates(&instance.graph).swap_remove(0).vertices;
        order.extend(cycles.neighbours.indices().skip(instance.graph.len()));
        let mut search = Search {
            instance,
            stages: stages(&cycles, &order)?,
            mates: cycles.neighbours.indices().map(Some).collect(),
            cycles,
            edges: Vec::new(),
            dead: FxHashSet::default(),
            found: Self { tours: Vec::new(), nodes: 0, is_complete: false },
            cycles_found: 0,
            wanted,
            cx,
        };
        search.found.is_complete = search.enter(0).is_continue();
        Some(search.found)
    }
}

/// The step that decides the remaining edges of one vertex, which is then *finished*.
struct Stage {
    vertex: Vertex,
    /// Its unfinished neighbours, each with how many such neighbours it has left afterwards.
    later: Vec<(Vertex, usize)>,
    /// The unfinished vertices that have a finished neighbour, before this stage.
    frontier: Vec<Vertex>,
}

fn stages(cycles: &Cycles, order: &[Vertex]) -> Option<Vec<Stage>> {
    let mut unfinished = cycles.neighbours.clone();
    let mut frontier = Vec::new();
    let stage = |&vertex: &Vertex| {
        let mut stage = Stage { vertex, later: Vec::new(), frontier: frontier.clone() };
        frontier.retain(|&other| other != vertex);
        for other in std::mem::take(&mut unfinished[vertex]) {
            unfinished[other].retain(|&it| it != vertex);
            stage.later.push((other, unfinished[other].len()));
            frontier.extend((!frontier.contains(&other)).then_some(other));
        }
        // As in Warnsdorff's rule, the neighbour with the fewest chances left comes first.
        stage.later.sort_by_key(|&(_, chances)| chances);
        (frontier.len() <= NARROW_MAX_WIDTH).then_some(stage)
    };
    order.iter().map(stage).collect()
}

struct Search<'s, 'a> {
    instance: &'s Instance,
    cycles: Cycles,
    stages: Vec<Stage>,
    /// The other end of each vertex's fragment: itself if it has no edge, and none if it has two.
    mates: IndexVec<Vertex, Option<Vertex>>,
    edges: Vec<[Vertex; 2]>,
    /// Stages, with the mates of their frontier, that lead to no cycle.
    dead: FxHashSet<(u16, [Option<Vertex>; NARROW_MAX_WIDTH])>,
    found: Found,
    cycles_found: usize,
    wanted: usize,
    cx: &'s mut Context<'a>,
}

impl Search<'_, '_> {
    /// `Break` if the search gives up, or has enough.
    fn enter(&mut self, index: usize) -> ControlFlow<()> {
        let Some(stage) = self.stages.get(index) else { return self.report() };
        let mate = |slot| stage.frontier.get(slot).and_then(|&vertex| self.mates[vertex]);
        let state = (index as u16, std::array::from_fn(mate));
        let before = self.cycles_found;
        if self.dead.contains(&state) {
            return Continue(());
        }
        self.found.nodes += 1;
        if self.found.nodes > NARROW_STATES_PER_VERTEX * self.stages.len() as u64
            || (self.found.nodes.is_multiple_of(1024) && self.cx.is_stopping())
        {
            return Break(());
        }
        self.choose(index, 0)?;
        if self.cycles_found == before {
            self.dead.insert(state);
        }
        Continue(())
    }

    /// Tries each of the stage's edges, from `first` on, as the next that its vertex takes.
    fn choose(&mut self, index: usize, first: usize) -> ControlFlow<()> {
        let vertex = self.stages[index].vertex;
        let slots = self.stages[index].later.len();
        for slot in first..slots {
            let (other, chances) = self.stages[index].later[slot];
            if let (Some(far), Some(other_far)) = (self.mates[vertex], self.mates[other])
                // Only the very last edge may close a cycle.
                && (far != other || self.edges.len() + 1 == self.stages.len())
                && self.lacks(other) <= chances + 1
            {
                let saved = [vertex, other, far, other_far].map(|it| (it, self.mates[it]));
                (self.mates[vertex], self.mates[other]) = (None, None);
                if far != other {
                    (self.mates[far], self.mates[other_far]) = (Some(other_far), Some(far));
                }
                self.edges.push([vertex, other]);
                self.choose(index, slot + 1)?;
                self.edges.pop();
                saved.into_iter().for_each(|(it, mate)| self.mates[it] = mate);
            }
            if self.lacks(other) > chances || self.cycles.requires(vertex, other) {
                return Continue(());
            }
        }
        if self.lacks(vertex) == 0 { self.enter(index + 1) } else { Continue(()) }
    }

    /// The edges that a vertex still needs.
    fn lacks(&self, vertex: Vertex) -> usize {
        self.mates[vertex].map_or(0, |mate| 1 + usize::from(mate == vertex))
    }

    /// Numbers the cycle in every way that fits the givens.
    fn report(&mut self) -> ControlFlow<()> {
        let instance = self.instance;
        let mut sides = index_vec![Vec::new(); self.stages.len()];
        for (from, to) in self.edges.iter().flat_map(|&[a, b]| [(a, b), (b, a)]) {
            sides[from].push(to);
        }
        let givens = instance.givens();
        let anchor = givens.first().filter(|_| instance.is_closed());
        let start = anchor.map_or(sides.last_idx(), |&(_, vertex)| vertex);
        for first in sides[start].clone() {
            let on = |&(from, at): &(Vertex, Vertex)| {
                Some((at, *sides[at].iter().find(|&&it| it != from)?))
            };
            let cycle = std::iter::successors(Some((start, first)), on).map(|(_, at)| at);
            let mut path: Vec<_> = cycle.take(instance.length).collect();
            path.rotate_right(
                anchor.map_or(0, |&(number, _)| (number.index() + 1) % instance.length),
            );
            for _ in 0..if instance.is_closed() && anchor.is_none() { instance.length } else { 1 } {
                if instance.allows(&path) && instance.representative(&path) == path {
                    self.found.tours.push(instance.path(path.iter().copied()));
                }
                if self.found.tours.len() >= self.wanted {
                    return Break(());
                }
                path.rotate_left(1);
            }
        }
        self.cycles_found += 1;
        Continue(())
    }
}
