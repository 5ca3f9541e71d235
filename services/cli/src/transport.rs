//! Connections: tokens, TLS, and pipes in memory.

mod own_token;
mod route;

use std::error::Error as _;
use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::Args;
use clap::builder::FalseyValueParser;
use hyper_util::rt::TokioIo;
use oncoprop_base::{Error, Result};
use oncoprop_proto::stream::PIECE_BYTES;
use oncoprop_proto::{Link, Token};
use tokio_stream::wrappers::UnboundedReceiverStream;
use tonic::service::Routes;
use tonic::transport::{Endpoint, Identity, Server};
use tonic::{Code, Status};

pub use own_token::OwnToken;
use route::Route;

/// The token is never a flag's value, which every user of the machine could read.
const TOKEN_VARIABLE: &str = "ONCOPROP_TOKEN";
/// HTTP/2's default window is sized for web pages, and would throttle tables.
const WINDOW_BYTES: u32 = 4 << 20;
const KEEP_ALIVE: Duration = Duration::from_secs(30);

#[derive(Args, Clone, Default)]
#[command(next_help_heading = "Credentials")]
pub struct Credentials {
    /// A file with the token that a server demands or a client sends [default: $ONCOPROP_TOKEN, or on loopback
    /// the one that your own server made]
    #[arg(long, global = true, value_name = "FILE")]
    pub token_file: Option<PathBuf>,
    /// The authority that signed the certificate of an https server [default: the system's]
    #[arg(long, global = true, value_name = "PEM")]
    pub tls_ca: Option<PathBuf>,
    /// This process's certificate, as a server and as a client
    #[arg(long, global = true, value_name = "PEM", requires = "tls_key")]
    pub tls_cert: Option<PathBuf>,
    /// That certificate's private key
    #[arg(long, global = true, value_name = "PEM", requires = "tls_cert")]
    pub tls_key: Option<PathBuf>,
    /// Serve and call without TLS beyond loopback, where a service mesh encrypts the connections
    #[arg(long, global = true, env = "ONCOPROP_ALLOW_PLAINTEXT", value_parser = FalseyValueParser::new())]
    pub allow_plaintext: bool,
}

pub fn read(path: &Path) -> Result<String> {
    std::fs::read_to_string(path)
        .map_err(|error| Error::bad_input(format!("{}: cannot be read: {error}", path.display())))
}

impl Credentials {
    pub fn token(&self) -> Result<Option<Token>> {
        let text = self.token_file.as_deref().map(read).transpose()?.or(std::env::var(TOKEN_VARIABLE).ok());
        let unusable = || {
            Error::bad_input("the token is empty, or is not one word of ASCII; make one with `openssl rand -hex 32`")
        };
        text.map(|text| Token::new(text.trim()).ok_or_else(unusable)).transpose()
    }

    pub fn identity(&self) -> Result<Option<Identity>> {
        let pair = self.tls_cert.as_deref().zip(self.tls_key.as_deref());
        pair.map(|(certificate, key)| Ok(Identity::from_pem(read(certificate)?, read(key)?))).transpose()
    }

    pub async fn connect(&self, url: &str) -> Result<Link> {
        // One user's commands share their turns in a server's queue.
        let (home, host) = (std::env::home_dir().unwrap_or_default(), hostname::get().unwrap_or_default());
        let user = format!("{}@{}", home.display(), host.display());
        Ok(Route::new(url, self)?.connect().await?.of_client(&user))
    }

    /// Connects at the first call, and again after a break.
    pub fn connect_later(&self, url: &str) -> Result<Link> {
        Route::new(url, self).map(Route::connect_later)
    }
}

pub fn unusable_tls(error: tonic::transport::Error) -> Error {
    Error::bad_input(format!("the TLS files cannot be used: {}", root_cause(&error)))
}

fn root_cause(error: &tonic::transport::Error) -> String {
    std::iter::successors(error.source(), |&cause| cause.source()).last().unwrap_or(error).to_string()
}

pub fn server() -> Server {
    Server::builder()
        .max_frame_size(PIECE_BYTES as u32)
        .initial_stream_window_size(WINDOW_BYTES)
        .initial_connection_window_size(WINDOW_BYTES)
        .http2_keepalive_interval(Some(KEEP_ALIVE))
}

fn widen(endpoint: Endpoint) -> Endpoint {
    endpoint
        .max_frame_size(PIECE_BYTES as u32)
        .initial_stream_window_size(WINDOW_BYTES)
        .initial_connection_window_size(WINDOW_BYTES)
}

/// Serves `routes` over pipes in memory: the same HTTP/2 as between machines, but no port that others could reach.
pub fn in_process(routes: Routes) -> Link {
    let (dial, incoming) = tokio::sync::mpsc::unbounded_channel::<std::io::Result<_>>();
    tokio::spawn(server().add_routes(routes).serve_with_incoming(UnboundedReceiverStream::new(incoming)));
    let connector = tower::service_fn(move |_| {
        let (near, far) = tokio::io::duplex(PIECE_BYTES);
        std::future::ready(dial.send(Ok(far)).map(|()| TokioIo::new(near)))
    });
    Link::new(widen(Endpoint::from_static("http://in-process")).connect_with_connector_lazy(connector), None)
}

pub fn from_status(status: Status) -> Error {
    let message = status.message();
    match status.code() {
        _ if status.source().is_some() => Error::failed(format!(
            "the connection to the server broke ({message}). Check that it is running, and that --server and the TLS flags match it."
        )),
        Code::InvalidArgument | Code::NotFound | Code::FailedPrecondition => Error::bad_input(message),
        Code::Unauthenticated => {
            Error::bad_input(format!("{message}; give it in ${TOKEN_VARIABLE} or with --token-file"))
        }
        Code::Unimplemented => {
            Error::bad_input("the server does not offer the service that this command needs; check --server")
        }
        _ => Error::failed(message),
    }
}
