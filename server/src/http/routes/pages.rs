//! The browser client's files.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::io::Read;
use std::sync::Arc;

use axum::body::Bytes;
use axum::http::HeaderMap;
use axum::http::header::{ACCEPT_ENCODING, CACHE_CONTROL, CONTENT_ENCODING, CONTENT_TYPE, VARY};
use axum::response::{IntoResponse, Response};
use flate2::Compression;
use flate2::bufread::GzEncoder;
use parking_lot::Mutex;
use springroom_protocol::{Code, excerpt};
use springroom_room::digest;
use tokio::sync::OnceCell;

use crate::http::etag;
use crate::http::extract::Path;
use crate::http::problem::Problem;
use crate::runtime::off_thread;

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
    let answer = async {
        let described = [(CONTENT_TYPE, kind), (VARY, ACCEPT_ENCODING.to_string())];
        Ok(if accepts_gzip(headers) {
            (described, [(CONTENT_ENCODING, "gzip")], gzipped(file.hash, file.data).await).into_response()
        } else {
            (described, file.data).into_response()
        })
    };
    if file.is_immutable {
        return Ok(([(CACHE_CONTROL, "max-age=31536000, immutable")], answer.await?).into_response());
    }
    etag::tagged(headers, format!("W/\"{}\"", digest(file.hash)), answer).await
}

/// Whether gzip is asked for as browsers do, with no weight. The compression layer judges every other request.
fn accepts_gzip(headers: &HeaderMap) -> bool {
    let codings = headers.get(ACCEPT_ENCODING).and_then(|codings| codings.to_str().ok());
    codings.is_some_and(|codings| codings.split(',').any(|coding| coding.trim() == "gzip"))
}

/// Each file is compressed once, even if a whole class asks for it at the same moment.
async fn gzipped(hash: [u8; 32], data: Cow<'static, [u8]>) -> Bytes {
    static BY_HASH: Mutex<BTreeMap<[u8; 32], Arc<OnceCell<Bytes>>>> = Mutex::new(BTreeMap::new());
    let compress = move || {
        let mut zipped = Vec::new();
        GzEncoder::new(&*data, Compression::best()).read_to_end(&mut zipped).expect("memory can be read");
        Bytes::from(zipped)
    };
    let cell = BY_HASH.lock().entry(hash).or_default().clone();
    cell.get_or_init(|| off_thread(compress)).await.clone()
}
