//! Builds a route for a height profile by backtracking, one leg (from a write to the next) at a time.
//!
//! A leg that is the only way to its end over the free squares is forced once the earlier legs are, so
//! a route of such legs is likely to be unique. On a small board, later legs block most alternatives
//! too, and any leg will do.

use rand::Rng;

use super::MAX_SMALL_BOARD_AREA;
use crate::board::{Leap, Shape, Square};
use crate::puzzle::{Height, Towers};

/// Steps to spend on a route, for each of its moves, before another profile is tried.
const STEPS_PER_MOVE: usize = 4000;
/// How many ends of a leg are tried before the leg before it is changed.
const CHOICES: usize = 3;

pub(super) struct RouteSpec<'a> {
    pub shape: Shape,
    /// The puzzle whose start and regions the route must keep to.
    pub like: Option<&'a Towers>,
    /// The moves that end a leg.
    pub writes: &'a [usize],
}

struct RouteBuilder<'a> {
    spec: &'a RouteSpec<'a>,
    heights: &'a [Height],
    /// From each square: the knight's moves, and the straight ones that change height.
    targets: Vec<[Vec<usize>; 2]>,
    route: Vec<usize>,
    is_free: Vec<bool>,
    has_tower: Vec<bool>,
    steps_left: usize,
}

/// The ways for a leg to end on one square.
#[derive(Clone, Default)]
struct Arrivals {
    count: usize,
    first: Vec<usize>,
}

impl RouteSpec<'_> {
    pub fn route(
        &self,
        heights: &[Height],
        steps_left: &mut usize,
        random: &mut impl Rng,
    ) -> Option<Vec<Square>> {
        let shape = self.shape;
        let steps = (STEPS_PER_MOVE * heights.len()).min(*steps_left);
        let offsets = [Leap::KNIGHT, Leap::new(0, 2)].map(|leap| Leap::offsets(&[leap]));
        let targets = |from| {
            let target = |&by| shape.index(shape.offset(from, by)?);
            offsets.each_ref().map(|offsets| offsets.iter().filter_map(target).collect())
        };
        let mut builder = RouteBuilder {
            spec: self,
            heights,
            targets: shape.squares().map(targets).collect(),
            route: Vec::new(),
            is_free: vec![true; shape.area()],
            has_tower: vec![false; Towers::MAX_REGIONS],
            steps_left: steps,
        };
        builder.enter(self.like.map_or(random.random_range(0..shape.area()), Towers::start_index));
        let is_complete = builder.add_legs(self.writes, random);
        *steps_left -= steps - builder.steps_left;
        is_complete.then(|| builder.route.iter().map(|&index| shape.square(index)).collect())
    }
}

impl RouteBuilder<'_> {
    fn add_legs(&mut self, writes: &[usize], random: &mut impl Rng) -> bool {
        let Some((&write, later)) = writes.split_first() else { return true };
        let mut ends = vec![Arrivals::default(); self.is_free.len()];
        self.walk(self.route.len(), write, &mut ends);
        let most = if self.is_free.len() > MAX_SMALL_BOARD_AREA { 1 } else { usize::MAX };
        let mut legs = Vec::new();
        for Arrivals { count, first } in ends.iter().filter(|it| (1..=most).contains(&it.count)) {
            // As Warnsdorff's rule does, take the squares that are hardest to come back to.
            let ways_on = |&at: &usize| self.targets[at][0].iter().filter(|&&to| self.is_free[to]);
            let openness = first.iter().flat_map(ways_on).count();
            legs.push((8 * count + openness + random.random_range(0..2 * first.len()), first));
        }
        legs.sort_unstable();
        legs.into_iter().take(CHOICES).any(|(_, leg)| {
            leg.iter().for_each(|&square| self.enter(square));
            let is_complete = self.steps_left > 0 && self.add_legs(later, random);
            (0..if is_complete { 0 } else { leg.len() }).for_each(|_| self.retreat());
            is_complete
        })
    }

    /// Tries every way to make the moves from `first` to `last`.
    fn walk(&mut self, first: usize, last: usize, ends: &mut [Arrivals]) {
        let number = self.route.len();
        let from = self.route[self.route.len() - 1];
        if number > last {
            if ends[from].count == 0 {
                ends[from].first = self.route[first..].to_vec();
            }
            ends[from].count += 1;
            return;
        }
        let changes_height = usize::from(self.heights[number - 1] != self.heights[number]);
        for index in 0..self.targets[from][changes_height].len() {
            let to = self.targets[from][changes_height][index];
            let is_second_tower =
                self.tower_region(number, to).is_some_and(|it| self.has_tower[it]);
            if self.is_free[to] && !is_second_tower && self.steps_left > 0 {
                self.steps_left -= 1;
                self.enter(to);
                self.walk(first, last, ends);
                self.retreat();
            }
        }
    }

    /// The region that gets its tower if this move lands on `square`, where regions are known.
    fn tower_region(&self, number: usize, square: usize) -> Option<usize> {
        let like = self.spec.like.filter(|_| self.heights[number] == Height::Tower)?;
        Some(like.regions()[square])
    }

    fn enter(&mut self, square: usize) {
        self.mark(self.route.len(), square, true);
        self.route.push(square);
    }

    fn retreat(&mut self) {
        let square = self.route.pop().expect("the start is never taken back");
        self.mark(self.route.len(), square, false);
    }

    fn mark(&mut self, number: usize, square: usize, is_visited: bool) {
        self.is_free[square] = !is_visited;
        if let Some(region) = self.tower_region(number, square) {
            self.has_tower[region] = is_visited;
        }
    }
}
