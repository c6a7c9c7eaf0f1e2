//! `split` divides a journal's remaining work among several new journals.

use std::io::Write;
use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::Args;

use crate::cli::args::running::RunArgs;
use crate::cli::exit::{Exit, Outcome};
use crate::cli::output::Output;
use crate::render::words::counted;
use crate::solve::Recorded;

#[derive(Args)]
#[command(after_help = "Example:
  knightsweep split slow.journal --into 8 -o parts
  parallel knightsweep resume ::: parts/*.journal
  knightsweep merge parts/*.journal")]
#[command(mut_arg("time_limit", |it| it.help("Stop evening out the parts after this long")))]
pub struct Split {
    /// A journal that no search is writing
    #[arg(value_name = "JOURNAL")]
    journal: PathBuf,
    /// How many parts to make
    #[arg(long, value_name = "N")]
    into: NonZeroUsize,
    /// Where to write 1.journal to N.journal
    #[arg(short, long, value_name = "FOLDER")]
    output: PathBuf,
    #[command(flatten)]
    running: RunArgs,
}

impl Split {
    pub fn run(self) -> Outcome {
        let settings = self.running.settings();
        let parts = Recorded::read(&self.journal)?.split(self.into, &self.output, &settings)?;
        Output::new().conclude(Exit::Done, |out| match self.running.control.quiet {
            true => Ok(()),
            false => writeln!(
                out,
                "Wrote {} to {}. Resume each, then merge them in place of {}.",
                counted(parts.len() as u64, "journal"),
                self.output.display(),
                self.journal.display()
            ),
        })
    }
}
