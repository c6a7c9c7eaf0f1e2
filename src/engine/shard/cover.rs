//! Choosing journals that hold each subproblem of a shard at most once.
//!
//! A journal and the full set of its parts hold the same work, and so do the parts of two different
//! splits of it, or two copies of a part. Such alternatives are never added up: one is chosen, and the rest are set aside.
//! By induction on the splits, a choice with no gap holds everything exactly once.

use std::collections::BTreeMap;
use std::path::Path;

use crate::engine::journal::Part;
use crate::engine::{Count, Error, Shard};

/// What the choice needs to know of a journal.
pub(super) struct Candidate<'a> {
    pub path: &'a Path,
    /// Its position among all the journals.
    pub position: usize,
    pub parts: &'a [Part],
    pub is_finished: bool,
    pub nodes: u64,
    pub count: Count,
}

#[derive(Default)]
pub(super) struct Cover<'a> {
    pub chosen: Vec<&'a Candidate<'a>>,
    /// What no journal was given for, each as a part of a part of the shard, the outermost first.
    pub gaps: Vec<Vec<Shard>>,
}

impl<'a> Cover<'a> {
    /// The best cover of `place`, from journals that are all it or descended from it.
    pub fn best(candidates: &[&'a Candidate<'a>], place: &[Shard]) -> Result<Self, Error> {
        let mut choices = Vec::<Self>::new();
        let mut splits = BTreeMap::<_, Vec<_>>::new();
        for &candidate in candidates {
            match (candidate.parts.get(place.len()), choices.first()) {
                (Some(Part { part, hash }), _) => {
                    splits.entry((hash, part.count())).or_default().push((part.index(), candidate))
                }
                // A shard given twice is a mistake. Two copies of a part are not: splitting a
                // journal again gives the same parts.
                (None, Some(twin)) if place.is_empty() => {
                    let twin = twin.chosen[0].path.display();
                    let cause = format!("this shard is given twice, here and in {twin}");
                    return Err(Error::refusal(candidate.path, cause));
                }
                (None, _) => choices.push(Self { chosen: vec![candidate], gaps: Vec::new() }),
            }
        }
        for ((_, count), members) in splits {
            let mut sum = Self::default();
            for part in Shard::all(count) {
                let own = members.iter().filter(|&&(index, _)| index == part.index());
                let own: Vec<_> = own.map(|&(_, candidate)| candidate).collect();
                let cover = Self::best(&own, &[place, &[part]].concat())?;
                sum.chosen.extend(cover.chosen);
                sum.gaps.extend(cover.gaps);
            }
            choices.push(sum);
        }
        let finished: Vec<_> = choices.iter().filter(|choice| choice.is_finished()).collect();
        if let Some([a, b]) = finished.windows(2).find(|pair| pair[0].count() != pair[1].count()) {
            let other = b.chosen[0].path.display();
            let cause = format!(
                "the same work has another count here than in {other} and the parts that go with it"
            );
            return Err(Error::refusal(a.chosen[0].path, cause));
        }
        // Of equals the last wins, so parts win over an original that has not run since.
        let best =
            choices.into_iter().max_by_key(|it| (it.is_finished(), it.gaps.is_empty(), it.nodes()));
        Ok(best.unwrap_or_else(|| Self { chosen: Vec::new(), gaps: vec![place.to_vec()] }))
    }

    fn is_finished(&self) -> bool {
        self.gaps.is_empty() && self.chosen.iter().all(|candidate| candidate.is_finished)
    }

    fn nodes(&self) -> u128 {
        self.chosen.iter().map(|candidate| u128::from(candidate.nodes)).sum()
    }

    fn count(&self) -> Count {
        self.chosen.iter().map(|candidate| candidate.count.clone()).sum()
    }
}
