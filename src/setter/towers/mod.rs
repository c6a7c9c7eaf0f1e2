//! Generates a tower puzzle: heights first, then a route, then regions round its towers. Most drafts
//! fail at some stage, so many are drawn until the search proves one unique.

mod legs;
mod profile;
mod regions;

use rand::Rng;
use rand::seq::SliceRandom;

use self::profile::Profile;
use super::SetterError;
use super::context::GeneratorContext;
use crate::board::{Shape, Square};
use crate::puzzle::{Clue, Height, Schedule, Towers};

/// Drafts to try at each early interval. Unless one is chosen, they go from sparse clues to dense.
const DRAFTS: usize = 6000;
const EARLY_INTERVALS: [usize; 3] = [3, 2, 1];
/// Steps of the knight that may go into laying routes, at each early interval.
const STEPS: usize = 30_000_000;
/// On a larger board, a route is unique only by design, and erasing many of its writes makes the
/// proof too slow. So a puzzle with no write to spare gets a short route with dense clues there.
const MAX_SMALL_BOARD_AREA: usize = 64;
const SHORT_ROUTE: usize = 24;

struct Drafter<'a> {
    shape: Shape,
    like: Option<&'a Towers>,
    schedule: Option<Schedule>,
    /// The route that the user gave, if any.
    own: Option<(&'a [Square], Profile)>,
    /// The fewest writes that leave the clues and erasures asked for.
    writes: usize,
    /// The squares that a route may take.
    room: usize,
    steps_left: usize,
}

pub(super) fn generate(
    cx: &mut GeneratorContext,
    shape: Shape,
    like: Option<&Towers>,
) -> Result<Towers, SetterError> {
    let request = cx.request;
    let is_short = request.erased.is_none() && shape.area() > MAX_SMALL_BOARD_AREA;
    let is_short = is_short && like.is_none() && request.solution.is_none();
    let short_route = SHORT_ROUTE.max(request.clues.saturating_mul(2));
    let own = request.solution.as_deref().map(|it| Ok((it, Profile::along(it, shape)?)));
    let mut drafter = Drafter {
        shape,
        like,
        schedule: request.schedule.or(like.map(Towers::schedule)),
        own: own.transpose().map_err(SetterError::Impossible)?,
        writes: request.clues.saturating_add(request.erased.unwrap_or(0)),
        room: shape.area().min(if is_short { short_route } else { usize::MAX }),
        steps_left: 0,
    };
    drafter.check().map_err(SetterError::Impossible)?;
    let intervals = match drafter.schedule {
        Some(schedule) => vec![schedule.every],
        None if is_short => vec![1],
        None => EARLY_INTERVALS.to_vec(),
    };
    for every in intervals {
        drafter.steps_left = STEPS;
        let longest_k = match drafter.own {
            Some(_) => 2 * every + 2,
            None => every + cx.random.random_range(1..=every + 1),
        };
        for number in 0..DRAFTS {
            cx.check_stop()?;
            // A long K and a full board are the hardest to make unique, so both shrink as drafts fail.
            let spent = (number as f64 / DRAFTS as f64).max(drafter.spent());
            let k = longest_k.saturating_sub((spent * 8.0) as usize).max(every + 1);
            if let Some(draft) = drafter.draft(every, k, spent, &mut cx.random)
                && cx.is_unique(&draft)?
                && let Some(puzzle) = erased(cx, draft)?
            {
                return Ok(puzzle);
            }
            if drafter.steps_left == 0 {
                break;
            }
        }
    }
    Err(SetterError::Impossible(drafter.failure_message()))
}

/// Tries each clue once, in random order. `None` if fewer can go than were asked for.
fn erased(cx: &mut GeneratorContext, mut puzzle: Towers) -> Result<Option<Towers>, SetterError> {
    let wanted = cx.request.erased;
    let clues = puzzle.clues().iter().enumerate();
    let mut clues: Vec<_> = clues.filter(|(_, it)| **it != Clue::Blank).map(|(at, _)| at).collect();
    clues.shuffle(&mut cx.random);
    let most = wanted.unwrap_or(clues.len() - cx.request.clues);
    for index in clues {
        let fewer = puzzle.without_clue(index);
        if fewer.erased() <= most && cx.is_unique(&fewer)? {
            puzzle = fewer;
        }
    }
    Ok(wanted.is_none_or(|wanted| wanted == puzzle.erased()).then_some(puzzle))
}

