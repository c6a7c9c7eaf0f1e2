//! A cell of a grid as a JSON number.

use std::fmt;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use crate::puzzle::Cell;

pub(in crate::format) fn cells(rows: Vec<Vec<JsonCell>>) -> Vec<Vec<Cell>> {
    rows.into_iter().map(|row| row.into_iter().map(|cell| cell.0).collect()).collect()
}

pub(in crate::format) struct JsonCell(pub Cell);

impl Serialize for JsonCell {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_i32(match self.0 {
            Cell::Hole => -1,
            Cell::Empty => 0,
            Cell::Given(number) => number.into(),
        })
    }
}

impl<'de> Deserialize<'de> for JsonCell {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(CellVisitor).map(Self)
    }
}

struct CellVisitor;

impl de::Visitor<'_> for CellVisitor {
    type Value = Cell;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a given from 1 to 65,535, 0 for an empty square or -1 for a hole")
    }

    fn visit_i64<E: de::Error>(self, number: i64) -> Result<Cell, E> {
        match number {
            -1 => Ok(Cell::Hole),
            0 => Ok(Cell::Empty),
            _ => u16::try_from(number)
                .map(Cell::Given)
                .map_err(|_| E::invalid_value(de::Unexpected::Signed(number), &self)),
        }
    }

    fn visit_u64<E: de::Error>(self, number: u64) -> Result<Cell, E> {
        let signed = i64::try_from(number)
            .map_err(|_| E::invalid_value(de::Unexpected::Unsigned(number), &self))?;
        self.visit_i64(signed)
    }

    fn visit_f64<E: de::Error>(self, number: f64) -> Result<Cell, E> {
        if number.fract() != 0.0 || number.abs() > 1e9 {
            return Err(E::invalid_value(de::Unexpected::Float(number), &self));
        }
        self.visit_i64(number as i64)
    }

    fn visit_unit<E: de::Error>(self) -> Result<Cell, E> {
        Ok(Cell::Empty)
    }
}
