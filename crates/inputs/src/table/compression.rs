//! Decompresses within the limits, ahead of the parser where that pays.

use std::io::{self, BufReader, Cursor, Read};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc::{Receiver, sync_channel};

use bzip2::bufread::MultiBzDecoder;
use flate2::bufread::MultiGzDecoder;
use lzma_rust2::XzReader;

use crate::limits;

/// Below this size, a thread costs more than it saves.
pub(super) const THREAD_BYTES: u64 = 1 << 20;
/// The gzip decoder is slower over the first 32 KiB of each chunk, where it copies from the one before.
const CHUNK_BYTES: usize = 256 << 10;

#[derive(Clone, Copy)]
pub(crate) enum Compression {
    Gzip,
    Bzip2,
    Xz,
    Zstd,
}

impl Compression {
    /// That of a file which begins so.
    pub fn of(start: &[u8]) -> Option<Self> {
        match start {
            [0x1f, 0x8b, ..] => Some(Self::Gzip),
            // A block follows, or the end of an empty stream.
            [b'B', b'Z', b'h', _, b'1', b'A', b'Y', ..] | [b'B', b'Z', b'h', _, 0x17, 0x72, ..] => Some(Self::Bzip2),
            [0xfd, b'7', b'z', b'X', b'Z', ..] => Some(Self::Xz),
            // pzstd begins with a skippable frame.
            [0x28, 0xb5, 0x2f, 0xfd, ..] | [0x50..=0x5f, 0x2a, 0x4d, 0x18, ..] => Some(Self::Zstd),
            _ => None,
        }
    }

    /// The content of all the streams in `packed`, decompressed on a thread of its own if `ahead`.
    pub(super) fn unpack(
        self,
        name: &str,
        packed: impl Read + Send + 'static,
        ahead: bool,
    ) -> io::Result<Box<dyn Read + Send>> {
        let count = Arc::new(AtomicU64::new(0));
        let packed = BufReader::with_capacity(CHUNK_BYTES, Counted { stream: packed, count: Arc::clone(&count) });
        let decoder: Box<dyn Read + Send> = match self {
            Self::Gzip => Box::new(MultiGzDecoder::new(packed)),
            Self::Bzip2 => Box::new(MultiBzDecoder::new(packed)),
            Self::Xz => Box::new(XzReader::new_mem_limit(packed, true, (limits::IN_MEMORY_BYTES >> 10) as u32)),
            Self::Zstd => Box::new(zstd::Decoder::with_buffer(packed)?),
        };
        let content = Bounded { name: name.to_owned(), decoder, packed: count, unpacked: 0 };
        Ok(if ahead { Box::new(Ahead::new(content)?) } else { Box::new(content) })
    }
}

struct Counted<R> {
    stream: R,
    count: Arc<AtomicU64>,
}

impl<R: Read> Read for Counted<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.stream.read(buffer).inspect(|&count| _ = self.count.fetch_add(count as u64, Ordering::Relaxed))
    }
}

/// Stops as soon as the output outgrows the input by more than the limit.
struct Bounded {
    name: String,
    decoder: Box<dyn Read + Send>,
    packed: Arc<AtomicU64>,
    unpacked: u64,
}

impl Read for Bounded {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.decoder.read(buffer)?;
        self.unpacked += count as u64;
        let packed = self.packed.load(Ordering::Relaxed);
        limits::check_unpacked(&self.name, packed, self.unpacked).map_err(io::Error::other)?;
        Ok(count)
    }
}

/// A stream that another thread reads ahead. The thread ends with the stream, or when this is dropped.
struct Ahead {
    chunks: Receiver<io::Result<Vec<u8>>>,
    chunk: Cursor<Vec<u8>>,
}

impl Ahead {
    fn new(mut stream: impl Read + Send + 'static) -> io::Result<Self> {
        let (sender, chunks) = sync_channel(4);
        std::thread::Builder::new().name("decompress".to_owned()).spawn(move || {
            loop {
                let mut chunk = vec![0; CHUNK_BYTES];
                let count = stream.read(&mut chunk);
                let is_last = !matches!(count, Ok(1..));
                let chunk = count.map(|count| {
                    chunk.truncate(count);
                    chunk
                });
                if sender.send(chunk).is_err() || is_last {
                    break;
                }
            }
        })?;
        Ok(Self { chunks, chunk: Cursor::default() })
    }
}

impl Read for Ahead {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.chunk.position() == self.chunk.get_ref().len() as u64
            && let Ok(chunk) = self.chunks.recv()
        {
            self.chunk = Cursor::new(chunk?);
        }
        self.chunk.read(buffer)
    }
}
