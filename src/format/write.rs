//! Puzzles written as TOML and as JSON, from their keys in the schema.
//!
//! A journal knows its puzzle by the TOML of its rules, so that text must never change. It is
//! laid out here because a library's layout may differ from one version to the next.

use std::fmt::{self, Display, Formatter};

use indexmap::IndexMap;
use itertools::Itertools;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::schema::{BoardKeys, ClueKeys, GraphKeys, GridKeys, Syntax, TowerKeys};
use crate::puzzle::{Puzzle, Rules, Tour, Towers};

/// A longer list is spread over lines.
const WIDTH: usize = 88;

/// The puzzle as one line of JSON Lines, without the line end.
///
/// ```
/// use knightsweep::format::{Hints, parse_puzzle, to_json};
///
/// let puzzle = parse_puzzle("name = 'row'\nkind = 'numbrix'\ngrid = '1 . #'", &Hints::default())?;
/// assert_eq!(to_json(&puzzle), r#"{"id":"row","kind":"numbrix","rows":[[1,0,-1]]}"#);
/// # Ok::<(), knightsweep::format::InputError>(())
/// ```
pub fn to_json(puzzle: &Puzzle) -> String {
    let mut keys = match &puzzle.rules {
        Rules::Towers(towers) => settings(&TowerKeys::of(towers, Syntax::Json)),
        Rules::Tour(tour) => tour_settings(tour, Syntax::Json),
    };
    keys.shift_insert(0, "id".to_owned(), Setting::Plain(puzzle.name.as_str().into()));
    serde_json::to_string(&keys).expect("settings are JSON")
}

/// The puzzle as a TOML file.
impl Display for Puzzle {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        writeln!(f, "name = {}", toml::Value::from(self.name.as_str()))?;
        match &self.rules {
            Rules::Towers(towers) => towers.fmt(f),
            Rules::Tour(tour) => tour.fmt(f),
        }
    }
}

/// The rules as a TOML file.
impl Display for Towers {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write_toml(f, &settings(&TowerKeys::of(self, Syntax::Toml)))
    }
}

/// The rules as a TOML file.
impl Display for Tour {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write_toml(f, &tour_settings(self, Syntax::Toml))
    }
}

/// A JSON value whose keys keep their order.
#[derive(Serialize, Deserialize)]
#[serde(untagged)]
enum Setting {
    Table(IndexMap<String, Setting>),
    Plain(Value),
}

fn tour_settings(tour: &Tour, syntax: Syntax) -> IndexMap<String, Setting> {
    let mut all = settings(&BoardKeys::of(tour));
    all.extend(match GraphKeys::of(tour) {
        Some(keys) => settings(&keys),
        None => settings(&GridKeys::of(tour, syntax)),
    });
    all.extend(settings(&ClueKeys::of(tour, syntax)));
    all
}

/// The keys that are set.
fn settings(keys: &impl Serialize) -> IndexMap<String, Setting> {
    fn drop_unset(table: &mut IndexMap<String, Setting>) {
        table.retain(|_, setting| !matches!(setting, Setting::Plain(Value::Null)));
        for setting in table.values_mut() {
            if let Setting::Table(inner) = setting {
                drop_unset(inner);
            }
        }
    }
    let json = serde_json::to_string(keys).and_then(|json| serde_json::from_str(&json));
    let mut table = json.expect("the schema's keys make a JSON object");
    drop_unset(&mut table);
    table
}

fn write_toml(f: &mut Formatter<'_>, settings: &IndexMap<String, Setting>) -> fmt::Result {
    settings.iter().try_for_each(|(key, setting)| match setting {
        // Only a table's rows end so, and they hold nothing that needs escaping.
        Setting::Plain(Value::String(rows)) if rows.ends_with('\n') => {
            writeln!(f, "\n{key} = \"\"\"\n{rows}\"\"\"")
        }
        Setting::Plain(Value::Array(items)) if key != "moves" && setting.inline().len() > WIDTH => {
            let mut room = 0;
            write!(f, "{key} = [")?;
            for item in items.iter().map(inline) {
                if item.len() + 2 > room {
                    write!(f, "\n ")?;
                    room = WIDTH;
                }
                write!(f, " {item},")?;
                room = room.saturating_sub(item.len() + 2);
            }
            writeln!(f, "\n]")
        }
        _ => writeln!(f, "{key} = {}", setting.inline()),
    })
}

fn inline(value: &Value) -> String {
    let list = |items: &Vec<_>| items.iter().map(inline).join(", ");
    value.as_array().map_or_else(|| value.to_string(), |items| format!("[{}]", list(items)))
}

impl Setting {
    fn inline(&self) -> String {
        let pair = |(key, inner): (&String, &Self)| {
            let is_bare = key.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
            let key = if is_bare { key.clone() } else { inline(&key.as_str().into()) };
            format!("{key} = {}", inner.inline())
        };
        match self {
            Self::Plain(value) => inline(value),
            Self::Table(table) => {
                format!("{{ {} }}", table.iter().map(pair).join(", "))
            }
        }
    }
}
