//! The keys of a tour's walls, and of its clues other than the givens.

use std::collections::BTreeMap;

use itertools::Itertools;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::document::{Document, Syntax};
use super::table::CellTable;
use crate::board::Square;
use crate::format::error::{Ambiguity, InputError};
use crate::format::hints::Hints;
use crate::puzzle::{Cell, Groups, Invalid, Length, Measure, PathClues, Place, Side, Totals, Tour};

#[derive(Default, Serialize, Deserialize)]
pub(in crate::format) struct ClueKeys {
    walls: Option<Vec<Value>>,
    links: Option<Vec<Value>>,
    length: Option<Value>,
    row_sums: Option<Value>,
    column_sums: Option<Value>,
    region_sums: Option<Value>,
    row_counts: Option<Value>,
    column_counts: Option<Value>,
    region_counts: Option<Value>,
    first_seen: Option<BTreeMap<Side, Vec<Value>>>,
    spells: Option<String>,
    regions: Option<CellTable>,
    labels: Option<CellTable>,
}

impl ClueKeys {
    pub fn of(tour: &Tour, syntax: Syntax) -> Self {
        let PathClues { links, length, regions, totals, first_seen, labels, spells } = tour.clues();
        let pairs = |pairs: &[[Square; 2]]| {
            (!pairs.is_empty()).then(|| pairs.iter().map(|pair| json!(pair)).collect())
        };
        let total = |groups, measure| {
            totals.get(&(groups, measure)).map(|totals| match totals {
                Totals::Equal => "equal".into(),
                Totals::Listed(totals) => written(totals).into(),
                Totals::Labelled(totals) => json!(totals),
            })
        };
        let sides = first_seen.iter().map(|(&side, numbers)| (side, written(numbers)));
        Self {
            walls: pairs(tour.walls()),
            links: pairs(links),
            length: length.map(|length| match length {
                Length::Any => "any".into(),
                Length::Between(min, max) if min == max => max.into(),
                Length::Between(min, max) => json!([min, max]),
            }),
            row_sums: total(Groups::Rows, Measure::Sums),
            column_sums: total(Groups::Columns, Measure::Sums),
            region_sums: total(Groups::Regions, Measure::Sums),
            row_counts: total(Groups::Rows, Measure::Counts),
            column_counts: total(Groups::Columns, Measure::Counts),
            region_counts: total(Groups::Regions, Measure::Counts),
            first_seen: (!first_seen.is_empty()).then(|| sides.collect()),
            spells: (!spells.is_empty()).then(|| spells.clone()),
            regions: CellTable::of_labels(regions, syntax),
            labels: CellTable::of_labels(labels, syntax),
        }
    }

    /// It is wanted before the grid, where a mark may stand for the last number.
    pub fn length(&self, document: &impl Document) -> Result<Option<Length>, InputError> {
        let read = |value: &Value| {
            let length = match value {
                Value::String(text) => text.parse().ok(),
                Value::Array(ends) if ends.len() == 2 => {
                    whole(&ends[0]).zip(whole(&ends[1])).map(|(min, max)| Length::Between(min, max))
                }
                _ => whole(value).map(|length| Length::Between(length, length)),
            };
            let cause =
                "`length` must be a number such as 28, a range such as [20, 40], or \"any\"";
            length.ok_or_else(|| document.at_key("length", cause))
        };
        self.length.as_ref().map(read).transpose()
    }

    pub fn read(
        self,
        tour: Tour,
        document: &impl Document,
        hints: &Hints,
    ) -> Result<Tour, InputError> {
        let table = |table: &Option<CellTable>, key| match table {
            Some(table) => table.labels(key, tour.shape().columns, document),
            None => Ok(Vec::new()),
        };
        let regions = table(&self.regions, "regions")?;
        let labels = table(&self.labels, "labels")?;
        let tour =
            self.add_to(tour, regions, &labels).map_err(|invalid| document.locate(invalid))?;
        // Such a wall bars nothing, so its squares were probably counted in another way.
        if let Some([a, b]) =
            tour.walls().iter().find(|wall| wall.iter().any(|&at| tour.cell(at) == Cell::Hole))
        {
            let text = format!(
                "the wall between {a} and {b} touches a hole, so it is read as barring nothing; squares are [row, column], from 0: correct it, or delete it"
            );
            hints.confirm(&[Ambiguity::at(&document.line_of("walls"), text)], Vec::new)?;
        }
        Ok(tour)
    }

