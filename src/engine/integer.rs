//! Counts of any size, and their form in JSON.

use num_bigint::BigUint;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de, ser};
use serde_json::value::RawValue;

/// The count, or the largest `u128` if it is larger.
pub(crate) fn saturated(count: &BigUint) -> u128 {
    count.try_into().unwrap_or(u128::MAX)
}

/// Writes a plain integer, which past 128 bits only JSON can hold.
pub(crate) fn serialize<S: Serializer>(count: &BigUint, serializer: S) -> Result<S::Ok, S::Error> {
    match u128::try_from(count) {
        Ok(small) => serializer.serialize_u128(small),
        Err(_) => RawValue::from_string(count.to_string())
            .map_err(ser::Error::custom)?
            .serialize(serializer),
    }
}

pub(super) fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<BigUint, D::Error> {
    Box::<RawValue>::deserialize(deserializer)?.get().parse().map_err(de::Error::custom)
}
