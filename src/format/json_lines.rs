//! Puzzles as JSON Lines. An object may also span lines, or stand in a list.

use std::collections::{BTreeMap, HashSet};

use serde::Deserialize;
use serde::de::{DeserializeOwned, IgnoredAny};
use serde_json::Value;

use super::document::Document;
use super::error::{InputError, Line, Reading, Warning};
use super::hints::Hints;
use super::json::{Object, Objects};
use super::lines::{Lines, MOST_BYTES};
use super::schema::Family;
use crate::puzzle::Puzzle;

#[derive(Deserialize)]
#[serde(expecting = "an object with `id`, `kind` and `rows`")]
struct Heading {
    id: Option<Value>,
    name: Option<Value>,
    kind: Option<String>,
}

struct Entry<'a> {
    object: Object<'a>,
    keys: BTreeMap<String, IgnoredAny>,
}

struct Reader<'a> {
    file_name: String,
    hints: &'a Hints,
    /// One warning for each is enough, however many lines repeat it.
    misspelt: HashSet<String>,
}

pub(super) fn puzzles<'a>(
    lines: Lines<'a>,
    file_name: String,
    hints: &'a Hints,
) -> impl Iterator<Item = Reading<Puzzle>> + 'a {
    let mut reader = Reader { file_name, hints, misspelt: HashSet::new() };
    let mut objects = Objects::new(lines, MOST_BYTES);
    std::iter::from_fn(move || Some(objects.next()?.and_then(|object| reader.puzzle(object))))
}

impl Reader<'_> {
    fn puzzle(&mut self, object: Object) -> Reading<Puzzle> {
        let Heading { id, name, kind } = object.parse()?;
        let entry = Entry { keys: object.parse()?, object };
        let family = Family::of(kind.as_deref(), &entry, self.hints);
        let misses = self.near_misses(&entry, family);
        let warning = |(key, meant): &(&String, String)| {
            let text = format!(
                "the key `{key}` is skipped, here and below; if it means `{meant}`, spell it so"
            );
            Warning::at(&entry.object.line(), text)
        };
        let reading = if family == Family::Tour
            && !["rows", "grid", "regions"].iter().any(|key| entry.has(key))
        {
            Err(entry.at_key("rows", "`rows` is missing"))
        } else {
            family.read(&entry, self.hints)
        };
        let (rules, mut doubts) = reading
            .map_err(|error| error.with_doubts(&misses.iter().map(warning).collect::<Vec<_>>()))?;
        let new_misses = misses.iter().filter(|(key, _)| self.misspelt.insert((*key).clone()));
        doubts.extend(new_misses.map(warning));
        // A tour's `name` is one of the keys that format 1 skips.
        let name = match id.or(name.filter(|_| family == Family::Towers)) {
            Some(Value::String(id)) => id,
            Some(id) => id.to_string(),
            None => format!("{}:{}", self.file_name, entry.object.line_number()),
        };
        Ok((Puzzle::new(name, rules), doubts))
    }

    /// Unknown keys that look like a key that is absent, each with that key.
    fn near_misses<'e>(&self, entry: &'e Entry, family: Family) -> Vec<(&'e String, String)> {
        let known = family.keys();
        let is_wanted = |key: &&String| !entry.has(key) && (*key != "grid" || !entry.has("rows"));
        let meant = |key: &String| {
            let key = key.trim().to_lowercase();
            let key = key.strip_prefix("is").map_or(&key[..], |rest| rest.trim_start_matches('_'));
            let is_near = |meant: &&String| strsim::osa_distance(key, meant) <= meant.len() / 6 + 1;
            known.iter().filter(is_wanted).find(is_near).cloned()
        };
        let unknown =
            entry.keys.keys().filter(|&key| !known.contains(key) && key != "id" && key != "name");
        unknown.filter_map(|key| Some((key, meant(key)?))).take(3).collect()
    }
}

impl Document for Entry<'_> {
    fn parse<T: DeserializeOwned>(&self) -> Result<T, InputError> {
        self.object.parse()
    }

    fn has(&self, key: &str) -> bool {
        self.keys.contains_key(key)
    }

    fn line_of(&self, _: &str) -> Line {
        self.object.line()
    }

    fn line_of_row(&self, _: &str, _: usize) -> Line {
        self.object.line()
    }
}
