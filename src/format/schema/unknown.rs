//! Refusing the keys that a puzzle cannot have, since any of them may state a rule.

use itertools::Itertools;

use super::document::{Document, Syntax};
use crate::format::error::InputError;

/// Keys that describe a puzzle and state no rule. So does any that starts with `_`.
const METADATA: &str = "id name title source author date url comment notes difficulty grade seed \
    verdict count undirected solution answer";

/// `known` are the keys of the puzzle's family, which messages call `family`.
pub(super) fn refuse<D: Document>(
    document: &D,
    known: &[String],
    family: &str,
) -> Result<(), InputError> {
    let is_json = D::SYNTAX == Syntax::Json;
    // `rows` is JSON's form of `grid`, and one of the two is enough.
    let unread = if is_json && document.has("rows") { "grid" } else { "rows" };
    let known = || {
        known.iter().map(String::as_str).filter(|&key| key != unread || is_json && key == "rows")
    };
    let is_unknown = |key: &&str| {
        !key.starts_with('_') && !known().chain(METADATA.split(' ')).any(|it| it == *key)
    };
    let unknown: Vec<_> = document.keys().filter(is_unknown).take(20).collect();
    let Some(&key) = unknown.first() else { return Ok(()) };

    let mut cause = format!("`{key}` is not a key of {family}");
    if let Some(meant) = lookalike(key, known().filter(|it| !document.has(it))) {
        cause += &format!("; did you mean `{meant}`?");
    }
    let remedy = if is_json {
        format!("To skip keys that state no rule, add --ignore-keys {}", unknown.join(","))
    } else {
        "To skip a key that states no rule, start it with _".to_owned()
    };
    let keys = format!("Its keys are {}", known().join(", "));
    Err(document.at_key(key, cause).with_notes([keys, remedy]))
}

/// The known key that `key` abbreviates, as `col_sums` does `column_sums`, or else misspells.
fn lookalike<'a>(key: &str, known: impl Iterator<Item = &'a str> + Clone) -> Option<&'a str> {
    let key = key.trim().to_lowercase();
    let key = key.strip_prefix("is").map_or(&key[..], |rest| rest.trim_start_matches('_'));
    let is_abbreviated = |meant: &&str| {
        key.len() > 2
            && key.split('_').count() == meant.split('_').count()
            && key.split('_').zip(meant.split('_')).all(|(short, long)| long.starts_with(short))
    };
    let distance = |meant: &&str| strsim::osa_distance(key, meant);
    let misspelt = known.clone().min_by_key(distance).filter(|it| distance(it) <= it.len() / 6 + 1);
    known.clone().find(is_abbreviated).or(misspelt)
}
