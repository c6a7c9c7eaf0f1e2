//! What a search gives to the other members of a portfolio, and takes from them.

use super::Search;
use crate::solvers::tours::cdcl::database::Database;
use crate::solvers::tours::cdcl::decide::Decision;
use crate::solvers::tours::cdcl::statistics::Statistics;
use crate::solvers::tours::local_search::Walk;

impl<const W: usize> Search<'_, W> {
    /// A copy that will go its own way, which depends on `index`.
    pub fn variant(&self, index: usize) -> Self {
        let mut copy = Self { statistics: Statistics::default(), ..self.clone() };
        copy.restarts.iter_mut().for_each(|restarts| restarts.diversify(index));
        copy
    }

    pub fn start_sharing(&mut self) {
        self.outbox = Some(Database::default());
    }

    pub fn stop_sharing(&mut self) {
        self.outbox = None;
    }

    /// The clauses of low glue that it has learnt since the last call.
    pub fn take_shared(&mut self) -> Database<W> {
        let clauses = self.outbox.as_mut().map(std::mem::take).unwrap_or_default();
        self.statistics.shared_clauses += clauses.len() as u64;
        clauses
    }

    pub fn receive(&mut self, clauses: &Database<W>) {
        self.inbox.extend(clauses.clauses());
    }

    /// Restarts, with the placements of a tour as its next decisions. Those round one vertex come
    /// last, so the search for the tour after it begins in a window there.
    pub fn follow(&mut self, tour: &Walk) {
        self.backtrack(self.cube.len());
        let distances = self.instance.graph.distances(tour[tour.len() / 2], &|_| true);
        let mut placements: Vec<_> = tour.iter_enumerated().collect();
        placements.sort_by_key(|&(_, &vertex)| distances[vertex]);
        let decision = |(number, &vertex)| Decision::placing(vertex, number);
        self.guide = placements.into_iter().map(decision).collect();
    }

    /// Whether it is on its way to a known tour.
    pub fn is_following(&self) -> bool {
        !self.guide.is_empty()
    }
}
