//! An estimate with its range.

use serde::Serialize;

/// A best guess, with the bounds that usually hold the truth.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Prediction {
    /// The lower bound.
    pub low: f64,
    /// The best guess.
    pub estimate: f64,
    /// The upper bound.
    pub high: f64,
}

impl Prediction {
    pub(crate) fn new(low: f64, estimate: f64, high: f64) -> Self {
        Self { low, estimate, high }
    }

    /// Samples are heavy-tailed, so their mean is more often too low than too high. The factors
    /// are wider than a normal interval's, and lean upwards.
    pub(super) fn of(samples: impl Iterator<Item = f64> + Clone) -> Self {
        let size = samples.clone().count() as f64;
        let mean = samples.clone().map(|sample| sample / size).sum::<f64>();
        let spread = samples.map(|sample| (sample / mean - 1.0).powi(2)).sum::<f64>();
        let error =
            if mean > 0.0 && size > 1.0 { (spread / size / (size - 1.0)).sqrt() } else { 1.0 };
        Self::around(mean, error)
    }

    /// For a mean with this relative standard error.
    pub(crate) fn around(mean: f64, error: f64) -> Self {
        Self { low: mean / (1.2 + 3.0 * error), estimate: mean, high: mean * (1.2 + 5.0 * error) }
    }

    pub(crate) fn map(self, change: impl Fn(f64) -> f64) -> Self {
        Self { low: change(self.low), estimate: change(self.estimate), high: change(self.high) }
    }
}
