//! The gallery's routes.

use std::sync::Arc;

use axum::Json;
use axum::extract::State;
use axum::http::header::CONTENT_TYPE;
use axum::response::IntoResponse;
use springroom_protocol::http::Demo;

use crate::formats::picture;
use crate::gallery::Gallery;
use crate::http::extract::Path;
use crate::http::problem::Problem;
use crate::runtime::off_thread;

/// Lists the scenes on the home page.
#[utoipa::path(get, path = "/demos", responses((status = 200, body = Vec<Demo>)))]
pub async fn list(State(gallery): State<Arc<Gallery>>) -> Json<Vec<Demo>> {
    Json(off_thread(move || gallery.list()).await)
}

/// Gives a small picture of a demo.
#[utoipa::path(get, path = "/demos/{name}/thumbnail.svg", responses((status = 200, content(("image/svg+xml")))))]
pub async fn thumbnail(
    State(gallery): State<Arc<Gallery>>,
    Path(name): Path<String>,
) -> Result<impl IntoResponse, Problem> {
    let scene = gallery.scene(&name).await?;
    Ok(([(CONTENT_TYPE, "image/svg+xml")], off_thread(move || picture::thumbnail(&scene)).await))
}
