//! The edge kernel: counts or lists the Hamiltonian paths between two fixed ends by branching on
//! edges, with degree propagation.
//!
//! Chosen edges form disjoint paths, called fragments. A vertex is bare (it has no edge yet), the
//! end of a fragment, or done. Forced edges are taken anywhere on the board, which a walk from one
//! end cannot do.

use index_vec::{IndexVec, index_vec};

use crate::board::Bits;
use crate::solvers::tours::instance::{Assumption, Constraint, Instance, Number, Path, Vertex};
use crate::solvers::tours::kernel::{Context, Kernel, Leftovers, declined, report};

/// The largest degree that the four bit planes of [`Fragments`] can hold.
const MAX_DEGREE: usize = 15;

type Placements = IndexVec<Number, Option<Vertex>>;
type Set<const W: usize> = Bits<W, Vertex>;

fn accepts(instance @ Instance { graph, length, constraints, classes: _ }: &Instance) -> bool {
    constraints.iter().all(|constraint| match constraint {
        Constraint::Given(..) | Constraint::Closed => true,
        Constraint::Link(..) | Constraint::Clue(_) => false,
    }) && *length == graph.len()
        && graph.max_degree() <= MAX_DEGREE
        && Gap::of(instance, &instance.placements()).is_some()
}

pub fn kernel(instance: &Instance) -> Option<Box<dyn Kernel>> {
    let graph = &instance.graph;
    accepts(instance).then(|| -> Box<dyn Kernel> {
        match graph.len() {
            ..=64 => Box::new(Edges::<1>(graph.neighbour_sets())),
            65..=128 => Box::new(Edges::<2>(graph.neighbour_sets())),
            129..=256 => Box::new(Edges::<4>(graph.neighbour_sets())),
            _ => Box::new(Edges::<16>(graph.neighbour_sets())),
        }
    })
}

/// The one stretch of numbers that is open, once the ends are placed.
pub struct Gap {
    /// The first and last number, or for a closed tour one number and the two beside it.
    pub ends: Vec<Number>,
    /// The numbers just before and just after the stretch.
    before: Number,
    after: Number,
}

impl Gap {
    pub fn of(instance: &Instance, placements: &Placements) -> Option<Self> {
        let anchor = placements.position(Option::is_some).unwrap_or(Number::FIRST);
        let ends = match instance.is_closed() {
            true => [0, 1, instance.length - 1].map(|steps| instance.after(anchor, steps)).to_vec(),
            false => vec![Number::FIRST, instance.last()],
        };
        let is_open = |number: Number| placements[number].is_none() && !ends.contains(&number);
        let mut starts =
            instance.numbers().filter(|&at| !is_open(at) && is_open(instance.after(at, 1)));
        let (Some(before), None) = (starts.next(), starts.next()) else { return None };
        let after = (1..).map(|steps| instance.after(before, steps)).find(|&at| !is_open(at))?;
        Some(Self { ends, before, after })
    }
}

/// Each vertex's neighbours.
struct Edges<const W: usize>(IndexVec<Vertex, Set<W>>);

impl<const W: usize> Kernel for Edges<W> {
    fn search(&self, instance: &Instance, assumed: &[Assumption], cx: &mut Context) -> Leftovers {
        let mut placements = instance.placements();
        let mut edges = Vec::new();
        for &assumption in assumed {
            match assumption {
                Assumption::At(number, vertex, true)
                    if *placements[number].get_or_insert(vertex) == vertex => {}
                Assumption::Edge(a, b, true) => edges.push((a, b)),
                _ => return declined(),
            }
        }
        let Some(gap) = Gap::of(instance, &placements) else { return declined() };
        let bare = Bits::below(instance.length) - placements.iter().flatten().copied().collect();
        // The vertices that are a step from where the numbers beside `number` are placed.
        let supported = |number: Number| {
            let beside = [(instance.length - 1, Number::FIRST), (1, instance.last())].into_iter();
            let beside = beside.filter(|&(_, end)| number != end || instance.is_closed());
            let placed = beside.filter_map(|(steps, _)| placements[instance.after(number, steps)]);
            placed.fold(Bits::FULL, |all, vertex| all & self.0[vertex])
        };
        let placed = || placements.iter_enumerated().filter_map(|(n, &at)| Some((n, at?)));
        if placed().count() + bare.len() > instance.length
            || placed().any(|(number, vertex)| !supported(number).contains(vertex))
        {
            cx.enter();
        } else if let Some(&end) = gap.ends.iter().find(|&&end| placements[end].is_none()) {
            cx.enter();
            for vertex in bare & supported(end) {
                cx.hand_back(instance.facts(&[Assumption::At(end, vertex, true)]));
            }
        } else {
            let mut search = Search::new(instance, &self.0, gap, placements);
            let Some(root) = search.root(bare, &edges) else { return declined() };
            cx.hint(|| search.log_size(root.clone()));
            descend(&mut search, root, cx);
        }
        Vec::new()
    }
}

