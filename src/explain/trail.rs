//! Arguments as lists of looks. A look is sound on any marks, so an argument can be shortened by
//! leaving some out and seeing whether the rest still get there.

use super::notes::Notes;
use super::techniques::Look;
use super::voice::Voice;

/// What an argument is for.
pub(super) type Goal<'g, const W: usize> = &'g dyn Fn(&Notes<W>) -> bool;

/// Takes one look in silence. True if it found anything.
pub(super) fn take<const W: usize>(notes: &mut Notes<W>, look: Look) -> bool {
    let is_news = look.apply(notes, &mut Voice::silent());
    if is_news {
        notes.spread();
    }
    is_news
}

/// Takes those of `looks` that find anything, and adds them to `trail`. True at the goal.
pub(super) fn extend<const W: usize>(
    notes: &mut Notes<W>,
    trail: &mut Vec<Look>,
    looks: impl IntoIterator<Item = Look>,
    goal: Goal<W>,
) -> bool {
    looks.into_iter().any(|look| {
        take(notes, look) && {
            trail.push(look);
            goal(notes)
        }
    })
}

/// Extends `trail` round by round, each with the first of `sources` that finds anything. True at
/// the goal.
pub(super) fn pursue<const W: usize>(
    notes: &mut Notes<W>,
    trail: &mut Vec<Look>,
    sources: &[fn(&Notes<W>) -> Vec<Look>],
    goal: Goal<W>,
) -> bool {
    let mut waiting = sources.iter();
    while let Some(source) = waiting.next() {
        let before = trail.len();
        if extend(notes, trail, source(notes), goal) {
            return true;
        }
        if trail.len() > before {
            waiting = sources.iter();
        }
    }
    false
}

/// `trail`, which leads from `start` to the goal, without the looks that it can spare. They go in
/// halves, then quarters and so on, since most usually can.
pub(super) fn shortened<const W: usize>(
    start: &Notes<W>,
    mut trail: Vec<Look>,
    goal: Goal<W>,
) -> Vec<Look> {
    let mut size = trail.len();
    while size > 1 {
        size = size.div_ceil(2);
        let (mut notes, mut done) = (start.clone(), 0);
        while done + size < trail.len() {
            let (mut rest, later) = (Vec::new(), trail[done + size..].iter().copied());
            if extend(&mut notes.clone(), &mut rest, later, goal) {
                trail.splice(done.., rest);
            } else {
                for &look in &trail[done..done + size] {
                    take(&mut notes, look);
                }
                done += size;
            }
        }
    }
    trail
}
