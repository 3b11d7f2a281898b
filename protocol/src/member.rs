//! The people and programs in a room, and what they show of themselves.

use serde::{Deserialize, Deserializer, Serialize};
use utoipa::ToSchema;

use crate::{Code, Id, Refusal};

/// A member's public, lasting name. It is derived from their secret token.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, ToSchema)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct MemberId(pub String);

/// What a key allows. Each role may do all that the one before it may.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, ToSchema)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum Role {
    View,
    /// Drags masses and runs the scene, but builds nothing. Only pupils have this role.
    Play,
    Edit,
    Host,
}

impl Role {
    /// Whether it is told the values that a scene hides.
    pub fn sees_hidden(self) -> bool {
        self == Self::Host
    }

    /// Checks that this role may do what takes the role `least`.
    pub fn require(self, least: Self) -> Result<(), Refusal> {
        let why = match (self, least) {
            _ if self >= least => return Ok(()),
            (_, Self::Host) => "only a host can do that",
            (Self::Play, _) => "you can drag masses and run the scene, but not build",
            _ => "you can only watch here; ask the host for more",
        };
        Err(Code::Forbidden.because(why))
    }
}

/// Someone who is in the room now.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Member {
    pub id: MemberId,
    pub name: String,
    pub role: Role,
    /// The lowest number that nobody else had when they came. Clients pick a colour by it.
    pub colour: usize,
}

/// A place in the world.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(deny_unknown_fields)]
pub struct Point {
    pub x: f64,
    pub y: f64,
}

/// The part of the world that a member sees. `x` and `y` are its middle.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(deny_unknown_fields)]
pub struct View {
    pub x: f64,
    pub y: f64,
    pub width: f64,
    pub height: f64,
}

/// What a member shows the others. It is never stored. A field left out keeps its value, and `null` clears it.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(default)]
#[cfg_attr(feature = "typescript", ts(optional_fields))]
pub struct Presence {
    #[serde(deserialize_with = "given", skip_serializing_if = "Option::is_none")]
    pub cursor: Option<Option<Point>>,
    /// The mass from which a half-made spring runs to the cursor.
    #[serde(deserialize_with = "given", skip_serializing_if = "Option::is_none")]
    pub draft: Option<Option<Id>>,
    /// Only the first 2,000 are passed on.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub selection: Option<Vec<Id>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub view: Option<View>,
}

/// Tells a field that is `null` from one that is left out.
pub(crate) fn given<'de, T: Deserialize<'de>, D: Deserializer<'de>>(deserializer: D) -> Result<Option<T>, D::Error> {
    T::deserialize(deserializer).map(Some)
}

impl Presence {
    pub(crate) const LARGEST_SELECTION: usize = 2000;

    /// Takes over the fields that `newer` has.
    pub fn update(&mut self, newer: &Self) {
        self.cursor = newer.cursor.or(self.cursor);
        self.draft = newer.draft.or(self.draft);
        self.view = newer.view.or(self.view);
        if let Some(selection) = &newer.selection {
            self.selection = Some(selection.iter().copied().take(Self::LARGEST_SELECTION).collect());
        }
    }
}

/// One member's presence, or the part of it that changed.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct MemberPresence {
    pub member: MemberId,
    #[serde(flatten)]
    pub presence: Presence,
}

/// What a member has in hand.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Holding {
    pub member: MemberId,
    /// The masses; none once they have let go.
    pub ids: Vec<Id>,
    /// Whether they pull the mass by a spring rather than carry it.
    pub tug: bool,
}