/// The state of a node. Degrees are bit-sliced, so one operation updates all vertices:
///
/// ```text
/// vertex      0 1 2 3
/// degree[0]   0 1 1 0    ones
/// degree[1]   1 1 0 0    twos
/// degree[2]   0 0 0 1    fours: the degrees are 2, 3, 1 and 4
/// ```
#[derive(Clone)]
struct Fragments<const W: usize> {
    /// Vertices that need another edge.
    live: Set<W>,
    /// Vertices that need two.
    bare: Set<W>,
    /// Every vertex's number of live neighbours, in binary, one bit to a plane.
    degree: [Set<W>; 4],
    /// The other end of each end's fragment. A bare vertex is its own.
    mates: PerVertex<W, Vertex>,
}

/// A value for each vertex. Its size is fixed, so that a look-up needs no bounds check.
type PerVertex<const W: usize, T> = [[T; 64]; W];

fn entry<const W: usize, T>(table: &mut PerVertex<W, T>, vertex: Vertex) -> &mut T {
    &mut table.as_flattened_mut()[vertex.index() % (64 * W)]
}

enum Next<const W: usize> {
    Dead,
    /// One last edge joins these two.
    Tour(Vertex, Vertex),
    /// An end, which takes exactly one of these edges.
    Choice(Vertex, Set<W>),
}

struct Search<'a, const W: usize> {
    instance: &'a Instance,
    neighbours: &'a IndexVec<Vertex, Set<W>>,
    gap: Gap,
    placements: Placements,
    /// Where each vertex's second and first edge lead. Backtracking need not undo these: by the
    /// time of a tour, every one has been written on the way to it.
    links: PerVertex<W, [Vertex; 2]>,
}

impl<'a, const W: usize> Search<'a, W> {
    fn new(
        instance: &'a Instance,
        neighbours: &'a IndexVec<Vertex, Set<W>>,
        gap: Gap,
        placements: Placements,
    ) -> Self {
        Self { instance, neighbours, gap, placements, links: [[[Vertex::new(0); 2]; 64]; W] }
    }

    /// The first state, in which the placed numbers are one fragment. `None` if an assumed edge
    /// does not join two different fragments, which another kernel must then deal with.
    fn root(&mut self, bare: Set<W>, edges: &[(Vertex, Vertex)]) -> Option<Fragments<W>> {
        let start = self.placements[self.gap.before]?;
        let stop = self.placements[self.gap.after]?;
        let live = bare | Bits::from_iter([start, stop]);
        let mates = [[start; 64]; W];
        let mut fragments = Fragments { live, bare, degree: [Bits::EMPTY; 4], mates };
        for vertex in live {
            *entry(&mut fragments.mates, vertex) = vertex;
            let mut carry = self.neighbours[vertex];
            for plane in &mut fragments.degree {
                (*plane, carry) = (*plane ^ carry, *plane & carry);
            }
        }
        (*entry(&mut fragments.mates, start), *entry(&mut fragments.mates, stop)) = (stop, start);
        for &(a, b) in edges {
            let are_live = fragments.live.contains(a) && fragments.live.contains(b);
            (are_live && *entry(&mut fragments.mates, a) != b)
                .then(|| self.join(&mut fragments, a, b))?;
        }
        Some(fragments)
    }

    /// Adds an edge between two different fragments.
    #[inline(always)]
    fn join(&mut self, fragments: &mut Fragments<W>, a: Vertex, b: Vertex) {
        let Fragments { live, bare, degree, mates } = fragments;
        debug_assert!(live.contains(a) && live.contains(b) && *entry(mates, a) != b);
        let far_a = *entry(mates, a);
        let far_b = *entry(mates, b);
        (*entry(mates, far_a), *entry(mates, far_b)) = (far_b, far_a);
        for (vertex, other) in [(a, b), (b, a)] {
            let is_done = !bare.contains(vertex);
            entry(&mut self.links, vertex)[usize::from(!is_done)] = other;
            bare.remove(vertex);
            *live -= Bits::single(vertex).when(is_done);
            let mut borrow = self.neighbours[vertex].when(is_done);
            for plane in &mut *degree {
                (*plane, borrow) = (*plane ^ borrow, borrow - *plane);
            }
        }
    }

