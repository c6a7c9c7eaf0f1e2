//! The frontier method as a problem for the engine: it chooses the vertex order, cuts the count
//! into parts for shards or to fit memory, and counts each part.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use parking_lot::Mutex;

use super::count::Checkpoints;
use super::diagram::Diagram;
use super::forecast::{Cut, Forecast, Topology};
use super::options::{
    MAX_PARTS, MAX_PATTERN_SHARE, MAX_SPILL, MIN_GAIN, MIN_MEMORY, NODES_PER_SECOND,
    PARTS_PER_SHARD, SCRATCH_SHARE, STATE_SHARE,
};
use super::parts::{self, Degree, Part};
use super::pattern::Pattern;
use super::schedule::{self, Stage};
use super::store::MemoryBudget;
use super::worker::{Halt, Workspace};
use super::{count, live, memory};
use crate::engine::{
    Context, Options, Prediction, Problem, SearchKind, Stopped, Subproblem, Tuning, Workers,
};
use crate::puzzle::{Cell, Tour};
use crate::solvers::tours::instance::order::{self, VertexOrder};
use crate::solvers::tours::instance::presolve::obstacle;
use crate::solvers::tours::instance::{Cycles, Instance, Vertex};

pub(crate) const METHOD: &str = "frontier";

/// What a count may use.
#[derive(Clone, Copy)]
pub(crate) struct Resources<'a> {
    /// By default, half of what is free.
    pub memory_cap: Option<usize>,
    pub checkpoints: Option<&'a Checkpoints>,
    pub options: &'a Options,
}

pub(crate) struct Frontier<'a> {
    puzzle: &'a Tour,
    instance: Instance,
    cycles: Cycles,
    pub(super) order: VertexOrder,
    topology: Topology,
    resources: Resources<'a>,
    obstacle: Option<String>,
    forecasts: Mutex<HashMap<Vec<Degree>, Arc<Forecast>>>,
    /// The diagrams of the last forecast, which the count is likely to want next.
    last_diagrams: Mutex<Option<(Vec<Degree>, Vec<Diagram>)>>,
    has_finished_a_part: AtomicBool,
    pub(super) min_memory: usize,
    pub(super) uses_simd: bool,
}

impl<'a> Frontier<'a> {
    /// `Err` says why the method cannot count this puzzle.
    pub fn new(puzzle: &'a Tour, resources: Resources<'a>) -> Result<Self, String> {
        Self::with_order(puzzle, resources, 0)
    }

    /// A quick test that most puzzles with givens fail.
    pub fn may_count(puzzle: &Tour) -> bool {
        let mut givens = puzzle.cells().iter().filter(|cell| matches!(cell, Cell::Given(_)));
        givens.nth(2).is_none() && *puzzle.lengths().start() == puzzle.squares()
    }

    /// With the next best order, which shares no layer with the best, for an independent recheck.
    pub fn second(puzzle: &'a Tour, resources: Resources<'a>) -> Result<Self, String> {
        Self::with_order(puzzle, resources, 1).or_else(|_| Self::new(puzzle, resources))
    }

    fn with_order(puzzle: &'a Tour, resources: Resources<'a>, rank: usize) -> Result<Self, String> {
        if puzzle.lengths().count() > 1 {
            return Err("the path may skip squares".to_owned());
        }
        let instance = Instance::new(puzzle);
        let graph = &instance.graph;
        let cycles = Cycles::new(&instance)?;
        // A vertex is on the frontier together with its later neighbours, or they with it.
        let orders = if graph.max_degree() < 2 * Pattern::SLOTS {
            order::candidates(graph)
        } else {
            Vec::new()
        };
        let mut narrow =
            orders.into_iter().filter(|order| schedule::stages(&cycles, order).is_some());
        let slots = Pattern::SLOTS;
        let cause =
            || format!("in every order tried, more than {slots} squares are on the frontier");
        let order = narrow.nth(rank).ok_or_else(cause)?;
        let is_side = |(a, b): (Vertex, Vertex)| {
            let [a, b] = [a, b].map(|vertex| graph.squares[vertex]);
            a.row.abs_diff(b.row) + a.column.abs_diff(b.column) == 1
        };
        let topology = Topology {
            is_planar: graph.edges().all(is_side),
            has_hub: cycles.neighbours.len() > graph.len(),
            bits_per_stage: graph.edge_count() as f64 / graph.len() as f64 / 3.0,
        };
        memory::share_heaps();
        Ok(Self {
            obstacle: obstacle::find(puzzle, &instance),
            puzzle,
            instance,
            cycles,
            order,
            topology,
            resources,
            forecasts: Mutex::default(),
            last_diagrams: Mutex::default(),
            has_finished_a_part: false.into(),
            min_memory: MIN_MEMORY,
            uses_simd: true,
        })
    }

