//! The search algorithms, one folder for each family of puzzle. Each search is an
//! [`engine::Problem`](crate::engine::Problem), and `docs/search.md` says why its rules are sound.

pub(crate) mod tours;
pub(crate) mod towers;
