//! A class's course through its lesson: which pages are open, and the hidden values of each page's scene.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use springroom_protocol::{
    Code, Draw, Lesson, LessonNews, LessonOutline, LessonStatus, OpenPages, Question, QuestionKind, Refusal,
};
use springroom_room::Bookmark;

use super::hidden_values::HiddenValues;
use super::lessons::as_handout;
use super::{Class, Columns};
use crate::runtime::unix_millis;
use crate::store::{Blob, LessonWrite};

/// What the class's document has of its lesson. The lesson itself is stored apart.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Course {
    /// Rises when the stored lesson changes.
    pub edition: u64,
    /// Rises with the edition, and when pupils may read other pages than before.
    revision: u64,
    open: Option<OpenPages>,
    /// Whether a scene has been handed out since the pace was last set.
    pub set_aside: bool,
    /// The number of the last directive that may turn rooms' pages.
    pub paced_by: u64,
    /// Whether the lesson came with a gallery scene, and has never been paced. A program that knows nothing of lessons
    /// may be running the class, so its details list the hidden values of that scene alone.
    #[serde(default)]
    pub is_incidental: bool,
    /// By the page that brings each scene that has any.
    pub hidden: BTreeMap<usize, HiddenValues>,
}

impl Course {
    /// The hidden values that the teacher's details list, by the page that brings each scene.
    pub fn listed_hidden(&self) -> impl Iterator<Item = (usize, &HiddenValues)> {
        self.hidden.range(..=self.last_listed_page()).map(|(&page, hidden)| (page, hidden))
    }

    pub fn last_listed_page(&self) -> usize {
        if self.is_incidental { 0 } else { usize::MAX }
    }
}

/// A lesson that is ready for a class.
pub struct PreparedLesson {
    pub lesson: Lesson,
    pub write: Arc<LessonWrite>,
}

impl PreparedLesson {
    pub fn new(mut lesson: Lesson) -> Result<Self, Refusal> {
        for page in &mut lesson.pages {
            page.scene = page.scene.take().map(|it| as_handout(Arc::unwrap_or_clone(it)).map(Arc::new)).transpose()?;
        }
        let scenes = lesson.scenes().map(|(page, scene)| (page as i64, Blob::encode(scene))).collect();
        let write = LessonWrite { words: Blob::encode(&lesson.without_scenes()), scenes }.into();
        Ok(Self { lesson, write })
    }
}

pub fn no_lesson() -> Refusal {
    Code::NotFound.because("this class has no lesson")
}

/// The page whose scene is in force on `page`. The pages before the first scene share an empty one.
pub fn scene_in_force(lesson: &Lesson, page: usize) -> usize {
    lesson.scene_page(page).unwrap_or(0)
}

pub fn check_page(lesson: &Lesson, page: usize) -> Result<(), Refusal> {
    let last = lesson.pages.len() - 1;
    if page > last {
        return Err(Code::BadValue.because(format!("the lesson has no page {page}; they count from 0 to {last}")));
    }
    Ok(())
}

/// Whether every answer to `old` is also one to `new`.
fn takes_answers_to(new: &Question, old: &Question) -> bool {
    match (&new.kind, &old.kind) {
        (QuestionKind::Choice { options, .. }, QuestionKind::Choice { options: before, .. }) => {
            options.len() >= before.len()
        }
        (new, old) => std::mem::discriminant(new) == std::mem::discriminant(old),
    }
}

/// Refuses a correction that rooms' pages or pupils' answers would not fit.
fn check_correction(old: &Lesson, new: &Lesson) -> Result<(), Refusal> {
    let refuse = |why: String| Err(Code::Conflict.because(format!("{why}; start a new class with this lesson")));
    if new.pages.len() != old.pages.len() {
        return refuse(format!(
            "the class's lesson has {} pages, and a correction cannot change that",
            old.pages.len()
        ));
    }
    if let Some(page) = old.pages.iter().zip(&new.pages).position(|(old, new)| old.starts_scene() != new.starts_scene())
    {
        return refuse(format!("page {}: a correction cannot add or remove a scene", page + 1));
    }
    let is_kept = |old: &Question| new.question(&old.id).is_some_and(|(_, new)| takes_answers_to(new, old));
    match old.questions().find(|(_, question)| !is_kept(question)) {
        Some((page, Question { id, .. })) => refuse(format!(
            "page {}: pupils may have answered `{id}`, so a correction must keep it, its type and its options",
            page + 1
        )),
        None => Ok(()),
    }
}

impl Class {
    /// The class's lesson without its scenes, even while it is set aside.
    pub fn lesson(&self) -> Option<&Arc<Lesson>> {
        self.lesson.as_ref()
    }

    /// Rises when the teacher corrects the lesson. It is 0 for a class that has none.
    pub fn lesson_edition(&self) -> u64 {
        self.course.as_ref().map_or(0, |course| course.edition)
    }

    pub fn is_lesson_running(&self) -> bool {
        self.running_course().is_some()
    }

    pub(super) fn running_course(&self) -> Option<&Course> {
        self.course.as_ref().filter(|course| !course.set_aside)
    }

    /// `None` if pupils may turn to any page.
    pub fn open_pages(&self) -> Option<OpenPages> {
        self.course.as_ref()?.open
    }

