//! Metrics and a log line for each request.

use std::sync::Arc;
use std::time::Instant;

use axum::extract::{MatchedPath, Request, State};
use axum::middleware::Next;
use axum::response::Response;

use super::relay::Relayed;
use crate::runtime::metrics::Metrics;

const METHODS: [&str; 7] = ["GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS"];

/// Labels use the route's pattern rather than the path, which could hold a key and would make labels without limit.
pub async fn record(State(metrics): State<Arc<Metrics>>, request: Request, next: Next) -> Response {
    let method = METHODS.into_iter().find(|&known| request.method() == known).unwrap_or("other");
    let route = request.extensions().get::<MatchedPath>().cloned();
    let began = Instant::now();
    let response = next.run(request).await;
    // A relayed request is counted once, by the node that handled it.
    if response.extensions().get::<Relayed>().is_none() {
        let route = route.as_ref().map_or("other", MatchedPath::as_str);
        let status = response.status().as_u16();
        let seconds = began.elapsed().as_secs_f64();
        metrics.request(method, route, status, seconds);
        tracing::debug!(method, route, status, seconds, "answered");
    }
    response
}
