//! What to branch on: the placement that took part in the most recent dead ends, and has the
//! fewest rivals.

use super::state::State;
use crate::board::Bits;

/// Each dead end counts this much more than the one before.
const RECENCY: f32 = 1.1;
/// Rivals are counted up to this many.
const MOST_RIVALS: usize = 6;

/// "This number is on this square", or its opposite.
#[derive(Clone, Copy)]
pub(super) struct Choice {
    pub square: usize,
    pub number: usize,
    pub holds: bool,
}

impl Choice {
    /// The numbers that it leaves to its square.
    pub fn numbers<const W: usize>(self) -> Bits<W> {
        Bits::single(self.number) ^ Bits::FULL.when(!self.holds)
    }

    /// Placements of which exactly one holds: the square's numbers, or the number's squares.
    pub fn with_rivals<const W: usize>(self, state: &State<W>) -> Vec<Self> {
        let by_square =
            state.domains[self.square].into_iter().map(|number| Self { number, ..self });
        let homes = state.model.homes[self.number]
            .into_iter()
            .filter(|&square| state.domains[square].contains(self.number));
        std::cmp::min_by_key(
            by_square.collect(),
            homes.map(|square| Self { square, ..self }).collect(),
            Vec::len,
        )
    }

    pub fn opposite(self) -> Self {
        Self { holds: !self.holds, ..self }
    }
}

#[derive(Clone)]
pub(super) struct Order {
    squares: usize,
    /// By square, then by number.
    activity: Vec<f32>,
    /// Each square's highest activity.
    peaks: Vec<f32>,
    /// Grows with each dead end, so that older ones count for less.
    bump: f32,
}

impl Order {
    pub fn new(squares: usize) -> Self {
        Self {
            squares,
            activity: vec![1.0; squares * squares],
            peaks: vec![1.0; squares],
            bump: 1.0,
        }
    }

    /// Notes that these values of a variable took part in a dead end.
    #[inline(always)]
    pub fn bump<const W: usize>(&mut self, variable: usize, values: Bits<W>, weight: f32) {
        let Some(peak) = self.peaks.get_mut(variable) else { return };
        for number in values {
            let activity = &mut self.activity[variable * self.squares + number];
            *activity += self.bump * weight;
            *peak = peak.max(*activity);
        }
    }

    pub fn age(&mut self) {
        self.bump *= RECENCY;
        if self.bump > 1e20 {
            self.activity
                .iter_mut()
                .chain(&mut self.peaks)
                .for_each(|activity| *activity = (*activity / self.bump).max(1e-20));
            self.bump = 1.0;
        }
    }

    /// `None` if every square has its number.
    #[inline(always)]
    pub fn choose<const W: usize>(&self, state: &State<W>) -> Option<Choice> {
        let domains = &state.domains[..self.squares];
        // Entry `i` holds the numbers with more than `i` homes.
        let mut crowded = [Bits::<W>::EMPTY; MOST_RIVALS];
        for &numbers in domains {
            for homes in (1..MOST_RIVALS).rev() {
                crowded[homes] |= crowded[homes - 1] & numbers;
            }
            crowded[0] |= numbers;
        }
        let (mut best, mut best_score) = (None, 0.0);
        for (square, &numbers) in domains.iter().enumerate() {
            // There are always at least two rivals.
            if self.peaks[square] / 4.0 <= best_score || !numbers.has_several() {
                continue;
            }
            let most = numbers.len().min(MOST_RIVALS);
            for rivals in 2..=most {
                let with_more = if rivals < most { crowded[rivals] } else { Bits::EMPTY };
                for number in (numbers & crowded[rivals - 1]) - with_more {
                    let score =
                        self.activity[square * self.squares + number] / (rivals * rivals) as f32;
                    if score > best_score {
                        (best, best_score) = (Some(Choice { square, number, holds: true }), score);
                    }
                }
            }
        }
        best
    }
}
