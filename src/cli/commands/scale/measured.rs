//! The result of one experiment, as it was just measured or as `scale --json` saved it.

use std::io::Read;
use std::ops::RangeInclusive;
use std::path::Path;

use encoding_rs_io::DecodeReaderBytes;
use serde::Deserialize;
use serde_json::Deserializer;

use crate::Report;
use crate::cli::args::input;
use crate::cli::exit::Failure;
use crate::cli::output::provenance::Provenance;
use crate::puzzle::Puzzle;
use crate::render::words::printable;
use crate::scale::{Run, Scaling};

/// No real time or ratio lies outside this, and a logarithmic axis cannot hold much that does.
const PLAUSIBLE: RangeInclusive<f64> = 1e-12..=1e12;

pub(super) struct Measured {
    pub puzzle: String,
    pub kind: String,
    pub scaling: Scaling,
    pub provenance: Provenance,
    /// The file that it was read from, if any.
    pub file: String,
}

/// The keys beside those of [`Scaling`]. Serde cannot flatten that, since its counts have any size.
#[derive(Deserialize)]
struct Heading {
    format: u32,
    puzzle: String,
    kind: String,
    #[serde(flatten)]
    provenance: Provenance,
}

impl Measured {
    pub fn new(puzzle: &Puzzle, scaling: Scaling) -> Self {
        Self {
            puzzle: puzzle.name.clone(),
            kind: puzzle.kind().to_owned(),
            scaling,
            provenance: Provenance::of_this_run(),
            file: String::new(),
        }
    }

    /// Every result in a file. There is at least one.
    pub fn read(path: &Path) -> Result<Vec<Self>, Failure> {
        let (file, input) = input::open(path)?;
        let refusal = |cause: &str| Failure::bad_input(format!("{file}: {}", printable(cause)));
        let mut text = String::new();
        let read = DecodeReaderBytes::new(input).read_to_string(&mut text);
        read.map_err(|cause| refusal(&cause.to_string()))?;

        let text = text.trim_start_matches('\u{feff}');
        let headings = Deserializer::from_str(text).into_iter::<Heading>();
        let scalings = Deserializer::from_str(text).into_iter::<Scaling>();
        let foreign = |cause| refusal(&format!("this is not what `scale --json` prints: {cause}"));
        let mut results = Vec::new();
        for (heading, scaling) in headings.zip(scalings) {
            let Heading { format, puzzle, kind, provenance } = heading.map_err(foreign)?;
            if format > Report::FORMAT {
                return Err(refusal(&format!(
                    "this has format {format}, and needs a later release"
                )));
            }
            let scaling = scaling.map_err(foreign)?;
            let result = Self { puzzle, kind, scaling, provenance, file: file.clone() };
            if !result.is_plausible() {
                let number = results.len() + 1;
                return Err(refusal(&format!(
                    "result {number} lacks a run on one thread, or has a time or ratio that cannot be"
                )));
            }
            results.push(result);
        }
        if results.is_empty() {
            Err(refusal("no result found: the file is empty"))
        } else {
            Ok(results)
        }
    }

    fn is_plausible(&self) -> bool {
        let Scaling { runs, projected, .. } = &self.scaling;
        let measured = runs.iter().flat_map(|run| {
            [run.threads as f64, run.seconds, run.speedup, run.absolute_speedup, run.efficiency]
        });
        let simulated =
            projected.iter().flat_map(|it| [it.threads as f64, it.absolute_speedup, it.efficiency]);
        !runs.is_empty()
            && self.by_setting().all(|runs| runs[0].threads == 1)
            && measured.chain(simulated).all(|figure| PLAUSIBLE.contains(&figure))
    }

    /// The runs of each setting, by rising threads from one.
    pub fn by_setting(&self) -> impl Iterator<Item = &[Run]> {
        self.scaling.runs.chunk_by(|a, b| a.setting() == b.setting())
    }

    /// The machine and the version.
    pub fn origin(&self) -> String {
        printable(&format!("{}, knightsweep {}", self.scaling.machine, self.provenance.version))
    }
}
