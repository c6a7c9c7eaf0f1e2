//! The scoring rule: move N adds N if it is level, multiplies by N going up, and divides going
//! down.

use crate::puzzle::Height;

/// The score after move `number`, or `None` if it is a move down that does not divide exactly.
#[inline(always)]
pub(crate) fn score_after(score: u64, number: usize, from: Height, to: Height) -> Option<u64> {
    let number = number as u64;
    match (from, to) {
        (Height::Ground, Height::Tower) => Some(score * number),
        (Height::Tower, Height::Ground) => {
            // Scores fit in 32 bits, where division is quicker.
            let quotient = u64::from(score as u32 / number as u32);
            (quotient * number == score).then_some(quotient)
        }
        _ => Some(score + number),
    }
}
