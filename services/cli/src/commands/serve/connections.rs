//! Keeps the open connections few enough to leave file descriptors for the work, and ends the idle ones.
//!
//! When there is no room, a newcomer takes the place of the connection that matters least. A crowd can thus neither
//! starve the runs nor keep a probe or a rightful client out.

use std::io;
use std::net::IpAddr;
use std::pin::Pin;
use std::sync::{Arc, Mutex};
use std::task::{Context, Poll};
use std::time::{Duration, Instant};

use oncoprop_base::{Error, Result};
use oncoprop_pipeline::lock;
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::{Notify, OwnedSemaphorePermit, Semaphore, mpsc};
use tokio::time::{sleep, timeout};
use tokio_stream::wrappers::ReceiverStream;
use tonic::transport::server::Connected;

const MOST: u64 = 2048;
/// How long a connection is safe after it opens, to make its first call, and after each admitted call, to make the next.
const GRACE: Duration = Duration::from_millis(500);
/// Between attempts to accept a connection or to find it a place.
const PAUSE: Duration = Duration::from_millis(10);
/// Calls at once on a connection that has shown no credentials.
const MOST_STRANGERS_CALLS: usize = 16;

/// How many connections this process can afford: half of its file descriptors, after it has asked for enough.
pub fn affordable() -> Result<usize> {
    let Rlimit { current, maximum } = getrlimit(Resource::Nofile);
    let files = current.unwrap_or(u64::MAX).max(maximum.unwrap_or(u64::MAX).min(2 * MOST));
    setrlimit(Resource::Nofile, Rlimit { current: current.and(Some(files)), maximum }).map_err(Error::failed)?;
    Ok((files / 2).min(MOST) as usize)
}

pub struct Connection {
    pub peer: IpAddr,
    usage: Mutex<Usage>,
    evicted: Notify,
}

#[derive(Clone, Copy)]
struct Usage {
    calls: usize,
    last_call: Instant,
    is_admitted: bool,
    /// When it opened, or last had a call since it was admitted. A stranger cannot renew it with health checks.
    last_heard: Instant,
}

/// Counts as a call of its connection until it is dropped.
pub struct Call(Arc<Connection>);

impl Connection {
    /// `None` if a stranger has too many.
    pub fn begin_call(self: &Arc<Self>, is_admitted: bool) -> Option<Call> {
        let mut usage = lock(&self.usage);
        usage.is_admitted |= is_admitted;
        (usage.is_admitted || usage.calls < MOST_STRANGERS_CALLS).then(|| {
            usage.calls += 1;
            Call(self.clone())
        })
    }

    async fn until_idle(&self, patience: Duration) {
        loop {
            let Usage { calls, last_call, .. } = *lock(&self.usage);
            match patience.checked_sub(if calls == 0 { last_call.elapsed() } else { Duration::ZERO }) {
                Some(left) => sleep(left).await,
                None => return,
            }
        }
    }
}

impl Drop for Call {
    fn drop(&mut self) {
        let mut usage = lock(&self.0.usage);
        usage.calls -= 1;
        usage.last_call = Instant::now();
        if usage.is_admitted {
            usage.last_heard = usage.last_call;
        }
    }
}

struct Pool {
    places: Arc<Semaphore>,
    open: Mutex<Vec<Arc<Connection>>>,
}

impl Pool {
    async fn make_room(&self) -> OwnedSemaphorePermit {
        loop {
            if self.places.available_permits() == 0 {
                self.evict();
            }
            if let Ok(Ok(place)) = timeout(PAUSE, self.places.clone().acquire_owned()).await {
                return place;
            }
        }
    }

    /// Strangers go first, then idle clients. A client in mid-call goes only if there is nobody else.
    fn evict(&self) {
        let open = lock(&self.open);
        let usages = open.iter().map(|connection| (*lock(&connection.usage), connection));
        let (working, others): (Vec<_>, Vec<_>) = usages.partition(|(usage, _)| usage.is_admitted && usage.calls > 0);
        let ripe = if others.is_empty() { working } else { others }
            .into_iter()
            .filter(|(usage, _)| usage.last_heard.elapsed() > GRACE);
        if let Some((_, connection)) = ripe.min_by_key(|(usage, _)| (usage.is_admitted, usage.last_heard)) {
            metrics::counter!("oncoprop_evictions_total").increment(1);
            connection.evicted.notify_one();
        }
    }
}

