//! Opening a live line to a room: a WebSocket, or server-sent events and POSTs.

use std::sync::Arc;

use axum::body::Body;
use axum::extract::{Request, State};
use axum::http::StatusCode;
use axum::http::header::CONTENT_TYPE;
use axum::response::{IntoResponse, Response};
use serde_json::value::RawValue;
use springroom_protocol::json::unreadable;
use springroom_protocol::{Code, Hello};
use tokio_tungstenite::tungstenite::handshake::server::create_response_with_body;

use super::App;
use super::access::bearer;
use super::body;
use super::problem::{Path, Problem};
use crate::line::{EventLines, serve_socket};
use crate::off_thread;

/// One POST may hold so many messages of the greatest length.
const POST_SIZE: usize = 4;

/// Opens the WebSocket. The key goes in its first message.
#[utoipa::path(get, path = "/rooms/{id}/ws", responses((status = 101)))]
pub async fn socket(
    State(app): State<Arc<App>>,
    Path(room): Path<String>,
    mut request: Request,
) -> Result<Response, Problem> {
    let not_one = |error| Code::BadRequest.because(format!("this route takes only a WebSocket handshake: {error}"));
    let response = create_response_with_body(&request, Body::empty).map_err(not_one)?;
    app.lifetime.spawn(serve_socket(app.clone(), room, hyper::upgrade::on(&mut request)));
    Ok(response)
}

/// Opens a line of server-sent events, for where WebSockets are blocked. The body is the `hello` message.
#[utoipa::path(post, path = "/rooms/{id}/events", request_body = Hello,
    responses((status = 200, content(("text/event-stream")))))]
pub async fn events(State(app): State<Arc<App>>, Path(room): Path<String>, hello: Body) -> Result<Response, Problem> {
    let limits = app.config.limits;
    let hello = body::Body::read(&app, hello, limits.message_bytes, || limits.message_too_long()).await?.bytes;
    let events = EventLines::open(app, room, String::from_utf8_lossy(&hello).into_owned());
    // The second header tells nginx not to hold events back.
    let headers = [(CONTENT_TYPE.as_str(), "text/event-stream"), ("x-accel-buffering", "no")];
    Ok((headers, Body::from_stream(events)).into_response())
}

/// Sends client messages up a line of server-sent events.
#[utoipa::path(post, path = "/rooms/{id}/messages", request_body = Vec<Object>, security(("line" = [])),
    responses((status = 204)))]
pub async fn messages(State(app): State<Arc<App>>, request: Request) -> Result<StatusCode, Problem> {
    let (inlet, limits) = (app.lines.inlet(&bearer(request.headers())?)?, app.config.limits);
    let most = limits.message_bytes.saturating_mul(POST_SIZE);
    let too_long = || {
        Code::Limit.because(format!("a POST may be at most {most} bytes long ({POST_SIZE} times --max-message-bytes)"))
    };
    let body = body::Body::read(&app, request.into_body(), most, too_long).await?;
    let split = move || {
        let messages = serde_json::from_slice::<Vec<&RawValue>>(&body.bytes);
        messages.map(|messages| messages.into_iter().map(|message| message.get().to_owned()).collect())
    };
    inlet
        .post(off_thread(split).await.map_err(|error| unreadable("the body must be a JSON array of messages", &error))?)
        .await?;
    Ok(StatusCode::NO_CONTENT)
}
