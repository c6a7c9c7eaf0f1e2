//! The interface of a *kernel*: a complete search for tours, which may leave parts of a subproblem
//! to the next kernel in the cascade.

use crate::solvers::tours::instance::{Assumption, Fact, Instance, Path};

pub(super) type Context<'a> = crate::engine::Context<'a, Fact, Path>;

/// Disjoint parts of a subproblem that are left for the next kernel, each as the assumptions that
/// it adds.
pub(super) type Leftovers = Vec<Vec<Assumption>>;

/// The leftovers of a kernel that did nothing.
pub(super) fn declined() -> Leftovers {
    vec![Vec::new()]
}

/// Reports a tour if it is the representative of its class. `tour` is called only if needed.
#[inline(always)]
pub(super) fn report(instance: &Instance, cx: &mut Context, tour: impl FnOnce() -> Path) {
    if instance.classes.is_none() {
        cx.found(tour);
    } else {
        let tour = tour();
        if instance.represents(&tour) {
            cx.found(|| tour);
        }
        // With a torus's thousands of symmetries, that test costs more than many nodes.
        cx.is_stopping();
    }
}

/// A search, prepared for an instance that it accepts.
pub(super) trait Kernel: Sync {
    /// Each solution under the assumptions is reported, or lies in exactly one branch that is
    /// handed back or left over.
    fn search(&self, instance: &Instance, assumed: &[Assumption], cx: &mut Context) -> Leftovers;
}
