//! The routes.

mod access;
mod body;
mod classes;
mod conditions;
mod demos;
mod downloads;
mod gate;
mod history;
mod library;
mod lines;
mod monitoring;
mod openapi;
mod pages;
mod problem;
mod queries;
mod results;
mod rooms;
mod routes;
mod run;
mod scenes;
mod sharing;
mod sight;
mod upload;

use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::http::header::{
    CACHE_CONTROL, CONTENT_DISPOSITION, CONTENT_SECURITY_POLICY, ETAG, LOCATION, REFERRER_POLICY, RETRY_AFTER,
    X_CONTENT_TYPE_OPTIONS,
};
use axum::http::{HeaderName, HeaderValue};
use axum::middleware::{from_fn, from_fn_with_state};
use axum::routing::get;
pub use problem::Problem;
use tower_http::compression::CompressionLayer;
use tower_http::cors::{AllowHeaders, AllowMethods, AllowOrigin, CorsLayer};
use tower_http::set_header::SetResponseHeaderLayer;

use crate::app::App;

const POLICY: &str = "default-src 'self'; img-src 'self' data: blob:; object-src 'none'; base-uri 'none'; \
                      frame-ancestors 'self'; form-action 'self'";

pub fn router(app: Arc<App>) -> Router {
    let header =
        |name: HeaderName, value| SetResponseHeaderLayer::if_not_present(name, HeaderValue::from_static(value));
    let api = Router::from(routes::api())
        .route_layer(from_fn(queries::check))
        .fallback(problem::no_route)
        .method_not_allowed_fallback(problem::wrong_method)
        .layer(cors(&app));
    let compressed = Router::new()
        .route("/", get(pages::home))
        .route("/r/{id}", get(pages::room))
        .route("/c/{id}", get(pages::class))
        .route("/join", get(pages::join))
        .route("/assets/{*path}", get(pages::asset))
        .route("/metrics", get(monitoring::metrics))
        .layer(CompressionLayer::new());
    Router::new()
        .route("/healthz", get("ok\n"))
        .route("/readyz", get(monitoring::ready))
        .nest("/api/v1", api)
        .merge(compressed)
        .fallback(problem::no_route)
        .method_not_allowed_fallback(problem::wrong_method)
        .layer(from_fn_with_state(app.clone(), gate::gate))
        .layer(from_fn_with_state(app.clone(), monitoring::observe))
        .layer(header(CACHE_CONTROL, "no-store"))
        .layer(header(CONTENT_SECURITY_POLICY, POLICY))
        .layer(header(REFERRER_POLICY, "no-referrer"))
        .layer(header(X_CONTENT_TYPE_OPTIONS, "nosniff"))
        .with_state(app)
}

/// Any site may call the API, since a browser adds no key by itself: a script can do only what its own keys allow.
fn cors(app: &App) -> CorsLayer {
    let listed = app.config.allowed_origins.iter().filter_map(|origin| origin.to_string().to_lowercase().parse().ok());
    CorsLayer::new()
        .allow_origin(if app.config.allowed_origins.is_empty() {
            AllowOrigin::any()
        } else {
            AllowOrigin::list(listed)
        })
        .allow_methods(AllowMethods::mirror_request())
        .allow_headers(AllowHeaders::mirror_request())
        .expose_headers([CONTENT_DISPOSITION, ETAG, LOCATION, RETRY_AFTER])
        .max_age(Duration::from_secs(7200))
}
