//! Resolves the room in a route to this node or another. It is the only owner lookup that a room's request makes.

use std::sync::Arc;

use axum::extract::{FromRef, FromRequestParts};
use axum::http::request::Parts;

use super::path_id;
use crate::cluster::{Location, RoomLocator};
use crate::http::problem::Problem;

/// A request extension that marks it as relayed by another node, which has already looked up the room's owner.
#[derive(Clone, Copy)]
pub struct FromNode;

pub struct RoomLocation(pub Location);

impl<S: Send + Sync> FromRequestParts<S> for RoomLocation
where
    Arc<RoomLocator>: FromRef<S>,
{
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> Result<Self, Problem> {
        let locator = Arc::<RoomLocator>::from_ref(state);
        let room = path_id(parts).await?;
        if parts.extensions.get::<FromNode>().is_some() {
            return Ok(Self(Location::Local(locator.local(&room))));
        }
        Ok(Self(locator.locate(&room).await?))
    }
}
