//! The answers of the routes under `/lessons`.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{Lesson, LessonFile};
use crate::xsp::Warning;
use crate::{Kind, Property, Scene, Secret, Value};

/// A lesson that comes with Springroom, or that someone keeps in the library.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct LessonSummary {
    pub name: String,
    pub title: String,
    pub description: String,
    pub pages: usize,
    pub questions: usize,
    /// Whether it comes with Springroom. Such a lesson has no key.
    pub bundled: bool,
    /// Milliseconds since 1970, or null if it is bundled.
    pub updated: Option<i64>,
}

impl LessonSummary {
    /// A lesson with no date is a bundled one.
    pub fn new(name: String, lesson: &Lesson, updated: Option<i64>) -> Self {
        Self {
            name,
            title: lesson.title.clone(),
            description: lesson.description.clone(),
            pages: lesson.pages.len(),
            questions: lesson.questions().count(),
            bundled: updated.is_none(),
            updated,
        }
    }
}

/// The answer to `GET /lessons`.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct LessonList {
    /// The first page starts with the bundled lessons. The library's follow, by name.
    pub lessons: Vec<LessonSummary>,
    /// What to give as `after` for the next page. Null on the last.
    pub next: Option<String>,
}

impl LessonList {
    pub fn new(lessons: Vec<LessonSummary>, next: Option<String>) -> Self {
        Self { lessons, next }
    }
}

/// The answer to `PUT /lessons/{name}`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct SavedLesson {
    #[serde(flatten)]
    pub lesson: LessonSummary,
    /// What reading its answers, starting a class from it and later writes need. Only the first save is told it.
    pub key: Option<String>,
    pub warnings: Vec<Warning>,
}

impl SavedLesson {
    pub fn new(lesson: LessonSummary, key: Option<String>, warnings: Vec<Warning>) -> Self {
        Self { lesson, key, warnings }
    }
}

/// The answer to `POST /lessons/check`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct CheckedLesson {
    pub lesson: Lesson,
    /// For each page, the hidden values of the scene in force there, in the order in which `hidden` counts them.
    pub hidden: Vec<Vec<HiddenAnswer>>,
    pub warnings: Vec<Warning>,
}

/// A hidden value that a question can ask for.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct HiddenAnswer {
    /// As in "Stiffness of Red spring".
    pub label: String,
    /// In `unit`.
    pub value: f64,
    /// Its SI unit, or empty if the scene has no `scale`.
    pub unit: String,
}

impl HiddenAnswer {
    fn new(secret: &Secret, scene: &Scene) -> Self {
        let scale = scene.settings().scale;
        let si = Property::named(secret.property).and_then(|property| match property.kind {
            Kind::Number(range) => range.si.zip(scale),
            _ => None,
        });
        let (value, unit) =
            si.map_or((secret.value, ""), |(si, scale)| (secret.value / scale.powi(si.lengths), si.symbol));
        let mut label = secret.property.replace('_', " ");
        label[..1].make_ascii_uppercase();
        if let Some(object) = secret.object.and_then(|id| scene.object(id)) {
            label += &match object.value_of("name") {
                Some(Value::Text(name)) if !name.is_empty() => format!(" of {name}"),
                _ => format!(" of {} {}", object.kind().name(), object.id()),
            };
        }
        Self { label, value, unit: unit.into() }
    }
}

impl From<LessonFile> for CheckedLesson {
    fn from(LessonFile { lesson, warnings }: LessonFile) -> Self {
        let mut in_force = Vec::new();
        let hidden_on = |page: &super::LessonPage| {
            if let Some(scene) = &page.scene {
                let secrets = scene.secrets().into_iter().take(super::LessonLimits::FIXED.hidden_values);
                in_force = secrets.map(|secret| HiddenAnswer::new(&secret, scene)).collect();
            }
            in_force.clone()
        };
        Self { hidden: lesson.pages.iter().map(hidden_on).collect(), lesson, warnings }
    }
}
