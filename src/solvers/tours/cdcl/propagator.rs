//! The interface of a propagator: it removes values, and explains a removal when analysis asks.

use index_vec::IndexVec;

use super::model::{Literal, Values, Variable};
use super::trail::{Conflict, Event, PropagatorId, State};

/// A rule that narrows domains, and can say why it did.
///
/// # Contract
///
/// 1. **Sound.** `propagate` removes only values that no solution within the domains has.
/// 2. **Checking.** When every variable has one value and they break the rule, it finds a conflict.
/// 3. **Progress.** It need not reach its fixpoint, since it is called again after any change. But
///    if it changes nothing, it has nothing to change.
/// 4. **Explained.** `explain` names only values that were lost before the event. If just those
///    are lost and the variable takes one of the removed values, `propagate` must find a conflict.
///
/// Debug builds check the last of these for every reason, and the tests check the first two against
/// the reference.
pub(super) trait Propagator<const W: usize>: Send + Sync {
    /// Removes values, with [`Reason::Propagated`](super::trail::Reason) under the name `me`.
    fn propagate(&self, state: &mut State<W>, me: PropagatorId) -> Result<(), Conflict<W>>;

    /// Adds to `past` the earlier removals that made the event remove `values`, which are some of
    /// those that it did. The fewer, the stronger the clause. It may name values that a variable
    /// never had. `payload` is what `propagate` stored with the event.
    fn explain(&self, past: &mut Past<W>, values: Values<W>, payload: u16);

    /// Whether it reads all the edges, and only finds sooner what the others would find in the end.
    /// It is then woken only when an edge changes.
    fn is_global(&self) -> bool {
        false
    }
}

/// Cheap ones first.
pub(super) type Propagators<const W: usize> = IndexVec<PropagatorId, Box<dyn Propagator<W>>>;

/// The state as it was just before an event, and the explanation of that event so far.
pub(super) struct Past<'s, const W: usize> {
    pub state: &'s State<'s, W>,
    /// The event's position on the trail.
    pub position: usize,
    /// Other values that the event's variable has lost, and that analysis would gladly have
    /// explained too. An explanation puts in `also_refuted` any that it rules out at no extra cost.
    pub wanted: Values<W>,
    pub also_refuted: Values<W>,
    pub lost: &'s mut Vec<Literal<W>>,
}

impl<const W: usize> Past<'_, W> {
    #[inline(always)]
    pub fn event(&self) -> &Event<W> {
        &self.state.trail[self.position]
    }

    /// The variable's domain just before the event.
    #[inline(always)]
    pub fn domain(&self, variable: impl Into<Variable>) -> Values<W> {
        let variable = variable.into();
        let mut values = self.state.domains[variable];
        for (_, event) in self.state.history(variable).take_while(|&(at, _)| at >= self.position) {
            values |= event.removed;
        }
        values
    }

    /// Makes the earlier removal of these values part of the explanation.
    #[inline(always)]
    pub fn add_reason(&mut self, variable: impl Into<Variable>, values: Values<W>) {
        let variable = variable.into();
        debug_assert!(!values.meets(self.domain(variable)), "a reason must come before its event");
        let values = values & self.state.roots[variable];
        if !values.is_empty() {
            self.lost.push(Literal { variable, values });
        }
    }

    /// The reason of [`NotConsecutive`](super::trail::Reason).
    #[inline(always)]
    pub fn explain_not_consecutive(&mut self) {
        let model = self.state.model;
        let [a, b] =
            model.ends(self.event().variable).map(|end| (end.vertex, self.domain(end.vertex)));
        let ((narrow, numbers), (wide, _)) = if a.1.len() <= b.1.len() { (a, b) } else { (b, a) };
        let near = model.beside(numbers);
        self.add_reason(wide, near);
        self.add_reason(narrow, model.beside(self.state.roots[Variable::from(wide)] - near));
    }
}
