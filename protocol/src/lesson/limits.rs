//! How much a lesson may hold.

use serde::Serialize;

/// The limits are the same on every server, so that a lesson opens on any. Text is counted in characters. All of a
/// lesson's scenes together count against the [`Limits`](crate::Limits) for one scene.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct LessonLimits {
    pub pages: usize,
    /// In the whole lesson.
    pub questions: usize,
    /// Of one choice.
    pub options: usize,
    pub points: u32,
    /// Of the lesson, or of a page.
    pub title: usize,
    pub description: usize,
    pub guide: usize,
    /// Of a page.
    pub text: usize,
    pub id: usize,
    pub prompt: usize,
    pub option: usize,
    pub unit: usize,
    /// A pupil's answer in words.
    pub answer: usize,
    /// A teacher's comment on an answer.
    pub comment: usize,
    /// How many of a scene's hidden values a question can choose from.
    pub hidden_values: usize,
}

impl LessonLimits {
    pub const FIXED: Self = Self {
        pages: 50,
        questions: 200,
        options: 12,
        points: 100,
        title: 120,
        description: 200,
        guide: 20_000,
        text: 10_000,
        id: 64,
        prompt: 1000,
        option: 300,
        unit: 20,
        answer: 2000,
        comment: 1000,
        hidden_values: 50,
    };
}
