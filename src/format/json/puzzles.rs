//! Puzzles as JSON Lines. An object may also span lines, or stand in a list.

use std::collections::BTreeSet;
use std::fmt;

use serde::de::{DeserializeOwned, Error as _, IgnoredAny, MapAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::{Map, Value};

use super::objects::{Object, Objects};
use crate::format::error::{InputError, Line};
use crate::format::hints::Hints;
use crate::format::lines::{Lines, MAX_BYTES};
use crate::format::schema::{Document, Family, Syntax};
use crate::puzzle::Puzzle;

/// What is needed to choose a family, and the names of all the keys.
#[derive(Default)]
struct Heading {
    id: Option<Value>,
    name: Option<Value>,
    kind: Option<Value>,
    keys: BTreeSet<String>,
}

// By hand, since serde would take a second pass over the object to list its keys.
impl<'de> Visitor<'de> for Heading {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object with `id`, `kind` and `rows`")
    }

    fn visit_map<M: MapAccess<'de>>(mut self, mut map: M) -> Result<Self, M::Error> {
        while let Some(key) = map.next_key::<String>()? {
            match key.as_str() {
                "id" | "name" | "kind" if self.keys.contains(&key) => {
                    return Err(M::Error::custom(format_args!("duplicate field `{key}`")));
                }
                "id" => self.id = map.next_value()?,
                "name" => self.name = map.next_value()?,
                "kind" => self.kind = map.next_value()?,
                _ => _ = map.next_value::<IgnoredAny>()?,
            }
            self.keys.insert(key);
        }
        Ok(self)
    }
}

impl<'de> Deserialize<'de> for Heading {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Self::default())
    }
}

/// One puzzle's object.
struct Entry<'a> {
    object: Object<'a>,
    /// Without those that the user said to ignore.
    keys: BTreeSet<String>,
    /// The keys that a reader would use, were they not to be ignored.
    hidden: Vec<&'a String>,
}

pub(in crate::format) fn puzzles<'a>(
    lines: Lines<'a>,
    file_name: String,
    hints: &'a Hints,
) -> impl Iterator<Item = Result<Puzzle, InputError>> + 'a {
    let mut objects = Objects::new(lines, MAX_BYTES);
    std::iter::from_fn(move || {
        let next = objects.next()?;
        Some(next.and_then(|(object, heading)| puzzle(object, heading, &file_name, hints)))
    })
}

fn puzzle(
    object: Object,
    heading: Heading,
    file_name: &str,
    hints: &Hints,
) -> Result<Puzzle, InputError> {
    let Heading { id, name, kind, mut keys } = heading;
    let hidden =
        hints.ignore_keys.iter().filter(|&key| keys.remove(key) && Family::any_has(key)).collect();
    let entry = Entry { object, keys, hidden };
    let text = |key, value: Option<Value>| match value.filter(|_| entry.has(key))? {
        Value::String(text) => Some(text),
        other => Some(other.to_string()),
    };
    let kind = text("kind", kind);
    let family = Family::of(kind.as_deref(), &entry, hints);
    let rules = family.read(kind.as_deref(), &entry, hints)?;
    let name = text("id", id).or(text("name", name).filter(|_| family == Family::Towers));
    let by_line = || format!("{file_name}:{}", entry.object.line_number());
    Ok(Puzzle::new(name.unwrap_or_else(by_line), rules))
}

impl Document for Entry<'_> {
    const SYNTAX: Syntax = Syntax::Json;

    fn parse<T: DeserializeOwned>(&self) -> Result<T, InputError> {
        if self.hidden.is_empty() {
            return self.object.parse();
        }
        let mut object: Map<String, Value> = self.object.parse()?;
        object.retain(|key, _| !self.hidden.contains(&key));
        T::deserialize(object).map_err(|error| self.at_key("", format!("bad JSON: {error}")))
    }

    fn keys(&self) -> impl Iterator<Item = &str> {
        self.keys.iter().map(String::as_str)
    }

    fn line_of(&self, _: &str) -> Line {
        self.object.line()
    }
}
