//! Failures for want of file descriptors, processes or memory. They say nothing about a run, and usually pass.

use std::time::Duration;

/// A failure crosses plugins and processes as text, in which the system's error keeps its number.
pub fn is_shortage(failure: &dyn std::fmt::Display) -> bool {
    let text = failure.to_string();
    [libc::EMFILE, libc::ENFILE, libc::EAGAIN, libc::ENOMEM]
        .iter()
        .any(|code| text.contains(&format!("(os error {code})")))
}

/// Paces the attempts during a shortage.
#[derive(Default)]
pub struct Pauses {
    pub count: u32,
}

impl Pauses {
    /// From a quarter of a second, and doubling up to eight seconds.
    pub async fn wait(&mut self) {
        tracing::warn!("the machine is short of file descriptors, processes or memory; trying again");
        metrics::counter!("oncoprop_shortages_total").increment(1);
        tokio::time::sleep(Duration::from_millis(250 << self.count.min(5))).await;
        self.count += 1;
    }
}
