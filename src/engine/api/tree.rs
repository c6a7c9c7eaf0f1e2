//! The simple way to define a search: a root, and the children of each node.

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::engine::Tuning;

/// A plain search tree. Every `Tree` is a [`Problem`](crate::engine::Problem) whose solutions are nodes.
///
/// A subproblem is named by the positions of the children that lead to it, and found again by the
/// same [`children`](Self::children) that is searched. So there is no second account of the tree
/// that could disagree with the first.
pub trait Tree: Sync {
    /// A partial solution.
    type Node: Clone + Ord + Send + Serialize + DeserializeOwned + 'static;

    /// Text that tells this tree from any other. A journal with another identity is refused, so
    /// change it whenever the children or their order change.
    fn identity(&self) -> String;

    /// Where the search begins.
    fn root(&self) -> Self::Node;

    /// The children of a node, in the same order every time. A subproblem from a journal or a shard
    /// is found again with `nth`, so make that quick if nodes have thousands of children.
    fn children(&self, node: &Self::Node) -> impl Iterator<Item = Self::Node>;

    /// Whether the node counts. Its children are searched either way.
    fn is_solution(&self, node: &Self::Node) -> bool;

    /// Defaults that suit this tree.
    fn tuning(&self) -> Tuning {
        Tuning::default()
    }
}
