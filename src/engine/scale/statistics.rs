//! Medians of a few timings, and how far to trust them.
//!
//! Noise multiplies a time, so intervals are Student's, on the logarithms. A bootstrap would
//! promise far too much from three or five runs.

use std::f64::consts::FRAC_PI_2;

/// The two middle items by `key`, which are the same one if the number is odd.
pub(super) fn middle<T: Copy>(items: &[T], key: impl Fn(&T) -> f64) -> [T; 2] {
    let mut sorted = items.to_vec();
    sorted.sort_by(|a, b| key(a).total_cmp(&key(b)));
    [sorted[(sorted.len() - 1) / 2], sorted[sorted.len() / 2]]
}

pub(super) fn median(samples: &[f64]) -> f64 {
    let [low, high] = middle(samples, |&sample| sample);
    low.midpoint(high)
}

/// The range over the median.
pub(super) fn spread(samples: &[f64]) -> f64 {
    let extreme = |pick: fn(f64, f64) -> f64| samples.iter().copied().fold(samples[0], pick);
    (extreme(f64::max) - extreme(f64::min)) / median(samples)
}

/// Whether a sample lies far from the others, by its modified Z-score. Among a few samples two
/// often agree closely by chance, so it must also be a tenth off the median.
pub(super) fn has_outlier(samples: &[f64]) -> bool {
    /// Ten standard deviations of normal noise, in median absolute deviations.
    const FAR: f64 = 14.826;
    let centre = median(samples);
    let deviations: Vec<_> = samples.iter().map(|sample| (sample - centre).abs()).collect();
    let bound = (FAR * median(&deviations)).max(0.1 * centre);
    deviations.iter().any(|&deviation| deviation > bound)
}

/// The median of some times, with its uncertainty.
#[derive(Clone, Copy, Debug)]
pub(super) struct Median {
    pub value: f64,
    /// The squared standard error of its logarithm.
    variance: f64,
    /// Degrees of freedom. With none, the variance is unknown.
    freedom: f64,
}

impl Median {
    pub fn of(samples: &[f64]) -> Self {
        let logs = samples.iter().map(|sample| sample.ln());
        let count = samples.len() as f64;
        let mean = logs.clone().sum::<f64>() / count;
        let scatter = logs.map(|log| (log - mean).powi(2)).sum::<f64>() / (count - 1.0);
        // A median varies up to π/2 times as much as a mean.
        let variance = FRAC_PI_2 * scatter / count;
        Self { value: median(samples), variance, freedom: count - 1.0 }
    }

    /// The 95% confidence interval.
    pub fn interval(self) -> Option<(f64, f64)> {
        let factor = || (student(self.freedom) * self.variance.sqrt()).exp();
        (self.freedom >= 1.0).then(|| (self.value / factor(), self.value * factor()))
    }

    /// The ratio of two medians, and its interval by Welch's method.
    pub fn over(self, other: Self) -> (f64, Option<(f64, f64)>) {
        let value = self.value / other.value;
        let variance = self.variance + other.variance;
        let part = |median: Self| median.variance.powi(2) / median.freedom;
        let welch = variance.powi(2) / (part(self) + part(other));
        // Welch's figure is NaN if the samples are single or all alike, and `max` passes over that.
        let freedom = welch.max(self.freedom.min(other.freedom));
        (value, Self { value, variance, freedom }.interval())
    }
}

/// The 97.5% quantile of Student's t, by Fisher's series. That falls short below two degrees of
/// freedom, where the quantiles for one and two are blended.
fn student(freedom: f64) -> f64 {
    if freedom <= 2.0 {
        return 4.303 * (12.706f64 / 4.303).powf(2.0 - freedom);
    }
    [1.590, 2.556, 2.822, 2.372, 1.960].into_iter().fold(0.0, |sum, term| sum / freedom + term)
}

#[cfg(test)]
mod tests {
    use rand::{Rng, SeedableRng};

    use super::*;

    #[test]
    fn the_quantiles_are_those_of_the_tables() {
        for (freedom, known) in [(1, 12.706), (2, 4.303), (3, 3.182), (9, 2.262), (100, 1.984)] {
            assert!((student(freedom.into()) - known).abs() < 0.005, "{freedom}");
        }
    }

    #[test]
    fn intervals_hold_the_truth_as_often_as_they_claim() {
        let mut random = rand_chacha::ChaCha8Rng::seed_from_u64(0);
        // Like real noise, this only ever slows a run. Its median is ln 2 / 10.
        let mut timed = |seconds: f64, runs| {
            let noisy = |_| seconds * (1.0 - random.random::<f64>().ln() / 10.0);
            Median::of(&(0..runs).map(noisy).collect::<Vec<_>>())
        };
        for runs in [3, 5, 20] {
            let holds = |interval: Option<(f64, f64)>, truth| {
                interval.is_some_and(|(low, high)| low <= truth && truth <= high)
            };
            let mut times = 0;
            let mut ratios = 0;
            let mut doubles = 0;
            for _ in 0..1000 {
                let one = timed(3.0, runs);
                let four = timed(1.0, runs);
                times += usize::from(holds(four.interval(), 1.0 + 2f64.ln() / 10.0));
                ratios += usize::from(holds(one.over(four).1, 3.0));
                doubles += usize::from(holds(one.over(four).1, 6.0));
            }
            assert!(times >= 930 && ratios >= 950 && doubles < 100, "{times} {ratios} {doubles}");
        }
    }

    #[test]
    fn one_run_gives_no_interval_and_equal_runs_a_point() {
        assert_eq!(Median::of(&[2.0]).over(Median::of(&[1.0])), (2.0, None));
        assert_eq!(Median::of(&[1.0; 2]).over(Median::of(&[1.0; 2])), (1.0, Some((1.0, 1.0))));
    }

    #[test]
    fn an_outlier_is_far_from_the_rest_and_not_trifling() {
        assert!(has_outlier(&[1.0, 1.01, 0.99, 1.5, 1.0]));
        assert!(!has_outlier(&[1.0, 1.0, 1.02]));
        assert!(!has_outlier(&[1.0, 1.2, 0.8, 1.5, 1.1]));
    }
}
