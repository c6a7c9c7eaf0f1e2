//! Grids as people type and save them.
//!
//! `scan` cuts lines into fields, `marks` says what a field means, `row` tells titles from typos,
//! `block` and `grouping` gather rows, and `layout` turns a block into `cells`, which `hexagons` may shift. Where something
//! that could be data is skipped, or one of two plausible readings is taken, `titles`,
//! `drawing` and `doubts` say so. Where neither is the likelier, the grid is refused.

mod block;
mod cells;
mod doubts;
mod drawing;
mod grouping;
mod hexagons;
mod layout;
mod marks;
mod row;
mod scan;
mod titles;

pub(super) use cells::{Grid, Origin};
pub(super) use hexagons::align;
pub(super) use scan::plain;

use super::error::InputError;
use super::hints::Hints;
use super::lines::Lines;

pub(super) fn grids<'a>(
    lines: Lines<'a>,
    origin: Origin,
    hints: &'a Hints,
) -> impl Iterator<Item = Result<Grid, InputError>> + 'a {
    grouping::blocks(scan::scan(lines, hints)).map(move |block| layout::grid(block, origin, hints))
}
