//! The two-factor propagator: some choice of open edges must give every vertex degree two, where
//! an open tour's ends are joined to an extra vertex, the hub.
//!
//! That is tested as a flow in which each node sends two units and receives two. The last flow is
//! repaired by augmenting paths, and stays valid on backtracking. If none exists, a Hall violator
//! gives the conflict: a counting argument that resolution alone would need exponential time for.

use crate::board::Bits;
use crate::solvers::tours::cdcl::model::{Literal, Model, UNUSED, USED, Values, Variable};
use crate::solvers::tours::cdcl::propagator::{Past, Propagator};
use crate::solvers::tours::cdcl::trail::{Conflict, PropagatorId, State};
use crate::solvers::tours::instance::flow::{Bounds, HallViolator, Network};

/// The nodes are the vertices and then the hub.
pub(super) struct TwoFactor {
    /// The variable that says whether each edge is used: its own, or for the hub's the vertex.
    variables: Vec<Variable>,
    network: Network,
}

impl TwoFactor {
    pub fn new<const W: usize>(model: &Model<W>) -> Self {
        let hub = model.numbers.len();
        let ends = model.first | model.last;
        let edges = (hub..model.variables()).map(Variable::new);
        let edges = edges.map(|edge| (edge, model.ends(edge).map(|end| end.vertex.index())));
        let may_end = model.numbers.indices().filter(|&vertex| model.numbers[vertex].meets(ends));
        let (variables, edges): (_, Vec<_>) =
            edges.chain(may_end.map(|it| (it.into(), [it.index(), hub]))).unzip();
        let demands = vec![2; hub + usize::from(!ends.is_empty())];
        Self { variables, network: Network::new(demands, edges) }
    }

    fn literal<const W: usize>(&self, model: &Model<W>, edge: usize, used: bool) -> Literal<W> {
        let variable = self.variables[edge];
        let values = match model.vertex(variable) {
            Some(_) => (model.first | model.last) ^ model.all.when(!used),
            None => Bits::single(if used { USED } else { UNUSED }),
        };
        Literal { variable, values }
    }
}

impl<const W: usize> Propagator<W> for TwoFactor {
    fn propagate(&self, state: &mut State<W>, _: PropagatorId) -> Result<(), Conflict<W>> {
        let model = state.model;
        let network = &self.network;
        let bounds = |&variable: &Variable| {
            let values = &state.domains[variable];
            let ends = model.first | model.last;
            let (may_idle, may_carry) = match model.vertex(variable) {
                Some(_) => (!(*values - ends).is_empty(), values.meets(ends)),
                None => (values.contains(UNUSED), values.contains(USED)),
            };
            Bounds { may_idle, may_carry }
        };
        let bounds: Vec<_> = self.variables.iter().map(bounds).collect();
        let Err(HallViolator { senders, receivers }) = network.augment(&mut state.flow, &bounds)
        else {
            return Ok(());
        };

        // A tour must give a sender another way out, or free a receiver of another's unit.
        let mut literals = Vec::new();
        for (nodes, others, used) in [(&senders, &receivers, true), (&receivers, &senders, false)] {
            let mut is_other = vec![false; network.arcs_from.len()];
            others.iter().for_each(|&node| is_other[node] = true);
            for &arc in nodes.iter().flat_map(|&node| &network.arcs_from[node]) {
                let Bounds { may_idle, may_carry } = bounds[arc / 2];
                if !is_other[network.heads[arc]] && !if used { may_carry } else { may_idle } {
                    literals.push(self.literal(model, arc / 2, used));
                }
            }
        }
        Err(Conflict::Violated(literals))
    }

    fn is_global(&self) -> bool {
        true
    }

    fn explain(&self, _: &mut Past<W>, _: Values<W>, _: u16) {
        unreachable!("it removes no value")
    }
}
