//! The readiness check and the Prometheus endpoint.

use std::sync::Arc;

use axum::extract::State;
use axum::http::header::CONTENT_TYPE;
use axum::response::IntoResponse;
use springroom_protocol::Code;

use crate::http::problem::Problem;
use crate::runtime::metrics::Metrics;
use crate::store::{Store, disk_full};

/// Whether the store answers and has space, and a node has its lease.
pub async fn ready(State(store): State<Arc<Store>>) -> Result<&'static str, Problem> {
    if store.leases().is_some_and(|leases| !leases.is_current()) {
        return Err(Code::Unavailable.because("this node cannot renew its lease").into());
    }
    store.room("").await?;
    if store.is_disk_full().await {
        return Err(disk_full().into());
    }
    Ok("ok\n")
}

pub async fn metrics(State(metrics): State<Arc<Metrics>>) -> impl IntoResponse {
    ([(CONTENT_TYPE, "text/plain; version=0.0.4; charset=utf-8")], metrics.render())
}
