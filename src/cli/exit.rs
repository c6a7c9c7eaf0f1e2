//! Exit statuses, and the failures that lead to them.

use std::fmt::Display;
use std::process::ExitCode;

use crate::Report;
use crate::engine::{Stopped, Verdict};
use crate::setter::SetterError;
use crate::solve::Confirmation;

/// In rising order of precedence, for a batch.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Exit {
    Done,
    /// There is no solution, there are too many, or a check failed.
    Negative,
    Incomplete,
    BadInput,
    Interrupted,
}

impl Exit {
    /// Finding no solution is a failure of `solve`, but a count of 0 is a result like any other.
    pub fn of(report: &Report) -> Self {
        let unconfirmed = match report.confirmation {
            Some(Confirmation::Stopped(reason)) => Some(reason),
            _ => None,
        };
        match report.stopped().or(unconfirmed) {
            Some(stopped) => stopped.into(),
            None if report.has_solutions() && report.verdict() == Verdict::None => Self::Negative,
            None => Self::Done,
        }
    }

    pub fn code(self) -> u8 {
        match self {
            Self::Done => 0,
            Self::Negative => 1,
            Self::BadInput => 2,
            Self::Incomplete => 3,
            Self::Interrupted => 130,
        }
    }
}

impl From<Exit> for ExitCode {
    fn from(exit: Exit) -> Self {
        exit.code().into()
    }
}

impl From<Stopped> for Exit {
    fn from(stopped: Stopped) -> Self {
        match stopped {
            Stopped::SolutionLimit => Self::Done,
            Stopped::Disputed => Self::Negative,
            Stopped::Interrupted => Self::Interrupted,
            _ => Self::Incomplete,
        }
    }
}

pub(super) type Outcome = Result<Exit, Failure>;

pub(super) struct Failure {
    pub exit: Exit,
    /// Empty if the program should end quietly.
    pub message: String,
}

impl Failure {
    pub fn new(exit: Exit, message: impl Display) -> Self {
        Self { exit, message: message.to_string() }
    }

    pub fn bad_input(message: impl Display) -> Self {
        Self::new(Exit::BadInput, message)
    }

    /// A search that had to finish did not.
    pub fn stopped(stopped: Stopped) -> Self {
        let cause = match stopped {
            Stopped::Interrupted => "interrupted",
            Stopped::MemoryCap => "the memory cap was reached",
            _ => "the time limit came",
        };
        Self::new(stopped.into(), format!("{cause} before the search was complete"))
    }
}

impl From<crate::format::InputError> for Failure {
    fn from(error: crate::format::InputError) -> Self {
        Self::bad_input(error)
    }
}

impl From<crate::Error> for Failure {
    fn from(error: crate::Error) -> Self {
        Self::bad_input(error)
    }
}

impl From<SetterError> for Failure {
    fn from(error: SetterError) -> Self {
        match error {
            SetterError::Stopped(stopped) => Self::stopped(stopped),
            SetterError::NotUnique(_) => Self::new(Exit::Negative, error),
            _ => Self::bad_input(error),
        }
    }
}
