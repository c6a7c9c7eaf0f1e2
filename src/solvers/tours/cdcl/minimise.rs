//! Clause minimisation (Sörensson and Biere, 2009): a removal is dropped from the nogood if its
//! reason is in the nogood too. Following reasons further back costs more time than it saves.
//!
//! Each reason names only earlier removals, so by induction along the trail the removals that are
//! kept imply all that are dropped.

use index_vec::IndexSlice;

use super::model::{Literal, Values, Variable};
use super::reasons::Reasons;
use super::trail::Reason;
use crate::board::Bits;

/// Takes from `literal` its latest removals, for as long as they follow from `nogood`. `lost` is an
/// empty buffer.
#[inline(always)]
pub(super) fn minimise<const W: usize>(
    literal: &mut Literal<W>,
    nogood: &IndexSlice<Variable, [Values<W>]>,
    reasons: &mut Reasons<W>,
    lost: &mut Vec<Literal<W>>,
) {
    for (position, event) in reasons.state.history(literal.variable) {
        let values = literal.values & event.removed;
        if values.is_empty() {
            continue;
        } else if matches!(event.reason, Reason::Assumed) {
            return;
        }
        reasons.explain(position, values, Bits::EMPTY, lost);
        let follows = lost.iter().all(|it| (it.values - nogood[it.variable]).is_empty());
        lost.clear();
        if !follows {
            return;
        }
        literal.values -= values;
    }
}
