//! An atlas's file: a header, a checksum of all the rest, its description, two compressed parts and its drivers.

use std::borrow::Cow;
use std::io::Read;

use oncoprop_base::{Error, Result};
use oncoprop_inputs::{Drivers, Symbols};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::Content;

const MAGIC: &[u8] = b"oncoprop atlas\n";
const FORMAT: u8 = 1;
/// The most that a part may unpack to. The built-in atlas's larger one takes 10 MB.
const MOST_BYTES: u64 = 1 << 30;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct About {
    /// The start of a hash of its content.
    pub version: String,
    pub genes: usize,
    pub known_drivers: usize,
    /// Each with its number of patients.
    pub cohorts: Vec<(String, usize)>,
    pub sources: Vec<Source>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Source {
    pub name: String,
    /// Without their folders.
    pub files: Vec<String>,
    pub licence: String,
    pub citation: String,
}

pub struct Atlas {
    pub about: About,
    /// Kept apart, because the checks of a cohort need nothing else.
    pub drivers: Drivers,
    name: String,
    symbols: Cow<'static, [u8]>,
    content: Cow<'static, [u8]>,
}

impl Atlas {
    pub fn built_in() -> Result<Self> {
        Self::open("the built-in atlas", include_bytes!("../built-in.atlas"), Cow::Borrowed)
    }

    /// `name` is for errors.
    pub fn read(name: &str, bytes: &[u8]) -> Result<Self> {
        Self::open(name, bytes, |part| part.to_vec().into())
    }

    fn open<'a>(name: &str, bytes: &'a [u8], keep: fn(&'a [u8]) -> Cow<'static, [u8]>) -> Result<Self> {
        let rest = match bytes.strip_prefix(MAGIC) {
            None => return Err(refusal(name, "is not an atlas")),
            Some([FORMAT, rest @ ..]) => rest,
            Some(_) => return Err(refusal(name, "is damaged, or was made by a later version of oncoprop")),
        };
        let sound = rest.split_first_chunk().filter(|(checksum, body)| blake3::hash(body) == **checksum);
        let parts = sound.and_then(|(_, body)| postcard::from_bytes::<(About, &[u8], &[u8], Drivers)>(body).ok());
        let (about, symbols, content, drivers) = parts.ok_or_else(|| damaged(name))?;
        Ok(Self { about, drivers, name: name.into(), symbols: keep(symbols), content: keep(content) })
    }

    /// None if it was built without an HGNC table.
    pub fn symbols(&self) -> Result<Option<Symbols>> {
        unpack(&self.symbols).ok_or_else(|| damaged(&self.name))
    }

    pub fn load(&self) -> Result<Content> {
        unpack(&self.content).and_then(Content::new).ok_or_else(|| damaged(&self.name))
    }
}

/// Gives `about` its version.
pub fn write(
    mut about: About,
    drivers: &Drivers,
    symbols: Option<&Symbols>,
    content: &crate::content::Stored,
) -> Result<Vec<u8>> {
    let (symbols, content) = rayon::join(|| pack(&symbols), || pack(content));
    let ((symbols, first), (content, second)) = (symbols?, content?);
    about.version = blake3::hash(&[*first.as_bytes(), *second.as_bytes()].concat()).to_hex()[..12].into();
    let body = postcard::to_stdvec(&(about, symbols, content, drivers)).map_err(Error::failed)?;
    Ok([MAGIC, &[FORMAT], blake3::hash(&body).as_bytes(), &body].concat())
}

/// With the hash of what was packed, which another version of the compressor would not change.
fn pack(part: &impl Serialize) -> Result<(Vec<u8>, blake3::Hash)> {
    let bytes = postcard::to_stdvec(part).map_err(Error::failed)?;
    Ok((zstd::bulk::compress(&bytes, 19).map_err(Error::failed)?, blake3::hash(&bytes)))
}

fn unpack<T: DeserializeOwned>(packed: &[u8]) -> Option<T> {
    let mut bytes = Vec::new();
    zstd::Decoder::with_buffer(packed).ok()?.take(MOST_BYTES).read_to_end(&mut bytes).ok()?;
    postcard::from_bytes(&bytes).ok()
}

fn damaged(name: &str) -> Error {
    refusal(name, "is damaged")
}

fn refusal(name: &str, cause: &str) -> Error {
    Error::bad_input(format!(
        "{name} {cause}. Make it again with `oncoprop atlas build`, or leave out --atlas to use the built-in one"
    ))
}
