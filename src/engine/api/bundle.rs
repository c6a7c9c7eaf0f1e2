//! The subproblems of one task, stored so that a task costs the same at any depth of the tree.

use std::sync::Arc;

/// A list of facts that shares its beginning with the list that it was made from.
pub struct Facts<F> {
    last: Option<Arc<Link<F>>>,
    /// The list may end inside the last link.
    len: usize,
}

struct Link<F> {
    before: Facts<F>,
    own: Vec<F>,
}

/// One subproblem, or several that branch off one path, like the stack of a depth-first search.
pub struct Bundle<F> {
    pub path: Facts<F>,
    /// Each stands for the first so many facts of the path, and then its own; shallow ones come
    /// first. If there are none, the subproblem is the path itself.
    pub forks: Vec<(usize, F)>,
}

impl<F> Facts<F> {
    pub fn len(&self) -> usize {
        self.len
    }

    pub fn extended(&self, own: Vec<F>) -> Self {
        if own.is_empty() {
            return self.clone();
        }
        let len = self.len + own.len();
        Self { last: Some(Arc::new(Link { before: self.clone(), own })), len }
    }

    /// This list, and each that it was extended from, the longest first.
    fn ancestors(&self) -> impl Iterator<Item = &Self> {
        std::iter::successors(Some(self), |facts| Some(&facts.last.as_ref()?.before))
    }

    /// The links that the list uses, each with the length at which it ends, the last link first.
    fn links(&self) -> impl Iterator<Item = (&Arc<Link<F>>, usize)> {
        self.ancestors().filter_map(|facts| Some((facts.last.as_ref()?, facts.len)))
    }

    /// The first `len` facts.
    pub fn prefix(&self, len: usize) -> Self {
        assert!(len <= self.len, "a prefix is no longer than its list");
        let last = self.links().map(|(link, _)| link).find(|link| link.before.len < len);
        Self { last: last.cloned(), len }
    }

    /// The facts from position `start` on.
    pub fn suffix(&self, start: usize) -> Vec<F>
    where
        F: Clone,
    {
        let mut facts = Vec::with_capacity(self.len - start);
        for (link, end) in self.links().take_while(|&(_, end)| end > start) {
            let offset = link.before.len;
            facts
                .extend(link.own[start.saturating_sub(offset)..end - offset].iter().rev().cloned());
        }
        facts.reverse();
        facts
    }

    /// The address and end of each link, from the first. Sorting by it brings together the lists
    /// that share the most.
    pub fn lineage(&self) -> Vec<(usize, usize)> {
        let mut links =
            Vec::from_iter(self.links().map(|(link, end)| (Arc::as_ptr(link).addr(), end)));
        links.reverse();
        links
    }
}

impl<F> From<Vec<F>> for Facts<F> {
    fn from(facts: Vec<F>) -> Self {
        Self { last: None, len: 0 }.extended(facts)
    }
}

impl<F> Clone for Facts<F> {
    fn clone(&self) -> Self {
        Self { last: self.last.clone(), len: self.len }
    }
}

impl<F> Drop for Facts<F> {
    /// A loop, since dropping a long chain by recursion would overflow the stack.
    fn drop(&mut self) {
        let mut next = self.last.take();
        while let Some(mut link) = next.and_then(Arc::into_inner) {
            next = link.before.last.take();
        }
    }
}

impl<F: Clone> Bundle<F> {
    pub fn single(path: Facts<F>) -> Self {
        Self { path, forks: Vec::new() }
    }

    /// The facts of each subproblem.
    pub fn subproblems(&self) -> Vec<Facts<F>> {
        let fork =
            |(depth, fact): &(usize, F)| self.path.prefix(*depth).extended(vec![fact.clone()]);
        match self.forks.is_empty() {
            true => vec![self.path.clone()],
            false => self.forks.iter().map(fork).collect(),
        }
    }

    /// The number of facts of its shallowest subproblem.
    pub fn depth(&self) -> usize {
        self.forks.first().map_or(self.path.len(), |(depth, _)| depth + 1)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: proptest::test_runner::RngSeed::Fixed(0),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn shared_lists_behave_like_vectors(steps: Vec<(prop::sample::Index, Vec<u8>)>) {
            let mut plain = Vec::new();
            let mut shared = Facts::from(Vec::new());
            for (keep, more) in steps {
                let keep = keep.index(plain.len() + 1);
                prop_assert_eq!(shared.suffix(keep), &plain[keep..]);
                plain.splice(keep.., more.clone());
                shared = shared.prefix(keep).extended(more);
            }
            prop_assert_eq!(shared.suffix(0), plain);
        }
    }

    #[test]
    fn a_long_chain_is_dropped_without_recursion() {
        let chain = (0..500_000).fold(Facts::from(Vec::new()), |facts, _| facts.extended(vec![()]));
        assert_eq!(chain.len(), 500_000);
    }
}
