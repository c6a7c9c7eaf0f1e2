//! Adding up the journals of one sweep.

use std::collections::BTreeMap;
use std::path::Path;
use std::time::Instant;

use super::collector::Collector;
use super::journal::{Contents, Goal, Header, Reader};
use super::outcome::Score;
use super::{Error, Outcome, Problem, Shard, Stopped, Tally, Tuning};

/// The journals of one sweep, added up.
pub struct Merged<F, S> {
    pub(super) contents: Contents<F, S>,
    pub(super) goal: Goal,
    pub(super) is_disputed: bool,
    shards: usize,
    tuning: Tuning,
    started: Instant,
}

/// Reads journals of `problem`, in any order. Journals of different splits, or two of one shard,
/// are refused. One that was never started counts as missing.
pub fn merge<P: Problem + ?Sized>(
    problem: &P,
    journals: &[impl AsRef<Path>],
) -> Result<Merged<P::Fact, P::Solution>, Error> {
    let (started, identity) = (Instant::now(), problem.identity());
    let mut merged: Option<(&Path, Header, Contents<_, _>)> = None;
    let mut owners = BTreeMap::new();
    for path in journals.iter().map(AsRef::as_ref) {
        let mut reader = Reader::open(path)?;
        let Some(header) = reader.header()? else { continue };
        if header.problem != identity {
            return Err(Error::refusal(
                path,
                format!("this journal belongs to another puzzle ({:?})", header.name()),
            ));
        }
        let shard = Shard::or_whole(header.shard);
        if let Some((first_path, first, _)) = &merged
            && let Some(difference) = difference(first, &header)
        {
            let cause = format!(
                "this journal and {} are of different sweeps: {difference}",
                first_path.display()
            );
            return Err(Error::refusal(path, cause));
        }
        if let Some(twin) = owners.insert(shard.index(), path) {
            return Err(Error::refusal(
                path,
                format!("shard {shard} is given twice, here and in {}", twin.display()),
            ));
        }
        let contents = reader.contents(&header, usize::MAX)?;
        let Some((_, _, all)) = &mut merged else {
            merged = Some((path, header, contents));
            continue;
        };
        for record in contents
            .records
            .into_iter()
            .filter(|record| contents.split.units[record.unit].shard == shard.index())
        {
            let unit = record.unit;
            all.records[unit] = record;
        }
    }
    let (_, header, contents) = merged.ok_or(Error::NothingToMerge)?;
    Ok(Merged {
        contents,
        goal: header.goal,
        is_disputed: false,
        shards: Shard::or_whole(header.shard).count(),
        tuning: problem.tuning(),
        started,
    })
}

fn difference(a: &Header, b: &Header) -> Option<&'static str> {
    if a.goal != b.goal {
        Some("one counts and the other stores solutions")
    } else if a.method != b.method {
        Some("their methods differ")
    } else if Shard::or_whole(a.shard).count() != Shard::or_whole(b.shard).count() {
        Some("their numbers of shards differ")
    } else {
        (a.split_hash != b.split_hash)
            .then_some("their splits differ (another depth, strategy or release)")
    }
}

impl<F, S: Ord> Merged<F, S> {
    /// The shards that have to be run, or run again, before the sweep is exhaustive.
    pub fn unfinished_shards(&self) -> Vec<Shard> {
        let open = self.contents.records.iter().filter(|record| !record.left.is_empty());
        let indices: std::collections::BTreeSet<_> =
            open.map(|record| self.contents.split.units[record.unit].shard).collect();
        indices.into_iter().filter_map(|index| Shard::new(index, self.shards).ok()).collect()
    }

    /// Whether the sweep stored solutions, rather than only counting them.
    pub fn has_solutions(&self) -> bool {
        self.goal == Goal::Solutions
    }

    /// The sum. It is exhaustive only if every unit of the split is finished.
    pub fn into_outcome(self) -> Outcome<S> {
        let Contents { split, records, .. } = self.contents;
        let above = |&nodes| Score::from(Tally { nodes, ..Tally::default() });
        let mut groups: Vec<_> = split.nodes.iter().map(above).collect();
        let collector = Collector::new();
        for (unit, record) in split.units.iter().zip(records) {
            groups[unit.group].add(&record.score());
            collector.add(unit.group, record.solutions);
        }
        let dispute = self.is_disputed.then_some(Stopped::Disputed);
        let outcome = Outcome::conclude(groups, collector, None, dispute, &self.tuning);
        let resumed = Some(outcome.subproblems());
        Outcome { resumed, split_depth: split.depth, elapsed: self.started.elapsed(), ..outcome }
    }
}
