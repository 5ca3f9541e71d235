//! The token that a server on loopback makes for itself, in a file that only its owner can read.
//!
//! The file is named after the machine and the address, since a home folder may be shared by many machines, and another
//! user may listen on the next port. Each start makes a new token, so one that outlives its server admits to nothing.

use std::io::{self, Write};
use std::net::SocketAddr;
use std::path::PathBuf;

use oncoprop_base::{Error, Result};
use oncoprop_proto::Token;

use crate::state;

/// The file goes with this value.
pub struct OwnToken {
    pub token: Token,
    pub path: PathBuf,
}

fn folder() -> io::Result<PathBuf> {
    Ok(state::folder()?.join("tokens").join(hostname::get()?))
}

impl OwnToken {
    /// For the server that has bound `address`.
    pub fn make(address: SocketAddr) -> Result<Self> {
        let mut random = [0; 32];
        getrandom::fill(&mut random).map_err(Error::failed)?;
        let text: String = random.iter().map(|byte| format!("{byte:02x}")).collect();
        let write = || -> io::Result<_> {
            let folder = folder()?;
            state::make(&folder)?;
            // A temporary file is its owner's alone from the start.
            let (mut file, path) = (tempfile::NamedTempFile::new_in(&folder)?, folder.join(address.to_string()));
            writeln!(file, "{text}")?;
            file.persist(&path)?;
            Ok(path)
        };
        let path = write().map_err(|error| {
            Error::bad_input(format!(
                "the server cannot keep a token of its own in ~/.local/state: {error}. Set XDG_STATE_HOME to a \
                 writable folder, or give a token with --token-file."
            ))
        })?;
        Ok(Self { token: Token::new(&text).ok_or_else(|| Error::failed("the new token is unusable"))?, path })
    }

    /// The token of this user's server at `address`.
    pub fn find(address: SocketAddr) -> Option<Token> {
        Token::new(std::fs::read_to_string(folder().ok()?.join(address.to_string())).ok()?.trim())
    }
}

impl Drop for OwnToken {
    fn drop(&mut self) {
        _ = std::fs::remove_file(&self.path);
    }
}
