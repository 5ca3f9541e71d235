//! Who may reach a server.

use std::net::SocketAddr;
use std::path::Path;

use oncoprop_base::{Error, Result};
use oncoprop_proto::Token;
use tokio::net::TcpListener;
use tonic::service::Interceptor;
use tonic::service::interceptor::InterceptedService;
use tonic::transport::{Certificate, Server, ServerTlsConfig};
use tonic::{Request, Status};

use crate::transport::{self, Credentials, read, unusable_tls};

/// Calls at once on one connection.
const MOST_STREAMS: u32 = 256;

#[derive(Clone)]
pub struct Guard {
    token: Option<Token>,
    tls: Option<ServerTlsConfig>,
    checks_certificates: bool,
}

impl Guard {
    pub fn new(credentials: &Credentials, client_authority: Option<&Path>) -> Result<Self> {
        let mut tls = credentials.identity()?.map(|identity| ServerTlsConfig::new().identity(identity));
        if let Some(authority) = client_authority.map(read).transpose()? {
            tls = tls.map(|tls| tls.client_ca_root(Certificate::from_pem(authority)));
        }
        Ok(Self { token: credentials.token()?, checks_certificates: tls.is_some() && client_authority.is_some(), tls })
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
            return Ok(());
        }
        if self.token.is_none() && !self.checks_certificates {
            return Err(
                "other machines could reach it, so it needs a token (--token-file) or client certificates (--tls-client-ca)",
            );
        }
        if self.tls.is_none() {
            tracing::warn!("without --tls-cert, the token and the data cross the network unencrypted");
        }
        Ok(())
    }

    pub fn protect<S>(&self, service: S) -> InterceptedService<S, Self> {
        InterceptedService::new(service, self.clone())
    }
}

impl Interceptor for Guard {
    fn call(&mut self, request: Request<()>) -> Result<Request<()>, Status> {
        if self.token.as_ref().is_none_or(|token| token.admits(&request)) {
            return Ok(request);
        }
        metrics::counter!("oncoprop_refusals_total", "reason" => "token").increment(1);
        Err(Status::unauthenticated("the server's token is missing or wrong"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_loopback_is_allowed_without_a_token_or_client_certificates() {
        let allowed = |token, checks_certificates| {
            let guard = Guard { token: Token::new(token), tls: Some(ServerTlsConfig::new()), checks_certificates };
            ["127.0.0.1:1", "[::1]:1", "0.0.0.0:1", "[::]:1"]
                .map(|address| guard.allow(&[address.parse().unwrap()]).is_ok())
        };
        assert_eq!(allowed("", false), [true, true, false, false]);
        assert_eq!([allowed("secret", false), allowed("", true)], [[true; 4]; 2]);
    }
}
