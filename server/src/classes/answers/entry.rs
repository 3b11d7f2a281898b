//! One pupil's answer to one question as it is stored, how it may change, and how it is marked.
//!
//! The server's own mark is not stored. It is worked out from the question as it now is, so a corrected lesson corrects
//! the marks too.

use serde::{Deserialize, Serialize};
use serde_json::Value;
use springroom_protocol::{
    Answer, AnswerValue, Code, Conversion, Kind, LessonLimits, MarkPatch, Property, Question, QuestionKind, Refusal,
};

use super::typed_number;
use crate::classes::Person;
use crate::classes::pages::RoomSecret;
use crate::classes::units::Unit;

/// Added to a tolerance, so that rounding never puts a number on the edge outside it.
const ROUNDING: f64 = 1e-12;

/// What a pupil gave.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Given {
    Number(f64),
    Choice(usize),
    Text(String),
}

/// The hidden value that a pupil's room had when they answered.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Target {
    /// The question's `hidden`.
    index: usize,
    value: f64,
    /// The SI unit of `value`, if the scene has units.
    unit: Option<String>,
    /// Whether the pupil could read it off.
    revealed: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
struct Mark {
    right: bool,
    /// For an answer that is partly right.
    points: Option<u32>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Entry {
    given: Option<Given>,
    target: Option<Target>,
    pub tries: u32,
    /// The version of the class's answers at which `given` last changed.
    pub revision: u64,
    /// When that was, in milliseconds since 1970.
    pub date: i64,
    mark: Option<Mark>,
    comment: String,
    /// Whether `given` has changed since the teacher marked it or commented.
    revised: bool,
}

pub fn too_long() -> Refusal {
    Code::Limit.because(format!("an answer may have at most {} characters", LessonLimits::FIXED.answer))
}

impl Given {
    /// Reads the `value` of a request. Null and blank text give `None`.
    pub fn read(value: &Value, question: &Question) -> Result<Option<Self>, Refusal> {
        if value.is_null() || value.as_str().is_some_and(|text| text.trim().is_empty()) {
            return Ok(None);
        }
        let takes = |what: &str| Code::BadValue.because(format!("the question `{}` takes {what}", question.id));
        Ok(Some(match (&question.kind, value) {
            (QuestionKind::Number { unit, .. }, Value::String(typed)) => Self::Number(typed_number::read(typed, unit)?),
            (QuestionKind::Number { .. }, _) => Self::Number(value.as_f64().ok_or_else(|| takes("a number"))?),
            (QuestionKind::Choice { options, .. }, _) => {
                let index = (0..options.len()).find(|&index| value.as_f64() == Some(index as f64));
                let last = options.len().saturating_sub(1);
                Self::Choice(index.ok_or_else(|| takes(&format!("the number of an option, from 0 to {last}")))?)
            }
            (_, Value::String(text)) if text.chars().count() > LessonLimits::FIXED.answer => return Err(too_long()),
            (_, Value::String(text)) => Self::Text(text.clone()),
            _ => return Err(takes("words, as a string")),
        }))
    }

    pub fn value(&self) -> AnswerValue {
        match self {
            Self::Number(number) => AnswerValue::Number(*number),
            Self::Choice(index) => AnswerValue::Number(*index as f64),
            Self::Text(text) => AnswerValue::Text(text.clone()),
        }
    }
}

impl Target {
    pub fn new(index: usize, RoomSecret { secret, scale, is_revealed }: RoomSecret) -> Self {
        let si = match Property::named(secret.property).map(|property| &property.kind) {
            Some(Kind::Number(range)) => range.si.zip(scale),
            _ => None,
        };
        let value = si.map_or(secret.value, |(si, scale)| secret.value / scale.powi(si.lengths));
        Self { index, value, unit: si.map(|(si, _)| si.symbol.into()), revealed: is_revealed }
    }

    /// Its value in `unit`, or in SI units if that is not one of its kind.
    fn value_in(&self, unit: &str) -> f64 {
        let units = self.unit.as_deref().and_then(Unit::parse).zip(Unit::parse(unit));
        let factor = units.filter(|(si, wanted)| si.dimensions == wanted.dimensions).map(|(_, wanted)| wanted.factor);
        Conversion::new(1, factor).apply(self.value, true).unwrap_or(self.value)
    }
}

impl Entry {
    /// What was given, unless the teacher has since changed the question so that it no longer fits.
    pub fn given(&self, question: &Question) -> Option<&Given> {
        self.given.as_ref().filter(|given| match (given, &question.kind) {
            (Given::Choice(index), QuestionKind::Choice { options, .. }) => *index < options.len(),
            (Given::Number(_), QuestionKind::Number { .. }) | (Given::Text(_), QuestionKind::Text) => true,
            _ => false,
        })
    }

    pub fn is_marked_by_teacher(&self) -> bool {
        self.mark.is_some()
    }