    /// The nodes, and the bytes at the widest, of the count in one piece. `None` if told to stop.
    pub fn size(&self, is_stopping: &dyn Fn() -> bool) -> Option<[Prediction; 2]> {
        let forecast = self.forecast_of(&[], is_stopping)?;
        let range =
            |guess: f64, most: f64| Prediction::new(guess / 4.0, guess, most.max(1.5 * guess));
        Some([
            range(forecast.states(), forecast.max_states),
            range(forecast.bytes, forecast.max_bytes),
        ])
    }

    fn part(&self, facts: &[Degree]) -> Part {
        match self.obstacle {
            Some(_) => Part::Empty,
            None => Part::new(&self.instance.graph, &self.cycles, &self.order, facts),
        }
    }

    fn forecast_of(
        &self,
        facts: &[Degree],
        is_stopping: &dyn Fn() -> bool,
    ) -> Option<Arc<Forecast>> {
        if let Some(known) = self.forecasts.lock().get(facts) {
            return Some(known.clone());
        }
        let Part::Stages(stages) = self.part(facts) else { return Some(Arc::default()) };
        let completable = live::completable(&stages, is_stopping)?;
        let forecast = Arc::new(Forecast::new(&stages, &completable, self.topology, is_stopping)?);
        *self.last_diagrams.lock() = Some((facts.to_vec(), completable));
        self.forecasts.lock().insert(facts.to_vec(), forecast.clone());
        Some(forecast)
    }

    /// The facts of which exactly one holds at `cut`, if it gains more than `min_gain`.
    fn divide(&self, cut: Option<Cut>, min_gain: f64) -> Option<Vec<Degree>> {
        let cut = cut.filter(|cut| cut.gain > min_gain)?;
        Some(parts::alternatives(&self.instance.graph, &self.order, cut))
    }

    fn memory_cap(&self, forecast: &Forecast, workers: Workers) -> usize {
        if let Some(cap) = self.resources.memory_cap {
            return cap.max(self.min_memory);
        }
        let least = self.min_memory / 4;
        if forecast.bytes > least as f64 {
            // The threads are started first, since their stacks count against a `ulimit`.
            workers.map(vec![(); workers.size()], drop);
        }
        (memory::free_bytes(workers.size()) / 2).max(least)
    }

    fn count(
        &self,
        facts: &[Degree],
        stages: &[Stage],
        cx: &mut Context<Degree, ()>,
    ) -> Result<(), Halt> {
        let workers = cx.workers();
        let is_stopping = &|| workers.is_stopping();
        let forecast = self.forecast_of(facts, is_stopping).ok_or(Halt::Stopped)?;
        let cap = self.memory_cap(&forecast, workers) as f64;
        let alternatives = if forecast.pattern_bytes > MAX_PATTERN_SHARE * cap {
            self.divide(forecast.cut.or(forecast.pattern_cut), 0.0)
        } else {
            self.divide(forecast.cut, MIN_GAIN).filter(|_| forecast.bytes > MAX_SPILL * cap)
        };
        if let Some(alternatives) = alternatives {
            alternatives.into_iter().for_each(|fact| cx.hand_back(vec![fact]));
            return Ok(());
        }

        let known = self.last_diagrams.lock().take().filter(|(of, _)| of == facts);
        let completable =
            known.map(|(_, diagrams)| diagrams).or_else(|| live::completable(stages, is_stopping));
        let budget = MemoryBudget::new((STATE_SHARE * (cap - forecast.pattern_bytes)) as usize);
        let scratch_bytes =
            ((SCRATCH_SHARE * cap) as usize / workers.size()).max(self.min_memory / 64);
        let workspace = Workspace {
            workers,
            budget,
            scratch_bytes,
            tables: Default::default(),
            uses_simd: self.uses_simd,
        };
        let on_layer = &mut |states| {
            cx.add_nodes(states);
            cx.is_stopping();
        };
        let checkpoints = self.resources.checkpoints.filter(|_| facts.is_empty());
        let completable = completable.ok_or(Halt::Stopped)?;
        let cycles = count::count(stages, &completable, checkpoints, &workspace, on_layer)?;
        cx.add_large_count(&cycles);
        self.has_finished_a_part.store(true, Relaxed);
        Ok(())
    }

