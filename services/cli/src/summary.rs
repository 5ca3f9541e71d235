//! What the terminal says of a finished ranking.

mod drivers;
mod learned;

use oncoprop_proto::Run;

/// Whether the run's last notes wait for [`show`], so that they come after its drivers.
pub fn keeps_notes(run: &Run) -> bool {
    run.summary.as_ref().is_some_and(|summary| summary.drivers.is_some())
}

pub fn show(run: &Run) {
    let Some(summary) = &run.summary else { return };
    match &summary.drivers {
        Some(drivers) => drivers::show(drivers, &run.notes),
        None => learned::show(summary),
    }
}
