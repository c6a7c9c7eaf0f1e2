//! The solvers for tower puzzles, such as Knight Moves 7. A knight moves on the ground and over one
//! tower in each region, with a score that it writes down on certain moves; the clues are those
//! scores.
//!
//! `reference` is plain backtracking, and `fast` is constraint propagation. The other files are
//! what they share.

mod board;
mod facts;
mod fast;
mod indices;
mod packed;
mod reference;
mod score;
#[cfg(test)]
mod testing;

pub(crate) use facts::{Fact, Search};
pub(crate) use fast::fast;
pub(crate) use packed::PackedRoute;
pub(crate) use reference::reference;
pub(crate) use score::score_after;

#[cfg(test)]
mod tests {
    use rand::seq::IndexedRandom;
    use rand::{Rng, SeedableRng};

    use super::testing::towers;
    use super::*;
    use crate::engine::testing::count_under;
    use crate::engine::{self, Options};
    use crate::puzzle::Route;

    fn holds(fact: Fact, route: &Route) -> bool {
        match fact {
            Fact::K(k) => route.k == Some(k.into()),
            Fact::Height(at, height) => route.heights.get(usize::from(at)) == Some(&height),
            Fact::At(at, square) => route.squares.get(usize::from(at)) == Some(&square),
        }
    }

    #[test]
    fn any_facts_select_the_routes_that_they_hold_of() {
        let puzzle = towers(
            "regions = ['AABB', 'AABB', 'CCDD', 'CCDD']
             clues = ['. . . .', '. . . .', '. . 1 .', '. . . .']
             start = [0, 1]
             schedule = { every = 1, until = 1 }",
        );
        let found =
            engine::solve(&*reference(&puzzle), None, &Options::default()).unwrap().solutions;
        let routes: Vec<_> = found.iter().map(|packed| packed.route(puzzle.shape())).collect();
        let mut random = rand_chacha::ChaCha8Rng::seed_from_u64(0);
        for _ in 0..200 {
            let route = routes.choose(&mut random).unwrap();
            let [a, b] = [(); 2].map(|()| random.random_range(1..route.squares.len()));
            let facts = [
                Fact::Height(0, route.heights[0]),
                Fact::At(a as u16, route.squares[a]),
                Fact::Height(b as u16, route.heights[b]),
            ];
            let agrees = |route: &&Route| facts.iter().all(|&fact| holds(fact, route));
            for search in [fast(&puzzle), reference(&puzzle)] {
                assert_eq!(
                    count_under(&*search, &facts),
                    routes.iter().filter(agrees).count(),
                    "{facts:?}"
                );
            }
        }
    }
}
