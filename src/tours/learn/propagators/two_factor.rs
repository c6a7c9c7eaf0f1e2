//! Every vertex can have two edges at once, if an open tour's ends are joined to a token.
//!
//! A tour is a flow in which each node sends two units and receives two, one each way along every
//! edge that it uses. The last flow is mended after each change, and stays good on backtracking.
//! Where that fails, some nodes compete for too few neighbours: a count that clauses alone would
//! take exponential time to make.

use crate::board::Bits;
use crate::tours::learn::model::{Literal, Model, UNUSED, USED, Values, Variable};
use crate::tours::learn::propagator::{Past, Propagator};
use crate::tours::learn::state::{Conflict, PropagatorId, State};

/// The nodes are the vertices and then the token. Edge `e` has the arcs `2e` and `2e + 1`.
pub(super) struct TwoFactor {
    /// The variable that says whether each edge is used: its own, or for the token's the vertex.
    variables: Vec<Variable>,
    heads: Vec<usize>,
    arcs_from: Vec<Vec<usize>>,
}

/// An edge's state, as whether it may be unused and whether it may be used.
type Options = [bool; 2];

impl TwoFactor {
    pub fn new<const W: usize>(model: &Model<W>) -> Self {
        let (token, ends) = (model.numbers.len(), model.first | model.last);
        let arcs_from = vec![Vec::new(); token + usize::from(!ends.is_empty())];
        let mut this = Self { variables: Vec::new(), heads: Vec::new(), arcs_from };
        let edges = (token..model.variables()).map(Variable::new);
        let edges = edges.map(|edge| (edge, model.ends(edge).map(|end| end.vertex.index())));
        let may_end = model.numbers.indices().filter(|&vertex| model.numbers[vertex].meets(ends));
        for (variable, [a, b]) in edges.chain(may_end.map(|it| (it.into(), [it.index(), token]))) {
            this.variables.push(variable);
            for (tail, head) in [(a, b), (b, a)] {
                this.arcs_from[tail].push(this.heads.len());
                this.heads.push(head);
            }
        }
        this
    }

    fn literal<const W: usize>(&self, model: &Model<W>, edge: usize, used: bool) -> Literal<W> {
        let variable = self.variables[edge];
        let values = match model.vertex(variable) {
            Some(_) => (model.first | model.last) ^ model.all.when(!used),
            None => Bits::single(if used { USED } else { UNUSED }),
        };
        Literal { variable, values }
    }

    /// Mends `flow`, or gives the nodes that an unmet sender reaches, as senders and as receivers.
    fn mend(&self, flow: &mut [bool], options: &[Options]) -> Result<(), [Vec<usize>; 2]> {
        const UNSEEN: usize = usize::MAX;
        let nodes = self.arcs_from.len();
        let mut loads = [vec![0u8; nodes], vec![0u8; nodes]];
        // Forced arcs go first, and then those of the old flow that still have room.
        for is_forced in [true, false] {
            for (arc, carries) in flow.iter_mut().enumerate() {
                let [may_idle, may_carry] = options[arc / 2];
                if may_idle != is_forced && (is_forced || *carries) {
                    let (tail, head) = (self.heads[arc ^ 1], self.heads[arc]);
                    *carries = is_forced || may_carry && loads[0][tail] < 2 && loads[1][head] < 2;
                    loads[0][tail] += u8::from(*carries);
                    loads[1][head] += u8::from(*carries);
                }
            }
        }
        let (mut entries, mut senders, mut receivers) = ([Vec::new(), Vec::new()], vec![], vec![]);
        for source in 0..nodes {
            while loads[0][source] < 2 {
                entries.iter_mut().for_each(|entries| entries.resize(nodes, UNSEEN));
                senders.drain(..).for_each(|node: usize| entries[0][node] = UNSEEN);
                receivers.drain(..).for_each(|node: usize| entries[1][node] = UNSEEN);
                senders.push(source);
                let mut next = 0;
                let mut arc = 'search: loop {
                    let Some(&sender) = senders.get(next) else { return Err([senders, receivers]) };
                    next += 1;
                    for &arc in &self.arcs_from[sender] {
                        let head = self.heads[arc];
                        if flow[arc] || !options[arc / 2][1] || entries[1][head] != UNSEEN {
                            continue;
                        }
                        if loads[1][head] < 2 {
                            break 'search arc;
                        }
                        entries[1][head] = arc;
                        receivers.push(head);
                        for &back in &self.arcs_from[head] {
                            let rival = self.heads[back];
                            let is_new = rival != source && entries[0][rival] == UNSEEN;
                            if flow[back ^ 1] && options[back / 2][0] && is_new {
                                entries[0][rival] = back ^ 1;
                                senders.push(rival);
                            }
                        }
                    }
                };
                loads[0][source] += 1;
                loads[1][self.heads[arc]] += 1;
                flow[arc] = true;
                while self.heads[arc ^ 1] != source {
                    let freed = entries[0][self.heads[arc ^ 1]];
                    arc = entries[1][self.heads[freed]];
                    (flow[freed], flow[arc]) = (false, true);
                }
            }
        }
        Ok(())
    }
}

impl<const W: usize> Propagator<W> for TwoFactor {
    fn propagate(&self, state: &mut State<W>, _: PropagatorId) -> Result<(), Conflict<W>> {
        let model = state.model;
        let options = |&variable: &Variable| {
            let (values, ends) = (&state.domains[variable], model.first | model.last);
            match model.vertex(variable) {
                Some(_) => [!(*values - ends).is_empty(), values.meets(ends)],
                None => [values.contains(UNUSED), values.contains(USED)],
            }
        };
        let options: Vec<Options> = self.variables.iter().map(options).collect();
        state.flow.resize(self.heads.len(), false);
        let Err(reached) = self.mend(&mut state.flow, &options) else { return Ok(()) };

        // The senders have no other way out, and the receivers are full.
        let mut sides = vec![[false; 2]; self.arcs_from.len()];
        (0..2).for_each(|side| reached[side].iter().for_each(|&node| sides[node][side] = true));
        let mut literals = Vec::new();
        for (side, nodes) in reached.iter().enumerate() {
            for &arc in nodes.iter().flat_map(|&node| &self.arcs_from[node]) {
                if !sides[self.heads[arc]][1 - side] && !options[arc / 2][1 - side] {
                    literals.push(self.literal(model, arc / 2, side == 0));
                }
            }
        }
        Err(Conflict::Violated(literals))
    }

    fn explain(&self, _: &mut Past<W>, _: Values<W>, _: u16) {
        unreachable!("it removes no value")
    }
}
