//! A lease on a bucket: one object, which its holder writes again and again, each time only if nobody else has.
//!
//! No two machines' clocks are compared. A newcomer takes over once it has itself seen no renewal for a whole term, and
//! the holder writes only within half a term of a renewal.

use std::sync::{Arc, Weak};
use std::time::{Duration, Instant, SystemTime};

use object_store::{ObjectStore, ObjectStoreExt, PutMode, UpdateVersion};
use tokio::sync::{Mutex, watch};

use crate::{Error, Result, failure, found};

/// It holds `HOLDER TERM_IN_MILLISECONDS RENEWALS`, or nothing once it is released.
const NAME: &str = "oncoprop-lease";
const RENEWALS_IN_A_TERM: u32 = 4;
/// A damaged lease cannot make a newcomer wait longer.
pub const LONGEST_LEASE: Duration = Duration::from_secs(600);

#[derive(Debug)]
pub struct Lease {
    objects: Arc<dyn ObjectStore>,
    holder: String,
    term: Duration,
    renewed: Mutex<Renewal>,
    is_lost: watch::Sender<bool>,
}

/// When one was begun. `Instant` stands still while a machine sleeps, and `SystemTime` can be set back.
#[derive(Debug)]
struct Renewal {
    number: u64,
    instant: Instant,
    time: SystemTime,
}

impl Renewal {
    fn now(number: u64) -> Self {
        Self { number, instant: Instant::now(), time: SystemTime::now() }
    }

    fn age(&self) -> Duration {
        self.instant.elapsed().max(self.time.elapsed().unwrap_or_default())
    }
}

/// The object as it was read.
#[derive(PartialEq)]
struct Seen {
    text: String,
    version: UpdateVersion,
}

impl Seen {
    async fn in_bucket(objects: &dyn ObjectStore) -> Result<Option<Self>> {
        let Some(got) = found(objects.get(&NAME.into()).await)? else { return Ok(None) };
        let version = UpdateVersion { e_tag: got.meta.e_tag.clone(), version: got.meta.version.clone() };
        Ok(Some(Self { text: String::from_utf8_lossy(&got.bytes().await.map_err(failure)?).into(), version }))
    }

    fn holder(&self) -> Option<&str> {
        self.text.split_whitespace().next()
    }

    fn term(&self) -> Option<Duration> {
        let milliseconds = self.text.split_whitespace().nth(1)?.parse().ok()?;
        Some(Duration::from_millis(milliseconds).min(LONGEST_LEASE))
    }
}

pub async fn holder(objects: &dyn ObjectStore) -> Result<Option<String>> {
    Ok(Seen::in_bucket(objects).await?.and_then(|seen| seen.holder().map(String::from)))
}

impl Lease {
    /// It is renewed until it is dropped, lost or released.
    pub async fn take(objects: Arc<dyn ObjectStore>, term: Duration) -> Result<Arc<Self>> {
        let mut seen = Seen::in_bucket(&*objects).await?;
        let since = Instant::now();
        while let Some(held) = seen.as_ref().filter(|seen| seen.holder().is_some()) {
            let their_term = held.term().unwrap_or(term);
            if since.elapsed() > their_term {
                break;
            }
            tokio::time::sleep(their_term / (4 * RENEWALS_IN_A_TERM)).await;
            let now = Seen::in_bucket(&*objects).await?;
            if now != seen && now.as_ref().and_then(Seen::holder).is_some() {
                return Err(Error::Taken);
            }
            seen = now;
        }
        let holder = format!("{:016x}", getrandom::u64().map_err(|error| Error::Failed(error.to_string()))?);
        let (renewed, is_lost) = (Mutex::new(Renewal::now(0)), watch::Sender::new(false));
        let lease = Arc::new(Self { objects, holder, term, renewed, is_lost });
        if !lease.write(lease.text(0), seen).await? && lease.own().await?.is_none() {
            return Err(Error::Taken);
        }
        tokio::spawn(keep(Arc::downgrade(&lease), term / RENEWALS_IN_A_TERM));
        Ok(lease)
    }

    /// Comes before each write. After an outage it renews the lease, which works if nobody took it meanwhile.
    pub async fn check(&self) -> Result<()> {
        self.renew_after(self.term / 2).await
    }

    pub async fn lost(&self) {
        _ = self.is_lost.subscribe().wait_for(|&is_lost| is_lost).await;
    }

    pub async fn release(&self) -> Result<()> {
        let _no_renewal = self.renewed.lock().await;
        self.is_lost.send_replace(true);
        let Some(seen) = self.own().await? else { return Ok(()) };
        self.write(String::new(), Some(seen)).await.map(drop)
    }

