//! Replacing a room's scene with a file, and adding a file to it.

use axum::Json;
use serde::Deserialize;
use springroom_protocol::{Command, Insert, Outcome, Replace};
use springroom_room::Operation;
use utoipa::IntoParams;

use crate::http::extract::{Editor, Query, Source, UploadedText};
use crate::http::openapi::{Authorship, SceneBody};
use crate::http::problem::Problem;

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Fitting {
    /// Converts the scene's creatures to move here as they did at home, as the command `insert_fitted` does.
    #[serde(default)]
    fit: bool,
}

/// Pauses the room, and replaces its scene.
#[utoipa::path(put, path = "/rooms/{id}/scene.xsp", params(Source, Authorship), request_body = SceneBody,
    security(("edit" = [])), responses((status = 200, body = Outcome)))]
pub async fn replace(editor: Editor, text: UploadedText) -> Result<Json<Outcome>, Problem> {
    let UploadedText(xsp, _reservation) = text;
    Ok(Json(editor.submit(Operation::Command(Command::Replace(Replace { xsp }))).await?))
}

/// Adds a scene's masses and springs to the room.
#[utoipa::path(post, path = "/rooms/{id}/scene.xsp", params(Source, Authorship, Fitting), request_body = SceneBody,
    security(("edit" = [])), responses((status = 200, body = Outcome)))]
pub async fn insert(
    editor: Editor,
    Query(Fitting { fit }): Query<Fitting>,
    text: UploadedText,
) -> Result<Json<Outcome>, Problem> {
    let UploadedText(xsp, _reservation) = text;
    let command = if fit { Command::InsertFitted } else { Command::Insert };
    Ok(Json(editor.submit(Operation::Command(command(Insert { xsp, at: None }))).await?))
}

/// The same as replacing `scene.xsp`, so that JSON can go back to where it came from.
#[utoipa::path(put, path = "/rooms/{id}/scene.json", params(Source, Authorship), request_body = SceneBody,
    security(("edit" = [])), responses((status = 200, body = Outcome)))]
pub async fn replace_json(editor: Editor, text: UploadedText) -> Result<Json<Outcome>, Problem> {
    replace(editor, text).await
}
