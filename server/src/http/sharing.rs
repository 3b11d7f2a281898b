//! Links to a room that work on other devices.

use std::sync::Arc;

use axum::Json;
use axum::extract::State;
use axum::http::HeaderMap;
use qrcode::{Color, EcLevel, QrCode};
use serde::Deserialize;
use springroom_protocol::http::{ShareLink, Sharing};
use springroom_protocol::{Code, Role};

use super::App;
use super::access::{Access, header};
use super::problem::{Problem, Query};
use crate::Origin;

/// The address at which the caller reaches the server.
pub fn caller_origin(app: &App, headers: &HeaderMap) -> Origin {
    let from_host = || format!("http://{}", header(headers, "host")?).parse().ok();
    app.config.public_url.clone().or_else(from_host).unwrap_or_else(|| Origin::on_this_machine(app.address))
}

#[derive(Deserialize)]
pub struct Caller {
    /// A page knows its own address even behind a proxy that the server has not been told of.
    origin: Option<String>,
}

pub async fn share(
    State(app): State<Arc<App>>,
    access: Access,
    Query(caller): Query<Caller>,
    headers: HeaderMap,
) -> Result<Json<Sharing>, Problem> {
    let mut origin = match caller.origin.filter(|_| app.config.public_url.is_none()) {
        Some(text) => text.parse().map_err(|error| Code::BadRequest.because(format!("origin: {error}")))?,
        None => caller_origin(&app, &headers),
    };
    if origin.is_local() {
        origin = Origin::on_the_network(app.address).unwrap_or(origin);
    }
    let link = |(role, key)| {
        let url = origin.room_link(&access.room, key);
        ShareLink { role, qr: qr_rows(&url), url }
    };
    let links =
        access.keys.by_role().into_iter().filter(|&(role, _)| role <= access.role.min(Role::Edit)).map(link).collect();
    Ok(Json(Sharing { reachable: !origin.is_local(), links }))
}

fn qr_rows(url: &str) -> Vec<String> {
    let code = QrCode::with_error_correction_level(url, EcLevel::M).expect("an origin is short enough for a QR code");
    let digit = |&module: &Color| if module == Color::Dark { '1' } else { '0' };
    code.to_colors().chunks(code.width()).map(|row| row.iter().map(digit).collect()).collect()
}
