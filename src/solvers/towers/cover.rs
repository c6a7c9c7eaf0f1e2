//! The rules that look at all moves together: every region has a tower, and every clue a write.

use super::chain::{Chain, Conflict};
use super::indices::{Domains, Squares};
use super::matching::{self, Regions};
use super::model::Model;
use crate::puzzle::{Height, Towers};

/// The squares on which a move after the chain may find a tower: those that a walk over free
/// squares reaches in the moves that are left.
#[inline(always)]
pub(super) fn later_towers<const W: usize>(
    model: &Model<W>,
    chain: &Chain<W>,
    squares: &Domains<W>,
) -> Squares<W> {
    let (map, moves) = (model.map, model.node(chain.end).most_moves_left);
    if moves == 0 {
        return Squares::EMPTY;
    }
    let free =
        (map.blank | map.clues.when(chain.end.at < model.timetable.last_write)) - chain.taken;
    let mut ground = chain.next_squares(model, squares, Height::Ground);
    let mut tower = chain.next_squares(model, squares, Height::Tower);
    for _ in 1..moves {
        let low = (map.spread(ground, false) | map.spread(tower, true)) & (free - map.lone);
        let high = (map.spread(ground, true) | map.spread(tower, false)) & (free - chain.claimed);
        if ((low - ground) | (high - tower)).is_empty() {
            break;
        }
        (ground, tower) = (ground | low, tower | high);
    }
    tower
}

/// The loose moves and the towers after the chain take the unclaimed regions, one each. A square
/// that is a region's only place for its tower is barred to the ground.
#[inline(always)]
pub(super) fn regions<const W: usize>(
    model: &Model<W>,
    chain: &mut Chain<W>,
    squares: &mut Domains<W>,
) -> Result<(), Conflict> {
    let (map, later) = (model.map, later_towers(model, chain, squares));
    let unclaimed = map.regions_of(map.board - chain.claimed);
    let mut options = [map.regions_of(later); Towers::MAX_REGIONS];
    for (tower, at) in chain.loose.into_iter().enumerate() {
        options[tower] = map.regions_of(squares[at]);
    }
    let before = options;
    matching::filter(&mut options[..unclaimed.len()], unclaimed).map_err(|tower| Conflict {
        at: chain.loose.into_iter().nth(tower).unwrap_or(chain.end.at),
    })?;

    let mut places = later;
    for (tower, at) in chain.loose.into_iter().enumerate() {
        let lost: Regions = before[tower] - options[tower];
        for region in lost {
            chain.narrow(squares, at, Squares::FULL - map.regions[region])?;
        }
        places |= squares[at];
    }
    let mut reserved = Squares::EMPTY;
    for region in unclaimed {
        let places = places & map.regions[region];
        reserved |= places.when(!places.has_several());
    }
    chain.bar(squares, chain.open - chain.high, reserved - map.lone)
}

/// Only `erased` writes miss the clues, and once all writes are settled, a clue that one write
/// alone can reach gets that write.
#[inline(always)]
pub(super) fn clues<const W: usize>(
    model: &Model<W>,
    chain: &mut Chain<W>,
    squares: &mut Domains<W>,
) -> Result<(), Conflict> {
    let (map, writes) = (model.map, model.writes & chain.settled());
    let unvisited = map.clues - chain.taken;
    if unvisited.is_empty() {
        return Ok(());
    }
    let (mut once, mut twice, mut misses) = (Squares::EMPTY, Squares::EMPTY, 0);
    for at in writes {
        twice |= once & squares[at];
        once |= squares[at];
        misses += usize::from(!squares[at].meets(map.clues));
    }
    let all_settled = chain.end.at >= model.timetable.last_write;
    if misses > map.puzzle.erased() || (all_settled && !(unvisited - once).is_empty()) {
        return Err(Conflict { at: (writes & chain.open).first().unwrap_or(chain.end.at) });
    }
    for at in writes & chain.open {
        let only_here = squares[at] & (unvisited - twice);
        if all_settled && !only_here.is_empty() {
            chain.narrow(squares, at, only_here.when(!only_here.has_several()))?;
        } else if misses == map.puzzle.erased() && squares[at].meets(map.clues) {
            chain.narrow(squares, at, map.clues)?;
        }
    }
    Ok(())
}
