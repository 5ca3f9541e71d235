//! What a script prints. Its end is kept, since it tells why a process died.

use std::collections::VecDeque;
use std::io::{self, PipeReader, Read, Write};
use std::sync::mpsc::{Receiver, channel};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use crate::lock;

const KEPT_BYTES: usize = 2000;
/// A process that has left its group may hold the pipe open for ever.
const LAST_WORDS: Duration = Duration::from_secs(1);

pub struct Output {
    end: Arc<Mutex<VecDeque<u8>>>,
    /// Closes with the pipe.
    open: Receiver<()>,
}

impl Output {
    pub fn follow(mut pipe: PipeReader, echo: bool) -> io::Result<Self> {
        let (end, (is_open, open)) = (Arc::<Mutex<VecDeque<u8>>>::default(), channel());
        let kept = end.clone();
        std::thread::Builder::new().spawn(move || {
            let mut buffer = [0; 8192];
            while let Ok(count @ 1..) = pipe.read(&mut buffer) {
                if echo {
                    _ = io::stderr().write_all(&buffer[..count]);
                }
                let mut kept = lock(&kept);
                kept.extend(&buffer[..count]);
                let excess = kept.len().saturating_sub(KEPT_BYTES);
                kept.drain(..excess);
            }
            drop(is_open);
        })?;
        Ok(Self { end, open })
    }

    pub fn forget(&self) {
        lock(&self.end).clear();
    }

    /// For a process that has ended.
    pub fn last_words(&self) -> String {
        _ = self.open.recv_timeout(LAST_WORDS);
        String::from_utf8_lossy(lock(&self.end).make_contiguous()).trim().into()
    }
}
