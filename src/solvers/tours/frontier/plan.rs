//! What a frontier count settles before it begins: the order of the vertices, the folds of a count
//! up to symmetry, and the stages of each part.

use super::beam;
use super::burnside::Symmetries;
use super::fold::Fold;
use super::forecast::{Cut, Topology};
use super::options::LONG_BOARD_WIDTHS;
use super::order::{self, VertexOrder};
use super::parts::{self, Fact, Part};
use super::pattern::Pattern;
use super::schedule::{self, Stage};
use crate::engine::{Count, Stop, Subproblem, Tally};
use crate::puzzle::{Tour, UpTo};
use crate::solvers::tours::instance::presolve::obstacle;
use crate::solvers::tours::instance::{Cycles, Instance, Vertex};

/// Which order of the vertices to take.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Ordering {
    /// The best of the sweeps across the board.
    Sweep,
    /// That, unless a beam search finds a better.
    Best,
    /// The same, but a long board is swept, so that it shares its layers with the next of a series.
    InSeries,
    /// A good one that has other states than the best.
    Second,
}

pub(crate) struct Plan {
    instance: Instance,
    cycles: Cycles,
    /// How many solutions one cycle stands for.
    weight: u64,
    pub(super) order: VertexOrder,
    pub(super) is_sweep: bool,
    pub(super) topology: Topology,
    pub(super) obstacle: Option<String>,
    symmetries: Option<Symmetries>,
    /// The stages of each of their folds.
    folds: Vec<Vec<Stage>>,
}

impl Plan {
    /// `Err` says why the method cannot count this puzzle.
    pub(super) fn new(
        puzzle: &Tour,
        up_to: Option<UpTo>,
        ordering: Ordering,
        stop: &Stop,
    ) -> Result<Self, String> {
        if puzzle.lengths().count() > 1 {
            return Err("the path may skip squares".to_owned());
        }
        let instance = Instance::new(puzzle);
        let graph = &instance.graph;
        let cycles = Cycles::new(&instance)?;
        // A vertex is on the frontier together with its later neighbours, or they with it.
        let sweeps = if graph.max_degree() < 2 * Pattern::SLOTS {
            order::candidates(graph)
        } else {
            Vec::new()
        };
        let is_long = |sweep: &VertexOrder| {
            let stages = schedule::stages(&cycles, sweep);
            stages.is_some_and(|it| it.len() >= LONG_BOARD_WIDTHS * schedule::width(&it))
        };
        let sweep = sweeps.first().filter(|sweep| match ordering {
            Ordering::Sweep => false,
            Ordering::InSeries => !is_long(sweep),
            Ordering::Best | Ordering::Second => true,
        });
        let searched = sweep.and_then(|sweep| beam::improve(graph, sweep, stop));
        let is_sweep = searched.is_none();
        let fits = |order: &VertexOrder| schedule::stages(&cycles, order).is_some();
        let orders: Vec<_> = if ordering == Ordering::Second {
            let from_end = searched.as_ref().and_then(|best| beam::from_end_of(graph, best, stop));
            let sweeps = sweeps.into_iter().flat_map(|sweep| [snaking(&sweep), sweep]);
            // On a symmetric board, any of these may be a mirror image of the best. It would repeat the
            // same sums, and so any error in them.
            let swap = |order| Some(swapping_pairs(&order)).filter(fits).unwrap_or(order);
            from_end.into_iter().chain(searched).chain(sweeps).map(swap).collect()
        } else {
            searched.into_iter().chain(sweeps).collect()
        };
        let slots = Pattern::SLOTS;
        let too_wide =
            || format!("in every order tried, more than {slots} squares are on the frontier");
        let order = orders.iter().find(|order| fits(order)).ok_or_else(too_wide)?.clone();
        let has_symmetries = up_to == Some(UpTo::Symmetry);
        let symmetries = has_symmetries.then(|| Symmetries::new(&instance, &cycles)).transpose()?;
        // Each fold gets the order that suits it, by a rough bound on its patterns.
        let cost = |stages: &Vec<Stage>| {
            stages.iter().map(|it| 3u128.pow(it.frontier.len() as u32)).sum::<u128>()
        };
        let narrowest =
            |fold: &Fold| orders.iter().filter_map(|order| fold.stages(order)).min_by_key(cost);
        let folds = symmetries.iter().flat_map(Symmetries::folds).map(narrowest);
        let folds = folds.collect::<Option<_>>().ok_or_else(too_wide)?;
        let is_side = |(a, b): (Vertex, Vertex)| {
            let [a, b] = [a, b].map(|vertex| graph.squares[vertex]);
            a.row.abs_diff(b.row) + a.column.abs_diff(b.column) == 1
        };
        let topology = Topology {
            is_planar: graph.edges().all(is_side),
            has_hub: cycles.neighbours.len() > graph.len(),
            bits_per_stage: graph.edge_count() as f64 / graph.len() as f64 / 3.0,
        };
        let obstacle = obstacle::find(puzzle, &instance);
        let weight = if up_to.is_some() { 1 } else { cycles.weight };
        Ok(Self {
            instance,
            cycles,
            weight,
            order,
            is_sweep,
            topology,
            obstacle,
            symmetries,
            folds,
        })
    }