    fn add_to(
        self,
        tour: Tour,
        regions: Vec<Vec<String>>,
        labels: &[Vec<String>],
    ) -> Result<Tour, Invalid> {
        let mut clues = PathClues {
            links: pairs("links", self.links)?,
            length: tour.clues().length,
            regions,
            labels: labels.iter().enumerate().map(letters).try_collect()?,
            spells: self.spells.unwrap_or_default(),
            ..PathClues::default()
        };
        for (groups, keys) in [
            (Groups::Rows, [self.row_sums, self.row_counts]),
            (Groups::Columns, [self.column_sums, self.column_counts]),
            (Groups::Regions, [self.region_sums, self.region_counts]),
        ] {
            for (measure, value) in [Measure::Sums, Measure::Counts].into_iter().zip(keys) {
                let Some(value) = value else { continue };
                clues.totals.insert((groups, measure), totals(groups.key(measure), &value)?);
            }
        }
        for (side, values) in self.first_seen.unwrap_or_default() {
            let seen = |value| Ok(known(side.name(), value)?.filter(|&number| number > 0));
            clues.first_seen.insert(side, values.iter().map(seen).try_collect()?);
        }
        let walls = [&pairs("walls", self.walls)?, tour.walls()].concat();
        tour.with_walls(&walls)?.with_clues(clues)
    }
}

/// TOML has no null.
fn written<T: Copy + Into<Value>>(numbers: &[Option<T>]) -> Vec<Value> {
    numbers.iter().map(|number| number.map_or_else(|| "?".into(), Into::into)).collect()
}

fn whole<T: TryFrom<u64>>(value: &Value) -> Option<T> {
    let float = value.as_f64().or_else(|| value.as_str()?.trim().parse().ok())?;
    (float >= 0.0 && float.fract() == 0.0).then(|| T::try_from(float as u64).ok())?
}

fn known<T: TryFrom<u64>>(key: &'static str, value: &Value) -> Result<Option<T>, Invalid> {
    match whole(value) {
        None if !value.is_null() && value != "?" => Place::Key(key).fault(format!(
            "`{key}` holds {value}, which is neither \"?\" nor a whole number in range"
        )),
        number => Ok(number),
    }
}

fn totals(key: &'static str, value: &Value) -> Result<Totals, Invalid> {
    match value {
        Value::String(text) if text.trim().eq_ignore_ascii_case("equal") => Ok(Totals::Equal),
        Value::Array(totals) => {
            totals.iter().map(|it| known(key, it)).try_collect().map(Totals::Listed)
        }
        Value::Object(totals) => {
            let mut stated = BTreeMap::new();
            for (label, total) in totals {
                stated.extend(known(key, total)?.map(|total| (label.clone(), total)));
            }
            Ok(Totals::Labelled(stated))
        }
        _ => Place::Key(key)
            .fault(format!("`{key}` must be \"equal\", a list, or for regions a table by label")),
    }
}

fn pairs(key: &'static str, values: Option<Vec<Value>>) -> Result<Vec<[Square; 2]>, Invalid> {
    let pair = |(index, value): (usize, &Value)| {
        <[Square; 2]>::deserialize(value).or_else(|_| {
            Place::Row(key, index)
                .fault(format!("{value} in `{key}` is not two squares, such as [[1, 1], [1, 2]]"))
        })
    };
    values.iter().flatten().enumerate().map(pair).collect()
}

fn letters((row, labels): (usize, &Vec<String>)) -> Result<Vec<char>, Invalid> {
    let letter = |label: &String| {
        label
            .parse()
            .or_else(|_| Place::Row("labels", row).fault(format!("`{label}` is not one letter")))
    };
    labels.iter().map(letter).collect()
}
