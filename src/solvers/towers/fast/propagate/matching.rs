//! Régin's all-different filter (1994): keeps the pairs of a tower and a region that are in some
//! perfect matching.

use crate::puzzle::Towers;
use crate::solvers::towers::indices::Regions;

/// Each region has the tower at this position in the options.
type Owners = [u8; Towers::MAX_REGIONS];

/// `options` has the regions that each tower may be in, and there are as many towers as
/// `regions`. Keeps only the options that some perfect matching uses. If there is no such
/// matching, gives a tower that could not be matched.
pub fn filter(options: &mut [Regions], regions: Regions) -> Result<(), usize> {
    debug_assert_eq!(options.len(), regions.len());
    let mut owners = [0; _];
    let mut vacant = regions;
    for tower in 0..options.len() {
        if !augment(options, tower, &mut owners, &mut vacant, &mut regions.clone()) {
            return Err(tower);
        }
    }
    // A tower can move to another region just if a cycle of such moves leads back to its own.
    let mut left = regions;
    while let Some(root) = left.first() {
        let component = component(root, left, |region| options[usize::from(owners[region])]);
        for region in component {
            options[usize::from(owners[region])] &= component;
        }
        left -= component;
    }
    Ok(())
}

/// Finds `tower` a region, moving others along an augmenting path.
fn augment(
    options: &[Regions],
    tower: usize,
    owners: &mut Owners,
    vacant: &mut Regions,
    untried: &mut Regions,
) -> bool {
    if let Some(region) = (options[tower] & *vacant).first() {
        vacant.remove(region);
        owners[region] = tower as u8;
        return true;
    }
    while let Some(region) = (options[tower] & *untried).first() {
        untried.remove(region);
        if augment(options, owners[region].into(), owners, vacant, untried) {
            owners[region] = tower as u8;
            return true;
        }
    }
    false
}

/// The strongly connected component of `root`, which lies `within` these regions.
fn component(root: usize, within: Regions, successors: impl Fn(usize) -> Regions) -> Regions {
    let mut reached = Regions::single(root);
    let mut waiting = Regions::single(root);
    while let Some(region) = waiting.pop_first() {
        waiting |= (successors(region) & within) - reached;
        reached |= waiting;
    }
    let mut returning = Regions::single(root);
    loop {
        let before = returning;
        for region in reached - returning {
            returning |= Regions::single(region).when(successors(region).meets(returning));
        }
        if returning == before {
            return returning;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_options_kept_are_those_of_perfect_matchings() {
        let orders = (0..256usize).map(|code| [0, 2, 4, 6].map(|shift| code >> shift & 3));
        let orders: Vec<_> = orders.filter(|order| (0..4).all(|r| order.contains(&r))).collect();
        for graph in 0..1usize << 16 {
            let mut options = [0, 4, 8, 12]
                .map(|shift| (0..4).filter(|r| graph >> (shift + r) & 1 == 1).collect::<Regions>());
            let mut used = [Regions::EMPTY; 4];
            for order in &orders {
                if (0..4).all(|tower| options[tower].contains(order[tower])) {
                    (0..4).for_each(|tower| used[tower].insert(order[tower]));
                }
            }
            let kept = filter(&mut options, Regions::below(4)).ok().map(|()| options);
            assert_eq!(kept, Some(used).filter(|used| !used[0].is_empty()), "{graph:016b}");
        }
    }
}
