//! Connections: tokens, TLS, and pipes in memory.

use std::error::Error as _;
use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::Args;
use hyper_util::rt::TokioIo;
use oncoprop_base::{Error, Result};
use oncoprop_proto::stream::PIECE_BYTES;
use oncoprop_proto::{Link, Token};
use tokio::net::TcpStream;
use tokio_stream::wrappers::UnboundedReceiverStream;
use tonic::service::Routes;
use tonic::transport::{Certificate, ClientTlsConfig, Endpoint, Identity, Server, Uri};
use tonic::{Code, Status};

/// The token is never a flag's value, which every user of the machine could read.
const TOKEN_VARIABLE: &str = "ONCOPROP_TOKEN";
/// HTTP/2's default window is sized for web pages, and would throttle tables.
const WINDOW_BYTES: u32 = 4 << 20;
const KEEP_ALIVE: Duration = Duration::from_secs(30);

#[derive(Args, Clone)]
#[command(next_help_heading = "Credentials")]
pub struct Credentials {
    /// A file with the token that a server demands or a client sends [default: $ONCOPROP_TOKEN]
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

    /// Takes `https://host:port`, `http://host:port` or `host:port`.
    fn endpoint(&self, url: &str) -> Result<Endpoint> {
        let full = if url.contains("://") {
            url.into()
        } else {
            format!("{}://{url}", if self.tls_ca.is_some() { "https" } else { "http" })
        };
        let endpoint = Endpoint::from_shared(full)
            .ok()
            .filter(|endpoint| matches!(endpoint.uri().scheme_str(), Some("http" | "https")));
        let endpoint = endpoint
            .ok_or_else(|| Error::bad_input(format!("{url} is not an address such as http://127.0.0.1:7070")))?;
        let endpoint = widen(endpoint).connect_timeout(Duration::from_secs(10)).http2_keep_alive_interval(KEEP_ALIVE);
        if endpoint.uri().scheme_str() == Some("http") {
            return Ok(endpoint);
        }
        let mut tls = match &self.tls_ca {
            Some(authority) => ClientTlsConfig::new().ca_certificate(Certificate::from_pem(read(authority)?)),
            None => ClientTlsConfig::new().with_native_roots(),
        };
        if let Some(identity) = self.identity()? {
            tls = tls.identity(identity);
        }
        endpoint.tls_config(tls).map_err(unusable_tls)
    }

    pub async fn connect(&self, url: &str) -> Result<Link> {
        let channel = self.endpoint(url)?.connect().await.map_err(|error| {
            Error::failed(format!(
                "cannot reach {url}: {}. Check that `oncoprop serve` is running there.",
                root_cause(&error)
            ))
        })?;
        Ok(Link { channel, token: self.token()? })
    }

    /// Connects at the first call, and again after a break.
    ///
    /// With `dns://` or `dns+https://`, each connection goes to a random one of the name's addresses. Each worker makes
    /// its own, so runs spread over the replicas behind a headless Service.
    pub fn connect_later(&self, url: &str) -> Result<Link> {
        let spread = url
            .strip_prefix("dns://")
            .map(|rest| format!("http://{rest}"))
            .or(url.strip_prefix("dns+").map(String::from));
        let endpoint = self.endpoint(spread.as_deref().unwrap_or(url))?;
        let channel = match spread {
            Some(_) => endpoint.connect_with_connector_lazy(tower::service_fn(connect_to_any)),
            None => endpoint.connect_lazy(),
        };
        Ok(Link { channel, token: self.token()? })
    }
}

async fn connect_to_any(uri: Uri) -> std::io::Result<TokioIo<TcpStream>> {
    let mut addresses: Vec<_> =
        tokio::net::lookup_host(uri.authority().map_or("", |authority| authority.as_str())).await?.collect();
    let first = getrandom::u32().unwrap_or(0) as usize % addresses.len().max(1);
    addresses.rotate_left(first);
    let stream = TcpStream::connect(&addresses[..]).await?;
    stream.set_nodelay(true)?;
    Ok(TokioIo::new(stream))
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
    Link {
        channel: widen(Endpoint::from_static("http://in-process")).connect_with_connector_lazy(connector),
        token: None,
    }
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
