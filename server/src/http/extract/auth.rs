//! Extractors that check a request's key, before its body is read.

use std::net::IpAddr;
use std::ops::Deref;
use std::sync::Arc;

use axum::extract::{FromRef, FromRequestParts};
use axum::http::HeaderMap;
use axum::http::header::AUTHORIZATION;
use axum::http::request::Parts;
use springroom_protocol::{Code, Outcome, Refusal, Role};
use springroom_room::{Operation, Request};

use super::{ClientAddress, header, path_id};
use crate::access::{Admission, Authorizer};
use crate::classes::{Enrolment, Person, alias};
use crate::cluster::LocalRoom;
use crate::http::problem::Problem;
use crate::store::Payer;

pub fn bearer(headers: &HeaderMap) -> Result<String, Refusal> {
    let authorization = header(headers, AUTHORIZATION.as_str()).unwrap_or_default();
    let bearer = authorization.split_once(' ').filter(|(scheme, _)| scheme.eq_ignore_ascii_case("Bearer"));
    let (_, key) = bearer.ok_or_else(|| Code::BadKey.because("send a key as `Authorization: Bearer KEY`"))?;
    Ok(key.trim().into())
}

/// Whether the request has the admin key. Routes that also need a room's key take it in `Springroom-Admin`.
pub fn is_admin(authorizer: &Authorizer, headers: &HeaderMap) -> bool {
    let mut given = [bearer(headers).ok(), header(headers, "springroom-admin")].into_iter().flatten();
    given.any(|key| authorizer.is_admin_key(&key))
}

/// The address of a caller who may create a room, a class or a library scene.
pub struct Creator(pub IpAddr);

impl<S: Send + Sync> FromRequestParts<S> for Creator
where
    Arc<Authorizer>: FromRef<S>,
{
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> Result<Self, Problem> {
        let authorizer = Arc::<Authorizer>::from_ref(state);
        let ClientAddress(address) = ClientAddress::from_request_parts(parts, state).await?;
        authorizer.check_creation(address, is_admin(&authorizer, &parts.headers))?;
        Ok(Self(address))
    }
}

impl<S: Send + Sync> FromRequestParts<S> for Payer
where
    Arc<Authorizer>: FromRef<S>,
{
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> Result<Self, Problem> {
        let ClientAddress(address) = ClientAddress::from_request_parts(parts, state).await?;
        Ok(Self((!is_admin(&Arc::<Authorizer>::from_ref(state), &parts.headers)).then_some(address)))
    }
}

/// A caller whose key gives at least the role numbered `LEAST` in the route's room.
pub struct Access<const LEAST: u8> {
    admission: Admission,
    local: LocalRoom,
    token: String,
    idempotency_key: Option<String>,
}

pub type Viewer = Access<{ Role::View as u8 }>;
pub type Player = Access<{ Role::Play as u8 }>;
pub type Editor = Access<{ Role::Edit as u8 }>;
pub type Host = Access<{ Role::Host as u8 }>;

impl<S: Send + Sync, const LEAST: u8> FromRequestParts<S> for Access<LEAST>
where
    Arc<Authorizer>: FromRef<S>,
{
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> Result<Self, Problem> {
        let room = path_id(parts).await?;
        let key = bearer(&parts.headers)?;
        let admission = Arc::<Authorizer>::from_ref(state).admit_to_room(&room, &key).await?;
        admission.role.require([Role::View, Role::Play, Role::Edit, Role::Host][usize::from(LEAST)])?;
        Ok(Self {
            admission,
            local: parts.extensions.get().cloned().expect("a room's routes are listed in `routes::of_a_room`"),
            token: header(&parts.headers, "springroom-member").unwrap_or(key),
            idempotency_key: header(&parts.headers, "idempotency-key"),
        })
    }
}

impl<const LEAST: u8> Deref for Access<LEAST> {
    type Target = Admission;

    fn deref(&self) -> &Admission {
        &self.admission
    }
}

impl<const LEAST: u8> Access<LEAST> {
    /// Checks the request's `key` again, for work that ends long after the request.
    pub async fn readmitted(&self, authorizer: &Authorizer, key: &str) -> Result<Self, Refusal> {
        let admission = authorizer.admit_to_room(&self.admission.room.id, key).await?;
        Ok(Self { admission, local: self.local.clone(), token: self.token.clone(), idempotency_key: None })
    }

    /// Has the room carry out `operation`, and waits until that is stored.
    pub async fn submit(self, operation: Operation) -> Result<Outcome, Refusal> {
        let Self { admission: Admission { room, role, enrolment }, local, token, idempotency_key } = self;
        let person = enrolment.as_ref().map(|enrolment| enrolment.person);
        let (role, name) = match enrolment.map(|enrolment| enrolment.membership(&room.id)).transpose()? {
            // The class may have been frozen while the body was on its way.
            Some(membership) => (membership.role, membership.name.unwrap_or_else(|| alias(Person::Teacher))),
            None => (role, format!("Someone with the {} key", if role == Role::Host { "host" } else { "edit" })),
        };
        local.request(Request { role, token, name, person, idempotency_key, operation }).await
    }
}

/// The teacher or a pupil of the route's class.
pub struct InClass(pub Enrolment);

impl<S: Send + Sync> FromRequestParts<S> for InClass
where
    Arc<Authorizer>: FromRef<S>,
{
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> Result<Self, Problem> {
        let class = path_id(parts).await?;
        let key = bearer(&parts.headers)?;
        Ok(Self(Arc::<Authorizer>::from_ref(state).admit_to_class(&class, &key).await?))
    }
}

/// The teacher of the route's class.
pub struct Teacher(pub Enrolment);

impl<S: Send + Sync> FromRequestParts<S> for Teacher
where
    Arc<Authorizer>: FromRef<S>,
{
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> Result<Self, Problem> {
        let InClass(enrolment) = InClass::from_request_parts(parts, state).await?;
        if enrolment.person != Person::Teacher {
            return Err(Code::Forbidden.because("only the teacher can do that").into());
        }
        Ok(Self(enrolment))
    }
}
