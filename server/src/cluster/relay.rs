//! Relaying a client's request, and the bytes of its WebSocket, to the node that runs the room. That node checks the
//! key and the body.

use std::net::SocketAddr;

use axum::body::Body;
use axum::extract::Request;
use axum::http::StatusCode;
use axum::http::header::CONTENT_TYPE;
use axum::response::Response;
use futures_util::StreamExt;
use hyper::upgrade::{self, OnUpgrade};
use hyper_util::rt::TokioIo;
use springroom_protocol::Refusal;

use super::location::RemoteNode;
use crate::runtime::detach;

impl RemoteNode {
    /// Sends `request` on behalf of `client`. A relayed WebSocket or event stream ends when `stopping` completes.
    pub async fn relay(
        self,
        mut request: Request,
        client: SocketAddr,
        stopping: impl Future<Output = ()> + Send + 'static,
    ) -> Result<Response, Refusal> {
        let near = upgrade::on(&mut request);
        let lease_expired = self.connection.peer.lease_expired.clone();
        let mut response = self.connection.send(&self.cluster.auth, request, client).await?;
        if response.status() == StatusCode::SWITCHING_PROTOCOLS {
            let tunnel = tunnel(near, upgrade::on(&mut response));
            detach(async move {
                tokio::select! {
                    _ = tunnel => {}
                    () = lease_expired.cancelled() => {}
                    () = stopping => {}
                }
            });
            return Ok(response.map(|_| Body::empty()));
        }
        let is_event_stream = response.headers().get(CONTENT_TYPE).is_some_and(|kind| kind == "text/event-stream");
        Ok(response.map(Body::new).map(|body| {
            if is_event_stream { Body::from_stream(body.into_data_stream().take_until(stopping)) } else { body }
        }))
    }
}

async fn tunnel(near: OnUpgrade, far: OnUpgrade) -> Option<()> {
    let mut near = TokioIo::new(near.await.ok()?);
    let mut far = TokioIo::new(far.await.ok()?);
    let (mut from_near, mut to_near) = tokio::io::split(&mut near);
    let (mut from_far, mut to_far) = tokio::io::split(&mut far);
    // Stop when either direction ends: a WebSocket cannot be half closed, and a client that has vanished never closes
    // its side.
    let outward = tokio::io::copy(&mut from_far, &mut to_near);
    tokio::select! {
        _ = tokio::io::copy(&mut from_near, &mut to_far) => None,
        _ = outward => None,
    }
}
