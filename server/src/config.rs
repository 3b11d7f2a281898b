//! The settings of a running server.

use std::time::Duration;

use springroom_protocol::Limits;

use crate::Origin;

#[derive(Debug, Clone)]
pub struct Config {
    pub limits: Limits,
    /// Where users reach the server, if that is not where it listens.
    pub public_url: Option<Origin>,
    /// How long a room stays loaded, and running, after its last member or request.
    pub unload_after: Duration,
    /// How often sockets are pinged. A new socket has this long to say `hello`.
    pub ping_every: Duration,
}

impl Config {
    pub const DEFAULT: Self = Self {
        limits: Limits::DEFAULT,
        public_url: None,
        unload_after: Duration::from_secs(30),
        ping_every: Duration::from_secs(10),
    };
}

impl Default for Config {
    fn default() -> Self {
        Self::DEFAULT
    }
}
