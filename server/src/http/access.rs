//! Checks a request's key, before its body is read.

use std::sync::Arc;

use axum::extract::FromRequestParts;
use axum::http::HeaderMap;
use axum::http::header::AUTHORIZATION;
use axum::http::request::Parts;
use springroom_protocol::http::Keys;
use springroom_protocol::{Code, Command, Outcome, Refusal, Role};
use springroom_room::Request;

use super::App;
use super::problem::{Path, Problem};

/// A request with one of its room's keys.
pub struct Access {
    pub room: String,
    pub role: Role,
    pub keys: Keys,
}

/// A request with a key that may edit.
pub struct Editor {
    access: Access,
    token: Option<String>,
    idempotency_key: Option<String>,
}

pub fn header(headers: &HeaderMap, name: &str) -> Option<String> {
    headers.get(name).map(|value| String::from_utf8_lossy(value.as_bytes()).into_owned())
}

impl FromRequestParts<Arc<App>> for Access {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, app: &Arc<App>) -> Result<Self, Problem> {
        let Path(room) = Path::<String>::from_request_parts(parts, app).await?;
        let authorization = header(&parts.headers, AUTHORIZATION.as_str()).unwrap_or_default();
        let bearer = authorization.split_once(' ').filter(|(scheme, _)| scheme.eq_ignore_ascii_case("Bearer"));
        let (_, key) =
            bearer.ok_or_else(|| Code::BadKey.because("send one of the room's keys as `Authorization: Bearer KEY`"))?;
        let (role, keys) = app.rooms.admit(&room, key.trim()).await?;
        Ok(Self { room, role, keys })
    }
}

impl FromRequestParts<Arc<App>> for Editor {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, app: &Arc<App>) -> Result<Self, Problem> {
        let access = Access::from_request_parts(parts, app).await?;
        access.role.may_edit()?;
        let [token, idempotency_key] =
            ["springroom-member", "idempotency-key"].map(|name| header(&parts.headers, name));
        Ok(Self { access, token, idempotency_key })
    }
}

impl Editor {
    /// Has the room apply `command`, and waits until it is stored.
    pub async fn command(self, app: &App, command: Command) -> Result<Outcome, Refusal> {
        let Self { access, token, idempotency_key } = self;
        app.rooms.handle(&access.room).request(Request { role: access.role, token, idempotency_key, command }).await
    }
}
