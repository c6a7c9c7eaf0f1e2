//! Divides a board into regions with one tower each, or checks a route against given regions.

use indexmap::IndexSet;
use rand::Rng;
use rand::seq::IndexedRandom;

use crate::board::{Shape, Square};
use crate::puzzle::{Height, Towers};

/// Grows a connected region round each tower, and names them in reading order.
pub(super) fn grown(shape: Shape, towers: Vec<Square>, random: &mut impl Rng) -> Vec<String> {
    let index = |square| shape.index(square).expect("a side is on the board");
    let mut owners = vec![None; shape.area()];
    let mut rim = Vec::new();
    for (region, &tower) in towers.iter().enumerate() {
        owners[index(tower)] = Some(region);
        rim.extend(shape.sides(tower).map(|side| (side, region)));
    }
    while let Some(&(square, region)) = rim.choose(random) {
        rim.retain(|&(other, _)| other != square);
        if let owner @ None = &mut owners[index(square)] {
            *owner = Some(region);
            rim.extend(shape.sides(square).map(|side| (side, region)));
        }
    }
    let mut order = IndexSet::new();
    let mut label = |owner| match order.insert_full(owner).0 {
        position if towers.len() <= 26 => char::from(b'A' + position as u8).to_string(),
        position => (position + 1).to_string(),
    };
    owners.into_iter().map(&mut label).collect()
}

/// Whether the user's route keeps to another puzzle's start and regions.
pub(super) fn check(like: &Towers, route: &[Square], heights: &[Height]) -> Result<(), String> {
    if route[0] != like.start() {
        return Err(format!("the route must start on {}, not on {}", like.start(), route[0]));
    }
    let region = |&square| like.shape().index(square).map(|index| like.regions()[index]);
    let towers = route.iter().zip(heights).filter(|(_, height)| **height == Height::Tower);
    let regions: Vec<_> = towers.filter_map(|(square, _)| region(square)).collect();
    for (region, label) in like.labels().iter().enumerate() {
        let towers = regions.iter().filter(|&&it| it == region).count();
        if towers != 1 {
            return Err(format!(
                "the route gives region {label} {towers} towers, and it needs one"
            ));
        }
    }
    Ok(())
}
