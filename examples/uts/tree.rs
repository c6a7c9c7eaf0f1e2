//! The binomial trees of the Unbalanced Tree Search benchmark (Olivier and others, LCPC 2006).
//!
//! A node's state is a SHA-1 digest, and a child's is the digest of that state and the child's
//! index. The state decides whether the node has children, so no subtree's size can be told without
//! searching it. The expected number of children is close to 1, which makes the trees deep and uneven.

use knightsweep::engine::Tree;
use serde::{Deserialize, Serialize};
use sha1::{Digest, Sha1};

/// The parameters have the letters of the benchmark's own command line.
#[derive(Clone, Copy, Debug)]
pub struct Binomial {
    pub name: &'static str,
    /// `b`: the children of the root.
    root_children: u32,
    /// `q`: the chance that any other node has children.
    probability: f64,
    /// `m`: how many it then has.
    children: u32,
    /// `r`: the seed of the root's state.
    seed: u32,
    /// The published size.
    pub nodes: u64,
}

/// 1,572 levels deep.
pub const T3: Binomial = Binomial {
    name: "T3",
    root_children: 2000,
    probability: 0.124875,
    children: 8,
    seed: 42,
    nodes: 4_112_897,
};

/// 17,844 levels deep.
pub const T3L: Binomial = Binomial {
    name: "T3L",
    root_children: 2000,
    probability: 0.200014,
    children: 5,
    seed: 7,
    nodes: 111_345_631,
};

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Node {
    state: [u8; 20],
    children: u32,
}

fn digest(prefix: &[u8], number: u32) -> [u8; 20] {
    let mut sha = Sha1::new_with_prefix(prefix);
    sha.update(number.to_be_bytes());
    sha.finalize().into()
}

impl Binomial {
    fn child(&self, parent: &Node, index: u32) -> Node {
        let state = digest(&parent.state, index);
        // The last 31 bits, as a fraction of 1.
        let [.., a, b, c, d] = state;
        let uniform = f64::from(u32::from_be_bytes([a & 0x7f, b, c, d])) / 2f64.powi(31);
        Node { state, children: if uniform < self.probability { self.children } else { 0 } }
    }
}

impl Tree for Binomial {
    type Node = Node;

    fn identity(&self) -> String {
        format!("UTS {}", self.name)
    }

    fn root(&self) -> Node {
        Node { state: digest(&[0; 16], self.seed), children: self.root_children }
    }

    fn children(&self, node: &Node) -> impl Iterator<Item = Node> {
        (0..node.children).map(|index| self.child(node, index))
    }

    /// The benchmark counts nodes.
    fn is_solution(&self, _: &Node) -> bool {
        true
    }
}
