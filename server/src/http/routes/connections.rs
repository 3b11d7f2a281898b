//! Opening a live connection to a room: a WebSocket, or server-sent events and POSTs.

use std::sync::Arc;

use axum::body::Body;
use axum::extract::{FromRef, FromRequestParts, Request, State};
use axum::http::header::{CACHE_CONTROL, CONTENT_TYPE};
use axum::http::request::Parts;
use axum::http::{HeaderMap, StatusCode};
use axum::response::{IntoResponse, Response};
use serde::Deserialize;
use serde_json::value::RawValue;
use springroom_protocol::json::unreadable;
use springroom_protocol::{Code, FullHello};
use tokio_tungstenite::tungstenite::handshake::server::create_response_with_body;
use utoipa::IntoParams;

use crate::connections::{EventStreams, websocket};
use crate::http::extract::{BodyReader, ClientAddress, Path, Query, bearer};
use crate::http::problem::Problem;
use crate::runtime::{TaskGroup, off_thread};
use crate::sessions::{Destination, Original, Sessions};

/// The longest POST, as a multiple of the longest message.
const POST_SIZE: usize = 4;

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct TabQuery {
    /// Any text that tells this connection from the same member's others, so that it does not replace them.
    tab: Option<String>,
    /// Joins a new copy of the room's start rather than the room. It is not stored, and ends with the connection.
    copy: Option<bool>,
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct EventsQuery {
    /// As for the WebSocket.
    tab: Option<String>,
    /// Ends the response after the answer to `hello`. Later events come from `GET /rooms/{id}/events`.
    poll: Option<bool>,
    /// As for the WebSocket.
    copy: Option<bool>,
}

pub fn event_stream(events: Body) -> Response {
    // The last header tells nginx not to hold events back.
    let headers = [
        (CONTENT_TYPE.as_str(), "text/event-stream"),
        (CACHE_CONTROL.as_str(), "no-store"),
        ("x-accel-buffering", "no"),
    ];
    (headers, events).into_response()
}

/// Starts a session on either kind of connection.
pub struct Connector {
    tasks: TaskGroup,
    streams: EventStreams,
    sessions: Arc<Sessions>,
    reader: Arc<BodyReader>,
}

impl<S: Send + Sync> FromRequestParts<S> for Connector
where
    TaskGroup: FromRef<S>,
    EventStreams: FromRef<S>,
    Arc<Sessions>: FromRef<S>,
    Arc<BodyReader>: FromRef<S>,
{
    type Rejection = Problem;

    async fn from_request_parts(_: &mut Parts, state: &S) -> Result<Self, Problem> {
        Ok(Self {
            tasks: FromRef::from_ref(state),
            streams: FromRef::from_ref(state),
            sessions: FromRef::from_ref(state),
            reader: FromRef::from_ref(state),
        })
    }
}

impl Connector {
    pub fn open_socket(self, destination: Destination, mut request: Request) -> Result<Response, Problem> {
        let Self { tasks, sessions, reader, .. } = self;
        let not_a_handshake =
            |error| Code::BadRequest.because(format!("this route takes only a WebSocket handshake: {error}"));
        let response = create_response_with_body(&request, Body::empty).map_err(not_a_handshake)?;
        let upgrade = hyper::upgrade::on(&mut request);
        let shut_out = request.extensions_mut().remove();
        tasks.spawn(async move {
            if let Some(mut connection) = websocket::accept(upgrade, reader.limits, shut_out).await {
                sessions.serve(&mut connection, destination).await;
                websocket::close(connection).await;
            }
        });
        Ok(response)
    }

    pub async fn open_stream(self, destination: Destination, hello: Body, polls: bool) -> Result<Response, Problem> {
        let Self { tasks, streams, sessions, reader } = self;
        let limits = reader.limits;
        let hello = reader.read(hello, limits.message_bytes, || limits.message_too_long()).await?.bytes;
        let (mut connection, events) = streams.open(String::from_utf8_lossy(&hello).into_owned(), polls);
        tasks.spawn(async move { sessions.serve(&mut connection, destination).await });
        Ok(event_stream(events))
    }
}

fn destination(
    id: String,
    tab: Option<String>,
    copy: Option<bool>,
    ClientAddress(visitor): ClientAddress,
) -> Destination {
    match copy {
        Some(true) => Destination::Copy { original: Original::Room(id), visitor },
        _ => Destination::Room { id, tab },
    }
}

/// Opens the WebSocket. The key goes in its first message.
#[utoipa::path(get, path = "/rooms/{id}/ws", params(TabQuery), responses((status = 101)))]
pub async fn socket(
    connector: Connector,
    client: ClientAddress,
    Path(room): Path<String>,
    Query(TabQuery { tab, copy }): Query<TabQuery>,
    request: Request,
) -> Result<Response, Problem> {
    connector.open_socket(destination(room, tab, copy, client), request)
}

/// Opens a stream of server-sent events, for where WebSockets are blocked. The body is the `hello` message.
#[utoipa::path(post, path = "/rooms/{id}/events", params(EventsQuery), request_body = FullHello,
    responses((status = 200, content(("text/event-stream")))))]
pub async fn events(
    connector: Connector,
    client: ClientAddress,
    Path(room): Path<String>,
    Query(EventsQuery { tab, poll, copy }): Query<EventsQuery>,
    hello: Body,
) -> Result<Response, Problem> {
    connector.open_stream(destination(room, tab, copy, client), hello, poll.unwrap_or(false)).await
}

/// Gives the events that wait on a connection that was opened with `poll`. If there are none, it waits a moment.
#[utoipa::path(get, path = "/rooms/{id}/events", security(("line" = [])),
    responses((status = 200, content(("text/event-stream")))))]
pub async fn poll(State(streams): State<EventStreams>, headers: HeaderMap) -> Result<Response, Problem> {
    Ok(event_stream(streams.poll(&bearer(&headers)?)?))
}

/// Sends client messages on a connection of server-sent events.
#[utoipa::path(post, path = "/rooms/{id}/messages", request_body = Vec<Object>, security(("line" = [])),
    responses((status = 204)))]
pub async fn messages(
    State(streams): State<EventStreams>,
    State(reader): State<Arc<BodyReader>>,
    request: Request,
) -> Result<StatusCode, Problem> {
    let sender = streams.sender(&bearer(request.headers())?)?;
    let most = reader.limits.message_bytes.saturating_mul(POST_SIZE);
    let too_long = || {
        Code::Limit.because(format!("a POST may be at most {most} bytes long ({POST_SIZE} times --max-message-bytes)"))
    };
    let body = reader.read(request.into_body(), most, too_long).await?;
    let split = move || {
        let messages = serde_json::from_slice::<Vec<&RawValue>>(&body.bytes);
        messages.map(|messages| messages.into_iter().map(|message| message.get().to_owned()).collect())
    };
    let messages =
        off_thread(split).await.map_err(|error| unreadable("the body must be a JSON array of messages", &error))?;
    sender.send(messages).await?;
    Ok(StatusCode::NO_CONTENT)
}
