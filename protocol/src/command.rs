//! The commands that change a room.

use std::fmt;

use serde::de::{self, Visitor};
use serde::{Deserialize, Deserializer, Serialize};
use utoipa::ToSchema;

use crate::xsp::Warning;
use crate::{
    AddControl, AddNote, AddReadout, BlowUp, ChangeControls, ChangeEntrant, ChangeNotes, ChangeReadouts, CoursePatch,
    Enter, HingePatch, Id, MassPatch, MemberId, Point, Role, SetControl, SettingsPatch, SkinPatch, SpringPatch, Take,
    Withdraw, excerpt,
};

/// An id, the `ref` of an earlier command in the same batch, or else an object's `name`.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, ToSchema)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(untagged)]
pub enum Target {
    Number(i64),
    Name(String),
}

impl From<Id> for Target {
    fn from(id: Id) -> Self {
        Self::Number(id.0.cast_signed())
    }
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Number(number) => number.fmt(f),
            Self::Name(name) => write!(f, "\"{}\"", excerpt(name)),
        }
    }
}

// By hand, because a derived untagged enum cannot say what it expected.
impl<'de> Deserialize<'de> for Target {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct IdOrRef;

        impl Visitor<'_> for IdOrRef {
            type Value = Target;

            fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
                f.write_str("an id or a ref")
            }

            fn visit_i64<E: de::Error>(self, number: i64) -> Result<Target, E> {
                Ok(Target::Number(number))
            }

            fn visit_u64<E: de::Error>(self, number: u64) -> Result<Target, E> {
                number.try_into().map(Target::Number).map_err(|_| E::custom(format!("{number} is too large for an id")))
            }

            fn visit_str<E: de::Error>(self, name: &str) -> Result<Target, E> {
                Ok(Target::Name(name.to_owned()))
            }
        }

        deserializer.deserialize_any(IdOrRef)
    }
}

/// A request to change a room. It is applied whole or not at all.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(tag = "type", rename_all = "snake_case")]
#[non_exhaustive]
pub enum Command {
    /// Needs `x` and `y`. The scene's `new_*` settings fill in the rest.
    AddMass(AddMass),
    /// Rests at its present length unless `rest_length` is given.
    AddSpring(AddSpring),
    ChangeMasses(ChangeMasses),
    ChangeSprings(ChangeSprings),
    /// Setting `time_step` turns `auto_step` off, unless that is given too.
    ChangeSettings(Box<SettingsPatch>),
    /// Moves masses and notes by an offset.
    Move(Move),
    Transform(Transform),
    /// Makes springs, hinges and skins rest as they now are.
    SetRestLength(Selection),
    /// Copies objects in place. A copied spring whose end was not copied stays tied to the original.
    Duplicate(Selection),
    /// Deletes objects. Each takes all that refers to it with it.
    Delete(Selection),
    /// Adds the objects of a file, and ignores its settings.
    Insert(Insert),
    /// Replaces the scene with that of a file, and pauses.
    Replace(Replace),
    /// Replaces the scene with an empty one, and pauses.
    #[serde(deserialize_with = "no_fields")]
    Reset,
    /// Remembers the scene, for the whole room.
    #[serde(deserialize_with = "no_fields")]
    SaveState,
    /// Replaces the scene with the one remembered.
    #[serde(deserialize_with = "no_fields")]
    RestoreState,
    /// Pauses, and puts every mass back where it was before it ran. Edits are kept.
    #[serde(deserialize_with = "no_fields")]
    BackToStart,
    /// Makes the present positions the ones that `back_to_start` returns to.
    #[serde(deserialize_with = "no_fields")]
    SetStart,
    /// Takes hold of masses, which then keep their offset from the pointer until `release` or `throw`.
    Grab(Grab),
    /// Ties a mass to the pointer by a spring of rest length zero, until `release`.
    Tug(Tug),
    /// Lets go. Masses go on with the velocity that they had when grabbed.
    #[serde(deserialize_with = "no_fields")]
    Release,
    /// Lets go, and gives the masses this velocity.
    Throw(Throw),
    #[serde(deserialize_with = "no_fields")]
    Play,
    #[serde(deserialize_with = "no_fields")]
    Pause,
    /// Pauses, and takes solver steps.
    Step(Step),
    /// Reverts the sender's last edit, as far as nobody has built on it.
    #[serde(deserialize_with = "no_fields")]
    Undo,
    #[serde(deserialize_with = "no_fields")]
    Redo,
    /// For a host: reverts all of one member's edits, as far as nobody else has built on them. It can be undone.
    Revert(Revert),
    /// Applies commands in order, all or none, as one edit.
    Batch(Batch),
    /// Rests at its present angle unless `rest_angle` is given.
    AddHinge(AddHinge),
    /// Rests at its present area unless `rest_area` is given.
    AddSkin(AddSkin),
    ChangeHinges(ChangeHinges),
    ChangeSkins(ChangeSkins),
    /// Applies a command so that the design which `back_to_start` returns to stays whole. Once masses have run, only to
    /// move them leaves their start alone, and what is built onto them goes back with them.
    KeepDesign(KeepDesign),
    /// Needs `x` and `y`, its top left corner.
    AddNote(AddNote),
    ChangeNotes(ChangeNotes),
    /// Needs `property`. With no objects, that is a setting.
    AddControl(Box<AddControl>),
    ChangeControls(Box<ChangeControls>),
    AddReadout(Box<AddReadout>),
    ChangeReadouts(ChangeReadouts),
    /// Uses a control, which sets its property in all of its objects. It needs only Play rights.
    SetControl(SetControl),
    Take(Take),
    /// As `insert`, but converts the file's creatures and motor-driven machines so that they move here as they did under
    /// the file's own gravity, viscosity, contacts and wave.
    InsertFitted(Insert),
    /// Changes the scene's course, or gives it one.
    SetCourse(Box<CoursePatch>),
    Enter(Enter),
    Withdraw(Withdraw),
    ChangeEntrant(Box<ChangeEntrant>),
    /// Goes back to the start, lines the entrants up, counts down and runs.
    #[serde(deserialize_with = "no_fields")]
    StartRace,
    /// Ends the race, and ranks the entrants as they stand.
    #[serde(deserialize_with = "no_fields")]
    StopRace,
    /// Gives masses an impulse, or applies a force to them.
    Push(Push),
    /// As `grab`, with the pointer on the first mass, wherever that has got to. Each `drag` says where that mass goes.
    Carry(Selection),
}

