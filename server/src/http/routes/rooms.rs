//! Making, describing and deleting rooms, and giving them commands.

use std::sync::Arc;

use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use axum::http::header::LOCATION;
use axum::response::{IntoResponse, Response};
use serde_json::value::RawValue;
use springroom_protocol::http::{Keys, NewRoom, Results, RoomDetails, Rotation};
use springroom_protocol::json::unreadable;
use springroom_protocol::xsp::Warning;
use springroom_protocol::{Batch, Code, Command, Limits, Refusal, Role, json};
use springroom_room::{Operation, Room};

use crate::config::Origin;
use crate::http::extract::{
    Body, BodyReader, CallerOrigin, Creator, Host, Once, OrRepeat, Player, SmallJson, Source, Upload, Viewer,
};
use crate::http::openapi::{Authorship, SceneBody};
use crate::http::problem::Problem;
use crate::rooms::Rooms;
use crate::runtime::TaskGroup;
use crate::store::{Payer, RoomRecord};

/// One command may hold this many values for each mass and link that a room may have.
const VALUES_AN_OBJECT: usize = 8;

/// Makes a paused room, from a scene or empty.
#[utoipa::path(post, path = "/rooms", params(Source), request_body = SceneBody, security((), ("admin" = [])),
    responses((status = 201, body = NewRoom)))]
pub async fn create(
    State(rooms): State<Arc<Rooms>>,
    _: Creator,
    payer: Payer,
    CallerOrigin(origin): CallerOrigin,
    once: Once,
    upload: Upload,
) -> Result<Response, Problem> {
    let create = async {
        let room = rooms.create(upload.scene.unwrap_or_default().into(), payer).await?;
        Ok((room.id, room.keys))
    };
    Ok(created(&origin, once.run(create).await?, upload.warnings))
}

pub fn created(origin: &Origin, (id, keys): (String, Keys), warnings: Vec<Warning>) -> Response {
    let url = origin.room_link(&id, &keys.host);
    (StatusCode::CREATED, [(LOCATION, format!("/api/v1/rooms/{id}"))], Json(NewRoom { id, url, keys, warnings }))
        .into_response()
}

/// Describes a room, and who is in it.
#[utoipa::path(get, path = "/rooms/{id}", security(("view" = [])), responses((status = 200, body = RoomDetails)))]
pub async fn details(State(rooms): State<Arc<Rooms>>, viewer: Viewer) -> Result<Json<RoomDetails>, Problem> {
    let RoomRecord { id, keys, class, created } = viewer.room.clone();
    let role = viewer.role;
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
    Ok(Json(rooms.handle(&viewer.room.id).inspect(describe).await?))
}

/// Deletes a room, with its past and its versions.
#[utoipa::path(delete, path = "/rooms/{id}", security(("host" = [])), responses((status = 204)))]
pub async fn delete(
    State(tasks): State<TaskGroup>,
    State(rooms): State<Arc<Rooms>>,
    once: Once,
    OrRepeat(host): OrRepeat<Host>,
) -> Result<StatusCode, Problem> {
    let delete = async move {
        let host = host?;
        if host.room.class.is_some() {
            return Err(Code::Forbidden.because("this room belongs to a class, and is deleted with it").into());
        }
        Ok(rooms.delete(&host.room.id).await?)
    };
    tasks.run_to_completion(once.run(delete)).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// Replaces keys, and sends away whoever came in on the old ones.
#[utoipa::path(post, path = "/rooms/{id}/keys", request_body = Rotation, security(("host" = [])),
    responses((status = 200, body = Keys)))]
pub async fn rotate(
    State(rooms): State<Arc<Rooms>>,
    once: Once,
    OrRepeat(host): OrRepeat<Host>,
    SmallJson(Rotation { roles }): SmallJson<Rotation>,
) -> Result<Json<Keys>, Problem> {
    if roles.is_empty() || roles.contains(&Role::Play) {
        return Err(Code::BadValue.because("`roles` must list one or more of `host`, `edit` and `view`").into());
    }
    Ok(Json(once.run(async { Ok(rooms.rotate(&host?.room.id, &roles).await?) }).await?))
}

/// Applies commands in order, all or none.
#[utoipa::path(post, path = "/rooms/{id}/commands", params(Authorship), request_body = Vec<Command>,
    security(("play" = [])), responses((status = 200, body = Results)))]
pub async fn commands(
    State(reader): State<Arc<BodyReader>>,
    player: Player,
    body: Body,
) -> Result<Json<Results>, Problem> {
    let limits = reader.limits;
    let (commands, _reservation) =
        reader.parse(body, move |body| Ok((read_commands(&body.bytes, &limits)?, body.reservation))).await?;
    let outcome = player.submit(Operation::Command(Command::Batch(Batch { commands }))).await?;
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
