//! Projects the efficiency on more cores than are at hand, by replaying the task costs of a
//! one-thread run through a simulated work-stealing scheduler.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};
use std::ops::Range;
use std::time::Duration;

use serde::{Deserialize, Serialize};

/// A task as a lone worker ran it.
pub(crate) struct TaskCost {
    pub cost: Duration,
    pub handed_back: usize,
    pub is_split: bool,
    pub is_warm_up: bool,
}

#[derive(Clone, Debug, Default)]
struct Vertex {
    cost: Duration,
    /// The tasks that become available when this one ends.
    children: Range<usize>,
    is_split: bool,
}

/// The cost of every task of a one-thread run, and which task gave rise to which.
#[derive(Clone, Debug, Default)]
pub(crate) struct TaskGraph {
    /// The time outside all tasks, which no number of threads shortens.
    serial: Duration,
    /// How many tasks ran before other threads would have been started.
    warm_up: usize,
    roots: usize,
    tasks: Vec<Vertex>,
}

/// How uneven the subproblems were.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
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

impl TaskGraph {
    /// From the tasks of a complete count that took `wall`. A lone worker always runs its newest
    /// task, so their order tells whose child each is.
    pub fn new(wall: Duration, run: &[TaskCost]) -> Self {
        let roots = run.len() - run.iter().map(|task| task.handed_back).sum::<usize>();
        let mut tasks = vec![Vertex::default(); run.len()];
        let mut waiting = Vec::from_iter(0..roots);
        let mut known = roots;
        for &TaskCost { cost, handed_back, is_split, .. } in run {
            let id = waiting.pop().expect("a task is handed back before it is run");
            let children = known..known + handed_back;
            known = children.end;
            waiting.extend(children.clone());
            tasks[id] = Vertex { cost, children, is_split };
        }
        let serial = wall.saturating_sub(run.iter().map(|task| task.cost).sum());
        let warm_up = run.iter().take_while(|task| task.is_warm_up).count();
        Self { serial, warm_up, roots, tasks }
    }

    /// Keeps, task by task, the lower cost of two runs of the same search. A task that the
    /// system paused would otherwise pass for a long one.
    pub fn keep_fastest(&mut self, other: &Self) {
        if self.tasks.len() == other.tasks.len() {
            self.serial = self.serial.min(other.serial);
            // The warm-up ends by the clock, so the fastest run gets furthest in it.
            self.warm_up = self.warm_up.max(other.warm_up);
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
        for _ in 0..self.warm_up {
            let Some(id) = queues[0].pop_back() else { break };
            now += self.tasks[id].cost;
            queues[0].extend(self.tasks[id].children.clone());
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
    fn graph(serial: u64, roots: usize, tasks: &[(u64, Range<usize>)]) -> TaskGraph {
        let vertex = |(cost, children): &(u64, Range<usize>)| Vertex {
            cost: Duration::from_secs(*cost),
            children: children.clone(),
            is_split: false,
        };
        TaskGraph {
            serial: Duration::from_secs(serial),
            warm_up: 0,
            roots,
            tasks: tasks.iter().map(vertex).collect(),
        }
    }

    #[test]
    fn equal_tasks_run_in_rounds() {
        let flat = graph(0, 12, &vec![(1, 0..0); 12]);
        assert_eq!([1, 4, 5, 64].map(|threads| flat.makespan(threads).as_secs()), [12, 3, 3, 1]);
        assert_eq!(flat.efficiency(4), 1.0);
        assert_eq!(flat.efficiency(5), 0.8);
    }

    #[test]
    fn a_chain_gains_nothing() {
        let chain = graph(0, 1, &[(2, 1..2), (3, 2..3), (5, 0..0)]);
        assert_eq!(chain.makespan(8).as_secs(), 10);
    }

    #[test]
    fn children_wait_for_their_parent() {
        let binary: Vec<_> =
            (0..15).map(|id| (1, if id < 7 { 2 * id + 1..2 * id + 3 } else { 0..0 })).collect();
        assert_eq!([2, 8].map(|threads| graph(0, 1, &binary).makespan(threads).as_secs()), [8, 4]);
    }

    #[test]
    fn the_order_of_tasks_tells_whose_child_each_is() {
        // Two roots. The one that is run first leaves two tasks, and the first of those leaves one.
        let run = [(1, 2), (2, 1), (4, 0), (3, 0), (5, 0)].map(|(seconds, handed_back)| TaskCost {
            cost: Duration::from_secs(seconds),
            handed_back,
            is_split: false,
            is_warm_up: false,
        });
        let graph = TaskGraph::new(Duration::from_secs(25), &run);
        assert_eq!([1, 8].map(|threads| graph.makespan(threads).as_secs()), [25, 10 + 1 + 2 + 4]);
    }

    #[test]
    fn serial_time_follows_amdahl() {
        assert_eq!(graph(2, 8, &vec![(1, 0..0); 8]).efficiency(4), 10.0 / 16.0);
    }

    #[test]
    fn the_warm_up_is_serial() {
        let flat = TaskGraph { warm_up: 1, ..graph(0, 4, &vec![(1, 0..0); 4]) };
        assert_eq!(flat.makespan(4).as_secs(), 2);
    }

    #[test]
    fn one_giant_bounds_the_schedule_and_shows_as_skew() {
        let uneven = graph(0, 4, &[(9, 0..0), (1, 0..0), (1, 0..0), (1, 0..0)]);
        assert_eq!(uneven.makespan(2).as_secs(), 9);
        assert_eq!((uneven.skew().largest_over_mean, uneven.skew().largest_share), (3.0, 0.75));
    }
}