    /// A part that is stopped is lost. If that leaves a journal's run with nothing to show, the
    /// next run gets smaller parts.
    fn hand_back_stopped(&self, facts: &[Degree], cx: &mut Context<Degree, ()>) {
        let options = self.resources.options;
        if options.journal.is_some() && !self.has_finished_a_part.load(Relaxed) {
            let forecast = self.forecasts.lock().get(facts).cloned();
            if let Some(alternatives) = forecast.and_then(|it| self.divide(it.cut, MIN_GAIN)) {
                return alternatives.into_iter().for_each(|fact| cx.hand_back(vec![fact]));
            }
            options.warn(
                "no part of the count was finished or could be made smaller: give it more time",
            );
        }
        cx.hand_back(Vec::new());
    }
}

impl Problem for Frontier<'_> {
    type Fact = Degree;
    type Solution = ();

    fn identity(&self) -> String {
        self.puzzle.to_string()
    }

    fn method(&self) -> Option<&str> {
        Some(METHOD)
    }

    fn roots(&self) -> Vec<Subproblem<Degree>> {
        let root = Subproblem { weight: self.cycles.weight, ..Subproblem::new(Vec::new()) };
        Vec::from_iter(self.obstacle.is_none().then_some(root))
    }

    fn ruled_out(&self, _: usize) -> Option<String> {
        self.obstacle.clone()
    }

    fn forecast(&self, facts: &[Degree]) -> Option<f64> {
        Some(self.forecast_of(facts, &|| false)?.states())
    }

    /// Cuts the largest part again and again. Nothing here may depend on the machine.
    fn split(&self, facts: &[Degree], cx: &mut Context<Degree, ()>) {
        let workers = cx.workers();
        let shards = self.resources.options.shard.map_or(1, |it| it.count());
        let size = |added: Vec<Degree>| {
            let forecast = self.forecast_of(&[facts, &added].concat(), &|| workers.is_stopping());
            (added, forecast.unwrap_or_default())
        };
        let mut parts = vec![size(Vec::new())];
        while parts.len() < MAX_PARTS && !workers.is_stopping() {
            parts.sort_by(|a, b| a.1.states().total_cmp(&b.1.states()));
            let total: f64 = parts.iter().map(|(_, forecast)| forecast.states()).sum();
            let (added, largest) = &parts[parts.len() - 1];
            let is_small = largest.states() * (PARTS_PER_SHARD * shards.max(2)) as f64 <= total;
            // A part of this size is done in a few seconds.
            let is_brief = largest.states() < NODES_PER_SECOND;
            let is_done = is_small || (is_brief && parts.len() >= shards);
            let Some(alternatives) = self.divide(largest.cut, MIN_GAIN).filter(|_| !is_done) else {
                break;
            };
            let children =
                alternatives.into_iter().map(|fact| [added.clone(), vec![fact]].concat());
            let Some(children) = workers.map(children.collect(), size) else { break };
            parts.pop();
            parts.extend(children);
        }
        parts.into_iter().for_each(|(added, _)| cx.hand_back(added));
    }

    fn run(&self, facts: &[Degree], cx: &mut Context<Degree, ()>) {
        match self.part(facts) {
            Part::Empty => {}
            Part::Either(alternatives) => {
                for fact in alternatives.map(|fact| [fact]) {
                    cx.under(&fact, |cx| self.run(&[facts, &fact].concat(), cx));
                }
            }
            Part::Stages(stages) => match self.count(facts, &stages, cx) {
                Ok(()) => {}
                Err(Halt::Stopped) => self.hand_back_stopped(facts, cx),
                Err(Halt::Spill(cause)) => {
                    self.resources.options.warn(format_args!(
                        "the frontier passed the memory cap, and a file in {} cannot take the rest ({cause}): \
                         raise --memory-cap, or set TMPDIR",
                        memory::spill_folder().display()
                    ));
                    cx.stop(Stopped::MemoryCap);
                    cx.hand_back(Vec::new());
                }
            },
        }
    }

    fn tuning(&self) -> Tuning {
        let options = self.resources.options;
        Tuning {
            split_depth: usize::from(options.journal.is_some() || options.shard.is_some()),
            node_budget: u64::MAX,
            nodes_per_second: NODES_PER_SECOND as u64,
            kind: SearchKind::DataParallel,
            ..Tuning::default()
        }
    }
}
