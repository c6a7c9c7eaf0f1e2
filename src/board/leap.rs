//! A leap on a grid, such as the knight's 1 by 2, and the offsets that it stands for.

use serde::{Deserialize, Serialize};

/// So many squares along one axis and so many along the other, in any direction.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(from = "[i16; 2]", into = "[u16; 2]")]
pub struct Leap {
    short: u16,
    long: u16,
}

impl Leap {
    /// A chess knight's move.
    pub const KNIGHT: Self = Self::new(1, 2);
    /// A step across a shared side.
    pub const SIDE: Self = Self::new(0, 1);
    /// A step across a shared corner.
    pub const CORNER: Self = Self::new(1, 1);

    /// The leap of `a` by `b` squares, which is also that of `b` by `a`.
    pub const fn new(a: u16, b: u16) -> Self {
        if a < b { Self { short: a, long: b } } else { Self { short: b, long: a } }
    }

    /// The two distances, the shorter first.
    pub const fn distances(self) -> [u16; 2] {
        [self.short, self.long]
    }

    /// The distinct (rows down, columns right) of all the leaps' reflections, in reading order.
    pub(crate) fn offsets(leaps: &[Self]) -> Vec<(i32, i32)> {
        let mut offsets = Vec::with_capacity(8 * leaps.len());
        for leap in leaps {
            let [a, b] = leap.distances().map(i32::from);
            for (down, right) in [(a, b), (b, a)] {
                offsets.extend([(down, right), (down, -right), (-down, right), (-down, -right)]);
            }
        }
        offsets.sort_unstable();
        offsets.dedup();
        offsets
    }
}

impl From<[i16; 2]> for Leap {
    fn from([a, b]: [i16; 2]) -> Self {
        Self::new(a.unsigned_abs(), b.unsigned_abs())
    }
}

impl From<Leap> for [u16; 2] {
    fn from(leap: Leap) -> Self {
        leap.distances()
    }
}