    async fn renew_after(&self, age: Duration) -> Result<()> {
        let mut renewed = self.renewed.lock().await;
        if *self.is_lost.borrow() {
            return Err(Error::Lost);
        } else if renewed.age() < age {
            return Ok(());
        }
        renewed.number += 1;
        let next = Renewal::now(renewed.number);
        if let Some(seen) = self.own().await?
            && self.write(self.text(next.number), Some(seen)).await?
        {
            *renewed = next;
            return Ok(());
        }
        // A write whose answer was lost is refused when the client repeats it.
        match self.own().await? {
            Some(seen) if seen.text == self.text(next.number) => *renewed = next,
            Some(_) => return Err(Error::Failed("its lease could not be renewed".into())),
            None => {
                self.is_lost.send_replace(true);
                return Err(Error::Lost);
            }
        }
        Ok(())
    }

    /// The object, if it names this holder.
    async fn own(&self) -> Result<Option<Seen>> {
        Ok(Seen::in_bucket(&*self.objects).await?.filter(|seen| seen.holder() == Some(&self.holder)))
    }

    fn text(&self, renewal: u64) -> String {
        format!("{} {} {renewal}\n", self.holder, self.term.as_millis())
    }

    /// Writes if the object is still as it was `seen`, and tells whether it was.
    async fn write(&self, text: String, seen: Option<Seen>) -> Result<bool> {
        use object_store::Error::{AlreadyExists, NotImplemented, Precondition};
        let (path, mode) = (NAME.into(), seen.map_or(PutMode::Create, |seen| PutMode::Update(seen.version)));
        match self.objects.put_opts(&path, text.clone().into(), mode.into()).await {
            Err(AlreadyExists { .. } | Precondition { .. }) => Ok(false),
            // With AWS_CONDITIONAL_PUT=disabled. Of two that then start at once, one stops at its next renewal.
            Err(NotImplemented { .. }) => self.objects.put(&path, text.into()).await.map(|_| true).map_err(failure),
            written => written.map(|_| true).map_err(failure),
        }
    }
}

async fn keep(lease: Weak<Lease>, pause: Duration) {
    loop {
        tokio::time::sleep(pause).await;
        let Some(lease) = lease.upgrade() else { return };
        // Any other failure may pass, and until it does, it fails each write too.
        if let Err(Error::Lost) = lease.renew_after(Duration::ZERO).await {
            return;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Store;

    const TERM: Duration = Duration::from_millis(400);

    #[tokio::test]
    async fn a_second_is_refused_until_the_first_has_gone() {
        let bucket = Store::memory();
        let (mut first, mut second, mut third) = (bucket.clone(), bucket.clone(), bucket.clone());
        let claim = first.claim(10 * TERM).await.unwrap();
        // It is the holder's term that counts.
        assert!(matches!(second.claim(Duration::ZERO).await, Err(Error::Taken)));
        first.put("a", "first").await.unwrap();
        claim.hold_during(async {}).await.unwrap();
        assert_eq!(bucket.holder().await.unwrap(), None);
        assert!(matches!(first.put("a", "late").await, Err(Error::Lost)));

        // Dropped unreleased, as by a kill.
        drop((second.claim(TERM).await.unwrap(), second));
        let killed = bucket.holder().await.unwrap().unwrap();
        let _claim = third.claim(TERM).await.unwrap();
        assert_ne!(bucket.holder().await.unwrap().unwrap(), killed);
    }

    #[tokio::test]
    async fn one_that_stood_still_goes_on_only_if_nobody_took_over() {
        let bucket = Store::memory();
        let mut store = bucket.clone();
        let claim = store.claim(TERM).await.unwrap();
        // These block the one thread, and so the renewals.
        std::thread::sleep(TERM);
        store.put("a", "kept").await.unwrap();

        bucket.put(NAME, "another 400 0").await.unwrap();
        std::thread::sleep(TERM);
        let writes = [
            store.put("a", "late").await,
            store.put_from("a", &b"late"[..]).await,
            store.put_cached("a", Vec::new()).await,
            store.delete("a").await,
            store.delete_folder("").await,
        ];
        assert!(writes.iter().all(|write| matches!(write, Err(Error::Lost))), "{writes:?}");
        assert!(matches!(claim.hold_during(std::future::pending::<()>()).await, Err(Error::Lost)));
        assert_eq!(bucket.get("a").await.unwrap().unwrap(), "kept");
        assert_eq!(bucket.holder().await.unwrap().unwrap(), "another");
    }
}
