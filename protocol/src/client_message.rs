//! What a client sends on a socket.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{Command, DriveKey, Measure, NamedMeasure, Presence};

/// A text message from a client.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(tag = "type", rename_all = "snake_case")]
#[non_exhaustive]
pub enum ClientMessage {
    /// The first message on a socket.
    Hello(#[cfg_attr(feature = "typescript", ts(as = "FullHello"))] Hello),
    /// Answered by an `ack` or an `error` with the same `seq`.
    Command {
        /// Rises with each command of a member, across connections. A command sent again is not applied again.
        seq: u64,
        command: Command,
        /// Commands in a row with the same number are undone as one, as for the movement of a slider.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        #[cfg_attr(feature = "typescript", ts(optional))]
        gesture: Option<u64>,
    },
    /// Where the pointer that made the last `grab`, `carry` or `tug` is now. Merged per tick, and not answered.
    Drag {
        x: f64,
        y: f64,
    },
    /// Merged per frame, and not answered.
    Presence(Presence),
    /// Says what this connection wants measured from now on. Not answered, unless it is refused.
    Measure(Measure),
    Rename {
        name: String,
    },
    /// Answered by `pong`. For browsers, which cannot see the server's own pings.
    Ping,
    /// In a class's room, says whether a change to the table alone is worth a `class` event. At first it is.
    FollowTable {
        follow: bool,
    },
    /// A `measure` with names in place of ids. [`Self::from_json`] reads it.
    #[serde(rename = "measure", skip_deserializing)]
    #[cfg_attr(feature = "typescript", ts(skip))]
    MeasureNamed(NamedMeasure),
    /// All the keys that are down now, for the machine of the last `take`. Merged per tick, and not answered.
    Keys {
        held: Vec<DriveKey>,
    },
}

/// Asks to join a room.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Hello {
    pub protocol: u32,
    pub key: String,
    #[serde(default)]
    #[cfg_attr(feature = "typescript", ts(as = "Option<String>", optional))]
    pub name: String,
    /// The token from an earlier `welcome`, to come back as the same member.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "typescript", ts(optional))]
    pub token: Option<String>,
    #[serde(default)]
    #[cfg_attr(feature = "typescript", ts(as = "Option<FrameFormat>", optional))]
    pub frames: FrameFormat,
}

/// Asks to join a room, with the options that came after the first release.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
#[doc(hidden)]
pub struct FullHello {
    #[serde(flatten)]
    pub hello: Hello,
    /// Asks for large scenes and changes as binary messages. Every binary message then starts with a byte for its kind.
    #[serde(default)]
    #[cfg_attr(feature = "typescript", ts(as = "Option<bool>", optional))]
    pub compact: bool,
}

/// How a client wants to be told of motion.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum FrameFormat {
    #[default]
    Binary,
    Json,
    None,
}
