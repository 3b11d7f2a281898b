//! Sends a request for a room to this node's handler, or to the node that runs the room.

use std::net::SocketAddr;
use std::sync::Arc;

use axum::extract::{ConnectInfo, OriginalUri, Request, State};
use axum::middleware::Next;
use axum::response::Response;

use crate::cluster::{Location, RemoteNode, RoomLocator};
use crate::connections::EventStreams;
use crate::http::extract::{RoomLocation, bearer};
use crate::http::problem::Problem;
use crate::runtime::TaskGroup;

/// A response extension that marks it as another node's.
#[derive(Clone, Copy)]
pub struct Relayed;

/// The handler of a local room finds the `LocalRoom` among the request's extensions.
pub async fn dispatch(
    State(tasks): State<TaskGroup>,
    ConnectInfo(client): ConnectInfo<SocketAddr>,
    RoomLocation(location): RoomLocation,
    mut request: Request,
    next: Next,
) -> Result<Response, Problem> {
    match location {
        Location::Local(room) => {
            request.extensions_mut().insert(room);
            Ok(next.run(request).await)
        }
        Location::Remote(room) => send(room.into_node(), request, client, &tasks).await,
    }
}

/// For the requests on a copy's line, whose secret names the node that has it.
pub async fn dispatch_by_line(
    State(tasks): State<TaskGroup>,
    State(locator): State<Arc<RoomLocator>>,
    ConnectInfo(client): ConnectInfo<SocketAddr>,
    request: Request,
    next: Next,
) -> Result<Response, Problem> {
    let secret = bearer(request.headers()).unwrap_or_default();
    let node = match EventStreams::node_of(&secret) {
        Some(id) => locator.other_node(id).await?,
        None => None,
    };
    match node {
        Some(node) => send(node, request, client, &tasks).await,
        None => Ok(next.run(request).await),
    }
}

async fn send(
    node: RemoteNode,
    mut request: Request,
    client: SocketAddr,
    tasks: &TaskGroup,
) -> Result<Response, Problem> {
    let uri = request.extensions().get::<OriginalUri>().expect("the router keeps the full path").0.clone();
    // The nested router has stripped `/api/v1` from the path.
    *request.uri_mut() = uri;
    let mut response = node.relay(request, client, tasks.stopping()).await?;
    response.extensions_mut().insert(Relayed);
    Ok(response)
}
