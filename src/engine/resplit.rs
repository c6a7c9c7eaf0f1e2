//! Dealing what a stopped journal has left into several new ones.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use super::journal::{Contents, Part, Reader, Record, fingerprint, write_new};
use super::pile::{Pile, Table};
use super::split::{Split, Unit};
use super::stop::Stop;
use super::{Error, Options, Problem, Shard, ThreadPool};

/// Deals what `journal` has left into `1.journal`, `2.journal` and so on in `folder`, and gives
/// their paths. Each resumes with the [shard](Options::shard) of the original, or 1/1 if it had none.
///
/// The parts also hold the work that was done, so [`merge`](super::merge) takes them in place of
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
    let header = reader.header()?.filter(|header| !header.is_dealing);
    let header =
        header.ok_or_else(|| refusal("this journal has no units yet; run it for longer"))?;
    if header.problem != problem.identity() || header.method.as_deref() != problem.method() {
        return Err(refusal("this journal belongs to another puzzle or method"));
    }
    let contents = reader.contents(&header, usize::MAX)?;
    let hands = deal(problem, contents, Shard::or_whole(header.shard), parts.len(), options);
    let hash = fingerprint(&(&header.parts, &hands)).map_err(Error::unstorable(journal))?;

    std::fs::create_dir_all(folder).map_err(Error::io(folder))?;
    let mut drafts = Vec::new();
    for ((part, path), (split, records)) in parts.into_iter().zip(&paths).zip(hands) {
        let header = header.of_part(Part { part, hash: hash.clone() }, &split);
        drafts.push(write_new(path, &header.map_err(Error::unstorable(path))?, &records, options)?);
    }
    for (draft, path) in drafts.into_iter().zip(&paths) {
        draft.persist(path).map_err(|error| Error::io(path)(error.error))?;
    }
    Ok(paths)
}

/// A part's units, and the records of those that are done.
type Hand<F, S> = (Split<F>, Vec<Record<F, S>>);

/// Every result and every branch that is left goes to exactly one hand.
fn deal<P: Problem + ?Sized>(
    problem: &P,
    mut contents: Contents<P::Fact, P::Solution>,
    shard: Shard,
    parts: usize,
    options: &Options,
) -> Vec<Hand<P::Fact, P::Solution>> {
    let (units, Split { depth, nodes, .. }) = (contents.take_units(Some(shard)), contents.split);
    let left: Vec<_> = units.iter().flat_map(|(unit, record)| unit.left(record)).collect();
    let table = Table { hands: vec![1; parts], rounds: 1 };
    // Such subproblems can be cut only by the problem's own split, and at a price.
    let is_too_coarse = problem.tuning().takes_all_threads && left.len() < 2 * parts;
    let mut pile = Pile::new(left, nodes.len(), usize::from(is_too_coarse));
    pile.refine(problem, &table, (&ThreadPool::new(options), &Stop::new(options)), || false);

    let empty = Split { depth, nodes: vec![0; nodes.len()], units: Vec::new() };
    let mut hands = vec![(empty, Vec::new()); parts];
    hands[0].0.nodes = nodes.iter().zip(&pile.nodes).map(|(old, new)| old + new).collect();
    let has_results = |(_, record): &(_, Record<_, _>)| {
        record.left.is_empty() || record.nodes + record.subproblems + record.count.bits() > 0
    };
    for (turn, (unit, record)) in units.into_iter().filter(has_results).enumerate() {
        let ((split, records), is_remnant) = (&mut hands[turn % parts], !record.left.is_empty());
        records.push(Record {
            unit: split.units.len(),
            left: Vec::new(),
            write_start: None,
            ..record
        });
        split.units.push(Unit { is_remnant: is_remnant || unit.is_remnant, ..unit });
    }
    for (unit, owner) in pile.units(shard.index()).zip(pile.deal(problem, &table)) {
        hands[owner].0.units.push(unit);
    }
    hands
}
