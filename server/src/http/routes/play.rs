//! The API's routes for playing with a copy of a library scene or a demo.

use std::sync::Arc;

use axum::Json;
use axum::body::Body;
use axum::extract::{Request, State};
use axum::http::{HeaderMap, StatusCode};
use axum::response::Response;
use serde::Deserialize;
use springroom_protocol::http::{ShareLink, Sharing};
use springroom_protocol::{Code, FullHello, Refusal, Role};
use utoipa::IntoParams;

use super::connections::{self, Connector};
use super::play_pages::Preview;
use super::sharing::qr_rows;
use crate::connections::EventStreams;
use crate::gallery::Gallery;
use crate::http::extract::{BodyReader, ClientAddress, OriginQuery, Query, ShareOrigin};
use crate::http::problem::Problem;
use crate::library::Library;
use crate::sessions::{Destination, Original};

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct PlayQuery {
    /// The name of a scene in the library.
    scene: Option<String>,
    /// The name of a demo.
    demo: Option<String>,
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct PollQuery {
    /// Ends the response after the answer to `hello`. Later events come from `GET /play/events`.
    poll: Option<bool>,
}

impl PlayQuery {
    fn destination(self, ClientAddress(visitor): ClientAddress) -> Result<Destination, Refusal> {
        let original = match (self.scene, self.demo) {
            (Some(name), None) => Original::Library(name),
            (None, Some(name)) => Original::Demo(name),
            _ => return Err(not_one_scene()),
        };
        Ok(Destination::Copy { original, visitor })
    }
}

fn not_one_scene() -> Refusal {
    Code::BadRequest.because("say what to play; give either ?scene=NAME or ?demo=NAME")
}

/// Opens a WebSocket to a new copy of a scene. The copy is not stored, and ends with the socket.
#[utoipa::path(get, path = "/play/ws", params(PlayQuery), responses((status = 101)))]
pub async fn socket(
    connector: Connector,
    visitor: ClientAddress,
    Query(query): Query<PlayQuery>,
    request: Request,
) -> Result<Response, Problem> {
    connector.open_socket(query.destination(visitor)?, request)
}

/// The same as a stream of server-sent events, for where WebSockets are blocked. The body is the `hello` message.
#[utoipa::path(post, path = "/play/events", params(PlayQuery, PollQuery), request_body = FullHello,
    responses((status = 200, content(("text/event-stream")))))]
pub async fn events(
    connector: Connector,
    visitor: ClientAddress,
    Query(query): Query<PlayQuery>,
    Query(PollQuery { poll }): Query<PollQuery>,
    hello: Body,
) -> Result<Response, Problem> {
    connector.open_stream(query.destination(visitor)?, hello, poll.unwrap_or(false)).await
}

/// Gives the events that wait on a copy's connection that was opened with `poll`.
#[utoipa::path(get, path = "/play/events", security(("line" = [])),
    responses((status = 200, content(("text/event-stream")))))]
pub async fn poll(streams: State<EventStreams>, headers: HeaderMap) -> Result<Response, Problem> {
    connections::poll(streams, headers).await
}

/// Sends client messages on a copy's connection of server-sent events.
#[utoipa::path(post, path = "/play/messages", request_body = Vec<Object>, security(("line" = [])),
    responses((status = 204)))]
pub async fn messages(
    streams: State<EventStreams>,
    reader: State<Arc<BodyReader>>,
    request: Request,
) -> Result<StatusCode, Problem> {
    connections::messages(streams, reader, request).await
}

/// Gives the link to a scene's play page, with its QR code.
#[utoipa::path(get, path = "/play/share", params(PlayQuery, OriginQuery), responses((status = 200, body = Sharing)))]
pub async fn share(
    State(library): State<Arc<Library>>,
    State(gallery): State<Arc<Gallery>>,
    Query(query): Query<PlayQuery>,
    ShareOrigin(origin): ShareOrigin,
) -> Result<Json<Sharing>, Problem> {
    let preview = match (query.scene, query.demo) {
        (Some(name), None) => Preview::of_library(&library, &name).await?,
        (None, Some(name)) => Preview::of_demo(&gallery, &name).await?,
        _ => return Err(not_one_scene().into()),
    };
    let url = format!("{origin}{}", preview.page);
    let link = ShareLink { role: Role::Play, qr: qr_rows(&url), url };
    Ok(Json(Sharing { reachable: !origin.is_local(), links: vec![link] }))
}
