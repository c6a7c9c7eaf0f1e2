//! `resume` carries on the search that a journal records.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::Args;

use crate::cli::args::running::{RunArgs, mebibytes};
use crate::cli::args::search::StrategyName;
use crate::cli::exit::{Exit, Failure, Outcome};
use crate::cli::output::{Output, progress, report};
use crate::cli::signals;
use crate::solve::Recorded;

#[derive(Args)]
#[command(after_help = "Example:\n  knightsweep resume parts/2.journal --time-limit 3600")]
pub struct Resume {
    /// A journal of `solve` or `count`, or a part that `split` made
    #[arg(value_name = "JOURNAL")]
    journal: PathBuf,
    /// Stop at this many solutions [default: as the journal's first run]
    #[arg(long, value_name = "N")]
    limit: Option<NonZeroUsize>,
    /// Find every solution
    #[arg(long, conflicts_with = "limit")]
    all: bool,
    /// The most memory for stored solutions or the frontier [default: as for the journal's command]
    #[arg(long, value_name = "MIB", value_parser = mebibytes)]
    memory_cap: Option<usize>,
    /// Print a JSON object
    #[arg(long)]
    json: bool,
    /// Show 1 to 26 as A to Z
    #[arg(long, conflicts_with = "json")]
    letters: bool,
    #[command(flatten)]
    running: RunArgs,
    /// The tuned search, or a plain one that is easy to trust
    #[arg(long, default_value = "fast")]
    strategy: StrategyName,
}

impl Resume {
    pub fn run(self) -> Outcome {
        let mut recorded = Recorded::read(&self.journal)?;
        let mut settings = self.running.settings();
        let sets_limit = self.all || self.limit.is_some();
        if (sets_limit || self.letters) && !recorded.has_solutions() {
            let cause = "this journal was started by `count`, which lists no solutions, so it takes no --limit, --all or --letters";
            return Err(Failure::bad_input(format!("{}: {cause}", self.journal.display())));
        }
        if sets_limit {
            recorded.limit = self.limit.map(NonZeroUsize::get);
        }
        settings.strategy = self.strategy.into();
        settings.engine.memory_cap = self.memory_cap.unwrap_or(settings.engine.memory_cap);
        settings.frontier_memory = self.memory_cap;
        let control = &self.running.control;
        let report = signals::watching(|| {
            recorded.resume(&progress::shown(&settings, control.progress(), None))
        })?;
        let style = report::Style::new(control.quiet, self.letters);
        let exit = Output::new()
            .conclude(Exit::of(&report), |out| report::print(out, &report, self.json, style));
        report::advise(&report, Some(&self.journal));
        exit
    }
}
