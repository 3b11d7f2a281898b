//! Running a lesson: giving it to a class, and taking rooms from page to page.
//!
//! A turn is worked out from the store, on any node, and the room checks that it still fits. It changes nothing but
//! that room.

use std::collections::HashMap;
use std::sync::Arc;

use springroom_protocol::{Code, Lesson, LessonNews, OpenPages, PageTurn, Refusal, Scene, Secret, one_line};
use springroom_room::{Bookmark, Directive, Operation, PageWork, Request, Turn};

use super::all_rooms::Overloaded;
use super::course::{PreparedLesson, check_page, no_lesson, scene_in_force};
use super::{Class, Classes, Enrolment, Person, alias};
use crate::runtime::off_thread;
use crate::store::{Blob, Payer};

/// How often a turn is worked out again, if the room or its class changes meanwhile.
pub(super) const MOST_TRIES: usize = 10;

/// The page that a room is on.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct RoomPage {
    pub page: usize,
    /// When it came there, in milliseconds since 1970.
    pub since: i64,
}

/// A hidden value as one room has it.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct RoomSecret {
    /// It names no object, as each room has its own ids.
    pub secret: Secret,
    /// That of its scene.
    pub scale: Option<f64>,
    /// Whether the teacher has told the class.
    pub is_revealed: bool,
}

impl Class {
    /// The room that `person` means: a pupil's own, or the one that the teacher has `named`.
    fn room_meant(&self, person: Person, named: Option<&str>) -> Result<String, Refusal> {
        match (self.home(person)?, named) {
            (Some(home), Some(named)) if home != named => {
                Err(Code::Forbidden.because("only the teacher can do that for another room"))
            }
            (Some(home), _) => Ok(home.clone()),
            (None, Some(named)) => self.check_room(named).map(|()| named.into()),
            (None, None) => Err(Code::BadRequest.because("say which room, with `room`")),
        }
    }

    fn check_turn(&self, person: Person, page: usize) -> Result<(), Refusal> {
        check_page(self.lesson().ok_or_else(no_lesson)?, page)?;
        if !self.is_lesson_running() {
            return Err(Code::Conflict.because("the lesson is set aside, as the teacher has handed out a scene"));
        }
        if self.rules.frozen && person != Person::Teacher {
            return Err(Code::Forbidden.because("the teacher has frozen the class"));
        }
        match self.open_pages() {
            Some(open) if !open.contains(page) => Err(Code::Forbidden.because(match (open.first + 1, open.last + 1) {
                (first, last) if first == last => format!("the teacher has opened only page {first}"),
                (first, last) => format!("the teacher has opened only pages {first} to {last}"),
            })),
            _ => Ok(()),
        }
    }
}

impl Classes {
    /// Makes `lesson` ready for a class of so many `rooms`, and counts it against the payer's rate.
    pub(super) async fn prepare_lesson(
        &self,
        lesson: Lesson,
        rooms: usize,
        payer: Payer,
    ) -> Result<PreparedLesson, Refusal> {
        let prepared = off_thread(move || PreparedLesson::new(lesson)).await?;
        let first_scene = prepared.write.scenes.first().map_or(0, |(_, scene)| scene.data.len());
        self.rooms.quota().count_bytes(payer, (prepared.write.bytes() + first_scene * rooms) as u64)?;
        Ok(prepared)
    }

    /// Gives `lesson` to a class that has none, or corrects the words and answers of the one that it has.
    pub async fn put_lesson(&self, teacher: &Enrolment, lesson: Lesson, payer: Payer) -> Result<(), Refusal> {
        let class = teacher.class()?;
        if class.lesson().is_none() {
            let prepared = self.prepare_lesson(lesson, class.rooms.len(), payer).await?;
            self.update(teacher, |class| class.begin_lesson(&prepared, true)).await?;
            return self.direct_rooms(&teacher.cached, Overloaded::Leave).await;
        }
        let PreparedLesson { lesson, .. } = self.prepare_lesson(lesson, 0, payer).await?;
        let words = Arc::new(lesson.without_scenes());
        Class::clone(&class).correct_lesson(&words)?;
        for (page, scene) in lesson.scenes() {
            if self.lesson_scene(&class, page).await? != **scene {
                let why = "a correction cannot change a scene; start a new class with this lesson";
                return Err(Code::Conflict.because(format!("page {}: {why}", page + 1)));
            }
        }
        self.update(teacher, |class| class.correct_lesson(&words)).await.map(drop)
    }

