//! The techniques, one to a file. Each looks at one number or square, changes the marks if it finds
//! something new, and says why.

mod bottleneck;
mod dead_end;
mod detour;
mod early_loop;
mod first_seen;
mod letter;
mod link;
mod neighbour;
mod one_number;
mod one_place;
mod pair;
mod pocket;
mod routes;
mod search;
pub mod supposition;
mod total;
mod way_out;
mod waypoint;

use super::grade::Grade;
use super::notes::Notes;
use super::stretch::Stretch;
use super::voice::Voice;
use crate::solvers::tours::instance::{Clue, Constraint, Number, Total, Vertex};

/// A technique, and where to apply it.
#[derive(Clone, Copy)]
pub(super) enum Look<'a> {
    Neighbour(Number),
    OnePlace(Number),
    OneNumber(Vertex),
    Letter(Number, &'a [Vertex]),
    Link([Vertex; 2]),
    Waypoint([Vertex; 2]),
    FirstSeen(&'a [Vertex], Number),
    Total(&'a Total),
    DeadEnd(Vertex),
    WayOut(Vertex),
    EarlyLoop(Vertex),
    PairOfSquares(Vertex),
    PairOfNumbers(Number),
    Bottleneck(Number),
    Detour(Vertex),
    Pocket(Vertex),
    Routes(Number),
    /// With the grade of the techniques that may refute it.
    Supposition(Number, Vertex, Grade),
    Search(Number, Vertex),
}

impl<'a> Look<'a> {
    /// Every look that places a number now.
    pub fn singles<const W: usize>(notes: &Notes<'a, W>) -> Vec<Self> {
        let [once, twice, _] = notes.census();
        let numbers =
            (once - twice).into_iter().map(|number| match neighbour::find(notes, number) {
                Some(_) => Self::Neighbour(number),
                None => Self::OnePlace(number),
            });
        let squares = notes.empty.into_iter().filter(|&at| one_number::find(notes, at).is_some());
        numbers.chain(squares.map(Self::OneNumber)).collect()
    }

    /// The puzzle's links and clues. One with no technique would only leave more to the search.
    pub fn at_clues<const W: usize>(notes: &Notes<'a, W>) -> Vec<Self> {
        let (instance, mut looks) = (notes.instance, Vec::new());
        // The line of sight is listed as the number's places too.
        let is_sight = |number, squares: &[Vertex]| {
            instance.clues().any(|clue| matches!(clue, Clue::FirstSeen(line, seen)
                if *seen == number && line.len() == squares.len() && line.iter().all(|it| squares.contains(it))))
        };
        for constraint in &instance.constraints {
            match constraint {
                Constraint::Given(..) | Constraint::Closed | Constraint::Clue(Clue::Unmet(_)) => {}
                &Constraint::Link(a, b) => looks.push(Self::Link([a, b])),
                Constraint::Clue(Clue::Among(number, squares)) if is_sight(*number, squares) => {}
                Constraint::Clue(Clue::Among(number, squares)) => {
                    looks.push(Self::Letter(*number, squares))
                }
                Constraint::Clue(Clue::Waypoints(stops)) => {
                    looks.extend(stops.windows(2).map(|pair| Self::Waypoint([pair[0], pair[1]])));
                }
                Constraint::Clue(Clue::FirstSeen(line, seen)) => {
                    looks.push(Self::FirstSeen(line, *seen))
                }
                Constraint::Clue(Clue::Total(total)) => looks.push(Self::Total(total)),
            }
        }
        looks
    }

    /// Those of the clues that the easy grade allows.
    pub fn at_easy_clues<const W: usize>(notes: &Notes<'a, W>) -> Vec<Self> {
        Self::at_clues(notes).into_iter().filter(|look| look.grade() == Grade::Easy).collect()
    }

    /// Where to look for the patterns that concern a square or two.
    pub fn at_squares<const W: usize>(notes: &Notes<'a, W>) -> Vec<Self> {
        let [_, twice, thrice] = notes.census();
        let mut looks = Vec::with_capacity(5 * notes.empty.len());
        for look in [Self::DeadEnd, Self::WayOut, Self::EarlyLoop, Self::PairOfSquares] {
            looks.extend(notes.empty.into_iter().map(look));
        }
        looks.extend((twice - thrice).into_iter().map(Self::PairOfNumbers));
        looks
    }

    /// Where to look for those that concern whole stretches.
    pub fn at_stretches<const W: usize>(notes: &Notes<'a, W>) -> Vec<Self> {
        let leaders = || Stretch::leaders(notes).into_iter();
        let detours = Stretch::duties(notes).into_iter().map(Self::Detour);
        let pockets = pocket::seeds(notes).into_iter().map(Self::Pocket);
        leaders()
            .map(Self::Bottleneck)
            .chain(detours)
            .chain(pockets)
            .chain(leaders().map(Self::Routes))
            .collect()
    }

    /// True if the marks have changed. They then need to be spread.
    pub fn apply<const W: usize>(self, notes: &mut Notes<W>, voice: &mut Voice) -> bool {
        match self {
            Self::Neighbour(number) => neighbour::apply(notes, number, voice),
            Self::OnePlace(number) => one_place::apply(notes, number, voice),
            Self::OneNumber(square) => one_number::apply(notes, square, voice),
            Self::Letter(number, squares) => letter::apply(notes, number, squares, voice),
            Self::Link(squares) => link::apply(notes, squares, voice),
            Self::Waypoint(squares) => waypoint::apply(notes, squares, voice),
            Self::FirstSeen(line, number) => first_seen::apply(notes, line, number, voice),
            Self::Total(total) => total::apply(notes, total, voice),
            Self::DeadEnd(square) => dead_end::apply(notes, square, voice),
            Self::WayOut(square) => way_out::apply(notes, square, voice),
            Self::EarlyLoop(square) => early_loop::apply(notes, square, voice),
            Self::PairOfSquares(square) => pair::of_squares(notes, square, voice),
            Self::PairOfNumbers(number) => pair::of_numbers(notes, number, voice),
            Self::Bottleneck(number) => bottleneck::apply(notes, number, voice),
            Self::Detour(square) => detour::apply(notes, square, voice),
            Self::Pocket(square) => pocket::apply(notes, square, voice),
            Self::Routes(number) => routes::apply(notes, number, voice),
            Self::Supposition(number, at, by) => supposition::apply(notes, number, at, by, voice),
            Self::Search(number, square) => search::apply(notes, number, square, voice),
        }
        .is_some()
    }

    pub fn is_single(self) -> bool {
        matches!(self, Self::Neighbour(_) | Self::OnePlace(_) | Self::OneNumber(_))
    }

    pub fn technique(self) -> &'static str {
        self.entry().0
    }

    pub fn grade(self) -> Grade {
        self.entry().1
    }

    fn entry(self) -> (&'static str, Grade) {
        match self {
            Self::Neighbour(_) => ("neighbour", Grade::Easy),
            Self::OnePlace(_) => ("one_place", Grade::Easy),
            Self::OneNumber(_) => ("one_number", Grade::Easy),
            Self::Letter(..) => ("letter", Grade::Easy),
            Self::Link(_) => ("link", Grade::Medium),
            Self::Waypoint(_) => ("waypoint", Grade::Easy),
            Self::FirstSeen(..) => ("first_seen", Grade::Medium),
            Self::Total(_) => ("total", Grade::Medium),
            Self::DeadEnd(_) => ("dead_end", Grade::Medium),
            Self::WayOut(_) => ("way_out", Grade::Medium),
            Self::EarlyLoop(_) => ("early_loop", Grade::Medium),
            Self::PairOfSquares(_) | Self::PairOfNumbers(_) => ("pair", Grade::Medium),
            Self::Bottleneck(_) => ("bottleneck", Grade::Medium),
            Self::Detour(_) => ("detour", Grade::Medium),
            Self::Pocket(_) => ("pocket", Grade::Medium),
            Self::Routes(_) => ("routes", Grade::Medium),
            Self::Supposition(..) => ("supposition", Grade::Hard),
            Self::Search(..) => ("search", Grade::Search),
        }
    }
}

/// What a technique returns: `None` if it finds nothing new.
type News = Option<()>;

/// Lets a technique give up with `?`.
fn require(condition: bool) -> News {
    condition.then_some(())
}
