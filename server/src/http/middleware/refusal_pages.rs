//! Someone who opens a wrong address in a browser gets a page in plain words, rather than a problem in JSON.

use axum::body::Body;
use axum::extract::Request;
use axum::http::header::{ACCEPT, CONTENT_ENCODING, CONTENT_LENGTH, CONTENT_TYPE};
use axum::http::{HeaderValue, StatusCode};
use axum::middleware::Next;
use axum::response::Response;

const OF_PROGRAMS: [&str; 2] = ["/api", "/metrics"];

pub async fn replace(request: Request, next: Next) -> Response {
    let accepted = request.headers().get(ACCEPT).and_then(|types| types.to_str().ok()).unwrap_or_default();
    // Browsers ask for this type when they open a page. Some HTTP libraries ask for plain `text/html` by default.
    let is_visit = accepted.contains("application/xhtml+xml")
        && !OF_PROGRAMS.iter().any(|start| request.uri().path().starts_with(start));
    let response = next.run(request).await;
    let page = match response.status() {
        StatusCode::NOT_FOUND if is_visit => springroom_client_web::get("missing.html"),
        StatusCode::FORBIDDEN if is_visit => springroom_client_web::get("wrong-host.html"),
        _ => None,
    };
    let Some(page) = page else { return response };
    let (mut head, _) = response.into_parts();
    head.headers.insert(CONTENT_TYPE, HeaderValue::from_static("text/html; charset=utf-8"));
    head.headers.remove(CONTENT_LENGTH);
    head.headers.remove(CONTENT_ENCODING);
    Response::from_parts(head, Body::from(page.data))
}
