//! The frontier method as a problem for the engine: it cuts the count into parts for shards or to
//! fit memory, and counts each part.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use parking_lot::Mutex;

use super::count::{Checkpoints, PartCount};
use super::diagram::Diagram;
use super::forecast::Forecast;
use super::options::{
    MAX_PARTS, MAX_PATTERN_SHARE, MAX_SPILL, MIN_GAIN, MIN_MEMORY, NODES_PER_SECOND,
    PARTS_PER_SHARD, SCRATCH_SHARE, STATE_SHARE,
};
use super::parts::{Fact, Part};
use super::plan::{Ordering, Plan};
use super::saved::LayerFolder;
use super::schedule::Stage;
use super::store::MemoryBudget;
use super::worker::{Halt, Workspace};
use super::{live, memory};
use crate::engine::{
    self, Context, Options, Outcome, Prediction, Problem, SearchKind, Stop, Stopped, Subproblem,
    Tuning, Workers,
};
use crate::puzzle::{Cell, Tour, UpTo};

/// What journals call the method, by the classes that it counts.
const METHODS: [(&str, Option<UpTo>); 3] = [
    ("frontier", None),
    ("frontier up to numbering", Some(UpTo::Numbering)),
    ("frontier up to symmetry", Some(UpTo::Symmetry)),
];

/// The classes that a journal's method counts, if that is the frontier method.
pub(crate) fn classes_of_method(method: &str) -> Option<Option<UpTo>> {
    METHODS.iter().find(|(name, _)| *name == method).map(|&(_, up_to)| up_to)
}

/// What to count, and what the count may use.
#[derive(Clone, Copy)]
pub(crate) struct Resources<'a> {
    pub up_to: Option<UpTo>,
    /// By default, half of what is free.
    pub memory_cap: Option<usize>,
    pub checkpoints: Option<&'a Checkpoints>,
    pub options: &'a Options,
}

pub(crate) struct Frontier<'a> {
    pub(super) puzzle: &'a Tour,
    pub plan: Plan,
    pub(super) resources: Resources<'a>,
    forecasts: Mutex<HashMap<Vec<Fact>, Arc<Forecast>>>,
    /// The diagrams of the last forecast, which the count is likely to want next.
    last_diagrams: Mutex<Option<(Vec<Fact>, Vec<Diagram>)>>,
    pub(super) layers: Option<LayerFolder>,
    /// For each part that has begun, the states that earlier runs had made.
    resumed_states: Mutex<HashMap<Vec<Fact>, u64>>,
    /// Whether this run has finished a part or saved a layer.
    has_progressed: AtomicBool,
    pub(super) min_memory: usize,
    pub(super) uses_simd: bool,
}

/// How a part is to be counted.
pub(super) enum Prepared<'a> {
    Whole {
        workspace: Box<Workspace<'a>>,
        completable: Vec<Diagram>,
        memory_cap: usize,
    },
    /// It is too large. Exactly one of these facts holds.
    Cut(Vec<Fact>),
}

impl<'a> Frontier<'a> {
    /// `Err` says why the method cannot count this puzzle.
    pub fn new(puzzle: &'a Tour, resources: Resources<'a>) -> Result<Self, String> {
        // The parts of an older journal were cut to suit a sweep, and its sibling shards take one too.
        let journal = resources.options.journal.as_deref().filter(|path| path.is_file());
        let header = journal.and_then(|path| engine::journal_header(path).ok().flatten());
        let ordering = match (header, resources.checkpoints) {
            (Some(header), _) if header.version < 3 => Ordering::Sweep,
            (_, Some(_)) => Ordering::InSeries,
            _ => Ordering::Best,
        };
        Self::with_plan(puzzle, resources, ordering)
    }

    /// A quick test that most puzzles with givens fail.
    pub fn may_count(puzzle: &Tour) -> bool {
        let mut givens = puzzle.cells().iter().filter(|cell| matches!(cell, Cell::Given(_)));
        givens.nth(2).is_none() && *puzzle.lengths().start() == puzzle.squares()
    }

    /// With the squares in another order, for a second opinion.
    pub fn second(puzzle: &'a Tour, resources: Resources<'a>) -> Result<Self, String> {
        Self::with_plan(puzzle, resources, Ordering::Second)
    }

