//! The search algorithms, one folder for each family of puzzle. Each is an [`engine::Problem`](crate::engine::Problem).

pub(crate) mod tours;
pub(crate) mod towers;
