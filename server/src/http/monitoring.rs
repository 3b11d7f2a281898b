//! What an operator watches: health, metrics, and a log line for each request.

use std::sync::Arc;
use std::time::Instant;

use axum::extract::{MatchedPath, Request, State};
use axum::http::header::CONTENT_TYPE;
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};

use super::App;
use super::problem::Problem;

const METHODS: [&str; 7] = ["GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS"];

/// Whether the store answers.
pub async fn ready(State(app): State<Arc<App>>) -> Result<&'static str, Problem> {
    app.store.room("").await?;
    Ok("ok\n")
}

pub async fn metrics(State(app): State<Arc<App>>) -> impl IntoResponse {
    ([(CONTENT_TYPE, "text/plain; version=0.0.4; charset=utf-8")], app.meters.render())
}

/// It goes by the route's pattern and never by what the caller wrote, which could hold a key or make endless labels.
pub async fn observe(State(app): State<Arc<App>>, request: Request, next: Next) -> Response {
    let method = METHODS.into_iter().find(|&known| request.method() == known).unwrap_or("other");
    let (route, began) = (request.extensions().get::<MatchedPath>().cloned(), Instant::now());
    let response = next.run(request).await;
    let route = route.as_ref().map_or("other", MatchedPath::as_str);
    let (status, seconds) = (response.status().as_u16(), began.elapsed().as_secs_f64());
    app.meters.request(method, route, status, seconds);
    tracing::debug!(method, route, status, seconds, "answered");
    response
}
