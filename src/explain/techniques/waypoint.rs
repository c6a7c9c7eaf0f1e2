//! Of two marked squares that the path meets in turn, the second holds a later number, by at least
//! the distance between them.

use super::{CandidateGrid, Names, Number, Numbers, Progress, Vertex, Wording, require};
use crate::render::words::counted;

pub(super) fn apply<const W: usize>(
    grid: &mut CandidateGrid<W>,
    [from, to]: [Vertex; 2],
    wording: &mut Wording,
) -> Progress {
    let steps = grid.distance(from, to)?;
    let earliest = grid.numbers(from).first()?;
    let latest = grid.numbers(to).last()?;
    let order = |names: &Names| {
        let from = names.square(from);
        let to = names.square(to);
        let steps = counted(steps, "step");
        format!("The path meets {from} before {to}, which is at least {steps} on")
    };
    if earliest.index() + steps > latest.index() {
        wording.add(|names| format!("{}, but their numbers do not allow that.", order(names)));
        grid.refute();
        return Some(());
    }
    let (most, least): (Number, Number) = (latest - steps, earliest + steps);
    let is_capped = grid.restrict(from, Numbers::below(most.index() + 1));
    let is_raised = grid.restrict(to, Numbers::FULL - Numbers::below(least.index()));
    require(is_capped || is_raised)?;
    wording.add(|names| {
        let most = names.number(most);
        let least = names.number(least);
        format!(
            "{}. So the first holds at most {most}, and the second at least {least}.",
            order(names)
        )
    });
    Some(())
}
