//! Prunes patterns by a relaxation: a pattern is *live* if it is part of some two-factor, which is
//! a cover of the graph by cycles.
//!
//! A Hamiltonian cycle is a two-factor, so dropping the other patterns loses nothing. Neither does
//! keeping too many, which is what happens where a diagram grows too large.

use super::diagram::{ALL, Builder, Diagram, NONE, Set, Shift, only};
use super::options::{MAX_DIAGRAM_NODES, MAX_TOTAL_DIAGRAM_NODES};
use super::schedule::{Edge, Stage};

/// For each stage, the patterns after it that can be completed. `None` if told to stop.
pub(super) fn completable(
    stages: &[Stage],
    is_stopping: &dyn Fn() -> bool,
) -> Option<Vec<Diagram>> {
    let mut diagrams = carry(stages.iter().rev(), is_stopping, |builder, after, stage| {
        let after = meeting_demands(builder, after, stage);
        let by_edges = with_edges(builder, [after, NONE, NONE], stage, [Some(1), Some(2), None]);
        let before = (0..3).fold(NONE, |all, degree| {
            let set = builder.shift(by_edges[2 - degree], stage.entry, only(degree));
            builder.union(all, set)
        });
        stage.arrivals.iter().fold(before, |set, &entry| builder.shift(set, entry, [Some(0); 3]))
    })?;
    diagrams.pop();
    diagrams.reverse();
    diagrams.push(Diagram::everything());
    Some(diagrams)
}

/// For each stage, the patterns after it that the stages so far can give.
pub(super) fn reachable(stages: &[Stage], is_stopping: &dyn Fn() -> bool) -> Option<Vec<Diagram>> {
    carry(stages.iter(), is_stopping, |builder, before, stage| {
        let before =
            stage.arrivals.iter().fold(before, |set, &entry| builder.shift(set, entry, only(0)));
        let by_degree =
            [0, 1, 2].map(|degree| builder.shift(before, stage.entry, [Some(degree); 3]));
        let [.., after] = with_edges(builder, by_degree, stage, [None, Some(0), Some(1)]);
        meeting_demands(builder, after, stage)
    })
}

/// The set after each call of `step`.
fn carry<'a>(
    stages: impl Iterator<Item = &'a Stage>,
    is_stopping: &dyn Fn() -> bool,
    step: fn(&mut Builder, Set, &Stage) -> Set,
) -> Option<Vec<Diagram>> {
    let mut diagrams = Vec::<Diagram>::new();
    let mut nodes = 0;
    for stage in stages {
        let mut builder = Builder::new(is_stopping);
        let set = diagrams.last().map_or(ALL, |last| builder.import(last));
        let set = step(&mut builder, set, stage);
        let fits = |it: &Diagram| {
            it.len() <= MAX_DIAGRAM_NODES && nodes + it.len() <= MAX_TOTAL_DIAGRAM_NODES
        };
        let diagram = Some(builder.export(set)?).filter(fits).unwrap_or_else(Diagram::everything);
        nodes += diagram.len();
        diagrams.push(diagram);
    }
    Some(diagrams)
}

/// Offers each of the stage's edges in turn. Entry `i` is for `i` edges at the stage's vertex, and
/// `taking` is what an edge does at its other end.
fn with_edges(builder: &mut Builder, mut sets: [Set; 3], stage: &Stage, taking: Shift) -> [Set; 3] {
    for &Edge { to: entry, is_required, .. } in &stage.edges {
        let taken = [NONE, sets[0], sets[1]].map(|set| builder.shift(set, entry, taking));
        sets = if is_required {
            taken
        } else {
            [0, 1, 2].map(|at| builder.union(sets[at], taken[at]))
        };
    }
    sets
}

fn meeting_demands(builder: &mut Builder, set: Set, stage: &Stage) -> Set {
    stage.demands.iter().fold(set, |set, &(entry, degree)| builder.shift(set, entry, only(degree)))
}
