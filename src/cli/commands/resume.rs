//! `resume`

use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::Args;

use crate::Recorded;
use crate::cli::args::flags::{StrategyName, Workers};
use crate::cli::exit::{Exit, Failure, Outcome};
use crate::cli::output::{Output, progress, text};
use crate::cli::{batch, output, signals};
use crate::engine::Verdict;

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
    #[arg(long, value_name = "MIB")]
    memory_cap: Option<NonZeroUsize>,
    /// Print a JSON object
    #[arg(long)]
    json: bool,
    /// Show 1 to 26 as A to Z
    #[arg(long, conflicts_with = "json")]
    letters: bool,
    #[command(flatten)]
    workers: Workers,
    /// The tuned search, or a plain one that is easy to trust
    #[arg(long, default_value = "fast")]
    strategy: StrategyName,
}

impl Resume {
    pub fn run(self) -> Outcome {
        let (mut recorded, mut settings) =
            (Recorded::read(&self.journal)?, self.workers.settings());
        let sets_limit = self.all || self.limit.is_some();
        if (sets_limit || self.letters) && !recorded.has_solutions() {
            let cause = "this journal was started by `count`, which lists no solutions, so it takes no --limit, --all or --letters";
            return Err(Failure::bad_input(format!("{}: {cause}", self.journal.display())));
        }
        if sets_limit {
            recorded.limit = self.limit.map(NonZeroUsize::get);
        }
        settings.strategy = self.strategy.into();
        if let Some(cap) = self.memory_cap {
            settings.engine.memory_cap = cap.get().saturating_mul(1 << 20);
            settings.frontier_memory = Some(settings.engine.memory_cap);
        }
        let clock = &self.workers.clock;
        let report = signals::watching(|| {
            recorded.resume(&progress::shown(&settings, clock.progress(), None))
        })?;
        let exit = match report.stopped() {
            Some(stopped) => stopped.into(),
            None if report.has_solutions() && report.verdict() == Verdict::None => Exit::Negative,
            None => Exit::Done,
        };
        let exit = Output::new().conclude(exit, |out| match self.json {
            true => output::json_line(out, &report),
            false => text::report(out, &report, text::Style::new(clock.quiet, self.letters)),
        });
        batch::advise(&report, Some(&self.journal));
        exit
    }
}
