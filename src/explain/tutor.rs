//! A unique tour solved as a person would: one number at a time, by the easiest argument in sight.

use rustc_hash::FxHashMap;
use serde::Serialize;

use super::grade::{Grade, Refuted};
use super::notes::Notes;
use super::techniques::{Look, supposition};
use super::trail;
use super::voice::{Names, Voice};
use crate::board::{Bits, Square};
use crate::solvers::tours::instance::{Number, Vertex};

/// How many refutations are compared for the shortest: by singles, and by patterns.
const SHORTLISTS: [(Grade, usize); 2] = [(Grade::Easy, 64), (Grade::Medium, 8)];
/// Once a search has been needed, only this many suppositions are tried before the next.
const TRIES_AFTER_SEARCH: usize = 48;

/// One step of an explanation. It relies on the puzzle and on the steps before it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Step {
    /// Its name in `docs/explaining.md`.
    pub technique: &'static str,
    /// The lowest grade that allows the technique.
    pub grade: Grade,
    /// The argument, in sentences.
    pub text: String,
    /// Where it places a number, if it does.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub square: Option<Square>,
    /// The number that it places.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub number: Option<u16>,
}

pub(super) struct Tutor<'a, const W: usize> {
    notes: Notes<'a, W>,
    /// The square of each number. It saves trying what is true, and stands in for a search.
    solution: &'a [Vertex],
    names: Names<'a>,
    should_stop: &'a dyn Fn() -> bool,
    /// The number placed last, near which the eye looks first.
    latest: Number,
    has_searched: bool,
    /// How often each supposition has withstood the patterns. Those are slow, and it is tried later.
    survivals: FxHashMap<(Number, Vertex), usize>,
}

impl<'a, const W: usize> Tutor<'a, W> {
    pub fn new(
        notes: Notes<'a, W>,
        solution: &'a [Vertex],
        names: Names<'a>,
        should_stop: &'a dyn Fn() -> bool,
    ) -> Self {
        let (latest, survivals) = (Number::FIRST, FxHashMap::default());
        Self { notes, solution, names, should_stop, latest, has_searched: false, survivals }
    }

    /// The steps up to the next number placed. `None` at the end, or if it is stopped.
    pub fn next_number(&mut self) -> Option<Vec<Step>> {
        if self.notes.is_solved() {
            return None;
        }
        let argument = self.argument();
        if (self.should_stop)() {
            return None;
        }
        let mut steps: Vec<_> = argument.into_iter().flatten().map(|it| self.tell(it)).collect();
        let look = self.easiest_single().unwrap_or_else(|| self.search());
        steps.push(self.tell(look));
        Some(steps)
    }

    /// Looks after which some number can be placed.
    fn argument(&mut self) -> Option<Vec<Look<'a>>> {
        let goal = &|notes: &Notes<W>| !Look::singles(notes).is_empty();
        if goal(&self.notes) {
            return Some(Vec::new());
        }
        let (mut notes, mut looks) = (self.notes.clone(), Vec::new());
        if trail::pursue(&mut notes, &mut looks, &[Look::at_easy_clues], goal) {
            return Some(trail::shortened(&self.notes, &looks, goal));
        }
        let patterns = [Look::at_clues, Look::at_squares, Look::at_stretches];
        let mut tried = self.notes.clone();
        for look in patterns.iter().flat_map(|looks| looks(&self.notes)) {
            if trail::take(&mut tried, look) {
                if goal(&tried) {
                    return Some(vec![look]);
                }
                tried = self.notes.clone();
            }
        }
        let mut refutations = Vec::new().into_iter();
        while !trail::pursue(&mut notes, &mut looks, &patterns, goal) {
            if refutations.len() == 0 {
                refutations = self.refutations(&notes, goal)?.into_iter();
            }
            if trail::extend(&mut notes, &mut looks, refutations.next(), goal) {
                break;
            }
        }
        Some(trail::shortened(&self.notes, &looks, goal))
    }

    /// Suppositions that fail, the best first. One that reaches the goal is worth a longer chain.
    fn refutations(&mut self, notes: &Notes<W>, goal: trail::Goal<W>) -> Option<Vec<Look<'a>>> {
        let mut candidates = supposition::candidates(notes);
        candidates.retain(|&(number, square)| self.solution[number.index()] != square);
        if self.has_searched {
            candidates.truncate(TRIES_AFTER_SEARCH);
        }
        SHORTLISTS.into_iter().find_map(|(by, most)| {
            if by == Grade::Medium {
                candidates.sort_by_cached_key(|it| self.survivals.get(it).copied().unwrap_or(0));
            }
            let rated = |&(number, square): &(Number, Vertex)| {
                let Err(Refuted { rounds }) = supposition::consequences(notes, number, square, by)
                else {
                    *self.survivals.entry((number, square)).or_default() +=
                        usize::from(by == Grade::Medium);
                    return None;
                };
                let mut without = notes.clone();
                without.strike(Bits::single(square), Bits::single(number));
                without.spread();
                let cost = (rounds + 1) * if goal(&without) { 1 } else { 3 };
                Some((cost, Look::Supposition(number, square, by)))
            };
            let tried = candidates.iter().take_while(|_| !(self.should_stop)());
            let mut found: Vec<_> = tried.filter_map(rated).take(most).collect();
            found.sort_by_key(|&(cost, _)| cost);
            (!found.is_empty()).then(|| found.into_iter().map(|(_, look)| look).collect())
        })
    }

    fn easiest_single(&self) -> Option<Look<'a>> {
        let effort = |&look: &Look| {
            let (rank, number) = match look {
                Look::Neighbour(number) => (0, Some(number)),
                Look::OnePlace(number) => (1, Some(number)),
                Look::OneNumber(square) => (1, self.notes.numbers(square).first()),
                _ => (2, None),
            };
            (rank, number.map(|number| number.index().abs_diff(self.latest.index())))
        };
        Look::singles(&self.notes).into_iter().min_by_key(effort)
    }

    fn search(&mut self) -> Look<'a> {
        self.has_searched = true;
        let choices = |&number: &Number| self.notes.places(number).len();
        let number = self.notes.missing.into_iter().min_by_key(choices).expect("one is missing");
        Look::Search(number, self.solution[number.index()])
    }

    fn tell(&mut self, look: Look) -> Step {
        let (missing, mut voice) = (self.notes.missing, Voice::new(self.names));
        let is_news = look.apply(&mut self.notes, &mut voice);
        self.notes.spread();
        debug_assert!(is_news && self.agrees_with_solution(), "{}", look.technique());
        let number = (missing - self.notes.missing).first();
        self.latest = number.unwrap_or(self.latest);
        Step {
            technique: look.technique(),
            grade: look.grade(),
            text: voice.text(),
            square: number.and_then(|it| Some(self.names.graph.squares[self.notes.placed[it]?])),
            number: number.map(|number| number.raw() + 1),
        }
    }

    /// A wrong step or link soon rules a true number out, so the numbers are enough to look at.
    fn agrees_with_solution(&self) -> bool {
        let mut truths = self.notes.instance.numbers().zip(self.solution);
        self.notes.fault().is_none()
            && truths.all(|(number, &square)| self.notes.numbers(square).contains(number))
    }
}
