//! The routes.

mod access;
mod body;
mod classes;
mod conditions;
mod demos;
mod downloads;
mod history;
mod library;
mod lines;
mod openapi;
mod pages;
mod problem;
mod results;
mod rooms;
mod routes;
mod scenes;
mod sharing;
mod sight;
mod upload;

use std::sync::Arc;

use axum::Router;
use axum::http::header::{CACHE_CONTROL, CONTENT_SECURITY_POLICY, REFERRER_POLICY, X_CONTENT_TYPE_OPTIONS};
use axum::http::{HeaderName, HeaderValue};
use axum::routing::get;
pub use problem::{Problem, unreadable};
use tower_http::compression::CompressionLayer;
use tower_http::set_header::SetResponseHeaderLayer;

use crate::app::App;

const POLICY: &str = "default-src 'self'; img-src 'self' data: blob:; object-src 'none'; base-uri 'none'; \
                      frame-ancestors 'self'; form-action 'self'";

pub fn router(app: Arc<App>) -> Router {
    let header =
        |name: HeaderName, value| SetResponseHeaderLayer::if_not_present(name, HeaderValue::from_static(value));
    let compressed = Router::new()
        .route("/", get(pages::home))
        .route("/r/{id}", get(pages::room))
        .route("/c/{id}", get(pages::class))
        .route("/join", get(pages::join))
        .route("/assets/{*path}", get(pages::asset))
        .layer(CompressionLayer::new());
    Router::new()
        .route("/healthz", get("ok\n"))
        .nest("/api/v1", routes::api().into())
        .merge(compressed)
        .fallback(problem::no_route)
        .method_not_allowed_fallback(problem::wrong_method)
        .layer(header(CACHE_CONTROL, "no-store"))
        .layer(header(CONTENT_SECURITY_POLICY, POLICY))
        .layer(header(REFERRER_POLICY, "no-referrer"))
        .layer(header(X_CONTENT_TYPE_OPTIONS, "nosniff"))
        .with_state(app)
}