/// Left to itself, serde passes over the fields of a command that takes none.
fn no_fields<'de, D: Deserializer<'de>>(deserializer: D) -> Result<(), D::Error> {
    #[derive(Deserialize)]
    #[serde(deny_unknown_fields)]
    struct Nothing {}
    Nothing::deserialize(deserializer).map(drop)
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct AddMass {
    /// What later commands in the batch call the new mass.
    #[serde(default, rename = "ref", skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "typescript", ts(optional))]
    pub reference: Option<Target>,
    #[serde(flatten)]
    pub values: MassPatch,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct AddSpring {
    /// What later commands in the batch call the new spring.
    #[serde(default, rename = "ref", skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "typescript", ts(optional))]
    pub reference: Option<Target>,
    pub a: Target,
    pub b: Target,
    #[serde(flatten)]
    pub values: SpringPatch,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct ChangeMasses {
    pub ids: Vec<Target>,
    #[serde(flatten)]
    pub values: MassPatch,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct ChangeSprings {
    pub ids: Vec<Target>,
    #[serde(flatten)]
    pub values: SpringPatch,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct AddHinge {
    /// What later commands in the batch call the new hinge.
    #[serde(default, rename = "ref", skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "typescript", ts(optional))]
    pub reference: Option<Target>,
    pub a: Target,
    pub pivot: Target,
    pub b: Target,
    #[serde(flatten)]
    pub values: HingePatch,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct ChangeHinges {
    pub ids: Vec<Target>,
    #[serde(flatten)]
    pub values: HingePatch,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct AddSkin {
    /// What later commands in the batch call the new skin.
    #[serde(default, rename = "ref", skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "typescript", ts(optional))]
    pub reference: Option<Target>,
    /// The ring, in order. It closes by itself.
    pub masses: Vec<Target>,
    #[serde(flatten)]
    pub values: SkinPatch,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct ChangeSkins {
    pub ids: Vec<Target>,
    #[serde(flatten)]
    pub values: SkinPatch,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(deny_unknown_fields)]
pub struct Selection {
    pub ids: Vec<Target>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(deny_unknown_fields)]
pub struct Move {
    pub ids: Vec<Target>,
    #[serde(default)]
    pub dx: f64,
    #[serde(default)]
    pub dy: f64,
}

/// Mirrors, scales and rotates masses and notes, in that order, about the middle of the box around them. Velocities turn
/// with them, and springs between two of them have their rest lengths scaled.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(deny_unknown_fields)]
#[cfg_attr(feature = "typescript", ts(optional_fields))]
pub struct Transform {
    pub ids: Vec<Target>,
    pub mirror: Option<Mirror>,
    /// A factor above zero.
    pub scale: Option<f64>,
    /// Degrees, anticlockwise.
    pub rotate: Option<f64>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum Mirror {
    /// Swaps left and right.
    Horizontal,
    /// Swaps top and bottom.
    Vertical,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(deny_unknown_fields)]
#[cfg_attr(feature = "typescript", ts(optional_fields))]
pub struct Insert {
    /// The text of an `.xsp` file, or of a scene in JSON.
    pub xsp: String,
    /// Where the middle of the box around the new masses goes. Without it they are where the file has them.
    pub at: Option<Point>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(deny_unknown_fields)]
pub struct Replace {
    /// The text of an `.xsp` file, or of a scene in JSON.
    pub xsp: String,
}

/// `x` and `y` are where the pointer is.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(deny_unknown_fields)]
pub struct Grab {
    pub ids: Vec<Target>,
    pub x: f64,
    pub y: f64,
}

/// `x` and `y` are where the pointer is.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(deny_unknown_fields)]
pub struct Tug {
    pub id: Target,
    pub x: f64,
    pub y: f64,
}

/// A velocity in world units per time unit: the pointer's speed per second, divided by the scene's `speed`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(deny_unknown_fields)]
pub struct Throw {
    pub vx: f64,
    pub vy: f64,
}

/// Needs either `impulse` or `force`. Each of the masses gets the whole of it.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(deny_unknown_fields)]
#[cfg_attr(feature = "typescript", ts(optional_fields))]
#[non_exhaustive]
pub struct Push {
    pub ids: Vec<Target>,
    /// `[x, y]`, which is added to each mass's momentum at once.
    #[schema(min_items = 2, max_items = 2)]
    pub impulse: Option<[f64; 2]>,
    /// `[x, y]`. It replaces the force of an earlier push, so `[0, 0]` ends that.
    #[schema(min_items = 2, max_items = 2)]
    pub force: Option<[f64; 2]>,
    /// The time units for which `force` acts. Without it, it acts until it is replaced.
    pub duration: Option<f64>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(deny_unknown_fields)]
#[cfg_attr(feature = "typescript", ts(optional_fields))]
pub struct Step {
    /// How many; 1 if left out.
    pub count: Option<u32>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(deny_unknown_fields)]
pub struct Batch {
    #[schema(no_recursion)]
    pub commands: Vec<Command>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(deny_unknown_fields)]
pub struct KeepDesign {
    #[schema(no_recursion)]
    pub command: Box<Command>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(deny_unknown_fields)]
pub struct Revert {
    pub member: MemberId,
}

impl Command {
    /// The least role that may give it.
    pub fn needs(&self) -> Role {
        match self {
            Self::Revert(_) => Role::Host,
            Self::Grab(_) | Self::Carry(_) | Self::Tug(_) | Self::Release | Self::Throw(_) | Self::Take(_) => {
                Role::Play
            }
            Self::Play | Self::Pause | Self::Step(_) | Self::BackToStart | Self::SetControl(_) => Role::Play,
            Self::Enter(enter) if enter.ids.is_none() => Role::Play,
            Self::Withdraw(_) | Self::ChangeEntrant(_) | Self::StartRace | Self::StopRace => Role::Play,
            Self::Batch(batch) => batch.commands.iter().map(Self::needs).max().unwrap_or(Role::Play),
            Self::KeepDesign(inner) => inner.command.needs(),
            _ => Role::Edit,
        }
    }
}

/// What came of a command.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(default)]
#[cfg_attr(feature = "typescript", ts(optional_fields))]
pub struct Outcome {
    /// The new mass or spring.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<Id>,
    /// The new masses and springs of `insert` and `duplicate`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ids: Option<Vec<Id>>,
    /// What `insert` or `replace` passed over in the file.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub warnings: Option<Vec<Warning>>,
    /// How many objects `undo`, `redo` or `revert` left alone, because of someone else's later work.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub skipped: Option<usize>,
    /// Why `step` stopped early, and went back.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub blow_up: Option<BlowUp>,
    /// One for each command of a `batch`.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(no_recursion)]
    pub results: Option<Vec<Outcome>>,
}
