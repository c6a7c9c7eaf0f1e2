//! The tests that use knightsweep from outside, in one program so that it is linked once.

mod agreement;
mod classes;
mod commands;
mod doubts;
mod engine;
#[cfg(unix)]
mod explaining;
mod faults;
mod frontier;
mod journals;
mod known;
mod limits;
mod path_readers;
mod paths;
mod readers;
mod round_trips;
mod scaling;
mod setter;
mod stopping;
mod support;
mod sweeps;
mod towers;
mod traces;
mod variants;
mod verifier;
