//! The search trees of tower puzzles.
//!
//! `reference` is a plain depth-first search. `fast` does the arithmetic first (`plan`), keeps a
//! bitboard of squares for each move (`chain`, `cover`), branches (`branch`, `order`), and finishes
//! with a bare walk (`endgame`). If only a few solutions are wanted, it also restarts (`hunt`).

mod beliefs;
mod branch;
mod chain;
mod cover;
mod endgame;
mod facts;
mod fast;
mod hunt;
mod indices;
mod map;
mod matching;
mod model;
mod order;
mod packed;
mod plan;
mod reference;
mod score;
#[cfg(test)]
mod testing;

pub(crate) use fast::fast;
pub(crate) use packed::PackedRoute;
pub(crate) use reference::reference;
pub(crate) use score::score_after;

#[cfg(test)]
mod tests {
    use rand::seq::IndexedRandom;
    use rand::{Rng, SeedableRng};

    use super::facts::Fact;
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
