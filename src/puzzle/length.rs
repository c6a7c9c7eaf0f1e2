//! How many squares a path numbers, where that need not be all.

use std::str::FromStr;

/// The lengths that a path may have.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Length {
    /// From one square to all of them.
    Any,
    /// From the first of these to the second.
    Between(usize, usize),
}

impl FromStr for Length {
    type Err = &'static str;

    /// Reads `28`, `20..40` or `any`.
    fn from_str(text: &str) -> Result<Self, Self::Err> {
        if text.trim().eq_ignore_ascii_case("any") {
            return Ok(Self::Any);
        }
        let bounds = text.split_once("..").or_else(|| text.split_once([',', '-', '–']));
        let (min, max) = bounds.unwrap_or((text, text));
        let number = |text: &str| text.trim_matches([' ', '=', '[', ']']).parse().ok();
        let (min, max) = number(min)
            .zip(number(max))
            .ok_or("expected a number such as 28, a range such as 20..40, or any")?;
        Ok(Self::Between(min, max))
    }
}
