//! What an experiment ran on.

use std::env::consts::{ARCH, OS};
use std::fmt;

use serde::{Deserialize, Serialize};

/// What an experiment ran on.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Machine {
    /// The processor's name, or `unknown`.
    pub cpu: String,
    /// The cores that this process may use. Each hardware thread counts as one.
    pub cores: usize,
    /// The operating system.
    pub os: String,
    /// The instruction set.
    pub arch: String,
}

impl Machine {
    /// The one that runs this program.
    pub fn this() -> Self {
        let cpu = processor().unwrap_or_else(|| "unknown".to_owned());
        Self { cpu, cores: crate::engine::cores(), os: OS.to_owned(), arch: ARCH.to_owned() }
    }
}

impl fmt::Display for Machine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { cpu, cores, os, arch } = self;
        write!(f, "{cpu}, {cores} core{}, {os} {arch}", if *cores == 1 { "" } else { "s" })
    }
}

/// The processor's name, where the system gives it away cheaply.
fn processor() -> Option<String> {
    let listed = || {
        let info = std::fs::read_to_string("/proc/cpuinfo").ok()?;
        let line = info.lines().find(|line| line.starts_with("model name"))?;
        Some(line.split_once(':')?.1.trim().to_owned())
    };
    listed().or_else(|| std::env::var("PROCESSOR_IDENTIFIER").ok())
}
