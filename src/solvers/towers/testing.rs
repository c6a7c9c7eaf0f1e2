//! Puzzles for the searches' own tests.

use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};

use super::score::score_after;
use crate::board::{Leap, Shape};
use crate::format::{Hints, parse_puzzle};
use crate::puzzle::{Clue, Height, Rules, Schedule, Towers};

pub fn towers(text: &str) -> Towers {
    match parse_puzzle(text, &Hints::default()).unwrap().rules {
        Rules::Towers(towers) => towers,
        Rules::Tour(_) => panic!("not a tower puzzle"),
    }
}

/// A puzzle made from a random route, often with a long way to go after its last clue.
pub fn random_towers(seed: u64) -> Option<Towers> {
    let random = &mut rand_chacha::ChaCha8Rng::seed_from_u64(seed);
    let shape = *[Shape::new(4, 5), Shape::new(3, 7), Shape::new(2, 16)].choose(random)?;
    let start = shape.square(random.random_range(0..shape.area()));
    let mut walk = vec![(start, *Height::BOTH.choose(random)?, 0)];
    for number in 1..random.random_range(6..22) {
        let (from, height, score) = walk[number - 1];
        let mut options = Vec::new();
        for (leap, to) in [(Leap::KNIGHT, height), (Leap::new(0, 2), height.other())] {
            let Some(score) = score_after(score, number, height, to) else { continue };
            let near = Leap::offsets(&[leap]).into_iter().filter_map(|by| shape.offset(from, by));
            let free = near.filter(|&square| walk.iter().all(|earlier| earlier.0 != square));
            options.extend(free.map(|square| (square, to, score)));
        }
        let Some(&next) = options.choose(random) else { break };
        walk.push(next);
    }
    walk.truncate(walk.iter().rposition(|landing| landing.1 == Height::Tower)? + 1);

    let high: Vec<_> = walk.iter().filter(|landing| landing.1 == Height::Tower).collect();
    let label = |square| {
        let own = high.iter().position(|tower| tower.0 == square);
        own.unwrap_or_else(|| random.random_range(0..high.len())).to_string()
    };
    let labels: Vec<_> = shape.squares().map(label).collect();

    let every = random.random_range(1..4);
    let until = every * random.random_range(0..4);
    let k = every + random.random_range(1..16);
    let mut clues = vec![Clue::Blank; shape.area()];
    let mut erased = 0;
    for at in (every..=until).step_by(every).chain((until + k..walk.len()).step_by(k)) {
        let &(square, _, score) = walk.get(at)?;
        match random.random_range(0..6) {
            0 => erased += 1,
            1 => clues[shape.index(square)?] = Clue::Unknown,
            _ => clues[shape.index(square)?] = Clue::Score(score as u32),
        }
    }
    let labels: Vec<_> = labels.chunks(shape.columns.into()).map(<[_]>::to_vec).collect();
    let clues: Vec<_> = clues.chunks(shape.columns.into()).map(<[_]>::to_vec).collect();
    Towers::new(&labels, &clues, start, Schedule::new(every, until), erased).ok()
}