    fn with_plan(
        puzzle: &'a Tour,
        resources: Resources<'a>,
        ordering: Ordering,
    ) -> Result<Self, String> {
        let options = resources.options;
        let plan = Plan::new(puzzle, resources.up_to, ordering, &Stop::new(&options.for_setup()))?;
        memory::share_heaps();
        Ok(Self {
            puzzle,
            plan,
            resources,
            forecasts: Mutex::default(),
            last_diagrams: Mutex::default(),
            layers: options.journal.as_deref().map(LayerFolder::beside),
            resumed_states: Mutex::default(),
            has_progressed: false.into(),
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

    fn forecast_of(&self, facts: &[Fact], is_stopping: &dyn Fn() -> bool) -> Option<Arc<Forecast>> {
        if let Some(known) = self.forecasts.lock().get(facts) {
            return Some(known.clone());
        }
        let Part::Stages(stages) = self.plan.part(facts) else { return Some(Arc::default()) };
        let completable = live::completable(&stages, is_stopping)?;
        let mut forecast = Forecast::new(&stages, &completable, self.plan.topology, is_stopping)?;
        // A fold's vertices are no squares, so no fact could cut it.
        if let [Fact::Fold { .. }] = facts {
            forecast.cut = None;
            forecast.pattern_cut = None;
        }
        let forecast = Arc::new(forecast);
        *self.last_diagrams.lock() = Some((facts.to_vec(), completable));
        self.forecasts.lock().insert(facts.to_vec(), forecast.clone());
        Some(forecast)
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

    /// Decides whether a part fits in this `share` of the memory cap.
    pub(super) fn prepare<'w>(
        &self,
        facts: &[Fact],
        stages: &[Stage],
        share: f64,
        workers: Workers<'w>,
    ) -> Result<Prepared<'w>, Halt> {
        let is_stopping = &|| workers.is_stopping();
        let forecast = self.forecast_of(facts, is_stopping).ok_or(Halt::Stopped)?;
        let memory_cap = self.memory_cap(&forecast, workers);
        let cap = share * memory_cap as f64;
        // Parts could not use a saved layer, so less free memory than before must not lead to them.
        let has_layers = self.layers.as_ref().is_some_and(|layers| layers.path().exists());
        let alternatives = if forecast.pattern_bytes > MAX_PATTERN_SHARE * cap {
            self.plan.divide(forecast.cut.or(forecast.pattern_cut), 0.0)
        } else {
            self.plan
                .divide(forecast.cut, MIN_GAIN)
                .filter(|_| forecast.bytes > MAX_SPILL * cap && !has_layers)
        };
        if let Some(alternatives) = alternatives {
            return Ok(Prepared::Cut(alternatives));
        }

        let budget = MemoryBudget::new((STATE_SHARE * (cap - forecast.pattern_bytes)) as usize);
        let scratch_bytes =
            ((SCRATCH_SHARE * cap) as usize / workers.size()).max(self.min_memory / 64);
        let workspace = Box::new(Workspace {
            workers,
            budget,
            scratch_bytes,
            tables: Default::default(),
            uses_simd: self.uses_simd,
        });
        let known = self.last_diagrams.lock().take().filter(|(of, _)| of == facts);
        let completable =
            known.map(|(_, diagrams)| diagrams).or_else(|| live::completable(stages, is_stopping));
        Ok(Prepared::Whole {
            workspace,
            completable: completable.ok_or(Halt::Stopped)?,
            memory_cap,
        })
    }

    fn count(
        &self,
        facts: &[Fact],
        stages: &[Stage],
        cx: &mut Context<Fact, ()>,
    ) -> Result<(), Halt> {
        let (workspace, completable) = match self.prepare(facts, stages, 1.0, cx.workers())? {
            Prepared::Whole { workspace, completable, .. } => (workspace, completable),
            Prepared::Cut(alternatives) => {
                alternatives.into_iter().for_each(|fact| cx.hand_back(vec![fact]));
                return Ok(());
            }
        };
        let checkpoints = self.resources.checkpoints.filter(|_| facts.is_empty());
        let mut part =
            PartCount::new(stages, checkpoints, self.layers.as_ref(), &workspace.budget)?;
        self.resumed_states.lock().insert(facts.to_vec(), part.progress.states);
        let cycles = part.run(&completable, &workspace, &mut |states| {
            cx.add_nodes(states);
            cx.is_stopping();
        });
        let has_saved = cycles.is_ok() || part.has_saved;
        self.has_progressed.fetch_or(has_saved, Relaxed);
        cx.add_large_count(&cycles.inspect_err(|_| part.keep_progress())?);
        Ok(())
    }

    /// Says why a part was not finished, where the engine does not know.
    pub(super) fn report(&self, halt: Halt, cx: &Context<Fact, ()>) {
        let options = self.resources.options;
        match (halt, &self.layers) {
            (Halt::Spill(cause), _) => {
                options.warn(format_args!(
                    "the frontier passed the memory cap, and a file in {} cannot take the rest ({cause}): \
                     raise --memory-cap, or set TMPDIR",
                    memory::spill_folder().display()
                ));
                cx.stop(Stopped::MemoryCap);
            }
            (Halt::Save(folder, cause), _) => {
                options.warn(format_args!(
                    "{}: cannot save the count's progress ({cause}); what was saved before is intact",
                    folder.display()
                ));
                cx.stop(Stopped::Unfinished);
            }
            (_, Some(_)) if !self.has_progressed.load(Relaxed) => {
                options.warn("the run ended before it had a layer to save: give it more time");
            }
            _ => {}
        }
    }

    /// Runs the count on the engine. A journal that is finished needs its saved layers no more.
    pub fn count_all(&self, options: &Options) -> Result<Outcome<()>, engine::Error> {
        let outcome = engine::count(self, &Options { split_depth: None, ..options.clone() })?;
        self.layers.iter().filter(|_| outcome.stopped.is_none()).for_each(LayerFolder::remove);
        Ok(outcome)
    }
}

impl Problem for Frontier<'_> {
    type Fact = Fact;
    type Solution = ();

    fn identity(&self) -> String {
        self.puzzle.to_string()
    }

    fn method(&self) -> Option<&str> {
        METHODS.iter().find(|(_, up_to)| *up_to == self.resources.up_to).map(|&(name, _)| name)
    }

    fn journal_version(&self) -> u32 {
        if self.resources.up_to.is_some() || !self.plan.is_sweep { 3 } else { 2 }
    }

    fn roots(&self) -> Vec<Subproblem<Fact>> {
        self.plan.roots()
    }

    fn ruled_out(&self, _: usize) -> Option<String> {
        self.plan.obstacle.clone()
    }

    fn forecast(&self, facts: &[Fact]) -> Option<f64> {
        let resumed = self.resumed_states.lock().get(facts).map_or(0.0, |&states| states as f64);
        let whole = self.forecast_of(facts, &|| false)?.states();
        // A forecast that is used up was too low.
        Some((whole - resumed).max(whole / 20.0))
    }

    /// Cuts the largest part again and again. Nothing here may depend on the machine.
    fn split(&self, facts: &[Fact], cx: &mut Context<Fact, ()>) {
        let workers = cx.workers();
        let shards = self.resources.options.shard.map_or(1, |it| it.count());
        let size = |added: Vec<Fact>| {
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
            let Some(alternatives) = self.plan.divide(largest.cut, MIN_GAIN).filter(|_| !is_done)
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

    fn run(&self, facts: &[Fact], cx: &mut Context<Fact, ()>) {
        match self.plan.part(facts) {
            Part::Empty => {}
            Part::Either(alternatives) => {
                for fact in alternatives.map(|fact| [fact]) {
                    cx.under(&fact, |cx| self.run(&[facts, &fact].concat(), cx));
                }
            }
            Part::Stages(stages) => {
                if let Err(halt) = self.count(facts, &stages, cx) {
                    self.report(halt, cx);
                    cx.hand_back(Vec::new());
                }
            }
        }
    }

    fn tuning(&self) -> Tuning {
        Tuning {
            // Parts repeat work, so only shards get them. A journal is served by saved layers.
            split_depth: usize::from(self.resources.options.shard.is_some_and(|it| it.count() > 1)),
            node_budget: u64::MAX,
            nodes_per_second: NODES_PER_SECOND as u64,
            kind: SearchKind::DataParallel,
            ..Tuning::default()
        }
    }
}
