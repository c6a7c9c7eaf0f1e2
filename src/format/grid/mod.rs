//! Grids as people type and save them.
//!
//! The stages, in order:
//!
//! 1. `scan` cuts lines into fields, `marks` says what each means, and `row` tells a title from a
//!    row with a typo.
//! 2. `grouping` gathers the rows of each grid into a `block`.
//! 3. `walls` and `layout` turn a block into `cells`, which `hexagons` may shift.
//! 4. `ambiguities`, `drawing` and `titles` look for signs that the input means something else.
//!    The grid is then refused, unless the user has accepted the reading.

mod ambiguities;
mod block;
mod cells;
mod drawing;
mod grouping;
mod hexagons;
mod layout;
mod marks;
mod row;
mod scan;
mod titles;
mod walls;

pub(super) use cells::{Grid, Origin};
pub(super) use hexagons::align;
pub(super) use marks::whole_number;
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
