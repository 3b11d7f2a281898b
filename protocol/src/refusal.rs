//! Why a request was turned down.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::SceneError;

/// The stable name of a kind of refusal.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Code {
    /// The message or request could not be understood.
    BadRequest,
    /// A value is outside its property's range.
    BadValue,
    /// A file is broken, ambiguous or of another kind.
    BadFile,
    /// The `hello` names a version that this server does not speak.
    BadProtocol,
    /// The key is missing, or is not one of this room's.
    BadKey,
    /// The key's role does not allow this.
    Forbidden,
    /// The teacher has locked the object or the property, or hidden a value that this would give away.
    Locked,
    /// The links would be longer than the scene's budget.
    OverBudget,
    /// The pupil belongs in another room. `GET /rooms/{id}/place` says which.
    Moved,
    /// There is no such room, demo or route.
    NotFound,
    /// There is no such mass, spring or ref. Someone may just have deleted it.
    NoSuchObject,
    /// Someone else is holding the mass.
    Held,
    /// There is nothing to undo, redo or restore.
    NothingToDo,
    /// Someone else's later work is in the way of an undo or a redo.
    Conflict,
    /// The `seq` or `Idempotency-Key` was used before, and its answer cannot be repeated for this command.
    Stale,
    /// The scene in the library is not the version that `If-Match` or `If-None-Match` asks for.
    Outdated,
    /// One of the server's limits on size was reached.
    Limit,
    /// Too many commands, new rooms or wrong codes in too short a time.
    TooFast,
    /// The same member has connected again from elsewhere.
    Replaced,
    /// The store cannot be read or written just now, or the server is stopping. Trying again later may work.
    Unavailable,
    /// A fault in the server.
    Internal,
    /// A race is on, and this could change its result.
    Racing,
    /// The scene has no modes, because it does not come to rest.
    NoEquilibrium,
    /// The scene has parts for which modes cannot be found.
    Unsupported,
    /// The motion grew without bound.
    BlowUp,
}

impl Code {
    /// The HTTP status that it comes with.
    pub fn status(self) -> u16 {
        match self {
            Self::BadRequest | Self::BadProtocol => 400,
            Self::BadKey => 401,
            Self::Forbidden | Self::Locked => 403,
            Self::NotFound => 404,
            Self::Held | Self::Conflict | Self::NothingToDo | Self::Replaced | Self::Moved | Self::Racing => 409,
            Self::Outdated => 412,
            Self::Limit => 413,
            Self::BadValue | Self::BadFile | Self::NoSuchObject | Self::Stale | Self::OverBudget => 422,
            Self::NoEquilibrium | Self::Unsupported => 422,
            Self::BlowUp => 422,
            Self::TooFast => 429,
            Self::Internal => 500,
            Self::Unavailable => 503,
        }
    }

    /// A refusal with this code.
    pub fn because(self, message: impl Into<String>) -> Refusal {
        Refusal { code: self, message: message.into() }
    }
}

/// A code for programs and a message for people.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[error("{message}")]
pub struct Refusal {
    pub code: Code,
    pub message: String,
}

impl From<SceneError> for Refusal {
    fn from(error: SceneError) -> Self {
        let code = match error {
            SceneError::NoMass(_) | SceneError::NoSpring(_) | SceneError::NoObject(..) => Code::NoSuchObject,
            SceneError::Repeated(_) | SceneError::InUse(_) => Code::BadRequest,
            SceneError::BadValue(_) | SceneError::Invalid(_) => Code::BadValue,
        };
        code.because(error.to_string())
    }
}
