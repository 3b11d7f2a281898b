//! `If-Match` and `If-None-Match`, as RFC 9110 has them.

use axum::http::header::{CACHE_CONTROL, ETAG, IF_MATCH, IF_NONE_MATCH};
use axum::http::{HeaderMap, HeaderName, StatusCode};
use axum::response::{IntoResponse, Response};
use springroom_protocol::{Code, Refusal};

/// Whether the header lists `etag` or is `*`; `None` if there is no such header. `W/` and quotes are ignored, because
/// compressing proxies add the one and shells strip the other.
fn lists(headers: &HeaderMap, name: HeaderName, etag: Option<&str>) -> Option<bool> {
    let bare = |tag: &str| tag.trim().trim_start_matches("W/").trim_matches('"').to_owned();
    let lines: Vec<_> = headers.get_all(name).iter().map(|line| String::from_utf8_lossy(line.as_bytes())).collect();
    let mut listed = lines.iter().flat_map(|line| line.split(','));
    (!lines.is_empty()).then(|| etag.is_some_and(|etag| listed.any(|one| one.trim() == "*" || bare(one) == bare(etag))))
}

/// Checks a write's preconditions against the current ETag, which is `None` if the scene does not exist.
pub fn check(headers: &HeaderMap, etag: Option<&str>) -> Result<(), Refusal> {
    let why = match (lists(headers, IF_MATCH, etag), lists(headers, IF_NONE_MATCH, etag)) {
        (Some(false), _) if etag.is_none() => "the library no longer has this scene",
        (Some(false), _) => "this scene has been saved since you opened it; open it again, or save under another name",
        (_, Some(true)) => "the library already has a scene of this name",
        _ => return Ok(()),
    };
    Err(Code::Outdated.because(why))
}

/// `answer` with its ETag, or 304 if the caller already has it. Browsers may cache it, but must revalidate each time.
pub async fn tagged<E>(
    headers: &HeaderMap,
    etag: String,
    answer: impl Future<Output = Result<Response, E>>,
) -> Result<Response, E> {
    let known = lists(headers, IF_NONE_MATCH, Some(&etag)) == Some(true);
    let answer = if known { StatusCode::NOT_MODIFIED.into_response() } else { answer.await? };
    Ok(([(ETAG, etag), (CACHE_CONTROL, "no-cache".into())], answer).into_response())
}
