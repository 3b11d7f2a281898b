//! What a pupil may know of a lesson. These types have no field for an answer, a scene or the guide.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{Lesson, LessonPage, Question, QuestionKind};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct LessonOutline {
    pub title: String,
    pub description: String,
    /// It also counts the pages that a teacher has not opened yet, which `pages` leaves out.
    pub page_count: usize,
    pub pages: Vec<PageOutline>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct PageOutline {
    pub title: String,
    pub text: String,
    /// Whether it brings a scene of its own, rather than keep the one before.
    pub has_scene: bool,
    pub questions: Vec<QuestionOutline>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct QuestionOutline {
    pub id: String,
    #[serde(rename = "type")]
    pub kind: QuestionType,
    pub prompt: String,
    /// Of a choice.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[cfg_attr(feature = "typescript", ts(as = "Option<Vec<String>>", optional))]
    pub options: Vec<String>,
    /// Of a number.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    #[cfg_attr(feature = "typescript", ts(as = "Option<String>", optional))]
    pub unit: String,
    pub points: u32,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum QuestionType {
    Number,
    Choice,
    Text,
}

impl Lesson {
    pub fn outline(&self) -> LessonOutline {
        LessonOutline {
            title: self.title.clone(),
            description: self.description.clone(),
            page_count: self.pages.len(),
            pages: self.pages.iter().map(LessonPage::outline).collect(),
        }
    }
}

impl LessonPage {
    pub fn outline(&self) -> PageOutline {
        PageOutline {
            title: self.title.clone(),
            text: self.text.clone(),
            has_scene: self.starts_scene(),
            questions: self.questions.iter().map(Question::outline).collect(),
        }
    }
}

impl Question {
    pub fn outline(&self) -> QuestionOutline {
        let (kind, options, unit) = match &self.kind {
            QuestionKind::Number { unit, .. } => (QuestionType::Number, Vec::new(), unit.clone()),
            QuestionKind::Choice { options, .. } => (QuestionType::Choice, options.clone(), String::new()),
            QuestionKind::Text => (QuestionType::Text, Vec::new(), String::new()),
        };
        QuestionOutline { id: self.id.clone(), kind, prompt: self.prompt.clone(), options, unit, points: self.points }
    }
}
