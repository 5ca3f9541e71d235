//! From an address to a link: which way is safe, and which token goes that way.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};
use std::sync::Mutex;
use std::time::Duration;

use hyper_util::rt::TokioIo;
use oncoprop_base::{Error, Result};
use oncoprop_pipeline::lock;
use oncoprop_proto::{Line, Link, Token};
use tokio::net::TcpStream;
use tonic::transport::{Certificate, Channel, ClientTlsConfig, Endpoint, Uri};
use tower::service_fn;

use super::{Credentials, KEEP_ALIVE, OwnToken, read, root_cause, unusable_tls, widen};

pub struct Route {
    endpoint: Endpoint,
    /// Whether each connection goes to a random one of the name's addresses. Each worker makes its own, so runs spread
    /// over the replicas behind a headless Service.
    is_spread: bool,
    given: Option<Token>,
}

/// The token for a call, with the only address that may get it if it is an [`OwnToken`].
#[derive(PartialEq)]
struct Key {
    token: Option<Token>,
    address: Option<SocketAddr>,
}

/// What the host stands for if it is this machine. No other name is trusted to stay here.
fn loopback(uri: &Uri) -> Vec<IpAddr> {
    match uri.host().unwrap_or_default().trim_matches(['[', ']']) {
        host if host.eq_ignore_ascii_case("localhost") => vec![Ipv4Addr::LOCALHOST.into(), Ipv6Addr::LOCALHOST.into()],
        host => host.parse().into_iter().filter(IpAddr::is_loopback).collect(),
    }
}

impl Route {
    /// Takes `host:port`, alone or after `https://`, `http://`, `dns+https://` or `dns://`.
    pub fn new(url: &str, credentials: &Credentials) -> Result<Self> {
        let unusable = || Error::bad_input(format!("{url} is not an address such as http://127.0.0.1:7070"));
        let (scheme, place) = url.split_once("://").unwrap_or(("", url));
        let scheme = scheme.to_lowercase();
        let uri: Uri = format!("http://{place}").parse().map_err(|_| unusable())?;
        let may_be_plain = credentials.allow_plaintext || !loopback(&uri).is_empty();
        let is_plain = match scheme.as_str() {
            "" => may_be_plain && credentials.tls_ca.is_none(),
            "http" | "dns" | "dns+http" => true,
            "https" | "dns+https" => false,
            _ => return Err(unusable()),
        };
        if is_plain && !may_be_plain {
            return Err(Error::bad_input(format!(
                "{url} is not on loopback, so the token and the data would cross the network unencrypted. Use https, \
                 or --allow-plaintext if a service mesh encrypts the connection."
            )));
        }
        let endpoint = if is_plain {
            Endpoint::from(uri)
        } else {
            let endpoint = Endpoint::from_shared(format!("https://{place}")).map_err(|_| unusable())?;
            endpoint.tls_config(tls(credentials)?).map_err(unusable_tls)?
        };
        let endpoint = widen(endpoint).connect_timeout(Duration::from_secs(10)).http2_keep_alive_interval(KEEP_ALIVE);
        Ok(Self { endpoint, is_spread: scheme.starts_with("dns"), given: credentials.token()? })
    }

    pub async fn connect(self) -> Result<Link> {
        let key = self.key();
        let channel = match key.address {
            None if !self.is_spread => self.endpoint.connect().await,
            only => self.endpoint.connect_with_connector(service_fn(move |uri| connect_to_any(uri, only))).await,
        };
        let channel = channel.map_err(|error| {
            Error::failed(format!(
                "cannot reach {}: {}. Check that `oncoprop serve` is running there.",
                self.endpoint.uri().to_string().trim_end_matches('/'),
                root_cause(&error)
            ))
        })?;
        Ok(self.link(key, channel))
    }

    /// Connects at the first call.
    pub fn connect_later(self) -> Link {
        let key = self.key();
        let channel = self.channel(&key);
        self.link(key, channel)
    }

    fn key(&self) -> Key {
        let (uri, given) = (self.endpoint.uri(), Key { token: self.given.clone(), address: None });
        let addresses = loopback(uri).into_iter().filter_map(|ip| Some(SocketAddr::new(ip, uri.port_u16()?)));
        let mut own = addresses.filter(|_| given.token.is_none());
        own.find_map(|address| Some(Key { token: Some(OwnToken::find(address)?), address: Some(address) }))
            .unwrap_or(given)
    }

    fn channel(&self, key: &Key) -> Channel {
        match key.address {
            None if !self.is_spread => self.endpoint.connect_lazy(),
            only => self.endpoint.connect_with_connector_lazy(service_fn(move |uri| connect_to_any(uri, only))),
        }
    }

    /// A restarted server has a new token. That gets a new channel, since an open connection may lead to a stranger
    /// who took the port meanwhile.
    fn link(self, key: Key, channel: Channel) -> Link {
        let latest = Mutex::new((key, channel));
        Link::changing(move || {
            let (key, channel) = &mut *lock(&latest);
            let now = self.key();
            if now != *key {
                (*channel, *key) = (self.channel(&now), now);
            }
            Line { channel: channel.clone(), token: key.token.clone() }
        })
    }
}

fn tls(credentials: &Credentials) -> Result<ClientTlsConfig> {
    let tls = match &credentials.tls_ca {
        Some(authority) => ClientTlsConfig::new().ca_certificate(Certificate::from_pem(read(authority)?)),
        None => ClientTlsConfig::new().with_native_roots(),
    };
    Ok(credentials.identity()?.into_iter().fold(tls, ClientTlsConfig::identity))
}

async fn connect_to_any(uri: Uri, only: Option<SocketAddr>) -> std::io::Result<TokioIo<TcpStream>> {
    let mut addresses = match only {
        Some(address) => vec![address],
        None => tokio::net::lookup_host(uri.authority().map_or("", |authority| authority.as_str())).await?.collect(),
    };
    let first = getrandom::u32().unwrap_or(0) as usize % addresses.len().max(1);
    addresses.rotate_left(first);
    let stream = TcpStream::connect(&addresses[..]).await?;
    stream.set_nodelay(true)?;
    Ok(TokioIo::new(stream))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_loopback_is_called_without_tls_unless_that_is_allowed() {
        // A route opens no connection.
        let scheme = |url, allow_plaintext| {
            let route = Route::new(url, &Credentials { allow_plaintext, ..Credentials::default() });
            route.map_or_else(|error| error.to_string(), |route| route.endpoint.uri().scheme_str().unwrap().into())
        };
        for url in ["127.0.0.1:1", "http://127.0.0.2:1/", "http://[::1]:1", "LOCALHOST:1", "dns://localhost:1"] {
            assert_eq!(scheme(url, false), "http", "{url}");
        }
        let elsewhere = ["http://192.0.2.1:1", "HTTP://a.invalid:1", "dns://a.invalid:1", "dns+http://a.invalid:1"];
        for url in elsewhere.into_iter().chain(["http://localhost.invalid:1", "http://127.0.0.1:1@a.invalid:1"]) {
            assert!(scheme(url, false).contains("unencrypted"), "{url}");
            assert_eq!(scheme(url, true), "http", "{url}");
        }
        assert_eq!(scheme("a.invalid:1", true), "http");
        assert_ne!(scheme("a.invalid:1", false), "http");
        assert!(scheme("ftp://127.0.0.1:1", true).contains("is not an address"));
    }
}
