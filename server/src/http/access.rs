//! Checks who a request is from, before its body is read.

use std::collections::HashMap;
use std::net::IpAddr;
use std::ops::Deref;
use std::sync::Arc;

use axum::extract::FromRequestParts;
use axum::http::HeaderMap;
use axum::http::header::AUTHORIZATION;
use axum::http::request::Parts;
use springroom_protocol::{Code, Outcome, Refusal, Role};
use springroom_room::{Request, Task};

use super::App;
use super::problem::{Path, Problem};
use crate::admission::Admission;
use crate::classes::{Enrolment, Person};

pub fn header(headers: &HeaderMap, name: &str) -> Option<String> {
    headers.get(name).map(|value| String::from_utf8_lossy(value.as_bytes()).into_owned())
}

pub fn bearer(headers: &HeaderMap) -> Result<String, Refusal> {
    let authorization = header(headers, AUTHORIZATION.as_str()).unwrap_or_default();
    let bearer = authorization.split_once(' ').filter(|(scheme, _)| scheme.eq_ignore_ascii_case("Bearer"));
    let (_, key) = bearer.ok_or_else(|| Code::BadKey.because("send a key as `Authorization: Bearer KEY`"))?;
    Ok(key.trim().into())
}

/// The `{id}` in the route.
async fn id(parts: &mut Parts) -> Result<String, Problem> {
    let Path(mut parameters) = Path::<HashMap<String, String>>::from_request_parts(parts, &()).await?;
    Ok(parameters.remove("id").unwrap_or_default())
}

/// The address that a request comes from.
#[derive(Clone, Copy)]
pub struct Peer(pub IpAddr);

impl FromRequestParts<Arc<App>> for Peer {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, _: &Arc<App>) -> Result<Self, Problem> {
        Ok(*parts.extensions.get().expect("the gate notes each peer"))
    }
}

/// Whether the request has the admin key. It has a header of its own for routes that also need a room's key.
pub fn is_admin(app: &App, headers: &HeaderMap) -> bool {
    let mut given = [bearer(headers).ok(), header(headers, "springroom-admin")].into_iter().flatten();
    app.config.admin_key.as_ref().is_some_and(|known| given.any(|key| known.is(&key)))
}

/// A request that may make a room, a class or a scene in the library, and its address.
pub struct Founder(pub IpAddr);

impl FromRequestParts<Arc<App>> for Founder {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, app: &Arc<App>) -> Result<Self, Problem> {
        let Peer(address) = Peer::from_request_parts(parts, app).await?;
        if is_admin(app, &parts.headers) {
            return Ok(Self(address));
        }
        if app.config.admin_only {
            let message = "on this server, new rooms, classes and scenes need the admin key (--admin-only)";
            return Err(Code::BadKey.because(message).into());
        }
        app.new_rooms.check(address)?;
        Ok(Self(address))
    }
}

/// A request with a key that gives at least the role numbered `LEAST` in its room.
pub struct Access<const LEAST: u8> {
    admission: Admission,
    token: String,
    idempotency_key: Option<String>,
}

pub type Viewer = Access<{ Role::View as u8 }>;
pub type Player = Access<{ Role::Play as u8 }>;
pub type Editor = Access<{ Role::Edit as u8 }>;
pub type Host = Access<{ Role::Host as u8 }>;

impl<const LEAST: u8> FromRequestParts<Arc<App>> for Access<LEAST> {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, app: &Arc<App>) -> Result<Self, Problem> {
        let (room, key) = (id(parts).await?, bearer(&parts.headers)?);
        let admission = app.admit(&room, &key).await?;
        admission.role.require([Role::View, Role::Play, Role::Edit, Role::Host][usize::from(LEAST)])?;
        let [token, idempotency_key] =
            ["springroom-member", "idempotency-key"].map(|name| header(&parts.headers, name));
        Ok(Self { admission, token: token.unwrap_or(key), idempotency_key })
    }
}

impl<const LEAST: u8> Deref for Access<LEAST> {
    type Target = Admission;

    fn deref(&self) -> &Admission {
        &self.admission
    }
}

impl<const LEAST: u8> Access<LEAST> {
    /// Has the room carry out `task`, and waits until that is stored.
    pub async fn order(self, app: &App, task: Task) -> Result<Outcome, Refusal> {
        let Self { admission: Admission { room, role, enrolment }, token, idempotency_key } = self;
        let (role, name) = match enrolment.map(|enrolment| enrolment.standing(&room.id)).transpose()? {
            // The class may have been frozen while the body was on its way.
            Some(standing) => (standing.role, standing.name.unwrap_or_else(|| "Teacher".into())),
            None => (role, format!("Someone with the {} key", if role == Role::Host { "host" } else { "edit" })),
        };
        app.rooms.request(&room.id, Request { role, token, name, idempotency_key, task }).await
    }
}

/// A request with the key of a class, or of one of its pupils.
pub struct InClass(pub Enrolment);

impl FromRequestParts<Arc<App>> for InClass {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, app: &Arc<App>) -> Result<Self, Problem> {
        let (class, key) = (id(parts).await?, bearer(&parts.headers)?);
        Ok(Self(app.expiry.entering(&class, app.classes.enrol(&class, &key)).await?))
    }
}

/// A request with the key of a class.
pub struct Teacher(pub Enrolment);

impl FromRequestParts<Arc<App>> for Teacher {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, app: &Arc<App>) -> Result<Self, Problem> {
        let InClass(enrolment) = InClass::from_request_parts(parts, app).await?;
        if enrolment.person != Person::Teacher {
            return Err(Code::Forbidden.because("only the teacher can do that").into());
        }
        Ok(Self(enrolment))
    }
}
