//! The browser client's files.

use axum::http::HeaderMap;
use axum::http::header::{CACHE_CONTROL, CONTENT_TYPE};
use axum::response::{IntoResponse, Response};
use springroom_protocol::{Code, excerpt};
use springroom_room::digest;

use crate::http::etag;
use crate::http::extract::Path;
use crate::http::problem::Problem;

pub async fn home(headers: HeaderMap) -> Result<Response, Problem> {
    file("index.html", &headers).await
}

/// The same page for every room. The key is in the URL's fragment, which is not sent, so the page loads the room over
/// its socket.
pub async fn room(headers: HeaderMap) -> Result<Response, Problem> {
    file("room.html", &headers).await
}

pub async fn class(headers: HeaderMap) -> Result<Response, Problem> {
    file("class.html", &headers).await
}

pub async fn join(headers: HeaderMap) -> Result<Response, Problem> {
    file("join.html", &headers).await
}

pub async fn write(headers: HeaderMap) -> Result<Response, Problem> {
    file("write.html", &headers).await
}

pub async fn asset(Path(path): Path<String>, headers: HeaderMap) -> Result<Response, Problem> {
    file(&path, &headers).await
}

/// Unless a file is named by its hash, browsers must revalidate it, so that an upgrade never mixes old modules with new.
async fn file(path: &str, headers: &HeaderMap) -> Result<Response, Problem> {
    let file = springroom_client_web::get(path)
        .ok_or_else(|| Code::NotFound.because(format!("there is no file {}", excerpt(path))))?;
    let kind = if file.media_type.starts_with("text/") {
        format!("{}; charset=utf-8", file.media_type)
    } else {
        file.media_type
    };
    if file.is_immutable {
        let headers = [(CONTENT_TYPE, kind), (CACHE_CONTROL, "max-age=31536000, immutable".into())];
        return Ok((headers, file.data).into_response());
    }
    let answer = async { Ok(([(CONTENT_TYPE, kind)], file.data).into_response()) };
    etag::tagged(headers, format!("W/\"{}\"", digest(file.hash)), answer).await
}
