//! Connections to another node.

use std::error::Error;
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use axum::body::Body;
use axum::http::header::HOST;
use axum::http::{HeaderValue, Request, Response};
use hyper::body::Incoming;
use hyper::client::conn::http1::{SendRequest, handshake};
use hyper_util::rt::TokioIo;
use parking_lot::Mutex;
use springroom_protocol::{Code, Refusal};
use tokio::net::TcpStream;
use tokio_util::sync::CancellationToken;

use super::auth::NodeAuth;
use crate::runtime::detach;
use crate::store::Node;

pub const GREETING_PATH: &str = "/node/greet";
/// The header that carries a signed greeting, its answer, or a request's signature.
pub const AUTH_HEADER: &str = "springroom-node";
/// Idle connections that are kept to one node.
const MOST_IDLE: usize = 32;

type ConnectError = Box<dyn Error + Send + Sync>;

pub struct Peer {
    node: Node,
    idle: Mutex<Vec<SendRequest<Body>>>,
    /// Cancelled when the peer's lease expires, to close connections that a paused or unreachable node would leave
    /// open.
    pub lease_expired: CancellationToken,
}

/// A connection on which the peer has just authenticated itself. It is good for one request.
pub struct PeerConnection {
    pub peer: Arc<Peer>,
    sender: SendRequest<Body>,
    challenge: String,
}

impl Peer {
    pub fn new(node: Node) -> Self {
        Self { node, idle: Mutex::default(), lease_expired: CancellationToken::new() }
    }

    fn authority(&self) -> &str {
        self.node.url.trim_start_matches("http://")
    }

    /// Takes an idle connection or opens one, and authenticates the peer. Doing that first means that a user's key is
    /// never sent to anything but a node, and that a dead node is detected before any of the request is sent.
    pub async fn connect(
        self: Arc<Self>,
        auth: &NodeAuth,
        time_limit: Duration,
    ) -> Result<PeerConnection, ConnectError> {
        let handshaking = async {
            let idle = || self.idle.lock().pop();
            let mut sender = match std::iter::from_fn(idle).find(SendRequest::is_ready) {
                Some(sender) => sender,
                None => self.dial().await?,
            };
            let greeting = auth.greeting(&self.node.id);
            let request = Request::get(GREETING_PATH).header(HOST, self.authority()).header(AUTH_HEADER, &greeting);
            let response = sender.send_request(request.body(Body::empty())?).await?;
            let answer = response.headers().get(AUTH_HEADER).and_then(|answer| answer.to_str().ok());
            let challenge = answer.and_then(|answer| auth.challenge(answer, &greeting));
            let challenge = challenge.ok_or("what answers there is not that node")?.to_owned();
            sender.ready().await?;
            Ok(PeerConnection { peer: self.clone(), sender, challenge })
        };
        tokio::time::timeout(time_limit, self.lease_expired.run_until_cancelled(handshaking))
            .await?
            .ok_or("its lease ran out")?
    }

    async fn dial(&self) -> Result<SendRequest<Body>, ConnectError> {
        let stream = TcpStream::connect(self.authority()).await?;
        stream.set_nodelay(true)?;
        // Keep the buffer small: frames that wait in it for a slow client are invisible to the room, which would
        // otherwise skip frames.
        socket2::SockRef::from(&stream).set_recv_buffer_size(32 << 10)?;
        let (sender, connection) = handshake(TokioIo::new(stream)).await?;
        detach(self.lease_expired.clone().run_until_cancelled_owned(connection.with_upgrades()));
        Ok(sender)
    }
}

impl PeerConnection {
    /// Sends `request` on behalf of `client`.
    pub async fn send(
        self,
        auth: &NodeAuth,
        mut request: Request<Body>,
        client: SocketAddr,
    ) -> Result<Response<Incoming>, Refusal> {
        let Self { peer, mut sender, challenge } = self;
        let signed = auth.sign_request(&challenge, client, request.method().as_str(), request.uri().path());
        request.headers_mut().insert(AUTH_HEADER, HeaderValue::try_from(signed).expect("a signature is plain ASCII"));
        let response = sender.send_request(request).await.map_err(|_| interrupted())?;
        // The connection is free again once the answer has been read.
        detach(async move {
            if sender.ready().await.is_ok() {
                let mut idle = peer.idle.lock();
                idle.truncate(MOST_IDLE - 1);
                idle.push(sender);
            }
        });
        Ok(response)
    }
}

pub fn interrupted() -> Refusal {
    let advice = "it may or may not have been applied, so send it again with the same Idempotency-Key";
    Code::Unavailable.because(format!("the server that runs this room stopped during the request; {advice}"))
}
