//! Delimited text, streamed.

use std::io::{ErrorKind, Read};

use encoding_rs_io::DecodeReaderBytesBuilder;
use memchr::{memchr, memchr2_iter, memrchr2};

use super::record::{Record, Records, is_comment};
use super::sniff;
use super::split::{split_plain, split_quoted};
use crate::{Error, Result, limits};

const CHUNK_BYTES: usize = 256 << 10;

pub(super) struct Text {
    name: String,
    input: Box<dyn Read + Send>,
    /// Whole lines, unread from `at` on.
    lines: String,
    at: usize,
    /// What has arrived since: `buffer[..filled]` is the start of a line.
    buffer: Vec<u8>,
    filled: usize,
    ended: bool,
    has_quotes: bool,
    lines_read: u32,
    pub delimiter: u8,
}

impl Text {
    pub fn new(name: &str, bytes: impl Read + Send + 'static) -> Result<Self> {
        let mut text = Self {
            name: name.to_owned(),
            input: Box::new(DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(bytes)),
            lines: String::new(),
            at: 0,
            buffer: vec![0; CHUNK_BYTES],
            filled: 0,
            ended: false,
            has_quotes: false,
            lines_read: 0,
            delimiter: b'\t',
        };
        while text.fill()? && text.lines.len() < limits::LINE_BYTES && !sniff::is_enough(&text.lines) {}
        sniff::refuse_other_text(name, &text.lines)?;
        text.delimiter = sniff::delimiter(&text.lines);
        Ok(text)
    }

    /// Appends at least one more line to those unread. Returns false at the end.
    fn fill(&mut self) -> Result<bool> {
        self.lines.drain(..self.at);
        self.at = 0;
        while !self.ended {
            if self.filled == self.buffer.len() {
                self.buffer.resize(2 * self.filled, 0);
            }
            let count = match self.input.read(&mut self.buffer[self.filled..]) {
                Err(error) if error.kind() == ErrorKind::Interrupted => continue,
                count => count.map_err(|error| Error::from_stream(&self.name, error))?,
            };
            if memchr(0, &self.buffer[self.filled..][..count]).is_some() {
                let cause = "it holds NUL bytes, so it is binary, damaged, or UTF-16 without a byte-order mark";
                return Err(Error::new(&self.name, cause, "Give UTF-8 text, xlsx, Parquet or Arrow"));
            }
            self.filled += count;
            self.ended = count == 0;
            let bytes = &self.buffer[..self.filled];
            // A final CR may be half of a CRLF, so it waits for the next chunk.
            let last_break = memrchr2(b'\n', b'\r', bytes.strip_suffix(b"\r").unwrap_or(bytes));
            let whole = if self.ended { self.filled } else { last_break.map_or(0, |at| at + 1) };
            if whole > 0 {
                self.lines.push_str(&encoding_rs::UTF_8.decode_without_bom_handling(&bytes[..whole]).0);
                self.buffer.copy_within(whole..self.filled, 0);
                self.filled -= whole;
                self.has_quotes = memchr(b'"', self.lines.as_bytes()).is_some();
                return Ok(true);
            }
            if self.filled > limits::LINE_BYTES + 1 {
                return Err(self.too_long(self.lines_read.saturating_add(line_breaks(&self.lines) + 1)));
            }
        }
        Ok(false)
    }

    fn too_long(&self, line: u32) -> Error {
        limits::too_large(&self.name, limits::LINE_BYTES as u64, "the line").at(line)
    }

    /// Reads a row with quotes in it, which may span lines, and returns its length.
    fn read_quoted(&mut self, record: &mut Record) -> Result<usize> {
        loop {
            let rest = &self.lines[self.at..];
            let complete = self.ended || rest.len() > limits::LINE_BYTES;
            if let Some(length) = split_quoted(rest, self.delimiter, complete, record) {
                self.lines_read = self.lines_read.saturating_add(line_breaks(&rest[..length]));
                return Ok(length);
            }
            self.fill()?;
        }
    }
}

impl Records for Text {
    fn read(&mut self, record: &mut Record) -> Result<bool> {
        if self.at == self.lines.len() && !self.fill()? {
            return Ok(false);
        }
        self.lines_read = self.lines_read.saturating_add(1);
        record.reset(self.lines_read);
        let rest = &self.lines[self.at..];
        let line = &rest[..split_plain(rest.as_bytes(), self.delimiter, &mut record.cells)];
        if line.len() > limits::LINE_BYTES {
            return Err(self.too_long(record.line));
        }
        let length = if self.has_quotes && memchr(b'"', line.as_bytes()).is_some() && !is_comment(line) {
            self.read_quoted(record)?
        } else {
            record.text.push_str(line);
            line.len()
        };
        self.at += length;
        self.at += match self.lines.as_bytes()[self.at..] {
            [b'\r', b'\n', ..] => 2,
            [] => 0,
            _ => 1,
        };
        if record.cells.len() > limits::COLUMNS {
            return Err(limits::exceeded(&self.name, limits::COLUMNS, "columns").at(record.line));
        }
        Ok(true)
    }
}

fn line_breaks(text: &str) -> u32 {
    memchr2_iter(b'\n', b'\r', text.as_bytes()).filter(|&at| !text[at..].starts_with("\r\n")).count() as u32
}
