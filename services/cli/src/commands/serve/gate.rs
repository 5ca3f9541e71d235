//! What every call passes, whatever its service: the check of its token, and a watch on both directions for a stall.

use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use http_body::{Body as _, Frame};
use http_body_util::{BodyExt, StreamBody};
use oncoprop_proto::status::busy;
use oncoprop_proto::{CLIENT_HEADER, Token};
use tokio::sync::{mpsc, oneshot};
use tokio::time::timeout;
use tokio_stream::StreamExt;
use tokio_stream::wrappers::ReceiverStream;
use tonic::Status;
use tonic::body::Body;
use tonic::codegen::BoxFuture;
use tonic::codegen::http::{HeaderMap, HeaderValue, Request, Response};
use tonic::service::Routes;
use tower::{Service, ServiceExt};

use super::connections::{Call, Connection};

const HEALTH: &str = "/grpc.health.v1.Health/";

#[derive(Clone)]
pub enum Admits {
    /// Others may only ask for the server's health.
    Bearers(Token),
    /// TLS has let in only clients with certificates.
    Certified,
    /// The routes are public, so everyone is served and stays a stranger.
    Public,
}

#[derive(Clone)]
pub struct Gate {
    pub admits: Admits,
    /// How long a client may leave a call waiting.
    pub patience: Duration,
}

impl Gate {
    pub fn before(
        self,
        routes: Routes,
    ) -> impl Service<Request<Body>, Response = Response<Body>, Error = Infallible, Future: Send> + Clone + Send {
        let routes = routes.prepare();
        tower::service_fn(move |request| -> BoxFuture<_, _> { Box::pin(self.clone().pass(routes.clone(), request)) })
    }

    async fn pass(self, routes: Routes, mut request: Request<Body>) -> Result<Response<Body>, Infallible> {
        let call = match self.admit(&mut request) {
            Ok(call) => call,
            Err(refusal) => return Ok(refusal.into_http()),
        };
        let response = routes.oneshot(request.map(|body| arriving(body, self.patience))).await?;
        Ok(response.map(|body| leaving(body, self.patience, call)))
    }

    fn admit(&self, request: &mut Request<Body>) -> Result<Call, Status> {
        let (is_admitted, is_public) = match &self.admits {
            Admits::Bearers(token) => (token.admits(request.headers()), request.uri().path().starts_with(HEALTH)),
            Admits::Certified => (true, false),
            Admits::Public => (false, true),
        };
        if !is_admitted && !is_public {
            metrics::counter!("oncoprop_refusals_total", "reason" => "token").increment(1);
            return Err(Status::unauthenticated("the server's token is missing or wrong"));
        }
        let connection: &Arc<Connection> =
            request.extensions().get().ok_or_else(|| Status::internal("the call has no connection"))?;
        let call = connection.begin_call(is_admitted).ok_or_else(|| busy("this connection has too many calls"))?;
        if let Ok(peer) = HeaderValue::try_from(connection.peer.to_string()) {
            request.headers_mut().entry(CLIENT_HEADER).or_insert(peer);
        }
        Ok(call)
    }
}

/// A request that fails if it falls silent or is cancelled.
fn arriving(body: Body, patience: Duration) -> Body {
    let frames = body.into_data_stream().timeout(patience).map(move |piece| match piece {
        Ok(Ok(bytes)) => Ok(Frame::data(bytes)),
        // tonic would take CANCELLED for the end of the stream, and half a file for a whole one.
        Ok(Err(status)) => Err(Status::aborted(status.message())),
        Err(_) => Err(Status::deadline_exceeded(format!("nothing was sent for {patience:?}"))),
    });
    Body::new(StreamBody::new(frames))
}

/// A response that is dropped, with all that it holds, if the client stops reading. Nothing polls a body then, so a
/// task of its own does.
fn leaving(mut body: Body, patience: Duration, call: Call) -> Body {
    if body.is_end_stream() {
        return body;
    }
    let ((sender, frames), (finish, mut finished)) = (mpsc::channel(1), oneshot::channel());
    tokio::spawn(async move {
        let _call = call;
        loop {
            let Ok(Ok(room)) = timeout(patience, sender.reserve()).await else { return };
            tokio::select! {
                frame = body.frame() => match frame {
                    Some(frame) => room.send(frame),
                    None => break,
                },
                () = sender.closed() => return,
            }
        }
        _ = finish.send(());
    });
    // Without a status, what the client has read so far could pass for the whole.
    let stalled = tokio_stream::once(()).filter_map(move |()| {
        let mut trailers = HeaderMap::new();
        let status = Status::deadline_exceeded(format!("the answer was not read for {patience:?}"));
        finished.try_recv().is_err().then(|| status.add_header(&mut trailers).map(|()| Frame::trailers(trailers)))
    });
    Body::new(StreamBody::new(ReceiverStream::new(frames).chain(stalled)))
}
