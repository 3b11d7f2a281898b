//! The routes.

mod access;
mod body;
mod classes;
mod demos;
mod history;
mod lines;
mod pages;
mod problem;
mod results;
mod rooms;
mod scenes;
mod sharing;
mod sight;

use std::sync::Arc;

use axum::Router;
use axum::http::header::{CACHE_CONTROL, CONTENT_SECURITY_POLICY, REFERRER_POLICY, X_CONTENT_TYPE_OPTIONS};
use axum::http::{HeaderName, HeaderValue};
use axum::routing::{delete, get, patch, post, put};
pub use problem::unreadable;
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
        .route("/api/v1/demos", get(demos::list))
        .route("/api/v1/demos/{name}/thumbnail.svg", get(demos::thumbnail))
        .route("/api/v1/rooms/{id}/scene.json", get(scenes::json))
        .route("/api/v1/rooms/{id}/history", get(history::timeline))
        .route("/api/v1/classes/{id}/rooms", get(classes::glances))
        .layer(CompressionLayer::new());
    Router::new()
        .route("/healthz", get("ok\n"))
        .route("/api/v1/rooms", post(rooms::create))
        .route("/api/v1/rooms/{id}", get(rooms::details).delete(rooms::delete))
        .route("/api/v1/rooms/{id}/keys", post(rooms::rotate))
        .route("/api/v1/rooms/{id}/commands", post(rooms::commands))
        .route("/api/v1/rooms/{id}/scene.xsp", get(scenes::download).put(scenes::replace).post(scenes::insert))
        .route("/api/v1/rooms/{id}/restore", post(history::restore))
        .route("/api/v1/rooms/{id}/fork", post(history::fork))
        .route("/api/v1/rooms/{id}/versions", post(history::name_version))
        .route("/api/v1/rooms/{id}/versions/{number}", delete(history::delete_version))
        .route("/api/v1/rooms/{id}/share", get(sharing::share))
        .route("/api/v1/rooms/{id}/place", get(classes::place))
        .route("/api/v1/rooms/{id}/ws", get(lines::socket))
        .route("/api/v1/rooms/{id}/events", post(lines::events))
        .route("/api/v1/rooms/{id}/messages", post(lines::messages))
        .route("/api/v1/classes", post(classes::create))
        .route("/api/v1/classes/join", post(classes::join))
        .route("/api/v1/classes/{id}", get(classes::details).patch(classes::set_rules).delete(classes::delete))
        .route("/api/v1/classes/{id}/scene.xsp", put(classes::hand_out))
        .route("/api/v1/classes/{id}/hidden", post(classes::change_hidden))
        .route("/api/v1/classes/{id}/pupils/{pupil}", patch(classes::change_pupil).delete(classes::remove_pupil))
        .route("/api/v1/classes/{id}/work.zip", get(classes::work))
        .route("/api/v1/classes/{id}/table", get(results::table).post(results::add_row).put(results::set_columns))
        .route("/api/v1/classes/{id}/table.csv", get(results::csv))
        .route("/api/v1/classes/{id}/table/{row}", delete(results::remove_row))
        .merge(compressed)
        .fallback(problem::no_route)
        .method_not_allowed_fallback(problem::wrong_method)
        .layer(header(CACHE_CONTROL, "no-store"))
        .layer(header(CONTENT_SECURITY_POLICY, POLICY))
        .layer(header(REFERRER_POLICY, "no-referrer"))
        .layer(header(X_CONTENT_TYPE_OPTIONS, "nosniff"))
        .with_state(app)
}
