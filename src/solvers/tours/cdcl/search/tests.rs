//! Tests that look inside the main loop as it runs.

use super::*;
use crate::engine::testing::with_context;
use crate::puzzle::{Step, Tour};
use crate::solvers::tours::cdcl::solver::Solver;
use crate::solvers::tours::tests::{planted, solutions};

/// Gives `inspect` the search after each node, with whether that was the last.
fn trace(puzzle: &Tour, limits: Limits, mut inspect: impl FnMut(&Search<2>, bool)) {
    let instance = Instance::new(puzzle);
    let solver = Solver::new(limits);
    with_context::<(), ()>(|cx| {
        let mut search = solver.prepare(&instance, cx.workers());
        while let Continue(is_solved) = search.step() {
            if is_solved && search.pass_solution().is_break() {
                break;
            }
            inspect(&search, false);
        }
        inspect(&search, true);
    });
}

/// The value of each variable in a solution.
fn values(search: &Search<2>, path: &Path) -> IndexVec<Variable, Number> {
    let Search { instance, state: State { model, domains, .. }, .. } = search;
    let path = instance.graph.vertices_at(path);
    let number = |vertex| path.iter().position(|&at| at == vertex).unwrap();
    let value = |variable| match model.vertex(variable) {
        Some(vertex) => number(vertex),
        None => {
            let [a, b] = model.ends(variable).map(|end| number(end.vertex));
            (a.abs_diff(b) == 1 || a.abs_diff(b) == path.len() - 1 && instance.is_closed()).into()
        }
    };
    domains.indices().map(value).map(Number::new).collect()
}

#[test]
fn no_learnt_clause_excludes_a_solution() {
    let mut checked = 0;
    for seed in 0..12 {
        let puzzle = planted(Step::Knight, "6x6", seed % 2 == 0, 7, seed);
        trace(&puzzle, Limits::default(), |search, is_last| {
            let database = &search.clauses.database;
            for path in if is_last { solutions(&puzzle) } else { Vec::new() } {
                let values = values(search, &path);
                assert!(
                    search.state.roots.iter().zip(&values).all(|(root, &it)| root.contains(it))
                );
                for (clause, _) in database.clauses() {
                    assert!(clause.iter().any(|it| it.values.contains(values[it.variable])));
                    checked += 1;
                }
            }
        });
    }
    assert!(checked > 1000, "{checked}");
}

#[test]
fn a_sparse_board_gets_a_restart_and_then_decisions_by_marginals() {
    let instance = Instance::new(&planted(Step::Hidato, "12x12", false, 15, 0));
    let solver = Solver::<4>::new(Limits::default());
    with_context::<(), ()>(|cx| {
        let mut search = solver.prepare(&instance, cx.workers());
        for _ in 0..5000 {
            assert!(matches!(search.step(), Continue(false)));
            if !search.marginals.ranked.is_empty() {
                // The first run never follows them.
                return assert!(search.restarts.unwrap().follows_marginals());
            }
        }
        panic!("no decision followed the marginals");
    });
}

#[test]
fn the_database_is_reduced_at_its_byte_limit() {
    let peak = |clause_bytes| {
        let mut peak = 0;
        let limits = Limits { clause_bytes, ..Limits::default() };
        // The limit is tested only between conflicts, so some puzzle must learn far more than a few clauses.
        for seed in 0..12 {
            trace(&planted(Step::Knight, "6x6", false, 7, seed), limits, |search, _| {
                peak = peak.max(search.clauses.database.bytes());
            });
        }
        peak
    };
    let unlimited = peak(usize::MAX);
    assert!(peak(unlimited / 4) < unlimited / 2);
}
