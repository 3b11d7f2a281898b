//! Lessons: pages of text, scenes and questions. `docs/api-lessons.md` describes the file.

mod limits;
mod listing;
mod outline;
mod read;

use std::sync::Arc;

pub use limits::LessonLimits;
pub use listing::*;
pub use outline::*;
pub use read::{LessonFile, is_lesson};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{Role, Scene};

/// The tolerance of a question that states none.
pub const DEFAULT_TOLERANCE: f64 = 0.02;

/// A whole lesson, with its answers and hidden values. Pupils get its [`LessonOutline`].
///
/// Deserialising checks nothing, so read what a user sent with [`LessonFile::parse`].
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Lesson {
    #[serde(default)]
    pub title: String,
    /// A line for lists of lessons.
    #[serde(default)]
    pub description: String,
    /// Text for the teacher alone.
    #[serde(default)]
    pub guide: String,
    /// What pupils may do when a class starts.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "typescript", ts(optional))]
    pub rights: Option<Role>,
    pub pages: Vec<LessonPage>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct LessonPage {
    #[serde(default)]
    pub title: String,
    #[serde(default)]
    pub text: String,
    /// Without one, the page keeps the scene of the page before.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "typescript", ts(optional))]
    pub scene: Option<Arc<Scene>>,
    /// Stands in for `scene` in a lesson whose scenes were left out.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    #[cfg_attr(feature = "typescript", ts(as = "Option<bool>", optional))]
    pub has_scene: bool,
    /// Gives the scene new hidden values when a class starts.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "typescript", ts(optional))]
    pub draw: Option<Draw>,
    #[serde(default)]
    pub questions: Vec<Question>,
}

/// Who shares a newly drawn hidden value.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Draw {
    Class,
    Room,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Question {
    /// No other question in the lesson has it.
    pub id: String,
    #[serde(flatten)]
    pub kind: QuestionKind,
    pub prompt: String,
    /// What a right answer is worth.
    #[serde(default = "one_point")]
    pub points: u32,
}

fn one_point() -> u32 {
    1
}

fn default_tolerance() -> f64 {
    DEFAULT_TOLERANCE
}

/// What a question takes, and how that is marked. One with no right answer is left for the teacher to mark.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(tag = "type", rename_all = "snake_case")]
#[non_exhaustive]
pub enum QuestionKind {
    #[non_exhaustive]
    Number {
        #[serde(default, skip_serializing_if = "Option::is_none")]
        #[cfg_attr(feature = "typescript", ts(optional))]
        answer: Option<f64>,
        /// In place of `answer`: which of the scene's hidden values it is, from 0.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        #[cfg_attr(feature = "typescript", ts(optional))]
        hidden: Option<usize>,
        /// A share of the answer.
        #[serde(default = "default_tolerance")]
        tolerance: f64,
        #[serde(default)]
        unit: String,
    },
    #[non_exhaustive]
    Choice {
        options: Vec<String>,
        /// The right option, from 0.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        #[cfg_attr(feature = "typescript", ts(optional))]
        answer: Option<usize>,
    },
    Text,
}

impl LessonPage {
    /// Whether it brings a scene of its own, even if that was left out.
    pub fn starts_scene(&self) -> bool {
        self.scene.is_some() || self.has_scene
    }
}

impl Lesson {
    /// The page whose scene is in force on `page`, if it or an earlier one has any.
    pub fn scene_page(&self, page: usize) -> Option<usize> {
        self.pages.get(..=page)?.iter().rposition(LessonPage::starts_scene)
    }

    /// Each scene, with its page.
    pub fn scenes(&self) -> impl Iterator<Item = (usize, &Arc<Scene>)> {
        self.pages.iter().enumerate().filter_map(|(index, page)| Some((index, page.scene.as_ref()?)))
    }

    /// Each question, with its page.
    pub fn questions(&self) -> impl Iterator<Item = (usize, &Question)> {
        self.pages.iter().enumerate().flat_map(|(index, page)| page.questions.iter().map(move |it| (index, it)))
    }

    /// The question that has this id, with its page.
    pub fn question(&self, id: &str) -> Option<(usize, &Question)> {
        self.questions().find(|(_, question)| question.id == id)
    }

    /// A copy in which `has_scene` stands in for each scene.
    pub fn without_scenes(&self) -> Self {
        let mut lesson = self.clone();
        for page in &mut lesson.pages {
            page.has_scene |= page.scene.take().is_some();
        }
        lesson
    }
}
