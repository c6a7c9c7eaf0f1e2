//! Random tower puzzles: heights first, then a route, then regions round its towers.

use rand::Rng;
use rand::seq::IndexedRandom;

use super::{SetterError, is_unique};
use crate::Settings;
use crate::board::{Leap, Shape, Square};
use crate::puzzle::{Clue, Height, Puzzle, Schedule, Towers};
use crate::towers::score_after;

/// Drafts to try at each early interval, from the sparsest clues to the densest.
const DRAFTS: [(usize, usize); 3] = [(3, 4000), (2, 8000), (1, 40_000)];
/// A route is unique mostly because it leaves little room. One that filled a board larger than
/// this would be too slow to prove so, and such a board gets a short route with dense clues.
const LARGEST_FILLED_BOARD: usize = 64;
const SHORT_ROUTE: usize = 24;
const LONGEST_STAY_ON_TOWERS: usize = 4;

/// A puzzle with one solution, at least `clues` clues, and more than one K that fits.
pub(super) fn unique(
    shape: Shape,
    clues: usize,
    random: &mut impl Rng,
    settings: &dyn Fn() -> Settings,
) -> Result<Towers, SetterError> {
    if shape.area() > Towers::MAX_SQUARES {
        return Err(SetterError::Impossible(format!(
            "the board has {} squares; the limit for towers is 256",
            shape.area()
        )));
    }
    let drafts =
        DRAFTS.into_iter().filter(|&(every, _)| every == 1 || shape.area() <= LARGEST_FILLED_BOARD);
    for every in drafts.flat_map(|(every, drafts)| std::iter::repeat_n(every, drafts)) {
        if let Some(draft) = draft(shape, every, clues, random)
            && is_unique(&Puzzle::new("", draft.clone()), &settings())?
        {
            return Ok(draft);
        }
    }
    let wanted = if clues > 0 { format!(" and {clues} clues") } else { String::new() };
    Err(SetterError::Impossible(format!(
        "no tower puzzle with one solution{wanted} was found on a {shape} board; try a squarer or larger one"
    )))
}

fn draft(shape: Shape, every: usize, clues: usize, random: &mut impl Rng) -> Option<Towers> {
    let longest = (shape.area() * 9 / 10).min(if shape.area() <= LARGEST_FILLED_BOARD {
        usize::MAX
    } else {
        SHORT_ROUTE.max(clues.saturating_mul(2))
    });
    let moves = random.random_range(longest * if every == 1 { 2 } else { 4 } / 5..=longest);
    let until = every * (random.random_range(moves / 4..=moves * (5 - every) / 5) / every);
    let k = every + random.random_range(1..=every + 1);
    let (heights, scores) = heights(moves, random)?;
    let route = route(shape, &heights, random)?;

    let mut shown = vec![Clue::Blank; shape.area()];
    let writes = (every..=until).step_by(every).chain((until + k..=moves).step_by(k));
    for at in writes.clone() {
        shown[shape.index(route[at])?] = Clue::Score(scores[at].try_into().ok()?);
    }
    let towers = route
        .iter()
        .zip(&heights)
        .filter(|&(_, &height)| height == Height::Tower)
        .map(|(&square, _)| square);
    let rows =
        |cells: &[_]| cells.chunks(shape.columns.into()).map(<[_]>::to_vec).collect::<Vec<_>>();
    let labels: Vec<_> = regions(shape, towers.collect(), random)?
        .chunks(shape.columns.into())
        .map(<[_]>::to_vec)
        .collect();
    let puzzle =
        Towers::new(&labels, &rows(&shown), route[0], Schedule::new(every, until), 0).ok()?;
    (puzzle.fitting_intervals()?.count() > 1 && writes.count() >= clues).then_some(puzzle)
}

/// A height and a score for the start and each move. The knight climbs only where it can soon
/// come down again, and ends on a tower.
fn heights(moves: usize, random: &mut impl Rng) -> Option<(Vec<Height>, Vec<u64>)> {
    let mut heights = vec![if random.random_ratio(1, 3) { Height::Tower } else { Height::Ground }];
    let mut scores = vec![0];
    for number in 1..=moves {
        let (from, score) = (heights[number - 1], scores[number - 1]);
        let can_return = || {
            let up = number as u64;
            let before = |down: u64| score * up + (up + 1..down).sum::<u64>();
            (up + 1..).take(LONGEST_STAY_ON_TOWERS).any(|down| before(down).is_multiple_of(down))
        };
        let to = match from {
            _ if number == moves => Height::Tower,
            Height::Tower if score.is_multiple_of(number as u64) => Height::Ground,
            Height::Ground if !(can_return() && random.random_ratio(2, 3)) => Height::Ground,
            _ => Height::Tower,
        };
        scores.push(score_after(score, number, from, to)?);
        heights.push(to);
    }
    let towers = heights.iter().filter(|&&height| height == Height::Tower).count();
    (moves / 6..=moves / 3 + 1).contains(&towers).then_some((heights, scores))
}

/// Prefers squares with few free neighbours, which keeps the route compact and so more often unique.
fn route(shape: Shape, heights: &[Height], random: &mut impl Rng) -> Option<Vec<Square>> {
    let offsets = [Leap::KNIGHT, Leap::new(0, 2)].map(|leap| Leap::offsets(&[leap]));
    let mut route = vec![shape.square(random.random_range(0..shape.area()))];
    for pair in heights.windows(2) {
        let free = |from, climbs: bool| {
            let targets =
                offsets[usize::from(climbs)].iter().filter_map(move |&by| shape.offset(from, by));
            targets.filter(|square| !route.contains(square))
        };
        let options = free(*route.last()?, pair[0] != pair[1]);
        let next = options.min_by_key(|&square| {
            free(square, false).count() as u32 * 2 + random.random_range(0..4)
        })?;
        route.push(next);
    }
    Some(route)
}

/// Grows a connected region round each tower, and names them in reading order.
fn regions(shape: Shape, towers: Vec<Square>, random: &mut impl Rng) -> Option<Vec<String>> {
    let mut owners = vec![None; shape.area()];
    let mut frontier = Vec::new();
    for (region, &tower) in towers.iter().enumerate() {
        owners[shape.index(tower)?] = Some(region);
        frontier.extend(shape.sides(tower).map(|side| (side, region)));
    }
    while let Some(&(square, region)) = frontier.choose(random) {
        frontier.retain(|&(other, _)| other != square);
        if let owner @ None = &mut owners[shape.index(square)?] {
            *owner = Some(region);
            frontier.extend(shape.sides(square).map(|side| (side, region)));
        }
    }
    let mut order = Vec::new();
    let mut label = |region| {
        let position = order.iter().position(|&known| known == region).unwrap_or(order.len());
        order.extend((position == order.len()).then_some(region));
        ('A'..='Z').nth(position).map(String::from)
    };
    owners.into_iter().map(|owner| label(owner?)).collect()
}
