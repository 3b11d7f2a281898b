//! Prepares a write that has an `Idempotency-Key` for the extractor `Once`.

use std::sync::Arc;

use axum::body::Body;
use axum::extract::{MatchedPath, Request, State};
use axum::middleware::Next;
use axum::response::Response;
use http_body_util::BodyExt;
use sha2::Digest;

use crate::http::extract::{ClientAddress, KeyedRequest, header};
use crate::http::openapi::is_write;
use crate::runtime::TaskGroup;
use crate::store::Store;

pub async fn prepare(
    State(store): State<Arc<Store>>,
    State(tasks): State<TaskGroup>,
    ClientAddress(address): ClientAddress,
    route: MatchedPath,
    request: Request,
    next: Next,
) -> Response {
    let route = route.as_str().trim_start_matches("/api/v1");
    let value = header(request.headers(), "idempotency-key").filter(|_| is_write(request.method().as_str(), route));
    let Some(value) = value else { return next.run(request).await };
    let (mut parts, body) = request.into_parts();
    let keyed = KeyedRequest::new(store, &value, route, &parts, address);
    let contents = keyed.contents.clone();
    parts.extensions.insert(keyed);
    // The body is digested as the handler reads it, so its key is still checked first and nothing is held twice.
    let body = Body::new(body.inspect_frame(move |frame| {
        if let Some(data) = frame.data_ref() {
            contents.lock().update(data);
        }
    }));
    // A repeat skips the write, so the first attempt must finish even if its caller has gone.
    tasks.run_to_completion(next.run(Request::from_parts(parts, body))).await
}
