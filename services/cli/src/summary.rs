//! What the terminal says of a finished ranking: the answer, and what was done to the input.

mod drivers;
mod groups;
mod learned;

use oncoprop_inputs::UNMATCHED_NOTE;
use oncoprop_proto::Run;
use oncoprop_report::CHECK_NOTE;

use crate::console::say;
pub use groups::show_gene;

/// Whether the run's last notes wait for [`show`], so that they come after its answer.
pub fn keeps_notes(run: &Run) -> bool {
    run.summary.as_ref().is_some_and(|summary| summary.genes > 0)
}

pub fn show(run: &Run) {
    let Some(summary) = run.summary.as_ref().filter(|_| keeps_notes(run)) else { return };
    // A learned ranking has more inputs, and each has a note.
    let room = match &summary.drivers {
        Some(drivers) => {
            drivers::show(drivers);
            3
        }
        None => {
            learned::show(summary);
            16
        }
    };
    show_notes(&run.notes, room);
}

/// A warning is never held back, nor is what was done to the input.
fn show_notes(notes: &[String], room: usize) {
    let is_urgent =
        |note: &&String| ["warning:", "Skipped:", CHECK_NOTE, UNMATCHED_NOTE].iter().any(|it| note.starts_with(it));
    let (urgent, others): (Vec<_>, Vec<_>) = notes.iter().partition(is_urgent);
    let shown = if others.len() > room { room - 1 } else { room };
    others.iter().take(shown).chain(&urgent).for_each(|note| say(note));
    if others.len() > shown {
        say(&format!("The report and manifest.json have {} more notes.", others.len() - shown));
    }
}
