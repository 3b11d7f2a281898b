//! Links to a room that work on other devices.

use axum::Json;
use qrcode::{Color, EcLevel, QrCode};
use springroom_protocol::http::{ShareLink, Sharing};
use springroom_protocol::{Code, Role};

use crate::http::extract::{OriginQuery, ShareOrigin, Viewer};
use crate::http::problem::Problem;

/// Gives the links that this key may hand on, with their QR codes.
#[utoipa::path(get, path = "/rooms/{id}/share", params(OriginQuery), security(("view" = [])),
    responses((status = 200, body = Sharing)))]
pub async fn share(access: Viewer, ShareOrigin(origin): ShareOrigin) -> Result<Json<Sharing>, Problem> {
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
