//! Estimates by belief propagation how likely each open move is to land on each of its squares.
//!
//! Between fixed moves, the ways to walk are counted exactly, forwards and backwards. The rules
//! that tie these stretches together (one move to a square, one tower to a region) act through
//! messages, which weigh a square down by how much the other moves want it. The messages are kept
//! from node to node, so a few rounds are enough.

use std::ops::Range;

use super::model::Model;
use super::options::{FIRST_ROUNDS, LATER_ROUNDS, UPDATES_PER_NODE};
use super::propagate::chain::Chain;
use super::propagate::cover::later_towers;
use crate::puzzle::Towers;
use crate::solvers::towers::indices::{Domains, Move, Regions, SquareId};

/// The odds of what the rules forbid. They are not 0, so that nothing is divided by that.
const EPSILON: f64 = 1e-6;

/// A move on one of its squares.
#[derive(Clone, Copy)]
struct Candidate {
    square: SquareId,
    region: usize,
    /// The product of its messages.
    weight: f64,
    /// The weight of the ways to come here, and of the ways to go on.
    forward: f64,
    backward: f64,
    marginal: f64,
}

/// An open move.
struct Layer {
    at: Move,
    is_unassigned: bool,
    candidates: Range<usize>,
    /// Empty if the move before is fixed.
    links: Range<usize>,
}

/// Squares or regions: places that hold one move at most.
#[derive(Default)]
struct Places {
    /// By move and place: how much room the other moves leave.
    messages: Vec<f64>,
    /// By place: the odds that it stays empty, plus those of each move that wants it.
    totals: Vec<f64>,
    /// A place in `messages` and in `totals`, and the odds that the move wants it.
    claims: Vec<(usize, usize, f64)>,
    vacancies: Vec<f64>,
}

#[derive(Default)]
pub(super) struct Marginals {
    layers: Vec<Layer>,
    candidates: Vec<Candidate>,
    /// Candidates of successive moves that are a move apart.
    links: Vec<(u32, u32)>,
    squares: Places,
    regions: Places,
}

impl Marginals {
    /// Returns its cost in nodes. The chain must be propagated.
    pub fn update<const W: usize>(
        &mut self,
        model: &Model<W>,
        chain: &Chain<W>,
        squares: &Domains<W>,
    ) -> u64 {
        let board = model.board;
        let later = later_towers(model, chain, squares);
        let rounds = if self.layers.is_empty() { FIRST_ROUNDS } else { LATER_ROUNDS };
        let must_visit = board.clues.when(chain.end.at >= model.timetable.last_write);
        let area = board.puzzle.shape().area();
        let may_stay_empty = (0..area).map(|square| !must_visit.contains(SquareId::new(square)));
        self.squares.reset(squares.len(), may_stay_empty);
        self.regions.reset(squares.len(), board.regions.iter().map(|region| region.meets(later)));
        self.layers.clear();
        self.candidates.clear();
        self.links.clear();
        // The latest candidate on each square.
        let mut latest = [0; Towers::MAX_SQUARES];
        for at in chain.open {
            let first = self.candidates.len();
            let first_link = self.links.len();
            let before = squares[at - 1].when(chain.open.contains(at - 1));
            let climbs = usize::from(chain.height(at) != chain.height(at - 1));
            for square in squares[at] {
                for from in board.info(square).moves[climbs] & before {
                    self.links.push((latest[from.index()], self.candidates.len() as u32));
                }
                let region = board.puzzle.regions()[square.index()];
                let [weight, forward, backward, marginal] = [0.0; _];
                self.candidates.push(Candidate {
                    square,
                    region,
                    weight,
                    forward,
                    backward,
                    marginal,
                });
            }
            for (candidate, index) in self.candidates[first..].iter().zip(first as u32..) {
                latest[candidate.square.index()] = index;
            }
            let candidates = first..self.candidates.len();
            let links = first_link..self.links.len();
            let is_unassigned = chain.unassigned.contains(at);
            self.layers.push(Layer { at, is_unassigned, candidates, links });
        }
        for _ in 0..rounds {
            self.count_forwards();
            self.count_backwards();
            self.send_messages();
        }
        (rounds * (self.candidates.len() * 4 + self.links.len()) / UPDATES_PER_NODE) as u64
    }

