//! The depth-first search that makes every [`Tree`] a [`Problem`].
//!
//! A fact is the position of a child. When the budget is spent, the stack is cut into a few bundles,
//! which keep their nodes. So handing back costs no more than the nodes that were just searched, and
//! nothing is replayed from the root unless it comes from a journal or a shard.

use std::sync::Arc;

use parking_lot::Mutex;

use super::bundle::{Bundle, Facts};
use crate::engine::{Context, Problem, Tree, Tuning};

/// The fact that the path ends here: the subproblem is one node, without its children.
const END: usize = u32::MAX as usize;

/// The nodes of a task, one for each of its subproblems. The task takes them out when it runs.
type Nodes<N> = Mutex<Vec<N>>;

/// A node that waits to be searched.
struct Entry<N> {
    node: N,
    /// How far it is below the stack's base.
    level: u32,
    /// Its position among its siblings.
    position: u32,
}

struct Stack<N> {
    /// The parent of every entry lies on `path`.
    entries: Vec<Entry<N>>,
    /// For each level but 0, the position of the last node that was entered there.
    path: Vec<u32>,
}

impl<N> Stack<N> {
    fn of_one(node: N) -> Self {
        Self { entries: vec![Entry { node, level: 0, position: 0 }], path: vec![0] }
    }

    /// The positions that lead from the base to the parent of a node at `level`.
    fn path_to(&self, level: u32) -> Vec<usize> {
        self.path[1..level as usize].iter().map(|&position| position as usize).collect()
    }

    /// Searches until the stack is empty or must be handed back.
    fn search<T: Tree<Node = N>>(&mut self, tree: &T, cx: &mut Context<usize, N>)
    where
        N: Clone,
    {
        loop {
            let max_nodes = cx.nodes_until_check();
            if cx.is_counting() {
                let mut count = 0u64;
                let nodes = self.visit(tree, max_nodes, |node| {
                    count += u64::from(tree.is_solution(node));
                    true
                });
                cx.add_nodes(nodes);
                cx.add_count(count.into());
            } else {
                // A solution may reach the search's limit, so it ends the stretch.
                let nodes = self.visit(tree, max_nodes, |node| {
                    let is_solution = tree.is_solution(node);
                    if is_solution {
                        cx.found(|| node.clone());
                    }
                    !is_solution
                });
                cx.add_nodes(nodes);
            }
            if self.entries.is_empty() || cx.must_hand_back(0) {
                return;
            }
        }
    }

    /// The inner loop. Enters nodes for as long as `go_on` says so, and returns how many.
    #[inline(never)]
    fn visit<T: Tree<Node = N>>(
        &mut self,
        tree: &T,
        max_nodes: u64,
        mut go_on: impl FnMut(&N) -> bool,
    ) -> u64 {
        // As locals, their lengths and pointers can stay in registers.
        let mut entries = std::mem::take(&mut self.entries);
        let mut path = std::mem::take(&mut self.path);
        let mut nodes = 0;
        while let Some(Entry { node, level, position }) = entries.pop() {
            match path.get_mut(level as usize) {
                Some(last) => *last = position,
                None => path.push(position),
            }
            nodes += 1;
            let is_last = !go_on(&node) || nodes >= max_nodes;
            let entry =
                |(position, node)| Entry { node, level: level + 1, position: position as u32 };
            entries.extend(tree.children(&node).enumerate().map(entry));
            if is_last {
                break;
            }
        }
        *self = Self { entries, path };
        nodes
    }
}

impl<N: Send + 'static> Stack<N> {
    /// Hands back each entry by itself, with facts that start at the base.
    fn hand_back_singly(mut self, cx: &mut Context<usize, N>) {
        while let Some(Entry { node, level, position }) = self.entries.pop() {
            let mut facts = self.path_to(level);
            facts.push(position as usize);
            cx.hand_back_with(facts, Arc::new(Nodes::new(vec![node])));
        }
    }

    /// Hands back the deeper half of the entries as one bundle, half of the rest as another, and so
    /// on. The shallowest entries, which tend to be the largest, thus go to thieves one by one.
    fn hand_back_in_bundles(mut self, base: &Facts<usize>, cx: &mut Context<usize, N>) {
        let Some(deepest) = self.entries.last() else { return };
        let path = base.extended(self.path_to(deepest.level));
        let parent_depth = |entry: &Entry<N>| base.len() + entry.level as usize - 1;
        while let Some(deepest) = self.entries.last() {
            let path = path.prefix(parent_depth(deepest));
            let half = self.entries.drain(self.entries.len() / 2..);
            let (forks, nodes): (Vec<_>, Vec<_>) = half
                .map(|entry| ((parent_depth(&entry), entry.position as usize), entry.node))
                .unzip();
            cx.hand_back_bundle(Bundle { path, forks }, Some(Arc::new(Nodes::new(nodes))));
        }
    }
}

