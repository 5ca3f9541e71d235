//! Gives each running script a function table.
//!
//! The ABI's functions take no context, so a table can tell its script only by which functions it holds. There is
//! therefore a fixed number of slots, each with its own instances of them.

use std::sync::OnceLock;

use oncoprop_plugin::{Description, Error, Handle, Kind, Plugin, Result};

use crate::Running;
use crate::classifier::Model;
use crate::extractor::Opened;

macro_rules! tables {
    ($($slot:literal)*) => {
        [$((Plugin::classifier::<Model<$slot>>(), Plugin::extractor::<Opened<$slot>>())),*]
    };
}

const COUNT: usize = 32;
static TABLES: [(Plugin, Plugin); COUNT] =
    tables!(0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26 27 28 29 30 31);
/// Tables may be kept for ever, so a slot is never given up.
static SLOTS: [OnceLock<Running>; COUNT] = [const { OnceLock::new() }; COUNT];

pub fn seat(mut running: Running) -> Result<(Handle, [u8; 32])> {
    let (is_classifier, fingerprint) = (running.description.kind == Kind::Classifier, running.fingerprint);
    for (slot, (classifier, extractor)) in SLOTS.iter().zip(&TABLES) {
        match slot.set(running) {
            Ok(()) => return Ok((Handle::linked(if is_classifier { classifier } else { extractor })?, fingerprint)),
            Err(refused) => running = refused,
        }
    }
    Err(Error::failed(format!("at most {COUNT} scripts can run at once; move some to another folder")))
}

/// A slot's table is handed out only once it is filled.
pub fn script(slot: usize) -> &'static Running {
    SLOTS[slot].wait()
}

pub fn description(slot: usize) -> Description {
    script(slot).description.clone()
}

/// Ends the processes that have nothing to do, and waits for them. Others would be started for any later call.
pub fn stop_idle() {
    SLOTS.iter().filter_map(OnceLock::get).for_each(Running::stop_idle);
}
