//! Reasons to doubt an experiment's figures. Each kind is given once, with its worst case.

use super::series::{Repeats, Series};
use super::statistics::{has_outlier, spread};
use super::{Experiment, Setting};

/// Shorter runs measure the start of threads and the machine's noise.
pub(crate) const MIN_USEFUL_SECONDS: f64 = 0.1;
const MAX_SPREAD: f64 = 0.2;
/// Workers that get less processor time than this, for the time they work, were kept waiting.
const MIN_CPU_SHARE: f64 = 0.9;

type Combination<'a> = (&'a Setting, &'a Repeats);

pub(super) fn all(experiment: &Experiment, series: &[Series], cores: usize) -> Vec<String> {
    let runs: Vec<Combination> = series
        .iter()
        .flat_map(|series| series.repeats.iter().map(|repeats| (&series.setting, repeats)))
        .collect();
    let Some(most) = runs.iter().map(|(_, repeats)| repeats.threads).max() else {
        return Vec::new();
    };
    let asked = experiment.threads.iter().map(|threads| threads.get()).max().unwrap_or(1);
    let warnings = [
        too_short(&runs),
        (asked > most).then(|| {
            format!("{asked} threads were asked for, but at most {most} are started on this machine, so {most} were timed")
        }),
        (most > cores).then(|| format!("{most} threads exceed the {cores} cores of this machine")),
        stayed_alone(&runs),
        busy_machine(&runs, cores),
        widest(&runs, "have an outlier", has_outlier),
        widest(&runs, "are noisy", |times| spread(times) > MAX_SPREAD && !has_outlier(times)),
        (experiment.runs.get() == 1)
            .then(|| "one run of each combination says nothing of the noise".to_owned()),
    ];
    warnings.into_iter().flatten().collect()
}

fn too_short(runs: &[Combination]) -> Option<String> {
    runs.iter().any(|(_, repeats)| repeats.median().value < MIN_USEFUL_SECONDS).then(|| {
        format!("the workload is too short to measure: some runs took under {MIN_USEFUL_SECONDS} s")
    })
}

fn stayed_alone(runs: &[Combination]) -> Option<String> {
    let is_alone = |repeats: &Repeats| repeats.samples.iter().any(|sample| sample.stayed_alone);
    let (setting, _) = runs.iter().find(|(_, repeats)| is_alone(repeats))?;
    Some(format!(
        "some runs used one thread whatever they were given, since they ended before others were needed ({setting})"
    ))
}

/// Other programs may leave room for few threads but not for many, so each count is judged alone.
fn busy_machine(runs: &[Combination], cores: usize) -> Option<String> {
    let cpu_share = |threads| {
        let alike = runs.iter().filter(|(_, repeats)| repeats.threads == threads);
        let samples = alike.flat_map(|(_, repeats)| &repeats.samples);
        let worked: f64 = samples.clone().map(|it| it.times.serial + it.times.busy).sum();
        let given: f64 = samples.map(|sample| sample.cpu_seconds).sum();
        (worked >= MIN_USEFUL_SECONDS).then_some(given / worked)
    };
    let fitting = runs.iter().map(|(_, repeats)| repeats.threads).filter(|&it| it <= cores);
    let least = fitting.filter_map(cpu_share).fold(1.0, f64::min);
    (least < MIN_CPU_SHARE).then(|| {
        let percent = 100.0 * least;
        format!("the machine is busy: workers had a core for as little as {percent:.0}% of their working time")
    })
}

/// Counts the combinations whose times have a `fault`, and names the one that spreads most.
fn widest(runs: &[Combination], fault: &str, has_it: fn(&[f64]) -> bool) -> Option<String> {
    let faulty = runs.iter().filter(|(_, repeats)| has_it(&repeats.seconds()));
    let spreads = faulty.map(|&(setting, it)| (spread(&it.seconds()), setting, it.threads));
    let (spread, setting, threads) = spreads.clone().max_by(|a, b| a.0.total_cmp(&b.0))?;
    Some(format!(
        "the times of {} of {} combinations {fault}, with a spread of up to {:.0}% ({setting}, threads {threads})",
        spreads.count(),
        runs.len(),
        100.0 * spread
    ))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::Budget;
    use crate::engine::profile::stopwatch::Times;
    use crate::engine::scale::trial::Sample;

    /// The warnings about runs of these lengths, on a machine with two cores.
    fn warnings(threads: usize, seconds: &[f64], cpu_share: f64) -> Vec<String> {
        let sample = |&wall: &f64| {
            let busy = wall * threads as f64;
            let times = Times { wall, busy, ..Times::default() };
            Sample { times, cpu_seconds: busy * cpu_share, stayed_alone: false }
        };
        let series = Series {
            setting: Setting {
                strategy: "plain".to_owned(),
                split_depth: 3,
                node_budget: Budget::Off,
            },
            repeats: vec![Repeats { threads, samples: seconds.iter().map(sample).collect() }],
            is_data_parallel: false,
            count: 0.into(),
            nodes: 0,
            graph: Default::default(),
        };
        all(&Experiment { threads: Vec::new(), ..Experiment::default() }, &[series], 2)
    }

    #[test]
    fn each_fault_draws_its_own_warning_and_no_other() {
        assert_eq!(warnings(2, &[1.0, 1.02, 0.97], 0.99), [""; 0]);
        for (said, words) in [
            (warnings(2, &[0.01, 0.01, 0.01], 0.5), "too short"),
            (warnings(4, &[1.0, 1.02, 0.97], 0.5), "4 threads exceed the 2 cores"),
            (warnings(2, &[1.0, 1.02, 0.97], 0.6), "busy"),
            (warnings(2, &[1.0, 1.47, 1.0], 1.0), "an outlier, with a spread of up to 47%"),
            (warnings(2, &[0.8, 1.27, 1.0], 1.0), "noisy, with a spread of up to 47% (plain, "),
        ] {
            assert!(said.len() == 1 && said[0].contains(words), "{said:?}");
        }
    }
}