    /// Whether there is nothing to show of it.
    pub fn is_blank(&self, question: &Question) -> bool {
        self.given(question).is_none() && self.mark.is_none() && self.comment.is_empty()
    }

    /// It without its words and the comment, which take nearly all the memory and decide nothing.
    pub fn without_words(self) -> Self {
        let given = self.given.map(|given| if let Given::Text(_) = given { Given::Text(String::new()) } else { given });
        Self { given, comment: String::new(), ..self }
    }

    fn is_late(&self) -> bool {
        self.target.as_ref().is_some_and(|target| target.revealed)
    }

    /// The hidden value that it is marked against, in the question's unit.
    pub fn expected(&self, question: &Question) -> Option<f64> {
        let QuestionKind::Number { hidden, unit, .. } = &question.kind else { return None };
        Some(self.target.as_ref().filter(|target| Some(target.index) == *hidden)?.value_in(unit))
    }

    fn servers_mark(&self, question: &Question) -> Option<bool> {
        match (self.given(question)?, &question.kind) {
            (Given::Number(number), QuestionKind::Number { answer, tolerance, .. }) => {
                let answer = answer.or_else(|| self.expected(question).filter(|_| !self.is_late()))?;
                Some((number - answer).abs() <= (tolerance + ROUNDING) * answer.abs())
            }
            (Given::Choice(index), QuestionKind::Choice { answer, .. }) => Some(*index == (*answer)?),
            _ => None,
        }
    }

    pub fn right(&self, question: &Question) -> Option<bool> {
        self.mark.map(|mark| mark.right).or_else(|| self.servers_mark(question))
    }

    pub fn points(&self, question: &Question) -> Option<u32> {
        let whole = if self.right(question)? { question.points } else { 0 };
        Some(self.mark.and_then(|mark| mark.points).map_or(whole, |points| points.min(question.points)))
    }

    /// Takes a pupil's answer, at the version `revision`. `target` is the hidden value that their room now has.
    ///
    /// An answer keeps the target that it was given for, so a new value or another room takes no earned mark away.
    /// A change takes the teacher's mark away, since that was for another answer, and leaves the comment to work from.
    pub fn give(
        &mut self,
        question: &Question,
        given: Option<Given>,
        target: Option<Target>,
        (revision, date): (u64, i64),
    ) -> Result<(), Refusal> {
        let is_revealed = target.as_ref().is_some_and(|target| target.revealed);
        if given == self.given {
            if given.is_some() && !is_revealed && self.servers_mark(question) != Some(true) {
                self.target = target;
            }
            return Ok(());
        }
        if is_revealed && self.servers_mark(question).is_some() {
            return Err(Code::Forbidden.because("the value has been revealed, so this answer can no longer change"));
        }
        self.tries = match given {
            Some(Given::Text(_)) => 1,
            Some(_) => self.tries.saturating_add(1),
            None => self.tries,
        };
        self.revised |= self.mark.take().is_some() || !self.comment.is_empty();
        self.target = target.filter(|_| given.is_some());
        self.given = given;
        self.revision = revision;
        self.date = date;
        Ok(())
    }

    pub fn mark(&mut self, question: &Question, patch: &MarkPatch) -> Result<(), Refusal> {
        if patch.revision.is_some_and(|revision| revision != self.revision) {
            return Err(
                Code::Conflict.because("the pupil has just changed this answer; read it again before you mark it")
            );
        }
        if patch.points.is_some_and(|points| points > question.points) {
            return Err(
                Code::BadValue.because(format!("`points` must be from 0 to {} for this question", question.points))
            );
        }
        let longest = LessonLimits::FIXED.comment;
        if patch.comment.as_ref().is_some_and(|comment| comment.chars().count() > longest) {
            return Err(Code::Limit.because(format!("a comment may have at most {longest} characters")));
        }
        self.mark = match (patch.right, patch.points) {
            (Some(None), Some(_)) => return Err(Code::BadValue.because("`points` cannot go with a `right` of null")),
            (Some(right), points) => right.map(|right| Mark { right, points }),
            (None, Some(points)) => Some(Mark { right: points > 0, points: Some(points) }),
            (None, None) => self.mark,
        };
        if let Some(comment) = &patch.comment {
            self.comment = comment.trim().into();
        }
        self.revised = false;
        Ok(())
    }

    /// What `reader` may know of it.
    pub fn report(&self, question: &Question, reader: Person, pupil: u32, name: String) -> Answer {
        let mut answer = Answer::default();
        answer.name = name;
        answer.pupil = pupil;
        answer.question = question.id.clone();
        answer.value = self.given(question).map(Given::value);
        answer.right = self.right(question);
        answer.comment = self.comment.clone();
        answer.tries = self.tries;
        answer.points = self.points(question);
        answer.revision = self.revision;
        answer.by_teacher = self.mark.is_some();
        answer.revised = self.revised;
        answer.late = self.is_late() && self.expected(question).is_some();
        answer.expected = self.expected(question).filter(|_| reader == Person::Teacher);
        answer
    }
}
