//! The global propagators of a tower puzzle: every region has a tower, and every clue is written.

use super::chain::{Chain, Conflict};
use super::matching;
use crate::puzzle::{Height, Towers};
use crate::solvers::towers::fast::model::Model;
use crate::solvers::towers::indices::{Domains, Regions, Squares};

/// The squares on which a move after the chain may find a tower: those that a walk over free
/// squares reaches in the moves that are left.
#[inline(always)]
pub fn later_towers<const W: usize>(
    model: &Model<W>,
    chain: &Chain<W>,
    squares: &Domains<W>,
) -> Squares<W> {
    let board = model.board;
    let moves = model.node(chain.end).max_moves_left;
    if moves == 0 {
        return Squares::EMPTY;
    }
    let free =
        (board.blank | board.clues.when(chain.end.at < model.timetable.last_write)) - chain.taken;
    let mut ground = chain.next_squares(model, squares, Height::Ground);
    let mut tower = chain.next_squares(model, squares, Height::Tower);
    for _ in 1..moves {
        let low = (board.spread(ground, false) | board.spread(tower, true)) & (free - board.lone);
        let high =
            (board.spread(ground, true) | board.spread(tower, false)) & (free - chain.claimed);
        if ((low - ground) | (high - tower)).is_empty() {
            break;
        }
        (ground, tower) = (ground | low, tower | high);
    }
    tower
}

/// The unassigned moves and the towers after the chain take the unclaimed regions, one each. A
/// square that is a region's only place for its tower is barred to the ground.
#[inline(always)]
pub fn regions<const W: usize>(
    model: &Model<W>,
    chain: &mut Chain<W>,
    squares: &mut Domains<W>,
) -> Result<(), Conflict> {
    let board = model.board;
    let later = later_towers(model, chain, squares);
    let unclaimed = board.regions_of(board.all - chain.claimed);
    let mut options = [board.regions_of(later); Towers::MAX_REGIONS];
    for (tower, at) in chain.unassigned.into_iter().enumerate() {
        options[tower] = board.regions_of(squares[at]);
    }
    let before = options;
    matching::filter(&mut options[..unclaimed.len()], unclaimed).map_err(|tower| Conflict {
        at: chain.unassigned.into_iter().nth(tower).unwrap_or(chain.end.at),
    })?;

    let mut places = later;
    for (tower, at) in chain.unassigned.into_iter().enumerate() {
        let lost: Regions = before[tower] - options[tower];
        for region in lost {
            chain.narrow(squares, at, Squares::FULL - board.regions[region])?;
        }
        places |= squares[at];
    }
    let mut reserved = Squares::EMPTY;
    for region in unclaimed {
        let places = places & board.regions[region];
        reserved |= places.when(!places.has_several());
    }
    chain.bar(squares, chain.open - chain.high, reserved - board.lone)
}

/// Only `erased` writes miss the clues, and once all writes are settled, a clue that one write
/// alone can reach gets that write.
#[inline(always)]
pub fn clues<const W: usize>(
    model: &Model<W>,
    chain: &mut Chain<W>,
    squares: &mut Domains<W>,
) -> Result<(), Conflict> {
    let board = model.board;
    let writes = model.writes & chain.settled();
    let unvisited = board.clues - chain.taken;
    if unvisited.is_empty() {
        return Ok(());
    }
    let mut once = Squares::EMPTY;
    let mut twice = Squares::EMPTY;
    let mut misses = 0;
    for at in writes {
        twice |= once & squares[at];
        once |= squares[at];
        misses += usize::from(!squares[at].meets(board.clues));
    }
    let all_settled = chain.end.at >= model.timetable.last_write;
    if misses > board.puzzle.erased() || (all_settled && !(unvisited - once).is_empty()) {
        return Err(Conflict { at: (writes & chain.open).first().unwrap_or(chain.end.at) });
    }
    for at in writes & chain.open {
        let only_here = squares[at] & (unvisited - twice);
        if all_settled && !only_here.is_empty() {
            chain.narrow(squares, at, only_here.when(!only_here.has_several()))?;
        } else if misses == board.puzzle.erased() && squares[at].meets(board.clues) {
            chain.narrow(squares, at, board.clues)?;
        }
    }
    Ok(())
}
