use std::time::SystemTime;

use tonic::{Code, Status};

use crate::{Failure, Run, RunState};

/// A failure may travel as a status, in a header, and clients refuse long headers.
const MESSAGE_CHARACTERS: usize = 2000;

pub const RUN_ID_DIGITS: usize = 32;

/// Identifiers become names in the store, so nothing else may pass for one.
fn is_hexadecimal(id: &str, digits: usize) -> bool {
    id.len() == digits && id.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'a'..=b'f'))
}

pub fn is_run_id(id: &str) -> bool {
    is_hexadecimal(id, RUN_ID_DIGITS)
}

pub fn is_file_id(id: &str) -> bool {
    is_hexadecimal(id, 2 * blake3::OUT_LEN)
}

impl Run {
    pub fn is_final(&self) -> bool {
        matches!(self.state(), RunState::Succeeded | RunState::Failed | RunState::Cancelled)
    }

    /// Gives the run its final state.
    pub fn end(&mut self, outcome: Result<(), Status>) {
        self.end_time = Some(SystemTime::now().into());
        let Err(status) = outcome else { return self.set_state(RunState::Succeeded) };
        self.files.clear();
        self.checksums.clear();
        if status.code() == Code::Cancelled {
            return self.set_state(RunState::Cancelled);
        }
        self.set_state(RunState::Failed);
        let message = status.message().chars().take(MESSAGE_CHARACTERS).collect();
        self.failure = Some(Failure { code: status.code().into(), message });
    }

    /// `Ok` once the run has results.
    pub fn outcome(&self) -> Result<(), Status> {
        match (self.state(), &self.failure) {
            (RunState::Succeeded, _) => Ok(()),
            (_, Some(failure)) => Err(Status::new(failure.code.into(), &failure.message)),
            (RunState::Cancelled, _) => Err(Status::cancelled("the run was cancelled")),
            _ => Err(Status::failed_precondition("the run has not finished")),
        }
    }
}
