//! The gallery's routes.

use std::sync::Arc;

use axum::Json;
use axum::extract::State;
use axum::http::header::CONTENT_TYPE;
use axum::response::IntoResponse;
use springroom_protocol::http::Demo;

use super::App;
use super::problem::{Path, Problem};
use crate::{off_thread, picture};

/// Lists the scenes on the home page.
#[utoipa::path(get, path = "/demos", responses((status = 200, body = Vec<Demo>)))]
pub async fn list(State(app): State<Arc<App>>) -> Json<Vec<Demo>> {
    Json(off_thread(move || app.gallery.list()).await)
}

/// Gives a small picture of a demo.
#[utoipa::path(get, path = "/demos/{name}/thumbnail.svg", responses((status = 200, content(("image/svg+xml")))))]
pub async fn thumbnail(State(app): State<Arc<App>>, Path(name): Path<String>) -> Result<impl IntoResponse, Problem> {
    let scene = app.gallery.scene(&name).await?;
    Ok(([(CONTENT_TYPE, "image/svg+xml")], off_thread(move || picture::thumbnail(&scene)).await))
}
