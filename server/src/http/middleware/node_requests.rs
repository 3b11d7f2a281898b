//! Requests from the other nodes of a cluster: greetings, calls to rooms, and clients' requests that they relay.

use std::sync::Arc;

use axum::extract::{ConnectInfo, Request, State};
use axum::http::StatusCode;
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use springroom_protocol::Code;

use crate::classes::Classes;
use crate::cluster::rpc::{self, Call};
use crate::cluster::{AUTH_HEADER, Cluster, GREETING_PATH, RoomLocator};
use crate::http::extract::{FromNode, header};
use crate::http::problem::Problem;

#[derive(Clone)]
pub struct Node {
    pub cluster: Arc<Cluster>,
    pub locator: Arc<RoomLocator>,
    pub classes: Arc<Classes>,
}

/// A request without the nodes' header is a client's, and passes through untouched.
pub async fn authenticate(State(node): State<Node>, mut request: Request, next: Next) -> Result<Response, Problem> {
    let Some(signed) = header(request.headers(), AUTH_HEADER) else { return Ok(next.run(request).await) };
    let forbidden = || Code::Forbidden.because("only the other nodes of this database may send that header");
    let path = request.uri().path();
    if path == GREETING_PATH {
        let answer = node.cluster.auth.answer(&signed).ok_or_else(forbidden)?;
        return Ok((StatusCode::NO_CONTENT, [(AUTH_HEADER, answer)]).into_response());
    }
    let client = node.cluster.auth.verify_request(&signed, request.method().as_str(), path).ok_or_else(forbidden)?;
    if let Some(room) = path.strip_prefix(rpc::PATH_PREFIX) {
        let room = node.locator.local(room);
        let call = rpc::decode(request.into_body()).await;
        if matches!(call, Ok(Call::Request(_) | Call::RequestOrQueue(_))) {
            // A freeze must reach the pupils on this node before the pause that comes with it.
            node.classes.refresh_all().await;
        }
        return Ok(rpc::answer(&room, call).await.into_response());
    }
    request.extensions_mut().insert(ConnectInfo(client));
    request.extensions_mut().insert(FromNode);
    Ok(next.run(request).await)
}
