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

use super::proof::Proofs;
use crate::store::Node;

pub const GREET: &str = "/node/greet";
/// The header of a greeting, an answer or a voucher.
pub const PROOF: &str = "springroom-node";
/// Idle connections that are kept to one node.
const MOST_IDLE: usize = 32;

type Trouble = Box<dyn Error + Send + Sync>;

pub struct Peer {
    node: Node,
    idle: Mutex<Vec<SendRequest<Body>>>,
    /// Cancelled when its lease has run out. A node that is paused or cut off closes no connection by itself.
    pub lapsed: CancellationToken,
}

/// A connection on which a node has just proved itself, good for one request.
pub struct Link {
    pub peer: Arc<Peer>,
    sender: SendRequest<Body>,
    challenge: String,
}

impl Peer {
    pub fn new(node: Node) -> Self {
        Self { node, idle: Mutex::default(), lapsed: CancellationToken::new() }
    }

    fn authority(&self) -> &str {
        self.node.url.trim_start_matches("http://")
    }

    /// Greeting first means that a user's key goes to nobody but a node, and that nothing of a request has been sent
    /// when its node turns out to be dead.
    pub async fn link(self: Arc<Self>, proofs: &Proofs, patience: Duration) -> Result<Link, Trouble> {
        let linking = async {
            let idle = || self.idle.lock().pop();
            let mut sender = match std::iter::from_fn(idle).find(SendRequest::is_ready) {
                Some(sender) => sender,
                None => self.connect().await?,
            };
            let greeting = proofs.greeting(&self.node.id);
            let request = Request::get(GREET).header(HOST, self.authority()).header(PROOF, &greeting);
            let response = sender.send_request(request.body(Body::empty())?).await?;
            let answer = response.headers().get(PROOF).and_then(|answer| answer.to_str().ok());
            let challenge = answer.and_then(|answer| proofs.challenge(answer, &greeting));
            let challenge = challenge.ok_or("what answers there is not that node")?.to_owned();
            sender.ready().await?;
            Ok(Link { peer: self.clone(), sender, challenge })
        };
        tokio::time::timeout(patience, self.lapsed.run_until_cancelled(linking)).await?.ok_or("its lease ran out")?
    }

    async fn connect(&self) -> Result<SendRequest<Body>, Trouble> {
        let stream = TcpStream::connect(self.authority()).await?;
        stream.set_nodelay(true)?;
        // What waits here for a slow client is hidden from its room, which would otherwise skip frames.
        socket2::SockRef::from(&stream).set_recv_buffer_size(32 << 10)?;
        let (sender, connection) = handshake(TokioIo::new(stream)).await?;
        tokio::spawn(self.lapsed.clone().run_until_cancelled_owned(connection.with_upgrades()));
        Ok(sender)
    }
}

impl Link {
    /// Sends `request` on behalf of `client`.
    pub async fn send(
        self,
        proofs: &Proofs,
        mut request: Request<Body>,
        client: SocketAddr,
    ) -> Result<Response<Incoming>, Refusal> {
        let Self { peer, mut sender, challenge } = self;
        let voucher = proofs.voucher(&challenge, client, request.method().as_str(), request.uri().path());
        request.headers_mut().insert(PROOF, HeaderValue::try_from(voucher).expect("a voucher is plain ASCII"));
        let response = sender.send_request(request).await.map_err(|_| cut_off())?;
        // The connection is free again once the answer has been read.
        tokio::spawn(async move {
            if sender.ready().await.is_ok() {
                let mut idle = peer.idle.lock();
                idle.truncate(MOST_IDLE - 1);
                idle.push(sender);
            }
        });
        Ok(response)
    }
}

pub fn cut_off() -> Refusal {
    let advice = "it may or may not have been applied, so send it again with the same Idempotency-Key";
    Code::Unavailable.because(format!("the server that runs this room stopped during the request; {advice}"))
}