fn inherited_nodes<N: 'static>(cx: &Context<usize, N>) -> Option<Vec<N>> {
    cx.inherited::<Nodes<N>>().map(|nodes| std::mem::take(&mut *nodes.lock()))
}

fn child<T: Tree>(tree: &T, node: &T::Node, position: usize) -> T::Node {
    tree.children(node).nth(position).expect("a node has the same children every time")
}

/// The node of each fork, by one walk down the path.
fn replay<T: Tree>(tree: &T, bundle: &Bundle<usize>) -> Vec<T::Node> {
    let path = bundle.path.suffix(0);
    let mut parent = tree.root();
    let mut depth = 0;
    let mut nodes = Vec::new();
    for siblings in bundle.forks.chunk_by(|a, b| a.0 == b.0) {
        parent = path[depth..siblings[0].0].iter().fold(parent, |node, &at| child(tree, &node, at));
        depth = siblings[0].0;
        let children: Vec<_> = tree.children(&parent).collect();
        nodes.extend(siblings.iter().map(|&(_, position)| children[position].clone()));
    }
    nodes
}

/// Searches one subproblem, and returns what is left of it.
fn search_one<T: Tree>(
    tree: &T,
    facts: &[usize],
    cx: &mut Context<usize, T::Node>,
) -> Stack<T::Node> {
    let positions = facts.strip_suffix(&[END]).unwrap_or(facts);
    let node = inherited_nodes(cx).and_then(|mut nodes| nodes.pop()).unwrap_or_else(|| {
        positions.iter().fold(tree.root(), |node, &position| child(tree, &node, position))
    });
    let mut stack = Stack::of_one(node.clone());
    if positions.len() < facts.len() {
        cx.found(|| node);
        stack.entries.clear();
    } else if cx.defers_solutions()
        && tree.is_solution(&node)
        && tree.children(&node).next().is_some()
    {
        cx.add_nodes(stack.visit(tree, 1, |_| true));
        cx.defer_solution(vec![END]);
    } else {
        stack.search(tree, cx);
    }
    stack
}

impl<T: Tree> Problem for T {
    type Fact = usize;
    type Solution = T::Node;

    fn identity(&self) -> String {
        Tree::identity(self)
    }

    fn run(&self, positions: &[usize], cx: &mut Context<usize, T::Node>) {
        search_one(self, positions, cx).hand_back_singly(cx);
    }

    fn run_bundle(&self, bundle: &Bundle<usize>, cx: &mut Context<usize, T::Node>) {
        let Some(&(base, _)) = bundle.forks.first() else {
            return search_one(self, &bundle.path.suffix(0), cx)
                .hand_back_in_bundles(&bundle.path, cx);
        };
        let nodes = inherited_nodes(cx).unwrap_or_else(|| replay(self, bundle));
        let entry = |(node, &(depth, position)): (_, &(usize, usize))| Entry {
            node,
            level: (depth - base + 1) as u32,
            position: position as u32,
        };
        let below_base = bundle.path.suffix(base).into_iter().map(|position| position as u32);
        let mut stack = Stack {
            entries: nodes.into_iter().zip(&bundle.forks).map(entry).collect(),
            path: std::iter::once(0).chain(below_base).collect(),
        };
        stack.search(self, cx);
        stack.hand_back_in_bundles(&bundle.path.prefix(base), cx);
    }

    fn journal_version(&self) -> u32 {
        3
    }

    fn tuning(&self) -> Tuning {
        Tree::tuning(self)
    }
}
