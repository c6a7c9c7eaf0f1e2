//! A plain depth-first search on top of [`Context`].

use crate::engine::Context;

/// What [`Context::depth_first`] offers at each node.
pub struct Visit<'v, 'a, N, F, S> {
    cx: &'v mut Context<'a, F, S>,
    path: &'v [F],
    waiting: &'v mut Vec<(usize, F, N)>,
}

impl<N, F, S> Visit<'_, '_, N, F, S> {
    /// Adds a child, which holds the node's solutions that agree with `fact`.
    /// The child added last is searched first.
    #[inline(always)]
    pub fn child(&mut self, fact: F, node: N) {
        self.waiting.push((self.path.len(), fact, node));
    }

    /// The facts that led here from the subproblem's root.
    pub(crate) fn facts(&self) -> &[F] {
        self.path
    }

    /// Reports the node as a solution, built from the facts that led here from the subproblem's
    /// root. The subproblem's own facts are not among them: put those in front.
    #[inline(always)]
    pub fn solution(&mut self, build: impl FnOnce(&[F]) -> S) {
        self.cx.found(|| build(self.path));
    }
}

impl<'a, F: Clone, S> Context<'a, F, S> {
    /// Searches the tree under `root`, counting nodes and handing branches back when told to.
    /// It keeps its own stack, so the tree may be of any depth.
    #[inline(always)]
    pub fn depth_first<N>(
        &mut self,
        root: N,
        mut expand: impl FnMut(&N, &mut Visit<'_, 'a, N, F, S>),
    ) {
        let mut path = Vec::new();
        let mut marks = Vec::new();
        let mut waiting = Vec::new();
        let mut node = root;
        loop {
            marks.push(self.enter());
            expand(&node, &mut Visit { cx: self, path: &path, waiting: &mut waiting });
            node = loop {
                let Some((depth, fact, next)) = waiting.pop() else { return };
                marks.truncate(depth + 1);
                path.truncate(depth);
                path.push(fact);
                if !self.must_hand_back(marks[depth]) {
                    break next;
                }
                self.hand_back(path.clone());
            };
        }
    }
}