    /// What the scenes of the class's lesson take in the store.
    pub async fn lesson_bytes(&self, class: &Class) -> Result<u64, Refusal> {
        Ok(self.store.lesson_bytes(&class.id).await?)
    }

    /// The class's lesson with its scenes, which have the hidden values that they came with.
    pub async fn whole_lesson(&self, class: &Class) -> Result<Lesson, Refusal> {
        let mut lesson = Lesson::clone(class.lesson().ok_or_else(no_lesson)?);
        for (number, page) in lesson.pages.iter_mut().enumerate().filter(|(_, page)| page.has_scene) {
            (page.scene, page.has_scene) = (Some(self.lesson_scene(class, number).await?.into()), false);
        }
        Ok(lesson)
    }

    /// The scene that `page` brings, as it is stored.
    pub(super) async fn stored_scene(&self, class: &Class, page: usize) -> Result<Blob, Refusal> {
        let stored = self.store.class_scene(&class.id, page as i64).await?;
        match (stored, class.lesson().is_some_and(|lesson| lesson.pages[page].has_scene)) {
            (Some(scene), _) => Ok(scene),
            (None, false) => Ok(Blob::encode(&Scene::default())),
            (None, true) => Err(super::no_such_class()),
        }
    }

    async fn lesson_scene(&self, class: &Class, page: usize) -> Result<Scene, Refusal> {
        let scene = self.stored_scene(class, page).await?;
        Ok(off_thread(move || scene.decode()).await?)
    }

    /// Opens some pages, or all, and turns the rooms that are on others.
    pub async fn set_pace(&self, teacher: &Enrolment, open: Option<OpenPages>) -> Result<(), Refusal> {
        self.update(teacher, |class| class.set_pace(open)).await?;
        self.direct_rooms(&teacher.cached, Overloaded::Leave).await
    }

    /// The page of each room that is on one. It loads no room.
    pub async fn pages_of_rooms(&self, class: &Class) -> Result<HashMap<String, RoomPage>, Refusal> {
        if class.lesson().is_none() {
            return Ok(HashMap::new());
        }
        let page = |(room, stored)| {
            let bookmark = Bookmark::from(stored);
            Some((room, RoomPage { page: bookmark.open_page()?, since: bookmark.since }))
        };
        Ok(self.store.bookmarks(&class.id).await?.into_iter().filter_map(page).collect())
    }

    /// Where a room is in the lesson. The teacher must have `named` one.
    pub async fn page_of(&self, enrolment: &Enrolment, named: Option<&str>) -> Result<LessonNews, Refusal> {
        let class = enrolment.class()?;
        let bookmark = self.rooms.bookmark(&class.room_meant(enrolment.person, named)?).await?;
        class.lesson_news(bookmark.and_then(Bookmark::open_page)).ok_or_else(no_lesson)
    }

    /// The page whose table takes the results of `room`, or with `None` the teacher's. There is none outside a lesson.
    pub async fn page_for_results(&self, class: &Class, room: Option<&String>) -> Result<Option<usize>, Refusal> {
        let Some((first, room)) = class.first_open_page().zip(room) else { return Ok(class.first_open_page()) };
        Ok(Some(self.rooms.bookmark(room).await?.map_or(first, |bookmark| bookmark.page)))
    }

    /// Turns a room to a page, and waits until that is stored. `token` is that of the member who asks.
    pub async fn turn_page(
        self: Arc<Self>,
        enrolment: Enrolment,
        turn: PageTurn,
        token: String,
        idempotency_key: Option<String>,
    ) -> Result<LessonNews, Refusal> {
        let class = enrolment.class()?;
        let room = class.room_meant(enrolment.person, turn.room.as_deref())?;
        class.check_turn(enrolment.person, turn.page)?;
        let scene = scene_in_force(class.lesson().ok_or_else(no_lesson)?, turn.page);
        let reading = self.rooms.read_turn_for(&room, scene).await?;
        reading.cover(async move { self.turn_now(&enrolment, &turn, &token, idempotency_key.as_deref()).await }).await
    }

