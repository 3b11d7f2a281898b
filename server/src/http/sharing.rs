//! Links to a room that work on other devices.

use std::sync::Arc;

use axum::Json;
use axum::extract::FromRequestParts;
use axum::http::HeaderMap;
use axum::http::request::Parts;
use qrcode::{Color, EcLevel, QrCode};
use serde::Deserialize;
use springroom_protocol::http::{ShareLink, Sharing};
use springroom_protocol::{Code, Role};
use utoipa::IntoParams;

use super::App;
use super::access::{Viewer, header};
use super::gate::{FORWARDED_HOST, FORWARDED_PROTO};
use super::problem::{Problem, Query};
use crate::Origin;

/// The address at which the caller reaches the server.
pub fn caller_origin(app: &App, headers: &HeaderMap) -> Origin {
    // Of several proxies, the first is the one that the caller spoke to.
    let first = |name: &str| Some(header(headers, name)?.split(',').next()?.trim().to_owned());
    let scheme = first(FORWARDED_PROTO.as_str()).unwrap_or_else(|| "http".into());
    let from_host = || format!("{scheme}://{}", first(FORWARDED_HOST.as_str()).or_else(|| first("host"))?).parse().ok();
    app.config.public_url.clone().or_else(from_host).unwrap_or_else(|| Origin::on_this_machine(app.address))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Caller {
    /// The address at which the caller sees the server, for links.
    /// A page knows its own address even behind a proxy that the server has not been told of.
    origin: Option<String>,
}

/// The address to put in links for other devices. It is a local one only if they cannot reach the server.
pub struct Outward(pub Origin);

impl FromRequestParts<Arc<App>> for Outward {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, app: &Arc<App>) -> Result<Self, Problem> {
        let Query(Caller { origin }) = Query::from_request_parts(parts, app).await?;
        let origin = match origin.filter(|_| app.config.public_url.is_none()) {
            Some(text) => text.parse().map_err(|error| Code::BadRequest.because(format!("origin: {error}")))?,
            None => caller_origin(app, &parts.headers),
        };
        Ok(Self(origin.is_local().then(|| Origin::on_the_network(app.address)).flatten().unwrap_or(origin)))
    }
}

/// Gives the links that this key may hand on, with their QR codes.
#[utoipa::path(get, path = "/rooms/{id}/share", params(Caller), security(("view" = [])),
    responses((status = 200, body = Sharing)))]
pub async fn share(access: Viewer, Outward(origin): Outward) -> Result<Json<Sharing>, Problem> {
    if access.is_pupil() {
        return Err(Code::Forbidden.because("in a class, others join with the class's code").into());
    }
    let link = |(role, key)| {
        let url = origin.room_link(&access.room.id, key);
        ShareLink { role, qr: qr_rows(&url), url }
    };
    let links = access
        .room
        .keys
        .by_role()
        .into_iter()
        .filter(|&(role, _)| role <= access.role.min(Role::Edit))
        .map(link)
        .collect();
    Ok(Json(Sharing { reachable: !origin.is_local(), links }))
}

pub fn qr_rows(url: &str) -> Vec<String> {
    let code = QrCode::with_error_correction_level(url, EcLevel::M).expect("an origin is short enough for a QR code");
    let digit = |&module: &Color| if module == Color::Dark { '1' } else { '0' };
    code.to_colors().chunks(code.width()).map(|row| row.iter().map(digit).collect()).collect()
}