    /// Group 0 is the whole board, and each further group is a fold.
    pub(super) fn roots(&self) -> Vec<Subproblem<Fact>> {
        let whole = Subproblem { weight: self.weight, ..Subproblem::new(Vec::new()) };
        let fold =
            |fold| Subproblem { group: 1 + fold, ..Subproblem::new(vec![Fact::Fold { fold }]) };
        let roots = std::iter::once(whole).chain((0..self.folds.len()).map(fold));
        roots.filter(|_| self.obstacle.is_none()).collect()
    }

    pub(super) fn part(&self, facts: &[Fact]) -> Part {
        match facts {
            _ if self.obstacle.is_some() => Part::Empty,
            &[Fact::Fold { fold }] => Part::Stages(self.folds[fold].clone()),
            _ => Part::new(&self.instance.graph, &self.cycles, &self.order, facts),
        }
    }

    /// The facts of which exactly one holds at `cut`, if it gains more than `min_gain`.
    pub(super) fn divide(&self, cut: Option<Cut>, min_gain: f64) -> Option<Vec<Fact>> {
        let cut = cut.filter(|cut| cut.gain > min_gain)?;
        Some(parts::alternatives(&self.instance.graph, &self.order, cut))
    }

    /// Turns the tallies of the whole board and of its folds into one, which counts classes. Returns
    /// how many classes are symmetric, which means nothing unless the tallies are complete.
    pub fn combine(&self, groups: &mut Vec<Tally>) -> Option<Count> {
        let symmetries = self.symmetries.as_ref()?;
        let counts: Vec<_> = groups.iter().map(|tally| tally.count.clone()).collect();
        let (all, folded) = counts.split_first()?;
        *groups = vec![Tally { count: symmetries.classes(all, folded), ..Tally::total(groups) }];
        Some(symmetries.symmetric_classes(folded))
    }
}

/// The order with every other line reversed. A line ends where `across` falls back.
fn snaking(order: &VertexOrder) -> VertexOrder {
    let mut snaking = order.clone();
    let is_rising =
        order.vertices.first_chunk().is_none_or(|&[a, b]| order.across[a] <= order.across[b]);
    let lines =
        snaking.vertices.chunk_by_mut(|&a, &b| (order.across[a] < order.across[b]) == is_rising);
    lines.skip(1).step_by(2).for_each(<[_]>::reverse);
    snaking
}

/// The order with its first vertex and second exchanged, its third and fourth, and so on.
fn swapping_pairs(order: &VertexOrder) -> VertexOrder {
    let mut swapped = order.clone();
    swapped.vertices.chunks_mut(2).for_each(<[_]>::reverse);
    swapped
}
