//! What to branch on: the placement with the most activity in recent conflicts, and the fewest
//! rivals.

use super::model::{Literal, Values, Variable};
use super::state::State;
use crate::board::Bits;
use crate::instance::{Assumption, Number, Vertex};

/// Each conflict counts this much more than the one before.
const RECENCY: f32 = 1.1;
/// Rivals are counted up to this many.
const MOST_RIVALS: usize = 6;

/// "This number is on this vertex", or its negation.
#[derive(Clone, Copy)]
pub(super) struct Decision {
    vertex: Vertex,
    number: Number,
    holds: bool,
}

impl Decision {
    pub fn literal<const W: usize>(self) -> Literal<W> {
        let values = Bits::single(self.number) ^ Bits::FULL.when(!self.holds);
        Literal { variable: self.vertex.into(), values }
    }

    pub fn assumption(self) -> Assumption {
        Assumption::At(self.number, self.vertex, self.holds)
    }

    /// Placements of which exactly one holds: the vertex's numbers, or the number's vertices.
    pub fn with_rivals<const W: usize>(self, state: &State<W>) -> Vec<Self> {
        let by_vertex =
            state.numbers(self.vertex).into_iter().map(|number| Self { number, ..self });
        let vertices = state.model.candidates[self.number].into_iter();
        let by_number = vertices.filter(|&vertex| state.numbers(vertex).contains(self.number));
        let by_number = by_number.map(|vertex| Self { vertex, ..self });
        std::cmp::min_by_key(by_vertex.collect(), by_number.collect(), Vec::len)
    }

    pub fn negated(self) -> Self {
        Self { holds: !self.holds, ..self }
    }
}

#[derive(Clone)]
pub(super) struct Order {
    /// By vertex, then by number.
    activity: Vec<f32>,
    /// Each vertex's highest activity.
    peaks: Vec<f32>,
    /// Grows with each conflict, so that older ones count for less.
    bump: f32,
}

impl Order {
    pub fn new(vertices: usize) -> Self {
        Self { activity: vec![1.0; vertices * vertices], peaks: vec![1.0; vertices], bump: 1.0 }
    }

    /// Notes that these values of a variable took part in a conflict.
    pub fn bump<const W: usize>(&mut self, variable: Variable, values: Values<W>, weight: f32) {
        let row = variable.index() * self.peaks.len();
        let Some(peak) = self.peaks.get_mut(variable.index()) else { return };
        for number in values {
            let activity = &mut self.activity[row + number.index()];
            *activity += self.bump * weight;
            *peak = peak.max(*activity);
        }
    }

    pub fn decay(&mut self) {
        self.bump *= RECENCY;
        if self.bump > 1e20 {
            let activities = self.activity.iter_mut().chain(&mut self.peaks);
            activities.for_each(|activity| *activity = (*activity / self.bump).max(1e-20));
            self.bump = 1.0;
        }
    }
}

/// `None` if every vertex has its number.
#[cfg_attr(
    not(debug_assertions),
    multiversion::multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"))
)]
pub(super) fn choose<const W: usize>(order: &Order, state: &State<W>) -> Option<Decision> {
    let domains = &state.domains.raw[..order.peaks.len()];
    // Entry `i` holds the numbers with more than `i` vertices.
    let mut crowded = [Values::<W>::EMPTY; MOST_RIVALS];
    for &numbers in domains {
        for vertices in (1..MOST_RIVALS).rev() {
            crowded[vertices] |= crowded[vertices - 1] & numbers;
        }
        crowded[0] |= numbers;
    }
    let (mut best, mut best_score) = (None, 0.0);
    for (row, &numbers) in domains.iter().enumerate() {
        // There are always at least two rivals.
        if order.peaks[row] / 4.0 <= best_score || !numbers.has_several() {
            continue;
        }
        let most = numbers.len().min(MOST_RIVALS);
        for rivals in 2..=most {
            let with_more = if rivals < most { crowded[rivals] } else { Bits::EMPTY };
            for number in (numbers & crowded[rivals - 1]) - with_more {
                let score =
                    order.activity[row * domains.len() + number.index()] / (rivals * rivals) as f32;
                if score > best_score {
                    best = Some(Decision { vertex: Vertex::new(row), number, holds: true });
                    best_score = score;
                }
            }
        }
    }
    best
}
