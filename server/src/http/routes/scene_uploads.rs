//! Replacing a room's scene with a file, and adding a file to it.

use axum::Json;
use springroom_protocol::{Command, Insert, Outcome, Replace};
use springroom_room::Operation;

use crate::http::extract::{Editor, Source, UploadedText};
use crate::http::openapi::{Authorship, SceneBody};
use crate::http::problem::Problem;

/// Pauses the room, and replaces its scene.
#[utoipa::path(put, path = "/rooms/{id}/scene.xsp", params(Source, Authorship), request_body = SceneBody,
    security(("edit" = [])), responses((status = 200, body = Outcome)))]
pub async fn replace(editor: Editor, text: UploadedText) -> Result<Json<Outcome>, Problem> {
    let UploadedText(xsp, _reservation) = text;
    Ok(Json(editor.submit(Operation::Command(Command::Replace(Replace { xsp }))).await?))
}

/// Adds a scene's masses and springs to the room.
#[utoipa::path(post, path = "/rooms/{id}/scene.xsp", params(Source, Authorship), request_body = SceneBody,
    security(("edit" = [])), responses((status = 200, body = Outcome)))]
pub async fn insert(editor: Editor, text: UploadedText) -> Result<Json<Outcome>, Problem> {
    let UploadedText(xsp, _reservation) = text;
    Ok(Json(editor.submit(Operation::Command(Command::Insert(Insert { xsp, at: None }))).await?))
}

/// The same as replacing `scene.xsp`, so that JSON can go back to where it came from.
#[utoipa::path(put, path = "/rooms/{id}/scene.json", params(Source, Authorship), request_body = SceneBody,
    security(("edit" = [])), responses((status = 200, body = Outcome)))]
pub async fn replace_json(editor: Editor, text: UploadedText) -> Result<Json<Outcome>, Problem> {
    replace(editor, text).await
}
