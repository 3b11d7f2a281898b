//! The JSON bodies of the HTTP API.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::xsp::Warning;
use crate::{Code, Member, Outcome, Role, Status};

/// A room's three secrets.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Keys {
    pub host: String,
    pub edit: String,
    pub view: String,
}

impl Keys {
    /// Each key with its role, from the most powerful down.
    pub fn by_role(&self) -> [(Role, &str); 3] {
        [(Role::Host, &self.host), (Role::Edit, &self.edit), (Role::View, &self.view)]
    }
}

// By hand, so that a key cannot reach a log through `{:?}`.
impl std::fmt::Debug for Keys {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.debug_struct("Keys").finish_non_exhaustive()
    }
}

/// The answer to `POST /rooms`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct NewRoom {
    pub id: String,
    /// Opens the room as its host.
    pub url: String,
    pub keys: Keys,
    pub warnings: Vec<Warning>,
}

/// The answer to `GET /rooms/{id}`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct RoomDetails {
    pub id: String,
    pub title: String,
    /// Milliseconds since 1970.
    pub created: i64,
    /// What the caller's key allows.
    pub role: Role,
    /// All three keys for a host, and null for anyone else.
    pub keys: Option<Keys>,
    /// The id of the class that it belongs to.
    pub class: Option<String>,
    pub masses: usize,
    pub springs: usize,
    /// Simulated time since the start.
    pub time: f64,
    pub status: Status,
    pub members: Vec<Member>,
}

/// The body of `POST /rooms/{id}/keys`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(deny_unknown_fields)]
pub struct Rotation {
    /// Which keys to replace: any of `host`, `edit` and `view`.
    pub roles: Vec<Role>,
}

/// The answer to `POST /rooms/{id}/commands`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Results {
    pub results: Vec<Outcome>,
}

/// The answer to `GET /rooms/{id}/share`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Sharing {
    /// False when the server listens on loopback alone, so that the links work only on its own machine.
    pub reachable: bool,
    /// The edit link, if the key may edit, and the view link.
    pub links: Vec<ShareLink>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct ShareLink {
    pub role: Role,
    pub url: String,
    /// The QR code of `url`, without a quiet zone: a string for each row, with `1` for a dark module.
    pub qr: Vec<String>,
}

/// One item in the answer to `GET /rooms/{id}/addresses` and `GET /classes/{id}/addresses`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct NetworkAddress {
    /// As in `http://10.0.0.7:8080`. Give it as `?origin=` to have it in links.
    pub origin: String,
    /// The system's name for the network interface, as in `Wi-Fi` or `en0`.
    pub interface: String,
}

/// The answer to `GET /server` and `PUT /server/network`.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct ServerStatus {
    /// Whether the server has an owner's key. It has none if its operator said where it is reached.
    pub has_owner: bool,
    /// Whether this request has that key, and comes from the server's own computer.
    pub is_owner: bool,
    /// Where the local network is let in, the likeliest to work first. Only the owner is told.
    pub addresses: Vec<NetworkAddress>,
}

/// The body of `PUT /server/network`.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct NetworkAccess {
    /// Whether devices on the local network may connect.
    pub open: bool,
}

/// One item in the answer to `GET /demos`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Demo {
    pub name: String,
    pub title: String,
    pub description: String,
    /// The heading under which to list it.
    pub group: String,
    /// The name of its file in the operator's folder, with the ending. Null for a bundled scene.
    pub file: Option<String>,
}

/// The answer to `POST /run`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Samples {
    /// `time`, and then each probe, as in `x:2` or `kinetic`.
    pub columns: Vec<String>,
    /// A value for each column, in the scene's own units. Null once an object has gone.
    pub rows: Vec<Vec<Option<f64>>>,
}

/// An error, as `application/problem+json`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Problem {
    pub title: String,
    pub status: u16,
    pub code: Code,
    pub detail: String,
}
