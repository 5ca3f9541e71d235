//! A message is a line of JSON, and then the bytes of each of the `parts` that it lists.

use std::io::{self, BufRead, Read, Write};

use bytes::Bytes;
use oncoprop_plugin::{Error, Result, Value, json};
use serde::{Deserialize, Serialize};

/// Keeps a process that writes without end from filling the memory.
const LINE_BYTES: u64 = 1 << 20;

#[derive(Serialize, Deserialize)]
struct Part {
    name: String,
    bytes: u64,
}

#[derive(Clone)]
pub struct Request {
    pub call: &'static str,
    fields: Value,
    parts: Vec<(String, Bytes)>,
}

impl Request {
    /// `fields` is an object.
    pub fn new(call: &'static str, fields: Value) -> Self {
        Self { call, fields, parts: Vec::new() }
    }

    pub fn with(mut self, name: &str, bytes: impl Into<Bytes>) -> Self {
        self.parts.push((name.into(), bytes.into()));
        self
    }

    /// How many fits or other pieces of work it asks for.
    pub fn size(&self) -> u32 {
        self.fields["grid"].as_array().map_or(1, |grid| grid.len() as u32)
    }

    pub fn write(mut self, out: &mut impl Write) -> io::Result<()> {
        let parts = self.parts.iter().map(|(name, bytes)| Part { name: name.clone(), bytes: bytes.len() as u64 });
        self.fields["parts"] = json!(Vec::from_iter(parts));
        self.fields["call"] = self.call.into();
        out.write_all(format!("{}\n", self.fields).as_bytes())?;
        self.parts.iter().try_for_each(|(_, bytes)| out.write_all(bytes))
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Status {
    Ok,
    BadInput,
    NotApplicable,
    Failed,
}

#[derive(Deserialize)]
pub struct Reply {
    status: Status,
    #[serde(default)]
    message: String,
    #[serde(default)]
    pub warnings: Vec<String>,
    #[serde(default)]
    pub description: Value,
    /// Whatever, besides the script, its results depend on.
    #[serde(default)]
    pub environment: Value,
    #[serde(default, rename = "parts")]
    listed: Vec<Part>,
    #[serde(skip)]
    pub parts: Vec<(String, Bytes)>,
}

impl Reply {
    /// The error is `InvalidData` unless the stream has ended.
    pub fn read(stream: &mut impl BufRead) -> io::Result<Self> {
        let mut line = Vec::new();
        stream.take(LINE_BYTES).read_until(b'\n', &mut line)?;
        if !line.ends_with(b"\n") && (line.len() as u64) < LINE_BYTES {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
        let mut reply: Self =
            serde_json::from_slice(&line).map_err(|error| io::Error::new(io::ErrorKind::InvalidData, error))?;
        for Part { name, bytes: size } in std::mem::take(&mut reply.listed) {
            // The size is not trusted with an allocation.
            let mut bytes = Vec::new();
            if stream.take(size).read_to_end(&mut bytes)? as u64 != size {
                return Err(io::ErrorKind::UnexpectedEof.into());
            }
            reply.parts.push((name, bytes.into()));
        }
        Ok(reply)
    }

    pub fn succeeded(self) -> Result<Self> {
        match self.status {
            Status::Ok => Ok(self),
            Status::BadInput => Err(Error::BadInput(self.message)),
            Status::NotApplicable => Err(Error::NotApplicable(self.message)),
            Status::Failed => Err(Error::Failed(self.message)),
        }
    }

    pub fn part(&self, name: &str) -> Result<&Bytes> {
        let found = self.parts.iter().find(|(own, _)| own == name);
        found.map(|(_, bytes)| bytes).ok_or_else(|| Error::failed(format!("its reply lacks the part `{name}`")))
    }
}