impl Drafter<'_> {
    fn check(&self) -> Result<(), String> {
        let area = self.shape.area();
        let own = self.own.as_ref();
        if area > Towers::MAX_SQUARES {
            return Err(format!("the board has {area} squares; the limit for towers is 256"));
        }
        let moves = own.map_or(area - 1, |(route, _)| route.len() - 1);
        if let Some(Schedule { every, until, .. }) = self.schedule {
            if every == 0 || !until.is_multiple_of(every) {
                return Err(format!("move {until} is not a multiple of {every} moves"));
            } else if until.max(every) > moves {
                return Err(format!("the schedule cannot fit in {moves} moves"));
            }
        }
        let most = self.schedule.map_or(moves, |it| moves / it.every);
        if self.writes > most {
            return Err(format!("the knight cannot write {} times in {moves} moves", self.writes));
        }
        match (self.like, own) {
            (Some(like), Some((route, profile))) => regions::check(like, route, &profile.heights),
            _ => Ok(()),
        }
    }

    fn spent(&self) -> f64 {
        1.0 - self.steps_left as f64 / STEPS as f64
    }

    /// `spent` runs from 0 to 1 as the drafts are used up.
    fn draft(
        &mut self,
        every: usize,
        k: usize,
        spent: f64,
        random: &mut impl Rng,
    ) -> Option<Towers> {
        let share = |share: f64| (self.room as f64 * share) as usize;
        let most = match &self.own {
            Some((route, _)) => route.len() - 1,
            None => random.random_range(share(0.75 - 0.25 * spent)..=share(0.9 - 0.3 * spent)),
        };
        let until = match self.schedule {
            Some(schedule) => schedule.until,
            None => every * (random.random_range(most / 4..=most * (5 - every) / 5) / every),
        };
        let early = (every..=until).step_by(every);
        let writes: Vec<_> = early.chain((until + k..=most).step_by(k)).collect();
        let last = *writes.last().filter(|_| writes.len() >= self.writes)?;

        let (route, profile) = match &self.own {
            Some((route, profile)) => {
                self.steps_left = self.steps_left.saturating_sub(STEPS / 500);
                (route.to_vec(), profile.clone())
            }
            None => {
                let profile = Profile::random(last, self.like.map(|it| it.labels().len()), random)?;
                // A 0 among the clues would look like the start.
                (spent > 0.25 || writes.iter().all(|&at| profile.scores[at] > 0)).then_some(())?;
                let spec = legs::RouteSpec { shape: self.shape, like: self.like, writes: &writes };
                (spec.route(&profile.heights, &mut self.steps_left, random)?, profile)
            }
        };
        let mut clues = vec![Clue::Blank; self.shape.area()];
        for &at in &writes {
            clues[self.shape.index(route[at])?] = Clue::Score(profile.scores[at].try_into().ok()?);
        }
        let labels = match self.like {
            Some(like) => like.regions().iter().map(|&it| like.labels()[it].clone()).collect(),
            None => {
                let visits = route.iter().zip(&profile.heights);
                let towers = visits.filter(|(_, it)| **it == Height::Tower).map(|(&at, _)| at);
                regions::grown(self.shape, towers.collect(), random)
            }
        };
        let labels = rows(self.shape, &labels);
        let clues = rows(self.shape, &clues);
        let puzzle = Towers::new(&labels, &clues, route[0], Schedule::new(every, until), 0).ok()?;
        // Finding K is part of the puzzle, unless the setter has left no room for that.
        let has_choice = puzzle.fitting_intervals().is_some_and(|fitting| fitting.count() > 1);
        let is_bound = self.schedule.is_some() || self.own.is_some();
        (has_choice || (is_bound && spent > 0.5)).then_some(puzzle)
    }

    fn failure_message(&self) -> String {
        let writes = match self.writes {
            0 => String::new(),
            writes => format!(" and {writes} clues or erased writes"),
        };
        let advice = match (&self.own, self.schedule) {
            (Some(_), _) => {
                "for this route; one that leaves fewer squares free is more often unique"
            }
            (None, Some(_)) => "with this schedule; try more frequent writes",
            (None, None) => "on this board; try a squarer or larger one",
        };
        format!("no {} tower puzzle with one solution{writes} was found {advice}", self.shape)
    }
}

fn rows<T: Clone>(shape: Shape, cells: &[T]) -> Vec<Vec<T>> {
    cells.chunks(shape.columns.into()).map(<[T]>::to_vec).collect()
}
