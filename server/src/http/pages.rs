//! The browser client's files.

use axum::http::header::{CACHE_CONTROL, CONTENT_TYPE, ETAG, IF_NONE_MATCH};
use axum::http::{HeaderMap, StatusCode};
use axum::response::{IntoResponse, Response};
use springroom_protocol::{Code, excerpt};
use springroom_room::digest;

use super::access::header;
use super::problem::{Path, Problem};

pub async fn home(headers: HeaderMap) -> Result<Response, Problem> {
    file("index.html", &headers)
}

/// The same page for every room. It finds out the rest over its socket, with the key that only it can see.
pub async fn room(headers: HeaderMap) -> Result<Response, Problem> {
    file("room.html", &headers)
}

pub async fn class(headers: HeaderMap) -> Result<Response, Problem> {
    file("class.html", &headers)
}

pub async fn join(headers: HeaderMap) -> Result<Response, Problem> {
    file("join.html", &headers)
}

pub async fn asset(Path(path): Path<String>, headers: HeaderMap) -> Result<Response, Problem> {
    file(&path, &headers)
}

/// Browsers keep a file but ask about it each time, so that an upgrade never mixes old modules with new.
fn file(path: &str, headers: &HeaderMap) -> Result<Response, Problem> {
    let file = springroom_client_web::get(path)
        .ok_or_else(|| Code::NotFound.because(format!("there is no file {}", excerpt(path))))?;
    let tag = format!("W/\"{}\"", digest(file.hash));
    let unchanged = header(headers, IF_NONE_MATCH.as_str()).is_some_and(|known| known.contains(&tag));
    let caching = [(ETAG, tag), (CACHE_CONTROL, "no-cache".to_owned())];
    if unchanged {
        return Ok((StatusCode::NOT_MODIFIED, caching).into_response());
    }
    let kind = file.media_type;
    let kind = if kind.starts_with("text/") { format!("{kind}; charset=utf-8") } else { kind };
    Ok((caching, [(CONTENT_TYPE, kind)], file.data).into_response())
}