    /// The most nearly certain move, and the marginal of each of its squares.
    pub fn most_certain(&self) -> (Move, impl Iterator<Item = (SquareId, f64)>) {
        let candidates = |layer: &Layer| self.candidates[layer.candidates.clone()].iter();
        let certainty = |layer| candidates(layer).map(|it| it.marginal * it.marginal).sum::<f64>();
        let ranked = self.layers.iter().map(|layer| (certainty(layer), layer));
        let (_, layer) = ranked.max_by(|a, b| a.0.total_cmp(&b.0)).expect("a move is open");
        (layer.at, candidates(layer).map(|it| (it.square, it.marginal)))
    }

    fn count_forwards(&mut self) {
        for layer in &self.layers {
            for it in &mut self.candidates[layer.candidates.clone()] {
                it.weight = self.squares.message(layer.at, it.square.index());
                if layer.is_unassigned {
                    it.weight *= self.regions.message(layer.at, it.region);
                }
                (it.forward, it.backward) = (f64::from(layer.links.is_empty()), 0.0);
            }
            for &(from, to) in &self.links[layer.links.clone()] {
                self.candidates[to as usize].forward += self.candidates[from as usize].forward;
            }
            let candidates = &mut self.candidates[layer.candidates.clone()];
            let scale = 1.0 / candidates.iter().map(|it| it.forward * it.weight).sum::<f64>();
            candidates
                .iter_mut()
                .for_each(|it| it.forward = it.forward * it.weight * scale + f64::MIN_POSITIVE);
        }
    }

    fn count_backwards(&mut self) {
        let mut ends_stretch = true;
        for layer in self.layers.iter().rev() {
            let candidates = &mut self.candidates[layer.candidates.clone()];
            candidates.iter_mut().for_each(|it| it.backward += f64::from(ends_stretch));
            let scale = 1.0 / candidates.iter().map(|it| it.forward * it.backward).sum::<f64>();
            for it in candidates {
                it.backward *= scale;
                it.marginal = it.forward * it.backward;
            }
            for &(from, to) in &self.links[layer.links.clone()] {
                let Candidate { backward, weight, .. } = self.candidates[to as usize];
                self.candidates[from as usize].backward += backward * weight;
            }
            ends_stretch = layer.links.is_empty();
        }
    }

    fn send_messages(&mut self) {
        for layer in &self.layers {
            let candidates = &self.candidates[layer.candidates.clone()];
            for it in candidates {
                self.squares.claim(layer.at, it.square.index(), it.marginal);
            }
            if layer.is_unassigned {
                let mut marginals = [0.0; Towers::MAX_REGIONS];
                let mut regions = Regions::EMPTY;
                for it in candidates {
                    marginals[it.region] += it.marginal;
                    regions.insert(it.region);
                }
                for region in regions {
                    self.regions.claim(layer.at, region, marginals[region]);
                }
            }
        }
        self.squares.update_messages();
        self.regions.update_messages();
    }
}

impl Places {
    fn reset(&mut self, moves: usize, may_stay_empty: impl Iterator<Item = bool>) {
        self.vacancies.clear();
        self.vacancies.extend(may_stay_empty.map(|may| if may { 1.0 } else { EPSILON }));
        self.totals.clone_from(&self.vacancies);
        self.messages.resize(moves * self.vacancies.len(), 1.0);
    }

    fn message(&self, at: Move, place: usize) -> f64 {
        self.messages[at.index() * self.vacancies.len() + place]
    }

    /// Move `at` is here with this marginal, which the last message has already weighed.
    fn claim(&mut self, at: Move, place: usize, marginal: f64) {
        let index = at.index() * self.vacancies.len() + place;
        let odds = marginal / ((1.0 - marginal + EPSILON) * self.messages[index]);
        self.totals[place] += odds;
        self.claims.push((index, place, odds));
    }

    fn update_messages(&mut self) {
        for (index, place, odds) in self.claims.drain(..) {
            let others = (self.totals[place] - odds).clamp(self.vacancies[place], 1.0 / EPSILON);
            // Geometric damping of 0.5 prevents oscillation.
            self.messages[index] = (self.messages[index] / others).sqrt();
        }
        self.totals.clone_from(&self.vacancies);
    }
}
