//! The lessons that come with Springroom. Each has the name of the gallery scene that it starts with.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use springroom_protocol::{Lesson, LessonFile, LessonSummary, Limits};

static LESSONS: LazyLock<BTreeMap<String, Lesson>> = LazyLock::new(|| {
    let parse = |text: &str| LessonFile::parse(text, &Limits::DEFAULT).expect("the tests read every bundled lesson");
    springroom_demos::lessons().map(|(name, text)| (name, parse(&text).lesson)).collect()
});

pub fn bundled_lesson(name: &str) -> Option<&'static Lesson> {
    LESSONS.get(name)
}

/// By name.
pub fn bundled_lessons() -> Vec<LessonSummary> {
    LESSONS.iter().map(|(name, lesson)| LessonSummary::new(name.clone(), lesson, None)).collect()
}
