//! Pupils' answers to a lesson's questions, the teacher's marks, and who is stuck.

use serde::{Deserialize, Serialize, Serializer};
use utoipa::ToSchema;

use crate::QuestionOutline;
use crate::member::given;

/// A number, the index of an option, or words.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(untagged)]
#[non_exhaustive]
pub enum AnswerValue {
    Number(
        #[serde(serialize_with = "whole_if_whole")]
        #[cfg_attr(feature = "typescript", ts(type = "number"))]
        f64,
    ),
    Text(String),
}

/// Writes 1 rather than 1.0, which many languages do not take as an index.
fn whole_if_whole<S: Serializer>(&number: &f64, serializer: S) -> Result<S::Ok, S::Error> {
    if number.fract() == 0.0 && number.abs() < 1e15 {
        serializer.serialize_i64(number as i64)
    } else {
        serializer.serialize_f64(number)
    }
}

/// The body of `PUT /classes/{id}/answers/{question}`.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct NewAnswer {
    /// A number may also be a string, as it was typed. Null takes the answer back.
    #[cfg_attr(feature = "typescript", ts(as = "Option<AnswerValue>"))]
    #[schema(value_type = Option<AnswerValue>, required)]
    pub value: serde_json::Value,
}

/// One pupil's answer to one question.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Answer {
    /// The pupil's. "Pupil" and the id, while names are hidden.
    pub name: String,
    /// The pupil's id.
    pub pupil: u32,
    /// The question's id.
    pub question: String,
    /// Null if it was taken back, or if the teacher has marked a question that was not answered.
    pub value: Option<AnswerValue>,
    /// Null while it is unmarked.
    pub right: Option<bool>,
    /// The teacher's, or empty.
    pub comment: String,
    /// How many numbers or choices the pupil has given. Words count once, however often they are rewritten.
    pub tries: u32,
    /// What it earns. Null while it is unmarked.
    pub points: Option<u32>,
    /// Rises whenever `value` changes.
    pub revision: u64,
    /// Whether `right` is the teacher's own mark.
    pub by_teacher: bool,
    /// Whether `value` has changed since the teacher marked it or commented.
    pub revised: bool,
    /// Whether it was given after its hidden value was revealed, and so is left for the teacher to mark.
    pub late: bool,
    /// For the teacher alone: the hidden value that it is marked against, in the question's unit.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "typescript", ts(optional))]
    pub expected: Option<f64>,
}

/// The answer to `GET /classes/{id}/answers`.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct AnswerList {
    /// By pupil, and then in the lesson's order.
    pub answers: Vec<Answer>,
    /// Rises whenever any of the class's answers changes.
    pub version: u64,
    /// Set if this holds only what has changed since that version.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "typescript", ts(optional))]
    pub since: Option<u64>,
}

/// The body of `PUT /classes/{id}/marks/{pupil}/{question}`. What is left out stays as it is.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(default, deny_unknown_fields)]
#[cfg_attr(feature = "typescript", ts(optional_fields))]
#[non_exhaustive]
pub struct MarkPatch {
    /// Null takes the teacher's mark away, which leaves the server's own.
    #[serde(deserialize_with = "given", skip_serializing_if = "Option::is_none")]
    pub right: Option<Option<bool>>,
    /// Some of the question's points, for an answer that is partly right.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub points: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub comment: Option<String>,
    /// That of the answer that the teacher read. The mark is refused if the pupil has changed it since.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub revision: Option<u64>,
}

/// The body of `PUT /classes/{id}/help`, and its answer.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(deny_unknown_fields)]
#[cfg_attr(feature = "typescript", ts(optional_fields))]
#[non_exhaustive]
pub struct HelpRequest {
    pub wanted: bool,
    /// The teacher says whose request it is.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub pupil: Option<u32>,
}

/// The answer to `GET /classes/{id}/progress`.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct ClassProgress {
    pub pupils: Vec<PupilProgress>,
    /// The id of the question whose answers are on show.
    pub shown: Option<String>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct PupilProgress {
    pub id: u32,
    /// "Pupil" and the id, while names are hidden.
    pub name: String,
    /// From 0. Null while a scene that was handed out has set the lesson aside.
    pub page: Option<usize>,
    pub stuck: Option<Stuck>,
    /// The cause of `stuck` in words, for people.
    pub why: Option<String>,
    /// The id of the question that they are stuck on, if it is known.
    pub question: Option<String>,
}

/// Why a pupil may need the teacher, the most pressing first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Stuck {
    /// They asked for help.
    Asked,
    /// They have tried a question several times, and it is still wrong.
    Wrong,
    /// They are online, and have long given no answer on a page that still needs one.
    Idle,
}

/// The body of `PUT /classes/{id}/shown`.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct ShowRequest {
    /// The id of the question whose answers are to be shown. Null stops showing.
    pub question: Option<String>,
    /// The ids of the pupils whose answers are not to be shown.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[cfg_attr(feature = "typescript", ts(as = "Option<Vec<u32>>", optional))]
    pub leave_out: Vec<u32>,
    /// The `version` of the answers that the teacher has read. Any that have changed since are left out.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "typescript", ts(optional))]
    pub version: Option<u64>,
}

/// The answers to one question as they were when the teacher showed them, with nothing to tell whose they are.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct ShownAnswers {
    /// Null while nothing is on show.
    pub question: Option<QuestionOutline>,
    /// Sorted.
    pub values: Vec<AnswerValue>,
}

/// What a pupil is told when the teacher has marked their answer, shown some answers or dealt with a request for help.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct AnswerNews {
    /// The id of the question whose answers are on show.
    pub shown: Option<String>,
    /// Whether the pupil is asking for help.
    pub help: bool,
}
