//! What the server tells its clients in JSON.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{
    AnswerNews, Change, ClassNews, Code, ContactForce, Delta, Holding, Id, LessonNews, Limits, Member, MemberId,
    MemberPresence, Outcome, Race, Readings, Refusal, Scene, TakenMachine,
};

/// A text message from the server.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(tag = "type", rename_all = "snake_case")]
#[non_exhaustive]
pub enum Event {
    /// The answer to `hello`.
    Welcome(Box<Welcome>),
    /// Replaces all that the client knows: it fell behind, or the room went back to its last stored state.
    Snapshot(Box<Snapshot>),
    /// The command is applied and stored.
    Ack {
        seq: u64,
        result: Outcome,
    },
    /// The command changed nothing. Without a `seq` it is about some other message, or about the connection.
    Error {
        #[serde(default, skip_serializing_if = "Option::is_none")]
        #[cfg_attr(feature = "typescript", ts(optional))]
        seq: Option<u64>,
        code: Code,
        message: String,
    },
    /// Masses, springs or settings changed. `by` is null for the room's own doing.
    Changed {
        by: Option<MemberId>,
        changes: Vec<Change>,
    },
    Status(Status),
    /// Someone came, or has another name or role.
    Member {
        member: Member,
    },
    Left {
        member: MemberId,
    },
    Holding(Holding),
    /// A client that falls behind misses some of these, and is then told everyone's whole presence.
    Presence {
        members: Vec<MemberPresence>,
    },
    /// To one member: what they can now undo and redo.
    Undoable(Undoable),
    /// To one member: someone else replaced a value that they had only just set.
    Overruled {
        by: Option<MemberId>,
        label: String,
    },
    /// Motion, for a client that asked for `"frames": "json"`.
    Frame(JsonFrame),
    /// To one member: what they asked for with `measure`.
    Readings(Readings),
    /// In a class's room: comes after `welcome`, and again when any of it changes.
    Class(ClassNews),
    Pong,
    /// As `changed`, for other kinds of object than masses and springs, and for the settings that came after the first
    /// release. A client that does not know those can ignore it, and still has a whole scene of masses and springs.
    ObjectsChanged {
        by: Option<MemberId>,
        changes: Vec<Delta>,
    },
    /// To a member who asked for arrows in a scene with solid contacts, before each `readings`.
    ContactForces {
        forces: Vec<ContactForce>,
    },
    /// To one member: under `keep_design` they moved a nail, or a mass in a paused room, and its start stayed as it was.
    StartKept,
    /// In a room of a class that has a lesson: comes after `class`, and again when any of it changes.
    Lesson(LessonNews),
    /// To a pupil in a class that has a lesson: comes after `class`, and again when there is something new to fetch.
    Answers(AnswerNews),
    /// Who drives which machine. It comes on each change, and after `welcome` and `snapshot` if any is taken.
    Machines {
        taken: Vec<TakenMachine>,
    },
    /// The race, or null once the scene has no course. It comes when the phase, the entrants or their times change, and
    /// after `welcome` and `snapshot` if there is a course.
    Race {
        race: Option<Race>,
    },
}

impl Event {
    /// The events that tell of `deltas`, in the order in which a mirror must apply them.
    #[doc(hidden)]
    pub fn for_deltas(by: Option<&MemberId>, deltas: Vec<Delta>) -> Vec<Self> {
        let mut events = Vec::new();
        let push_change = |events: &mut Vec<Self>, change| match events.last_mut() {
            Some(Self::Changed { changes, .. }) => changes.push(change),
            _ => events.push(Self::Changed { by: by.cloned(), changes: vec![change] }),
        };
        let push_delta = |events: &mut Vec<Self>, delta| match events.last_mut() {
            Some(Self::ObjectsChanged { changes, .. }) => changes.push(delta),
            _ => events.push(Self::ObjectsChanged { by: by.cloned(), changes: vec![delta] }),
        };
        for delta in deltas {
            // An object comes after the masses that it refers to, and goes before them.
            match delta.split_for_clients() {
                (Some(change), None) => push_change(&mut events, change),
                (Some(change @ Change::Remove { .. }), Some(rest)) => {
                    push_delta(&mut events, rest);
                    if change.size() > 0 {
                        push_change(&mut events, change);
                    }
                }
                (change, rest) => {
                    change.into_iter().filter(|it| it.size() > 0).for_each(|it| push_change(&mut events, it));
                    rest.into_iter().for_each(|rest| push_delta(&mut events, rest));
                }
            }
        }
        events
    }

    /// The `error` event that carries `refusal`.
    pub fn error(seq: Option<u64>, refusal: Refusal) -> Self {
        Self::Error { seq, code: refusal.code, message: refusal.message }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Welcome {
    pub protocol: u32,
    pub you: Member,
    /// A secret. Send it in a later `hello` to come back as the same member.
    pub token: String,
    /// The highest `seq` that the room has applied for this member, or 0.
    pub last_seq: u64,
    pub limits: Limits,
    #[serde(flatten)]
    pub room: Snapshot,
}

/// All that a client needs to mirror a room.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Snapshot {
    pub scene: Scene,
    pub status: Status,
    pub members: Vec<Member>,
    pub holdings: Vec<Holding>,
}

/// How the room is running.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Status {
    pub running: bool,
    /// The share of the scene's speed that the room reaches. Below 1, it needs more processor than its share.
    pub pace: f64,
    /// Whether nothing has run since the start, so that `back_to_start` has nothing to do.
    pub at_start: bool,
    /// Whether a break under a rising load would count: this run began unloaded, nobody has held or edited it, and no
    /// link has broken by itself.
    pub fair_test: bool,
    /// Whether `restore_state` has a scene to restore.
    pub has_saved_state: bool,
    /// Why the room paused itself. Playing, stepping or replacing the scene clears it.
    pub blow_up: Option<BlowUp>,
}

/// Motion grew without bound, and was taken back to before that began.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema, thiserror::Error)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[error("{message}")]
pub struct BlowUp {
    /// The spring or mass to blame.
    pub culprit: Id,
    /// What happened and what to do, for people.
    pub message: String,
    /// A `time_step` at which the scene is stable. Null where no step would help.
    pub stable_step: Option<f64>,
}

/// The names of the edits that `undo` and `redo` would act on.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Undoable {
    pub undo: Option<String>,
    pub redo: Option<String>,
}

/// The state after the latest solver step, at full precision.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct JsonFrame {
    /// Simulated time since the start.
    pub time: f64,
    pub masses: Vec<MassMotion>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct MassMotion {
    pub id: Id,
    pub x: f64,
    pub y: f64,
    pub vx: f64,
    pub vy: f64,
}
