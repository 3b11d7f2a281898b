//! Making, describing and deleting rooms, and giving them commands.

use std::sync::Arc;

use axum::Json;
use axum::extract::State;
use axum::http::header::LOCATION;
use axum::http::{HeaderMap, StatusCode};
use axum::response::{IntoResponse, Response};
use serde_json::value::RawValue;
use springroom_protocol::http::{Keys, NewRoom, Results, RoomDetails, Rotation};
use springroom_protocol::xsp::Warning;
use springroom_protocol::{Batch, Code, Command, Limits, Refusal, Role};
use springroom_room::{Room, Task, digest};

use super::App;
use super::access::{Founder, Host, Player, Viewer, header};
use super::body::{Body, Form, Upload};
use super::problem::{Problem, unreadable};
use super::sharing::caller_origin;
use crate::off_thread;
use crate::store::RoomRecord;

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
    (StatusCode::CREATED, [(LOCATION, format!("/r/{id}"))], Json(NewRoom { id, url, keys, warnings })).into_response()
}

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

pub async fn delete(State(app): State<Arc<App>>, host: Host) -> Result<StatusCode, Problem> {
    if host.room.class.is_some() {
        return Err(Code::Forbidden.because("this room belongs to a class, and is deleted with it").into());
    }
    app.rooms.delete(&host.room.id).await?;
    Ok(StatusCode::NO_CONTENT)
}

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

pub async fn commands(State(app): State<Arc<App>>, player: Player, Body(body): Body) -> Result<Json<Results>, Problem> {
    let limits = app.config.limits;
    let commands = off_thread(move || read_commands(&body, &limits)).await?;
    let outcome = player.order(&app, Task::Command(Command::Batch(Batch { commands }))).await?;
    Ok(Json(Results { results: outcome.results.unwrap_or_default() }))
}

/// Reads each command by itself, so that an error can say which one it is in.
fn read_commands(body: &[u8], limits: &Limits) -> Result<Vec<Command>, Refusal> {
    let raw: Vec<&RawValue> = serde_json::from_slice(body)
        .map_err(|error| unreadable("the body must be a JSON array of commands", &error))?;
    let most = limits.masses.saturating_add(limits.links);
    if raw.len() > most {
        return Err(
            Code::Limit.because(format!("a request may hold at most {most} commands (--max-masses plus --max-links)"))
        );
    }
    let read = |(number, raw): (usize, &RawValue)| {
        serde_json::from_str(raw.get()).map_err(|error| unreadable(&format!("command {number}"), &error))
    };
    (1..).zip(raw).map(read).collect()
}
