//! The bare walk that finishes a nearly settled route. It prunes less than propagation, but a
//! node costs a few nanoseconds.

use super::chain::{Chain, Setting};
use super::plan::State;
use super::{Fact, Trail};
use crate::board::Bits;
use crate::engine::Context;
use crate::puzzle::{Height, Towers};

/// A move to be made.
#[derive(Clone, Copy)]
struct Leg<const W: usize> {
    squares: Bits<W>,
    at: u8,
    height: Height,
    climbs: bool,
    writes: bool,
}

/// What the moves so far have used up.
#[derive(Clone, Copy)]
struct Used<const W: usize> {
    squares: Bits<W>,
    regions: Bits<W>,
    /// How many more writes may miss the clues.
    erased_left: usize,
}

/// Buffers that one endgame leaves for the next.
pub(super) struct Endgame<const W: usize> {
    /// The runs of open moves.
    gaps: Vec<std::ops::Range<usize>>,
    legs: Vec<Leg<W>>,
    route: [u8; Towers::MAX_SQUARES],
}

struct Walk<'s, 'a, const W: usize> {
    setting: &'s Setting<'s, W>,
    chain: &'s Chain<W>,
    /// The chain's open moves, in the order they are made. The plan's moves follow them.
    legs: &'s [Leg<W>],
    route: &'s mut [u8; Towers::MAX_SQUARES],
    facts: &'s [Fact],
    cx: &'s mut Context<'a, Fact, Trail>,
}

impl<const W: usize> Endgame<W> {
    pub fn new() -> Self {
        Self { gaps: Vec::new(), legs: Vec::new(), route: [0; Towers::MAX_SQUARES] }
    }

    /// Finds every solution of a propagated chain. Any moves after the chain follow the plan
    /// unchecked, so it must know its scores.
    #[inline(always)]
    pub fn play(
        &mut self,
        setting: &Setting<W>,
        chain: &Chain<W>,
        squares: &[Bits<W>],
        facts: &[Fact],
        mark: u64,
        cx: &mut Context<Fact, Trail>,
    ) {
        for (landing, squares) in self.route.iter_mut().zip(&squares[..=chain.last]) {
            *landing = squares.first().unwrap_or(0) as u8;
        }
        // Short gaps have the fewest ways through, so they go first. One with a free end goes last.
        self.gaps.clear();
        for first in chain.open - chain.open.raised(1) {
            let length = (Bits::FULL - chain.open.lowered(first)).first().unwrap_or(0);
            self.gaps.push(first..first + length);
        }
        self.gaps.sort_unstable_by_key(|gap| (gap.end > chain.last, gap.len(), gap.start));
        self.legs.clear();
        for at in self.gaps.iter().cloned().flatten() {
            let (height, writes) = (chain.height(at), setting.writes.contains(at));
            self.legs.push(Leg {
                squares: squares[at],
                at: at as u8,
                height,
                climbs: height != chain.height(at - 1),
                writes,
            });
        }
        let fixed = Bits::below(chain.last + 1) - chain.open;
        let misses = (setting.writes & fixed).len() - (setting.map.clues & chain.taken).len();
        let regions = (chain.high & fixed)
            .into_iter()
            .map(|at| setting.map.sites[usize::from(self.route[at])].region);
        let regions = regions.fold(Bits::EMPTY, |all, region| all | region);
        let Some(erased_left) = setting.map.puzzle.erased().checked_sub(misses) else { return };
        let mut walk = Walk { setting, chain, legs: &self.legs, route: &mut self.route, facts, cx };
        walk.along_chain(0, Used { squares: chain.taken, regions, erased_left }, mark);
    }
}

impl<const W: usize> Walk<'_, '_, W> {
    /// A gap's last move needs no check against the fixed move after it: propagation did that.
    fn along_chain(&mut self, made: usize, used: Used<W>, mark: u64) {
        match self.legs.get(made) {
            Some(&(mut leg)) => {
                // Looking one move ahead for all targets at once is cheaper than trying each.
                if let Some(next) =
                    self.legs.get(made + 1).filter(|next| next.at == leg.at.wrapping_add(1))
                {
                    leg.squares &=
                        self.setting.map.spread(next.squares - used.squares, next.climbs);
                }
                self.make(leg, made, used, mark, |walk, used, mark| {
                    walk.along_chain(made + 1, used, mark)
                });
            }
            None => self.along_plan(
                self.chain.state(self.setting),
                self.chain.last,
                self.chain.height(self.chain.last),
                used,
                mark,
            ),
        }
    }

    fn along_plan(
        &mut self,
        state: &State<W>,
        last: usize,
        from: Height,
        used: Used<W>,
        mark: u64,
    ) {
        let Setting { map, plan, demands, writes, .. } = self.setting;
        if state.most_moves_left == 0 {
            if last >= demands.fewest_moves {
                let (k, height) = (map.intervals[demands.group].0, demands.start_height);
                self.cx.found(|| Trail { k, height, squares: self.route[..=last].into() });
            }
            return;
        }
        let (at, made) = (last + 1, self.legs.len() + last - self.chain.last);
        for height in Height::BOTH {
            let step = state.steps[height as usize];
            let squares = step.squares & demands.allowed[at][height as usize];
            let leg = Leg {
                squares,
                at: at as u8,
                height,
                climbs: height != from,
                writes: writes.contains(at),
            };
            self.make(leg, made, used, mark, |walk, used, mark| {
                walk.along_plan(&plan.states[step.to as usize], at, height, used, mark)
            });
        }
    }

    /// Makes a move in every way possible, and calls `go_on` after each.
    #[inline(always)]
    fn make(
        &mut self,
        leg: Leg<W>,
        made: usize,
        used: Used<W>,
        mark: u64,
        go_on: impl Fn(&mut Self, Used<W>, u64),
    ) {
        let (map, on_tower) = (self.setting.map, leg.height == Height::Tower);
        let from = &map.sites[usize::from(self.route[usize::from(leg.at.wrapping_sub(1))])];
        let barred = used.squares
            | used.regions.when(on_tower)
            | map.blank.when(leg.writes && used.erased_left == 0);
        for square in (from.moves[usize::from(leg.climbs)] & leg.squares) - barred {
            self.route[usize::from(leg.at)] = square as u8;
            if self.cx.must_hand_back(mark) {
                self.hand_back(made);
                continue;
            }
            let used = Used {
                squares: used.squares | Bits::single(square),
                regions: used.regions | map.sites[square].region.when(on_tower),
                erased_left: used.erased_left
                    - usize::from(leg.writes && map.blank.contains(square)),
            };
            let mark = self.cx.enter();
            go_on(self, used, mark);
        }
    }

    /// Hands back the moves up to and including number `made` of this walk.
    #[cold]
    fn hand_back(&mut self, made: usize) {
        let moves = self
            .legs
            .iter()
            .map(|leg| usize::from(leg.at))
            .chain(self.chain.last + 1..)
            .take(made + 1);
        let landings = moves.map(|at| {
            Fact::At(at as u16, self.setting.map.sites[usize::from(self.route[at])].square)
        });
        self.cx.hand_back(self.facts.iter().copied().chain(landings).collect());
    }
}