    /// Nothing of a later page may reach a pupil.
    pub(super) fn last_open_page(&self) -> usize {
        self.open_pages().map_or(usize::MAX, |open| open.last)
    }

    /// The page on which a new room begins, while the lesson is running.
    pub fn first_open_page(&self) -> Option<usize> {
        Some(self.running_course()?.open.map_or(0, |open| open.first))
    }

    /// That of a room that is made now.
    pub(super) fn first_bookmark(&self) -> Option<Bookmark> {
        let page = self.first_open_page()?;
        Some(Bookmark { page, scene: Some(scene_in_force(self.lesson()?, page)), since: unix_millis() })
    }

    pub fn lesson_news(&self, page: Option<usize>) -> Option<LessonNews> {
        let course = self.course.as_ref()?;
        Some(LessonNews::new(page, self.lesson()?.pages.len(), course.open, course.revision))
    }

    pub fn lesson_status(&self) -> Option<LessonStatus> {
        let (course, lesson) = self.course.as_ref().zip(self.lesson())?;
        let mut status = LessonStatus::default();
        (status.title, status.page_count) = (lesson.title.clone(), lesson.pages.len());
        (status.open, status.revision, status.set_aside) = (course.open, course.revision, course.set_aside);
        Some(status)
    }

    /// As much of the lesson as pupils may read.
    pub fn lesson_outline(&self) -> Result<LessonOutline, Refusal> {
        let mut outline = self.lesson().ok_or_else(no_lesson)?.outline();
        outline.pages.truncate(self.last_open_page().saturating_add(1));
        Ok(outline)
    }

    /// Gives a lesson to a class that has none. With `applies_set_up`, that includes its `rights` and `draw`.
    pub(super) fn begin_lesson(&mut self, prepared: &PreparedLesson, applies_set_up: bool) -> Result<(), Refusal> {
        if self.course.is_some() {
            return Err(Code::Conflict.because("the class has just been given another lesson"));
        }
        let lesson = &prepared.lesson;
        let paced_by = self.next_directive();
        self.put_hidden_aside();
        let mut course =
            Course { edition: 1, revision: 1, paced_by, is_incidental: !applies_set_up, ..Course::default() };
        let mut tables = Vec::new();
        for (page, scene) in lesson.scenes() {
            let mut hidden = HiddenValues::of(scene);
            if let Some(draw) = lesson.pages[page].draw.filter(|_| applies_set_up) {
                hidden.draw_all(draw == Draw::Room, paced_by);
            }
            course.hidden.extend((!hidden.is_empty()).then_some((page, hidden)));
            tables.extend(Columns::of_scene(scene.settings()).map(|columns| (page, columns)));
        }
        if tables.is_empty() {
            tables.push((0, Columns::default()));
        }
        for (page, columns) in tables {
            let own = &lesson.pages[page].title;
            self.table.add_lesson_table(page, if own.is_empty() { &lesson.title } else { own }, columns);
        }
        self.rules.rights = lesson.rights.filter(|_| applies_set_up).unwrap_or(self.rules.rights);
        let from_gallery = lesson.pages[0].scene.as_ref().filter(|_| !applies_set_up);
        self.title.clone_from(from_gallery.map_or(&lesson.title, |scene| &scene.settings().title));
        self.course = Some(course);
        self.lesson = Some(lesson.without_scenes().into());
        self.unstored_lesson = Some(prepared.write.clone());
        Ok(())
    }

    /// Takes the words and answers of `new`, which has no scenes in it.
    pub(super) fn correct_lesson(&mut self, new: &Arc<Lesson>) -> Result<(), Refusal> {
        let (course, old) = self.course.as_mut().zip(self.lesson.as_ref()).ok_or_else(no_lesson)?;
        check_correction(old, new)?;
        course.edition += 1;
        course.revision += 1;
        if !course.set_aside {
            self.title.clone_from(&new.title);
        }
        self.lesson = Some(new.clone());
        self.unstored_lesson = Some(LessonWrite { words: Blob::encode(new), scenes: Vec::new() }.into());
        Ok(())
    }

    /// Opens some pages, or all. It also goes back to a lesson that was set aside.
    pub(super) fn set_pace(&mut self, open: Option<OpenPages>) -> Result<(), Refusal> {
        let (mut course, lesson) = self.course.clone().zip(self.lesson.clone()).ok_or_else(no_lesson)?;
        if let Some(open) = open {
            check_page(&lesson, open.last)?;
            if open.first > open.last {
                return Err(Code::BadValue.because("`first` must not be above `last`"));
            }
        }
        if open.is_some() || course.set_aside {
            course.paced_by = self.next_directive();
        }
        let first = |open: Option<OpenPages>| open.map_or(0, |open| open.first);
        let last = |open: Option<OpenPages>| open.map_or(lesson.pages.len() - 1, |open| open.last);
        let is_shared = |end: &dyn Fn(_) -> _| self.table.is_shared_by(end(open), end(course.open));
        if course.set_aside || !is_shared(&first) || !is_shared(&last) {
            self.table.rows.invalidate();
        }
        course.revision += u64::from(last(open) != last(course.open));
        if course.set_aside {
            self.put_hidden_aside();
            self.title.clone_from(&lesson.title);
        }
        self.course = Some(Course { open, set_aside: false, is_incidental: false, ..course });
        Ok(())
    }
}
