//! How a check ends early.

use std::fmt::Display;

use oncoprop_plugin::Error;

pub type Verdict<T = ()> = Result<T, Stop>;

pub enum Stop {
    Skip(String),
    Fail(String),
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Self::Fail(error.to_string())
    }
}

/// Fails the check with a formatted message unless the condition holds.
macro_rules! ensure {
    ($condition:expr, $($message:tt)+) => {
        let holds: bool = $condition;
        if !holds {
            return Err($crate::verdict::Stop::Fail(format!($($message)+)));
        }
    };
}
pub(crate) use ensure;

/// Puts the case that was being tried before any failure.
pub fn given<T>(case: impl Display, work: impl FnOnce() -> Verdict<T>) -> Verdict<T> {
    work().map_err(|stop| match stop {
        Stop::Fail(fault) => Stop::Fail(format!("given {case}: {fault}")),
        skip => skip,
    })
}

/// For input that a plugin may turn down: `None` if it did so as bad input, and a failure for any other error.
pub fn unless_refused<T>(result: Result<T, Error>) -> Verdict<Option<T>> {
    match result {
        Err(Error::BadInput(_)) => Ok(None),
        other => Ok(Some(other?)),
    }
}

/// As [`unless_refused`], for input to which an extractor may also say that its method does not apply.
pub fn unless_declined<T>(result: Result<T, Error>) -> Verdict<Option<T>> {
    match result {
        Err(Error::NotApplicable(_)) => Ok(None),
        other => unless_refused(other),
    }
}
