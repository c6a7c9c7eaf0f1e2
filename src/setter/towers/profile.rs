//! A route's height profile: the height and score after each move, which do not depend on its squares.

use rand::Rng;

use crate::board::{Shape, Square};
use crate::puzzle::{Height, Towers};
use crate::solvers::towers::score_after;

/// Drawing a profile is cheap compared with finding a route for it.
const TRIES: usize = 32;

/// A height and a score for the start and for each move. It ends on a tower.
#[derive(Clone)]
pub(super) struct Profile {
    pub heights: Vec<Height>,
    pub scores: Vec<u64>,
}

impl Profile {
    /// With exactly so many `towers`, or else with one for every three to six moves.
    pub fn random(moves: usize, towers: Option<usize>, random: &mut impl Rng) -> Option<Self> {
        let fair = moves / 6..=Towers::MAX_REGIONS.min(moves / 3 + 1);
        let wanted = towers.map_or(fair, |towers| towers..=towers);
        let mut profiles =
            (0..TRIES).filter_map(|_| Self::random_walk(moves, *wanted.end(), random));
        profiles.find(|profile| wanted.contains(&profile.towers()))
    }

    /// The knight climbs only where it can soon come down again.
    fn random_walk(moves: usize, max_towers: usize, random: &mut impl Rng) -> Option<Self> {
        let longest_stay = random.random_range(2..=4.max(max_towers / 3));
        let eagerness = random.random_range(0.2..1.0);
        let start = if random.random_ratio(1, 3) { Height::Tower } else { Height::Ground };
        let mut profile = Self { heights: vec![start], scores: vec![0] };
        for number in 1..=moves {
            let from = profile.heights[number - 1];
            let score = profile.scores[number - 1];
            let up = number as u64;
            let before = |down: u64| score * up + (up + 1..down).sum::<u64>();
            let can_return =
                || (up + 1..).take(longest_stay).any(|it| before(it).is_multiple_of(it));
            let to = match from {
                _ if number == moves => Height::Tower,
                Height::Tower if score.is_multiple_of(up) => Height::Ground,
                Height::Ground if !(can_return() && random.random_bool(eagerness)) => from,
                _ => Height::Tower,
            };
            profile.step(to)?;
        }
        Some(profile)
    }

    /// The profile of a route that the user gave. `Err` says which rule it breaks.
    pub fn along(route: &[Square], shape: Shape) -> Result<Self, String> {
        for (number, &square) in route.iter().enumerate() {
            if shape.index(square).is_none() {
                return Err(format!("move {number}: {square} is off the {shape} board"));
            } else if route[..number].contains(&square) {
                return Err(format!("move {number}: {square} is visited twice"));
            }
        }
        if route.len() < 2 {
            return Err("a route needs at least one move".to_owned());
        }
        let changes_height = |(pair, number): (&[Square], usize)| {
            let (from, to) = (pair[0], pair[1]);
            match (from.row.abs_diff(to.row), from.column.abs_diff(to.column)) {
                (1, 2) | (2, 1) => Ok(false),
                (0, 2) | (2, 0) => Ok(true),
                _ => Err(format!(
                    "move {number}: {from} to {to} is neither a knight's move nor two squares in a straight line"
                )),
            }
        };
        let changes: Vec<_> =
            route.windows(2).zip(1..).map(changes_height).collect::<Result<_, _>>()?;
        let next = |height: Height, &changes: &bool| if changes { height.other() } else { height };
        let mut height = changes.iter().fold(Height::Tower, next);
        let mut profile = Self { heights: vec![height], scores: vec![0] };
        for (changes, number) in changes.iter().zip(1..) {
            height = next(height, changes);
            profile.step(height).ok_or_else(|| {
                let score = profile.scores[number - 1];
                format!(
                    "move {number} leads down, since the route must end on a tower, but the score {score} is not divisible by {number}"
                )
            })?;
        }
        match profile.towers() {
            ..=Towers::MAX_REGIONS => Ok(profile),
            towers => Err(format!("the route visits {towers} towers; the limit is 64")),
        }
    }

    fn step(&mut self, to: Height) -> Option<()> {
        let from = *self.heights.last()?;
        let score = *self.scores.last()?;
        self.scores.push(score_after(score, self.heights.len(), from, to)?);
        self.heights.push(to);
        Some(())
    }

    fn towers(&self) -> usize {
        self.heights.iter().filter(|&&height| height == Height::Tower).count()
    }
}