    async fn turn_now(
        &self,
        enrolment: &Enrolment,
        PageTurn { page, room, .. }: &PageTurn,
        token: &str,
        idempotency_key: Option<&str>,
    ) -> Result<LessonNews, Refusal> {
        let mut tries = 0;
        loop {
            let (class, person) = (enrolment.class()?, enrolment.person);
            let room = class.room_meant(person, room.as_deref())?;
            class.check_turn(person, *page)?;
            self.direct_room(&class, &room, None, Overloaded::WaitFor).await?;
            let turn = self.plan_turn(&class, &room, self.rooms.bookmark(&room).await?, *page).await?;
            let membership = class.membership(person, &room)?;
            let request = Request {
                role: membership.role,
                token: token.into(),
                name: membership.name.unwrap_or_else(|| alias(person)),
                person: Some(person),
                idempotency_key: idempotency_key.map(Into::into),
                operation: Operation::Turn(turn, class.directives.latest),
            };
            tries += 1;
            match self.locator.locate(&room).await?.request(request).await {
                Err(refusal) if refusal.code == Code::Stale && tries < MOST_TRIES => _ = self.find(&class.id).await?,
                answer => return answer.and_then(|_| class.lesson_news(Some(*page)).ok_or_else(no_lesson)),
            }
        }
    }

    async fn plan_turn(&self, class: &Class, room: &str, from: Option<Bookmark>, page: usize) -> Result<Turn, Refusal> {
        let scene = scene_in_force(class.lesson().ok_or_else(no_lesson)?, page);
        if from.is_some_and(|from| from.scene == Some(scene)) {
            return Ok(Turn { page, scene, work: None });
        }
        let work = match self.rooms.work_put_aside(room, scene).await? {
            Some(work) => work,
            None => self.lesson_scene(class, scene).await?.into(),
        };
        let work = caught_up(work, class.scene_directives(room, scene)).await?;
        Ok(Turn { page, scene, work: Some(work.into()) })
    }

    /// The directive that brings `room` to an open page.
    pub(super) async fn pace_directive(&self, class: &Class, room: &str) -> Result<Directive, Refusal> {
        let last = class.lesson().ok_or_else(no_lesson)?.pages.len() - 1;
        let open = class.open_pages().unwrap_or(OpenPages::new(0, last));
        let from = self.rooms.bookmark(room).await?;
        let turn = self.plan_turn(class, room, from, open.nearest(from.map_or(0, |from| from.page))).await?;
        let version_name =
            one_line(&format!("Before {}", if class.title.is_empty() { "the lesson" } else { &class.title }));
        Ok(Directive::Pace { open, turn, version_name })
    }

    /// A room's latest work on the scene that `page` brings, or `None` if it has never had that scene.
    pub(super) async fn work_on(&self, class: &Class, room: &str, page: usize) -> Result<Option<Scene>, Refusal> {
        let Some(work) = self.locator.locate(room).await?.latest_work(page).await? else { return Ok(None) };
        Ok(Some(caught_up(work, class.scene_directives(room, page)).await?.into_scene()))
    }

    /// The hidden value `index` of the scene in force on `page`, as `room` has it or will have it. It asks the room,
    /// where the teacher may have set another by hand. The class's record stands for one that has gone or been revealed.
    pub async fn hidden_value(
        &self,
        class: &Class,
        room: &str,
        page: usize,
        index: usize,
    ) -> Result<RoomSecret, Refusal> {
        let scene = scene_in_force(class.lesson().ok_or_else(no_lesson)?, page);
        let missing = || Code::NotFound.because(format!("page {} has no hidden value {index}", page + 1));
        let hidden = class.course.as_ref().and_then(|course| course.hidden.get(&scene)).ok_or_else(missing)?;
        let mut found = hidden.in_room(index, &class.seed_for(room, scene)).ok_or_else(missing)?;
        if found.is_revealed {
            return Ok(found);
        }
        let _reading = self.rooms.read_turn_for(room, scene).await?;
        if let Some(work) = self.locator.locate(room).await?.latest_work(scene).await?.filter(|it| !it.has_own_locks())
        {
            let work = caught_up(work, class.scene_directives(room, scene)).await?;
            found.secret.value = hidden.find_in(work.scene(), index).unwrap_or(found.secret.value);
        }
        Ok(found)
    }
}

async fn caught_up(mut work: PageWork, directives: Vec<(u64, Directive)>) -> Result<PageWork, Refusal> {
    Ok(off_thread(move || work.catch_up(directives).map(|()| work)).await?)
}
