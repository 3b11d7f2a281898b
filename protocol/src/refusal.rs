//! Why a request was turned down.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::SceneError;

/// The stable name of a kind of refusal.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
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
    /// One of the server's limits on size was reached.
    Limit,
    /// Too many commands in a second.
    TooFast,
    /// The same member has connected again from elsewhere.
    Replaced,
    /// The store cannot be read or written just now, or the server is stopping. Trying again later may work.
    Unavailable,
    /// A fault in the server.
    Internal,
}

impl Code {
    /// A refusal with this code.
    pub fn because(self, message: impl Into<String>) -> Refusal {
        Refusal { code: self, message: message.into() }
    }
}

/// A code for programs and a message for people.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS, thiserror::Error)]
#[error("{message}")]
pub struct Refusal {
    pub code: Code,
    pub message: String,
}

impl From<SceneError> for Refusal {
    fn from(error: SceneError) -> Self {
        let code = match error {
            SceneError::NoMass(_) | SceneError::NoSpring(_) => Code::NoSuchObject,
            SceneError::Repeated(_) | SceneError::InUse(_) => Code::BadRequest,
            SceneError::BadValue(_) => Code::BadValue,
        };
        code.because(error.to_string())
    }
}
