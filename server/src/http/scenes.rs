//! A room's scene as a file: downloading it as it is or was, replacing it, and adding to it.

use std::sync::Arc;

use axum::Json;
use axum::extract::State;
use axum::http::header::{CONTENT_DISPOSITION, CONTENT_TYPE};
use axum::response::IntoResponse;
use springroom_protocol::{Command, Insert, Limits, Outcome, Replace, When, censor, xsp};
use springroom_room::Task;

use super::App;
use super::access::{Editor, Viewer};
use super::body::Body;
use super::problem::{Problem, Query};
use super::sight::{Sight, look};
use crate::off_thread;

pub async fn download(
    State(app): State<Arc<App>>,
    viewer: Viewer,
    Query(when): Query<When>,
) -> Result<impl IntoResponse, Problem> {
    let scene = look(&app, &viewer, when).await?.whole()?.scene;
    let headers = attachment("text/plain; charset=utf-8", &scene.settings().title, "xsp");
    Ok((headers, off_thread(move || xsp::write(&scene)).await))
}

pub async fn json(
    State(app): State<Arc<App>>,
    viewer: Viewer,
    Query(when): Query<When>,
) -> Result<impl IntoResponse, Problem> {
    let sight = look(&app, &viewer, when).await?;
    let write = move || match sight {
        Sight::Whole(moment) => serde_json::to_vec(&moment.scene),
        Sight::Veiled(scene) => serde_json::to_vec(&censor(&scene)),
    };
    Ok(([(CONTENT_TYPE, "application/json")], off_thread(write).await.expect("a scene is plain JSON")))
}

/// The headers of a file that is named after `title`, in a way that is safe in a header and on any disk.
pub fn attachment(kind: &str, title: &str, ending: &str) -> [(axum::http::HeaderName, String); 2] {
    let words: Vec<_> = title.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let stem = if words.is_empty() { "scene".into() } else { words.join("-").to_ascii_lowercase() };
    [(CONTENT_TYPE, kind.into()), (CONTENT_DISPOSITION, format!("attachment; filename=\"{stem}.{ending}\""))]
}

pub async fn replace(State(app): State<Arc<App>>, editor: Editor, body: Body) -> Result<Json<Outcome>, Problem> {
    let xsp = text_of(body, app.config.limits).await?;
    Ok(Json(editor.order(&app, Task::Command(Command::Replace(Replace { xsp }))).await?))
}

pub async fn insert(State(app): State<Arc<App>>, editor: Editor, body: Body) -> Result<Json<Outcome>, Problem> {
    let xsp = text_of(body, app.config.limits).await?;
    Ok(Json(editor.order(&app, Task::Command(Command::Insert(Insert { xsp, at: None }))).await?))
}

async fn text_of(Body(body): Body, limits: Limits) -> Result<String, xsp::Error> {
    off_thread(move || xsp::decode(&body, &limits)).await
}
