//! Sends a request for a room to this node's handler, or to the node that runs the room.

use std::net::SocketAddr;

use axum::extract::{ConnectInfo, OriginalUri, Request, State};
use axum::middleware::Next;
use axum::response::Response;

use crate::cluster::Location;
use crate::http::extract::RoomLocation;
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
        Location::Remote(room) => {
            let uri = request.extensions().get::<OriginalUri>().expect("the router keeps the full path").0.clone();
            // The nested router has stripped `/api/v1` from the path.
            *request.uri_mut() = uri;
            let mut response = room.relay(request, client, tasks.stopping()).await?;
            response.extensions_mut().insert(Relayed);
            Ok(response)
        }
    }
}
