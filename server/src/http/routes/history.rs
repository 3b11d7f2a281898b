//! A room's timeline, and what can be done with a moment on it.

use std::sync::Arc;

use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use springroom_protocol::http::NewRoom;
use springroom_protocol::{Code, NewVersion, Outcome, Role, RoomHistory, Version, When};
use springroom_room::Operation;

use super::downloads::read_room;
use super::rooms::created;
use crate::http::extract::{CallerOrigin, Creator, Editor, Host, Once, Path, Query, SmallJson, Viewer};
use crate::http::openapi::Authorship;
use crate::http::problem::Problem;
use crate::rooms::Rooms;
use crate::store::Payer;

/// Gives the span of the past that is kept, the edits and the named versions.
#[utoipa::path(get, path = "/rooms/{id}/history", security(("view" = [])), responses((status = 200, body = RoomHistory)))]
pub async fn timeline(State(rooms): State<Arc<Rooms>>, viewer: Viewer) -> Result<Json<RoomHistory>, Problem> {
    let (mut history, authors) = rooms.timeline(&viewer.room.id).await?;
    if let Some(class) = viewer.enrolment.as_ref().map(|enrolment| enrolment.class()).transpose()? {
        class.hide_authors(&mut history.timeline.edits, &authors);
    }
    Ok(Json(history))
}

/// Pauses, and brings a moment back for everyone. It can be undone.
#[utoipa::path(post, path = "/rooms/{id}/restore", params(When, Authorship), security(("edit" = [])),
    responses((status = 200, body = Outcome)))]
pub async fn restore(
    State(rooms): State<Arc<Rooms>>,
    editor: Editor,
    Query(when): Query<When>,
) -> Result<Json<Outcome>, Problem> {
    if when == When::default() {
        return Err(Code::BadRequest.because("say which moment to restore, with ?at= or ?version=").into());
    }
    let (moment, _turn) = rooms.read_moment(&editor.room.id, when).await?;
    Ok(Json(editor.submit(Operation::Restore(Box::new(moment))).await?))
}

/// Makes a new room from a moment.
#[utoipa::path(post, path = "/rooms/{id}/fork", params(When), security(("view" = [])),
    responses((status = 201, body = NewRoom)))]
pub async fn fork(
    State(rooms): State<Arc<Rooms>>,
    viewer: Viewer,
    _: Creator,
    payer: Payer,
    Query(when): Query<When>,
    CallerOrigin(origin): CallerOrigin,
    once: Once,
) -> Result<Response, Problem> {
    let fork = async {
        let (view, _turn) = read_room(rooms.clone(), viewer, when).await?;
        let room = rooms.create(view.full()?, payer).await?;
        Ok((room.id, room.keys))
    };
    Ok(created(&origin, once.run(fork).await?, Vec::new()))
}

/// Keeps a moment for good, under a name.
#[utoipa::path(post, path = "/rooms/{id}/versions", params(When), request_body = NewVersion, security(("edit" = [])),
    responses((status = 201, body = Version)))]
pub async fn name_version(
    State(rooms): State<Arc<Rooms>>,
    editor: Editor,
    payer: Payer,
    Query(when): Query<When>,
    once: Once,
    SmallJson(NewVersion { name }): SmallJson<NewVersion>,
) -> Result<impl IntoResponse, Problem> {
    let room = &editor.room.id;
    let add = async {
        if editor.role < Role::Host {
            rooms.check_version_count(room).await?;
        }
        let (moment, _turn) = rooms.read_moment(room, when).await?;
        Ok(rooms.name_version(room, &name, moment, payer).await?)
    };
    Ok((StatusCode::CREATED, Json(once.run(add).await?)))
}

/// Deletes a named version.
#[utoipa::path(delete, path = "/rooms/{id}/versions/{number}", security(("host" = [])), responses((status = 204)))]
pub async fn delete_version(
    State(rooms): State<Arc<Rooms>>,
    _: Host,
    once: Once,
    Path((room, number)): Path<(String, i64)>,
) -> Result<StatusCode, Problem> {
    once.run(async { Ok(rooms.delete_version(&room, number).await?) }).await?;
    Ok(StatusCode::NO_CONTENT)
}
