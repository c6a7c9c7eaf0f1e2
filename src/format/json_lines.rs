//! Puzzles as JSON Lines. An object may also span lines, or stand in a list.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::fmt;

use serde::de::{DeserializeOwned, Error as _, IgnoredAny, MapAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::Value;

use super::document::Document;
use super::error::{InputError, Line, Reading, Warning};
use super::hints::Hints;
use super::json::{Object, Objects};
use super::lines::{Lines, MOST_BYTES};
use super::schema::Family;
use crate::puzzle::{Puzzle, Rules};

/// What is needed to choose a family, and the names of all the keys.
#[derive(Default)]
struct Heading {
    id: Option<Value>,
    name: Option<Value>,
    kind: Option<String>,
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

struct Entry<'a> {
    object: Object<'a>,
    keys: BTreeSet<String>,
}

struct Reader<'a> {
    file_name: String,
    hints: &'a Hints,
    /// One warning for each is enough, however many lines repeat it.
    misspelt: HashSet<String>,
    /// The keys that each unknown key looks like. Most lines have the same unknown keys.
    lookalikes: HashMap<(Family, String), Vec<&'static String>>,
}

pub(super) fn puzzles<'a>(
    lines: Lines<'a>,
    file_name: String,
    hints: &'a Hints,
) -> impl Iterator<Item = Reading<Puzzle>> + 'a {
    let (misspelt, lookalikes) = Default::default();
    let mut reader = Reader { file_name, hints, misspelt, lookalikes };
    let mut objects = Objects::new(lines, MOST_BYTES);
    std::iter::from_fn(move || {
        Some(objects.next()?.and_then(|(object, heading)| reader.puzzle(object, heading)))
    })
}

impl Reader<'_> {
    fn puzzle(&mut self, object: Object, heading: Heading) -> Reading<Puzzle> {
        let Heading { id, name, kind, keys } = heading;
        let mut entry = Entry { keys, object };
        let family = Family::of(kind.as_deref(), &entry, self.hints);
        let (misses, line) = (self.near_misses(&entry, family), entry.object.line());
        let warning = |(key, meant): &(String, String)| {
            let text = format!(
                "the key `{key}` is skipped, here and below; if it means `{meant}`, spell it so"
            );
            Warning::at(&line, text)
        };
        let reading = if family == Family::Tour
            && !["rows", "grid", "regions"].iter().any(|key| entry.has(key))
        {
            Err(entry.at_key("rows", "`rows` is missing"))
        } else {
            entry.read(family, kind.as_deref(), self.hints)
        };
        let (rules, mut doubts) = reading
            .map_err(|error| error.with_doubts(&misses.iter().map(warning).collect::<Vec<_>>()))?;
        let new_misses = misses.iter().filter(|(key, _)| self.misspelt.insert(key.clone()));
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
    fn near_misses(&mut self, entry: &Entry, family: Family) -> Vec<(String, String)> {
        const MOST_REMEMBERED: usize = 256;
        if self.lookalikes.len() > MOST_REMEMBERED {
            self.lookalikes.clear();
        }
        let is_wanted = |key: &&&String| !entry.has(key) && (**key != "grid" || !entry.has("rows"));
        let miss = |key: &String| {
            let remembered = self.lookalikes.entry((family, key.clone()));
            let meant =
                remembered.or_insert_with(|| lookalikes(key, family)).iter().find(is_wanted);
            Some((key.clone(), meant?.to_string()))
        };
        let is_unknown =
            |&key: &&String| key != "id" && key != "name" && !family.keys().contains(key);
        entry.keys.iter().filter(is_unknown).filter_map(miss).take(3).collect()
    }
}

fn lookalikes(key: &str, family: Family) -> Vec<&'static String> {
    let key = key.trim().to_lowercase();
    let key = key.strip_prefix("is").map_or(&key[..], |rest| rest.trim_start_matches('_'));
    let is_near = |meant: &&String| strsim::osa_distance(key, meant) <= meant.len() / 6 + 1;
    family.keys().iter().filter(is_near).collect()
}

impl Entry<'_> {
    /// Format 1 skipped a tour's `regions` and `labels`, so stored files may use them for anything.
    /// They are still skipped if they are no tables of the board, and no clue refers to them.
    fn read(&mut self, family: Family, kind: Option<&str>, hints: &Hints) -> Reading<Rules> {
        const USERS: [(&str, &[&str]); 2] =
            [("regions", &["region_sums", "region_counts"]), ("labels", &["spells"])];
        family.read(kind, self, hints).or_else(|error| {
            let is_idle =
                |users: &[&str]| family != Family::Towers && !users.iter().any(|key| self.has(key));
            let idle: Vec<_> =
                USERS.iter().filter(|(key, users)| self.has(key) && is_idle(users)).collect();
            idle.iter().for_each(|(key, _)| _ = self.keys.remove(*key));
            let Some(Ok((rules, mut doubts))) =
                idle.first().map(|_| family.read(kind, self, hints))
            else {
                return Err(error);
            };
            let text = |key| format!("`{key}` is skipped, since no clue uses it: {}", error.cause);
            doubts.extend(idle.iter().map(|(key, _)| Warning::at(&self.object.line(), text(key))));
            Ok((rules, doubts))
        })
    }
}

impl Document for Entry<'_> {
    fn parse<T: DeserializeOwned>(&self) -> Result<T, InputError> {
        self.object.parse()
    }

    fn has(&self, key: &str) -> bool {
        self.keys.contains(key)
    }

    fn line_of(&self, _: &str) -> Line {
        self.object.line()
    }

    fn line_of_row(&self, _: &str, _: usize) -> Line {
        self.object.line()
    }
}
