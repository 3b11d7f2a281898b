//! Making, describing and deleting rooms, and giving them commands.

use std::sync::Arc;

use axum::Json;
use axum::extract::State;
use axum::http::header::LOCATION;
use axum::http::{HeaderMap, StatusCode};
use axum::response::{IntoResponse, Response};
use serde_json::value::RawValue;
use springroom_protocol::http::{Keys, NewRoom, Results, RoomDetails, Rotation};
use springroom_protocol::json::unreadable;
use springroom_protocol::xsp::Warning;
use springroom_protocol::{Batch, Code, Command, Limits, Refusal, Role, json};
use springroom_room::{Room, Task, digest};

use super::App;
use super::access::{Founder, Host, Player, Viewer, header};
use super::body::{Body, Form};
use super::openapi::{Authorship, SceneBody};
use super::problem::Problem;
use super::sharing::caller_origin;
use super::upload::{Source, Upload};
use crate::store::RoomRecord;

/// One command may hold so many values for each mass and link that a room may have.
const VALUES_AN_OBJECT: usize = 8;

/// Makes a paused room, from a scene or empty.
#[utoipa::path(post, path = "/rooms", params(Source), request_body = SceneBody, security((), ("admin" = [])),
    responses((status = 201, body = NewRoom)))]
pub async fn create(
    State(app): State<Arc<App>>,
    Founder(address): Founder,
    headers: HeaderMap,
    upload: Upload,
) -> Result<Response, Problem> {
    // The answer holds the room's keys, so only the same request from the same address gets it again.
    let request = header(&headers, "idempotency-key").map(|key| digest(format!("{:?}", (address, key, upload.digest))));
    let room = app.rooms.create(upload.scene.unwrap_or_default().into(), request).await?;
    Ok(created(&app, &headers, room, upload.warnings))
}

pub fn created(
    app: &App,
    headers: &HeaderMap,
    RoomRecord { id, keys, .. }: RoomRecord,
    warnings: Vec<Warning>,
) -> Response {
    let url = caller_origin(app, headers).room_link(&id, &keys.host);
    (StatusCode::CREATED, [(LOCATION, format!("/api/v1/rooms/{id}"))], Json(NewRoom { id, url, keys, warnings }))
        .into_response()
}

/// Describes a room, and who is in it.
#[utoipa::path(get, path = "/rooms/{id}", security(("view" = [])), responses((status = 200, body = RoomDetails)))]
pub async fn details(State(app): State<Arc<App>>, viewer: Viewer) -> Result<Json<RoomDetails>, Problem> {
    let (RoomRecord { id, keys, class, created }, role) = (viewer.room.clone(), viewer.role);
    let describe = move |room: &Room| RoomDetails {
        id,
        title: room.scene().settings().title.clone(),
        created,
        role,
        keys: (role == Role::Host).then_some(keys),
        class,
        masses: room.scene().masses().len(),
        springs: room.scene().springs().len(),
        time: room.time(),
        status: room.status(role),
        members: room.members(),
    };
    Ok(Json(app.rooms.handle(&viewer.room.id).inspect(describe).await?))
}

/// Deletes a room, with its past and its versions.
#[utoipa::path(delete, path = "/rooms/{id}", security(("host" = [])), responses((status = 204)))]
pub async fn delete(State(app): State<Arc<App>>, host: Host) -> Result<StatusCode, Problem> {
    if host.room.class.is_some() {
        return Err(Code::Forbidden.because("this room belongs to a class, and is deleted with it").into());
    }
    app.rooms.delete(&host.room.id).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// Replaces keys, and sends away whoever came in on the old ones.
#[utoipa::path(post, path = "/rooms/{id}/keys", request_body = Rotation, security(("host" = [])),
    responses((status = 200, body = Keys)))]
pub async fn rotate(
    State(app): State<Arc<App>>,
    host: Host,
    Form(Rotation { roles }): Form<Rotation>,
) -> Result<Json<Keys>, Problem> {
    if roles.is_empty() || roles.contains(&Role::Play) {
        return Err(Code::BadValue.because("`roles` must list one or more of `host`, `edit` and `view`").into());
    }
    Ok(Json(app.rooms.rotate(&host.room.id, &roles).await?))
}

/// Applies commands in order, all or none.
#[utoipa::path(post, path = "/rooms/{id}/commands", params(Authorship), request_body = Vec<Command>,
    security(("play" = [])), responses((status = 200, body = Results)))]
pub async fn commands(State(app): State<Arc<App>>, player: Player, body: Body) -> Result<Json<Results>, Problem> {
    let limits = app.config.limits;
    let (commands, _reservation) =
        body.parse_with(&app, move |body| Ok((read_commands(&body.bytes, &limits)?, body.reservation))).await?;
    let outcome = player.order(&app, Task::Command(Command::Batch(Batch { commands }))).await?;
    Ok(Json(Results { results: outcome.results.unwrap_or_default() }))
}

/// Reads each command by itself, so that an error can say which one it is in.
fn read_commands(body: &[u8], limits: &Limits) -> Result<Vec<Command>, Refusal> {
    let most = limits.masses.saturating_add(limits.links);
    let raw =
        json::items(body, most).map_err(|error| unreadable("the body must be a JSON array of commands", &error))?;
    if raw.len() > most {
        return Err(
            Code::Limit.because(format!("a request may hold at most {most} commands (--max-masses plus --max-links)"))
        );
    }
    let read = |(number, raw): (usize, &RawValue)| {
        if json::count_values(raw.get().as_bytes()) > most.saturating_mul(VALUES_AN_OBJECT).max(1 << 16) {
            return Err(Code::Limit.because(format!(
                "command {number} holds more values than a full room has use for (--max-masses, --max-links)"
            )));
        }
        serde_json::from_str(raw.get()).map_err(|error| unreadable(&format!("command {number}"), &error))
    };
    (1..).zip(raw).map(read).collect()
}