/// The listener's connections, of which `most` are open at once. One ends after `patience` without a call.
pub fn accept(listener: TcpListener, most: usize, patience: Duration) -> ReceiverStream<io::Result<Socket>> {
    let pool = Arc::new(Pool { places: Arc::new(Semaphore::new(most)), open: Mutex::default() });
    let (sender, sockets) = mpsc::channel(1);
    tokio::spawn(async move {
        let accepting = async {
            loop {
                let Ok((stream, peer)) = listener.accept().await else {
                    sleep(PAUSE).await;
                    continue;
                };
                _ = stream.set_nodelay(true);
                let place = pool.make_room().await;
                _ = sender.send(Ok(Socket::new(stream, peer.ip(), pool.clone(), place, patience))).await;
            }
        };
        tokio::select! { () = accepting => {}, () = sender.closed() => {} }
    });
    ReceiverStream::new(sockets)
}

/// A stream that fails once its connection is idle or evicted, in whatever state TLS and HTTP/2 are.
pub struct Socket {
    stream: TcpStream,
    connection: Arc<Connection>,
    /// `None` once it has come.
    end: Option<Pin<Box<dyn Future<Output = ()> + Send>>>,
    pool: Arc<Pool>,
    _place: OwnedSemaphorePermit,
}

impl Socket {
    fn new(stream: TcpStream, peer: IpAddr, pool: Arc<Pool>, place: OwnedSemaphorePermit, patience: Duration) -> Self {
        let usage = Usage { calls: 0, last_call: Instant::now(), is_admitted: false, last_heard: Instant::now() };
        let connection = Arc::new(Connection { peer, usage: Mutex::new(usage), evicted: Notify::new() });
        lock(&pool.open).push(connection.clone());
        let own = connection.clone();
        let end = async move {
            tokio::select! { () = own.until_idle(patience) => {}, () = own.evicted.notified() => {} }
        };
        Self { stream, connection, end: Some(Box::pin(end)), pool, _place: place }
    }

    fn stream(&mut self, context: &mut Context) -> io::Result<Pin<&mut TcpStream>> {
        self.end.take_if(|end| end.as_mut().poll(context).is_ready());
        self.end.as_ref().map(|_| Pin::new(&mut self.stream)).ok_or(io::ErrorKind::TimedOut.into())
    }
}

impl Drop for Socket {
    fn drop(&mut self) {
        lock(&self.pool.open).retain(|other| !Arc::ptr_eq(other, &self.connection));
    }
}

impl Connected for Socket {
    type ConnectInfo = Arc<Connection>;

    fn connect_info(&self) -> Arc<Connection> {
        self.connection.clone()
    }
}

impl AsyncRead for Socket {
    fn poll_read(mut self: Pin<&mut Self>, context: &mut Context, buffer: &mut ReadBuf) -> Poll<io::Result<()>> {
        self.stream(context)?.poll_read(context, buffer)
    }
}

impl AsyncWrite for Socket {
    fn poll_write(mut self: Pin<&mut Self>, context: &mut Context, bytes: &[u8]) -> Poll<io::Result<usize>> {
        self.stream(context)?.poll_write(context, bytes)
    }

    fn poll_write_vectored(
        mut self: Pin<&mut Self>,
        context: &mut Context,
        slices: &[io::IoSlice],
    ) -> Poll<io::Result<usize>> {
        self.stream(context)?.poll_write_vectored(context, slices)
    }

    fn is_write_vectored(&self) -> bool {
        self.stream.is_write_vectored()
    }

    fn poll_flush(mut self: Pin<&mut Self>, context: &mut Context) -> Poll<io::Result<()>> {
        self.stream(context)?.poll_flush(context)
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, context: &mut Context) -> Poll<io::Result<()>> {
        self.stream(context)?.poll_shutdown(context)
    }
}
