//! Replaying measured task costs through a simulated scheduler, for more cores than are at hand.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};
use std::ops::Range;
use std::time::{Duration, Instant};

use serde::Serialize;

use super::Problem;
use super::pool::Pool;
use super::task::Task;

/// A full sweep stays on the calling thread for about as long as it takes to start the others.
pub(super) const WARM_UP: Duration = Duration::from_micros(100);

#[derive(Clone, Debug, Default)]
struct Traced {
    cost: Duration,
    /// The tasks that become available when this one ends.
    children: Range<usize>,
    is_split: bool,
}

/// The cost of every task of a one-thread run, and which task gave rise to which.
#[derive(Clone, Debug, Default)]
pub(crate) struct Trace {
    /// The time before the first task, which no number of threads shortens.
    serial: Duration,
    warms_up: bool,
    roots: usize,
    tasks: Vec<Traced>,
}

/// How uneven the subproblems were.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Skew {
    /// How many there were.
    pub subproblems: usize,
    /// The median one's time.
    pub median_seconds: f64,
    /// The longest one's time.
    pub largest_seconds: f64,
    /// The longest one's time over the mean.
    pub largest_over_mean: f64,
    /// The longest one's part of all the work.
    pub largest_share: f64,
}

impl Trace {
    pub(super) fn record<P: Problem + ?Sized>(
        &mut self,
        pool: &Pool<P>,
        roots: VecDeque<Task<P::Fact>>,
        started: Instant,
        warms_up: bool,
    ) {
        let tasks = vec![Traced::default(); roots.len()];
        *self = Self { serial: started.elapsed(), warms_up, roots: roots.len(), tasks };
        let mut stack: Vec<_> = roots.into_iter().enumerate().collect();
        while let Some((id, task)) = stack.pop() {
            let began = Instant::now();
            let children = pool.execute(&task, 0);
            let (ids, is_split) = (
                self.tasks.len()..self.tasks.len() + children.len(),
                task.is_above(pool.split_depth),
            );
            stack.extend(ids.clone().zip(children));
            drop(task);
            self.tasks[id] = Traced { cost: began.elapsed(), children: ids.clone(), is_split };
            self.tasks.resize(ids.end, Traced::default());
        }
    }

    /// The same run, after some more serial work.
    pub fn after(self, preparation: Duration) -> Self {
        Self { serial: self.serial + preparation, ..self }
    }

    /// Keeps, task by task, the lower cost of two traces of the same search. A task that the
    /// system paused would otherwise pass for a long one.
    pub fn keep_fastest(&mut self, other: &Self) {
        if self.tasks.len() == other.tasks.len() {
            self.serial = self.serial.min(other.serial);
            self.tasks
                .iter_mut()
                .zip(&other.tasks)
                .for_each(|(task, other)| task.cost = task.cost.min(other.cost));
        }
    }

    /// The projected efficiency on `threads` threads, from 0 to 1. The model has no cost for
    /// starting threads or stealing, and no contention for caches or memory.
    pub fn efficiency(&self, threads: usize) -> f64 {
        let work = self.serial + self.tasks.iter().map(|task| task.cost).sum::<Duration>();
        let threads = threads.max(1);
        work.as_secs_f64()
            / (self.makespan(threads).as_secs_f64() * threads as f64).max(f64::MIN_POSITIVE)
    }

    /// How uneven the subproblems were.
    pub fn skew(&self) -> Skew {
        let mut costs: Vec<f64> = self
            .tasks
            .iter()
            .filter(|task| !task.is_split)
            .map(|task| task.cost.as_secs_f64())
            .collect();
        costs.sort_by(f64::total_cmp);
        let Some(&largest) = costs.last().filter(|&&largest| largest > 0.0) else {
            return Skew::default();
        };
        let largest_share = largest / costs.iter().sum::<f64>();
        Skew {
            subproblems: costs.len(),
            median_seconds: costs[costs.len() / 2],
            largest_seconds: largest,
            largest_over_mean: largest_share * costs.len() as f64,
            largest_share,
        }
    }

    /// Schedules as the engine does: a warm-up on one thread, then each worker takes its own
    /// newest task, or steals the oldest from the next worker that has any.
    fn makespan(&self, threads: usize) -> Duration {
        let mut queues = vec![VecDeque::new(); threads];
        queues[0].extend(0..self.roots);
        let mut now = self.serial;
        while self.warms_up
            && let Some(id) = queues[0].pop_back()
        {
            let task = &self.tasks[id];
            now += task.cost;
            queues[0].extend(task.children.clone());
            let outgrew_budget = !task.is_split && !task.children.is_empty();
            if outgrew_budget || now - self.serial >= WARM_UP {
                break;
            }
        }

        let mut idle: Vec<usize> = (0..threads).rev().collect();
        let mut running = BinaryHeap::new();
        loop {
            while let Some(&worker) = idle.last() {
                let own = queues[worker].pop_back();
                let stolen =
                    || (1..threads).find_map(|next| queues[(worker + next) % threads].pop_front());
                let Some(id) = own.or_else(stolen) else { break };
                running.push(Reverse((now + self.tasks[id].cost, worker, id)));
                idle.pop();
            }
            let Some(Reverse((end, worker, id))) = running.pop() else { return now };
            now = end;
            queues[worker].extend(self.tasks[id].children.clone());
            idle.push(worker);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Tasks as (seconds, children), the roots first.
    fn trace(serial: u64, roots: usize, tasks: &[(u64, Range<usize>)]) -> Trace {
        let traced = |(cost, children): &(u64, Range<usize>)| Traced {
            cost: Duration::from_secs(*cost),
            children: children.clone(),
            is_split: false,
        };
        Trace {
            serial: Duration::from_secs(serial),
            warms_up: false,
            roots,
            tasks: tasks.iter().map(traced).collect(),
        }
    }

    #[test]
    fn equal_tasks_run_in_rounds() {
        let flat = trace(0, 12, &vec![(1, 0..0); 12]);
        assert_eq!([1, 4, 5, 64].map(|threads| flat.makespan(threads).as_secs()), [12, 3, 3, 1]);
        assert_eq!(flat.efficiency(4), 1.0);
        assert_eq!(flat.efficiency(5), 0.8);
    }

    #[test]
    fn a_chain_gains_nothing() {
        let chain = trace(0, 1, &[(2, 1..2), (3, 2..3), (5, 0..0)]);
        assert_eq!(chain.makespan(8).as_secs(), 10);
    }

    #[test]
    fn children_wait_for_their_parent() {
        let binary: Vec<_> =
            (0..15).map(|id| (1, if id < 7 { 2 * id + 1..2 * id + 3 } else { 0..0 })).collect();
        assert_eq!([2, 8].map(|threads| trace(0, 1, &binary).makespan(threads).as_secs()), [8, 4]);
    }

    #[test]
    fn serial_time_follows_amdahl() {
        assert_eq!(trace(2, 8, &vec![(1, 0..0); 8]).efficiency(4), 10.0 / 16.0);
    }

    #[test]
    fn the_warm_up_is_serial() {
        let flat = Trace { warms_up: true, ..trace(0, 4, &vec![(1, 0..0); 4]) };
        assert_eq!(flat.makespan(4).as_secs(), 2);
    }

    #[test]
    fn one_giant_bounds_the_schedule_and_shows_as_skew() {
        let uneven = trace(0, 4, &[(9, 0..0), (1, 0..0), (1, 0..0), (1, 0..0)]);
        assert_eq!(uneven.makespan(2).as_secs(), 9);
        assert_eq!((uneven.skew().largest_over_mean, uneven.skew().largest_share), (3.0, 0.75));
    }
}
