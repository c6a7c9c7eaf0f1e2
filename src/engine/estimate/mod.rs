//! Estimating the size of a search tree without searching all of it.

pub(crate) mod bounded;
pub(super) mod estimator;
pub(super) mod forecaster;
mod knuth;
pub(super) mod prediction;
pub(super) mod sample;
mod stochastic_enumeration;
pub(super) mod sweep;
