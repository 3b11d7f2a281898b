//! Where every request comes in on a node. One for a room that another node runs is relayed there as it is, and so
//! are the bytes of its WebSocket. All checks are that node's.

use std::net::SocketAddr;
use std::sync::Arc;

use axum::body::Body;
use axum::extract::{ConnectInfo, Request, State};
use axum::http::header::{ACCESS_CONTROL_ALLOW_ORIGIN, CONTENT_TYPE};
use axum::http::{Method, StatusCode};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use futures_util::StreamExt;
use hyper::upgrade::{self, OnUpgrade};
use hyper_util::rt::TokioIo;
use springroom_protocol::{Code, Refusal};

use super::link::{GREET, Link, PROOF};
use super::{Cluster, calls};
use crate::app::App;
use crate::http::Problem;
use crate::secret;

pub async fn route(State((app, cluster)): State<(Arc<App>, Arc<Cluster>)>, request: Request, next: Next) -> Response {
    let outcome = match request.headers().get(PROOF).map(|proof| proof.to_str().unwrap_or_default().to_owned()) {
        Some(proof) => from_node(&app, &cluster, &proof, request, next).await,
        None => from_client(&app, &cluster, request, next).await,
    };
    let for_any_site = app.config.allowed_origins.is_empty().then_some([(ACCESS_CONTROL_ALLOW_ORIGIN, "*")]);
    outcome.unwrap_or_else(|refusal| (for_any_site, Problem::from(refusal)).into_response())
}

async fn from_node(
    app: &Arc<App>,
    cluster: &Cluster,
    proof: &str,
    mut request: Request,
    next: Next,
) -> Result<Response, Refusal> {
    let stranger = || Code::Forbidden.because("only the other nodes of this database may send that header");
    let path = request.uri().path();
    if path == GREET {
        return Ok(
            (StatusCode::NO_CONTENT, [(PROOF, cluster.proofs.answer(proof).ok_or_else(stranger)?)]).into_response()
        );
    }
    let client = cluster.proofs.redeem(proof, request.method().as_str(), path).ok_or_else(stranger)?;
    if let Some(room) = path.strip_prefix(calls::ROUTE).map(str::to_owned) {
        return Ok(calls::answer(app, &room, request.into_body()).await.into_response());
    }
    request.extensions_mut().insert(ConnectInfo(client));
    Ok(next.run(request).await)
}

async fn from_client(app: &App, cluster: &Cluster, request: Request, next: Next) -> Result<Response, Refusal> {
    let room = request.uri().path().strip_prefix("/api/v1/rooms/").and_then(|rest| rest.split('/').next());
    // The router decodes the id, so an escaped one would otherwise be served by the wrong node.
    let room = room.map(|room| percent_encoding::percent_decode_str(room).decode_utf8_lossy().into_owned());
    let Some(room) = room.filter(|room| secret::is_id(room) && request.method() != Method::OPTIONS) else {
        return Ok(next.run(request).await);
    };
    match cluster.reach(&room).await {
        Ok(Some(link)) => relay(app, cluster, link, request).await,
        // Without the database, a room that is running here can still be watched and downloaded.
        Err(refusal) if !app.rooms.is_wanted(&room) => Err(refusal),
        _ => Ok(next.run(request).await),
    }
}

async fn relay(app: &App, cluster: &Cluster, link: Link, mut request: Request) -> Result<Response, Refusal> {
    let &ConnectInfo(client) =
        request.extensions().get::<ConnectInfo<SocketAddr>>().expect("the server notes each peer");
    let (near, lapsed, stopping) = (upgrade::on(&mut request), link.peer.lapsed.clone(), app.lifetime.stopping());
    let mut response = link.send(&cluster.proofs, request, client).await?;
    if response.status() == StatusCode::SWITCHING_PROTOCOLS {
        let tunnel = tunnel(near, upgrade::on(&mut response));
        tokio::spawn(async move {
            tokio::select! {
                _ = tunnel => {}
                () = lapsed.cancelled() => {}
                () = stopping => {}
            }
        });
        return Ok(response.map(|_| Body::empty()));
    }
    let is_endless = response.headers().get(CONTENT_TYPE).is_some_and(|kind| kind == "text/event-stream");
    Ok(response
        .map(Body::new)
        .map(|body| if is_endless { Body::from_stream(body.into_data_stream().take_until(stopping)) } else { body }))
}

async fn tunnel(near: OnUpgrade, far: OnUpgrade) -> Option<()> {
    let (mut near, mut far) = (TokioIo::new(near.await.ok()?), TokioIo::new(far.await.ok()?));
    let ((mut from_near, mut to_near), (mut from_far, mut to_far)) =
        (tokio::io::split(&mut near), tokio::io::split(&mut far));
    // A WebSocket has no use for half a connection, and a client that has vanished would never close its half.
    let outward = tokio::io::copy(&mut from_far, &mut to_near);
    tokio::select! {
        _ = tokio::io::copy(&mut from_near, &mut to_far) => None,
        _ = outward => None,
    }
}
