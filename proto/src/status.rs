//! Statuses with gRPC's standard details, and when to try a call again.

use std::error::Error;
use std::time::{Duration, Instant};

use tonic::{Code, Status};
use tonic_types::{ErrorDetails, StatusExt};

pub fn invalid(field: &str, problem: impl ToString) -> Status {
    // It travels twice in the headers, which clients limit to 8 KiB.
    let problem: String = problem.to_string().chars().take(600).collect();
    Status::with_error_details(
        Code::InvalidArgument,
        &problem,
        ErrorDetails::with_bad_request_violation(field, &problem),
    )
}

/// A refusal that will soon pass.
pub fn busy(message: impl Into<String>) -> Status {
    Status::with_error_details(
        Code::ResourceExhausted,
        message,
        ErrorDetails::with_retry_info(Some(Duration::from_secs(1))),
    )
}

pub fn is_busy(status: &Status) -> bool {
    status.get_details_retry_info().is_some()
}

/// Whether the server is busy, stopping or gone. Only a broken connection gives a status a source.
pub fn is_passing(status: &Status) -> bool {
    is_busy(status) || status.code() == Code::Unavailable || status.source().is_some()
}

/// Paces the attempts at one call.
pub struct Patience {
    until: Instant,
    pause: Duration,
}

impl Default for Patience {
    /// Long enough for a server to restart.
    fn default() -> Self {
        Self { until: Instant::now() + Duration::from_secs(60), pause: Duration::from_millis(20) }
    }
}

impl Patience {
    /// Waits before the next attempt, or gives the status back if there should be none.
    pub async fn wait(&mut self, status: Status, worth_it: fn(&Status) -> bool) -> Result<(), Status> {
        // A busy server is there, and has room sooner or later.
        if is_busy(&status) {
            self.until = Self::default().until;
        }
        if !worth_it(&status) || Instant::now() > self.until {
            return Err(status);
        }
        tokio::time::sleep(self.pause).await;
        self.pause = (2 * self.pause).min(Duration::from_secs(1));
        Ok(())
    }
}

pub async fn retry<T>(
    worth_it: fn(&Status) -> bool,
    mut call: impl AsyncFnMut() -> Result<T, Status>,
) -> Result<T, Status> {
    let mut patience = None;
    loop {
        match call().await {
            Err(status) => patience.get_or_insert_with(Patience::default).wait(status, worth_it).await?,
            done => return done,
        }
    }
}
