//! A room's timeline, and what can be done with a moment on it.

use std::sync::Arc;

use axum::Json;
use axum::extract::State;
use axum::http::{HeaderMap, StatusCode};
use axum::response::{IntoResponse, Response};
use springroom_protocol::{Code, NewVersion, Outcome, Role, Timeline, When};
use springroom_room::Task;

use super::access::{Editor, Founder, Host, Viewer};
use super::body::Form;
use super::problem::{Path, Problem, Query};
use super::sight::look;
use super::{App, rooms};

pub async fn timeline(State(app): State<Arc<App>>, viewer: Viewer) -> Result<Json<Timeline>, Problem> {
    let mut timeline = app.rooms.timeline(&viewer.room.id).await?;
    if let Some(class) = viewer.enrolment.as_ref().map(|enrolment| enrolment.class()).transpose()? {
        timeline.edits.iter_mut().for_each(|edit| edit.name = class.as_shown(&edit.name));
    }
    Ok(Json(timeline))
}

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

pub async fn delete_version(
    State(app): State<Arc<App>>,
    _: Host,
    Path((room, number)): Path<(String, i64)>,
) -> Result<StatusCode, Problem> {
    app.rooms.delete_version(&room, number).await?;
    Ok(StatusCode::NO_CONTENT)
}
