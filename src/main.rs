//! The `knightsweep` program.

fn main() {}
