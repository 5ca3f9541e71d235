//! Who may reach a server.

use std::net::SocketAddr;
use std::path::Path;

use oncoprop_base::{Error, Result};
use oncoprop_proto::Token;
use tokio::net::TcpListener;
use tonic::transport::{Certificate, Server, ServerTlsConfig};

use super::gate::Admits;
use crate::transport::{self, Credentials, OwnToken, read, unusable_tls};

/// Calls at once on one connection.
const MOST_STREAMS: u32 = 256;

pub struct Guard {
    token: Option<Token>,
    tls: Option<ServerTlsConfig>,
    checks_certificates: bool,
    allows_plaintext: bool,
}

impl Guard {
    pub fn new(credentials: &Credentials, client_authority: Option<&Path>) -> Result<Self> {
        let mut tls = credentials.identity()?.map(|identity| ServerTlsConfig::new().identity(identity));
        if let Some(authority) = client_authority.map(read).transpose()? {
            tls = tls.map(|tls| tls.client_ca_root(Certificate::from_pem(authority)));
        }
        Ok(Self {
            token: credentials.token()?,
            checks_certificates: tls.is_some() && client_authority.is_some(),
            tls,
            allows_plaintext: credentials.allow_plaintext,
        })
    }

    pub fn scheme(&self) -> &str {
        if self.tls.is_some() { "https" } else { "http" }
    }

    pub fn server(&self) -> Result<Server> {
        let server = transport::server().max_concurrent_streams(MOST_STREAMS);
        let Some(tls) = self.tls.clone() else { return Ok(server) };
        server.tls_config(tls).map_err(unusable_tls)
    }

    pub async fn bind(&self, address: &str) -> Result<TcpListener> {
        let unusable = |cause: &dyn std::fmt::Display| Error::bad_input(format!("cannot listen on {address}: {cause}"));
        let resolved: Vec<_> = tokio::net::lookup_host(address).await.map_err(|error| unusable(&error))?.collect();
        self.allow(&resolved).map_err(|cause| unusable(&cause))?;
        TcpListener::bind(&resolved[..]).await.map_err(|error| unusable(&error))
    }

    fn allow(&self, addresses: &[SocketAddr]) -> Result<(), &'static str> {
        if addresses.iter().all(|address| address.ip().is_loopback()) {
            Ok(())
        } else if self.token.is_none() && !self.checks_certificates {
            Err("other machines could reach it, so it needs a token (--token-file) or client certificates \
                 (--tls-client-ca)")
        } else if self.tls.is_none() && !self.allows_plaintext {
            Err("the token and the data would cross the network unencrypted. Give --tls-cert and --tls-key, or \
                 --allow-plaintext if a service mesh encrypts the connections")
        } else {
            Ok(())
        }
    }

    /// Whom the server that has bound `address` lets in. If it was given no way to tell, it makes a token.
    pub fn admits(&self, address: SocketAddr) -> Result<(Admits, Option<OwnToken>)> {
        Ok(match self.token.clone() {
            Some(token) => (Admits::Bearers(token), None),
            None if self.checks_certificates => (Admits::Certified, None),
            None => {
                let own = OwnToken::make(address)?;
                tracing::info!("its token is in {}", own.path.display());
                (Admits::Bearers(own.token.clone()), Some(own))
            }
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn beyond_loopback_it_takes_credentials_and_encryption() {
        let allowed = |token, has_tls: bool, checks_certificates, allows_plaintext| {
            let (token, tls) = (Token::new(token), has_tls.then(ServerTlsConfig::new));
            let guard = Guard { token, tls, checks_certificates, allows_plaintext };
            ["127.0.0.1:1", "[::1]:1", "0.0.0.0:1", "[::]:1"]
                .map(|address| guard.allow(&[address.parse().unwrap()]).is_ok())
        };
        let lacking =
            [allowed("", true, false, false), allowed("", false, false, true), allowed("t", false, false, false)];
        assert_eq!(lacking, [[true, true, false, false]; 3]);
        let whole =
            [allowed("t", true, false, false), allowed("", true, true, false), allowed("t", false, false, true)];
        assert_eq!(whole, [[true; 4]; 3]);
    }
}
