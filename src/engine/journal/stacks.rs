//! Bundles as a record stores them. Their paths are front coded: each gives only the facts in which
//! it differs from the one before, so a record grows with a search's stack and not with its square.

use serde::{Deserialize, Serialize};

use crate::engine::api::bundle::{Bundle, Facts};

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Stack<F> {
    /// How many facts at the start of its path are those of the path before.
    #[serde(rename = "shared")]
    shared: usize,
    /// The rest of the path.
    #[serde(rename = "path")]
    rest: Vec<F>,
    #[serde(rename = "forks")]
    forks: Vec<(usize, F)>,
}

pub(super) fn encode<F: Clone>(bundles: Vec<&Bundle<F>>) -> Vec<Stack<F>> {
    let mut bundles: Vec<_> = bundles.into_iter().map(|it| (it.path.lineage(), it)).collect();
    bundles.sort_unstable_by(|a, b| a.0.cmp(&b.0));
    let mut before = Vec::new();
    let stack = |(lineage, bundle): (Vec<(usize, usize)>, &Bundle<F>)| {
        let common = before.iter().zip(&lineage).take_while(|(a, b): &(&(_, _), _)| a.0 == b.0);
        let shared = common.last().map_or(0, |(a, b)| b.1.min(a.1));
        before = lineage;
        Stack { shared, rest: bundle.path.suffix(shared), forks: bundle.forks.clone() }
    };
    bundles.into_iter().map(stack).collect()
}

pub(super) fn decode<F: Clone>(stacks: &[Stack<F>]) -> impl Iterator<Item = Bundle<F>> {
    stacks.iter().scan(Facts::from(Vec::new()), |path, stack| {
        *path = path.prefix(stack.shared).extended(stack.rest.clone());
        Some(Bundle { path: path.clone(), forks: stack.forks.clone() })
    })
}
