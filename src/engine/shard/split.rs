//! [`split`]: divides what a stopped journal has left among several new journals.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use super::work_set::{Policy, Target, WorkSet};
use crate::engine::journal::{Contents, Part, Reader, Record, Split, Unit, fingerprint, write_new};
use crate::engine::run::runner::Runner;
use crate::engine::{Error, Options, Problem, Shard, Stop, ThreadPool, Workers};

/// Divides what `journal` has left among `1.journal`, `2.journal` and so on in `folder`, and gives
/// their paths. Each resumes with the [shard](Options::shard) of the original, or 1/1 if it had none.
///
/// The parts also hold the work that was done, so [`merge`](crate::engine::merge) takes them in place of
/// the original, which is not changed. The time limit of `options` only makes them less even.
pub fn split<P: Problem + ?Sized>(
    problem: &P,
    journal: &Path,
    into: NonZeroUsize,
    folder: &Path,
    options: &Options,
) -> Result<Vec<PathBuf>, Error> {
    let refusal = |cause| Error::refusal(journal, cause);
    let parts: Vec<_> = Shard::all(into.get()).collect();
    if parts.is_empty() {
        return Err(refusal("there can be at most 10,000 parts"));
    }
    let paths: Vec<_> = (1..=parts.len()).map(|it| folder.join(format!("{it}.journal"))).collect();
    if let Some(taken) = paths.iter().find(|path| path.symlink_metadata().is_ok()) {
        return Err(Error::refusal(taken, "this file exists already; choose another folder"));
    }
    let mut reader = Reader::open(journal)?;
    if reader.is_in_use() {
        return Err(refusal("another process is using this journal; stop it first"));
    }
    let header = reader.header()?.filter(|header| !header.is_partitioning);
    let mut header =
        header.ok_or_else(|| refusal("this journal has no units yet; run it for longer"))?;
    if header.problem != problem.identity() || header.method.as_deref() != problem.method() {
        return Err(refusal("this journal belongs to another puzzle or method"));
    }
    let contents = reader.contents(&header, usize::MAX)?;
    header.version = header.version.max(problem.journal_version());
    let shares = divide(problem, contents, Shard::or_whole(header.shard), parts.len(), options);
    let hash = fingerprint(&(&header.parts, &shares)).map_err(Error::unstorable(journal))?;

    std::fs::create_dir_all(folder).map_err(Error::io(folder))?;
    let mut drafts = Vec::new();
    for ((part, path), (split, records)) in parts.into_iter().zip(&paths).zip(shares) {
        let header = header.of_part(Part { part, hash: hash.clone() }, &split);
        drafts.push(write_new(path, &header.map_err(Error::unstorable(path))?, &records, options)?);
    }
    for (draft, path) in drafts.into_iter().zip(&paths) {
        draft.persist(path).map_err(|error| Error::io(path)(error.error))?;
    }
    Ok(paths)
}

/// A part's units, and the records of those that are done.
type Share<F, S> = (Split<F>, Vec<Record<F, S>>);

/// Every result and every branch that is left goes to exactly one part.
fn divide<P: Problem + ?Sized>(
    problem: &P,
    mut contents: Contents<P::Fact, P::Solution>,
    shard: Shard,
    parts: usize,
    options: &Options,
) -> Vec<Share<P::Fact, P::Solution>> {
    let threads = ThreadPool::new(options);
    let stop = Stop::new(options);
    let runner = Runner::new(problem, Workers::new(&threads, &stop));
    let units = contents.take_units(Some(shard));
    let Split { depth, nodes, .. } = contents.split;
    let left: Vec<_> = units.iter().flat_map(|(unit, record)| unit.left(record)).collect();
    // Such subproblems can be divided only by the problem's own split, which adds work.
    let is_too_coarse = runner.tuning.is_data_parallel() && left.len() < 2 * parts;
    let mut work = WorkSet::new(left, nodes.len(), usize::from(is_too_coarse));
    let weights = vec![1; parts];
    work.refine(
        &runner,
        &Target::Bins { weights: weights.clone(), rounds: 1, policy: Policy::CURRENT },
        || false,
    );
    let bins = work.assign(problem, &weights);
    let left = work.into_split(shard.index());

    let empty = Split { depth, nodes: vec![0; nodes.len()], units: Vec::new() };
    let mut shares = vec![(empty, Vec::new()); parts];
    shares[0].0.nodes = nodes.iter().zip(&left.nodes).map(|(old, new)| old + new).collect();
    let has_results = |(_, record): &(_, Record<_, _>)| {
        record.is_finished() || record.nodes + record.subproblems + record.count.bits() > 0
    };
    for (turn, (unit, record)) in units.into_iter().filter(has_results).enumerate() {
        let (split, records) = &mut shares[turn % parts];
        let is_remnant = unit.is_remnant || !record.is_finished();
        records.push(Record::new(split.units.len(), &record.tally(), record.solutions));
        split.units.push(Unit { is_remnant, ..unit });
    }
    for (unit, bin) in left.units.into_iter().zip(bins) {
        shares[bin].0.units.push(unit);
    }
    shares
}
