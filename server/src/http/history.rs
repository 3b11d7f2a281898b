//! A room's timeline, and what can be done with a moment on it.

use std::sync::Arc;

use axum::Json;
use axum::extract::State;
use axum::http::{HeaderMap, StatusCode};
use axum::response::{IntoResponse, Response};
use springroom_protocol::http::NewRoom;
use springroom_protocol::{Code, NewVersion, Outcome, Role, Timeline, Version, When};
use springroom_room::Task;

use super::access::{Editor, Founder, Host, Viewer};
use super::body::Form;
use super::openapi::Authorship;
use super::problem::{Path, Problem, Query};
use super::sight::look;
use super::{App, rooms};

/// Gives the span of the past that is kept, the edits and the named versions.
#[utoipa::path(get, path = "/rooms/{id}/history", security(("view" = [])), responses((status = 200, body = Timeline)))]
pub async fn timeline(State(app): State<Arc<App>>, viewer: Viewer) -> Result<Json<Timeline>, Problem> {
    let mut timeline = app.rooms.timeline(&viewer.room.id).await?;
    if let Some(class) = viewer.enrolment.as_ref().map(|enrolment| enrolment.class()).transpose()? {
        timeline.edits.iter_mut().for_each(|edit| edit.name = class.as_shown(&edit.name));
    }
    Ok(Json(timeline))
}

/// Pauses, and brings a moment back for everyone. It can be undone.
#[utoipa::path(post, path = "/rooms/{id}/restore", params(When, Authorship), security(("edit" = [])),
    responses((status = 200, body = Outcome)))]
pub async fn restore(
    State(app): State<Arc<App>>,
    editor: Editor,
    Query(when): Query<When>,
) -> Result<Json<Outcome>, Problem> {
    if when == When::default() {
        return Err(Code::BadRequest.because("say which moment to restore, with ?at= or ?version=").into());
    }
    let moment = app.rooms.moment(&editor.room.id, when).await?;
    Ok(Json(editor.order(&app, Task::Restore(Box::new(moment))).await?))
}

/// Makes a new room from a moment.
#[utoipa::path(post, path = "/rooms/{id}/fork", params(When), security(("view" = [])),
    responses((status = 201, body = NewRoom)))]
pub async fn fork(
    State(app): State<Arc<App>>,
    viewer: Viewer,
    _: Founder,
    Query(when): Query<When>,
    headers: HeaderMap,
) -> Result<Response, Problem> {
    let room = app.rooms.create(look(&app, &viewer, when).await?.whole()?, None).await?;
    Ok(rooms::created(&app, &headers, room, Vec::new()))
}

/// Keeps a moment for good, under a name.
#[utoipa::path(post, path = "/rooms/{id}/versions", params(When), request_body = NewVersion, security(("edit" = [])),
    responses((status = 201, body = Version)))]
pub async fn name_version(
    State(app): State<Arc<App>>,
    editor: Editor,
    Query(when): Query<When>,
    Form(NewVersion { name }): Form<NewVersion>,
) -> Result<impl IntoResponse, Problem> {
    let (room, most) = (&editor.room.id, app.config.most_versions);
    if editor.role < Role::Host && app.store.versions(room).await?.len() >= most {
        let message = format!("a room may have at most {most} named versions (--max-versions); a host can delete some");
        return Err(Code::Limit.because(message).into());
    }
    let moment = app.rooms.moment(room, when).await?;
    Ok((StatusCode::CREATED, Json(app.rooms.name_version(room, &name, moment).await?)))
}

/// Deletes a named version.
#[utoipa::path(delete, path = "/rooms/{id}/versions/{number}", security(("host" = [])), responses((status = 204)))]
pub async fn delete_version(
    State(app): State<Arc<App>>,
    _: Host,
    Path((room, number)): Path<(String, i64)>,
) -> Result<StatusCode, Problem> {
    app.rooms.delete_version(&room, number).await?;
    Ok(StatusCode::NO_CONTENT)
}
