//! The frontier method, as a problem for the engine.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use parking_lot::Mutex;

use super::diagram::Diagram;
use super::forecast::{Cut, Forecast, Topology};
use super::parts::{self, Degree, Part};
use super::pattern::Pattern;
use super::schedule::{self, Stage};
use super::store::Room;
use super::sweep::{self, Checkpoints};
use super::worker::{Halt, Tools};
use super::{live, memory};
use crate::engine::{Context, Options, Prediction, Problem, Stopped, Subproblem, Tuning, Workers};
use crate::puzzle::{Cell, Tour};
use crate::solvers::tours::instance::order::{self, Order};
use crate::solvers::tours::instance::{Cycles, Instance, Vertex, obstacle};

pub(crate) const METHOD: &str = "frontier";
/// A node is one state of one layer.
pub(crate) const NODES_PER_SECOND: f64 = 16e6;

/// Parts repeat each other's early and late layers, so a cut that gains less is not worth making.
const LEAST_GAIN: f64 = 0.03;
const PARTS_PER_SHARD: usize = 4;
const MOST_PARTS: usize = 256;
/// A smaller cap is raised to this. The program's own needs are of the same order.
const LEAST_MEMORY: usize = 16 << 20;
/// A count that would spill more than this many times the cap is cut first, if that helps.
const MOST_SPILL: f64 = 8.0;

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
    pub(super) order: Order,
    topology: Topology,
    resources: Resources<'a>,
    obstacle: Option<String>,
    forecasts: Mutex<HashMap<Vec<Degree>, Arc<Forecast>>>,
    /// The diagrams of the last forecast, which the count is likely to want next.
    last_diagrams: Mutex<Option<(Vec<Degree>, Vec<Diagram>)>>,
    has_finished_a_part: AtomicBool,
    pub(super) least_memory: usize,
    pub(super) may_shuffle: bool,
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

    /// With the next best order, which shares no layer with the best: for a second opinion.
    pub fn second(puzzle: &'a Tour, resources: Resources<'a>) -> Result<Self, String> {
        Self::with_order(puzzle, resources, 1).or_else(|_| Self::new(puzzle, resources))
    }

    fn with_order(puzzle: &'a Tour, resources: Resources<'a>, rank: usize) -> Result<Self, String> {
        if puzzle.lengths().count() > 1 {
            return Err("the path may skip squares".to_owned());
        }
        let instance = Instance::new(puzzle);
        let (graph, cycles) = (&instance.graph, Cycles::new(&instance)?);
        // A vertex is on the frontier together with its later neighbours, or they with it.
        let orders = if graph.max_degree() < 2 * Pattern::SLOTS {
            order::candidates(graph)
        } else {
            Vec::new()
        };
        let mut narrow =
            orders.into_iter().filter(|order| schedule::stages(&cycles, order).is_some());
        let order = narrow.nth(rank).ok_or_else(|| {
            format!(
                "in every order tried, more than {} squares are on the frontier",
                Pattern::SLOTS
            )
        })?;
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
            least_memory: LEAST_MEMORY,
            may_shuffle: true,
        })
    }

    /// The nodes, and the bytes at the widest, of the count in one piece. `None` if told to stop.
    pub fn size(&self, is_stopping: &dyn Fn() -> bool) -> Option<[Prediction; 2]> {
        let forecast = self.forecast_of(&[], is_stopping)?;
        let range =
            |guess: f64, most: f64| Prediction::new(guess / 4.0, guess, most.max(1.5 * guess));
        Some([
            range(forecast.states(), forecast.most_states),
            range(forecast.bytes, forecast.most_bytes),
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

    /// The alternatives to add, if a cut gains more than `least_gain`.
    fn divide(&self, cut: Option<Cut>, least_gain: f64) -> Option<Vec<Degree>> {
        let cut = cut.filter(|cut| cut.gain > least_gain)?;
        Some(parts::alternatives(&self.instance.graph, &self.order, cut))
    }

    /// A part of this size is done in a few seconds, or is as small as is worth making.
    fn is_brief(forecast: &Forecast) -> bool {
        forecast.states() < NODES_PER_SECOND
    }

    fn memory_cap(&self, forecast: &Forecast, workers: Workers) -> usize {
        if let Some(cap) = self.resources.memory_cap {
            return cap.max(self.least_memory);
        }
        let least = self.least_memory / 4;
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
        // States can go to a file, but patterns cannot.
        let alternatives = if forecast.pattern_bytes > 0.6 * cap {
            self.divide(forecast.cut.or(forecast.pattern_cut), 0.0)
        } else {
            self.divide(forecast.cut, LEAST_GAIN).filter(|_| forecast.bytes > MOST_SPILL * cap)
        };
        if let Some(alternatives) = alternatives {
            alternatives.into_iter().for_each(|fact| cx.hand_back(vec![fact]));
            return Ok(());
        }

        let known = self.last_diagrams.lock().take().filter(|(of, _)| of == facts);
        let completable =
            known.map(|(_, diagrams)| diagrams).or_else(|| live::completable(stages, is_stopping));
        // The rest is for the workers' tables, and for what the allocator cannot reuse.
        let room = Room::new((0.8 * (cap - forecast.pattern_bytes)) as usize);
        let scratch_bytes = ((0.2 * cap) as usize / workers.size()).max(self.least_memory / 64);
        let tools = Tools {
            workers,
            room,
            scratch_bytes,
            tables: Default::default(),
            may_shuffle: self.may_shuffle,
        };
        let on_layer = &mut |states| {
            cx.add_nodes(states);
            cx.is_stopping();
        };
        let checkpoints = self.resources.checkpoints.filter(|_| facts.is_empty());
        let cycles = sweep::count(
            stages,
            &completable.ok_or(Halt::Stopped)?,
            checkpoints,
            &tools,
            on_layer,
        )?;
        cx.add_large_count(&cycles);
        self.has_finished_a_part.store(true, Relaxed);
        Ok(())
    }

    /// A part that is stopped is lost. If that leaves a journal's run with nothing to show, the
    /// next run gets smaller parts.
    fn give_up(&self, facts: &[Degree], cx: &mut Context<Degree, ()>) {
        let options = self.resources.options;
        if options.journal.is_some() && !self.has_finished_a_part.load(Relaxed) {
            let forecast = self.forecasts.lock().get(facts).cloned();
            if let Some(alternatives) = forecast.and_then(|it| self.divide(it.cut, LEAST_GAIN)) {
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
        let (workers, shards) =
            (cx.workers(), self.resources.options.shard.map_or(1, |it| it.count()));
        let size = |added: Vec<Degree>| {
            let forecast = self.forecast_of(&[facts, &added].concat(), &|| workers.is_stopping());
            (added, forecast.unwrap_or_default())
        };
        let mut parts = vec![size(Vec::new())];
        while parts.len() < MOST_PARTS && !workers.is_stopping() {
            parts.sort_by(|a, b| a.1.states().total_cmp(&b.1.states()));
            let total: f64 = parts.iter().map(|(_, forecast)| forecast.states()).sum();
            let (added, largest) = &parts[parts.len() - 1];
            let is_small = largest.states() * (PARTS_PER_SHARD * shards.max(2)) as f64 <= total;
            let is_done = is_small || (Self::is_brief(largest) && parts.len() >= shards);
            let Some(alternatives) = self.divide(largest.cut, LEAST_GAIN).filter(|_| !is_done)
            else {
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
                Err(Halt::Stopped) => self.give_up(facts, cx),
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
            units: 0,
            takes_all_threads: true,
            has_large_counts: true,
            ..Tuning::default()
        }
    }
}
