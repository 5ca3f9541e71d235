//! Checks the sizes that an Arrow file states before the decoder allocates them.

use std::io::{self, Read, Seek, SeekFrom};

use crate::source::Reader;
use crate::{Error, Result, Source, limits};

pub(super) struct Sizes<'a> {
    name: &'a str,
    reader: Box<dyn Reader>,
    size: u64,
    unpacked: u64,
}

impl<'a> Sizes<'a> {
    pub fn new(source: &'a Source) -> Result<Self> {
        Ok(Self { name: source.name(), reader: source.reader()?, size: source.size()?, unpacked: 0 })
    }

    pub fn check_stream(mut self) -> Result<()> {
        let mut start = 0;
        while start < self.size
            && let Some(end) = self.check_message(start)?
        {
            start = end;
        }
        Ok(())
    }

    pub fn check_file(mut self) -> Result<()> {
        let tail = self.size.saturating_sub(10);
        let length = u64::from(u32::from_le_bytes(self.array(tail)?));
        let footer = self.bytes(tail.checked_sub(length).ok_or_else(|| self.overrun())?, length)?;
        let footer =
            arrow_ipc::root_as_footer(&footer).map_err(|_| Error::damaged(self.name, "its footer is invalid"))?;
        for block in [footer.dictionaries(), footer.recordBatches()].into_iter().flatten().flatten() {
            let length = (block.bodyLength() as u64).saturating_add(block.metaDataLength() as u64);
            self.end_of(block.offset() as u64, length)?;
            self.check_message(block.offset() as u64)?;
        }
        Ok(())
    }

    /// Returns where the message ends, or `None` if it marks the end of the stream.
    fn check_message(&mut self, start: u64) -> Result<Option<u64>> {
        let start = if self.array(start)? == [0xff; 4] { start + 4 } else { start };
        let length = u64::from(u32::from_le_bytes(self.array(start)?));
        if length == 0 {
            return Ok(None);
        }
        let message = self.bytes(start + 4, length)?;
        let message =
            arrow_ipc::root_as_message(&message).map_err(|_| Error::damaged(self.name, "a message is invalid"))?;
        let body = start + 4 + length;
        let end = self.end_of(body, message.bodyLength() as u64)?;
        let mut unpacked = end - body;
        let batch = message.header_as_record_batch().or_else(|| message.header_as_dictionary_batch()?.data());
        let packed = batch.filter(|batch| batch.compression().is_some()).and_then(|batch| batch.buffers());
        for buffer in packed.into_iter().flatten().filter(|buffer| buffer.length() > 0) {
            let stated = i64::from_le_bytes(self.array(body.saturating_add(buffer.offset() as u64))?);
            unpacked = unpacked.saturating_add(stated.max(0) as u64);
        }
        if unpacked > limits::IN_MEMORY_BYTES {
            return Err(limits::too_large(self.name, limits::IN_MEMORY_BYTES, "a record batch"));
        }
        self.unpacked += unpacked;
        limits::check_unpacked(self.name, self.size, self.unpacked)?;
        Ok(Some(end))
    }

    fn overrun(&self) -> Error {
        Error::damaged(self.name, "a part ends past the end of the file")
    }

    fn end_of(&self, start: u64, length: u64) -> Result<u64> {
        start.checked_add(length).filter(|&end| end <= self.size).ok_or_else(|| self.overrun())
    }

    fn bytes(&mut self, start: u64, length: u64) -> Result<Vec<u8>> {
        self.end_of(start, length)?;
        let mut bytes = vec![0; length as usize];
        let mut read = || -> io::Result<()> {
            self.reader.seek(SeekFrom::Start(start))?;
            self.reader.read_exact(&mut bytes)
        };
        read().map_err(|error| Error::damaged(self.name, error))?;
        Ok(bytes)
    }

    fn array<const N: usize>(&mut self, start: u64) -> Result<[u8; N]> {
        self.bytes(start, N as u64)?.try_into().map_err(|_| self.overrun())
    }
}
