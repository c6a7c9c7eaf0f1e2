//! Where a run's time went.

use serde::{Deserialize, Serialize};

use crate::engine::profile::stopwatch::Times;

/// The shares of the median run's thread time, which is its threads times its seconds. They add up
/// to 1.
///
/// The baseline is the same strategy on one thread at its best setting. The last two shares are
/// negative where a run has fewer nodes than that, or faster ones.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Breakdown {
    /// The time that the baseline takes.
    pub useful: f64,
    /// Waiting while one thread builds the problem, warms up and starts the others.
    pub serial_start: f64,
    /// Waiting that no schedule could avoid, because one subproblem outlasts a worker's fair share.
    pub longest_subproblem: f64,
    /// All other time between subproblems: looking for work, and waiting for the last to end.
    pub idle: f64,
    /// Nodes beyond the baseline's, at its speed.
    pub extra_nodes: f64,
    /// Nodes taking longer than the baseline's: the cost of splitting, shared caches, a lower
    /// clock, or other programs.
    pub slower_nodes: f64,
}

/// What one thread needs for the job.
#[derive(Clone, Copy)]
pub(super) struct Work {
    pub seconds: f64,
    pub nodes: u64,
}

impl Breakdown {
    /// For the mean of some runs, each of `nodes` nodes.
    pub(super) fn new(runs: &[Times], threads: usize, nodes: u64, needed: Work) -> Self {
        let mean = |time: fn(&Times) -> f64| runs.iter().map(time).sum::<f64>() / runs.len() as f64;
        let serial = mean(|run| run.serial);
        let busy = mean(|run| run.busy);
        let wall = mean(|run| run.wall);
        let workers = threads as f64;
        let waiting = workers * (wall - serial) - busy;
        let unavoidable = (workers * mean(|run| run.longest) - busy).min(waiting).max(0.0);
        let extra = needed.seconds * (nodes.max(1) as f64 / needed.nodes.max(1) as f64 - 1.0);
        let share = |seconds: f64| seconds / (workers * wall);
        Self {
            useful: share(needed.seconds),
            serial_start: share((workers - 1.0) * serial),
            longest_subproblem: share(unavoidable),
            idle: share(waiting - unavoidable),
            extra_nodes: share(extra),
            slower_nodes: share(serial + busy - needed.seconds - extra),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_loss_goes_to_its_cause() {
        // Four threads for 16 s. One starts alone for 2 s, and a subproblem then takes 12 s.
        let run = Times { wall: 16.0, serial: 2.0, busy: 38.0, longest: 12.0 };
        let expected = Breakdown {
            useful: 20.0 / 64.0,
            serial_start: 6.0 / 64.0,
            longest_subproblem: 10.0 / 64.0,
            idle: 8.0 / 64.0,
            extra_nodes: 5.0 / 64.0,
            slower_nodes: 15.0 / 64.0,
        };
        assert_eq!(Breakdown::new(&[run], 4, 125, Work { seconds: 20.0, nodes: 100 }), expected);
    }
}