    /// Takes forced edges until the next real choice.
    #[inline(always)]
    fn propagate(&mut self, fragments: &mut Fragments<W>) -> Next<W> {
        loop {
            let Fragments { live, bare, degree: [ones, twos, fours, eights], .. } = *fragments;
            let up_to_three = live - fours - eights;
            let up_to_one = up_to_three - twos;
            let two = up_to_three & (twos - ones);
            // A vertex needs as many live neighbours as it lacks edges.
            if up_to_one.meets(bare | (live - ones)) {
                return Next::Dead;
            }
            let ends = live - bare;
            let forced = up_to_one | (two & bare);
            let pick = |first: Set<W>, otherwise: Set<W>| first | otherwise.when(first.is_empty());
            let tightest = pick(forced, pick(two, pick(up_to_three & ends, ends))).first();
            let vertex = tightest.expect("the placed fragment has two ends until it is closed");
            let near = self.neighbours[vertex] & live;
            let mate = *entry(&mut fragments.mates, vertex);
            // An edge to its own mate would close a cycle, which only the very last edge may do.
            let options = near - Bits::single(mate);
            match options.first() {
                None if live.len() == 2 && !near.is_empty() => return Next::Tour(vertex, mate),
                None => return Next::Dead,
                Some(_) if forced.is_empty() && options.has_several() => {
                    return Next::Choice(vertex, options);
                }
                Some(only) => self.join(fragments, vertex, only),
            }
        }
    }

    /// Roughly the entropy of the edges still to choose: each beyond a vertex's second adds a
    /// quarter of a bit if it is bare, and a sixth if it is an end.
    #[cold]
    fn log_size(&mut self, mut fragments: Fragments<W>) -> f64 {
        self.propagate(&mut fragments);
        let Fragments { live, bare, degree, .. } = fragments;
        let spare = |vertices: Set<W>| {
            let planes =
                degree.iter().zip(0..).map(|(&plane, bit)| (plane & vertices).len() << bit);
            planes.sum::<usize>() as f64 - 2.0 * vertices.len() as f64
        };
        spare(bare) / 4.0 + spare(live - bare) / 6.0
    }

    /// Numbers the gap along the edges, the last of which joins `a` and `b`.
    fn path(&mut self, a: Vertex, b: Vertex) -> Path {
        (entry(&mut self.links, a)[0], entry(&mut self.links, b)[0]) = (b, a);
        let instance = self.instance;
        let start = self.placements[self.gap.before];
        let mut vertices: IndexVec<Number, _> = index_vec![a; instance.length];
        let mut previous = start.expect("the gap's ends are placed");
        let mut here = entry(&mut self.links, previous)[0];
        let mut number = self.gap.before;
        for _ in 0..instance.length {
            number = if number == instance.last() { Number::FIRST } else { number + 1 };
            vertices[number] = self.placements[number].unwrap_or_else(|| {
                let [one, other] = *entry(&mut self.links, here);
                (previous, here) = (here, if one == previous { other } else { one });
                previous
            });
        }
        instance.path(vertices)
    }
}

/// The depth-first search, with an explicit stack.
#[cfg_attr(
    not(debug_assertions),
    multiversion::multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"))
)]
fn descend<const W: usize>(search: &mut Search<W>, root: Fragments<W>, cx: &mut Context) {
    struct Fork<const W: usize> {
        fragments: Fragments<W>,
        vertex: Vertex,
        taken: Vertex,
        left: Set<W>,
        mark: u64,
    }
    let mut fragments = root;
    let mut forks = Vec::<Fork<W>>::with_capacity(32);
    loop {
        let mark = cx.enter();
        match search.propagate(&mut fragments) {
            Next::Dead => {}
            Next::Tour(a, b) => report(search.instance, cx, || search.path(a, b)),
            Next::Choice(vertex, left) => {
                forks.push(Fork { fragments: fragments.clone(), vertex, taken: vertex, left, mark })
            }
        }
        loop {
            let Some(fork) = forks.last_mut() else { return };
            let Some(next) = fork.left.pop_first() else {
                forks.pop();
                continue;
            };
            fork.taken = next;
            if !cx.must_hand_back(fork.mark) {
                fragments = fork.fragments.clone();
                break search.join(&mut fragments, fork.vertex, next);
            }
            let edges = forks.iter().map(|fork| Assumption::Edge(fork.vertex, fork.taken, true));
            cx.hand_back(edges.map(|edge| search.instance.fact(edge)).collect());
        }
    }
}
