//! Calls a plugin under different threading.

use std::thread::{Builder, ScopedJoinHandle};
use std::time::{Duration, Instant};

use oncoprop_plugin::{Error, Result};

const AT_ONCE: u64 = 4;
/// Quick calls would end before the next thread began, so they are repeated for this long.
const OVERLAP: Duration = Duration::from_millis(100);

/// Runs `work` in a rayon pool of this size, which is where the host's `parallel_for` then runs.
pub fn on<T: Send>(threads: usize, work: impl FnOnce() -> Result<T> + Send) -> Result<T> {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().map_err(Error::failed)?.install(work)
}

/// Whether a few numbered calls give the same results side by side as one after the other.
pub fn agree<T: PartialEq + Sync>(call: impl Fn(u64) -> Result<T> + Sync) -> Result<bool> {
    let alone = (0..AT_ONCE).map(&call).collect::<Result<Vec<_>>>()?;
    let start = Instant::now();
    let repeat = |number: u64, expected: &T| -> Result<bool> {
        while call(number)? == *expected {
            if start.elapsed() >= OVERLAP {
                return Ok(true);
            }
        }
        Ok(false)
    };
    std::thread::scope(|scope| {
        let spawn = |(number, expected)| Builder::new().spawn_scoped(scope, move || repeat(number, expected));
        let threads = (0..).zip(&alone).map(spawn).collect::<std::io::Result<Vec<_>>>().map_err(Error::failed)?;
        let join = |agreed: bool, thread: ScopedJoinHandle<Result<bool>>| {
            Ok(thread.join().map_err(|_| Error::failed("a call panicked"))?? && agreed)
        };
        threads.into_iter().try_fold(true, join)
    })
}
