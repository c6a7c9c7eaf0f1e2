//! Arguments as lists of looks. A look is sound on any marks, so an argument can be shortened by
//! leaving some out and seeing whether the rest still get there.

use super::notes::Notes;
use super::techniques::Look;
use super::voice::Voice;

/// What an argument is for.
pub(super) type Goal<'g, const W: usize> = &'g dyn Fn(&Notes<W>) -> bool;

/// Lists some looks that are worth taking.
pub(super) type Source<'a, const W: usize> = fn(&Notes<'a, W>) -> Vec<Look<'a>>;

/// Takes one look in silence. True if it found anything.
pub(super) fn take<const W: usize>(notes: &mut Notes<W>, look: Look) -> bool {
    let is_news = look.apply(notes, &mut Voice::silent());
    if is_news {
        notes.spread();
    }
    is_news
}

/// Takes those of `looks` that find anything, and adds them to `trail`. True at the goal.
pub(super) fn extend<'a, const W: usize>(
    notes: &mut Notes<W>,
    trail: &mut Vec<Look<'a>>,
    looks: impl IntoIterator<Item = Look<'a>>,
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
pub(super) fn pursue<'a, const W: usize>(
    notes: &mut Notes<'a, W>,
    trail: &mut Vec<Look<'a>>,
    sources: &[Source<'a, W>],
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

/// `trail`, which leads from `start` to the goal, without the looks that it can spare.
pub(super) fn shortened<'a, const W: usize>(
    start: &Notes<W>,
    trail: &[Look<'a>],
    goal: Goal<W>,
) -> Vec<Look<'a>> {
    let mut needed = Vec::new();
    sift(start, trail, &mut needed, goal);
    needed
}

/// Junker's QuickXplain. From `start`, `looks` and then `needed` reach the goal. Those of `looks`
/// that it takes are put in front of `needed`.
fn sift<'a, const W: usize>(
    start: &Notes<W>,
    looks: &[Look<'a>],
    needed: &mut Vec<Look<'a>>,
    goal: Goal<W>,
) {
    let mut notes = start.clone();
    // Each of them is needed, so the first that fails ends the try.
    let mut outcomes =
        needed.iter().map_while(|&look| take(&mut notes, look).then(|| goal(&notes)));
    if let Some(last) = outcomes.position(|is_there| is_there) {
        return needed.truncate(last + 1);
    }
    if looks.len() <= 1 {
        needed.splice(..0, looks.iter().copied());
        return;
    }
    let ((earlier, later), mut halfway) = (looks.split_at(looks.len() / 2), start.clone());
    for &look in earlier {
        take(&mut halfway, look);
    }
    sift(&halfway, later, needed, goal);
    sift(start, earlier, needed, goal);
}
