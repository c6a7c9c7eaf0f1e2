//! The bitboard kernel's search tree: each node branches on whether a number is on a cell. It
//! chooses by dom/wdeg (Boussemart et al., 2004): the most recent failures for each remaining
//! option.

use super::domains::{Domains, Wipeout};
use super::steps::{Cell, Steps};
use crate::board::{Bits, Member};
use crate::solvers::tours::instance::{Assumption, Instance, Number};
use crate::solvers::tours::kernel::{Context, Kernel, Leftovers, declined, report};
use crate::solvers::tours::options::{CELL_PREFERENCE, FAILURE_GROWTH, NUMBER_FAILURE_WEIGHTS};

pub(super) struct Bitboard<const W: usize, S> {
    pub steps: S,
    pub max_idle: u64,
}

struct Search<'s, 'a> {
    instance: &'s Instance,
    /// Recent failures of each number and each cell, and what the next one counts.
    number_weights: [f32; 128],
    cell_weights: [f32; 128],
    bump: f32,
    decisions: Vec<Assumption>,
    idle_nodes: u64,
    max_idle: u64,
    /// Whether anything was reported or handed back.
    has_results: bool,
    leftovers: Leftovers,
    cx: &'s mut Context<'a>,
}

impl<const W: usize, S: Steps<W>> Kernel for Bitboard<W, S> {
    fn search(&self, instance: &Instance, assumed: &[Assumption], cx: &mut Context) -> Leftovers {
        // A subproblem that inherits learnt clauses goes straight to CDCL.
        let domains = (!cx.has_inheritance()).then(|| Domains::new(instance, assumed));
        let Some(mut domains) = domains.flatten() else { return declined() };
        let mut search = Search {
            instance,
            number_weights: [1.0; 128],
            cell_weights: [1.0; 128],
            bump: 1.0,
            decisions: Vec::new(),
            idle_nodes: 0,
            max_idle: self.max_idle,
            has_results: false,
            leftovers: Vec::new(),
            cx,
        };
        descend(&mut search, &self.steps, &mut domains);
        // The CDCL solver does better on the whole than on the pieces of a search that got nowhere.
        if search.has_results || search.leftovers.is_empty() {
            search.leftovers
        } else {
            declined()
        }
    }
}

#[cfg_attr(
    not(debug_assertions),
    multiversion::multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"))
)]
fn descend<const W: usize, S: Steps<W>>(search: &mut Search, steps: &S, domains: &mut Domains<W>) {
    let instance = search.instance;
    let depth = search.decisions.len();
    let mark = search.cx.enter();
    let square = |cell: Cell| instance.graph.shape.square(cell.index());
    loop {
        search.idle_nodes += 1;
        if let Err(wipeout) = domains.propagate(steps) {
            search.bump_weights(wipeout);
            break;
        }
        let Some((number, cell)) = search.choose(domains) else {
            let cell = |number| domains.of(number).first().expect("a placed number has its cell");
            report(instance, search.cx, || instance.numbers().map(cell).map(square).collect());
            (search.idle_nodes, search.has_results) = (0, true);
            break;
        };
        let vertex = instance.graph.vertex(square(cell)).expect("no number may be on a hole");
        search.decisions.push(Assumption::At(number, vertex, true));
        if search.may_enter(mark) {
            let mut child = domains.clone();
            child.narrow(number, Bits::single(cell));
            descend(search, steps, &mut child);
        }
        search.decisions.pop();
        search.decisions.push(Assumption::At(number, vertex, false));
        if !search.may_enter(mark) {
            break;
        }
        search.cx.enter();
        domains.narrow(number, Bits::FULL - Bits::single(cell));
    }
    search.decisions.truncate(depth);
}

impl Search<'_, '_> {
    /// Whether to enter the branch that the decisions lead to. If not, it is set aside.
    fn may_enter(&mut self, mark: u64) -> bool {
        if self.idle_nodes >= self.max_idle {
            self.leftovers.push(self.decisions.clone());
        } else if self.cx.must_hand_back(mark) {
            self.cx.hand_back(self.instance.facts(&self.decisions));
            self.has_results = true;
        } else {
            return true;
        }
        false
    }

    fn bump_weights(&mut self, wipeout: Wipeout) {
        match wipeout {
            Wipeout::Number(number) => {
                for (offset, share) in (-1..).zip(NUMBER_FAILURE_WEIGHTS) {
                    let weight =
                        self.number_weights.get_mut(number.index().wrapping_add_signed(offset));
                    weight.into_iter().for_each(|weight| *weight += share * self.bump);
                }
            }
            Wipeout::Cell(cell) => self.cell_weights[cell.index()] += self.bump,
        }
        self.bump *= FAILURE_GROWTH;
        if self.bump > 1e20 {
            let weights = self.number_weights.iter_mut().chain(&mut self.cell_weights);
            weights.for_each(|weight| *weight = *weight / 1e20 + 1e-10);
            self.bump /= 1e20;
        }
    }

    /// `None` if every number is placed.
    #[inline(always)]
    fn choose<const W: usize>(&self, domains: &Domains<W>) -> Option<(Number, Cell)> {
        let [mut once, mut twice, mut thrice, mut more] = [Bits::EMPTY; 4];
        let (number, score) = best(domains.open, |number| {
            let cells = domains.of(number);
            (more, thrice, twice, once) =
                (more | thrice & cells, thrice | twice & cells, twice | once & cells, once | cells);
            self.number_weights[number.index()] / cells.len() as f32
        })?;
        let weight = |cell: Cell| self.cell_weights[cell.index()];
        let options = |cell| if thrice.contains(cell) { 3.0 } else { 2.0 };
        let choice =
            match best(domains.free - more, |it| CELL_PREFERENCE * weight(it) / options(it)) {
                Some((cell, cell_score)) if cell_score > score => {
                    let weight = |number: Number| match domains.of(number).contains(cell) {
                        true => self.number_weights[number.index()],
                        false => 0.0,
                    };
                    best(domains.open, weight).map(|(number, _)| (number, cell))
                }
                _ => best(domains.of(number), weight).map(|(cell, _)| (number, cell)),
            };
        Some(choice.expect("after propagation, every open number and free cell has an option"))
    }
}

/// The first member with the highest positive score.
#[inline(always)]
fn best<const W: usize, T: Member>(
    members: Bits<W, T>,
    mut score: impl FnMut(T) -> f32,
) -> Option<(T, f32)> {
    let mut best = (T::from_bit(0), 0.0);
    for member in members {
        let score = score(member);
        if score > best.1 {
            best = (member, score);
        }
    }
    (best.1 > 0.0).then_some(best)
}
