//! Extractors. Each is generic over the router's state, and its bounds list the services that it needs.

mod address;
mod auth;
mod body;
mod lesson_upload;
mod location;
mod once;
mod upload;

use std::collections::HashMap;

pub use address::{
    CallerOrigin, ClientAddress, FORWARDED_HOST, FORWARDED_PROTO, ListenAddress, OriginQuery, ShareOrigin,
};
pub use auth::{Creator, Editor, Host, InClass, Player, Teacher, Viewer, bearer, is_admin};
use axum::extract::FromRequestParts;
use axum::http::HeaderMap;
use axum::http::request::Parts;
pub use body::{Body, BodyReader, SmallJson};
pub use lesson_upload::{ClassUpload, LessonSource};
pub use location::{FromNode, RoomLocation};
pub use once::{KeyedRequest, Once, OrRepeat};
pub use upload::{DeferredUpload, Source, Upload, UploadedText};

use super::problem::Problem;

/// axum's `Path`, rejecting with a [`Problem`].
#[derive(FromRequestParts)]
#[from_request(via(axum::extract::Path), rejection(Problem))]
pub struct Path<T>(pub T);

/// axum's `Query`, rejecting with a [`Problem`].
#[derive(FromRequestParts)]
#[from_request(via(axum::extract::Query), rejection(Problem))]
pub struct Query<T>(pub T);

pub fn header(headers: &HeaderMap, name: &str) -> Option<String> {
    headers.get(name).map(|value| String::from_utf8_lossy(value.as_bytes()).into_owned())
}

/// The route's `{id}` parameter, percent-decoded.
async fn path_id(parts: &mut Parts) -> Result<String, Problem> {
    let Path(mut parameters) = Path::<HashMap<String, String>>::from_request_parts(parts, &()).await?;
    Ok(parameters.remove("id").unwrap_or_default())
}
