//! How hard a tour is: the techniques are applied in bulk, and nothing is put into words.

use std::fmt;

use serde::Serialize;

use super::notes::Notes;
use super::techniques::{Look, supposition};
use super::voice::Voice;
use crate::board::Bits;
use crate::puzzle::Tour;
use crate::solvers::tours::instance::{Compiler, Instance};

/// The hardest kind of reasoning that a tour needs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Grade {
    /// Only numbers with one place and squares with one number, judged by distance.
    Easy,
    /// Also patterns that can be seen without supposing anything.
    Medium,
    /// Also suppositions, one at a time.
    Hard,
    /// More than that.
    Search,
}

impl fmt::Display for Grade {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// The grade of a tour. Any but [`Grade::Search`] shows that it has at most one solution.
///
/// ```
/// use knightsweep::explain::{Grade, grade};
/// use knightsweep::puzzle::{Cell::{Empty, Given}, Step, Tour};
///
/// let rows = [vec![Given(1), Empty], vec![Given(4), Empty]];
/// assert_eq!(grade(&Tour::new(Step::Numbrix, false, &rows)?), Grade::Easy);
/// # Ok::<(), knightsweep::puzzle::Invalid>(())
/// ```
pub fn grade(tour: &Tour) -> Grade {
    grade_up_to(tour, Grade::Hard).unwrap_or(Grade::Search)
}

/// The [`grade`], unless it is above `hardest`. Giving up below [`Grade::Hard`] is quick. From there
/// on, a tour with several solutions is better turned away by [`solve`](crate::solve) first.
pub fn grade_up_to(tour: &Tour, hardest: Grade) -> Option<Grade> {
    Some(grade_until(tour, hardest, &|| false)).filter(|&grade| grade <= hardest)
}

/// [`Grade::Search`] also stands for any grade above `hardest`, and for being stopped.
pub(crate) fn grade_until(tour: &Tour, hardest: Grade, should_stop: &dyn Fn() -> bool) -> Grade {
    // No technique chooses between lengths.
    match (tour.lengths().count() == 1).then(|| Instance::new(tour)) {
        Some(instance) if instance.unmet().is_none() => {
            with_width!(instance, |W| climb::<W>(&instance, hardest, should_stop))
        }
        _ => Grade::Search,
    }
}

/// How far the techniques of `by`, which is easy or medium, get with a path of this length: the
/// bits that it would take to say which of its pencil marks each empty square holds.
pub(crate) fn doubt(tour: &Tour, length: usize, by: Grade) -> f64 {
    let instance = Compiler::new(tour).instance(length);
    with_width!(instance, |W| {
        let mut notes = Notes::<W>::new(&instance);
        _ = settle(&mut notes, Grade::Easy).and_then(|()| settle(&mut notes, by));
        let marks = notes.empty.into_iter().map(|square| notes.numbers(square).len());
        marks.map(|marks| (marks.max(1) as f64).log2()).sum()
    })
}

fn climb<const W: usize>(
    instance: &Instance,
    hardest: Grade,
    should_stop: &dyn Fn() -> bool,
) -> Grade {
    let mut notes = Notes::<W>::new(instance);
    for grade in [Grade::Easy, Grade::Medium, Grade::Hard].into_iter().filter(|&it| it <= hardest) {
        let outcome = match grade {
            Grade::Hard => suppose_all(&mut notes, should_stop),
            _ => settle(&mut notes, grade),
        };
        match outcome {
            Err(Refuted { .. }) => break,
            Ok(()) if notes.is_solved() => return grade,
            Ok(()) => {}
        }
    }
    Grade::Search
}

/// The marks allow no solution.
pub(super) struct Refuted {
    /// How many rounds of deduction it took to see that.
    pub rounds: usize,
}

/// Applies the techniques of `grade`, which is easy or medium, until none finds anything.
pub(super) fn settle<const W: usize>(notes: &mut Notes<W>, grade: Grade) -> Result<(), Refuted> {
    let apply_all = |notes: &mut Notes<W>, looks: Vec<Look>| {
        looks.into_iter().fold(false, |news, look| look.apply(notes, &mut Voice::silent()) | news)
    };
    let mut rounds = 0;
    loop {
        notes.spread();
        if notes.fault().is_some() {
            return Err(Refuted { rounds });
        }
        let has_news = place_singles(notes)
            || (grade == Grade::Easy && apply_all(notes, Look::at_easy_clues(notes)))
            || (grade > Grade::Easy
                && (apply_all(notes, Look::at_clues(notes))
                    || apply_all(notes, Look::at_squares(notes))
                    || apply_all(notes, Look::at_stretches(notes))));
        if !has_news {
            return Ok(());
        }
        rounds += 1;
    }
}

/// All that `one_place` and `one_number` would place, at once.
fn place_singles<const W: usize>(notes: &mut Notes<W>) -> bool {
    let ([_, twice, _], before) = (notes.census(), notes.missing);
    for square in notes.empty {
        let numbers = notes.numbers(square);
        let alone = numbers.when(notes.fills_board() && !numbers.has_several());
        if let Some(number) = (((numbers - twice) | alone) & notes.missing).first() {
            notes.place(number, square);
        }
    }
    notes.missing != before
}

/// Strikes out what a supposition refutes, until the tour is solved or none does.
fn suppose_all<const W: usize>(
    notes: &mut Notes<W>,
    should_stop: &dyn Fn() -> bool,
) -> Result<(), Refuted> {
    let mut solution: Option<Notes<W>> = None;
    let mut by = Grade::Easy;
    loop {
        let mut has_news = false;
        for (number, square) in supposition::candidates(notes) {
            let is_open = notes.empty.contains(square) && notes.numbers(square).contains(number);
            if !is_open || solution.as_ref().is_some_and(|it| it.placed[number] == Some(square)) {
                continue;
            }
            match supposition::consequences(notes, number, square, by) {
                _ if should_stop() => return Ok(()),
                Err(Refuted { .. }) => {
                    has_news = notes.strike(Bits::single(square), Bits::single(number));
                    settle(notes, Grade::Medium)?;
                }
                // No sound technique can choose between two solutions.
                Ok(filled) if filled.is_solution() && solution.is_some() => return Ok(()),
                Ok(filled) if filled.is_solution() => solution = Some(filled),
                Ok(_) => {}
            }
        }
        by = match by {
            _ if has_news => Grade::Easy,
            Grade::Easy => Grade::Medium,
            _ => return Ok(()),
        };
    }
}
