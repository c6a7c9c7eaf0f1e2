//! One random estimate of the size of a subproblem.

/// The cap on importance weights, which keeps sums of estimates finite.
pub(crate) const MAX_IMPORTANCE: f64 = 1e150;

#[derive(Clone, Copy, Default)]
pub(crate) struct Sample {
    pub nodes: f64,
    /// The solutions, if the method estimates them.
    pub count: f64,
    /// The time of a search, if the method measures it.
    pub seconds: f64,
    /// The nominal seconds that making the estimate took.
    pub effort: f64,
}

impl Sample {
    /// The estimate for so many subproblems like this one, which has this weight.
    pub fn times(self, subproblems: usize, weight: u64) -> Self {
        let [nodes, count, seconds] = [self.nodes, self.count * weight as f64, self.seconds]
            .map(|figure| figure * subproblems as f64);
        Self { nodes, count, seconds, ..self }
    }
}

/// The size of each branch of a node with this [hint](crate::engine::Context::hint).
pub(crate) fn branch_size(hint: f64, branches: usize) -> f64 {
    // Within 6% of 2 to the power, and unlike `exp2` the same with every maths library.
    let bits = (hint.clamp(-500.0, 500.0) + 1023.0) * (1u64 << 52) as f64;
    f64::from_bits((bits as u64).max(1)) / branches as f64
}
