//! How clients share a server, so that none can take all of it.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, Weak};

use oncoprop_pipeline::lock;
use oncoprop_proto::CLIENT_HEADER;
use oncoprop_proto::status::busy;
use tokio::sync::{Semaphore, SemaphorePermit};
use tonic::{Request, Status};

/// Who calls, as a hash: what a client wrote is stored with its runs, and could be of any length.
pub fn client<T>(request: &Request<T>) -> String {
    let name = request.metadata().get(CLIENT_HEADER).map(|name| name.as_bytes());
    blake3::hash(name.unwrap_or_default()).to_hex()[..16].into()
}

/// The turns to compute a run. They go round the clients, and to each client's runs in order.
pub struct Turns {
    count: u32,
    line: Semaphore,
    /// Only the run at the head of a client's lane stands in the common line.
    lanes: Mutex<HashMap<String, Weak<tokio::sync::Mutex<()>>>>,
}

impl Turns {
    pub fn new(count: usize) -> Self {
        Self { count: count as u32, line: Semaphore::new(count), lanes: Mutex::default() }
    }

    pub async fn take(&self, client: &str) -> Option<SemaphorePermit<'_>> {
        let lane = {
            let mut lanes = lock(&self.lanes);
            lanes.retain(|_, lane| lane.strong_count() > 0);
            let lane = lanes.get(client).and_then(Weak::upgrade).unwrap_or_default();
            lanes.insert(client.into(), Arc::downgrade(&lane));
            lane
        };
        let _head = lane.lock().await;
        self.line.acquire().await.ok()
    }

    /// Waits until no turn is taken.
    pub async fn idle(&self) {
        _ = self.line.acquire_many(self.count).await;
    }
}

/// Places for calls of one kind. A client gets at most three quarters of those that the others leave.
#[derive(Clone)]
pub struct Places {
    kind: &'static str,
    most: usize,
    held: Arc<Mutex<HashMap<String, usize>>>,
}

pub struct Place {
    places: Places,
    client: String,
}

impl Places {
    pub fn new(kind: &'static str, most: usize) -> Self {
        Self { kind, most, held: Arc::default() }
    }

    pub fn take(&self, client: &str) -> Result<Place, Status> {
        let mut held = lock(&self.held);
        let free = self.most - held.values().sum::<usize>();
        if held.get(client).unwrap_or(&0) >= &(3 * free) {
            metrics::counter!("oncoprop_refusals_total", "reason" => self.kind).increment(1);
            return Err(busy(format!("the server has too many {} at once; try again shortly", self.kind)));
        }
        *held.entry(client.into()).or_default() += 1;
        Ok(Place { places: self.clone(), client: client.into() })
    }
}

impl Drop for Place {
    fn drop(&mut self) {
        lock(&self.places.held).retain(|client, count| {
            *count -= usize::from(*client == self.client);
            *count > 0
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_greedy_client_leaves_places_for_the_next() {
        let places = Places::new("transfers", 16);
        let all = |client| Vec::from_iter(std::iter::from_fn(|| places.take(client).ok()));
        let held = ["a", "b", "c", "d"].map(all);
        assert_eq!(held.each_ref().map(Vec::len), [12, 3, 1, 0]);
        drop(held);
        assert_eq!(all("d").len(), 12);
    }
}
