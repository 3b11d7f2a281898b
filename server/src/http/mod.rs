//! The routes.

mod access;
mod body;
mod demos;
mod pages;
mod problem;
mod rooms;
mod sharing;
mod socket;

use std::net::SocketAddr;
use std::sync::Arc;

use axum::Router;
use axum::http::header::{CACHE_CONTROL, CONTENT_SECURITY_POLICY, REFERRER_POLICY, X_CONTENT_TYPE_OPTIONS};
use axum::http::{HeaderName, HeaderValue};
use axum::routing::{get, post};
use tower_http::compression::CompressionLayer;
use tower_http::set_header::SetResponseHeaderLayer;

use crate::rooms::Rooms;
use crate::{Config, Gallery};

const POLICY: &str = "default-src 'self'; img-src 'self' data: blob:; object-src 'none'; base-uri 'none'; \
                      frame-ancestors 'self'; form-action 'self'";

/// What every handler can reach.
pub struct App {
    /// Where the server listens.
    pub address: SocketAddr,
    pub config: Config,
    pub rooms: Arc<Rooms>,
    pub gallery: Gallery,
}

pub fn router(app: Arc<App>) -> Router {
    let header =
        |name: HeaderName, value| SetResponseHeaderLayer::if_not_present(name, HeaderValue::from_static(value));
    let compressed = Router::new()
        .route("/", get(pages::home))
        .route("/r/{id}", get(pages::room))
        .route("/assets/{*path}", get(pages::asset))
        .route("/api/v1/demos", get(demos::list))
        .route("/api/v1/demos/{name}/thumbnail.svg", get(demos::thumbnail))
        .layer(CompressionLayer::new());
    Router::new()
        .route("/healthz", get("ok\n"))
        .route("/api/v1/rooms", post(rooms::create))
        .route("/api/v1/rooms/{id}/scene.xsp", get(rooms::download).put(rooms::replace).post(rooms::insert))
        .route("/api/v1/rooms/{id}/commands", post(rooms::commands))
        .route("/api/v1/rooms/{id}/share", get(sharing::share))
        .route("/api/v1/rooms/{id}/ws", get(socket::upgrade))
        .merge(compressed)
        .fallback(problem::no_route)
        .method_not_allowed_fallback(problem::wrong_method)
        .layer(header(CACHE_CONTROL, "no-store"))
        .layer(header(CONTENT_SECURITY_POLICY, POLICY))
        .layer(header(REFERRER_POLICY, "no-referrer"))
        .layer(header(X_CONTENT_TYPE_OPTIONS, "nosniff"))
        .with_state(app)
}
